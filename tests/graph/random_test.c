/* Seeded random graphs, against an evaluator that walks the nodes themselves. */
#include "graph/game.h"

#include <stdio.h>

enum { SEEDS = 400, MOST_NODES = 600, NONE = -1 };

typedef enum Type { INT, FLOAT, BOOL, TYPE_COUNT } Type;
static const char *const type_names[] = {"int", "float", "bool"};

/* clang-format off */
typedef enum Kind {
    ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, MIN, MAX, EQUAL, NOT_EQUAL, LESS, LESS_EQUAL, GREATER,
    GREATER_EQUAL, AND, OR, NOT, SELECT, GET, COUNT, LITERAL,
    SET, PRINT, DELAY, BRANCH, SEQUENCE, FOR, BREAK
} Kind;

static const struct {
    const char *type, *inputs[3], *output, *exits[2];
} kinds[] = {
#define BINARY(type) {type, {"a", "b"}, "result", {0}}
    BINARY("add"), BINARY("subtract"), BINARY("multiply"), BINARY("divide"), BINARY("modulo"),
    BINARY("min"), BINARY("max"), BINARY("equal"), BINARY("not_equal"), BINARY("less"),
    BINARY("less_equal"), BINARY("greater"), BINARY("greater_equal"), BINARY("and"), BINARY("or"),
    {"not", {"value"}, "result", {0}},
    {"select", {"condition", "true", "false"}, "result", {0}},
    {"get", {0}, "value", {0}},
    {"call", {0}, "result", {0}},
    {0},
    {"set", {"value"}, "value", {"then"}},
    {"print", {"text"}, NULL, {"then"}},
    {"delay", {0}, NULL, {"then"}},
    {"branch", {"condition"}, NULL, {"true", "false"}},
    {"sequence", {0}, NULL, {"then_0", "then_1"}},
    {"for", {"first", "last"}, "index", {"body", "completed"}},
};
/* clang-format on */

/* Of each type there is a local, one of the object's own, and one of another object. */
typedef enum Home { LOCAL, OWN, OTHERS, HOME_COUNT } Home;

typedef struct Value {
    int32_t i; /* a bool too */
    float f;
} Value;

typedef struct Node {
    Kind kind;
    Type type, operands; /* of its output, and of its inputs */
    Home home;
    int inputs[3], exits[2]; /* a break's first exit is its loop */
    bool can_be_shared;      /* it is finished, and no break follows it */
    Value value;
    int evaluated_for;
} Node;

typedef struct Model {
    uint64_t seed;
    Node nodes[MOST_NODES];
    int count, turn, frame, counter;
    Value variables[HOME_COUNT][TYPE_COUNT];
    Game game;
    TrpBuffer expected;
} Model;

/* ---- Making one ---- */

static uint32_t pick(Model *model, uint32_t bound) {
    return random_below(&model->seed, bound);
}

static int add_node(Model *model, Kind kind, Type type) {
    assert_true(model->count < MOST_NODES);
    model->nodes[model->count] = (Node){
        kind, type, type, (Home)pick(model, HOME_COUNT), {NONE, NONE, NONE}, .exits = {NONE, NONE}};
    return model->count++;
}

static int add_literal(Model *model, Type type, int32_t number) {
    int index = add_node(model, LITERAL, type);
    model->nodes[index].value = (Value){type == BOOL ? number & 1 : number, (float)number / 4};
    return index;
}

