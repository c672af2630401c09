/* A graph's event that C calls. */
#include "shared/graph_text.h"
#include "shared/scripts.h"
#include "shared/stage.h"

#define Script_FUNCTIONS (void, push, (TrpActorRef, other), (float, amount))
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
#define RAISE(field, after) \
    NODE(field, "get", "name='" field "'") NODE("add_" field, "add", "") \
    NODE("set_" field, "set", "name='" field "'") WIRE(after, "set_" field ".exec") \
    WIRE("cast.result", field ".target") WIRE("cast.result", "set_" field ".target") \
    WIRE(field ".value", "add_" field ".a") WIRE("push.amount", "add_" field ".b") \
    WIRE("add_" field ".result", "set_" field ".value")

static const char event_prefab[] =
    "<prefab name='Pusher' extends='Actor'><implements name='Script'/><graph>"
    NODE("push", "event", "name='push'") NODE("cast", "cast", "class='Body'")
    WIRE("push.then", "cast.exec") WIRE("push.other", "cast.object")
    RAISE("x", "cast.success") RAISE("y", "set_x.then") RAISE("z", "set_y.then")
    NODE("notice", "call", "name='notice'")
    WIRE("set_z.then", "notice.exec") WIRE("cast.result", "notice.target")
    "</graph></prefab>";
/* clang-format on */

static TrpActor *spawn_script(TrpWorld *world) {
    TrpRegistry *registry = trp_registry(world);
    BENCH_REQUIRE(trp_register(Script, registry) && trp_register(Body, registry) &&
                  trp_project_add(registry, &(TrpSource){"Pusher.prefab", event_prefab, 0}, 1));
    return trp_spawn(world, trp_class_named(TrpActor, world, "Pusher"), NULL);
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

BENCH_SIDES({"graph_event", time_event, BENCH_OURS, "LuaJIT's interpreter", 4});
