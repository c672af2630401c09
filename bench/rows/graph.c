/* Graphs: a loop of arithmetic, and an event that C calls. */
#include "shared/scripts.h"
#include "shared/stage.h"

#define Script_FUNCTIONS \
    (int, sum, (int, rounds)), (void, push, (TrpActorRef, other), (float, amount))
TRP_INTERFACE(Script);
TRP_DEFINE(Script);

TRP_CLASS(Body, TrpActor);
struct Body {
    TRP_EXTENDS(Body, TrpActor);
    float x, y, z;
    unsigned notices;
};

static void notice(Body *self) {
    self->notices++;
}

TRP_DEFINE(Body,
    TRP_PROPERTIES(TRP_PROPERTY(Body, x), TRP_PROPERTY(Body, y), TRP_PROPERTY(Body, z)),
    TRP_FUNCTION(notice, void, notice));

/* clang-format off */
#define NODE(id, type, attributes) "<node id='" id "' type='" type "' " attributes "/>"
#define NODE_WITH(id, type, pin, value) \
    "<node id='" id "' type='" type "'><set name='" pin "' value='" value "'/></node>"
#define WIRE(from, to) "<wire from='" from "' to='" to "'/>"

static const char math_prefab[] =
    "<prefab name='Sums' extends='Actor' abstract='true'><implements name='Script'/><graph>"
    "<var name='k' type='int'/><var name='x' type='float'/>"
    NODE("sum", "event", "name='sum'") NODE_WITH("loop", "for", "first", "1")
    WIRE("sum.then", "loop.exec") WIRE("sum.rounds", "loop.last")
    NODE_WITH("third", "modulo", "b", "3") NODE_WITH("is_third", "equal", "b", "0")
    NODE("if", "branch", "") WIRE("loop.body", "if.exec") WIRE("loop.index", "third.a")
    WIRE("third.result", "is_third.a") WIRE("is_third.result", "if.condition")

    NODE("k", "get", "name='k'") NODE_WITH("seventh", "modulo", "b", "7") NODE("more", "add", "")
    NODE("set_k", "set", "name='k'") WIRE("if.true", "set_k.exec") WIRE("loop.index", "seventh.a")
    WIRE("k.value", "more.a") WIRE("seventh.result", "more.b") WIRE("more.result", "set_k.value")

    NODE("x", "get", "name='x'") NODE_WITH("fade", "multiply", "b", "0.999")
    NODE_WITH("raise", "add", "b", "0.5") NODE("set_x", "set", "name='x'")
    WIRE("if.false", "set_x.exec") WIRE("x.value", "fade.a") WIRE("fade.result", "raise.a")
    WIRE("raise.result", "set_x.value")

    NODE("whole", "call", "name='round'") NODE("total", "add", "") NODE("end", "return", "")
    WIRE("loop.completed", "end.exec") WIRE("x.value", "whole.value") WIRE("k.value", "total.a")
    WIRE("whole.result", "total.b") WIRE("total.result", "end.result")
    "</graph></prefab>";

#define RAISE(field, after) \
    NODE(field, "get", "name='" field "'") NODE("add_" field, "add", "") \
    NODE("set_" field, "set", "name='" field "'") WIRE(after, "set_" field ".exec") \
    WIRE("cast.result", field ".target") WIRE("cast.result", "set_" field ".target") \
    WIRE(field ".value", "add_" field ".a") WIRE("push.amount", "add_" field ".b") \
    WIRE("add_" field ".result", "set_" field ".value")

static const char event_prefab[] =
    "<prefab name='Pusher' extends='Sums'><graph>"
    NODE("push", "event", "name='push'") NODE("cast", "cast", "class='Body'")
    WIRE("push.then", "cast.exec") WIRE("push.other", "cast.object")
    RAISE("x", "cast.success") RAISE("y", "set_x.then") RAISE("z", "set_y.then")
    NODE("notice", "call", "name='notice'")
    WIRE("set_z.then", "notice.exec") WIRE("cast.result", "notice.target")
    "</graph></prefab>";
/* clang-format on */

static TrpActor *spawn_script(TrpWorld *world) {
    static const TrpSource sources[] = {{"Sums.prefab", math_prefab, 0},
                                        {"Pusher.prefab", event_prefab, 0}};
    TrpRegistry *registry = trp_registry(world);
    BENCH_REQUIRE(trp_register(Script, registry) && trp_register(Body, registry) &&
                  trp_project_add(registry, sources, TRP_COUNT(sources)));
    return trp_spawn(world, trp_class_named(TrpActor, world, "Pusher"), NULL);
}

static void time_math(Bench *bench) {
    TrpWorld *world = stage_create();
    TrpActor *script = spawn_script(world);
    for (const uint64_t expected = math_outcome(); bench_next_pass(bench);) {
        bench_start(bench);
        int outcome = trp_call(Script, sum, script, MATH_ROUNDS).value;
        bench_stop(bench, MATH_ROUNDS);
        bench_expect(bench, (uint64_t)outcome, expected);
    }
    stage_destroy(world);
}

static void time_event(Bench *bench) {
    static Body *bodies[EVENT_BODIES];
    static TrpActorRef refs[EVENT_BODIES];
    TrpWorld *world = stage_create();
    TrpActor *script = spawn_script(world);
    for (size_t i = 0; i < EVENT_BODIES; i++) {
        bodies[i] = trp_spawn(world, trp_class(Body, world), NULL);
        refs[i] = trp_ref(TrpActor, bodies[i]);
    }
    TIME_EVENTS(bench, trp_call(Script, push, script, refs[i], EVENT_AMOUNT), bodies[i]);
    stage_destroy(world);
}

BENCH_SIDES({"graph_math", time_math, BENCH_OURS, "Lua 5.4", 2},
            {"graph_event", time_event, BENCH_OURS, "LuaJIT interpreter", 4});
