/* Making values and taking them apart: literals, structs, vectors and text. */
#include "graph/compiler/emit.h"

static void shape_literal(TrpNode *node) {
    trp_add_generic(node, "value", TRP_PIN_ANY);
    trp_add_output(node, "value", trp_unify_inputs(node, 0));
}

static TrpPin *emit_literal(TrpEmitter *emitter, TrpNode *node) {
    const TrpCommonTypes *types = &emitter->checker->types;
    const char *text = trp_untyped_literal(node);
    double number;
    /* 0.1 looks like a float, but an input that is a double must get the double nearest to it. */
    bool is_real =
        text && trp_input(node, 0).type == types->real && trp_read_real_literal(text, &number);
    node->outputs.items[0]->operand =
        is_real ? trp_constant(emitter, types->float64, &number) : trp_input(node, 0);
    return NULL;
}

/* ---- Structs and vectors ---- */

static void add_parts(TrpNode *node, const TrpType *type, bool as_outputs) {
    static const char *const axes[] = {"x", "y", "z", "w"};
    if (type->kind == TRP_TYPE_STRUCT) {
        trp_add_members(node, type, as_outputs);
        return;
    }
    for (uint32_t i = 0; i < type->count && i < TRP_COUNT(axes); i++) {
        (as_outputs ? trp_add_output : trp_add_input)(node, axes[i], node->checker->types.real);
    }
}

static int32_t offset_of(const TrpPin *part, uint32_t index) {
    return (int32_t)(part->member ? part->member->offset : index * sizeof(float));
}

static void shape_make(TrpNode *node) {
    const TrpType *type = node->written->of ? node->type : node->checker->types.vec3;
    if (type && !trp_pin_takes(&(TrpPinView){.kind = TRP_PIN_COMPOUND}, type)) {
        trp_node_error(node, TRP_BAD_NODE, "%s is not a struct or a vector; use a literal node",
                       type->name);
    } else if (type) {
        add_parts(node, type, false);
    }
    trp_add_output(node, "value", type);
}

static TrpPin *emit_make(TrpEmitter *emitter, TrpNode *node) {
    int32_t at = trp_output_register(emitter, node, 0);
    TrpOperand *value = &node->outputs.items[0]->operand;
    if (value->type->kind == TRP_TYPE_STRUCT) {
        trp_emit(emitter, TRP_OP_ZERO, at, 0, 0)->d = (int32_t)value->type->size;
    }
    for (uint32_t i = node->inputs.count; i--;) {
        trp_put(emitter, at + offset_of(node->inputs.items[i], i), trp_input(node, i));
        value->borrowed |= trp_input(node, i).borrowed;
    }
    return NULL;
}

static void shape_split(TrpNode *node) {
    TrpPin *value = trp_add_generic(node, "value", TRP_PIN_COMPOUND);
    if (node->type && trp_pin_takes(&value->view, node->type)) {
        value->view.type = node->type;
    }
    if (value->view.type) {
        add_parts(node, value->view.type, true);
    } else if (!node->is_broken) {
        trp_pin_error(node, "value", TRP_BAD_WIRE, node->written->location,
                      "it needs a wire, from which it takes its type");
    }
}

static TrpPin *emit_split(TrpEmitter *emitter, TrpNode *node) {
    int32_t at = trp_input_register(emitter, node, 0);
    for (uint32_t i = 0; i < node->outputs.count; i++) {
        TrpPin *part = node->outputs.items[i];
        part->operand = (TrpOperand){.type = part->view.type,
                                     .at = at + offset_of(part, i),
                                     .borrowed = trp_input(node, 0).borrowed};
    }
    return NULL;
}

/* ---- Text ---- */

/* A value to write: the constant, or else the one in the register. */
typedef struct Piece {
    const TrpType *type;
    const void *constant;
    int32_t at;
} Piece;

