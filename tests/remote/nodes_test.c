/* Every kind of node is added, finished and run with only what the page offers: the palette, the
 * fields that pins are shown with, and wires. editor/tests/nodes.spec.ts follows the same
 * recipes in a browser. */
#include "desk.h"
#include "graph/nodes/kind.h"
#include "remote/play.h"

#define HERO "'file':'Hero.prefab',"

/* A row of node_recipes.json. */
typedef struct Recipe {
    const char *type, *title;
    /* Each is "pin=value" for a field, or "pin<Title" for a node that is dragged out of the pin. */
    json_t *inputs;
    const char *entrance;     /* if not "exec" */
    const char *exit;         /* the exec output that it must leave by, if any */
    const char *shown, *text; /* an output or, after ".", a variable; and what that must show */
} Recipe;

static void add_variable(Desk *desk, const char *name, const char *type, const char *value) {
    ask(desk, "variable.add", HERO "'name':'%s','type':'%s'", name, type);
    ask(desk, "object.set", HERO "'address':'.','property':'%s','value':%s", name, value);
}

static void open_project(Desk *desk) {
    desk_open(desk, FILES("main.scene", "<scene><actor id='h' class='Hero'/></scene>"));
    ask(desk, "file.create", "'kind':'prefab','name':'Base'");
    ask(desk, "dispatcher.set", "'file':'Base.prefab','name':'rang'");
    ask(desk, "function.set", "'file':'Base.prefab','name':'greet'");
    ask(desk, "file.create", "'kind':'prefab','name':'Hero','extends':'Base'");
    add_variable(desk, "count", "int", "'3'");
    add_variable(desk, "list", "int[]", "['4','5']");
    add_variable(desk, "stock", "map(int, int)", "[{'key':'1','value':'7'}]");
    add_variable(desk, "friend", "ref:Actor", "'.'");
    add_variable(desk, "sort", "class:Actor", "'Hero'");
}

/* `node` is NULL, or has the pin that is dragged. */
static const char *add_from_palette(Desk *desk, const char *title, const char *node,
                                    const char *pin, bool is_output) {
    char dragged[128] = "", path[64];
    if (node) {
        snprintf(dragged, sizeof dragged, "'pin':'%s.%s','output':%s,", node, pin,
                 is_output ? "true" : "false");
    }
    json_t *palette = ask(desk, "graph.palette", HERO "%s'search':'%s'", dragged, title);
    snprintf(path, sizeof path, "entries.title=%s.node", title);
    return at(desk, ask(desk, "graph.add", HERO "%s'node':%s", dragged, at(desk, palette, path)),
              "id");
}

static const char *of_node(Desk *desk, const char *id, const char *rest) {
    char path[128];
    snprintf(path, sizeof path, "nodes.id=%s.%s", id, rest);
    return at(desk, ask(desk, "graph.get", "'file':'Hero.prefab'"), path);
}

static void give_input(Desk *desk, const char *id, const char *step) {
    char pin[32], path[64];
    size_t length = strcspn(step, "=<");
    snprintf(pin, sizeof pin, "%.*s", (int)length, step);
    if (step[length] == '<') {
        add_from_palette(desk, step + length + 1, id, pin, false);
        return;
    }
    snprintf(path, sizeof path, "pins.name=%s", pin);
    const char *shown = of_node(desk, id, path);
    assert_true(strstr(shown, "\"zero\"") || strstr(shown, "\"takes_text\":true"));
    ask(desk, "graph.set", HERO "'pin':'%s.%s','value':'%s'", id, pin, step + length + 1);
}

/* A pure node runs only if something uses it, and Equal takes any type. */
static const char *add_user(Desk *desk, const char *id, const char *output) {
    const char *equal = add_from_palette(desk, "Equal", id, output, true);
    return add_from_palette(desk, "Branch", equal, "result", true);
}

static void build(Desk *desk, const Recipe *recipe, const char *id) {
    for (size_t i = 0; i < json_array_size(recipe->inputs); i++) {
        give_input(desk, id, json_string_value(json_array_get(recipe->inputs, i)));
    }
    bool is_pure = !recipe->exit && recipe->shown;
    const char *first = is_pure ? add_user(desk, id, recipe->shown) : id;
    if (strcmp(recipe->type, "event") != 0) {
        add_from_palette(desk, "Event Begin Play", first, recipe->entrance, false);
    }
    if (recipe->exit) {
        give_input(desk, add_from_palette(desk, "Print", id, recipe->exit, true), "text=left");
    }
}

