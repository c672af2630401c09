/* Turning contacts into overlap events. A frame's events are the difference between the pairs that
 * were announced and those in contact, sorted, so nothing about how they came to be can show. */
#include "overlap/overlap.h"

#include "overlap/pairs.h"
#include "world/work_list.h"

#include <stdlib.h>

/* One event on its way to both sides. It can be taken up again from inside one of its own hooks. */
typedef struct Delivery {
    struct Delivery *outer;
    TrpOverlap event;
    uint32_t side, hook;
    TrpObject *listener; /* NULL before a side has begun */
    TrpSiblings components;
} Delivery;

/* The things that are paired are actors' places. */
typedef struct Overlaps {
    TrpPairs pairs;
    TrpMap by_places;            /* to a pair's first end */
    TrpMap first_ends;           /* by place */
    TRP_ARRAY(uint32_t) changed; /* an end of each pair that is `listed`; it has room for all */
    TrpOverlapList events;
    Delivery *delivering;
} Overlaps;

static Overlaps *overlaps_of(const TrpWorld *world) {
    return trp_system_find_(world, &trp_overlap_system);
}

static uint32_t place_of(const TrpActor *actor) {
    return trp_place_of(&actor->super);
}

static uint64_t key_of(uint32_t a, uint32_t b) {
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

static uint32_t end_in(const TrpMap *map, uint64_t key) {
    const TrpMapEntry *entry = trp_map_find(map, key);
    return entry ? (uint32_t)entry->number : 0;
}

/* ---- The set of pairs ---- */

/* An end of the pair, or 0. */
static uint32_t find_pair(const TrpActor *a, const TrpActor *b) {
    const TrpWorld *world = trp_live_world(a);
    const Overlaps *overlaps = world && world == trp_live_world(b) ? overlaps_of(world) : NULL;
    return overlaps ? end_in(&overlaps->by_places, key_of(place_of(a), place_of(b))) : 0;
}

static void mark_changed(Overlaps *overlaps, uint32_t end) {
    TrpPair *pair = trp_pair_at(&overlaps->pairs, end);
    if (!pair->listed) {
        pair->listed = true;
        overlaps->changed.items[overlaps->changed.count++] = end;
    }
}

/* The map must have room. */
static void link_end(TrpWorld *world, uint32_t end, TrpActor *actor) {
    Overlaps *overlaps = overlaps_of(world);
    TrpMapEntry *entry =
        trp_map_add(trp_world_allocator(world), &overlaps->first_ends, place_of(actor));
    uint32_t first = (uint32_t)entry->number;
    trp_track(actor);
    trp_pairs_link(&overlaps->pairs, end, place_of(actor), &first);
    entry->number = first;
}

static void unlink_end(TrpWorld *world, uint32_t end) {
    Overlaps *overlaps = overlaps_of(world);
    uint32_t place = trp_pair_end(&overlaps->pairs, end)->thing;
    TrpMapEntry *entry = trp_map_find(&overlaps->first_ends, place);
    uint32_t first = (uint32_t)entry->number;
    trp_pairs_unlink(&overlaps->pairs, end, &first);
    entry->number = first;
    if (!first) {
        trp_map_remove(&overlaps->first_ends, place);
    }
}

static void remove_pair(TrpWorld *world, uint32_t end) {
    Overlaps *overlaps = overlaps_of(world);
    TrpPair *pair = trp_pair_at(&overlaps->pairs, end);
    trp_map_remove(&overlaps->by_places, key_of(pair->ends[0].thing, pair->ends[1].thing));
    unlink_end(world, end);
    unlink_end(world, end ^ 1);
    pair->contacts = 0;
    pair->announced = pair->restored = pair->crossed = false;
    trp_pairs_give_back(&overlaps->pairs, end);
}

static TrpOverlap describe(const TrpWorld *world, const TrpPair *pair, bool begins) {
    TrpActor *a = trp_actor_at(world, pair->ends[0].thing);
    TrpActor *b = trp_actor_at(world, pair->ends[1].thing);
    uint64_t of_a = trp_seniority(world, &a->super), of_b = trp_seniority(world, &b->super);
    return of_a < of_b ? (TrpOverlap){{a, b}, {of_a, of_b}, begins}
                       : (TrpOverlap){{b, a}, {of_b, of_a}, begins};
}

static int compare_overlaps(const void *left, const void *right) {
    const TrpOverlap *a = left, *b = right;
    int side = a->seniority[0] == b->seniority[0];
    return a->begins != b->begins ? a->begins - b->begins
                                  : trp_compare_seniority(a->seniority[side], b->seniority[side]);
}

static void sort_overlaps(TrpOverlap *items, size_t count) {
    if (count > 1) {
        qsort(items, count, sizeof *items, compare_overlaps);
    }
}

static bool both_are(const TrpWorld *world, const TrpPair *pair, uint32_t state) {
    return trp_object_at(world, pair->ends[0].thing)->state_ &
           trp_object_at(world, pair->ends[1].thing)->state_ & state;
}

/* Which pairs count: those that have heard begin_overlap or are owed it, or those that touch now.
 */
typedef enum Counting { HEARD_OR_CROSSED, TOUCHING } Counting;

static bool counts(const TrpWorld *world, const TrpPair *pair, Counting counting) {
    return counting == HEARD_OR_CROSSED
               ? pair->announced || pair->crossed
               : (pair->contacts || pair->restored) && both_are(world, pair, TRP_ACTIVE);
}

/* The actor's overlaps, sorted. None, with an error, if memory runs out. Free the list. */
static TrpWorkList sorted_overlaps_of(TrpWorld *world, const TrpActor *actor, Counting counting) {
    const Overlaps *overlaps = overlaps_of(world);
    TrpWorkList list = {0};
    for (uint32_t end = end_in(&overlaps->first_ends, place_of(actor)); end;
         end = trp_pair_end(&overlaps->pairs, end)->next) {
        const TrpPair *pair = trp_pair_at(&overlaps->pairs, end);
        if (counts(world, pair, counting)) {
            TrpOverlap overlap = describe(world, pair, false);
            trp_work_list_add(world, &list, &overlap, sizeof overlap);
        }
    }
    trp_work_list_sort(world, &list, sizeof(TrpOverlap), compare_overlaps);
    return list;
}

/* ---- Delivery ---- */

/* A disabled component hears ends alone, in case it heard the beginning. */
static bool listens(const TrpObject *listener, bool begins) {
    return (listener->state_ & TRP_BEGUN) &&
           (!begins || listener->enabled_ || (listener->state_ & TRP_IS_ACTOR));
}

/* The delivery moves on before each hook runs, so a nested call takes over the rest. */
static void finish_delivery(Delivery *delivery) {
    bool begins = delivery->event.begins;
    TrpHook kind = begins ? TRP_HOOK_BEGIN_OVERLAP : TRP_HOOK_END_OVERLAP;
    while (delivery->side < 2) {
        TrpObject *listener = delivery->listener;
        const TrpClass *cls = trp_class_of_(listener);
        if (!listener) {
            TrpActor *actor = delivery->event.actors[delivery->side];
            delivery->listener = &actor->super;
            delivery->components = trp_siblings_(actor, false);
        } else if (cls && delivery->hook < cls->hooks[kind].count && listens(listener, begins)) {
            const TrpCallable *hook = &cls->hooks[kind].items[delivery->hook++];
            TrpActor *other = delivery->event.actors[!delivery->side];
            hook->call(listener, &other, hook);
        } else {
            delivery->hook = 0;
            delivery->listener = trp_next_sibling_(&delivery->components, TRP_TARGET_(TrpObject));
            delivery->side += !delivery->listener;
        }
    }
}

static void deliver(Overlaps *overlaps, TrpOverlap event) {
    Delivery delivery = {.outer = overlaps->delivering, .event = event};
    overlaps->delivering = &delivery;
    finish_delivery(&delivery);
    overlaps->delivering = delivery.outer;
}

static bool should_overlap(const TrpWorld *world, const TrpPair *pair) {
    return (pair->contacts || pair->crossed) && both_are(world, pair, TRP_ACTIVE);
}

/* A pair with a deferred actor stays listed until that starts. */
static void gather_events(TrpWorld *world, Overlaps *overlaps) {
    uint32_t waiting = 0;
    overlaps->events.count = 0;
    TRP_EACH_ITEM (end, overlaps->changed) {
        TrpPair *pair = trp_pair_at(&overlaps->pairs, *end);
        bool in_use = pair->ends[0].thing != 0;
        pair->restored = false;
        pair->listed = in_use && !both_are(world, pair, TRP_BEGUN);
        pair->crossed &= in_use && !pair->listed && both_are(world, pair, TRP_ACTIVE);
        if (pair->listed) {
            overlaps->changed.items[waiting++] = *end;
        } else if (should_overlap(world, pair) != pair->announced) {
            overlaps->events.items[overlaps->events.count++] =
                describe(world, pair, !pair->announced);
        } else if (in_use && !pair->contacts) {
            remove_pair(world, *end);
        }
    }
    overlaps->changed.count = waiting;
    sort_overlaps(overlaps->events.items, overlaps->events.count);
}

static void end_crossings(TrpWorld *world, Overlaps *overlaps) {
    TRP_EACH_ITEM (event, overlaps->events) {
        uint32_t end = event->begins ? find_pair(event->actors[0], event->actors[1]) : 0;
        TrpPair *pair = end ? trp_pair_at(&overlaps->pairs, end) : NULL;
        if (!pair || !pair->crossed || !pair->announced) {
            continue;
        }
        pair->crossed = false;
        if (!pair->contacts) {
            remove_pair(world, end);
            event->begins = false;
            deliver(overlaps, *event);
        }
    }
}

static void deliver_events(TrpWorld *world, void *state, float dt) {
    Overlaps *overlaps = state;
    (void)dt;
    if (!trp_list_reserve(trp_world_allocator(world), &overlaps->events, overlaps->changed.count)) {
        (void)trp_out_of_memory(trp_world_log(world));
        return;
    }
    gather_events(world, overlaps);
    bool any_crossed = false;
    TRP_EACH_ITEM (event, overlaps->events) {
        /* An earlier hook may have destroyed, disabled or enabled either side. */
        uint32_t end = find_pair(event->actors[0], event->actors[1]);
        TrpPair *pair = end ? trp_pair_at(&overlaps->pairs, end) : NULL;
        if (pair && should_overlap(world, pair) == event->begins) {
            pair->announced = event->begins;
            pair->crossed &= !pair->contacts;
            if (!pair->contacts && !pair->crossed) {
                remove_pair(world, end);
            }
            any_crossed |= pair->crossed;
            deliver(overlaps, *event);
        }
    }
    if (any_crossed) {
        end_crossings(world, overlaps);
    }
}

/* An event that is under way reaches all its listeners first, while both actors still resolve. */
static void end_contacts(TrpWorld *world, TrpActor *actor) {
    Overlaps *overlaps = overlaps_of(world);
    for (Delivery *delivery = overlaps->delivering; delivery; delivery = delivery->outer) {
        if (delivery->event.actors[0] == actor || delivery->event.actors[1] == actor) {
            finish_delivery(delivery);
        }
    }
    if (!end_in(&overlaps->first_ends, place_of(actor))) {
        return;
    }
    /* Hooks use the working space too, so the order goes into the actor's own list. */
    for (TrpWorkList sorted = sorted_overlaps_of(world, actor, HEARD_OR_CROSSED); sorted.count--;) {
        TrpActor *const *actors = ((const TrpOverlap *)sorted.items)[sorted.count].actors;
        uint32_t end = find_pair(actors[0], actors[1]);
        end ^= trp_pair_end(&overlaps->pairs, end)->thing != place_of(actor);
        unlink_end(world, end);
        link_end(world, end, actor);
    }
    for (uint32_t end; (end = end_in(&overlaps->first_ends, place_of(actor))) != 0;) {
        TrpPair pair = *trp_pair_at(&overlaps->pairs, end);
        /* A bullet may be destroyed in the very frame in which it has passed through something. */
        if (pair.crossed && !pair.announced && !trp_world_is_ending(world) &&
            both_are(world, &pair, TRP_ACTIVE) && both_are(world, &pair, TRP_BEGUN)) {
            trp_pair_at(&overlaps->pairs, end)->announced = true;
            deliver(overlaps, describe(world, &pair, true));
            continue;
        }
        remove_pair(world, end);
        /* When the whole world ends there is no one left to tell, and nobody has moved. */
        if (pair.announced && !trp_world_is_ending(world)) {
            deliver(overlaps, describe(world, &pair, false));
        }
    }
}

static void on_actor(TrpWorld *world, void *state, const TrpObjectEvent *event) {
    Overlaps *overlaps = state;
    TrpActor *actor = trp_cast(TrpActor, event->object);
    if (event->kind == TRP_OBJECT_ENDING || event->kind == TRP_OBJECT_STILL_ENDING) {
        end_contacts(world, actor);
        return;
    }
    for (uint32_t end = actor ? end_in(&overlaps->first_ends, place_of(actor)) : 0; end;
         end = trp_pair_end(&overlaps->pairs, end)->next) {
        if (event->kind == TRP_OBJECT_REPLACED) {
            /* Its successor takes the overlap over, so this one ends with no event. */
            trp_pair_at(&overlaps->pairs, end)->announced = false;
        } else {
            mark_changed(overlaps, end);
        }
    }
}

/* ---- Contacts ---- */

/* Gives an end of the new pair, or 0 if memory runs out. */
static uint32_t add_pair(TrpWorld *world, TrpActor *a, TrpActor *b) {
    const TrpAllocator *allocator = trp_world_allocator(world);
    Overlaps *overlaps = trp_system_state(world, &trp_overlap_system);
    if (!overlaps || !trp_pairs_reserve(allocator, &overlaps->pairs) ||
        !trp_list_reserve(allocator, &overlaps->changed, overlaps->pairs.all.count) ||
        !trp_map_reserve(allocator, &overlaps->first_ends, overlaps->first_ends.count + 2u) ||
        !trp_map_set_number(allocator, &overlaps->by_places, key_of(place_of(a), place_of(b)),
                            overlaps->pairs.first_unused)) {
        return 0;
    }
    uint32_t end = trp_pairs_take(&overlaps->pairs);
    link_end(world, end, a);
    link_end(world, end ^ 1, b);
    return end;
}

/* An actor that is gone passes. */
static bool check_same_world(const TrpActor *a, const TrpActor *b) {
    const TrpWorld *world = trp_live_world(a), *other = trp_live_world(b);
    return !world || !other || world == other ||
           trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                     "actors of different worlds cannot be in contact");
}

