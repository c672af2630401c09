#include "base/list_index.h"
#include "world/parallel.h"
#include "world/time_scale.h"

#include <troupe/events.h>

static const double shortest_period = 0.001;

static bool fires_before(const TrpTimer *a, const TrpTimer *b) {
    double first = a->deadline.due, second = b->deadline.due;
    return first != second ? first < second : a->order < b->order;
}

/* Puts `timer` in the queue at `index` or, to keep the queue in order, above or below it. */
static void settle(TrpWorld *world, TrpTimer *timer, uint32_t index) {
    TrpTimer **queue = world->timers.items;
    for (;;) {
        uint32_t other = index * 2 + 1;
        if (index && fires_before(timer, queue[(index - 1) / 2])) {
            other = (index - 1) / 2;
        } else {
            other +=
                other + 1 < world->timers.count && fires_before(queue[other + 1], queue[other]);
            if (other >= world->timers.count || !fires_before(queue[other], timer)) {
                break;
            }
        }
        queue[index] = queue[other];
        queue[index]->queue_index = index;
        index = other;
        queue[index] = timer;
    }
    queue[index] = timer;
    timer->queue_index = index;
}

static uint64_t key_of(const void *timer) {
    return trp_pointer_key(((const TrpTimer *)timer)->function);
}

static TrpTimer *find(const TrpExtras *extras, const TrpFunction *function) {
    TRP_EACH_CANDIDATE (at, extras->timers_by_function, trp_pointer_key(function), 0,
                        extras->timers.count) {
        if (extras->timers.items[at].function == function) {
            return &extras->timers.items[at];
        }
    }
    return NULL;
}

static void drop(TrpWorld *world, TrpExtras *extras, TrpTimer *timer) {
    TrpTimer *last = world->timers.items[--world->timers.count];
    if (last != timer) {
        settle(world, last, timer->queue_index);
    }
    trp_list_index_remove(extras->timers_by_function, key_of(timer),
                          (uint32_t)(timer - extras->timers.items));
    timer->function = NULL;
}

/* A full array has its gaps closed, and is then left at most half full, so that this stays rare. */
static bool make_room(TrpWorld *world, TrpExtras *extras) {
    uint32_t kept = 0;
    TRP_EACH_ITEM (timer, extras->timers) {
        if (timer->function) {
            extras->timers.items[kept++] = *timer;
        }
    }
    extras->timers.count = kept;
    trp_list_index_free(&world->allocator, &extras->timers_by_function);
    bool done = trp_list_reserve(&world->allocator, &extras->timers, kept ? (size_t)kept * 2 : 1);
    TRP_EACH_ITEM (timer, extras->timers) {
        world->timers.items[timer->queue_index] = timer;
    }
    return done;
}

bool trp_timer_schedule(TrpWorld *world, TrpObject *object, const TrpFunction *function,
                        TrpDeadline deadline, double period) {
    TrpExtras *extras = trp_extras_add(world, object);
    if (!extras || !trp_list_reserve(&world->allocator, &world->timers, world->timers.count + 1u) ||
        (extras->timers.count == extras->timers.capacity && !make_room(world, extras))) {
        return false;
    }
    TrpTimer *earlier = find(extras, function);
    if (earlier) {
        drop(world, extras, earlier);
    }
    /* It waits for the next frame, so it must not stand before those that are due in this one. */
    if (world->firing_timers) {
        deadline.due = fmax(deadline.due, world->reached);
    }
    TrpTimer *timer = &extras->timers.items[extras->timers.count++];
    *timer = (TrpTimer){.object = object->handle_,
                        .function = function,
                        .deadline = deadline,
                        .period = period,
                        .order = world->next_timer_order++};
    trp_list_index_update(&world->allocator, &extras->timers_by_function, &extras->timers.any,
                          sizeof *timer, key_of);
    settle(world, timer, world->timers.count++);
    return true;
}

void trp_timers_release(TrpWorld *world, TrpExtras *extras) {
    trp_list_index_free(&world->allocator, &extras->timers_by_function);
    TRP_EACH_ITEM (timer, extras->timers) {
        if (timer->function) {
            drop(world, extras, timer);
        }
    }
    trp_list_free(&world->allocator, &extras->timers);
}

