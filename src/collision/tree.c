/* Changing the tree. */
#include "collision/tree.h"

#include <float.h>

enum { WIDTH = TRP_TREE_WIDTH, FEWEST = 3 };

typedef TrpTreeEntry Entry;

static const TrpBounds nothing = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

static float area_of(float x, float y, float z) {
    return x * y + y * z + z * x;
}

static float area(const TrpBounds *bounds) {
    return area_of(bounds->high[0] - bounds->low[0], bounds->high[1] - bounds->low[1],
                   bounds->high[2] - bounds->low[2]);
}

static TrpBounds lane_bounds(const TrpTreeNode *node, uint32_t lane) {
    return (TrpBounds){{node->low[0][lane], node->low[1][lane], node->low[2][lane]},
                       {node->high[0][lane], node->high[1][lane], node->high[2][lane]}};
}

static void set_lane(TrpTreeNode *node, uint32_t lane, const TrpBounds *bounds, uint32_t channels) {
    node->channels[lane] = channels;
    for (int axis = 0; axis < 3; axis++) {
        node->low[axis][lane] = bounds->low[axis];
        node->high[axis][lane] = bounds->high[axis];
    }
}

static Entry entry_at(const TrpTreeNode *node, uint32_t lane) {
    return (Entry){lane_bounds(node, lane), node->channels[lane], node->entries[lane], node->level};
}

/* The entry that stands for a node in its parent. */
static Entry entry_for(const TrpTree *tree, uint32_t index) {
    enum { HALF = WIDTH / 2 };
    const TrpTreeNode *node = &tree->nodes.items[index];
    Entry entry = {.value = index, .level = node->level + 1};
    for (int axis = 0; axis < 3; axis++) {
        float low[HALF], high[HALF];
        for (int i = 0; i < HALF; i++) {
            low[i] = trp_minf(node->low[axis][i], node->low[axis][i + HALF]);
            high[i] = trp_maxf(node->high[axis][i], node->high[axis][i + HALF]);
        }
        entry.bounds.low[axis] = trp_minf(trp_minf(low[0], low[1]), trp_minf(low[2], low[3]));
        entry.bounds.high[axis] = trp_maxf(trp_maxf(high[0], high[1]), trp_maxf(high[2], high[3]));
    }
    for (int lane = 0; lane < WIDTH; lane++) {
        entry.channels |= node->channels[lane];
    }
    return entry;
}

static void set_entry(TrpTree *tree, uint32_t index, uint32_t lane, const Entry *entry) {
    TrpTreeNode *node = &tree->nodes.items[index];
    set_lane(node, lane, &entry->bounds, entry->channels);
    node->entries[lane] = entry->value;
    if (node->level) {
        tree->nodes.items[entry->value].parent = index;
        tree->nodes.items[entry->value].lane = lane;
    } else {
        tree->places.items[entry->value] = index * WIDTH + lane;
    }
}

static void append(TrpTree *tree, uint32_t index, const Entry *entry) {
    set_entry(tree, index, tree->nodes.items[index].count++, entry);
}

static void empty(TrpTreeNode *node) {
    node->count = 0;
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        set_lane(node, lane, &nothing, 0);
    }
}

/* There must be room for it. */
static uint32_t take_node(TrpTree *tree, uint32_t level) {
    uint32_t index = tree->first_unused;
    if (index) {
        tree->first_unused = tree->nodes.items[index].parent;
    } else {
        index = tree->nodes.count ? tree->nodes.count : 1;
        tree->nodes.count = index + 1;
    }
    TrpTreeNode *node = &tree->nodes.items[index];
    *node = (TrpTreeNode){.level = level};
    empty(node);
    return index;
}

static void give_back_node(TrpTree *tree, uint32_t index) {
    tree->nodes.items[index].parent = tree->first_unused;
    tree->first_unused = index;
}

/* Room for one removal and one insertion. The removal may insert two entries from each level again,
 * and each insertion may split every level and add one. */
static bool reserve_nodes(TrpTree *tree, const TrpAllocator *allocator) {
    size_t height = tree->root ? tree->nodes.items[tree->root].level + 1 : 0;
    size_t insertions = (FEWEST - 1) * (height ? height - 1 : 0) + 1;
    return height + 2 < TRP_TREE_MAX_HEIGHT &&
           trp_list_reserve(allocator, &tree->nodes,
                            tree->nodes.count + 1 + insertions * (height + 2));
}

