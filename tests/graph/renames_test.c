/* Former names in graphs, C tables, saves and reloads; and waiting calls whose code changes. */
#include "graph/game.h"

#include <stdio.h>

/* clang-format off */

/* ---- A patch, by a load and by a reload ---- */

/* Plays `before` for two frames, and `after` for ten. Both ways must print what is expected. */
static void patch(const char *before, const char *after, const char *expected, size_t warnings) {
    Game game, loaded;
    TrpBuffer save = {0};
    assert_true(game_open(&game, NULL, NULL));
    assert_non_null(game_spawn(&game, before));
    game_tick(&game, 2, 0.1f);
    assert_true(trp_world_save_text(game.world, &save));
    trp_buffer_truncate(&game.output, 0);
    assert_true(trp_project_reload_sources(game.registry, &(TrpSource){"Main.prefab", after, 0}, 1));
    game_tick(&game, 10, 0.1f);
    assert_string_equal(trp_buffer_text(&game.output), expected);
    assert_int_equal(game.probe->errors, 0);
    game_close(&game);

    assert_true(game_open(&loaded, NULL, NULL));
    assert_true(trp_project_add(loaded.registry, &(TrpSource){"Main.prefab", after, 0}, 1));
    assert_true(game_load(&loaded, &save));
    game_tick(&loaded, 10, 0.1f);
    assert_string_equal(trp_buffer_text(&loaded.output), expected);
    assert_int_equal(loaded.probe->errors, 0);
    assert_int_equal(loaded.probe->warnings, warnings);
    game_close(&loaded);
    trp_buffer_free(&save);
}

#define TIMER \
    EVENT("b", "begin_play") "<node id='t' type='set_timer' name='explode'>" \
    SET("seconds", "0.45") "</node>" WIRE("b.then", "t.exec")

TEST(a_timer_follows_its_function_and_a_present_name_beats_a_former_one) {
    const char *before = MAIN("<function name='explode'/><graph>" TIMER "</graph>");
    patch(before,
          MAIN("<function name='detonate' was='pop explode'/><graph>" TIMER
               EVENT("x", "explode") SAY("p", "x.then", "bang") "</graph>"),
          "5: bang\n", 0);
    patch(before,
          MAIN("<function name='detonate' was='explode'/><function name='explode'/><graph>"
               EVENT("x", "detonate") SAY("p", "x.then", "former")
               EVENT("y", "explode") SAY("q", "y.then", "present") "</graph>"),
          "5: present\n", 0);
}

TEST(bindings_and_handlers_follow_their_functions) {
    patch(MAIN("<dispatcher name='rang'/><event name='hear'/><event name='see'/><graph>"
               EVENT("b", "begin_play") "<node id='me' type='self'/>"
               "<node id='on' type='bind' name='rang' function='hear'/>"
               "<node id='h' type='call' name='add_extension_handler'>"
               SET("actor_class", "Fighter") SET("function", "see") "</node>"
               WIRE("me.value", "h.listener") WIRE("b.then", "on.exec") WIRE("on.then", "h.exec")
               "</graph>"),
          MAIN("<dispatcher name='tolled' was='rang'/><event name='listen' was='hear'/>"
               "<event name='look' was='see'/><graph>" EVENT("t", "tick")
               "<node id='once' type='do_once'/><node id='ring' type='broadcast' name='rang'/>"
               "<node id='s' type='spawn' class='Fighter'/>" WIRE("t.then", "once.exec")
               WIRE("once.then", "ring.exec") WIRE("ring.then", "s.exec")
               EVENT("l", "listen") SAY("p", "l.then", "heard")
               EVENT("k", "look") SAY("q", "k.then", "seen") "</graph>"),
          "3: heard\n3: seen\n", 0);
}

#define WAITER(parameter) \
    EVENT("b", "begin_play") "<node id='c' type='call' name='slow'>" SET("n", "7") "</node>" \
    WIRE("b.then", "c.exec") SAY("done", "c.then", "done") EVENT("s", "slow") \
    "<node id='d' type='delay'>" SET("seconds", "0.45") "</node><node id='p' type='print'/>" \
    WIRE("s.then", "d.exec") WIRE("d.then", "p.exec") WIRE("s." parameter, "p.text")

