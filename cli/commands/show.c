/* troupe show: a prefab's graphs as readable text. */
#include "tool.h"

#include <stdio.h>
#include <troupe/graph_document.h>

static void show(Tool *tool) {
    TrpBuffer text = {0};
    TrpDocument *document = trp_document_load(tool->operands[0], &tool->files);
    if (document && trp_graph_show(document, &text)) {
        fputs(text.length ? text.data : "no graphs\n", stdout);
    }
    trp_document_free(document);
    trp_buffer_free(&text);
}

const Command show_command = {
    .name = "show",
    .operands = "FILE",
    .summary = "Print a prefab's graphs, a struct or an enum as readable text",
    .details = "Where nodes stand, and the order of wires, do not show. It needs no project and\n"
               "loads no native code, so git can use it as a textconv filter.",
    .run = show};
