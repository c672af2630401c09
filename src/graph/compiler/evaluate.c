/* The pure nodes behind one exec node. Each runs at most once for it, and only if it is needed. */
#include "graph/compiler/emit.h"

static const TrpPin *input_to_evaluate(const TrpPin *input) {
    return input->shortcut ? input->shortcut : input;
}

static TrpNode *pure_source(const TrpPin *input) {
    const TrpPin *source = input_to_evaluate(input)->link;
    return source && trp_node_is_pure(source->node) ? source->node : NULL;
}

int32_t trp_output_register(TrpEmitter *emitter, TrpNode *node, uint32_t index) {
    TrpPin *output = node->outputs.items[index];
    output->operand = trp_new_operand(emitter, output->view.type);
    return output->operand.at;
}

TrpOperand trp_unwired_operand(TrpEmitter *emitter, const TrpPin *pin) {
    const TrpType *type = pin->view.type;
    if (pin->value && pin->value->ref) {
        TrpOperand part = trp_new_operand(emitter, type);
        TrpService find = {.run = trp_service_part,
                           .type = type,
                           .data = trp_checker_intern(emitter->checker, pin->value->ref)};
        trp_emit_service(emitter, find, part.at, 0, 0);
        return part;
    }
    if (pin->is_target && !pin->value && trp_is_own_actor(pin)) {
        TrpOperand actor = trp_new_operand(emitter, type);
        trp_emit_service(emitter, (TrpService){.run = trp_service_own_actor, .type = type},
                         actor.at, 0, 0);
        return actor;
    }
    if (pin->is_target && !pin->value) {
        return (TrpOperand){.type = type, .at = TRP_SELF_REGISTER};
    }
    return (TrpOperand){.type = type, .constant = pin->literal};
}

static TrpOperand convert(TrpEmitter *emitter, TrpOperand operand, const TrpType *type) {
    const TrpCommonTypes *types = &emitter->checker->types;
    const TrpType *from = operand.type;
    if (trp_type_accepts(type, from) || type->kind == TRP_TYPE_CLASS) {
        operand.type = type;
        return operand;
    }
    uint64_t folded = 0;
    if (operand.constant && trp_type_is_number(type) &&
        trp_number_convert(type, &folded, from, operand.constant)) {
        return trp_constant(emitter, type, &folded);
    }
    int32_t source = trp_register_of(emitter, operand);
    if (type->kind == TRP_TYPE_ARRAY) {
        TrpOperand items = trp_owning_operand(emitter, type);
        trp_emit_service(emitter,
                         (TrpService){.run = trp_service_convert_items, .type = type, .data = from},
                         items.at, source, 0);
        return items;
    }
    TrpOperand converted = trp_new_operand(emitter, type);
    if (type->kind == TRP_TYPE_REF) {
        /* From an interface, which its object may lack. */
        trp_emit(emitter, TRP_OP_CAST, converted.at, source, 0)->cls = type->cls;
        trp_land(emitter, trp_last_index(emitter));
    } else if (type == types->real && from == types->integer) {
        trp_emit(emitter, TRP_OP_INT_TO_FLOAT, converted.at, source, 0);
    } else if (type == types->float64 && from == types->real) {
        trp_emit(emitter, TRP_OP_FLOAT_TO_DOUBLE, converted.at, source, 0);
    } else {
        trp_emit_service(emitter,
                         (TrpService){.run = trp_service_convert, .type = type, .data = from},
                         converted.at, source, 0);
    }
    return trp_just_made(emitter, converted);
}

static void take_operand(TrpEmitter *emitter, TrpNode *node, TrpPin *pin) {
    const TrpPin *input = input_to_evaluate(pin), *source = input->link;
    emitter->node = node;
    if (!source) {
        pin->operand = trp_unwired_operand(emitter, input);
        return;
    }
    TrpOperand operand = source->operand;
    if (!trp_node_is_pure(source->node)) {
        operand = (TrpOperand){.type = source->view.type, .at = source->kept};
    } else if (source->node->uses > 1) {
        operand.made_by = 0;
    }
    /* An operand may be wider than its output says, and text has room for every digit. */
    bool is_written = input->view.kind == TRP_PIN_TEXT && trp_type_is_integer(operand.type);
    pin->operand = is_written ? operand : convert(emitter, operand, input->view.type);
    if (node->kind->emit_lazily || emitter->flavour == TRP_FAST) {
        return;
    }
    /* The debugger reads registers. */
    pin->operand.at = trp_register_of(emitter, pin->operand);
    pin->operand.constant = NULL;
}

static void add_reading(TrpEmitter *emitter, TrpGraphStep *step, const TrpPin *pin,
                        TrpOperand operand) {
    ((TrpPinReading *)step->pins)[step->pin_count++] =
        (TrpPinReading){trp_checker_intern(emitter->checker, pin->view.name), operand.type,
                        pin->view.is_output, trp_register_of(emitter, operand)};
}

