/* Copying a game's definition into its registry, and checking that it is well formed. Each function
 * here works on a shallow copy, and replaces what that points to. */
#include "definition/definition.h"

typedef struct Keeper {
    TrpRegistry *registry;
    const char *name; /* of the class */
    bool failed;
} Keeper;

static void require(Keeper *keeper, bool holds, TrpLocation location, const char *rule) {
    keeper->failed = keeper->failed ||
                     !(holds || trp_error(&keeper->registry->log, TRP_BAD_DECLARATION, location,
                                          "in the definition of '%s', %s", keeper->name, rule));
}

static bool is_given(const char *text) {
    return text && *text;
}

static void keep_strings(Keeper *keeper, const char **const *strings, size_t count) {
    for (size_t i = 0; i < count && !keeper->failed; i++) {
        keeper->failed = *strings[i] && !(*strings[i] = trp_intern(keeper->registry, *strings[i]));
    }
}

#define KEEP_STRINGS(keeper, owner, ...) \
    keep_strings(keeper, (const char **const[]){&(owner)->location.file, __VA_ARGS__}, \
                 TRP_COUNT(((const char **const[]){NULL, __VA_ARGS__})))

/* After a failure the list is left empty, which ends the copying. */
static void keep_list(Keeper *keeper, TrpArray *list, size_t size) {
    require(keeper, list->items || !list->count, TRP_NOWHERE, "a list has a count but no items");
    void *items = list->items && list->count && !keeper->failed
                      ? trp_lasting(keeper->registry, list->count, size, _Alignof(void *))
                      : NULL;
    keeper->failed |= list->count && !items;
    *list = items ? (TrpArray){memcpy(items, list->items, list->count * size), list->count, 0}
                  : (TrpArray){0};
}

/* Copies a list, and runs the block that follows for each item of the copy. */
#define KEEP_EACH(keeper, item, list) \
    keep_list(keeper, &(list).any, sizeof *(list).items); \
    TRP_EACH_ITEM (item, list)

static void keep_literal(Keeper *keeper, TrpLiteral *literal, int depth) {
    require(keeper, depth <= TRP_MAX_LITERAL_DEPTH, literal->location, "a value nests too deeply");
    KEEP_STRINGS(keeper, literal, &literal->name, &literal->text, &literal->ref);
    KEEP_EACH(keeper, item, literal->items) {
        keep_literal(keeper, item, depth + 1);
    }
}

static void keep_value(Keeper *keeper, TrpLiteral *value) {
    require(keeper, is_given(value->name), value->location, "a value needs a name");
    keep_literal(keeper, value, 0);
}

static void keep_variable(Keeper *keeper, TrpVariable *variable) {
    require(keeper, is_given(variable->name) && is_given(variable->type), variable->location,
            "a variable or a parameter needs a name and a type");
    KEEP_STRINGS(keeper, variable, &variable->name, &variable->type, &variable->was, &variable->min,
                 &variable->max, &variable->tooltip);
    variable->value.name = NULL;
    variable->value.location = variable->location;
    keep_literal(keeper, &variable->value, 0);
}

static void keep_members(Keeper *keeper, TrpDefinition *definition) {
    KEEP_EACH(keeper, interface, definition->implements) {
        require(keeper, is_given(interface->name), interface->location, "an interface has no name");
        KEEP_STRINGS(keeper, interface, &interface->name);
    }
    KEEP_EACH(keeper, variable, definition->variables) {
        keep_variable(keeper, variable);
    }
    KEEP_EACH(keeper, member, definition->members) {
        require(keeper, is_given(member->name), member->location, "a member needs a name");
        KEEP_STRINGS(keeper, member, &member->name, &member->was);
    }
    KEEP_EACH(keeper, function, definition->functions) {
        TrpLocation at = function->location;
        require(keeper, is_given(function->name), at, "a function needs a name");
        require(keeper,
                function->kind == TRP_DEFINES_FUNCTION ||
                    !(function->result || function->body.call || definition->is_interface),
                at, "only a function can have a result or a body, or belong to an interface");
        KEEP_STRINGS(keeper, function, &function->name, &function->result, &function->was);
        KEEP_EACH(keeper, parameter, function->parameters) {
            keep_variable(keeper, parameter);
        }
    }
    KEEP_EACH(keeper, feature, definition->features) {
        require(keeper, is_given(feature->name), feature->location, "a feature needs a name");
        KEEP_STRINGS(keeper, feature, &feature->name);
        KEEP_EACH(keeper, gate, feature->gates) {
            KEEP_STRINGS(keeper, gate, &gate->state, &gate->property, &gate->feature,
                         &gate->reached);
        }
    }
}

