/* Finding the function that a node names. */
#include "graph/compiler/node.h"
#include "reflect/built_in_names.h"

bool trp_takes_target(const TrpFunction *function) {
    const TrpType *parameters = function->parameters;
    return !function->is_static ||
           (parameters->count && parameters->members[0]->type->kind == TRP_TYPE_REF &&
            strcmp(parameters->members[0]->name, "target") == 0);
}

/* A static function may have a parameter called `target` that is a class. */
static bool can_take(const TrpFunction *function, const TrpType *target) {
    return trp_takes_target(function) ||
           (target->kind == TRP_TYPE_CLASS && trp_type_member(function->parameters, "target"));
}

static const TrpFunction *indexed(const TrpRegistry *registry, TrpIndexSpace space, uint32_t rank,
                                  const char *interned) {
    return trp_index_at(registry, trp_index_key(space, rank, interned));
}

/* A game's static function comes before a built-in one, and that before an interface's. */
static const TrpFunction *find_by_name_alone(TrpNode *node, const TrpType *target, bool by_former) {
    const TrpIndexSpace spaces[] = {
        by_former ? TRP_INDEX_FORMER_STATIC_FUNCTION : TRP_INDEX_STATIC_FUNCTION,
        by_former ? TRP_INDEX_FORMER_INTERFACE_FUNCTION : TRP_INDEX_INTERFACE_FUNCTION};
    const TrpChecker *checker = node->checker;
    const char *name = trp_interned(checker->registry, node->written->name);
    const TrpFunction *found = NULL;
    for (size_t i = 0; name && i < TRP_COUNT(spaces); i++) {
        if (found && !trp_member_gives_way(found->owner, name)) {
            break;
        }
        const TrpFunction *other;
        for (uint32_t rank = 0; (other = indexed(checker->registry, spaces[i], rank, name));
             rank++) {
            if ((target && !can_take(other, target)) ||
                (found && trp_is_built_in(other->owner->info))) {
                continue;
            }
            if (found && !trp_is_built_in(found->owner->info)) {
                trp_node_error(node, TRP_BAD_NODE,
                               "both %s and %s have a function '%s'; say which with class=\"...\"",
                               found->owner->name, other->owner->name, name);
                break;
            }
            found = other;
        }
    }
    return found;
}

static void report_with_advice(void *user, const TrpDiagnostic *diagnostic) {
    TrpNode *node = user;
    bool is_aimed = node->written->class_name || trp_is_given(node, "target");
    trp_node_error(node, diagnostic->code, "%s%s", diagnostic->message,
                   is_aimed ? ""
                            : " (for another class's function, wire 'target' or give "
                              "class=\"...\")");
}

static void report_unknown_function(TrpNode *node, const TrpClass *cls) {
    const TrpClass *library = node->checker->library;
    const char *name = node->written->name;
    TrpSuggestion suggestion = {.wanted = name};
    TRP_EACH_ITEM (function, library->functions) {
        trp_suggestion_offer(&suggestion, (*function)->name);
    }
    TrpLog advising = {report_with_advice, node};
    if (trp_node_kind(name)->type) {
        trp_node_error(node, TRP_UNKNOWN_FUNCTION, "'%s' is not a function; write type=\"%s\"",
                       name, name);
    } else if (*suggestion.hint) {
        trp_report(&advising, TRP_ERROR, TRP_UNKNOWN_FUNCTION, node->written->location,
                   "there is no function '%s'%s", name, suggestion.hint);
    } else {
        trp_class_require_function(cls, name, TRP_AS_ERROR(&advising, node->written->location));
    }
}

const TrpFunction *trp_require_function(const TrpNode *node, const TrpClass *cls,
                                        const char *name) {
    return trp_class_require_function(cls, name,
                                      TRP_AS_ERROR(&node->checker->log, node->written->location));
}

const TrpFunction *trp_find_called_function(TrpNode *node) {
    const TrpType *target = trp_class_target(node);
    target = target ? target : trp_given_type(node, "target");
    bool is_target_given = target && target->cls;
    const TrpClass *cls = node->cls         ? node->cls
                          : is_target_given ? target->cls
                                            : node->checker->cls;
    const char *name = node->written->name;
    const TrpFunction *function = NULL;
    for (int by_former = 0; !function && by_former < 2; by_former++) {
        function = (by_former ? trp_class_function : trp_class_present_function)(cls, name);
        if (!node->written->class_name &&
            (!function || trp_member_gives_way(function->owner, function->name))) {
            const TrpFunction *other =
                find_by_name_alone(node, is_target_given ? target : NULL, by_former);
            function =
                other && !(function && trp_is_built_in(other->owner->info)) ? other : function;
        }
    }
    if (function) {
        trp_note_node_name(node, function->owner->name, name, function->name);
    } else if (!node->is_broken && trp_check_target_name(node)) {
        report_unknown_function(node, cls);
    }
    return function;
}
