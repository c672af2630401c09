/* Reading and writing variables: the object's own, another object's, and a call's local ones. */
#include "graph/compiler/emit.h"
#include "reflect/bounds.h"
#include "reflect/struct_hooks.h"

const TrpType *trp_class_target(TrpNode *node) {
    TrpChecker *checker = node->checker;
    const TrpLiteral *value = trp_wire_to(node, "target") ? NULL : trp_value_for(node, "target");
    const TrpType *type = value && value->text
                              ? trp_reference_to(checker, TRP_TYPE_CLASS,
                                                 trp_class_find(checker->registry, value->text))
                              : trp_given_type(node, "target");
    return type && type->kind == TRP_TYPE_CLASS ? type : NULL;
}

bool trp_check_target_name(TrpNode *node) {
    TrpRegistry *registry = node->checker->registry;
    const TrpLiteral *value = trp_wire_to(node, "target") ? NULL : trp_value_for(node, "target");
    if (!value || !value->text || !*value->text || trp_class_find(registry, value->text)) {
        return true;
    }
    TrpSuggestion suggestion = trp_suggest_class(registry, value->text);
    trp_pin_error(node, "target", TRP_UNKNOWN_CLASS, value->location, "there is no class '%s'%s",
                  value->text,
                  *suggestion.hint ? suggestion.hint : "; for an object, write ref=\"...\"");
    return false;
}

void trp_require_own_object(TrpNode *node) {
    if (trp_is_data_class(node->checker) && !node->is_broken) {
        trp_node_error(node, TRP_FORBIDDEN,
                       "%s is data, so it is read-only and has no object; give this node another "
                       "target, or move it to an actor or a component",
                       node->checker->cls->name);
    }
}

/* Only a `get` can do without an object. */
static const TrpClass *add_class_target(TrpNode *node, const TrpType *given) {
    const TrpClass *cls = node->written->class_name ? node->cls : given->cls;
    TrpPin *target =
        trp_add_input(node, "target", trp_reference_to(node->checker, TRP_TYPE_CLASS, cls));
    target->view.kind = node->cls ? TRP_PIN_TYPED : TRP_PIN_REFERENCE;
    target->view.takes_class = true;
    if (node->kind->names != TRP_NAMES_READ_VARIABLE) {
        trp_node_error(node, TRP_FORBIDDEN,
                       "its target is the class %s, which is read-only and is no object; spawn one",
                       given->cls->name);
    }
    return cls;
}

const TrpClass *trp_add_target(TrpNode *node) {
    TrpChecker *checker = node->checker;
    const TrpType *class_target = trp_class_target(node);
    if (class_target) {
        return add_class_target(node, class_target);
    }
    trp_check_target_name(node);
    TrpPin *target = trp_add_generic(node, "target", TRP_PIN_REFERENCE);
    target->view.takes_class = node->kind->names == TRP_NAMES_READ_VARIABLE;
    const TrpClass *cls = node->cls;
    if (!node->written->class_name) {
        cls = target->view.type ? target->view.type->cls : node->is_broken ? NULL : checker->cls;
    }
    target->is_target = true;
    target->view.type = trp_reference_to(checker, TRP_TYPE_REF, cls);
    target->view.kind = node->cls ? TRP_PIN_TYPED : TRP_PIN_REFERENCE;
    return cls;
}

const TrpProperty *trp_property_of_path(TrpChecker *checker, TrpPath path, bool is_written) {
    path = trp_path_enter(path, !is_written);
    TrpProperty *member =
        path.leaf != path.property ? trp_checker_keep(checker, sizeof *member) : NULL;
    if (member) {
        *member = *path.leaf;
        if (path.property->type->hooks) {
            member->name = path.property->name;
            member->was = path.property->was;
        }
        member->offset = path.offset;
        member->owner = path.property->owner;
        member->owner_level_ = path.property->owner_level_;
        member->on_change = path.property->on_change;
        member->read_only |= path.property->read_only;
    }
    return member ? member : path.property;
}

static const TrpProperty *find_property(TrpNode *node, const TrpClass *cls, bool is_written) {
    TrpChecker *checker = node->checker;
    TrpPath path;
    if (!trp_path_find(checker->registry, cls, &cls->layout, node->written->name, &path,
                       TRP_AS_ERROR(&checker->log, node->written->location))) {
        return NULL;
    }
    trp_path_note_renamed(&checker->log, cls->name, node->written->name, path,
                          node->written->location);
    return trp_property_of_path(checker, path, is_written);
}

