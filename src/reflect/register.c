/* Registering a C descriptor along with all that it needs, whole or not at all. */
#include "reflect/built_in_names.h"
#include "reflect/declare.h"
#include "reflect/type.h"
#include "reflect/value.h"
#include "tags/dictionary.h"

#include <string.h>

static const char *name_in_files(const TrpInfo *info) {
    return trp_gives_way(info) ? info->name : trp_short_name(info);
}

static void *find_info(const TrpRegistry *registry, const TrpInfo *info) {
    return trp_index_at(registry, trp_pointer_key(info));
}

TrpClass *trp_declare_class(TrpRegistry *registry, const TrpInfo *info) {
    TrpClass *cls = find_info(registry, info);
    if (cls) {
        return cls;
    }
    const TrpClass *parent = info->parent ? trp_declare_class(registry, info->parent()) : NULL;
    if (parent || !info->parent) {
        cls = trp_class_declare(registry, name_in_files(info), parent, info, info->is_interface,
                                TRP_NOWHERE);
    }
    if (cls && trp_gives_way(info)) {
        if (!trp_short_name_add(registry, TRP_INDEX_CLASS, info, cls)) {
            return NULL;
        }
        trp_settle_class_names(registry, trp_short_name(info));
    }
    return cls && trp_index_add(registry, trp_pointer_key(info), cls) ? cls : NULL;
}

static const TrpType *describe_type(TrpRegistry *registry, const TrpInfo *info) {
    TrpInfo named = *info;
    named.name = name_in_files(info);
    const TrpType *other = trp_index_find(registry, TRP_INDEX_TYPE, named.name);
    /* Each C file has a descriptor of its own for an event. */
    bool may_be_same = other && other->kind == TRP_TYPE_EVENT && info->kind == TRP_TYPE_EVENT;
    if (!may_be_same && trp_type_name_is_taken(registry, named.name)) {
        (void)trp_error(&registry->log, TRP_DUPLICATE_NAME, TRP_NOWHERE,
                        "two types are called '%s'; rename one of them", named.name);
        return NULL;
    }
    if (registry->value_depth > TRP_MAX_VALUE_DEPTH) {
        (void)trp_error(&registry->log, TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                        "%s contains itself, or is more than %d structs and arrays deep; make it "
                        "a class and use references",
                        info->name, TRP_MAX_VALUE_DEPTH);
        return NULL;
    }
    TrpDeclaring declaring = {.registry = registry, .info = &named};
    registry->value_depth++;
    info->describe(&declaring);
    registry->value_depth--;
    bool done = !declaring.failed && declaring.type &&
                (!trp_gives_way(info) ||
                 trp_short_name_add(registry, TRP_INDEX_TYPE, info, declaring.type));
    return done ? declaring.type : NULL;
}

const TrpType *trp_declare_type(TrpRegistry *registry, const TrpInfo *info) {
    if (info->kind == TRP_TYPE_OBJECT) {
        (void)trp_error(&registry->log, TRP_BAD_DECLARATION, TRP_NOWHERE,
                        "%s is a class, not a value; use %sRef", info->name, info->name);
        return NULL;
    }
    const TrpType *type = find_info(registry, info);
    if (type) {
        return type;
    }
    if (info->target) {
        const TrpClass *cls = trp_declare_class(registry, info->target);
        type = cls ? trp_type_referring(registry, info->kind, cls) : NULL;
    } else if (info->describe) {
        type = describe_type(registry, info);
    } else {
        type = trp_type_built_in(registry, info->kind, info->size, info);
    }
    return type && trp_index_add(registry, trp_pointer_key(info), type) ? type : NULL;
}

bool trp_describe_class(TrpClass *cls) {
    TrpRegistry *registry = cls->kind.registry;
    if (cls->stage != TRP_CLASS_DECLARED) {
        return cls->stage == TRP_CLASS_CLOSED ||
               trp_error(&registry->log, TRP_CYCLE, TRP_NOWHERE,
                         "the interface %s extends itself by way of others", cls->name);
    }
    if (cls->parent && !trp_describe_class((TrpClass *)cls->parent)) {
        return false;
    }
    TrpDeclaring declaring = {.registry = registry, .info = cls->info, .cls = cls};
    trp_class_open(cls);
    cls->info->describe(&declaring);
    return !declaring.failed && trp_declare_former_names(&declaring) &&
           trp_declare_routes(&declaring) && (!declaring.finish || declaring.finish(cls)) &&
           trp_class_close(cls);
}

