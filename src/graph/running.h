/* What a world's graphs are doing, for a debugger. */
#ifndef TRP_GRAPH_RUNNING_H
#define TRP_GRAPH_RUNNING_H

#include "graph/machine/bytecode.h"

/* The node that the machine is warning of, or else the one that is calling into C. */
bool trp_graph_running_node(const TrpWorld *world, bool must_be_warned_of, TrpGraphPlace *place);

typedef struct TrpRunningCall {
    const TrpBody *body; /* NULL if there is no such call */
    const TrpObject *self;
    const char *registers;
    bool is_innermost;
} TrpRunningCall;

/* The innermost of the calls under way that is in the place's class and graph. */
TrpRunningCall trp_graph_running_call(const TrpWorld *world, TrpGraphPlace place);

/* One call of the stack, at the node that it has reached. */
typedef struct TrpStackEntry {
    const void *frame; /* NULL past the outermost */
    TrpGraphPlace place;
    const char *event;
    const TrpObject *self;
} TrpStackEntry;

/* The call that led to `inner`, through C or not; or the innermost if that is NULL. */
TrpStackEntry trp_graph_stack_next(const TrpWorld *world, const TrpStackEntry *inner);

#endif
