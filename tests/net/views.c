/* What a client is shown: relevance, the budget, interpolation, and what it is told it waits for.
 */
#include "party.h"

static uint64_t bytes_over(Party *party, int frames) {
    uint64_t before = trp_net_status(party->server.world).bytes_sent;
    party_play(party, frames);
    return trp_net_status(party->server.world).bytes_sent - before;
}

static void spawn_things(Party *party, Thing **things, int count) {
    for (int i = 0; i < count; i++) {
        things[i] = spawn_in(Thing, &party->server, "Thing");
        things[i]->serial = i + 1;
    }
}

TEST(distance_decides_and_references_wait) {
    static Party party;
    party_start(&party, bad_line, (TrpHostOptions){.view_distance = 10}, 1);
    Seat *client = party.clients;
    Thing *far = spawn_in(Thing, &party.server, "Cart"),
          *well = find_in(Thing, &party.server, "well");
    Thing *moss = find_in(Thing, &party.server, "moss"),
          *their_moss = find_in(Thing, client, "moss");
    trp_set_position(far, trp_vec3(50, 0, 0));
    trp_set_position(well, trp_vec3(50, 0, 0));
    well->count = 9;
    moss->target = trp_ref(TrpActor, far);
    trp_map_put(moss, &moss->grudges, trp_ref(TrpActor, well), 1);
    party_settle(&party);
    Thing *their_well = find_in(Thing, client, "well");
    assert_null(twin_in(client, far));
    assert_true(!trp_enabled(their_well) && their_well->count == 2);
    assert_true(!their_moss->target.handle && !their_moss->grudges.count);

    trp_set_position(far, trp_vec3(9, 0, 0));
    trp_set_position(well, trp_vec3(0, 0, 9));
    party_settle(&party);
    assert_ptr_equal(trp_get(their_moss, their_moss->target), twin_in(client, far));
    assert_mirrored(&party, client);

    /* The view goes with the pawn, which takes along whatever it rides on. */
    TrpPawn *pawn = trp_pawn_of(party_controller(&party, client));
    trp_attach(pawn, far);
    trp_set_position(pawn, trp_vec3(500, 0, 0));
    party_settle(&party);
    assert_ptr_equal(trp_parent(trp_player_pawn(client->world, 0)), twin_in(client, far));
    assert_false(trp_enabled(their_moss));
    party_stop(&party);
}

TEST(an_actor_may_keep_itself_and_its_calls_from_clients) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    Thing *cart = spawn_in(Thing, &party.server, "Cart");
    party_settle(&party);
    assert_non_null(twin_in(party.clients, cart));
    cart->is_shy = true;
    trp_net_call(cart, "announce");
    party_settle(&party);
    assert_null(twin_in(party.clients, cart));
    assert_null(twin_in(party.clients, trp_find(cart, "load")));
    assert_journal(party.clients, "");
    cart->is_shy = false;
    party_settle(&party);
    assert_non_null(twin_in(party.clients, trp_find(cart, "load")));
    party_stop(&party);
}

/* A Thing's `local` is its priority, or hides it if it is below 0. */
static float by_local(void *user, const TrpActor *actor, const TrpPlayerController *player,
                      float usual) {
    const Thing *thing = trp_cast(Thing, actor);
    (void)user, (void)player;
    return thing && thing->local ? (float)thing->local : usual;
}

TEST(a_pawn_says_what_it_waits_for_and_goes_on_when_that_arrives) {
    static Party party;
    party_start(&party, CLEAN, (TrpHostOptions){.relevance = by_local}, 1);
    Thing *sword = spawn_in(Thing, &party.server, "Thing");
    Walker *pawn = trp_spawn_deferred(sword, trp_class_named(Walker, sword, "Hero"), NULL);
    sword->local = -1;
    pawn->needs_weapon = true;
    pawn->weapon = trp_ref(TrpActor, sword);
    trp_finish_spawn(pawn);
    trp_destroy(trp_pawn_of(party_controller(&party, party.clients)));
    trp_possess(party_controller(&party, party.clients), pawn);
    party_play(&party, 10);
    Walker *own = twin_in(party.clients, pawn);
    assert_int_equal(trp_report_stalls(party.clients->world), 2);
    assert_contains(party.client_probe.recorded[0].message,
                    "Armed waits at Spawned: it has no weapon");
    assert_contains(party.client_probe.recorded[1].message,
                    "(Hero): weapon waits for an object that has not arrived");
    probe_clear(&party.client_probe);
    TrpBuffer text = {0};
    trp_explain(own, &text);
    assert_contains(text.data, "weapon waits for an object that has not arrived\n");
    trp_buffer_free(&text);

    sword->local = 0;
    party_play(&party, 10);
    assert_true(trp_features_reached(own, trp_tag(own, TRP_INIT_GAMEPLAY_READY), NULL));

    trp_destroy(pawn);
    trp_possess(party_controller(&party, party.clients), spawn_in(TrpPawn, &party.server, "Pawn"));
    party_play(&party, 10);
    assert_int_equal(trp_report_stalls(party.clients->world), 1);
    assert_warned(&party.client_probe, TRP_STALLED, "a class that is not replicated");
    party_stop(&party);
}

