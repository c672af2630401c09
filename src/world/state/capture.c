/* Capturing a world: its own state, and its instances by their serials. */
#include "world/state/capture.h"
#include "world/making.h"

#include "base/bits.h"
#include "world/state/entries.h"
#include "world/systems.h"

#include <stdlib.h>

static void list_instances(TrpCapture *capture) {
    TrpDifference *difference = capture->difference;
    TrpScope *scope = &capture->scope;
    trp_scope_find(scope, difference);
    for (uint32_t i = 0; i < scope->pieces.count && !difference->failed; i++) {
        scope->pieces.items[i].source = trp_capture_source(capture, &scope->pieces.items[i]);
    }
    if (difference->take_instance) {
        difference->handed_over = scope->pieces.count;
    } else {
        difference->instances.items =
            trp_difference_new(difference, TrpSavedInstance, scope->pieces.count);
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

static int compare_serial(const void *serial, const void *piece) {
    uint64_t left = *(const uint64_t *)serial, right = ((const TrpPiece *)piece)->serial;
    return (left > right) - (left < right);
}

static bool is_taken(const TrpScope *scope, uint64_t serial) {
    return scope->pieces.count && bsearch(&serial, scope->pieces.items, scope->pieces.count,
                                          sizeof(TrpPiece), compare_serial);
}

/* A partial save takes only the entries that are about its own objects. */
static bool still_matters(const TrpCapture *capture, const TrpStateEntry *entry) {
    bool matters = !capture->scope.root;
    for (const TrpStateEntry *at = entry; at; at = trp_entry_walk(at, entry)) {
        TrpAddress address = trp_entry_address(at, "object");
        if (trp_address_is_set(address) && !is_taken(&capture->scope, address.serial)) {
            return false;
        }
        matters |= trp_address_is_set(address);
    }
    return matters;
}

static void include_kept_entries(const TrpCapture *capture, const TrpKept *kept) {
    TRP_EACH_ITEM (entry, kept->store.entries) {
        if (still_matters(capture, *entry)) {
            (void)trp_difference_push(capture->difference, &capture->difference->entries, *entry);
        }
    }
}

static void capture_instances(TrpCapture *capture) {
    TrpDifference *difference = capture->difference, passing;
    trp_difference_start(&passing, difference->arena.allocator);
    capture->store = difference->take_instance ? &passing : difference;
    for (uint32_t i = 0; i < capture->scope.pieces.count && !difference->failed; i++) {
        const TrpPiece *piece = &capture->scope.pieces.items[i];
        TrpSavedInstance saved = {.serial = piece->serial, .source = piece->source};
        trp_capture_instance(capture, piece, &saved);
        difference->failed |= passing.failed;
        if (!difference->take_instance) {
            difference->instances.items[difference->instances.count++] = saved;
        } else if (!difference->failed) {
            difference->take_instance(difference->user, &saved);
            trp_arena_clear(&passing.arena);
        }
    }
    capture->store = difference;
    trp_difference_free(&passing);
}

static bool capture_world(TrpCapture *capture) {
    TrpWorld *world = capture->world;
    TrpDifference *difference = capture->difference;
    list_instances(capture);
    if (difference->failed) {
        return false;
    }
    capture_instances(capture);
    if (difference->has_bystanders) {
        difference->bystanders = difference->instances;
        difference->instances = (TrpSavedInstances){0};
    }
    if (capture->scope.root) {
        trp_capture_incoming(capture);
    } else {
        difference->current_scene =
            trp_capture_address(capture, trp_resolve_(world, world->chosen_scene));
        difference->history = *trp_history_of(world);
        capture_held_slots(world, difference);
    }
    bool done = difference->failed || trp_capture_systems(capture);
    if (world->kept) {
        include_kept_entries(capture, world->kept);
    }
    return done;
}

bool trp_capture_with(TrpWorld *world, TrpDifference *difference, const TrpActor *root,
                      const TrpActor *asked, TrpAddress *address) {
    if (difference->is_live) {
        trp_making_abandon(world);
    }
    /* Looking up an @n must not be what fails, since that would look like a dead instance. */
    if ((world->kept && !trp_instance_find(world, 1) && !world->indexes_serials) ||
        !trp_systems_catch_up(world)) {
        return false;
    }
    enum { USUAL_BYTES_AN_OBJECT = 96 };
    trp_registry_lock(world->registry);
    uint32_t classes = world->registry->classes.count;
    trp_registry_unlock(world->registry);
    difference->failed |=
        !root && !difference->take_instance && !difference->has_bystanders &&
        !trp_arena_expect(&difference->arena, (size_t)world->object_count * USUAL_BYTES_AN_OBJECT);
    TrpCapture capture = {.classes = trp_difference_new(difference, TrpClassNotes *, classes + 1u),
                          .world = world,
                          .difference = difference,
                          .store = difference,
                          .scope = {.world = world, .root = trp_up(TrpObject, root)},
                          .turns =
                              trp_difference_new(difference, uint32_t *, world->blocks.count + 1u),
                          .text.allocator = world->heap.source};
    bool done = !difference->failed && capture_world(&capture);
    if (done && asked && !difference->failed) {
        *address = trp_capture_address(&capture, &asked->super);
        if (difference->is_arrival) {
            trp_capture_landmarks(&capture, &asked->super);
        }
    }
    difference->frame = world->frame;
    difference->time = world->time;
    difference->reached = world->reached;
    difference->random = world->random;
    difference->next_serial = world->head.next_serial;
    trp_buffer_free(&capture.text);
    return difference->failed ? trp_out_of_memory(trp_world_log(world)) : done;
}

bool trp_capture(TrpWorld *world, TrpDifference *difference) {
    return trp_capture_with(world, difference, NULL, NULL, NULL);
}
