/* The work that is too large or too rare for a handler of its own. The file of each node holds its
 * services; here is what they share. */
#ifndef TRP_GRAPH_SERVICES_H
#define TRP_GRAPH_SERVICES_H

#include "graph/machine/machine.h"
#include "reflect/bounds.h"

/* No string or array that a graph makes is larger. */
enum { TRP_LARGEST_VALUE = 16 << 20 };

typedef void TrpServiceRun(TrpFrame *frame, const TrpInstruction *at);

/* `run` says what the instruction's operands and these fields mean. */
typedef struct TrpService {
    TrpServiceRun *run;
    const TrpType *type;
    const TrpProperty *property;
    const void *data;
    uint32_t count;
} TrpService;

/* The register that an operand names, as a `T *`. */
#define TRP_AT(T, frame, operand) ((T *)(void *)((frame)->registers + (operand)))

TRP_INLINE TrpStore trp_frame_store(const TrpFrame *frame) {
    return (TrpStore){trp_world_allocator(frame->machine->world), NULL};
}

/* Reports that an operation was skipped. The call goes on. */
void trp_fault(TrpFrame *frame, const TrpInstruction *at, const char *what);
void trp_fault_of_target(TrpFrame *frame, const TrpInstruction *at);
void trp_fault_of_division(TrpFrame *frame, const TrpInstruction *at);
void trp_fault_of_length(TrpFrame *frame, const TrpInstruction *at);
/* Reports a lack of memory, and ends the call. */
void trp_frame_ran_out(TrpFrame *frame);
/* The object that `b` refers to; NULL after a fault. */
TrpObject *trp_frame_target(TrpFrame *frame, const TrpInstruction *at);
/* The data of the class in `b`, likewise. */
TrpObject *trp_frame_data(TrpFrame *frame, const TrpInstruction *at);
/* Spends the steps that copying or comparing the value takes. */
void trp_spend_on_value(TrpFrame *frame, const TrpType *type, const void *value);
/* As trp_value_assign, with the steps spent and a failure handled. */
bool trp_frame_assign(TrpFrame *frame, const TrpType *type, void *value, const void *source);
/* As a graph's `equal` has it: numbers by value, and all references to nothing alike. */
bool trp_frame_equal(TrpFrame *frame, const TrpType *type, const void *a, const void *b);

/* Changes in place the service's `property` of the object in `b` or, without one, the local in `b`.
 * `change` gives whether it did. */
typedef bool TrpVariableChange(TrpFrame *frame, const TrpInstruction *at, void *variable);
TRP_INLINE void trp_change_variable(TrpFrame *frame, const TrpInstruction *at,
                                    TrpVariableChange *change) {
    const TrpProperty *property = at->service->property;
    if (!property) {
        change(frame, at, frame->registers + at->b);
        return;
    }
    TrpObject *target = trp_frame_target(frame, at);
    if (target && change(frame, at, (char *)target + property->offset) &&
        property->on_change.call) {
        property->on_change.call(target, NULL, &property->on_change);
    }
}

/* a = a deep copy of b, of `type`. */
TrpServiceRun trp_service_assign;
/* The register `a`, which so far only borrows, takes a copy of its own. */
TrpServiceRun trp_service_own;
/* Gives `b`, of `type`, as the call's result, at `a` in its block. */
TrpServiceRun trp_service_lend;
/* a, of `type`, = the number b, whose type is `data`. */
TrpServiceRun trp_service_convert;
/* The same for each item of an array, into the register `a`, which owns. */
TrpServiceRun trp_service_convert_items;
/* a = a reference to the actor of the graph's component. */
TrpServiceRun trp_service_own_actor;
/* a = a reference, of `type`, to the object's own part at the address `data`. */
TrpServiceRun trp_service_part;
/* a = the default value of `property` in the class `b`. */
TrpServiceRun trp_service_get_default;
/* As TRP_OP_SET_OWN, for a value of `type`, but it refuses data. */
TrpServiceRun trp_service_set_own;
/* Tells the debugger of the step `data`. */
TrpServiceRun trp_service_trace;

/* True, with a fault, if a part for the service's property has a NaN where there is a bound. */
TRP_INLINE bool trp_refuses_nan(TrpFrame *frame, const TrpInstruction *at, const TrpType *type,
                                const void *part) {
    const TrpProperty *bounds = at->service->property;
    bool refuses = bounds && trp_has_bounds(bounds) && trp_find_bounded_nan(bounds, type, part);
    if (refuses) {
        trp_fault(frame, at, "NaN is not within its variable's bounds, so it was skipped");
    }
    return refuses;
}

#endif
