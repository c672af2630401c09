/* What an editor needs of graphs: their nodes, pins and problems, and watching them run.
 *
 * Graphs themselves need no calls: they come with their prefabs. docs/graphs.md describes them. */
#ifndef TROUPE_GRAPH_H
#define TROUPE_GRAPH_H

#include <troupe/reflect.h>

TRP_BEGIN_C

/* ---- Nodes and pins. trp_graph_inspect, in graph_document.h, views a document. ---- */

/* What a pin takes. The kinds after TRP_PIN_TYPED are inputs that take their type from a wire. */
typedef enum TrpPinKind {
    TRP_PIN_EXEC,
    TRP_PIN_TYPED,
    TRP_PIN_ANY,
    TRP_PIN_NUMBER,
    TRP_PIN_ARITHMETIC, /* a number or a vector */
    TRP_PIN_TEXT,       /* what a file writes as one `value` */
    TRP_PIN_CASE,       /* an integer, string, enum, tag or class */
    TRP_PIN_REFERENCE,
    TRP_PIN_CLASS,
    TRP_PIN_ARRAY,
    TRP_PIN_MAP,
    TRP_PIN_COMPOUND, /* a struct or a vector */
    TRP_PIN_UNWIRED   /* takes only a <set> */
} TrpPinKind;

typedef struct TrpPinView {
    const char *name;
    const TrpType *type; /* NULL for an exec pin, and while it is not known */
    TrpPinKind kind;
    bool is_output;
    bool takes_class;          /* a target, which may be an object or else its class */
    bool is_spare;             /* the node has it only once it is wired or set */
    const TrpProperty *member; /* the parameter, property or struct's member that it stands for */
    /* Words for what an input stands for while it is given nothing, such as "Self" or its
     * parameter's default. NULL for zero. */
    const char *fallback;
} TrpPinView;

/* An attribute that the node lacks is NULL. */
typedef struct TrpNodeView {
    const char *id, *type, *name, *class_name, *of;
    const TrpPinView *pins;
    size_t pin_count;
    /* What its attributes were found to mean. Each may be NULL. */
    const TrpClass *property_owner; /* declares the variable or dispatcher that it names */
    const TrpFunction *function;    /* that it names; for `broadcast`, the dispatcher's signature */
    const TrpFunction *body_of;     /* the function whose event node leads to it */
    bool waits;                     /* the call may be suspended here, as at a delay */
} TrpNodeView;

typedef struct TrpGraphProblem {
    TrpDiagnostic diagnostic;
    const char *node, *pin; /* either may be NULL */
} TrpGraphProblem;

/* It does not depend on the document that it was made from. */
typedef struct TrpGraphView {
    const TrpNodeView *nodes;
    size_t node_count;
    const TrpGraphProblem *problems;
    size_t problem_count;
} TrpGraphView;

/* The nodes that a graph of `cls` can hold, unwired and without ids. With `target`, only those for
 * the members of that class or interface. NULL, with an error, if memory runs out. */
TRP_API TrpGraphView *trp_graph_palette(const TrpClass *cls, const TrpClass *target);
TRP_API void trp_graph_view_free(TrpGraphView *view);

/* Whether a wire may lead from one pin to the other. They may be of different views. */
TRP_API bool trp_graph_can_wire(const TrpPinView *from, const TrpPinView *to);

/* ---- Watching: which nodes ran, the values on their pins, and breakpoints ---- */

typedef struct TrpGraphPlace {
    const char *cls;   /* the name of the prefab whose file holds the node */
    const char *graph; /* "" for a graph without a name */
    const char *node;
} TrpGraphPlace;

typedef struct TrpPinReading {
    const char *name;
    const TrpType *type;
    bool is_output;
    int32_t at_;
} TrpPinReading;

/* A pure node makes one step, once it has its outputs. Any other makes one before it runs, with
 * its inputs, and one each time that it leaves by an exec output, with its outputs. An event has
 * its outputs, the parameters, in both. */
typedef struct TrpGraphStep {
    TrpObject *object;
    TrpGraphPlace place;
    const char *exit; /* the exec output, or NULL */
    const TrpPinReading *pins;
    size_t pin_count;
    const char *registers_;
} TrpGraphStep;

/* The value on one of the step's pins. Like the step, it lasts until the callback returns. */
TRP_INLINE const void *trp_graph_step_value(const TrpGraphStep *step, size_t pin) {
    return step->registers_ + step->pins[pin].at_;
}

/* Either callback may be NULL. They may read the world, but must not change it. */
typedef struct TrpGraphDebugger {
    void (*on_step)(void *user, const TrpGraphStep *step);
    /* Follows on_step at the first step of a node that has a breakpoint. The game stands still
     * until it returns. */
    void (*on_breakpoint)(void *user, const TrpGraphStep *step);
    const TrpGraphPlace *breakpoints;
    size_t breakpoint_count;
    void *user;
} TrpGraphDebugger;

/* The world borrows `debugger`, whose fields may change at any time, until it is given another or
 * NULL. It takes effect as calls start or wake. Without one, graphs run code that has no hooks. */
TRP_API void trp_graph_debug(TrpWorld *world, const TrpGraphDebugger *debugger);
/* The one that it has, or NULL. */
TRP_API const TrpGraphDebugger *trp_graph_debugger(const TrpWorld *world);

TRP_END_C

#endif