TEST(a_waiting_call_is_carried_over_or_ends) {
    const char *before = MAIN("<function name='slow'><parameter name='n' type='int'/></function>"
                              "<graph>" WAITER("n") "</graph>");
    patch(before,
          MAIN("<function name='lazy' was='slow'><parameter name='first' type='string'/>"
               "<parameter name='count' was='n' type='double'/></function>"
               "<graph name='other'>" WAITER("count") "</graph>"),
          "5: 7\n5: done\n", 0);
    patch(before,
          MAIN("<function name='slow'/><graph>" EVENT("b", "begin_play")
               "<node id='c' type='call' name='slow'/>" WIRE("b.then", "c.exec")
               SAY("done", "c.then", "done") "</graph>"),
          "5: done\n", 1);
    patch(before, MAIN("<graph>" EVENT("b", "begin_play") "</graph>"), "", 1);
    patch(before, MAIN(""), "", 1);
}

#define SLOW(parameters, shown) \
    MAIN("<function name='slow'>" parameters "</function><graph>" EVENT("b", "begin_play") \
         NAMED("c", "call", "slow", "") WIRE("b.then", "c.exec") EVENT("s", "slow") \
         NODE("d", "delay", SET("seconds", "0.45")) NODE("p", "print", "") \
         WIRE("s.then", "d.exec") WIRE("d.then", "p.exec") WIRE("s." shown, "p.text") "</graph>")

TEST(a_new_parameter_takes_its_default_and_an_old_one_stays_zero) {
    const char *before = SLOW("<parameter name='n' type='int'/>", "n");
    patch(before, SLOW("<parameter name='tip' type='string' value='ten'/>", "tip"), "5: ten\n", 0);
    patch(before, SLOW("<parameter name='n' type='int' value='10'/>", "n"), "5: 0\n", 0);
}

/* Saves after `frames` with the file `before`, and plays that save with `after` in its place. */
static void load_with(const char *prefab, const char *path, const char *before, const char *after,
                      int frames, const char *expected, const char *warning) {
    const TrpSource item = {"Item.prefab",
        "<prefab name='Item' extends='Object'><function name='brew'/><graph>" EVENT("x", "brew")
        NODE("d", "delay", SET("seconds", "0.45")) WIRE("x.then", "d.exec") "</graph></prefab>", 0};
    Game game;
    TrpBuffer save = {0};
    assert_true(game_open(&game, NULL, NULL));
    assert_true(trp_project_add(game.registry, (TrpSource[]){item, {path, before, 0}}, 2));
    assert_non_null(game_spawn(&game, prefab));
    game_tick(&game, frames, 0.1f);
    assert_true(trp_world_save_text(game.world, &save));
    game_close(&game);

    assert_true(game_open(&game, NULL, NULL));
    TrpSource files[] = {item, {"Main.prefab", prefab, 0}, {path, after, 0}};
    assert_true(trp_project_add(game.registry, files, after ? 3 : 2));
    probe_clear(game.probe);
    assert_true(game_load(&game, &save));
    assert_contains(assert_reported(game.probe, after ? TRP_UNKNOWN_MEMBER : TRP_BAD_NODE)->message,
                    warning);
    game_tick(&game, 20, 0.1f);
    assert_string_equal(trp_buffer_text(&game.output), expected);
    game_close(&game);
    trp_buffer_free(&save);
}

#define GEMS(members) "<enum name='Gem'>" members "</enum>"
#define MEMBER(name) "<member name='" name "'/>"
#define LOOPER(type, form, loop, input, output) \
    MAIN("<var name='all' type='" type "'><item " form "='A'/><item " form "='B'/>" \
         "<item " form "='C'/></var><graph>" EVENT("b", "begin_play") NAMED("g", "get", "all", "") \
         NODE("each", loop, "") NODE("p", "print", "") NODE("d", "delay", SET("seconds", "0.5")) \
         WIRE("b.then", "each.exec") WIRE("g.value", "each." input) WIRE("each.body", "p.exec") \
         WIRE("each." output, "p.text") WIRE("p.then", "d.exec") "</graph>")

TEST(a_waiting_loop_visits_each_item_that_a_patch_leaves) {
    const char *all = GEMS(MEMBER("A") MEMBER("B") MEMBER("C")),
               *no_a = GEMS(MEMBER("B") MEMBER("C")), *no_b = GEMS(MEMBER("A") MEMBER("C"));
    const char *loops[] = {LOOPER("Gem[]", "value", "for_each", "array", "item"),
                           LOOPER("map(Gem, int)", "key", "map_for_each", "map", "key")};
    for (size_t i = 0; i < 2; i++) {
        load_with(loops[i], "Gem.enum", all, no_a, 2, "5: B\n10: C\n", "'A'");
        load_with(loops[i], "Gem.enum", all, no_a, 7, "10: C\n", "'A'");
        load_with(loops[i], "Gem.enum", all, no_b, 2, "5: C\n", "'B'");
        load_with(loops[i], "Gem.enum", all, GEMS(MEMBER("C")), 7, "10: C\n", "Gem has no");
    }
}

