/* A frame: ticking class by class, over runs of neighbouring objects. */
#include "world/parallel.h"
#include "world/pool.h"
#include "world/systems.h"
#include "world/time_scale.h"

#include <stdlib.h>

void trp_sync_tick(TrpWorld *world, const TrpObject *object) {
    TrpPool *pool = trp_pool_of(object);
    if (!pool->ticks) {
        return;
    }
    TrpBlock *block = trp_block_at(world, trp_place_of(object));
    uint64_t bit = trp_slot_bit(trp_place_of(object));
    if ((object->state_ & (TRP_ACTIVE | TRP_BEGUN)) != (TRP_ACTIVE | TRP_BEGUN)) {
        block->ticking &= ~bit;
        return;
    }
    block->ticking |= bit;
    if (world->ticking) {
        block->fresh |= bit;
        pool->has_fresh = true;
    }
}

bool trp_postpone(TrpWorld *world, TrpPostponedKind kind, const TrpObject *object,
                  const TrpActor *parent) {
    TrpPostponed change = {kind, object->handle_, trp_ref(TrpActor, parent).handle};
    return trp_list_push(&world->heap.source, &world->postponed, change) ||
           trp_out_of_memory(trp_world_log(world));
}

static void make_postponed_changes(TrpWorld *world) {
    for (uint32_t i = 0; i < world->postponed.count; i++) {
        TrpPostponed change = world->postponed.items[i];
        TrpObject *object = trp_resolve_(world, change.object);
        TrpObject *parent = trp_resolve_(world, change.parent);
        if (object && change.kind == TRP_POSTPONED_START) {
            trp_start(world, &object, 1);
        } else if (object && change.kind == TRP_POSTPONED_DESTROY) {
            trp_destroy(object);
        } else if (object && change.kind == TRP_POSTPONED_REFRESH) {
            trp_refresh_active(world, object);
        } else if (object && parent) {
            trp_attach_((TrpActor *)object, (TrpActor *)parent,
                        change.kind == TRP_POSTPONED_ATTACH_IN_PLACE);
        }
    }
    world->postponed.count = 0;
}

static void tick_run(TrpWorld *world, const TrpClass *cls, TrpObject *first, TrpRun run) {
    const TrpHooks *hooks = &cls->hooks[TRP_HOOK_TICK];
    /* With several hooks that may change the world, each object runs them all before the next. */
    if (cls->ticks_one_by_one && hooks->count > 1) {
        TrpRun one = {1, run.stride, run.dt};
        for (size_t i = 0; i < run.count; i++) {
            TrpObject *object = trp_run_at(first, run.stride, i);
            for (uint32_t hook = 0; hook < hooks->count && trp_is_active(object); hook++) {
                hooks->items[hook].call(object, &one, &hooks->items[hook]);
            }
        }
        return;
    }
    world->in_run = !cls->ticks_one_by_one;
    trp_run_hooks(first, cls, TRP_HOOK_TICK, &run);
    world->in_run = false;
    make_postponed_changes(world);
}

static uint64_t due_slots(const TrpWorld *world, const TrpPool *pool, uint32_t ordinal) {
    const TrpBlock *block = &world->blocks.items[pool->blocks.items[ordinal]];
    return block->ticking & ~(block->fresh | block->dying);
}

/* How many of the `count` slots from `first` on have that one's time scale. */
static uint32_t count_alike(const TrpBlock *block, uint32_t first, uint32_t count) {
    float scale = trp_slot_time_scale(block, first);
    uint32_t alike = 1;
    while (alike < count && trp_slot_time_scale(block, first + alike) == scale) {
        alike++;
    }
    return alike;
}

