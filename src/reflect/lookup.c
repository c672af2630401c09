/* Questions about classes and their members. */
#include "reflect/built_in_names.h"
#include "reflect/late.h"
#include "reflect/offers.h"

#include <string.h>

const TrpClass *trp_class_find(const TrpRegistry *registry, const char *name) {
    if (!trp_check_given(NULL, registry)) {
        return NULL;
    }
    const TrpClass *cls = registry->late ? trp_late_find(registry, name)
                                         : trp_index_find(registry, TRP_INDEX_CLASS, name);
    cls = cls ? cls : trp_index_find(registry, TRP_INDEX_FORMER_CLASS, name);
    return cls ? cls : trp_short_name_find(registry, TRP_INDEX_CLASS, name);
}

bool trp_class_is_called(const TrpClass *cls, const char *name) {
    return strcmp(cls->name, name) == 0 || (cls->info && strcmp(cls->info->name, name) == 0);
}

const TrpClass *trp_class_next(const TrpRegistry *registry, const TrpClass *base,
                               const TrpClass *after) {
    if (!trp_check_given(NULL, registry) || !trp_check_class_home(registry, base) ||
        !trp_check_class_home(registry, after) || !trp_late_declare_all(registry)) {
        return NULL;
    }
    const TrpClass *next = NULL;
    trp_registry_lock(registry);
    for (uint32_t i = after ? after->number : 0; !next && i < registry->classes.count; i++) {
        const TrpClass *cls = registry->classes.items[i];
        bool fits = !base || (!cls->is_interface && trp_class_is_a(cls, base));
        next = fits && !cls->is_withdrawn ? cls : NULL;
    }
    trp_registry_unlock(registry);
    return next;
}

const char *trp_class_name(const TrpClass *cls) {
    return cls ? cls->name : "";
}

const TrpClass *trp_class_parent(const TrpClass *cls) {
    return cls ? cls->parent : NULL;
}

bool trp_class_is_a(const TrpClass *cls, const TrpClass *base) {
    return cls && base && cls->kind.registry == base->kind.registry &&
           trp_kind_is_a(&cls->kind, base);
}

bool trp_class_is_replicated(const TrpClass *cls) {
    return cls && cls->settings.replicated;
}

bool trp_class_is_abstract(const TrpClass *cls) {
    return cls && (cls->settings.abstract || cls->is_interface);
}

bool trp_class_is_interface(const TrpClass *cls) {
    return cls && cls->is_interface;
}

bool trp_class_is_prefab(const TrpClass *cls) {
    return cls && !cls->info && !cls->is_interface;
}

const TrpType *trp_class_layout(const TrpClass *cls) {
    return cls ? &cls->layout : NULL;
}

static const void *own_member(const TrpClass *cls, TrpIndexSpace space, const char *interned) {
    return trp_index_at(cls->kind.registry, trp_index_key(space, cls->number, interned));
}

const void *trp_class_member(const TrpClass *cls, TrpIndexSpace space, const char *interned) {
    const void *member = NULL;
    for (; interned && cls && !member; cls = cls->parent) {
        member = own_member(cls, space, interned);
    }
    return member;
}

const TrpProperty *trp_class_property_named(const TrpClass *cls, const char *name, size_t length) {
    const char *interned = trp_names_find(&cls->kind.registry->names, name, length);
    const TrpProperty *property = trp_class_member(cls, TRP_INDEX_PROPERTY, interned);
    property = property ? property : trp_class_member(cls, TRP_INDEX_FORMER_PROPERTY, interned);
    return property || !cls->find_renamed ? property : cls->find_renamed(cls, name, length);
}

const TrpProperty *trp_class_property(const TrpClass *cls, const char *name) {
    return cls && name ? trp_class_property_named(cls, name, strlen(name)) : NULL;
}

static const TrpFunction *find_function(const TrpClass *cls, TrpIndexSpace space,
                                        const char *name) {
    if (!cls || !(name = trp_interned(cls->kind.registry, name))) {
        return NULL;
    }
    const TrpFunction *function = trp_class_member(cls, space, name);
    for (uint32_t i = 0;
         i < cls->implementations.count && (!function || trp_is_built_in(function->owner->info));
         i++) {
        const TrpFunction *other = own_member(cls->implementations.items[i].owner, space, name);
        if (other && (!function || trp_member_gives_way(function->owner, name))) {
            function = other;
        }
    }
    return function;
}

const TrpFunction *trp_class_present_function(const TrpClass *cls, const char *name) {
    return find_function(cls, TRP_INDEX_FUNCTION, name);
}

const TrpFunction *trp_class_function(const TrpClass *cls, const char *name) {
    const TrpFunction *function = trp_class_present_function(cls, name);
    return function ? function : find_function(cls, TRP_INDEX_FORMER_FUNCTION, name);
}

