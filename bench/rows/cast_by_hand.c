/* The usual hand-written design, a slot table and an array of ancestors, and the floors of the cast
 * and reference rows: one touch of each object that has to be read. */
#include "shared/families.h"

#include <stdlib.h>

typedef struct Class {
    const struct Class *ancestors[CLASS_DEPTH];
    uint32_t depth;
} Class;

typedef struct Object {
    const Class *cls;
    uint32_t number;
    bool is_hit, is_live;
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
        *object =
            (Object){&crowd->classes[object_class(i)], i, object_is_hit(i), !object_is_dead(i)};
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

/* As small as a GObject that holds a number. */
static void time_cast_floor(Bench *bench) {
    Crowd *crowd = crowd_create(CAST_OBJECTS, 2 * sizeof(Object));
    BENCH_SUM_SHUFFLING(bench, crowd->pointers, CAST_OBJECTS, expected_hits(),
                        crowd->pointers[i]->is_hit);
    crowd_destroy(crowd);
}

static void time_raw_pointers(Bench *bench) {
    Crowd *crowd = crowd_create(REF_OBJECTS, PAYLOAD_WORDS * sizeof(uint32_t));
    BENCH_SUM(bench, REF_OBJECTS, expected_sum(REF_OBJECTS, false, true),
              crowd->pointers[i]->is_live ? crowd->pointers[i]->number : 0);
    crowd_destroy(crowd);
}

/* The least that a reference which cannot dangle can do: the object holds its own handle, whose low
 * half says where it lies. Nothing here checks that a handle leads to an object at all. */
typedef struct Held {
    uint64_t handle;
    uint32_t number, rest[2 * PAYLOAD_WORDS - 3];
} Held;

enum { CHUNK_BITS = 20, CHUNKS = (REF_OBJECTS * sizeof(Held) >> CHUNK_BITS) + 1 };

typedef struct Holders {
    char *block;
    char *origins[CHUNKS];
    uint64_t handles[REF_OBJECTS];
} Holders;

static Holders *holders_create(void) {
    Holders *holders = bench_allocate(1, sizeof *holders);
    Held *block = aligned_alloc(sizeof *block, REF_OBJECTS * sizeof *block);
    BENCH_REQUIRE(block != NULL);
    uint32_t *turns = bench_shuffled(REF_OBJECTS, VISIT_SEED);
    for (uint32_t i = 0; i < REF_OBJECTS; i++) {
        uint64_t handle = holders->handles[turns[i]] = (uint64_t)1 << 32 | i * sizeof *block;
        block[i] = (Held){object_is_dead(i) ? 0 : handle, i};
        holders->origins[(uint32_t)handle >> CHUNK_BITS] = holders->block = (char *)block;
    }
    free(turns);
    return holders;
}

static void holders_destroy(Holders *holders) {
    free(holders->block);
    free(holders);
}

static uint32_t read_if_held(const char *origin, uint64_t handle) {
    const Held *object = (const Held *)(const void *)(origin + (uint32_t)handle);
    return object->handle == handle ? object->number : 0;
}

/* This needs every object in one block that never grows. */
static void time_one_block(Bench *bench) {
    Holders *holders = holders_create();
    BENCH_SUM(bench, REF_OBJECTS, expected_sum(REF_OBJECTS, false, true),
              read_if_held(holders->block, holders->handles[i]));
    holders_destroy(holders);
}

/* Memory that an allocator gives piece by piece needs a table of the pieces. */
static void time_chunks(Bench *bench) {
    Holders *holders = holders_create();
    BENCH_SUM(bench, REF_OBJECTS, expected_sum(REF_OBJECTS, false, true),
              read_if_held(holders->origins[(uint32_t)holders->handles[i] >> CHUNK_BITS],
                           holders->handles[i]));
    holders_destroy(holders);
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

BENCH_SIDES({"cast_class", time_cast_floor, BENCH_FLOOR, "a flag in the object"},
            {"cast_class", time_ancestor_array, BENCH_MARK, "ancestor array"},
            {"ref_get", time_chunks, BENCH_FLOOR, "unchecked offsets into chunks"},
            {"ref_get", time_one_block, BENCH_MARK, "the same into one block"},
            {"ref_get", time_raw_pointers, BENCH_MARK, "raw pointers"},
            {"ref_cast", time_ref_cast, BENCH_PEER});
