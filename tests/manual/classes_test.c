/* Runs the samples of classes.md and worlds.md, which share their classes. */
#include "stage.h"

#include "classes.inc"
#define main worlds_main
#include "worlds.inc"
#undef main

TEST(a_boss_is_edited_struck_and_highlighted) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register(Boss, stage.registry));
    TrpWorld *world = stage_play(&stage);
    Boss *boss = trp_spawn(world, trp_class(Boss, world), NULL);
    edit(&boss->super);
    assert_int_equal(boss->super.loot.items[0].count, 6);
    assert_string_equal(trp_text(boss->super.loot.items[1].item), "gem");
    assert_float_equal(strike(&boss->super, trp_up(TrpActor, boss)), 10 + 5 - 0.5f, 0);
    assert_true(hover(trp_up(TrpActor, boss)) && boss->super.lit);
    assert_false(hover(trp_parent(boss)));

    chase(&boss->super);
    assert_true(trp_enabled(trp_get(boss, boss->super.body)));
    trp_ref_set(&boss->super.target, NULL);
    chase(&boss->super);
    assert_false(trp_enabled(trp_get(boss, boss->super.body)));
    stage_close(&stage);
}

TEST(a_world_is_populated_timed_and_replayed) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register(Enemy, stage.registry) && trp_register(Alarm, stage.registry) &&
                trp_register(Spark, stage.registry));
    TrpWorld *world = stage_play(&stage);
    populate(world, trp_class(Enemy, world));
    assert_int_equal(trp_world_object_count(world), 1 + 102 * 4); /* two enemies, with bodies */
    Enemy *enemy = trp_first(Enemy, world);
    assert_true(finds_itself(enemy));

    assert_int_equal(count_wounded(world), 0);
    enemy->health = 9;
    assert_int_equal(count_wounded(world), 1);

    TrpActor *torch = trp_spawn(world, trp_class(TrpActor, world), NULL);
    pick_up(enemy, torch);
    put_down(torch);
    assert_ptr_equal(trp_parent(torch), trp_scene_of(enemy));
    assert_float_equal(trp_vec3_distance(trp_position(torch), trp_vec3(4, 1, 0)), 0, 1e-6);

    enemy->mood = ANGRY;
    assert_non_null(trp_spawn(world, trp_class(Spark, world), enemy));
    trp_spawn(world, trp_class(Alarm, world), NULL);
    assert_true(replays_alike(world));
    assert_int_equal(enemy->mood, ANGRY);
    trp_world_tick(world, 1);
    assert_int_equal(enemy->mood, CALM);
    assert_int_equal(worlds_main(), 0);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_boss_is_edited_struck_and_highlighted),
        cmocka_unit_test(a_world_is_populated_timed_and_replayed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
