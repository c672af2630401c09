/* Some of a graph's nodes, examined for whether a function could do just what they do. */
#ifndef TRP_REMOTE_NODE_GROUP_H
#define TRP_REMOTE_NODE_GROUP_H

#include "remote/graphs.h"

typedef struct TrpGroupWire TrpGroupWire;

typedef struct TrpGroupNode {
    const TrpNodeView *view;
    TrpGroupWire *incoming, *outgoing;
    bool is_inside, is_pure;
    unsigned marks;
} TrpGroupNode;

struct TrpGroupWire {
    TrpElement *element;
    TrpGroupNode *from, *to;
    const TrpPinView *output, *input;
    TrpGroupWire *next_incoming, *next_outgoing;
};

/* Start with `{.graph = graph}`. */
typedef struct TrpNodeGroup {
    TrpOpenGraph *graph;
    TrpArena arena;
    TrpGroupNode *nodes; /* as in the graph's view */
    TrpGroupWire *wires;
    size_t wire_count;
    TrpGroupNode **queue;

    TrpPinPlace entrance;        /* where the flow comes in; none if all the nodes are pure */
    const TrpGroupWire *exit;    /* one of those by which it leaves, or NULL */
    const TrpGroupWire *result;  /* one of those that take its value out, or NULL */
    TRP_ARRAY(TrpPinPlace) ends; /* the exec outputs at which the flow leaves or stops */
} TrpNodeGroup;

/* `ids` has the nodes' ids as its members. It refuses, with the reason, nodes whose behaviour would
 * change in a function. Free the arena afterwards in any case. */
bool trp_node_group_examine(TrpNodeGroup *group, const json_t *ids);

TRP_INLINE bool trp_wire_enters(const TrpGroupWire *wire) {
    return !wire->from->is_inside && wire->to->is_inside;
}

TRP_INLINE bool trp_wire_leaves(const TrpGroupWire *wire) {
    return wire->from->is_inside && !wire->to->is_inside;
}

TRP_INLINE bool trp_wire_is_exec(const TrpGroupWire *wire) {
    return wire->output->kind == TRP_PIN_EXEC;
}

#endif
