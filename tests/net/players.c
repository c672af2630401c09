/* What becomes of a player across a save, a silence and the end of a session. */
#include "party.h"

#include <string.h>
#include <troupe/binary_save.h>
#include <troupe/time_scale.h>

static Walker *pawn_of(const Seat *seat) {
    return must_be(Walker, trp_player_pawn(seat->world, 0));
}

static Walker *servers_pawn(const Party *party, const Seat *client) {
    return must_be(Walker, trp_pawn_of(party_controller(party, client)));
}

static void hold_move(const Seat *seat, float x) {
    trp_set_input(trp_player_controller(seat->world, 0), trp_tag(seat->world, "Input.Move"),
                  trp_vec3(x, 0, 0));
}

static Seat *join_as(Party *party, const char *key) {
    Seat *client = party_join(party, (TrpJoinOptions){.key = key});
    party_settle(party);
    return client;
}

static int count_walkers(const Seat *seat) {
    int count = 0;
    TRP_EACH (Walker, walker, seat->world) {
        count++;
    }
    return count;
}

/* Everything stops, and the server starts again from a save. */
static void restart(Party *party, bool is_binary, TrpHostOptions options) {
    TrpBuffer save = {0};
    assert_true(is_binary ? trp_world_save_bytes(party->server.world, &save, NULL, 0)
                          : trp_world_save_text(party->server.world, &save));
    party_leave(party);
    party->link = trp_link_create(NULL);
    party->server.world = trp_world_load_source(
        party->server_registry, (TrpSource){"server.save", save.data, save.length},
        &(TrpWorldOptions){.print = note_line, .user = &party->server.notes});
    trp_buffer_free(&save);
    party_host(party, options);
}

TEST(a_servers_save_keeps_each_player_for_its_key) {
    static const char odd_key[] = "b\xff\x01<";
    for (int variant = 0; variant < 4; variant++) {
        static Party party;
        TrpHostOptions options = {.is_dedicated = variant & 1, .reconnect_seconds = 0.1f};
        int local = !options.is_dedicated;
        party_start(&party, CLEAN, options, 0);
        Seat *ann = join_as(&party, "ann");
        servers_pawn(&party, ann)->serial = 11;
        servers_pawn(&party, join_as(&party, odd_key))->serial = 22;
        join_as(&party, NULL);
        hold_move(ann, 1);
        party_play(&party, 10);
        float walked = servers_pawn(&party, ann)->walked;
        assert_true(walked > 0);

        restart(&party, variant & 2, options);
        party_play(&party, 20);
        assert_journal(&party.server, "left: it has no key to come back with; ");
        assert_int_equal(count_walkers(&party.server), local + 2);
        restart(&party, variant & 2, options); /* before anyone has come back */
        assert_int_equal(pawn_of(join_as(&party, "an"))->serial, 0);
        assert_int_equal(pawn_of(join_as(&party, odd_key))->serial, 22);
        ann = join_as(&party, "ann");
        assert_int_equal(pawn_of(ann)->serial, 11);
        assert_true(pawn_of(ann)->walked == walked);
        assert_int_equal(count_walkers(&party.server), local + 3);
        assert_mirrored(&party, ann);

        TrpBuffer seen = {0};
        assert_true(trp_world_save_text(party.clients[0].world, &seen));
        assert_null(strstr(trp_buffer_text(&seen), "616e6e"));
        assert_true(trp_world_save_text(party.server.world, &seen));
        assert_non_null(strstr(trp_buffer_text(&seen), "616e6e"));
        trp_buffer_free(&seen);
        party_stop(&party);
    }
}

TEST(a_rollback_brings_back_a_player_for_its_key) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 0);
    Seat *ann = join_as(&party, "ann");
    servers_pawn(&party, ann)->serial = 11;
    TrpSnapshot *snapshot = trp_snapshot_create(party.server.world);
    trp_net_kick(party_controller(&party, ann), NULL);
    party_settle(&party);
    assert_warned(&party.client_probe, TRP_PEER_DROPPED, "kicked");
    assert_true(trp_snapshot_restore(snapshot));
    trp_snapshot_destroy(snapshot);
    assert_int_equal(pawn_of(join_as(&party, "ann"))->serial, 11);
    party_stop(&party);
}

TEST(a_player_with_a_key_may_leave_and_come_back_for_a_while) {
    static Party party;
    party_start(&party, CLEAN, (TrpHostOptions){.reconnect_seconds = 1}, 0);
    Seat *ann = join_as(&party, "ann");
    servers_pawn(&party, ann)->serial = 11;
    trp_net_leave(ann->world);
    party_play(&party, 20);
    ann = join_as(&party, "ann");
    assert_int_equal(pawn_of(ann)->serial, 11);
    trp_net_leave(ann->world);
    party_play(&party, 70);
    assert_journal(&party.server, "joined; left: it has left; ");
    assert_int_equal(count_walkers(&party.server), 1);
    party_stop(&party);
}

