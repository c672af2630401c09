/* Casting pointers and references, and following references. */
#include "shared/families.h"
#include "shared/stage.h"

#include <stdlib.h>

TRP_CLASS(Numbered, TrpComponent);
struct Numbered {
    TRP_EXTENDS(Numbered, TrpComponent);
    uint32_t number;
};
TRP_DEFINE(Numbered);

TRP_CLASS(Padded, Numbered);
struct Padded {
    TRP_EXTENDS(Padded, Numbered);
    uint32_t rest[PAYLOAD_WORDS - 2];
};
TRP_DEFINE(Padded);

#define AskA0_FUNCTIONS (uint32_t, ask)

#define INTERFACE(T) \
    TRP_INTERFACE(T); \
    TRP_DEFINE(T);
#define DECLARE(T, Parent) \
    TRP_CLASS(T, Parent); \
    struct T { \
        TRP_EXTENDS(T, Parent); \
    };
#define DESCENDANT(F, member, parent) DECLARE(F##member, F##parent) TRP_DEFINE(F##member);
#define FAMILY(F, ...) \
    INTERFACE(Ask##F##0) \
    INTERFACE(Ask##F##1) \
    INTERFACE(Ask##F##2) \
    INTERFACE(Ask##F##3) \
    TRP_DEFINE(F##0, TRP_IMPLEMENTS(__VA_ARGS__), TRP_IMPLEMENTS(Ask##F##1), \
               TRP_IMPLEMENTS(Ask##F##2), TRP_IMPLEMENTS(Ask##F##3)); \
    EACH_DESCENDANT(DESCENDANT, F)

DECLARE(A0, Numbered)
DECLARE(B0, Numbered)
DECLARE(C0, Numbered)
DECLARE(D0, Numbered)

static uint32_t answer(A0 *self) {
    return self->super.number;
}

FAMILY(A, AskA0, .ask = answer)
FAMILY(B, AskB0)
FAMILY(C, AskC0)
FAMILY(D, AskD0)

#define REGISTER(F, member, parent) \
    trp_register(F##member, registry); \
    *classes++ = trp_class_cast(TrpComponent, trp_class(F##member, registry));
#define REGISTER_FAMILY(F) REGISTER(F, 0, ~) EACH_DESCENDANT(REGISTER, F)

static void register_families(TrpRegistry *registry, TrpComponentClass *classes) {
    REGISTER_FAMILY(A)
    REGISTER_FAMILY(B)
    REGISTER_FAMILY(C)
    REGISTER_FAMILY(D)
}

/* In the order of their visits, to be freed. */
static Numbered **spawn_objects(TrpWorld *world, uint32_t count, bool of_one_class) {
    TrpComponentClass classes[CLASS_COUNT];
    register_families(trp_registry(world), classes);
    trp_register(Padded, trp_registry(world));
    TrpComponentClass padded = trp_class_cast(TrpComponent, trp_class(Padded, world));
    Numbered **objects = bench_allocate(count, sizeof *objects);
    uint32_t *turns = bench_shuffled(count, VISIT_SEED);
    TrpActor *actor = NULL;
    for (uint32_t i = 0; i < count; i++) {
        TrpComponentClass cls = of_one_class ? padded : classes[object_class(i)];
        TrpComponent *component = stage_add_component(world, cls, i, &actor);
        Numbered *object = objects[turns[i]] = trp_cast(Numbered, component);
        BENCH_REQUIRE(object != NULL);
        object->number = i;
    }
    free(turns);
    return objects;
}

static NumberedRef *spawn_targets(TrpWorld *world, bool of_one_class) {
    Numbered **objects = spawn_objects(world, REF_OBJECTS, of_one_class);
    NumberedRef *refs = bench_allocate(REF_OBJECTS, sizeof *refs);
    for (size_t i = 0; i < REF_OBJECTS; i++) {
        refs[i] = trp_ref(Numbered, objects[i]);
        if (object_is_dead(objects[i]->number)) {
            trp_destroy(objects[i]);
        }
    }
    trp_world_flush(world);
    free(objects);
    return refs;
}

static void time_cast_class(Bench *bench) {
    TrpWorld *world = stage_create();
    Numbered **objects = spawn_objects(world, CAST_OBJECTS, false);
    BENCH_SUM_SHUFFLING(bench, objects, CAST_OBJECTS, expected_hits(), trp_is_a(A0, objects[i]));
    free(objects);
    stage_destroy(world);
}

static void time_cast_pointer(Bench *bench) {
    TrpWorld *world = stage_create();
    Numbered **objects = spawn_objects(world, CAST_OBJECTS, false);
    BENCH_SUM_SHUFFLING(bench, objects, CAST_OBJECTS, expected_hits(),
                        trp_cast(A0, objects[i]) != NULL);
    free(objects);
    stage_destroy(world);
}

static uint32_t ask_if_able(Numbered *object) {
    AskA0 *able = trp_cast(AskA0, object);
    return able ? trp_call(AskA0, ask, able).value : 0;
}

static void time_cast_interface(Bench *bench) {
    TrpWorld *world = stage_create();
    Numbered **objects = spawn_objects(world, CAST_OBJECTS, false);
    BENCH_SUM_SHUFFLING(bench, objects, CAST_OBJECTS, expected_sum(CAST_OBJECTS, true, false),
                        ask_if_able(objects[i]));
    free(objects);
    stage_destroy(world);
}

static uint32_t read_if_live(TrpWorld *world, NumberedRef ref) {
    const Numbered *object = trp_get(world, ref);
    return object ? object->number : 0;
}

static void time_ref_get(Bench *bench) {
    TrpWorld *world = stage_create();
    NumberedRef *refs = spawn_targets(world, true);
    BENCH_SUM(bench, REF_OBJECTS, expected_sum(REF_OBJECTS, false, true),
              read_if_live(world, refs[i]));
    free(refs);
    stage_destroy(world);
}

static uint32_t read_if_hit(TrpWorld *world, NumberedRef ref) {
    A0Ref narrowed = trp_ref_cast(A0, world, ref);
    const A0 *object = trp_get(world, narrowed);
    return object ? object->super.number : 0;
}

static void time_ref_cast(Bench *bench) {
    TrpWorld *world = stage_create();
    NumberedRef *refs = spawn_targets(world, false);
    BENCH_SUM(bench, REF_OBJECTS, expected_sum(REF_OBJECTS, true, true),
              read_if_hit(world, refs[i]));
    free(refs);
    stage_destroy(world);
}

BENCH_SIDES({"cast_class", time_cast_class, BENCH_OURS, "GObject", 6},
            {"cast_class", time_cast_pointer, BENCH_MARK, "trp_cast for trp_is_a"},
            {"cast_interface", time_cast_interface, BENCH_OURS, "GObject", 2},
            {"ref_get", time_ref_get, BENCH_OURS, "EnTT", 1.2},
            {"ref_cast", time_ref_cast, BENCH_OURS, "a slot table and an ancestor array"});
