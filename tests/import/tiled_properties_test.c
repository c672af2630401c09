/* Tiled's classes and custom properties, matched against a project. */
#include "tiled_level.h"

#define OBJECT(id, type, properties) \
    "<object id='" id "' type='" type "'><properties>" properties "</properties></object>"
#define NESTED(name, members) \
    "<property name='" name "' type='class'><properties>" members "</properties></property>"

typedef struct Stop {
    TrpActorRef place;
    float wait;
} Stop;
TRP_DEFINE_STRUCT(Stop, TRP_PROPERTY(Stop, place), TRP_PROPERTY(Stop, wait));

typedef struct Leg {
    Stop to;
} Leg;
TRP_DEFINE_STRUCT(Leg, TRP_PROPERTY_OF(Leg, to, Stop));

TRP_CLASS(Guard, TrpActor);
struct Guard {
    TRP_EXTENDS(Guard, TrpActor);
    int health;
    bool alert;
    TrpString greeting;
    GuardRef friend;
    TrpActorClass drops;
    Stop home;
    TRP_ARRAY(Leg) route;
};
TRP_DEFINE(Guard,
    TRP_PROPERTIES(TRP_PROPERTY(Guard, health, .was = "hp"),
                   TRP_PROPERTY(Guard, alert),
                   TRP_PROPERTY(Guard, greeting),
                   TRP_PROPERTY_OF(Guard, friend, GuardRef),
                   TRP_PROPERTY_OF(Guard, drops, TrpActorClass),
                   TRP_PROPERTY_OF(Guard, home, Stop),
                   TRP_ARRAY_OF(Guard, route, Leg)));

static void start_with_guards(Level *level) {
    level_start(level);
    assert_true(trp_register(Guard, level->registry));
    level_declare(level, "<tags><tag name='Team.Red'/><tag name='Fast'/></tags>");
}

/* clang-format off */
static const char guard_map[] = OBJECTS(
    OBJECT("1", "Guard",
        "<property name='hp' type='int' value='40'/>"
        "<property name='alert' type='bool' value='true'/>"
        "<property name='greeting'>Halt!\nWho goes?</property>"
        "<property name='friend' type='object' value='2'/>"
        "<property name='drops' value='Pawn'/>"
        "<property name='tags' value='Team.Red , Fast'/>"
        "<property name='rotation' type='float' value='9'/>"
        NESTED("home",
            "<property name='place' type='object' value='3'/>"
            "<property name='cosy' type='bool' value='true'/>")
        "<property name='route' type='list'><item type='class'><properties>"
            NESTED("to",
                "<property name='place' type='object' value='2'/>"
                "<property name='wait' type='float' value='1.5'/>")
        "</properties></item><item type='class'/></property>")
    "<object id='2' class='Guard'/><object id='3' type='Hut'/>");

static const char entries_map[] = OBJECTS(
    OBJECT("1", "Sign",
        "<property name='empty' value=''/>"
        "<property name='count' type='int' value='-7'/>"
        "<property name='ratio' type='float' value='0.1'/>"
        "<property name='lit' type='bool' value='true'/>"
        "<property name='tint' type='color' value='#80ff0000'/>"
        "<property name='script' type='file' value='../scripts/a.lua'/>"
        "<property name='page' type='file' value='ext:page'/>"
        "<property name='nobody' type='object' value='0'/>"
        "<property name='Marker' type='class' propertytype='game::Marker'/>"
        NESTED("TriggerZone", NESTED("Teleport", "<property name='0' type='object' value='2'/>"))
        "<property name='list' type='list'><item value='a'/>"
            "<item type='list'><item type='int' value='5'/></item><item value='z'/></property>")
    "<object id='2'/>");

static const char misfit_map[] = OBJECTS(
    OBJECT("1", "Guard",
        "\n<property name='health' type='float' value='1.5'/>"
        "<property name='friend' type='object' value='2'/>"
        "<property name='drops' value='Mesh'/>"
        "<property name='tags' value='Fast,Unheard'/>"
        "<property name='home' value='north'/>"
        "<property name='route' type='list'><item type='int' value='1'/></property>")
    OBJECT("2", "Mesh", "<property name='lost' type='object' value='99'/>")
    OBJECT("3", "Guard",
        "<property name='hp' type='int' value='1'/><property name='health' type='int' value='2'/>"));
/* clang-format on */

