/* The arena's rules, played through the player's input. */
#include "classes/menu.h"
#include "playing.h"

/* In a level that sends no waves. */
static Player *open_quiet(Arena *arena) {
    arena_open(arena);
    TRP_EACH_OF (trp_class_named(TrpActor, arena->world, "WaveSpawner"), spawner, arena->world) {
        trp_destroy(spawner);
    }
    return take_over(arena->world);
}

static TrpActor *place(TrpWorld *world, const char *class_name, float x, float z) {
    return trp_spawn_with(world, trp_class_named(TrpActor, world, class_name), NULL,
                          TRP_VALUE("position", TrpVec3, {x, 0, z}));
}

static void point_at(Player *player, TrpActor *actor) {
    trp_set_input(player, trp_tag(player, "Input.Aim"), trp_world_position(actor));
}

static void tap(Player *player, const char *action) {
    trp_press_input(player, trp_tag(player, action));
    trp_release_input(player, trp_tag(player, action));
}

static void walk(Player *player, float x, float z) {
    trp_set_input(player, trp_tag(player, "Input.Move"), trp_vec3(x, 0, z));
}

static float health_of(TrpActor *actor) {
    return trp_component(Health, actor)->health.current;
}

TEST(hovering_highlights_enemies_of_c_and_of_graphs_and_nothing_else) {
    Arena arena;
    Player *player = open_quiet(&arena);
    TrpActor *actors[] = {place(arena.world, "Goblin", 100, 200),
                          place(arena.world, "Wisp", 100, 300),
                          place(arena.world, "Coin", 100, 400)};
    for (size_t i = 0; i < TRP_COUNT(actors); i++) {
        point_at(player, actors[i]);
        play_frames(arena.world, 1);
        assert_int_equal(trp_enabled(trp_find(actors[0], "halo")), i == 0);
        assert_int_equal(trp_enabled(trp_find(actors[1], "halo")), i == 1);
    }
    arena_close(&arena);
}

TEST(a_weakness_doubles_the_damage_and_fire_burns_and_frost_slows) {
    const struct {
        const char *enemy;
        uint32_t spell;
        float damage;
    } shots[] = {{"Goblin", 0, 18}, {"Goblin", 1, 13}, {"Chief", 0, 9}, {"Chief", 1, 26}};
    for (size_t i = 0; i < TRP_COUNT(shots); i++) {
        Arena arena;
        Player *player = open_quiet(&arena);
        TrpActor *enemy = place(arena.world, shots[i].enemy, 600, 288);
        float before = health_of(enemy);
        tap(player, shots[i].spell ? "Input.Spell.Second" : "Input.Spell.First");
        point_at(player, enemy);
        tap(player, "Input.Shoot");
        for (int frame = 0; frame < 60 && health_of(enemy) == before; frame++) {
            play_frames(arena.world, 1);
        }
        assert_float_equal(before - health_of(enemy), shots[i].damage, 0);
        TrpGameplayAttribute speed = trp_attribute(enemy, "speed");
        assert_float_equal(speed.current, shots[i].spell ? speed.base / 2 : speed.base, 0);
        play_frames(arena.world, 150);
        assert_float_equal(before - health_of(enemy), shots[i].damage + (shots[i].spell ? 0 : 4),
                           0);
        assert_float_equal(trp_attribute(enemy, "speed").current, speed.base, 0);
        arena_close(&arena);
    }
}

TEST(the_hero_slides_along_a_wall_and_enemies_stay_behind_theirs) {
    Arena arena;
    Player *player = open_quiet(&arena);
    TrpPawn *hero = trp_pawn_of(player);
    TrpActor *guard = place(arena.world, "Goblin", 800, 200);
    trp_call(Hostile, hunt, guard, trp_ref(TrpActor, hero));
    trp_set_position(hero, trp_vec3(200, 0, 50));
    walk(player, 1, -1);
    play_frames(arena.world, 60);
    assert_float_equal(trp_position(hero).x, 200 + 170 * sqrtf(0.5f), 1);
    assert_float_equal(trp_position(hero).z, 32 + 15, 0.1);
    assert_float_equal(trp_position(guard).x, 768 + 15, 0.1);
    arena_close(&arena);
}

