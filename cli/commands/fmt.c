/* troupe fmt: rewrites files in the canonical form. */
#include "tool.h"

#include <troupe/document.h>

static bool check_root(Tool *tool, const TrpDocument *document) {
    const TrpElement *root = trp_document_root(document);
    bool is_troupes = root->kind >= TRP_XML_PROJECT && root->kind < TRP_XML_OTHER;
    if (!is_troupes) {
        trp_report(
            &tool->files.log, TRP_ERROR, TRP_BAD_DOCUMENT, trp_element_location(document, root),
            "<%s> is not the root of a Troupe file, so this one is left as it is", root->name);
    }
    return is_troupes;
}

static void format_file(Tool *tool, const char *path) {
    TrpBuffer old = {0}, text = {0};
    TrpDocument *document =
        trp_file_read(path, &old, &tool->files)
            ? trp_document_parse(path, trp_buffer_text(&old), old.length, &tool->files)
            : NULL;
    /* A file that is canonical already keeps its time, so nothing is rebuilt or reloaded. */
    if (document && check_root(tool, document) && trp_document_write(document, &text) &&
        (text.length != old.length || memcmp(text.data, old.data, text.length) != 0)) {
        trp_file_write(path, text.data, text.length, &tool->files);
    }
    trp_document_free(document);
    trp_buffer_free(&old);
    trp_buffer_free(&text);
}

static void fmt(Tool *tool) {
    for (size_t i = 0; i < tool->operand_count; i++) {
        format_file(tool, tool->operands[i]);
    }
}

const Command fmt_command = {
    .name = "fmt",
    .operands = "FILE...",
    .summary = "Rewrite files in the canonical form",
    .details =
        "Nothing is lost: comments, and markup that this version does not know, are kept. It\n"
        "needs no project and loads no native code.",
    .run = fmt};
