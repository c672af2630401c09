/* troupe pack: writes a project as one file that a game opens without XML. */
#include "game.h"

#include <troupe/import.h>

static void pack(Tool *tool) {
    const char *path = tool->operands[0], *output = tool->options[OPTION_OUTPUT];
    if (!path_is_pack(output)) {
        (void)tool_bad_call(tool, "a pack's name ends in .pack, and '%s' does not", output);
        return;
    }
    Game game = {.tool = tool};
    TrpBuffer bytes = {0};
    if (game_prepare(&game, path) && game_open_packs(&game, NULL) &&
        trp_project_pack(game.registry, path, &tool->files.loader, &bytes)) {
        if (!tool->options[OPTION_BASE]) {
            trp_import_check(game.registry, game.project.folder.data, &tool->files);
        }
        if (tool->status == STATUS_FINE) {
            trp_file_write(output, bytes.data, bytes.length, &tool->files);
        }
    }
    trp_buffer_free(&bytes);
    game_close(&game);
}

const Command pack_command = {
    .name = "pack",
    .operands = "PATH",
    .options = TAKES(OPTION_OUTPUT) | TAKES(OPTION_BASE) | TAKES(OPTION_MODULE),
    .required_options = TAKES(OPTION_OUTPUT),
    .summary = "Write a project as a pack, to ship",
    .details =
        "PATH is a project's folder or any file in it. Whatever `check` calls an error fails this\n"
        "too, and nothing is written. With --base it makes a patch or a mod: the project is "
        "checked\n"
        "on top of those packs, and the files that they already hold are left out.",
    .run = pack};