static bool make_defaults(TrpClass *cls) {
    TrpRegistry *registry = cls->kind.registry;
    TrpObject *object = trp_lasting(registry, 1, cls->layout.size, cls->layout.alignment);
    if (!object) {
        return false;
    }
    if (cls->parent) {
        memcpy(object, cls->parent->defaults, cls->parent->layout.size);
    }
    object->kind_ = &cls->kind;
    if (!trp_value_own(trp_store_of(object), &cls->layout, object, TRP_COPY_BAKED)) {
        return trp_out_of_memory(&registry->log);
    }
    if (cls->set_defaults) {
        cls->set_defaults(object, NULL, NULL);
    }
    cls->defaults = object;
    return !registry->declaration_failed;
}

static bool describe_pending(TrpRegistry *registry) {
    while (registry->linked < registry->classes.count) {
        TrpClass *cls = registry->classes.items[registry->linked++];
        if (cls->info && !trp_describe_class(cls)) {
            return false;
        }
    }
    return true;
}

/* A `defaults` hook may register further classes, which this loop then reaches. */
static bool finish_classes(TrpRegistry *registry, uint32_t first) {
    bool affects_order = false;
    for (uint32_t i = first; i < registry->classes.count; i++) {
        TrpClass *cls = registry->classes.items[i];
        affects_order |= cls->ticks_after.count || cls->settings.tick_group;
        if (!make_defaults(cls)) {
            return false;
        }
    }
    return !affects_order || trp_rank_ticks(registry);
}

bool trp_register_with(TrpRegistry *registry, TrpDeclarer *declare, const void *user) {
    trp_registry_lock(registry);
    TrpRegistryMark mark = trp_registry_mark(registry);
    TrpTagMark tags = trp_tag_dictionary_mark(registry->tags);
    bool outermost = registry->declaring++ == 0;
    registry->declaration_failed &= !outermost;
    bool done = declare(registry, user) && describe_pending(registry) &&
                (!outermost || finish_classes(registry, mark.classes));
    registry->declaring--;
    registry->declaration_failed = !outermost && (registry->declaration_failed || !done);
    if (outermost && !done) {
        trp_registry_roll_back(registry, mark);
        trp_tag_dictionary_roll_back(registry->tags, tags);
        (void)trp_rank_ticks(registry);
    }
    trp_registry_unlock(registry);
    return done;
}

static bool declare_info(TrpRegistry *registry, const void *user) {
    const TrpInfo *info = user;
    return info->kind == TRP_TYPE_OBJECT ? trp_declare_class(registry, info) != NULL
                                         : trp_declare_type(registry, info) != NULL;
}

/* Gives the class or the type. */
static const void *register_info(TrpRegistry *registry, const TrpInfo *info) {
    trp_registry_lock(registry);
    const void *entry = find_info(registry, info);
    if (!entry && trp_register_with(registry, declare_info, info)) {
        entry = find_info(registry, info);
    }
    trp_registry_unlock(registry);
    return entry;
}

bool trp_register_(TrpRegistry *registry, const TrpInfo *info) {
    return trp_check_given(NULL, registry) && register_info(registry, info);
}

const TrpType *trp_known_type(const TrpRegistry *registry, const TrpInfo *info) {
    return info->kind == TRP_TYPE_OBJECT ? NULL : find_info(registry, info);
}

const TrpType *trp_type_(TrpRegistry *registry, const TrpInfo *info) {
    if (!trp_check_given(NULL, registry)) {
        return NULL;
    }
    if (info->kind == TRP_TYPE_OBJECT) {
        return trp_declare_type(registry, info); /* which refuses it */
    }
    const TrpType *type = find_info(registry, info);
    return type ? type : register_info(registry, info);
}

const TrpClass *trp_class_(TrpRegistry *registry, const TrpInfo *info) {
    if (!trp_check_given(NULL, registry)) {
        return NULL;
    }
    if (trp_lock_is_mine(&registry->lock) && registry->declaring) {
        return register_info(registry, info);
    }
    const TrpClass *cls = find_info(registry, info);
    if (!cls) {
        (void)trp_error(&registry->log, TRP_NOT_REGISTERED, TRP_NOWHERE,
                        "%s is not registered; call trp_register(%s, registry) at start-up",
                        info->name, info->name);
    }
    return cls;
}