static void run_server_and(Party *party, void (*run)(TrpWorld *world, float dt), int frames) {
    party->clients->is_frozen = true;
    while (frames--) {
        party_play(party, 1);
        run(party->clients->world, 1.0f / FRAMES_A_SECOND);
    }
    party->clients->is_frozen = false;
}

TEST(a_pawn_does_not_run_on_while_its_client_stands_still) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    Walker *pawn = servers_pawn(&party, party.clients);
    hold_move(party.clients, 1);
    party_play(&party, 30);
    run_server_and(&party, trp_net_exchange, 120);
    assert_int_equal(trp_controller_of(pawn)->held_actions.count, 1);
    hold_move(party.clients, 0);
    party_play(&party, 30);
    assert_float_equal(pawn->walked, 2, 0.01);
    party_stop(&party);
}

TEST(an_outage_lets_go_of_the_input_and_leaves_no_lag) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    Walker *pawn = servers_pawn(&party, party.clients);
    hold_move(party.clients, 1);
    party_play(&party, 30);
    trp_link_change(party.link, &(TrpLinkOptions){.loss = 1});
    party_play(&party, 120);
    assert_true(pawn->walked < 2.1f);
    assert_int_equal(trp_controller_of(pawn)->held_actions.count, 0);
    trp_link_change(party.link, NULL);
    party_play(&party, 10);
    assert_int_equal(trp_controller_of(pawn)->held_actions.count, 1);
    trp_press_input(trp_player_controller(party.clients->world, 0), trp_tag(pawn, "Input.Fire"));
    party_play(&party, 4);
    assert_int_equal(pawn->shots, 1);
    party_stop(&party);
}

TEST(a_client_settles_in_play_once_its_pawn_rests) {
    static Party party;
    party_start(&party, (TrpLinkOptions){.latency = 0.05}, USUAL, 1);
    hold_move(party.clients, 1);
    for (int frame = 0; frame < 30; frame++) {
        party_play(&party, 1);
        assert_false(trp_net_status(party.clients->world).is_settled);
    }
    hold_move(party.clients, 0);
    party_play(&party, 20);
    for (int frame = 0; frame < 30; frame++) {
        party_play(&party, 1);
        assert_true(trp_net_status(party.clients->world).is_settled);
    }
    assert_mirrored(&party, party.clients);
    party_stop(&party);
}

TEST(a_slowed_or_paused_pawn_is_predicted_at_its_own_pace) {
    static Party party;
    party_start(&party, (TrpLinkOptions){.latency = 0.05}, USUAL, 1);
    hold_move(party.clients, 1);
    for (int halves = 2; halves-- > 0;) {
        float scale = 0.5f * (float)halves;
        trp_set_time_scale(trp_parent(servers_pawn(&party, party.clients)), scale);
        party_play(&party, 20);
        for (int frame = 0; frame < 20; frame++) {
            float before = trp_position(pawn_of(party.clients)).x;
            party_play(&party, 1);
            float moved = trp_position(pawn_of(party.clients)).x - before;
            assert_float_equal(moved, 4 * scale / FRAMES_A_SECOND, 1e-4);
        }
    }
    party_stop(&party);
}

/* From rest and on the move, and either slowly or so fast that each send is as long as a jump. */
TEST(a_teleport_is_shown_as_a_jump_and_fast_motion_is_not) {
    static const float strides[] = {0, 0.1f, 2};
    for (size_t i = 0; i < TRP_COUNT(strides); i++) {
        static Party party;
        party_start(&party, (TrpLinkOptions){.latency = 0.05}, USUAL, 1);
        Thing *well = find_in(Thing, &party.server, "well"), *shown = twin_in(party.clients, well);
        int jumps = 0;
        for (int frame = 0; frame < 70; frame++) {
            TrpVec3 before = trp_position(shown);
            trp_set_position(well, trp_vec3(strides[i] * (float)frame, frame < 40 ? 0 : 100, 0));
            party_play(&party, 1);
            TrpVec3 after = trp_position(shown);
            assert_true(after.y == 0 || after.y == 100);
            jumps += after.y != before.y;
            if (frame > 20 && frame < 40) {
                assert_float_equal(after.x - before.x, strides[i], strides[i] / 4);
            }
        }
        assert_int_equal(jumps, 1);
        party_stop(&party);
    }
}

