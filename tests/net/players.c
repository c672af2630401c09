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
        Party party;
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
    Party party;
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
    Party party;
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

int run_player_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_servers_save_keeps_each_player_for_its_key),
        cmocka_unit_test(a_rollback_brings_back_a_player_for_its_key),
        cmocka_unit_test(a_player_with_a_key_may_leave_and_come_back_for_a_while),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
