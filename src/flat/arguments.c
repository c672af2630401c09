#include "flat/arguments.h"

#include "reflect/built_in_names.h"
#include "reflect/value.h"

/* ---- Handles ---- */

/* No object has place 0, so a handle with that place is free to hold a class's number. */
enum { CLASS_NUMBER_SHIFT = 32 };

TrpHandle trp_flat_defaults(const TrpClass *cls) {
    return trp_check_given(NULL, cls) ? (TrpHandle)cls->number << CLASS_NUMBER_SHIFT : 0;
}

const TrpClass *trp_defaults_class(TrpWorld *world, TrpHandle handle) {
    const TrpRegistry *registry = trp_registry(world);
    if (!registry || !handle || (uint32_t)handle) {
        return NULL;
    }
    TrpHandle number = handle >> CLASS_NUMBER_SHIFT;
    trp_registry_lock(registry);
    const TrpClass *cls =
        number <= registry->classes.count ? registry->classes.items[number - 1] : NULL;
    trp_registry_unlock(registry);
    return cls && cls->stage == TRP_CLASS_CLOSED && !cls->is_interface ? cls : NULL;
}

void trp_report_bad_handle(TrpWorld *world, TrpHandle handle, const TrpInfo *wanted,
                           TrpArgument argument) {
    const TrpLog *log = trp_context_log(world);
    const TrpClass *cls = trp_class_of_(trp_resolve_(world, handle));
    if (!world) {
        trp_report_null(NULL, argument.call, "world");
    } else if (cls) {
        (void)trp_error(log, TRP_WRONG_CLASS, TRP_NOWHERE,
                        "%s: `%s` is of class %s, which is not a kind of %s", argument.call,
                        argument.name, cls->name, trp_short_name(wanted));
    } else {
        (void)trp_error(log, TRP_BAD_CALL, TRP_NOWHERE, "%s: `%s` %s", argument.call, argument.name,
                        !handle ? "is 0, which is no object"
                        : trp_defaults_class(world, handle)
                            ? "stands for a class's defaults, and this needs a live object"
                            : "was destroyed, or is from another world; test it with "
                              "trp_flat_is_alive");
    }
}

TrpObject *trp_readable_argument(TrpWorld *world, TrpHandle handle, TrpArgument argument) {
    const TrpClass *cls = (uint32_t)handle ? NULL : trp_defaults_class(world, handle);
    return cls ? (TrpObject *)trp_defaults_in_(world, cls)
               : trp_object_argument(world, handle, TRP_TARGET_(TrpObject), argument);
}

/* ---- Tags, classes and values ---- */

static bool has_world(const TrpWorld *world, TrpArgument argument) {
    if (!world) {
        trp_report_null(NULL, argument.call, "world");
    }
    return world != NULL;
}

bool trp_check_tag_argument(TrpWorld *world, TrpTagId id, TrpArgument argument) {
    return has_world(world, argument) &&
           (id <= trp_tag_count(trp_registry(world)->tags) ||
            trp_error(trp_context_log(world), TRP_BAD_TAG, TRP_NOWHERE,
                      "%s: `%s` has the tag id %u, which this registry never gave", argument.call,
                      argument.name, id));
}

bool trp_check_class_argument(TrpWorld *world, const TrpClass *cls, const TrpInfo *wanted,
                              int depth, TrpArgument argument) {
    if (!has_world(world, argument)) {
        return false;
    }
    if (!cls) {
        trp_report_null(trp_context_log(world), argument.call, argument.name);
        return false;
    }
    return trp_check_class_home(trp_registry(world), cls) &&
           (trp_fits_(&cls->kind, wanted, depth) ||
            trp_error(trp_context_log(world), TRP_WRONG_CLASS, TRP_NOWHERE,
                      "%s: `%s` is %s, which is not a kind of %s", argument.call, argument.name,
                      cls->name, trp_short_name(wanted)));
}

/* It recurses only as deep as types nest. */
static bool check_value(TrpWorld *world, const TrpType *type, const void *value,
                        TrpArgument argument) {
    if (type->kind == TRP_TYPE_TAG) {
        return trp_check_tag_argument(world, ((const TrpTag *)value)->id, argument);
    }
    if (type->kind == TRP_TYPE_REF || type->kind == TRP_TYPE_CLASS) {
        const TrpClass *cls = type->kind == TRP_TYPE_CLASS
                                  ? *(const TrpClass *const *)value
                                  : trp_class_of_(trp_resolve_(world, *(const TrpHandle *)value));
        return !cls || trp_class_is_a(cls, type->cls) ||
               trp_error(trp_context_log(world), TRP_WRONG_CLASS, TRP_NOWHERE,
                         "%s: `%s` has a value of type %s, which %s does not fit", argument.call,
                         argument.name, type->name, cls->name);
    }
    TRP_EACH_PART (part, type, value) {
        if (!check_value(world, part.type, part.value, argument)) {
            return false;
        }
    }
    return true;
}

bool trp_check_value_argument(TrpWorld *world, const TrpType *type, const void *value,
                              TrpArgument argument) {
    if (!has_world(world, argument)) {
        return false;
    }
    if (!type || (!value && type->size)) {
        trp_report_null(trp_context_log(world), argument.call, type ? argument.name : "type");
        return false;
    }
    return !value || check_value(world, type, value, argument);
}

/* ---- Descriptors ---- */

/* The index has the descriptor by the type's address, and the type by the descriptor's. */
const TrpInfo *trp_info_of_type(TrpRegistry *registry, const TrpType *type) {
    const TrpInfo *known = trp_index_at(registry, trp_pointer_key(type));
    if (known) {
        return known;
    }
    trp_registry_lock(registry);
    TrpInfo *info = trp_index_at(registry, trp_pointer_key(type));
    if (!info && (info = trp_lasting_new(registry, TrpInfo, 1)) != NULL) {
        *info = (TrpInfo){.name = type->name,
                          .kind = type->kind,
                          .size = type->size,
                          .alignment = type->alignment};
        bool is_indexed = trp_index_add(registry, trp_pointer_key(info), type) &&
                          trp_index_add(registry, trp_pointer_key(type), info);
        info = is_indexed ? info : NULL;
    }
    trp_registry_unlock(registry);
    return info;
}
