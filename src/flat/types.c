/* The types that a declaration names, and the structs, events and enums that a binding declares. */
#include "flat/declared.h"
#include "prefab/prefab.h"
#include "reflect/bounds.h"
#include "reflect/built_in_names.h"
#include "reflect/replication.h"

enum { MOST_PARAMETERS = 64 };

/* ---- Naming classes and types ---- */

static bool refuse_file(TrpRegistry *registry, const char *name) {
    return trp_refuse_declaration(registry,
                                  "%s comes from a file, which a reload may change; a declaration "
                                  "can name only what code declares",
                                  name);
}

const TrpClass *trp_native_class(TrpRegistry *registry, const char *name) {
    const TrpClass *cls = trp_flat_class(registry, name);
    return cls && (cls->info || refuse_file(registry, name)) ? cls : NULL;
}

/* A prefab's own event has a dot in its name. This recurses only as deep as types nest. */
static bool is_native(const TrpType *type) {
    if (type->kind == TRP_TYPE_MAP) {
        return is_native(type->item->members[0]->type) && is_native(type->item->members[1]->type);
    }
    return !type->plan_->is_defined && !strchr(type->name, '.') &&
           (!type->cls || type->cls->info) && (!type->item || is_native(type->item));
}

const TrpType *trp_native_type(TrpRegistry *registry, const char *name) {
    const TrpType *type = trp_flat_type(registry, name);
    return type && (is_native(type) || refuse_file(registry, name)) ? type : NULL;
}

/* ---- Properties and parameters ---- */

bool trp_read_flat_property(TrpRegistry *registry, const char *owner, const TrpFlatProperty *flat,
                            TrpProperty *property) {
    if (!flat->name || !flat->type || !trp_is_plain_name(flat->name)) {
        return trp_refuse_declaration(
            registry, "in %s, '%s' needs a type, and a name of letters, digits, _ and -", owner,
            flat->name ? flat->name : "");
    }
    const TrpVariable variable = {.name = flat->name,
                                  .type = flat->type,
                                  .was = flat->was,
                                  .min = flat->min,
                                  .max = flat->max,
                                  .tooltip = flat->tooltip,
                                  .transient = flat->transient,
                                  .replicated = flat->replicated,
                                  .precision = flat->precision};
    const TrpType *type = trp_native_type(registry, flat->type);
    if (!type || !trp_variable_describe(registry, &variable, property)) {
        return false;
    }
    if (flat->fixed_count > TRP_MAX_OBJECT_SIZE / type->size) {
        return trp_error(&registry->log, TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                         "%s's '%s' is past the limit of %d bytes; use a growing array", owner,
                         flat->name, TRP_MAX_OBJECT_SIZE);
    }
    property->read_only = flat->read_only;
    property->type = flat->fixed_count ? trp_type_array(registry, type, flat->fixed_count) : type;
    return property->type != NULL;
}

/* For a member of a struct or a parameter, which follows the others in `list`. */
static bool read_listed(TrpRegistry *registry, const char *owner, const TrpFlatProperty *list,
                        size_t index, TrpProperty *property) {
    const TrpFlatProperty *flat = &list[index];
    if (!trp_read_flat_property(registry, owner, flat, property)) {
        return false;
    }
    for (size_t i = 0; i < index; i++) {
        if (strcmp(list[i].name, flat->name) == 0) {
            return trp_refuse_declaration(registry, "%s lists '%s' twice", owner, flat->name);
        }
    }
    return !flat->on_change.call ||
           trp_refuse_declaration(registry,
                                  "%s's '%s' cannot have an on_change; only a class's property can",
                                  owner, flat->name);
}

bool trp_read_flat_signature(TrpRegistry *registry, const TrpFlatFunction *flat,
                             TrpFunction *function) {
    TrpParameter parameters[MOST_PARAMETERS];
    if (!trp_check_items(&registry->log, flat->parameters, flat->parameter_count)) {
        return false;
    }
    if (flat->parameter_count > MOST_PARAMETERS) {
        return trp_error(&registry->log, TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                         "'%s' is past the limit of %d parameters", flat->name, MOST_PARAMETERS);
    }
    for (size_t i = 0; i < flat->parameter_count; i++) {
        TrpProperty read;
        if (!read_listed(registry, flat->name, flat->parameters, i, &read)) {
            return false;
        }
        parameters[i] = (TrpParameter){.name = read.name,
                                       .type = read.type,
                                       .was = read.was,
                                       .is_bounded = trp_is_bounded(&read),
                                       .min = read.min,
                                       .max = read.max};
    }
    const TrpType *result = flat->result ? trp_native_type(registry, flat->result) : NULL;
    return (result || !flat->result) &&
           trp_function_lay_out(registry, function, parameters, flat->parameter_count, result);
}

