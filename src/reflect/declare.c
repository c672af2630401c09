/* The entries of a C table, turned into a class's members or a type. */
#include "reflect/declare.h"

#include "reflect/built_in_names.h"
#include "reflect/replication.h"
#include "reflect/type.h"

#include <string.h>
#include <troupe/map.h>

enum { MOST_PARAMETERS = 10 };

typedef struct NativeFunction {
    const TrpInfo *info;
    TrpAnyFunction *function;
} NativeFunction;

static void note(TrpDeclaring *declaring, bool done) {
    declaring->failed |= !done;
}

static bool refuse(TrpDeclaring *declaring, const char *why, const char *name) {
    declaring->failed = true;
    return trp_error(&declaring->registry->log, TRP_BAD_DECLARATION, TRP_NOWHERE,
                     "in the table of %s: %s %s", declaring->info->name, name, why);
}

/* The class that an entry names; NULL once anything has failed. */
static TrpClass *named_class(TrpDeclaring *declaring, const TrpInfo *info) {
    TrpClass *cls = declaring->failed ? NULL : trp_declare_class(declaring->registry, info);
    note(declaring, cls != NULL);
    return cls;
}

static const TrpType *named_type(TrpDeclaring *declaring, const TrpInfo *info) {
    const TrpType *type = declaring->failed ? NULL : trp_declare_type(declaring->registry, info);
    note(declaring, type != NULL);
    return type;
}

void trp_declare_settings_(TrpDeclaring *declaring, const TrpClassSettings *settings) {
    TrpClass *cls = declaring->cls;
    cls->settings.was = settings->was;
    cls->settings.abstract = settings->abstract;
    cls->settings.version = settings->version;
    cls->settings.sealed |= settings->sealed;
    cls->settings.transient |= settings->transient;
    cls->settings.replicated |= settings->replicated;
    cls->settings.attached_in_c |= settings->attached_in_c;
    if (settings->one_per_actor && !cls->unique_class) {
        cls->settings.one_per_actor = true;
        cls->unique_class = cls;
    }
    declaring->tick_parallel = settings->tick_parallel;
    if (settings->tick_parallel && cls->hooks[TRP_HOOK_TICK].count &&
        !cls->settings.tick_parallel) {
        refuse(declaring, "needs every base class that ticks to have it too", "tick_parallel");
    }
    if (settings->tick_group) {
        cls->settings.tick_group = settings->tick_group;
    }
    if (settings->tick_interval != 0) {
        cls->settings.tick_interval = settings->tick_interval;
    }
    if (!(cls->settings.tick_interval >= 0)) {
        refuse(declaring, "must not be negative", "tick_interval");
    }
}

void trp_declare_hook_(TrpDeclaring *declaring, TrpHook hook, TrpThunk *thunk) {
    if (declaring->failed) {
        return;
    }
    if (declaring->cls->is_interface) {
        refuse(declaring, "cannot have hooks", "an interface");
    } else if (hook == TRP_HOOK_DEFAULTS) {
        declaring->cls->set_defaults = thunk;
    } else if (hook == TRP_HOOK_MIGRATE) {
        declaring->cls->migrate = thunk;
    } else {
        note(declaring, trp_class_add_hook(declaring->cls, hook, (TrpCallable){thunk, NULL}));
        declaring->cls->settings.tick_parallel |= declaring->tick_parallel;
    }
}

static void call_native(TrpObject *self, void *block, const TrpCallable *callable) {
    const NativeFunction *native = callable->data;
    (void)block;
    native->info->apply(native->function, self);
}

bool trp_native_callable(TrpRegistry *registry, const TrpInfo *info, TrpAnyFunction *function,
                         TrpCallable *callable) {
    NativeFunction *native = trp_lasting_new(registry, NativeFunction, 1);
    if (native) {
        *native = (NativeFunction){info, function};
        *callable = (TrpCallable){call_native, native};
    }
    return native != NULL;
}

static bool describe_property(TrpDeclaring *declaring, const TrpPropertyInfo *info,
                              TrpProperty *property) {
    const TrpType *type = named_type(declaring, info->type_);
    if (type && (info->grows_ || info->fixed_count_)) {
        type = trp_type_array(declaring->registry, type, info->fixed_count_);
    }
    *property = (TrpProperty){
        .name = info->name ? info->name : info->field_,
        .type = type,
        .offset = info->offset_,
        .was = info->was,
        .tooltip = info->tooltip,
        .min = info->min,
        .max = info->max,
        .min_name = info->min_name,
        .max_name = info->max_name,
        .transient = info->transient,
        .read_only = info->read_only,
        .replicated = info->replicated,
        .precision = info->precision,
    };
    if (!type || !info->on_change) {
        return type != NULL;
    }
    if (!declaring->cls) {
        return refuse(declaring, "cannot have an on_change; put it on the class's property",
                      property->name);
    }
    return trp_native_callable(declaring->registry, declaring->info, info->on_change,
                               &property->on_change);
}

