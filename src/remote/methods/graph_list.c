/* Adding and removing a prefab's graphs. */
#include "project/tree_walk.h"
#include "remote/graphs.h"
#include "remote/markup.h"
#include "remote/refactor/names.h"
#include "remote/trace.h"

/* The document, open for an edit. `*graph` is left NULL if the prefab has none of that name. */
static TrpDocument *find_graph(TrpCall *call, const char **name, TrpElement **graph) {
    TrpEditorFile *file = trp_call_prefab(call);
    TrpDocument *document = file && trp_call_read(call, "{ss}", "name", name)
                                ? trp_edit_graphs(call->editor, file)
                                : NULL;
    *graph =
        document ? trp_child_with(trp_document_root(document), TRP_XML_GRAPH, "name", *name) : NULL;
    return document;
}

TRP_METHOD(graph, create) {
    const char *name;
    TrpElement *graph;
    TrpDocument *document = find_graph(call, &name, &graph);
    return trp_done(document &&
                    trp_check_member_name(call->editor, trp_call_file(call),
                                          trp_document_root(document), TRP_XML_GRAPH, name, NULL) &&
                    trp_add_in_order(document, trp_document_root(document), "graph",
                                     TRP_ATTRIBUTES("name", name)));
}

TRP_METHOD(graph, delete) {
    const char *name;
    TrpElement *graph;
    if (!find_graph(call, &name, &graph)) {
        return NULL;
    }
    if (graph) {
        trp_clear_breakpoints(call->editor, trp_element_get(graph->parent, "name"), name, NULL);
        trp_detach_with_comment(graph);
    }
    return trp_done(graph ||
                    trp_refuse(call->editor, TRP_BAD_NODE, "there is no graph '%s'", name));
}
