/* Structs, enums, maps and appended arrays from files, through patches to those files. */
#include "saves/patched.h"

#include <stdio.h>

static const char mood[] = "<enum name='Mood'><member name='Calm'/><member name='Cross'/></enum>",
                  line[] = "<struct name='Line'><var name='who' type='string' value='Ann'/>"
                           "<var name='mood' type='Mood' value='Cross'/>"
                           "<var name='pause' type='int' value='2'/></struct>",
                  talker[] = "<prefab name='Talker'><var name='first' type='Line'/>"
                             "<var name='lines' type='Line[]'/>"
                             "<var name='by_mood' type='map(Mood, Line)'/></prefab>",
                  scene[] = "<scene><actor id='t' class='Talker'/></scene>";

static void *at(const TrpWorld *world, const char *name, const TrpType **type) {
    TrpObject *object = trp_find(trp_scene_current(world), "t");
    const TrpProperty *property = trp_class_property(trp_class_of(TrpObject, object).cls, name);
    *type = property->type;
    return trp_property_at(object, property);
}

static void add_value(const TrpWorld *world, const TrpType *type, const void *value,
                      TrpBuffer *text) {
    if (trp_type_has_text(type)) {
        trp_value_write(trp_registry(world), type, value, text);
        return;
    }
    trp_buffer_append_text(text, "(");
    TRP_EACH_PART (part, type, value) {
        trp_buffer_append_text(text, part.index ? " " : "");
        add_value(world, part.type, part.value, text);
    }
    trp_buffer_append_text(text, ")");
}

static void assert_value(const TrpWorld *world, const char *name, const char *expected) {
    const TrpType *type;
    const void *value = at(world, name, &type);
    TrpBuffer text = {0};
    add_value(world, type, value, &text);
    assert_string_equal(trp_buffer_text(&text), expected);
    trp_buffer_free(&text);
}

/* Gives the talker the values that a scene's <set>s would, but as changes made in play. */
static void play(Patched *game, const char *sets) {
    TrpBuffer text = {0};
    trp_buffer_format(&text, "<scene><actor id='t' class='Talker'>%s</actor></scene>", sets);
    TrpWorld *other = trp_world_create(game->stage.registry, NULL);
    assert_non_null(trp_scene_load_source(other, (TrpSource){"play.scene", text.data, 0}));
    TrpObject *object = trp_find(trp_scene_current(game->world), "t");
    const TrpClass *cls = trp_class_of(TrpObject, object).cls;
    const TrpType *layout = trp_class_layout(cls), *type;
    for (uint32_t i = 0; i < layout->count; i++) {
        const TrpProperty *property = layout->members[i];
        assert_true(property->owner != cls ||
                    trp_property_set(object, property, at(other, property->name, &type)));
    }
    trp_world_destroy(other);
    trp_buffer_free(&text);
}

static void start_talker(Patched *game) {
    patched_start(game, "Mood.enum", mood, "Line.struct", line, "Talker.prefab", talker, "l.scene",
                  scene);
    assert_value(game->world, "first", "(Ann Cross 2)");
    play(game,
         "<set name='first.mood' value='Calm'/>"
         "<set name='lines'><item><set name='mood' value='Calm'/><set name='pause' value='0'/>"
         "</item><item><set name='who' value='Bo'/></item></set>"
         "<set name='by_mood'><item key='Cross'><set name='who' value='Cy'/></item>"
         "<item key='Calm'/></set>");
}

static void look_as_played(TrpWorld *world) {
    assert_value(world, "first", "(Ann Calm 2)");
    assert_value(world, "lines", "((Ann Calm 0) (Bo Cross 2))");
    assert_value(world, "by_mood", "((Cross (Cy Cross 2)) (Calm (Ann Cross 2)))");
}

static void look_renamed(TrpWorld *world) {
    assert_value(world, "first", "(9 Calm Al 2.5)");
    assert_value(world, "lines", "((9 Calm Ann 0) (9 Angry Bo 2))");
    assert_value(world, "by_mood", "((Angry (9 Angry Cy 2)) (Calm (9 Angry Ann 2)))");
}

TEST(values_follow_new_names_orders_fields_and_defaults) {
    Patched game;
    start_talker(&game);
    look_as_played(game.world);
    patched_apply(&game, look_renamed, "Mood.enum",
                  "<enum name='Temper' was='Mood'><member name='Sad'/>"
                  "<member name='Angry' was='Irate Cross'/><member name='Calm'/></enum>",
                  "Line.struct",
                  "<struct name='Speech' was='Line'><var name='volume' type='int' value='9'/>"
                  "<var name='mood' type='Temper' value='Angry'/>"
                  "<var name='speaker' type='string' value='Al' was='who'/>"
                  "<var name='pause' type='float' value='2.5'/></struct>");
    assert_quiet(game.stage.probe);
    patched_stop(&game);
}