void trp_note_renamed(const TrpLog *log, TrpLocation location, const char *owner,
                      const char *written, const char *present) {
    if (location.line && strcmp(written, present) != 0) {
        trp_note(log, TRP_RENAMED, location, "%s's '%s' is now called '%s'", owner, written,
                 present);
    }
}

const TrpFunction *trp_class_function_at(const TrpClass *cls, size_t index) {
    return cls && index < cls->functions.count ? cls->functions.items[index] : NULL;
}

const TrpClass *trp_class_interface_at(const TrpClass *cls, size_t index) {
    for (uint32_t i = 0; cls && i < cls->implementations.count; i++) {
        const TrpClass *owner = cls->implementations.items[i].owner;
        if (owner->is_interface && owner != cls && index-- == 0) {
            return owner;
        }
    }
    return NULL;
}

bool trp_lineage_next(const TrpRegistry *registry, const char **lineage, const TrpClass **cls) {
    size_t length = trp_next_word(lineage);
    *cls = length ? trp_class_find(registry, trp_late_name(registry, *lineage, length)) : NULL;
    if (length) {
        *lineage += length;
    }
    return length != 0;
}

bool trp_lineage_includes(const char *lineage, const TrpClass *cls) {
    const TrpClass *each = NULL;
    while (each != cls && trp_lineage_next(cls->kind.registry, &lineage, &each)) {
    }
    return each == cls;
}

TrpSuggestion trp_suggest_class(const TrpRegistry *registry, const char *name) {
    TrpSuggestion suggestion = {.wanted = name};
    trp_registry_lock(registry);
    if (trp_offers_take(registry, registry->classes.count) && trp_late_declare_all(registry)) {
        TRP_EACH_ITEM (cls, registry->classes) {
            if (!(*cls)->is_withdrawn) {
                trp_suggestion_offer(&suggestion, (*cls)->name);
            }
        }
    }
    trp_registry_unlock(registry);
    return suggestion;
}

TrpSuggestion trp_suggest_member(const TrpType *layout, const char *name) {
    TrpSuggestion suggestion = {.wanted = name};
    for (uint32_t i = 0; layout->kind == TRP_TYPE_STRUCT && i < layout->count; i++) {
        trp_suggestion_offer(&suggestion, layout->members[i]->name);
    }
    return suggestion;
}

static void offer_functions(TrpSuggestion *suggestion, const TrpClass *cls) {
    TRP_EACH_ITEM (function, cls->functions) {
        trp_suggestion_offer(suggestion, (*function)->name);
    }
}

const TrpFunction *trp_class_require_function(const TrpClass *cls, const char *name,
                                              const TrpDiagnosticContext *context) {
    const TrpFunction *function = trp_class_function(cls, name);
    if (!function) {
        TrpSuggestion suggestion = {.wanted = name ? name : ""};
        for (uint32_t level = 0; level < cls->kind.levels; level++) {
            offer_functions(&suggestion, cls->kind.lineage[level]);
        }
        TRP_EACH_ITEM (implementation, cls->implementations) {
            offer_functions(&suggestion, implementation->owner);
        }
        trp_report_in(context, TRP_UNKNOWN_FUNCTION, "%s has no reflected function '%s'%s",
                      cls->name, suggestion.wanted, suggestion.hint);
    } else if (function->was) {
        trp_note_renamed(context->log, context->location, cls->name, name, function->name);
    }
    return function;
}

const TrpClass *trp_class_named_(TrpRegistry *registry, const char *name, const TrpInfo *base) {
    const TrpClass *wanted = trp_class_(registry, base);
    const TrpClass *cls = wanted ? trp_class_find(registry, name) : NULL;
    if (!wanted || trp_class_is_a(cls, wanted)) {
        return cls;
    }
    if (cls) {
        (void)trp_error(&registry->log, TRP_WRONG_CLASS, TRP_NOWHERE, "%s is not a kind of %s",
                        cls->name, wanted->name);
    } else {
        TrpSuggestion suggestion = trp_suggest_class(registry, name ? name : "");
        (void)trp_error(&registry->log, TRP_UNKNOWN_CLASS, TRP_NOWHERE, "there is no class '%s'%s",
                        suggestion.wanted, suggestion.hint);
    }
    return NULL;
}

TrpObject *trp_cast_checked_(TrpObject *object, const TrpInfo *target, int depth, const char *file,
                             int line) {
    TrpObject *result = trp_cast_(object, target, depth);
    if (object && !result) {
        const TrpClass *cls = object->kind_->cls;
        (void)trp_error(trp_log_of(object), TRP_BAD_CAST, ((TrpLocation){file, (uint32_t)line, 0}),
                        "cannot cast %s to %s", cls ? cls->name : "a destroyed object",
                        target->name);
    }
    return result;
}
