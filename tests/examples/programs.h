/* Running a program, also on an X server of its own. A call that cannot do its job fails the test.
 */
#ifndef TESTS_EXAMPLES_PROGRAMS_H
#define TESTS_EXAMPLES_PROGRAMS_H

#include "support/scratch.h"

#include <sys/types.h>
#include <time.h>

/* Runs a shell command in the scratch folder. Gives all that it printed, errors included. */
const char *run_command(Scratch *scratch, int status, const char *command);

enum { PATIENCE_SECONDS = 30 };

typedef struct Session {
    Scratch scratch; /* the game's current folder */
    pid_t server, game;
    int width, height;
} Session;

typedef struct Area {
    int left, top, right, bottom;
} Area;

typedef struct Patch {
    int pixels, x, y; /* how many have a colour, and their middle */
} Patch;

Session *start_session(const char *program, int width, int height);
/* A cmocka teardown. */
int close_session(void **state);
/* Gives the words to xdotool. */
void send_input(Session *session, const char *words);
Patch find_color(Session *session, uint32_t color, Area area);
void expect_game_to_end(Session *session);

#define WAIT_UNTIL(condition) \
    for (time_t deadline = time(NULL) + PATIENCE_SECONDS; !(condition);) \
    pause_before(deadline, #condition)

void pause_before(time_t deadline, const char *what);

#endif
