/* Inlined calls, chained results and the quick forms of common nodes give what plain code would. */
#include "graph/game.h"

/* clang-format off */
#define BINARY(id, type, a, b) NODE(id, type, "") WIRE(a, id ".a") WIRE(b, id ".b")
#define WITH(id, type, a, b) NODE(id, type, SET("b", b)) WIRE(a, id ".a")
#define RETURN(id, from, value) NODE(id, "return", "") WIRE(from, id ".exec") WIRE(value, id ".result")
#define FUNCTION(name, result, attributes, parameters) \
    "<function name='" name "' result='" result "' " attributes ">" parameters "</function>"
#define PARAMETER(name, type) "<parameter name='" name "' type='" type "'/>"

/* `run` gives inner(x) + inner(x + 1). A local that is set on one path alone is 0 on the other. */
static const char caller[] = MAIN(
    "<var name='bonus' type='int' value='1000'/>"
    FUNCTION("run", "int", "", PARAMETER("x", "int"))
    FUNCTION("inner", "int", "pure='true'", PARAMETER("x", "int"))
    "<graph><var name='kept' type='int'/>"
    EVENT("inner", "inner") WITH("small", "less", "inner.x", "5") NODE("if", "branch", "")
    WIRE("inner.then", "if.exec") WIRE("small.result", "if.condition")
    NAMED("keep", "set", "kept", "") WIRE("if.true", "keep.exec") WIRE("inner.x", "keep.value")
    NAMED("kept", "get", "kept", "") NAMED("bonus", "get", "bonus", "")
    BINARY("sum", "add", "kept.value", "bonus.value")
    RETURN("early", "keep.then", "kept.value") RETURN("late", "if.false", "sum.result")

    EVENT("run", "run") WITH("next", "add", "run.x", "1")
    NAMED("first", "call", "inner", "") WIRE("run.x", "first.x")
    NAMED("second", "call", "inner", "") WIRE("next.result", "second.x")
    BINARY("both", "add", "first.result", "second.result") RETURN("end", "run.then", "both.result")
    "</graph>");

static const TrpSource variants[] = {
    {"Heir.prefab", "<prefab name='Heir' extends='Main'>" SET("bonus", "2000") "</prefab>", 0},
    {"Rebel.prefab", "<prefab name='Rebel' extends='Main'><graph>" EVENT("inner", "inner")
     WITH("less", "subtract", "inner.x", "100") RETURN("end", "inner.then", "less.result")
     "</graph></prefab>", 0}};

/* v = (u - 1 2 3) * length(u), w = 12 / (v + u); gives dot(w, u) + distance(w, u) + sqrt(9). */
static const char vectors[] = MAIN(
    FUNCTION("run", "float", "", PARAMETER("u", "vec3")) "<graph>" EVENT("run", "run")
    WITH("moved", "subtract", "run.u", "1 2 3")
    NAMED("length", "call", "length", "") WIRE("run.u", "length.value")
    BINARY("v", "multiply", "moved.result", "length.result") BINARY("sum", "add", "v.result", "run.u")
    NODE("w", "divide", SET("a", "12")) WIRE("sum.result", "w.b")
    NAMED("dot", "call", "dot", "") WIRE("w.result", "dot.a") WIRE("run.u", "dot.b")
    NAMED("far", "call", "distance", "") WIRE("w.result", "far.a") WIRE("run.u", "far.b")
    NAMED("root", "call", "sqrt", SET("value", "9.0"))
    BINARY("two", "add", "dot.result", "far.result") BINARY("all", "add", "two.result", "root.result")
    RETURN("end", "run.then", "all.result") "</graph>");

/* inner(x, term) = x * x + term; `run` gives inner(x * 75 + 74, 12). */
static const char products[] = MAIN(
    FUNCTION("run", "int", "", PARAMETER("x", "int"))
    FUNCTION("inner", "int", "pure='true'", PARAMETER("x", "int") PARAMETER("term", "int"))
    "<graph>" EVENT("inner", "inner") BINARY("square", "multiply", "inner.x", "inner.x")
    BINARY("sum", "add", "inner.term", "square.result") RETURN("give", "inner.then", "sum.result")
    EVENT("run", "run") WITH("scaled", "multiply", "run.x", "75")
    WITH("raised", "add", "scaled.result", "74")
    NAMED("call", "call", "inner", SET("term", "12")) WIRE("raised.result", "call.x")
    RETURN("end", "run.then", "call.result") "</graph>");
