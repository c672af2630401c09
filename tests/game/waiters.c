#include "game/waiters.h"

/* clang-format off */
#define WIRE(from, to) "<wire from='" from "' to='" to "'/>"
#define NAMED(id, type, name) "<node id='" id "' type='" type "' name='" name "'/>"

/* When it is poked, it slides the other way, takes a tonic, and gives up on its last nap. */
static const char waiter[] =
    "<prefab name='Waiter' extends='Critter'><var name='nap' type='WaitToken'/>"
    "<var name='slid' type='float'/><graph>"
    NAMED("go", "event", "begin_play") "<node id='all' type='sequence'/>"
    "<node id='slide' type='timeline'><set name='seconds' value='0.%u'/>"
    "<set name='loop' value='%s'/></node>"
    NAMED("keep", "set", "slid") NAMED("act", "call", "act") NAMED("poked", "wait_event", "poked")
    "<node id='turn' type='flip_flop'/><node id='each' type='sequence'/>"
    "<node id='drink' type='call' name='drink'><set name='target' value='Tonic'/></node>"
    "<node id='me' type='self'/>" NAMED("nap", "get", "nap") NAMED("wake", "call", "cancel_wait")
    NAMED("tick", "event", "begin_overlap") NAMED("note", "set", "nap")
    "<node id='doze' type='%s'><set name='seconds' value='0.2'/></node>"
    NAMED("poke", "broadcast", "poked")
    WIRE("go.then", "all.exec") WIRE("all.then_0", "slide.play") WIRE("all.then_1", "poked.exec")
    WIRE("slide.update", "keep.exec") WIRE("slide.value", "keep.value")
    WIRE("slide.finished", "act.exec") WIRE("act.then", "doze.exec") WIRE("tick.then", "doze.exec")
    WIRE("doze.started", "note.exec") WIRE("doze.token", "note.value") WIRE("doze.then", "poke.exec")
    WIRE("poked.then", "each.exec") WIRE("each.then_0", "turn.exec")
    WIRE("turn.a", "slide.reverse") WIRE("turn.b", "slide.play") WIRE("each.then_1", "wake.exec")
    WIRE("nap.value", "wake.token") WIRE("wake.then", "drink.exec") WIRE("me.value", "drink.who")
    WIRE("drink.then", "poked.exec")
    "</graph></prefab>";

static const char tonic[] =
    "<prefab name='Tonic' extends='Object'><function name='drink'>"
    "<parameter name='who' type='ref:Critter'/><parameter name='amount' type='int' value='%u'/>"
    "</function><graph>"
    NAMED("drink", "event", "drink") NAMED("give", "set", "known")
    "<node id='%s' type='delay'><set name='seconds' value='0.1'/></node>"
    WIRE("drink.then", "%s.exec") WIRE("%s.then", "give.exec") WIRE("drink.who", "give.target")
    WIRE("drink.amount", "give.value")
    "</graph></prefab>";
/* clang-format on */

void write_waiters(Scratch *scratch, uint32_t version) {
    TrpBuffer text = {0};
    trp_buffer_format(&text, waiter, 1 + version % 3, version % 5 ? "false" : "true",
                      version % 2 ? "delay" : "retriggerable_delay");
    scratch_write(scratch, "Waiter.prefab", text.data);
    trp_buffer_truncate(&text, 0);
    const char *pause = version % 7 ? "pause" : "rest";
    trp_buffer_format(&text, tonic, version, pause, pause, pause);
    scratch_write(scratch, "Tonic.prefab", text.data);
    trp_buffer_free(&text);
}
