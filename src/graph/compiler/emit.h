/* Making the code of one event: instructions, registers, the values of pins, and the flow. */
#ifndef TRP_GRAPH_EMIT_H
#define TRP_GRAPH_EMIT_H

#include "graph/compiler/node.h"
#include "graph/machine/services.h"

enum {
    TRP_MOST_WORK = 1 << 21, /* instructions made and nodes met, for one class */
    TRP_LARGEST_FRAME = 1 << 20,
    TRP_DEEPEST_SCOPE = 256
};

/* Being inside one output of a loop or a sequence. A node is compiled once for each scope that
 * reaches it, so what follows the end of a chain is always known, and costs nothing to find. */
struct TrpScope {
    const TrpScope *outer;
    TrpPin *exit;
    uint32_t number, level;
    uint32_t start, steps; /* where its code starts, and the steps that lead there */
};

/* A jump whose exec output has not been followed yet. */
typedef struct TrpBranch {
    uint32_t jump, steps;
    TrpPin *exit;
    const TrpScope *scope;
} TrpBranch;

struct TrpEmitter {
    TrpChecker *checker;
    const TrpSourceNode *nodes;
    uint64_t *work;

    /* Of the body. */
    TrpBody *body;
    TrpNode *event;
    uint32_t number;
    TrpPins locals;      /* those that it uses */
    TrpMap owning_pools; /* by type */

    /* Of one flavour. */
    TrpFlavour flavour;
    TRP_ARRAY(TrpInstruction) code;
    TrpMap scopes, positions;
    TRP_ARRAY(TrpBranch) branches;
    uint32_t waits;
    uint32_t label; /* the last position that a jump leads to */
    /* The instructions on the way here from the start. A jump spends the difference between its two
     * ends, so that going round any loop spends just what it ran. */
    uint32_t steps;
    const TrpScope *scope;
    bool has_left; /* the code so far ends in a jump or a return */

    /* Of one exec node. */
    TrpNode *node; /* whose instructions are being made; it may be one of its pure nodes */
    TrpPin *entrance;
    uint32_t turn, temporaries, conditions;
    TrpNodes stack;
    TrpInstruction lost; /* stands in for one that could not be added */
};

/* ---- Instructions and registers (emit.c). A failure sets the checker's `failed`. ---- */

/* The instruction, until the next is made. */
TrpInstruction *trp_emit(TrpEmitter *emitter, TrpOp op, int32_t a, int32_t b, int32_t c);
TrpInstruction *trp_emit_service(TrpEmitter *emitter, TrpService service, int32_t a, int32_t b,
                                 int32_t c);
/* `op` is a copy's form for one byte. These two choose the form for the type's size. */
void trp_make_copy(TrpInstruction *instruction, TrpOp op, const TrpType *type);
TrpInstruction *trp_emit_copy(TrpEmitter *emitter, TrpOp op, const TrpType *type, int32_t a,
                              int32_t b, int32_t c);
/* Writes the register `source` to the field at `offset` in the graph's own object. */
void trp_emit_own_write(TrpEmitter *emitter, const TrpType *type, int32_t offset, int32_t source);
/* Counts towards the class's limit. False once anything has failed. */
bool trp_emit_work(TrpEmitter *emitter);

TRP_INLINE uint32_t trp_last_index(const TrpEmitter *emitter) {
    return emitter->code.count - 1;
}
void trp_aim(TrpEmitter *emitter, uint32_t jump, uint32_t target);
/* Aims a jump at the next instruction. */
void trp_land(TrpEmitter *emitter, uint32_t jump);
/* Gives the index of a jump that is taken if the condition is false. */
uint32_t trp_emit_unless(TrpEmitter *emitter, TrpOperand condition);

/* A register for this exec node alone. */
int32_t trp_temporary(TrpEmitter *emitter, size_t size, size_t alignment);
TrpOperand trp_new_operand(TrpEmitter *emitter, const TrpType *type);
/* The same, but it may be assigned strings and arrays. */
TrpOperand trp_owning_operand(TrpEmitter *emitter, const TrpType *type);
/* A register that lasts for the whole call. Those with a name come before those without.
 * Gives its offset. */
int32_t trp_lasting_register(TrpEmitter *emitter, TrpRegister named);
TrpOperand trp_constant(TrpEmitter *emitter, const TrpType *type, const void *value);
TrpOperand trp_zero(TrpEmitter *emitter, const TrpType *type);

/* Loads a constant into a register if need be. */
int32_t trp_register_of(TrpEmitter *emitter, TrpOperand operand);
/* Says that the last instruction wrote the operand through `a`, after reading all its sources. */
TrpOperand trp_just_made(TrpEmitter *emitter, TrpOperand operand);
/* The last instruction, if that made the operand and may be changed to do more; else NULL. */
TrpInstruction *trp_maker_of(TrpEmitter *emitter, TrpOperand operand);
/* Copies its bytes, so that `at` at most borrows. */
void trp_put(TrpEmitter *emitter, int32_t at, TrpOperand operand);
/* Copies it deeply, into a register that owns. */
void trp_keep(TrpEmitter *emitter, int32_t at, TrpOperand operand);
/* A copy that no call can free, unless the operand is safe as it is. */
TrpOperand trp_secure(TrpEmitter *emitter, TrpOperand operand);

