/* Whether the game runs a graph as the editor now has it. */
#ifndef TRP_REMOTE_RUNNING_GRAPHS_H
#define TRP_REMOTE_RUNNING_GRAPHS_H

#include "remote/workspace.h"

#include <troupe/graph.h>

/* Whether the graph at that place has been edited since the playing world read it. Comments and
 * the positions of nodes do not count. */
bool trp_running_graph_is_outdated(TrpEditor *editor, TrpEditorFile *file, TrpGraphPlace place);

#endif
