/* Reading <graph> elements into the model that the graph compiler takes. */
#ifndef TRP_PROJECT_GRAPH_READ_H
#define TRP_PROJECT_GRAPH_READ_H

#include "graph/model.h"

#include <troupe/graph_document.h>

/* The model borrows from the document. Start one, read, and free it either way. */
typedef struct TrpGraphReader {
    TrpGraphSource source;
    TrpDocument document; /* a copy of the header, whose log may be another */
    TrpArena arena;
    TrpAllocator storage;
    const TrpClass *cls;         /* whose document it is, once a part has been asked for */
    const TrpElement *inspected; /* the one graph to read, for a view */
    TrpMap parts;                /* by the hash of a class and an id */
    bool failed;
} TrpGraphReader;

/* The reader must not move afterwards. */
void trp_graph_reader_start(TrpGraphReader *reader, const TrpDocument *document);
/* Reads every graph of a prefab, leaving out the elements that it reports errors in. */
bool trp_graphs_read(TrpGraphReader *reader);
void trp_graph_reader_free(TrpGraphReader *reader);

#endif
