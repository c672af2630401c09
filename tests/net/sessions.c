/* Joining, leaving, travel, and what a session does when its world is loaded or rolled back. */
#include "party.h"

#include <string.h>

static void assert_ready(const Seat *client) {
    TrpPawn *pawn = trp_player_pawn(client->world, 0);
    assert_true(trp_feature_reached(pawn, "PawnExtension",
                                    trp_tag(client->world, TRP_INIT_GAMEPLAY_READY)));
    assert_int_equal(trp_report_stalls(client->world), 0);
}

static void assert_dropped(Party *party, const Seat *client, const char *words) {
    assert_int_equal(trp_net_status(client->world).state, TRP_NET_DROPPED);
    assert_contains(trp_net_status(client->world).reason, words);
    assert_warned(&party->client_probe, TRP_PEER_DROPPED, words);
}

TEST(joining_gives_a_controller_and_a_pawn_and_leaving_takes_them) {
    static Party party;
    party_open(&party, bad_line);
    party_host(&party, USUAL);
    Seat *client = party_join(&party, (TrpJoinOptions){0}),
         *other = party_join(&party, (TrpJoinOptions){0});
    assert_int_equal(trp_net_status(client->world).state, TRP_NET_JOINING);
    assert_int_equal(trp_report_stalls(client->world), 1);
    assert_warned(&party.client_probe, TRP_STALLED, "waits for the server to let it in");
    party_settle(&party);
    party_play(&party, 1);
    assert_journal(&party.server, "joined; joined; ");
    assert_journal(client, "joined; ");
    assert_true(trp_has_authority(party.server.world) && !trp_has_authority(client->world));
    assert_null(trp_player_controller(client->world, 1));
    assert_ready(client);
    assert_mirrored(&party, client);

    TrpPawnRef pawn = party_controller(&party, client)->super.pawn;
    trp_net_leave(client->world);
    party_play(&party, 10);
    party_settle(&party);
    assert_journal(&party.server, "left: it has left; ");
    assert_true(trp_has_authority(client->world) && !trp_get(party.server.world, pawn));
    assert_int_equal(trp_net_status(party.server.world).clients, 1);
    assert_mirrored(&party, other);

    trp_net_leave(party.server.world);
    party_play(&party, 10);
    assert_dropped(&party, other, "the server has stopped");
    assert_journal(other, "joined; disconnected: the server has stopped; ");
    party_stop(&party);
}

TEST(a_dedicated_server_hands_out_the_levels_own_player) {
    static Party party;
    party_start(&party, CLEAN, (TrpHostOptions){.is_dedicated = true}, 2);
    party_play(&party, 1);
    assert_ptr_equal(trp_player_pawn(party.clients[0].world, 0),
                     find_in(TrpPawn, party.clients, "hero"));
    assert_null(trp_find(party.clients[1].world, "host"));
    assert_ready(&party.clients[0]);
    assert_ready(&party.clients[1]);
    party_stop(&party);
}

static const char *admit(void *user, const char *key) {
    (void)user;
    return strcmp(key, "friend") == 0 ? NULL : "you are not\non the list";
}

TEST(a_client_is_refused_or_kicked_with_the_reason) {
    static Party party;
    party_start(&party, bad_line, (TrpHostOptions){.max_players = 1, .admit = admit}, 0);
    Seat *stranger = party_join(&party, (TrpJoinOptions){0});
    party_settle(&party);
    assert_dropped(&party, stranger, "you are not?on the list");
    assert_warned(&party.server_probe, TRP_PEER_DROPPED, "client 1 is dropped: you are not");

    Seat *friend = party_join(&party, (TrpJoinOptions){.key = "friend"});
    party_settle(&party);
    trp_net_kick(party_controller(&party, friend), "too loud");
    party_play(&party, 10);
    assert_dropped(&party, friend, "too loud");
    assert_journal(&party.server, "joined; left: too loud; ");
    party_stop(&party);

    party_start(&party, CLEAN, (TrpHostOptions){.max_players = 1}, 2);
    assert_dropped(&party, &party.clients[1], "the server is full");
    assert_warned(&party.server_probe, TRP_PEER_DROPPED, "full");
    party_stop(&party);
}

#define CRATE(members) "<prefab name='Crate' replicated='true'>" members "</prefab>"
#define GOLD(more) "<var name='gold' replicated='true' " more "/>"
#define GEMS "<var name='gems' type='int' replicated='true'/>"