static bool covers(const Entry *outer, const Entry *inner) {
    return trp_bounds_contain(&outer->bounds, &inner->bounds) &&
           !(inner->channels & ~outer->channels);
}

/* Puts a node's new entry in its parent. The lanes further up are made tight again only when they
 * must grow or are far too large, which for most changes is not at all. */
static void refit_as(TrpTree *tree, Entry entry) {
    for (const TrpTreeNode *node = &tree->nodes.items[entry.value]; node->parent;) {
        uint32_t index = node->parent;
        TrpTreeNode *parent = &tree->nodes.items[index];
        Entry was = entry_at(parent, node->lane);
        set_lane(parent, node->lane, &entry.bounds, entry.channels);
        if (!parent->parent) {
            return;
        }
        Entry above = entry_at(&tree->nodes.items[parent->parent], parent->lane);
        if (covers(&above, &entry) && was.channels == entry.channels &&
            trp_bounds_size(&was.bounds) <= 2 * trp_bounds_size(&entry.bounds)) {
            return;
        }
        entry = entry_for(tree, index);
        node = parent;
    }
}

static void refit(TrpTree *tree, uint32_t index) {
    refit_as(tree, entry_for(tree, index));
}

/* Makes the lanes above a node cover an entry that it has gained. */
static void enlarge(TrpTree *tree, uint32_t index, const Entry *entry) {
    for (TrpTreeNode *node; (node = &tree->nodes.items[index])->parent; index = node->parent) {
        TrpTreeNode *parent = &tree->nodes.items[node->parent];
        Entry above = entry_at(parent, node->lane);
        trp_bounds_include(&above.bounds, &entry->bounds);
        set_lane(parent, node->lane, &above.bounds, above.channels | entry->channels);
    }
}

/* The lane in which to insert. The cost is mostly the surface area that it would gain. Its whole
 * area counts too, or a lane that holds one huge shape would attract all the rest. */
static uint32_t cheapest_lane(const TrpTreeNode *node, const TrpBounds *bounds) {
    const float items_below = (float)((uint64_t)1 << 3 * node->level);
    float costs[WIDTH];
    for (int lane = 0; lane < WIDTH; lane++) {
#define SIDE(axis) (node->high[axis][lane] - node->low[axis][lane])
#define GROWN(axis) \
    (trp_maxf(node->high[axis][lane], bounds->high[axis]) - \
     trp_minf(node->low[axis][lane], bounds->low[axis]))
        float grown = area_of(GROWN(0), GROWN(1), GROWN(2));
        costs[lane] = grown + items_below * (grown - area_of(SIDE(0), SIDE(1), SIDE(2)));
#undef SIDE
#undef GROWN
    }
    uint32_t best = 0;
    for (uint32_t lane = 1; lane < node->count; lane++) {
        best = costs[lane] < costs[best] ? lane : best;
    }
    return best;
}

static void sort_along(const Entry *entries, int axis, uint8_t order[WIDTH + 1]) {
    float middles[WIDTH + 1];
    for (int i = 0; i <= WIDTH; i++) {
        middles[i] = entries[i].bounds.low[axis] + entries[i].bounds.high[axis];
    }
    for (int i = 0; i <= WIDTH; i++) {
        int rank = 0;
        for (int j = 0; j <= WIDTH; j++) {
            rank += (middles[j] < middles[i]) | ((middles[j] == middles[i]) & (j < i));
        }
        order[rank] = (uint8_t)i;
    }
}

