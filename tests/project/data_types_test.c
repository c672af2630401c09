/* Queries, curves, maps and appended arrays, from C and from files. */
#include "project/stage.h"

#include <stdio.h>

/* A game that had these names before they were built in. */
typedef struct curve {
    int bend;
} curve;
TRP_DEFINE_STRUCT(curve, TRP_PROPERTY(curve, bend));

TRP_MAP(Prices, TrpString, int);
TRP_DEFINE_MAP(Prices, TrpString, int);
TRP_MAP(Grudges, TrpActorRef, TrpActorRef);
TRP_DEFINE_MAP(Grudges, TrpActorRef, TrpActorRef);
TRP_MAP(Names, int16_t, TrpString);
TRP_DEFINE_MAP(Names, int16_t, TrpString);

TRP_CLASS(Turret, TrpActor);
struct Turret {
    TRP_EXTENDS(Turret, TrpActor);
    TrpQuery targets;
    TrpCurve recoil;
    TRP_ARRAY(TrpCurve) spares;
    Prices prices;
    Grudges grudges;
    Names names;
};

TRP_DEFINE(Turret, TRP_PROPERTIES(TRP_PROPERTY_OF(Turret, targets, TrpQuery),
                                  TRP_PROPERTY_OF(Turret, recoil, TrpCurve),
                                  TRP_ARRAY_OF(Turret, spares, TrpCurve),
                                  TRP_PROPERTY_OF(Turret, prices, Prices),
                                  TRP_PROPERTY_OF(Turret, grudges, Grudges),
                                  TRP_PROPERTY_OF(Turret, names, Names)));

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

/* ---- Maps ---- */

static Turret *spawn_turret(Stage *stage) {
    return trp_cast(
        Turret, trp_find(stage_load(stage, "<scene><actor id='t' class='Turret'/></scene>"), "t"));
}

TEST(a_map_agrees_with_a_plain_list_through_random_changes) {
    enum { KEYS = 300 };
    Stage stage;
    open_with_turret(&stage);
    Turret *turret = spawn_turret(&stage);
    int16_t order[KEYS] = {0};
    uint32_t count = 0;
    uint64_t seed = 7;
    for (int step = 0; step < 20000; step++) {
        int16_t key = (int16_t)((int)random_below(&seed, KEYS) - 100);
        uint32_t index = 0;
        while (index < count && order[index] != key) {
            index++;
        }
        TrpString *found = trp_map_get(turret, &turret->names, key);
        assert_ptr_equal(found, index < count ? &turret->names.items[index].value : NULL);
        if (random_below(&seed, 100) < (step / 2500 % 2 ? 3 : 80)) {
            /* The value is borrowed from the map itself. */
            TrpString name = count ? turret->names.items[0].value : TRP_STRING("first");
            assert_true(trp_map_put(turret, &turret->names, key, name));
            order[index] = key;
            count += index == count;
        } else if (trp_map_erase(turret, &turret->names, key)) {
            order[index] = order[--count];
        }
        assert_int_equal(turret->names.count, count);
    }
    assert_quiet(stage.probe);
    assert_false(trp_array_resize(turret, &turret->names, count + 1));
    assert_true(trp_array_resize(turret, &turret->names, 0));
    stage_close(&stage);
}

static void assert_grudge(const Turret *turret, const char *against, const char *to) {
    TrpActorRef key = trp_ref(TrpActor, find_actor(turret, against));
    const TrpActorRef *value = trp_map_get(turret, &turret->grudges, key);
    assert_non_null(value);
    assert_ptr_equal(trp_get(turret, *value), find_actor(turret, to));
}