const TrpType *trp_add_variable(TrpNode *node, bool is_written) {
    TrpChecker *checker = node->checker;
    const char *name = node->written->name;
    if (name && !node->written->class_name && !trp_is_given(node, "target")) {
        node->local =
            trp_map_pointer(&checker->locals_by_name, trp_checker_key(checker, name, strlen(name)));
    }
    if (node->local) {
        trp_note_node_name(node, "the graph", name, node->local->view.name);
        node->is_broken |= !node->local->view.type;
        return node->local->view.type;
    }
    const TrpClass *cls = trp_add_target(node);
    node->changes_world = is_written;
    node->property = cls && name ? find_property(node, cls, is_written) : NULL;
    if (node->property && node->property->read_only && is_written) {
        trp_node_error(node, TRP_FORBIDDEN, "%s's '%s' is read-only", cls->name, name);
    }
    return node->property ? node->property->type : NULL;
}

static const TrpType *add_value_variable(TrpNode *node, bool is_written) {
    const TrpType *type = trp_add_variable(node, is_written);
    if (type && type->kind == TRP_TYPE_EVENT) {
        trp_node_error(node, TRP_BAD_NODE, "'%s' is a dispatcher; use broadcast, bind or unbind",
                       node->written->name);
    }
    return type;
}

static bool targets_self(const TrpNode *node) {
    return !trp_input(node, 0).constant && trp_input(node, 0).at == TRP_SELF_REGISTER;
}

static TrpOperand read_variable(TrpEmitter *emitter, const TrpNode *node) {
    if (node->local) {
        return (TrpOperand){.type = node->local->view.type, .at = node->local->kept};
    }
    TrpOperand value = trp_new_operand(emitter, node->property->type);
    if (trp_input(node, 0).type->kind == TRP_TYPE_CLASS) {
        trp_emit_service(emitter,
                         (TrpService){.run = trp_service_get_default, .property = node->property},
                         value.at, trp_input_register(emitter, node, 0), 0);
        value.borrowed = true;
        return value;
    }
    trp_emit_copy(emitter, targets_self(node) ? TRP_OP_GET_OWN_1 : TRP_OP_GET_FIELD_1, value.type,
                  value.at, trp_input_register(emitter, node, 0), (int32_t)node->property->offset);
    value.borrowed = true;
    return trp_just_made(emitter, value);
}

static void shape_get(TrpNode *node) {
    trp_add_output(node, "value", add_value_variable(node, false));
}

static TrpPin *emit_get(TrpEmitter *emitter, TrpNode *node) {
    node->outputs.items[0]->operand = read_variable(emitter, node);
    return NULL;
}

static void shape_set(TrpNode *node) {
    const TrpType *type = add_value_variable(node, true);
    trp_add_input(node, "value", type);
    trp_add_output(node, "value", type)->is_optional = true;
}

static bool is_plain(const TrpProperty *property) {
    return !property->on_change.call && !trp_has_bounds(property) &&
           !property->type->plan_->has_storage;
}

static bool reads_same_variable(const TrpNode *set, const TrpPin *input) {
    const TrpNode *get = input->link ? input->link->node : NULL;
    if (!get || get->kind->emit != emit_get) {
        return false;
    }
    if (!get->property || !set->property) {
        return get->local == set->local;
    }
    if (get->property->offset != set->property->offset ||
        get->property->type != set->property->type) {
        return false;
    }
    const TrpPin *read = get->inputs.items[0], *written = set->inputs.items[0];
    if (read->link || written->link) {
        return read->link == written->link;
    }
    /* In a component, one unwired target may be the component and the other its actor. */
    return !read->value && !written->value &&
           (read->view.type == written->view.type ||
            (!trp_is_own_actor(read) && !trp_is_own_actor(written)));
}

/* In `text = text + more`, through appends and formats that nothing else reads, only `more` need be
 * written. Gives the node that takes `text`, or NULL. */
static TrpNode *start_of_extension(const TrpNode *set, const TrpPin *input) {
    for (TrpNode *node; (node = input->link ? input->link->node : NULL) != NULL;) {
        if (node->wires_out->next_out || !(input = trp_leading_input(node))) {
            break;
        }
        if (reads_same_variable(set, input)) {
            return node;
        }
    }
    return NULL;
}

/* `field = field . value` takes one instruction, which needs only the value. */
static void prepare_set(TrpEmitter *emitter, TrpNode *node) {
    TrpPin *value = node->inputs.items[node->inputs.count - 1];
    const TrpNode *operation = value->link ? value->link->node : NULL;
    bool updates = emitter->flavour == TRP_FAST && operation && node->property &&
                   is_plain(node->property) &&
                   trp_update_form(operation, node->property->type) != TRP_OP_COUNT &&
                   reads_same_variable(node, operation->inputs.items[0]);
    value->shortcut = updates ? operation->inputs.items[1] : NULL;
    TrpNode *start = start_of_extension(node, value);
    if (start) {
        node->extends_text = start->omits_start = emitter->flavour == TRP_FAST;
    }
}

