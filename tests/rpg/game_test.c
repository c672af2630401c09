/* The RPG, played through its controls alone; and its folder as a project of the tool. */
#include "playing.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define TROUPE "'" BUILD_FOLDER "/troupe' "

static void reload_world(Play *play) {
    TrpBuffer bytes = {0};
    assert_true(trp_world_save_bytes(play->game.world, &bytes, NULL, 0));
    trp_world_destroy(play->game.world);
    play->game.world =
        trp_world_load_bytes(play->game.registry, bytes.data, bytes.length, &world_options);
    trp_buffer_free(&bytes);
    assert_non_null(play->game.world);
}

/* The program plays from its pack. This plays from the files, and also goes through a save after
 * each step, and often while talk waits. None of that may change the outcome. */
static void the_script_wins_alike_from_the_pack_and_through_saves(void **state) {
    Play *play = *state;
    int frames = 0, saves_in_talk = 0;
    for (play->script.step = walkthrough; play->script.step->deed != DO_END; frames++) {
        play_frame(play);
        bool is_talking = player_in(play)->screen == SCREEN_TALK && frames % 3 == 0;
        if (is_talking || frames % 499 == 0) {
            saves_in_talk += is_talking;
            reload_world(play);
        }
    }
    assert_true(saves_in_talk > 3);
    assert_int_equal(player_in(play)->screen, SCREEN_WON);
    assert_string_equal(level_of(play), "levels/village.scene");
    assert_int_equal(count_carried(play, "MoonCharm"), 1);
    assert_int_equal(count_carried(play, "Flame"), 0);

    char expected[80];
    snprintf(expected, sizeof expected, "Won after %d frames, with the hash %016" PRIx64, frames,
             trp_world_hash(play->game.world));
    assert_contains(run_command(&play->scratch, 0, RPG_PROGRAM " --headless"), expected);
    assert_contains(run_command(&play->scratch, 2, RPG_PROGRAM " --hedless"), "Usage");
}

static void a_level_waits_as_it_was_left_and_a_new_game_forgets_it(void **state) {
    Play *play = *state;
    const TrpVec3 bush = {27 * 16 + 8, 0, 20 * 16 + 8};
    PLAY_STEPS(play, {DO_PICK, "New game"}, {DO_LEAVE, "To the wood"});
    int slimes = count_in_level(play, "Slime");
    assert_true(is_bush_at(trp_up(Creature, hero_in(play)), bush));
    PLAY_STEPS(play, {DO_USE, "Ring chest"}, {DO_LEAVE, "To the village"}, {DO_SAVE, "at home"},
               {DO_LOAD, "at home"});
    assert_int_equal(count_in_level(play, "Slime"), 0);

    PLAY_STEPS(play, {DO_LEAVE, "To the wood"});
    assert_in_range(count_in_level(play, "Slime"), 1, slimes - 1);
    assert_false(is_bush_at(trp_up(Creature, hero_in(play)), bush));
    PLAY_STEPS(play, {DO_USE, "Ring chest"});
    assert_int_equal(count_carried(play, "EmberRing"), 1);

    press(play, BUTTON_MENU);
    PLAY_STEPS(play, {DO_PICK, "Back to the title"}, {DO_PICK, "New game"},
               {DO_LEAVE, "To the wood"});
    assert_int_equal(count_in_level(play, "Slime"), slimes);
    assert_int_equal(count_carried(play, "EmberRing"), 0);
}

static void a_slot_has_a_title_and_a_time_and_a_bad_one_is_refused(void **state) {
    Play *play = *state;
    PLAY_STEPS(play, {DO_PICK, "New game"}, {DO_USE, "Village chest"}, {DO_SAVE, "with potions"});
    time_t now = time(NULL);

    scratch_write(&play->scratch, "test-2.save", "not a save");
    game_stop(&play->game);
    assert_true(game_start(&play->game, play->game.registry, play->scratch.folder, "test"));
    assert_contains(play->game.slots[0].title, "Emberwick, 0:0");
    assert_in_range(play->game.slots[0].saved_at, now - PATIENCE_SECONDS, now);
    assert_string_equal(play->game.slots[1].title, "Damaged");
    assert_string_equal(play->game.slots[2].title, "");

    PLAY_STEPS(play, {DO_PICK, "Load"});
    for (int slot = 1; slot < SAVE_SLOTS; slot++) {
        hold(play, (Controls){.move.z = 1}, 1);
        press(play, BUTTON_USE);
        assert_int_equal(player_in(play)->screen, SCREEN_LOAD);
    }
    assert_int_equal(play->probe.errors, 1);
    probe_clear(&play->probe);
    PLAY_STEPS(play, {DO_LOAD, "with potions"});
    assert_int_equal(count_carried(play, "Potion"), 2);
}

