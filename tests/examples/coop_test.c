/* The arena for two: over a simulated link, and as two processes over ENet. */
#include "coop/stride.h"
#include "playing.h"

#include <stdio.h>
#include <string.h>

#define COOP_PROGRAM BUILD_FOLDER "/examples/arena/arena_coop"

typedef struct Coop {
    Arena arena; /* the host's */
    TrpWorld *guest;
    TrpLink *link;
} Coop;

static void play_both(const Coop *coop, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        play_frames(coop->arena.world, 1);
        play_frames(coop->guest, 1);
        trp_link_advance(coop->link, STEP_SECONDS);
    }
}

static void coop_start(Coop *coop) {
    coop->guest = trp_world_create(coop->arena.registry, &coop->arena.options);
    coop->link = trp_link_create(&(TrpLinkOptions){.seed = 1, .loss = 0.2f, .latency = 0.05});
    assert_true(predict_heroes(coop->arena.world) && predict_heroes(coop->guest));
    assert_true(trp_net_host(coop->arena.world, trp_link_server(coop->link), NULL));
    assert_true(trp_net_join(coop->guest, trp_link_client(coop->link), NULL));
}

static void coop_open(Coop *coop) {
    arena_open(&coop->arena);
    coop_start(coop);
}

static void coop_close(Coop *coop) {
    assert_int_equal(trp_net_status(coop->guest).state, TRP_NET_JOINED);
    assert_int_equal(trp_report_stalls(coop->guest), 0);
    trp_world_destroy(coop->guest);
    trp_link_destroy(coop->link);
    arena_close(&coop->arena);
}

static float health_of(const TrpPawn *hero) {
    return trp_component(Health, hero)->health.current;
}

TEST(two_scripts_win_the_match_over_a_poor_link) {
    Coop coop;
    coop_open(&coop);
    TrpWorld *host = coop.arena.world;
    const Match *match = trp_first(Match, host);
    for (int second = 0; second < 120 && match->result == RESULT_OPEN; second++) {
        play_both(&coop, 60);
    }
    play_both(&coop, 60);
    const Match *copy = trp_first(Match, coop.guest);
    assert_int_equal(copy->result, RESULT_WON);
    assert_int_equal(copy->score, match->score);
    assert_true(health_of(trp_player_pawn(coop.guest, 0)) == health_of(trp_player_pawn(host, 1)));
    coop_close(&coop);
}

static size_t count_projectiles(TrpWorld *world) {
    size_t count = 0;
    TRP_EACH (Projectile, each, world) {
        count++;
    }
    return count;
}

TEST(a_guest_walks_at_once_casts_on_the_server_and_follows_down_the_stairs) {
    Coop coop;
    coop_open(&coop);
    TrpWorld *host = coop.arena.world;
    take_over(host);
    while (!trp_player_controller(coop.guest, 0)) {
        assert_true(trp_world_time(host) < 5);
        play_both(&coop, 1);
    }
    Player *guest = take_over(coop.guest);
    player_send(guest, (Controls){0});
    play_both(&coop, 30);

    TrpPawn *here = trp_pawn_of(guest), *there = trp_player_pawn(host, 1);
    float start = trp_position(here).x;
    player_send(guest, (Controls){.walk = {1, 0, 0}, .shoot = true});
    play_both(&coop, 1);
    assert_true(trp_position(here).x > start && trp_position(there).x == start);
    play_both(&coop, 20);
    assert_true(count_projectiles(host) > 0 && count_projectiles(coop.guest) > 0);
    player_send(guest, (Controls){0});
    play_both(&coop, 30);
    assert_float_equal(trp_position(there).x, start + 21 * 170 * STEP_SECONDS, 0.1);
    assert_float_equal(trp_position(here).x, trp_position(there).x, 0.1);

    trp_set_position(there, trp_position(trp_cast(TrpActor, trp_find(host, "stairs"))));
    play_both(&coop, 90);
    assert_non_null(trp_scene_loaded(coop.guest, "cellar.scene"));
    assert_null(trp_scene_loaded(coop.guest, "main.scene"));
    assert_true(trp_features_reached(trp_player_pawn(coop.guest, 0),
                                     trp_tag(host, "InitState.GameplayReady"), NULL));
    coop_close(&coop);
}

static void assert_looks(TrpWorld *world, float degrees, bool has_charm) {
    assert_float_equal(trp_read(float, trp_find(world, "lever/handle"), "degrees"), degrees, 0.01);
    assert_int_equal(trp_enabled(trp_find(world, "shop/charm/ware")), has_charm);
    assert_true(trp_enabled(trp_find(world, "shop/elixir/ware")));
}

TEST(a_late_guest_sees_the_lever_pulled_and_the_stall_sold_out) {
    Coop coop;
    arena_open(&coop.arena);
    TrpWorld *host = coop.arena.world;
    assert_looks(host, -35, true);
    match_add_score(host, 200);
    assert_true(trp_net_call(trp_find(host, "lever"), "use"));
    assert_true(trp_net_call(trp_find(host, "shop/charm"), "use"));
    play_frames(host, 30);
    coop_start(&coop);
    play_both(&coop, 90);
    assert_looks(host, 35, false);
    assert_looks(coop.guest, 35, false);
    assert_true(trp_net_call(trp_find(host, "lever"), "use"));
    play_both(&coop, 60);
    assert_looks(coop.guest, -35, false);
    coop_close(&coop);
}

#ifdef WITH_ENET
static int points_in(const char *printed) {
    int points = 0;
    assert_contains(printed, "Wave 2\n");
    assert_contains(printed, "After ");
    assert_int_equal(sscanf(strstr(printed, "After "), "After %*d seconds: %d", &points), 1);
    return points;
}

/* Real timing makes each match another one, and the scripts do not win them all. */
TEST(two_processes_play_the_match_together_over_enet) {
    Scratch scratch = scratch_create();
    const char *host = run_command(
        &scratch, 0,
        "timeout 100 " COOP_PROGRAM " --host 0 --headless | { read -r _ _ address && "
        "timeout 100 " COOP_PROGRAM " --join $address --headless >guest 2>&1 && cat; } || "
        "{ cat guest; false; }");
    const char *guest = scratch_read(&scratch, "guest"), *victory = "The crown is yours";
    assert_true(points_in(guest) > 0 && points_in(host) > 0);
    if (strstr(host, victory)) {
        assert_contains(guest, victory);
        assert_int_equal(points_in(guest), points_in(host));
    }
    scratch_remove(&scratch);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_guest_walks_at_once_casts_on_the_server_and_follows_down_the_stairs),
        cmocka_unit_test(a_late_guest_sees_the_lever_pulled_and_the_stall_sold_out),
        cmocka_unit_test(two_scripts_win_the_match_over_a_poor_link),
#ifdef WITH_ENET
        cmocka_unit_test(two_processes_play_the_match_together_over_enet),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