static TrpType user_type(const TrpDeclaring *declaring, size_t count) {
    const TrpInfo *info = declaring->info;
    return (TrpType){.name = info->name,
                     .kind = info->kind,
                     .size = info->size,
                     .alignment = info->alignment,
                     .count = (uint32_t)count};
}

static bool read_line(TrpDeclaring *declaring, const void *lines, size_t index,
                      TrpProperty *property) {
    TrpPropertyInfo info;
    memcpy(&info, (const char *)lines + index * sizeof info, sizeof info);
    return describe_property(declaring, &info, property);
}

static bool declare_struct(TrpDeclaring *declaring, const void *lines, size_t count,
                           const TrpStructHooks *hooks) {
    const TrpProperty **members = trp_lasting_new(declaring->registry, const TrpProperty *, count);
    TrpType type = user_type(declaring, 0);
    type.members = members;
    type.hooks = hooks;
    for (TrpProperty member; members && type.count < count; type.count++) {
        if (!read_line(declaring, lines, type.count, &member) ||
            !trp_check_property_marks(&declaring->registry->log, type.name, true, &member,
                                      TRP_NOWHERE)) {
            return false;
        }
        const TrpProperty *other = trp_type_member(&type, member.name);
        if (other && strcmp(other->name, member.name) == 0) {
            return refuse(declaring, "is listed twice", member.name);
        }
        if (!(members[type.count] = trp_property_keep(declaring->registry, member))) {
            return false;
        }
    }
    return members && (declaring->type = trp_type_keep(declaring->registry, type)) != NULL;
}

void trp_declare_struct_(TrpDeclaring *declaring, const TrpPropertyInfo *members, size_t count,
                         const TrpStructHooks *hooks) {
    note(declaring, declare_struct(declaring, members, count, hooks) &&
                        (!hooks || !hooks->name ||
                         trp_short_name_add(declaring->registry, TRP_INDEX_TYPE,
                                            &(TrpInfo){.name = hooks->name}, declaring->type)));
}

void trp_declare_properties_(TrpDeclaring *declaring, const void *properties, size_t count) {
    TrpProperty property;
    for (size_t i = 0; !declaring->failed && i < count; i++) {
        note(declaring, read_line(declaring, properties, i, &property) &&
                            trp_class_add_property(declaring->cls, property, TRP_NOWHERE));
    }
}

void trp_declare_enum_(TrpDeclaring *declaring, const TrpEnumMember *members, size_t count) {
    TrpType type = user_type(declaring, count);
    bool is_signed = false;
    for (size_t i = 0; i < count; i++) {
        is_signed |= members[i].value < 0;
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (strcmp(members[earlier].name, members[i].name) == 0) {
                refuse(declaring, "is listed twice", members[i].name);
                return;
            }
        }
    }
    type.enumerators = members;
    type.item = trp_type_built_in(declaring->registry, is_signed ? TRP_TYPE_INT : TRP_TYPE_UINT,
                                  type.size, NULL);
    declaring->type = type.item ? trp_type_keep(declaring->registry, type) : NULL;
}

void trp_declare_item_(TrpDeclaring *declaring, const TrpInfo *item) {
    const TrpType *type = named_type(declaring, item);
    declaring->type = type ? trp_type_array(declaring->registry, type, 0) : NULL;
}

void trp_declare_map_(TrpDeclaring *declaring, const TrpInfo *key, const TrpInfo *value) {
    const TrpType *keys = named_type(declaring, key), *values = named_type(declaring, value);
    declaring->type = values ? trp_type_map(declaring->registry, keys, values,
                                            TRP_AS_ERROR(&declaring->registry->log, TRP_NOWHERE))
                             : NULL;
}

void trp_declare_function_(TrpDeclaring *declaring, const TrpParameterInfo *signature, int flags,
                           TrpThunk *thunk) {
    TrpParameter parameters[MOST_PARAMETERS];
    size_t count = 0;
    for (const TrpParameterInfo *each = signature + 1; each->name; each++) {
        parameters[count++] =
            (TrpParameter){each->name, named_type(declaring, each->type), .was = each->was};
    }
    const TrpType *result = signature->type ? named_type(declaring, signature->type) : NULL;
    TrpFunction function = {
        .name = signature->name,
        .overridable = (flags & TRP_IS_OVERRIDABLE_) != 0,
        .pure = (flags & TRP_IS_PURE_) != 0,
        .is_static = (flags & TRP_IS_STATIC_) != 0,
        .latent = (flags & TRP_IS_LATENT_) != 0,
        .callable = {thunk, NULL},
    };
    TrpRegistry *registry = declaring->registry;
    if (declaring->failed ||
        !trp_function_lay_out(registry, &function, parameters, count, result)) {
        declaring->failed = true;
    } else if (declaring->cls) {
        note(declaring, trp_class_add_function(declaring->cls, function, TRP_NOWHERE) != NULL);
    } else {
        declaring->type = trp_type_event(registry, declaring->info->name, function);
    }
}

