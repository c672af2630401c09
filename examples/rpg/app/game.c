#include "game.h"

#include <stdio.h>

/* Talk is printed for the editor's Play, which has no HUD. */
static void print_nothing(void *user, const char *line) {
    (void)user, (void)line;
}

const TrpWorldOptions world_options = {.print = print_nothing};

/* Free it. */
static TrpBuffer slot_path(const Game *game, int slot) {
    TrpBuffer path = {0};
    trp_buffer_format(&path, "%s/%s-%d.save", game->save_folder, game->save_name, slot + 1);
    return path;
}

static void read_slots(Game *game) {
    for (int slot = 0; slot < SAVE_SLOTS; slot++) {
        TrpBuffer path = slot_path(game, slot);
        TrpSaveLabel *label = &game->slots[slot];
        if (trp_path_kind(trp_buffer_text(&path), NULL) == TRP_PATH_MISSING) {
            *label = (TrpSaveLabel){0};
        } else if (!trp_save_label(trp_buffer_text(&path), NULL, label)) {
            *label = (TrpSaveLabel){.title = "Damaged"};
        }
        trp_buffer_free(&path);
    }
}

static void save(Game *game, Player *player) {
    const Region *region = trp_first(Region, game->world);
    int seconds = (int)player->played;
    char title[TRP_MAX_SAVE_TITLE];
    snprintf(title, sizeof title, "%s, %d:%02d", region ? trp_text(region->title) : "Somewhere",
             seconds / 60, seconds % 60);
    TrpBuffer path = slot_path(game, player->slot);
    bool saved = trp_world_save_binary(game->world, trp_buffer_text(&path), title);
    trp_buffer_free(&path);
    player_notify(player, saved ? "Saved" : "The game could not be saved");
    read_slots(game);
}

static void load(Game *game, Player *player) {
    if (!game->slots[player->slot].title[0]) {
        return;
    }
    TrpBuffer path = slot_path(game, player->slot);
    TrpWorld *loaded =
        trp_world_load_binary(game->registry, trp_buffer_text(&path), &world_options);
    trp_buffer_free(&path);
    if (loaded) {
        trp_carry_input(loaded, game->world);
        trp_world_destroy(game->world);
        game->world = loaded;
    } else {
        snprintf(game->slots[player->slot].title, TRP_MAX_SAVE_TITLE, "Damaged");
    }
}

bool game_start(Game *game, TrpRegistry *registry, const char *save_folder, const char *save_name) {
    *game = (Game){.registry = registry, .save_folder = save_folder, .save_name = save_name};
    read_slots(game);
    game->world = trp_world_create(registry, &world_options);
    return game->world && trp_scene_open(game->world, trp_start_scene(registry));
}

void game_step(Game *game, const Controls *controls) {
    static const char *const actions[BUTTON_COUNT] = {
        [BUTTON_ATTACK] = "Input.Attack", [BUTTON_FIRE] = "Input.Fire",
        [BUTTON_DASH] = "Input.Dash",     [BUTTON_DRINK] = "Input.Drink",
        [BUTTON_USE] = "Input.Use",       [BUTTON_BAG] = "Input.Bag",
        [BUTTON_MENU] = "Input.Menu"};
    Player *player = trp_first(Player, game->world);
    trp_set_input(player, trp_tag(player, "Input.Move"), controls->move);
    for (int button = 0; button < BUTTON_COUNT; button++) {
        trp_set_input(player, trp_tag(player, actions[button]),
                      trp_vec3(controls->held[button], 0, 0));
    }
    trp_world_tick(game->world, 1.0f / STEPS_A_SECOND);

    player = trp_first(Player, game->world); /* a new game has a new one */
    if (!player) {
        return;
    }
    Request request = player->request;
    player->request = REQUEST_NONE;
    game->has_quit |= request == REQUEST_QUIT;
    if (request == REQUEST_SAVE) {
        save(game, player);
    } else if (request == REQUEST_LOAD) {
        load(game, player);
    }
}

void game_stop(Game *game) {
    trp_world_destroy(game->world);
    game->world = NULL;
}
