/* Timers and multicast events. */
#include "stage.h"

static Unit *quiet_unit(Stage *stage, const char *name) {
    Unit *unit = stage_spawn(stage, Unit, NULL, name);
    trp_set_enabled(unit, false);
    stage_forget(stage);
    return unit;
}

STAGE_TEST(timers_fire_earliest_first_then_as_they_were_set) {
    Unit *a = quiet_unit(stage, "a"), *b = quiet_unit(stage, "b");
    trp_timer_once(a, "ping", 9);
    trp_timer_once(b, "ping", 1);
    trp_timer_once(a, "ping", 1);
    trp_timer_repeat(a, "pong", 0.75);
    trp_world_tick(stage->world, 2);
    assert_trace(stage, "a.pong b.ping a.ping a.pong");
    assert_true(trp_timer_remaining(a, "pong") == 0.25 && trp_timer_remaining(a, "ping") < 0);

    trp_set_name(trp_clone(a, NULL), "copy");
    trp_timer_cancel(a, "pong");
    trp_timer_once(b, "ping", 0.1);
    trp_destroy(b);
    stage_forget(stage);
    trp_world_tick(stage->world, 0.25f);
    assert_trace(stage, "copy.pong");
}

STAGE_TEST(a_second_is_sixty_frames) {
    trp_timer_repeat(quiet_unit(stage, "a"), "ping", 1);
    for (int frame = 1; frame <= 6000; frame++) {
        trp_world_tick(stage->world, 1.0f / 60);
        assert_trace(stage, frame % 60 ? "" : "a.ping");
    }
}

static void clone_on_ping(Stage *stage, TrpObject *object, const char *hook) {
    (void)hook;
    if (stage_is_at(stage, "a.ping")) {
        trp_set_name(trp_clone(object, NULL), "copy");
        trp_timer_once(object, "ping", 0);
    }
}

STAGE_TEST(a_timer_set_by_a_timer_waits_and_holds_up_no_other) {
    Unit *a = quiet_unit(stage, "a");
    trp_timer_once(a, "ping", 0.1);
    trp_timer_once(a, "pong", 0.2);
    trp_timer_once(quiet_unit(stage, "b"), "ping", 0.3);
    stage->react = clone_on_ping;
    trp_world_tick(stage->world, 1);
    assert_trace(stage, "a.ping a.register a.begin a.pong b.ping");
    stage->react = NULL;
    trp_world_tick(stage->world, 0);
    assert_trace(stage, "copy.pong a.ping");
}

STAGE_TEST(many_timers_keep_their_order) {
    enum { UNITS = 200 };
    Unit *units[UNITS];
    int due[UNITS];
    uint64_t seed = 1;
    for (int i = 0; i < UNITS * 3; i++) {
        units[i % UNITS] = i < UNITS ? quiet_unit(stage, "u") : units[i % UNITS];
        due[i % UNITS] = 1 + (int)random_below(&seed, 20);
        trp_timer_once(units[i % UNITS], "ping", due[i % UNITS]);
    }
    for (int second = 1; second <= 20; second++) {
        trp_world_tick(stage->world, 1);
        for (int i = 0; i < UNITS; i++) {
            assert_int_equal(trp_timer_remaining(units[i], "ping") < 0, due[i] <= second);
        }
    }
    assert_int_equal(stage->trace.length, UNITS * strlen("u.ping "));
}

TRP_CLASS(Eager, Unit);
struct Eager {
    TRP_EXTENDS(Eager, Unit);
};

static void eager_defaults(Eager *self) {
    assert_false(trp_timer_once(self, "ping", 1));
}

static void eager_count(Eager *self, float amount) {
    self->super.heard += (int)amount;
}

TRP_DEFINE(Eager, .defaults = eager_defaults, TRP_FUNCTION(eager_count, void, count, (float, amount)));

STAGE_TEST(a_function_that_does_not_fit_is_refused) {
    assert_refused(stage, !trp_register(Eager, stage->registry), TRP_BAD_CALL);
    Eager *eager = stage_spawn(stage, Eager, NULL, "");
    Crate *bell = stage_spawn(stage, Crate, NULL, "");
    assert_refused(stage, trp_timer_once(eager, "pnig", 1), TRP_UNKNOWN_FUNCTION);
    assert_refused(stage, trp_timer_once(eager, "hear", 1), TRP_BAD_SIGNATURE);
    assert_refused(stage, trp_timer_once(eager, "ping", NAN), TRP_BAD_CALL);
    assert_refused(stage, trp_timer_repeat(eager, "ping", 0), TRP_BAD_CALL);
    assert_refused(stage, trp_bind(Rang, &bell->on_rang, eager, "count"), TRP_BAD_SIGNATURE);
    assert_refused(stage, trp_bind(Rang, &bell->on_rang, bell, "use"), TRP_BAD_SIGNATURE);
}

static void ring(Crate *bell) {
    trp_broadcast(Rang, bell, &bell->on_rang, 3, trp_ref(TrpActor, bell));
}

static void meddle(Stage *stage, TrpObject *object, const char *hook) {
    Crate *bell = stage->user;
    (void)hook;
    if (stage_is_at(stage, "a.hear")) {
        trp_unbind(Rang, &bell->on_rang, object, "hear");
        trp_bind(Rang, &bell->on_rang, object, "hear");
        trp_unbind(Rang, &bell->on_rang, stage_object(stage, "b"), "hear");
        trp_bind(Rang, &bell->on_rang, stage_object(stage, "b"), "pong");
    }
}

