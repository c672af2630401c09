#include "remote/running_graphs.h"

#include "remote/markup.h"
#include "remote/play.h"

static uint64_t hash_attributes(const TrpElement *element) {
    uint64_t sum = element->kind;
    for (size_t i = 0; i < element->attribute_count; i++) {
        const TrpAttribute *at = &element->attributes[i];
        if (strcmp(at->name, "x") != 0 && strcmp(at->name, "y") != 0) {
            sum += trp_hash(at->value, strlen(at->value), trp_hash(at->name, strlen(at->name), 0));
        }
    }
    return sum;
}

/* Nodes and wires count in any order, but the values inside a node in their own. */
static uint64_t hash_logic(const TrpDocument *document, const char *name) {
    const TrpElement *graph =
        document ? trp_child_with(trp_document_root(document), TRP_XML_GRAPH, "name", name) : NULL;
    uint64_t sum = 0;
    for (const TrpElement *child = graph ? graph->first_child : NULL; child; child = child->next) {
        uint64_t hash = 0;
        for (const TrpElement *at = child; at; at = trp_element_walk(at, child)) {
            if (at->kind < TRP_XML_OTHER && child->kind != TRP_XML_NOTE) {
                hash = trp_hash(&hash, sizeof hash, hash_attributes(at));
            }
        }
        sum += hash;
    }
    return sum;
}

bool trp_running_graph_is_outdated(TrpEditor *editor, TrpEditorFile *file, TrpGraphPlace place) {
    const TrpWorld *world = editor->play->session.world;
    const TrpClass *cls = world ? trp_class_find(trp_registry(world), place.cls) : NULL;
    const TrpProjectFile *source = cls ? cls->source : NULL;
    return world && hash_logic(source ? source->document : NULL, place.graph) !=
                        hash_logic(trp_file_document(editor, file), place.graph);
}
