/* The arena's own program: a window where there is a display, and otherwise a scripted match. */
#include "classes/combat.h"
#include "classes/match.h"
#include "play.h"

#include <stdio.h>
#include <string.h>

extern const TrpPack arena_pack; /* see CMakeLists.txt */

TrpWorld *start_match(TrpRegistry *registry) {
    TrpWorld *world = trp_world_create(registry, NULL);
    if (world && !trp_scene_open(world, trp_start_scene(registry))) {
        trp_world_destroy(world);
        return NULL;
    }
    return world;
}

static void play_without_window(TrpWorld *world) {
    const double time_limit = 300;
    const Match *match;
    while ((match = trp_first(Match, world)) != NULL && match->result == RESULT_OPEN &&
           trp_world_time(world) < time_limit) {
        trp_world_tick(world, STEP_SECONDS);
    }
    const Health *health = trp_component(Health, trp_player_pawn(world, 0));
    printf("After %.0f seconds: %d points, %.0f health\n", trp_world_time(world),
           match ? match->score : 0, health ? health->health.current : 0);
}

static void play(TrpWorld **world, const char *option) {
    if (strcmp(option, "--headless") != 0) {
#ifdef WITH_WINDOW
        if (play_in_window(world, strcmp(option, "--demo") != 0)) {
            return;
        }
        puts("There is no display, so a script plays the match.");
#else
        puts("This build has no SDL2, so a script plays the match.");
#endif
    }
    play_without_window(*world);
}

int main(int count, char **arguments) {
    const char *option = count > 1 ? arguments[1] : "";
    if (count > 2 ||
        (count == 2 && strcmp(option, "--headless") != 0 && strcmp(option, "--demo") != 0)) {
        fputs("Usage: arena [--demo | --headless]\n"
              "  --demo      a script plays, in the window\n"
              "  --headless  a script plays, and this prints what happens\n",
              stderr);
        return 2;
    }
    TrpRegistry *registry = trp_registry_create(NULL);
    bool opened = registry && register_arena(registry) && trp_packs_open(registry, &arena_pack, 1);
    TrpWorld *world = opened ? start_match(registry) : NULL;
    int status = world ? 0 : 1;
    if (world) {
        play(&world, option);
    }
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    return status;
}