TEST(a_call_that_waits_in_a_deleted_data_prefab_ends_with_a_warning) {
    const char *prefab = MAIN("<var name='what' type='class:Item' value='Potion'/><graph>"
                            EVENT("b", "begin_play") NAMED("g", "get", "what", "")
                            NAMED("c", "call", "brew", "") WIRE("g.value", "c.target")
                            WIRE("b.then", "c.exec") SAY("p", "c.then", "done") "</graph>");
    load_with(prefab, "Potion.prefab", "<prefab name='Potion' extends='Item'/>", NULL, 2,
              "5: done\n", "waiting in the prefab 'Potion'");
}

#define KEEPER(declaration) \
    MAIN("<graph>" declaration EVENT("b", "begin_play") "<node id='s' type='set' name='old'>" \
         SET("value", "3") "</node><node id='d' type='delay'>" SET("seconds", "0.45") "</node>" \
         "<node id='g' type='get' name='old'/><node id='p' type='print'/>" WIRE("b.then", "s.exec") \
         WIRE("s.then", "d.exec") WIRE("d.then", "p.exec") WIRE("g.value", "p.text") "</graph>")

TEST(a_local_variable_keeps_its_value_under_a_new_name) {
    patch(KEEPER("<var name='old' type='int'/>"),
          KEEPER("<var name='new' was='old' type='int64'/>"), "5: 3\n", 0);
}

#define READER(locals, name) \
    MAIN("<graph><var name='n' type='int' value='4'/>" locals EVENT("b", "begin_play") \
         NAMED("s", "set", "n", SET("value", "0")) NODE("d", "delay", SET("seconds", "0.45")) \
         NAMED("g", "get", "n", "") NAMED("h", "get", name, "") NODE("j", "append", "") \
         NODE("p", "print", "") WIRE("b.then", "s.exec") WIRE("s.then", "d.exec") \
         WIRE("d.then", "p.exec") WIRE("g.value", "j.a") WIRE("h.value", "j.b") \
         WIRE("j.result", "p.text") "</graph>")

TEST(a_new_local_variable_takes_its_first_value_and_an_old_one_stays_zero) {
    patch(READER("", "n"), READER("<var name='unit' type='string' value=' m'/>", "unit"),
          "5: 0 m\n", 0);
}

#define RENAMED(declaration, name) \
    MAIN("<event " declaration "><parameter name='n' type='int'/></event><graph>" \
         EVENT("b", "begin_play") NAMED("c", "call", name, SET("n", "7")) WIRE("b.then", "c.exec") \
         EVENT(name, name) NODE("d", "delay", SET("seconds", "0.45")) NODE("p", "print", "") \
         WIRE(name ".then", "d.exec") WIRE("d.then", "p.exec") WIRE(name ".n", "p.text") "</graph>")

TEST(arguments_survive_renaming_an_event_together_with_its_node) {
    patch(RENAMED("name='old'", "old"), RENAMED("name='new' was='old'", "new"), "5: 7\n", 0);
}

/* The first runs in every frame, and the second has not run when the patch comes. */
#define ONCE(attributes, id, text) \
    "<graph " attributes ">" EVENT("t", "tick") "<node id='" id "' type='do_once'/>" \
    WIRE("t.then", id ".exec") SAY("p", id ".then", text) "</graph>"
#define IDLE(attributes, id) "<graph " attributes "><node id='" id "' type='do_once'/></graph>"

TEST(a_nodes_state_follows_its_graph) {
    patch(MAIN(ONCE("", "once", "x")), MAIN(ONCE("name='a-b'", "once", "x")), "", 0);
    patch(MAIN(ONCE("name='a-b'", "o-1", "x")), MAIN(ONCE("", "o-1", "x")), "", 0);
    const char *two = MAIN(ONCE("name='a'", "once", "x") IDLE("name='b'", "once"));
    patch(two, MAIN(ONCE("name='c'", "once", "x") IDLE("name='b'", "once")), "", 0);
    patch(two, MAIN(ONCE("name='a'", "once", "x") IDLE("name='c'", "once")), "", 0);
    patch(two, MAIN(ONCE("name='a'", "once", "x")), "", 0);
    patch(two, MAIN(ONCE("name='c' was='a'", "once", "x") IDLE("name='d'", "once")), "", 0);
    patch(MAIN(ONCE("name='a'", "once", "x")), two, "", 0);
}

TEST(a_deleted_nodes_state_goes_to_no_other) {
    patch(MAIN(ONCE("name='a'", "once", "x") IDLE("name='b'", "once")),
          MAIN(ONCE("name='b'", "once", "fresh")), "3: fresh\n", 1);
    patch(MAIN(ONCE("name='a'", "big-once", "x")), MAIN(ONCE("name='a'", "once", "fresh")),
          "3: fresh\n", 1);
}

