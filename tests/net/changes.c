/* The server finds each change, however it was made, and sends it to each client however far
 * behind.
 */
#include "party.h"

#include <troupe/time_scale.h>

static bool is_at(const TrpActor *actor, TrpVec3 place) {
    return trp_vec3_distance(trp_world_position(actor), place) < 1e-4f;
}

static void assert_in_same_place(Party *party, const Thing *thing) {
    party_settle(party);
    assert_true(is_at(required(twin_in(party->clients, thing)), trp_world_position(thing)));
}

TEST(it_follows_whatever_carries_it_that_clients_lack) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    TrpWorld *world = party.server.world;
    TrpActor *crane = spawn_in(TrpActor, &party.server, "Actor");
    TrpActor *hook = trp_spawn(world, trp_class(TrpActor, world), crane);
    Thing *crate = trp_spawn(world, trp_class(Thing, world), hook);
    trp_set_position(crate, trp_vec3(1, 0, 0));
    assert_in_same_place(&party, crate);
    trp_set_position(crane, trp_vec3(0, 5, 0));
    assert_in_same_place(&party, crate);
    trp_set_rotation(hook, trp_quat_from_axis(trp_vec3(0, 1, 0), 1));
    assert_in_same_place(&party, crate);

    Thing *ship = spawn_in(Thing, &party.server, "Thing");
    trp_attach(crane, ship);
    assert_in_same_place(&party, crate);
    trp_set_scale(ship, trp_vec3(2, 2, 2));
    assert_in_same_place(&party, crate);
    trp_net_set_owner(ship, party_controller(&party, party.clients));
    party_settle(&party);
    assert_true(trp_net_is_local(must_be(Thing, twin_in(party.clients, crate))));
    trp_attach(hook, NULL);
    assert_in_same_place(&party, crate);
    assert_false(trp_net_is_local(must_be(Thing, twin_in(party.clients, crate))));
    party_stop(&party);
}

TEST(it_stops_and_slows_with_whatever_carries_it_that_clients_lack) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    TrpActor *raft = spawn_in(TrpActor, &party.server, "Actor");
    Thing *crate = trp_spawn(raft, trp_class(Thing, raft), raft);
    party_settle(&party);
    const Thing *theirs = required(twin_in(party.clients, crate));
    trp_set_enabled(raft, false);
    trp_set_time_scale(raft, 0.5f);
    party_settle(&party);
    assert_true(!trp_is_active(theirs) && trp_time_scale(theirs) == 0.5f);
    trp_attach(crate, NULL);
    party_settle(&party);
    assert_true(trp_is_active(theirs) && trp_time_scale(theirs) == 1);
    party_stop(&party);
}

TEST(a_class_that_is_made_in_a_session_is_warned_of) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    trp_prefab_from(Thing, find_in(Thing, &party.server, "well"), "Made");
    Thing *made = spawn_in(Thing, &party.server, "Made");
    party_settle(&party);
    assert_warned(&party.server_probe, TRP_UNKNOWN_CLASS, "Made was made after the session began");
    assert_int_equal(must_be(Thing, twin_in(party.clients, made))->count, made->count);
    party_stop(&party);
}

TEST(it_goes_to_whoever_drives_a_pawn_above_it_that_clients_lack) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    TrpPawn *turret = spawn_in(TrpPawn, &party.server, "Pawn");
    Thing *shells = trp_spawn(turret, trp_class(Thing, turret), turret);
    shells->secret = 12;
    party_settle(&party);
    Thing *theirs = required(twin_in(party.clients, shells));
    assert_int_equal(theirs->secret, 0);
    trp_possess(party_controller(&party, party.clients), turret);
    party_settle(&party);
    assert_int_equal(theirs->secret, 12);
    party_stop(&party);
}

TEST(an_end_is_found_though_another_has_taken_the_place_by_the_next_send) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    TrpWorld *world = party.server.world;
    Thing *thing = spawn_in(Thing, &party.server, "Thing");
    TrpActor *cart = spawn_in(TrpActor, &party.server, "Cart");
    trp_destroy(trp_find(cart, "load")); /* so that the cart's parts are not polled */
    party_settle(&party);
    TrpActor *their_cart = required(twin_in(party.clients, cart));
    TrpActorRef their_thing = trp_ref(TrpActor, must_be(TrpActor, twin_in(party.clients, thing)));
    const TrpObject *seat = required(trp_find(cart, "seat"));
    trp_destroy(thing);
    trp_destroy(trp_find(cart, "seat"));
    trp_world_flush(world);
    assert_ptr_equal(spawn_in(Thing, &party.server, "Thing"), thing);
    assert_ptr_equal(trp_find(spawn_in(TrpActor, &party.server, "Cart"), "seat"), seat);
    party_settle(&party);
    assert_null(trp_get(party.clients->world, their_thing));
    assert_null(trp_find(their_cart, "seat"));
    assert_mirrored(&party, party.clients);
    party_stop(&party);
}

