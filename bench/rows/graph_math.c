/* The five programs of shared/programs.h, as graphs. */
#include "shared/graph_text.h"
#include "shared/programs.h"
#include "shared/stage.h"

/* clang-format off */

/* The function `run`, whose loop has the exec outputs loop.body and loop.completed. */
#define PROGRAM(declarations, nodes, result) \
    "<prefab name='Program'>" declarations \
    "<function name='run' result='int'><parameter name='rounds' type='int'/></function><graph>" \
    NODE("run", "event", "name='run'") NODE_WITH("loop", "for", VALUE("first", "1")) \
    WIRE("run.then", "loop.exec") WIRE("run.rounds", "loop.last") nodes \
    NODE("end", "return", "") WIRE("loop.completed", "end.exec") WIRE(result, "end.result") \
    "</graph></prefab>"

static const char bounce[] = PROGRAM("",
    LOCAL("height", "float", "10") LOCAL("speed", "float", "0") LOCAL("bounces", "int", "0")
    OP_K("slower", "subtract", "speed.value", "0.125") SET("loop.body", "speed", "slower.result")
    OP_K("step", "multiply", "speed.value", "0.0625")
    OP("moved", "add", "height.value", "step.result")
    SET("set_speed.then", "height", "moved.result")
    OP_K("landed", "less", "height.value", "0") BRANCH("set_height.then", "if", "landed.result")
    NODE_WITH("ground", "literal", VALUE("value", "0.0"))
    SET_AS("land", "if.true", "height", "ground.value")
    NODE_WITH("upwards", "literal", VALUE("value", "8.0"))
    SET_AS("kick", "land.then", "speed", "upwards.value")
    OP_K("more", "add", "bounces.value", "1") SET("kick.then", "bounces", "more.result"),
    "bounces.value");

static const char dice[] = PROGRAM("",
    LOCAL("seed", "int", "1") LOCAL("roll", "int", "0") LOCAL("damage", "int", "0")
    OP_K("scaled", "multiply", "seed.value", "75") OP_K("raised", "add", "scaled.result", "74")
    OP_K("next", "modulo", "raised.result", "65537") SET("loop.body", "seed", "next.result")
    OP_K("face", "modulo", "seed.value", "20") SET("set_seed.then", "roll", "face.result")
    OP_K("hits", "greater_equal", "roll.value", "14") BRANCH("set_roll.then", "if", "hits.result")
    OP_K("twice", "multiply", "roll.value", "2") OP("hit", "add", "damage.value", "twice.result")
    SET_AS("wound", "if.true", "damage", "hit.result")
    OP_K("miss", "add", "damage.value", "1") SET_AS("graze", "if.false", "damage", "miss.result"),
    "damage.value");

#define ITEM(value) "<item value='" value "'/>"
static const char path[] = PROGRAM(
    "<var name='costs' type='int[]'/><set name='costs'>"
    ITEM("3") ITEM("1") ITEM("4") ITEM("1") ITEM("5") ITEM("9") ITEM("2") ITEM("6") "</set>",
    LOCAL("cost", "int", "0") LOCAL("total", "int", "0") LOCAL("worst", "int", "0")
    OP_K("stride", "multiply", "loop.index", "5") OP_K("ground", "modulo", "stride.result", "8")
    NODE("costs", "get", "name='costs'") NODE("look", "array_get", "")
    WIRE("costs.value", "look.array") WIRE("ground.result", "look.index")
    SET("loop.body", "cost", "look.item")
    OP("sum", "add", "total.value", "cost.value") SET("set_cost.then", "total", "sum.result")
    OP("worse", "greater", "cost.value", "worst.value")
    BRANCH("set_total.then", "if", "worse.result") SET("if.true", "worst", "cost.value")
    OP("both", "add", "total.value", "worst.value"),
    "both.result");

static const char patrol[] = PROGRAM("",
    LOCAL("at", "vec3", "0 0 0") LOCAL("post", "vec3", "20 5 30") LOCAL("way", "vec3", "0 0 0")
    LOCAL("far", "float", "0") LOCAL("laps", "int", "0")
    OP("gap", "subtract", "post.value", "at.value") SET("loop.body", "way", "gap.result")
    NODE("length", "call", "name='length'") WIRE("way.value", "length.value")
    SET("set_way.then", "far", "length.result")
    OP_K("near", "less", "far.value", "0.5") BRANCH("set_far.then", "if", "near.result")
    SET_AS("arrive", "if.true", "at", "post.value")
    NODE("other", "negate", "") WIRE("post.value", "other.value")
    SET("arrive.then", "post", "other.result")
    OP_K("more", "add", "laps.value", "1") SET("set_post.then", "laps", "more.result")
    NODE_WITH("part", "divide", VALUE("a", "0.5")) WIRE("far.value", "part.b")
    OP("step", "multiply", "way.value", "part.result") OP("moved", "add", "at.value", "step.result")
    SET_AS("walk", "if.false", "at", "moved.result"),
    "laps.value");

static const char armour[] = PROGRAM(
    "<function name='absorb' result='int' pure='true'>"
    "<parameter name='blow' type='int'/><parameter name='armour' type='int'/></function>",
    NODE("absorb", "event", "name='absorb'") OP("left", "subtract", "absorb.blow", "absorb.armour")
    NODE_WITH("limit", "clamp", VALUE("min", "1") VALUE("max", "30"))
    WIRE("left.result", "limit.value") NODE("answer", "return", "")
    WIRE("absorb.then", "answer.exec") WIRE("limit.result", "answer.result")

    LOCAL("total", "int", "0") OP_K("blow", "modulo", "loop.index", "50")
    "<node id='taken' type='call' name='absorb'>" VALUE("armour", "12") "</node>"
    WIRE("blow.result", "taken.blow")
    OP("sum", "add", "total.value", "taken.result") SET("loop.body", "total", "sum.result"),
    "total.value");

/* clang-format on */

static void time_program(Bench *bench, const char *prefab) {
    TrpWorld *world = stage_create();
    BENCH_REQUIRE(
        trp_project_add(trp_registry(world), &(TrpSource){"Program.prefab", prefab, 0}, 1));
    TrpActorClass cls = trp_class_named(TrpActor, world, "Program");
    TrpActor *program = trp_spawn(world, cls, NULL);
    const TrpFunction *run = trp_class_function(cls.cls, "run");
    while (bench_next_pass(bench)) {
        struct {
            int rounds, result;
        } block = {PROGRAM_ROUNDS, 0};
        bench_start(bench);
        BENCH_REQUIRE(trp_invoke(program, run, &block));
        bench_stop(bench, PROGRAM_ROUNDS);
        bench_checksum(bench, (uint64_t)block.result);
    }
    stage_destroy(world);
}

#define GRAPH_OF(name) name
PROGRAM_FUNCTIONS(GRAPH_OF)

BENCH_SIDES(PROGRAM_SIDES(BENCH_OURS, "Lua 5.4", 2));
