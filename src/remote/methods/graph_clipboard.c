/* Copying and pasting nodes. The clipboard holds a <graph>. */
#include "project/tree_walk.h"
#include "remote/graphs.h"
#include "remote/markup.h"
#include "remote/problems.h"

static bool is_placed(const TrpElement *element) {
    return (element->kind == TRP_XML_NODE || element->kind == TRP_XML_NOTE) &&
           trp_element_get(element, "id");
}

static bool joins_two_of(const TrpElement *wire, const json_t *ids) {
    return wire->kind == TRP_XML_WIRE && trp_member_for_node(ids, trp_element_get(wire, "from")) &&
           trp_member_for_node(ids, trp_element_get(wire, "to"));
}

TRP_METHOD(graph, copy) {
    TrpOpenGraph graph;
    TrpBuffer text = trp_editor_buffer(call->editor);
    json_t *ids = trp_json_set_of(json_object_get(call->parameters, "ids"));
    TrpDocument *copy = trp_graph_open(&graph, call, false) && ids
                            ? trp_document_create("graph", &call->editor->io)
                            : NULL;
    for (const TrpElement *at = copy && graph.element ? graph.element->first_child : NULL; at;
         at = at->next) {
        if (is_placed(at) ? !!json_object_get(ids, trp_element_get(at, "id"))
                          : joins_two_of(at, ids)) {
            trp_element_add_copy(copy, trp_document_root(copy), at);
        }
    }
    json_t *result = copy && trp_document_write(copy, &text)
                         ? json_pack("{so}", "text", trp_json_take(&text))
                         : NULL;
    trp_document_free(copy);
    trp_buffer_free(&text);
    json_decref(ids);
    return trp_graph_close(&graph, result);
}

/* Along one axis, so that the least of the positions becomes `to`. Nodes that have none go there,
 * unless none has one: then the page lays them out. */
static void shift(TrpDocument *pasted, const char *axis, double to) {
    double least = HUGE_VAL, own;
    TRP_EACH_CHILD_TAG (element, trp_document_root(pasted)) {
        least = trp_markup_number(element, axis, &own) ? fmin(least, own) : least;
    }
    TRP_EACH_CHILD_TAG (element, trp_document_root(pasted)) {
        if (is_placed(element) && isfinite(least)) {
            own = trp_markup_number(element, axis, &own) ? own : least;
            trp_markup_set_whole(pasted, element, axis, own - least + to);
        }
    }
}

/* `latest` has the last of each kind that was pasted, which spares searching the graph again. */
static TrpElement *adopt(TrpOpenGraph *graph, const TrpElement *source, TrpElement **latest) {
    TrpElement *copy = trp_element_add_copy(graph->document, graph->element, source);
    for (TrpElement *at = copy; at; at = trp_element_walk(at, copy)) {
        at->line = at->column = 0;
    }
    const TrpElement *last = latest[source->kind];
    if (last) {
        trp_element_move(graph->document, copy, graph->element, last->next);
    }
    return latest[source->kind] = last ? copy : trp_put_in_order(graph->document, copy);
}

static void rename_end(TrpOpenGraph *graph, TrpElement *wire, const char *end, const json_t *ids) {
    const char *old = wire ? trp_element_get(wire, end) : NULL,
               *dot = old ? strchr(old, '.') : NULL;
    if (dot) {
        trp_wire_set_end(graph->document, wire, end,
                         json_string_value(trp_member_for_node(ids, old)), dot + 1);
    }
}

static json_t *paste(TrpOpenGraph *graph, const TrpElement *source) {
    json_t *ids = json_array(), *new_ids = json_object();
    TrpElement *latest[TRP_XML_OTHER] = {0};
    TRP_EACH_CHILD_TAG (element, source) {
        if (is_placed(element)) {
            const char *id =
                trp_give_id(graph->editor, graph->document, adopt(graph, element, latest));
            trp_json_put(&new_ids, trp_element_get(element, "id"), json_string(id));
            trp_json_add(&ids, json_string(id));
        }
    }
    TRP_EACH_CHILD_TAG (element, source) {
        if (joins_two_of(element, new_ids)) {
            TrpElement *wire = adopt(graph, element, latest);
            rename_end(graph, wire, "from", new_ids);
            rename_end(graph, wire, "to", new_ids);
        }
    }
    bool done = new_ids != NULL;
    json_decref(new_ids);
    return trp_result(done, json_pack("{so}", "ids", ids));
}

TRP_GRAPH_EDIT(paste) {
    const char *text;
    double x = 0, y = 0;
    if (!trp_call_read(call, "{ss s?F s?F}", "text", &text, "x", &x, "y", &y)) {
        return NULL;
    }
    TrpFileOptions quiet = {graph->editor->io.allocator, trp_problem_log(&(json_t *){NULL}), {0}};
    TrpDocument *pasted = trp_document_parse(NULL, text, strlen(text), &quiet);
    json_t *result = NULL;
    if (pasted && trp_document_root(pasted)->kind == TRP_XML_GRAPH) {
        shift(pasted, "x", x);
        shift(pasted, "y", y);
        result = pasted->failed ? NULL : paste(graph, trp_document_root(pasted));
    } else {
        (void)trp_refuse(graph->editor, TRP_BAD_DOCUMENT,
                         "the clipboard holds no nodes; copy some first");
    }
    trp_document_free(pasted);
    return result;
}
