/* Remote functions, input, and prediction. */
#include "party.h"

#include <stdio.h>
#include <string.h>

#define NUMBER(n) TRP_VALUE("number", int, n)

/* Gives the server's well to the first client, and returns that one's. */
static Thing *give_well(Party *party) {
    trp_net_set_owner(find_in(Thing, &party->server, "well"),
                      party_controller(party, party->clients));
    party_settle(party);
    return find_in(Thing, party->clients, "well");
}

TEST(each_function_runs_where_it_says) {
    static Party party;
    party_start(&party, bad_line, USUAL, 2);
    Thing *theirs = give_well(&party), *well = find_in(Thing, &party.server, "well");
    trp_set_name(find_in(TrpActor, &party.server, "rock"), "granite");
    trp_net_call(
        theirs, "order", NUMBER(3), TRP_VALUE("force", float, 0.5f), TRP_VALUE("mood", Mood, ANGRY),
        TRP_VALUE("text", TrpString, TRP_STRING("go")),
        TRP_VALUE("at", TrpActorRef, trp_ref(TrpActor, find_in(TrpActor, party.clients, "rock"))));
    trp_map_put(theirs, &theirs->prices, TRP_STRING("iron"), 1);
    trp_map_put(theirs, &theirs->prices, TRP_STRING("gold"), 2);
    trp_net_call(theirs, "haggle", TRP_VALUE("prices", Prices, theirs->prices));
    trp_net_call(theirs, "announce", NUMBER(0));
    trp_net_call(well, "confide", NUMBER(1));
    trp_net_call(well, "announce", NUMBER(2));
    trp_net_call(find_in(Thing, &party.server, "moss"), "confide", NUMBER(3));
    party_settle(&party);
    assert_journal(&party.server, "2; 3; order 3 0.5 5 'go' granite; haggle 2 0; ");
    assert_journal(&party.clients[0], "0; 1; 2; ");
    assert_journal(&party.clients[1], "2; ");
    party_stop(&party);
}

TEST(graphs_call_across) {
    static Party party;
    party_start(&party, bad_line, USUAL, 2);
    trp_net_set_owner(find_in(TrpActor, &party.server, "chest"),
                      party_controller(&party, party.clients));
    party_settle(&party);
    assert_true(trp_net_call(trp_find(party.clients->world, "chest"), "touch"));
    assert_int_equal(trp_read(int, trp_find(party.clients->world, "chest"), "gold"), 5);
    party_settle(&party);
    assert_int_equal(trp_read(int, trp_find(party.clients[1].world, "chest"), "gold"), 0);
    assert_journal(&party.server, "creak; ");
    assert_journal(&party.clients[0], "creak; ");
    assert_journal(&party.clients[1], "creak; ");
    party_stop(&party);
}

static int count_each_once(const Seat *seat, int total) {
    int count = 0;
    for (int i = 0; i < total; i++) {
        char text[16];
        snprintf(text, sizeof text, "%d; ", 1000 + i);
        const char *found = strstr(trp_buffer_text(&seat->notes.journal), text);
        assert_null(found ? strstr(found + 1, text) : NULL);
        count += found != NULL;
    }
    return count;
}

TEST(reliable_calls_come_once_in_order_and_others_at_most_once) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    Thing *theirs = give_well(&party), *well = find_in(Thing, &party.server, "well");
    for (int i = 0; i < 200; i++) {
        trp_net_call(well, "announce", NUMBER(i));
        party_play(&party, 1);
    }
    party_settle(&party);
    assert_journal(party.clients, trp_buffer_text(&party.server.notes.journal));
    for (int i = 0; i < 200; i++) {
        trp_net_call(theirs, "nudge", NUMBER(1000 + i));
        party_play(&party, 1);
    }
    party_settle(&party);
    assert_in_range(count_each_once(&party.server, 200), 110, 170);
    for (int i = 0; i < 200; i++) {
        trp_net_call(well, "flash", NUMBER(1000 + i));
        party_play(&party, 1);
    }
    party_settle(&party);
    assert_in_range(count_each_once(party.clients, 200), 110, 170);
    party_stop(&party);
}