static void look_reduced(TrpWorld *world) {
    assert_value(world, "first", "(Cross 2)");
    assert_value(world, "by_mood", "((Cross (Cross 2)))");
}

static void look_restored(TrpWorld *world) {
    assert_value(world, "first", "(Ann Calm 2)");
    assert_value(world, "lines", "((Ann Calm 0) (Bo Cross 2))");
    assert_value(world, "by_mood", "((Cross (Cy Cross 5)) (Calm (Ann Cross 2)))");
}

TEST(a_field_or_a_member_that_goes_and_comes_back_loses_nothing) {
    static const char shorter[] = "<struct name='Line'><var name='mood' type='Mood'/>"
                                  "<var name='pause' type='int' value='2'/></struct>";
    Patched game;
    start_talker(&game);
    patched_apply(&game, look_reduced, "Mood.enum",
                  "<enum name='Mood'><member name='Cross'/></enum>", "Line.struct", shorter);
    const TrpType *type;
    const TrpArray *map = at(game.world, "by_mood", &type);
    const TrpProperty *held = trp_type_member(type->item, "value");
    *(int *)((char *)map->items + held->offset + trp_type_member(held->type, "pause")->offset) = 5;
    patched_apply(&game, look_restored, "Mood.enum", mood, "Line.struct", line);
    patched_stop(&game);
}

static void look_without_calm(TrpWorld *world) {
    assert_value(world, "moods", "(Cross Cross)");
    assert_value(world, "of", "((b Cross))");
    assert_value(world, "written", "(Cross)");
}

static void look_with_calm(TrpWorld *world) {
    assert_value(world, "moods", "(Cross Calm)");
    assert_value(world, "of", "((a Calm) (b Cross))");
    assert_value(world, "written", "(Calm Cross)");
}

TEST(no_other_member_stands_in_for_an_item_that_is_gone) {
    static const char moody[] =
        "<prefab name='Talker'><var name='moods' type='Mood[]'/>"
        "<var name='of' type='map(string, Mood)'/><var name='written' type='Mood[]'>"
        "<item value='Calm'/><item value='Cross'/></var></prefab>";
    Patched game;
    patched_start(&game, "Mood.enum", mood, "l.scene", scene, "Talker.prefab", moody);
    play(&game,
         "<set name='moods'><item value='Cross'/><item value='Calm'/><item value='Cross'/>"
         "</set><set name='of'><item key='a' value='Calm'/><item key='b' value='Cross'/></set>");
    patched_apply(&game, look_without_calm, "Mood.enum",
                  "<enum name='Mood'><member name='Cross'/></enum>");
    const TrpType *type;
    ((TrpArray *)at(game.world, "moods", &type))->count--;
    patched_apply(&game, look_with_calm, "Mood.enum", mood);
    patched_stop(&game);
}

TEST(a_reload_that_fails_or_changes_nothing_keeps_the_types) {
    Patched game;
    start_talker(&game);
    TrpRegistry *registry = game.stage.registry;
    const TrpType *before = trp_type_named(registry, "Line", TRP_ERROR, (TrpLocation){0});
    scratch_write(
        &game.scratch, "Line.struct",
        "<struct name='Line'><var name='who' type='string' value='Zed'/>"
        "<var name='mood' type='Mood'/><var name='pause' type='int' value='x'/></struct>");
    assert_false(trp_project_reload(registry, NULL, 0));
    play(&game, "<set name='lines'><item/></set>");
    assert_value(game.world, "lines", "((Ann Cross 2))");

    /* Its file is gone, and objects still hold it. */
    assert_int_equal(remove(scratch_path(&game.scratch, "Line.struct")), 0);
    scratch_write(&game.scratch, "Other.prefab", "<prefab name='Other'/>");
    assert_true(trp_project_reload(registry, NULL, 0));
    assert_ptr_equal(trp_type_named(registry, "Line", TRP_ERROR, (TrpLocation){0}), before);
    assert_value(game.world, "lines", "((Ann Cross 2))");
    patched_stop(&game);
}

TEST(types_are_defined_at_run_time_and_outlast_a_reload) {
    Patched game;
    start_talker(&game);
    TrpMemberDefinition members[] = {{.name = "Low"}, {"High", .was = "Top"}};
    TrpVariable fields[] = {{"level", "Level", .value.text = "Top"}, {"line", .type = "Line"}};
    TrpVariable variables[] = {{"cue", .type = "Cue"}};
    TrpDefinition definitions[] = {
        {"Stage", .variables = TRP_ITEMS(variables)},
        {"Cue", .is_struct = true, .variables = TRP_ITEMS(fields)},
        {"Level", .is_enum = true, .members = TRP_ITEMS(members)},
    };
    assert_true(trp_define_classes(game.stage.registry, definitions, TRP_COUNT(definitions)));
    TrpActor *stage = spawn_named(game.world, "Stage", NULL);
    TrpActorRef ref = trp_ref(TrpActor, stage);
    assert_int_equal(trp_read(int, stage, "cue.line.pause"), 2);
    scratch_write(&game.scratch, "Line.struct",
                  "<struct name='Line'><var name='pause' type='int' value='6'/></struct>");
    assert_true(trp_project_reload(game.stage.registry, NULL, 0));
    assert_int_equal(trp_read(int, trp_get(game.world, ref), "cue.line.pause"), 6);
    patched_stop(&game);
}