static int add_value(Model *model, Type type, int depth) {
    static const int32_t numbers[] = {0, 1, -1, 2, 3, 7, -5, 10, 641, 65536, INT32_MAX, INT32_MIN};
    for (int tries = 0; tries < 2 && model->count; tries++) {
        int index = (int)pick(model, (uint32_t)model->count);
        const Node *node = &model->nodes[index];
        bool has_value =
            node->kind < LITERAL ? node->can_be_shared : node->kind == SET || node->kind == FOR;
        if (has_value && (node->type == type || (node->type == INT && type == FLOAT))) {
            return index;
        }
    }
    uint32_t choice = pick(model, depth > 0 && model->count < MOST_NODES / 2 ? 12 : 4);
    if (choice < 2) {
        return add_literal(model, type, numbers[pick(model, TRP_COUNT(numbers))]);
    }
    Kind kind = choice == 2 && type == INT ? COUNT
                : choice < 4               ? GET
                : choice == 4              ? SELECT
                : type == BOOL             ? (Kind)(EQUAL + pick(model, NOT - EQUAL + 1))
                                           : (Kind)pick(model, MAX + 1);
    int index = add_node(model, kind, type);
    Node *node = &model->nodes[index];
    node->operands = kind >= EQUAL && kind < AND ? (Type)pick(model, 2) : type;
    for (int i = 0; i < 3 && kinds[kind].inputs[i]; i++) {
        node->inputs[i] = add_value(model, kind == SELECT && !i ? BOOL : node->operands, depth - 1);
    }
    node->can_be_shared = true;
    return index;
}

/* `variable = variable . value`, which the compiler treats specially. */
static int add_update(Model *model, const Node *set) {
    int index = add_node(model, (Kind)pick(model, MAX + 1), set->type);
    int get = model->nodes[index].inputs[0] = add_node(model, GET, set->type);
    model->nodes[get].home = set->home;
    model->nodes[get].can_be_shared = true;
    model->nodes[index].inputs[1] = add_value(model, set->type, 2);
    return index;
}

static int add_flow(Model *model, int depth, int loop) {
    static const Kind choices[] = {SET,    SET,    SET,      PRINT, PRINT, PRINT,
                                   BRANCH, BRANCH, SEQUENCE, FOR,   DELAY, BREAK};
    int other = model->count ? (int)pick(model, (uint32_t)model->count) : 0;
    if (model->count && depth < 12 && model->nodes[other].kind >= SET &&
        model->nodes[other].can_be_shared) {
        return other;
    }
    Kind kind = choices[pick(model, TRP_COUNT(choices))];
    if (depth <= 0 || model->count > MOST_NODES / 2) {
        return NONE;
    }
    kind = kind == BREAK && loop == NONE ? PRINT : kind;
    int index = add_node(model, kind,
                         kind == FOR      ? INT
                         : kind == BRANCH ? BOOL
                                          : (Type)pick(model, 3));
    Node *node = &model->nodes[index];
    if (kind == BREAK) {
        node->exits[0] = loop;
        return index;
    }
    if (kind == FOR) {
        node->inputs[0] = add_literal(model, INT, (int32_t)pick(model, 4) - 2);
        node->inputs[1] = add_literal(model, INT, (int32_t)pick(model, 3));
    } else if (kind == SET && node->type != BOOL && pick(model, 2)) {
        node->inputs[0] = add_update(model, node);
    } else if (kinds[kind].inputs[0]) {
        node->inputs[0] = add_value(model, node->type, 4);
    }
    bool can_be_shared = true;
    for (int i = 0; i < 2 && kinds[kind].exits[i]; i++) {
        int next = node->exits[i] = add_flow(model, depth - (kinds[kind].exits[1] ? 3 : 1),
                                             kind == FOR && !i ? index : loop);
        can_be_shared &= next == NONE || model->nodes[next].can_be_shared;
    }
    node->can_be_shared = can_be_shared;
    return index;
}

/* Two rounds of some flow, each followed by a print of every variable. */
static int add_program(Model *model) {
    int loop = add_node(model, FOR, INT), both = add_node(model, SEQUENCE, INT);
    model->nodes[loop].inputs[0] = add_literal(model, INT, 0);
    model->nodes[loop].inputs[1] = add_literal(model, INT, 1);
    model->nodes[loop].exits[0] = both;
    model->nodes[both].exits[0] = add_flow(model, 20, NONE);
    int *next = &model->nodes[both].exits[1];
    for (int i = 0; i < HOME_COUNT * TYPE_COUNT; i++) {
        Node *print = &model->nodes[ *next = add_node(model, PRINT, INT)];
        print->inputs[0] = add_node(model, GET, (Type)(i % TYPE_COUNT));
        model->nodes[print->inputs[0]].home = (Home)(i / TYPE_COUNT);
        next = &print->exits[0];
    }
    return loop;
}

