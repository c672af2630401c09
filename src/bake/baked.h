/* A baked class or scene: a flat list of object images that spawning copies and patches, and the
 * draft from which one is made. Nothing changes one once it is finished. */
#ifndef TRP_BAKE_BAKED_H
#define TRP_BAKE_BAKED_H

#include "base/list_index.h"
#include "base/step.h"
#include "reflect/class.h"
#include "reflect/value.h"

#include <troupe/actor.h>

#define TRP_NO_NODE UINT32_MAX
enum {
    TRP_INDEX_MASK = 0xFFFFFF
}; /* an object has this many bits for its node, and its instance */

/* An object's `state_`. An image has only TRP_IS_ACTOR and TRP_ACTIVE. */
enum {
    TRP_ACTIVE = TRP_STATE_ACTIVE_,
    TRP_IS_ACTOR = 2,
    TRP_PENDING = 4,    /* made, but its start has not been asked for yet */
    TRP_REGISTERED = 8, /* owes an on_unregister */
    TRP_BEGUN = 16,     /* owes an end_play */
    TRP_DYING = 32,     /* teardown has reached it: it can no longer move or gain children */
    TRP_TEARDOWN = 64,  /* it or something below it may have teardown hooks */
    TRP_HAS_EXTRAS = 128
};

typedef struct TrpBakedNode {
    const TrpClass *cls;
    TrpObject *image; /* its links and references hold node indices plus one */
    const char *id;   /* the root has none. A prefab's is interned; a scene's may be in its arena */
    const char *name; /* lasts as long as the registry, or is NULL */
    const char *was;  /* former ids, with spaces between: interned, or NULL */
    uint32_t parent;
    uint32_t scope; /* the node whose class, or whose file, declares `id` */
    uint32_t end;   /* one past its last descendant */
    uint32_t id_hash;
    /* The tree item that declares it: the number of its class, or 0 for the scene, and its index in
     * that definition plus one. `item` is 0 if no definition declares it. */
    uint32_t declarer, item;
    bool declared_in_c;
    bool is_stand_in; /* for a class that is not here */
    bool removed;
} TrpBakedNode;

/* The nodes of one class, which spawning takes from one pool. */
typedef struct TrpBakedGroup {
    const TrpClass *cls;
    uint32_t first, count; /* in `grouped` */
    bool has_lifecycle;
} TrpBakedGroup;

typedef struct TrpPatch {
    uint32_t node, offset;
    TrpHandle target;
} TrpPatch;

typedef struct TrpBaked {
    TrpRegistry *registry;
    TrpArena arena;       /* the images and their arrays */
    TrpAllocator storage; /* takes from `arena` */
    /* The first `count` are the objects: each actor, then its components, then its children. The
     * rest were removed, but the address of a part that was moved out still leads through them. */
    TRP_ARRAY(TrpBakedNode) nodes;
    uint32_t count;
    uint32_t depth;
    TRP_ARRAY(uint32_t) ids; /* see baked_ids.c */
    uint32_t indexed;        /* this many nodes are in `ids` */

    TRP_ARRAY(TrpBakedGroup) groups;
    TRP_ARRAY(uint32_t) grouped;
    TRP_ARRAY(TrpPatch) patches;  /* the references that are not inside growing arrays */
    TRP_ARRAY(uint32_t) deep;     /* the nodes that need more than a copy and those patches */
    TRP_ARRAY(uint32_t) starting; /* the nodes that have a lifecycle, in the order they start */
    bool has_registration;        /* one of those has more than begin_play and tick */

    const TrpClass *cls; /* NULL for a scene */
    /* A scene's path from the project's folder, interned. NULL unless that leads to it. */
    const char *path;
    uint64_t home_world; /* where the references that lead out of it mean something */
    uint32_t holders;
    void *document; /* for the document layer; released with the last holder */
    void (*release_document)(void *document);
    /* For a scene, after classes have changed. NULL if it has nothing that could. */
    struct TrpBaked *(*bake_again)(const struct TrpBaked *baked);
    bool is_outdated;  /* a scene that a reload has baked again */
    bool is_from_file; /* a scene that can be read again from its document's path */
} TrpBaked;