TEST(what_the_class_has_is_set_on_it) {
    Level level;
    start_with_guards(&level);
    level_load_quietly(&level, guard_map);
    Guard *guard = trp_cast(Guard, level_actor(&level, "o1"));
    assert_true(guard->health == 40 && guard->alert);
    assert_string_equal(trp_text(guard->greeting), "Halt!\nWho goes?");
    assert_ptr_equal(trp_get(guard, guard->friend), level_actor(&level, "o2"));
    assert_string_equal(trp_class_name(guard->drops.cls), "Pawn");
    assert_true(trp_has_tag(guard, trp_tag(guard, "Team")) &&
                trp_has_tag(guard, trp_tag(guard, "Fast")));
    assert_ptr_equal(trp_get(guard, guard->home.place), level_actor(&level, "o3"));
    assert_true(guard->route.count == 2 && guard->route.items[0].to.wait == 1.5f);
    assert_ptr_equal(trp_get(guard, guard->route.items[0].to.place), level_actor(&level, "o2"));

    assert_int_equal(trp_component(TrpProperties, guard)->entries.count, 2);
    assert_true(level_entry(&level, "o1", "home/cosy")->flag);
    assert_true(level_entry(&level, "o1", "rotation")->number == 9);
    assert_null(trp_component(TrpProperties, level_actor(&level, "o2")));
    assert_string_equal(
        trp_text(trp_component(TrpTiledObject, level_actor(&level, "o3"))->class_name), "Hut");
    level_end(&level);
}

TEST(the_rest_become_typed_entries) {
    static const struct {
        const char *name;
        TrpEntryType type;
        const char *text;
        double number;
    } expected[] = {{"empty", TRP_ENTRY_STRING, "", 0},
                    {"count", TRP_ENTRY_INT, "", -7},
                    {"ratio", TRP_ENTRY_FLOAT, "", 0.1},
                    {"lit", TRP_ENTRY_BOOL, "", 0},
                    {"tint", TRP_ENTRY_COLOR, "#80ff0000", 0},
                    {"script", TRP_ENTRY_FILE, "scripts/a.lua", 0},
                    {"page", TRP_ENTRY_FILE, "ext:page", 0},
                    {"nobody", TRP_ENTRY_OBJECT, "", 0},
                    {"Marker", TRP_ENTRY_CLASS, "", 0},
                    {"TriggerZone", TRP_ENTRY_CLASS, "", 0},
                    {"TriggerZone/Teleport", TRP_ENTRY_CLASS, "", 0},
                    {"TriggerZone/Teleport/0", TRP_ENTRY_OBJECT, "", 2},
                    {"list", TRP_ENTRY_LIST, "", 3},
                    {"list/0", TRP_ENTRY_STRING, "a", 0},
                    {"list/1", TRP_ENTRY_LIST, "", 1},
                    {"list/1/0", TRP_ENTRY_INT, "", 5},
                    {"list/2", TRP_ENTRY_STRING, "z", 0}};
    Level level;
    level_start(&level);
    level_load_quietly(&level, entries_map);
    const TrpProperties *properties = trp_component(TrpProperties, level_actor(&level, "o1"));
    assert_int_equal(properties->entries.count, TRP_COUNT(expected));
    for (size_t i = 0; i < TRP_COUNT(expected); i++) {
        const TrpPropertyEntry *entry = &properties->entries.items[i];
        assert_string_equal(trp_text(entry->name), expected[i].name);
        assert_int_equal(entry->type, expected[i].type);
        assert_string_equal(trp_text(entry->text), expected[i].text);
        assert_true(entry->number == expected[i].number);
        assert_int_equal(entry->flag, entry->type == TRP_ENTRY_BOOL);
    }
    assert_string_equal(trp_text(level_entry(&level, "o1", "Marker")->custom_type), "game::Marker");

    /* Like any reference, an entry's leads into the copy that holds it. */
    TrpActor *copy = trp_clone(level.root, NULL);
    const TrpPropertyEntry *entry =
        trp_custom_property(trp_cast(TrpActor, trp_find(copy, "o1")), "TriggerZone/Teleport/0");
    assert_ptr_equal(trp_get(copy, entry->object), trp_find(copy, "o2"));
    level_end(&level);
}

TEST(what_does_not_fit_is_warned_of_and_kept) {
    Level level;
    start_with_guards(&level);
    assert_true(level_load(&level, misfit_map));
    assert_int_equal(assert_reported(&level.probe, TRP_BAD_VALUE)->line, 2);
    assert_reported(&level.probe, TRP_NOT_SPAWNABLE);
    assert_reported(&level.probe, TRP_UNKNOWN_ADDRESS);
    assert_int_equal(level.probe.warnings, 9);
    assert_int_equal(level.probe.errors, 0);
    Guard *guard = trp_cast(Guard, level_actor(&level, "o1"));
    assert_true(!guard->health && !guard->route.count && !trp_actor_tags(guard)->count);
    assert_int_equal(trp_component(TrpProperties, guard)->entries.count, 7);
    assert_ptr_equal(trp_get(guard, level_entry(&level, "o1", "friend")->object),
                     level_actor(&level, "o2"));
    assert_true(level_entry(&level, "o2", "lost")->number == 99);
    assert_true(level_entry(&level, "o3", "health")->number == 2);
    level_end(&level);
}