/* ---- Pins (evaluate.c) ---- */

/* Makes the code of the pure nodes that an exec node needs, and gives its inputs operands. */
void trp_evaluate_inputs(TrpEmitter *emitter, TrpNode *root);
/* The value of an unwired input or a local variable. */
TrpOperand trp_unwired_operand(TrpEmitter *emitter, const TrpPin *pin);
/* In traced code, tells the debugger of a node's step. `exit` may be NULL. */
void trp_emit_trace(TrpEmitter *emitter, TrpNode *node, const TrpPin *exit);

TRP_INLINE TrpOperand trp_input(const TrpNode *node, uint32_t index) {
    return node->inputs.items[index]->operand;
}

TRP_INLINE int32_t trp_input_register(TrpEmitter *emitter, const TrpNode *node, uint32_t index) {
    return trp_register_of(emitter, trp_input(node, index));
}

/* Gives a pure node's output a new register. */
int32_t trp_output_register(TrpEmitter *emitter, TrpNode *node, uint32_t index);

TRP_INLINE bool trp_has_register(const TrpEmitter *emitter, const TrpPin *pin) {
    return pin->kept_in == emitter->number;
}

/* ---- The flow (flow.c) ---- */

/* Makes one flavour of the body's code. */
void trp_emit_flow(TrpEmitter *emitter);
/* The jump leads to whatever follows that output. */
void trp_branch(TrpEmitter *emitter, uint32_t jump, TrpPin *exit);
/* What follows that output comes back to its node's `resume`. Gives `exit`. */
TrpPin *trp_enter(TrpEmitter *emitter, TrpPin *exit);
/* Aims the last instruction at earlier code, and makes it spend the steps since. */
void trp_aim_back(TrpEmitter *emitter, uint32_t target, uint32_t steps);
/* Goes to the node of an exec input that has been reached in this scope before. */
void trp_go_back(TrpEmitter *emitter, const TrpPin *entrance);
/* Notes that the call may have to wait in the last instruction. */
void trp_note_wait(TrpEmitter *emitter);
/* `result` is NULL for zero. */
void trp_emit_return(TrpEmitter *emitter, const TrpOperand *result);

/* ---- What one family of nodes lends the others (nodes/) ---- */

/* Takes the form of `op` for a constant if `right` is one. */
TrpInstruction *trp_emit_binary(TrpEmitter *emitter, TrpOp op, int32_t a, int32_t b,
                                TrpOperand right);
/* `for_ints` names the comparison, whatever the operands' type. */
TrpOperand trp_emit_comparison(TrpEmitter *emitter, TrpOp for_ints, TrpOperand left,
                               TrpOperand right);
/* For wide numbers. Both are of one type, or else one is an int64 and the other a uint64. */
TrpOperand trp_emit_wide_arithmetic(TrpEmitter *emitter, TrpOp for_floats, TrpOperand left,
                                    TrpOperand right);
TrpOperand trp_emit_wide_comparison(TrpEmitter *emitter, TrpOp for_ints, TrpOperand left,
                                    TrpOperand right);
/* For a call to which trp_shape_number_call gave a `type`. */
void trp_emit_number_call(TrpEmitter *emitter, TrpNode *node);
TrpOperand trp_emit_not(TrpEmitter *emitter, TrpOperand value);
/* The node's instruction, if that has forms that update a field of that type; else TRP_OP_COUNT. */
TrpOp trp_update_form(const TrpNode *node, const TrpType *type);
/* The input that the text of an append or a format starts with; else NULL. */
const TrpPin *trp_leading_input(const TrpNode *node);
TrpOperand trp_emit_length(TrpEmitter *emitter, TrpOperand array);
TrpOperand trp_emit_item(TrpEmitter *emitter, TrpOperand array, TrpOperand index);
/* The operand of a node's input. Inside the function's own event, an input of call_parent that is
 * given nothing passes its argument on. */
TrpOperand trp_argument_for(const TrpEmitter *emitter, const TrpNode *node, uint32_t index);
/* The wait of a node that has the pins of trp_add_wait_pins. */
TrpInstruction *trp_emit_wait(TrpEmitter *emitter, const struct TrpWaiter *waiter, int32_t a,
                              int32_t b);
/* For the exec input that cancels a node's waits. */
TrpPin *trp_emit_cancel(TrpEmitter *emitter);
/* Sets `property` of the object in `b` to `c`, by reflection. */
TrpServiceRun trp_service_set;

#endif
