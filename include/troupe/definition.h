/* Definitions: classes described as plain data, for a language binding or a tool that makes classes
 * as the game runs. A prefab file is read into the same description, so each member here means what
 * the attribute of that name does in docs/file-formats.md.
 *
 * Everything goes by name. A string may be NULL unless it is marked as needed. A `was` holds former
 * names, with spaces between them. A `location` is for diagnostics, and may be left zero. */
#ifndef TROUPE_DEFINITION_H
#define TROUPE_DEFINITION_H

#include <troupe/define.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* Initialises one of the lists below from a C array, as in `.variables = TRP_ITEMS(variables)`. */
#define TRP_ITEMS(array) \
    { \
        { array, TRP_COUNT(array), 0 } \
    }

/* A value apart from its type. It has `text`, a `ref` or `items`, except that an event's listener
 * has a `ref`, and the name of a function as its `text`. An item of a map has the members `key` and
 * `value`. */
typedef struct TrpLiteral {
    const char *name; /* of the property, struct member or pin; NULL for an item of an array */
    const char *text; /* as a file has it: "2.5", "1 0 0", "Team.Red" */
    const char *ref;  /* the address of an object in the class's tree */
    TRP_ARRAY(struct TrpLiteral) items; /* of an array, or the members of a struct */
    TrpLocation location;
    bool is_string; /* then no other type takes its text, as for a file's `hex` */
    bool append;    /* its items go after those that the base gives */
} TrpLiteral;

/* ---- Members ---- */

/* A property of a class, a parameter, or a local variable of a graph. */
typedef struct TrpVariable {
    const char *name, *type; /* needed */
    TrpLiteral value;        /* its default, which has no name */
    const char *was;
    const char *min, *max; /* of a parameter: what a server accepts from a client */
    const char *tooltip;   /* this and the rest are for a property alone */
    bool transient;
    TrpLocation location;
    TrpReplicated replicated;
    const char *precision;
} TrpVariable;

typedef enum TrpFunctionKind {
    TRP_DEFINES_FUNCTION,
    TRP_DEFINES_EVENT,
    TRP_DEFINES_DISPATCHER
} TrpFunctionKind;

typedef struct TrpFunctionDefinition {
    const char *name; /* needed */
    TRP_ARRAY(TrpVariable) parameters;
    const char *result; /* a type */
    /* If set, this is what the function does. Otherwise it runs the graph that has an event node of
     * its name. Its `data` must last as long as the registry; with any, it refuses a default
     * object as a graph does. */
    TrpCallable body;
    TrpFunctionKind kind;
    bool pure;
    const char *was;
    TrpLocation location;
    TrpRunsOn runs_on;
    bool unreliable; /* as reliable="false" */
} TrpFunctionDefinition;

/* Of an enum. */
typedef struct TrpMemberDefinition {
    const char *name; /* needed */
    const char *was;
    TrpLocation location;
} TrpMemberDefinition;

typedef struct TrpImplements {
    const char *name; /* of an interface; needed */
    TrpLocation location;
} TrpImplements;

typedef struct TrpGateDefinition {
    const char *state, *property, *feature, *reached;
    TrpLocation location;
} TrpGateDefinition;

typedef struct TrpFeatureDefinition {
    const char *name; /* needed */
    TRP_ARRAY(TrpGateDefinition) gates;
    TrpLocation location;
} TrpFeatureDefinition;

/* An entry of TRP_DEFINE, after that of the function: TRP_PARAMETER_DEFAULT(heal, amount, "10").
 * The text is as a file has it. A graph passes that value unless it gives another. */
