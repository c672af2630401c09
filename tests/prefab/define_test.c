/* Classes that are defined at run time, with no macro and no XML. */
#include "prefab/turret.h"

static TrpRegistry *create_registry(Probe *probe) {
    return trp_registry_create(&(TrpRegistryOptions){probe_allocator(probe), probe_log(probe)});
}

static void destroy(TrpWorld *world, const Probe *probe) {
    TrpRegistry *registry = trp_registry(world);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    assert_int_equal(probe->bytes, 0);
}

static TrpWorld *create_world(Probe *probe) {
    TrpRegistry *registry = create_registry(probe);
    assert_true(define_turrets(registry));
    TrpWorld *world = trp_world_create(registry, NULL);
    trp_scene_create(world, "range");
    return world;
}

static TrpActor *spawn(TrpWorld *world, const char *name) {
    return trp_spawn(world, trp_class_named(TrpActor, world, name), NULL);
}

TEST(a_defined_class_has_its_properties_functions_and_tree) {
    Probe probe = {0};
    TrpWorld *world = create_world(&probe);
    TrpActor *turret = spawn(world, "Turret"), *twin = spawn(world, "Twin");
    assert_quiet(&probe);
    assert_turret(turret, 3);
    assert_int_equal(refill_turret(turret, 4), 107);
    trp_set(turret, "ammo", int, 70);
    assert_true(trp_invoke(turret, function_of(turret, "fire"), NULL));
    trp_world_tick(world, 2);
    assert_turret(turret, 49);

    assert_turret(twin, 9);
    assert_turret(trp_cast(TrpActor, trp_find(twin, "other")), 3);
    assert_float_equal(trp_read(TrpVec3, trp_find(twin, "muzzle"), "position").z, 1, 0);
    assert_float_equal(trp_read(TrpVec3, trp_find(twin, "other/muzzle"), "position").z, 5, 0);
    assert_null(trp_find(twin, "shape"));
    assert_non_null(trp_find(twin, "other/shape"));
    assert_quiet(&probe);

    TrpObject *defaults = (TrpObject *)trp_defaults(trp_class_named(TrpObject, world, "Turret"));
    assert_false(trp_invoke(defaults, function_of(turret, "refill"), ((int[2]){1, 0})));
    assert_reported(&probe, TRP_BAD_CALL);
    destroy(world, &probe);
}

TEST(its_objects_survive_a_clone_and_a_snapshot) {
    Probe probe = {0};
    TrpWorld *world = create_world(&probe);
    TrpActor *turret = spawn(world, "Turret");
    refill_turret(turret, 4);
    TrpActor *clone = trp_clone(turret, NULL);
    assert_turret(clone, 7);

    TrpActorRef ref = trp_ref(TrpActor, clone);
    assert_true(trp_invoke(clone, function_of(clone, "fire"), NULL));
    TrpSnapshot *snapshot = trp_snapshot_create(world);
    trp_destroy(clone);
    trp_world_tick(world, 2);
    assert_true(trp_snapshot_restore(snapshot));
    assert_turret(trp_get(world, ref), 7);
    trp_world_tick(world, 2);
    assert_turret(trp_get(world, ref), 6);
    assert_turret(turret, 7);
    trp_snapshot_destroy(snapshot);
    assert_quiet(&probe);
    destroy(world, &probe);
}

