/* Baking one prefab or scene, all of whose classes are baked, in steps that each take a short time.
 * Hold the registry's lock for each call. */
#ifndef TRP_PREFAB_BAKE_H
#define TRP_PREFAB_BAKE_H

#include "definition/literal.h"

/* What this definition has set on one node. */
typedef struct TrpSetting {
    const struct TrpSetting *earlier;
    uint32_t offset, count;
    uint32_t line, column;
} TrpSetting;

enum { TRP_MOST_LISTED_SETTINGS = 16, TRP_BAKE_CACHE_SIZE = 64 };

/* A pack's equal names are one pointer, so these two caches compare no text. */
typedef struct TrpKnownClass {
    const char *name;
    const TrpClass *cls;
} TrpKnownClass;

typedef struct TrpKnownProperty {
    const TrpClass *cls;
    const char *name;
    TrpPath path;
    uint32_t floats; /* that it is made of, if they can be copied in with no check; or 0 */
} TrpKnownProperty;

typedef struct TrpBake {
    TrpDraft draft;
    TrpRegistry *registry;
    const TrpLog *log;
    const TrpDefined *defined;
    const TrpClass *cls; /* NULL for a scene */
    TrpLiteralReader reader;
    uint32_t phase, at; /* `at` counts within the phase */
    uint32_t item_count, expected_nodes;
    bool has_edits; /* overrides or removals */
    bool has_moves; /* then every node is placed in turn, to keep siblings in the file's order */
    bool failed;    /* it goes on for as long as it has every node, to report all that it can */
    bool lacks_nodes;

    TRP_ARRAY(struct TrpLevel) levels; /* by depth plus one; the first is the root */
    uint32_t *lines;                   /* by item, for a tree that is not kept */
    struct TrpOutlineItem *outline;    /* by item, if it has edits */
    struct TrpLaterEdit *edits, **next_edit;
    struct TrpLaterValue *later, **next_later;
    TRP_ARRAY(uint32_t) removals;

    /* With no edits, only the item that declares a node sets it, and `listed` is enough. */
    TRP_ARRAY(const TrpSetting *) settings; /* by node, up to TRP_MOST_LISTED_SETTINGS */
    TrpSetting listed[TRP_MOST_LISTED_SETTINGS];
    uint32_t listed_count;
    uint64_t listed_offsets; /* a bit for each, which others may share */
    TrpMap further_settings; /* the lines and columns of the rest, by node and offset */

    TrpKnownClass classes[TRP_BAKE_CACHE_SIZE];
    TrpKnownProperty properties[TRP_BAKE_CACHE_SIZE];
} TrpBake;

/* It will have about `nodes` nodes. The bake must not move, and must be ended even if this fails.
 */
bool trp_bake_begin(TrpBake *bake, TrpRegistry *registry, const TrpDefined *defined, uint32_t nodes,
                    bool has_edits);
TrpStep trp_bake_step(TrpBake *bake);
/* From 0 to 1. */
float trp_bake_progress(const TrpBake *bake);
/* NULL unless its last step was done. A class holds its outcome, and the caller a scene's. */
TrpBaked *trp_bake_end(TrpBake *bake);

/* ---- Values (bake_values.c): each call reports its own failure ---- */

/* Offsets inside an object's header, which no property has, stand for these two. */
enum { TRP_NAME_OFFSET = 0, TRP_PARENT_OFFSET = 1 };

TRP_INLINE TrpBakedNode *trp_bake_node(const TrpBake *bake, uint32_t index) {
    return &bake->draft.baked->nodes.items[index];
}

TRP_INLINE bool trp_bake_has_node(const TrpBake *bake, uint32_t node) {
    return node != TRP_NO_NODE && !trp_bake_node(bake, node)->removed;
}

TRP_INLINE size_t trp_bake_cache_index(const void *name, uint32_t salt) {
    return (uint32_t)(((uint32_t)(uintptr_t)name + salt) * 0x9E3779B1u) /
           (UINT32_MAX / TRP_BAKE_CACHE_SIZE + 1);
}

void trp_bake_start_values(TrpBake *bake);
bool trp_bake_is_set(const TrpBake *bake, uint32_t node, uint32_t offset);
/* False if this definition has set that already. */
bool trp_bake_set_once(TrpBake *bake, uint32_t node, uint32_t offset, const TrpLocation *location,
                       const char *what);
/* These two leave what may hold a reference for later, while `next_later` is set. `floats` may be
 * NULL. */
bool trp_bake_values(TrpBake *bake, uint32_t node, const TrpLiteral *values, uint32_t count,
                     const TrpFloats *floats);
bool trp_bake_variables(TrpBake *bake);
/* Applies the next few of those. */
bool trp_bake_later_values(TrpBake *bake);
void trp_bake_warn_of_address(const TrpBake *bake, TrpLocation location, uint32_t scope,
                              const char *address, const char *outcome);
/* Gives a value that a pack holds as floats its text, in the draft's scratch memory. */
bool trp_bake_spell(TrpBake *bake, TrpLiteral *value, TrpFloats floats);

#endif
