/* What each screen offers, and what picking it does. */
#include "player.h"

static void start_over_in(Player *player, const char *scene) {
    trp_travel(player, scene, &(TrpTravelOptions){.new_game = true});
}

static void new_game(Player *player) {
    start_over_in(player, player->first_level.path);
}

static void go_to_title(Player *player) {
    start_over_in(player, trp_start_scene(trp_registry(player)));
}

static void resume(Player *player) {
    player_show(player, SCREEN_PLAY);
}

static void show_save_slots(Player *player) {
    player_show(player, SCREEN_SAVE);
}

static void show_load_slots(Player *player) {
    player_show(player, SCREEN_LOAD);
}

/* The menu closes first, so that the save holds a game that is running. */
static void save(Player *player) {
    player->request = REQUEST_SAVE;
    player->slot = player->cursor;
    resume(player);
}

static void load(Player *player) {
    player->request = REQUEST_LOAD;
    player->slot = player->cursor;
}

static void quit(Player *player) {
    player->request = REQUEST_QUIT;
}

static void read_on(Player *player) {
    resume(player);
    trp_wait_resume(player, player->talk);
}

static void answer(Player *player) {
    bool agrees = player->cursor == 0;
    resume(player);
    trp_wait_resume_with(player, player->talk, bool, &agrees);
}

static void wake(Player *player) {
    resume(player);
    trp_call(Player, wake, player);
}

const Menu *menu_of(Screen screen) {
    static const Menu menus[SCREEN_COUNT] = {
        [SCREEN_TITLE] = {"The Last Lantern",
                          {{"New game", new_game}, {"Load", show_load_slots}, {"Quit", quit}}},
        [SCREEN_PAUSE] = {"Paused",
                          {{"Resume", resume},
                           {"Save", show_save_slots},
                           {"Load", show_load_slots},
                           {"Back to the title", go_to_title}}},
        [SCREEN_SAVE] = {"Save", {{NULL, save}, {NULL, save}, {NULL, save}}},
        [SCREEN_LOAD] = {"Load", {{NULL, load}, {NULL, load}, {NULL, load}}},
        [SCREEN_TALK] = {NULL, {{NULL, read_on}}},
        [SCREEN_QUESTION] = {NULL, {{"Yes", answer}, {"No", answer}}},
        [SCREEN_DEAD] = {"You have fallen",
                         {{"Wake in the village", wake},
                          {"Load", show_load_slots},
                          {"Back to the title", go_to_title}}},
        [SCREEN_WON] = {"The lantern burns again!",
                        {{"Stay a while", resume}, {"Back to the title", go_to_title}}},
    };
    return &menus[screen];
}

int choice_count(const Player *self) {
    if (self->screen == SCREEN_BAG) {
        return (int)player_hero(self)->bag.count;
    }
    int count = 0;
    while (menu_of(self->screen)->choices[count].pick) {
        count++;
    }
    return count;
}
