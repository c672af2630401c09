/* When effects act and end. Each actor has a clock of its own and, in a heap, one wake for the next
 * thing that it has to do. So a frame costs nothing for the effects that merely go on.
 *
 * A wake is never taken out of the heap early. One that is no longer its actor's `queued_` is
 * passed over, and one that comes too soon is put back. */
#include "internal.h"

#include <troupe/time_scale.h>

#define SHORTEST_PERIOD 0.001

/* ---- Clocks ---- */

static double clock_at(const TrpAbilitySystem *system, double time) {
    return system->clock_ + (time - system->since_) * system->rate_;
}

double trp_clock_now(const TrpAbilitySystem *system) {
    return clock_at(system, trp_world_time(trp_world(system)));
}

static double world_time_of(const TrpAbilitySystem *system, double moment) {
    return system->rate_ > 0 ? system->since_ + (moment - system->clock_) / system->rate_
                             : INFINITY;
}

void trp_clock_follow_scale(TrpAbilities *abilities, TrpAbilitySystem *system) {
    float rate = trp_time_scale(system);
    if (rate != system->rate_) {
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
static Due due_of(const TrpActiveEffect *active, const TrpGameplayEffect *effect, uint32_t index) {
    double ends = trp_effect_ends(active, effect), acts = active->acted + trp_effect_period(effect);
    return (Due){acts < ends ? acts : ends, index, acts > ends + TRP_SAME_MOMENT};
}

static Due next_due(const TrpAbilitySystem *system) {
    Due first = {INFINITY, 0, false};
    for (uint32_t i = 0; i < system->effects.count; i++) {
        const TrpGameplayEffect *effect = trp_defaults(system->effects.items[i].effect);
        Due due = effect ? due_of(&system->effects.items[i], effect, i) : first;
        first = due.moment < first.moment ? due : first;
    }
    return first;
}

/* ---- The heap, with four children to a node ---- */

static bool comes_before(const TrpWake *a, const TrpWake *b) {
    return (a->time < b->time) | ((a->time == b->time) & (a->turn < b->turn));
}

static void sift_up(TrpWake *heap, uint32_t at, TrpWake wake) {
    for (; at && comes_before(&wake, &heap[(at - 1) / 4]); at = (at - 1) / 4) {
        heap[at] = heap[(at - 1) / 4];
    }
    heap[at] = wake;
}

static TrpWake take_first(TrpAbilities *abilities) {
    TrpWake *heap = abilities->wakes.items, first = heap[0];
    uint32_t count = --abilities->wakes.count, at = 0;
    for (uint32_t child; (child = 4 * at + 1) < count;) {
        uint32_t least = child, end = child + 4 < count ? child + 4 : count;
        while (++child < end) {
            least = comes_before(&heap[child], &heap[least]) ? child : least;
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
    if (!(time < system->queued_)) {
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
                         const TrpActiveEffect *active, const TrpGameplayEffect *effect) {
    trp_schedule_at(abilities, system, world_time_of(system, due_of(active, effect, 0).moment));
}

void trp_schedule_all(TrpAbilities *abilities, TrpAbilitySystem *system) {
    trp_schedule_at(abilities, system, world_time_of(system, next_due(system).moment));
}

/* ---- Waking ---- */

static void wake_up(TrpAbilities *abilities, TrpAbilitySystem *system, double time) {
    Due due = next_due(system);
    if (system->has_finished_ability_) {
        system->has_finished_ability_ = false;
        trp_abilities_finish(trp_parent(system));
    } else if (world_time_of(system, due.moment) > time) {
        return;
    } else if (trp_time_scale(system) == 0) {
        trp_clock_follow_scale(abilities, system);
    } else if (due.is_end) {
        trp_effect_end(abilities, system, due.index, 0);
    } else {
        trp_effect_act(abilities, system, due.index);
    }
}

void trp_schedule_run(TrpAbilities *abilities, float dt) {
    abilities->slack = (double)dt / 1000;
    double reached = trp_world_time(abilities->world) + abilities->slack;
    abilities->is_waking = true;
    while (abilities->wakes.count && abilities->wakes.items[0].time <= reached) {
        TrpWake wake = take_first(abilities);
        TrpAbilitySystem *system = sleeper_of(abilities, wake);
        if (system) {
            system->queued_ = INFINITY;
            wake_up(abilities, system, wake.time);
            if (trp_class_if_alive(system)) {
                trp_schedule_all(abilities, system);
            }
        }
    }
    abilities->is_waking = false;
}
