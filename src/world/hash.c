/* The state hash. Tags, classes and references go in by name or address, so nothing that depends
 * on the platform or on the order of registration can reach it. */
#include "world/hash.h"

#include "world/state/entries.h"
#include "world/systems.h"

#include <stdlib.h>
#include <string.h>

/* The text's own hash does not wait for what came before it, so the processor overlaps several. */
void trp_hash_text(TrpHasher *hasher, const char *text) {
    trp_hash_whole(hasher, trp_hash_of_text(text));
}

void trp_hash_whole(TrpHasher *hasher, uint64_t number) {
    hasher->hash = trp_hash_word(hasher->hash + 1, number);
}

void trp_hash_real(TrpHasher *hasher, double number) {
    number = isnan(number) ? (double)NAN : number;
    hasher->hash = trp_hash(&number, sizeof number, hasher->hash);
}

static void add_buffer(TrpHasher *hasher) {
    trp_hash_whole(hasher, trp_hash(trp_buffer_text(&hasher->text), hasher->text.length, 0));
    trp_buffer_truncate(&hasher->text, 0);
}

void trp_hash_object(TrpHasher *hasher, const void *object) {
    trp_hash_whole(hasher, trp_live_world(object) && !trp_is_unsaved(hasher->world, object)
                               ? trp_address_hash(hasher, object)
                               : 0);
}

void trp_hash_value(TrpHasher *hasher, const TrpType *type, const void *value) {
    if (type->ops_->hash) {
        hasher->hash = type->ops_->hash(type, value, hasher->hash);
    } else if (trp_type_has_text(type)) {
        type->ops_->write(&(TrpWrite){hasher->world->registry, type, &hasher->text}, value);
        add_buffer(hasher);
    } else if (trp_type_is(type, TRP_REFERS)) {
        trp_hash_object(hasher,
                        trp_resolve_(hasher->world, *(const TrpHandle *)value & ~TRP_UNFIT_));
        if (trp_bound_function(type, value)) {
            trp_hash_text(hasher, trp_bound_function(type, value));
        }
    } else {
        TRP_EACH_PART (part, type, value) {
            if (part.value && trp_part_is_saved(hasher->world, part)) {
                trp_hash_value(hasher, part.type, part.value);
            }
        }
        if (trp_type_has_items(type)) {
            trp_hash_whole(hasher, ']');
        }
    }
}

static int compare_orders(const void *left, const void *right) {
    uint64_t a = (*(TrpTimer *const *)left)->order, b = (*(TrpTimer *const *)right)->order;
    return (a > b) - (a < b);
}

/* In the order in which they were set, which decides between two that fall due together. The
 * queue's own layout depends on a past that a save leaves out. */
static void add_timers(TrpHasher *hasher) {
    const TrpWorld *world = hasher->world;
    uint32_t count = world->timers.count;
    if (!count) {
        return;
    }
    TrpTimer **sorted = trp_allocate(&world->heap.source, count, sizeof *sorted);
    if (!sorted) {
        hasher->failed = !trp_out_of_memory(trp_world_log(world));
        return;
    }
    memcpy(sorted, world->timers.items, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_orders);
    for (uint32_t i = 0; i < count; i++) {
        const TrpObject *object = trp_resolve_(world, sorted[i]->object);
        if (trp_is_unsaved(world, object)) {
            continue;
        }
        trp_hash_object(hasher, object);
        trp_hash_text(hasher, sorted[i]->function->name);
        trp_hash_real(hasher, sorted[i]->deadline.due);
        trp_hash_real(hasher, world->time);
        trp_hash_real(hasher, sorted[i]->period);
    }
    trp_free(&world->heap.source, sorted, count, sizeof *sorted);
}

uint64_t trp_world_hash(const TrpWorld *world) {
    if (!trp_check_given(NULL, world) || !trp_check_serial(world, "trp_world_hash") ||
        !trp_systems_catch_up((TrpWorld *)world)) {
        return 0;
    }
    TrpHasher hasher = {.world = world, .text.allocator = world->heap.source, .hash = 1};
    TrpArena arena = {.allocator = world->heap.source};
    TrpAllocator scratch = trp_arena_allocator(&arena);
    if (trp_hash_objects(&hasher, &scratch)) {
        trp_hash_whole(&hasher, world->random);
        trp_hash_object(&hasher, trp_scene_current(world));
        TRP_EACH_ITEM (level, trp_history_of(world)->levels) {
            trp_hash_text(&hasher, level->path);
        }
        add_timers(&hasher);
        trp_hash_systems(&hasher);
    } else {
        hasher.failed = !trp_out_of_memory(trp_world_log(world));
    }
    bool done = !hasher.failed && (!hasher.text.failed || trp_out_of_memory(trp_world_log(world)));
    trp_buffer_free(&hasher.text);
    trp_arena_free(&arena);
    return done ? hasher.hash : 0;
}