TEST(only_the_key_opens_the_way_to_the_crown) {
    Arena arena;
    Player *player = open_quiet(&arena);
    walk(player, 1, 0);
    play_frames(arena.world, 240);
    assert_float_equal(trp_position(trp_pawn_of(player)).x, 740 - 15, 0.1);

    TRP_EACH_OF (trp_class_named(TrpActor, arena.world, "Key"), key, arena.world) {
        trp_set_position(key, trp_position(trp_pawn_of(player)));
        trp_set_enabled(key, true);
    }
    play_frames(arena.world, 120);
    assert_int_equal(trp_first(Match, arena.world)->result, RESULT_WON);
    arena_close(&arena);
}

TEST(a_wisp_stings_once_and_a_potion_heals_no_further_than_full) {
    Arena arena;
    TrpActor *hero = trp_up(TrpActor, trp_pawn_of(open_quiet(&arena)));
    TrpActor *wisp = place(arena.world, "Wisp", 340, 288);
    TrpActorRef weak = trp_ref(TrpActor, wisp);
    trp_call(Hostile, hunt, wisp, trp_ref(TrpActor, hero));
    play_frames(arena.world, 60);
    assert_null(trp_get(arena.world, weak));
    assert_float_equal(health_of(hero), 88, 0);
    place(arena.world, "Potion", 400, 288);
    play_frames(arena.world, 1);
    assert_float_equal(health_of(hero), 100, 0);
    arena_close(&arena);
}

TEST(a_hero_who_does_nothing_falls) {
    Arena arena;
    arena_open(&arena);
    take_over(arena.world);
    play_frames(arena.world, 30 * 60);
    const Match *match = trp_first(Match, arena.world);
    assert_int_equal(match->result, RESULT_LOST);
    match_announce(arena.world, TRP_STRING("Saved"));
    assert_string_equal(trp_text(match->news), "You have fallen");
    arena_close(&arena);
}

TEST(the_menu_runs_while_the_level_stands_still) {
    Arena arena;
    Player *player = open_quiet(&arena);
    TrpPawn *hero = trp_pawn_of(player);
    walk(player, 1, 0);
    tap(player, "Input.Pause");
    play_frames(arena.world, 60);
    assert_float_equal(trp_position(hero).x, 400, 0);
    assert_float_equal(trp_first(Menu, arena.world)->seconds, 1, 1e-4);

    walk(player, 0, 1);
    walk(player, 1, 0);
    tap(player, "Input.Use");
    assert_null(trp_first(Menu, arena.world));
    play_frames(arena.world, 60);
    assert_float_equal(trp_position(hero).x, 400 + 170 / 2.0, 0.1);
    tap(player, "Input.Pause");
    tap(player, "Input.Pause");
    play_frames(arena.world, 60);
    assert_float_equal(trp_position(hero).x, 400 + 170 * 1.5, 0.1);
    arena_close(&arena);
}

static void go_to(Player *player, const char *address, float aside) {
    TrpVec3 place = trp_world_position(trp_cast(TrpActor, trp_find(trp_world(player), address)));
    trp_set_world_position(trp_pawn_of(player), trp_vec3_add(place, trp_vec3(aside, 0, 0)));
    play_frames(trp_world(player), 2);
}

TEST(the_lever_starts_and_stops_the_platform_which_carries_the_hero) {
    Arena arena;
    Player *player = open_quiet(&arena);
    TrpPawn *hero = trp_pawn_of(player);
    TrpActor *platform = trp_cast(TrpActor, trp_find(arena.world, "platform"));
    tap(player, "Input.Use"); /* out of reach */
    go_to(player, "lever", 30);
    assert_float_equal(trp_position(platform).z, 208, 0);
    tap(player, "Input.Use");
    play_frames(arena.world, 120);
    assert_float_equal(trp_position(platform).z, 368, 0.1);
    assert_float_equal(trp_world_position(hero).z, 368, 0.1);

    go_to(player, "lever", 0);
    tap(player, "Input.Use");
    float stopped = trp_position(platform).z, stood = trp_world_position(hero).z;
    play_frames(arena.world, 60);
    assert_true(trp_position(platform).z == stopped && trp_world_position(hero).z == stood);
    assert_ptr_not_equal(trp_parent(hero), platform);
    arena_close(&arena);
}

