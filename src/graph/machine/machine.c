#include "graph/machine/waits.h"

enum { FIRST_GRANT = 1 << 16, USUAL_STEPS = 50000000 };

/* So far below zero that no refund of steps brings it back. */
static const int64_t stopped = INT64_MIN / 2;

void trp_graph_debug(TrpWorld *world, const TrpGraphDebugger *debugger) {
    if (!trp_check_given(NULL, world)) {
        return;
    }
    TrpMachine *machine = trp_machine_find(world);
    if (trp_check_serial(world, "trp_graph_debug") &&
        trp_system_attach(world, &trp_graph_system, (void *)debugger) && machine) {
        machine->debugger = debugger;
    }
}

const TrpGraphDebugger *trp_graph_debugger(const TrpWorld *world) {
    return trp_check_given(NULL, world) ? trp_system_attachment(world, &trp_graph_system) : NULL;
}

void trp_machine_end_loan(TrpMachine *machine) {
    const TrpAllocator *allocator = trp_world_allocator(machine->world);
    TrpLoan loan = machine->loans.items[--machine->loans.count];
    trp_value_release(allocator, loan.type, loan.value);
    trp_free(allocator, loan.value, 1, loan.type->size);
}

static void run_frame(TrpWorld *world, void *state, float dt) {
    TrpMachine *machine = state;
    (void)world;
    trp_machine_wake(machine, dt);
    while (machine->loans.count) {
        trp_machine_end_loan(machine);
    }
}

int64_t trp_machine_budget(const TrpWorld *world) {
    const uint64_t most = INT64_MAX / 8;
    uint64_t steps = trp_world_graph_steps(world) ? trp_world_graph_steps(world) : USUAL_STEPS;
    return (int64_t)(steps < most ? steps : most);
}

static void on_world(TrpWorld *world, void *state, TrpWorldEvent event) {
    TrpMachine *machine = state;
    if (event == TRP_SYSTEM_STARTED) {
        int64_t budget = trp_machine_budget(world);
        *machine = (TrpMachine){.world = world,
                                .top = &machine->base,
                                .debugger = trp_graph_debugger(world),
                                .first_grant = budget < FIRST_GRANT ? budget : FIRST_GRANT,
                                .text.allocator = *trp_world_allocator(world)};
    } else if (event == TRP_WORLD_ROLLED_BACK) {
        machine->debugger = trp_graph_debugger(world);
    } else if (event == TRP_WORLD_TIME_SCALED) {
        trp_queue_follow_time_scales(machine);
    } else if (event == TRP_RESTORE_BEGINS) {
        trp_waits_clear(machine);
        trp_machine_forget_data(machine);
        /* Both are keyed by code that a reload frees. */
        trp_map_free(trp_world_allocator(world), &machine->reported);
        trp_map_free(trp_world_allocator(world), &machine->runaways);
    } else if (event == TRP_RESTORE_REGISTERING) {
        trp_waiting_note_restored(machine);
    } else if (event == TRP_RESTORE_REGISTERED) {
        trp_map_free(trp_world_allocator(world), &machine->restored);
    }
}

const TrpSystem trp_graph_system = {
    .name = "Graphs",
    .order = -2,
    .state_size = sizeof(TrpMachine),
    .frame = run_frame,
    .on_world = on_world,
    .entries = "call wait-tokens",
    .save = trp_machine_save,
    .load = trp_machine_load,
};

void trp_machine_warn(TrpMachine *machine, TrpCode code, uint32_t node, const char *what) {
    TrpWorld *world = machine->world;
    const TrpBody *body = machine->top->body;
    const TrpSourceNode *source = &body->nodes[node];
    uint64_t key = trp_pointer_key(code == TRP_RUNAWAY ? (const void *)body : source);
    if (trp_map_find(&machine->reported, key)) {
        return;
    }
    if (!trp_map_add(trp_world_allocator(world), &machine->reported, key)) {
        (void)trp_out_of_memory(trp_world_log(world));
    }
    const TrpObject *self = machine->top->self;
    TrpBuffer address = {.allocator = *trp_world_allocator(world)};
    if (trp_is_data(self)) {
        trp_buffer_format(&address, "the class %s", self->kind_->cls->name);
    }
    trp_address(self, NULL, &address);
    machine->warned_of = source;
    trp_report(trp_world_log(world), code == TRP_FORBIDDEN ? TRP_ERROR : TRP_WARNING, code,
               source->location, "node '%s', in %s's '%s' on %s: %s", source->id, body->cls->name,
               body->event,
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
    if (runaways < MOST_HALVINGS && !trp_map_set_number(trp_world_allocator(machine->world),
                                                        &machine->runaways, key, runaways + 1)) {
        (void)trp_out_of_memory(trp_world_log(machine->world));
    }
    trp_machine_stop(machine, node,
                     "the call did too much without ending, and was stopped; look for a loop that "
                     "never ends, or spread the work over frames with a delay");
    return false;
}

TrpFrame *trp_machine_grow(TrpMachine *machine, const TrpBody *body) {
    const TrpAllocator *allocator = trp_world_allocator(machine->world);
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
            trp_value_release(trp_world_allocator(world), slot->type, registers + slot->offset);
        }
    }
}

void trp_clear_result(const TrpFunction *function, char *block) {
    if (block && function && function->result) {
        memset(block + function->result_offset, 0, function->result->size);
    }
}
