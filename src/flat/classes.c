/* Giving a binding's class the members that its declaration lists, as a C table's entries do. */
#include "definition/literal.h"
#include "definition/parameter_defaults.h"
#include "flat/declared.h"

/* ---- Default values ---- */

static bool keep_default(TrpRegistry *registry, TrpDefaultTexts *kept, TrpFlatDefault value) {
    if (!value.name || !value.text) {
        return trp_refuse_declaration(registry, "a default needs both a name and a text");
    }
    return trp_keep_text(registry, &value.name) && trp_keep_text(registry, &value.text) &&
           (trp_list_push(&registry->lasting, kept, value) || trp_out_of_memory(&registry->log));
}

static bool keep_defaults(TrpRegistry *registry, TrpDefaultTexts *kept,
                          const TrpFlatDefault *defaults, size_t count) {
    bool done = trp_check_items(&registry->log, defaults, count);
    for (size_t i = 0; done && i < count; i++) {
        done = keep_default(registry, kept, defaults[i]);
    }
    return done;
}

static bool assign(TrpObject *object, const TrpFlatDefault *value) {
    const TrpClass *cls = object->kind_->cls;
    TrpRegistry *registry = cls->kind.registry;
    TrpLiteralReader reader = {.registry = registry, .store = trp_store_of(object)};
    const TrpLiteral literal = {.name = value->name, .text = value->text};
    TrpPath path;
    if (!trp_path_find(registry, cls, &cls->layout, value->name, &path,
                       TRP_AS_ERROR(&registry->log, TRP_NOWHERE))) {
        return false;
    }
    const TrpType *type = path.leaf->type;
    if (!trp_type_grows(type)) {
        return trp_literal_assign(&reader, &literal, path, object);
    }
    TrpArray *array = (TrpArray *)(void *)((char *)object + path.offset);
    if (!trp_value_resize(reader.store, type, array, array->count + (size_t)1)) {
        return trp_out_of_memory(&registry->log);
    }
    return trp_literal_read(&reader, &literal, type->item,
                            trp_value_part(type, array, array->count - 1).value, value->name) &&
           (trp_items_end(reader.store, type, array) || trp_out_of_memory(&registry->log));
}

/* A hook has no result, so a failure is left in the registry. */
static void assign_all(TrpObject *object, const TrpDefaultTexts *defaults) {
    TRP_EACH_ITEM (value, *defaults) {
        object->kind_->registry->declaration_failed |= !assign(object, value);
    }
}

static void set_class_defaults(TrpObject *object, void *block, const TrpCallable *callable) {
    const TrpClass *cls = object->kind_->cls;
    (void)block, (void)callable;
    for (uint32_t i = cls->parent->properties.count; i < cls->properties.count; i++) {
        const TrpProperty *property = cls->properties.items[i];
        trp_value_start(property->type, (char *)object + property->offset);
    }
    cls->kind.registry->declaration_failed |= !trp_set_flat_shape_kind(object);
    assign_all(object, &trp_declared_class(cls)->defaults);
}

static void set_component_defaults(TrpObject *component, void *block, const TrpCallable *callable) {
    (void)block;
    assign_all(component, callable->data);
}

/* ---- Properties and components ---- */

static bool add_property(TrpClass *cls, const TrpFlatProperty *flat) {
    TrpRegistry *registry = cls->kind.registry;
    TrpProperty property;
    return trp_read_flat_property(registry, cls->name, flat, &property) &&
           (!flat->on_change.call ||
            trp_flat_callable(cls, flat->on_change, NULL, &property.on_change)) &&
           trp_class_add_property(cls, property, TRP_NOWHERE) &&
           (!flat->value || keep_default(registry, &trp_declared_class(cls)->defaults,
                                         (TrpFlatDefault){flat->name, flat->value}));
}

static bool add_component(TrpDeclaring *declaring, const TrpFlatComponent *flat) {
    TrpRegistry *registry = declaring->registry;
    TrpClass *cls = declaring->cls;
    const char *id = flat->name;
    if (!id || !flat->class_name) {
        return trp_refuse_declaration(registry, "a component of %s lacks its name or its class",
                                      cls->name);
    }
    const TrpClass *held = trp_native_class(registry, flat->class_name);
    const TrpType *type = held ? trp_type_referring(registry, TRP_TYPE_REF, held) : NULL;
    const TrpInfo *info = type ? trp_info_of_type(registry, type) : NULL;
    TrpDefaultTexts *defaults = info ? trp_lasting_new(registry, TrpDefaultTexts, 1) : NULL;
    if (!defaults || !trp_keep_text(registry, &id) ||
        !keep_defaults(registry, defaults, flat->defaults, flat->default_count)) {
        return false;
    }
    const TrpPropertyInfo field = {
        .field_ = id, .type_ = info, .min = -HUGE_VAL, .max = HUGE_VAL, .read_only = true};
    trp_declare_component_(declaring, &field, id, NULL);
    if (!declaring->failed) {
        cls->components.items[cls->components.count - 1].defaults =
            (TrpCallable){set_component_defaults, defaults};
    }
    return !declaring->failed;
}

/* ---- Functions ---- */

static const char *find_mistake(const TrpFlatFunction *flat, bool overridable) {
    if (!overridable && !flat->body.call) {
        return "needs a body, unless it is overridable";
    }
    if (overridable && (flat->is_static || flat->latent)) {
        return "cannot be overridable, since it is static or latent";
    }
    return flat->pure && (!flat->result || flat->latent)
               ? "is pure, so it needs a result and cannot be latent"
               : NULL;
}

