/* Finding circular waits without playing. Each actor's features are played out with every gate on a
 * property, a function or an absent feature taken as open: whatever still waits, waits for ever. */
#include "gameplay/wait.h"

typedef struct Check {
    const TrpBaked *baked;
    TrpLocation location;
    TrpProgressList features;
    TrpMap seen; /* hashes of the sets of features that have been checked */
} Check;

/* The node after the last of an actor's components, which come straight after the actor. */
static uint32_t end_of_components(const TrpBaked *baked, uint32_t actor) {
    uint32_t end = actor + 1;
    while (end < baked->count && !baked->nodes.items[end].cls->is_actor) {
        end++;
    }
    return end;
}

static void play_out(const TrpInitOrder *order, TrpProgressList *features) {
    for (bool moved = true; moved;) {
        moved = false;
        for (uint32_t i = 0; i < features->count; i++) {
            for (TrpTag next; (next = trp_progress_next(order, features, i)).id; moved = true) {
                features->items[i].state = next;
            }
        }
    }
}

static bool check_actor(Check *check, uint32_t actor, uint32_t end) {
    const TrpRegistry *registry = check->baked->registry;
    const TrpBakedNode *nodes = check->baked->nodes.items;
    check->features.count = 0;
    for (uint32_t node = actor; node < end; node++) {
        for (const TrpFeature *each = nodes[node].cls->feature; each; each = each->next) {
            if (!trp_progress_add(&registry->allocator, &check->features, each, NULL,
                                  check->location)) {
                return false;
            }
        }
    }
    play_out(registry->init_order, &check->features);
    return !trp_progress_report(registry, &check->features, TRP_ERROR, nodes[actor].cls->name,
                                check->location);
}

/* 0 if none of the nodes has a feature. */
static uint64_t hash_features(const TrpBaked *baked, uint32_t first, uint32_t end) {
    uint64_t hash = 0;
    for (uint32_t node = first; node < end; node++) {
        const TrpFeature *feature = baked->nodes.items[node].cls->feature;
        hash = feature ? trp_hash(&feature->writer->number, sizeof(uint32_t), hash) : hash;
    }
    return hash;
}

bool trp_baked_check_features(const TrpBaked *baked, TrpLocation location) {
    const TrpRegistry *registry = baked->registry;
    Check check = {.baked = baked, .location = location};
    bool sound = true;
    for (uint32_t actor = 0, end; actor < baked->count; actor = end) {
        end = end_of_components(baked, actor);
        uint64_t hash = hash_features(baked, actor, end);
        if (!hash || trp_map_find(&check.seen, hash)) {
            continue;
        }
        sound &= trp_map_add(&registry->allocator, &check.seen, hash)
                     ? check_actor(&check, actor, end)
                     : trp_out_of_memory(&registry->log);
    }
    trp_list_free(&registry->allocator, &check.features);
    trp_map_free(&registry->allocator, &check.seen);
    return sound;
}
