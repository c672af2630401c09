/* Where replicated objects meet plain ones: parents, parts, addresses and scene files. */
#include "party.h"

#include <troupe/time_scale.h>

TEST(a_replica_outlives_a_plain_parent_that_the_client_destroys) {
    static Party party;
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
    static Party party;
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

TEST(plain_parts_are_disabled_and_destroyed_on_clients_too) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    TrpObject *seat = trp_find(party.server.world, "cart/seat");
    TrpObject *mark = trp_find(party.server.world, "travels");
    Thing *rider = trp_spawn(seat, trp_class(Thing, seat), (TrpActor *)seat);
    trp_set_enabled(seat, false);
    trp_set_enabled(mark, false);
    party_join(&party, (TrpJoinOptions){0});
    party_settle(&party);
    for (int i = 0; i < 2; i++) {
        assert_false(trp_enabled(find_in(TrpActor, &party.clients[i], "cart/seat")));
        assert_false(trp_enabled(find_in(TrpComponent, &party.clients[i], "travels")));
    }
    trp_set_enabled(mark, true);
    trp_attach(rider, NULL);
    trp_destroy(seat);
    party_join(&party, (TrpJoinOptions){0});
    party_settle(&party);
    for (int i = 0; i < 3; i++) {
        assert_null(trp_find(party.clients[i].world, "cart/seat"));
        assert_true(trp_enabled(find_in(TrpComponent, &party.clients[i], "travels")));
        assert_non_null(twin_in(&party.clients[i], rider));
    }
    party_stop(&party);
}

TEST(a_part_arrives_though_the_server_has_destroyed_the_one_that_held_it) {
    TrpSource wagon = {"Wagon.prefab",
                       "<prefab name='Wagon' extends='Thing'><actor id='bench' class='Actor'>"
                       "<actor id='rider' class='Thing'/></actor></prefab>",
                       0};
    static Party party;
    party_open(&party, CLEAN);
    assert_true(trp_project_add(party.server_registry, &wagon, 1) &&
                trp_project_add(party.client_registry, &wagon, 1));
    party_host(&party, USUAL);
    Seat *client = party_join(&party, (TrpJoinOptions){0});
    party_settle(&party);
    assert_journal(client, "joined; ");
    client->notes.tells_life = true;
    for (int stays = 1; stays >= 0; stays--) {
        Thing *whole = spawn_in(Thing, &party.server, "Wagon");
        Thing *rider = must_be(Thing, trp_find(whole, "rider"));
        rider->count = 4;
        trp_attach(rider, stays ? &whole->super : find_in(TrpActor, &party.server, "rock"));
        trp_destroy(trp_find(whole, "bench"));
        party_settle(&party);
        assert_ptr_equal(trp_parent(must_be(Thing, twin_in(client, rider))),
                         twin_in(client, trp_parent(rider)));
        if (stays) {
            assert_journal(client, "begins with 0; begins with 4; ");
        }
    }
    assert_mirrored(&party, client);
    party_stop(&party);
}

static void patch_meadow(TrpRegistry *registry, const char *actors) {
    TrpBuffer text = {0};
    trp_buffer_format(&text, "<scene><actor id='hero' class='Hero'/>%s</scene>", actors);
    TrpSource meadow = {TESTS_FOLDER "/net/project/meadow.scene", text.data, text.length};
    assert_true(trp_project_reload_sources(registry, &meadow, 1));
    trp_buffer_free(&text);
}

TEST(a_patch_may_give_a_client_no_replicated_actor_of_its_own) {
    static const char *const versions[] = {
        "<actor id='rock' class='Actor'><actor id='moss' class='Thing'/></actor>"
        "<actor id='sign' class='Actor'/>",
        /* The first has a replica below it, and the well comes back with what was kept of it. */
        "<actor id='rock' class='Thing'><actor id='moss' class='Thing'/></actor>"
        "<actor id='sign' class='Thing'/><actor id='well' class='Thing'/>"};
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    find_in(Thing, &party.server, "well")->count = 9;
    party_settle(&party);
    for (size_t i = 0; i < TRP_COUNT(versions); i++) {
        patch_meadow(party.client_registry, versions[i]);
        patch_meadow(party.server_registry, versions[i]);
        party_settle(&party);
        assert_mirrored(&party, party.clients);
    }
    assert_true(trp_is_replica(find_in(Thing, party.clients, "rock")));
    assert_true(trp_is_replica(find_in(Thing, party.clients, "sign")));
    assert_int_equal(find_in(Thing, party.clients, "well")->count, 9);
    assert_int_equal(party.client_probe.errors, 0);
    probe_clear(&party.server_probe);
    probe_clear(&party.client_probe);
    party_stop(&party);
}

