/* The nodes from which graphs make talk and quests. There is one player, so they need no target. */
#include "player.h"

static void speak(TrpWorld *world, TrpWaitToken wait, Screen screen, TrpString who,
                  TrpString words) {
    Player *player = trp_first(Player, world);
    if (!player || player->screen != SCREEN_PLAY) {
        trp_wait_cancel(world, wait);
        return;
    }
    trp_string_set(player, &player->speaker, trp_text(who));
    trp_string_set(player, &player->words, trp_text(words));
    trp_print(world, trp_text(words));
    player->talk = wait;
    player_show(player, screen);
}

static void say(TrpWorld *world, TrpWaitToken wait, TrpString who, TrpString words) {
    speak(world, wait, SCREEN_TALK, who, words);
}

static void ask(TrpWorld *world, TrpWaitToken wait, TrpString who, TrpString words) {
    speak(world, wait, SCREEN_QUESTION, who, words);
}

static void notify(TrpWorld *world, TrpString text) {
    TRP_EACH (Player, player, world) {
        player_notify(player, trp_text(text));
    }
}

static void show_screen(TrpWorld *world, Screen screen) {
    TRP_EACH (Player, player, world) {
        player_show(player, screen);
    }
}

TRP_DEFINE_LIBRARY(Story,
                   TRP_STATIC_LATENT_FUNCTION(say, void, say, (TrpString, who), (TrpString, words)),
                   TRP_STATIC_LATENT_FUNCTION(ask, bool, ask, (TrpString, who), (TrpString, words)),
                   TRP_STATIC_FUNCTION(notify, void, notify, (TrpString, text)),
                   TRP_STATIC_FUNCTION(show_screen, void, show_screen, (Screen, screen)));

TRP_DEFINE(Quest, TRP_OWNER(Hero), TRP_PROPERTIES(TRP_PROPERTY(Quest, goal)));

bool register_rpg_classes(TrpRegistry *registry) {
    return trp_register_abilities(registry) && trp_register(Story, registry) &&
           trp_register(Player, registry) && trp_register(Quest, registry) &&
           trp_register(Monster, registry) && trp_register(Usable, registry) &&
           trp_register(Flourish, registry) && trp_register(Region, registry);
}
TRP_MODULE(register_rpg_classes);
