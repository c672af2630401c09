/* Ordering many boxes so that neighbours stand together, for building a tree in one go. */
#include "base/map.h"
#include "collision/tree.h"

#include <float.h>
#include <string.h>

typedef struct Range {
    uint32_t first, count;
} Range;

/* Whole numbers that are in the same order as the floats. */
static uint32_t sortable(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits ^ ((0 - (bits >> 31)) | 0x80000000u);
}

static float twice_centre(const TrpTreeEntry *entry, int axis) {
    return entry->bounds.low[axis] + entry->bounds.high[axis];
}

static int longest_axis(const TrpTreeEntry *entries, const uint64_t *keys, uint32_t count) {
    enum { SAMPLES = 16 };
    float low[3] = {FLT_MAX, FLT_MAX, FLT_MAX}, high[3] = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (uint32_t i = 0; i < count && i < SAMPLES; i++) {
        /* Scattered, since a regular step may follow one column of a grid. */
        uint32_t at = count <= SAMPLES ? i : (uint32_t)((uint64_t)(i * 0x9E3779B9u) * count >> 32);
        for (int axis = 0; axis < 3; axis++) {
            float centre = twice_centre(&entries[(uint32_t)keys[at]], axis);
            low[axis] = trp_minf(low[axis], centre);
            high[axis] = trp_maxf(high[axis], centre);
        }
    }
    int axis = high[1] - low[1] > high[0] - low[0];
    return high[2] - low[2] > high[axis] - low[axis] ? 2 : axis;
}

/* Quickselect: moves the `wanted` smallest keys to the front. No two keys are equal. The inner loop
 * has no branch, since none could be predicted. */
static void select_smallest(uint64_t *keys, uint32_t count, uint32_t wanted) {
    while (wanted && wanted < count) {
        uint32_t chosen = (uint32_t)((trp_hash_word(*keys, count) >> 32) * count >> 32), below = 0;
        uint64_t pivot = keys[chosen];
        keys[chosen] = keys[count - 1];
        for (uint32_t i = 0; i < count - 1; i++) {
            uint64_t key = keys[i];
            keys[i] = keys[below];
            keys[below] = key;
            below += key < pivot;
        }
        keys[count - 1] = keys[below];
        keys[below] = pivot;
        if (wanted <= below) {
            count = below;
        } else {
            keys += below + 1;
            count -= below + 1;
            wanted -= below + 1;
        }
    }
}

/* Each range is halved along its longest axis, at a border between the largest runs in it. */
void trp_tree_order(const TrpTreeEntry *entries, uint32_t count, uint64_t *order) {
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
    }
    Range pending[TRP_TREE_MAX_HEIGHT * TRP_TREE_WIDTH] = {{0, count}};
    for (uint32_t depth = 1; depth;) {
        Range range = pending[--depth];
        if (range.count <= TRP_TREE_FILL) {
            continue;
        }
        uint64_t *keys = order + range.first, unit = TRP_TREE_FILL;
        while (unit * TRP_TREE_FILL < range.count) {
            unit *= TRP_TREE_FILL;
        }
        uint32_t half = (uint32_t)((range.count + unit - 1) / unit / 2 * unit);
        int axis = longest_axis(entries, keys, range.count);
        for (uint32_t i = 0; i < range.count; i++) {
            uint32_t index = (uint32_t)keys[i];
            keys[i] = (uint64_t)sortable(twice_centre(&entries[index], axis)) << 32 | index;
        }
        select_smallest(keys, range.count, half);
        pending[depth++] = (Range){range.first + half, range.count - half};
        pending[depth++] = (Range){range.first, half};
    }
}