TEST(builds_that_differ_are_refused_with_the_difference_named) {
    static const char *const cases[][3] = {
        {CRATE(""), "<prefab name='Crate'/>", "the server has Crate, and the client does not"},
        {CRATE(""), CRATE(GOLD("type='int'")),
         "the client has Crate.gold, and the server does not"},
        {CRATE(GOLD("type='int'")), CRATE(GOLD("type='float'")),
         "Crate.gold is int, starting as '0' on the server, and float, starting as '0' on the "
         "client"},
        {CRATE(GOLD("type='int' value='2'")), CRATE(GOLD("type='int'")),
         "starting as '2' on the server"},
        {CRATE(GOLD("type='float' precision='0.5'")), CRATE(GOLD("type='float'")),
         "in steps of 0.5"},
        {CRATE(GOLD("type='int'") GEMS), CRATE(GEMS GOLD("type='int'")),
         "Crate.gold is declared in another order"},
        {CRATE("<event name='open' runs_on='server'/>"),
         CRATE("<event name='open' runs_on='owner'/>"),
         "Crate.open() is run on server with () on the server, and run on owner"},
    };
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        static Party party;
        party_open(&party, CLEAN);
        assert_true(trp_project_add(party.server_registry,
                                    &(TrpSource){"Crate.prefab", cases[i][0], 0}, 1));
        assert_true(trp_project_add(party.client_registry,
                                    &(TrpSource){"Crate.prefab", cases[i][1], 0}, 1));
        party_host(&party, USUAL);
        Seat *client = party_join(&party, (TrpJoinOptions){0});
        party_settle(&party);
        assert_dropped(&party, client, cases[i][2]);
        assert_warned(&party.server_probe, TRP_PEER_DROPPED, cases[i][2]);
        assert_journal(&party.server, "");
        party_stop(&party);
    }
}

TEST(a_player_with_a_key_comes_back_to_the_same_pawn) {
    static Party party;
    party_start(&party, CLEAN, (TrpHostOptions){.timeout = 1, .reconnect_seconds = 2}, 0);
    TrpJoinOptions options = {.key = "secret", .timeout = 1};
    Seat *client = party_join(&party, options);
    party_settle(&party);
    TrpPlayerController *controller = party_controller(&party, client);
    Walker *pawn = must_be(Walker, trp_pawn_of(controller));
    pawn->serial = 77;
    trp_press_input(trp_player_controller(client->world, 0), trp_tag(client->world, "Input.Move"));
    party_play(&party, 10);
    trp_link_change(party.link, &(TrpLinkOptions){.loss = 1});
    party_play(&party, 80);
    assert_contains(trp_buffer_text(&client->notes.journal), "disconnected");
    assert_int_equal(controller->super.held_actions.count, 0);
    probe_clear(&party.client_probe);
    probe_clear(&party.server_probe);

    trp_link_change(party.link, NULL);
    assert_true(trp_net_join(client->world, trp_link_client(party.link), &options));
    party_settle(&party);
    assert_int_equal(must_be(Walker, trp_player_pawn(client->world, 0))->serial, 77);
    assert_mirrored(&party, client);

    /* Even before the server has missed the first connection. */
    Seat *second = party_join(&party, options);
    party_settle(&party);
    assert_dropped(&party, client, "joined again from elsewhere");
    assert_ptr_equal(party_controller(&party, second), controller);
    second->is_frozen = true;
    party_play(&party, 170);
    assert_journal(&party.server, "joined; ");
    party_play(&party, 30);
    assert_journal(&party.server, "left: it has timed out; ");
    assert_warned(&party.server_probe, TRP_PEER_DROPPED, "timed out");
    party_stop(&party);
}

TEST(clients_follow_travel_and_keep_their_pawns) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    Seat *client = party.clients;
    TrpPawnRef pawn = trp_ref(TrpPawn, trp_player_pawn(client->world, 0));
    find_in(Thing, &party.server, "well")->count = 40;
    trp_destroy(trp_find(party.server.world, "moss"));
    trp_travel(party.server.world, "cave.scene", NULL);
    party_play(&party, 1);
    Seat *late = party_join(&party, (TrpJoinOptions){0});
    party_settle(&party);
    assert_string_equal(trp_scene_path(trp_scene_current(client->world)), "cave.scene");
    assert_ptr_equal(trp_scene_of(trp_get(client->world, pawn)), trp_scene_current(client->world));
    assert_null(trp_scene_next(client->world, trp_scene_next(client->world, NULL)));
    assert_journal(client, "came from meadow.scene; ");
    assert_mirrored(&party, client);
    assert_mirrored(&party, late);

    trp_travel(party.server.world, "meadow.scene", NULL);
    party_play(&party, 1);
    party_settle(&party);
    assert_int_equal(find_in(Thing, late, "well")->count, 40);
    assert_null(trp_find(late->world, "moss"));
    assert_mirrored(&party, client);
    assert_mirrored(&party, late);

    trp_travel(party.server.world, "meadow.scene", &(TrpTravelOptions){.new_game = true});
    party_play(&party, 2);
    party_settle(&party);
    party_play(&party, 1);
    assert_ready(client);
    assert_mirrored(&party, client);
    party_stop(&party);
}

