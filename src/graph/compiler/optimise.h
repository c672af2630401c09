/* Passes over a body's fast code, in order, once all the bodies of its class are compiled. None
 * moves an instruction, so the positions of waits stay right. False means that memory ran out. */
#ifndef TRP_GRAPH_OPTIMISE_H
#define TRP_GRAPH_OPTIMISE_H

#include "graph/machine/bytecode.h"

/* Copies into the body the small pure functions that it calls on its own object. `bodies` has those
 * of its class, by function, and none of them may have been chained yet. */
bool trp_inline_calls(TrpRegistry *registry, TrpBody *body, const TrpMap *bodies);
/* Makes instructions take the last result from the accumulator, where it is still there. */
bool trp_chain_results(TrpRegistry *registry, TrpBody *body);
/* Gives every second use of an instruction to its twin: see bytecode.h. */
void trp_alternate_twins(TrpBody *body);

#endif
