/* The actors of an imported prefab, reduced to what they can be recognised by. */
#ifndef TRP_IMPORT_IDS_OUTLINE_H
#define TRP_IMPORT_IDS_OUTLINE_H

#include "base/arena.h"
#include "base/map.h"
#include "import/ids/ids.h"

/* A comment in an actor of the earlier prefab, whose id each side of a merge gave to another. */
#define CONTESTED_ID " Contested id "

/* Each is a hash, or 0 if the actor has no such thing. The first six are TrpActorLook's. */
typedef enum Trait {
    TRAIT_KEY,
    TRAIT_NAME,
    TRAIT_KIND,
    TRAIT_CONTENT,
    TRAIT_INDEX,
    TRAIT_CLASS,
    TRAIT_PLACE, /* its own transform */
    TRAIT_PATH,  /* the transforms from the root down to it */
    TRAIT_TREE,  /* the names, kinds and places in its subtree, in any order */
    TRAIT_EXACT, /* the same with their contents; never 0 */
    TRAIT_COUNT
} Trait;

typedef struct OutlineNode {
    const char *id;
    TrpElement *element; /* NULL if it is retired: an earlier import removed it */
    struct OutlineNode *parent, *first_child, *last_child, *next;
    struct OutlineNode *partner; /* the same node in the other outline */
    struct OutlineNode *choice;  /* where most of its children went, once `has_chosen` */
    uint64_t traits[TRAIT_COUNT];
    uint64_t parent_id; /* its hash; 0 for the root */
    float position[3];
    bool has_own_key, has_own_name; /* it has one, and no other node has the same */
    bool has_chosen;
} OutlineNode;

/* Start with `{.arena = arena}`. */
typedef struct Outline {
    TrpArena *arena;
    /* The root, then the actors in file order, then the retired ones. */
    TRP_ARRAY(OutlineNode *) nodes;
    TrpMap by_id; /* by trp_import_hash_text */
    bool has_contents;
} Outline;

/* These give false when memory runs out. */
bool trp_outline_read(Outline *outline, const TrpDocument *prefab, const TrpIdScheme *scheme);
/* Works out the traits of subtrees. Without `by_content`, an index stands in for the content. */
bool trp_outline_summarise(Outline *outline, bool by_content);
/* Sets `partner` in the nodes that are in both. */
bool trp_outline_match(Outline *old, Outline *new);

/* Adds the comment from which the next import reads the node as a retired one. */
void trp_outline_retire(TrpDocument *prefab, const OutlineNode *node);

TRP_INLINE uint64_t trp_hash_number(uint64_t number, uint64_t seed) {
    return trp_hash(&number, sizeof number, seed);
}

TRP_INLINE uint64_t trp_outline_label(const OutlineNode *node) {
    return trp_hash_number(node->traits[TRAIT_KEY], node->traits[TRAIT_NAME]);
}

#endif