static const char *shown_in_play(Desk *desk, const char *id, const char *shown) {
    char path[128];
    if (*shown == '.') {
        int length = (int)strcspn(shown + 1, ".");
        snprintf(path, sizeof path, "properties.name=%.*s.value%s", length, shown + 1,
                 shown + 1 + length);
        return at(desk, ask(desk, "object.details", "'live':true,'address':'h'"), path);
    }
    snprintf(path, sizeof path, "%s.%s", id, shown);
    json_t *pins = ask(desk, "play.pins", "'file':'Hero.prefab'");
    return trp_json_member(json_object_get(pins, "values"), path, "(none)");
}

static void try_recipe(const Recipe *recipe) {
    Desk desk;
    open_project(&desk);
    const char *id = add_from_palette(&desk, recipe->title, NULL, NULL, false);
    assert_string_equal(of_node(&desk, id, "type"), recipe->type);
    build(&desk, recipe, id);
    assert_string_equal(at(&desk, ask(&desk, "project.problems", ""), "problems"), "[]");

    ask(&desk, "play.start", "'file':'main.scene'");
    ask(&desk, "play.pause", "");
    desk.editor->play->has_news = false; /* or the report would take what ran and was printed */
    trp_editor_poll(desk.editor);
    trp_world_tick(desk.editor->play->session.world, 0.1f);
    json_t *ran = trp_trace_take_ran(desk.editor);
    assert_int_equal(strstr(at(&desk, ran, "*.node"), id) == NULL,
                     trp_node_kind(recipe->type)->is_reroute);
    json_decref(ran);
    if (recipe->exit) {
        assert_contains(at(&desk, desk.editor->play->output, "*"), "left");
    }
    if (recipe->shown) {
        assert_string_equal(shown_in_play(&desk, id, recipe->shown), recipe->text);
    }
    assert_string_equal(at(&desk, desk.editor->play->log.news, ""), "[]");
    desk_close(&desk);
}

TEST(every_kind_of_node_is_added_finished_and_run) {
    json_t *recipes = json_load_file(TESTS_FOLDER "/remote/node_recipes.json", 0, NULL);
    TRP_EACH_NODE_KIND (kind) {
        Recipe recipe = {.type = kind->type, .entrance = "exec"};
        if (json_unpack(json_object_get(recipes, kind->type), "{ss s?o s?s s?s s?s s?s!}", "title",
                        &recipe.title, "inputs", &recipe.inputs, "entrance", &recipe.entrance,
                        "exit", &recipe.exit, "shown", &recipe.shown, "text", &recipe.text) != 0) {
            fail_msg("node_recipes.json needs a recipe for the node type '%s'", kind->type);
        }
        try_recipe(&recipe);
    }
    json_decref(recipes);
}

TEST(the_page_is_told_the_family_of_each_node) {
    static const char *const families[][2] = {
        {"Event Tick", "event"}, {"Cast To Base", "cast"}, {"Cast To Base (pure)", "pure"},
        {"Delay", "flow"},       {"Branch", "flow"},       {"Print", "action"}};
    Desk desk;
    open_project(&desk);
    for (size_t i = 0; i < TRP_COUNT(families); i++) {
        const char *id = add_from_palette(&desk, families[i][0], NULL, NULL, false);
        assert_string_equal(of_node(&desk, id, "family"), families[i][1]);
    }
    desk_close(&desk);
}

TEST(whatever_the_palette_offers_can_be_added) {
    Desk desk;
    open_project(&desk);
    json_t *entries = json_object_get(ask(&desk, "graph.palette", HERO "'search':''"), "entries");
    assert_in_range(json_array_size(entries), 100, 999);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        ask(&desk, "graph.add", HERO "'node':%s", at(&desk, json_array_get(entries, i), "node"));
        ask(&desk, "project.undo", "");
    }
    desk_close(&desk);
}

