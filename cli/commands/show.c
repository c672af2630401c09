/* troupe show: a prefab's graphs as readable text. */
#include "tool.h"

#include <stdio.h>
#include <time.h>
#include <troupe/binary_save.h>
#include <troupe/graph_document.h>

static void show_label(Tool *tool) {
    TrpSaveLabel label;
    if (trp_save_label(tool->operands[0], &tool->files, &label)) {
        char date[32] = "unknown";
        const struct tm *time = label.saved_at ? gmtime(&(time_t){(time_t)label.saved_at}) : NULL;
        if (time) {
            strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S UTC", time);
        }
        printf("title: \"%s\"\nsaved: %s\ngame time: %.1f s\nholds: %s\n", label.title, date,
               label.world_time, label.is_partial ? "one level or one actor" : "a world");
    }
}

static void show(Tool *tool) {
    if (trp_path_has_extension(tool->operands[0], ".save")) {
        show_label(tool);
        return;
    }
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
    .details =
        "Where nodes stand, and the order of wires, do not show. It needs no project and\n"
        "loads no native code, so git can use it as a textconv filter. Of a binary .save it\n"
        "prints the title and the time.",
    .run = show};
