/* Starting and ending objects, and doing so from inside their hooks. */
#include "stage.h"

STAGE_TEST(each_phase_covers_the_whole_set) {
    Unit *top = trp_spawn_deferred(stage->world, trp_class(Unit, stage->world), NULL);
    trp_set_name(top, "top");
    stage_spawn(stage, Unit, top, "child");
    stage_spawn(stage, Part, top, "part");
    assert_trace(stage, "");
    const char *start =
        "part.register top.register child.register part.begin top.begin child.begin";
    assert_true(trp_finish_spawn(top));
    assert_trace(stage, start);
    assert_true(trp_finish_spawn(top));
    assert_trace(stage, "");
    trp_clone(top, NULL);
    assert_trace(stage, start);
    trp_spawn(top, trp_prefab_from(Unit, top, "Squad"), NULL);
    assert_trace(stage, start);

    trp_destroy(top);
    assert_trace(stage,
                 "top.end part.end child.end top.unregister part.unregister child.unregister");
    trp_destroy(top);
    assert_trace(stage, "");
    assert_true(trp_spawn_many(stage->world, trp_class(Unit, stage->world), NULL, 2, NULL));
    assert_trace(stage, "Unit.register Unit.register Unit.begin Unit.begin");
}

STAGE_TEST(base_classes_start_first_and_end_last) {
    Veteran *veteran = stage_spawn(stage, Veteran, NULL, "v");
    assert_trace(stage, "Part.register v.register v.REGISTER Part.begin v.begin v.BEGIN");
    stage_spawn(stage, Part, veteran, "added");
    VeteranClass prefab = trp_prefab_from(Veteran, veteran, "Equipped");
    stage_forget(stage);
    trp_destroy(veteran);
    assert_trace(stage, "v.END v.end Part.end added.end "
                        "v.UNREGISTER v.unregister Part.unregister added.unregister");
    trp_spawn(stage->world, prefab, NULL);
    assert_contains(stage->trace.data, "Part.begin added.begin v.begin");
}

/* At the step in `user`, destroys the object called "victim". */
static void destroy_victim(Stage *stage, TrpObject *object, const char *hook) {
    (void)object, (void)hook;
    if (stage_is_at(stage, stage->user)) {
        trp_destroy(stage_object(stage, "victim"));
    }
}

static void plan_to_destroy(Stage *stage, const char *step) {
    stage_forget(stage);
    stage->react = destroy_victim;
    stage->user = (void *)step;
}

STAGE_TEST(a_subclass_that_never_began_does_not_end) {
    plan_to_destroy(stage, "victim.begin");
    assert_null(trp_cast(Unit, stage_spawn(stage, Veteran, NULL, "victim")));
    assert_trace(stage, "Part.register victim.register victim.REGISTER Part.begin victim.begin "
                        "victim.end Part.end victim.UNREGISTER victim.unregister Part.unregister");
    plan_to_destroy(stage, "victim.register");
    stage_spawn(stage, Veteran, NULL, "victim");
    assert_trace(stage, "Part.register victim.register victim.unregister Part.unregister");
}

STAGE_TEST(an_end_play_that_destroys_the_parent_keeps_the_order) {
    Veteran *child = stage_spawn(stage, Veteran, stage_spawn(stage, Unit, NULL, "victim"), "v");
    plan_to_destroy(stage, "v.END");
    trp_destroy(child);
    assert_trace(stage, "v.END victim.end v.end Part.end "
                        "victim.unregister v.UNREGISTER v.unregister Part.unregister");
    assert_int_equal(trp_world_object_count(stage->world), 1);
}

STAGE_TEST(one_destroyed_before_it_began_does_not_end) {
    Crate *pair = trp_spawn_deferred(stage->world, trp_class(Crate, stage->world), NULL);
    stage_spawn(stage, Unit, pair, "first");
    stage_spawn(stage, Unit, pair, "victim");
    plan_to_destroy(stage, "first.begin");
    trp_finish_spawn(pair);
    assert_trace(stage, "first.register victim.register first.begin victim.unregister");

    trp_destroy(trp_spawn_deferred(pair, trp_class(Veteran, pair), NULL));
    assert_trace(stage, "");
}

