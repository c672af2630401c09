/* The order of a frame: groups, prerequisites, slots, intervals and runs. */
#include "stage.h"

#define TICKER(T, Parent, ...) \
    TRP_CLASS(T, Parent); \
    struct T { \
        TRP_EXTENDS(T, Parent); \
    }; \
    TRP_DEFINE(T, __VA_ARGS__)

TRP_CLASS(Clock, TrpActor);
struct Clock {
    TRP_EXTENDS(Clock, TrpActor);
    float elapsed;
};

static void clock_tick(Clock *self, float dt) {
    self->elapsed += dt;
    stage_trace(trp_up(TrpObject, self), "tick");
}

TRP_DEFINE(Clock, .tick = clock_tick);
TICKER(Zulu, Clock, .tick_group = TRP_TICK_EARLY);
TICKER(Alpha, Clock, .tick_group = TRP_TICK_LATE);
TICKER(Mike, Clock, .abstract = false);
TICKER(Bravo, Clock, TRP_TICK_AFTER(Mike));
TICKER(Slow, Clock, .tick_interval = 0.5f);
TICKER(Impatient, Clock, .tick_group = TRP_TICK_EARLY, TRP_TICK_AFTER(Alpha));
TRP_TYPE(Egg);
TICKER(Hen, Clock, TRP_TICK_AFTER(Egg));
TICKER(Egg, Clock, TRP_TICK_AFTER(Hen));

STAGE_TEST(group_then_prerequisite_then_name_then_slot) {
    TrpRegistry *registry = stage->registry;
    assert_true(trp_register(Alpha, registry) && trp_register(Bravo, registry) &&
                trp_register(Zulu, registry));
    stage_spawn(stage, Alpha, NULL, "alpha");
    stage_spawn(stage, Bravo, NULL, "bravo");
    stage_spawn(stage, Mike, NULL, "mike");
    Clock *first = stage_spawn(stage, Clock, NULL, "first");
    stage_spawn(stage, Clock, NULL, "second");
    stage_spawn(stage, Zulu, NULL, "zulu");
    trp_world_tick(stage->world, 1);
    assert_trace(stage, "zulu.tick first.tick second.tick mike.tick bravo.tick alpha.tick");
    trp_destroy(first);
    trp_world_flush(stage->world);
    stage_spawn(stage, Clock, NULL, "third");
    trp_world_tick(stage->world, 1);
    assert_trace(stage, "zulu.tick third.tick second.tick mike.tick bravo.tick alpha.tick");
}

STAGE_TEST(an_impossible_order_is_refused) {
    assert_refused(stage, trp_register(Hen, stage->registry), TRP_CYCLE);
    assert_refused(stage, trp_register(Impatient, stage->registry), TRP_BAD_DECLARATION);
}

STAGE_TEST(disabling_stops_a_whole_subtree) {
    Crate *crate = stage_spawn(stage, Crate, NULL, "crate");
    Veteran *inside = stage_spawn(stage, Veteran, crate, "a");
    stage_spawn(stage, Veteran, NULL, "b");
    stage_forget(stage);
    trp_world_tick(stage->world, 1);
    assert_trace(stage, "Part.tick Part.tick a.tick a.TICK b.tick b.TICK");
    trp_set(crate, "enabled", bool, false);
    trp_world_tick(stage->world, 1);
    assert_trace(stage, "Part.tick b.tick b.TICK");
    assert_true(trp_enabled(inside) && !trp_is_active(inside));
    trp_attach(stage_actor(stage, "b"), crate);
    trp_attach(inside, NULL);
    trp_world_tick(stage->world, 1);
    assert_trace(stage, "Part.tick a.tick a.TICK");
}

STAGE_TEST(an_interval_loses_no_time) {
    trp_register(Slow, stage->registry);
    Slow *slow = stage_spawn(stage, Slow, NULL, "slow");
    for (int frame = 1; frame <= 600; frame++) {
        trp_world_tick(stage->world, 1.0f / 60);
        assert_trace(stage, frame % 30 ? "" : "slow.tick");
    }
    trp_world_tick(stage->world, 1.75f);
    assert_trace(stage, "slow.tick");
    assert_true(slow->super.elapsed == 11.5f);

    trp_world_tick(stage->world, NAN);
    assert_refused(stage, trp_world_frame(stage->world) != 601, TRP_BAD_CALL);
}

TRP_CLASS(Spark, TrpActor);
struct Spark {
    TRP_EXTENDS(Spark, TrpActor);
    int ticks;
    bool splits;
};

static void spark_run(Spark *first, size_t count, size_t stride, float dt) {
    Stage *stage = trp_world_user(trp_world(first));
    (void)dt;
    ++*(int *)stage->user;
    for (size_t i = 0; i < count; i++) {
        Spark *spark = trp_run_at(first, stride, i);
        assert_true(trp_is_active(spark));
        spark->ticks++;
        if (spark->splits) {
            stage_spawn(stage, Unit, NULL, "new");
            trp_set_enabled(trp_run_at(first, stride, count - 1), false);
            trp_destroy(spark);
            assert_true(trp_is_active(spark) && !stage->trace.length);
        }
    }
}

TRP_DEFINE(Spark, .tick_run = spark_run);

STAGE_TEST(runs_hold_active_objects_and_changes_wait_for_them) {
    Spark *sparks[300];
    int runs = 0;
    stage->user = &runs;
    trp_register(Spark, stage->registry);
    for (size_t i = 0; i < TRP_COUNT(sparks); i++) {
        sparks[i] = stage_spawn(stage, Spark, NULL, "");
    }
    trp_set_enabled(sparks[100], false);
    trp_destroy(sparks[200]);
    sparks[0]->splits = true;
    trp_world_tick(stage->world, 1);
    assert_trace(stage, "new.register new.begin");
    assert_in_range(runs, 3, 20);
    assert_null(trp_cast(Spark, sparks[0]));
    int active = 0;
    TRP_EACH (Spark, spark, stage->world) {
        assert_int_equal(spark->ticks, spark != sparks[100]);
        active += trp_is_active(spark);
    }
    assert_int_equal(active, 296);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(group_then_prerequisite_then_name_then_slot),
        cmocka_unit_test(an_impossible_order_is_refused),
        cmocka_unit_test(disabling_stops_a_whole_subtree),
        cmocka_unit_test(an_interval_loses_no_time),
        cmocka_unit_test(runs_hold_active_objects_and_changes_wait_for_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
