/* What a client finds when a call or an end comes: values, places and the objects that it names. */
#include "party.h"

#define AT(actor) TRP_VALUE("at", TrpActorRef, trp_ref(TrpActor, actor))

static Thing *spawn_numbered(Party *party, int serial) {
    Thing *thing = spawn_in(Thing, &party->server, "Thing");
    thing->serial = serial;
    return thing;
}

static void assert_all_heard(Party *party, const char *expected) {
    party_settle(party);
    assert_journal(&party->server, expected);
    assert_journal(party->clients, expected);
}

static void play_calls(uint64_t seed) {
    static Party party;
    TrpLinkOptions line = bad_line;
    line.seed = seed;
    party_start(&party, line, (TrpHostOptions){.bytes_per_second = 12000}, 1);
    Thing *bomb = spawn_numbered(&party, 1), *victim = spawn_numbered(&party, 2);
    party_settle(&party);

    bomb->count = 5;
    trp_net_call(bomb, "point", AT(victim));
    trp_destroy(victim);
    assert_all_heard(&party, "5 at 0 points to 2; ");

    for (int i = 0; i < 60; i++) { /* more than the budget of many sends */
        spawn_numbered(&party, 100 + i);
    }
    trp_net_call(bomb, "point", AT(spawn_numbered(&party, 3)));
    trp_net_call(bomb, "point", AT(victim = spawn_numbered(&party, 4)));
    trp_destroy(victim);
    assert_all_heard(&party, "5 at 0 points to 3; 5 at 0 points to 4; ");

    bomb->count = 9;
    trp_set_position(bomb, trp_vec3(0.5f, 0, 0));
    trp_net_call(bomb, "point", AT(bomb));
    trp_destroy(bomb);
    assert_all_heard(&party, "9 at 0.5 points to 1; ");
    party_stop(&party);
}

TEST(a_call_finds_its_actors_values_and_what_it_names) {
    play_each(play_calls, 3);
}

TEST(an_actor_ends_with_its_last_values) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    Thing *thing = spawn_numbered(&party, 1);
    party_settle(&party);
    party.clients->notes.tells_life = true;
    thing->count = 70000;
    trp_destroy(thing);
    party_settle(&party);
    assert_journal(party.clients, "ends with 70000; ");
    party.clients->notes.tells_life = false;
    party_stop(&party);
}

TEST(an_end_that_is_rolled_back_leaves_no_last_values) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    Thing *thing = spawn_numbered(&party, 1);
    party_settle(&party);
    thing->heading = 3;
    TrpSnapshot *snapshot = trp_snapshot_create(party.server.world);
    thing->count = 70000;
    trp_destroy(thing);
    assert_true(trp_snapshot_restore(snapshot));
    trp_snapshot_destroy(snapshot);
    party_settle(&party);
    assert_mirrored(&party, party.clients);
    party_stop(&party);
}

TEST(calls_go_out_before_a_farewell) {
    static Party party;
    party_start(&party, (TrpLinkOptions){.latency = 0.05}, USUAL, 3);
    Thing *well = find_in(Thing, &party.server, "well");
    trp_net_set_owner(well, party_controller(&party, party.clients));
    party_settle(&party);
    trp_net_call(find_in(Thing, party.clients, "well"), "order", TRP_VALUE("number", int, 1));
    trp_net_leave(party.clients->world);
    party_play(&party, 10);
    assert_contains(trp_buffer_text(&party.server.notes.journal), "order 1 ");

    trp_net_call(well, "announce", TRP_VALUE("number", int, 2));
    trp_net_kick(party_controller(&party, &party.clients[1]), "bye");
    party_play(&party, 10);
    trp_net_call(well, "announce", TRP_VALUE("number", int, 3));
    trp_net_leave(party.server.world);
    party_play(&party, 10);
    assert_journal(&party.clients[1], "2; disconnected: bye; ");
    assert_journal(&party.clients[2], "2; 3; disconnected: the server has stopped; ");
    probe_clear(&party.client_probe);
    party_stop(&party);
}

int run_order_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_finds_its_actors_values_and_what_it_names),
        cmocka_unit_test(an_actor_ends_with_its_last_values),
        cmocka_unit_test(an_end_that_is_rolled_back_leaves_no_last_values),
        cmocka_unit_test(calls_go_out_before_a_farewell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