/* ---- Writing it as a prefab ---- */

static void write_value(Model *model, TrpBuffer *text, Type type, Value value) {
    bool truth = value.i != 0;
    const void *values[] = {&value.i, &value.f, &truth};
    TrpRegistry *registry = model->game.registry;
    trp_value_write(registry,
                    trp_type_named(registry, type_names[type], TRP_ERROR, (TrpLocation){0}),
                    values[type], text);
}

static void write_flow(const Model *model, TrpBuffer *text, const char *from, int to) {
    bool breaks = to != NONE && model->nodes[to].kind == BREAK;
    if (to != NONE) {
        trp_buffer_format(text, "<wire from='%s' to='n%d.%s'/>\n", from,
                          breaks ? model->nodes[to].exits[0] : to, breaks ? "break" : "exec");
    }
}

static void write_node(Model *model, TrpBuffer *text, int index) {
    const Node *node = &model->nodes[index];
    Kind kind = node->kind;
    bool is_variable = kind == GET || kind == SET;
    trp_buffer_format(text, "<node id='n%d' type='%s'", index, kinds[kind].type);
    if (is_variable) {
        trp_buffer_format(text, " name='%s_%s'", node->home == LOCAL ? "local" : "member",
                          type_names[node->type]);
    } else if (kind < AND || kind == SELECT) {
        trp_buffer_format(text, " of='%s'", type_names[node->operands]);
    }
    trp_buffer_append_text(text, kind == COUNT ? " name='next_number'>" : ">");
    for (int i = 0; i < 3 && node->inputs[i] != NONE; i++) {
        const Node *input = &model->nodes[node->inputs[i]];
        if (input->kind == LITERAL) {
            trp_buffer_format(text, "<set name='%s' value='", kinds[kind].inputs[i]);
            write_value(model, text, input->type, input->value);
            trp_buffer_append_text(text, "'/>");
        }
    }
    trp_buffer_append_text(text, "</node>\n");
    for (int i = 0; i < 3 && node->inputs[i] != NONE; i++) {
        Kind source = model->nodes[node->inputs[i]].kind;
        if (source != LITERAL) {
            trp_buffer_format(text, "<wire from='n%d.%s' to='n%d.%s'/>\n", node->inputs[i],
                              kinds[source].output, index, kinds[kind].inputs[i]);
        }
    }
    if (is_variable && node->home == OTHERS) {
        trp_buffer_format(text, "<wire from='other.result' to='n%d.target'/>\n", index);
    }
    for (int i = 0; i < 2 && kinds[kind].exits[i]; i++) {
        char from[32];
        snprintf(from, sizeof from, "n%d.%s", index, kinds[kind].exits[i]);
        write_flow(model, text, from, node->exits[i]);
    }
}

static void write_prefab(Model *model, TrpBuffer *text, int first) {
    trp_buffer_append_text(text, "<prefab name='Main' extends='Holder'><graph>\n"
                                 "<node id='start' type='event' name='begin_play'/>\n"
                                 "<node id='other' type='spawn' class='Holder'/>\n"
                                 "<wire from='start.then' to='other.exec'/>\n");
    for (int type = 0; type < TYPE_COUNT; type++) {
        trp_buffer_format(text, "<var name='local_%s' type='%s'/>\n", type_names[type],
                          type_names[type]);
    }
    write_flow(model, text, "other.then", first);
    for (int i = 0; i < model->count; i++) {
        if (model->nodes[i].kind != LITERAL && model->nodes[i].kind != BREAK) {
            write_node(model, text, i);
        }
    }
    trp_buffer_append_text(text, "</graph></prefab>");
}