TEST(what_stands_still_sends_nothing_and_a_mover_about_four_bytes) {
    enum { COUNT = 1000 };
    static Party party;
    party_start(&party, CLEAN, (TrpHostOptions){.position_precision = 0.01f}, 1);
    party_play(&party, 60);
    uint64_t idle = bytes_over(&party, 60);
    Thing *things[COUNT];
    spawn_things(&party, things, COUNT);
    party_settle(&party);
    party_play(&party, 2);
    assert_true(bytes_over(&party, 60) <= idle + 60);

    uint64_t seed = 1, bytes = 0;
    for (int send = 0; send < 20; send++) {
        for (int i = 0; i < COUNT; i += 5) {
            TrpVec3 step = {random_between(&seed, -0.16f, 0.16f), 0,
                            random_between(&seed, -0.16f, 0.16f)};
            trp_set_position(things[i], trp_vec3_add(trp_position(things[i]), step));
            things[i]->heading += (uint16_t)(random_below(&seed, 1040) - 520);
        }
        bytes += bytes_over(&party, 2);
    }
    assert_in_range(bytes, 3 * 20 * COUNT / 5, 4.3 * 20 * COUNT / 5);
    party_stop(&party);
}

TEST(the_budget_holds_and_priorities_share_it) {
    enum { COUNT = 100, BUDGET = 6000, SECONDS = 3 };
    static Party party;
    party_start(&party, CLEAN, (TrpHostOptions){.bytes_per_second = BUDGET, .relevance = by_local},
                1);
    Thing *things[COUNT];
    spawn_things(&party, things, COUNT);
    things[COUNT - 1]->local = 8;
    party_play(&party, 3);
    assert_non_null(twin_in(party.clients, things[COUNT - 1]));
    assert_null(twin_in(party.clients, things[COUNT - 2]));
    party_settle(&party);

    int updates[COUNT] = {0}, seen[COUNT] = {0};
    uint64_t seed = 1, bytes = 0;
    for (int frame = 1; frame <= SECONDS * FRAMES_A_SECOND; frame++) {
        for (int i = 0; i < COUNT; i++) {
            things[i]->count = frame;
            things[i]->huge = (int64_t)random_next(&seed);
        }
        bytes += bytes_over(&party, 1);
        TRP_EACH (Thing, twin, party.clients->world) {
            if (twin->serial && twin->count != seen[twin->serial - 1]) {
                seen[twin->serial - 1] = twin->count;
                updates[twin->serial - 1]++;
            }
        }
    }
    assert_in_range(bytes, 0.9 * SECONDS * BUDGET, 1.02 * SECONDS * BUDGET);
    for (int i = 0; i < COUNT - 1; i++) {
        assert_in_range(updates[i], 5, updates[COUNT - 1] / 4);
    }
    party_settle(&party);
    assert_mirrored(&party, party.clients);
    party_stop(&party);
}

TEST(others_move_smoothly_between_sends) {
    static Party party;
    party_start(&party, (TrpLinkOptions){.seed = 2, .loss = 0.05f, .latency = 0.05, .jitter = 0.01},
                (TrpHostOptions){.send_rate = 15}, 1);
    Thing *well = find_in(Thing, &party.server, "well"),
          *twin = find_in(Thing, party.clients, "well");
    for (int frame = 1; frame <= 200; frame++) {
        float before = trp_position(twin).x;
        trp_set_position(well, trp_vec3((float)frame, 0, 0));
        trp_set_rotation(well, trp_quat_from_axis(trp_vec3(0, 1, 0), (float)frame / 100));
        party_play(&party, 1);
        if (frame > 30) {
            assert_float_equal(trp_position(twin).x - before, 1, 0.2);
            assert_float_equal(trp_rotation(twin).y, sinf(trp_position(twin).x / 200), 0.001);
            assert_float_equal((float)frame - trp_position(twin).x, 15, 3);
        }
    }
    party_settle(&party);
    assert_mirrored(&party, party.clients);
    party_stop(&party);
}

/* Gives a hash of the order in which they came. */
static uint64_t carry_numbers(uint64_t seed) {
    enum { COUNT = 10000 };
    TrpLinkOptions options = bad_line;
    options.seed = seed;
    TrpLink *link = trp_link_create(&options);
    TrpTransport server = trp_link_server(link), client = trp_link_client(link);
    int copies[COUNT] = {0}, counts[3] = {0}, overtaken = 0, latest = 0;
    uint64_t hash = 0;
    for (int now = 0; now < COUNT + 20; now++) {
        if (now < COUNT) {
            client.send(client.user, 0, &now, sizeof now);
        }
        for (TrpTransportEvent event; server.receive(server.user, &event);) {
            int sent = event.kind == TRP_PEER_PACKET ? *(const int *)event.data : -1;
            if (sent >= 0) {
                assert_in_range(now - sent, 5, 11);
                copies[sent]++;
                overtaken += sent < latest;
                latest = sent;
                hash = hash * 31 + (uint64_t)sent;
            }
        }
        trp_link_advance(link, 0.01);
    }
    for (int i = 0; i < COUNT; i++) {
        counts[copies[i]]++;
    }
    assert_in_range(counts[0], 0.26 * COUNT, 0.30 * COUNT);
    assert_in_range(counts[2], 0.03 * COUNT, 0.07 * COUNT);
    assert_true(overtaken > COUNT / 10);
    trp_link_destroy(link);
    server.destroy(server.user);
    client.destroy(client.user);
    return hash;
}

TEST(the_link_loses_delays_reorders_and_repeats_by_its_seed) {
    assert_true(carry_numbers(1) == carry_numbers(1) && carry_numbers(1) != carry_numbers(2));
}

int run_view_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distance_decides_and_references_wait),
        cmocka_unit_test(an_actor_may_keep_itself_and_its_calls_from_clients),
        cmocka_unit_test(a_pawn_says_what_it_waits_for_and_goes_on_when_that_arrives),
        cmocka_unit_test(what_stands_still_sends_nothing_and_a_mover_about_four_bytes),
        cmocka_unit_test(the_budget_holds_and_priorities_share_it),
        cmocka_unit_test(others_move_smoothly_between_sends),
        cmocka_unit_test(the_link_loses_delays_reorders_and_repeats_by_its_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
