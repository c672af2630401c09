/* Finding the one type of a node's inputs, from its wires and from the look of its values. */
#include "base/number.h"
#include "graph/compiler/node.h"

/* ---- Literals ---- */

static const char spaces[] = " \t\r\n";

static bool is_blank(const char *text) {
    return text && !text[strspn(text, spaces)];
}

/* Gives int64 or uint64, or NULL unless the text is an integer that one of them holds. */
static const TrpType *read_integer(const TrpCommonTypes *types, const char *text, uint64_t *bits) {
    text += strspn(text, spaces);
    int64_t number;
    if (is_blank(trp_int_read(text, &number))) {
        *bits = (uint64_t)number;
        return types->int64;
    }
    return is_blank(trp_uint_read(text, bits)) ? types->uint64 : NULL;
}

bool trp_read_real_literal(const char *text, double *number) {
    return is_blank(trp_double_read(text + strspn(text, spaces), number));
}

/* Whether a float would lose digits that the text spells out. Any float can be written in nine. */
static bool needs_double(const char *text, double number) {
    int digits = 0;
    for (text += strcspn(text, "123456789"); *text && !strchr("eE", *text); text++) {
        digits += *text >= '0' && *text <= '9';
    }
    float narrow = 0;
    bool is_exact = trp_number_store(&(TrpType){.kind = TRP_TYPE_FLOAT, .size = sizeof narrow},
                                     &narrow, number) &&
                    narrow == number;
    return !is_exact && (digits > 9 || fabs(number) > 0x1p23 || fabs(number) < 0x1p-126);
}

/* The type that a literal looks like, or NULL if there is none. */
static const TrpType *guess_type(const TrpCommonTypes *types, const char *text) {
    uint64_t bits;
    double number;
    const TrpType *whole = text ? read_integer(types, text, &bits) : NULL;
    if (!text || whole) {
        return whole && trp_number_convert(types->integer, &(int32_t){0}, whole, &bits)
                   ? types->integer
                   : whole;
    }
    if (trp_read_real_literal(text, &number)) {
        return needs_double(text, number) ? types->float64 : types->real;
    }
    int count = 0;
    const char *rest = text + strspn(text, spaces), *end;
    for (float part; *rest && (end = trp_float_read(rest, &part)) != NULL; count++) {
        rest = end + strspn(end, spaces);
    }
    if (!*rest && count == 3) {
        return types->vec3;
    }
    return strcmp(text, "true") == 0 || strcmp(text, "false") == 0 ? types->boolean : types->string;
}

const char *trp_untyped_literal(const TrpNode *node) {
    const TrpLiteral *value = trp_value_for(node, "value");
    return value && !node->written->of && node->kind && node->kind->is_literal &&
                   !trp_wire_to(node, "value")
               ? value->text
               : NULL;
}

/* The text that an input is given, or NULL. A number from a literal node counts too. */
static const char *literal_of(const TrpPin *input) {
    const TrpType *type = input->view.type;
    if (!type) {
        const TrpLiteral *value = trp_value_for(input->node, input->view.name);
        return value ? value->text : NULL;
    }
    const TrpWire *wire = trp_wire_to(input->node, input->view.name);
    return wire && trp_type_is_number(type) ? trp_untyped_literal(wire->from) : NULL;
}

const TrpType *trp_own_type(const TrpPin *input) {
    const TrpType *type = input->view.type;
    return type ? type : guess_type(&input->node->checker->types, literal_of(input));
}

/* ---- Types in common ---- */

const TrpType *trp_promote(const TrpCommonTypes *types, const TrpType *type) {
    return trp_type_is_integer(type) && type->size < sizeof(int32_t) ? types->integer : type;
}

/* The narrowest that holds both. Nothing holds both uint64 and a signed type. */
static const TrpType *common_number(const TrpCommonTypes *types, const TrpType *a,
                                    const TrpType *b) {
    if (!trp_type_is_integer(a) || !trp_type_is_integer(b)) {
        return trp_is_wide(a) || trp_is_wide(b) ? types->float64 : types->real;
    }
    if (a == types->uint64 || b == types->uint64) {
        return types->uint64;
    }
    if (!trp_is_wide(a) && !trp_is_wide(b)) {
        return types->integer;
    }
    return a->kind == TRP_TYPE_UINT && b->kind == TRP_TYPE_UINT ? types->uint32 : types->int64;
}

