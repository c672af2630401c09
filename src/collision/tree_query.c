/* Searching the tree. The loops over lanes are written so that a compiler can vectorise them. */
#include "base/bits.h"
#include "collision/tree.h"

enum { WIDTH = TRP_TREE_WIDTH, MOST_PENDING = WIDTH * TRP_TREE_MAX_HEIGHT };

static const int32_t lane_bits[WIDTH] = {1, 2, 4, 8, 16, 32, 64, 128};

static uint32_t lanes_meeting(const TrpTreeNode *node, const TrpBounds *bounds, uint32_t channels) {
    int32_t lanes = 0;
    for (int lane = 0; lane < WIDTH; lane++) {
#define MEETS(axis) \
    ((node->low[axis][lane] <= bounds->high[axis]) & (bounds->low[axis] <= node->high[axis][lane]))
        int32_t is_wanted = (node->channels[lane] & channels) != 0;
        lanes |= -(MEETS(0) & MEETS(1) & MEETS(2) & is_wanted) & lane_bits[lane];
#undef MEETS
    }
    return (uint32_t)lanes;
}

void trp_tree_query(const TrpTree *tree, const TrpBounds *bounds, uint32_t channels,
                    void (*visit)(void *user, uint32_t item), void *user) {
    const TrpBounds wanted = *bounds;
    uint32_t pending[MOST_PENDING], count = tree->root != 0;
    pending[0] = tree->root;
    while (count) {
        const TrpTreeNode *node = &tree->nodes.items[pending[--count]];
        for (uint32_t lanes = lanes_meeting(node, &wanted, channels); lanes; lanes &= lanes - 1) {
            uint32_t entry = node->entries[trp_lowest_bit(lanes)];
            if (node->level) {
                pending[count++] = entry;
            } else {
                visit(user, entry);
            }
        }
    }
}

/* Moving bounds, as their leading and trailing faces along each axis. */
typedef struct Path {
    float front[3], back[3], inverse_direction[3];
    bool backwards[3];
} Path;

typedef struct Pending {
    uint32_t node;
    float distance;
} Pending;

/* The distances err on the short side by more than rounding can add. */
static uint32_t lanes_on_path(const TrpTreeNode *node, const Path *path, float length,
                              float distances[restrict WIDTH]) {
    const float *entering[3], *leaving[3];
    for (int axis = 0; axis < 3; axis++) {
        entering[axis] = path->backwards[axis] ? node->high[axis] : node->low[axis];
        leaving[axis] = path->backwards[axis] ? node->low[axis] : node->high[axis];
    }
    int32_t lanes = 0;
    for (int lane = 0; lane < WIDTH; lane++) {
#define ENTERS(axis) ((entering[axis][lane] - path->front[axis]) * path->inverse_direction[axis])
#define LEAVES(axis) ((leaving[axis][lane] - path->back[axis]) * path->inverse_direction[axis])
        float enters = trp_maxf(trp_maxf(ENTERS(0), ENTERS(1)), ENTERS(2)) * 0.999998f;
        float leaves = trp_minf(trp_minf(LEAVES(0), LEAVES(1)), LEAVES(2));
#undef ENTERS
#undef LEAVES
        distances[lane] = enters;
        lanes |= -((enters <= leaves) & (enters <= length) & (leaves >= 0)) & lane_bits[lane];
    }
    return (uint32_t)lanes;
}

void trp_tree_sweep(const TrpTree *tree, const TrpBounds *bounds, TrpVec3 direction, float length,
                    uint32_t channels, float (*visit)(void *user, uint32_t item), void *user) {
    const float parts[] = {direction.x, direction.y, direction.z};
    Path path;
    for (int axis = 0; axis < 3; axis++) {
        bool backwards = path.backwards[axis] = parts[axis] < 0;
        path.front[axis] = backwards ? bounds->low[axis] : bounds->high[axis];
        path.back[axis] = backwards ? bounds->high[axis] : bounds->low[axis];
        /* Finite, since zero times infinity is NaN. */
        path.inverse_direction[axis] =
            (backwards ? -1.0f : 1.0f) / trp_maxf(fabsf(parts[axis]), 1e-37f);
    }
    Pending pending[MOST_PENDING];
    pending[0] = (Pending){tree->root, 0};
    for (uint32_t count = tree->root != 0; count;) {
        if (pending[--count].distance > length) {
            continue;
        }
        const TrpTreeNode *node = &tree->nodes.items[pending[count].node];
        float distances[WIDTH];
        uint32_t first = count, lanes = lanes_on_path(node, &path, length, distances);
        for (; lanes; lanes &= lanes - 1) {
            uint32_t lane = trp_lowest_bit(lanes);
            if (!(node->channels[lane] & channels)) {
                continue;
            }
            if (node->level) {
                uint32_t at = count++;
                for (; at > first && pending[at - 1].distance < distances[lane]; at--) {
                    pending[at] = pending[at - 1];
                }
                pending[at] = (Pending){node->entries[lane], distances[lane]};
            } else if (distances[lane] <= length) {
                length = visit(user, node->entries[lane]);
            }
        }
    }
}
