/* The arena's own program: a window where there is a display, and otherwise a scripted match. */
#include "play.h"
#include "start.h"

#include <stdio.h>
#include <string.h>

static void play_without_window(TrpWorld *world) {
    while (match_goes_on(world)) {
        trp_world_tick(world, STEP_SECONDS);
    }
    print_outcome(world);
}

static void play(TrpWorld **world, const char *option) {
    if (strcmp(option, "--headless") != 0) {
#ifdef WITH_WINDOW
        if (play_in_window(world, (PlayOptions){.human = strcmp(option, "--demo") != 0})) {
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
    TrpRegistry *registry = open_arena();
    TrpWorld *world = registry ? start_match(registry) : NULL;
    int status = world ? 0 : 1;
    if (world) {
        play(&world, option);
    }
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    return status;
}
