/* Compiled graphs: typed instructions over the registers of one call.
 *
 * A register is a byte offset from a frame's base. Above the base lie the object's own handle, the
 * registers that have names and so outlast a delay, and temporaries that own strings or arrays.
 * Below it lie the plain temporaries, which last for one node and at most borrow. */
#ifndef TRP_GRAPH_BYTECODE_H
#define TRP_GRAPH_BYTECODE_H

#include "reflect/class.h"
#include "reflect/type.h"

#include <troupe/graph.h>

/* ---- The instruction set ----
 *
 * `a` is the destination, `b` and `c` are the sources, and `d` is a jump in bytes or a size. A name
 * that ends in _K holds a constant in `c` itself. OWN is a field of the graph's object and FIELD
 * one of the object that `b` refers to.
 *
 * Arithmetic also leaves its result in the accumulator, which is a register of the processor. A
 * name that ends in _B or _C reads that operand from there, and so need not wait for memory. */

/* Integers wrap. */
#define TRP_WRAP(x, operator, y) ((int32_t)((uint32_t)(x) operator(uint32_t)(y)))

/* clang-format off */

/* a = b . c; the last four forms update the field at offset `a` with `c`. */
#define TRP_ARITHMETIC(X) \
    X(ADD_INT, int32_t, TRP_WRAP(x, +, y))      X(ADD_FLOAT, float, x + y) \
    X(SUBTRACT_INT, int32_t, TRP_WRAP(x, -, y)) X(SUBTRACT_FLOAT, float, x - y) \
    X(MULTIPLY_INT, int32_t, TRP_WRAP(x, *, y)) X(MULTIPLY_FLOAT, float, x * y) \
    X(MIN_INT, int32_t, y < x ? y : x)          X(MIN_FLOAT, float, y < x ? y : x) \
    X(MAX_INT, int32_t, y > x ? y : x)          X(MAX_FLOAT, float, y > x ? y : x) \
    X(DIVIDE_FLOAT, float, x / y)               X(MODULO_FLOAT, float, fmodf(x, y))