TEST(what_a_client_cannot_do_gives_false) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    Thing *well = find_in(Thing, party.clients, "well");
    assert_false(trp_travel(well, "cave.scene", NULL));
    assert_false(trp_net_call(well, "order"));
    assert_warned(&party.client_probe, TRP_FORBIDDEN, "is not sent");
    trp_net_set_owner(find_in(Thing, &party.server, "well"),
                      party_controller(&party, party.clients));
    party_settle(&party);
    assert_false(trp_net_call(well, "order", TRP_VALUE("number", int, 1001)));
    assert_warned(&party.client_probe, TRP_BAD_VALUE, "is not sent");
    assert_true(trp_net_call(well, "order", TRP_VALUE("number", int, 1000)));
    trp_net_kick(party_controller(&party, party.clients), NULL);
    party_settle(&party);
    assert_warned(&party.client_probe, TRP_PEER_DROPPED, "kicked");
    assert_false(trp_net_call(well, "order"));
    party_stop(&party);
}

static TrpGameplayEffectClass effect_named(const void *object, const char *name) {
    return trp_class_named(TrpGameplayEffect, (const TrpObject *)object, name);
}

/* The server's clock is well ahead of the client's. One that is dropped has to leave too. */
TEST(effects_and_cooldowns_carry_on_after_a_client_leaves) {
    for (int is_dropped = 0; is_dropped < 2; is_dropped++) {
        static Party party;
        party_start(&party, CLEAN, USUAL, 0);
        trp_world_tick(party.server.world, 100);
        Seat *client = join_as(&party, NULL);
        party_play(&party, 2);
        Walker *pawn = pawn_of(client), *original = servers_pawn(&party, client);
        TrpTag hasted = trp_tag(pawn, "Status.Hasted");
        assert_true(trp_activate_ability(trp_component(TrpGameplayAbility, original)));
        trp_apply_effect(original, effect_named(original, "Poison"));
        party_play(&party, 36);
        assert_true(pawn->health.current == 98);
        if (is_dropped) {
            trp_net_leave(party.server.world);
            party_play(&party, 1);
            assert_warned(&party.client_probe, TRP_PEER_DROPPED, "stopped");
        }
        trp_net_leave(client->world);

        TrpGameplayAbility *dash = trp_component(TrpGameplayAbility, pawn);
        assert_float_equal(trp_cooldown_remaining(dash), 2.4, 0.1);
        party_play(&party, 74);
        assert_true(pawn->health.current == 96 && pawn->speed.current == 6);
        assert_true(trp_has_tag(pawn, hasted));
        party_play(&party, 20);
        assert_true(pawn->speed.current == 4 && !trp_has_tag(pawn, hasted));
        assert_false(trp_activate_ability(dash));
        party_play(&party, 60);
        assert_true(trp_activate_ability(dash) && trp_has_tag(pawn, hasted));
        party_stop(&party);
    }
}

TEST(what_lies_below_a_plain_actor_follows_when_that_is_moved) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    TrpActor *rock = find_in(TrpActor, &party.server, "rock");
    TrpActor *sack = spawn_in(TrpActor, &party.server, "Actor");
    Thing *coin = trp_spawn(sack, trp_class(Thing, sack), sack);
    trp_attach(sack, find_in(TrpActor, &party.server, "host"));
    party_settle(&party);
    assert_null(twin_in(party.clients, coin));
    trp_attach(sack, NULL);
    party_settle(&party);
    assert_non_null(twin_in(party.clients, coin));

    Thing *moss = find_in(Thing, &party.server, "moss"), *shown = twin_in(party.clients, moss);
    moss->secret = 8;
    trp_attach(rock, servers_pawn(&party, party.clients));
    party_settle(&party);
    assert_int_equal(shown->secret, 8);
    trp_attach(rock, NULL);
    party_settle(&party);
    assert_int_equal(shown->secret, 0);
    party_stop(&party);
}

static bool owns(const Seat *client, const char *address) {
    return trp_net_is_local(find_in(Thing, client, address));
}

