#include "graph/machine/machine.h"

enum { FIRST_GRANT = 1 << 16, USUAL_STEPS = 50000000 };

/* So far below zero that no refund of steps brings it back. */
static const int64_t stopped = INT64_MIN / 2;

void trp_graph_debug(TrpWorld *world, const TrpGraphDebugger *debugger) {
    if (!trp_check_given(NULL, world)) {
        return;
    }
    if (trp_check_serial(world, "trp_graph_debug")) {
        world->graph_debugger = debugger;
    }
}

void trp_machine_end_loan(TrpMachine *machine) {
    const TrpAllocator *allocator = &machine->world->allocator;
    TrpLoan loan = machine->loans.items[--machine->loans.count];
    trp_value_release(allocator, loan.type, loan.value);
    trp_free(allocator, loan.value, 1, loan.type->size);
}

static void run_frame(TrpWorld *world, float dt) {
    TrpMachine *machine = world->systems[TRP_SYSTEM_GRAPH].state;
    trp_machine_wake(machine, dt);
    while (machine->loans.count) {
        trp_machine_end_loan(machine);
    }
}

int64_t trp_machine_budget(const TrpWorld *world) {
    const uint64_t most = INT64_MAX / 8;
    uint64_t steps = world->graph_steps ? world->graph_steps : USUAL_STEPS;
    return (int64_t)(steps < most ? steps : most);
}

TrpMachine *trp_machine_create(TrpWorld *world) {
    TrpMachine *machine = trp_new(&world->allocator, TrpMachine);
    if (!machine) {
        (void)trp_out_of_memory(trp_world_log(world));
        return NULL;
    }
    machine->world = world;
    machine->top = &machine->base;
    machine->first_grant =
        trp_machine_budget(world) < FIRST_GRANT ? trp_machine_budget(world) : FIRST_GRANT;
    machine->text.allocator = world->allocator;
    world->systems[TRP_SYSTEM_GRAPH] =
        (TrpSystem){.state = machine, .frame = run_frame, .hash = trp_machine_hash};
    return machine;
}

void trp_machine_warn(TrpMachine *machine, TrpCode code, uint32_t node, const char *what) {
    TrpWorld *world = machine->world;
    const TrpBody *body = machine->top->body;
    const TrpSourceNode *source = &body->nodes[node];
    uint64_t key = trp_pointer_key(code == TRP_RUNAWAY ? (const void *)body : source);
    if (trp_map_find(&machine->reported, key)) {
        return;
    }
    if (!trp_map_add(&world->allocator, &machine->reported, key)) {
        (void)trp_out_of_memory(trp_world_log(world));
    }
    const TrpObject *self = machine->top->self;
    TrpBuffer address = {.allocator = world->allocator};
    trp_address(self, NULL, &address);
    machine->warned_of = source;
    trp_warning(trp_world_log(world), code, source->location, "node '%s', in %s's '%s' on %s: %s",
                source->id, body->cls->name, body->event,
                trp_class_of_(self) ? trp_buffer_text(&address) : "an object that has ended", what);
    machine->warned_of = NULL;
    trp_buffer_free(&address);
}

void trp_machine_stop(TrpMachine *machine, uint32_t node, const char *why) {
    if (why && machine->fuel > stopped / 2) {
        trp_machine_warn(machine, TRP_RUNAWAY, node, why);
    }
    machine->fuel = stopped;
}

/* Each runaway halves the budget of its event, so that one in a tick does not slow every frame. */
bool trp_machine_refuel(TrpMachine *machine, uint32_t node) {
    enum { MOST_HALVINGS = 62 };
    if (machine->fuel <= stopped / 2) {
        return false;
    }
    uint64_t key = trp_pointer_key(machine->base.callee->body); /* the one that C called first */
    const TrpMapEntry *entry = trp_map_find(&machine->runaways, key);
    uint64_t runaways = entry ? entry->number : 0;
    int64_t reserve = (trp_machine_budget(machine->world) - machine->first_grant) >> runaways;
    machine->fuel += machine->refuelled ? 0 : reserve;
    machine->refuelled = true;
    if (machine->fuel >= 0) {
        return true;
    }
    if (runaways < MOST_HALVINGS &&
        !trp_map_set_number(&machine->world->allocator, &machine->runaways, key, runaways + 1)) {
        (void)trp_out_of_memory(trp_world_log(machine->world));
    }
    trp_machine_stop(machine, node,
                     "the call did too much without ending, and was stopped; look for a loop that "
                     "never ends, or spread the work over frames with a delay");
    return false;
}

TrpFrame *trp_machine_grow(TrpMachine *machine, const TrpBody *body) {
    const TrpAllocator *allocator = &machine->world->allocator;
    TrpFrame *top = machine->top;
    if (top->depth == TRP_DEEPEST_CALL) {
        trp_machine_stop(machine, top->at->node,
                         "calls went 1000 deep, and were stopped; look for a function that calls "
                         "itself without end");
        return NULL;
    }
    if (!top->callee && (top->callee = trp_new(allocator, TrpFrame)) != NULL) {
        *top->callee = (TrpFrame){.caller = top, .machine = machine, .depth = top->depth + 1};
    }
    TrpFrame *frame = top->callee;
    uint32_t size = body->below + body->above;
    char *memory = frame ? trp_resize(allocator, frame->memory, frame->capacity, size) : NULL;
    if (!memory) {
        (void)trp_out_of_memory(trp_world_log(machine->world));
        trp_machine_stop(machine, 0, NULL);
        return NULL;
    }
    frame->memory = memory;
    frame->capacity = size;
    return frame;
}

void trp_registers_release(TrpWorld *world, const TrpBody *body, char *registers, uint32_t first,
                           uint32_t end) {
    TRP_EACH_ITEM (slot, body->owned) {
        if (slot->offset >= first && slot->offset < end) {
            trp_value_release(&world->allocator, slot->type, registers + slot->offset);
        }
    }
}

void trp_clear_result(const TrpFunction *function, char *block) {
    if (block && function && function->result) {
        memset(block + function->result_offset, 0, function->result->size);
    }
}
