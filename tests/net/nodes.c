/* The module's nodes, in the graphs of Warden.prefab and Footsteps.prefab. */
#include "party.h"

static void call_with(TrpActor *warden, const char *event, const TrpPlayerController *player) {
    TrpPlayerControllerRef ref = trp_ref(TrpPlayerController, player);
    assert_true(trp_net_call(warden, event, TRP_VALUE("player", TrpPlayerControllerRef, ref)));
}

static void assert_reports(Seat *seat, const TrpActor *warden, const char *expected) {
    assert_true(trp_net_call((TrpActor *)twin_in(seat, warden), "report"));
    assert_journal(seat, expected);
}

TEST(a_graph_gives_an_owner_asks_who_that_is_and_kicks) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 2);
    TrpActor *warden = spawn_in(TrpActor, &party.server, "Warden");
    assert_reports(&party.server, warden, "ours; ");
    call_with(warden, "serve", party_controller(&party, party.clients));
    party_settle(&party);
    assert_reports(&party.server, warden, "theirs; ");
    assert_reports(&party.clients[0], warden, "ours; ");
    assert_reports(&party.clients[1], warden, "theirs; ");

    call_with(warden, "expel", party_controller(&party, party.clients));
    party_settle(&party);
    assert_warned(&party.client_probe, TRP_PEER_DROPPED, "the warden says so");
    assert_reports(&party.server, warden, "left: the warden says so; ours; ");
    party_stop(&party);
}

TEST(a_graph_tells_a_step_from_its_repeats) {
    static Party party;
    party_start(&party, (TrpLinkOptions){.latency = 0.05}, USUAL, 1);
    party_play(&party, 20);
    TrpPawn *pawn = trp_player_pawn(party.clients->world, 0);
    TrpObject *feet = trp_spawn(pawn, trp_class_named(TrpObject, pawn, "Footsteps"), pawn);
    party_play(&party, 4);
    assert_journal(party.clients, "step; step; step; step; ");
    assert_true(trp_read(bool, feet, "has_repeated"));
    party_stop(&party);
}

TEST(a_graph_marks_a_teleport) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    TrpActor *warden = spawn_in(TrpActor, &party.server, "Warden");
    party_settle(&party);
    const TrpActor *shown = twin_in(party.clients, warden);
    trp_net_call(warden, "hop");
    for (int frame = 0; frame < 20; frame++) {
        party_play(&party, 1);
        assert_true(trp_position(shown).y == 0 || trp_position(shown).y == 0.5f);
    }
    assert_true(trp_position(shown).y == 0.5f);
    party_stop(&party);
}

int run_node_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_graph_gives_an_owner_asks_who_that_is_and_kicks),
        cmocka_unit_test(a_graph_tells_a_step_from_its_repeats),
        cmocka_unit_test(a_graph_marks_a_teleport),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