/* ---- Structs, events and enums ---- */

static bool declare_struct(TrpRegistry *registry, const TrpFlatDeclaration *flat) {
    const TrpProperty **members =
        trp_lasting_new(registry, const TrpProperty *, flat->property_count);
    TrpType type = {.name = flat->name, .kind = TRP_TYPE_STRUCT, .members = members};
    for (; members && type.count < flat->property_count; type.count++) {
        TrpProperty member;
        if (!read_listed(registry, flat->name, flat->properties, type.count, &member) ||
            !trp_check_property_marks(&registry->log, flat->name, true, &member, TRP_NOWHERE)) {
            return false;
        }
        member.offset = trp_type_place(&type, member.type);
        if (type.size > TRP_MAX_OBJECT_SIZE) {
            return trp_error(&registry->log, TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                             "%s is past the limit of %d bytes", flat->name, TRP_MAX_OBJECT_SIZE);
        }
        if (!(members[type.count] = trp_property_keep(registry, member))) {
            return false;
        }
    }
    type.size = (uint32_t)trp_align_up(type.size, type.alignment);
    return members && trp_type_keep(registry, type);
}

static bool declare_event(TrpRegistry *registry, const TrpFlatDeclaration *flat) {
    const TrpFlatFunction written = {.name = flat->name,
                                     .parameters = flat->properties,
                                     .parameter_count = flat->property_count};
    TrpFunction signature = {.name = flat->name};
    return trp_read_flat_signature(registry, &written, &signature) &&
           trp_type_event(registry, flat->name, signature);
}

static bool declare_enum(TrpRegistry *registry, const TrpFlatDeclaration *flat) {
    TrpEnumMember *members = trp_lasting_new(registry, TrpEnumMember, flat->member_count);
    for (size_t i = 0; members && i < flat->member_count; i++) {
        TrpEnumMember *member = memcpy(&members[i], &flat->members[i], sizeof *member);
        if (!member->name || !trp_is_plain_name(member->name) || member->value < INT32_MIN ||
            member->value > INT32_MAX) {
            return trp_refuse_declaration(registry,
                                          "each member of %s needs a name of letters, digits, _ "
                                          "and -, and a value that fits 32 bits",
                                          flat->name);
        }
        if (!trp_keep_text(registry, &member->name) || !trp_keep_text(registry, &member->was)) {
            return false;
        }
    }
    const TrpInfo info = {.name = flat->name,
                          .kind = TRP_TYPE_ENUM,
                          .size = sizeof(int32_t),
                          .alignment = _Alignof(int32_t)};
    TrpDeclaring declaring = {.registry = registry, .info = &info};
    if (members) {
        trp_declare_enum_(&declaring, members, flat->member_count);
    }
    return declaring.type != NULL;
}

bool trp_declare_flat_type(TrpRegistry *registry, const TrpFlatDeclaration *declaration) {
    const char *name = declaration->name;
    if (trp_type_name_is_taken(registry, name)) {
        return trp_error(&registry->log, TRP_DUPLICATE_NAME, TRP_NOWHERE,
                         "two types are called '%s'; rename one of them", name);
    }
    for (size_t i = 0; i < declaration->property_count; i++) {
        if (declaration->properties[i].value) {
            return trp_refuse_declaration(
                registry, "%s's members cannot have values; give those in a class's defaults",
                name);
        }
    }
    if (declaration->kind == TRP_FLAT_EVENT) {
        return declare_event(registry, declaration);
    }
    bool is_enum = declaration->kind == TRP_FLAT_ENUM;
    if (!(is_enum ? declaration->member_count : declaration->property_count)) {
        return trp_refuse_declaration(registry, "%s needs at least one member", name);
    }
    return is_enum ? declare_enum(registry, declaration) : declare_struct(registry, declaration);
}
