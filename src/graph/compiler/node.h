/* A graph while it is checked and compiled: nodes with their pins. */
#ifndef TRP_GRAPH_NODE_H
#define TRP_GRAPH_NODE_H

#include "graph/events.h"
#include "graph/nodes/kind.h"

#include <string.h>

enum { TRP_MOST_PINS = 1024 /* of one sort on one node */ };

typedef struct TrpChecker TrpChecker;

/* Where a value is, while code is made. */
typedef struct TrpOperand {
    const TrpType *type;
    const void *constant; /* if it is known now; otherwise it is in the register `at` */
    int32_t at;
    uint32_t made_by; /* one plus the instruction that wrote it, if nothing else will read it */
    bool borrowed;    /* its strings and arrays are an object's, so a call might free them */
} TrpOperand;

struct TrpPin {
    TrpPinView view;
    TrpNode *node;              /* NULL for a local variable */
    struct TrpPin *link;        /* where an input comes from, or where an exec output leads */
    const struct TrpWire *wire; /* which made that link */
    const TrpLiteral *value;    /* what an unwired input is given */
    const TrpLiteral *preset;   /* its parameter's default, for when it is given nothing */
    const void *literal;        /* that value, or zero */
    const TrpProperty *member;  /* which the pin stands for, if any */
    const char *was;            /* of a local variable: its former names, or NULL */
    uint32_t number;            /* within its graph */
    bool is_read;               /* an output with a wire */
    bool is_target;             /* an input that is the graph's own object unless it is given one */
    bool is_required;           /* a reference without which its node is skipped */
    bool is_kept;               /* an input that needs a named register */
    bool is_optional;           /* an output that needs one only if it is read */
    bool is_made_up;            /* only so that a wire to a pin that is not there can be drawn */

    uint32_t kept_in; /* the body in which `kept` is its register */
    int32_t kept;
    const struct TrpPin *shortcut; /* an input to evaluate in place of this one */
    TrpOperand operand;
};

typedef TRP_ARRAY(TrpPin *) TrpPins;

typedef struct TrpWire {
    TrpNode *from, *to;
    const char *from_pin, *to_pin;
    TrpLocation location;
    struct TrpWire *next_in, *next_out; /* of `to` and of `from`, in the order of the file */
    bool closes_loop;
} TrpWire;

struct TrpNode {
    TrpChecker *checker;
    const TrpGraphNode *written;
    const TrpNodeKind *kind; /* NULL if its type is unknown */
    TrpWire *wires_in, *wires_out;
    TrpPins entrances, exits, inputs, outputs;
    bool is_broken; /* something was reported, so its pins may be incomplete */
    bool changes_world, waits;
    bool bends_flow, bends_value; /* a reroute that has such wires */
    bool follows_loop;            /* see `widens` */
    const TrpNode *event;         /* the first that leads to it, if any */

    /* What its attributes name. */
    const TrpClass *cls;
    const TrpFunction *function;
    const TrpProperty *property;
    TrpPin *local;
    const TrpType *type;

    /* For walks: `visit` says which one the rest belong to. */
    uint32_t visit, reached_in;
    const TrpWire *next_wire;
    uint32_t next_input, uses, jump, shared_code;
    int32_t shared_flag;
    bool is_open, is_done;
    /* A set that adds to the end of its string; and the node that therefore leaves that out. */
    bool extends_text, omits_start;
};

typedef TRP_ARRAY(TrpNode *) TrpNodes;

typedef struct TrpCommonTypes {
    const TrpType *boolean, *integer, *real, *string, *vec3, *object, *actor;
    const TrpType *uint32, *int64, *uint64, *float64;
} TrpCommonTypes;

/* One graph. While it is open it holds the registry's lock. Whatever is reported to its `log` is
 * given the node and pin that are in focus. */
struct TrpChecker {
    TrpRegistry *registry; /* NULL, as `cls` is, if the graph is only linked */
    const TrpClass *cls;
    TrpPartFinder *parts;
    const TrpGraph *graph;
    TrpArena arena;
    TrpAllocator scratch; /* takes from `arena` */
    TrpLog log, outer_log;
    /* If set, it takes the problems in place of the log. */
    void (*collect)(void *user, const TrpGraphProblem *problem);
    void *user;
    bool failed, ran_out, wants_only_errors;
    uint32_t errors;
    TrpNode *focus;
    const char *focus_pin;

    TrpCommonTypes types;
    const TrpClass *library;
    TrpNode *nodes; /* one for each of the graph's */
    TrpNames names;
    TrpMap nodes_by_id, locals_by_name; /* by the number of a name */
    uint32_t pin_count, visits, offers;
    TrpPin lost_pin; /* stands in for one that could not be added */
};

/* ---- Checking (link.c, check.c) ---- */

/* Zero the checker, fill in its first four fields and `collect`, and close it whatever happens.
 * Without a class, `allocator` and `log` stand in for the registry's. */