void trp_declare_function_was_(TrpDeclaring *declaring, const char *name, const char *was) {
    TrpRegistry *registry = declaring->registry;
    TrpFormerNames names = {name, was};
    note(declaring, trp_list_push(&registry->lasting, &declaring->renamed, names) ||
                        trp_out_of_memory(&registry->log));
}

bool trp_declare_former_names(TrpDeclaring *declaring) {
    TRP_EACH_ITEM (names, declaring->renamed) {
        const TrpFunction *function = trp_class_present_function(declaring->cls, names->name);
        if (!function || function->owner != declaring->cls || function->was) {
            return refuse(declaring,
                          "must be a function that it declares, and have one TRP_FUNCTION_WAS",
                          names->name);
        }
        if (!trp_function_set_former_names((TrpFunction *)function, names->was)) {
            return false;
        }
    }
    return true;
}

void trp_declare_runs_on_(TrpDeclaring *declaring, TrpRunsOnInfo info) {
    TrpRegistry *registry = declaring->registry;
    note(declaring, trp_list_push(&registry->lasting, &declaring->routed, info) ||
                        trp_out_of_memory(&registry->log));
}

bool trp_declare_routes(TrpDeclaring *declaring) {
    const TrpClass *cls = declaring->cls;
    TRP_EACH_ITEM (info, declaring->routed) {
        TrpFunction *function = (TrpFunction *)trp_class_present_function(cls, info->name);
        if (!function || function->owner != cls || function->runs_on) {
            return refuse(declaring,
                          "must be a function that it declares, and have one TRP_RUNS_ON",
                          info->name);
        }
        function->runs_on = info->runs_on;
        function->unreliable = info->unreliable;
        if (!trp_check_function_marks(&declaring->registry->log, cls->name, function,
                                      TRP_NOWHERE)) {
            return false;
        }
    }
    return true;
}

void trp_declare_implements_(TrpDeclaring *declaring, const TrpInfo *owner,
                             TrpThunk *const *slots) {
    TrpClass *cls = declaring->cls, *source = named_class(declaring, owner);
    if (!source) {
        return;
    }
    if (source->is_interface && source != cls) {
        note(declaring, trp_describe_class(source) && trp_class_add_interface(cls, source));
    } else if (source != cls && !trp_class_is_a(cls, source)) {
        refuse(declaring, "is not a base class, so its functions cannot be overridden",
               owner->name);
    }
    for (uint32_t i = 0; !declaring->failed && i < source->functions.count; i++) {
        const TrpFunction *function = source->functions.items[i];
        if (function->overridable && slots[function->slot]) {
            TrpCallable callable = {slots[function->slot], NULL};
            note(declaring, trp_class_override(cls, function, callable));
        }
    }
}

void trp_declare_component_(TrpDeclaring *declaring, const TrpPropertyInfo *field, const char *id,
                            TrpAnyFunction *defaults) {
    TrpClass *cls = declaring->cls;
    TrpProperty property;
    if (!describe_property(declaring, field, &property)) {
        declaring->failed = true;
    } else if (!cls->is_actor || property.type->cls->is_actor) {
        refuse(declaring, "must be a component, in an actor class", property.name);
    } else {
        TrpNativeComponent component = {
            .id = id, .field = trp_class_add_property(cls, property, TRP_NOWHERE)};
        note(declaring,
             !defaults || trp_native_callable(declaring->registry, property.type->cls->info,
                                              defaults, &component.defaults));
        note(declaring, component.field && (trp_list_push(&declaring->registry->lasting,
                                                          &cls->components, component) ||
                                            trp_out_of_memory(&declaring->registry->log)));
    }
}

void trp_declare_owner_(TrpDeclaring *declaring, const TrpInfo *owner) {
    declaring->cls->owner_class = named_class(declaring, owner);
}

void trp_declare_tick_after_(TrpDeclaring *declaring, const TrpInfo *earlier) {
    TrpRegistry *registry = declaring->registry;
    const TrpClass *cls = named_class(declaring, earlier);
    if (cls && cls->is_interface) {
        refuse(declaring, "is an interface; tick order is between classes", earlier->name);
    } else if (cls) {
        note(declaring, trp_list_push(&registry->lasting, &declaring->cls->ticks_after, cls) ||
                            trp_out_of_memory(&registry->log));
    }
}

void trp_declare_need_(TrpDeclaring *declaring, const TrpInfo *info) {
    if (info->kind == TRP_TYPE_OBJECT) {
        named_class(declaring, info);
    } else {
        named_type(declaring, info);
    }
}

void trp_declare_tags_(TrpDeclaring *declaring, const TrpNativeTag *const *tags) {
    for (; !declaring->failed && *tags; tags++) {
        note(declaring, trp_tag_declare_native(declaring->registry->tags, *tags).id != 0);
    }
}
