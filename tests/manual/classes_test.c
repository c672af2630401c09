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
    assert_float_equal(strike(boss, trp_up(TrpActor, boss)), 10 + 5 - 0.5f, 0);
    assert_true(hover(trp_up(TrpActor, boss)) && boss->super.lit);
    assert_false(hover(trp_parent(boss)));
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