TEST(a_reroute_goes_into_a_wire_and_takes_its_type) {
    Desk desk;
    open_project(&desk);
    const char *count = add_from_palette(&desk, "Get Count", NULL, NULL, false);
    const char *say = add_from_palette(&desk, "Print", count, "value", true);
    const char *go = add_from_palette(&desk, "Event Begin Play", say, "exec", false);
    const char *const ends[][4] = {{count, "value", "text", "value value"},
                                   {go, "then", "exec", "exec then"}};
    for (size_t i = 0; i < TRP_COUNT(ends); i++) {
        json_t *added =
            ask(&desk, "graph.add", HERO "'node':{'type':'reroute'},'pin':'%s.%s','to':'%s.%s'",
                ends[i][0], ends[i][1], say, ends[i][2]);
        const char *bend = at(&desk, added, "id");
        assert_string_equal(of_node(&desk, bend, "family"), "reroute");
        assert_string_equal(of_node(&desk, bend, "pins.*.name"), ends[i][3]);
        assert_int_equal(strstr(of_node(&desk, bend, "pins"), "\"int\"") != NULL, i == 0);
    }
    json_t *graph = ask(&desk, "graph.get", "'file':'Hero.prefab'");
    assert_int_equal(json_array_size(json_object_get(graph, "wires")), 4);
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(a_class_offers_its_members_and_a_default_shows_on_its_pin) {
    Desk desk;
    open_project(&desk);
    ask(&desk, "function.set",
        HERO "'name':'pay','parameters':[{'name':'coins','type':'int','value':'12'}]");
    assert_refused(&desk, TRP_BAD_VALUE, "function.set",
                   HERO "'name':'pay','parameters':[{'name':'coins','type':'int','value':'x'}]");
    add_variable(&desk, "kind", "class:Hero", "'Hero'");
    const char *kind = add_from_palette(&desk, "Get Kind", NULL, NULL, false);
    const char *pay = add_from_palette(&desk, "Pay", kind, "value", true);
    assert_string_equal(of_node(&desk, pay, "pins.name=target.type.name"), "class:Hero");
    assert_string_equal(of_node(&desk, pay, "pins.name=coins.fallback"), "12");

    /* A default that is not mentioned stays. */
    const char *const steps[][2] = {{"'type':'float'", "12"},
                                    {"'type':'bool','value':'true'", "true"},
                                    {"'type':'bool','value':null", "(none)"}};
    for (size_t i = 0; i < TRP_COUNT(steps); i++) {
        ask(&desk, "function.set", HERO "'name':'pay','parameters':[{'name':'coins',%s}]",
            steps[i][0]);
        assert_string_equal(at(&desk, ask(&desk, "class.get", "'file':'Hero.prefab'"),
                               "functions.name=pay.parameters.name=coins.value"),
                            steps[i][1]);
    }
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(a_switchs_cases_are_wired_and_changed) {
    Desk desk;
    open_project(&desk);
    const char *pick = add_from_palette(&desk, "Switch", NULL, NULL, false);
    const char *say = add_from_palette(&desk, "Print", NULL, NULL, false);
    const char *count = add_from_palette(&desk, "Get Count", NULL, NULL, false);
    assert_string_equal(of_node(&desk, pick, "cases"), "(none)");
    ask(&desk, "graph.wire", HERO "'from':'%s.value','to':'%s.value'", pick, count);
    assert_string_equal(of_node(&desk, pick, "cases.name"), "int");
    assert_contains(at(&desk, ask(&desk, "graph.targets", HERO "'pin':'%s.1'", pick), "pins.*"),
                    say);
    ask(&desk, "graph.wire", HERO "'from':'%s.1','to':'%s.exec'", pick, say);
    ask(&desk, "graph.wire", HERO "'from':'%s.exec','to':'%s.2'", say, pick);
    ask(&desk, "graph.set_case", HERO "'pin':'%s.1','value':'-4'", pick);

    assert_refused(&desk, TRP_BAD_VALUE, "graph.wire", HERO "'from':'%s.x','to':'%s.exec'", pick,
                   say);
    assert_refused(&desk, TRP_BAD_VALUE, "graph.add", HERO "'pin':'%s.x','node':{'type':'print'}",
                   pick);
    assert_refused(&desk, TRP_BAD_VALUE, "graph.set_case", HERO "'pin':'%s.2','value':'x'", pick);
    assert_refused(&desk, TRP_DUPLICATE_NAME, "graph.set_case", HERO "'pin':'%s.2','value':'-4'",
                   pick);
    assert_refused(&desk, TRP_BAD_WIRE, "graph.set_case", HERO "'pin':'%s.2','value':'-04'", pick);
    assert_refused(&desk, TRP_BAD_WIRE, "graph.set_case", HERO "'pin':'%s.-4','value':'02'", pick);
    assert_string_equal(of_node(&desk, pick, "pins.*.name"), "exec value default -4 2");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(a_nodes_type_is_chosen_among_those_that_fit) {
    Desk desk;
    open_project(&desk);
    const char *text = add_from_palette(&desk, "Literal", NULL, NULL, false);
    give_input(&desk, text, "value=5");
    assert_string_equal(of_node(&desk, text, "pins.1.type.name"), "int");
    ask(&desk, "graph.set_type", HERO "'node':'%s','of':'string'", text);
    assert_string_equal(of_node(&desk, text, "pins.1.type.name"), "string");
    ask(&desk, "graph.set_type", HERO "'node':'%s','of':null", text);
    assert_string_equal(of_node(&desk, text, "pins.1.type.name"), "int");

    const char *empty = add_from_palette(&desk, "Make Array", NULL, NULL, false);
    ask(&desk, "graph.set_type", HERO "'node':'%s','of':'ref:Hero'", empty);
    assert_string_equal(of_node(&desk, empty, "pins.name=array.type.name"), "ref:Hero[]");

    const char *least = add_from_palette(&desk, "Min", NULL, NULL, false);
    assert_string_equal(of_node(&desk, least, "types"), "number");
    assert_string_equal(at(&desk, ask(&desk, "choices.types", "'among':'number'"), "types.*"),
                        "int float int64 double");
    assert_refused(&desk, TRP_BAD_NODE, "graph.set_type", HERO "'node':'%s','of':'vec3'", least);
    assert_refused(&desk, TRP_UNKNOWN_CLASS, "graph.set_type", HERO "'node':'%s','of':'x'", text);
    assert_refused(&desk, TRP_BAD_NODE, "graph.set_type", HERO "'node':'%s','of':'int'",
                   add_from_palette(&desk, "Format", NULL, NULL, false));
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(a_value_whose_input_is_gone_is_shown_and_can_be_removed) {
    Desk desk;
    open_project(&desk);
    const char *make = add_from_palette(&desk, "Make", NULL, NULL, false);
    give_input(&desk, make, "z=3");
    ask(&desk, "graph.set_type", HERO "'node':'%s','of':'vec2'", make);
    assert_string_equal(of_node(&desk, make, "pins.name=z.value"), "3");
    assert_string_equal(of_node(&desk, make, "problems.*.pin"), "z");
    ask(&desk, "graph.set", HERO "'pin':'%s.z','value':null", make);
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(nodes_without_a_type_of_their_own_are_offered_for_a_dragged_pin) {
    Desk desk;
    open_project(&desk);
    const char *set = add_from_palette(&desk, "Set List", NULL, NULL, false);
    add_from_palette(&desk, "Make Array int", set, "value", false);
    const char *wait = add_from_palette(&desk, "Delay", NULL, NULL, false);
    add_from_palette(&desk, "Literal double", wait, "seconds", false);
    const char *each = add_from_palette(&desk, "For Each", NULL, NULL, false);
    give_input(&desk, add_from_palette(&desk, "Make Array", each, "array", false), "item_0=a");
    const char *sort = add_from_palette(&desk, "Get Sort", NULL, NULL, false);
    const char *spawn = add_from_palette(&desk, "Spawn", sort, "value", true);
    assert_string_equal(of_node(&desk, spawn, "pins.name=result.type.name"), "ref:Actor");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

/* The wire that the last edit added. */
static const char *last_wire_end(Desk *desk) {
    json_t *wires = json_object_get(ask(desk, "graph.get", "'file':'Hero.prefab'"), "wires");
    return strchr(at(desk, json_array_get(wires, json_array_size(wires) - 1), "to"), '.');
}

TEST(a_pin_offers_the_functions_of_interfaces) {
    Desk desk;
    desk_open(
        &desk,
        FILES("Usable.interface",
              "<interface name='Usable'><function name='use'>"
              "<parameter name='by' type='ref:Object'/></function></interface>",
              "Shop.interface",
              "<interface name='Shop' extends='Usable'><function name='close'/></interface>",
              "Hero.prefab",
              "<prefab name='Hero'><implements name='Shop'/><var name='shop' type='ref:Shop'/>"
              "<var name='any' type='ref:Actor'/><graph><node id='me' type='self'/>"
              "<node id='shop' type='get' name='shop'/><node id='any' type='get' name='any'/>"
              "<node id='a' type='event' name='use'/><node id='b' type='event' name='close'/>"
              "</graph></prefab>"));
    static const char *const cases[][3] = {{"shop", "Close", ".target"},
                                           {"shop", "Use", ".target"},
                                           {"me", "Use", ".target"},
                                           {"any", "Close", ".target"},
                                           {"any", "Use", ".by"}};
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        add_from_palette(&desk, cases[i][1], cases[i][0], "value", true);
        assert_string_equal(last_wire_end(&desk), cases[i][2]);
    }
    json_t *palette = ask(&desk, "graph.palette", HERO "'pin':'shop.value','search':'close'");
    assert_string_equal(at(&desk, palette, "entries.*.title"),
                        "Close Set Timer Close Clear Timer Close Timer Remaining Close");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

TEST(graphs_are_added_under_a_good_name_and_removed) {
    Desk desk;
    desk_open(&desk, FILES("Hero.prefab", "<prefab name='Hero'/>", "Old.prefab",
                           "<prefab name='Old'><graph name='My Graph'/></prefab>"));
    assert_refused(&desk, TRP_BAD_DECLARATION, "graph.create", HERO "'name':'My Graph'");
    assert_refused(&desk, TRP_BAD_DECLARATION, "graph.create", HERO "'name':''");
    assert_refused(&desk, TRP_BAD_DECLARATION, "graph.add",
                   HERO "'graph':'My Graph','node':{'type':'print'}");
    assert_refused(&desk, TRP_BAD_DECLARATION, "graph.comment", HERO "'graph':'a.b'");
    assert_int_equal(trp_editor_unsaved(desk.editor), 0);

    ask(&desk, "graph.create", HERO "'name':'combat'");
    assert_refused(&desk, TRP_DUPLICATE_NAME, "graph.create", HERO "'name':'combat'");
    ask(&desk, "graph.add", HERO "'graph':'combat','node':{'type':'event','name':'tick'}");
    const char *whole = text_of(&desk, "Hero.prefab");
    ask(&desk, "graph.delete", HERO "'name':'combat'");
    assert_null(strstr(text_of(&desk, "Hero.prefab"), "graph"));
    assert_refused(&desk, TRP_BAD_NODE, "graph.delete", HERO "'name':'combat'");
    ask(&desk, "project.undo", "");
    assert_string_equal(text_of(&desk, "Hero.prefab"), whole);

    ask(&desk, "graph.delete", "'file':'Old.prefab','name':'My Graph'");
    assert_saved_project_is_sound(&desk);
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_node_is_added_finished_and_run),
        cmocka_unit_test(the_page_is_told_the_family_of_each_node),
        cmocka_unit_test(whatever_the_palette_offers_can_be_added),
        cmocka_unit_test(a_reroute_goes_into_a_wire_and_takes_its_type),
        cmocka_unit_test(a_class_offers_its_members_and_a_default_shows_on_its_pin),
        cmocka_unit_test(a_switchs_cases_are_wired_and_changed),
        cmocka_unit_test(a_nodes_type_is_chosen_among_those_that_fit),
        cmocka_unit_test(a_value_whose_input_is_gone_is_shown_and_can_be_removed),
        cmocka_unit_test(nodes_without_a_type_of_their_own_are_offered_for_a_dragged_pin),
        cmocka_unit_test(a_pin_offers_the_functions_of_interfaces),
        cmocka_unit_test(graphs_are_added_under_a_good_name_and_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
