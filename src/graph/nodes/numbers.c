/* The built-in number functions where their inputs are wider than ints and floats. The narrow forms
 * are in library.c. Each service has its result in `a`, and its arguments side by side from `b`. */
#include "base/number.h"
#include "base/trigonometry.h"
#include "graph/compiler/emit.h"

#include <troupe/rotation.h>

/* ---- Doubles ---- */

static uint64_t random_bits(TrpWorld *world) {
    uint64_t bits = 0;
    for (int i = 0; i < 3; i++) {
        bits = bits << 22 | trp_random_below(world, 1u << 22);
    }
    return bits;
}

static double lerp(const double *x, double t) {
    return x[0] + (x[1] - x[0]) * t;
}

#define OF_DOUBLES(name, expression) \
    static void run_##name(TrpFrame *frame, const TrpInstruction *at) { \
        const double *x = TRP_AT(double, frame, at->b); \
        *TRP_AT(double, frame, at->a) = expression; \
    }
OF_DOUBLES(sqrt, sqrt(x[0]))
OF_DOUBLES(sin, trp_sin_double(x[0]))
OF_DOUBLES(cos, trp_cos_double(x[0]))
OF_DOUBLES(atan2, trp_atan2_double(x[0], x[1]))
OF_DOUBLES(power, trp_pow_double(x[0], x[1]))
OF_DOUBLES(lerp, lerp(x, x[2]))
OF_DOUBLES(random_float, lerp(x, (double)(random_bits(frame->machine->world) >> 11) * 0x1p-53))

/* ---- Integers ---- */

static int64_t saturate(TrpFrame *frame, const TrpInstruction *at, double number) {
    if (number >= -0x1p63 && number < 0x1p63) {
        return (int64_t)number;
    }
    trp_fault(frame, at, "the number does not fit an int64, so the nearest one was used");
    return isnan(number) ? 0 : number < 0 ? INT64_MIN : INT64_MAX;
}

#define TO_INTEGER(name) \
    static void run_##name(TrpFrame *frame, const TrpInstruction *at) { \
        *TRP_AT(int64_t, frame, at->a) = saturate(frame, at, name(*TRP_AT(double, frame, at->b))); \
    }
TO_INTEGER(floor)
TO_INTEGER(ceil)
TO_INTEGER(round)
TO_INTEGER(trunc)

/* Draws again until the number is in range, so that each is as likely as any other. */
static void run_random_int(TrpFrame *frame, const TrpInstruction *at) {
    const uint64_t *x = TRP_AT(uint64_t, frame, at->b);
    bool is_range =
        at->service->type->kind == TRP_TYPE_INT ? (int64_t)x[0] <= (int64_t)x[1] : x[0] <= x[1];
    if (!is_range) {
        trp_fault(frame, at, TRP_EMPTY_RANGE);
    }
    uint64_t span = is_range ? x[1] - x[0] : 0, mask = 0, drawn;
    while (mask < span) {
        mask = mask << 1 | 1;
    }
    do {
        drawn = random_bits(frame->machine->world) & mask;
    } while (drawn > span);
    *TRP_AT(uint64_t, frame, at->a) = x[0] + drawn;
}

/* ---- Text, which gives 0 unless all of it, apart from spaces around it, is a number ---- */

static const char *text_in(TrpFrame *frame, const TrpInstruction *at, double *number) {
    TrpString text = *TRP_AT(TrpString, frame, at->b);
    frame->machine->fuel -= text.length;
    if (!trp_read_real_literal(trp_text(text), number)) {
        *number = 0;
        return "";
    }
    return trp_text(text) + strspn(trp_text(text), " \t\r\n");
}

static void run_string_to_float(TrpFrame *frame, const TrpInstruction *at) {
    text_in(frame, at, TRP_AT(double, frame, at->a));
}

static void run_string_to_int(TrpFrame *frame, const TrpInstruction *at) {
    double number;
    const char *text = text_in(frame, at, &number);
    bool is_signed = at->service->type->kind == TRP_TYPE_INT;
    const char *end = is_signed ? trp_int_read(text, TRP_AT(int64_t, frame, at->a))
                                : trp_uint_read(text, TRP_AT(uint64_t, frame, at->a));
    if (end && !strpbrk(end, "eE")) {
        return;
    }
    if (is_signed) {
        *TRP_AT(int64_t, frame, at->a) = saturate(frame, at, number);
    } else if (!trp_number_store(at->service->type, frame->registers + at->a, trunc(number))) {
        *TRP_AT(uint64_t, frame, at->a) = 0;
        trp_fault(frame, at, "the number does not fit a uint64, so 0 was used");
    }
}

/* ---- Vectors and rotations, for `lerp` alone. Its `t` is in `c`. ---- */

static void run_lerp_vectors(TrpFrame *frame, const TrpInstruction *at) {
    const TrpType *type = at->service->type;
    const float *a = TRP_AT(float, frame, at->b), *b = a + type->count;
    float t = *TRP_AT(float, frame, at->c), *result = TRP_AT(float, frame, at->a);
    if (trp_type_is(type, TRP_ROTATION)) {
        const TrpQuat *ends = TRP_AT(TrpQuat, frame, at->b);
        *TRP_AT(TrpQuat, frame, at->a) = trp_quat_slerp(ends[0], ends[1], t);
        return;
    }
    for (uint32_t i = 0; i < type->count; i++) {
        result[i] = a[i] + (b[i] - a[i]) * t;
    }
}