TEST(an_owner_survives_a_save_a_rollback_a_reload_travel_and_a_clone) {
    for (int is_binary = 0; is_binary < 2; is_binary++) {
        static Party party;
        party_start(&party, CLEAN, USUAL, 0);
        Seat *ann = join_as(&party, "ann");
        Thing *well = find_in(Thing, &party.server, "well");
        well->secret = 7;
        assert_true(trp_net_set_owner(well, party_controller(&party, ann)));
        restart(&party, is_binary, USUAL);
        Seat *bob = join_as(&party, "bob");
        ann = join_as(&party, "ann");
        assert_true(owns(ann, "well") && !owns(bob, "well"));
        assert_int_equal(find_in(Thing, ann, "well")->secret, 7);

        TrpWorld *world = party.server.world;
        TrpSnapshot *snapshot = trp_snapshot_create(world);
        trp_net_set_owner(find_in(Thing, &party.server, "well"), NULL);
        trp_net_set_owner(find_in(Thing, &party.server, "moss"), party_controller(&party, bob));
        party_settle(&party);
        assert_true(!owns(ann, "well") && owns(bob, "moss"));
        assert_true(trp_snapshot_restore(snapshot));
        trp_snapshot_destroy(snapshot);
        party_settle(&party);
        assert_true(owns(ann, "well") && !owns(bob, "moss"));

        TrpSource sign = {TESTS_FOLDER "/net/project/Sign.prefab",
                          "<prefab name='Sign'><var name='points_at' type='ref:Actor'/>"
                          "<var name='height' type='int'/></prefab>",
                          0};
        assert_true(trp_project_reload_sources(party.server_registry, &sign, 1));
        assert_true(trp_project_reload_sources(party.client_registry, &sign, 1));
        for (int i = 0; i < 2; i++) {
            party_settle(&party);
            assert_true(i || owns(ann, "well"));
            trp_travel(world, i ? "meadow.scene" : "cave.scene", NULL);
            party_play(&party, 1);
        }
        Thing *copy = trp_clone(find_in(Thing, &party.server, "well"), NULL);
        party_settle(&party);
        assert_true(owns(ann, "well") && trp_net_is_local((Thing *)twin_in(ann, copy)));
        assert_false(owns(bob, "well"));
        party_stop(&party);
    }
}

TEST(a_saved_server_that_everyone_has_left_starts_a_player_as_it_would_have) {
    for (int is_binary = 0; is_binary < 2; is_binary++) {
        static Party party;
        TrpHostOptions options = {.is_dedicated = true};
        party_start(&party, CLEAN, options, 1);
        trp_net_leave(party.clients->world);
        party_play(&party, 4);
        trp_travel(party.server.world, "meadow.scene", &(TrpTravelOptions){.spot = "rock"});
        party_play(&party, 1);
        assert_null(trp_player_pawn(party.server.world, 0));
        restart(&party, is_binary, options);
        trp_net_leave(party.server.world); /* to host with no `pawn_class` */
        assert_true(trp_net_host(party.server.world, trp_link_server(party.link), &options));
        assert_true(trp_world_position(pawn_of(join_as(&party, NULL))).x == 3);
        party_stop(&party);
    }
}

/* In every frame, and too short to be taken for jumps. One goes by its place in the world. */
TEST(a_marked_teleport_is_never_shown_as_motion) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    TrpActor *sack = spawn_in(TrpActor, &party.server, "Actor");
    Thing *well = find_in(Thing, &party.server, "well");
    Thing *coin = trp_spawn(sack, trp_class(Thing, sack), sack);
    trp_net_set_owner(well, party_controller(&party, party.clients));
    party_settle(&party);
    const Thing *shown[] = {twin_in(party.clients, well), twin_in(party.clients, coin)};
    int between = 0;
    for (int frame = 0; frame < 120; frame++) {
        for (int i = 0; i < 2; i++) {
            TrpActor *moved = i ? sack : &well->super;
            trp_set_position(moved, trp_vec3(0.25f * (float)frame, 0, 0));
            trp_net_mark_teleport(frame < 80 ? moved : NULL);
        }
        party_play(&party, 1);
        for (int i = 0; i < 2; i++) {
            between += fmodf(trp_position(shown[i]).x, 0.25f) != 0;
        }
        assert_true(frame > 80 || !between);
        assert_true(trp_net_is_local(shown[0]));
    }
    assert_true(between > 20);
    party_settle(&party);
    assert_true(trp_position(shown[0]).x == 29.75f && trp_position(shown[1]).x == 29.75f);
    party_stop(&party);
}

int run_player_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_servers_save_keeps_each_player_for_its_key),
        cmocka_unit_test(a_rollback_brings_back_a_player_for_its_key),
        cmocka_unit_test(a_player_with_a_key_may_leave_and_come_back_for_a_while),
        cmocka_unit_test(a_pawn_does_not_run_on_while_its_client_stands_still),
        cmocka_unit_test(an_outage_lets_go_of_the_input_and_leaves_no_lag),
        cmocka_unit_test(a_client_settles_in_play_once_its_pawn_rests),
        cmocka_unit_test(a_slowed_or_paused_pawn_is_predicted_at_its_own_pace),
        cmocka_unit_test(a_teleport_is_shown_as_a_jump_and_fast_motion_is_not),
        cmocka_unit_test(what_a_client_cannot_do_gives_false),
        cmocka_unit_test(effects_and_cooldowns_carry_on_after_a_client_leaves),
        cmocka_unit_test(what_lies_below_a_plain_actor_follows_when_that_is_moved),
        cmocka_unit_test(an_owner_survives_a_save_a_rollback_a_reload_travel_and_a_clone),
        cmocka_unit_test(a_saved_server_that_everyone_has_left_starts_a_player_as_it_would_have),
        cmocka_unit_test(a_marked_teleport_is_never_shown_as_motion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
