/* A dynamic bounding volume hierarchy. Each node holds up to eight boxes side by side, called
 * lanes, so that a compiler can test them with SIMD. It grows at the root, as a B-tree does, so it
 * is always balanced. */
#ifndef TRP_COLLISION_TREE_H
#define TRP_COLLISION_TREE_H

#include "base/memory.h"
#include "collision/bounds.h"

enum { TRP_TREE_WIDTH = 8, TRP_TREE_MAX_HEIGHT = 24 };
/* A rebuilt node is left with room, so that the next insertions need not split it. */
enum { TRP_TREE_FILL = 6 };

typedef struct TrpTreeNode {
    float low[3][TRP_TREE_WIDTH], high[3][TRP_TREE_WIDTH]; /* low > high in unused lanes */
    uint32_t channels[TRP_TREE_WIDTH];                     /* the union over the items below */
    uint32_t entries[TRP_TREE_WIDTH];                      /* items at level 0, nodes above */
    uint32_t parent;                                       /* or the next unused node */
    uint32_t count, level;
    uint32_t lane; /* in its parent */
} TrpTreeNode;

/* What one lane holds. */
typedef struct TrpTreeEntry {
    TrpBounds bounds;
    uint32_t channels;
    uint32_t value, level; /* an item at level 0, or else a node of the level below */
} TrpTreeEntry;

/* Zeroed, it is empty. Its items are small numbers. */
typedef struct TrpTree {
    TRP_ARRAY(TrpTreeNode) nodes; /* the first is never used */
    TRP_ARRAY(uint32_t) places;   /* by item: its node * TRP_TREE_WIDTH + its lane, or 0 */
    uint32_t root, first_unused, item_count;
} TrpTree;

TRP_INLINE bool trp_tree_has(const TrpTree *tree, uint32_t item) {
    return item < tree->places.count && tree->places.items[item];
}

/* False only if no item is on any of the channels. */
TRP_INLINE bool trp_tree_is_on(const TrpTree *tree, uint32_t channels) {
    if (!tree->root || channels == UINT32_MAX) {
        return tree->root != 0;
    }
    uint32_t all = 0;
    for (int lane = 0; lane < TRP_TREE_WIDTH; lane++) {
        all |= tree->nodes.items[tree->root].channels[lane];
    }
    return all & channels;
}

/* Adds or moves an item. False, with no change, if memory runs out. */
bool trp_tree_put(TrpTree *tree, const TrpAllocator *allocator, uint32_t item,
                  const TrpBounds *bounds, uint32_t channels);
/* Whether adding that many is quicker by building the whole tree again, as when a level starts. */
TRP_INLINE bool trp_tree_prefers_rebuilding(const TrpTree *tree, uint32_t more) {
    return more >= 4 * TRP_TREE_WIDTH && more >= tree->item_count / 2;
}

/* Builds it again with those items too, which `describe` gives the entries of. False, with no
 * change, if memory runs out. */
bool trp_tree_rebuild(TrpTree *tree, const TrpAllocator *allocator, const uint32_t *items,
                      uint32_t count, TrpTreeEntry (*describe)(void *user, uint32_t item),
                      void *user);
void trp_tree_remove(TrpTree *tree, uint32_t item);
/* Puts the entries' indexes in the low halves of `order`, so that each run of TRP_TREE_FILL lie
 * close together, as does each such run of runs, and so on. (tree_order.c) */
void trp_tree_order(const TrpTreeEntry *entries, uint32_t count, uint64_t *order);

/* These two visit items in an order that must never decide behaviour, and pass over those that are
 * on none of the channels. The visitor must not change the tree. */
void trp_tree_query(const TrpTree *tree, const TrpBounds *bounds, uint32_t channels,
                    void (*visit)(void *user, uint32_t item), void *user);
/* Visits what `bounds` meets as it moves along a unit direction, nearer items first on the whole.
 * The visitor gives the length that is still of interest. */
void trp_tree_sweep(const TrpTree *tree, const TrpBounds *bounds, TrpVec3 direction, float length,
                    uint32_t channels, float (*visit)(void *user, uint32_t item), void *user);

#endif