/* That of `of`, of a wire to either end, or of a value that looks like a vec3; else NULL. */
static const TrpType *vector_to_lerp(TrpNode *node) {
    const TrpType *types[] = {node->type, node->follows_loop ? NULL : trp_given_type(node, "a"),
                              node->follows_loop ? NULL : trp_given_type(node, "b"),
                              trp_own_type(&(TrpPin){.view.name = "a", .node = node}),
                              trp_own_type(&(TrpPin){.view.name = "b", .node = node})};
    for (size_t i = 0; i < TRP_COUNT(types); i++) {
        if (types[i] && types[i]->kind == TRP_TYPE_VECTOR) {
            return types[i];
        }
    }
    return NULL;
}

/* ---- The nodes ---- */

typedef enum Family { REAL, ROUNDING, WHOLE, PARSING } Family;

static const struct Form {
    const char *name;
    Family family;
    TrpServiceRun *run;
} forms[] = {
    {"sqrt", REAL, run_sqrt},
    {"sin", REAL, run_sin},
    {"cos", REAL, run_cos},
    {"atan2", REAL, run_atan2},
    {"power", REAL, run_power},
    {"lerp", REAL, run_lerp},
    {"random_float", REAL, run_random_float},
    {"floor", ROUNDING, run_floor},
    {"ceil", ROUNDING, run_ceil},
    {"round", ROUNDING, run_round},
    {"truncate", ROUNDING, run_trunc},
    {"random_int", WHOLE, run_random_int},
    {"string_to_int", PARSING, run_string_to_int},
    {"string_to_float", PARSING, run_string_to_float},
};

static const struct Form *form_named(const char *name) {
    for (size_t i = 0; i < TRP_COUNT(forms); i++) {
        if (strcmp(forms[i].name, name) == 0) {
            return &forms[i];
        }
    }
    return NULL;
}

bool trp_has_wide_form(const char *name) {
    return form_named(name) != NULL;
}

/* No input says how wide the number is. So it is read at full width, whatever the output's type,
 * and an input that is wider than that type gets all of it. */
static void shape_parsing(TrpNode *node) {
    const TrpCommonTypes *types = &node->checker->types;
    const TrpType *usual = node->function->result, *asked = node->type;
    bool is_whole = trp_type_is_integer(usual);
    bool fits = asked && trp_is_wide(asked) && trp_type_is_integer(asked) == is_whole;
    trp_add_members(node, node->function->parameters, false);
    trp_add_output(node, "result", fits ? asked : usual);
    node->type = !is_whole ? types->float64 : asked == types->uint64 ? asked : types->int64;
}

void trp_shape_number_call(TrpNode *node) {
    const TrpCommonTypes *types = &node->checker->types;
    const TrpType *parameters = node->function->parameters;
    Family family = form_named(node->function->name)->family;
    if (family == PARSING) {
        shape_parsing(node);
        return;
    }
    bool is_lerp = form_named(node->function->name)->run == run_lerp;
    const TrpType *vector = is_lerp ? vector_to_lerp(node) : NULL;
    if (vector) {
        trp_add_input(node, "a", vector);
        trp_add_input(node, "b", vector);
        trp_add_input(node, "t", types->real);
        trp_add_output(node, "result", node->type = vector);
        return;
    }
    for (uint32_t i = 0; i < parameters->count; i++) {
        trp_add_number(node, parameters->members[i]->name)->member = parameters->members[i];
    }
    const TrpType *given = trp_width_of_inputs(node), *result = node->function->result;
    bool is_wide = given && trp_is_wide(given), is_whole = given && trp_type_is_integer(given);
    node->type = NULL;
    if (family == ROUNDING && is_whole) {
        result = node->type = given;
    } else if (family == WHOLE && is_wide && is_whole) {
        result = node->type = given == types->uint64 ? given : types->int64;
    } else if (family != WHOLE && is_wide) {
        node->type = types->float64;
        result = family == REAL ? types->float64 : types->int64;
    }
    trp_type_inputs(node, node->type ? node->type : parameters->members[0]->type);
    trp_add_output(node, "result", result);
    if (is_lerp && !trp_wire_to(node, "a") && !trp_wire_to(node, "b") && node->inputs.count > 1) {
        /* So that an editor lets a vector be wired to either. */
        node->inputs.items[0]->view.kind = node->inputs.items[1]->view.kind = TRP_PIN_ANY;
    }
}

void trp_emit_number_call(TrpEmitter *emitter, TrpNode *node) {
    const struct Form *form = form_named(node->function->name);
    TrpPin *output = node->outputs.items[0];
    if (form->family == ROUNDING && trp_type_is_integer(node->type)) {
        output->operand = trp_input(node, 0);
        return;
    }
    const TrpType *type = trp_input(node, 0).type;
    int32_t block =
        trp_temporary(emitter, (size_t)node->inputs.count * type->size, type->alignment);
    bool has_vectors = type->kind == TRP_TYPE_VECTOR;
    int32_t t = has_vectors ? trp_input_register(emitter, node, 2) : 0;
    for (uint32_t i = node->inputs.count - has_vectors; i--;) {
        trp_put(emitter, block + (int32_t)(i * type->size), trp_input(node, i));
    }
    output->operand =
        trp_new_operand(emitter, form->family == PARSING ? node->type : output->view.type);
    trp_emit_service(
        emitter,
        (TrpService){.run = has_vectors ? run_lerp_vectors : form->run, .type = node->type},
        output->operand.at, block, t);
}