TEST(a_map_never_places_itself) {
    Level level;
    level_start(&level);
    level_declare(&level, "<prefab name='level' extends='Actor'/>");
    level_declare(&level,
                  "<prefab name='Box' extends='Actor'><actor id='a' class='level'/></prefab>");
    const char *path = scratch_write(&level.scratch, "level.tmx", OBJECTS("<object type='Box'/>"));
    TrpDocument *prefab = trp_import_tiled(
        path, level.registry, &(TrpImportOptions){.files = probe_file_options(&level.probe)});
    assert_reported(&level.probe, TRP_NOT_SPAWNABLE);
    TrpElement *layer = trp_element_child(trp_document_root(prefab), "actor");
    assert_string_equal(trp_element_get(trp_element_child(layer, "actor"), "class"), "Actor");
    trp_document_free(prefab);
    level_end(&level);
}

TEST(a_damaged_property_is_refused) {
    expect_refusal(OBJECTS(OBJECT("1", "", "\n<property name='a' type='int' value='x'/>")),
                   TRP_BAD_IMPORT, 2);
    expect_refusal(OBJECTS(OBJECT("1", "", "\n<property name='a' type='vector'/>")), TRP_BAD_IMPORT,
                   2);
    expect_refusal(OBJECTS(OBJECT("1", "", "\n<property value='x'/>")), TRP_BAD_IMPORT, 2);

    TrpBuffer map = {0};
    trp_buffer_append_text(&map, "<map><properties>\n<property name='a' type='list'>");
    for (int i = 0; i < 2 * TRP_MAX_ENTRY_NAME; i++) {
        trp_buffer_append_text(&map, i < TRP_MAX_ENTRY_NAME ? "<item type='list'>" : "</item>");
    }
    trp_buffer_append_text(&map, "</property></properties></map>");
    expect_refusal(map.data, TRP_LIMIT_EXCEEDED, 2);
    trp_buffer_free(&map);
}

static bool import_guards(Probe *probe) {
    Level level;
    start_with_guards(&level);
    TrpDocument *prefab =
        trp_import_tiled(scratch_write(&level.scratch, "level.tmx", guard_map), level.registry,
                         &(TrpImportOptions){.files = probe_file_options(probe)});
    trp_document_free(prefab);
    level_end(&level);
    return prefab != NULL;
}

TEST(running_out_of_memory_leaks_nothing) {
    fail_each_allocation(import_guards);
}

#define TAGGED "<property name='tags' value='Fast'/><property name='enabled' value='false'/>"

TEST(tags_reach_what_has_no_class) {
    Level level;
    start_with_guards(&level);
    level_load_quietly(&level, OBJECTS("<properties>" TAGGED "</properties>" OBJECT("1", "", TAGGED)
                                           OBJECT("2", "Hut", TAGGED)));
    const char *const ids[] = {"l1", "o1", "o2"};
    for (size_t i = 0; i < TRP_COUNT(ids); i++) {
        TrpActor *actor = level_actor(&level, ids[i]);
        assert_true(trp_has_tag(actor, trp_tag(actor, "Fast")) && trp_is_active(actor));
        assert_non_null(trp_custom_property(actor, "enabled"));
    }
    level_end(&level);
}

TEST(a_misspelt_property_gets_one_hint) {
    static const char *const cases[][2] = {
        {OBJECTS(OBJECT("1", "Guard", "<property name='helth'/>")
                     OBJECT("2", "Guard", "<property name='helth'/><property name='mood'/>")),
         "'health'"},
        {OBJECTS(OBJECT("1", "Guard", NESTED("home", "<property name='wiat'/>"))), "'wait'"},
        {OBJECTS(OBJECT("1", "", "<property name='Tags'/><property name='scal'/>")), "'tags'"}};
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Level level;
        start_with_guards(&level);
        level_load_quietly(&level, cases[i][0]);
        assert_int_equal(level.probe.count, 1);
        assert_contains(assert_reported(&level.probe, TRP_UNKNOWN_PROPERTY)->message, cases[i][1]);
        level_end(&level);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(what_the_class_has_is_set_on_it),
                                       cmocka_unit_test(the_rest_become_typed_entries),
                                       cmocka_unit_test(what_does_not_fit_is_warned_of_and_kept),
                                       cmocka_unit_test(a_map_never_places_itself),
                                       cmocka_unit_test(a_damaged_property_is_refused),
                                       cmocka_unit_test(tags_reach_what_has_no_class),
                                       cmocka_unit_test(a_misspelt_property_gets_one_hint),
                                       cmocka_unit_test(running_out_of_memory_leaks_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
