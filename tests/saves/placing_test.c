/* Where an actor ends up when it is loaded, brought back by a patch, or transient. */
#include "saves/patched.h"

#define AT(x) "<set name='position' value='" #x " 0 0'/>"
#define POST(x) "<actor id='post' class='Actor'>" AT(x) "</actor>"
#define YARD(x, post_x) "<actor id='yard' class='Actor'>" AT(x) POST(post_x) "</actor>"
#define HERO "<actor id='hero' class='Actor'/>"
#define SCENE(actors) "<scene>" actors "</scene>"

static void assert_at_x(const TrpActor *actor, float x) {
    assert_non_null(actor);
    assert_float_equal(trp_world_position(actor).x, x, 1e-4);
}

static void put_in_the_yard(TrpActor *actor, float x) {
    assert_true(trp_attach(actor, find_actor(trp_world(actor), "yard")));
    trp_set_world_position(actor, trp_vec3(x, 0, 0));
}

static void reload_level(Patched *game, const char *text) {
    scratch_write(&game->scratch, "l.scene", text);
    assert_true(trp_project_reload(trp_registry(game->world), NULL, 0));
}

static void hero_is_absent(TrpWorld *world) {
    assert_null(trp_find(world, "hero"));
}

static void hero_is_at_30(TrpWorld *world) {
    assert_at_x(find_actor(world, "hero"), 30);
}

/* The post stood at the world's origin, so a yard that is taken to have stood there too looks as if
 * only its origin had moved. */
static void start_with_an_empty_yard(Patched *game) {
    patched_start(game, "l.scene", SCENE(YARD(-2, 2) HERO));
    trp_destroy(trp_find(game->world, "post"));
}

static void start_with_the_hero_taken_out(Patched *game) {
    start_with_an_empty_yard(game);
    put_in_the_yard(find_actor(game->world, "hero"), 30);
    patched_apply(game, hero_is_absent, "l.scene", SCENE(YARD(-2, 2)));
}

TEST(an_actor_that_is_loaded_keeps_its_position_under_its_new_parent) {
    Patched game;
    start_with_an_empty_yard(&game);
    /* Data that is kept makes the load capture the whole world. */
    trp_set_position(find_actor(game.world, "hero"), trp_vec3(1, 0, 0));
    patched_apply(&game, hero_is_absent, "l.scene", SCENE(YARD(-2, 2)));
    TrpActor *crate = spawn_named(game.world, "Actor", NULL);
    trp_set_position(crate, trp_vec3(7, 0, 0));
    TrpBuffer bytes = {0};
    assert_true(trp_actor_save_bytes(crate, &bytes));
    trp_destroy(crate);
    assert_at_x(
        trp_actor_load_bytes(game.world, bytes.data, bytes.length, find_actor(game.world, "yard")),
        -2 + 7);
    trp_buffer_free(&bytes);
    patched_stop(&game);
}

TEST(an_actor_that_a_patch_brings_back_is_where_play_had_put_it) {
    Patched game;
    start_with_the_hero_taken_out(&game);
    patched_apply(&game, hero_is_at_30, "l.scene", SCENE(YARD(-2, 2) HERO));
    patched_stop(&game);
}

TEST(an_actor_comes_back_in_place_when_the_same_patch_takes_out_its_parent) {
    Patched game;
    start_with_the_hero_taken_out(&game);
    patched_apply(&game, hero_is_at_30, "l.scene", SCENE(HERO));
    patched_stop(&game);
}

TEST(an_actor_comes_back_in_place_when_play_has_destroyed_its_parent) {
    Patched game;
    start_with_the_hero_taken_out(&game);
    trp_destroy(trp_find(game.world, "yard"));
    patched_apply(&game, hero_is_at_30, "l.scene", SCENE(YARD(-2, 2) HERO));
    patched_stop(&game);
}

TEST(an_actor_comes_back_in_place_when_a_patch_that_moved_an_origin_is_undone) {
    Patched game;
    patched_start(&game, "l.scene", SCENE(YARD(5, 10) HERO));
    put_in_the_yard(find_actor(game.world, "hero"), 30);
    put_in_the_yard(spawn_named(game.world, "Actor", NULL), 40);
    patched_apply(&game, hero_is_absent, "l.scene", SCENE(YARD(8, 7)));
    patched_apply(&game, hero_is_at_30, "l.scene", SCENE(YARD(5, 10) HERO));
    patched_stop(&game);
}

TEST(a_transient_actor_stays_in_place_through_a_reload) {
    const char *const patches[] = {SCENE(YARD(8, -8)), SCENE("")};
    for (size_t i = 0; i < TRP_COUNT(patches); i++) {
        Patched game;
        start_with_an_empty_yard(&game);
        TrpActor *spark = spawn_named(game.world, "Actor", NULL);
        put_in_the_yard(spark, 30);
        trp_set_transient(spark, true);
        reload_level(&game, patches[i]);
        assert_at_x(find_actor(game.world, "@2"), 30);
        patched_stop(&game);
    }
}

TEST(an_origin_that_moves_while_its_level_is_away_is_told_by_an_actor_that_left_it) {
    Patched game;
    patched_start(&game, "l.scene", SCENE(YARD(5, 10) HERO));
    TrpScene *level = trp_scene_current(game.world);
    put_in_the_yard(find_actor(game.world, "hero"), 30);
    trp_attach(find_actor(game.world, "post"), trp_scene_create(game.world, "road"));
    assert_true(trp_level_leave(level));
    reload_level(&game, SCENE(YARD(8, 7) HERO));
    level = trp_level_enter(game.world, "l.scene");
    assert_at_x(trp_cast(TrpActor, trp_find(level, "hero")), 30);
    patched_stop(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_actor_that_is_loaded_keeps_its_position_under_its_new_parent),
        cmocka_unit_test(an_actor_that_a_patch_brings_back_is_where_play_had_put_it),
        cmocka_unit_test(an_actor_comes_back_in_place_when_the_same_patch_takes_out_its_parent),
        cmocka_unit_test(an_actor_comes_back_in_place_when_play_has_destroyed_its_parent),
        cmocka_unit_test(an_actor_comes_back_in_place_when_a_patch_that_moved_an_origin_is_undone),
        cmocka_unit_test(a_transient_actor_stays_in_place_through_a_reload),
        cmocka_unit_test(
            an_origin_that_moves_while_its_level_is_away_is_told_by_an_actor_that_left_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
