/* What the editor knows of graphs that run: breakpoints, the nodes that ran, and their pins. */
#ifndef TRP_REMOTE_TRACE_H
#define TRP_REMOTE_TRACE_H

#include "remote/stage.h"

#include <troupe/graph.h>

/* Its text is in the editor's names. */
typedef struct TrpBreakpoint {
    TrpGraphPlace place;
    const char *condition; /* "" for none */
} TrpBreakpoint;

typedef struct TrpTrace {
    TRP_ARRAY(TrpBreakpoint) breakpoints;
    TRP_ARRAY(struct TrpStepRecord) records;
    TrpMap record_by_step; /* its index plus one */
    uint64_t steps; /* how many have run since the two tables below were brought up to date */
    json_t *pins;   /* {text, output, object} by class, graph and pin */
    json_t *ran;    /* true by class, graph and node */
} TrpTrace;

/* Forgets all but the breakpoints. */
void trp_trace_clear(TrpEditor *editor);
/* Lets go of the compiled code, and forgets the values in graphs that have been edited. */
void trp_trace_before_reload(TrpEditor *editor);
/* Notes that the step ran, and copies the values on its pins. */
void trp_trace_step(TrpEditor *editor, const TrpGraphStep *step);
/* Turns those copies into text, which needs their world. Call it before the world ends. */
void trp_trace_settle(TrpEditor *editor);
/* The protocol's Readings of one graph. */
json_t *trp_trace_pins(TrpEditor *editor, TrpGraphPlace place);
/* The file of a class, or "". A game's own registry may spell the path differently. */
json_t *trp_editor_path_of(TrpEditor *editor, const char *class_name);
/* The protocol's Place. */
json_t *trp_trace_place(TrpEditor *editor, TrpGraphPlace place);
/* The Places of the nodes that ran since the last call. */
json_t *trp_trace_take_ran(TrpEditor *editor);

/* NULL if there is no breakpoint there. */
const char *trp_breakpoint_condition(const TrpEditor *editor, TrpGraphPlace place);
#define trp_has_breakpoint(...) (trp_breakpoint_condition(__VA_ARGS__) != NULL)
/* A NULL condition removes it. */
bool trp_set_breakpoint(TrpEditor *editor, TrpGraphPlace place, const char *condition);
/* For nodes that are deleted: a game still runs them, and the page could not clear their
 * breakpoints. `ids` has their ids as its members, or is NULL for the whole graph. */
void trp_clear_breakpoints(TrpEditor *editor, const char *cls, const char *graph,
                           const json_t *ids);
/* For a graph that is renamed. False with an error. */
bool trp_move_breakpoints(TrpEditor *editor, const char *cls, const char *graph,
                          const char *new_name);

#endif
