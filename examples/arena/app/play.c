/* The main loop: commands, fixed steps, and a picture. */
#include "play.h"

#include "classes/hero.h"
#include "draw.h"
#include "start.h"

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
        bool saved = trp_world_save_binary(*world, QUICK_SAVE, NULL);
        match_announce(*world, saved ? TRP_STRING("Saved") : TRP_STRING("Could not save"));
    } else if (command == COMMAND_LOAD) {
        bool loaded = replace_world(world, trp_world_load_binary(registry, QUICK_SAVE, NULL));
        match_announce(*world, loaded ? TRP_STRING("Loaded") : TRP_STRING("Could not load"));
    }
}

static void step(TrpWorld *world, Controls *controls, TrpVec2 cursor, bool human) {
    TrpCamera view = camera_view(world);
    controls->aim = trp_camera_ray(&view, cursor).origin;
    controls->aim.y = 0;
    Player *player = trp_cast(Player, trp_player_controller(world, 0));
    if (player) {
        player->human = human;
        if (human) {
            player_send(player, *controls);
        }
    }
    trp_world_tick(world, STEP_SECONDS);
    /* Buttons are cleared only now, so that a click between two steps counts. */
    *controls = (Controls){.walk = controls->walk};
}

bool play_in_window(TrpWorld **world, PlayOptions options) {
    Window *window = window_open("Troupe arena", SCREEN_WIDTH, SCREEN_HEIGHT);
    if (!window) {
        return false;
    }
    const double longest_frame = 0.25;
    Controls controls = {0};
    TrpVec2 cursor = {0};
    double played_until = window_seconds();
    for (Command command; (command = window_poll(&controls, &cursor)) != COMMAND_QUIT;) {
        if (!options.is_connected) {
            obey(world, command);
        } else if (!options.is_connected(*world)) {
            break;
        }
        double now = window_seconds();
        played_until = fmax(played_until, now - longest_frame);
        while (played_until + STEP_SECONDS <= now) {
            step(*world, &controls, cursor, options.human);
            played_until += STEP_SECONDS;
        }
        draw_world(window, *world);
        draw_hud(window, *world, !options.is_connected);
        window_show(window);
    }
    window_close(window);
    return true;
}
