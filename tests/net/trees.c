/* Where replicated objects meet plain ones: parents, parts, addresses and scene files. */
#include "party.h"

TEST(a_replica_outlives_a_plain_parent_that_the_client_destroys) {
    Party party;
    party_start(&party, bad_line, USUAL, 1);
    Thing *moss = find_in(Thing, &party.server, "moss");
    Thing *theirs = find_in(Thing, party.clients, "moss");
    trp_attach_in_place(moss, NULL);
    trp_destroy(trp_find(party.server.world, "rock"));
    trp_destroy(trp_find(party.clients->world, "rock"));
    party_play(&party, 1);
    assert_true(trp_world_position(theirs).x == 3);
    moss->count = 3;
    party_settle(&party);
    assert_ptr_equal(twin_in(party.clients, moss), theirs);
    assert_mirrored(&party, party.clients);
    party_stop(&party);
}

TEST(a_call_arrives_though_its_actor_lives_for_less_than_a_frame) {
    Party party;
    party_start(&party, bad_line, USUAL, 1);
    party.clients->notes.tells_life = true;
    for (int i = 0; i < 2; i++) {
        Thing *blast = spawn_in(Thing, &party.server, "Thing");
        trp_net_call(blast, "announce", TRP_VALUE("number", int, 7));
        blast->count = 4;
        blast->is_shy = i == 1;
        trp_destroy(blast);
        party_settle(&party);
        assert_journal(party.clients, i ? "" : "begins with 4; 7; ends with 4; ");
    }
    assert_mirrored(&party, party.clients);
    party_stop(&party);
}

int run_tree_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replica_outlives_a_plain_parent_that_the_client_destroys),
        cmocka_unit_test(a_call_arrives_though_its_actor_lives_for_less_than_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
