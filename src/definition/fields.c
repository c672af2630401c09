/* The rules of a well-formed definition that concern more than one field. */
#include "definition/fields.h"

static bool is_given(const char *text) {
    return text && *text;
}

const char *trp_function_check_form(const void *function) {
    const TrpFunctionDefinition *given = function;
    if (given->kind == TRP_DEFINES_DISPATCHER && (given->runs_on || given->unreliable)) {
        return "a dispatcher cannot have runs_on";
    }
    return given->kind == TRP_DEFINES_FUNCTION || !(given->result || given->body.call)
               ? NULL
               : "only a function can have a result or a body";
}

const char *trp_tree_item_check_form(const void *item) {
    const TrpTreeItem *given = item;
    return (trp_item_declares(given)
                ? is_given(given->id) && is_given(given->class_name) && !given->parent
                : is_given(given->target))
               ? NULL
               : "an object needs an id, a class and no parent, and a change needs a target";
}

const char *trp_graph_check_form(const void *graph) {
    const TrpGraph *given = graph;
    TRP_EACH_ITEM (node, given->nodes) {
        TRP_EACH_ITEM (value, node->values) {
            if (!trp_literal_has_one_form(value)) {
                return "an input has more than one of text, a ref and items";
            }
        }
    }
    TRP_EACH_ITEM (local, given->locals) {
        if (!trp_literal_has_one_form(&local->value)) {
            return "a local variable has more than one of text, a ref and items";
        }
    }
    return given->name ? NULL : "a graph needs a name";
}

static const char *check_sort(const TrpDefinition *given) {
    bool has_body = given->implements.count || given->features.count || given->values.count ||
                    given->tree.count || given->graphs.count;
    bool has_events = false;
    TRP_EACH_ITEM (function, given->functions) {
        has_events |= function->kind != TRP_DEFINES_FUNCTION;
    }
    if (given->is_interface + given->is_struct + given->is_enum > 1) {
        return "it can be only one of an interface, a struct and an enum";
    }
    if (given->is_interface && (has_body || has_events || given->variables.count)) {
        return "an interface can have only functions";
    }
    if (trp_defines_type(given) && (has_body || given->functions.count || given->extends ||
                                    (given->is_enum && given->variables.count))) {
        return "a struct can have only variables, and an enum only members";
    }
    return given->is_enum || !given->members.count ? NULL : "only an enum can have members";
}

const char *trp_definition_check_form(const void *definition) {
    const TrpDefinition *given = definition;
    TRP_EACH_ITEM (item, given->tree) {
        if (!trp_item_may_follow(item, item == given->tree.items ? NULL : item - 1)) {
            return "a tree item is too deep to be inside another";
        }
    }
    return check_sort(given);
}
