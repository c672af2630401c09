/* Opening the project of a PATH, and loading and playing what the PATH names. */
#ifndef CLI_GAME_H
#define CLI_GAME_H

#include "native.h"

#include <troupe/project.h>

enum { FRAMES_PER_SECOND = 60 };

/* Start with `Game game = {.tool = tool}`, and end with game_close whatever has failed. */
typedef struct Game {
    Tool *tool;
    TrpProjectInfo project;
    Native *native;
    TrpRegistry *registry;
    bool only_imports; /* then the registry is that of `receiver` */
    struct TrpImportProject *receiver;
    TrpWorld *world;
    TrpObjectRef prefab; /* the root of a prefab that is played by itself */
    TrpActorRef stand;   /* what that prefab is attached to, if it is a component */
    TrpWorld *server;    /* of `world`, if that is its client over a simulated link */
    bool has_joined;
} Game;

/* Lets a project turn on any of Troupe's optional modules. */
bool offer_modules(TrpRegistry *registry);
/* Makes a registry with the built-in classes alone. */
bool game_start(Game *game);
/* Registers the classes of --module or else of that module, which may be "". */
bool game_register(Game *game, const char *module);
/* Makes that registry, then finds the project and registers its module's classes. */
bool game_prepare(Game *game, const char *path);
/* Opens the packs of --base, and then `last` unless it is NULL, with the module that they name. */
bool game_open_packs(Game *game, const char *last);
/* Declares all that `path` needs: its project's classes, or its pack's. */
bool game_open(Game *game, const char *path);
/* An empty one, after game_open. */
bool game_create_world(Game *game);
/* Opens the project, and starts a world with the scene, the prefab, the save or the folder's start
 * scene. */
bool game_load(Game *game, const char *path);
/* Moves the running game over to its module and project as they now are, or changes nothing. */
bool game_restart(Game *game, const char *path);
void game_play(Game *game, uint64_t frames);
void game_close(Game *game);

/* Whether the path stands for a whole project: a folder, or its troupe.xml. */
bool path_is_project(const Tool *tool, const char *path);
bool path_is_pack(const char *path);

#endif