/* Adds `c`, which the node `count` made. Room doubles, so that a loop copies each byte only a few
 * times. */
static bool extend_text(TrpFrame *frame, const TrpInstruction *at, void *variable) {
    TrpString *string = variable;
    TrpStore store = trp_frame_store(frame);
    TrpString more = *TRP_AT(TrpString, frame, at->c);
    size_t length = (size_t)string->length + more.length;
    if (length > TRP_LARGEST_VALUE) {
        trp_fault_of_length(frame, &(TrpInstruction){.node = at->service->count});
        return trp_string_assign(store, string, NULL, 0);
    }
    if (!more.length) {
        return false;
    }
    TrpString grown = *string;
    if (length >= grown.capacity) {
        grown.capacity = (uint32_t)trp_align_up(length + string->length + 1, 16);
        char *bytes = trp_resize(store.allocator, NULL, 0, grown.capacity);
        if (!bytes) {
            trp_frame_ran_out(frame);
            return false;
        }
        grown.text = memcpy(bytes, trp_text(*string), string->length);
        frame->machine->fuel -= string->length / TRP_BYTES_A_STEP;
        trp_string_assign(store, string, NULL, 0);
    }
    memcpy((char *)grown.text + grown.length, more.text, more.length + (size_t)1);
    *string = (TrpString){grown.text, (uint32_t)length, grown.capacity};
    return true;
}

static void run_extend(TrpFrame *frame, const TrpInstruction *at) {
    trp_change_variable(frame, at, extend_text);
}

void trp_service_set(TrpFrame *frame, const TrpInstruction *at) {
    TrpObject *target = trp_frame_target(frame, at);
    const TrpProperty *property = at->service->property;
    if (target) {
        trp_spend_on_value(frame, property->type, frame->registers + at->c);
        trp_property_set(target, property, frame->registers + at->c);
        frame->machine->fuel -= TRP_CALL_STEPS;
    }
}

static void write_property(TrpEmitter *emitter, const TrpNode *node) {
    const TrpProperty *property = node->property;
    const TrpPin *value = node->inputs.items[1];
    int32_t offset = (int32_t)property->offset, target = trp_input_register(emitter, node, 0);
    if (value->shortcut) {
        TrpOp op = trp_update_form(value->link->node, property->type);
        trp_emit_binary(emitter, op + (targets_self(node) ? TRP_FORM_OWN : TRP_FORM_FIELD), offset,
                        target, value->operand);
    } else if (is_plain(property) && targets_self(node)) {
        trp_emit_own_write(emitter, property->type, offset,
                           trp_register_of(emitter, value->operand));
    } else if (is_plain(property)) {
        trp_emit_copy(emitter, TRP_OP_SET_FIELD_1, property->type, offset, target,
                      trp_register_of(emitter, value->operand));
    } else {
        trp_emit_service(emitter, (TrpService){.run = trp_service_set, .property = property}, 0,
                         target, trp_register_of(emitter, value->operand));
    }
}

static void emit_extension(TrpEmitter *emitter, const TrpNode *node) {
    const TrpPin *value = node->inputs.items[node->inputs.count - 1];
    TrpService service = {.run = run_extend,
                          .property = node->property,
                          .count = (uint32_t)(value->link->node - emitter->checker->nodes)};
    trp_emit_service(emitter, service, 0,
                     node->local ? node->local->kept : trp_input_register(emitter, node, 0),
                     trp_register_of(emitter, value->operand));
}

static TrpPin *emit_set(TrpEmitter *emitter, TrpNode *node) {
    TrpPin *output = node->outputs.items[0];
    if (node->extends_text) {
        emit_extension(emitter, node);
    } else if (node->local) {
        trp_keep(emitter, node->local->kept, trp_input(node, 0));
    } else {
        write_property(emitter, node);
    }
    if (trp_has_register(emitter, output)) {
        trp_keep(emitter, output->kept, read_variable(emitter, node));
    } else if (emitter->flavour == TRP_TRACED) {
        /* The debugger shows what the variable holds now, which a range may have changed. */
        output->operand = read_variable(emitter, node);
    }
    return node->exits.items[0];
}

const TrpNodeKind trp_variable_nodes[] = {
    {"get", .shape = shape_get, emit_get, .deciding = "target", .names = TRP_NAMES_READ_VARIABLE,
     .is_word = true},
    {"set", TRP_STEP, shape_set, emit_set, .prepare = prepare_set, .deciding = "target",
     .names = TRP_NAMES_WRITTEN_VARIABLE},
    {0},
};
