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

TRP_CLASS(TrpTagLibrary, TrpObject);

#endif
