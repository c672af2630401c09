/* When effects act and end. Each actor has a clock of its own and, in a heap, one wake for the next
 * thing that it has to do. So a frame costs nothing for the effects that merely go on.
 *
 * A wake is never taken out of the heap early. One that is no longer its actor's `queued_` is
 * passed over, and one that comes too soon is put back. */
#include "internal.h"

#include <string.h>
#include <troupe/time_scale.h>

#define SHORTEST_PERIOD 0.001

enum { BATCH = 32, CACHE_LINE = 64 };

/* ---- Clocks ---- */

static double clock_at(const TrpAbilitySystem *system, double time) {
    return system->clock_ + (time - system->since_) * system->rate_;
}

double trp_clock_now(const TrpAbilitySystem *system) {
    const TrpWorld *world = trp_world(system);
    return clock_at(system,
                    trp_follows_server(system) ? trp_server_time(world) : trp_world_time(world));
}

static double world_time_of(const TrpAbilitySystem *system, double moment) {
    return system->rate_ > 0 ? system->since_ + (moment - system->clock_) / system->rate_
                             : INFINITY;
}

void trp_clock_follow_scale(TrpAbilities *abilities, TrpAbilitySystem *system) {
    float rate = trp_time_scale(system);
    if (rate != system->rate_ && !trp_follows_server(system)) {
        system->clock_ = trp_clock_now(system);
        system->since_ = trp_world_time(abilities->world);
        system->rate_ = rate;
        trp_schedule_all(abilities, system);
    }
}

double trp_effect_period(const TrpGameplayEffect *effect) {
    return effect->period >= SHORTEST_PERIOD ? effect->period
           : effect->period > 0              ? SHORTEST_PERIOD
                                             : INFINITY;
}

double trp_effect_ends(const TrpActiveEffect *active, const TrpGameplayEffect *effect) {
    return effect->duration >= 0 ? active->started + effect->duration : INFINITY;
}

/* A very short effect that starts another as it ends would keep a frame from ever ending. So what
 * starts while effects are waking does not fall due before the next frame. */
double trp_clock_start(const TrpAbilities *abilities, const TrpAbilitySystem *system,
                       const TrpGameplayEffect *effect) {
    double time = trp_world_time(abilities->world), now = clock_at(system, time);
    if (!abilities->is_waking) {
        return now;
    }
    double soonest =
        fmin(effect->duration > 0 ? effect->duration : INFINITY, trp_effect_period(effect));
    return fmax(now, clock_at(system, time + abilities->slack + TRP_SAME_MOMENT) + TRP_SAME_MOMENT -
                         soonest);
}

/* ---- What comes next ---- */

typedef struct Due {
    double moment;
    uint32_t index;
    bool is_end;
} Due;

/* A period that ends with its effect still acts. */
static inline Due due_of(TrpAbilities *abilities, const TrpActiveEffect *active, uint32_t index) {
    const TrpEffectInfo *info = trp_effect_info(abilities, active->effect);
    double ends = active->started + info->duration, acts = active->acted + info->period;
    return (Due){acts < ends ? acts : ends, index, acts > ends + TRP_SAME_MOMENT};
}

static Due next_due(TrpAbilities *abilities, const TrpAbilitySystem *system) {
    double soonest = INFINITY;
    uint32_t first = 0;
    for (uint32_t i = 0; i < system->effects.count; i++) {
        double moment = due_of(abilities, &system->effects.items[i], i).moment;
        first = moment < soonest ? i : first;
        soonest = moment < soonest ? moment : soonest;
    }
    return soonest < INFINITY ? due_of(abilities, &system->effects.items[first], first)
                              : (Due){INFINITY, 0, false};
}

/* ---- The heap, with four children to a node ---- */

/* Times are not negative here, so their bits sort as they do. This way there is no branch. */
static inline bool comes_before(const TrpWake *a, const TrpWake *b) {
    uint64_t a_bits, b_bits;
    memcpy(&a_bits, &a->time, sizeof a_bits);
    memcpy(&b_bits, &b->time, sizeof b_bits);
    return a_bits < b_bits + (a->turn < b->turn);
}

/* Of `first` and the wake after it. */
static inline size_t earlier_of_pair(const TrpWake *heap, size_t first) {
    return first + comes_before(&heap[first + 1], &heap[first]);
}

static inline size_t earlier(const TrpWake *heap, size_t a, size_t b) {
    return a + ((b - a) & (0 - (size_t)comes_before(&heap[b], &heap[a])));
}

static void sift_up(TrpWake *heap, size_t at, TrpWake wake) {
    for (; at && comes_before(&wake, &heap[(at - 1) / 4]); at = (at - 1) / 4) {
        heap[at] = heap[(at - 1) / 4];
    }
    heap[at] = wake;
}

