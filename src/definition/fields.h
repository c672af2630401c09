/* The structs of troupe/definition.h, described once. Copying a definition (keep.c), and writing
 * and reading a pack (src/pack), all follow these tables, so a new field needs only a row.
 *
 * A pack knows a field by its row's position: add rows at the end of a table, and never remove one.
 * The tables are in a header so that the compiler can make straight code of them. */
#ifndef TRP_DEFINITION_FIELDS_H
#define TRP_DEFINITION_FIELDS_H

#include "definition/definition.h"

typedef enum TrpRowKind {
    TRP_ROW_TEXT,
    TRP_ROW_FLAG,
    TRP_ROW_NUMBER, /* a uint32_t or an enum */
    TRP_ROW_LOCATION,
    TRP_ROW_STRUCT,
    TRP_ROW_LIST,
    TRP_ROW_CODE /* a pointer to code, which no file and no pack can hold */
} TrpRowKind;

/* A row's traits. */
enum {
    TRP_ROW_NEEDED = 1,  /* a text that must be given, or a list of literals that must have names */
    TRP_ROW_UNIQUE = 2,  /* a text that is seldom repeated, and that never names a class */
    TRP_ROW_NUMBERS = 4, /* a text that often spells numbers */
};

typedef struct TrpRow {
    const char *name;
    uint32_t offset;
    TrpRowKind kind;
    uint32_t traits;
    uint32_t most;                /* of a number */
    const struct TrpTable *table; /* of a struct, or of a list's items */
} TrpRow;

typedef struct TrpTable {
    const char *name, *what; /* the struct's name, and what a message calls one */
    uint32_t size;
    const TrpRow *rows;
    uint32_t count;
    /* Gives the rule that a struct breaks, beyond those of its rows, or NULL. */
    const char *(*check)(const void *record);
} TrpTable;

const char *trp_function_check_form(const void *function);
const char *trp_tree_item_check_form(const void *item);
const char *trp_graph_check_form(const void *graph);
const char *trp_definition_check_form(const void *definition);

/* Whether an item of a tree may come after `previous`, which is NULL for the first. */
TRP_INLINE bool trp_item_may_follow(const TrpTreeItem *item, const TrpTreeItem *previous) {
    return item->depth <= (previous ? previous->depth + (previous->kind != TRP_TREE_REMOVE) : 0);
}

/* clang-format off */
#define ROW(field, row_kind, ...) {#field, offsetof(OWNER, field), TRP_ROW_##row_kind, __VA_ARGS__}
#define TEXT(field) ROW(field, TEXT, .traits = 0)
#define TEXT_THAT_IS(field, trait) ROW(field, TEXT, .traits = TRP_ROW_##trait)
#define NEEDED_TEXT(field) TEXT_THAT_IS(field, NEEDED)
#define FLAG(field) ROW(field, FLAG, .traits = 0)
#define NUMBER(field, limit) ROW(field, NUMBER, .most = (limit))
#define LOCATION ROW(location, LOCATION, .traits = 0)
#define LIST(field, of) ROW(field, LIST, .table = &trp_##of##_table)
#define NAMED_VALUES(field) ROW(field, LIST, .traits = TRP_ROW_NEEDED, .table = &trp_literal_table)
#define NAME_OF_(type) #type
#define NAME_OF(type) NAME_OF_(type)
#define TABLE(stem, what, check, ...) \
    static const TrpRow trp_##stem##_rows[] = {__VA_ARGS__}; \
    TRP_UNUSED static const TrpTable trp_##stem##_table = { \
        NAME_OF(OWNER), what, sizeof(OWNER), trp_##stem##_rows, TRP_COUNT(trp_##stem##_rows), check}

static const TrpTable trp_literal_table;

#define OWNER TrpLiteral
TABLE(literal, "a value", NULL,
      TEXT(name), TEXT_THAT_IS(text, NUMBERS), TEXT_THAT_IS(ref, UNIQUE), LIST(items, literal),
      LOCATION, FLAG(is_string), FLAG(append));
