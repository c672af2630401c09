/* Reading and setting an object's properties by reflection. */
#include "reflect/bounds.h"
#include "reflect/class.h"
#include "reflect/offers.h"
#include "reflect/recent_names.h"
#include "reflect/struct_hooks.h"
#include "reflect/value.h"

#include <string.h>

TRP_NEVER_INLINE bool report_unknown(const TrpRegistry *registry, const TrpType *layout,
                                     const char *name, size_t length,
                                     const TrpDiagnosticContext *context) {
    char wanted[64] = "";
    memcpy(wanted, name, length < sizeof wanted ? length : sizeof wanted - 1);
    TrpSuggestion suggestion = trp_offers_take(registry, layout->count)
                                   ? trp_suggest_member(layout, wanted)
                                   : (TrpSuggestion){0};
    trp_report_in(context, TRP_UNKNOWN_PROPERTY, "%s has no property '%.*s'%s", layout->name,
                  (int)length, name, suggestion.hint);
    return false;
}

bool trp_path_find(const TrpRegistry *registry, const TrpClass *cls, const TrpType *layout,
                   const char *name, TrpPath *path, const TrpDiagnosticContext *context) {
    *path = (TrpPath){0};
    for (const char *rest = name;; rest++) {
        size_t length = 0;
        while (rest[length] && rest[length] != '.') {
            length++;
        }
        const TrpProperty *member = NULL;
        if (cls) {
            member = trp_class_property_named(cls, rest, length);
        } else {
            /* Every member's name is interned, so one that is not cannot be found. */
            member = trp_type_member(
                layout, rest[length] ? trp_names_find(&registry->names, rest, length) : rest);
        }
        if (!member) {
            return report_unknown(registry, layout, rest, length, context);
        }
        *path = (TrpPath){path->property ? path->property : member, member,
                          path->offset + member->offset};
        rest += length;
        if (!*rest) {
            return true;
        }
        if (member->type->kind == TRP_TYPE_REF) {
            trp_report_in(context, TRP_UNKNOWN_PROPERTY,
                          "'%s' is a reference, and a path cannot pass through one; use '%s' on "
                          "the %s itself",
                          member->name, rest + 1, member->type->cls->name);
            return false;
        }
        cls = NULL;
        layout = member->type;
    }
}

void trp_path_note_renamed(const TrpLog *log, const char *owner, const char *name, TrpPath path,
                           TrpLocation location) {
    const char *last = strrchr(name, '.');
    size_t length = strcspn(name, ".");
    bool first_kept =
        strncmp(name, path.property->name, length) == 0 && !path.property->name[length];
    if (!first_kept || strcmp(last ? last + 1 : name, path.leaf->name) != 0) {
        trp_note_renamed(log, location, owner, name,
                         (first_kept ? path.leaf : path.property)->name);
    }
}

/* Whether Object or Actor declares it. */
static bool is_core_property(const TrpProperty *property) {
    const TrpClass *base = property->owner->parent;
    return !base || (property->owner->is_actor && !base->is_actor);
}

static bool is_actor_tags(const TrpProperty *property) {
    return property->type->kind == TRP_TYPE_TAGS && is_core_property(property);
}

bool trp_property_prepare(TrpObject *object, const TrpProperty *property) {
    const TrpWorldHead *world = (const void *)object->kind_->world;
    return !world || !is_actor_tags(property) || world->before_tags_set(object);
}

void trp_property_notify(TrpObject *object, const TrpProperty *property) {
    const TrpWorldHead *world = (const void *)object->kind_->world;
    if (property->on_change.call && (!world->is_inert || is_core_property(property))) {
        property->on_change.call(object, NULL, &property->on_change);
    }
}

bool trp_check_writable(const TrpObject *object) {
    const TrpRegistry *registry = object->kind_->registry;
    return object->handle_ ||
           (trp_lock_is_mine(&registry->lock) &&
            (registry->declaring || registry->filling_component)) ||
           trp_error(trp_log_of(object), TRP_BAD_CALL, TRP_NOWHERE,
                     "the default object of %s is read-only", object->kind_->cls->name);
}

