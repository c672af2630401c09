/* Classes that are defined at run time, among files: in prefabs, saves and reloads. */
#include "prefab/turret.h"
#include "project/stage.h"

static const char *const bunker =
    "<prefab name='Bunker' extends='Turret'><set name='ammo' value='20'/></prefab>";

static void open_range(Stage *stage) {
    assert_true(stage_open(stage, NULL));
    assert_true(define_turrets(stage->registry));
    assert_true(stage_add(stage, bunker));
    TrpTreeItem tree[] = {{.id = "bunker", .class_name = "Bunker"}};
    TrpDefinition fort = {"Fort", .tree = TRP_ITEMS(tree)};
    assert_true(trp_define_classes(stage->registry, &fort, 1));
    assert_non_null(stage_load(stage, "<scene><actor id='twin' class='Twin'/>"
                                      "<actor id='fort' class='Fort'/></scene>"));
    TrpActor *twin = find_actor(stage->world, "twin");
    refill_turret(twin, 4);
    assert_true(trp_invoke(twin, function_of(twin, "fire"), NULL));
}

static void assert_twin_plays_on(TrpWorld *world) {
    TrpActor *twin = find_actor(world, "twin");
    assert_turret(twin, 13);
    trp_world_tick(world, 2);
    assert_turret(twin, 12);
    assert_int_equal(refill_turret(twin, 1), 113);
}

TEST(their_objects_survive_a_save) {
    Stage stage, later;
    open_range(&stage);
    TrpBuffer save = {0};
    assert_true(trp_world_save_text(stage.world, &save));
    open_range(&later);
    TrpWorld *world =
        trp_world_load_source(later.registry, (TrpSource){"save", save.data, save.length}, NULL);
    assert_quiet(later.probe);
    assert_twin_plays_on(world);
    assert_turret(find_actor(world, "fort/bunker"), 20);
    trp_world_destroy(world);
    trp_buffer_free(&save);
    stage_close(&later);
    stage_close(&stage);
}

static bool reload(Stage *stage, const char *text) {
    return trp_project_reload_sources(stage->registry, &(TrpSource){"0", text, 0}, 1);
}

TEST(their_objects_survive_reloads_and_follow_the_files_that_they_use) {
    Stage stage;
    open_range(&stage);
    const TrpClass *cls = trp_class_find(stage.registry, "Twin");
    assert_false(reload(&stage, "<prefab name='Turret'/>"));
    assert_reported(stage.probe, TRP_DUPLICATE_NAME);
    probe_clear(stage.probe);
    assert_true(reload(&stage, "<prefab name='Bunker' extends='Twin'/>"));
    assert_turret(find_actor(stage.world, "fort/bunker"), 9);
    assert_true(reload(&stage, bunker));
    assert_turret(find_actor(stage.world, "fort/bunker"), 20);
    assert_ptr_equal(trp_class_find(stage.registry, "Twin"), cls);
    assert_twin_plays_on(stage.world);
    assert_quiet(stage.probe);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(their_objects_survive_a_save),
        cmocka_unit_test(their_objects_survive_reloads_and_follow_the_files_that_they_use),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
