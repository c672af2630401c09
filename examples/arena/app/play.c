/* The main loop: commands, fixed steps, and a picture. */
#include "play.h"

#include "classes/hero.h"
#include "classes/match.h"
#include "draw.h"

#define QUICK_SAVE "arena.save"

static bool replace_world(TrpWorld **world, TrpWorld *next) {
    if (next) {
        trp_world_destroy(*world);
        *world = next;
    }
    return next != NULL;
}

static void obey(TrpWorld **world, Command command) {
    TrpRegistry *registry = trp_registry(*world);
    if (command == COMMAND_RESTART) {
        replace_world(world, start_match(registry));
    } else if (command == COMMAND_SAVE) {
        bool saved = trp_world_save(*world, QUICK_SAVE);
        match_announce(*world, saved ? TRP_STRING("Saved") : TRP_STRING("Could not save"));
    } else if (command == COMMAND_LOAD) {
        bool loaded = replace_world(world, trp_world_load(registry, QUICK_SAVE, NULL));
        match_announce(*world, loaded ? TRP_STRING("Loaded") : TRP_STRING("Could not load"));
    }
}

static void step(TrpWorld *world, Input *input, bool human) {
    TRP_EACH (Player, player, world) {
        player->human = human;
        player->input = *input;
    }
    trp_world_tick(world, STEP_SECONDS);
    input->shoot = false; /* only now, so that a click between two steps counts */
}

bool play_in_window(TrpWorld **world, bool human) {
    Window *window = window_open("Troupe arena", SCREEN_WIDTH, SCREEN_HEIGHT);
    if (!window) {
        return false;
    }
    const double longest_frame = 0.25;
    Input input = {0};
    double played_until = window_seconds();
    for (Command command; (command = window_poll(&input)) != COMMAND_QUIT;) {
        obey(world, command);
        double now = window_seconds();
        played_until = fmax(played_until, now - longest_frame);
        while (played_until + STEP_SECONDS <= now) {
            step(*world, &input, human);
            played_until += STEP_SECONDS;
        }
        draw_world(window, *world);
        draw_hud(window, *world);
        window_show(window);
    }
    window_close(window);
    return true;
}
