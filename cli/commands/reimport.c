/* troupe reimport: brings imported prefabs up to date with their sources. */
#include "game.h"

#include <stdio.h>
#include <troupe/import_tiled.h>

/* Gives whether it wrote anything. */
static bool update_once(Tool *tool, const char *path) {
    Game game = {.tool = tool, .only_imports = true};
    TrpBuffer written = {0};
    if (game_prepare(&game, path) && trp_import_project_open(game.receiver, path)) {
        trp_import_update(game.registry, path, &tool->files, &written);
    }
    for (size_t at = 0; at < written.length; at += strlen(written.data + at) + 1) {
        printf("%s\n", written.data + at);
    }
    bool wrote = written.length > 0;
    trp_buffer_free(&written);
    game_close(&game);
    return wrote;
}

/* A prefab that was just imported may be the class of another's objects, and so make that stale. */
static void reimport(Tool *tool) {
    enum { MOST_ROUNDS = 8 };
    for (int round = 0; round < MOST_ROUNDS && tool->status == STATUS_FINE; round++) {
        if (!update_once(tool, tool->operands[0])) {
            break;
        }
    }
}

const Command reimport_command = {
    .name = "reimport",
    .operands = "PATH",
    .options = TAKES(OPTION_MODULE),
    .summary = "Import again each prefab that is older than its source",
    .details =
        "PATH is one prefab, or a project's folder for all of its prefabs. It prints the path\n"
        "of each that it writes.",
    .run = reimport};
