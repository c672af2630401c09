/* The Last Lantern: a small action RPG. docs/examples.md says how to play, and where to look. */
#include "../art/art.h"
#include "window.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

extern const TrpPack rpg_pack;

static const char usage[] =
    "Usage: rpg [--saves FOLDER]   plays, with the save slots in FOLDER or the current one\n"
    "       rpg --demo             lets a script play\n"
    "       rpg --headless         the same with no window, as fast as it can\n"
    "       rpg --sheets FOLDER    writes the art as pictures for Tiled\n";

static bool play_headless(Game *game, Script *script) {
    clock_t start = clock();
    int frames = 0;
    for (; script->step->deed != DO_END && !script_is_stuck(script); frames++) {
        Controls controls = script_controls(script, game);
        game_step(game, &controls);
    }
    double milliseconds = 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC;
    if (script_is_stuck(script)) {
        fprintf(stderr, "The script is stuck at \"%s\".\n", script->step->name);
        return false;
    }
    printf("Won after %d frames, with the hash %016" PRIx64 ", in %.1f ms\n", frames,
           trp_world_hash(game->world), milliseconds);
    return true;
}

static bool play(Game *game, Script *script, bool is_headless) {
#ifdef WITH_WINDOW
    if (!is_headless) {
        return play_in_window(game, script);
    }
#endif
    if (!is_headless) {
        fputs("This build has no window, since SDL2 was not found. Try --headless.\n", stderr);
    }
    return is_headless && play_headless(game, script);
}

int main(int count, char **arguments) {
    const char *saves = ".";
    bool is_scripted = false, is_headless = false;
    for (int i = 1; i < count; i++) {
        if (strcmp(arguments[i], "--sheets") == 0 && i + 1 < count) {
            return write_sheets(arguments[i + 1]) ? 0 : 1;
        } else if (strcmp(arguments[i], "--saves") == 0 && i + 1 < count) {
            saves = arguments[++i];
        } else if (strcmp(arguments[i], "--demo") == 0) {
            is_scripted = true;
        } else if (strcmp(arguments[i], "--headless") == 0) {
            is_scripted = is_headless = true;
        } else {
            fputs(usage, stderr);
            return 2;
        }
    }
    Script script = {.step = walkthrough};
    Game game = {0};
    TrpRegistry *registry = trp_registry_create(NULL);
    /* The script has slots of its own, so that it never replaces a player's game. */
    bool played = registry && register_rpg_classes(registry) &&
                  trp_packs_open(registry, &rpg_pack, 1) &&
                  game_start(&game, registry, saves, is_scripted ? "script" : "lantern") &&
                  play(&game, is_scripted ? &script : NULL, is_headless);
    game_stop(&game);
    trp_registry_destroy(registry);
    return played ? 0 : 1;
}