/* In an image, a reference to a node. No live object has such a handle. */
TRP_INLINE TrpHandle trp_node_ref(uint32_t node) {
    return (TrpHandle)node + 1;
}

/* The node that a reference in an image leads to; TRP_NO_NODE if it is null or leads outside. */
TRP_INLINE uint32_t trp_ref_node(TrpHandle ref) {
    return ref >> TRP_CLASS_SHIFT_ ? TRP_NO_NODE : (uint32_t)(ref & ~TRP_UNFIT_) - 1;
}

TRP_INLINE bool trp_class_has_teardown(const TrpClass *cls) {
    return cls->hooks[TRP_HOOK_END_PLAY].count || cls->hooks[TRP_HOOK_ON_UNREGISTER].count;
}

TRP_INLINE bool trp_class_has_registration(const TrpClass *cls) {
    return cls->hooks[TRP_HOOK_ON_REGISTER].count || trp_class_has_teardown(cls);
}

TRP_INLINE bool trp_class_has_lifecycle(const TrpClass *cls) {
    return cls->hooks[TRP_HOOK_BEGIN_PLAY].count || cls->hooks[TRP_HOOK_TICK].count ||
           trp_class_has_registration(cls);
}

/* Bakes the class if it has not been. NULL, with an error, if that fails. */
const TrpBaked *trp_class_baked(const TrpClass *cls);
/* Each of these is false, with an error, unless the class can be spawned, or be put on that actor
 * beside a component of class `sibling`, which may be NULL. */
bool trp_check_spawnable_in(const TrpClass *cls, const TrpLog *log, TrpLocation location);
/* The same, reporting to the registry's log. */
TRP_INLINE bool trp_check_spawnable(const TrpClass *cls, TrpLocation location) {
    return trp_check_spawnable_in(cls, &cls->kind.registry->log, location);
}
bool trp_check_component(const TrpClass *cls, const TrpClass *actor, const TrpClass *sibling,
                         TrpLocation location);
void trp_baked_release(TrpBaked *baked);
/* Frees a prefab's bake that no world has been given, until it is wanted again. Its objects may yet
 * exist as parts of larger trees, on any thread, so its default object stays and no later bake
 * writes it. False, with an error, if memory runs out. */
bool trp_drop_spare_bake(TrpClass *cls);

/* The node at "a/b" or "." from `scope`, or TRP_NO_NODE. It may be a removed one. */
uint32_t trp_baked_find(const TrpBaked *baked, uint32_t scope, const char *address);
/* Appends the address of `node` from `scope`. False, appending nothing, if it lies outside. */
bool trp_baked_address(const TrpBaked *baked, uint32_t scope, uint32_t node, TrpBuffer *address);

/* The same two for what follows an @n, whose instance starts at the node `from`. These reach every
 * node in its subtree, whichever file put it there. */
uint32_t trp_baked_find_below(const TrpBaked *baked, uint32_t from, const char *address);
void trp_baked_address_below(const TrpBaked *baked, uint32_t from, uint32_t node,
                             TrpBuffer *buffer);

/* ---- Ids (baked_ids.c) ---- */

uint32_t trp_id_hash(const char *id, size_t length);
/* The node that has this id in `scope`, or TRP_NO_NODE. */
uint32_t trp_baked_part(const TrpBaked *baked, uint32_t scope, const char *id, size_t length);
/* For up to that many addresses from scope 0, which will soon be looked up. */
enum { TRP_ID_BATCH = 32 };
void trp_baked_prefetch_ids(const TrpBaked *baked, const char *const *ids, uint32_t count);
/* Makes room in the index for all the nodes that there are. False with an error. */
bool trp_baked_reserve_ids(TrpBaked *baked);
/* Then this indexes them, up to `end`. At a node whose id is taken it stops, with that one as the
 * last of the `indexed`, and gives the earlier node. Otherwise it gives TRP_NO_NODE. */
