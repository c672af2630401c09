/* One graph of a prefab, opened for a request, and the edits that several methods make to one. */
#ifndef TRP_REMOTE_GRAPHS_H
#define TRP_REMOTE_GRAPHS_H

#include "remote/call.h"

#include <troupe/graph_document.h>

enum { TRP_NOTE_WIDTH = 320, TRP_NOTE_HEIGHT = 180 };

typedef struct TrpOpenGraph {
    TrpEditor *editor;
    TrpStage *stage;
    const TrpClass *cls;
    TrpDocument *document;
    const char *name;
    TrpElement *element; /* NULL for one that is only read, and that the file lacks */
    TrpGraphView *view;  /* likewise */
} TrpOpenGraph;

/* A pin of a view. */
typedef struct TrpPinPlace {
    const TrpNodeView *node;
    const TrpPinView *pin;
} TrpPinPlace;

typedef enum TrpPinSide { TRP_INPUT_SIDE, TRP_OUTPUT_SIDE, TRP_EITHER_SIDE } TrpPinSide;

/* The parameter `file`, which must be a prefab. NULL with an error. */
TrpEditorFile *trp_call_prefab(TrpCall *call);
/* Whether a graph may be given that name. False with an error. */
bool trp_check_graph_name(TrpEditor *editor, const char *name);

/* Each call reports its own failure. Close the graph even after one. */
bool trp_graph_open(TrpOpenGraph *graph, TrpCall *call, bool edits);
/* Gives `result`. */
json_t *trp_graph_close(TrpOpenGraph *graph, json_t *result);

/* Of "node.pin". A node may have an input and an output of one name: then the output is found. */
TrpPinPlace trp_pin_look_up(const TrpGraphView *view, const char *text, TrpPinSide side);
/* That of the parameters `pin` and `output`. Its `pin` is NULL after an error. */
TrpPinPlace trp_call_pin(TrpCall *call, const TrpOpenGraph *graph);
/* In either order. */
bool trp_pins_fit(const TrpPinView *a, const TrpPinView *b);
/* The pin of a new node that `other` should be wired to, or NULL. */
const TrpPinView *trp_first_fitting_pin(const TrpNodeView *node, const TrpPinView *other);
json_t *trp_pin_text(const char *node, const char *pin);
/* The protocol's NodeSpec of a <node>. */
json_t *trp_node_spec(const TrpElement *node);
/* The member that is named after the node of "node" or "node.pin", which may be NULL. */
json_t *trp_member_for_node(const json_t *object, const char *text);
/* As in "Cast To Pickup". */
void trp_node_title(const TrpNodeView *node, TrpBuffer *title);

/* ---- Edits. A failure sets the document's `failed`. ---- */

/* Gives an element of the graph an id that is new to it. */
const char *trp_give_id(TrpEditor *editor, TrpDocument *document, TrpElement *element);
/* Removes the nodes and notes whose ids are members of `ids`, and their wires. */
void trp_graph_remove_nodes(TrpElement *graph, const json_t *ids);

/* Unless one of the prefab's graphs has it. */
void trp_graphs_add_event(TrpEditor *editor, TrpDocument *document, const char *name);
bool trp_graphs_remove_event(TrpDocument *document, const char *name);
void trp_graphs_rename_variable(TrpDocument *document, const char *name, const char *new_name);

#endif
