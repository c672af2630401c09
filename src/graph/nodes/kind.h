/* The types of node, one row each. A row holds all that the compiler, the palette, merging and the
 * editor know about its type, so none of them needs to look at a type's name. */
#ifndef TRP_GRAPH_NODE_KIND_H
#define TRP_GRAPH_NODE_KIND_H

#include <troupe/graph.h>

typedef struct TrpEmitter TrpEmitter;
typedef struct TrpNode TrpNode;
typedef struct TrpPin TrpPin;
typedef struct TrpScope TrpScope;

/* What a node's `name` stands for. The palette offers the node once for each such member. */
typedef enum TrpNodeName {
    TRP_NAMES_NOTHING,
    TRP_NAMES_READ_VARIABLE,
    TRP_NAMES_WRITTEN_VARIABLE, /* which takes the input `value` */
    TRP_NAMES_WRITTEN_ARRAY,
    TRP_NAMES_WRITTEN_MAP,
    TRP_NAMES_DISPATCHER,
    TRP_NAMES_CALLED_FUNCTION, /* this and those after it are functions */
    TRP_NAMES_TIMER_FUNCTION,
    TRP_NAMES_EVENT,
    TRP_NAMES_PARENT_FUNCTION
} TrpNodeName;

/* What a node's `class` may usefully be. The palette offers the node once for each such class. */
typedef enum TrpNodeClass {
    TRP_FOR_NO_CLASS,
    TRP_FOR_ANY_CLASS,
    TRP_FOR_TREE_CLASSES, /* actors, components and interfaces */
    TRP_FOR_COMPONENTS,   /* and interfaces */
    TRP_FOR_SPAWNING      /* a wire may give the class instead; its properties are inputs */
} TrpNodeClass;

typedef struct TrpNodeKind {
    const char *type;
    /* The exec pins. A kind without any is pure. */
    const char *entrances[4], *exits[3];
    /* Adds the other pins, as many of them as can be known even if something is wrong. */
    void (*shape)(TrpNode *node);
    /* Once its inputs have operands. Gives the exec output to go on from, or NULL if the chain
     * ends here. A pure node gives operands to its outputs. */
    TrpPin *(*emit)(TrpEmitter *emitter, TrpNode *node);
    /* For a pure node that may skip its later inputs: follows each input, in place of `emit`. */
    void (*emit_lazily)(TrpEmitter *emitter, TrpNode *node, uint32_t input);
    /* For a loop or a sequence: what follows when a chain inside it ends. */
    TrpPin *(*resume)(TrpEmitter *emitter, const TrpScope *scope);
    /* For a node that can do without some of its pure nodes: sets its inputs' shortcuts. */
    void (*prepare)(TrpEmitter *emitter, TrpNode *node);
    /* The input whose wire decides its pins, or "*" for all. */
    const char *deciding;
    /* Whether the node is as wide as its inputs. Their wires then decide its pins too, unless they
     * come from a loop of such wires, as when a `for` starts again from its own index. */
    bool (*widens)(const TrpNode *node);
    int variant; /* for the functions above, which several kinds may share */

    /* Its attributes */
    TrpNodeName names;
    TrpNodeClass classes;
    bool has_listener; /* `function` names one of the graph's own */
    bool ignores_of;   /* although all its inputs decide its pins */
    bool makes_of;     /* `of` is the struct or vector that it gives */

    /* What it does */
    bool starts, returns, has_state;
    /* The exec input, if any, that ends the object's waits at the node, and does nothing else. */
    const char *cancel;
    /* Its exec outputs run later, in calls of their own, and its state is a double. */
    bool runs_apart;
    bool changes_world; /* so that a pure function cannot use it */
    bool has_cases;     /* its exec outputs are named by values */
    bool is_cast, is_literal, is_reroute;
    bool gives_array; /* even while the type of that is not known */

    /* How it is shown */
    const char *title;  /* the words before its name or class, if not those of its type */
    const char *symbol; /* that stands between its two inputs when a graph is shown as text */
    bool is_pure_twin;  /* of a kind with exec pins and the same title */
    bool is_word;       /* short enough to repeat wherever that text uses it */
    /* Words for what an input stands for while it is given nothing, or NULL for the usual ones. */
    const char *(*fallback)(const TrpNode *node, const TrpPin *input);
} TrpNodeKind;

/* The exec pins of a node that runs and goes on. */
#define TRP_STEP .entrances = {"exec"}, .exits = {"then"}

/* One list for each file in this folder. Each ends with an empty kind. */
extern const TrpNodeKind trp_flow_nodes[], trp_call_nodes[], trp_timer_nodes[], trp_wait_nodes[],
    trp_object_nodes[], trp_variable_nodes[], trp_operator_nodes[], trp_value_nodes[],
    trp_array_nodes[], trp_array_order_nodes[], trp_map_nodes[];
/* Those lists, and then NULL. */
extern const TrpNodeKind *const trp_node_families[];

/* Declares `kind` as each kind in turn. It is two loops, so `break` does not leave it. */
#define TRP_EACH_NODE_KIND(kind) \
    for (const TrpNodeKind *const *family_ = trp_node_families; *family_; family_++) \
        for (const TrpNodeKind *kind = *family_; kind->type; kind++)

/* For an unknown or NULL type, gives an empty kind, whose `type` is NULL. */
const TrpNodeKind *trp_node_kind(const char *type);

#endif