static void chain_reaction(Stage *stage, TrpObject *object, const char *hook) {
    (void)hook;
    if (stage_is_at(stage, "b.tick")) {
        trp_destroy(object);
    } else if (stage_is_at(stage, "b.end")) {
        trp_destroy(stage_object(stage, "c"));
        stage_spawn(stage, Unit, NULL, "f");
    }
}

STAGE_TEST(destroying_from_inside_a_tick) {
    for (char name[] = "a"; *name <= 'e'; ++*name) {
        stage_spawn(stage, Unit, NULL, name);
    }
    stage_forget(stage);
    stage->react = chain_reaction;
    trp_world_tick(stage->world, 1);
    assert_trace(stage, "a.tick b.tick b.end c.end c.unregister f.register f.begin b.unregister "
                        "d.tick e.tick");
    trp_world_tick(stage->world, 1);
    assert_trace(stage, "a.tick d.tick e.tick f.tick");
}

static void check_ally(Stage *stage, TrpObject *object, const char *hook) {
    Unit *self = trp_cast(Unit, object), *ally = trp_get(self, self->ally);
    (void)hook;
    assert_ptr_equal(trp_get(self, ally->ally), self);
    assert_int_equal(self->health + ally->health, 30);
    ++*(int *)stage->user;
}

STAGE_TEST(every_hook_sees_a_whole_set) {
    Unit *first = stage_spawn(stage, Unit, NULL, "first");
    Unit *second = stage_spawn(stage, Unit, first, "second");
    first->ally = trp_ref(Unit, second), first->health = 10;
    second->ally = trp_ref(Unit, first), second->health = 20;
    int checks = 0;
    stage->react = check_ally;
    stage->user = &checks;
    trp_destroy(trp_clone(first, NULL));
    trp_destroy(trp_spawn(first, trp_prefab_from(Unit, first, "Pair"), NULL));
    assert_int_equal(checks, 16);
    stage->user = NULL;
}

static void note_health(Stage *stage, TrpObject *object, const char *hook) {
    (void)hook;
    trp_buffer_format(&stage->trace, "%d ", trp_cast(Unit, object)->health);
}

STAGE_TEST(the_first_hook_sees_given_values) {
    UnitClass cls = trp_class(Unit, stage->world);
    stage->react = note_health;
    Unit *unit = trp_spawn_with(stage->world, cls, NULL, TRP_VALUE("health", int, 5),
                                TRP_VALUE("position", TrpVec3, {1, 2, 3}),
                                TRP_VALUE("enabled", bool, false));
    assert_trace(stage, "Unit.register 5 Unit.begin 5");
    assert_true(trp_world_position(unit).z == 3 && !trp_is_active(unit));
    assert_refused(stage, trp_spawn_with(unit, cls, NULL, TRP_VALUE("helth", int, 5)),
                   TRP_UNKNOWN_PROPERTY);
    assert_int_equal(trp_world_object_count(stage->world), 2);

    unit = trp_spawn_deferred(stage->world, cls, NULL);
    unit->health = 6;
    trp_world_tick(stage->world, 1);
    trp_finish_spawn(unit);
    assert_trace(stage, "Unit.register 6 Unit.begin 6");
}

STAGE_TEST(one_that_leaves_a_deferred_parent_starts) {
    Crate *deferred = trp_spawn_deferred(stage->world, trp_class(Crate, stage->world), NULL);
    Unit *unit = stage_spawn(stage, Unit, deferred, "u");
    assert_trace(stage, "");
    assert_true(trp_attach(unit, NULL));
    assert_trace(stage, "u.register u.begin");
}

static void rescue_child(Stage *stage, TrpObject *object, const char *hook) {
    (void)hook;
    if (stage_is_at(stage, "ship.end")) {
        TrpActor *ship = trp_cast(TrpActor, object);
        assert_true(trp_attach(stage_actor(stage, "pilot"), NULL));
        assert_refused(stage, trp_spawn(ship, trp_class(Unit, ship), ship), TRP_BAD_CALL);
        assert_refused(stage, trp_attach(ship, stage_actor(stage, "pilot")), TRP_BAD_CALL);
        trp_world_flush(stage->world);
        assert_refused(stage, trp_snapshot_create(stage->world), TRP_BAD_CALL);
    }
}