STAGE_TEST(listeners_hear_once_in_order_whatever_they_change) {
    Crate *bell = stage->user = stage_spawn(stage, Crate, NULL, "bell");
    for (char name[] = "a"; *name <= 'd'; ++*name) {
        Unit *unit = quiet_unit(stage, name);
        assert_true(trp_bind(Rang, &bell->on_rang, unit, "hear"));
        assert_true(trp_bind(Rang, &bell->on_rang, unit, "hear"));
    }
    trp_destroy(stage_object(stage, "d"));
    stage_forget(stage);
    stage->react = meddle;
    ring(bell);
    assert_trace(stage, "a.hear c.hear");
    stage->react = NULL;
    ring(bell);
    assert_trace(stage, "c.hear a.hear b.pong");
    assert_int_equal(trp_cast(Unit, stage_object(stage, "c"))->heard, 6);
}

static void hand_over(Stage *stage, TrpObject *object, const char *hook) {
    Crate *bell = stage->user;
    if (strcmp(hook, "hear") == 0) {
        trp_bind(Rang, &bell->on_rang, trp_clone(object, NULL), "hear");
        trp_destroy(object);
    }
}

STAGE_TEST(listeners_that_come_and_go_inside_broadcasts_do_not_pile_up) {
    Crate *bell = stage->user = stage_spawn(stage, Crate, NULL, "bell");
    for (int i = 0; i < 20; i++) {
        trp_bind(Rang, &bell->on_rang, quiet_unit(stage, "u"), "hear");
    }
    stage->react = hand_over;
    for (int i = 0; i < 50; i++) {
        ring(bell);
    }
    assert_in_range(bell->on_rang.count, 20, 64);
}

enum { CROWD = 2000 };

typedef struct Crowd {
    Crate *bell;
    Unit *units[CROWD];
    int turns[CROWD], last_turn; /* when each was bound; 0 if it is not */
} Crowd;

/* Each hears in its turn, and a third of them then unbind the unit of the next number. */
static void hear_in_turn(Stage *stage, TrpObject *object, const char *hook) {
    Crowd *crowd = stage->user;
    const Unit *unit = trp_cast(Unit, object);
    if (unit && !strcmp(hook, "hear")) {
        int number = unit->health, next = (number + 1) % CROWD;
        assert_true(crowd->turns[number] > crowd->last_turn);
        crowd->last_turn = crowd->turns[number];
        if (number % 3 == 0) {
            trp_unbind(Rang, &crowd->bell->on_rang, crowd->units[next], "hear");
            crowd->turns[next] = 0;
        }
    }
}

STAGE_TEST(a_long_event_keeps_each_listener_once_and_in_order) {
    static Crowd crowd;
    crowd.bell = stage_spawn(stage, Crate, NULL, "bell");
    for (int i = 0; i < CROWD; i++) {
        crowd.units[i] = quiet_unit(stage, "u");
        crowd.units[i]->health = i;
    }
    stage->user = &crowd;
    stage->react = hear_in_turn;
    uint64_t seed = 1;
    for (int round = 0, turn = 0; round < 12; round++) {
        for (int step = 0; step < 3000; step++) {
            uint32_t i = random_below(&seed, CROWD);
            if (random_below(&seed, 4)) {
                assert_true(trp_bind(Rang, &crowd.bell->on_rang, crowd.units[i], "hear"));
                crowd.turns[i] = crowd.turns[i] ? crowd.turns[i] : ++turn;
            } else {
                trp_unbind(Rang, &crowd.bell->on_rang, crowd.units[i], "hear");
                crowd.turns[i] = 0;
            }
        }
        for (int i = 0; i < CROWD; i++) {
            crowd.units[i]->heard = 0;
        }
        crowd.last_turn = 0;
        ring(crowd.bell);
        for (int i = 0; i < CROWD; i++) {
            assert_true(!crowd.turns[i] || crowd.units[i]->heard);
        }
        assert_in_range(crowd.bell->on_rang.count, 1, 4 * CROWD);
        stage_forget(stage);
        if (round % 2) {
            trp_world_flush(stage->world);
        }
    }
}

/* The second value gets the first buffer again, with the same count and the same last binding. */
STAGE_TEST(a_long_event_that_is_assigned_is_searched_afresh) {
    enum { FULL = 512 };
    static TrpBinding bindings[FULL];
    Crate *bell = stage_spawn(stage, Crate, NULL, "bell");
    Unit *outsider = quiet_unit(stage, "outsider");
    const TrpProperty *property = trp_class_property(trp_class_of(Crate, bell).cls, "on_rang");
    for (int i = 0; i < FULL; i++) {
        assert_true(trp_bind(Rang, &bell->on_rang, quiet_unit(stage, "u"), "hear"));
    }
    memcpy(bindings, bell->on_rang.items, sizeof bindings);
    bindings[0].listener = trp_ref(TrpObject, outsider);
    const Rang value = {.items = bindings, .count = FULL};
    assert_true(trp_property_set(bell, property, &value));
    assert_true(trp_property_set(bell, property, &value));
    trp_unbind(Rang, &bell->on_rang, outsider, "hear");
    ring(bell);
    assert_int_equal(outsider->heard, 0);
    assert_int_not_equal(((Unit *)trp_ref_object(bell, bindings[1].listener))->heard, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timers_fire_earliest_first_then_as_they_were_set),
        cmocka_unit_test(a_second_is_sixty_frames),
        cmocka_unit_test(a_timer_set_by_a_timer_waits_and_holds_up_no_other),
        cmocka_unit_test(many_timers_keep_their_order),
        cmocka_unit_test(a_function_that_does_not_fit_is_refused),
        cmocka_unit_test(listeners_hear_once_in_order_whatever_they_change),
        cmocka_unit_test(listeners_that_come_and_go_inside_broadcasts_do_not_pile_up),
        cmocka_unit_test(a_long_event_keeps_each_listener_once_and_in_order),
        cmocka_unit_test(a_long_event_that_is_assigned_is_searched_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