#define TRP_PARAMETER_DEFAULT(function, parameter, text) \
    (PARAMETER_DEFAULT, #function, #parameter, text)
/* The same for the numbers that a server accepts from a client, for a function with `runs_on`. */
#define TRP_PARAMETER_RANGE(function, parameter, min, max) \
    (PARAMETER_RANGE, #function, #parameter, min, max)

/* ---- The tree ---- */

typedef enum TrpTreeItemKind {
    TRP_TREE_ACTOR,
    TRP_TREE_COMPONENT,
    TRP_TREE_OVERRIDE,
    TRP_TREE_REMOVE
} TrpTreeItemKind;

/* A tree is listed as an outline is: each item is followed by those inside it, one level deeper. */
typedef struct TrpTreeItem {
    TrpTreeItemKind kind;
    uint32_t depth;              /* 0 directly inside the root */
    const char *id, *class_name; /* needed by an actor or a component */
    const char *was;             /* former ids */
    const char *target;          /* needed by an override or a removal */
    const char *name;
    const char *parent; /* where an override moves its target */
    TRP_ARRAY(TrpLiteral) values;
    TrpLocation location;
} TrpTreeItem;

/* ---- Graphs ---- */

typedef struct TrpGraphNode {
    const char *id, *type; /* needed */
    const char *name, *class_name, *of, *function;
    TRP_ARRAY(TrpLiteral) values; /* of inputs that have no wire */
    TrpLocation location;
} TrpGraphNode;

typedef struct TrpGraphWire {
    const char *from, *to; /* needed; each is node.pin */
    TrpLocation location;
} TrpGraphWire;

typedef struct TrpGraph {
    const char *name, *was;
    TRP_ARRAY(TrpGraphNode) nodes;
    TRP_ARRAY(TrpGraphWire) wires;
    TRP_ARRAY(TrpVariable) locals;
    TrpLocation location;
} TrpGraph;

/* ---- Classes and types ---- */

typedef struct TrpDefinition {
    const char *name;    /* needed */
    const char *extends; /* Actor if it is NULL, or nothing for an interface */
    const char *was;
    bool is_interface; /* which has only functions */
    bool abstract, transient;
    TRP_ARRAY(TrpImplements) implements;
    TRP_ARRAY(TrpVariable) variables;
    TRP_ARRAY(TrpFunctionDefinition) functions;
    TRP_ARRAY(TrpFeatureDefinition) features;
    TRP_ARRAY(TrpLiteral) values; /* new defaults for the root's properties */
    TRP_ARRAY(TrpTreeItem) tree;
    TRP_ARRAY(TrpGraph) graphs;
    TrpLocation location;
    bool is_struct; /* which has only variables */
    bool is_enum;   /* which has only members */
    TRP_ARRAY(TrpMemberDefinition) members;
    bool replicated;
} TrpDefinition;

/* Declares classes, interfaces, structs and enums as one set, whole or not at all. They may name
 * each other, and whatever is declared already. The definitions are copied. As for a prefab, a
 * class's values, tree and graphs are checked at its first spawn, or by trp_preload. */
TRP_API bool trp_define_classes(TrpRegistry *registry, const TrpDefinition *definitions,
                                size_t count);

/* Fills a block for trp_invoke with the arguments that a graph would pass if it gave none. Their
 * strings and arrays are borrowed, until the next reload. False with an error. */
TRP_API bool trp_function_defaults(const TrpFunction *function, void *block);

/* Registers every built-in class. Defining classes and opening a project do this too. */
TRP_API bool trp_register_built_ins(TrpRegistry *registry);

/* ==== What the macros above are made of ==== */

TRP_API void trp_declare_parameter_default_(TrpDeclaring *declaring, const char *function,
                                            const char *parameter, const char *text);
#define TRP_BEFORE_PARAMETER_DEFAULT TRP_NOTHING_
#define TRP_INSIDE_PARAMETER_DEFAULT(T, ...) \
    trp_declare_parameter_default_(declaring_, __VA_ARGS__);
TRP_API void trp_declare_parameter_range_(TrpDeclaring *declaring, const char *function,
                                          const char *parameter, double min, double max);
#define TRP_BEFORE_PARAMETER_RANGE TRP_NOTHING_
#define TRP_INSIDE_PARAMETER_RANGE(T, ...) trp_declare_parameter_range_(declaring_, __VA_ARGS__);

TRP_END_C

#endif
