/* Which items each view keeps, and under which parent. */
#include "merge/model.h"

/* What `side` has and the other side deleted stays in this side's view, with all that was deleted
 * along with it, if this side put work into any of it. */
static void settle_deletions(Merge *merge, int side) {
    const Items *order = &merge->in_order[side];
    for (size_t i = order->count; --i;) {
        Item *item = order->items[i], *parent = item->parent[side];
        bool is_deleted = is_deleted_only_by(item, !side);
        item->is_contested |= is_deleted && item->edited[side];
        if (is_deleted_only_by(parent, !side) &&
            (item->parent[BASE] != parent || (is_deleted && item->is_contested))) {
            parent->is_contested = true;
        }
    }
    for (size_t i = 1; i < order->count; i++) {
        Item *item = order->items[i], *parent = item->parent[side];
        if (!is_deleted_only_by(item, !side)) {
            continue;
        }
        bool with_parent = is_deleted_only_by(parent, !side);
        item->is_alive[side] = item->is_contested || (with_parent && parent->is_alive[side]);
        if (item->is_contested && !with_parent && !item->conflicts) {
            add_conflict(item, DELETED_AND_EDITED);
        }
    }
}

static void settle_parent(Item *item) {
    Item *ours = item->parent[OURS], *theirs = item->parent[THEIRS], *base = item->parent[BASE];
    bool two_moves = ours && theirs && ours != theirs && ours != base && theirs != base;
    if (two_moves && base) {
        add_conflict(item, TWO_MOVES);
    }
    Item *agreed = !ours || (theirs && ours == base) ? theirs : ours;
    for (int view = 0; view < SIDES; view++) {
        item->holder[view] = two_moves ? item->parent[view] : agreed;
        item->is_alive[view] =
            item->in[BASE] ? ours && theirs : !item->takes_sides || item->in[view] != NULL;
    }
}

enum { UNSEEN, ON_PATH, ROOTED };

static bool follows_other_side(const Item *item, int view) {
    return item->in[view] && item->holder[view] != item->parent[view];
}

/* The other side's moves can put an item in a loop, or under something that this view lacks. Going
 * back to this side's own parent always leads to the top in the end, since its file is a tree. */
static void connect(Merge *merge, Items *path, Item *start, int view) {
    for (Item *at = start; at->mark != ROOTED;) {
        Item *last = path->count ? path->items[path->count - 1] : NULL;
        if (at->mark == UNSEEN && last && last->in[view] && last->parent[view] == at) {
            at->is_alive[view] = true;
        }
        if (at->mark == UNSEEN && at->is_alive[view]) {
            if (!merge_push(merge, path, at)) {
                return;
            }
            at->mark = ON_PATH;
            at = at->holder[view];
            continue;
        }
        bool is_loop = at->mark == ON_PATH;
        do {
            at = path->items[--path->count];
            at->mark = UNSEEN;
        } while (!follows_other_side(at, view));
        at->holder[view] = at->parent[view];
        if (is_loop) {
            add_conflict(at, LOOP);
        }
    }
    while (path->count) {
        path->items[--path->count]->mark = ROOTED;
    }
}

void trp_merge_structure(Merge *merge) {
    TRP_EACH_ITEM (item, merge->all) {
        settle_parent(*item);
    }
    settle_deletions(merge, OURS);
    settle_deletions(merge, THEIRS);
    Items path = {0};
    for (int view = 0; view < SIDES; view++) {
        TRP_EACH_ITEM (item, merge->all) {
            (*item)->mark = *item == merge->top ? ROOTED : UNSEEN;
        }
        TRP_EACH_ITEM (item, merge->all) {
            if ((*item)->in[view] && (*item)->is_alive[view] && !merge->scratch->failed) {
                connect(merge, &path, *item, view);
            }
        }
    }
    trp_list_free(&merge->allocator, &path);
}
