/* A world with fighters, whose callbacks write a journal and can be made to do anything. */
#ifndef TESTS_ABILITIES_FIXTURE_H
#define TESTS_ABILITIES_FIXTURE_H

#include "support/scratch.h"

#include <troupe/abilities.h>
#include <troupe/troupe.h>

TRP_CLASS(Fighter, TrpPawn);
struct Fighter {
    TRP_EXTENDS(Fighter, TrpPawn);
    TrpGameplayAttribute health, max_health, speed, strength, mana;
    TrpEffectHandle kept;
};

/* An ability in C, which writes down what it hears. */
TRP_CLASS(Move, TrpGameplayAbility);
struct Move {
    TRP_EXTENDS(Move, TrpGameplayAbility);
    bool is_unwilling;
};

typedef struct Game {
    Probe own_probe, *probe;
    TrpRegistry *registry;
    TrpWorld *world;
    Fighter *hero, *foe;
    TrpBuffer journal;
    void (*on_call)(struct Game *game, TrpActor *actor); /* after each line; may be NULL */
    int calls;
    bool writes_all; /* tags and cues too */
} Game;

/* Each text is one file. */
#define game_start(game, ...) game_start_(game, (const char *const[]){__VA_ARGS__, NULL})
#define game_reload(game, ...) game_reload_(game, (const char *const[]){__VA_ARGS__, NULL})
/* Starts `loaded` with those files, from a save of `game`. */
#define game_load(loaded, game, ...) \
    game_load_(loaded, game, (const char *const[]){__VA_ARGS__, NULL})
void game_start_(Game *game, const char *const *files);
void game_reload_(Game *game, const char *const *files);
void game_load_(Game *loaded, const Game *game, const char *const *files);
/* False if memory runs out. Stop the game either way. */
bool game_try_start(Game *game, Probe *probe, const char *const *files);
/* Checks that nothing leaked and, for a game with its own probe, that nothing was reported. */
void game_stop(Game *game);
/* In frames of a sixtieth of a second. */
void play(Game *game, double seconds);

#define EFFECT(name, ...) \
    "<prefab name='" name "' extends='GameplayEffect'>" __VA_ARGS__ "</prefab>"
#define MOVE(name, ...) "<prefab name='" name "' extends='Move'>" __VA_ARGS__ "</prefab>"
#define SET(name, value) "<set name='" name "' value='" value "'/>"
#define LIST(name, value) "<set name='" name "'><item value='" value "'/></set>"
#define MODIFIERS(items) "<set name='modifiers'>" items "</set>"
#define MODIFIER(attribute, operation, amount, more) \
    "<item>" SET("attribute", attribute) SET("operation", operation) SET("amount", amount) more \
        "</item>"
#define MODIFIES(attribute, operation, amount) MODIFIERS(MODIFIER(attribute, operation, amount, ""))
#define WIRE(from, to) "<wire from='" from "' to='" to "'/>"
#define HASTE \
    EFFECT("Haste", \
           SET("duration", "2") SET("max_stacks", "3") SET("requires", "none(Status.Immune)") \
               LIST("grants", "Status.Hasted") MODIFIES("speed", "Percent", "50"))
#define HIT EFFECT("Hit", MODIFIES("health", "Add", "-10"))
/* An ability that holds Haste, waits half a second, and prints "landed". */
#define DASH \
    "<prefab name='Dash' extends='GameplayAbility'>" LIST("tags", "Move.Dash") \
        SET("cooldown", "2") SET("requires", "none(Status.Stunned, Status.Immune)") LIST( \
            "grants", \
            "Status.Dashing") "<graph><node id='go' type='event' name='activate'/>" \
                              "<node id='hold' type='call' name='hold_effect'>" SET( \
                                  "effect", \
                                  "Haste") "</node>" \
                                           "<node id='wait' type='delay'>" SET( \
                                               "seconds", \
                                               "0.5") "</node>" \
                                                      "<node id='say' type='print'>" SET( \
                                                          "text", \
                                                          "landed") "</node>" WIRE("go.then", \
                                                                                   "hold.exec") \
                                                          WIRE("hold.then", "wait.exec") \
                                                              WIRE("wait.then", \
                                                                   "say.exec") "</graph></prefab>"

#define effect_named(context, name) trp_class_named(TrpGameplayEffect, context, name)
#define apply(target, name) trp_apply_effect(target, effect_named(target, name))
#define grant(actor, name) \
    trp_grant_ability(actor, trp_class_named(TrpGameplayAbility, actor, name))
#define has(actor, name) trp_has_tag(actor, trp_tag(actor, name))

#define assert_attribute(attribute, expected_base, expected_current) \
    do { \
        TrpGameplayAttribute value_ = attribute; \
        assert_float_equal(value_.base, expected_base, 0); \
        assert_float_equal(value_.current, expected_current, 0); \
    } while (0)
/* Compares the journal, and empties it. */
#define assert_journal(game, expected) \
    (assert_string_equal(trp_buffer_text(&(game)->journal), expected), \
     trp_buffer_truncate(&(game)->journal, 0))
/* `call` appends to `text`. */
#define assert_says(call, expected) \
    do { \
        TrpBuffer said_ = {0}, *text = &said_; \
        call; \
        assert_string_equal(trp_buffer_text(text), expected); \
        trp_buffer_free(text); \
    } while (0)
/* Checks that `code` was reported with those words, and forgets all that was. */
#define assert_warned(game, code, words) \
    (assert_contains(assert_reported((game)->probe, code)->message, words), \
     probe_clear((game)->probe))

int run_attribute_tests(void);
int run_effect_tests(void);
int run_model_tests(void);
int run_ability_tests(void);
int run_saving_tests(void);
int run_project_tests(void);

#endif
