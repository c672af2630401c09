/* The order of siblings: the base's, with what each side placed put after its neighbour there. */
#include "merge/model.h"
#include "merge/sequence.h"

static bool keeps_parent(const Item *item) {
    return item->parent[OURS] == item->parent[BASE] && item->parent[THEIRS] == item->parent[BASE];
}

static Item **children_of(const Merge *merge, const Item *parent, int version) {
    return merge->in_order[version].items + parent->children[version].first;
}

/* The longest run of children that are still in the base's order stayed put; the side placed the
 * rest. Gives whether it reordered any. */
static bool find_placed(const Merge *merge, const Item *parent, int side, uint32_t *scratch) {
    Item **children = children_of(merge, parent, side);
    uint32_t count = parent->children[side].count;
    for (uint32_t i = 0; i < count; i++) {
        scratch[i] = keeps_parent(children[i]) ? children[i]->base_index : NO_INDEX;
    }
    trp_keep_rising(scratch, count, scratch + count);
    bool reorders = false;
    for (uint32_t i = 0; i < count; i++) {
        children[i]->is_placed[side] = scratch[i] == NO_INDEX;
        reorders |= scratch[i] == NO_INDEX && keeps_parent(children[i]);
    }
    return reorders;
}

static void misorder(Item *item) {
    item->is_placed[OURS] = item->is_placed[THEIRS] = item->is_misordered = true;
    add_conflict(item, TWO_MOVES);
}

/* Two new places for one such child are two moves, whether it was there before or both sides
 * brought it. A place is known by the nearest child before it that stayed put, or that both
 * brought. */
static void find_misordered(const Merge *merge, const Item *parent) {
    for (int side = 0; side < SIDES; side++) {
        Item *anchor = NULL, *newcomer = NULL;
        EACH_CHILD(child, merge, parent, side) {
            Item *item = *child;
            if (item->parent[!side] != parent || item->is_hollow[!side] || item->clashes) {
                continue;
            }
            if (!item->is_placed[OURS] && !item->is_placed[THEIRS]) {
                anchor = newcomer = item;
            } else if (item->is_placed[OURS] && item->is_placed[THEIRS] &&
                       trp_schema[item->in[OURS]->kind].is_ordered) {
                Item *follows = keeps_parent(item) ? anchor : newcomer;
                if (side == THEIRS && item->follows != follows) {
                    misorder(item);
                }
                item->follows = follows;
                newcomer = keeps_parent(item) ? newcomer : item;
            }
        }
    }
}

static bool has_one_order(const Item *item) {
    return keeps_parent(item) && !item->is_misordered && !item->is_hollow[OURS] &&
           !item->is_hollow[THEIRS];
}

/* For children that both sides reordered. If one order has every swap that a side made, and no
 * other, it takes the place of the base's. Otherwise each side keeps its own. */
static void merge_reorderings(Merge *merge, const Item *parent, uint32_t *scratch) {
    uint32_t count = 0;
    EACH_CHILD(child, merge, parent, BASE) {
        (*child)->mark = has_one_order(*child) ? count++ : NO_INDEX;
    }
    Item **by_number = trp_arena_new(&merge->arena, Item *, count + 1);
    if (!trp_merge_has_memory(merge, by_number)) {
        return;
    }
    uint32_t *order = scratch, *const ranks[SIDES] = {scratch + count, scratch + 2 * count};
    for (int side = 0; side < SIDES; side++) {
        uint32_t rank = 0;
        EACH_CHILD(child, merge, parent, side) {
            if (has_one_order(*child)) {
                ranks[side][(*child)->mark] = rank++;
                by_number[(*child)->mark] = *child;
            }
        }
    }
    bool merges = trp_merge_orders(ranks, count, order, scratch + 3 * count);
    EACH_CHILD(child, merge, parent, BASE) {
        if (!has_one_order(*child)) {
            continue;
        }
        if (merges) {
            *child = by_number[*order++];
            (*child)->is_placed[OURS] = (*child)->is_placed[THEIRS] = false;
        } else if ((*child)->is_placed[OURS] || (*child)->is_placed[THEIRS]) {
            misorder(*child);
        }
    }
}

