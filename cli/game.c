#include "game.h"

#include <stdio.h>
#include <troupe/abilities.h>
#include <troupe/import_tiled.h>
#include <troupe/net.h>
#include <troupe/save.h>

bool path_is_project(const Tool *tool, const char *path) {
    return trp_path_kind(path, &tool->files) == TRP_PATH_FOLDER ||
           strcmp(trp_path_name(path), "troupe.xml") == 0;
}

bool offer_modules(TrpRegistry *registry) {
    return trp_offer_abilities(registry) && trp_offer_net(registry);
}

bool game_start(Game *game) {
    TrpRegistryOptions options = {.log = game->tool->files.log};
    game->receiver = game->only_imports ? trp_import_project_create(&options) : NULL;
    game->registry = game->only_imports ? trp_import_project_registry(game->receiver)
                                        : trp_registry_create(&options);
    return game->registry && trp_register_built_ins(game->registry) &&
           offer_modules(game->registry);
}

bool game_register(Game *game, const char *module) {
    Tool *tool = game->tool;
    module = native_choose(tool, module);
    if (!*module) {
        return true;
    }
    game->native = native_load(tool, module);
    return game->native && native_register(tool, game->native, game->registry);
}

bool game_prepare(Game *game, const char *path) {
    return trp_project_find(path, &game->tool->files, &game->project) && game_start(game) &&
           game_register(game, trp_buffer_text(&game->project.module));
}

bool game_open(Game *game, const char *path) {
    if (path_is_pack(path)) {
        return game_start(game) && game_open_packs(game, path);
    }
    /* A save that was made from packs has no project. */
    if (game->tool->options[OPTION_BASE] && trp_path_has_extension(path, ".save")) {
        return game_start(game) && game_open_packs(game, NULL);
    }
    return game_prepare(game, path) && game_open_packs(game, NULL) &&
           trp_project_open(game->registry, path, &game->tool->files.loader);
}

static void print_after(const Tool *tool, const char *start, const char *line) {
    if (!tool->hides_prints) {
        fprintf(tool->options[OPTION_JSON] ? stderr : stdout, "%s%s\n", start, line);
    }
}

static void print_line(void *tool, const char *line) {
    print_after(tool, "", line);
}

static void print_servers_line(void *tool, const char *line) {
    print_after(tool, "server: ", line);
}

static TrpWorldOptions world_options(const Game *game) {
    bool is_server = game->tool->options[OPTION_CLIENT] && !game->server;
    return (TrpWorldOptions){.print = is_server ? print_servers_line : print_line,
                             .user = game->tool};
}

bool game_create_world(Game *game) {
    TrpWorldOptions options = world_options(game);
    return (game->world = trp_world_create(game->registry, &options)) != NULL;
}

static bool load_save(Game *game, const char *path) {
    TrpWorldOptions options = world_options(game);
    return (game->world = trp_world_load(game->registry, path, &options)) != NULL;
}

static bool load_scene(Game *game, const char *path) {
    return game_create_world(game) && trp_scene_load(game->world, path);
}

static bool load_start(Game *game, const char *path) {
    if (game->project.start.length) {
        return load_scene(game, game->project.start.data);
    }
    return tool_error(game->tool, TRP_NO_SCENE,
                      game->project.file.length ? game->project.file.data : path,
                      "the project has no start scene; name a scene or a prefab, or write "
                      "<project start=\"main.scene\"/> in troupe.xml");
}

static bool load_pack(Game *game, const char *path) {
    const char *start = trp_start_scene(game->registry);
    return start ? game_create_world(game) && trp_scene_open(game->world, start)
                 : tool_error(game->tool, TRP_NO_SCENE, path,
                              "the pack has no start scene; write <project start=\"main.scene\"/> "
                              "in troupe.xml and pack it again, or name the game's pack as --base");
}

static bool load_prefab(Game *game, const char *path) {
    TrpObjectClass prefab = {trp_project_class_in(game->registry, path)};
    if (!prefab.cls) {
        return tool_error(game->tool, TRP_UNKNOWN_CLASS, path,
                          "the project has no prefab from this file, so it cannot be played");
    }
    if (!game_create_world(game) || !trp_scene_create(game->world, "")) {
        return false;
    }
    TrpActor *stand = NULL;
    if (trp_class_cast(TrpComponent, prefab).cls) {
        stand = trp_spawn(game->world, trp_class(TrpActor, game->world), NULL);
        if (!stand) {
            return false;
        }
        game->stand = trp_ref(TrpActor, stand);
    }
    TrpObject *root = trp_spawn(game->world, prefab, stand);
    if (root) {
        game->prefab = trp_ref(TrpObject, root);
    }
    return root != NULL;
}

typedef bool Load(Game *game, const char *path);

static Load *choose_load(const Tool *tool, const char *path) {
    static const struct {
        const char *extension;
        Load *load;
    } playable[] = {{".scene", load_scene},
                    {".prefab", load_prefab},
                    {".save", load_save},
                    {".pack", load_pack}};
    if (path_is_project(tool, path)) {
        return load_start;
    }
    for (size_t i = 0; i < TRP_COUNT(playable); i++) {
        if (trp_path_has_extension(path, playable[i].extension)) {
            return playable[i].load;
        }
    }
    return NULL;
}

bool game_load(Game *game, const char *path) {
    Load *load = choose_load(game->tool, path);
    if (!game_open(game, path)) {
        return false;
    }
    if (!load) {
        return tool_error(game->tool, TRP_BAD_DOCUMENT, path,
                          "this cannot be played; name a .scene, a .prefab, a .save, a .pack or a "
                          "project's folder");
    }
    return load(game, path);
}

bool game_restart(Game *game, const char *path) {
    Game next = {.tool = game->tool};
    TrpBuffer save = {0};
    TrpWorldOptions options = world_options(game);
    if (trp_world_save_text(game->world, &save) && game_open(&next, path)) {
        next.world = trp_world_load_source(
            next.registry, (TrpSource){"the running game", save.data, save.length}, &options);
    }
    trp_buffer_free(&save);
    bool done = next.world != NULL;
    game_close(done ? game : &next);
    if (done) {
        *game = next;
    }
    return done;
}

void game_play(Game *game, uint64_t frames) {
    for (uint64_t frame = 0; frame < frames; frame++) {
        trp_world_tick(game->world, 1.0f / FRAMES_PER_SECOND);
    }
}

void game_close(Game *game) {
    trp_world_destroy(game->world);
    trp_world_destroy(game->server);
    trp_registry_destroy(game->only_imports ? NULL : game->registry);
    trp_import_project_destroy(game->receiver);
    native_unload(game->native);
    trp_project_info_free(&game->project);
}