TEST(each_item_in_the_shop_has_its_price_its_stock_and_its_own_effect) {
    Arena arena;
    Player *player = open_quiet(&arena);
    TrpActor *hero = trp_up(TrpActor, trp_pawn_of(player));
    const Match *match = trp_first(Match, arena.world);
    trp_set_attribute(hero, "health", 10);
    go_to(player, "shop/elixir", 0);
    tap(player, "Input.Use");
    assert_string_equal(trp_text(match->news), "Press E to buy an elixir for 30");
    match_add_score(arena.world, 200);
    tap(player, "Input.Use");
    assert_true(match->score == 170 && health_of(hero) == 60);

    go_to(player, "shop/charm", 0);
    tap(player, "Input.Use");
    tap(player, "Input.Use");
    assert_string_equal(trp_text(match->news), "Sold out");
    play_frames(arena.world, 190);
    assert_true(match->score == 130 && health_of(hero) == 72);

    TrpActor *near = place(arena.world, "Chief", 600, 100),
             *far = place(arena.world, "Chief", 100, 450);
    go_to(player, "shop/bomb", 0);
    tap(player, "Input.Use");
    assert_true(match->score == 70 && health_of(far) - health_of(near) == 40);
    arena_close(&arena);
}

static void take_the_stairs(Player *player, const char *to) {
    TrpWorld *world = trp_world(player);
    trp_set_position(trp_pawn_of(player),
                     trp_position(trp_cast(TrpActor, trp_find(world, "stairs"))));
    play_frames(world, 2);
    assert_string_equal(trp_scene_path(trp_scene_current(world)), to);
}

TEST(each_level_waits_as_it_was_left) {
    Arena arena;
    Player *player = open_quiet(&arena);
    TrpWorld *world = arena.world;
    TrpPawn *hero = trp_pawn_of(player);
    trp_destroy(trp_find(world, "level/o2"));
    trp_set_attribute(hero, "health", 90);
    take_the_stairs(player, "cellar.scene");
    assert_null(trp_player_controller(world, 1));
    assert_float_equal(trp_position(hero).x, 260, 0);
    assert_float_equal(health_of(trp_up(TrpActor, hero)), 90, 0);
    trp_set_position(hero, trp_world_position(trp_cast(TrpActor, trp_find(world, "level/o5"))));
    play_frames(world, 1);
    int score = trp_first(Match, world)->score;
    assert_true(score > 0);

    take_the_stairs(player, "main.scene");
    assert_null(trp_find(world, "level/o2"));
    assert_non_null(trp_find(world, "level/o5"));
    take_the_stairs(player, "cellar.scene");
    assert_null(trp_find(world, "level/o5"));
    assert_non_null(trp_find(world, "level/o6"));
    assert_int_equal(trp_first(Match, world)->score, score);
    arena_close(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hovering_highlights_enemies_of_c_and_of_graphs_and_nothing_else),
        cmocka_unit_test(a_weakness_doubles_the_damage_and_fire_burns_and_frost_slows),
        cmocka_unit_test(the_hero_slides_along_a_wall_and_enemies_stay_behind_theirs),
        cmocka_unit_test(only_the_key_opens_the_way_to_the_crown),
        cmocka_unit_test(a_wisp_stings_once_and_a_potion_heals_no_further_than_full),
        cmocka_unit_test(a_hero_who_does_nothing_falls),
        cmocka_unit_test(the_menu_runs_while_the_level_stands_still),
        cmocka_unit_test(the_lever_starts_and_stops_the_platform_which_carries_the_hero),
        cmocka_unit_test(each_item_in_the_shop_has_its_price_its_stock_and_its_own_effect),
        cmocka_unit_test(each_level_waits_as_it_was_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