/* Hooks change the masks and may move the blocks, so both are read again after every run. */
void trp_tick_blocks(TrpWorld *world, const TrpPool *pool, uint32_t first, uint32_t end, float dt,
                     TrpWorker *worker) {
    for (uint32_t ordinal = first, slot = 0; ordinal < end;) {
        uint64_t due = slot < TRP_BLOCK_SLOTS ? due_slots(world, pool, ordinal) >> slot : 0;
        if (!due) {
            ordinal++;
            slot = 0;
            continue;
        }
        slot += trp_lowest_bit(due);
        due >>= trp_lowest_bit(due);
        uint32_t count = ~due ? trp_lowest_bit(~due) : TRP_BLOCK_SLOTS;
        const TrpBlock *block = &world->blocks.items[pool->blocks.items[ordinal]];
        float scale = 1;
        if (TRP_UNLIKELY(block->scaled)) {
            scale = trp_slot_time_scale(block, slot);
            count = count_alike(block, slot, count);
        }
        TrpRun run = {count, pool->stride, dt * scale};
        if (scale > 0 && worker) {
            trp_worker_tick(worker, trp_object_in(block, slot), run);
        } else if (scale > 0) {
            tick_run(world, pool->kind.cls, trp_object_in(block, slot), run);
        }
        slot += count;
    }
}

/* Blocks that are added meanwhile hold only objects that wait for the next frame. */
static void tick_pool(TrpWorld *world, const TrpPool *pool, float dt) {
    if (pool->kind.cls->settings.tick_parallel) {
        trp_tick_parallel(world, pool, dt);
    } else {
        trp_tick_blocks(world, pool, 0, pool->blocks.count, dt, NULL);
    }
}

static int compare_pools(const void *left, const void *right) {
    const TrpClass *a = (*(TrpPool *const *)left)->kind.cls;
    const TrpClass *b = (*(TrpPool *const *)right)->kind.cls;
    if (trp_tick_group(a) != trp_tick_group(b)) {
        return trp_tick_group(a) < trp_tick_group(b) ? -1 : 1;
    }
    if (a->native->tick_rank != b->native->tick_rank) {
        return a->native->tick_rank < b->native->tick_rank ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

static void tick_classes(TrpWorld *world, double before, float dt) {
    uint32_t count = world->ticking_pools.count;
    if (world->sorted_pools != count) {
        trp_registry_lock(world->registry); /* registering a class works out all ranks again */
        qsort(world->ticking_pools.items, count, sizeof(TrpPool *), compare_pools);
        trp_registry_unlock(world->registry);
        world->sorted_pools = count;
    }
    world->ticking = true;
    for (uint32_t i = 0; i < count; i++) {
        const TrpPool *pool = world->ticking_pools.items[i];
        double interval = pool->kind.cls->settings.tick_interval;
        /* Counting the intervals that the clock has crossed needs no state for each class. */
        double crossed =
            interval > 0 ? floor(world->reached / interval) - floor(before / interval) : 1;
        if (crossed > 0) {
            tick_pool(world, pool, interval > 0 ? (float)(crossed * interval) : dt);
        }
    }
    world->ticking = false;
    TRP_EACH_ITEM (pool, world->ticking_pools) {
        for (uint32_t i = 0; (*pool)->has_fresh && i < (*pool)->blocks.count; i++) {
            world->blocks.items[(*pool)->blocks.items[i]].fresh = 0;
        }
        (*pool)->has_fresh = false;
    }
}

void trp_world_tick(TrpWorld *world, float dt) {
    if (!trp_check_given(NULL, world)) {
        return;
    }
    if (!trp_world_check_idle(world, "trp_world_tick")) {
        return;
    }
    if (!isfinite(dt) || dt < 0) {
        (void)trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                        "a frame's dt must be finite and not negative");
        return;
    }
    trp_reach_safe_point(world);
    if (!trp_systems_catch_up(world) && world->head.is_inert) {
        return;
    }
    if (TRP_UNLIKELY(world->time_scales_changed)) {
        trp_time_scales_settle(world);
    }
    double before = world->reached;
    world->time += dt;
    world->reached = fmax(before, world->time + (double)dt / 1000);
    world->frame++;
    trp_hooks_enter(world);
    trp_systems_run(world, TRP_BEFORE_TICKS, dt);
    tick_classes(world, before, dt);
    trp_timers_fire(world);
    trp_systems_run(world, TRP_AFTER_TICKS, dt);
    trp_systems_run(world, TRP_LAST_PHASE, dt);
    trp_hooks_leave(world);
    trp_world_flush(world);
}