static void nothing_is_had_without_its_key_or_its_price(void **state) {
    Play *play = *state;
    PLAY_STEPS(play, {DO_PICK, "New game"}, {DO_USE, "Steel sword"}, {DO_USE, "Lantern"},
               {DO_USE, "Village chest"});
    assert_int_equal(count_carried(play, "SteelSword"), 0);
    assert_false(trp_has_tag(hero_in(play), trp_tag(play->game.world, "Story.Lantern")));
    press(play, BUTTON_DRINK); /* at full health */
    assert_int_equal(count_carried(play, "Potion"), 2);

    PLAY_STEPS(play, {DO_LEAVE, "To the wood"}, {DO_USE, "Barrow door"});
    assert_int_equal(count_in_level(play, "BarrowDoor"), 1);
    assert_string_equal(trp_text(player_in(play)->notice), "It is locked. You need: Barrow key.");
}

static void a_hero_who_falls_wakes_by_the_well(void **state) {
    Play *play = *state;
    PLAY_STEPS(play, {DO_PICK, "New game"}, {DO_LEAVE, "To the wood"}, {DO_REACH, "Pond petal"},
               {DO_LEAVE, "To the village"}, {DO_LEAVE, "To the wood"});
    int coins = count_carried(play, "Coin");
    assert_true(coins > 1);
    /* Unarmed, to the nearest goblin. */
    const Creature *body = trp_up(Creature, hero_in(play));
    const TrpActor *goblin = NULL;
    TRP_EACH_OF (trp_class_named(TrpActor, body, "Goblin"), each, body) {
        goblin = goblin ? goblin : each;
    }
    for (int frame = 0; frame < 6000 && player_in(play)->screen != SCREEN_DEAD; frame++) {
        hold(play, (Controls){.move = route_toward(&play->script.route, body, goblin, false)}, 1);
    }
    assert_int_equal(player_in(play)->screen, SCREEN_DEAD);
    coins = count_carried(play, "Coin");

    PLAY_STEPS(play, {DO_PICK, "Wake in the village"});
    assert_string_equal(level_of(play), "levels/village.scene");
    assert_string_equal(trp_name(hero_usable(hero_in(play))), "Well");
    assert_float_equal(trp_attribute(hero_in(play), "health").current, 30, 0);
    assert_int_equal(count_carried(play, "Coin"), coins - coins / 2);
}

TEST(the_project_is_clean_and_its_pictures_are_those_that_the_code_draws) {
    Scratch scratch = scratch_create();
    run_command(&scratch, 0,
                "mkdir examples && cp -R '" RPG_FOLDER "' examples && ln -s '" BUILD_FOLDER
                "' build");
    assert_string_equal(run_command(&scratch, 0, TROUPE "check examples/rpg"), "");
    run_command(&scratch, 0,
                RPG_PROGRAM " --sheets . && for sheet in tiles creatures things; do "
                            "cmp $sheet.png examples/rpg/levels/$sheet.png || exit; done");
    scratch_remove(&scratch);
}

#define PLAYED(test) cmocka_unit_test_setup_teardown(test, open_play, close_play)

int main(void) {
    const struct CMUnitTest tests[] = {
        PLAYED(the_script_wins_alike_from_the_pack_and_through_saves),
        PLAYED(a_level_waits_as_it_was_left_and_a_new_game_forgets_it),
        PLAYED(a_slot_has_a_title_and_a_time_and_a_bad_one_is_refused),
        PLAYED(nothing_is_had_without_its_key_or_its_price),
        PLAYED(a_hero_who_falls_wakes_by_the_well),
        cmocka_unit_test(the_project_is_clean_and_its_pictures_are_those_that_the_code_draws),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