/* Divides a full node's entries, and `extra`, between it and a new node. Gives the new node. */
static uint32_t split(TrpTree *tree, uint32_t index, const Entry *extra) {
    Entry entries[WIDTH + 1];
    for (uint32_t lane = 0; lane < WIDTH; lane++) {
        entries[lane] = entry_at(&tree->nodes.items[index], lane);
    }
    entries[WIDTH] = *extra;
    uint8_t orders[3][WIDTH + 1];
    int best_axis = 0, best_count = FEWEST;
    float best_cost = FLT_MAX;
    for (int axis = 0; axis < 3; axis++) {
        sort_along(entries, axis, orders[axis]);
        float first_costs[WIDTH + 1], last_costs[WIDTH + 1]; /* by how many entries */
        TrpBounds first = nothing, last = nothing;
        for (int count = 1; count <= WIDTH + 1 - FEWEST; count++) {
            trp_bounds_include(&first, &entries[orders[axis][count - 1]].bounds);
            trp_bounds_include(&last, &entries[orders[axis][WIDTH + 1 - count]].bounds);
            first_costs[count] = area(&first) * (float)count;
            last_costs[count] = area(&last) * (float)count;
        }
        for (int count = FEWEST; count <= WIDTH + 1 - FEWEST; count++) {
            float cost = first_costs[count] + last_costs[WIDTH + 1 - count];
            if (cost < best_cost) {
                best_cost = cost;
                best_axis = axis;
                best_count = count;
            }
        }
    }
    uint32_t sibling = take_node(tree, extra->level);
    empty(&tree->nodes.items[index]);
    for (int i = 0; i <= WIDTH; i++) {
        append(tree, i < best_count ? index : sibling, &entries[orders[best_axis][i]]);
    }
    return sibling;
}

static void insert(TrpTree *tree, Entry entry) {
    const Entry added = entry;
    uint32_t index = tree->root ? tree->root : (tree->root = take_node(tree, entry.level));
    TrpTreeNode *nodes = tree->nodes.items;
    while (nodes[index].level > entry.level) {
        index = nodes[index].entries[cheapest_lane(&nodes[index], &entry.bounds)];
    }
    for (; nodes[index].count == WIDTH; index = nodes[index].parent) {
        entry = entry_for(tree, split(tree, index, &entry));
        Entry kept = entry_for(tree, index);
        if (index == tree->root) {
            tree->root = take_node(tree, kept.level);
            append(tree, tree->root, &kept);
        } else {
            set_lane(&nodes[nodes[index].parent], nodes[index].lane, &kept.bounds, kept.channels);
        }
    }
    append(tree, index, &entry);
    enlarge(tree, index, &added);
}

static void drop_lane(TrpTree *tree, uint32_t index, uint32_t lane) {
    TrpTreeNode *node = &tree->nodes.items[index];
    if (lane != --node->count) {
        Entry last = entry_at(node, node->count);
        set_entry(tree, index, lane, &last);
    }
    set_lane(node, node->count, &nothing, 0);
}

/* A node that is left with fewer than `fewest` entries is removed too, and those are inserted
 * again. */
static void take_out(TrpTree *tree, uint32_t item, uint32_t fewest) {
    Entry orphans[(FEWEST - 1) * TRP_TREE_MAX_HEIGHT];
    uint32_t orphan_count = 0, index = tree->places.items[item] / WIDTH;
    TrpTreeNode *nodes = tree->nodes.items;
    drop_lane(tree, index, tree->places.items[item] % WIDTH);
    tree->places.items[item] = 0;
    while (nodes[index].count < fewest && index != tree->root) {
        uint32_t parent = nodes[index].parent;
        for (uint32_t lane = 0; lane < nodes[index].count; lane++) {
            orphans[orphan_count++] = entry_at(&nodes[index], lane);
        }
        drop_lane(tree, parent, nodes[index].lane);
        give_back_node(tree, index);
        index = parent;
    }
    refit(tree, index);
    while (orphan_count) {
        insert(tree, orphans[--orphan_count]);
    }
    while (nodes[tree->root].level && nodes[tree->root].count == 1) {
        uint32_t only = nodes[tree->root].entries[0];
        give_back_node(tree, tree->root);
        tree->root = only;
        nodes[only].parent = 0;
    }
}

/* Whether it is more than twice the size of another in its node. */
static bool is_outsized(const TrpTreeNode *node, uint32_t lane) {
    TrpBounds own = lane_bounds(node, lane), other = lane_bounds(node, !lane);
    return trp_bounds_size(&own) > 2 * trp_bounds_size(&other);
}

/* Only an empty node goes. One that is nearly so is likely to lose the rest too, or to gain more.
 */
