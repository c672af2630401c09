/* Arithmetic, comparisons, loops and number functions are as wide as their inputs. */
#include "graph/game.h"

#include <inttypes.h>
#include <stdio.h>

/* An input is "pin=text" for a value, "pin=type:text" for a variable, or "pin=:text" for a literal
 * node. */
static void add_input(TrpBuffer *prefab, TrpBuffer *graph, TrpBuffer *sets, const char *input) {
    int length = (int)strcspn(input, "=");
    const char *rest = input + length + 1, *colon = strchr(rest, ':');
    char pin[16];
    snprintf(pin, sizeof pin, "%.*s", length, input);
    if (!colon) {
        trp_buffer_format(sets, SET("%s", "%s"), pin, rest);
        return;
    }
    if (colon == rest) {
        trp_buffer_format(graph, NODE("%s", "literal", SET("value", "%s")), pin, colon + 1);
    } else {
        trp_buffer_format(prefab, "<var name='v%s' type='%.*s' value='%s'/>", pin,
                          (int)(colon - rest), rest, colon + 1);
        trp_buffer_format(graph, NAMED("%s", "get", "v%s", ""), pin, pin);
    }
    trp_buffer_format(graph, WIRE("%s.value", "n.%s"), pin, pin);
}

typedef struct Row {
    const char *node; /* a type, or a function after a space */
    const char *inputs[3];
    const char *expected;
    size_t warnings;
} Row;

static void check_row(const Row *row) {
    TrpBuffer prefab = {0}, graph = {0}, sets = {0};
    trp_buffer_append_text(&prefab, "<prefab name='Main'>");
    for (size_t i = 0; i < TRP_COUNT(row->inputs) && row->inputs[i]; i++) {
        add_input(&prefab, &graph, &sets, row->inputs[i]);
    }
    trp_buffer_format(&prefab, "<graph>%s<node id='n' type='%s%s'>%s</node>%s%s</graph></prefab>",
                      trp_buffer_text(&graph), *row->node == ' ' ? "call' name='" : "",
                      row->node + (*row->node == ' '), trp_buffer_text(&sets),
                      EVENT("e", "begin_play") NODE("p", "print", ""),
                      strcmp(row->node, "for") == 0
                          ? WIRE("e.then", "n.exec") WIRE("n.body", "p.exec")
                                WIRE("n.index", "p.text")
                          : WIRE("e.then", "p.exec") WIRE("n.result", "p.text"));
    trp_buffer_truncate(&sets, 0);
    trp_buffer_format(&sets, "0: %s\n", row->expected);
    for (int is_watched = 0; is_watched < 2; is_watched++) {
        Game game;
        TrpGraphDebugger debugger = {0};
        assert_true(game_open(&game, NULL, NULL));
        trp_graph_debug(game.world, is_watched ? &debugger : NULL);
        game_spawn(&game, prefab.data);
        const char *output = trp_buffer_text(&game.output);
        if (strcmp(output, sets.data) != 0 || game.probe->count != row->warnings) {
            fail_msg("%s gave %s, not %s %s", prefab.data, output, row->expected,
                     game.probe->count ? game.probe->recorded[0].message : "");
        }
        game_close(&game);
    }
    trp_buffer_free(&prefab);
    trp_buffer_free(&graph);
    trp_buffer_free(&sets);
}

#define MOST "18446744073709551615"

TEST(each_node_keeps_every_digit) {
    static const Row rows[] = {
        {"add", {"a=int64:9007199254740993", "b=2"}, "9007199254740995", 0},
        {"add", {"a=int:1", "b=5000000000"}, "5000000001", 0},
        {"add", {"a=5000000000", "b=1"}, "5000000001", 0},
        {"add", {"a=int:2147483647", "b=1"}, "-2147483648", 0},
        {"add", {"a=uint8:200", "b=uint8:100"}, "300", 0},
        {"add", {"a=uint32:4000000000", "b=:1"}, "4000000001", 0},
        {"add", {"a=uint32:4000000000", "b=int:-1"}, "3999999999", 0},
        {"add", {"a=uint64:" MOST, "b=-1"}, "18446744073709551614", 0},
        {"add", {"a=int:-1", "b=uint64:" MOST}, "18446744073709551614", 0},
        {"add", {"a=double:0.2", "b=0.1"}, "0.30000000000000004", 0},
        {"add", {"a=double:0", "b=:0.1"}, "0.1", 0},
        {"add", {"a=float:0.2", "b=:0.100000000001"}, "0.3", 0},
        {"add", {"a=0.123456789012", "b=0"}, "0.123456789012", 0},
        {"add", {"a=int64:5000000000", "b=float:0.5"}, "5000000000.5", 0},
        {"subtract", {"a=uint32:3", "b=uint32:5"}, "-2", 0},
        {"multiply", {"a=vec3:1 2 3", "b=double:2"}, "2 4 6", 0},
        {"multiply' of='int64", {"a=int:100000", "b=100000"}, "10000000000", 0},
        {"divide", {"a=int64:-9223372036854775808", "b=-1"}, "-9223372036854775808", 0},
        {"divide", {"a=uint64:5", "b=" MOST}, "0", 0},
        {"divide", {"a=int64:5", "b=0"}, "0", 1},
        {"modulo", {"a=double:5000000000.5", "b=2"}, "0.5", 0},
        {"negate", {"value=uint32:4000000000"}, "-4000000000", 0},
        {"negate", {"value=double:0.1"}, "-0.1", 0},
        {"abs", {"value=int64:-5000000000"}, "5000000000", 0},
        {"abs", {"value=uint64:" MOST}, MOST, 0},
        {"abs", {"value=double:-0.123456789012"}, "0.123456789012", 0},
        {"clamp", {"value=int64:7000000000", "min=0", "max=6000000000"}, "6000000000", 0},
        {"less", {"a=int:-1", "b=uint64:" MOST}, "true", 0},
        {"equal", {"a=uint64:" MOST, "b=int64:-1"}, "false", 0},
        {"equal", {"a=int64:4294967297", "b=int:1"}, "false", 0},
        {"equal", {"a=double:0.1", "b=0.1"}, "true", 0},
        {"not_equal", {"a=double:nan", "b=double:nan"}, "true", 0},
        {"greater", {"a=uint32:4000000000", "b=1"}, "true", 0},
        {"select", {"condition=false", "true=int:1", "false=5000000000"}, "5000000000", 0},
        {"for", {"first=int64:5000000000", "last=5000000001"}, "5000000000\n0: 5000000001", 0},
        {"for", {"first=uint64:" MOST, "last=" MOST}, MOST, 0},
        {" sqrt", {"value=double:2"}, "1.4142135623730951", 0},
        {" sqrt", {"value=2"}, "1.4142135", 0},
        {" power", {"base=int64:3", "exponent=30"}, "205891132094649", 0},
        {" lerp' class='GraphLibrary",
         {"a=double:5000000000", "b=5000000001", "t=0.5"},
         "5000000000.5",
         0},
        {" floor", {"value=double:5000000000.5"}, "5000000000", 0},
        {" round", {"value=int:16777217"}, "16777217", 0},
        {" round", {"value=float:1e10"}, "2147483647", 1},
        {" random_int", {"min=int64:5000000000", "max=5000000000"}, "5000000000", 0},
        {" random_int", {"min=3", "max=2"}, "3", 1},
        {" string_to_int", {"text=9007199254740993"}, "9007199254740993", 0},
        {" string_to_int", {"text= -2.5e1 "}, "-25", 0},
        {" string_to_int", {"text=12x"}, "0", 0},
        {" string_to_int' of='uint64", {"text=" MOST}, MOST, 0},
        {" string_to_float' of='double", {"text=0.123456789012"}, "0.123456789012", 0},
    };
    for (size_t i = 0; i < TRP_COUNT(rows); i++) {
        check_row(&rows[i]);
    }
}

