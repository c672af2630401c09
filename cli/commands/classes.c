/* troupe classes: the classes that a class reference accepts. */
#include "game.h"
#include "output.h"

#include <stdlib.h>

static const TrpClass *find_base(Game *game, const char *name) {
    const TrpClass *base = trp_class_find(game->registry, name);
    if (!base) {
        TrpSuggestion suggestion = {.wanted = name};
        for (const TrpClass *each = NULL; (each = trp_class_next(game->registry, NULL, each));) {
            trp_suggestion_offer(&suggestion, trp_class_name(each));
        }
        (void)tool_error(game->tool, TRP_UNKNOWN_CLASS, NULL,
                         "the project has no class or interface '%s'%s", name, suggestion.hint);
    }
    return base;
}

static int by_name(const void *a, const void *b) {
    return strcmp(trp_class_name(*(const TrpClass *const *)a),
                  trp_class_name(*(const TrpClass *const *)b));
}

static void add_class(TrpBuffer *output, const TrpClass *cls, size_t index, bool json) {
    const TrpClass *parent = trp_class_parent(cls);
    bool abstract = trp_class_is_abstract(cls), prefab = trp_class_is_prefab(cls);
    if (!json) {
        trp_buffer_format(output, "%s%s%s%s%s%s\n", trp_class_name(cls), parent ? " extends " : "",
                          trp_class_name(parent), prefab ? " (prefab)" : "",
                          abstract ? " (abstract)" : "",
                          trp_class_is_replicated(cls) ? " (replicated)" : "");
        return;
    }
    output_item(output, index);
    trp_buffer_append_text(output, "{\"name\": ");
    output_quoted(output, trp_class_name(cls));
    trp_buffer_append_text(output, ", \"extends\": ");
    output_name(output, trp_class_name(parent));
    trp_buffer_format(output, ", \"prefab\": %s, \"abstract\": %s%s}", prefab ? "true" : "false",
                      abstract ? "true" : "false",
                      trp_class_is_replicated(cls) ? ", \"replicated\": true" : "");
}

static void add_type(TrpBuffer *output, const TrpType *type, size_t index, bool json) {
    const char *kind = type->kind == TRP_TYPE_ENUM ? "enum" : "struct";
    if (!json) {
        trp_buffer_format(output, "%s (%s)\n", type->name, kind);
        return;
    }
    output_item(output, index);
    trp_buffer_append_text(output, "{\"name\": ");
    output_quoted(output, type->name);
    trp_buffer_format(output, ", \"kind\": \"%s\", \"members\": [", kind);
    for (uint32_t i = 0; i < type->count; i++) {
        trp_buffer_append_text(output, i ? ", " : "");
        output_quoted(output, type->members ? type->members[i]->name : type->enumerators[i].name);
    }
    trp_buffer_append_text(output, "]}");
}

/* The project's own, each after those that it contains. */
static void add_types(const Game *game, TrpBuffer *output, bool json) {
    const TrpType *type;
    size_t count = 0;
    for (size_t cursor = 0; (type = trp_type_next(game->registry, &cursor)) != NULL;) {
        if (trp_type_is_defined(type)) {
            trp_buffer_append_text(output, json && !count ? "\n], \"types\": [" : "");
            add_type(output, type, count++, json);
        }
    }
}

static void list_classes(Game *game, const TrpClass *base) {
    bool json = game->tool->options[OPTION_JSON];
    TrpBuffer list = {0}, output = {0};
    for (const TrpClass *each = NULL; (each = trp_class_next(game->registry, base, each));) {
        trp_buffer_append(&list, &each, sizeof each);
    }
    const TrpClass **classes = (void *)list.data;
    size_t count = list.length / sizeof *classes;
    if (count) {
        qsort(classes, count, sizeof *classes, by_name);
    }
    output.failed = list.failed;
    trp_buffer_append_text(&output, json ? "{\"classes\": [" : "");
    for (size_t i = 0; i < count && output_drain(&output); i++) {
        add_class(&output, classes[i], i, json);
    }
    if (!game->tool->options[OPTION_EXTENDS]) {
        add_types(game, &output, json);
    }
    trp_buffer_append_text(&output, json ? "\n]}\n" : "");
    output_finish(game->tool, &output);
    trp_buffer_free(&list);
}

static void classes(Tool *tool) {
    const char *name = tool->options[OPTION_EXTENDS];
    Game game = {.tool = tool};
    const TrpClass *base =
        game_open(&game, tool->operands[0]) ? find_base(&game, name ? name : "Object") : NULL;
    if (base) {
        list_classes(&game, base);
    }
    game_close(&game);
}

const Command classes_command = {
    .name = "classes",
    .operands = "PATH",
    .options =
        TAKES(OPTION_EXTENDS) | TAKES(OPTION_JSON) | TAKES(OPTION_BASE) | TAKES(OPTION_MODULE),
    .summary = "List a project's classes, prefabs, structs and enums",
    .details = "PATH is a project's folder or file, or a pack. With --extends X, these are the\n"
               "classes that a property of type class:X accepts.",
    .run = classes};
