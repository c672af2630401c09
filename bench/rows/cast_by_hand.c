/* The usual hand-written designs: a slot table, an array of ancestors, and raw pointers. */
#include "shared/families.h"

#include <stdlib.h>

typedef struct Class {
    const struct Class *ancestors[CLASS_DEPTH];
    uint32_t depth;
} Class;

typedef struct Object {
    const Class *cls;
    uint32_t number;
    bool is_live;
} Object;

typedef struct Slot {
    Object *object;
    uint32_t generation;
} Slot;

typedef struct Handle {
    uint32_t slot, generation;
} Handle;

typedef struct Crowd {
    Class classes[CLASS_COUNT];
    char *memory;
    Slot *slots;
    Handle *handles;   /* in the order of their visits */
    Object **pointers; /* the same */
} Crowd;

/* The objects lie side by side, with no allocator's overhead. */
static Crowd *crowd_create(uint32_t count, size_t object_size) {
    Crowd *crowd = bench_allocate(1, sizeof *crowd);
    for (uint32_t i = 0; i < CLASS_COUNT; i++) {
        Class *cls = &crowd->classes[i];
        if (i % FAMILY_SIZE) {
            *cls = crowd->classes[class_parent(i)];
            cls->depth++;
        }
        cls->ancestors[cls->depth] = cls;
    }
    crowd->memory = bench_allocate(count, object_size);
    crowd->slots = bench_allocate(count, sizeof(Slot));
    crowd->handles = bench_allocate(count, sizeof(Handle));
    crowd->pointers = bench_allocate(count, sizeof(Object *));
    uint32_t *turns = bench_shuffled(count, VISIT_SEED);
    for (uint32_t i = 0; i < count; i++) {
        Object *object = (Object *)(crowd->memory + i * object_size);
        *object = (Object){&crowd->classes[object_class(i)], i, !object_is_dead(i)};
        crowd->slots[i] = (Slot){object, object->is_live ? 1 : 2};
        crowd->handles[turns[i]] = (Handle){i, 1};
        crowd->pointers[turns[i]] = object;
    }
    free(turns);
    return crowd;
}

static void crowd_destroy(Crowd *crowd) {
    free(crowd->memory);
    free(crowd->slots);
    free(crowd->handles);
    free(crowd->pointers);
    free(crowd);
}

static bool is_a(const Object *object, const Class *cls) {
    return object->cls->ancestors[cls->depth] == cls;
}

static void time_ancestor_array(Bench *bench) {
    Crowd *crowd = crowd_create(CAST_OBJECTS, sizeof(Object));
    BENCH_SUM_SHUFFLING(bench, crowd->pointers, CAST_OBJECTS, expected_hits(),
                        is_a(crowd->pointers[i], crowd->classes));
    crowd_destroy(crowd);
}

static void time_raw_pointers(Bench *bench) {
    Crowd *crowd = crowd_create(REF_OBJECTS, PAYLOAD_WORDS * sizeof(uint32_t));
    BENCH_SUM(bench, REF_OBJECTS, expected_sum(REF_OBJECTS, false, true),
              crowd->pointers[i]->is_live ? crowd->pointers[i]->number : 0);
    crowd_destroy(crowd);
}

static uint32_t read_if_hit(const Crowd *crowd, Handle handle) {
    const Slot *slot = &crowd->slots[handle.slot];
    return slot->generation == handle.generation && is_a(slot->object, crowd->classes)
               ? slot->object->number
               : 0;
}

static void time_ref_cast(Bench *bench) {
    Crowd *crowd = crowd_create(REF_OBJECTS, sizeof(Object));
    BENCH_SUM(bench, REF_OBJECTS, expected_sum(REF_OBJECTS, true, true),
              read_if_hit(crowd, crowd->handles[i]));
    crowd_destroy(crowd);
}

BENCH_SIDES({"cast_class", time_ancestor_array, BENCH_RIVAL, "an ancestor array"},
            {"ref_get", time_raw_pointers, BENCH_MARK,
             "raw pointers, which cannot tell that an object has gone"},
            {"ref_cast", time_ref_cast, BENCH_PEER});
