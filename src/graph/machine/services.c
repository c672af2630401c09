#include "graph/machine/services.h"

#include <stdio.h>

void trp_fault(TrpFrame *frame, const TrpInstruction *at, const char *what) {
    trp_machine_warn(frame->machine, TRP_GRAPH_FAULT, at->node, what);
}

void trp_fault_of_target(TrpFrame *frame, const TrpInstruction *at) {
    if (at->b == TRP_SELF_REGISTER && trp_is_data(frame->self)) {
        trp_machine_warn(frame->machine, TRP_FORBIDDEN, at->node,
                         "a class is read-only and is no object, so this was skipped; call the "
                         "function on an object");
        return;
    }
    trp_fault(frame, at,
              "its target is null or was destroyed, so it was skipped; check with is_valid first");
}

void trp_fault_of_division(TrpFrame *frame, const TrpInstruction *at) {
    trp_fault(frame, at, "an integer was divided by zero, which gave 0");
}

void trp_fault_of_length(TrpFrame *frame, const TrpInstruction *at) {
    trp_fault(frame, at, "the text would be longer than 16 MiB, so it was left empty");
}

void trp_frame_ran_out(TrpFrame *frame) {
    (void)trp_out_of_memory(trp_world_log(frame->machine->world));
    trp_machine_stop(frame->machine, 0, NULL);
}

TrpObject *trp_frame_target(TrpFrame *frame, const TrpInstruction *at) {
    TrpObject *object = trp_resolve_(frame->machine->world, *TRP_AT(TrpHandle, frame, at->b));
    if (!object) {
        trp_fault_of_target(frame, at);
    }
    return object;
}

/* Recurses only as deep as types nest. */
static uint64_t bytes_held(const TrpType *type, const char *value) {
    enum { BYTES_A_BLOCK = 32 };
    uint64_t bytes = type->size;
    TRP_EACH_ITEM (slot, type->plan_->slots) {
        const void *at = value + slot->offset;
        if (slot->type->kind == TRP_TYPE_STRING) {
            bytes += BYTES_A_BLOCK + (uint64_t)((const TrpString *)at)->length;
        } else if (trp_type_grows(slot->type)) {
            const TrpArray *array = at;
            const TrpType *item = slot->type->item;
            bytes += BYTES_A_BLOCK + (uint64_t)array->count * item->size;
            for (size_t i = 0; item->plan_->has_storage && i < array->count; i++) {
                bytes += bytes_held(item, (const char *)array->items + i * item->size);
            }
        }
    }
    return bytes;
}

void trp_spend_on_value(TrpFrame *frame, const TrpType *type, const void *value) {
    frame->machine->fuel -= (int64_t)(bytes_held(type, value) / TRP_BYTES_A_STEP) + 1;
}

bool trp_frame_assign(TrpFrame *frame, const TrpType *type, void *value, const void *source) {
    trp_spend_on_value(frame, type, source);
    bool done = trp_value_assign(trp_frame_store(frame), type, value, source);
    if (!done) {
        trp_frame_ran_out(frame);
    }
    return done;
}

static bool same_object(void *world, TrpHandle a, TrpHandle b) {
    return a == b || trp_resolve_(world, a) == trp_resolve_(world, b);
}

bool trp_frame_equal(TrpFrame *frame, const TrpType *type, const void *a, const void *b) {
    trp_spend_on_value(frame, type, a);
    return type->ops_->equal ? type->ops_->equal(type, a, b)
                             : trp_value_compare(type, a, b, same_object, frame->machine->world);
}

void trp_service_assign(TrpFrame *frame, const TrpInstruction *at) {
    trp_frame_assign(frame, at->service->type, frame->registers + at->a, frame->registers + at->b);
}

void trp_service_own(TrpFrame *frame, const TrpInstruction *at) {
    const TrpType *type = at->service->type;
    trp_spend_on_value(frame, type, frame->registers + at->a);
    if (!trp_value_own(trp_frame_store(frame), type, frame->registers + at->a, TRP_COPY_ALL)) {
        trp_frame_ran_out(frame);
    }
}