static bool is_placed_in(const Item *item, const Item *parent, int side) {
    return item->is_placed[side] && item->parent[side] == parent;
}

static bool shares_place(const Item *item, const Item *parent) {
    return is_placed_in(item, parent, OURS) && is_placed_in(item, parent, THEIRS) &&
           !item->is_misordered;
}

static Place *insert_after(Place *before, Item *item, int version) {
    item->places[version] = (Place){item, before->next};
    return before->next = &item->places[version];
}

static void link_places(const Merge *merge, Item *parent) {
    Place head = {0}, *at = &head;
    EACH_CHILD(child, merge, parent, BASE) {
        at = insert_after(at, *child, BASE);
    }
    for (int side = 0; side < SIDES; side++) {
        at = &head;
        EACH_CHILD(child, merge, parent, side) {
            Item *item = *child;
            if (!item->is_placed[side]) {
                at = &item->places[BASE];
            } else if (side == THEIRS && shares_place(item, parent)) {
                at = &item->places[OURS];
            } else {
                /* Where both sides add at one spot, ours come first. */
                while (side == THEIRS && at->next && at->next == &at->next->item->places[OURS] &&
                       !shares_place(at->next->item, parent)) {
                    at = at->next;
                }
                at = insert_after(at, item, side);
            }
        }
    }
    parent->first_place = head.next;
}

static void order_children(Merge *merge, Item *parent, uint32_t *scratch) {
    bool ours_reorders = find_placed(merge, parent, OURS, scratch);
    bool theirs_reorders = find_placed(merge, parent, THEIRS, scratch);
    find_misordered(merge, parent);
    if (ours_reorders && theirs_reorders) {
        merge_reorderings(merge, parent, scratch);
    }
    link_places(merge, parent);
}

static void choose_place(Item *item, int view) {
    const Item *parent = item->holder[view];
    int version = shares_place(item, parent)          ? OURS
                  : is_placed_in(item, parent, view)  ? view
                  : is_placed_in(item, parent, !view) ? !view
                                                      : BASE;
    item->place[view] = item->is_alive[view] ? &item->places[version] : NULL;
}

static bool is_empty_override(const Item *item, int view) {
    const TrpElement *shown = item->shown[view];
    for (const Place *place = item->first_place; place; place = place->next) {
        if (is_in_view(place, view)) {
            return false;
        }
    }
    return shown->attribute_count <= 1 && !is_remark(shown->first_child) && !is_remark(shown->next);
}

void trp_merge_order(Merge *merge) {
    for (uint32_t i = 0; i < merge->in_order[BASE].count; i++) {
        merge->in_order[BASE].items[i]->base_index = i;
    }
    uint32_t most_children = 1;
    TRP_EACH_ITEM (parent, merge->all) {
        for (int version = 0; version < VERSIONS; version++) {
            uint32_t count = (*parent)->children[version].count;
            most_children = count > most_children ? count : most_children;
        }
    }
    uint32_t *scratch = trp_arena_new(&merge->arena, uint32_t, 5 * (size_t)most_children);
    if (!trp_merge_has_memory(merge, scratch)) {
        return;
    }
    TRP_EACH_ITEM (parent, merge->all) {
        if ((*parent)->is_container) {
            order_children(merge, *parent, scratch);
        }
    }
    for (int view = 0; view < SIDES; view++) {
        for (size_t i = 1; i < merge->all.count; i++) {
            choose_place(merge->all.items[i], view);
        }
        for (size_t i = merge->all.count; --i;) {
            Item *item = merge->all.items[i];
            if ((item->is_hollow[OURS] || item->is_hollow[THEIRS]) &&
                is_empty_override(item, view)) {
                item->place[view] = NULL;
            }
        }
        merge->top->place[view] = &merge->top->places[BASE];
    }
    merge->top->places[BASE].item = merge->top;
}
