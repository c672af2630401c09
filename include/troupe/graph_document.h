/* Looking at the graphs in a prefab's document, for an editor or a reviewer. */
#ifndef TROUPE_GRAPH_DOCUMENT_H
#define TROUPE_GRAPH_DOCUMENT_H

#include <troupe/document.h>
#include <troupe/graph.h>

TRP_BEGIN_C

/* Checks a <graph> element, which may have been edited since the prefab `cls` was declared, against
 * that class. Its problems go in the view, not to the log, and every pin that a wire names is
 * there even on a node that is wrong. NULL, with an error, if memory runs out. */
TRP_API TrpGraphView *trp_graph_inspect(const TrpClass *cls, const TrpDocument *document,
                                        const TrpElement *graph);

/* Appends a prefab's graphs as indented text. It needs no classes, so it checks only the markup
 * and that wires lead to nodes. False with an error. */
TRP_API bool trp_graph_show(const TrpDocument *document, TrpBuffer *text);

TRP_END_C

#endif