TEST(a_call_comes_after_its_objects_spawn_and_before_its_end) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    party.clients->notes.tells_life = true;
    Thing *thing = spawn_in(Thing, &party.server, "Thing");
    trp_net_call(thing, "flash", NUMBER(1));
    party_settle(&party);
    trp_net_call(thing, "flash", NUMBER(2));
    trp_destroy(thing);
    party_settle(&party);
    assert_journal(party.clients, "begins with 0; 1; 2; ends with 0; ");
    party_stop(&party);
}

TEST(a_games_own_mistake_is_reported_and_not_sent) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    Thing *theirs = give_well(&party);
    Probe *probe = &party.client_probe;
    trp_net_call(find_in(Thing, party.clients, "moss"), "order");
    assert_warned(probe, TRP_FORBIDDEN, "not this client's own");
    trp_net_call(theirs, "order", NUMBER(1001));
    assert_warned(probe, TRP_BAD_VALUE, "'number' is out of its range");
    trp_array_resize(theirs, &theirs->numbers, TRP_NET_MAX_CALL);
    trp_net_call(theirs, "haggle", TRP_VALUE("numbers", Numbers, theirs->numbers));
    assert_warned(probe, TRP_LIMIT_EXCEEDED, "the limit is 4096");
    assert_false(trp_net_call(theirs, "odrer"));
    assert_warned(probe, TRP_UNKNOWN_FUNCTION, "odrer");
    assert_false(trp_net_call(theirs, "order", TRP_VALUE("number", float, 1)));
    assert_warned(probe, TRP_BAD_VALUE, "is of type int");
    party_settle(&party);
    assert_journal(&party.server, "");

    /* Nor is a call that crosses a change of owner an offence. */
    trp_net_call(theirs, "order");
    trp_net_set_owner(find_in(Thing, &party.server, "well"), NULL);
    party_settle(&party);
    assert_journal(&party.server, "");
    assert_int_equal(trp_net_status(party.server.world).clients, 1);
    party_stop(&party);
}

TEST(too_many_calls_drop_the_client) {
    static Party party;
    party_start(&party, CLEAN, (TrpHostOptions){.calls_per_second = 10}, 1);
    Thing *theirs = give_well(&party);
    for (int frame = 0; frame < 100; frame++) {
        trp_net_call(theirs, "nudge", NUMBER(1000 + frame));
        party_play(&party, 1);
    }
    assert_in_range(count_each_once(&party.server, 100), 30, 40);
    assert_warned(&party.server_probe, TRP_PEER_DROPPED, "more than 10 calls a second");
    assert_warned(&party.client_probe, TRP_PEER_DROPPED, "more than 10 calls a second");
    party_stop(&party);
}

/* ---- Input and prediction ---- */

static void steer(const Seat *seat, float x) {
    trp_set_input(trp_player_controller(seat->world, 0), trp_tag(seat->world, "Input.Move"),
                  trp_vec3(x, 0, 0));
}

TEST(the_own_pawn_moves_at_once_and_is_never_pulled_back) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    Walker *own = must_be(Walker, trp_player_pawn(party.clients->world, 0));
    Walker *real = twin_in(&party.server, own);
    float x = 0;
    for (int frame = 0; frame < 240; frame++) {
        float way = (float)(frame / 20 % 3 - 1);
        steer(party.clients, way);
        party_play(&party, 1);
        x += way * (4 * (1.0f / FRAMES_A_SECOND));
        assert_true(trp_position(own).x == x);
    }
    steer(party.clients, 0);
    party_play(&party, 40);
    assert_true(trp_position(real).x == x && real->walked == own->walked && own->walked > 10);

    /* The server's word stands, and later steps are added to it. */
    trp_set_position(real, trp_vec3(100, 0, 0));
    steer(party.clients, 1);
    party_play(&party, 60);
    assert_float_equal(trp_position(own).x, 104, 0.01);
    party_stop(&party);
}

TEST(a_pawn_moves_alike_with_no_session) {
    static Party party;
    party_open(&party, CLEAN);
    steer(&party.server, 1);
    party_play(&party, 60);
    assert_float_equal(trp_position(find_in(Walker, &party.server, "hero")).x, 4, 0.01);
    party_stop(&party);
}