#undef OWNER

#define OWNER TrpVariable
TABLE(variable, "a variable or a parameter", NULL,
      NEEDED_TEXT(name), NEEDED_TEXT(type), ROW(value, STRUCT, .table = &trp_literal_table),
      LOCATION, TEXT(was), TEXT(min), TEXT(max), TEXT_THAT_IS(tooltip, UNIQUE), FLAG(transient),
      NUMBER(replicated, TRP_TO_OWNER), TEXT(precision));
#undef OWNER

#define OWNER TrpFunctionDefinition
TABLE(function, "a function", trp_function_check_form,
      NEEDED_TEXT(name), LIST(parameters, variable), TEXT(result),
      NUMBER(kind, TRP_DEFINES_DISPATCHER), FLAG(pure), TEXT(was), LOCATION,
      ROW(body, CODE, .traits = 0), NUMBER(runs_on, TRP_ON_EVERYONE), FLAG(unreliable));
#undef OWNER

#define OWNER TrpMemberDefinition
TABLE(member, "a member", NULL, NEEDED_TEXT(name), TEXT(was), LOCATION);
#undef OWNER

#define OWNER TrpImplements
TABLE(implements, "an interface", NULL, NEEDED_TEXT(name), LOCATION);
#undef OWNER

#define OWNER TrpGateDefinition
TABLE(gate, "a gate", NULL, TEXT(state), TEXT(property), TEXT(feature), TEXT(reached), LOCATION);
#undef OWNER

#define OWNER TrpFeatureDefinition
TABLE(feature, "a feature", NULL, NEEDED_TEXT(name), LIST(gates, gate), LOCATION);
#undef OWNER

#define OWNER TrpTreeItem
TABLE(tree_item, "a tree item", trp_tree_item_check_form,
      NUMBER(kind, TRP_TREE_REMOVE), NUMBER(depth, UINT32_MAX), TEXT_THAT_IS(id, UNIQUE),
      TEXT(class_name), TEXT_THAT_IS(name, UNIQUE), LOCATION, NAMED_VALUES(values), TEXT(target),
      TEXT(parent), TEXT(was));
#undef OWNER

#define OWNER TrpGraphNode
TABLE(node, "a node", NULL,
      NEEDED_TEXT(id), NEEDED_TEXT(type), TEXT(name), TEXT(class_name), NAMED_VALUES(values),
      LOCATION, TEXT(of), TEXT(function));
#undef OWNER

#define OWNER TrpGraphWire
TABLE(wire, "a wire", NULL, NEEDED_TEXT(from), NEEDED_TEXT(to), LOCATION);
#undef OWNER

#define OWNER TrpGraph
TABLE(graph, "a graph", trp_graph_check_form,
      TEXT(name), TEXT(was), LIST(nodes, node), LIST(wires, wire), LIST(locals, variable),
      LOCATION);
#undef OWNER

#define OWNER TrpDefinition
TABLE(definition, "the class", trp_definition_check_form,
      TEXT(name), TEXT(extends), LOCATION, LIST(variables, variable), NAMED_VALUES(values),
      LIST(tree, tree_item), LIST(graphs, graph), LIST(functions, function),
      LIST(implements, implements), LIST(features, feature), TEXT(was), FLAG(is_interface),
      FLAG(abstract), FLAG(transient), FLAG(is_struct), FLAG(is_enum), LIST(members, member),
      FLAG(replicated));
#undef OWNER
/* clang-format on */

#undef ROW
#undef TEXT
#undef TEXT_THAT_IS
#undef NEEDED_TEXT
#undef FLAG
#undef NUMBER
#undef LOCATION
#undef LIST
#undef NAMED_VALUES
#undef NAME_OF_
#undef NAME_OF
#undef TABLE

#endif
