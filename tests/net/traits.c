/* Time scales and names. */
#include "party.h"

#include <troupe/time_scale.h>

static float scale_in(const Seat *seat, const char *address) {
    return trp_time_scale(find_in(TrpObject, seat, address));
}

static void assert_scales(Party *party, float well, float load) {
    party_settle(party);
    for (int i = 0; i < party->client_count; i++) {
        assert_float_equal(scale_in(&party->clients[i], "well"), well, 0);
        assert_float_equal(scale_in(&party->clients[i], "cart/load"), load, 0);
    }
}

TEST(time_scales_reach_clients_and_late_joiners) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    TrpWorld *world = party.server.world;
    Thing *cart = find_in(Thing, &party.server, "cart");
    TrpSnapshot *before = trp_snapshot_create(world);
    trp_set_time_scale(cart, 4);
    trp_set_level_time_scale(world, 0.5f);
    party_join(&party, (TrpJoinOptions){0});
    assert_scales(&party, 0.5f, 2);
    TrpSnapshot *slowed = trp_snapshot_create(world);

    trp_set_level_time_scale(world, 0);
    assert_scales(&party, 0, 0);
    trp_set_time_scale(find_in(Thing, &party.server, "well"), 0); /* which changes no product */
    trp_set_level_time_scale(world, 1);
    assert_scales(&party, 0, 4);

    TrpObject *component = trp_spawn(world, trp_class_named(TrpObject, world, "TimeScale"), cart);
    trp_set(component, "scale", float, 0.75f);
    assert_scales(&party, 0, 3);
    trp_set_enabled(component, false);
    assert_scales(&party, 0, 4);

    assert_true(trp_snapshot_restore(before));
    assert_scales(&party, 1, 1);
    assert_true(trp_snapshot_restore(slowed));
    assert_scales(&party, 0.5f, 2);
    trp_travel(world, "cave.scene", NULL);
    party_play(&party, 1);
    party_settle(&party);
    assert_float_equal(scale_in(party.clients, "rock"), 0.5, 0);
    trp_snapshot_destroy(before);
    trp_snapshot_destroy(slowed);
    party_stop(&party);
}

TEST(the_servers_pause_holds_a_clients_timers_and_its_own_does_not) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    TrpActor *theirs = find_in(TrpActor, party.clients, "chest");
    trp_set_level_time_scale(party.server.world, 0);
    party_settle(&party);
    assert_true(trp_timer_once(theirs, "creak", 0.1));
    party_play(&party, 20);
    assert_journal(party.clients, "");

    trp_set_level_time_scale(party.server.world, 1);
    party_settle(&party);
    trp_set_level_time_scale(party.clients->world, 0);
    party_play(&party, 8);
    assert_journal(party.clients, "creak; ");
    party_stop(&party);
}

TEST(a_pause_takes_a_few_bytes_however_large_the_level) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    for (int i = 0; i < 100; i++) {
        spawn_in(Thing, &party.server, "Thing");
    }
    party_settle(&party);
    uint64_t before = trp_net_status(party.server.world).bytes_sent;
    trp_set_level_time_scale(party.server.world, 0);
    assert_scales(&party, 0, 0);
    assert_true(trp_net_status(party.server.world).bytes_sent - before < 150);
    party_stop(&party);
}

TEST(names_follow_within_the_budget) {
    static Party party;
    party_start(&party, bad_line, (TrpHostOptions){.bytes_per_second = 3000}, 1);
    TrpSnapshot *before = trp_snapshot_create(party.server.world);
    TRP_EACH (Thing, thing, party.server.world) {
        trp_set_name(thing, "a name that is long enough to use up half of one send's budget");
    }
    trp_set_name(find_in(Gauge, &party.server, "cart/gauge"), "dial");
    party_settle(&party);
    assert_string_equal(trp_name(find_in(Gauge, party.clients, "cart/gauge")), "dial");
    assert_mirrored(&party, party.clients);
    assert_true(trp_snapshot_restore(before));
    trp_snapshot_destroy(before);
    party_settle(&party);
    assert_mirrored(&party, party.clients);
    party_stop(&party);
}

int run_trait_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_scales_reach_clients_and_late_joiners),
        cmocka_unit_test(the_servers_pause_holds_a_clients_timers_and_its_own_does_not),
        cmocka_unit_test(a_pause_takes_a_few_bytes_however_large_the_level),
        cmocka_unit_test(names_follow_within_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