TEST(random_int64s_agree_with_c) {
    static const char *const nodes[] = {"add",    "subtract", "multiply", "divide",
                                        "modulo", "min",      "max"};
    uint64_t seed = 1;
    for (int i = 0; i < 140; i++) {
        int64_t a = (int64_t)random_next(&seed);
        int64_t b = (int64_t)random_next(&seed) / ((int64_t)1 << random_below(&seed, 56)) | 1;
        uint64_t x = (uint64_t)a, y = (uint64_t)b;
        const int64_t results[] = {
            (int64_t)(x + y), (int64_t)(x - y), (int64_t)(x * y), a / b, a % b,
            a < b ? a : b,    a < b ? b : a};
        char left[40], right[40], expected[40];
        snprintf(left, sizeof left, "a=int64:%" PRId64, a);
        snprintf(right, sizeof right, "b=%s%" PRId64, i % 2 ? "int64:" : "", b);
        snprintf(expected, sizeof expected, "%" PRId64, results[i % 7]);
        check_row(&(Row){nodes[i % 7], {left, right}, expected, 0});
    }
}

/* clang-format off */

static void expect_output(const char *prefab, const char *expected) {
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    game_spawn(&game, prefab);
    assert_quiet(game.probe);
    assert_string_equal(trp_buffer_text(&game.output), expected);
    game_close(&game);
}

TEST(an_array_of_times_still_fits_an_array_of_floats) {
    expect_output(MAIN("<var name='times' type='float[]'/><graph>" EVENT("e", "begin_play")
                       NAMED("now", "call", "get_time", "") NODE("m", "make_array", SET("item_1", "2.5"))
                       NAMED("s", "set", "times", "") NODE("each", "for_each", "") NODE("p", "print", "")
                       WIRE("now.result", "m.item_0") WIRE("m.array", "s.value") WIRE("e.then", "s.exec")
                       WIRE("s.then", "each.exec") WIRE("s.value", "each.array")
                       WIRE("each.body", "p.exec") WIRE("each.item", "p.text") "</graph>"),
                  "0: 0\n0: 2.5\n");
}

TEST(a_loop_may_start_from_its_own_index) {
    expect_output(MAIN("<graph>" EVENT("e", "begin_play") NODE("next", "add", SET("b", "1"))
                       NODE("f", "for", SET("last", "2")) NODE("p", "print", "")
                       WIRE("f.index", "next.a") WIRE("next.result", "f.first") WIRE("e.then", "f.exec")
                       WIRE("f.body", "p.exec") WIRE("f.index", "p.text") "</graph>"),
                  "0: 1\n0: 2\n");
}

TEST(a_switch_tells_wide_cases_apart) {
    expect_output(MAIN("<var name='v' type='int64' value='4294967297'/><graph>"
                       EVENT("e", "begin_play") NAMED("g", "get", "v", "") NODE("s", "switch", "")
                       WIRE("g.value", "s.value") WIRE("e.then", "s.exec") SAY("p", "s.1", "low")
                       SAY("q", "s.4294967297", "high") "</graph>"),
                  "0: high\n");
}

/* clang-format on */

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_node_keeps_every_digit),
        cmocka_unit_test(random_int64s_agree_with_c),
        cmocka_unit_test(an_array_of_times_still_fits_an_array_of_floats),
        cmocka_unit_test(a_loop_may_start_from_its_own_index),
        cmocka_unit_test(a_switch_tells_wide_cases_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
