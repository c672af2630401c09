/* Where travel meets further scenes, streams, pause and former names. */
#include "saves/patched.h"

static const char town[] =
    "<scene><actor id='player' class='PlayerController'><set name='pawn' ref='hero'/></actor>"
    "<actor id='hero' class='Pawn'/></scene>";

static const char house[] =
    "<scene><actor id='bowl' class='Bomb'><set name='other' ref='cat'/></actor>"
    "<actor id='bed' class='Clock'/><actor id='rug' class='Clock'/>"
    "<actor id='cat' name='Cat' class='Bomb'><component id='mark' "
    "class='Traveller'/></actor></scene>";

static const char cave[] =
    "<scene><actor id='gate' was='hole door' class='Arch'><set name='position' value='9 0 0'/>"
    "</actor></scene>";

static const char arch[] = "<prefab name='Arch' extends='Actor'><actor id='sill' was='step' "
                           "class='Actor'><set name='position' value='1 0 0'/></actor></prefab>";

static void start(Patched *game) {
    patched_start(game, "troupe.xml", "<project/>", "l.scene", town, "house.scene", house,
                  "cave.scene", cave, "Arch.prefab", arch, "menu.scene",
                  "<scene><actor id='k' class='KeepLoaded'/></scene>");
}

#define go(world, path, ...) \
    do { \
        assert_true(trp_travel(world, path, &(TrpTravelOptions){__VA_ARGS__})); \
        play_frames(world, 1); \
        assert_string_equal(trp_scene_path(trp_scene_current(world)), path); \
    } while (0)

static TrpScene *add(TrpWorld *world, const char *path) {
    assert_true(trp_level_add(world, path, false));
    play_frames(world, 1);
    return trp_scene_loaded(world, path);
}

static void stream(TrpWorld *world, const char *path, uint32_t objects, int frames) {
    assert_true(trp_stream_scene(world, path, &(TrpStreamOptions){1000, .objects = objects}));
    play_frames(world, frames);
}

static Bomb *only_cat(TrpWorld *world) {
    Bomb *cat = NULL;
    TRP_EACH (Bomb, each, world) {
        if (strcmp(trp_name(each), "Cat") == 0) {
            assert_null(cat);
            cat = each;
        }
    }
    assert_non_null(cat);
    return cat;
}

static void save_and_load(Patched *game) {
    uint64_t hash = trp_world_hash(game->world);
    assert_true(trp_world_save(game->world, scratch_path(&game->scratch, "slot.save")));
    patched_load(game);
    assert_int_equal(trp_world_hash(game->world), hash);
}

TEST(an_actor_that_leaves_a_stream_before_its_turn_starts) {
    enum { TRAVEL, UNLOAD, CANCEL, WAYS };
    for (int way = 0; way < WAYS; way++) {
        Patched game;
        start(&game);
        TrpWorld *world = game.world;
        stream(world, "house.scene", 1, 2);
        Bomb *cat = only_cat(world);
        assert_int_equal(cat->begun, 0);
        if (way == TRAVEL) {
            go(world, "cave.scene", 0);
        } else if (way == UNLOAD) {
            assert_true(trp_level_remove(world, "house.scene", false));
        } else {
            assert_true(trp_attach(cat, trp_player_pawn(world, 0)));
            assert_true(trp_stream_cancel(world, "house.scene"));
        }
        play_frames(world, 8);
        assert_int_equal(only_cat(world)->begun, 1);
        patched_stop(&game);
    }
}

TEST(a_large_traveller_that_has_half_started_starts_the_rest) {
    enum { RIDERS = 300 };
    TrpBuffer ship = {0};
    trp_buffer_append_text(&ship, "<scene><actor id='ship' class='Bomb'>"
                                  "<component id='mark' class='Traveller'/>");
    for (int i = 0; i < RIDERS; i++) {
        trp_buffer_format(&ship, "<actor id='r%d' class='Clock'/>", i);
    }
    trp_buffer_append_text(&ship, "</actor></scene>");
    Patched game;
    patched_start(&game, "troupe.xml", "<project/>", "l.scene", town, "ship.scene", ship.data);
    stream(game.world, "ship.scene", 1, 5);
    assert_int_equal(trp_first(Bomb, game.world)->begun, 1);
    go(game.world, "l.scene", .fresh = true);
    int begun = 0;
    TRP_EACH (Clock, rider, game.world) {
        begun += rider->begun != 0;
    }
    assert_int_equal(begun, RIDERS);
    patched_stop(&game);
    trp_buffer_free(&ship);
}