void trp_checker_open(TrpChecker *checker, TrpAllocator allocator, TrpLog log);
void trp_checker_close(TrpChecker *checker);
/* Makes the nodes, and gives them their wires. False if memory runs out. */
bool trp_checker_link(TrpChecker *checker);
/* Part of that: leads each wire past the reroutes that it goes through. (reroute.c) */
void trp_bypass_reroutes(TrpChecker *checker, TrpWire *wires);
/* Whether a wire carries the flow, as far as that can be told from names. */
bool trp_is_exec_wire(const TrpWire *wire);
/* Links, gives every node its pins, and checks wires and values. False after any error. */
bool trp_checker_check(TrpChecker *checker);
/* Zeroed scratch memory. NULL with an error. */
void *trp_checker_take(TrpChecker *checker, size_t count, size_t size);
/* The same, lasting until the next reload unless the graph is only being looked at. */
void *trp_checker_keep(TrpChecker *checker, size_t size);
/* The key of a name in the checker's maps. 0 with an error. */
uint64_t trp_checker_key(TrpChecker *checker, const char *name, size_t length);
bool trp_checker_ran_out(TrpChecker *checker);
/* Gives back what a call to the registry gave. NULL means that the registry ran out of memory and
 * has said so, and fails the graph. */
const void *trp_checked(TrpChecker *checker, const void *given);
const char *trp_checker_intern(TrpChecker *checker, const char *text);
/* These give NULL with an error. The second does so quietly if `item` is NULL. */
const TrpType *trp_checker_type(TrpChecker *checker, const char *name, TrpLocation location);
const TrpType *trp_array_of(TrpChecker *checker, const TrpType *item);
/* Reads the text into a value that lasts until the next reload. False unless it is all known. */
bool trp_checker_parse(TrpChecker *checker, const TrpType *type, const char *text, void *value,
                       const char *what, TrpLocation location);

#define trp_checker_push(checker, list, item) \
    (trp_list_push(&(checker)->scratch, list, item) || trp_checker_ran_out(checker))

/* Gives the log, with that node and pin in focus. Either may be NULL. */
const TrpLog *trp_focus(TrpChecker *checker, TrpNode *node, const char *pin);
#define trp_pin_error(node, pin, code, location, ...) \
    trp_report(trp_focus((node)->checker, node, pin), TRP_ERROR, code, location, __VA_ARGS__)
#define trp_node_error(node, code, ...) \
    trp_pin_error(node, NULL, code, (node)->written->location, __VA_ARGS__)

/* Notes, unless the two are the same, that the node gives a former name of a member of `owner`. */
#define trp_note_node_name(node, owner, former, present) \
    trp_note_renamed(trp_focus((node)->checker, node, NULL), (node)->written->location, owner, \
                     former, present)

/* ---- Giving a node its pins (pins.c). None of these gives a NULL pin. ---- */

TrpPin *trp_add_pin(TrpNode *node, TrpPins *pins, const char *name, TrpPinKind kind);
TrpPin *trp_add_input(TrpNode *node, const char *name, const TrpType *type);
TrpPin *trp_add_output(TrpNode *node, const char *name, const TrpType *type);
/* An input whose type is that of its wire, if it has one that fits. */
TrpPin *trp_add_generic(TrpNode *node, const char *name, TrpPinKind kind);
/* An input or output that stands for a property, a member or a parameter. */
TrpPin *trp_add_member(TrpNode *node, const TrpProperty *member, bool is_output);
/* An input or output for each member of a struct or a parameter list. */
void trp_add_members(TrpNode *node, const TrpType *type, bool as_outputs);
/* Pins named prefix_0 and up, as far as the node's wires and values go, and one spare. */
void trp_add_numbered(TrpNode *node, TrpPins *pins, const char *prefix, TrpPinKind kind);

/* By its name or else a former name. NULL if there is none. */
TrpPin *trp_find_pin(const TrpPins *pins, const char *name);
const TrpLiteral *trp_value_for(const TrpNode *node, const char *pin);
const TrpWire *trp_wire_to(const TrpNode *node, const char *pin);
bool trp_is_given(const TrpNode *node, const char *pin);
/* The type that a wire or a part brings to one of the deciding inputs, or NULL. */
const TrpType *trp_given_type(TrpNode *node, const char *pin);
const TrpType *trp_reference_to(TrpChecker *checker, TrpTypeKind kind, const TrpClass *cls);

bool trp_pin_takes(const TrpPinView *pin, const TrpType *type);
bool trp_type_converts(const TrpType *to, const TrpType *from);
void trp_report_mismatch(const TrpPin *pin, const TrpType *type, TrpLocation location);

TRP_INLINE bool trp_is_component(const TrpChecker *checker) {
    return trp_class_is_a(checker->cls, trp_class(TrpComponent, checker->registry).cls);
}

