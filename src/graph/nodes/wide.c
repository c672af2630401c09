/* Arithmetic and comparison on uint32, int64, uint64 and double. These are services, so that the
 * interpreter stays as small and fast for ints and floats as it can be. */
#include "graph/compiler/emit.h"

/* ---- Arithmetic: a = b . c, where `count` is the instruction for floats ---- */

#define FOR_INTEGERS(name, T, Bits, is_signed) \
    static void run_##name(TrpFrame *frame, const TrpInstruction *at) { \
        T x = *TRP_AT(T, frame, at->b), y = *TRP_AT(T, frame, at->c); \
        T *result = TRP_AT(T, frame, at->a); \
        TrpOp op = (TrpOp)at->service->count; \
        if (op == TRP_OP_ADD_FLOAT || op == TRP_OP_SUBTRACT_FLOAT) { \
            *result = (T)(op == TRP_OP_ADD_FLOAT ? (Bits)x + (Bits)y : (Bits)x - (Bits)y); \
        } else if (op == TRP_OP_MULTIPLY_FLOAT) { \
            *result = (T)((Bits)x * (Bits)y); \
        } else if (op == TRP_OP_MIN_FLOAT || op == TRP_OP_MAX_FLOAT) { \
            *result = (y < x) == (op == TRP_OP_MIN_FLOAT) ? y : x; \
        } else if (!y) { \
            trp_fault_of_division(frame, at); \
            *result = 0; \
        } else { \
            /* The lowest signed number divided by -1 wraps, where C's division would trap. */ \
            T quotient = (is_signed) && y == (T)-1 ? (T)(0 - (Bits)x) : x / y; \
            *result = \
                op == TRP_OP_DIVIDE_FLOAT ? quotient : (T)((Bits)x - (Bits)quotient * (Bits)y); \
        } \
    }
FOR_INTEGERS(uint32, uint32_t, uint32_t, false)
FOR_INTEGERS(int64, int64_t, uint64_t, true)
FOR_INTEGERS(uint64, uint64_t, uint64_t, false)

static double compute(TrpOp op, double x, double y) {
    switch (op) {
    case TRP_OP_ADD_FLOAT:
        return x + y;
    case TRP_OP_SUBTRACT_FLOAT:
        return x - y;
    case TRP_OP_MULTIPLY_FLOAT:
        return x * y;
    case TRP_OP_DIVIDE_FLOAT:
        return x / y;
    case TRP_OP_MIN_FLOAT:
        return y < x ? y : x;
    case TRP_OP_MAX_FLOAT:
        return y > x ? y : x;
    case TRP_OP_ABS_FLOAT:
        return fabs(x);
    default:
        return fmod(x, y);
    }
}

static void run_double(TrpFrame *frame, const TrpInstruction *at) {
    *TRP_AT(double, frame, at->a) = compute(
        (TrpOp)at->service->count, *TRP_AT(double, frame, at->b), *TRP_AT(double, frame, at->c));
}

static TrpOperand emit_on_two(TrpEmitter *emitter, TrpService service, const TrpType *type,
                              TrpOperand left, TrpOperand right) {
    TrpOperand result = trp_new_operand(emitter, type);
    int32_t b = trp_register_of(emitter, left), c = trp_register_of(emitter, right);
    trp_emit_service(emitter, service, result.at, b, c);
    return trp_just_made(emitter, result);
}

TrpOperand trp_emit_wide_arithmetic(TrpEmitter *emitter, TrpOp for_floats, TrpOperand left,
                                    TrpOperand right) {
    const TrpCommonTypes *types = &emitter->checker->types;
    const TrpType *type = right.type == types->uint64 ? right.type : left.type;
    TrpService service = {.run = type == types->float64  ? run_double
                                 : type == types->int64  ? run_int64
                                 : type == types->uint64 ? run_uint64
                                                         : run_uint32,
                          .count = for_floats};
    return emit_on_two(emitter, service, type, left, right);
}

/* ---- Comparison: b is of `type`, and c of the type `data`. `count` has a bit for each outcome
 * that makes it true. ---- */

enum { BELOW = 1, SAME = 2, ABOVE = 4, UNORDERED = 8 };

static void run_compare_doubles(TrpFrame *frame, const TrpInstruction *at) {
    double x = *TRP_AT(double, frame, at->b), y = *TRP_AT(double, frame, at->c);
    uint32_t outcome = x < y ? BELOW : x > y ? ABOVE : x == y ? SAME : UNORDERED;
    *TRP_AT(bool, frame, at->a) = (outcome & at->service->count) != 0;
}

static void run_compare_integers(TrpFrame *frame, const TrpInstruction *at) {
    const TrpType *left = at->service->type, *right = at->service->data;
    int64_t x = trp_integer_load(left, frame->registers + at->b);
    int64_t y = trp_integer_load(right, frame->registers + at->c);
    bool x_is_negative = x < 0 && left->kind == TRP_TYPE_INT;
    bool y_is_negative = y < 0 && right->kind == TRP_TYPE_INT;
    uint32_t outcome = x == y ? SAME : (uint64_t)x < (uint64_t)y ? BELOW : ABOVE;
    if (x_is_negative != y_is_negative) {
        outcome = x_is_negative ? BELOW : ABOVE;
    }
    *TRP_AT(bool, frame, at->a) = (outcome & at->service->count) != 0;
}

static uint32_t outcomes_of(TrpOp for_ints) {
    switch (for_ints) {
    case TRP_OP_EQUAL_INT:
        return SAME;
    case TRP_OP_NOT_EQUAL_INT:
        return BELOW | ABOVE | UNORDERED;
    case TRP_OP_LESS_INT:
        return BELOW;
    case TRP_OP_LESS_EQUAL_INT:
        return BELOW | SAME;
    case TRP_OP_GREATER_INT:
        return ABOVE;
    default:
        return ABOVE | SAME;
    }
}

TrpOperand trp_emit_wide_comparison(TrpEmitter *emitter, TrpOp for_ints, TrpOperand left,
                                    TrpOperand right) {
    TrpService service = {.run = left.type->kind == TRP_TYPE_FLOAT ? run_compare_doubles
                                                                   : run_compare_integers,
                          .type = left.type,
                          .data = right.type,
                          .count = outcomes_of(for_ints)};
    return emit_on_two(emitter, service, emitter->checker->types.boolean, left, right);
}
