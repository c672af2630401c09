/* Finding the type that a file names. */
#include "reflect/built_in_names.h"
#include "reflect/offers.h"
#include "reflect/type.h"

#include <string.h>

typedef struct Search {
    TrpRegistry *registry;
    const TrpDiagnosticContext *context;
    const char *whole; /* the name, for messages */
    bool is_unknown;
} Search;

/* A part of the name. */
typedef struct Span {
    const char *start, *end;
} Span;

static const TrpType *reference_named(Search *search, TrpTypeKind kind, const char *name) {
    const char *class_name = strchr(name, ':') + 1;
    const TrpClass *cls = trp_class_find(search->registry, class_name);
    if (cls) {
        return trp_type_referring(search->registry, kind, cls);
    }
    TrpSuggestion suggestion = trp_suggest_class(search->registry, class_name);
    search->is_unknown = true;
    trp_report_in(search->context, TRP_UNKNOWN_CLASS, "the type '%s' names an unknown class%s",
                  name, suggestion.hint);
    return NULL;
}

static void report_unknown(Search *search, const char *name) {
    TrpSuggestion suggestion = {.wanted = name};
    for (const TrpBuiltInType *built_in = trp_built_ins; built_in->name; built_in++) {
        trp_suggestion_offer(&suggestion, built_in->name);
    }
    const TrpRegistry *registry = search->registry;
    bool may_offer = trp_offers_take(registry, registry->journal.count);
    const TrpType *type;
    for (size_t cursor = 0; may_offer && (type = trp_type_next(registry, &cursor)) != NULL;) {
        trp_suggestion_offer(&suggestion, type->name);
    }
    search->is_unknown = true;
    trp_report_in(search->context, TRP_UNKNOWN_CLASS, "there is no type '%s'%s", name,
                  trp_class_find(registry, name) ? "; put ref: or class: before a class's name"
                  : strncmp(name, "map", 3) == 0 && !*suggestion.hint
                      ? "; write a map as map(string, int)"
                      : suggestion.hint);
}

/* `name` is interned. A game's names, former ones too, come before the built-in ones that give way.
 */
static const TrpType *single_named(Search *search, const char *name) {
    TrpRegistry *registry = search->registry;
    const TrpType *type = trp_index_at(registry, trp_index_key(TRP_INDEX_TYPE, 0, name));
    if (type) {
        return type;
    }
    bool is_ref = strncmp(name, "ref:", 4) == 0;
    if (is_ref || strncmp(name, "class:", 6) == 0) {
        return reference_named(search, is_ref ? TRP_TYPE_REF : TRP_TYPE_CLASS, name);
    }
    type = trp_index_at(registry, trp_index_key(TRP_INDEX_TYPE, TRP_FORMER_TYPE_NAMES, name));
    if (type && !trp_type_name_is_taken(registry, name)) {
        trp_note(search->context->log, TRP_RENAMED, search->context->location,
                 "the type '%s' is now called '%s'", name, type->name);
        return type;
    }
    const TrpBuiltInType *built_in = trp_built_in_named(name);
    type = trp_short_name_find(registry, TRP_INDEX_TYPE, name);
    if (!type && !built_in) {
        report_unknown(search, name);
    }
    return type || !built_in ? type : trp_type_of_built_in(registry, built_in);
}

static Span trimmed(Span span) {
    while (span.start < span.end && *span.start == ' ') {
        span.start++;
    }
    while (span.start < span.end && span.end[-1] == ' ') {
        span.end--;
    }
    return span;
}

/* Where the key of `map(key, value)` ends, or NULL if it is no map. No key has a comma. */
static const char *comma_of_map(Span span) {
    size_t length = (size_t)(span.end - span.start);
    return length > 4 && strncmp(span.start, "map(", 4) == 0 && span.end[-1] == ')'
               ? memchr(span.start, ',', length)
               : NULL;
}

/* `depth` counts the arrays and entries around it, and its limit ends the recursion. */
static const TrpType *type_named(Search *search, Span span, size_t depth) {
    TrpRegistry *registry = search->registry;
    TrpLocation location = search->context->location;
    size_t levels = 0;
    span = trimmed(span);
    for (; span.end - span.start >= 2 && span.end[-2] == '[' && span.end[-1] == ']'; levels++) {
        span.end -= 2;
    }
    const char *comma = comma_of_map(span);
    const TrpType *type = NULL;
    depth += levels;
    if (!comma) {
        const char *name = trp_intern_part(registry, span.start, (size_t)(span.end - span.start));
        type = name ? single_named(search, name) : NULL;
    } else if (trp_check_type_depth(search->context->log, search->whole, depth + 2, location)) {
        const TrpType *key = type_named(search, (Span){span.start + 4, comma}, depth + 2);
        const TrpType *value =
            key ? type_named(search, (Span){comma + 1, span.end - 1}, depth + 2) : NULL;
        type = value ? trp_type_map(registry, key, value, search->context) : NULL;
    }
    if (type && !trp_check_type_depth(search->context->log, search->whole,
                                      type->plan_->depth + depth, location)) {
        return NULL;
    }
    while (type && levels--) {
        type = trp_type_array(registry, type, 0);
    }
    return type;
}

bool trp_type_look_up(TrpRegistry *registry, const char *name, const TrpDiagnosticContext *context,
                      const TrpType **found) {
    Search search = {registry, context, name, false};
    trp_registry_lock(registry);
    *found = type_named(&search, (Span){name, name + strlen(name)}, 0);
    trp_registry_unlock(registry);
    return *found || search.is_unknown;
}

const TrpType *trp_type_named(TrpRegistry *registry, const char *name, TrpSeverity severity,
                              TrpLocation location) {
    if (!trp_check_given(NULL, registry) || !trp_check_given(&registry->log, name)) {
        return NULL;
    }
    const TrpType *type;
    trp_type_look_up(registry, name, &(TrpDiagnosticContext){&registry->log, severity, location},
                     &type);
    return type;
}

const TrpType *trp_type_next(const TrpRegistry *registry, size_t *cursor) {
    if (!trp_check_given(NULL, registry) || !trp_check_given(&registry->log, cursor)) {
        return NULL;
    }
    const TrpType *found = NULL;
    trp_registry_lock(registry);
    while (!found && *cursor < registry->journal.count) {
        uint64_t key = registry->journal.items[(*cursor)++];
        bool is_present_name = key >> 32 == (uint64_t)TRP_INDEX_TYPE << 28;
        const TrpType *type = is_present_name ? trp_index_at(registry, key) : NULL;
        found =
            type && (type->kind == TRP_TYPE_STRUCT || type->kind == TRP_TYPE_ENUM) ? type : NULL;
    }
    trp_registry_unlock(registry);
    return found;
}