TEST(what_is_set_by_name_or_through_its_address_is_found) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    Thing *well = find_in(Thing, &party.server, "well");
    const Thing *theirs = find_in(Thing, party.clients, "well");
    TrpTag red = trp_tag(well, "Mark.Red"), blue = trp_tag(well, "Mark.Blue");
    trp_set(well, "position", TrpVec3, trp_vec3(4, 5, 6));
    trp_set(well, "enabled", bool, false);
    trp_set(well, "tags", TrpTags, ((TrpTags){.items = &red, .count = 1}));
    party_settle(&party);
    assert_true(trp_position(theirs).z == 6 && !trp_enabled(theirs) && trp_has_tag(theirs, red));
    TrpTags *tags = trp_property_at(well, trp_class_property(trp_class(Thing, well).cls, "tags"));
    trp_array_push(well, tags, blue);
    party_play(&party, FRAMES_A_SECOND);
    assert_true(trp_has_tag(theirs, blue));
    party_stop(&party);
}

/* ---- A crowd, whose records fill many packets and have many shapes and ages ---- */

enum { CROWD = 300, CROWD_FRAMES = 90 };

typedef struct Crowd {
    Party party;
    uint64_t seed;
    Thing *things[CROWD];
    int counts[CROWD_FRAMES + 1][CROWD];
} Crowd;

/* Each has a gait of its own, with a leap now and then. `serial` tells the frame of its values. */
static void stir(Crowd *crowd, int frame) {
    for (uint32_t i = 0; i < CROWD; i++) {
        Thing *thing = crowd->things[i];
        if (!random_below(&crowd->seed, 1 + i % 7 * (i % 5))) {
            uint32_t reach = 2u << (random_below(&crowd->seed, 50) ? i % 3 * 4 : 22);
            thing->count += (int)random_below(&crowd->seed, reach) - (int)(i % 2 * reach / 2);
            thing->secret = thing->count;
            thing->serial = frame;
            trp_set_position(thing, trp_vec3((float)thing->count, 0, 0));
        }
        if (!random_below(&crowd->seed, 300)) {
            trp_string_set(thing, &thing->label, frame % 2 ? "odd" : "even");
        }
        if (!random_below(&crowd->seed, 500)) {
            trp_net_set_owner(thing,
                              party_controller(&crowd->party, &crowd->party.clients[frame % 2]));
        }
        crowd->counts[frame][i] = thing->count;
    }
}

static void assert_of_one_frame(const Crowd *crowd, const Seat *client) {
    for (uint32_t i = 0; i < CROWD; i++) {
        const Thing *theirs = required(twin_in(client, crowd->things[i]));
        assert_in_range(theirs->serial, 0, CROWD_FRAMES);
        assert_int_equal(theirs->count, crowd->counts[theirs->serial][i]);
        assert_int_equal(theirs->secret, trp_net_is_local(theirs) ? theirs->count : 0);
    }
}

static void play_crowd(uint64_t seed) {
    static Crowd crowd;
    Party *party = &crowd.party;
    TrpLinkOptions line = bad_line;
    line.seed = crowd.seed = seed;
    party_start(party, line, (TrpHostOptions){.send_rate = FRAMES_A_SECOND}, 2);
    for (uint32_t i = 0; i < CROWD; i++) {
        crowd.things[i] = spawn_in(Thing, &party->server, "Thing");
    }
    party_settle(party);
    for (int frame = 1; frame <= CROWD_FRAMES; frame++) {
        party->clients[1].is_frozen = frame > 20 && frame < 20 + (int)(seed % 2 ? 50 : 12);
        stir(&crowd, frame);
        party_play(party, 1);
        assert_of_one_frame(&crowd, &party->clients[frame % 2]);
    }
    for (uint32_t i = 0; i < CROWD; i++) {
        trp_net_set_owner(crowd.things[i], NULL);
    }
    party_settle(party);
    assert_mirrored(party, &party->clients[0]);
    assert_mirrored(party, &party->clients[1]);
    party_stop(party);
}

TEST(each_of_a_crowd_always_has_the_values_of_one_frame) {
    play_each(play_crowd, 2);
}

int run_change_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_follows_whatever_carries_it_that_clients_lack),
        cmocka_unit_test(it_stops_and_slows_with_whatever_carries_it_that_clients_lack),
        cmocka_unit_test(a_class_that_is_made_in_a_session_is_warned_of),
        cmocka_unit_test(it_goes_to_whoever_drives_a_pawn_above_it_that_clients_lack),
        cmocka_unit_test(an_end_is_found_though_another_has_taken_the_place_by_the_next_send),
        cmocka_unit_test(what_is_set_by_name_or_through_its_address_is_found),
        cmocka_unit_test(each_of_a_crowd_always_has_the_values_of_one_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
