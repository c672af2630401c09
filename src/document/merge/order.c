/* The order of siblings: the base's, with what each side placed put after its neighbour there. */
#include "document/merge/model.h"

static bool keeps_parent(const Item *item) {
    return item->parent[OURS] == item->parent[BASE] && item->parent[THEIRS] == item->parent[BASE];
}

/* The longest run of children that are still in the base's order stayed put; the side placed the
 * rest. `ends` has the child that ends the best run of each length. */
static void find_placed(Merge *merge, const Item *parent, int side, Items *ends) {
    ends->count = 0;
    EACH_CHILD(child, merge, parent, side) {
        Item *item = *child;
        item->is_placed[side] = true;
        if (!keeps_parent(item)) {
            continue;
        }
        uint32_t low = 0, high = ends->count;
        for (uint32_t probe = high - 1; low < high; probe = low + (high - low) / 2) {
            if (ends->items[probe]->base_index < item->base_index) {
                low = probe + 1;
            } else {
                high = probe;
            }
        }
        item->follows = low ? ends->items[low - 1] : NULL;
        if (low < ends->count) {
            ends->items[low] = item;
        } else if (!merge_push(merge, ends, item)) {
            return;
        }
    }
    for (Item *item = ends->count ? ends->items[ends->count - 1] : NULL; item;
         item = item->follows) {
        item->is_placed[side] = false;
    }
}

/* Children are ticked and drawn in order, so two new places for one object are two moves. */
static void find_misordered(const Merge *merge, const Item *parent) {
    for (int side = 0; side < SIDES; side++) {
        Item *anchor = NULL;
        EACH_CHILD(child, merge, parent, side) {
            Item *item = *child;
            if (!item->is_placed[OURS] && !item->is_placed[THEIRS]) {
                anchor = item->is_hollow[!side] ? anchor : item;
            } else if (side == OURS) {
                item->follows = anchor;
            } else if (item->is_placed[OURS] && item->is_placed[THEIRS] && keeps_parent(item) &&
                       is_object(item->in[OURS]) && item->follows != anchor) {
                item->is_misordered = true;
                add_conflict(item, TWO_MOVES);
            }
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
    Items ends = {0};
    for (int side = 0; side < SIDES; side++) {
        TRP_EACH_ITEM (parent, merge->in_order[side]) {
            find_placed(merge, *parent, side, &ends);
        }
    }
    trp_list_free(&merge->allocator, &ends);
    TRP_EACH_ITEM (parent, merge->all) {
        if ((*parent)->is_container && !merge->scratch->failed) {
            find_misordered(merge, *parent);
            link_places(merge, *parent);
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