STAGE_TEST(end_play_can_save_a_child_and_gives_a_reason) {
    Unit *ship = stage_spawn(stage, Unit, NULL, "ship");
    stage_spawn(stage, Unit, ship, "pilot");
    stage_forget(stage);
    stage->react = rescue_child;
    trp_destroy(ship);
    assert_trace(stage, "ship.end ship.unregister");
    assert_int_equal(stage->reason, TRP_END_DESTROYED);
    trp_destroy(stage->scene);
    assert_trace(stage, "pilot.end pilot.unregister");
    assert_int_equal(stage->reason, TRP_END_SCENE_UNLOADED);

    stage_spawn(stage, Unit, trp_scene_create(stage->world, "next"), "last");
    stage_forget(stage);
    trp_world_destroy(stage->world);
    stage->world = NULL;
    assert_trace(stage, "last.end last.unregister");
    assert_int_equal(stage->reason, TRP_END_WORLD_DESTROYED);
}

TRP_CLASS(Heart, TrpComponent);
struct Heart {
    TRP_EXTENDS(Heart, TrpComponent);
};
TRP_DEFINE(Heart, .one_per_actor = true, .sealed = true, TRP_OWNER(Unit));

STAGE_TEST(a_component_class_chooses_its_actor) {
    trp_register(Heart, stage->registry);
    HeartClass cls = trp_class(Heart, stage->world);
    Unit *unit = stage_spawn(stage, Unit, NULL, "unit");
    Crate *crate = stage_spawn(stage, Crate, NULL, "crate");
    Heart *heart = trp_spawn(unit, cls, unit);
    assert_ptr_equal(trp_owner(Unit, heart), unit);
    assert_refused(stage, trp_spawn(unit, cls, unit), TRP_DUPLICATE_COMPONENT);
    assert_refused(stage, trp_clone(heart, NULL), TRP_DUPLICATE_COMPONENT);
    assert_refused(stage, trp_spawn(unit, cls, crate), TRP_WRONG_OWNER);
    assert_refused(stage, trp_spawn(unit, trp_class(Part, unit), NULL), TRP_WRONG_OWNER);
    assert_refused(stage, trp_prefab_from(Heart, heart, "Copy").cls, TRP_FORBIDDEN);
    assert_int_equal(trp_world_object_count(stage->world), 4);
    trp_destroy(heart);
    assert_non_null(trp_spawn(unit, cls, unit));
}

STAGE_TEST(scenes_own_their_objects) {
    TrpWorld *world = stage->world;
    CrateClass cls = trp_class(Crate, world);
    TrpScene *second = trp_scene_create(world, "second");
    assert_ptr_equal(trp_parent(trp_spawn(world, cls, NULL)), stage->scene);
    trp_scene_make_current(second);
    CrateRef crate = trp_ref(Crate, trp_spawn(world, cls, NULL));
    assert_ptr_equal(trp_scene_of(trp_get(world, crate)), second);

    TrpScene *copy = trp_clone(second, NULL);
    assert_ptr_equal(trp_scene_next(world, second), copy);
    assert_refused(stage, trp_clone(second, copy), TRP_NOT_SPAWNABLE);
    trp_destroy(second);
    assert_null(trp_get(world, crate));
    assert_ptr_equal(trp_scene_current(world), stage->scene);
    assert_int_equal(trp_world_object_count(world), 4);

    TrpWorld *other = trp_world_create(stage->registry, NULL);
    assert_refused(stage, trp_spawn(other, cls, NULL), TRP_NO_SCENE);
    assert_refused(stage, trp_spawn(other, cls, copy), TRP_BAD_CALL);
    trp_world_destroy(other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_phase_covers_the_whole_set),
        cmocka_unit_test(base_classes_start_first_and_end_last),
        cmocka_unit_test(a_subclass_that_never_began_does_not_end),
        cmocka_unit_test(an_end_play_that_destroys_the_parent_keeps_the_order),
        cmocka_unit_test(one_destroyed_before_it_began_does_not_end),
        cmocka_unit_test(destroying_from_inside_a_tick),
        cmocka_unit_test(every_hook_sees_a_whole_set),
        cmocka_unit_test(the_first_hook_sees_given_values),
        cmocka_unit_test(one_that_leaves_a_deferred_parent_starts),
        cmocka_unit_test(end_play_can_save_a_child_and_gives_a_reason),
        cmocka_unit_test(a_component_class_chooses_its_actor),
        cmocka_unit_test(scenes_own_their_objects),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