TEST(a_bad_definition_is_refused_with_the_rest_of_its_set) {
    TrpLiteral loop[] = {{.name = "tags"}}, nameless[] = {{.text = "1"}};
    loop[0].items.items = loop;
    loop[0].items.count = 1;
    TrpVariable untyped[] = {{.name = "a"}}, bounded[] = {{"a", "int", .min = "low"}};
    TrpFunctionDefinition event[] = {{"a", .result = "int", .kind = TRP_DEFINES_EVENT}};
    TrpTreeItem classless[] = {{.id = "a"}},
                adrift[] = {{.depth = 1, .id = "a", .class_name = "Actor"}},
                aimless[] = {{.kind = TRP_TREE_OVERRIDE}};
    TrpGraphWire wires[] = {{.from = "a.then"}};
    TrpGraph graphs[] = {{.wires = TRP_ITEMS(wires)}};
    const struct {
        TrpCode code;
        TrpDefinition definition;
    } cases[] = {
        {TRP_BAD_DECLARATION, {.name = NULL}},
        {TRP_BAD_DECLARATION, {.name = "two words"}},
        {TRP_BAD_DECLARATION, {"Bad", .values = TRP_ITEMS(loop)}},
        {TRP_BAD_DECLARATION, {"Bad", .values = TRP_ITEMS(nameless)}},
        {TRP_BAD_DECLARATION, {"Bad", .values.count = 1}},
        {TRP_BAD_DECLARATION, {"Bad", .variables = TRP_ITEMS(untyped)}},
        {TRP_BAD_DECLARATION, {"Bad", .functions = TRP_ITEMS(event)}},
        {TRP_BAD_DECLARATION, {"Bad", .tree = TRP_ITEMS(classless)}},
        {TRP_BAD_DECLARATION, {"Bad", .tree = TRP_ITEMS(adrift)}},
        {TRP_BAD_DECLARATION, {"Bad", .tree = TRP_ITEMS(aimless)}},
        {TRP_BAD_DECLARATION, {"Bad", .graphs = TRP_ITEMS(graphs)}},
        {TRP_BAD_DECLARATION, {"Bad", .is_interface = true, .variables = TRP_ITEMS(bounded)}},
        {TRP_BAD_VALUE, {"Bad", .variables = TRP_ITEMS(bounded)}},
        {TRP_CYCLE, {"Bad", .extends = "Bad"}},
        {TRP_DUPLICATE_NAME, {.name = "Turret"}},
    };
    Probe probe = {0};
    TrpWorld *world = create_world(&probe);
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        TrpDefinition set[] = {{.name = "Able"}, cases[i].definition};
        probe_clear(&probe);
        assert_false(trp_define_classes(trp_registry(world), set, 2));
        assert_reported(&probe, cases[i].code);
        assert_null(trp_class_find(trp_registry(world), "Able"));
    }
    assert_turret(spawn(world, "Turret"), 3);
    destroy(world, &probe);
}

TEST(a_mistake_in_the_contents_is_reported_at_its_location_on_the_first_spawn) {
    Probe probe = {0};
    TrpWorld *world = create_world(&probe);
    TrpLiteral values[] = {{"ammo", "lots", .location = {"guns.lua", 12, 3}}};
    TrpDefinition bad = {"Bad", "Turret", .values = TRP_ITEMS(values)};
    assert_true(trp_define_classes(trp_registry(world), &bad, 1));
    assert_null(spawn(world, "Bad"));
    assert_string_equal(assert_reported(&probe, TRP_BAD_VALUE)->file, "guns.lua");
    assert_int_equal(assert_reported(&probe, TRP_BAD_VALUE)->line, 12);
    destroy(world, &probe);
}

static bool define_and_bake(Probe *probe) {
    TrpRegistry *registry = create_registry(probe);
    bool done = registry && define_turrets(registry) &&
                trp_preload(trp_class_named(TrpActor, registry, "Twin"));
    trp_registry_destroy(registry);
    return done;
}

TEST(running_out_of_memory_is_an_error) {
    fail_each_allocation(define_and_bake);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_defined_class_has_its_properties_functions_and_tree),
        cmocka_unit_test(its_objects_survive_a_clone_and_a_snapshot),
        cmocka_unit_test(a_bad_definition_is_refused_with_the_rest_of_its_set),
        cmocka_unit_test(a_mistake_in_the_contents_is_reported_at_its_location_on_the_first_spawn),
        cmocka_unit_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