static bool add_function(TrpClass *cls, const TrpFlatFunction *flat) {
    TrpRegistry *registry = cls->kind.registry;
    TrpFunction function = {.name = flat->name,
                            .was = flat->was,
                            .overridable = flat->overridable || cls->is_interface,
                            .pure = flat->pure,
                            .is_static = flat->is_static,
                            .latent = flat->latent,
                            .runs_on = flat->runs_on,
                            .unreliable = flat->unreliable};
    const char *mistake = flat->name ? find_mistake(flat, function.overridable) : "needs a name";
    if (mistake) {
        return trp_refuse_declaration(registry, "%s's function '%s' %s", cls->name,
                                      flat->name ? flat->name : "", mistake);
    }
    bool done =
        trp_read_flat_signature(registry, flat, &function) &&
        (!flat->body.call || trp_flat_callable(cls, flat->body, &function, &function.callable));
    for (uint32_t i = 0; done && i < flat->parameter_count; i++) {
        TrpLiteral value = {.text = flat->parameters[i].value};
        done = trp_keep_text(registry, &value.text) &&
               trp_parameter_set_default(cls, &function, i, &value);
    }
    return done && trp_class_add_function(cls, function, TRP_NOWHERE);
}

static bool add_override(TrpDeclaring *declaring, const TrpFlatOverride *flat) {
    TrpClass *cls = declaring->cls;
    if (!flat->name || !flat->body.call) {
        return trp_refuse_declaration(cls->kind.registry,
                                      "an override of %s lacks its name or its body", cls->name);
    }
    const TrpFunction *function = trp_class_present_function(cls, flat->name);
    TrpCallable callable;
    return function && function->overridable
               ? trp_flat_callable(cls, flat->body, function, &callable) &&
                     trp_class_override(cls, function, callable)
               : trp_add_flat_hook(declaring, flat);
}

/* ---- Other classes ---- */

static void add_interface(TrpDeclaring *declaring, const TrpInfo *info) {
    TrpClass *interface = trp_declare_class(declaring->registry, info);
    declaring->failed =
        interface->is_interface
            ? !trp_describe_class(interface) || !trp_class_add_interface(declaring->cls, interface)
            : !trp_refuse_declaration(declaring->registry,
                                      "%s is a class, not an interface; use `extends`", info->name);
}

/* Makes a table's entry for each of the classes, whose names have spaces between them. */
static bool add_each(TrpDeclaring *declaring, const char *names,
                     void (*entry)(TrpDeclaring *declaring, const TrpInfo *info)) {
    for (size_t length; !declaring->failed && (length = trp_next_word(&names)) != 0;
         names += length) {
        const char *name = trp_intern_part(declaring->registry, names, length);
        const TrpClass *cls = name ? trp_native_class(declaring->registry, name) : NULL;
        if (!cls) {
            return false;
        }
        entry(declaring, cls->info);
    }
    return !declaring->failed;
}

/* ---- The whole class ---- */

static bool add_settings(TrpDeclaring *declaring, const TrpFlatDeclaration *flat) {
    TrpClassSettings settings = {.was = flat->was,
                                 .abstract = flat->abstract,
                                 .version = flat->version,
                                 .sealed = flat->sealed,
                                 .attached_in_c = flat->attached_in_c,
                                 .one_per_actor = flat->one_per_actor,
                                 .transient = flat->transient,
                                 .replicated = flat->replicated,
                                 .tick_parallel = flat->tick_parallel,
                                 .tick_group = flat->tick_group,
                                 .tick_interval = flat->tick_interval};
    if ((unsigned)flat->tick_group > TRP_TICK_LATE) {
        return trp_refuse_declaration(declaring->registry,
                                      "the tick_group of %s is none of the three", flat->name);
    }
    if (!trp_keep_text(declaring->registry, &settings.was)) {
        return false;
    }
    trp_declare_settings_(declaring, &settings);
    return add_each(declaring, flat->implements, add_interface) &&
           add_each(declaring, flat->owner, trp_declare_owner_) &&
           add_each(declaring, flat->tick_after, trp_declare_tick_after_);
}

static bool add_members(TrpDeclaring *declaring, const TrpFlatDeclaration *flat) {
    TrpClass *cls = declaring->cls;
    bool done = true;
    for (size_t i = 0; done && i < flat->property_count; i++) {
        done = add_property(cls, &flat->properties[i]);
    }
    for (size_t i = 0; done && i < flat->component_count; i++) {
        done = add_component(declaring, &flat->components[i]);
    }
    for (size_t i = 0; done && i < flat->function_count; i++) {
        done = add_function(cls, &flat->functions[i]);
    }
    for (size_t i = 0; done && i < flat->override_count; i++) {
        done = add_override(declaring, &flat->overrides[i]);
    }
    for (size_t i = 0; done && i < flat->feature_count; i++) {
        done = trp_add_flat_feature(declaring, &flat->features[i]);
    }
    return done && keep_defaults(declaring->registry, &trp_declared_class(cls)->defaults,
                                 flat->defaults, flat->default_count);
}

void trp_describe_declared_class(TrpDeclaring *declaring) {
    TrpClass *cls = declaring->cls;
    TrpDeclaredClass *declared = trp_declared_class(cls);
    const TrpFlatDeclaration *flat = declared->declaration;
    /* It starts as large as its parent, and grows as properties are added. */
    cls->layout.size = declared->fields_offset = cls->parent->layout.size;
    cls->layout.alignment = cls->parent->layout.alignment;
    cls->set_defaults = set_class_defaults;
    declaring->failed = !add_settings(declaring, flat) || !add_members(declaring, flat);
    declared->declaration = NULL;
}