TEST(references_in_a_map_follow_spawns_clones_and_saves) {
    Stage stage;
    open_with_turret(&stage);
    assert_true(stage_add(&stage,
                          "<prefab name='Nest' extends='Turret'><set name='grudges'>"
                          "<item><set name='key' ref='a'/><set name='value' ref='b'/></item>"
                          "<item><set name='key' ref='c'/><set name='value' ref='a'/></item>"
                          "<item><set name='key' ref='b'/><set name='value' ref='c'/></item>"
                          "</set><actor id='a' class='Actor'/><actor id='b' class='Actor'/>"
                          "<actor id='c' class='Actor'/><actor id='d' class='Actor'/>"
                          "</prefab>"));
    TrpScene *scene = stage_load(&stage, "<scene><actor id='n' class='Nest'/></scene>");
    Turret *nest = trp_cast(Turret, trp_find(scene, "n"));
    assert_grudge(nest, "b", "c");
    assert_grudge(trp_clone(nest, NULL), "a", "b");

    TrpActorRef c = trp_ref(TrpActor, find_actor(nest, "c"));
    TrpActorRef d = trp_ref(TrpActor, find_actor(nest, "d"));
    assert_true(trp_map_put(nest, &nest->grudges, d, d));
    trp_destroy(trp_get(nest, c));
    trp_destroy(trp_get(nest, d));
    trp_world_tick(stage.world, 0.1f);
    assert_null(trp_map_get(nest, &nest->grudges, c));

    /* The entries of destroyed keys stay, so that a loaded game goes on as this one does. */
    TrpWorld *worlds[] = {stage.world, saved_and_loaded(&stage)};
    for (size_t i = 0; i < TRP_COUNT(worlds); i++) {
        nest = trp_cast(Turret, trp_find(trp_scene_current(worlds[i]), "n"));
        assert_int_equal(nest->grudges.count, 4);
        assert_true(trp_map_erase(nest, &nest->grudges, (TrpActorRef){0}));
        assert_int_equal(nest->grudges.count, 2);
        assert_grudge(nest, "a", "b");
    }
    assert_int_equal(trp_world_hash(worlds[0]), trp_world_hash(worlds[1]));
    assert_quiet(stage.probe);
    trp_world_destroy(worlds[1]);
    stage_close(&stage);
}

TEST(a_scene_is_written_with_its_maps_and_the_defaults_of_its_structs) {
    Stage stage;
    open_with_turret(&stage);
    assert_true(stage_add(&stage,
                          "<struct name='Ware'><var name='cost' type='int' value='5'/></struct>",
                          "<prefab name='Stall' extends='Turret'>"
                          "<var name='wares' type='map(tag, Ware)'/></prefab>"));
    TrpScene *scene =
        stage_load(&stage, "<scene><actor id='s' class='Stall'><set name='wares'><item key='Gone'/>"
                           "<item key='Foe'/></set></actor></scene>");
    Turret *stall = trp_cast(Turret, trp_find(scene, "s"));
    const TrpProperty *wares = trp_class_property(trp_class_of(Turret, stall).cls, "wares");
    const TrpArray *entries = (void *)((char *)stall + wares->offset);
    *(int *)((char *)entries->items + trp_type_member(wares->type->item, "value")->offset) = 0;
    assert_true(trp_map_put(stall, &stall->prices, TRP_STRING("a \"b\""), 3));
    assert_true(trp_map_put(stall, &stall->prices, TRP_STRING("\1"), 0));
    assert_true(trp_map_put(stall, &stall->grudges, trp_ref(TrpActor, stall), {0}));
    const char *text = stage_write(&stage, scene);
    assert_contains(text, "<item key=\"Gone\"/>");
    assert_contains(text, "<item key=\"a &quot;b&quot;\" value=\"3\"/>");
    assert_contains(text, "<set name=\"key\" ref=\"s\"/>");
    TrpBuffer written = describe_tree(stall);
    TrpBuffer read = describe_tree(trp_find(stage_load(&stage, text), "s"));
    assert_string_equal(read.data, written.data);
    trp_buffer_free(&written);
    trp_buffer_free(&read);
    stage_close(&stage);
}

/* ---- Appending ---- */

