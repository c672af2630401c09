#include "graph/compiler/optimise.h"

#include "graph/compiler/emit.h"

/* ---- What the passes know of each instruction ---- */

/* Which operands are registers, and whether `d` is a jump. */
enum { A = 1, B = 2, C = 4, D = 8, JUMPS = 16 };

/* What the accumulator can hold. A vec3's x also serves as a float. */
typedef enum Kind { NOTHING, KIND_int32_t, KIND_float, KIND_TrpVec3 } Kind;

/* Given for the simple instructions, which never fault, call or loop. Zero for the others. */
typedef struct Form {
    uint8_t operands;
    uint8_t result, sources;       /* kinds; a vector instruction has its own */
    uint16_t chained_b, chained_c; /* the forms that read that operand from the accumulator, or 0 */
} Form;

/* clang-format off */
#define BINARY(name, operands, result, T) \
    [TRP_OP_##name] = {(operands) | B | C, result, KIND_##T, TRP_OP_##name##_B, TRP_OP_##name##_C}, \
    [TRP_OP_##name##_K] = {(operands) | B, result, KIND_##T, TRP_OP_##name##_K_B, 0},
#define ARITHMETIC(name, T, ...) BINARY(name, A, KIND_##T, T)
#define MULTIPLY_ADD(name, T, d_is_register) BINARY(name, (d_is_register) ? A | D : A, KIND_##T, T)
#define COMPARISON(name, T, ...) \
    [TRP_OP_##name] = {.operands = A | B | C}, [TRP_OP_##name##_K] = {.operands = A | B}, \
    BINARY(UNLESS_##name, JUMPS, NOTHING, T)
#define DIVISION(name, ...) \
    [TRP_OP_##name##_K] = {A | B, KIND_int32_t, KIND_int32_t, TRP_OP_##name##_K_B, 0},
#define VECTOR(name, ...) \
    [TRP_OP_##name] = {A | B | C, KIND_TrpVec3, KIND_TrpVec3, TRP_OP_##name##_B, TRP_OP_##name##_C},
#define MEASURE(name, ...) [TRP_OP_##name] = {.operands = A | B | C, .result = KIND_float},
#define UNARY(name, R, T, ...) [TRP_OP_##name] = {A | B, KIND_##R, KIND_##T, TRP_OP_##name##_B, 0},
#define COPY(name, ...) \
    [TRP_OP_MOVE_##name] = {.operands = A | B}, [TRP_OP_CONSTANT_##name] = {.operands = A}, \
    [TRP_OP_GET_OWN_##name] = {.operands = A},

static const Form forms[TRP_OP_COUNT] = {
    TRP_ARITHMETIC(ARITHMETIC) TRP_COMPARISONS(COMPARISON) TRP_DIVISIONS(DIVISION)
    TRP_VECTOR_OPS(VECTOR) TRP_VECTOR_MEASURES(MEASURE) TRP_UNARY_OPS(UNARY) TRP_COPY_SIZES(COPY)
    TRP_MULTIPLY_ADDS(MULTIPLY_ADD)
    [TRP_OP_NOT] = {.operands = A | B}, [TRP_OP_JUMP] = {.operands = JUMPS},
    [TRP_OP_IF] = {.operands = B | JUMPS}, [TRP_OP_UNLESS] = {.operands = B | JUMPS}};
/* clang-format on */

static bool is_copy(const TrpInstruction *at) {
    return at->op >= TRP_OP_MOVE_1 && at->op <= TRP_OP_ITEM_ANY;
}

/* The form for one byte if it is a copy; else the instruction itself. */
static TrpOp family_of(const TrpInstruction *at) {
    return is_copy(at) ? TRP_OP_MOVE_1 + (at->op - TRP_OP_MOVE_1) % TRP_COPY_FORM_COUNT : at->op;
}

static bool jumps(const TrpInstruction *at) {
    return (forms[at->op].operands & JUMPS) || (at->op >= TRP_OP_GO && at->op <= TRP_OP_CAST_CLASS);
}

/* A jump's length in instructions. */
static int32_t reach_of(const TrpInstruction *at) {
    return at->d / (int32_t)sizeof *at;
}

/* ---- Inlining ----
 *
 * The call becomes an INLINED, which leads to new code at the body's end: first the call itself and
 * a jump back, for an object that overrides the function, and then the copy. */

enum { MOST_INLINED_INSTRUCTIONS = 32, MOST_INLINED_BYTES = 256, EXTRA_INSTRUCTIONS = 3 };

typedef struct Inlining {
    const TrpBody *callee;
    int32_t block; /* the call's */
    int32_t base;  /* where the callee's other registers lie among the caller's temporaries */
} Inlining;

/* The body that the instruction calls, if it can be copied; else NULL. */
static const TrpBody *callee_to_inline(const TrpInstruction *call, const TrpMap *bodies) {
    const TrpBody *callee =
        call->op == TRP_OP_CALL && call->b == TRP_SELF_REGISTER && call->function->pure
            ? trp_map_pointer(bodies, trp_pointer_key(call->function))
            : NULL;
    bool fits = callee && callee->length <= MOST_INLINED_INSTRUCTIONS && !callee->owned.count &&
                callee->below + callee->above <= MOST_INLINED_BYTES;
    for (uint32_t i = 0; fits && i < callee->length; i++) {
        const TrpInstruction *at = &callee->code[TRP_FAST][i];
        fits = forms[at->op].operands || family_of(at) == TRP_OP_ARGUMENT_1 ||
               family_of(at) == TRP_OP_RESULT_1 || at->op == TRP_OP_RETURN;
    }
    return fits ? callee : NULL;
}

/* A body starts by copying its arguments, which it never changes. So they can stay in the block. */
static int32_t move_register(const Inlining *inlining, int32_t offset) {
    for (const TrpInstruction *at = inlining->callee->code[TRP_FAST];
         family_of(at) == TRP_OP_ARGUMENT_1; at++) {
        if (offset >= at->a && offset < at->a + at->d) {
            return inlining->block + at->b + offset - at->a;
        }
    }
    return offset == TRP_SELF_REGISTER ? offset : inlining->base + offset;
}

static int32_t jump_between(const TrpInstruction *from, const TrpInstruction *to) {
    return (int32_t)((const char *)to - (const char *)from);
}

static TrpInstruction *add_jump(TrpInstruction *end, const TrpInstruction *to) {
    *end = (TrpInstruction){.op = TRP_OP_JUMP, .d = jump_between(end, to)};
    return end + 1;
}

/* Whether `result` gives a number that the instruction before it has always just worked out. */
static bool gives_last_number(const TrpBody *callee, const TrpInstruction *result) {
    const TrpInstruction *code = callee->code[TRP_FAST];
    if (result == code || result->op != TRP_OP_RESULT_4 || result[-1].a != result->b) {
        return false;
    }
    for (const TrpInstruction *at = code; at < code + callee->length; at++) {
        if (jumps(at) && at + reach_of(at) == result) {
            return false;
        }
    }
    Kind kind = forms[result[-1].op].result;
    return kind == KIND_int32_t || kind == KIND_float;
}

/* Writes the new code from `end` on, and gives the new end. */
static TrpInstruction *inline_call(TrpInstruction *call, const Inlining *inlining,
                                   TrpInstruction *end) {
    const TrpBody *callee = inlining->callee;
    *end = *call;
    end = add_jump(end + 1, call + 1);
    *call = (TrpInstruction){.op = TRP_OP_INLINED,
                             .node = call->node,
                             .c = (int32_t)callee->length,
                             .d = jump_between(call, end),
                             .body = callee};
    if (callee->registers.count > callee->function->parameters->count) {
        *end++ =
            (TrpInstruction){.op = TRP_OP_ZERO, .a = inlining->base, .d = (int32_t)callee->named};
    }
    for (uint32_t i = 0; i < callee->length; i++) {
        TrpInstruction copy = callee->code[TRP_FAST][i];
        uint8_t operands = forms[copy.op].operands;
        if (family_of(&copy) == TRP_OP_RESULT_1) {
            copy.op -= TRP_OP_RESULT_1 - TRP_OP_MOVE_1;
            copy.a += inlining->block;
            operands = B;
        }
        copy.a = operands & A ? move_register(inlining, copy.a) : copy.a;
        copy.b = operands & B ? move_register(inlining, copy.b) : copy.b;
        copy.c = operands & C ? move_register(inlining, copy.c) : copy.c;
        copy.d = operands & D ? move_register(inlining, copy.d) : copy.d;
        if (copy.op == TRP_OP_RETURN) {
            end = add_jump(end, call + 1);
        } else if (gives_last_number(callee, &callee->code[TRP_FAST][i])) {
            /* A jump takes the move's place, so that other jumps keep their lengths. */
            end[-1].a = copy.a;
            end = add_jump(end, call + 1);
        } else if (operands) {
            *end++ = copy;
        }
    }
    return end;
}

bool trp_inline_calls(TrpRegistry *registry, TrpBody *body, const TrpMap *bodies) {
    size_t length = body->length;
    for (uint32_t i = 0; i < body->length; i++) {
        const TrpBody *callee = callee_to_inline(&body->code[TRP_FAST][i], bodies);
        length += callee ? callee->length + EXTRA_INSTRUCTIONS : 0;
    }
    if (length == body->length || length > TRP_MOST_WORK) {
        return true;
    }
    TrpInstruction *code = trp_allocate(&registry->until_reload, length, sizeof *code);
    if (!code) {
        return false;
    }
    memcpy(code, body->code[TRP_FAST], body->length * sizeof *code);
    TrpInstruction *end = code + body->length;
    uint32_t own_temporaries = body->below;
    for (TrpInstruction *call = code; call < code + body->length; call++) {
        const TrpBody *callee = callee_to_inline(call, bodies);
        if (callee) {
            uint32_t base =
                own_temporaries + (uint32_t)trp_align_up(callee->above, TRP_REGISTER_ALIGNMENT);
            body->below = base + callee->below > body->below ? base + callee->below : body->below;
            end = inline_call(call, &(Inlining){callee, call->a, -(int32_t)base}, end);
        }
    }
    body->code[TRP_FAST] = code;
    body->length = (uint32_t)(end - code);
    return true;
}

/* ---- Chaining ---- */

/* What the accumulator holds as an instruction starts: a copy of a register. */
typedef struct Held {
    bool is_reached; /* by any of the paths that have been followed so far */
    Kind kind;
    int32_t at;
} Held;

static void merge(Held *held, Held arriving) {
    if (!held->is_reached) {
        *held = arriving;
    } else if (held->kind != arriving.kind || held->at != arriving.at) {
        held->kind = NOTHING;
    }
}

static bool is_vector_op(const TrpInstruction *at) {
    return at->op >= TRP_OP_ADD_VECTOR && at->op <= TRP_OP_DIVIDE_VECTOR;
}

static bool holds(Held held, const TrpInstruction *at, int32_t operand, uint32_t stride) {
    Kind kind = !is_vector_op(at) ? forms[at->op].sources
                : at->d != 3      ? NOTHING
                : stride          ? KIND_TrpVec3
                                  : KIND_float;
    return kind && held.at == operand &&
           (held.kind == kind || (held.kind == KIND_TrpVec3 && kind == KIND_float));
}

static Held held_after(Held held, const TrpInstruction *at) {
    Form form = forms[at->op];
    if (form.result) {
        return (Held){true, is_vector_op(at) && at->d != 3 ? NOTHING : form.result, at->a};
    }
    int32_t written = is_copy(at) ? at->d : 1;
    int32_t size = held.kind == KIND_TrpVec3 ? sizeof(TrpVec3) : sizeof(float);
    bool is_overwritten =
        (form.operands & A) && at->a < held.at + size && held.at < at->a + written;
    bool calls = !form.operands || (is_copy(at) && at->op >= TRP_OP_MOVE_ANY);
    return (Held){true, !calls && !is_overwritten ? held.kind : NOTHING, held.at};
}

bool trp_chain_results(TrpRegistry *registry, TrpBody *body) {
    TrpInstruction *code = (TrpInstruction *)body->code[TRP_FAST];
    int32_t length = (int32_t)body->length;
    Held *held = trp_allocate(&registry->allocator, (size_t)length + 1, sizeof *held);
    if (!held) {
        return false;
    }
    /* The walk only goes forwards, so nothing is known where a jump leads back. */
    for (int32_t i = 0; i < length; i++) {
        if (jumps(&code[i]) && reach_of(&code[i]) <= 0) {
            held[i + reach_of(&code[i])].is_reached = true;
        }
    }
    for (int32_t i = 0; i < length; i++) {
        TrpInstruction *at = &code[i];
        Form form = forms[at->op];
        Held after = held_after(held[i], at);
        if (jumps(at)) {
            merge(&held[i + reach_of(at)], after);
        }
        if (at->op != TRP_OP_JUMP && at->op != TRP_OP_GO && at->op != TRP_OP_RETURN) {
            merge(&held[i + 1], after);
        }
        if (form.chained_b && holds(held[i], at, at->b, at->b_stride)) {
            at->op = form.chained_b;
        } else if (form.chained_c && holds(held[i], at, at->c, at->c_stride)) {
            at->op = form.chained_c;
        }
    }
    trp_free(&registry->allocator, held, (size_t)length + 1, sizeof *held);
    return true;
}

/* ---- Twins ---- */

void trp_alternate_twins(TrpBody *body) {
    TrpInstruction *code = (TrpInstruction *)body->code[TRP_FAST];
    bool takes_twin[TRP_OP_FIRST_TWIN] = {0};
    for (TrpInstruction *at = code; at < code + body->length; at++) {
        uint32_t op = at->op;
        if (op < TRP_OP_FIRST_TWIN) {
            at->op += takes_twin[op] ? TRP_OP_FIRST_TWIN : 0;
            takes_twin[op] = !takes_twin[op];
        }
    }
}
