#include "reflect/defined_types.h"

#include "reflect/built_in_names.h"

#include <string.h>

static uint64_t hash_text(const char *text, uint64_t seed) {
    return text ? trp_hash(text, strlen(text), seed) : trp_hash_word(seed, 1);
}

/* Where the registry keeps the type that has that hash, if it has ever had one. */
static const TrpType **place_for(TrpRegistry *registry, TrpTypeSource source, uint64_t hash) {
    const char *fault = !trp_is_plain_name(source.name)
                            ? "'%s' cannot be a name; use letters, digits, _ and -"
                        : trp_type_name_is_taken(registry, source.name)
                            ? "two types are called '%s'; rename one of them"
                            : NULL;
    if (fault) {
        trp_report(&registry->log, TRP_ERROR,
                   trp_is_plain_name(source.name) ? TRP_DUPLICATE_NAME : TRP_BAD_DECLARATION,
                   source.location, fault, source.name);
        return NULL;
    }
    return trp_reusable(registry, hash_text(source.name, hash), sizeof(TrpType *));
}

static const TrpType *make_defined(TrpRegistry *registry, TrpType type) {
    const TrpType *made = trp_type_make(registry, type);
    if (made) {
        ((TrpPlan *)made->plan_)->is_defined = true;
        ((TrpPlan *)made->plan_)->has_start |= type.kind == TRP_TYPE_STRUCT;
    }
    return made;
}

/* `type` may be NULL. */
static const TrpType *declare(TrpRegistry *registry, TrpTypeSource source, const TrpType *type) {
    if (!type || !trp_index_add(registry, trp_index_key(TRP_INDEX_TYPE, 0, type->name), type) ||
        !trp_index_add_former(registry, TRP_INDEX_TYPE, TRP_FORMER_TYPE_NAMES, source.was, type)) {
        return NULL;
    }
    trp_type_set_declaration(type, (TrpTypeDeclaration){source.defined, NULL});
    return type;
}

/* A step in the middle of a path, such as `a` in "a.b", is found only if it is interned. */
static bool intern_words(TrpRegistry *registry, const char *words) {
    bool done = true;
    for (size_t length; done && (length = trp_next_word(&words)) != 0; words += length) {
        done = trp_intern_part(registry, words, length) != NULL;
    }
    return done;
}

const TrpType *trp_define_struct(TrpRegistry *registry, TrpTypeSource source, TrpProperty *fields,
                                 uint32_t count) {
    TrpType type = {source.name, TRP_TYPE_STRUCT, .alignment = 1, .count = count};
    uint64_t hash = TRP_TYPE_STRUCT;
    for (TrpProperty *field = fields; count && field < fields + count; field++) {
        field->offset = trp_type_place(&type, field->type);
        if (type.size > TRP_MAX_OBJECT_SIZE) {
            (void)trp_error(&registry->log, TRP_LIMIT_EXCEEDED, source.location,
                            "%s is past the limit of %d bytes; use a growing array", source.name,
                            TRP_MAX_OBJECT_SIZE);
            return NULL;
        }
        if (!trp_check_type_depth(&registry->log, source.name, field->type->plan_->depth + 1,
                                  source.location)) {
            return NULL;
        }
        if (!intern_words(registry, field->was)) {
            return NULL;
        }
        const double options[] = {field->min, field->max, field->transient, field->precision};
        hash = trp_hash(options, sizeof options, trp_hash_word(hash, trp_pointer_key(field->type)));
        hash = hash_text(field->min_name, hash_text(field->max_name, hash));
        hash = hash_text(field->name, hash_text(field->was, hash_text(field->tooltip, hash)));
    }
    /* Even a struct with no fields has a byte, as the items of an array must. */
    type.size = (uint32_t)trp_align_up(type.size ? type.size : 1, type.alignment);
    const TrpType **known = place_for(registry, source, hash);
    if (known && !*known && (type.members = trp_properties_keep(registry, fields, count)) != NULL) {
        *known = make_defined(registry, type);
    }
    return declare(registry, source, known ? *known : NULL);
}

static const TrpEnumMember *keep_members(TrpRegistry *registry, const TrpEnumMember *members,
                                         uint32_t count) {
    TrpEnumMember *kept = trp_lasting_new(registry, TrpEnumMember, count + 1);
    for (uint32_t i = 0; kept && i < count; i++) {
        kept[i] = (TrpEnumMember){trp_intern(registry, members[i].name), members[i].value,
                                  trp_intern(registry, members[i].was ? members[i].was : "")};
        kept = kept[i].name && kept[i].was ? kept : NULL;
    }
    return kept;
}

const TrpType *trp_define_enum(TrpRegistry *registry, TrpTypeSource source,
                               const TrpEnumMember *members, uint32_t count) {
    TrpType type = {source.name, TRP_TYPE_ENUM, sizeof(int32_t), _Alignof(int32_t), .count = count};
    uint64_t hash = TRP_TYPE_ENUM;
    for (uint32_t i = 0; i < count; i++) {
        hash = hash_text(members[i].name, hash_text(members[i].was, hash));
    }
    const TrpType **known = place_for(registry, source, hash);
    if (known && !*known && (type.item = trp_type(int32_t, registry)) != NULL &&
        (type.enumerators = keep_members(registry, members, count)) != NULL) {
        *known = make_defined(registry, type);
    }
    return declare(registry, source, known ? *known : NULL);
}

bool trp_type_is_defined(const TrpType *type) {
    return type && type->plan_->declaration.defined;
}
