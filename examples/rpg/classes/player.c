#include "player.h"

static const float notice_seconds = 3;

TRP_DEFINE_ENUM(Screen, TRP_MEMBER(SCREEN_PLAY, "Play"), TRP_MEMBER(SCREEN_TITLE, "Title"),
                TRP_MEMBER(SCREEN_PAUSE, "Pause"), TRP_MEMBER(SCREEN_SAVE, "Save"),
                TRP_MEMBER(SCREEN_LOAD, "Load"), TRP_MEMBER(SCREEN_BAG, "Bag"),
                TRP_MEMBER(SCREEN_TALK, "Talk"), TRP_MEMBER(SCREEN_QUESTION, "Question"),
                TRP_MEMBER(SCREEN_DEAD, "Dead"), TRP_MEMBER(SCREEN_WON, "Won"));

Hero *player_hero(const Player *self) {
    return trp_cast(Hero, trp_pawn_of(self));
}

void player_show(Player *self, Screen screen) {
    self->screen_before = self->screen;
    self->screen = screen;
    self->cursor = 0;
    trp_set_level_time_scale(self, screen == SCREEN_PLAY || screen == SCREEN_TITLE ? 1 : 0);
}

void player_notify(Player *self, const char *text) {
    trp_string_set(self, &self->notice, text);
    self->notice_seconds = notice_seconds;
    trp_print(trp_world(self), text);
}

static void player_tick(Player *self, float dt) {
    self->played += dt;
    self->notice_seconds = fmaxf(self->notice_seconds - dt, 0);
}

static void move_cursor(Player *self, TrpVec3 way) {
    int step = (way.z > 0.5f) - (way.z < -0.5f), count = choice_count(self);
    if (step && step != self->cursor_step && count > 1) {
        self->cursor = (self->cursor + step + count) % count;
        trp_play_cue(self, trp_tag(self, "Cue.Menu"), NULL);
    }
    self->cursor_step = step;
}

static void accept(Player *self) {
    Hero *hero = player_hero(self);
    if (self->screen == SCREEN_PLAY) {
        trp_call(Usable, interact, hero ? hero_usable(hero) : NULL, hero);
    } else if (self->cursor < choice_count(self)) {
        trp_play_cue(self, trp_tag(self, "Cue.Menu"), NULL);
        if (self->screen == SCREEN_BAG) {
            hero_use(hero, hero->bag.items[self->cursor].item);
            self->cursor -= self->cursor == choice_count(self) && self->cursor > 0;
        } else {
            menu_of(self->screen)->choices[self->cursor].pick(self);
        }
    }
}

/* The key that opens a screen also closes whichever is open. */
static void toggle(Player *self, Screen screen) {
    if (self->screen == SCREEN_PLAY && player_hero(self)) {
        player_show(self, screen);
    } else if (self->screen == SCREEN_PAUSE || self->screen == SCREEN_BAG) {
        player_show(self, SCREEN_PLAY);
    } else if (self->screen == SCREEN_SAVE || self->screen == SCREEN_LOAD) {
        player_show(self, self->screen_before);
    }
}

static void player_input(Player *self, const TrpInput *input) {
    if (trp_tag_is(self, input->action, "Input.Move")) {
        move_cursor(self, input->value);
    } else if (input->pressed && trp_tag_is(self, input->action, "Input.Use")) {
        accept(self);
    } else if (input->pressed && trp_tag_is(self, input->action, "Input.Menu")) {
        toggle(self, SCREEN_PAUSE);
    } else if (input->pressed && trp_tag_is(self, input->action, "Input.Bag")) {
        toggle(self, SCREEN_BAG);
    }
}

static void player_level_entered(Player *self, TrpScenePath from) {
    (void)from;
    const Region *region = trp_first(Region, self);
    if (region && self->screen == SCREEN_PLAY) {
        player_notify(self, trp_text(region->title));
    }
}

TRP_DEFINE(Player,
    .abstract = true,
    .tick = player_tick,
    .input = player_input,
    TRP_PROPERTIES(TRP_PROPERTY_OF(Player, screen, Screen),
                   TRP_PROPERTY_OF(Player, screen_before, Screen, .read_only = true),
                   TRP_PROPERTY(Player, cursor, .min = 0, .read_only = true),
                   TRP_PROPERTY(Player, cursor_step, .read_only = true),
                   TRP_PROPERTY(Player, speaker),
                   TRP_PROPERTY(Player, words),
                   TRP_PROPERTY_OF(Player, talk, TrpWaitToken),
                   TRP_PROPERTY(Player, notice, .transient = true),
                   TRP_PROPERTY(Player, played),
                   TRP_PROPERTY_OF(Player, first_level, TrpScenePath)),
    TRP_IMPLEMENTS(TrpTravelListener, .level_entered = player_level_entered));