TEST(a_clone_of_a_placed_actor_arrives_with_what_its_level_gave_it) {
    static const char barrow[] =
        "<actor id='barrow' class='Cart'><set name='local' value='7'/>"
        "<actor id='post' class='Sign'><set name='points_at' ref='hero'/></actor>"
        "<actor id='box' class='Thing'><actor id='lid' class='Thing'/></actor></actor>";
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    patch_meadow(party.server_registry, barrow);
    patch_meadow(party.client_registry, barrow);
    Thing *clone = trp_clone(find_in(Thing, &party.server, "barrow"), NULL);
    trp_set_enabled(trp_find(clone, "post"), false);
    party_settle(&party);
    Thing *theirs = must_be(Thing, twin_in(party.clients, clone));
    assert_int_equal(theirs->local, 7);
    TrpObject *post = required(trp_find(theirs, "post"));
    assert_false(trp_enabled(post));
    assert_ptr_equal(trp_get(post, trp_read(TrpActorRef, post, "points_at")),
                     find_in(TrpActor, party.clients, "hero"));
    assert_true(trp_is_replica(must_be(Thing, twin_in(party.clients, trp_find(clone, "lid")))));
    assert_non_null(twin_in(party.clients, trp_find(party.server.world, "lid")));
    assert_mirrored(&party, party.clients);
    probe_clear(&party.server_probe);
    probe_clear(&party.client_probe);
    party_stop(&party);
}

static void travel(Party *party, const char *path) {
    assert_true(trp_travel(party->server.world, path, NULL));
    party_play(party, 1);
    party_settle(party);
}

TEST(a_clone_arrives_whole_when_its_level_is_gone) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 0);
    Thing *clone = trp_clone(find_in(Thing, &party.server, "well"),
                             find_in(TrpActor, &party.server, "referee"));
    travel(&party, "cave.scene");
    Seat *late = party_join(&party, (TrpJoinOptions){0});
    party_settle(&party);
    assert_int_equal(must_be(Thing, twin_in(late, clone))->local, 7);
    assert_mirrored(&party, late);
    party_stop(&party);
}

TEST(a_traveller_that_arrives_in_slow_motion_is_slowed) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 0);
    Thing *pet = find_in(Thing, &party.server, "well");
    trp_spawn(pet, trp_class(TrpTraveller, pet), pet);
    pet->is_shy = true;
    travel(&party, "cave.scene");
    trp_set_level_time_scale(party.server.world, 0.25f);
    party_join(&party, (TrpJoinOptions){0});
    party_settle(&party);
    pet->is_shy = false;
    party_play(&party, 4);
    party_settle(&party);
    assert_true(trp_time_scale(must_be(Thing, twin_in(party.clients, pet))) == 0.25f);
    party_stop(&party);
}

TEST(a_level_finds_its_travellers_again_when_they_come_back) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    TrpActor *hero = find_in(TrpActor, &party.server, "hero");
    travel(&party, "cave.scene");
    Seat *late = party_join(&party, (TrpJoinOptions){0});
    party_settle(&party);
    TrpActor *theirs[] = {required(twin_in(party.clients, hero)), required(twin_in(late, hero))};
    travel(&party, "meadow.scene");
    for (int i = 0; i < 2; i++) {
        TrpObject *sign = find_in(TrpObject, &party.clients[i], "sign");
        assert_ptr_equal(trp_find(party.clients[i].world, "hero"), theirs[i]);
        assert_ptr_equal(trp_get(sign, trp_read(TrpActorRef, sign, "points_at")), theirs[i]);
        assert_mirrored(&party, &party.clients[i]);
    }
    party_stop(&party);
}

