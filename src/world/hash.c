/* The state hash. Values go in as a file would hold them, so nothing that depends on the platform
 * or on the order of registration can reach it. */
#include "world/hash.h"

#include "world/state/entries.h"
#include "world/systems.h"

#include <stdlib.h>
#include <string.h>

void trp_hash_text(TrpHasher *hasher, const char *text) {
    text = text ? text : "";
    hasher->hash = trp_hash(text, strlen(text), hasher->hash);
}

void trp_hash_whole(TrpHasher *hasher, uint64_t number) {
    hasher->hash = trp_hash(&number, sizeof number, hasher->hash);
}

void trp_hash_real(TrpHasher *hasher, double number) {
    number = isnan(number) ? (double)NAN : number;
    hasher->hash = trp_hash(&number, sizeof number, hasher->hash);
}

static void add_buffer(TrpHasher *hasher) {
    hasher->hash = trp_hash(trp_buffer_text(&hasher->text), hasher->text.length, hasher->hash);
    trp_buffer_truncate(&hasher->text, 0);
}

/* Two scenes can each have an object at the same address, so the number of its spawn goes in too.
 */
void trp_hash_object(TrpHasher *hasher, const void *object) {
    trp_address_(object, NULL, &hasher->text);
    add_buffer(hasher);
    if (trp_live_world(object)) {
        trp_hash_whole(hasher, trp_instance_of(hasher->world, object)->serial);
    }
}

/* Processors differ in which NaN they make. */
static void add_floats(TrpHasher *hasher, const float *values, size_t count) {
    float same[4];
    for (size_t i = 0; i < count; i++) {
        same[i] = isnan(values[i]) ? NAN : values[i];
    }
    hasher->hash = trp_hash(same, count * sizeof *same, hasher->hash);
}

/* Bindings whose listener is gone linger for a while, and saves leave them out. */
static void add_items(TrpHasher *hasher, const TrpType *type, const void *value) {
    TrpArray items = trp_value_items(type, value);
    for (size_t i = 0; i < items.count; i++) {
        const void *item = (char *)items.items + i * type->item->size;
        if (type->kind != TRP_TYPE_EVENT || trp_resolve_(hasher->world, *(const TrpHandle *)item)) {
            trp_hash_value(hasher, type->item, item);
        }
    }
    trp_hash_text(hasher, "]");
}

void trp_hash_value(TrpHasher *hasher, const TrpType *type, const void *value) {
    if (type->kind == TRP_TYPE_VECTOR || (type->kind == TRP_TYPE_FLOAT && type->size == 4)) {
        add_floats(hasher, value, type->size / sizeof(float));
    } else if (type->kind <= TRP_TYPE_CLASS) {
        trp_value_write(hasher->world->registry, type, value, &hasher->text);
        add_buffer(hasher);
    } else if (type->kind == TRP_TYPE_REF || type->kind == TRP_TYPE_BINDING) {
        trp_hash_object(hasher,
                        trp_resolve_(hasher->world, *(const TrpHandle *)value & ~TRP_UNFIT_));
        if (type->kind == TRP_TYPE_BINDING) {
            trp_hash_text(hasher, ((const TrpBinding *)value)->function->name);
        }
    } else if (type->kind == TRP_TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++) {
            const TrpProperty *member = type->members[i];
            if (!member->transient) {
                trp_hash_value(hasher, member->type, (const char *)value + member->offset);
            }
        }
    } else {
        add_items(hasher, type, value);
    }
}

static void add_objects(TrpHasher *hasher) {
    for (TrpScene *scene = NULL; (scene = trp_scene_next(hasher->world, scene)) != NULL;) {
        TRP_EACH_IN_TREE (object, scene) {
            const TrpClass *cls = object->kind_->cls;
            trp_hash_object(hasher, object);
            trp_hash_object(hasher, trp_parent(object));
            trp_hash_text(hasher, cls->name);
            trp_hash_text(hasher, trp_name(object));
            trp_hash_whole(hasher, (object->state_ & TRP_PENDING) != 0);
            trp_hash_value(hasher, &cls->layout, object);
            if (cls->settings.tick_interval > 0) {
                trp_hash_real(hasher, hasher->world->reached); /* it decides the next tick */
            }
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
        trp_hash_object(hasher, trp_resolve_(world, sorted[i]->object));
        trp_hash_text(hasher, sorted[i]->function->name);
        trp_hash_real(hasher, sorted[i]->due);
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
    trp_hash_whole(&hasher, world->random);
    trp_hash_whole(&hasher, world->head.next_serial);
    trp_hash_object(&hasher, trp_scene_current(world));
    add_objects(&hasher);
    add_timers(&hasher);
    trp_hash_systems(&hasher);
    bool done = !hasher.failed && (!hasher.text.failed || trp_out_of_memory(trp_world_log(world)));
    trp_buffer_free(&hasher.text);
    return done ? hasher.hash : 0;
}