/* ---- Evaluating it ---- */

static int32_t combine_ints(Kind kind, int64_t a, int64_t b) {
    const int64_t outcomes[] = {
        a + b,         a - b,  a * b,  b ? a / b : 0,     b ? a % b : 0, b < a ? b : a,
        b > a ? b : a, a == b, a != b, a<b, a <= b, a> b, a >= b};
    return (int32_t)(uint32_t)outcomes[kind];
}

static Value combine_floats(Kind kind, float a, float b) {
    const float numbers[] = {a + b, a - b, a * b, a / b, fmodf(a, b), b < a ? b : a, b > a ? b : a};
    const bool truths[] = {a == b, a != b, a<b, a <= b, a> b, a >= b};
    return kind < EQUAL ? (Value){.f = numbers[kind]} : (Value){.i = truths[kind - EQUAL]};
}

static Value evaluate(Model *model, int index, Type wanted);

static Value compute(Model *model, const Node *node) {
    if (node->kind == GET || node->kind == COUNT) {
        return node->kind == GET ? model->variables[node->home][node->type]
                                 : (Value){.i = ++model->counter};
    }
    Value a = evaluate(model, node->inputs[0], node->kind == SELECT ? BOOL : node->operands);
    if (node->kind == NOT) {
        return (Value){.i = !a.i};
    }
    if (node->kind == SELECT) {
        return evaluate(model, node->inputs[a.i ? 1 : 2], node->type);
    }
    if (node->kind >= AND) {
        return a.i == (node->kind == OR) ? a : evaluate(model, node->inputs[1], BOOL);
    }
    Value b = evaluate(model, node->inputs[1], node->operands);
    return node->operands == INT ? (Value){.i = combine_ints(node->kind, a.i, b.i)}
                                 : combine_floats(node->kind, a.f, b.f);
}

static Value evaluate(Model *model, int index, Type wanted) {
    Node *node = &model->nodes[index];
    if (node->kind < LITERAL && node->evaluated_for != model->turn) {
        node->value = compute(model, node);
        node->evaluated_for = model->turn;
    }
    return wanted == FLOAT && node->type == INT ? (Value){.f = (float)node->value.i} : node->value;
}

/* Gives the loop that a break left, or NONE. */
static int run(Model *model, int index) {
    Node *node = index == NONE ? NULL : &model->nodes[index];
    if (!node || node->kind == BREAK) {
        return node ? node->exits[0] : NONE;
    }
    model->turn++;
    int source = node->inputs[0], left = NONE;
    Type type = node->kind == PRINT ? model->nodes[source].type : node->type;
    Value input = source == NONE ? (Value){0} : evaluate(model, source, type);
    switch (node->kind) {
    case SET:
        node->value = model->variables[node->home][type] = input;
        break;
    case PRINT:
        trp_buffer_format(&model->expected, "%d: ", model->frame);
        write_value(model, &model->expected, type, input);
        trp_buffer_append_text(&model->expected, "\n");
        break;
    case BRANCH:
        return run(model, node->exits[!input.i]);
    case SEQUENCE:
        left = run(model, node->exits[0]);
        return left == NONE ? run(model, node->exits[1]) : left;
    case FOR:
        node->value = input;
        for (int32_t i = input.i; left == NONE && i <= model->nodes[node->inputs[1]].value.i; i++) {
            node->value.i = i;
            left = run(model, node->exits[0]);
        }
        return left == NONE || left == index ? run(model, node->exits[1]) : left;
    default:
        model->frame++;
    }
    return run(model, node->exits[0]);
}