TEST(a_further_scene_places_no_second_traveller) {
    Patched game;
    start(&game);
    add(game.world, "house.scene");
    only_cat(game.world)->known = 7;
    for (uint32_t way = 0; way < 3; way++) {
        go(game.world, "l.scene", .fresh = true);
        assert_false(trp_level_is_remembered(game.world, "house.scene"));
        save_and_load(&game);
        if (way == 2) {
            add(game.world, "house.scene");
        } else {
            stream(game.world, "house.scene", way, 9);
        }
        Bomb *bowl = trp_cast(Bomb, trp_find(trp_scene_loaded(game.world, "house.scene"), "bowl"));
        assert_int_equal(only_cat(game.world)->known, 7);
        assert_int_equal(bowl->begun, 1);
        assert_ptr_equal(trp_get(game.world, bowl->other), only_cat(game.world));
    }
    patched_stop(&game);
}

TEST(a_spot_follows_former_ids) {
    Patched game;
    start(&game);
    go(game.world, "cave.scene", .spot = "door");
    assert_float_equal(trp_position(trp_player_pawn(game.world, 0)).x, 9, 0);
    go(game.world, "cave.scene", .spot = "hole/step");
    assert_float_equal(trp_position(trp_player_pawn(game.world, 0)).x, 10, 0);
    patched_stop(&game);
}

TEST(a_level_pauses_with_its_further_scenes_and_those_that_join_it) {
    Patched game;
    start(&game);
    add(game.world, "house.scene");
    assert_true(trp_set_level_time_scale(game.world, 0));
    assert_float_equal(trp_time_scale(only_cat(game.world)), 0, 0);
    save_and_load(&game);
    TrpWorld *world = game.world;
    assert_float_equal(trp_time_scale(add(world, "menu.scene")), 1, 0);
    stream(world, "cave.scene", 1, 9);
    assert_float_equal(trp_time_scale(trp_scene_loaded(world, "cave.scene")), 0, 0);

    go(world, "cave.scene", 0);
    assert_float_equal(trp_time_scale(trp_player_pawn(world, 0)), 0, 0);
    assert_true(trp_set_level_time_scale(world, 1));
    go(world, "l.scene", 0);
    assert_float_equal(trp_time_scale(trp_player_pawn(world, 0)), 1, 0);
    assert_float_equal(trp_time_scale(trp_scene_loaded(world, "house.scene")), 1, 0);

    assert_false(trp_set_level_time_scale(world, -1));
    assert_reported(game.stage.probe, TRP_BAD_CALL);
    probe_clear(game.stage.probe);
    patched_stop(&game);
}

TEST(a_graph_pauses_the_level_and_starts_a_new_game) {
    Patched game;
    start(&game);
    assert_true(stage_add(
        &game.stage,
        "<prefab name='Menu'><graph><node id='begin' type='event' name='begin_play'/>"
        "<node id='pause' type='call' name='set_level_time_scale'><set name='scale' value='0'/>"
        "</node><node id='anew' type='call' name='new_game'><set name='scene' value='cave.scene'/>"
        "</node><wire from='begin.then' to='pause.exec'/><wire from='pause.then' to='anew.exec'/>"
        "</graph></prefab>"));
    spawn_named(game.world, "Menu", NULL);
    assert_float_equal(trp_time_scale(trp_player_pawn(game.world, 0)), 0, 0);
    play_frames(game.world, 1);
    assert_string_equal(trp_scene_path(trp_scene_current(game.world)), "cave.scene");
    assert_null(trp_player_pawn(game.world, 0));
    patched_stop(&game);
}

TEST(a_new_game_keeps_only_the_scenes_that_stay) {
    Patched game;
    start(&game);
    add(game.world, "house.scene");
    add(game.world, "menu.scene");
    assert_true(trp_set_name(trp_player_pawn(game.world, 0), "Veteran"));
    go(game.world, "cave.scene", 0);
    assert_true(trp_set_level_time_scale(game.world, 0));
    assert_true(trp_travel(game.world, "l.scene", &(TrpTravelOptions){.new_game = true}));
    save_and_load(&game);
    TrpWorld *world = game.world;
    play_frames(world, 1);
    assert_non_null(trp_player_pawn(world, 0));
    assert_string_not_equal(trp_name(trp_player_pawn(world, 0)), "Veteran");
    assert_float_equal(trp_time_scale(trp_player_pawn(world, 0)), 1, 0);
    assert_null(trp_player_controller(world, 1));
    assert_null(trp_first(Bomb, world));
    assert_false(trp_level_is_remembered(world, "house.scene"));
    assert_false(trp_level_is_remembered(world, "cave.scene"));
    assert_non_null(trp_scene_loaded(world, "menu.scene"));
    patched_stop(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_actor_that_leaves_a_stream_before_its_turn_starts),
        cmocka_unit_test(a_large_traveller_that_has_half_started_starts_the_rest),
        cmocka_unit_test(a_further_scene_places_no_second_traveller),
        cmocka_unit_test(a_spot_follows_former_ids),
        cmocka_unit_test(a_level_pauses_with_its_further_scenes_and_those_that_join_it),
        cmocka_unit_test(a_graph_pauses_the_level_and_starts_a_new_game),
        cmocka_unit_test(a_new_game_keeps_only_the_scenes_that_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