/* Room for a value that has to be checked or converted on its way in. */
typedef union Converted {
    double number;
    TrpHandle handle;
} Converted;

static bool convert_ref(const TrpObject *object, const TrpType *type, TrpHandle handle,
                        Converted *converted) {
    const TrpObject *target = trp_resolve_(object->kind_->world, handle & ~TRP_UNFIT_);
    converted->handle = target ? trp_ref_fit(type, handle, target->kind_) : 0;
    return !target || converted->handle;
}

/* The value as the leaf holds it, or NULL if it cannot. */
static const void *convert(const TrpObject *object, const TrpProperty *leaf, const TrpType *given,
                           const void *value, Converted *converted) {
    const TrpType *type = leaf->type;
    if (trp_type_is_number(type) && trp_type_is_number(given)) {
        double number = trp_number_load(given, value);
        bool in_range = !(number < leaf->min || number > leaf->max);
        if (in_range && type == given) {
            return value;
        }
        bool fits = in_range ? trp_number_convert(type, converted, given, value)
                             : trp_number_store(type, converted, trp_clamp(leaf, type, number));
        return fits ? converted : NULL;
    }
    if (type->kind == TRP_TYPE_REF && given->kind == TRP_TYPE_REF) {
        return convert_ref(object, type, *(const TrpHandle *)value, converted) ? converted : NULL;
    }
    if (type->kind == TRP_TYPE_CLASS && given->kind == TRP_TYPE_CLASS) {
        const TrpClass *cls = ((const TrpObjectClass *)value)->cls;
        return !cls || trp_class_is_a(cls, type->cls) ? value : NULL;
    }
    return type == given ? value : NULL;
}

static bool store(TrpObject *object, TrpPath path, const TrpType *given, const void *value,
                  bool notify) {
    const TrpType *type = path.leaf->type;
    Converted converted = {0};
    if (!trp_check_writable(object) ||
        !(path.property->on_change.call && !is_actor_tags(path.property)
              ? trp_check_serial(object->kind_->world, "setting a property that has an on_change")
              : trp_check_own(object->kind_->world, object, "setting a property"))) {
        return false;
    }
    if (!(value = convert(object, path.leaf, given, value, &converted))) {
        return trp_error(trp_log_of(object), type->cls ? TRP_WRONG_CLASS : TRP_BAD_VALUE,
                         TRP_NOWHERE,
                         "%s's '%s' is of type %s, and cannot hold the %s it was given",
                         object->kind_->cls->name, path.leaf->name, type->name, given->name);
    }
    bool has_bounds = trp_has_bounds(path.leaf);
    const TrpProperty *nan = has_bounds ? trp_find_bounded_nan(path.leaf, type, value) : NULL;
    if (nan) {
        return trp_error(trp_log_of(object), TRP_BAD_VALUE, TRP_NOWHERE,
                         "%s's '%s' has a min or a max, and cannot hold NaN",
                         object->kind_->cls->name, nan->name);
    }
    void *field = (char *)object + path.offset;
    notify = notify && path.property->on_change.call && object->handle_ &&
             !trp_value_equal(type, field, value);
    if (notify && !trp_property_prepare(object, path.property)) {
        return false;
    }
    if (!trp_value_assign(trp_store_of(object), type, field, value)) {
        return trp_owner_ran_out(object);
    }
    if (has_bounds && !trp_type_is_number(type)) {
        trp_value_clamp(path.leaf, type, field);
    }
    if (notify) {
        trp_property_notify(object, path.property);
    }
    return true;
}

static bool has_property(TrpObject *object, const TrpProperty *property) {
    if (!trp_class_of_(object)) {
        return false;
    }
    return trp_property_at_(object, property) ||
           trp_error(trp_log_of(object), TRP_UNKNOWN_PROPERTY, TRP_NOWHERE,
                     "%s has no property '%s'", object->kind_->cls->name,
                     property ? property->name : "(null)");
}

