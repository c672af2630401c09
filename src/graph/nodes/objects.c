/* Nodes about objects: casts, validity, spawning and finding. */
#include "graph/compiler/emit.h"

static void shape_self(TrpNode *node) {
    TrpTypeKind kind = trp_is_data_class(node->checker) ? TRP_TYPE_CLASS : TRP_TYPE_REF;
    trp_add_output(node, "value", trp_reference_to(node->checker, kind, node->checker->cls));
}

static void run_own_class(TrpFrame *frame, const TrpInstruction *at) {
    TRP_AT(TrpObjectClass, frame, at->a)->cls = trp_class_of_(frame->self);
}

static TrpPin *emit_self(TrpEmitter *emitter, TrpNode *node) {
    TrpPin *output = node->outputs.items[0];
    if (output->view.type->kind == TRP_TYPE_CLASS) {
        trp_emit_service(emitter, (TrpService){.run = run_own_class},
                         trp_output_register(emitter, node, 0), 0, 0);
    } else {
        output->operand = (TrpOperand){.type = output->view.type, .at = TRP_SELF_REGISTER};
    }
    return NULL;
}

/* ---- Casts. A node's variant is its instruction. ---- */

/* Any class may have a subclass that implements an interface. */
static void warn_if_pointless(TrpNode *node, const TrpClass *from, const TrpClass *to) {
    const TrpLog *log = trp_focus(node->checker, node, node->inputs.items[0]->view.name);
    if (trp_class_is_a(from, to)) {
        trp_warning(log, TRP_POINTLESS_CAST, node->written->location,
                    "every %s is a kind of %s, so this cast always succeeds; use is_valid, or "
                    "remove it",
                    from->name, to->name);
    } else if (!from->is_interface && !to->is_interface && !trp_class_is_a(to, from)) {
        trp_warning(log, TRP_POINTLESS_CAST, node->written->location,
                    "no %s is a kind of %s, so this cast never succeeds", from->name, to->name);
    }
}

static void shape_cast(TrpNode *node) {
    TrpChecker *checker = node->checker;
    bool of_class = node->kind->variant == TRP_OP_CAST_CLASS;
    TrpTypeKind kind = of_class ? TRP_TYPE_CLASS : TRP_TYPE_REF;
    TrpPin *input = trp_add_generic(node, of_class ? "value" : "object",
                                    of_class ? TRP_PIN_CLASS : TRP_PIN_REFERENCE);
    if (input->view.type && node->cls) {
        warn_if_pointless(node, input->view.type->cls, node->cls);
    } else if (!input->view.type) {
        input->view.type = trp_reference_to(checker, kind, checker->types.object->cls);
    }
    trp_add_output(node, "result", trp_reference_to(checker, kind, node->cls));
    if (trp_node_is_pure(node)) {
        trp_add_output(node, "success", checker->types.boolean);
    }
}

/* For a pure node, `success` is the output that says whether the cast did. */
static TrpPin *emit_test(TrpEmitter *emitter, TrpNode *node, int32_t result, uint32_t success) {
    const TrpType *boolean = emitter->checker->types.boolean;
    int32_t source = trp_input_register(emitter, node, 0);
    bool is_pure = trp_node_is_pure(node);
    int32_t flag = is_pure ? trp_output_register(emitter, node, success) : 0;
    if (is_pure) {
        trp_put(emitter, flag, trp_zero(emitter, boolean));
    }
    trp_emit(emitter, (TrpOp)node->kind->variant, result, source, 0)->cls = node->cls;
    uint32_t failure = trp_last_index(emitter);
    if (!is_pure) {
        trp_branch(emitter, failure, node->exits.items[1]);
        return node->exits.items[0];
    }
    trp_put(emitter, flag, trp_constant(emitter, boolean, &(bool){true}));
    trp_land(emitter, failure);
    return NULL;
}