static bool add_to_pair(TrpActor *a, TrpActor *b, uint32_t contacts, bool announced) {
    TrpWorld *world = trp_live_world(a);
    if (!world || !trp_live_world(b) || a == b ||
        ((a->super.state_ | b->super.state_) & TRP_DYING)) {
        return true;
    }
    if (!check_same_world(a, b)) {
        return false;
    }
    uint32_t end = find_pair(a, b);
    if (!end && !(end = add_pair(world, a, b))) {
        return trp_out_of_memory(trp_world_log(world));
    }
    TrpPair *pair = trp_pair_at(&overlaps_of(world)->pairs, end);
    pair->contacts += contacts;
    pair->announced |= announced;
    pair->restored = !pair->contacts;
    mark_changed(overlaps_of(world), end);
    return true;
}

bool trp_contact_begin_(TrpActor *a, TrpActor *b) {
    return trp_check_serial(trp_live_world(a), "trp_contact_begin") && add_to_pair(a, b, 1, false);
}

bool trp_overlap_restore(TrpActor *a, TrpActor *b) {
    return add_to_pair(a, b, 0, true);
}

bool trp_overlap_cross(TrpActor *a, TrpActor *b) {
    if (trp_overlapping(a, b)) {
        return true;
    }
    bool done = add_to_pair(a, b, 0, false);
    uint32_t end = done ? find_pair(a, b) : 0;
    if (end) {
        TrpPair *pair = trp_pair_at(&overlaps_of(trp_world(a))->pairs, end);
        pair->crossed = true;
        pair->restored = false;
    }
    return done;
}