/* Writes the service's `count` pieces into the machine's text. False after a fault. */
static bool write_pieces(TrpFrame *frame, const TrpInstruction *at) {
    enum { STEPS_A_PIECE = 16 };
    TrpMachine *machine = frame->machine;
    TrpBuffer *text = &machine->text;
    const Piece *pieces = at->service->data;
    trp_buffer_truncate(text, 0);
    for (uint32_t i = 0; i < at->service->count && text->length <= TRP_LARGEST_VALUE; i++) {
        const void *value =
            pieces[i].constant ? pieces[i].constant : frame->registers + pieces[i].at;
        if (pieces[i].type->kind == TRP_TYPE_REF) {
            trp_address(trp_resolve_(machine->world, *(const TrpHandle *)value), NULL, text);
        } else {
            trp_value_write(trp_registry(machine->world), pieces[i].type, value, text);
        }
        machine->fuel -= STEPS_A_PIECE;
    }
    machine->fuel -= (int64_t)(text->length / TRP_BYTES_A_STEP);
    bool done = !text->failed && text->length <= TRP_LARGEST_VALUE;
    if (text->failed) {
        trp_frame_ran_out(frame);
    } else if (!done) {
        trp_fault_of_length(frame, at);
    }
    if (!done) {
        trp_buffer_free(text);
        *text = (TrpBuffer){.allocator = *trp_world_allocator(machine->world)};
    }
    return done;
}

static void run_format(TrpFrame *frame, const TrpInstruction *at) {
    const TrpBuffer *text = &frame->machine->text;
    write_pieces(frame, at);
    if (!trp_string_assign(trp_frame_store(frame), TRP_AT(TrpString, frame, at->a), text->data,
                           text->length)) {
        trp_frame_ran_out(frame);
    }
}

static void run_print(TrpFrame *frame, const TrpInstruction *at) {
    enum { STEPS_A_LINE = 2000 };
    TrpMachine *machine = frame->machine;
    const TrpWorld *world = machine->world;
    machine->fuel -= STEPS_A_LINE;
    if (!write_pieces(frame, at)) {
        return;
    }
    /* The game's function may run a graph, which must not take this text away. */
    TrpBuffer line = machine->text;
    machine->text = (TrpBuffer){.allocator = *trp_world_allocator(world)};
    trp_print(world, trp_buffer_text(&line));
    trp_buffer_free(&machine->text);
    machine->text = line;
}

static void add_text_input(TrpNode *node, const char *name, TrpPinKind kind) {
    TrpPin *pin = trp_add_generic(node, name, kind);
    if (!pin->view.type && !node->is_broken) {
        pin->view.type = node->checker->types.string;
    }
}

static Piece piece_of(TrpOperand operand) {
    return (Piece){operand.type, operand.constant, operand.at};
}

/* The first `leading` pieces end with the node's leading input, if it has one. */
static TrpPin *emit_pieces(TrpEmitter *emitter, TrpNode *node, const Piece *pieces, uint32_t count,
                           uint32_t leading) {
    TrpService write = {.run = run_print, .data = pieces, .count = count};
    if (node->omits_start && !emitter->checker->failed) {
        write.data = pieces + leading;
        write.count -= leading;
    }
    if (!trp_node_is_pure(node)) {
        trp_emit_service(emitter, write, 0, 0, 0);
        return node->exits.items[0];
    }
    TrpPin *result = node->outputs.items[0];
    result->operand = trp_owning_operand(emitter, result->view.type);
    write.run = run_format;
    trp_emit_service(emitter, write, result->operand.at, 0, 0);
    return NULL;
}

static TrpPin *emit_inputs_as_text(TrpEmitter *emitter, TrpNode *node) {
    Piece *pieces = trp_checker_keep(emitter->checker, node->inputs.count * sizeof *pieces);
    for (uint32_t i = 0; pieces && i < node->inputs.count; i++) {
        pieces[i] = piece_of(trp_input(node, i));
    }
    return emit_pieces(emitter, node, pieces, node->inputs.count, 1);
}

static void shape_print(TrpNode *node) {
    add_text_input(node, "text", TRP_PIN_TEXT);
}

static void shape_append(TrpNode *node) {
    add_text_input(node, "a", TRP_PIN_TEXT);
    add_text_input(node, "b", TRP_PIN_TEXT);
    trp_add_output(node, "result", node->checker->types.string);
}

static void shape_to_string(TrpNode *node) {
    const TrpType *given = trp_given_type(node, "value");
    add_text_input(node, "value",
                   !given || trp_type_is(given, TRP_HAS_TEXT_ | TRP_REFERS) ? TRP_PIN_ANY
                                                                            : TRP_PIN_TEXT);
    trp_add_output(node, "result", node->checker->types.string);
}