static TrpPin *emit_cast(TrpEmitter *emitter, TrpNode *node) {
    int32_t result = trp_node_is_pure(node) ? trp_output_register(emitter, node, 0)
                                            : node->outputs.items[0]->kept;
    return emit_test(emitter, node, result, 1);
}

static void shape_is_valid(TrpNode *node) {
    const TrpCommonTypes *types = &node->checker->types;
    TrpPin *input = trp_add_generic(node, "object", TRP_PIN_REFERENCE);
    input->view.type = input->view.type ? input->view.type : types->object;
    node->cls = types->object->cls;
    if (trp_node_is_pure(node)) {
        trp_add_output(node, "valid", types->boolean);
    }
}

static TrpPin *emit_is_valid(TrpEmitter *emitter, TrpNode *node) {
    return emit_test(emitter, node, trp_new_operand(emitter, emitter->checker->types.object).at, 0);
}

/* ---- Spawning ---- */

enum { CLASS_INPUT, PARENT_INPUT, FIRST_PROPERTY_INPUT };

static const TrpClass *class_to_spawn(TrpNode *node, const TrpPin *input) {
    const TrpLiteral *value = trp_value_for(node, "class");
    if (node->written->class_name) {
        return node->cls;
    }
    if (input->view.type) {
        return input->view.type->cls;
    }
    const TrpClass *cls = value ? trp_class_find(node->checker->registry, value->text) : NULL;
    if (!cls && !node->is_broken) {
        trp_node_error(
            node, TRP_BAD_NODE,
            "it needs the name of a class in class=\"...\", or a wire to its pin 'class'");
    }
    return cls;
}

static bool names_property(const TrpNode *node, const TrpProperty *property) {
    bool found = trp_is_given(node, property->name);
    for (const TrpWire *wire = node->wires_in; property->was && wire; wire = wire->next_in) {
        found |= trp_names_include(property->was, wire->to_pin);
    }
    for (uint32_t i = 0; property->was && i < node->written->values.count; i++) {
        found |= trp_names_include(property->was, node->written->values.items[i].name);
    }
    return found;
}

static void use_input(TrpNode *node, const char *name) {
    TrpPin *pin = trp_find_pin(&node->inputs, name);
    if (pin) {
        pin->view.is_spare = false;
    }
}

static void shape_spawn(TrpNode *node) {
    TrpChecker *checker = node->checker;
    TrpPin *input = trp_add_generic(node, "class", TRP_PIN_CLASS);
    const TrpClass *cls = node->cls = class_to_spawn(node, input);
    input->view.type = trp_reference_to(checker, TRP_TYPE_CLASS, cls);
    if (cls && !trp_is_given(node, "class")) {
        trp_check_spawnable_in(cls, &checker->log, node->written->location);
    }
    trp_add_input(node, "parent", checker->types.actor);
    for (uint32_t i = 0; cls && i < cls->properties.count; i++) {
        const TrpProperty *property = cls->properties.items[i];
        bool has_room = node->inputs.count < TRP_MOST_PINS / 2;
        if (!property->read_only && property->type->kind != TRP_TYPE_EVENT &&
            (has_room || names_property(node, property))) {
            TrpPath path = {property, property, property->offset};
            const TrpProperty *written = trp_property_of_path(checker, path, true);
            trp_add_member(node, written, false)->view.is_spare = true;
        }
    }
    for (const TrpWire *wire = node->wires_in; wire; wire = wire->next_in) {
        use_input(node, wire->to_pin);
    }
    TRP_EACH_ITEM (value, node->written->values) {
        use_input(node, value->name);
    }
    trp_add_output(node, "result", trp_reference_to(checker, TRP_TYPE_REF, cls));
}

static const char *spawn_fallback(const TrpNode *node, const TrpPin *input) {
    if (strcmp(input->view.name, "parent") == 0) {
        return node->cls && !node->cls->is_actor ? "Own actor" : "Own scene";
    }
    return strcmp(input->view.name, "class") == 0 ? node->written->class_name : NULL;
}