void trp_overlaps_distrust_restored(TrpWorld *world, bool (*reports_promptly)(const TrpActor *)) {
    const Overlaps *overlaps = overlaps_of(world);
    for (uint32_t i = 0; overlaps && i < overlaps->pairs.all.count; i++) {
        TrpPair *pair = &overlaps->pairs.all.items[i];
        pair->restored =
            pair->restored && !(reports_promptly(trp_actor_at(world, pair->ends[0].thing)) &&
                                reports_promptly(trp_actor_at(world, pair->ends[1].thing)));
    }
}

void trp_contact_end_(TrpActor *a, TrpActor *b) {
    uint32_t end = trp_check_serial(trp_live_world(a), "trp_contact_end") && check_same_world(a, b)
                       ? find_pair(a, b)
                       : 0;
    if (end) {
        Overlaps *overlaps = overlaps_of(trp_world(a));
        TrpPair *pair = trp_pair_at(&overlaps->pairs, end);
        pair->contacts -= pair->contacts != 0;
        mark_changed(overlaps, end);
    }
}

/* ---- Reading the set ---- */

bool trp_overlapping_(const TrpActor *a, const TrpActor *b) {
    uint32_t end = find_pair(a, b);
    return end && trp_pair_at(&overlaps_of(trp_world(a))->pairs, end)->announced;
}

