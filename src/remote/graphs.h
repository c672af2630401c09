/* One graph of a prefab, opened for a request, and the edits that several methods make to one. */
#ifndef TRP_REMOTE_GRAPHS_H
#define TRP_REMOTE_GRAPHS_H

#include "graph/nodes/kind.h"
#include "remote/call.h"

#include <troupe/graph_document.h>

enum { TRP_NOTE_WIDTH = 320, TRP_NOTE_HEIGHT = 180 };

typedef struct TrpOpenGraph {
    TrpEditor *editor;
    TrpStage *stage;
    const TrpClass *cls;
    TrpDocument *document;
    TrpDocument *copy; /* see trp_use_present_pins */
    const char *name;
    TrpElement *element; /* NULL for one that is only read, and that the file lacks */
    TrpGraphView *view;  /* likewise */
    TrpPinView new_case; /* see trp_new_case */
} TrpOpenGraph;

/* A pin of a view. */
typedef struct TrpPinPlace {
    const TrpNodeView *node;
    const TrpPinView *pin;
} TrpPinPlace;

typedef enum TrpPinSide { TRP_INPUT_SIDE, TRP_OUTPUT_SIDE, TRP_EITHER_SIDE } TrpPinSide;

/* The parameter `file`, which must be a prefab. NULL with an error. */
TrpEditorFile *trp_call_prefab(TrpCall *call);

/* Each call reports its own failure. Close the graph even after one. */
bool trp_graph_open(TrpOpenGraph *graph, TrpCall *call, bool edits);
/* Gives `result`. */
json_t *trp_graph_close(TrpOpenGraph *graph, json_t *result);

/* Part of opening: gives wires and values the present names of their pins, so that no method need
 * know a former one. Unless the request `edits`, that is done in a copy of the document. */
bool trp_use_present_pins(TrpOpenGraph *graph, bool edits);
/* By its name or else a former name, or NULL. */
const TrpPinView *trp_node_pin(const TrpNodeView *node, const char *name, bool is_output);

typedef json_t *TrpGraphEdit(TrpCall *call, TrpOpenGraph *graph);
/* Opens the graph of the parameters `file` and `graph` for an edit, and closes it afterwards. */
json_t *trp_graph_edit(TrpCall *call, TrpGraphEdit *edit);

/* Begins the definition of a method that has `call` and the open `graph`. */
#define TRP_GRAPH_EDIT(name) \
    static TrpGraphEdit edit_##name; \
    TRP_METHOD(graph, name) { \
        return trp_graph_edit(call, edit_##name); \
    } \
    static json_t *edit_##name(TrpCall *call, TrpOpenGraph *graph)

/* NULL if there is none, or either argument is NULL. */
const TrpNodeView *trp_node_look_up(const TrpGraphView *view, const char *id);
/* The kind of pin that takes just those types which the node's `of` may name. */
TrpPinKind trp_node_type_family(const TrpNodeView *node);
/* Whether the node has any use for `of`. */
bool trp_node_takes_type(const TrpNodeView *node);

/* Whether "node.pin" is a pin of that node. Either may be NULL. */
bool trp_is_pin_of(const char *pin, const char *node);
/* Of "node.pin". A node may have an input and an output of one name: then the output is found. */
TrpPinPlace trp_pin_look_up(const TrpGraphView *view, const char *text, TrpPinSide side);
/* A switch has a case only once that is wired, so this makes up the output that "node.value" would
 * be. It lasts until the next call. Its `pin` is NULL unless the node has cases. */
TrpPinPlace trp_new_case(TrpOpenGraph *graph, const char *text);
/* That of the parameters `pin` and `output`, which may be a new case. Its `pin` is NULL after an
 * error. */
TrpPinPlace trp_call_pin(TrpCall *call, TrpOpenGraph *graph);
/* In either order. */
bool trp_pins_fit(const TrpPinView *a, const TrpPinView *b);
/* The pin of a new node that `other` should be wired to, or NULL. */
const TrpPinView *trp_first_fitting_pin(const TrpNodeView *node, const TrpPinView *other);
json_t *trp_pin_text(const char *node, const char *pin);
/* The protocol's NodeSpec of a <node>. */
json_t *trp_node_spec(const TrpElement *node);
/* The member that is named after the node of "node" or "node.pin", which may be NULL. */
json_t *trp_member_for_node(const json_t *object, const char *text);
/* A new object whose members are the array's strings. */
json_t *trp_json_set_of(const json_t *array);
/* As in "Cast To Pickup". */
void trp_node_title(const TrpNodeView *node, TrpBuffer *title);

/* ---- Edits. A failure sets the document's `failed`. ---- */

/* Gives an element of the graph an id that is new to it. */
const char *trp_give_id(TrpEditor *editor, TrpDocument *document, TrpElement *element);
/* Removes the nodes and notes whose ids are members of `ids`, and their wires. */
void trp_graph_remove_nodes(TrpElement *graph, const json_t *ids);

/* Sets those of x, y, width and height that are given and that the element can have. */
void trp_set_place(TrpDocument *document, TrpElement *element, const json_t *given);
/* Points one end of a wire, "from" or "to", at a pin. */
void trp_wire_set_end(TrpDocument *document, TrpElement *wire, const char *end, const char *node,
                      const char *pin);
void trp_add_wire(TrpDocument *document, TrpElement *graph, const char *from_node,
                  const char *from_pin, const char *to_node, const char *to_pin);

/* Unless one of the prefab's graphs has it. If it has a result and no body yet, it gets a Return.
 */
void trp_graphs_add_event(TrpEditor *editor, TrpDocument *document, const char *name,
                          bool has_result);
bool trp_graphs_remove_event(TrpDocument *document, const char *name);

#endif