/* a = a new object of the class in `c`, not started yet. It goes under `b` if `count` is 1. */
static void run_spawn(TrpFrame *frame, const TrpInstruction *at) {
    enum { STEPS_AN_OBJECT = 100 };
    TrpWorld *world = frame->machine->world;
    const TrpClass *cls = TRP_AT(TrpObjectClass, frame, at->c)->cls;
    TrpActor *parent = (TrpActor *)trp_resolve_(world, *TRP_AT(TrpHandle, frame, at->b));
    TrpObject *object = NULL;
    if (!cls || trp_class_is_abstract(cls)) {
        trp_fault(frame, at, "its class is null or abstract, so nothing was spawned");
    } else if (at->service->count && !parent) {
        trp_fault(frame, at, "its parent is null or was destroyed, so nothing was spawned");
    } else {
        if (!parent) {
            const TrpObject *self = trp_nearest_object(frame);
            parent = cls->is_actor ? (TrpActor *)trp_scene_of(self) : trp_actor_of(self);
        }
        object = trp_spawn_(world, cls, parent, NULL, 0, true);
        /* A failure was reported, which a loop must not do for long. */
        frame->machine->fuel -= STEPS_AN_OBJECT * (int64_t)(object ? cls->baked->count : 1000);
    }
    *TRP_AT(TrpHandle, frame, at->a) = trp_handle_(object);
}

static void run_finish_spawn(TrpFrame *frame, const TrpInstruction *at) {
    TrpObject *object = trp_frame_target(frame, at);
    if (object) {
        trp_refresh_active(frame->machine->world, object);
        trp_finish_spawn(object);
    }
}

/* As with trp_spawn_with, the first hook sees the values, and no on_change runs before it. */
static void emit_initial_value(TrpEmitter *emitter, const TrpPin *input, int32_t object) {
    TrpProperty *quiet = trp_checker_keep(emitter->checker, sizeof *quiet);
    if (quiet) {
        *quiet = *input->member;
        quiet->on_change = (TrpCallable){0};
    }
    trp_emit_service(emitter, (TrpService){.run = trp_service_set, .property = quiet}, 0, object,
                     trp_register_of(emitter, input->operand));
}

static TrpPin *emit_spawn(TrpEmitter *emitter, TrpNode *node) {
    const TrpPin *cls = node->inputs.items[CLASS_INPUT], *parent = node->inputs.items[PARENT_INPUT];
    TrpOperand object = trp_new_operand(emitter, node->outputs.items[0]->view.type);
    TrpOperand chosen =
        cls->link || cls->value ? cls->operand : trp_constant(emitter, cls->view.type, &node->cls);
    TrpService spawn = {.run = run_spawn,
                        .count = parent->link || (parent->value && parent->value->ref)};
    int32_t b = trp_register_of(emitter, parent->operand), c = trp_register_of(emitter, chosen);
    trp_emit_service(emitter, spawn, object.at, b, c);
    trp_emit(emitter, TRP_OP_CAST, object.at, object.at, 0)->cls = node->cls;
    uint32_t failure = trp_last_index(emitter);
    for (uint32_t i = FIRST_PROPERTY_INPUT; i < node->inputs.count; i++) {
        if (!node->inputs.items[i]->view.is_spare) {
            emit_initial_value(emitter, node->inputs.items[i], object.at);
        }
    }
    trp_emit_service(emitter, (TrpService){.run = run_finish_spawn}, 0, object.at, 0);
    trp_land(emitter, failure);
    trp_put(emitter, node->outputs.items[0]->kept, object);
    return node->exits.items[0];
}

/* ---- Finding. Each service's `data` is the class. ---- */

static void shape_get_component(TrpNode *node) {
    trp_add_input(node, "target", node->checker->types.object)->is_target = true;
    trp_add_output(node, "result", trp_reference_to(node->checker, TRP_TYPE_REF, node->cls));
    if (node->cls && node->cls->is_actor) {
        trp_node_error(node, TRP_WRONG_CLASS, "%s is an actor, not a component", node->cls->name);
    }
}