static size_t check_seed(uint64_t seed, const TrpGraphDebugger *debugger) {
    static const char holder[] = "<prefab name='Holder' extends='Fighter'>"
                                 "<var name='member_int' type='int'/>"
                                 "<var name='member_float' type='float'/>"
                                 "<var name='member_bool' type='bool'/></prefab>";
    static Model model;
    model = (Model){.seed = seed};
    Game *game = &model.game;
    TrpBuffer text = {0};
    assert_true(game_open(game, NULL, NULL));
    assert_true(trp_project_add(game->registry, &(TrpSource){"Holder.prefab", holder, 0}, 1));
    int first = add_program(&model);
    write_prefab(&model, &text, first);
    run(&model, first);

    trp_graph_debug(game->world, debugger);
    if (!game_spawn(game, text.data)) {
        assert_quiet(game->probe);
    }
    for (int frame = 0; frame <= model.frame; frame++) {
        trp_world_tick(game->world, 0.1f);
    }
    if (strcmp(trp_buffer_text(&game->output), trp_buffer_text(&model.expected)) != 0) {
        fprintf(stderr, "seed %u:\n%s\ngave\n%sin place of\n%s", (unsigned)seed, text.data,
                trp_buffer_text(&game->output), trp_buffer_text(&model.expected));
        fail();
    }
    size_t printed = model.expected.length;
    trp_buffer_free(&text);
    trp_buffer_free(&model.expected);
    game_close(game);
    return printed;
}

TEST(random_graphs_agree_with_a_simple_evaluator) {
    size_t printed = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        printed += check_seed(seed, NULL);
        check_seed(seed, &(TrpGraphDebugger){0});
    }
    assert_true(printed > (size_t)SEEDS * 150);
}

/* A wrong reciprocal shows only beside the largest multiples, which random numbers miss. */
static void check_divisor(int32_t divisor) {
    Game game;
    TrpBuffer text = {0};
    trp_buffer_format(
        &text,
        "<prefab name='Main' extends='Fighter'><graph>"
        "<node id='tick' type='event' name='tick'/><node id='n' type='get' name='counter'/>"
        "<node id='whole' type='divide'><set name='b' value='%d'/></node>"
        "<node id='rest' type='modulo'><set name='b' value='%d'/></node>"
        "<node id='is_one' type='equal'><set name='b' value='1'/></node>"
        "<node id='keep' type='set' name='changes'/><node id='if' type='branch'/>"
        "<node id='say' type='print'/><wire from='n.value' to='whole.a'/>"
        "<wire from='n.value' to='rest.a'/><wire from='rest.result' to='is_one.a'/>"
        "<wire from='whole.result' to='keep.value'/><wire from='is_one.result' to='if.condition'/>"
        "<wire from='tick.then' to='keep.exec'/><wire from='keep.then' to='if.exec'/>"
        "<wire from='if.true' to='say.exec'/></graph></prefab>",
        divisor, divisor);
    assert_true(game_open(&game, NULL, NULL));
    Fighter *fighter = trp_cast(Fighter, game_spawn(&game, text.data));
    int32_t top = INT32_MAX / divisor * divisor;
    const int32_t numbers[] = {0,         1,        -1, top, top - 1, 1 - top, top - divisor + 1,
                               INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < TRP_COUNT(numbers); i++) {
        size_t printed = game.output.length;
        fighter->counter = numbers[i];
        trp_world_tick(game.world, 0.1f);
        assert_int_equal(fighter->changes, numbers[i] / divisor);
        assert_int_equal(game.output.length > printed, numbers[i] % divisor == 1);
    }
    trp_buffer_free(&text);
    game_close(&game);
}

TEST(dividing_by_a_constant_is_exact) {
    uint64_t seed = 1;
    for (int bits = 1; bits < 31; bits++) {
        int32_t power = (int32_t)1 << bits;
        check_divisor(power);
        check_divisor(power + 1);
        check_divisor(power - 1 + power);
        check_divisor(power + (int32_t)random_below(&seed, (uint32_t)power));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_agree_with_a_simple_evaluator),
        cmocka_unit_test(dividing_by_a_constant_is_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
