/* A load and a reload. In a reload each world is captured, and the difference is applied to the new
 * classes and scenes just as a load would apply it. */
#include "world/relayout.h"
#include "world/safe_point.h"
#include "world/state/apply.h"

#include <troupe/snapshot.h>

bool trp_world_restore(TrpWorld *world, const TrpDifference *difference, TrpLacksBase *lacks_base) {
    TrpApply apply = {.world = world, .difference = difference, .lacks_base = lacks_base};
    bool is_linked = trp_bake_levels(world, difference) &&
                     trp_history_restore(world, &difference->history) && trp_apply(&apply);
    bool done = is_linked && trp_apply_finish(&apply);
    trp_apply_free(&apply);
    if (!done) {
        trp_world_abandon(world, is_linked);
    }
    return done;
}

/* ---- A reload ---- */

typedef struct TrpFollower {
    TrpDifference difference;
    TrpApply apply;
    TrpSnapshot *before;
    TrpHandles moved; /* to other memory */
} TrpFollower;

bool trp_worlds_capture(TrpFollowers *followers, TrpRegistry *registry, TrpLacksBase *lacks_base) {
    *followers = (TrpFollowers){.registry = registry};
    for (const TrpWorld *world = registry->worlds; world; world = world->next_of_registry) {
        followers->capacity++;
    }
    followers->items = trp_allocate(&registry->allocator, followers->capacity, sizeof(TrpFollower));
    bool done = followers->items || trp_out_of_memory(&registry->log);
    for (TrpWorld *world = registry->worlds; done && world; world = world->next_of_registry) {
        TrpFollower *follower = &followers->items[followers->count++];
        trp_difference_start(&follower->difference, world->heap.source);
        follower->difference.is_live = true;
        follower->apply = (TrpApply){
            .world = world, .difference = &follower->difference, .lacks_base = lacks_base};
        done = trp_capture(world, &follower->difference);
        trp_world_flush(world);
    }
    return done;
}

bool trp_worlds_have_objects(const TrpRegistry *registry, const TrpClass *cls) {
    bool found = false;
    for (const TrpWorld *world = registry->worlds; world; world = world->next_of_registry) {
        const TrpPool *pool = trp_pool_find(world, cls->number);
        for (uint32_t i = 0; pool && !found && i < pool->blocks.count; i++) {
            const TrpBlock *block = &world->blocks.items[pool->blocks.items[i]];
            found = ~(block->free | block->retired) != 0;
        }
    }
    return found;
}

bool trp_worlds_bake(const TrpRegistry *registry) {
    bool done = true;
    for (const TrpWorld *world = registry->worlds; world; world = world->next_of_registry) {
        TRP_EACH_ITEM (instance, world->instances) {
            done = done && (!instance->baked || !instance->baked->cls ||
                            trp_class_baked(instance->baked->cls));
        }
    }
    return done;
}

static bool hold_new_levels(TrpFollower *follower, const TrpMap *scenes) {
    TrpWorld *world = follower->apply.world;
    TRP_EACH_ITEM (level, follower->difference.levels) {
        TrpBaked *baked = trp_map_pointer(scenes, trp_pointer_key((*level)->baked));
        if (baked && !trp_hold_scene(world, baked)) {
            return false;
        }
        (*level)->baked = baked ? baked : (*level)->baked;
    }
    return true;
}

static bool follow(TrpFollower *follower, const TrpRedeclaration *classes, const TrpMap *scenes) {
    TrpWorld *world = follower->apply.world;
    follower->before = trp_snapshot_create(world);
    if (!follower->before || !hold_new_levels(follower, scenes) ||
        (classes &&
         !trp_relayout_world(world, classes, &follower->difference.storage, &follower->moved))) {
        return false;
    }
    trp_systems_tell(world, TRP_WORLD_RELOCATED);
    return trp_apply(&follower->apply);
}

bool trp_worlds_apply(TrpFollowers *followers, const TrpRedeclaration *classes,
                      const TrpMap *scenes) {
    bool done = true;
    for (size_t i = 0; done && i < followers->count; i++) {
        done = follow(&followers->items[i], classes, scenes);
    }
    return done;
}

static void finish(TrpFollower *follower) {
    TRP_EACH_ITEM (handle, follower->moved) {
        TrpObject *object = trp_resolve_(follower->apply.world, *handle);
        if (object && (object->state_ & TRP_REGISTERED)) {
            trp_run_hooks(object, object->kind_->cls, TRP_HOOK_ON_RESTORE, NULL);
        }
    }
    (void)trp_apply_finish(&follower->apply);
}

void trp_worlds_release(TrpFollowers *followers, bool is_kept) {
    TrpFollower *items = followers->items;
    for (size_t i = 0; i < followers->count; i++) {
        if (is_kept) {
            trp_snapshots_orphan(items[i].apply.world);
        } else if (items[i].before) {
            trp_snapshot_rewind(items[i].before);
        }
        trp_snapshot_destroy(items[i].before);
        trp_hooks_enter(
            items[i].apply.world); /* a hook of one world must not destroy or reload another */
    }
    for (size_t i = 0; is_kept && i < followers->count; i++) {
        finish(&items[i]);
    }
    for (size_t i = 0; i < followers->count; i++) {
        trp_hooks_leave(items[i].apply.world);
        trp_apply_free(&items[i].apply);
        trp_difference_free(&items[i].difference);
    }
    trp_free(&followers->registry->allocator, items, followers->capacity, sizeof *items);
}
