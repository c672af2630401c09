/* Arithmetic, comparison and logic, with the joining of neighbouring instructions. */
#include "graph/compiler/emit.h"

#include "base/bits.h"

/* Whether the operation is right for a signed number beside a uint64, neither holding the other. */
static bool mixes_signs(int variant) {
    return variant == TRP_OP_ADD_FLOAT || variant == TRP_OP_SUBTRACT_FLOAT ||
           variant == TRP_OP_MULTIPLY_FLOAT ||
           (variant >= TRP_OP_EQUAL_INT && variant < TRP_OP_DIVIDE_INT);
}

static void shape_operands(TrpNode *node, TrpPinKind kind, const char *const *names) {
    const TrpCommonTypes *types = &node->checker->types;
    bool is_signed[3] = {0};
    for (uint32_t i = 0; names[i]; i++) {
        const TrpType *own = trp_own_type(trp_add_generic(node, names[i], kind));
        is_signed[i] = own && own->kind == TRP_TYPE_INT;
    }
    /* A difference or a negation may be below zero, so it is signed where a type can hold it. */
    const TrpType *found = node->type ? NULL : trp_infer_type(node, 0);
    bool negates = node->kind->variant == TRP_OP_MULTIPLY_FLOAT && !names[1];
    if ((found == types->uint32 && (negates || node->kind->variant == TRP_OP_SUBTRACT_FLOAT)) ||
        (found == types->uint64 && negates)) {
        node->type = types->int64;
    }
    node->type = trp_unify_inputs(node, 0);
    bool is_mixed =
        found == types->uint64 && node->type == found && mixes_signs(node->kind->variant);
    for (uint32_t i = 0; is_mixed && i < node->inputs.count; i++) {
        node->inputs.items[i]->view.type = is_signed[i] ? types->int64 : found;
    }
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* ---- Arithmetic. A node's variant is its instruction for floats. ---- */

static TrpOp vector_form(int variant) {
    switch (variant) {
    case TRP_OP_ADD_FLOAT:
        return TRP_OP_ADD_VECTOR;
    case TRP_OP_SUBTRACT_FLOAT:
        return TRP_OP_SUBTRACT_VECTOR;
    case TRP_OP_MULTIPLY_FLOAT:
        return TRP_OP_MULTIPLY_VECTOR;
    case TRP_OP_DIVIDE_FLOAT:
        return TRP_OP_DIVIDE_VECTOR;
    default:
        return TRP_OP_COUNT;
    }
}

/* In the table, each form for ints stands just before that for floats. */
static TrpOp scalar_form(TrpOp for_floats, const TrpType *type) {
    if (type->kind == TRP_TYPE_FLOAT) {
        return for_floats;
    }
    if (for_floats == TRP_OP_DIVIDE_FLOAT || for_floats == TRP_OP_MODULO_FLOAT) {
        return for_floats == TRP_OP_DIVIDE_FLOAT ? TRP_OP_DIVIDE_INT : TRP_OP_MODULO_INT;
    }
    return for_floats - TRP_ARITHMETIC_FORM_COUNT;
}

static void shape_arithmetic(TrpNode *node) {
    bool takes_vectors = vector_form(node->kind->variant) != TRP_OP_COUNT;
    shape_operands(node, takes_vectors ? TRP_PIN_ARITHMETIC : TRP_PIN_NUMBER, NAMES("a", "b"));
    trp_add_output(node, "result", node->type);
}

static int32_t bits_of(TrpOperand constant) {
    int32_t bits;
    memcpy(&bits, constant.constant, sizeof bits);
    return bits;
}

TrpInstruction *trp_emit_binary(TrpEmitter *emitter, TrpOp op, int32_t a, int32_t b,
                                TrpOperand right) {
    return right.constant ? trp_emit(emitter, op + TRP_FORM_K, a, b, bits_of(right))
                          : trp_emit(emitter, op, a, b, right.at);
}

static void emit_division(TrpEmitter *emitter, TrpOp op, int32_t a, int32_t b, TrpOperand right) {
    if (!right.constant || bits_of(right) < 2) {
        trp_emit(emitter, op, a, b, trp_register_of(emitter, right));
        return;
    }
    uint32_t divisor = (uint32_t)bits_of(right);
    TrpInstruction *instruction = trp_emit_binary(emitter, op, a, b, right);
    if (op == TRP_OP_MODULO_INT) {
        instruction->reciprocal = UINT64_MAX / divisor + 1;
        return;
    }
    /* Granlund and Montgomery's reciprocal, which gives the exact quotient of every int. */
    instruction->shift = 32 + trp_highest_bit(divisor - 1);
    instruction->multiplier = (uint32_t)(((uint64_t)1 << instruction->shift) / divisor + 1);
}

static bool fuse_multiply_add(TrpEmitter *emitter, TrpOperand product, TrpOperand term) {
    TrpInstruction *maker = trp_maker_of(emitter, product);
    TrpOp multiply = scalar_form(TRP_OP_MULTIPLY_FLOAT, product.type);
    if (!maker || (maker->op != multiply && maker->op != multiply + TRP_FORM_K)) {
        return false;
    }
    TrpOp fused = multiply == TRP_OP_MULTIPLY_INT
                      ? (term.constant ? TRP_OP_MULTIPLY_OFFSET_INT : TRP_OP_MULTIPLY_ADD_INT)
                      : (term.constant ? TRP_OP_MULTIPLY_OFFSET_FLOAT : TRP_OP_MULTIPLY_ADD_FLOAT);
    maker->op += fused - multiply;
    maker->d = term.constant ? bits_of(term) : term.at;
    return true;
}

static TrpOperand emit_scalar(TrpEmitter *emitter, TrpOp for_floats, TrpOperand left,
                              TrpOperand right) {
    if (trp_is_wide(left.type)) {
        return trp_emit_wide_arithmetic(emitter, for_floats, left, right);
    }
    TrpOp op = scalar_form(for_floats, left.type);
    bool commutes = for_floats == TRP_OP_ADD_FLOAT || for_floats == TRP_OP_MULTIPLY_FLOAT;
    if (commutes && !right.constant && (left.constant || trp_maker_of(emitter, right))) {
        TrpOperand other = left;
        left = right;
        right = other;
    }
    if (for_floats == TRP_OP_ADD_FLOAT && fuse_multiply_add(emitter, left, right)) {
        return left;
    }
    TrpOperand result = trp_new_operand(emitter, left.type);
    int32_t b = trp_register_of(emitter, left);
    if (op == TRP_OP_DIVIDE_INT || op == TRP_OP_MODULO_INT) {
        emit_division(emitter, op, result.at, b, right);
    } else {
        trp_emit_binary(emitter, op, result.at, b, right);
    }
    return trp_just_made(emitter, result);
}

static TrpOperand emit_operation(TrpEmitter *emitter, const TrpNode *node, TrpOperand left,
                                 TrpOperand right) {
    if (node->type->kind != TRP_TYPE_VECTOR) {
        return emit_scalar(emitter, (TrpOp)node->kind->variant, left, right);
    }
    TrpOperand result = trp_new_operand(emitter, node->type);
    int32_t b = trp_register_of(emitter, left), c = trp_register_of(emitter, right);
    TrpInstruction *instruction =
        trp_emit(emitter, vector_form(node->kind->variant), result.at, b, c);
    instruction->d = (int32_t)node->type->count;
    instruction->b_stride = left.type == node->type ? sizeof(float) : 0;
    instruction->c_stride = right.type == node->type ? sizeof(float) : 0;
    return trp_just_made(emitter, result);
}

static TrpPin *emit_arithmetic(TrpEmitter *emitter, TrpNode *node) {
    node->outputs.items[0]->operand =
        emit_operation(emitter, node, trp_input(node, 0), trp_input(node, 1));
    return NULL;
}

TrpOp trp_update_form(const TrpNode *node, const TrpType *type) {
    if (node->kind->emit != emit_arithmetic || node->type != type || !trp_type_is_number(type) ||
        trp_is_wide(type)) {
        return TRP_OP_COUNT;
    }
    TrpOp op = scalar_form((TrpOp)node->kind->variant, type);
    return op < TRP_OP_EQUAL_INT ? op : TRP_OP_COUNT;
}

static void shape_unary(TrpNode *node) {
    bool takes_vectors = vector_form(node->kind->variant) != TRP_OP_COUNT;
    shape_operands(node, takes_vectors ? TRP_PIN_ARITHMETIC : TRP_PIN_NUMBER, NAMES("value"));
    trp_add_output(node, "result", node->type);
}

static TrpPin *emit_negate(TrpEmitter *emitter, TrpNode *node) {
    const TrpCommonTypes *types = &emitter->checker->types;
    TrpOperand factor =
        trp_type_is_integer(node->type) ? trp_constant(emitter, node->type, &(int64_t){-1})
        : node->type == types->float64  ? trp_constant(emitter, node->type, &(double){-1})
                                        : trp_constant(emitter, types->real, &(float){-1});
    node->outputs.items[0]->operand = emit_operation(emitter, node, trp_input(node, 0), factor);
    return NULL;
}

static TrpOperand emit_unary(TrpEmitter *emitter, TrpOp op, TrpOperand value) {
    TrpOperand result = trp_new_operand(emitter, value.type);
    trp_emit(emitter, op, result.at, trp_register_of(emitter, value), 0);
    return trp_just_made(emitter, result);
}

static TrpPin *emit_abs(TrpEmitter *emitter, TrpNode *node) {
    TrpOperand value = trp_input(node, 0), *result = &node->outputs.items[0]->operand;
    bool is_real = value.type->kind == TRP_TYPE_FLOAT;
    if (!trp_is_wide(value.type)) {
        *result = emit_unary(emitter, is_real ? TRP_OP_ABS_FLOAT : TRP_OP_ABS_INT, value);
    } else if (is_real) {
        *result = emit_scalar(emitter, TRP_OP_ABS_FLOAT, value, value);
    } else if (value.type->kind == TRP_TYPE_INT) {
        TrpOperand opposite =
            emit_scalar(emitter, TRP_OP_SUBTRACT_FLOAT, trp_zero(emitter, value.type), value);
        *result = emit_scalar(emitter, TRP_OP_MAX_FLOAT, value, opposite);
    } else {
        *result = value;
    }
    return NULL;
}

static void shape_clamp(TrpNode *node) {
    shape_operands(node, TRP_PIN_NUMBER, NAMES("value", "min", "max"));
    trp_add_output(node, "result", node->type);
}

static TrpPin *emit_clamp(TrpEmitter *emitter, TrpNode *node) {
    TrpOperand raised =
        emit_scalar(emitter, TRP_OP_MAX_FLOAT, trp_input(node, 0), trp_input(node, 1));
    node->outputs.items[0]->operand =
        emit_scalar(emitter, TRP_OP_MIN_FLOAT, raised, trp_input(node, 2));
    return NULL;
}

/* ---- Comparison. A node's variant is its instruction for ints. ---- */

static void shape_comparison(TrpNode *node) {
    bool is_order = node->kind->variant >= TRP_OP_LESS_INT;
    shape_operands(node, is_order ? TRP_PIN_NUMBER : TRP_PIN_ANY, NAMES("a", "b"));
    trp_add_output(node, "result", node->checker->types.boolean);
}

/* a = whether b and c are equal or, if `count` is 1, are not. */
static void run_equal(TrpFrame *frame, const TrpInstruction *at) {
    bool equal = trp_frame_equal(frame, at->service->type, frame->registers + at->b,
                                 frame->registers + at->c);
    *TRP_AT(bool, frame, at->a) = equal != at->service->count;
}

TrpOperand trp_emit_comparison(TrpEmitter *emitter, TrpOp for_ints, TrpOperand left,
                               TrpOperand right) {
    const TrpCommonTypes *types = &emitter->checker->types;
    const TrpType *type = left.type;
    if (trp_is_wide(type)) {
        return trp_emit_wide_comparison(emitter, for_ints, left, right);
    }
    TrpOperand result = trp_new_operand(emitter, types->boolean);
    int32_t b = trp_register_of(emitter, left);
    if (type->size == sizeof(int32_t) && trp_type_is(type, TRP_PLAIN)) {
        TrpOp op = for_ints + (type == types->real ? TRP_OP_EQUAL_FLOAT - TRP_OP_EQUAL_INT : 0);
        trp_emit_binary(emitter, op, result.at, b, right);
    } else {
        TrpService equal = {.run = run_equal, .type = type, .count = for_ints != TRP_OP_EQUAL_INT};
        trp_emit_service(emitter, equal, result.at, b, trp_register_of(emitter, right));
    }
    return trp_just_made(emitter, result);
}

static TrpPin *emit_comparison(TrpEmitter *emitter, TrpNode *node) {
    node->outputs.items[0]->operand = trp_emit_comparison(emitter, (TrpOp)node->kind->variant,
                                                          trp_input(node, 0), trp_input(node, 1));
    return NULL;
}

/* ---- Logic ---- */

static void shape_not(TrpNode *node) {
    trp_add_input(node, "value", node->checker->types.boolean);
    trp_add_output(node, "result", node->checker->types.boolean);
}

TrpOperand trp_emit_not(TrpEmitter *emitter, TrpOperand value) {
    return emit_unary(emitter, TRP_OP_NOT, value);
}

static TrpPin *emit_not(TrpEmitter *emitter, TrpNode *node) {
    node->outputs.items[0]->operand = trp_emit_not(emitter, trp_input(node, 0));
    return NULL;
}

static void shape_logic(TrpNode *node) {
    const TrpType *boolean = node->checker->types.boolean;
    trp_add_input(node, "a", boolean);
    trp_add_input(node, "b", boolean);
    trp_add_output(node, "result", boolean);
}

/* The variant is the jump that skips `b`. */
static void emit_logic(TrpEmitter *emitter, TrpNode *node, uint32_t input) {
    int32_t result =
        input ? node->outputs.items[0]->operand.at : trp_output_register(emitter, node, 0);
    trp_put(emitter, result, trp_input(node, input));
    if (input) {
        trp_land(emitter, node->jump);
        emitter->conditions--;
    } else {
        trp_emit(emitter, (TrpOp)node->kind->variant, 0, result, 0);
        node->jump = trp_last_index(emitter);
        emitter->conditions++;
    }
}

static void shape_select(TrpNode *node) {
    trp_add_input(node, "condition", node->checker->types.boolean);
    trp_add_generic(node, "true", TRP_PIN_ANY);
    trp_add_generic(node, "false", TRP_PIN_ANY);
    trp_add_output(node, "result", trp_unify_inputs(node, 1));
}

static void emit_select(TrpEmitter *emitter, TrpNode *node, uint32_t input) {
    TrpOperand *result = &node->outputs.items[0]->operand;
    if (input == 0) {
        node->jump = trp_emit_unless(emitter, trp_input(node, 0));
        trp_output_register(emitter, node, 0);
        emitter->conditions++;
        return;
    }
    uint32_t skip = node->jump;
    trp_put(emitter, result->at, trp_input(node, input));
    result->borrowed |= trp_input(node, input).borrowed;
    if (input == 1) {
        trp_emit(emitter, TRP_OP_JUMP, 0, 0, 0);
        node->jump = trp_last_index(emitter);
    } else {
        emitter->conditions--;
    }
    trp_land(emitter, skip);
}

#define GENERIC(shaper, emitter, op) \
    .shape = shaper, .emit = emitter, .deciding = "*", .variant = TRP_OP_##op

const TrpNodeKind trp_operator_nodes[] = {
    {"add", GENERIC(shape_arithmetic, emit_arithmetic, ADD_FLOAT), .symbol = "+"},
    {"subtract", GENERIC(shape_arithmetic, emit_arithmetic, SUBTRACT_FLOAT), .symbol = "-"},
    {"multiply", GENERIC(shape_arithmetic, emit_arithmetic, MULTIPLY_FLOAT), .symbol = "*"},
    {"divide", GENERIC(shape_arithmetic, emit_arithmetic, DIVIDE_FLOAT), .symbol = "/"},
    {"modulo", GENERIC(shape_arithmetic, emit_arithmetic, MODULO_FLOAT), .symbol = "%"},
    {"min", GENERIC(shape_arithmetic, emit_arithmetic, MIN_FLOAT)},
    {"max", GENERIC(shape_arithmetic, emit_arithmetic, MAX_FLOAT)},
    {"negate", GENERIC(shape_unary, emit_negate, MULTIPLY_FLOAT)},
    {"abs", GENERIC(shape_unary, emit_abs, ABS_FLOAT)},
    {"clamp", .shape = shape_clamp, emit_clamp, .deciding = "*"},
    {"equal", GENERIC(shape_comparison, emit_comparison, EQUAL_INT), .symbol = "=="},
    {"not_equal", GENERIC(shape_comparison, emit_comparison, NOT_EQUAL_INT), .symbol = "!="},
    {"less", GENERIC(shape_comparison, emit_comparison, LESS_INT), .symbol = "<"},
    {"less_equal", GENERIC(shape_comparison, emit_comparison, LESS_EQUAL_INT), .symbol = "<="},
    {"greater", GENERIC(shape_comparison, emit_comparison, GREATER_INT), .symbol = ">"},
    {"greater_equal", GENERIC(shape_comparison, emit_comparison, GREATER_EQUAL_INT),
     .symbol = ">="},
    {"not", .shape = shape_not, emit_not},
    {"and", .shape = shape_logic, .emit_lazily = emit_logic, .variant = TRP_OP_UNLESS,
     .symbol = "and"},
    {"or", .shape = shape_logic, .emit_lazily = emit_logic, .variant = TRP_OP_IF, .symbol = "or"},
    {"select", .shape = shape_select, .emit_lazily = emit_select, .deciding = "*"},
    {0},
};