#define TRP_ARITHMETIC_FORMS(name, T, expression) \
    TRP_OP(name) TRP_OP(name##_K) TRP_OP(name##_OWN) TRP_OP(name##_OWN_K) \
    TRP_OP(name##_FIELD) TRP_OP(name##_FIELD_K)

/* a = b . c; the last two forms jump unless it holds. */
#define TRP_COMPARISONS(X) \
    X(EQUAL_INT, int32_t, x == y)         X(EQUAL_FLOAT, float, x == y) \
    X(NOT_EQUAL_INT, int32_t, x != y)     X(NOT_EQUAL_FLOAT, float, x != y) \
    X(LESS_INT, int32_t, x < y)           X(LESS_FLOAT, float, x < y) \
    X(LESS_EQUAL_INT, int32_t, x <= y)    X(LESS_EQUAL_FLOAT, float, x <= y) \
    X(GREATER_INT, int32_t, x > y)        X(GREATER_FLOAT, float, x > y) \
    X(GREATER_EQUAL_INT, int32_t, x >= y) X(GREATER_EQUAL_FLOAT, float, x >= y)
#define TRP_COMPARISON_FORMS(name, T, expression) \
    TRP_OP(name) TRP_OP(name##_K) TRP_OP(UNLESS_##name) TRP_OP(UNLESS_##name##_K)

/* a = b . c, given the quotient; then the function for a constant, which is above 1 and comes with
 * its reciprocal. */
#define TRP_DIVISIONS(X) \
    X(DIVIDE_INT, quotient, divide_by_constant) \
    X(MODULO_INT, TRP_WRAP(x, -, TRP_WRAP(quotient, *, y)), modulo_by_constant)
#define TRP_TWO_FORMS(name, ...) TRP_OP(name) TRP_OP(name##_K)

/* a = b * c + d, with floats rounded twice. An OFFSET holds a constant in `d` itself. */
#define TRP_MULTIPLY_ADDS(X) \
    X(MULTIPLY_ADD_INT, int32_t, true)     X(MULTIPLY_ADD_FLOAT, float, true) \
    X(MULTIPLY_OFFSET_INT, int32_t, false) X(MULTIPLY_OFFSET_FLOAT, float, false)

/* a = b . c for `d` floats. A stride of 0 repeats a number. */
#define TRP_VECTOR_OPS(X) \
    X(ADD_VECTOR, +) X(SUBTRACT_VECTOR, -) X(MULTIPLY_VECTOR, *) X(DIVIDE_VECTOR, /)
#define TRP_ONE_FORM(name, ...) TRP_OP(name)

/* a = a float, from the two vec3s `b` and `c`. */
#define TRP_VECTOR_MEASURES(X) \
    X(DOT, trp_vec3_dot(x, y)) X(DISTANCE, trp_vec3_length(trp_vec3_subtract(x, y)))

/* a = . b */
#define TRP_UNARY_OPS(X) \
    X(ABS_INT, int32_t, int32_t, x < 0 ? TRP_WRAP(0, -, x) : x) \
    X(ABS_FLOAT, float, float, fabsf(x)) \
    X(SQRT, float, float, sqrtf(x)) \
    X(LENGTH, float, TrpVec3, trp_vec3_length(x)) \
    X(INT_TO_FLOAT, float, int32_t, (float)x)

/* Copies of `d` bytes. CONSTANT reads `constant`; GET reads the field at offset `c`, and SET writes
 * `c` to the one at `a`; ARGUMENT reads the call's block at `b`, and RESULT writes it at `a`.
 * ITEM reads item `c` of the growing array `b`, and leaves a bad index to its service. */
#define TRP_COPY_SIZES(X) X(1, 1) X(4, 4) X(8, 8) X(12, 12) X(16, 16) X(ANY, (size_t)pc->d)
#define TRP_COPY_FORMS(name, size) \
    TRP_OP(MOVE_##name) TRP_OP(CONSTANT_##name) TRP_OP(GET_OWN_##name) TRP_OP(GET_FIELD_##name) \
    TRP_OP(SET_OWN_##name) TRP_OP(SET_FIELD_##name) TRP_OP(ARGUMENT_##name) TRP_OP(RESULT_##name) \
    TRP_OP(ITEM_##name)

#define TRP_CHAINED_BINARY(name, ...) TRP_OP(name##_B) TRP_OP(name##_C) TRP_OP(name##_K_B)
#define TRP_CHAINED_COMPARISON(name, ...) TRP_CHAINED_BINARY(UNLESS_##name, 0)
#define TRP_CHAINED_DIVISION(name, ...) TRP_OP(name##_K_B)
#define TRP_CHAINED_VECTOR(name, ...) TRP_OP(name##_B) TRP_OP(name##_C)
#define TRP_CHAINED_UNARY(name, ...) TRP_OP(name##_B)

/* Each of these has a twin, with a second copy of its handler. A processor predicts a handler's
 * last jump best if it always leads to the same place, so a body uses the two in turn. */
#define TRP_TWINNED_OPS \
    TRP_ARITHMETIC(TRP_ARITHMETIC_FORMS) \
    TRP_COMPARISONS(TRP_COMPARISON_FORMS) \
    TRP_DIVISIONS(TRP_TWO_FORMS) \
    TRP_VECTOR_OPS(TRP_ONE_FORM) \
    TRP_VECTOR_MEASURES(TRP_ONE_FORM) \
    TRP_UNARY_OPS(TRP_ONE_FORM) \
    TRP_MULTIPLY_ADDS(TRP_TWO_FORMS) \
    TRP_ARITHMETIC(TRP_CHAINED_BINARY) TRP_MULTIPLY_ADDS(TRP_CHAINED_BINARY) \
    TRP_COMPARISONS(TRP_CHAINED_COMPARISON) TRP_DIVISIONS(TRP_CHAINED_DIVISION) \
    TRP_VECTOR_OPS(TRP_CHAINED_VECTOR) TRP_UNARY_OPS(TRP_CHAINED_UNARY)

#define TRP_OTHER_OPS \
    TRP_COPY_SIZES(TRP_COPY_FORMS) \
    TRP_OP(NOT) TRP_OP(FLOAT_TO_DOUBLE) \
    TRP_OP(ZERO)             /* `d` bytes at `a` */ \
    TRP_OP(JUMP) TRP_OP(IF) TRP_OP(UNLESS) \
    TRP_OP(GO)               /* a jump that may lead back, and so spends `c` steps */ \
    TRP_OP(NEXT)             /* while a < b: counts `a` up, and does the same */ \
    TRP_OP(SHARED)           /* calls the code of a pure node, unless `a` says that it has run */ \
    TRP_OP(SHARED_END) \
    TRP_OP(INLINED)          /* jumps to a copy of `body`, and spends `c` steps: see optimise.c */ \
    TRP_OP(CAST) TRP_OP(CAST_CLASS) /* these jump on failure */ \
    /* Calls have their block at `a`, their target in `b` and their wait's number in `c`. All but \
     * the first say in `d` whether anything ran. */ \
    TRP_OP(CALL_STATIC) TRP_OP(CALL_C) TRP_OP(CALL) TRP_OP(CALL_PARENT) \
    TRP_OP(CALL_CLASS)       /* whose target is a class reference: see data.c */ \
    TRP_OP(SERVICE)          /* whatever is not worth a handler: see services.h */ \
    TRP_OP(WAIT)             /* its wait's number is in `c`: see waits.h */ \
    TRP_OP(RETURN)           /* spends `c` steps */

typedef enum TrpOp {
#define TRP_OP(name) TRP_OP_##name,
    TRP_TWINNED_OPS
    TRP_OP_FIRST_TWIN,
    TRP_OP_LAST_TWIN = 2 * TRP_OP_FIRST_TWIN - 1,
    TRP_OTHER_OPS
#undef TRP_OP
    TRP_OP_COUNT
} TrpOp;

/* clang-format on */

/* How far each form lies from the first of its kind. */
enum { TRP_FORM_K = 1, TRP_FORM_OWN = 2, TRP_FORM_FIELD = 4, TRP_FORM_UNLESS = 2 };
enum { TRP_ARITHMETIC_FORM_COUNT = 6, TRP_COPY_FORM_COUNT = TRP_OP_MOVE_4 - TRP_OP_MOVE_1 };
enum { TRP_SELF_REGISTER = 0, TRP_REGISTER_ALIGNMENT = 16, TRP_ALWAYS_ZEROED = 64 };

typedef struct TrpInstruction {
    uint32_t op;
    uint32_t node; /* in the body's */
    int32_t a, b, c, d;
    union {
        const void *constant;
        const TrpClass *cls;
        const TrpFunction *function;
        const struct TrpBody *body;
        const struct TrpService *service;
        const struct TrpWaiter *waiter;
        struct {
            uint32_t multiplier, shift;
        };
        uint64_t reciprocal; /* a modulo's: 2^64 / c, rounded up */
        struct {
            uint32_t b_stride, c_stride;
        };
    };
} TrpInstruction;

/* ---- Bodies ---- */

typedef struct TrpSourceNode {
    const char *id;
    TrpLocation location;
} TrpSourceNode;

typedef struct TrpRegister {
    const char *name; /* a local variable, or node.pin */
    const char *was;  /* its former names, or NULL */
    const TrpType *type;
    uint32_t offset;
    uint32_t loop_index; /* of what a loop goes through: the offset of its index; otherwise 0 */
    /* What a local variable or a parameter starts as: a value, or the part at an address. Others
     * have neither. */
    const void *initial;
    const char *part;
} TrpRegister;

/* Each body is compiled twice, over the same registers. */
typedef enum TrpFlavour { TRP_FAST, TRP_TRACED, TRP_FLAVOUR_COUNT } TrpFlavour;

/* A TRP_OP_WAIT, or a call that may meet one. */
typedef struct TrpWait {
    /* Its node's id, after the loops and sequences that it is inside: "waves.body/pause". */
    const char *place;
    uint32_t instruction[TRP_FLAVOUR_COUNT];
} TrpWait;

/* The code of one event node. */
typedef struct TrpBody {
    const TrpInstruction *code[TRP_FLAVOUR_COUNT];
    uint32_t length;              /* of the fast code */
    uint32_t below, named, above; /* bytes: the temporaries; the named part of `above`; all of it */
    uint32_t steps;               /* that starting it costs */
    TRP_ARRAY(TrpSlot) owned;
    TRP_ARRAY(TrpRegister) registers;
    TRP_ARRAY(TrpWait) waits;
    const TrpSourceNode *nodes; /* of its graph */
    uint32_t event_node;
    bool writes_self; /* the fast code does so without a check */
    const TrpClass *cls;
    const TrpFunction *function; /* NULL for a hook */
    const char *graph, *event;
} TrpBody;

/* The `data` of a callable that a graph implements. */
typedef struct TrpEntry {
    const TrpBody *body; /* NULL until it is compiled, and for good if it has no event node */
    const TrpClass *cls;
    const TrpFunction *function; /* NULL for a hook */
    bool awaited;                /* a graph that calls it waits for its delays */
} TrpEntry;

#endif