void trp_service_lend(TrpFrame *frame, const TrpInstruction *at) {
    TrpMachine *machine = frame->machine;
    const TrpAllocator *allocator = trp_world_allocator(machine->world);
    const TrpType *type = at->service->type;
    if (!frame->block) {
        return;
    }
    if (machine->loans.count && machine->loans.items[machine->loans.count - 1].to_graph) {
        trp_machine_end_loan(machine);
    }
    TrpLoan loan = {type, trp_allocate(allocator, 1, type->size), frame->called_by != TRP_FROM_C};
    if (!loan.value || !trp_list_push(allocator, &machine->loans, loan)) {
        trp_free(allocator, loan.value, 1, type->size);
        trp_frame_ran_out(frame);
        return;
    }
    trp_frame_assign(frame, type, loan.value, frame->registers + at->b);
    memcpy(frame->block + at->a, loan.value, type->size);
}

static void convert(TrpFrame *frame, const TrpInstruction *at, const TrpType *type, void *value,
                    const TrpType *given, const void *number) {
    if (!trp_number_convert(type, value, given, number)) {
        memset(value, 0, type->size);
        trp_fault(frame, at, "a number does not fit the type of its pin, so 0 was used");
    }
}

void trp_service_convert(TrpFrame *frame, const TrpInstruction *at) {
    convert(frame, at, at->service->type, frame->registers + at->a, at->service->data,
            frame->registers + at->b);
}

void trp_service_convert_items(TrpFrame *frame, const TrpInstruction *at) {
    const TrpType *type = at->service->type, *given = ((const TrpType *)at->service->data)->item;
    TrpArray from = *TRP_AT(TrpArray, frame, at->b), *to = TRP_AT(TrpArray, frame, at->a);
    if ((uint64_t)from.count * type->item->size > TRP_LARGEST_VALUE) {
        trp_fault(frame, at, "the array would be larger than 16 MiB, so it was left empty");
        from.count = 0;
    }
    if (!trp_value_resize(trp_frame_store(frame), type, to, from.count)) {
        trp_frame_ran_out(frame);
        return;
    }
    for (size_t i = 0; i < from.count; i++) {
        convert(frame, at, type->item, (char *)to->items + i * type->item->size, given,
                (const char *)from.items + i * given->size);
    }
    frame->machine->fuel -= from.count;
}

void trp_service_own_actor(TrpFrame *frame, const TrpInstruction *at) {
    const TrpObject *actor = trp_up(TrpObject, trp_actor_of(frame->self));
    const TrpClass *cls = trp_class_of_(actor), *wanted = at->service->type->cls;
    bool fits = trp_class_is_a(cls, wanted);
    *TRP_AT(TrpHandle, frame, at->a) = fits ? actor->handle_ : 0;
    if (cls && !fits) {
        char what[256];
        snprintf(what, sizeof what,
                 "its actor has the class %.64s, which is not a kind of %.64s, so it was skipped",
                 trp_class_name(cls), trp_class_name(wanted));
        trp_fault(frame, at, what);
    }
}

void trp_service_part(TrpFrame *frame, const TrpInstruction *at) {
    enum { FIND_STEPS = 16 };
    const TrpObject *part = trp_find(frame->self, at->service->data);
    *TRP_AT(TrpHandle, frame, at->a) =
        part ? trp_ref_fit(at->service->type, part->handle_, part->kind_) : 0;
    frame->machine->fuel -= FIND_STEPS;
}

static bool has_breakpoint(const TrpGraphDebugger *debugger, const TrpGraphPlace *place) {
    for (size_t i = 0; i < debugger->breakpoint_count; i++) {
        const TrpGraphPlace *other = &debugger->breakpoints[i];
        if (strcmp(other->node, place->node) == 0 && strcmp(other->cls, place->cls) == 0 &&
            strcmp(other->graph ? other->graph : "", place->graph) == 0) {
            return true;
        }
    }
    return false;
}

void trp_service_trace(TrpFrame *frame, const TrpInstruction *at) {
    const TrpGraphDebugger *debugger = frame->machine->debugger;
    TrpGraphStep step = *(const TrpGraphStep *)at->service->data;
    step.object = frame->self;
    step.registers_ = frame->registers;
    frame->machine->fuel++; /* being watched should not make a runaway of a call */
    if (debugger && debugger->on_step) {
        debugger->on_step(debugger->user, &step);
    }
    /* on_step may have taken the debugger away. */
    debugger = frame->machine->debugger;
    if (debugger && debugger->on_breakpoint && !step.exit &&
        has_breakpoint(debugger, &step.place)) {
        debugger->on_breakpoint(debugger->user, &step);
    }
}
