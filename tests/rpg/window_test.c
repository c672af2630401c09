/* The RPG in its window, with real keys, judged by the screen and by its save. */
#include "playing.h"

enum { WIDTH = 1200, HEIGHT = 720, HEALTH = 0xE24242 };

static int open_session(void **state) {
    *state = start_session(RPG_PROGRAM, WIDTH, HEIGHT);
    return 0;
}

static void keys_start_a_game_save_it_and_quit(void **state) {
    enum { HEADING = 0xFFE260 };
    Session *session = *state;
    const Area heading = {0, 150, WIDTH, 210}, health_bar = {0, 0, 210, 45};
    WAIT_UNTIL(find_color(session, HEADING, heading).pixels > 1000);
    assert_int_equal(find_color(session, HEALTH, health_bar).pixels, 0);

    send_input(session, "key Return");
    WAIT_UNTIL(find_color(session, HEALTH, health_bar).pixels > 1000);
    send_input(session, "key Escape Down Return Down Return");
    WAIT_UNTIL(scratch_read(&session->scratch, "lantern-2.save"));

    /* The key that leads back to the title stays down, and must not start another game. */
    send_input(session, "key Escape Up keydown Return sleep 0.1 keyup Return key Up Return");
    expect_game_to_end(session);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test_setup_teardown(
        keys_start_a_game_save_it_and_quit, open_session, close_session)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