static const char tower[] = "<prefab name='Tower' extends='Turret'>"
                            "<set name='tags'><item value='Foe'/></set>"
                            "<set name='prices'><item key='axe' value='1'/></set></prefab>",
                  fort[] = "<prefab name='Fort'><actor id='t' class='Tower'>"
                           "<set name='prices' append='true'><item key='bow' value='2'/></set>"
                           "</actor></prefab>";

TEST(an_append_is_written_as_one_until_an_inherited_item_changes) {
    Stage stage;
    open_with_turret(&stage);
    assert_true(stage_add(&stage, tower, fort));
    TrpScene *scene = stage_load(
        &stage, "<scene><actor id='f' class='Fort'><override target='t'>"
                "<set name='prices' append='true'><item key='cap' value='3'/></set>"
                "<set name='tags' append='true'><item value='Foe'/><item value='Stunned'/></set>"
                "</override></actor></scene>");
    Turret *turret = trp_cast(Turret, trp_find(scene, "f/t"));
    assert_int_equal(turret->prices.count, 3);
    assert_true(trp_map_put(turret, &turret->prices, TRP_STRING("dart"), 4));
    trp_remove_tag(turret, trp_tag(turret, "Stunned"));
    const char *text = stage_write(&stage, scene);
    assert_contains(text, "<set name=\"prices\" append=\"true\">");
    assert_contains(text, "<set name=\"tags\" append=\"true\"/>");
    assert_contains(text, "dart");
    assert_null(strstr(text, "bow"));

    *trp_map_get(turret, &turret->prices, TRP_STRING("axe")) = 9;
    trp_remove_tag(turret, trp_tag(turret, "Foe"));
    text = stage_write(&stage, scene);
    assert_null(strstr(text, "append"));
    const Turret *read = trp_cast(Turret, trp_find(stage_load(&stage, text), "f/t"));
    assert_true(trp_value_equal(trp_type(Prices, read), &read->prices, &turret->prices));
    assert_int_equal(trp_actor_tags(read)->count, 0);
    assert_quiet(stage.probe);
    stage_close(&stage);
}

TEST(a_wrong_append_or_entry_is_an_error_at_its_line) {
    static const struct {
        const char *set;
        TrpCode code;
    } cases[] = {
        {"\n<set name='position' value='1 2 3' append='true'/>", TRP_BAD_VALUE},
        {"\n<set name='prices' append='yes'/>", TRP_BAD_VALUE},
        {"<set name='prices'>\n<item value='1'/></set>", TRP_BAD_VALUE},
        {"<set name='prices' append='true'>\n<item key='axe' value='2'/></set>", TRP_DUPLICATE_SET},
        {"<set name='grudges'>\n<item key='t'/></set>", TRP_BAD_VALUE},
        {"<set name='grudges'><item><set name='key' ref='t'/></item>\n"
         "<item><set name='key' ref='t'/></item></set>",
         TRP_DUPLICATE_SET},
    };
    Stage stage;
    open_with_turret(&stage);
    assert_true(stage_add(&stage, tower));
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "<scene><actor id='t' class='Tower'>%s</actor></scene>",
                 cases[i].set);
        probe_clear(stage.probe);
        assert_null(stage_load(&stage, text));
        assert_reported_at(&stage, cases[i].code, 2);
    }
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_query_and_a_curve_are_read_cloned_and_saved),
        cmocka_unit_test(a_wrong_query_is_an_error_with_its_line_and_matches_nothing),
        cmocka_unit_test(a_curve_goes_between_its_keys_as_each_says),
        cmocka_unit_test(a_smooth_curve_never_overshoots),
        cmocka_unit_test(a_games_type_wins_the_name),
        cmocka_unit_test(a_map_agrees_with_a_plain_list_through_random_changes),
        cmocka_unit_test(references_in_a_map_follow_spawns_clones_and_saves),
        cmocka_unit_test(a_scene_is_written_with_its_maps_and_the_defaults_of_its_structs),
        cmocka_unit_test(an_append_is_written_as_one_until_an_inherited_item_changes),
        cmocka_unit_test(a_wrong_append_or_entry_is_an_error_at_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
