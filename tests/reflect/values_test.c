/* What keeps a value sound on its way in: bounds, and who owns a string. */
#include "support/support.h"

#include <troupe/troupe.h>

typedef struct Valve {
    float flow;
    TrpString label;
    TRP_ARRAY(TrpString) notes;
    TrpString unlisted;
} Valve;
TRP_DEFINE_STRUCT(Valve, TRP_PROPERTY(Valve, flow, .min = 0, .max = 1), TRP_PROPERTY(Valve, label),
    TRP_ARRAY_OF(Valve, notes, TrpString));

TRP_CLASS(Tank, TrpActor);
struct Tank {
    TRP_EXTENDS(Tank, TrpActor);
    float level, free;
    double heat;
    TrpVec3 size;
    Valve main;
    TRP_ARRAY(Valve) spares;
    TrpString scratch, unlisted;
};
TRP_DEFINE(Tank,
    TRP_PROPERTIES(TRP_PROPERTY(Tank, level, .min = 0), TRP_PROPERTY(Tank, free),
                   TRP_PROPERTY(Tank, heat, .max = 9), TRP_PROPERTY(Tank, size, .min = 1, .max = 2),
                   TRP_PROPERTY_OF(Tank, main, Valve), TRP_ARRAY_OF(Tank, spares, Valve),
                   TRP_PROPERTY(Tank, scratch, .transient = true)));

typedef struct Yard {
    Probe probe;
    TrpRegistry *registry;
    TrpWorld *world;
} Yard;

static Tank *open_yard(Yard *yard) {
    *yard = (Yard){0};
    yard->registry = trp_registry_create(
        &(TrpRegistryOptions){probe_allocator(&yard->probe), probe_log(&yard->probe)});
    assert_true(trp_register(Tank, yard->registry));
    yard->world = trp_world_create(yard->registry, NULL);
    trp_scene_create(yard->world, "yard");
    return trp_spawn(yard->world, trp_class(Tank, yard->world), NULL);
}

static void close_yard(Yard *yard) {
    trp_world_destroy(yard->world);
    trp_registry_destroy(yard->registry);
    assert_quiet(&yard->probe);
    assert_int_equal(yard->probe.bytes, 0);
}

static void assert_refused(Yard *yard, bool outcome, TrpCode code) {
    assert_false(outcome);
    assert_reported(&yard->probe, code);
    probe_clear(&yard->probe);
}

TEST(nan_does_not_pass_a_bound) {
    Yard yard;
    Tank *tank = open_yard(&yard);
    TrpActorClass cls = trp_class_of(TrpActor, tank);
    uint64_t hash = trp_world_hash(yard.world);
    assert_refused(&yard, trp_set(tank, "level", float, NAN), TRP_BAD_VALUE);
    assert_refused(&yard, trp_set(tank, "level", double, NAN), TRP_BAD_VALUE);
    assert_refused(&yard, trp_set(tank, "heat", float, NAN), TRP_BAD_VALUE);
    assert_refused(&yard, trp_set(tank, "size", TrpVec3, {1, NAN, 1}), TRP_BAD_VALUE);
    assert_refused(&yard, trp_set(tank, "main.flow", float, NAN), TRP_BAD_VALUE);
    assert_refused(&yard, trp_set(tank, "main", Valve, {.flow = NAN}), TRP_BAD_VALUE);
    assert_refused(&yard, trp_property_set_float(tank, trp_class_property(cls.cls, "level"), NAN),
                   TRP_BAD_VALUE);
    assert_int_equal(trp_world_hash(yard.world), hash);
    assert_refused(&yard, trp_spawn_with(tank, cls, NULL, TRP_VALUE("level", float, NAN)),
                   TRP_BAD_VALUE);
    assert_true(trp_set(tank, "free", float, NAN) && isnan(tank->free));
    close_yard(&yard);
}

TEST(bounds_hold_inside_vectors_structs_and_arrays) {
    Yard yard;
    Tank *tank = open_yard(&yard);
    assert_true(trp_set(tank, "size", TrpVec3, {-1, 1.5f, INFINITY}));
    assert_true(tank->size.x == 1 && tank->size.y == 1.5f && tank->size.z == 2);
    assert_true(trp_set(tank, "main", Valve, {.flow = 7}) && tank->main.flow == 1);
    Valve given[] = {{.flow = 0.5f}, {.flow = -3}};
    const TrpProperty *spares = trp_class_property(trp_class_of(Tank, tank).cls, "spares");
    assert_true(trp_property_set(tank, spares, (&(TrpArray){given, 2, 0})));
    assert_true(tank->spares.items[0].flow == 0.5f && tank->spares.items[1].flow == 0);
    assert_true(given[1].flow == -3);
    close_yard(&yard);
}

TEST(a_string_is_set_only_where_its_owner_will_free_it) {
    Yard yard;
    Tank *tank = open_yard(&yard), *other = trp_clone(tank, NULL);
    assert_true(trp_string_set(tank, &tank->scratch, "a") &&
                trp_string_set(tank, &tank->main.label, "b"));
    enum { SPARES = 50 };
    assert_true(trp_array_resize(tank, &tank->spares, SPARES));
    for (int turn = 0; turn < SPARES; turn++) {
        Valve *valve = &tank->spares.items[turn * 17 % SPARES];
        assert_true(trp_string_set(tank, &valve->label, "c") &&
                    trp_array_resize(tank, &valve->notes, 2));
        assert_true(trp_string_set(tank, &valve->notes.items[1], "d"));
        assert_string_equal(valve->notes.items[1].text, "d");
    }
    Tank *defaults = (Tank *)trp_defaults(trp_class_of(Tank, tank));
    TrpString local = {0};
    TrpString *const strays[] = {&tank->unlisted, &tank->main.unlisted,
                                 &tank->spares.items[3].unlisted, &other->scratch, &local};
    for (size_t i = 0; i < TRP_COUNT(strays); i++) {
        assert_refused(&yard, trp_string_set(tank, strays[i], "e"), TRP_BAD_CALL);
        assert_null(strays[i]->text);
    }
    assert_refused(&yard, trp_string_set(defaults, &defaults->scratch, "f"), TRP_BAD_CALL);
    assert_refused(&yard, trp_array_resize(defaults, &defaults->spares, 1), TRP_BAD_CALL);
    close_yard(&yard);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nan_does_not_pass_a_bound),
        cmocka_unit_test(bounds_hold_inside_vectors_structs_and_arrays),
        cmocka_unit_test(a_string_is_set_only_where_its_owner_will_free_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
