/* What the files of built-in functions share. library.c registers the others' classes. */
#ifndef TRP_GRAPH_NODES_LIBRARY_H
#define TRP_GRAPH_NODES_LIBRARY_H

#include "graph/machine/machine.h"

#define PURE TRP_STATIC_PURE_FUNCTION
#define IMPURE TRP_STATIC_FUNCTION

/* For work that grows with its input. C can call these too, and then there may be no machine. */
static inline void spend(TrpWorld *world, uint64_t steps) {
    TrpMachine *machine = trp_machine_find(world);
    if (machine) {
        machine->fuel -= (int64_t)steps;
    }
}

/* Warns of the node that is calling, if a graph is. */
static inline void fault(TrpWorld *world, const char *what) {
    TrpMachine *machine = trp_machine_find(world);
    if (machine && machine->top != &machine->base) {
        trp_machine_warn(machine, TRP_GRAPH_FAULT, machine->top->at->node, what);
    }
}

/* Most take no notice of the world. */
#define WORLD TrpWorld *world TRP_UNUSED

static inline bool check_tag(TrpWorld *world, TrpTag tag) {
    if (!tag.id) {
        fault(world, "its tag is null, so it was skipped");
    }
    return tag.id != 0;
}

enum { STEPS_A_REPORT = 100000, STEPS_AN_OBJECT = 50 };

static inline bool check_parent(TrpWorld *world, TrpActorRef parent) {
    bool is_gone = parent.handle && !trp_get(world, parent);
    if (is_gone) {
        fault(world, "its parent was destroyed, so it was skipped; check with is_valid first");
    }
    return !is_gone;
}

/* A function that gives a string or an array builds it in such a buffer, and then lends it. */
static inline TrpBuffer new_result(TrpWorld *world) {
    return (TrpBuffer){.allocator = *trp_world_allocator(world)};
}

/* The machine keeps the buffer until the next such call. Empty, with an error, on failure. */
static inline TrpArray lend(TrpWorld *world, TrpBuffer result, size_t item_size) {
    TrpMachine *machine =
        trp_check_serial(world, "a reflected function that gives a text or a list")
            ? trp_machine_of(world)
            : NULL;
    if (!machine || (result.failed && !trp_out_of_memory(trp_world_log(world)))) {
        trp_buffer_free(&result);
        return (TrpArray){0};
    }
    trp_buffer_free(&machine->text);
    machine->text = result;
    machine->fuel -= (int64_t)(result.length / TRP_BYTES_A_STEP);
    return (TrpArray){result.data, (uint32_t)(result.length / item_size), 0};
}

TRP_CLASS(TrpActorLibrary, TrpObject);
TRP_CLASS(TrpTagLibrary, TrpObject);

#endif
