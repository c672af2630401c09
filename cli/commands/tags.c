/* troupe tags: the gameplay tags of a project, or of one of Unreal's files. */
#include "game.h"
#include "output.h"

#include <troupe/import_tags.h>

static void add_json(TrpBuffer *output, const TrpTagDictionary *dictionary) {
    trp_buffer_append_text(output, "{\"tags\": [");
    for (uint32_t i = 0; i < trp_tag_count(dictionary) && output_drain(output); i++) {
        TrpTag tag = trp_tag_at(dictionary, i);
        output_item(output, i);
        trp_buffer_append_text(output, "{\"name\": ");
        output_quoted(output, trp_tag_name(dictionary, tag));
        trp_buffer_format(output, ", \"explicit\": %s, \"comment\": ",
                          trp_tag_is_explicit(dictionary, tag) ? "true" : "false");
        output_quoted(output, trp_tag_comment(dictionary, tag));
        trp_buffer_append_text(output, "}");
    }
    trp_buffer_append_text(output, "\n], \"redirects\": [");
    for (uint32_t i = 0; i < trp_tag_redirect_count(dictionary) && output_drain(output); i++) {
        TrpTagRedirect redirect = trp_tag_redirect_at(dictionary, i);
        output_item(output, i);
        trp_buffer_append_text(output, "{\"from\": ");
        output_quoted(output, redirect.from);
        trp_buffer_append_text(output, ", \"to\": ");
        output_quoted(output, redirect.to);
        trp_buffer_append_text(output, "}");
    }
    trp_buffer_append_text(output, "\n]}\n");
}

static void add_text(TrpBuffer *output, const TrpTagDictionary *dictionary) {
    for (uint32_t i = 0; i < trp_tag_count(dictionary) && output_drain(output); i++) {
        TrpTag tag = trp_tag_at(dictionary, i);
        const char *comment = trp_tag_comment(dictionary, tag);
        trp_buffer_format(output, "%s%s", trp_tag_name(dictionary, tag),
                          trp_tag_is_explicit(dictionary, tag) ? "" : " (implied)");
        if (*comment) {
            trp_buffer_append_text(output, " ");
            output_quoted(output, comment);
        }
        trp_buffer_append_text(output, "\n");
    }
    for (uint32_t i = 0; i < trp_tag_redirect_count(dictionary) && output_drain(output); i++) {
        TrpTagRedirect redirect = trp_tag_redirect_at(dictionary, i);
        trp_buffer_format(output, "%s -> %s\n", redirect.from, redirect.to);
    }
}

static void list_tags(Tool *tool, const TrpTagDictionary *dictionary) {
    TrpBuffer output = {0};
    (tool->options[OPTION_JSON] ? add_json : add_text)(&output, dictionary);
    output_finish(tool, &output);
}

static bool declare_own_file(Tool *tool, TrpTagDictionary *dictionary, const char *path) {
    TrpDocument *document = trp_document_load(path, &tool->files);
    bool done = document && trp_tag_file_declare(dictionary, document) &&
                trp_tag_check_redirects(dictionary);
    trp_document_free(document);
    return done;
}

static void tags(Tool *tool) {
    const char *path = tool->operands[0];
    bool is_own = trp_path_has_extension(path, ".tags");
    if (is_own || trp_path_has_extension(path, ".ini") || trp_path_has_extension(path, ".csv")) {
        TrpTagDictionary *dictionary =
            trp_tag_dictionary_create(tool->files.allocator, tool->files.log);
        if (dictionary && (is_own ? declare_own_file(tool, dictionary, path)
                                  : trp_tag_declare_unreal_file(dictionary, path, &tool->files))) {
            list_tags(tool, dictionary);
        }
        trp_tag_dictionary_destroy(dictionary);
        return;
    }
    Game game = {.tool = tool};
    if (game_open(&game, path)) {
        list_tags(tool, trp_registry_tags(game.registry));
    }
    game_close(&game);
}

const Command tags_command = {
    .name = "tags",
    .operands = "PATH",
    .options = TAKES(OPTION_JSON) | TAKES(OPTION_MODULE),
    .summary = "List gameplay tags and their redirects",
    .details =
        "PATH is a project's folder, for all of its tags, native ones included; or one .tags\n"
        "file, or one of Unreal's .ini or .csv tag files, for that file's alone.",
    .run = tags};
