#include "match.h"

TRP_DEFINE_ENUM(Result,
    TRP_MEMBER(RESULT_OPEN, "Open"),
    TRP_MEMBER(RESULT_WON, "Won"),
    TRP_MEMBER(RESULT_LOST, "Lost"));

bool match_is_shared(TrpWorld *world) {
    return !trp_has_authority(world) || trp_player_controller(world, 1);
}

/* Once a match is decided, its score and its last news stay. */
static Match *open_match(TrpWorld *world) {
    Match *match = trp_first(Match, world);
    return match && match->result == RESULT_OPEN ? match : NULL;
}

void match_add_score(TrpWorld *world, int points) {
    Match *match = open_match(world);
    if (match) {
        match->score += points;
    }
}

static void match_forget_news(Match *self) {
    trp_string_set(self, &self->news, "");
}

void match_announce(TrpWorld *world, TrpString text) {
    trp_print(world, trp_text(text));
    Match *match = open_match(world);
    if (match) {
        trp_string_set(match, &match->news, trp_text(text));
        trp_timer_once(match, "forget_news", 3);
    }
}

void match_end(TrpWorld *world, bool won) {
    Match *match = open_match(world);
    if (match) {
        match_announce(world,
                       won ? TRP_STRING("The crown is yours") : TRP_STRING("You have fallen"));
        trp_timer_cancel(match, "forget_news");
        match->result = won ? RESULT_WON : RESULT_LOST;
    }
}

static void match_hear_news(Match *self) {
    if (self->news.length && !trp_has_authority(self)) {
        trp_print(trp_world(self), self->news.text);
    }
}

TRP_DEFINE(Match,
    .replicated = true,
    TRP_PROPERTIES(TRP_PROPERTY_OF(Match, result, Result, .replicated = true),
                   TRP_PROPERTY(Match, score, .replicated = true),
                   TRP_PROPERTY(Match, news, .replicated = true, .on_change = match_hear_news)),
    TRP_FUNCTION(match_forget_news, void, forget_news),
    TRP_STATIC_FUNCTION(match_add_score, void, add_score, (int, points)),
    TRP_STATIC_FUNCTION(match_announce, void, announce, (TrpString, text)),
    TRP_STATIC_FUNCTION(match_end, void, end_match, (bool, won)));