/* The next stretch of a format's text, and the {name} after it, if any. Doubled braces stand for
 * one. */
typedef struct Stretch {
    const char *text, *name, *next;
    size_t length, name_length;
} Stretch;

static Stretch read_stretch(const char *text) {
    Stretch stretch = {.text = text, .length = strcspn(text, "{}")};
    const char *brace = stretch.next = text + stretch.length;
    size_t inside = *brace == '{' ? strcspn(brace + 1, "{}") : 0;
    if (inside && brace[inside + 1] == '}') {
        stretch.name = brace + 1;
        stretch.name_length = inside;
        stretch.next += inside + 2;
    } else if (*brace) {
        stretch.length++;
        stretch.next += brace[1] == *brace ? 2 : 1;
    }
    return stretch;
}

static const char *name_in(TrpChecker *checker, Stretch stretch) {
    const char *name = trp_names_add(&checker->names, stretch.name, stretch.name_length);
    return name || trp_checker_ran_out(checker) ? name : "text";
}

static void shape_format(TrpNode *node) {
    TrpChecker *checker = node->checker;
    const TrpLiteral *text = trp_value_for(node, "text");
    trp_add_input(node, "text", checker->types.string)->view.kind = TRP_PIN_UNWIRED;
    trp_add_output(node, "result", checker->types.string);
    for (Stretch stretch = {.next = text && text->text ? text->text : ""};
         *stretch.next && node->inputs.count < TRP_MOST_PINS;) {
        stretch = read_stretch(stretch.next);
        const char *name = stretch.name ? name_in(checker, stretch) : NULL;
        if (name && strcmp(name, "text") == 0) {
            trp_node_error(node, TRP_BAD_NODE, "{text} is the format itself; choose another name");
        } else if (name && !trp_find_pin(&node->inputs, name)) {
            add_text_input(node, name, TRP_PIN_TEXT);
        }
    }
    if (node->inputs.count == TRP_MOST_PINS) {
        trp_add_input(node, "text", NULL); /* which reports that there are too many */
    }
}

static TrpPin *emit_format(TrpEmitter *emitter, TrpNode *node) {
    TrpChecker *checker = emitter->checker;
    TRP_ARRAY(Piece) pieces = {0};
    const TrpString *text = node->inputs.items[0]->literal;
    for (Stretch stretch = {.next = trp_text(*text)}; *stretch.next && trp_emit_work(emitter);) {
        stretch = read_stretch(stretch.next);
        TrpString words = {stretch.text, (uint32_t)stretch.length, 0};
        const TrpPin *input =
            stretch.name ? trp_find_pin(&node->inputs, name_in(checker, stretch)) : NULL;
        if (!trp_list_push(&checker->registry->until_reload, &pieces,
                           piece_of(trp_constant(emitter, checker->types.string, &words))) ||
            (input &&
             !trp_list_push(&checker->registry->until_reload, &pieces, piece_of(input->operand)))) {
            trp_checker_ran_out(checker);
        }
    }
    return emit_pieces(emitter, node, pieces.items, pieces.count, 2);
}

const TrpPin *trp_leading_input(const TrpNode *node) {
    if (node->kind->shape != shape_format) {
        return node->kind->shape == shape_append ? node->inputs.items[0] : NULL;
    }
    const TrpString *text = node->inputs.items[0]->literal;
    Stretch first = read_stretch(trp_text(*text));
    return first.name && !first.length ? node->inputs.items[1] : NULL;
}

const TrpNodeKind trp_value_nodes[] = {
    {"literal", .shape = shape_literal, emit_literal, .deciding = "*", .is_literal = true},
    {"make", .shape = shape_make, emit_make, .makes_of = true},
    {"split", .shape = shape_split, emit_split, .deciding = "*"},
    {"format", .shape = shape_format, emit_format, .deciding = "*"},
    {"append", .shape = shape_append, emit_inputs_as_text, .deciding = "*"},
    {"to_string", .shape = shape_to_string, emit_inputs_as_text, .deciding = "*",
     .ignores_of = true},
    {"print", TRP_STEP, shape_print, emit_inputs_as_text, .deciding = "text"},
    {0},
};