/* Shapes report their contacts at the end of a frame, or when they are asked for. */
static void catch_up(TrpWorld *world) {
    if (!trp_in_parallel(world)) {
        trp_systems_tell(world, TRP_WORLD_SETTLE);
    }
}

bool trp_touching_(const TrpActor *a, const TrpActor *b) {
    TrpWorld *world = trp_live_world(a);
    if (!world) {
        return false;
    }
    catch_up(world);
    uint32_t end = find_pair(a, b);
    return end && counts(world, trp_pair_at(&overlaps_of(world)->pairs, end), TOUCHING);
}

size_t trp_overlapping_actors_(const TrpActor *actor, TrpActorRef *others, size_t capacity) {
    if (!trp_check_items(trp_context_log(actor), others, capacity)) {
        return 0;
    }
    TrpWorld *world = trp_live_world(actor);
    if (!world) {
        return 0;
    }
    catch_up(world);
    if (!overlaps_of(world)) {
        return 0;
    }
    TrpWorkList sorted = sorted_overlaps_of(world, actor, TOUCHING);
    for (size_t i = 0; i < sorted.count && i < capacity; i++) {
        TrpActor *const *actors = ((const TrpOverlap *)sorted.items)[i].actors;
        others[i] = trp_ref(TrpActor, actors[actors[0] == actor]);
    }
    trp_work_list_free(world, &sorted);
    return sorted.count;
}

