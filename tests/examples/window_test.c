/* The game in its window on an X server of its own, with real input, judged by the screen. */
#include "playing.h"

#include <stdio.h>

/* Colours from the prefabs, as the window rounds them. */
enum { HALO = 0xFFFF66, GOBLIN = 0x6BC64C, WIZARD = 0x7FA8FF };
enum { VAULT_LEFT = 800, REACH = 40 };

static const Area whole_screen = {0, 0, SCREEN_WIDTH, SCREEN_HEIGHT};

static int open_session(void **state) {
    *state = start_session(ARENA_PROGRAM, SCREEN_WIDTH, SCREEN_HEIGHT);
    return 0;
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
    expect_game_to_end(session);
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
