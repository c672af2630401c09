/* A graph as it was written, all in names, and the two steps that make it part of a class. */
#ifndef TRP_GRAPH_MODEL_H
#define TRP_GRAPH_MODEL_H

#include "bake/baked.h"

#include <troupe/graph.h>

/* What an unwired input or a local variable is given. At most one of the middle three is set. */
typedef struct TrpGraphValue {
    const char *name;
    const char *text;
    const char *part;     /* the address of one of the prefab's objects */
    const void *compound; /* items or members, for the source's reader */
    TrpLocation location;
} TrpGraphValue;

/* All but the first two may be NULL. */
typedef struct TrpGraphNode {
    const char *id, *type, *name, *class_name, *of, *function;
    TRP_ARRAY(TrpGraphValue) values;
    TrpLocation location;
} TrpGraphNode;

typedef struct TrpGraphWire {
    const char *from, *to; /* each is node.pin */
    TrpLocation location;
} TrpGraphWire;

typedef struct TrpGraphLocal {
    const char *type;
    TrpGraphValue value;
    const char *was; /* former names, or NULL */
} TrpGraphLocal;

typedef struct TrpGraph {
    const char *name; /* "" if it has none */
    const char *was;  /* former names, or NULL */
    TRP_ARRAY(TrpGraphNode) nodes;
    TRP_ARRAY(TrpGraphWire) wires;
    TRP_ARRAY(TrpGraphLocal) locals;
    TrpLocation location;
} TrpGraph;

/* The graphs of one class, and what only their maker can answer. */
typedef struct TrpGraphSource {
    TRP_ARRAY(TrpGraph) graphs;
    /* Reads a compound value into a zeroed one that lasts as long as the registry, to whose log it
     * reports. */
    bool (*read_compound)(const struct TrpGraphSource *source, TrpRegistry *registry,
                          const void *compound, const TrpType *type, void *value);
    void (*write_compound)(const void *compound, TrpBuffer *text);
    /* The class of the object at an address in `cls`, or NULL. */
    const TrpClass *(*find_part)(const struct TrpGraphSource *source, const TrpClass *cls,
                                 const char *address);
    void *user;
} TrpGraphSource;

/* ---- While the class is open. Each reports its own failure. ---- */

/* Adds a function that is laid out already. Until an event node gives it a body, it does nothing.
 * A graph that calls it waits for its delays, unless `is_event`. */
bool trp_graph_declare_function(TrpClass *cls, TrpFunction function, bool is_event,
                                TrpLocation location);
/* Adds the hooks and overrides that event nodes name, and a property for each node that has state.
 * What is wrong with a node is left for compiling to report. */
bool trp_graph_declare(TrpClass *cls, const TrpGraphSource *source);

/* ---- Once it is closed ---- */

/* Gives the class's events their code, all or none. Doing it again replaces the code for new calls;
 * the old code lasts as long as the registry, for the calls that wait in it. */
bool trp_graph_compile(const TrpClass *cls, const TrpGraphSource *source);
/* As trp_graph_inspect, for a source with one graph. `read` fills that in, and reports to the log
 * that it is given. */
typedef void TrpGraphRead(TrpGraphSource *source, const TrpLog *log);
TrpGraphView *trp_graph_view(const TrpClass *cls, TrpGraphSource *source, TrpGraphRead *read);
/* As trp_graph_show. */
bool trp_graph_write(const TrpGraphSource *source, TrpAllocator allocator, TrpLog log,
                     TrpBuffer *text);

/* Appends text as that shows it: on one line, with quotes escaped. */
void trp_write_escaped(TrpBuffer *text, const char *words);

#endif