/* Whether the graph's class can have no objects, so that its functions only run on the class. */
TRP_INLINE bool trp_is_data_class(const TrpChecker *checker) {
    return !checker->cls->is_actor && !trp_is_component(checker);
}

/* Whether an input that is given nothing stands for the actor of the graph's component. */
TRP_INLINE bool trp_is_own_actor(const TrpPin *pin) {
    const TrpType *type = pin->view.type;
    return pin->is_target && type && type->kind == TRP_TYPE_REF && type->cls->is_actor &&
           trp_is_component(pin->node->checker);
}

/* Whether that exec input of the node only cancels its waits, and so leads nowhere. */
TRP_INLINE bool trp_cancels(const TrpNode *node, const char *entrance) {
    return node->kind && node->kind->cancel && strcmp(node->kind->cancel, entrance) == 0;
}

TRP_INLINE bool trp_node_is_pure(const TrpNode *node) {
    return !node->entrances.count && !(node->kind && node->kind->starts);
}

/* ---- Finding the type of a node's inputs (infer.c) ---- */

TRP_INLINE bool trp_type_is_integer(const TrpType *type) {
    return type->kind == TRP_TYPE_INT || type->kind == TRP_TYPE_UINT;
}

/* Whether it is a number that neither an int nor a float can stand for. */
TRP_INLINE bool trp_is_wide(const TrpType *type) {
    return trp_type_is_number(type) &&
           (type->size > sizeof(int32_t) ||
            (type->size == sizeof(int32_t) && type->kind == TRP_TYPE_UINT));
}

/* Arithmetic on a small integer is done in an int. Any other type is given back. */
const TrpType *trp_promote(const TrpCommonTypes *types, const TrpType *type);
/* The text of a literal node that takes its type from the look of that; else NULL. */
const char *trp_untyped_literal(const TrpNode *node);
/* False unless the text is one number. */
bool trp_read_real_literal(const char *text, double *number);
/* Until the inputs are given one type: that of an input's wire or value, or NULL. */
const TrpType *trp_own_type(const TrpPin *input);
/* The type that suits the inputs from `first` on, or NULL. */
const TrpType *trp_infer_type(TrpNode *node, uint32_t first);
/* Gives those inputs one type: the node's `of`, or else the one that suits them all. Among vectors
 * that are used for arithmetic, numbers stay floats. */
const TrpType *trp_unify_inputs(TrpNode *node, uint32_t first);
/* A node that `widens` adds its inputs, asks for the number type that suits them, which may be
 * NULL, and then gives them all the type that it chooses. */
TrpPin *trp_add_number(TrpNode *node, const char *name);
const TrpType *trp_width_of_inputs(TrpNode *node);
void trp_type_inputs(TrpNode *node, const TrpType *type);

/* ---- What the node types share (nodes/) ---- */

/* The built-in functions, registered if need be. NULL with an error. */
const TrpClass *trp_graph_library(TrpRegistry *registry);

TRP_TYPE(TrpWaitLibrary);

#define TRP_EMPTY_RANGE "its min is above its max, so it gave min"

/* Whether a built-in function of that name has forms for other numbers than ints and floats. */
bool trp_has_wide_form(const char *name);
/* Gives a call of such a function its pins. Sets the node's `type` if it takes the wide form. */
void trp_shape_number_call(TrpNode *node);

/* Adds the input `target`, and gives the class whose members the node can name: its `class`, or
 * else that of the wire, or else the graph's own. NULL if that is not known. */
const TrpClass *trp_add_target(TrpNode *node);
/* The function that a call node names; and a class's function by name. NULL with an error. */
const TrpFunction *trp_find_called_function(TrpNode *node);
const TrpFunction *trp_require_function(const TrpNode *node, const TrpClass *cls, const char *name);
/* Whether a call of the function has a reference as its input `target`. */
bool trp_takes_target(const TrpFunction *function);
/* Finds the dispatcher that the node names, adding a target. Gives its signature. */
const TrpFunction *trp_add_dispatcher(TrpNode *node);
/* The outputs `started` and `token`, which come after all the others. */
void trp_add_wait_pins(TrpNode *node);
/* The property in which a node that has state remembers. NULL with an error. */
const TrpProperty *trp_require_state(TrpNode *node);
/* The class reference that a wire or a class's name brings to the input `target`, or NULL. */
const TrpType *trp_class_target(TrpNode *node);
/* False, with an error, if `target` is given a name that no class has. */
bool trp_check_target_name(TrpNode *node);
/* Reports that the node needs the graph's own object, if the graph's class is data. */
void trp_require_own_object(TrpNode *node);
/* What the path leads to, as a property of its own. */
const TrpProperty *trp_property_of_path(TrpChecker *checker, TrpPath path, bool is_written);
/* Finds the variable that the node names, adding a target unless it is local. Gives its type. */
const TrpType *trp_add_variable(TrpNode *node, bool is_written);

#endif
