/* Playing the RPG from its project's files. A call that cannot do its job fails the test. */
#ifndef TESTS_RPG_PLAYING_H
#define TESTS_RPG_PLAYING_H

#include "app/script.h"
#include "examples/programs.h"

#define RPG_PROGRAM BUILD_FOLDER "/examples/rpg/rpg"

typedef struct Play {
    Probe probe;
    Scratch scratch; /* holds the save slots, as test-1.save and so on */
    Game game;
    Script script;
} Play;

/* For cmocka, whose state is then a Play at the title. Closing checks that nothing was reported,
 * and that nothing leaked. */
int open_play(void **state);
int close_play(void **state);

/* Lets the script play one frame. */
void play_frame(Play *play);
#define PLAY_STEPS(play, ...) play_steps(play, (const Step[]){__VA_ARGS__, {DO_END, NULL}})
void play_steps(Play *play, const Step *steps);
void hold(Play *play, Controls controls, int frames);
/* A frame without the button, and then one with it. */
void press(Play *play, Button button);

Player *player_in(const Play *play);
Hero *hero_in(const Play *play);
int count_carried(const Play *play, const char *item);
int count_in_level(const Play *play, const char *class_name);
const char *level_of(const Play *play);

#endif