static void keep_tree(Keeper *keeper, TrpDefinition *definition) {
    uint32_t deepest = 0; /* that the next item may be */
    KEEP_EACH(keeper, item, definition->tree) {
        TrpLocation at = item->location;
        require(keeper,
                trp_item_declares(item)
                    ? is_given(item->id) && is_given(item->class_name) && !item->parent
                    : is_given(item->target),
                at, "an object needs an id, a class and no parent, and a change needs a target");
        require(keeper, item->depth <= deepest, at, "a tree item is too deep to be inside another");
        deepest = item->depth + (item->kind != TRP_TREE_REMOVE);
        KEEP_STRINGS(keeper, item, &item->id, &item->class_name, &item->was, &item->target,
                     &item->name, &item->parent);
        KEEP_EACH(keeper, value, item->values) {
            keep_value(keeper, value);
        }
    }
}

static void keep_graph(Keeper *keeper, TrpGraph *graph) {
    graph->name = graph->name ? graph->name : "";
    KEEP_STRINGS(keeper, graph, &graph->name, &graph->was);
    KEEP_EACH(keeper, node, graph->nodes) {
        require(keeper, is_given(node->id) && is_given(node->type), node->location,
                "a node needs an id and a type");
        KEEP_STRINGS(keeper, node, &node->id, &node->type, &node->name, &node->class_name,
                     &node->of, &node->function);
        KEEP_EACH(keeper, value, node->values) {
            require(keeper, trp_literal_has_one_form(value), value->location,
                    "an input has more than one of text, a ref and items");
            keep_value(keeper, value);
        }
    }
    KEEP_EACH(keeper, wire, graph->wires) {
        require(keeper, is_given(wire->from) && is_given(wire->to), wire->location,
                "a wire needs both its ends");
        KEEP_STRINGS(keeper, wire, &wire->from, &wire->to);
    }
    KEEP_EACH(keeper, local, graph->locals) {
        require(keeper, trp_literal_has_one_form(&local->value), local->location,
                "a local variable has more than one of text, a ref and items");
        keep_variable(keeper, local);
    }
}

static void check_sort(Keeper *keeper, const TrpDefinition *definition) {
    TrpLocation at = definition->location;
    bool has_body = definition->implements.count || definition->features.count ||
                    definition->values.count || definition->tree.count || definition->graphs.count;
    require(keeper, definition->is_interface + definition->is_struct + definition->is_enum <= 1, at,
            "it can be only one of an interface, a struct and an enum");
    require(keeper, !definition->is_interface || !(has_body || definition->variables.count), at,
            "an interface can have only functions");
    require(keeper,
            !trp_defines_type(definition) ||
                !(has_body || definition->functions.count || definition->extends ||
                  (definition->is_enum && definition->variables.count)),
            at, "a struct can have only variables, and an enum only members");
    require(keeper, definition->is_enum || !definition->members.count, at,
            "only an enum can have members");
}

bool trp_definition_keep(TrpRegistry *registry, const TrpDefinition *given,
                         TrpDefinition *definition) {
    *definition = *given;
    Keeper keeper = {registry, definition->name ? definition->name : "", false};
    require(&keeper, is_given(definition->name), definition->location, "the class needs a name");
    check_sort(&keeper, definition);
    KEEP_STRINGS(&keeper, definition, &definition->name, &definition->extends, &definition->was);
    keep_members(&keeper, definition);
    KEEP_EACH(&keeper, value, definition->values) {
        keep_value(&keeper, value);
    }
    keep_tree(&keeper, definition);
    KEEP_EACH(&keeper, graph, definition->graphs) {
        keep_graph(&keeper, graph);
    }
    return !keeper.failed;
}