void trp_tree_remove(TrpTree *tree, uint32_t item) {
    if (!trp_tree_has(tree, item)) {
        return;
    }
    tree->item_count--;
    uint32_t index = tree->places.items[item] / WIDTH, lane = tree->places.items[item] % WIDTH;
    const TrpTreeNode *node = &tree->nodes.items[index];
    if (node->count == 1 || is_outsized(node, lane)) {
        take_out(tree, item, 1);
    } else { /* the lanes above it are left a little too large */
        drop_lane(tree, index, lane);
        tree->places.items[item] = 0;
    }
}

/* An item stays in its node for as long as it meets the bounds of the others there. */
static bool move_within_node(TrpTree *tree, uint32_t item, const TrpBounds *bounds,
                             uint32_t channels) {
    uint32_t index = tree->places.items[item] / WIDTH, lane = tree->places.items[item] % WIDTH;
    TrpTreeNode *node = &tree->nodes.items[index];
    Entry was = entry_at(node, lane);
    set_lane(node, lane, &nothing, 0);
    Entry whole = entry_for(tree, index);
    bool stays = trp_bounds_overlap(&whole.bounds, bounds);
    set_lane(node, lane, stays ? bounds : &was.bounds, stays ? channels : was.channels);
    if (stays) {
        trp_bounds_include(&whole.bounds, bounds);
        whole.channels |= channels;
        refit_as(tree, whole);
    }
    return stays;
}

static bool reserve_place(TrpTree *tree, const TrpAllocator *allocator, uint32_t item) {
    uint32_t known = tree->places.count;
    return item < known || trp_any_insert(allocator, &tree->places.any, known, item + 1 - known,
                                          sizeof *tree->places.items);
}

bool trp_tree_put(TrpTree *tree, const TrpAllocator *allocator, uint32_t item,
                  const TrpBounds *bounds, uint32_t channels) {
    bool present = trp_tree_has(tree, item);
    if (present && move_within_node(tree, item, bounds, channels)) {
        return true;
    }
    if (!reserve_nodes(tree, allocator) || !reserve_place(tree, allocator, item)) {
        return false;
    }
    if (present) {
        take_out(tree, item, FEWEST);
    }
    insert(tree, (Entry){*bounds, channels, item, 0});
    tree->item_count += !present;
    return true;
}

/* ---- Building it whole ---- */

/* Fills nodes from the entries in that order, a level at a time. There is room for them all. */
static void pack(TrpTree *tree, const Entry *entries, const uint64_t *order, uint32_t count) {
    tree->nodes.count = tree->first_unused = 0;
    for (uint32_t level = 0, first_below = 0; level == 0 || count > 1; level++) {
        uint32_t made = 0;
        for (uint32_t i = 0; i < count; i++) {
            if (i % TRP_TREE_FILL == 0) {
                tree->root = take_node(tree, level);
                made++;
            }
            Entry entry = level ? entry_for(tree, first_below + i) : entries[(uint32_t)order[i]];
            append(tree, tree->root, &entry);
        }
        first_below = tree->root + 1 - made;
        count = made;
    }
}

bool trp_tree_rebuild(TrpTree *tree, const TrpAllocator *allocator, const uint32_t *items,
                      uint32_t count, Entry (*describe)(void *user, uint32_t item), void *user) {
    uint32_t total = tree->item_count + count, listed = 0, highest = 0;
    for (uint32_t i = 0; i < count; i++) {
        highest = items[i] > highest ? items[i] : highest;
    }
    size_t size = total * (sizeof(uint64_t) + sizeof(Entry));
    uint64_t *order = trp_resize(allocator, NULL, 0, size);
    bool done = order && reserve_place(tree, allocator, highest) &&
                trp_list_reserve(allocator, &tree->nodes,
                                 total / (TRP_TREE_FILL - 1) + TRP_TREE_MAX_HEIGHT);
    if (done) {
        Entry *entries = (Entry *)(void *)(order + total);
        TRP_EACH_ITEM (place, tree->places) {
            if (*place) {
                entries[listed++] = entry_at(&tree->nodes.items[*place / WIDTH], *place % WIDTH);
            }
        }
        for (uint32_t i = 0; i < count; i++) {
            entries[listed++] = describe(user, items[i]);
        }
        trp_tree_order(entries, total, order);
        pack(tree, entries, order, total);
        tree->item_count = total;
    }
    trp_free(allocator, order, 1, size);
    return done;
}