static void run_get_component(TrpFrame *frame, const TrpInstruction *at) {
    TrpActor *actor = trp_actor_of(trp_frame_target(frame, at));
    *TRP_AT(TrpHandle, frame, at->a) =
        trp_handle_(trp_component_of_class_(actor, at->service->data));
    frame->machine->fuel -= TRP_CALL_STEPS;
}

static TrpPin *emit_get_component(TrpEmitter *emitter, TrpNode *node) {
    int32_t target = trp_input_register(emitter, node, 0);
    trp_emit_service(emitter, (TrpService){.run = run_get_component, .data = node->cls},
                     trp_output_register(emitter, node, 0), target, 0);
    return NULL;
}

static void shape_find_all(TrpNode *node) {
    const TrpType *item = trp_reference_to(node->checker, TRP_TYPE_REF, node->cls);
    trp_add_output(node, "result", trp_array_of(node->checker, item));
}

static void run_find_all(TrpFrame *frame, const TrpInstruction *at) {
    TrpWorld *world = frame->machine->world;
    TrpArray *found = TRP_AT(TrpArray, frame, at->a);
    TrpObjectClass cls = {at->service->data};
    found->count = 0;
    TRP_EACH_OF (cls, object, world) {
        TrpHandle *item =
            trp_any_insert(trp_world_allocator(world), found, found->count, 1, sizeof *item);
        if (!item) {
            trp_frame_ran_out(frame);
            break;
        }
        *item = object->handle_;
    }
    frame->machine->fuel -= TRP_CALL_STEPS + (int64_t)found->count;
}

static TrpPin *emit_find_all(TrpEmitter *emitter, TrpNode *node) {
    TrpPin *output = node->outputs.items[0];
    output->operand = trp_owning_operand(emitter, output->view.type);
    trp_emit_service(emitter, (TrpService){.run = run_find_all, .data = node->cls},
                     output->operand.at, 0, 0);
    return NULL;
}

#define TWO_WAYS(yes, no) .entrances = {"exec"}, .exits = {yes, no}
#define CAST(input, op, choice, words) \
    .shape = shape_cast, .emit = emit_cast, .deciding = input, .variant = op, .classes = choice, \
    .is_cast = true, .title = words
#define CAST_OBJECT CAST("object", TRP_OP_CAST, TRP_FOR_TREE_CLASSES, "Cast To")
#define CAST_CLASS CAST("value", TRP_OP_CAST_CLASS, TRP_FOR_ANY_CLASS, "Cast Class To")
#define IS_VALID \
    .shape = shape_is_valid, .emit = emit_is_valid, .deciding = "object", .variant = TRP_OP_CAST

const TrpNodeKind trp_object_nodes[] = {
    {"self", .shape = shape_self, emit_self, .is_word = true},
    {"cast", TWO_WAYS("success", "failed"), CAST_OBJECT},
    {"pure_cast", CAST_OBJECT, .is_pure_twin = true},
    {"cast_class", TWO_WAYS("success", "failed"), CAST_CLASS},
    {"pure_cast_class", CAST_CLASS, .is_pure_twin = true},
    {"is_valid", TWO_WAYS("valid", "invalid"), IS_VALID},
    {"pure_is_valid", IS_VALID, .title = "Is Valid", .is_pure_twin = true},
    {"spawn", TRP_STEP, shape_spawn, emit_spawn, .deciding = "class", .classes = TRP_FOR_SPAWNING,
     .changes_world = true, .fallback = spawn_fallback},
    {"get_component", .shape = shape_get_component, emit_get_component,
     .classes = TRP_FOR_COMPONENTS},
    {"find_all", .shape = shape_find_all, emit_find_all, .classes = TRP_FOR_TREE_CLASSES},
    {0},
};
