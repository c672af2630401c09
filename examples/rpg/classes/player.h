/* The player's controller, which also keeps what is on the screen: menus, talk and notices. It
 * hears input while the level stands still, and it comes along in travel. */
#ifndef RPG_PLAYER_H
#define RPG_PLAYER_H

#include "hero.h"

enum { SAVE_SLOTS = 3, MOST_CHOICES = 5 };

typedef enum Screen {
    SCREEN_PLAY,
    SCREEN_TITLE,
    SCREEN_PAUSE,
    SCREEN_SAVE,
    SCREEN_LOAD,
    SCREEN_BAG,
    SCREEN_TALK,
    SCREEN_QUESTION,
    SCREEN_DEAD,
    SCREEN_WON,
    SCREEN_COUNT
} Screen;

/* What only the game's loop can do, since it owns the world. */
TRP_TYPE(Screen);
typedef enum Request { REQUEST_NONE, REQUEST_SAVE, REQUEST_LOAD, REQUEST_QUIT } Request;

TRP_CLASS(Player, TrpPlayerController);
/* After death. */
#define Player_FUNCTIONS (void, wake)
TRP_OVERRIDABLE(Player);
struct Player {
    TRP_EXTENDS(Player, TrpPlayerController);
    Screen screen, screen_before;
    int cursor, cursor_step;
    TrpString speaker, words;
    TrpWaitToken talk; /* the graph that waits for the words to be read */
    TrpString notice;
    float notice_seconds;
    double played; /* seconds, outside menus */
    TrpScenePath first_level;
    Request request;
    int slot; /* of the request */
};

/* A component of the hero. Its graph says what the goal is; an empty one is not shown. */
TRP_CLASS(Quest, TrpComponent);
struct Quest {
    TRP_EXTENDS(Quest, TrpComponent);
    TrpString goal;
};

typedef struct Choice {
    const char *label;
    void (*pick)(Player *player);
} Choice;

typedef struct Menu {
    const char *heading;
    Choice choices[MOST_CHOICES + 1]; /* up to one with no `pick` */
} Menu;

const Menu *menu_of(Screen screen);
int choice_count(const Player *self);
/* The level stands still behind any screen but the title. */
void player_show(Player *self, Screen screen);
void player_notify(Player *self, const char *text);
/* NULL at the title. */
Hero *player_hero(const Player *self);

bool register_rpg_classes(TrpRegistry *registry);

#endif
