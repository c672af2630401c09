/* Capturing a world: its own state, the order of siblings, and its instances by their serials. */
#include "world/state/capture.h"

#include "base/bits.h"
#include "world/state/entries.h"
#include "world/systems.h"

#include <stdlib.h>

static int compare_serials(const void *left, const void *right) {
    uint64_t a = (*(TrpInstance *const *)left)->serial, b = (*(TrpInstance *const *)right)->serial;
    return (a > b) - (a < b);
}

/* An instance with no object only holds what is kept of it, which matters while the objects that
 * it was under may return. */
static bool may_return(TrpWorld *world, const TrpInstance *instance) {
    const TrpKeptInstance *kept = trp_kept_of_instance(world, instance->serial);
    for (const TrpRecord *record = kept ? kept->records : NULL; record; record = record->next) {
        if (record->parent.serial && trp_instance_find(world, record->parent.serial)) {
            return true;
        }
    }
    return false;
}

static TrpInstance **list_instances(TrpCapture *capture) {
    TrpWorld *world = capture->world;
    TrpDifference *difference = capture->difference;
    TrpInstance **sorted = trp_difference_new(difference, TrpInstance *, world->instances.count);
    uint32_t count = 0;
    bool is_sorted = true;
    TRP_EACH_ITEM (instance, world->instances) {
        if (sorted && instance->baked && (instance->live || may_return(world, instance))) {
            is_sorted &= !count || sorted[count - 1]->serial < instance->serial;
            sorted[count++] = instance;
        }
    }
    if (!is_sorted) {
        qsort(sorted, count, sizeof *sorted, compare_serials);
    }
    difference->instances.items = trp_difference_new(difference, TrpSavedInstance, count);
    for (uint32_t i = 0; i < count && !difference->failed; i++) {
        TrpSavedSource *source = trp_capture_source(capture, sorted[i]);
        capture->sources[sorted[i] - world->instances.items] = source;
        difference->instances.items[difference->instances.count++] =
            (TrpSavedInstance){.serial = sorted[i]->serial, .source = source};
    }
    return sorted;
}

/* Once play has undone the loop that kept it out, the home is forgotten: a load would move it
 * there, though no file had changed. */
TrpAddress trp_home_of(const TrpKeptObject *kept, const TrpObject *object) {
    const TrpActor *parent = kept ? trp_parent(object) : NULL;
    if (!parent || parent->super.handle_ != kept->shelter) {
        return (TrpAddress){0};
    }
    const TrpObject *above = trp_resolve_(object->kind_->world, kept->living_home);
    while (above && above != object) {
        above = trp_up(TrpObject, trp_parent(above));
    }
    return above || !kept->living_home ? kept->home : (TrpAddress){0};
}

/* The siblings that are where their file puts them come first, and need no turn. */
static void number_siblings(TrpCapture *capture, const TrpObject *parent, uint32_t place,
                            uint32_t *turn) {
    const TrpWorld *world = capture->world;
    uint32_t before = parent ? parent->node_ : TRP_NO_NODE;
    for (const TrpObject *object; place; place = object->next_) {
        object = trp_object_at(world, place);
        bool in_place = parent && object->instance_ == parent->instance_ &&
                        object->node_ > before &&
                        trp_node_of(world, object)->parent == parent->node_ &&
                        !trp_home_of(trp_kept_of(world, object), object).serial;
        before = in_place ? object->node_ : TRP_NO_NODE;
        if (!in_place) {
            *trp_capture_turn(capture, place) = ++*turn;
        }
    }
}

static void number_turns(TrpCapture *capture) {
    const TrpWorld *world = capture->world;
    uint32_t scenes = 0;
    number_siblings(capture, NULL, world->first_scene, &scenes);
    for (const TrpScene *scene = NULL; (scene = trp_scene_next(world, scene)) != NULL;) {
        const TrpActor *root = &scene->super;
        for (const TrpActor *actor = root; actor; actor = trp_next_actor(world, root, actor)) {
            uint32_t turn = 0;
            number_siblings(capture, &actor->super, actor->first_component_, &turn);
            number_siblings(capture, &actor->super, actor->first_child_, &turn);
            if (actor->first_child_) {
                trp_capture_parent(capture, &actor->super);
            }
        }
    }
}

static void capture_held_slots(const TrpWorld *world, TrpDifference *difference) {
    TRP_EACH_ITEM (block, world->blocks) {
        TrpHeldSlots held = {.class_name = block->pool->kind.cls->name};
        for (uint64_t dying = block->dying; dying; dying &= dying - 1) {
            (void)trp_difference_push(difference, &held.slots,
                                      trp_slot_of(world, block->place + trp_lowest_bit(dying)));
        }
        if (held.slots.count) {
            (void)trp_difference_push(difference, &difference->held, held);
        }
    }
}

static bool still_matters(const TrpDifference *difference, const TrpStateEntry *entry) {
    for (const TrpStateEntry *at = entry; at; at = trp_entry_walk(at, entry)) {
        const char *address = trp_entry_get(at, "object");
        if (address && !trp_difference_find(difference, trp_address_read(address).serial)) {
            return false;
        }
    }
    return true;
}

static void include_kept_entries(const TrpKept *kept, TrpDifference *difference) {
    TRP_EACH_ITEM (entry, kept->store.entries) {
        if (still_matters(difference, *entry)) {
            (void)trp_difference_push(difference, &difference->entries, *entry);
        }
    }
}

static bool capture_world(TrpCapture *capture) {
    TrpWorld *world = capture->world;
    TrpDifference *difference = capture->difference;
    TrpInstance **sorted = list_instances(capture);
    if (difference->failed) {
        return false;
    }
    number_turns(capture);
    for (uint32_t i = 0; i < difference->instances.count && !difference->failed; i++) {
        trp_capture_instance(capture, sorted[i], &difference->instances.items[i]);
    }
    difference->current_scene =
        trp_capture_address(capture, trp_resolve_(world, world->chosen_scene));
    capture_held_slots(world, difference);
    bool done = difference->failed || trp_capture_systems(capture);
    if (world->kept) {
        include_kept_entries(world->kept, difference);
    }
    return done;
}

bool trp_capture(TrpWorld *world, TrpDifference *difference) {
    /* Looking up an @n must not be what fails, since that would look like a dead instance. */
    if ((world->kept && !trp_instance_find(world, 1) && !world->indexes_serials) ||
        !trp_systems_catch_up(world)) {
        return false;
    }
    difference->frame = world->frame;
    difference->time = world->time;
    difference->reached = world->reached;
    difference->random = world->random;
    difference->next_serial = world->head.next_serial;
    TrpCapture capture = {
        .world = world,
        .difference = difference,
        .sources = trp_difference_new(difference, TrpSavedSource *, world->instances.count),
        .turns =
            trp_difference_new(difference, uint32_t, (size_t)world->blocks.count * TRP_BLOCK_SLOTS),
        .text.allocator = world->heap.source};
    bool done = !difference->failed && capture_world(&capture);
    trp_buffer_free(&capture.text);
    return difference->failed ? trp_out_of_memory(trp_world_log(world)) : done;
}