/* The pairs that have heard begin_overlap, or else those that are owed it for a crossing. */
static bool list_pairs(TrpWorld *world, bool crossings, TrpOverlapList *list) {
    const Overlaps *overlaps = overlaps_of(world);
    for (uint32_t i = 0; overlaps && i < overlaps->pairs.all.count; i++) {
        const TrpPair *pair = &overlaps->pairs.all.items[i];
        bool is_listed = crossings ? pair->crossed && !pair->announced : pair->announced;
        if (is_listed &&
            !trp_list_push(trp_work_allocator(world), list, describe(world, pair, false))) {
            return trp_out_of_memory(trp_world_log(world));
        }
    }
    sort_overlaps(list->items, list->count);
    return true;
}

static bool is_below(const TrpActor *actor, const TrpActor *root) {
    while (actor && actor != root) {
        actor = trp_parent(actor);
    }
    return actor != NULL;
}

bool trp_overlaps_end_across(const TrpActor *root) {
    TrpWorld *world = trp_world(root);
    TrpOverlapList list = {0};
    bool done = list_pairs(world, false, &list);
    trp_hooks_enter(world);
    TRP_EACH_ITEM (overlap, list) {
        uint32_t end = find_pair(overlap->actors[0], overlap->actors[1]);
        if (end && is_below(overlap->actors[0], root) != is_below(overlap->actors[1], root)) {
            trp_pair_at(&overlaps_of(world)->pairs, end)->announced = false;
            mark_changed(overlaps_of(world), end);
            deliver(overlaps_of(world), *overlap);
        }
    }
    trp_hooks_leave(world);
    trp_list_free(trp_work_allocator(world), &list);
    return done;
}

