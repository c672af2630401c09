/* The public calls that look at the graphs in a document. */
#include "graph/model.h"
#include "project/definition_read.h"

#include <troupe/graph_document.h>

TrpGraphView *trp_graph_inspect(const TrpClass *cls, const TrpDocument *document,
                                const TrpElement *graph) {
    TrpArena arena = {.allocator = document->options.allocator};
    TrpDefined defined = {0};
    TrpGraphView *view = trp_definition_read_graphs(document, graph, &arena, &defined)
                             ? trp_graph_view(cls, &defined.definition, defined.graph_problems)
                             : NULL;
    trp_arena_free(&arena);
    return view;
}

bool trp_graph_show(const TrpDocument *document, TrpBuffer *text) {
    if (!trp_check_given(NULL, document) || !trp_check_given(&document->options.log, text)) {
        return false;
    }
    const TrpFileOptions *options = &document->options;
    TrpArena arena = {.allocator = options->allocator};
    TrpDefined defined = {0};
    TrpElementKind kind = trp_document_root(document)->kind;
    bool is_read = kind == TRP_XML_STRUCT || kind == TRP_XML_ENUM
                       ? trp_definition_read(NULL, document, &arena, &defined)
                       : trp_expect_root(document, TRP_XML_PREFAB) &&
                             trp_definition_read_graphs(document, NULL, &arena, &defined);
    bool done = is_read && trp_problems_report(defined.member_problems, &options->log) &&
                trp_problems_report(defined.graph_problems, &options->log) &&
                trp_graph_write(&defined.definition, options->allocator, options->log, text);
    trp_arena_free(&arena);
    return done;
}
