#include "graph/running.h"

#include "graph/machine/machine.h"

bool trp_graph_running_node(const TrpWorld *world, bool must_be_warned_of, TrpGraphPlace *place) {
    const TrpMachine *machine = trp_machine_find(world);
    if (!machine || machine->top == &machine->base ||
        (!machine->warned_of && (must_be_warned_of || !machine->top->at))) {
        return false;
    }
    const TrpBody *body = machine->top->body;
    const TrpSourceNode *node =
        machine->warned_of ? machine->warned_of : &body->nodes[machine->top->at->node];
    *place = (TrpGraphPlace){body->cls->name, body->graph, node->id};
    return true;
}

static bool are_same(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

TrpRunningCall trp_graph_running_call(const TrpWorld *world, TrpGraphPlace place) {
    const TrpMachine *machine = trp_machine_find(world);
    for (const TrpFrame *frame = machine ? machine->top : NULL; frame && frame != &machine->base;
         frame = frame->caller) {
        if (are_same(frame->body->cls->name, place.cls) &&
            are_same(frame->body->graph, place.graph)) {
            return (TrpRunningCall){frame->body, frame->self, frame->registers,
                                    frame == machine->top};
        }
    }
    return (TrpRunningCall){0};
}

TrpStackEntry trp_graph_stack_next(const TrpWorld *world, const TrpStackEntry *inner) {
    const TrpMachine *machine = trp_machine_find(world);
    const TrpFrame *frame = inner     ? ((const TrpFrame *)inner->frame)->caller
                            : machine ? machine->top
                                      : NULL;
    if (!frame || frame == &machine->base) {
        return (TrpStackEntry){0};
    }
    const TrpBody *body = frame->body;
    const char *node = body->nodes[frame->at ? frame->at->node : body->event_node].id;
    return (TrpStackEntry){frame, {body->cls->name, body->graph, node}, body->event, frame->self};
}