/* ---- The system ---- */

static void save_pairs(TrpWorld *world, TrpStateWriter *writer, bool crossings) {
    TrpOverlapList list = {0};
    if (!list_pairs(world, crossings, &list)) {
        trp_write_failure(writer);
    }
    TRP_EACH_ITEM (overlap, list) {
        if (!trp_writing_includes(writer, &overlap->actors[1]->super)) {
            continue;
        }
        trp_write_begin(writer, crossings ? "crossing" : "overlap");
        trp_write_object(writer, "object", &overlap->actors[0]->super);
        trp_write_object(writer, "actor", &overlap->actors[1]->super);
        trp_write_end(writer);
    }
    trp_list_free(trp_work_allocator(world), &list);
}

/* The hash leaves overlaps out, since they follow from where things are. Crossings do not. */
static void save(TrpWorld *world, void *state, TrpStateWriter *writer) {
    (void)state;
    if (trp_writing(writer) != TRP_WRITING_HASH) {
        save_pairs(world, writer, false);
    }
    save_pairs(world, writer, true);
}

/* An actor that is leaving counts, since the other has yet to hear that. */
static TrpLoaded load(TrpWorld *world, void *state, const TrpSavedEntry *entry) {
    TrpObject *a, *b;
    (void)world;
    (void)state;
    if (!entry->is_later) {
        return TRP_LOAD_LATER;
    }
    trp_entry_object(entry, "object", &a);
    trp_entry_object(entry, "actor", &b);
    if (strcmp(entry->name, "crossing") == 0) {
        return trp_overlap_cross(trp_cast(TrpActor, a), trp_cast(TrpActor, b)) ? TRP_LOADED
                                                                               : TRP_LOAD_FAILED;
    }
    return trp_overlap_restore(trp_cast(TrpActor, a), trp_cast(TrpActor, b)) ? TRP_LOADED
                                                                             : TRP_LOAD_FAILED;
}

const TrpSystem trp_overlap_system = {
    .name = "Overlaps",
    .phase = TRP_LAST_PHASE,
    .order = -1,
    .state_size = sizeof(Overlaps),
    .frame = deliver_events,
    .events =
        TRP_OBJECT_ENDING | TRP_OBJECT_STILL_ENDING | TRP_OBJECT_TOGGLED | TRP_OBJECT_REPLACED,
    .on_object = on_actor,
    .entries = "overlap crossing",
    .save = save,
    .load = load,
};