static void look_appended(TrpWorld *world) {
    assert_value(world, "loot", "(Rope Coin Gem Key)");
}

TEST(an_append_follows_its_base) {
    Patched game;
    patched_start(&game, "Chest.prefab",
                  "<prefab name='Chest'><var name='loot' type='string[]'><item value='Coin'/></var>"
                  "</prefab>",
                  "Rich.prefab",
                  "<prefab name='Rich' extends='Chest'>"
                  "<set name='loot' append='true'><item value='Gem'/></set></prefab>",
                  "l.scene",
                  "<scene><actor id='t' class='Rich'>"
                  "<set name='loot' append='TRUE'><item value='Key'/></set></actor></scene>");
    assert_value(game.world, "loot", "(Coin Gem Key)");
    patched_apply(&game, look_appended, "Chest.prefab",
                  "<prefab name='Chest'><var name='loot' type='string[]'><item value='Rope'/>"
                  "<item value='Coin'/></var></prefab>");
    patched_stop(&game);
}

TEST(a_wrong_type_is_an_error_at_its_line) {
    static const struct {
        const char *first, *second;
        TrpCode code;
    } cases[] = {
        {"<struct name='A'>\n<var name='a' type='A'/></struct>", NULL, TRP_CYCLE},
        {"<struct name='A' was='Old'>\n<var name='a' type='Old[]'/></struct>", NULL, TRP_CYCLE},
        {"<struct name='A'><var name='b' type='B'/></struct>",
         "<struct name='B'>\n<var name='a' type='map(int, A)'/></struct>", TRP_CYCLE},
        {"<struct name='A'><var name='a' type='int'/>\n<var name='a' type='int'/></struct>", NULL,
         TRP_DUPLICATE_NAME},
        {"<enum name='A'><member name='a'/>\n<member name='a'/></enum>", NULL, TRP_DUPLICATE_NAME},
        {"<enum name='A'><member name='a' was='x'/>\n<member name='b' was='y x'/></enum>", NULL,
         TRP_DUPLICATE_NAME},
        {"<struct name='A'><var name='a' type='int' was='x'/>\n<var name='b' type='int' "
         "was='x'/></struct>",
         NULL, TRP_DUPLICATE_NAME},
        {"<enum name='A'>\n<member name='a b'/></enum>", NULL, TRP_BAD_DECLARATION},
        {"\n<enum name='float'/>", NULL, TRP_DUPLICATE_NAME},
        {"<enum name='A'/>", "\n<struct name='A'/>", TRP_DUPLICATE_NAME},
        {"<struct name='A'>\n<var name='a' type='int' value='x'/></struct>", NULL, TRP_BAD_VALUE},
        {"<struct name='A'>\n<var name='a' type='map(float, int)'/></struct>", NULL,
         TRP_BAD_DECLARATION},
        {"<struct name='A'><var name='a' type='map(int, int)'><item key='1'/>\n<item key='01'/>"
         "</var></struct>",
         NULL, TRP_DUPLICATE_SET},
    };
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Stage stage;
        assert_true(stage_open(&stage, NULL));
        assert_false(stage_add(&stage, cases[i].first, cases[i].second));
        assert_reported_at(&stage, cases[i].code, 2);
        assert_int_equal(stage.probe->errors, 1);
        assert_true(stage_add(&stage, "<struct name='A'/>", "<struct name='query'/>"));
        stage_close(&stage);
    }
}

static bool declare_and_spawn(Probe *probe) {
    Stage stage;
    bool done = stage_open(&stage, probe) && stage_add(&stage, mood, line, talker) &&
                stage_load(&stage, "<scene><actor id='t' class='Talker'><set name='by_mood'>"
                                   "<item key='Calm'/></set></actor></scene>");
    stage_close(&stage);
    return done;
}

TEST(running_out_of_memory_is_reported_and_leaks_nothing) {
    fail_each_allocation(declare_and_spawn);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_follow_new_names_orders_fields_and_defaults),
        cmocka_unit_test(a_field_or_a_member_that_goes_and_comes_back_loses_nothing),
        cmocka_unit_test(no_other_member_stands_in_for_an_item_that_is_gone),
        cmocka_unit_test(a_reload_that_fails_or_changes_nothing_keeps_the_types),
        cmocka_unit_test(types_are_defined_at_run_time_and_outlast_a_reload),
        cmocka_unit_test(an_append_follows_its_base),
        cmocka_unit_test(a_wrong_type_is_an_error_at_its_line),
        cmocka_unit_test(running_out_of_memory_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