/* clang-format on */

static void run(TrpActor *actor, void *block) {
    assert_non_null(actor);
    assert_true(
        trp_invoke(actor, trp_class_function(trp_class_of(TrpActor, actor).cls, "run"), block));
}

static int run_with(TrpActor *actor, int x) {
    int block[2] = {x, 0};
    run(actor, block);
    return block[1];
}

static void an_inlined_function_keeps_its_meaning_and_can_be_overridden(void **state) {
    (void)state;
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    TrpActor *base = game_spawn(&game, caller);
    assert_int_equal(run_with(base, 2), 2 + 3);
    assert_int_equal(run_with(base, 4), 4 + 1000);
    assert_true(trp_project_add(game.registry, variants, TRP_COUNT(variants)));
    TrpActor *heir = trp_spawn(game.world, trp_class_named(TrpActor, game.world, "Heir"), NULL);
    assert_int_equal(run_with(heir, 4), 4 + 2000);
    TrpActor *rebel = trp_spawn(game.world, trp_class_named(TrpActor, game.world, "Rebel"), NULL);
    assert_int_equal(run_with(rebel, 4), -96 - 95);
    game_close(&game);
}

static void chained_vectors_round_as_c_does(void **state) {
    (void)state;
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    TrpVec3 u = {2.5f, -7.25f, 11.1f};
    struct {
        TrpVec3 u;
        float result;
    } block = {u, 0};
    run(game_spawn(&game, vectors), &block);
    TrpVec3 v = trp_vec3_scale(trp_vec3_subtract(u, trp_vec3(1, 2, 3)), trp_vec3_length(u));
    TrpVec3 sum = trp_vec3_add(v, u), w = {12 / sum.x, 12 / sum.y, 12 / sum.z};
    assert_true(block.result == trp_vec3_dot(w, u) + trp_vec3_length(trp_vec3_subtract(w, u)) + 3);
    game_close(&game);
}

static void check_division(const char *type, int by) {
    int top = INT32_MAX / by * by;
    const int numbers[] = {0,   1,       -1,   by,      -by,       by - 1,   1 - by,
                           top, top - 1, -top, 1 - top, INT32_MAX, INT32_MIN};
    TrpBuffer text = {0};
    /* clang-format off */
    trp_buffer_format(&text, MAIN(FUNCTION("run", "int", "", PARAMETER("x", "int")) "<graph>"
                                  EVENT("run", "run") WITH("part", "%s", "run.x", "%d")
                                  RETURN("end", "run.then", "part.result") "</graph>"), type, by);
    /* clang-format on */
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    TrpActor *actor = game_spawn(&game, text.data);
    for (size_t i = 0; i < TRP_COUNT(numbers); i++) {
        assert_int_equal(run_with(actor, numbers[i]),
                         strcmp(type, "divide") == 0 ? numbers[i] / by : numbers[i] % by);
    }
    game_close(&game);
    trp_buffer_free(&text);
}

static void division_by_a_constant_is_exact(void **state) {
    (void)state;
    const int divisors[] = {2, 3, 7, 8, 641, 65537, 1 << 30, (1 << 30) + 1, INT32_MAX};
    for (size_t i = 0; i < TRP_COUNT(divisors); i++) {
        check_division("divide", divisors[i]);
        check_division("modulo", divisors[i]);
    }
}

static void products_with_a_term_wrap_in_an_inlined_function(void **state) {
    (void)state;
    Game game;
    assert_true(game_open(&game, NULL, NULL));
    TrpActor *actor = game_spawn(&game, products);
    const int numbers[] = {0, 7, -7, 100000, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < TRP_COUNT(numbers); i++) {
        uint32_t x = (uint32_t)numbers[i] * 75 + 74;
        assert_int_equal(run_with(actor, numbers[i]), (int32_t)(x * x + 12));
    }
    game_close(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inlined_function_keeps_its_meaning_and_can_be_overridden),
        cmocka_unit_test(chained_vectors_round_as_c_does),
        cmocka_unit_test(division_by_a_constant_is_exact),
        cmocka_unit_test(products_with_a_term_wrap_in_an_inlined_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