TEST(whoever_joins_an_emptied_server_starts_where_travel_arrived) {
    static Party party;
    party_start(&party, CLEAN, (TrpHostOptions){.is_dedicated = true}, 1);
    trp_travel(party.server.world, "cave.scene", NULL);
    party_play(&party, 10);
    trp_net_kick(party_controller(&party, party.clients), "go");
    party_play(&party, 10);
    assert_null(trp_player_pawn(party.server.world, 0));
    trp_travel(party.server.world, "meadow.scene", &(TrpTravelOptions){.spot = "rock"});
    party_play(&party, 1);
    Seat *next = party_join(&party, (TrpJoinOptions){0});
    party_settle(&party);
    assert_true(trp_world_position(trp_player_pawn(next->world, 0)).x == 3);
    assert_warned(&party.client_probe, TRP_PEER_DROPPED, "go");
    party_stop(&party);
}

TEST(a_client_is_warned_of_a_scene_that_differs) {
    static Party party;
    party_open(&party, CLEAN);
    TrpSource sign = {TESTS_FOLDER "/net/project/Sign.prefab",
                      "<prefab name='Sign'><var name='points_at' type='ref:Actor'/>"
                      "<set name='position' value='0 1 0'/></prefab>",
                      0};
    assert_true(trp_project_reload_sources(party.client_registry, &sign, 1));
    party_host(&party, USUAL);
    party_join(&party, (TrpJoinOptions){0});
    party_settle(&party);
    assert_warned(&party.client_probe, TRP_BAD_VALUE, "the scene 'meadow.scene'");
    party_stop(&party);
}

static TrpActor *pointed_at(const Seat *seat, const char *address) {
    TrpObject *sign = find_in(TrpObject, seat, address);
    return trp_get(sign, trp_read(TrpActorRef, sign, "points_at"));
}

TEST(a_fresh_levels_references_lead_to_the_travellers) {
    static Party party;
    party_start(&party, bad_line, (TrpHostOptions){.view_distance = 10}, 1);
    TrpActor *hero = find_in(TrpActor, &party.server, "hero");
    travel(&party, "inn.scene");
    assert_ptr_equal(pointed_at(&party.server, "sign"), hero);
    assert_journal(party.clients, "sees the hero; waves; came from meadow.scene; ");
    for (int round = 0; round < 2; round++) {
        party_join(&party, (TrpJoinOptions){0});
        party_settle(&party);
        for (int i = 0; i < party.client_count; i++) {
            const Seat *client = &party.clients[i];
            TrpActor *theirs = required(twin_in(client, hero));
            assert_ptr_equal(pointed_at(client, "sign"), theirs);
            assert_ptr_equal(pointed_at(client, "arrow"), required(trp_find(theirs, "hand")));
            assert_ptr_equal(pointed_at(client, "menu"), find_in(TrpActor, client, "sign"));
        }
        travel(&party, "cave.scene"); /* and so the inn is remembered */
        travel(&party, "inn.scene");
    }

    for (int i = 2; i-- > 0;) {
        trp_set_position(hero, trp_vec3(50 * (float)i, 0, 0));
        party_settle(&party);
        assert_ptr_equal(pointed_at(party.clients, "sign"), twin_in(party.clients, hero));
    }
    assert_non_null(pointed_at(party.clients, "sign"));
    party_stop(&party);
}

int run_tree_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replica_outlives_a_plain_parent_that_the_client_destroys),
        cmocka_unit_test(a_call_arrives_though_its_actor_lives_for_less_than_a_frame),
        cmocka_unit_test(plain_parts_are_disabled_and_destroyed_on_clients_too),
        cmocka_unit_test(a_part_arrives_though_the_server_has_destroyed_the_one_that_held_it),
        cmocka_unit_test(a_patch_may_give_a_client_no_replicated_actor_of_its_own),
        cmocka_unit_test(a_clone_of_a_placed_actor_arrives_with_what_its_level_gave_it),
        cmocka_unit_test(a_clone_arrives_whole_when_its_level_is_gone),
        cmocka_unit_test(a_traveller_that_arrives_in_slow_motion_is_slowed),
        cmocka_unit_test(a_level_finds_its_travellers_again_when_they_come_back),
        cmocka_unit_test(whoever_joins_an_emptied_server_starts_where_travel_arrived),
        cmocka_unit_test(a_client_is_warned_of_a_scene_that_differs),
        cmocka_unit_test(a_fresh_levels_references_lead_to_the_travellers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