TEST(a_client_with_a_fast_clock_moves_no_faster) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    Walker *real = twin_in(&party.server, trp_player_pawn(party.clients->world, 0));
    steer(party.clients, 1);
    for (int frame = 0; frame < 120; frame++) {
        trp_world_tick(party.clients->world, 0.1f);
        party_play(&party, 1);
    }
    assert_float_equal(trp_position(real).x, 8, 0.5);
    party_stop(&party);
}

TEST(a_tap_within_one_frame_is_not_lost) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    TrpPlayerController *controller = trp_player_controller(party.clients->world, 0);
    for (int i = 0; i < 20; i++) {
        trp_press_input(controller, trp_tag(controller, "Input.Fire"));
        trp_release_input(controller, trp_tag(controller, "Input.Fire"));
        party_play(&party, i % 3);
    }
    party_play(&party, 60);
    assert_int_equal(must_be(Walker, trp_pawn_of(controller))->shots, 20);
    party_stop(&party);
}

/* In a level that the client has yet to get: by travel, as a further scene, and as it joins. */
TEST(a_call_on_a_fleeting_actor_waits_for_its_scene) {
    for (int way = 0; way < 3; way++) {
        static Party party;
        party_start(&party, bad_line, (TrpHostOptions){.send_rate = 2}, way != 2);
        TrpWorld *world = party.server.world;
        if (way == 2) {
            party_join(&party, (TrpJoinOptions){0});
        } else {
            (void)(way ? trp_level_add(world, "cave.scene", false)
                       : trp_travel(world, "cave.scene", NULL));
        }
        while (way == 2 ? !trp_net_status(world).clients : !trp_scene_loaded(world, "cave.scene")) {
            party_play(&party, 1);
        }
        TrpScene *scene = trp_scene_loaded(world, way == 2 ? "meadow.scene" : "cave.scene");
        Thing *placed = must_be(Thing, trp_find(scene, "cart"));
        Thing *spawned = trp_spawn(world, trp_class_named(Thing, world, "Cart"), scene);
        Thing *load = must_be(Thing, trp_find(spawned, "load"));
        trp_net_call(placed, "announce", NUMBER(1));
        trp_net_call(load, "announce", NUMBER(2));
        trp_net_call(spawned, "flash", NUMBER(3));
        trp_attach(must_be(Thing, trp_find(placed, "load")), scene);
        trp_destroy(spawned);
        trp_destroy(placed);
        party_settle(&party);
        assert_contains(trp_buffer_text(&party.clients->notes.journal), "1; 2; 3; ");
        for (int i = 0; i < 8; i++) { /* which take the ids that are free again */
            spawn_in(Thing, &party.server, "Thing")->serial = 1 + i;
        }
        party_play(&party, 1);
        party_settle(&party);
        assert_mirrored(&party, party.clients);
        party_stop(&party);
    }
}

TEST(a_level_that_calls_and_destroys_as_it_starts_is_heard) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    assert_true(trp_travel(party.server.world, "pier.scene", NULL));
    party_play(&party, 2);
    party_settle(&party);
    assert_contains(trp_buffer_text(&party.clients->notes.journal), "bang; bang; ");
    assert_mirrored(&party, party.clients);
    party_stop(&party);
}

int run_call_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_function_runs_where_it_says),
        cmocka_unit_test(graphs_call_across),
        cmocka_unit_test(reliable_calls_come_once_in_order_and_others_at_most_once),
        cmocka_unit_test(a_call_comes_after_its_objects_spawn_and_before_its_end),
        cmocka_unit_test(a_games_own_mistake_is_reported_and_not_sent),
        cmocka_unit_test(too_many_calls_drop_the_client),
        cmocka_unit_test(the_own_pawn_moves_at_once_and_is_never_pulled_back),
        cmocka_unit_test(a_pawn_moves_alike_with_no_session),
        cmocka_unit_test(a_client_with_a_fast_clock_moves_no_faster),
        cmocka_unit_test(a_tap_within_one_frame_is_not_lost),
        cmocka_unit_test(a_call_on_a_fleeting_actor_waits_for_its_scene),
        cmocka_unit_test(a_level_that_calls_and_destroys_as_it_starts_is_heard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
