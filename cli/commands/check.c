/* troupe check: reports problems without playing. */
#include "game.h"

#include <troupe/import.h>
#include <troupe/pack.h>

static bool check_project(Game *game, const char *path) {
    if (!game->project.file.length && !trp_project_file_at(game->registry, 0)) {
        (void)tool_error(game->tool, TRP_READ_FAILED, path,
                         "there is nothing to check: no troupe.xml here or above, and no prefab, "
                         "scene, interface or tags file in this folder");
    }
    return trp_project_check(game->registry, NULL);
}

static void check(Tool *tool) {
    const char *path = tool->operands[0];
    Game game = {.tool = tool};
    tool->worst_allowed = TRP_NOTE;
    if (trp_path_has_extension(path, ".save")) {
        tool->hides_prints = true;
        game_load(&game, path);
    } else if (path_is_pack(path)) {
        if (game_open(&game, path)) {
            trp_packs_check(game.registry);
        }
    } else if (game_open(&game, path)) {
        /* A fault in a class would make the imports that use it seem stale. */
        if (path_is_project(tool, path) ? check_project(&game, path)
                                        : trp_project_check(game.registry, path)) {
            trp_import_check(game.registry, path, &tool->files);
        }
    }
    game_close(&game);
}

const Command check_command = {
    .name = "check",
    .operands = "PATH",
    .options = TAKES(OPTION_BASE) | TAKES(OPTION_MODULE),
    .summary = "Report every problem, without playing",
    .details =
        "PATH is one file, or a pack or a project's folder for all of its files. A warning fails\n"
        "this command, and no other. An imported prefab that is older than its source draws one.",
    .run = check};
