/* The game in its window on an X server of its own, with real input, judged by the screen. */
#include "playing.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Colours from the prefabs, as the window rounds them. */
enum { HALO = 0xFFFF66, GOBLIN = 0x6BC64C, WIZARD = 0x7FA8FF };
enum { VAULT_LEFT = 800, REACH = 40, PATIENCE_SECONDS = 30 };

typedef struct Session {
    Scratch scratch;
    pid_t server, game;
} Session;

typedef struct Area {
    int left, top, right, bottom;
} Area;

static const Area whole_screen = {0, 0, SCREEN_WIDTH, SCREEN_HEIGHT};

typedef struct Patch {
    int pixels, x, y; /* how many have a colour, and their middle */
} Patch;

/* Xvfb keeps its screen in an XWD file, which ends with the pixels. */
static Patch find_color(Session *session, uint32_t color, Area area) {
    uint32_t(*screen)[SCREEN_WIDTH] = malloc(sizeof *screen * SCREEN_HEIGHT);
    FILE *file = fopen(scratch_path(&session->scratch, "Xvfb_screen0"), "rb");
    assert_non_null(file);
    assert_int_equal(fseek(file, -(long)sizeof *screen * SCREEN_HEIGHT, SEEK_END), 0);
    assert_int_equal(fread(screen, sizeof *screen, SCREEN_HEIGHT, file), SCREEN_HEIGHT);
    fclose(file);
    Patch patch = {0};
    for (int y = area.top; y < area.bottom; y++) {
        for (int x = area.left; x < area.right; x++) {
            if ((screen[y][x] & 0xFFFFFF) == color) {
                patch = (Patch){patch.pixels + 1, patch.x + x, patch.y + y};
            }
        }
    }
    free(screen);
    return patch.pixels ? (Patch){patch.pixels, patch.x / patch.pixels, patch.y / patch.pixels}
                        : patch;
}

static void pause_before(time_t deadline, const char *what) {
    if (time(NULL) > deadline) {
        fail_msg("still waiting for %s", what);
    }
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

#define WAIT_UNTIL(condition) \
    for (time_t deadline = time(NULL) + PATIENCE_SECONDS; !(condition);) \
    pause_before(deadline, #condition)

static pid_t start(Session *session, const char *command) {
    pid_t process = fork();
    if (process == 0) {
        alarm(10 * PATIENCE_SECONDS);
        if (chdir(session->scratch.folder) == 0) {
            execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        }
        _exit(127);
    }
    assert_true(process > 0);
    return process;
}

static int open_session(void **state) {
    Session *session = *state = calloc(1, sizeof *session);
    assert_non_null(session);
    session->scratch = scratch_create();
    scratch_write(&session->scratch, "display", "");
    char line[160];
    snprintf(line, sizeof line,
             "exec Xvfb -displayfd 1 -nolisten tcp -noreset -fbdir . -screen 0 %dx%dx24 >display",
             SCREEN_WIDTH, SCREEN_HEIGHT);
    session->server = start(session, line);
    WAIT_UNTIL(strchr(scratch_read(&session->scratch, "display"), '\n'));
    snprintf(line, sizeof line, ":%ld",
             strtol(scratch_read(&session->scratch, "display"), NULL, 10));
    setenv("DISPLAY", line, 1);
    /* With no OpenGL driver and no D-Bus, whose leaks and start-up time are not the game's. */
    scratch_write(&session->scratch, "leaks", "leak:libdbus-1\n");
    session->game = start(session, "export SDL_VIDEODRIVER=x11 SDL_RENDER_DRIVER=software "
                                   "SDL_FRAMEBUFFER_ACCELERATION=0 LSAN_OPTIONS=suppressions=leaks "
                                   "DBUS_SESSION_BUS_ADDRESS=unix:path=no-bus "
                                   "DBUS_SYSTEM_BUS_ADDRESS=unix:path=no-bus; "
                                   "exec '" ARENA_PROGRAM "'");
    return 0;
}

static void stop(pid_t process) {
    if (process > 0 && kill(process, SIGTERM) == 0) {
        waitpid(process, NULL, 0);
    }
}

static int close_session(void **state) {
    Session *session = *state;
    stop(session->game);
    stop(session->server);
    scratch_remove(&session->scratch);
    free(session);
    return 0;
}

static void send_input(Session *session, const char *words) {
    char command[128];
    snprintf(command, sizeof command, "xdotool %s", words);
    run_command(&session->scratch, 0, command);
}

static void move_mouse(Session *session, int x, int y) {
    char words[64];
    snprintf(words, sizeof words, "mousemove %d %d", x, y);
    send_input(session, words);
}

/* The guard of the vault's upper half stands still, since a wall hides the hero from it. */
static void the_highlight_comes_and_goes_with_the_mouse(void **state) {
    Session *session = *state;
    const Area vault = {VAULT_LEFT, 0, SCREEN_WIDTH, SCREEN_HEIGHT / 2};
    Patch guard;
    WAIT_UNTIL((guard = find_color(session, GOBLIN, vault)).pixels > 200);
    const Area around = {guard.x - REACH, guard.y - REACH, guard.x + REACH, guard.y + REACH};
    assert_int_equal(find_color(session, HALO, around).pixels, 0);

    move_mouse(session, guard.x, guard.y);
    WAIT_UNTIL(find_color(session, HALO, around).pixels > 100);
    move_mouse(session, guard.x, guard.y + 2 * REACH);
    WAIT_UNTIL(find_color(session, HALO, around).pixels == 0 &&
               find_color(session, GOBLIN, around).pixels > 200);
}

static void quick_load_undoes_a_walk_and_escape_quits(void **state) {
    Session *session = *state;
    Patch hero;
    WAIT_UNTIL((hero = find_color(session, WIZARD, whole_screen)).pixels > 100);
    const Area start = {hero.x - REACH, hero.y - REACH, hero.x + REACH, hero.y + REACH};
    const Area leftwards = {0, start.top, start.left, start.bottom};
    send_input(session, "key F5");
    WAIT_UNTIL(scratch_read(&session->scratch, "arena.save"));

    send_input(session, "keydown a");
    WAIT_UNTIL(find_color(session, WIZARD, leftwards).pixels > 100);
    send_input(session, "keyup a key F9");
    WAIT_UNTIL(find_color(session, WIZARD, start).pixels > 100);

    send_input(session, "key Escape");
    int status = -1;
    WAIT_UNTIL(waitpid(session->game, &status, WNOHANG) == session->game);
    session->game = 0;
    assert_int_equal(status, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_highlight_comes_and_goes_with_the_mouse, open_session,
                                        close_session),
        cmocka_unit_test_setup_teardown(quick_load_undoes_a_walk_and_escape_quits, open_session,
                                        close_session),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
