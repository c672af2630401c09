/* Runs the samples of prefabs.md, graphs.md and reload.md. */
#include "stage.h"

#include "graphs.inc"
#include "prefabs/defining-a-class-at-run-time.inc"

/* The classes that the pages take for granted. */
static void write_cast(Stage *stage) {
    scratch_write(&stage->scratch, "teams.tags", "<tags><tag name='Team.Monsters'/></tags>");
    scratch_write(&stage->scratch, "Enemy.prefab",
                  "<prefab name='Enemy'><var name='health' type='float'/></prefab>");
    scratch_write(&stage->scratch, "Animator.prefab",
                  "<prefab name='Animator' extends='Component'>"
                  "<var name='mesh' type='ref:Mesh'/></prefab>");
    scratch_write(&stage->scratch, "Blade.prefab",
                  "<prefab name='Blade'><var name='damage' type='int'/></prefab>");
    scratch_write(&stage->scratch, "Sword.prefab",
                  "<prefab name='Sword'><actor id='blade' class='Blade'/></prefab>");
    scratch_write(&stage->scratch, "Trap.prefab",
                  "<prefab name='Trap'><var name='victims' type='ref:Actor[]'/></prefab>");
}

TEST(a_placed_variant_has_its_overrides_and_follows_a_reload) {
    Stage stage;
    stage_open(&stage);
    write_cast(&stage);
    stage_copy(&stage, "prefabs/projects-prefabs-and-scenes.xml", "Goblin.prefab");
    stage_copy(&stage, "prefabs/projects-prefabs-and-scenes-2.xml", "Chief.prefab");
    stage_copy(&stage, "prefabs/projects-prefabs-and-scenes-3.xml", "main.scene");
    TrpWorld *world = stage_play(&stage);
    assert_int_equal(trp_read(int, trp_find(world, "boss/sword/blade"), "damage"), 9);
    assert_null(trp_find(world, "boss/anim"));
    assert_true(trp_has_tag(trp_cast(TrpActor, trp_find(world, "boss")), trp_tag(world, "Team")));
    assert_float_equal(trp_read(TrpVec3, trp_find(world, "boss/hand"), "scale").x, 2, 0);

    TrpRegistry *registry = stage.registry;
    scratch_write(&stage.scratch, "Chief.prefab", "<prefab name='Chief' extends='Goblin'/>");
#include "reload/live-reload.inc"
    assert_non_null(trp_find(world, "boss/anim"));
    stage_close(&stage);
}

TEST(an_item_has_a_price) {
    Stage stage;
    stage_open(&stage);
    stage_copy(&stage, "prefabs/data-without-an-actor.xml", "Item.prefab");
    TrpWorld *world = stage_play(&stage);
    const TrpObject *item = trp_defaults(trp_class_named(TrpObject, world, "Item"));
    assert_int_equal(trp_read(int, item, "price"), 5);
    stage_close(&stage);
}

TEST(a_scene_places_the_turret_that_was_defined_at_run_time) {
    Stage stage;
    stage_open(&stage);
    assert_true(define_turret(stage.registry));
    scratch_write(&stage.scratch, "main.scene", "<scene><actor id='t' class='Turret'/></scene>");
    TrpWorld *world = stage_play(&stage);
    TrpObject *turret = trp_find(world, "t");
    assert_int_equal(trp_read(int, turret, "ammo"), 3);
    const TrpClass *cls = trp_class_find(stage.registry, "Turret");
    assert_true(trp_invoke(turret, trp_class_function(cls, "reload"), &(int){8}));
    assert_int_equal(trp_read(int, turret, "ammo"), 8);
    TrpActor *muzzle = trp_cast(TrpActor, trp_find(turret, "muzzle"));
    assert_ptr_equal(trp_parent(muzzle), trp_find(turret, "barrel"));
    assert_float_equal(trp_position(muzzle).z, 1, 0);
    stage_close(&stage);
}

TEST(a_character_picks_up_the_graphs_coin) {
    Stage stage;
    stage_open(&stage);
    stage_copy(&stage, "graphs/graphs.xml", "Coin.prefab");
    stage_copy(&stage, "graphs/declarations.xml", "Shop.interface");
    scratch_write(&stage.scratch, "Usable.interface", "<interface name='Usable'/>");
    scratch_write(&stage.scratch, "main.scene",
                  "<scene><actor id='coin' class='Coin'/>"
                  "<actor id='hero' class='Character'>"
                  "<component id='body' class='SphereShape'/></actor></scene>");
    TrpWorld *world = stage_play(&stage);
    assert_non_null(trp_class_function(trp_class_find(stage.registry, "Shop"), "price"));
    assert_non_null(trp_find(world, "coin"));
    trp_world_tick(world, 1);
    assert_null(trp_find(world, "coin"));
    stage_close(&stage);
}

TEST(c_asks_a_graph_for_a_price) {
    Stage stage;
    stage_open(&stage);
    stage_copy(&stage, "graphs/Stall.prefab", "Stall.prefab");
    TrpWorld *world = stage_play(&stage);
    assert_int_equal(price_of(trp_spawn(world, trp_class_named(TrpActor, world, "Stall"), NULL), 5),
                     15);
    assert_int_equal(price_of(trp_spawn(world, trp_class(TrpActor, world), NULL), 5), 0);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_placed_variant_has_its_overrides_and_follows_a_reload),
        cmocka_unit_test(an_item_has_a_price),
        cmocka_unit_test(a_scene_places_the_turret_that_was_defined_at_run_time),
        cmocka_unit_test(a_character_picks_up_the_graphs_coin),
        cmocka_unit_test(c_asks_a_graph_for_a_price),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