uint32_t trp_baked_index_ids(TrpBaked *baked, uint32_t end);
/* Both, after adding nodes whose ids are known to be new. */
bool trp_baked_index_all(TrpBaked *baked);

/* ---- Drafts ----
 *
 * Start one, add, move and remove nodes, and write values into their images, through
 * trp_draft_store. `draft->baked->nodes` may be read and given names and declarers, and
 * trp_baked_find works on it. Each call reports its own failure. */

typedef struct TrpDraftMove {
    const struct TrpDraftMove *earlier;
    TrpLocation location;
    uint32_t node;
} TrpDraftMove;

typedef struct TrpDraft {
    TrpBaked *baked;
    TrpArena scratch;
    /* If set, it tells where a node was added, for an error about that node. */
    TrpLocation (*locate)(const struct TrpDraft *draft, uint32_t node);
    bool borrows_ids; /* since they last as long as the registry */

    TrpBaked *source; /* whose parts have yet to be copied, or NULL */
    uint32_t source_root;
    /* Siblings come in the order of their last turns. This is empty until a node is moved. */
    TRP_ARRAY(uint32_t) turns;
    const TrpDraftMove *last_move;
    bool is_out_of_order;

    /* While it is being finished. */
    uint32_t pass, at, walk;
    struct TrpLinks *links;
    TRP_ARRAY(TrpBakedNode) sorted;
    TrpMap group_by_class;
    uint16_t *group_by_node;
} TrpDraft;

/* Node 0 is an object of `cls`, with all the parts that its base class has; a prefab's own
 * variables are zero. NULL starts a scene. Discard the draft even if this fails. */
bool trp_draft_start(TrpDraft *draft, TrpRegistry *registry, const TrpClass *cls,
                     TrpLocation location);
/* Makes room for that many nodes in all, which spares growing step by step. */
bool trp_draft_expect(TrpDraft *draft, uint32_t nodes);
/* Adds an object of `cls`, which gets baked, and after it all its parts, in the order of the
 * class's own nodes. The caller sees that `id` is new in scope 0. Gives its index, or TRP_NO_NODE.
 */
uint32_t trp_draft_add(TrpDraft *draft, const TrpClass *cls, uint32_t parent, const char *id,
                       TrpLocation location);
/* Makes a node its new parent's last child. Loops are found when the draft is finished. */
bool trp_draft_move(TrpDraft *draft, uint32_t node, uint32_t parent, TrpLocation location);
/* Takes effect at the finish, after all moves, on the node's whole subtree. */
void trp_draft_remove(TrpDraft *draft, uint32_t node);
TrpStore trp_draft_store(TrpDraft *draft);
/* Ends the draft either way, and renumbers its nodes. A class holds its outcome, and gets its
 * default object; the caller holds a scene's. */
TrpBaked *trp_draft_finish(TrpDraft *draft);
void trp_draft_discard(TrpDraft *draft);

/* The same in short steps, for a large tree. The first two leave the class's parts for the third,
 * which is due while there is a `source`, and leave the ids for the caller to index. */
bool trp_draft_begin(TrpDraft *draft, TrpRegistry *registry, const TrpClass *cls,
                     TrpLocation location);
uint32_t trp_draft_append(TrpDraft *draft, const TrpBaked *source, uint32_t parent, const char *id,
                          const TrpLocation *location);
bool trp_draft_copy_parts(TrpDraft *draft, uint32_t most);
/* Once this is done, trp_draft_finish has next to nothing left to do. */
TrpStep trp_draft_finish_step(TrpDraft *draft);

#endif
