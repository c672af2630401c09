#include "collision/neighbours.h"

static TrpProxy *proxy_at_end(const TrpSpace *space, uint32_t end) {
    return &space->proxies.items[trp_pair_end(&space->pairs, end)->thing];
}

static bool set_touching(TrpSpace *space, uint32_t end, bool touching) {
    TrpPair *pair = trp_pair_at(&space->pairs, end);
    if (pair->contacts == touching) {
        return true;
    }
    TrpActor *a = proxy_at_end(space, end)->actor, *b = proxy_at_end(space, end ^ 1)->actor;
    if (!touching) {
        trp_contact_end(a, b);
    } else if (!trp_contact_begin(a, b)) {
        return false;
    }
    pair->contacts = touching;
    return true;
}

static void remove_pair(TrpSpace *space, uint32_t end) {
    set_touching(space, end, false);
    trp_pairs_unlink(&space->pairs, end, &proxy_at_end(space, end)->first_end);
    trp_pairs_unlink(&space->pairs, end ^ 1, &proxy_at_end(space, end ^ 1)->first_end);
    trp_pairs_give_back(&space->pairs, end);
}

void trp_neighbours_drop(TrpSpace *space, uint32_t index) {
    while (space->proxies.items[index].first_end) {
        remove_pair(space, space->proxies.items[index].first_end);
    }
}

typedef struct Search {
    TrpWorld *world;
    TrpSpace *space;
    uint32_t index;
    bool failed;
} Search;

static void pair_with(void *user, uint32_t index) {
    Search *search = user;
    TrpSpace *space = search->space;
    TrpProxy *proxy = &space->proxies.items[search->index], *other = &space->proxies.items[index];
    if (other->is_neighbour || !trp_may_overlap(proxy, other)) {
        return;
    }
    if (!trp_pairs_reserve(trp_world_allocator(search->world), &space->pairs)) {
        search->failed = true;
        return;
    }
    uint32_t end = trp_pairs_take(&space->pairs);
    trp_pairs_link(&space->pairs, end, search->index, &proxy->first_end);
    trp_pairs_link(&space->pairs, end ^ 1, index, &other->first_end);
}

bool trp_neighbours_find(TrpWorld *world, TrpSpace *space, uint32_t index) {
    TrpProxy *proxy = &space->proxies.items[index];
    for (uint32_t end = proxy->first_end, next; end; end = next) {
        next = trp_pair_end(&space->pairs, end)->next;
        TrpProxy *other = proxy_at_end(space, end ^ 1);
        other->is_neighbour =
            trp_pair_at(&space->pairs, end)->contacts ||
            (trp_may_overlap(proxy, other) && trp_bounds_overlap(&proxy->loose, &other->loose));
        if (!other->is_neighbour) {
            remove_pair(space, end);
        }
    }
    Search search = {world, space, index, false};
    if (proxy->channels && trp_space_has(space, index)) {
        trp_space_query(space, &proxy->loose, ~proxy->ignores, pair_with, &search);
    }
    TRP_EACH_PAIR_END (end, space, proxy) {
        proxy_at_end(space, end ^ 1)->is_neighbour = false;
    }
    proxy->needs_pairs = search.failed;
    return !search.failed;
}

bool trp_neighbours_find_all(TrpWorld *world, TrpSpace *space) {
    for (; space->unpaired.count; space->unpaired.count--) {
        uint32_t index = space->unpaired.items[space->unpaired.count - 1];
        TrpProxy *proxy = &space->proxies.items[index];
        if (proxy->shape && proxy->needs_pairs && !trp_neighbours_find(world, space, index)) {
            return false;
        }
        proxy->unpaired = false;
    }
    return true;
}

/* ---- Contacts ---- */

static bool are_touching(const TrpSpace *space, const TrpProxy *proxy, const TrpProxy *other) {
    const TrpCompound *compound = other->geometry.compound;
    return !trp_solids_are_far(&proxy->geometry.solid, &other->geometry.solid, 0) &&
           trp_may_overlap(proxy, other) &&
           !(compound && compound->kind->is_vast && trp_is_clear(space, proxy, 0)) &&
           trp_geometries_touch(&proxy->geometry, &other->geometry);
}

/* If both of a pair have moved, it is tested only once, by the later of the two. */
static bool test_neighbours(TrpSpace *space, const TrpProxy *proxy) {
    TRP_EACH_PAIR_END (end, space, proxy) {
        const TrpProxy *other = proxy_at_end(space, end ^ 1);
        if (!other->moved && !set_touching(space, end, are_touching(space, proxy, other))) {
            return false;
        }
    }
    return true;
}

/* If memory runs out, the remaining proxies stay listed for the next frame. */
void trp_contacts_update(TrpWorld *world) {
    TrpSpace *space = trp_space_current(world);
    if (space && !trp_neighbours_find_all(world, space)) {
        (void)trp_out_of_memory(trp_world_log(world));
        return;
    }
    for (; space && space->moved.count; space->moved.count--) {
        TrpProxy *proxy = &space->proxies.items[space->moved.items[space->moved.count - 1]];
        if (proxy->shape && !test_neighbours(space, proxy)) {
            return;
        }
        proxy->moved = false;
    }
}
