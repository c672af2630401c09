/* The state hash. Values go in as a file would hold them, so nothing that depends on the platform
 * or on the order of registration can reach it. */
#include "world/world.h"

#include <string.h>

typedef struct Hasher {
    const TrpWorld *world;
    TrpBuffer text;
    uint64_t hash;
} Hasher;

static void add_text(Hasher *hasher, const char *text) {
    hasher->hash = trp_hash(text, strlen(text), hasher->hash);
}

static void add_buffer(Hasher *hasher) {
    hasher->hash = trp_hash(trp_buffer_text(&hasher->text), hasher->text.length, hasher->hash);
    trp_buffer_truncate(&hasher->text, 0);
}

static void add_address(Hasher *hasher, const TrpObject *object) {
    trp_address(object, NULL, &hasher->text);
    add_buffer(hasher);
}

/* Processors differ in which NaN they make. */
static void add_floats(Hasher *hasher, const float *values, size_t count) {
    float same[4];
    for (size_t i = 0; i < count; i++) {
        same[i] = isnan(values[i]) ? NAN : values[i];
    }
    hasher->hash = trp_hash(same, count * sizeof *same, hasher->hash);
}

static void add_value(Hasher *hasher, const TrpType *type, const void *value);

/* Bindings whose listener is gone linger for a while, and saves leave them out. */
static void add_items(Hasher *hasher, const TrpType *type, const void *value) {
    TrpArray items = trp_value_items(type, value);
    for (size_t i = 0; i < items.count; i++) {
        const void *item = (char *)items.items + i * type->item->size;
        if (type->kind != TRP_TYPE_EVENT || trp_resolve_(hasher->world, *(const TrpHandle *)item)) {
            add_value(hasher, type->item, item);
        }
    }
    add_text(hasher, "]");
}

static void add_value(Hasher *hasher, const TrpType *type, const void *value) {
    if (type->kind == TRP_TYPE_VECTOR || (type->kind == TRP_TYPE_FLOAT && type->size == 4)) {
        add_floats(hasher, value, type->size / sizeof(float));
    } else if (type->kind <= TRP_TYPE_CLASS) {
        trp_value_write(hasher->world->registry, type, value, &hasher->text);
        add_buffer(hasher);
    } else if (type->kind == TRP_TYPE_REF || type->kind == TRP_TYPE_BINDING) {
        add_address(hasher, trp_resolve_(hasher->world, *(const TrpHandle *)value & ~TRP_UNFIT_));
        if (type->kind == TRP_TYPE_BINDING) {
            add_text(hasher, ((const TrpBinding *)value)->function->name);
        }
    } else if (type->kind == TRP_TYPE_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++) {
            const TrpProperty *member = type->members[i];
            if (!member->transient) {
                add_value(hasher, member->type, (const char *)value + member->offset);
            }
        }
    } else {
        add_items(hasher, type, value);
    }
}

uint64_t trp_world_hash(const TrpWorld *world) {
    if (!trp_check_serial(world, "trp_world_hash")) {
        return 0;
    }
    Hasher hasher = {.world = world, .text.allocator = world->heap.source, .hash = 1};
    for (TrpScene *scene = NULL; (scene = trp_scene_next(world, scene)) != NULL;) {
        TRP_EACH_IN_TREE (object, scene) {
            const TrpClass *cls = object->kind_->cls;
            add_address(&hasher, object);
            add_address(&hasher, trp_up(TrpObject, trp_parent(object)));
            add_text(&hasher, cls->name);
            add_text(&hasher, trp_name(object));
            add_value(&hasher, &cls->layout, object);
        }
    }
    bool done = !hasher.text.failed || trp_out_of_memory(trp_world_log(world));
    trp_buffer_free(&hasher.text);
    return done ? hasher.hash : 0;
}
