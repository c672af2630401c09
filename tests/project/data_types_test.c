/* Queries and curves, from C and from files. */
#include "project/stage.h"

/* A game that had these names before they were built in. */
typedef struct curve {
    int bend;
} curve;
TRP_DEFINE_STRUCT(curve, TRP_PROPERTY(curve, bend));

TRP_CLASS(Turret, TrpActor);
struct Turret {
    TRP_EXTENDS(Turret, TrpActor);
    TrpQuery targets;
    TrpCurve recoil;
    TRP_ARRAY(TrpCurve) spares;
};

TRP_DEFINE(Turret, TRP_PROPERTIES(TRP_PROPERTY_OF(Turret, targets, TrpQuery),
                                  TRP_PROPERTY_OF(Turret, recoil, TrpCurve),
                                  TRP_ARRAY_OF(Turret, spares, TrpCurve)));

static void open_with_turret(Stage *stage) {
    assert_true(stage_open(stage, NULL));
    assert_true(trp_register(Turret, stage->registry));
    assert_true(stage_add(stage, "<tags><tag name='Foe.Orc'/><tag name='Stunned'/></tags>"));
}

static TrpWorld *saved_and_loaded(Stage *stage) {
    TrpBuffer save = {0};
    assert_true(trp_world_save_text(stage->world, &save));
    TrpWorld *loaded =
        trp_world_load_source(stage->registry, (TrpSource){"a.save", save.data, 0}, NULL);
    trp_buffer_free(&save);
    assert_non_null(loaded);
    assert_int_equal(trp_world_hash(loaded), trp_world_hash(stage->world));
    return loaded;
}

TEST(a_query_and_a_curve_are_read_cloned_and_saved) {
    Stage stage;
    open_with_turret(&stage);
    TrpScene *scene = stage_load(&stage, "<scene><actor id='t' class='Turret'>"
                                         "<set name='targets' value='all(Foe, none(Stunned))'/>"
                                         "<set name='recoil' value='0 1, 2 5'/></actor></scene>");
    Turret *turret = trp_clone(trp_cast(Turret, trp_find(scene, "t")), NULL);
    assert_false(trp_query_matches(turret->targets, trp_actor_tags(turret)));
    trp_add_tag(turret, trp_tag(turret, "Foe.Orc"));
    assert_true(trp_query_matches(turret->targets, trp_actor_tags(turret)));
    assert_ptr_equal(trp_query(turret, " all(foe,none(Stunned))").compiled,
                     turret->targets.compiled);
    assert_true(trp_curve_evaluate(turret->recoil, 1) == 3);

    uint64_t before = trp_world_hash(stage.world);
    turret->targets = trp_query(turret, "exact(Foe)");
    assert_int_not_equal(trp_world_hash(stage.world), before);
    turret->recoil = trp_curve(turret, "0 0 cubic -2.5, 1 1 step, 3 0.1");
    trp_world_destroy(saved_and_loaded(&stage));
    assert_quiet(stage.probe);
    stage_close(&stage);
}

TEST(a_wrong_query_is_an_error_with_its_line_and_matches_nothing) {
    Stage stage;
    open_with_turret(&stage);
    assert_null(stage_load(&stage, "<scene><actor id='t' class='Turret'>\n"
                                   "<set name='targets' value='none(Stuned)'/></actor></scene>"));
    assert_reported_at(&stage, TRP_UNKNOWN_TAG, 2);
    TrpTags none = {0};
    assert_false(trp_query_matches(trp_query(stage.registry, "none(Stunned"), &none));
    assert_reported(stage.probe, TRP_BAD_QUERY);
    assert_true(trp_query_matches(trp_query(stage.registry, " "), &none));
    stage_close(&stage);
}

TEST(a_curve_goes_between_its_keys_as_each_says) {
    Stage stage;
    open_with_turret(&stage);
    TrpCurve all = trp_curve(stage.registry, "0 2, 1 4 Step,\n 2 0 smooth, 4 8 cubic 0, 5 8,");
    const float expected[][2] = {{-9, 2}, {0.25f, 2.5f}, {1, 4}, {1.99f, 4},    {2, 0},
                                 {3, 4},  {2.5f, 1.25f}, {9, 8}, {INFINITY, 8}, {NAN, 2}};
    for (size_t i = 0; i < TRP_COUNT(expected); i++) {
        assert_true(trp_curve_evaluate(all, expected[i][0]) == expected[i][1]);
    }
    assert_true(trp_curve_evaluate((TrpCurve){0}, 0.3f) == 0.3f);
    assert_quiet(stage.probe);

    const char *const wrong[] = {"1", "0 0 1 1", "0 0 bent", "1 0, 1 1", "0 nan", "0 0 cubic", ","};
    for (size_t i = 0; i < TRP_COUNT(wrong); i++) {
        probe_clear(stage.probe);
        assert_int_equal(trp_curve(stage.registry, wrong[i]).count, 0);
        assert_reported(stage.probe, TRP_BAD_VALUE);
    }
    stage_close(&stage);
}

TEST(a_smooth_curve_never_overshoots) {
    Stage stage;
    open_with_turret(&stage);
    uint64_t seed = 19;
    TrpCurveKey keys[200];
    for (size_t i = 0; i < TRP_COUNT(keys); i++) {
        keys[i] = (TrpCurveKey){(float)i + random_between(&seed, 0, 0.9f),
                                random_between(&seed, -5, 5), TRP_CURVE_SMOOTH, 0};
    }
    TrpCurve made = trp_curve_of_keys(stage.registry, keys, TRP_COUNT(keys));
    assert_ptr_equal(made.keys, trp_curve_of_keys(stage.registry, keys, TRP_COUNT(keys)).keys);
    for (const TrpCurveKey *key = keys; key + 1 < keys + TRP_COUNT(keys); key++) {
        float value = trp_curve_evaluate(made, random_between(&seed, key->time, key[1].time));
        assert_true((value - key->value) * (value - key[1].value) <= 0);
        assert_true(trp_curve_evaluate(made, key->time) == key->value);
    }
    stage_close(&stage);
}

TEST(a_games_type_wins_the_name) {
    Stage stage;
    open_with_turret(&stage);
    assert_true(trp_register(curve, stage.registry));
    assert_true(stage_add(&stage, "<prefab name='Road'><var name='built_in' type='TrpCurve[]'/>"
                                  "<var name='own' type='curve[]'/></prefab>"));
    const TrpClass *road = trp_class_find(stage.registry, "Road");
    assert_ptr_equal(trp_class_property(road, "own")->type->item, trp_type(curve, stage.registry));
    assert_ptr_equal(trp_class_property(road, "built_in")->type->item,
                     trp_type(TrpCurve, stage.registry));
    assert_quiet(stage.probe);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_query_and_a_curve_are_read_cloned_and_saved),
        cmocka_unit_test(a_wrong_query_is_an_error_with_its_line_and_matches_nothing),
        cmocka_unit_test(a_curve_goes_between_its_keys_as_each_says),
        cmocka_unit_test(a_smooth_curve_never_overshoots),
        cmocka_unit_test(a_games_type_wins_the_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
