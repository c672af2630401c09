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

/* A plain value is small, and a call to memcmp would cost more than comparing it. */
TRP_ALWAYS_INLINE bool trp_leaf_equal(const TrpLeaf *leaf, const void *a, const void *b,
                                      TrpRefComparer *same, void *user) {
    const char *left = (const char *)a + leaf->offset, *right = (const char *)b + leaf->offset;
    size_t size = leaf->type->size;
    if (!leaf->is_plain) {
        return trp_value_compare(leaf->type, left, right, same, user);
    }
    return size == 4 ? memcmp(left, right, 4) == 0
           : size >= 8 && size <= 16
               ? memcmp(left, right, 8) == 0 && memcmp(left + size - 8, right + size - 8, 8) == 0
           : size == 1 ? *left == *right
                       : memcmp(left, right, size) == 0;
}

#endif