/* ---- C tables ---- */

#define Lit_FUNCTIONS (void, ignite, (int, heat, "warmth"))
TRP_INTERFACE(Lit);
TRP_DEFINE(Lit, TRP_FUNCTION_WAS(ignite, "light"));

TRP_EVENT(Burst, (int, force, "size"));

TRP_CLASS(Bomb, TrpActor);
struct Bomb {
    TRP_EXTENDS(Bomb, TrpActor);
    int total;
    Burst burst;
};

static void detonate(Bomb *self) {
    self->total += 1;
}

static void add(Bomb *self, int amount) {
    self->total += amount;
}

static int twice(TrpWorld *world, int value) {
    (void)world;
    return 2 * value;
}

TRP_DEFINE(Bomb,
    TRP_PROPERTIES(TRP_PROPERTY(Bomb, total, .was = "sum"), TRP_PROPERTY_OF(Bomb, burst, Burst)),
    TRP_FUNCTION_WAS(detonate, "explode"),
    TRP_FUNCTION(detonate, void, detonate),
    TRP_FUNCTION(add, void, add, (int, amount, "target n")),
    TRP_STATIC_PURE_FUNCTION(twice, int, twice, (int, value)),
    TRP_FUNCTION_WAS(twice, "doubled"),
    TRP_IMPLEMENTS(Lit, .ignite = add));

TRP_CLASS(Dud, TrpActor);
struct Dud {
    TRP_EXTENDS(Dud, TrpActor);
};
TRP_DEFINE(Dud, TRP_FUNCTION_WAS(missing, "gone"));

TEST(c_tables_give_former_names_to_functions_and_parameters) {
    Game game;
    assert_true(game_open(&game, NULL, NULL) && trp_register(Bomb, game.registry));
    Bomb *bomb = trp_cast(Bomb, game_spawn(&game,
        "<prefab name='Main' extends='Bomb'><graph>" EVENT("b", "begin_play")
        "<node id='two' type='call' name='doubled'>" SET("value", "5") "</node>"
        "<node id='a' type='call' name='add'/>" WIRE("two.result", "a.target_")
        "<node id='l' type='call' name='light'>" SET("warmth", "100") "</node>"
        "<node id='on' type='bind' name='burst' function='light'/>"
        "<node id='go' type='broadcast' name='burst'>" SET("size", "1000") "</node>"
        "<node id='s' type='spawn' class='Bomb'>" SET("sum", "9") "</node>"
        "<node id='g' type='get' name='sum'/><node id='p' type='print'/>"
        WIRE("b.then", "a.exec") WIRE("a.then", "l.exec") WIRE("l.then", "on.exec")
        WIRE("on.then", "go.exec") WIRE("go.then", "s.exec") WIRE("s.then", "p.exec")
        WIRE("s.result", "g.target") WIRE("g.value", "p.text") "</graph></prefab>"));
    assert_quiet(game.probe);
    assert_int_equal(game.probe->notes, 8);
    assert_int_equal(bomb->total, 1110);
    assert_string_equal(trp_buffer_text(&game.output), "0: 9\n");
    assert_true(trp_timer_once(bomb, "explode", 0.05));
    assert_true(trp_timer_remaining(bomb, "detonate") > 0);
    game_tick(&game, 1, 0.1f);
    assert_int_equal(bomb->total, 1111);
    assert_false(trp_register(Dud, game.registry));
    assert_reported(game.probe, TRP_BAD_DECLARATION);
    game_close(&game);
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_timer_follows_its_function_and_a_present_name_beats_a_former_one),
        cmocka_unit_test(bindings_and_handlers_follow_their_functions),
        cmocka_unit_test(a_waiting_call_is_carried_over_or_ends),
        cmocka_unit_test(a_new_parameter_takes_its_default_and_an_old_one_stays_zero),
        cmocka_unit_test(a_waiting_loop_visits_each_item_that_a_patch_leaves),
        cmocka_unit_test(a_call_that_waits_in_a_deleted_data_prefab_ends_with_a_warning),
        cmocka_unit_test(a_local_variable_keeps_its_value_under_a_new_name),
        cmocka_unit_test(a_new_local_variable_takes_its_first_value_and_an_old_one_stays_zero),
        cmocka_unit_test(arguments_survive_renaming_an_event_together_with_its_node),
        cmocka_unit_test(a_nodes_state_follows_its_graph),
        cmocka_unit_test(a_deleted_nodes_state_goes_to_no_other),
        cmocka_unit_test(c_tables_give_former_names_to_functions_and_parameters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
