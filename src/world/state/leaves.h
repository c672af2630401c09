/* A class's or a struct's values as a flat list, with its structs opened up. */
#ifndef TRP_WORLD_STATE_LEAVES_H
#define TRP_WORLD_STATE_LEAVES_H

#include "world/members.h"

typedef struct TrpLeaf {
    const char *name; /* as in "stats.armor" */
    const TrpType *type;
    const TrpProperty *property; /* the outermost one */
    uint32_t offset;
    bool is_transient;
    bool is_plain; /* its bytes are all there is to it */
} TrpLeaf;

typedef TRP_ARRAY(TrpLeaf) TrpLeaves;

/* Listed once for each layout. The lists lie in `store`, and `known` takes from it too. They are
 * empty after a failure, which sets the store's `failed`. */
TrpLeaves trp_leaves_of(TrpDifference *store, TrpMap *known, const TrpType *layout);

/* Follows a name, or former names, from a class or else a struct. Its `type` is NULL if there is no
 * such member. Its `name` is NULL, or the present name of the first step that was renamed. */
TrpLeaf trp_leaf_find(const TrpRegistry *registry, const TrpClass *cls, const TrpType *layout,
                      const char *name);

TRP_INLINE bool trp_leaf_equal(const TrpLeaf *leaf, const void *a, const void *b,
                               TrpRefComparer *same, void *user) {
    a = (const char *)a + leaf->offset;
    b = (const char *)b + leaf->offset;
    return leaf->is_plain ? memcmp(a, b, leaf->type->size) == 0
                          : trp_value_compare(leaf->type, a, b, same, user);
}

#endif
