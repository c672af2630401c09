/* What the editor knows of graphs that run: breakpoints, the nodes that ran, and their pins. */
#ifndef TRP_REMOTE_TRACE_H
#define TRP_REMOTE_TRACE_H

#include "remote/stage.h"

#include <troupe/graph.h>

typedef struct TrpTrace {
    TRP_ARRAY(TrpGraphPlace) breakpoints; /* their text is in the editor's names */
    TrpMap readings;                      /* by step, how many this frame has taken of it */
    uint64_t repeats;                     /* how many of those were not their step's first */
    json_t *pins;                         /* text by class, graph and pin */
    json_t *ran;                          /* true by class, graph and node */
} TrpTrace;

/* Forgets all but the breakpoints. */
void trp_trace_clear(TrpEditor *editor);
/* A reading costs as much as hundreds of nodes. So a node that runs very often is read only the
 * first times in a frame, and in a busy frame only the first. */
bool trp_trace_wants(TrpEditor *editor, const TrpGraphStep *step);
/* Takes a reading. */
void trp_trace_step(const TrpStage *stage, const TrpGraphStep *step);
/* The protocol's Place. */
json_t *trp_trace_place(TrpEditor *editor, TrpGraphPlace place);
/* The Places of the nodes that ran since the last call. */
json_t *trp_trace_take_ran(TrpEditor *editor);

bool trp_has_breakpoint(const TrpEditor *editor, TrpGraphPlace place);
bool trp_set_breakpoint(TrpEditor *editor, TrpGraphPlace place, bool enabled);

#endif