bool trp_property_assign(TrpObject *object, const TrpProperty *property, const void *value,
                         bool notify) {
    return has_property(object, property) && trp_check_given(trp_log_of(object), value) &&
           store(object, (TrpPath){property, property, property->offset}, property->type, value,
                 notify);
}

bool trp_property_set_(TrpObject *object, const TrpProperty *property, const void *value) {
    return trp_property_assign(object, property, value, true);
}

bool trp_property_set_number_(TrpObject *object, const TrpProperty *property, double number) {
    static const TrpType given = {.name = "number", .kind = TRP_TYPE_FLOAT, .size = sizeof number};
    return has_property(object, property) &&
           store(object, trp_path_enter((TrpPath){property, property, property->offset}, false),
                 &given, &number, true);
}

static const TrpType *find_by_name(const TrpObject *object, const char *name, const TrpInfo *info,
                                   bool is_read, TrpPath *path) {
    const TrpClass *cls = trp_class_of_(object);
    if (!cls || !trp_check_given(trp_log_of(object), name) ||
        !trp_path_find(cls->kind.registry, cls, &cls->layout, name, path,
                       TRP_AS_ERROR(&cls->kind.registry->log, TRP_NOWHERE))) {
        return NULL;
    }
    const TrpType *type = trp_known_type(cls->kind.registry, info);
    if (!type &&
        trp_check_serial(object->kind_->world, "using a type that is not yet registered")) {
        type = trp_type_(cls->kind.registry, info);
    }
    if (path->leaf->type != type) {
        *path = trp_path_enter(*path, is_read);
    } else if (path->leaf == path->property) {
        trp_remember_member(object, name, info, path->leaf, path->leaf->name);
    }
    return type;
}

/* A property of just that type that was lately found by that name, or NULL. */
TRP_ALWAYS_INLINE const TrpProperty *recall(const TrpObject *object, const char *name,
                                            const TrpInfo *type) {
    return trp_class_of_(object) && type ? trp_recall_member(object, name, type) : NULL;
}

bool trp_set_value(TrpObject *object, TrpValue value, bool notify) {
    const TrpProperty *known = recall(object, value.name, value.type);
    if (known && known->plain_float_) {
        return trp_property_set_float_(object, known, *(const float *)value.data);
    }
    if (known) {
        return store(object, (TrpPath){known, known, known->offset}, known->type, value.data,
                     notify);
    }
    TrpPath path;
    const TrpType *given = find_by_name(object, value.name, value.type, false, &path);
    return given && store(object, path, given, value.data, notify);
}

bool trp_set_(TrpObject *object, TrpValue value) {
    return trp_set_value(object, value, true);
}

const void *trp_read_(const TrpObject *object, const char *name, const TrpInfo *type, void *zero) {
    const TrpProperty *known = recall(object, name, type);
    if (known && known->type->kind != TRP_TYPE_REF) {
        return (const char *)object + known->offset;
    }
    TrpPath path = {known, known, known ? known->offset : 0};
    const TrpType *wanted = known ? known->type : find_by_name(object, name, type, true, &path);
    if (!wanted) {
        return zero;
    }
    TrpProperty into = {.type = wanted, .min = -HUGE_VAL, .max = HUGE_VAL};
    Converted converted = {0};
    const void *value =
        convert(object, &into, path.leaf->type, (const char *)object + path.offset, &converted);
    if (!value) {
        (void)trp_error(trp_log_of(object), TRP_BAD_VALUE, TRP_NOWHERE,
                        "%s's '%s' is of type %s, and cannot be read as %s",
                        object->kind_->cls->name, name, path.leaf->type->name, wanted->name);
        return zero;
    }
    return value == &converted ? memcpy(zero, &converted, wanted->size) : value;
}