void trp_emit_trace(TrpEmitter *emitter, TrpNode *node, const TrpPin *exit) {
    TrpChecker *checker = emitter->checker;
    size_t most = node->inputs.count + node->outputs.count;
    TrpGraphStep *step = emitter->flavour == TRP_TRACED
                             ? trp_checker_keep(checker, sizeof *step + most * sizeof *step->pins)
                             : NULL;
    if (!step) {
        return;
    }
    emitter->node = node;
    step->place = (TrpGraphPlace){checker->cls->name, emitter->body->graph,
                                  emitter->nodes[node - checker->nodes].id};
    step->exit = exit ? trp_checker_intern(checker, exit->view.name) : NULL;
    step->pins = (const TrpPinReading *)(const void *)(step + 1);
    /* Only a lazy node's first input is sure to have been evaluated. */
    uint32_t inputs = exit ? 0 : node->kind->emit_lazily ? 1 : node->inputs.count;
    for (uint32_t i = 0; i < inputs; i++) {
        if (!node->inputs.items[i]->view.is_spare) {
            add_reading(emitter, step, node->inputs.items[i], trp_argument_for(emitter, node, i));
        }
    }
    TRP_EACH_ITEM (each, node->outputs) {
        const TrpPin *output = *each;
        bool is_ready = exit || node->kind->starts;
        if (is_ready && trp_has_register(emitter, output)) {
            add_reading(emitter, step, output,
                        (TrpOperand){.type = output->view.type, .at = output->kept});
        } else if (trp_node_is_pure(node) || (is_ready && output->operand.type)) {
            add_reading(emitter, step, output, output->operand);
        }
    }
    trp_emit_service(emitter, (TrpService){.run = trp_service_trace, .data = step}, 0, 0, 0);
}

/* Counts the uses of each pure node behind `root`. Gives how many need a flag to say whether they
 * have run: at most the shared ones, and none unless some node may skip an input. */
static uint32_t count_uses(TrpEmitter *emitter, TrpNode *root) {
    uint32_t visit = ++emitter->checker->visits, shared = 0;
    bool may_skip = false;
    TrpNodes *stack = &emitter->stack;
    stack->count = 0;
    for (TrpNode *node = root; node && trp_emit_work(emitter);
         node = stack->count ? stack->items[--stack->count] : NULL) {
        may_skip |= node->kind->emit_lazily != NULL;
        TRP_EACH_ITEM (input, node->inputs) {
            TrpNode *source = pure_source(*input);
            if (source && source->visit != visit) {
                source->visit = visit;
                source->uses = 0;
                source->shared_flag = 0;
                source->is_done = false;
                (void)trp_checker_push(emitter->checker, stack, source);
            }
            shared += source && ++source->uses == 2;
        }
    }
    return may_skip ? shared : 0;
}

static void call_shared_code(TrpEmitter *emitter, const TrpNode *node) {
    trp_emit(emitter, TRP_OP_SHARED, node->shared_flag, 0, 0);
    trp_aim(emitter, trp_last_index(emitter), node->shared_code);
}

/* A shared node that is first met where it may be skipped becomes code that any use can call. */
static void open_node(TrpEmitter *emitter, TrpNode *node, int32_t *next_flag) {
    node->next_input = 0;
    (void)trp_checker_push(emitter->checker, &emitter->stack, node);
    if (node->uses > 1 && emitter->conditions) {
        node->shared_flag = *next_flag;
        *next_flag += (int32_t)sizeof(int32_t);
        node->shared_code = emitter->label = emitter->code.count + 2;
        call_shared_code(emitter, node);
        trp_emit(emitter, TRP_OP_JUMP, 0, 0, 0);
    }
}

static void close_node(TrpEmitter *emitter, TrpNode *node) {
    emitter->node = node;
    if (node->kind->emit) {
        node->kind->emit(emitter, node);
    }
    trp_emit_trace(emitter, node, NULL);
    node->is_done = true;
    if (node->shared_flag) {
        trp_emit(emitter, TRP_OP_SHARED_END, node->shared_flag, 0, 0);
        trp_aim(emitter, trp_last_index(emitter), node->shared_code);
        trp_land(emitter, node->shared_code - 1);
    }
}

static void finish_input(TrpEmitter *emitter, TrpNode *node) {
    uint32_t index = node->next_input++;
    if (!node->inputs.items[index]->view.is_spare) {
        take_operand(emitter, node, node->inputs.items[index]);
    }
    if (node->kind->emit_lazily) {
        node->kind->emit_lazily(emitter, node, index);
    }
}

void trp_evaluate_inputs(TrpEmitter *emitter, TrpNode *root) {
    TrpNodes *stack = &emitter->stack;
    size_t flags_size = count_uses(emitter, root) * sizeof(int32_t);
    int32_t next_flag = trp_temporary(emitter, flags_size, sizeof(int32_t));
    if (flags_size) {
        trp_emit(emitter, TRP_OP_ZERO, next_flag, 0, 0)->d = (int32_t)flags_size;
    }
    stack->count = 0;
    root->next_input = 0;
    while (!emitter->checker->failed && (stack->count || root->next_input < root->inputs.count)) {
        TrpNode *node = stack->count ? stack->items[stack->count - 1] : root;
        if (node->next_input == node->inputs.count) {
            close_node(emitter, node);
            finish_input(emitter, --stack->count ? stack->items[stack->count - 1] : root);
            continue;
        }
        TrpNode *source = pure_source(node->inputs.items[node->next_input]);
        if (source && !source->is_done) {
            open_node(emitter, source, &next_flag);
            continue;
        }
        if (source && source->shared_flag) {
            call_shared_code(emitter, source);
        }
        finish_input(emitter, node);
    }
    emitter->node = root;
}