/* If they have none in common, the first, so that the second is reported. */
static const TrpType *common_type(TrpChecker *checker, const TrpType *a, const TrpType *b,
                                  bool is_arithmetic) {
    if (!a || !b || a == b) {
        return a ? a : b;
    }
    if (trp_type_is_number(a) && trp_type_is_number(b)) {
        return common_number(&checker->types, a, b);
    }
    if (is_arithmetic && trp_type_is_number(a) && b->kind == TRP_TYPE_VECTOR) {
        return b;
    }
    if (!a->cls || a->kind != b->kind) {
        return a;
    }
    const TrpClass *base = trp_class_is_a(a->cls, b->cls) ? b->cls : a->cls;
    while (!trp_class_is_a(b->cls, base)) {
        base = base->parent;
    }
    return trp_reference_to(checker, a->kind, base);
}

/* Whether a literal, which is a number, can take the type of the wires beside it. */
static bool can_adopt(const TrpCommonTypes *types, const TrpType *wired, const char *text) {
    uint64_t bits;
    const TrpType *whole = read_integer(types, text, &bits);
    return wired->kind == TRP_TYPE_FLOAT ||
           (whole && trp_type_is_integer(wired) &&
            trp_number_convert(wired, &(uint64_t){0}, whole, &bits));
}

const TrpType *trp_infer_type(TrpNode *node, uint32_t first) {
    TrpChecker *checker = node->checker;
    bool is_arithmetic =
        first < node->inputs.count && node->inputs.items[first]->view.kind == TRP_PIN_ARITHMETIC;
    const TrpType *wired = NULL;
    for (uint32_t i = first; i < node->inputs.count; i++) {
        const TrpPin *pin = node->inputs.items[i];
        wired =
            literal_of(pin) ? wired : common_type(checker, wired, pin->view.type, is_arithmetic);
    }
    const TrpType *type = wired;
    for (uint32_t i = first; i < node->inputs.count; i++) {
        const TrpPin *pin = node->inputs.items[i];
        const char *text = literal_of(pin);
        const TrpType *guess = guess_type(&checker->types, text);
        if (!guess || !trp_pin_takes(&pin->view, guess) ||
            (wired && trp_type_is_number(guess) && can_adopt(&checker->types, wired, text))) {
            continue;
        }
        type = !wired && guess == checker->types.string
                   ? guess
                   : common_type(checker, type, guess, is_arithmetic);
    }
    return type;
}

const TrpType *trp_unify_inputs(TrpNode *node, uint32_t first) {
    const TrpCommonTypes *types = &node->checker->types;
    if (node->inputs.count <= first) {
        return NULL;
    }
    const TrpPinView *model = &node->inputs.items[first]->view;
    const TrpType *type = node->type ? node->type : trp_infer_type(node, first);
    if (type && !trp_pin_takes(model, type)) {
        trp_report_mismatch(node->inputs.items[first], type, node->written->location);
        type = NULL;
    }
    if (model->kind != TRP_PIN_ANY && !node->is_broken) {
        type = type ? trp_promote(types, type) : types->integer;
    }
    bool has_vectors = type && model->kind == TRP_PIN_ARITHMETIC && type->kind == TRP_TYPE_VECTOR;
    for (uint32_t i = first; type && i < node->inputs.count; i++) {
        TrpPin *pin = node->inputs.items[i];
        const TrpType *own = has_vectors ? trp_own_type(pin) : NULL;
        pin->view.type = own && trp_type_is_number(own) ? types->real : type;
    }
    return type;
}

/* ---- Nodes that are as wide as their inputs ---- */

TrpPin *trp_add_number(TrpNode *node, const char *name) {
    return node->follows_loop ? trp_add_pin(node, &node->inputs, name, TRP_PIN_NUMBER)
                              : trp_add_generic(node, name, TRP_PIN_NUMBER);
}

const TrpType *trp_width_of_inputs(TrpNode *node) {
    const TrpCommonTypes *types = &node->checker->types;
    const TrpType *type = node->type ? node->type : trp_infer_type(node, 0);
    return type && trp_type_is_number(type) ? trp_promote(types, type) : NULL;
}

void trp_type_inputs(TrpNode *node, const TrpType *type) {
    TRP_EACH_ITEM (pin, node->inputs) {
        (*pin)->view.kind = TRP_PIN_TYPED;
        (*pin)->view.type = type;
    }
}