/* Each timer is put in its place among those before it, which builds the queue anew. */
void trp_timers_follow(TrpWorld *world) {
    uint32_t count = world->timers.count;
    for (world->timers.count = 0; world->timers.count < count;) {
        TrpTimer *timer = world->timers.items[world->timers.count];
        trp_deadline_follow(&timer->deadline, trp_resolve_(world, timer->object));
        settle(world, timer, world->timers.count++);
    }
}

void trp_timer_restore_scale(TrpWorld *world, const TrpObject *object, const TrpFunction *function,
                             TrpDeadline saved) {
    const TrpExtras *extras = trp_extras_of(world, object);
    TrpTimer *timer = extras ? find(extras, function) : NULL;
    if (timer) {
        saved.due = saved.scale > 0 ? timer->deadline.due : saved.due;
        timer->deadline = saved;
        settle(world, timer, timer->queue_index);
    }
}

void trp_timers_fire(TrpWorld *world) {
    /* One that is set meanwhile waits for the next frame, or a timer of 0 could fire for ever. */
    uint64_t first_new = world->next_timer_order;
    world->firing_timers = true;
    while (world->timers.count) {
        TrpTimer *timer = world->timers.items[0];
        if (timer->deadline.due > world->reached || timer->order >= first_new) {
            break;
        }
        TrpObject *object = trp_resolve_(world, timer->object);
        const TrpFunction *function = timer->function;
        if (TRP_UNLIKELY(world->scaled_actors) && trp_time_scale(object) == 0) {
            trp_deadline_follow(&timer->deadline, object); /* it was paused in this frame */
            settle(world, timer, 0);
            continue;
        }
        if (timer->period > 0) {
            trp_deadline_extend(&timer->deadline, timer->period);
            settle(world, timer, 0);
        } else {
            drop(world, trp_extras_of(world, object), timer);
        }
        char no_arguments = 0;
        trp_invoke(object, function, &no_arguments);
    }
    world->firing_timers = false;
}

bool trp_timer_set_(TrpObject *object, const char *function, double seconds, bool repeats) {
    if (trp_in_parallel(trp_live_world(object))) {
        return trp_queue_timer_set(object, function, seconds, repeats);
    }
    const TrpFunction *found = trp_function_to_call(object, function);
    if (!found) {
        return false;
    }
    TrpWorld *world = object->kind_->world;
    const TrpLog *log = trp_world_log(world);
    if (!trp_function_can_listen(found, NULL)) {
        return trp_error(log, TRP_BAD_SIGNATURE, TRP_NOWHERE,
                         "a timer's function takes and gives nothing, and %s's '%s' does not",
                         object->kind_->cls->name, function);
    }
    if (!isfinite(seconds) || seconds < (repeats ? shortest_period : 0)) {
        return trp_error(log, TRP_BAD_CALL, TRP_NOWHERE,
                         "the timer for '%s' needs a finite time of at least %s", function,
                         repeats ? "a millisecond" : "zero");
    }
    return trp_timer_schedule(world, object, found, trp_deadline_after(object, seconds),
                              repeats ? seconds : 0) ||
           trp_out_of_memory(log);
}

static TrpTimer *find_named(const TrpObject *object, const char *function, TrpExtras **extras) {
    const TrpFunction *found = trp_function_to_call(object, function);
    *extras = found ? trp_extras_of(object->kind_->world, object) : NULL;
    return *extras ? find(*extras, found) : NULL;
}

void trp_timer_cancel_(TrpObject *object, const char *function) {
    if (trp_in_parallel(trp_live_world(object))) {
        trp_queue_timer_cancel(object, function);
        return;
    }
    TrpExtras *extras;
    TrpTimer *timer = find_named(object, function, &extras);
    if (timer) {
        drop(object->kind_->world, extras, timer);
    }
}

double trp_timer_remaining_(const TrpObject *object, const char *function) {
    TrpExtras *extras;
    const TrpTimer *timer = find_named(object, function, &extras);
    return timer ? fmax(trp_deadline_remaining(object->kind_->world, timer->deadline), 0) : -1;
}