TEST(clients_follow_a_rollback_and_a_reload) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    TrpSnapshot *snapshot = trp_snapshot_create(party.server.world);
    trp_destroy(trp_find(party.server.world, "cart"));
    spawn_in(Thing, &party.server, "Thing")->serial = 1;
    find_in(Thing, &party.server, "well")->count = 9;
    party_settle(&party);
    trp_snapshot_restore(snapshot);
    trp_snapshot_destroy(snapshot);
    spawn_in(Thing, &party.server, "Thing")->serial = 2;
    party_settle(&party);
    assert_mirrored(&party, party.clients);

    /* A variable that is not replicated moves those that are. */
    TrpSource chest = {
        TESTS_FOLDER "/net/project/Chest.prefab",
        "<prefab name='Chest' replicated='true'><var name='lid' type='vec4'/>"
        "<var name='gold' type='int' value='5' replicated='true'/>"
        "<event name='open' runs_on='server'/><event name='creak' runs_on='everyone'/>"
        "</prefab>",
        0};
    assert_true(trp_project_reload_sources(party.server_registry, &chest, 1));
    assert_true(trp_project_reload_sources(party.client_registry, &chest, 1));
    trp_set(trp_find(party.server.world, "chest"), "gold", int, 6);
    party_settle(&party);
    assert_mirrored(&party, party.clients);

    chest.bytes = "<prefab name='Chest' replicated='true'/>";
    assert_true(trp_project_reload_sources(party.server_registry, &chest, 1));
    probe_clear(&party.server_probe);
    party_play(&party, 3);
    assert_dropped(&party, party.clients, "a reload has changed the replicated classes");
    assert_true(trp_project_reload_sources(party.client_registry, &chest, 1));
    probe_clear(&party.client_probe);
    assert_true(trp_net_join(party.clients->world, trp_link_client(party.link), NULL));
    party_settle(&party);
    assert_mirrored(&party, party.clients);
    party_stop(&party);
}

TEST(a_listener_may_end_the_session) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 0);
    find_in(Referee, &party.server, "referee")->leaves_at_once = true;
    Seat *client = party_join(&party, (TrpJoinOptions){0});
    party_play(&party, 10);
    assert_int_equal(trp_net_status(party.server.world).state, TRP_NET_OFFLINE);
    assert_journal(&party.server, "joined; left: the server has stopped; ");
    assert_dropped(&party, client, "the server has stopped");
    party_stop(&party);
}

/* Each allocation of a short session fails in turn, on one side or the other. */
TEST(running_out_of_memory_ends_the_session_and_leaks_nothing) {
    static Party party;
    party_open(&party, CLEAN);
    for (int side = 0; side < 2; side++) {
        Probe *probe = side ? &party.client_probe : &party.server_probe;
        bool has_failed = true;
        for (size_t nth = 1; has_failed; nth += 1 + nth / 40) {
            TrpLink *link = trp_link_create(NULL);
            Notes notes = {0};
            TrpWorld *server = create_world(party.server_registry, &notes);
            TrpWorld *client = create_world(party.client_registry, &notes);
            trp_scene_open(server, "meadow.scene");
            trp_clone(trp_find(server, "cart"), NULL);
            /* Once with no failure, so that the registries have baked all that they will. */
            probe->fail_at = nth > 1 ? probe->allocations + nth - 1 : 0;
            trp_net_host(server, trp_link_server(link), NULL);
            trp_net_join(client, trp_link_client(link), NULL);
            for (int frame = 0; frame < 12; frame++) {
                trp_set(trp_find(server, "well"), "count", int, frame);
                trp_world_tick(server, 0.1f);
                trp_world_tick(client, 0.1f);
            }
            has_failed = probe->allocations >= probe->fail_at;
            if (has_failed && nth > 1 && trp_read(int, trp_find(client, "well"), "count") != 11) {
                assert_reported(probe, TRP_OUT_OF_MEMORY);
            }
            probe->fail_at = 0;
            trp_world_destroy(server);
            trp_world_destroy(client);
            trp_link_destroy(link);
            trp_buffer_free(&notes.journal);
            probe_clear(&party.server_probe);
            probe_clear(&party.client_probe);
        }
    }
    party_stop(&party);
}

int run_session_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(joining_gives_a_controller_and_a_pawn_and_leaving_takes_them),
        cmocka_unit_test(a_dedicated_server_hands_out_the_levels_own_player),
        cmocka_unit_test(a_client_is_refused_or_kicked_with_the_reason),
        cmocka_unit_test(builds_that_differ_are_refused_with_the_difference_named),
        cmocka_unit_test(a_player_with_a_key_comes_back_to_the_same_pawn),
        cmocka_unit_test(clients_follow_travel_and_keep_their_pawns),
        cmocka_unit_test(clients_follow_a_rollback_and_a_reload),
        cmocka_unit_test(a_listener_may_end_the_session),
        cmocka_unit_test(running_out_of_memory_ends_the_session_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
