/* Opening the packs that a command names. */
#include "game.h"

#include <string.h>
#include <troupe/pack.h>

bool path_is_pack(const char *path) {
    return trp_path_has_extension(path, ".pack");
}

static bool module_exists(const Game *game, const TrpBuffer *stem) {
    TrpBuffer file = {0};
    trp_buffer_format(&file, "%s" MODULE_SUFFIX, trp_buffer_text(stem));
    bool exists = trp_path_kind(trp_buffer_text(&file), &game->tool->files) == TRP_PATH_FILE;
    trp_buffer_free(&file);
    return exists;
}

/* A pack holds the module's path from the project's folder, but may have been written anywhere. */
static bool register_module(Game *game, const char *pack, const char *module) {
    TrpBuffer folder = {0}, stem = {0};
    trp_path_folder(&folder, pack);
    const char *const places[][2] = {{trp_buffer_text(&folder), module},
                                     {trp_buffer_text(&folder), trp_path_name(module)},
                                     {".", module}};
    bool found = false;
    for (size_t i = 0; !found && i < TRP_COUNT(places); i++) {
        trp_buffer_truncate(&stem, 0);
        trp_path_join(&stem, places[i][0], places[i][1]);
        found = module_exists(game, &stem);
    }
    bool done = found ? game_register(game, stem.data)
                      : tool_error(game->tool, TRP_BAD_MODULE, pack,
                                   "this pack needs the game's module, %s" MODULE_SUFFIX
                                   "; put that beside it, or name it with --module",
                                   module);
    trp_buffer_free(&folder);
    trp_buffer_free(&stem);
    return done;
}

/* The last pack that names a module decides. */
static bool find_module(Game *game, const TrpPack *packs, size_t count) {
    if (game->native || game->tool->options[OPTION_MODULE]) {
        return game->native || game_register(game, "");
    }
    TrpBuffer module = {0};
    bool done = true;
    while (done && count && !module.length) {
        done = trp_pack_module(game->registry, &packs[--count], &module);
    }
    done = done && (!module.length || register_module(game, packs[count].path, module.data));
    trp_buffer_free(&module);
    return done;
}

bool game_open_packs(Game *game, const char *last) {
    const char *base = game->tool->options[OPTION_BASE];
    TrpBuffer paths = {0}, list = {0};
    trp_buffer_append_text(&paths, base ? base : "");
    for (char *at = paths.data, *next; at && *at; at = next) {
        next = at + strcspn(at, ",");
        if (*next) {
            *next++ = '\0';
        }
        trp_buffer_append(&list, &(TrpPack){.path = at}, *at ? sizeof(TrpPack) : 0);
    }
    trp_buffer_append(&list, &(TrpPack){.path = last}, last ? sizeof(TrpPack) : 0);
    const TrpPack *packs = (void *)list.data;
    size_t count = list.length / sizeof *packs;
    bool done = paths.failed || list.failed ? tool_out_of_memory(game->tool)
                                            : find_module(game, packs, count) &&
                                                  trp_packs_open(game->registry, packs, count);
    trp_buffer_free(&paths);
    trp_buffer_free(&list);
    return done;
}