/* The gap sinks to the bottom, and the last wake then rises from there. */
static TrpWake take_first(TrpAbilities *abilities) {
    TrpWake *heap = abilities->wakes.items, first = heap[0];
    size_t count = --abilities->wakes.count, at = 0;
    for (size_t child; (child = 4 * at + 1) < count;) {
        size_t least = child;
        if (child + 4 <= count) {
            least = earlier(heap, earlier_of_pair(heap, child), earlier_of_pair(heap, child + 2));
        } else {
            while (++child < count) {
                least = earlier(heap, least, child);
            }
        }
        heap[at] = heap[least];
        at = least;
    }
    sift_up(heap, at, heap[count]);
    return first;
}

/* NULL if the wake no longer stands. */
static TrpAbilitySystem *sleeper_of(const TrpAbilities *abilities, TrpWake wake) {
    TrpAbilitySystem *system = trp_get(abilities->world, wake.system);
    return system && system->queued_ == wake.time && system->turn_ == wake.turn ? system : NULL;
}

/* Drops the wakes that no longer stand, and grows the heap unless that has freed half of it. */
static void make_room(TrpAbilities *abilities) {
    uint32_t kept = 0;
    TRP_EACH_ITEM (wake, abilities->wakes) {
        if (sleeper_of(abilities, *wake)) {
            sift_up(abilities->wakes.items, kept++, *wake);
        }
    }
    abilities->wakes.count = kept;
    if (kept >= abilities->wakes.capacity / 2) {
        trp_abilities_grow(abilities, &abilities->wakes.any, sizeof(TrpWake));
    }
}

void trp_schedule_at(TrpAbilities *abilities, TrpAbilitySystem *system, double time) {
    time = time <= 0 ? 0 : time;
    /* One that has no turn is a deferred clone, which is scheduled as it starts. */
    if (!(time < system->queued_) || !system->turn_ || trp_follows_server(system)) {
        return;
    }
    if (abilities->wakes.count == abilities->wakes.capacity) {
        make_room(abilities);
    }
    if (abilities->wakes.count < abilities->wakes.capacity) {
        system->queued_ = time;
        sift_up(abilities->wakes.items, abilities->wakes.count++,
                (TrpWake){time, system->turn_, trp_ref(TrpAbilitySystem, system)});
    }
}

void trp_schedule_effect(TrpAbilities *abilities, TrpAbilitySystem *system,
                         const TrpActiveEffect *active) {
    trp_schedule_at(abilities, system, world_time_of(system, due_of(abilities, active, 0).moment));
}

void trp_schedule_all(TrpAbilities *abilities, TrpAbilitySystem *system) {
    trp_schedule_at(abilities, system, world_time_of(system, next_due(abilities, system).moment));
}

/* ---- Waking ---- */

static void wake_up(TrpAbilities *abilities, TrpAbilitySystem *system, double time) {
    Due due = next_due(abilities, system);
    if (system->has_finished_ability_) {
        system->has_finished_ability_ = false;
        trp_abilities_finish(trp_parent(system));
    } else if (world_time_of(system, due.moment) > time) {
        return;
    } else if (trp_time_scale(system) == 0) {
        trp_clock_follow_scale(abilities, system);
    } else if (due.is_end) {
        trp_effect_end(abilities, system, due.index);
    } else {
        trp_effect_act(abilities, system, due.index);
    }
}

static void see_to(TrpAbilities *abilities, TrpWake wake) {
    TrpAbilitySystem *system = sleeper_of(abilities, wake);
    if (system) {
        system->queued_ = INFINITY;
        wake_up(abilities, system, wake.time);
        if (trp_class_if_alive(system)) {
            trp_schedule_all(abilities, system);
        }
    }
}

static void prefetch(const void *memory, size_t size) {
#if defined(__GNUC__)
    for (size_t at = 0; at < size; at += CACHE_LINE) {
        __builtin_prefetch((const char *)memory + at);
    }
#else
    (void)memory, (void)size;
#endif
}

/* The actors that fall due lie all over memory. A loop that does nothing else can wait for many of
 * them at once. */
static void prefetch_sleepers(const TrpWorld *world, const TrpWake *wakes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const TrpAbilitySystem *system = trp_get(world, wakes[i].system);
        if (system) {
            prefetch(system, sizeof *system);
            prefetch(system->effects.items, system->effects.count * sizeof(TrpActiveEffect));
            prefetch(trp_parent(system), sizeof(TrpActor) + CACHE_LINE);
        }
    }
}

/* Wakes are taken a batch at a time. One that is added meanwhile still comes in its turn. */
void trp_schedule_run(TrpAbilities *abilities, float dt) {
    abilities->slack = (double)dt / 1000;
    double reached = trp_world_time(abilities->world) + abilities->slack;
    abilities->is_waking = true;
    for (size_t count = BATCH; count;) {
        TrpWake batch[BATCH];
        for (count = 0; count < BATCH && abilities->wakes.count &&
                        abilities->wakes.items[0].time <= reached;) {
            batch[count++] = take_first(abilities);
        }
        prefetch_sleepers(abilities->world, batch, count);
        for (size_t i = 0; i < count;) {
            bool is_overtaken =
                abilities->wakes.count && comes_before(&abilities->wakes.items[0], &batch[i]);
            see_to(abilities, is_overtaken ? take_first(abilities) : batch[i++]);
        }
    }
    abilities->is_waking = false;
}
