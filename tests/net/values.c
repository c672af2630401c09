/* Objects and their values on a client. */
#include "party.h"

#include <stdio.h>
#include <string.h>

static void fill(Thing *thing, TrpActor *target) {
    thing->count = -123456;
    thing->tiny = -100;
    thing->heading = 65535;
    thing->huge = INT64_MIN + 1;
    thing->exact = 0.1;
    thing->rough = -7.75f;
    thing->aim = (TrpVec2){1e30f, -0.0f};
    thing->mood = ANGRY;
    thing->grid[2] = 9;
    thing->mark = trp_tag(thing, "Mark.Red");
    thing->kind = trp_class_named(TrpActor, thing, "Cart");
    thing->filter = trp_query(thing, "all(Mark, none(Mark.Red))");
    thing->target = trp_ref(TrpActor, target);
    trp_string_set(thing, &thing->label, "caf\xC3\xA9");
    trp_array_push(thing, &thing->numbers, -5);
    trp_array_push(thing, &thing->items, (Item){TRP_STRING("rope"), -3, 2.5f, thing->target});
    trp_map_put(thing, &thing->prices, TRP_STRING("gold"), 12);
    trp_map_put(thing, &thing->grudges, thing->target, 4);
    trp_add_tag(thing, trp_tag(thing, "Mark.Blue"));
    trp_set_position(thing, trp_vec3(1, 2, 3));
    trp_set_rotation(thing, trp_quat_from_axis(trp_vec3(0, 1, 0), 1));
    trp_set_scale(thing, trp_vec3(2, 2, 2));
}

TEST(every_type_arrives_with_a_spawn_and_as_a_change) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    Seat *client = party.clients;
    Thing *spawned = spawn_in(Thing, &party.server, "Thing"),
          *well = find_in(Thing, &party.server, "well");
    fill(spawned, find_in(TrpActor, &party.server, "rock"));
    fill(well, &spawned->super);
    well->local = 8;
    trp_set_name(spawned, "spring");
    party_settle(&party);
    assert_mirrored(&party, client);
    Thing *twin = twin_in(client, spawned), *their_well = find_in(Thing, client, "well");
    assert_string_equal(trp_name(twin), "spring");
    assert_ptr_equal(trp_get(twin, twin->target), find_in(TrpActor, client, "rock"));
    assert_int_equal(*trp_map_get(twin, &their_well->grudges, trp_ref(TrpActor, twin)), 4);
    assert_int_equal(*trp_map_get(twin, &twin->prices, TRP_STRING("gold")), 12);
    assert_int_equal(their_well->local, 7);

    /* In place, with no change of length or address. */
    well->numbers.items[0] = 6;
    well->items.items[0].amount = 1;
    trp_string_set(well, &well->label, "cafes");
    party_settle(&party);
    assert_mirrored(&party, client);
    party_stop(&party);
}

TEST(a_precision_rounds_and_smaller_changes_are_not_sent) {
    static Party party;
    party_start(&party, CLEAN, (TrpHostOptions){.position_precision = 0.5f}, 1);
    Thing *well = find_in(Thing, &party.server, "well"),
          *twin = find_in(Thing, party.clients, "well");
    well->rough = 1.3f;
    trp_set_position(well, trp_vec3(-0.8f, NAN, 1e20f));
    party_settle(&party);
    assert_true(twin->rough == 1.25f && trp_position(twin).x == -1);
    assert_true(isnan(trp_position(twin).y) && trp_position(twin).z == 0x1p30f);
    party_stop(&party);
}

TEST(values_come_before_begin_play_and_on_change_sees_them_all) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    party.clients->notes.tells_life = true;
    Thing *thing = spawn_in(Thing, &party.server, "Thing");
    thing->count = 3;
    thing->is_open = true;
    party_settle(&party);
    assert_journal(party.clients, "begins with 3; opens with 3; ");
    thing->count = 4;
    thing->is_open = false;
    party_settle(&party);
    trp_destroy(thing);
    party_settle(&party);
    assert_journal(party.clients, "shuts with 4; ends with 4; ");
    party_stop(&party);
}

TEST(only_the_owner_gets_its_values) {
    static Party party;
    party_start(&party, bad_line, USUAL, 2);
    Thing *well = find_in(Thing, &party.server, "well");
    Thing *twins[] = {find_in(Thing, &party.clients[0], "well"),
                      find_in(Thing, &party.clients[1], "well")};
    well->secret = 123456789;
    trp_string_set(well, &well->whisper, "psst");
    for (int owner = 0; owner < 3; owner++) {
        trp_net_set_owner(well, owner < 2 ? party_controller(&party, &party.clients[owner]) : NULL);
        party_settle(&party);
        well->secret++;
        party_settle(&party);
        for (int i = 0; i < 2; i++) {
            assert_int_equal(twins[i]->secret, i == owner ? well->secret : 0);
            assert_string_equal(trp_text(twins[i]->whisper), i == owner ? "psst" : "");
            assert_int_equal(trp_net_is_local(twins[i]), i == owner);
        }
        assert_int_equal(trp_net_is_local(well), owner == 2);
    }
    party_stop(&party);
}

TEST(the_hierarchy_follows_and_a_late_joiner_gets_it_too) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    Thing *cart = spawn_in(Thing, &party.server, "Cart"),
          *well = find_in(Thing, &party.server, "well");
    Thing *load = find_in(Thing, &party.server, "cart/load");
    load->serial = 1;
    trp_attach(well, trp_cast(TrpActor, trp_find(cart, "seat")));
    trp_attach(load, well);
    trp_destroy(trp_find(party.server.world, "cart"));
    trp_destroy(trp_find(cart, "load"));
    trp_destroy(trp_find(cart, "gauge"));
    trp_spawn(well, trp_class(Gauge, well), well)->level = 3;
    party_join(&party, (TrpJoinOptions){0});
    party_settle(&party);
    for (int i = 0; i < 2; i++) {
        Seat *client = &party.clients[i];
        assert_mirrored(&party, client);
        assert_ptr_equal(trp_parent(find_in(Thing, client, "well")),
                         trp_find((Thing *)twin_in(client, cart), "seat"));
        assert_non_null(find_in(Thing, client, "cart/load"));
    }
    party_stop(&party);
}

TEST(under_a_parent_that_clients_lack_it_keeps_its_place_in_the_world) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    TrpActor *holder = spawn_in(TrpActor, &party.server, "Actor");
    Thing *thing = trp_spawn(holder, trp_class(Thing, holder), holder);
    trp_set_position(thing, trp_vec3(1, 0, 0));
    party_settle(&party);
    trp_set_position(holder, trp_vec3(10, 0, 0));
    party_settle(&party);
    assert_null(twin_in(party.clients, holder));
    assert_true(trp_world_position((Thing *)twin_in(party.clients, thing)).x == 11);
    party_stop(&party);
}

TEST(a_client_cannot_make_change_or_destroy_what_is_the_servers) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    Seat *client = party.clients;
    client->notes.tells_life = true;
    Thing *well = find_in(Thing, client, "well");
    assert_null(trp_class_of(Thing, spawn_in(Thing, client, "Cart")).cls);
    assert_null(trp_class_of(Thing, trp_clone(well, NULL)).cls);
    TrpActor *own = spawn_in(TrpActor, client, "Actor");
    well->count = 50;
    trp_string_set(well, &well->label, "mine");
    trp_set_position(well, trp_vec3(9, 9, 9));
    trp_attach(well, own);
    trp_destroy(well);
    trp_apply_effect(well, trp_class_named(TrpGameplayEffect, well, "Haste"));
    trp_travel(well, "cave.scene", NULL);
    party_play(&party, 2);
    assert_mirrored(&party, client);
    assert_journal(client, "");
    assert_non_null(trp_class_of(TrpActor, own).cls);
    party_stop(&party);
}

TEST(effects_reach_attributes_tags_cues_and_clocks) {
    static Party party;
    party_open(&party, (TrpLinkOptions){.latency = 0.02});
    party_play(&party, 300); /* so that the two worlds' times differ */
    party_host(&party, USUAL);
    Seat *client = party_join(&party, (TrpJoinOptions){0});
    party_play(&party, 30);
    Thing *well = find_in(Thing, &party.server, "well"), *twin = find_in(Thing, client, "well");
    TrpGameplayEffectClass haste = trp_class_named(TrpGameplayEffect, twin, "Haste");
    trp_apply_effect(well, trp_class_named(TrpGameplayEffect, well, "Haste"));
    trp_apply_effect(well, trp_class_named(TrpGameplayEffect, well, "Poison"));
    party_play(&party, 90);
    assert_true(twin->speed.current == 6 && twin->health.current == 96);
    assert_true(trp_has_tag(twin, trp_tag(twin, "Status.Hasted")));
    assert_float_equal(trp_effect_remaining(twin, haste), 0.5, 0.1);
    assert_journal(client, "joined; cue starts; ");
    party_play(&party, 40);
    assert_true(twin->speed.current == 4 && !trp_actor_tags(twin)->count);
    assert_journal(client, "cue ends; ");

    /* An ability starts on the server, from the client's input. */
    TrpPawn *pawn = trp_player_pawn(client->world, 0);
    trp_press_input(trp_controller_of(pawn), trp_tag(pawn, "Input.Dash"));
    party_play(&party, 60);
    assert_int_equal(trp_effect_stacks(pawn, haste), 1);
    assert_float_equal(trp_cooldown_remaining(trp_component(TrpGameplayAbility, pawn)), 2, 0.15);
    party_stop(&party);
}

TEST(a_value_may_be_larger_than_a_packet_up_to_a_limit) {
    static Party party;
    party_start(&party, bad_line, USUAL, 1);
    Thing *well = find_in(Thing, &party.server, "well");
    trp_array_resize(well, &well->numbers, 5000);
    for (int frame = 0; frame < 40; frame++) {
        well->numbers.items[frame * 100] = well->count = frame;
        party_play(&party, 1);
    }
    party_settle(&party);
    assert_mirrored(&party, party.clients);

    char *text = test_calloc(TRP_NET_MAX_VALUE + 1, 1);
    trp_string_set(well, &well->label, memset(text, 'x', TRP_NET_MAX_VALUE));
    test_free(text);
    party_settle(&party);
    assert_warned(&party.server_probe, TRP_LIMIT_EXCEEDED, "Thing's 'label' is not sent");
    assert_int_equal(find_in(Thing, party.clients, "well")->label.length, 0);
    party_stop(&party);
}

TEST(a_class_may_have_more_properties_than_there_are_groups) {
    enum { COUNT = 90 };
    static Party party;
    party_open(&party, bad_line);
    TrpBuffer text = {0};
    trp_buffer_append_text(&text, "<prefab name='Wide' extends='Thing'>");
    for (int i = 0; i < COUNT; i++) {
        trp_buffer_format(&text, "<var name='v%d' type='%s' replicated='%s'/>", i,
                          i % 7 ? "int" : "string", i % 3 ? "true" : "owner");
    }
    trp_buffer_append_text(&text, "</prefab>");
    assert_true(
        trp_project_add(party.server_registry, &(TrpSource){"Wide.prefab", text.data, 0}, 1));
    assert_true(
        trp_project_add(party.client_registry, &(TrpSource){"Wide.prefab", text.data, 0}, 1));
    trp_buffer_free(&text);
    party_host(&party, USUAL);
    party_join(&party, (TrpJoinOptions){0});
    party_join(&party, (TrpJoinOptions){0});
    party_settle(&party);
    Thing *wide = spawn_in(Thing, &party.server, "Wide");
    wide->serial = 1;
    trp_attach(wide, trp_pawn_of(party_controller(&party, party.clients)));
    for (int i = 0; i < COUNT; i++) {
        char name[16];
        snprintf(name, sizeof name, "v%d", i);
        assert_true(i % 7 ? trp_set(wide, name, int, i *i)
                          : trp_set(wide, name, TrpString, TRP_STRING("x")));
        party_play(&party, 1);
    }
    party_settle(&party);
    assert_mirrored(&party, &party.clients[0]);
    assert_mirrored(&party, &party.clients[1]);
    party_stop(&party);
}

/* Only a lane's low bits are sent, so try steps of every size with acknowledgements of every age.
 */
TEST(a_client_only_ever_holds_values_that_the_server_had) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        static Party party;
        TrpLinkOptions line = {seed, 0.4f, 0.1f, 0.1 * (double)(seed * seed - 1), 0.1, {0}};
        party_start(&party, line, (TrpHostOptions){.send_rate = 60, .timeout = 60}, 1);
        Thing *well = find_in(Thing, &party.server, "well"),
              *twin = find_in(Thing, party.clients, "well");
        int64_t history[400] = {0};
        uint64_t random = seed;
        for (int frame = 1, scale = 0; frame < 400; frame++) {
            scale = frame % 40 == 1 ? (int)random_below(&random, 40) : scale;
            int64_t step = frame / 40 % 2
                               ? (int64_t)(((uint64_t)1 << scale) - 1)
                               : (int64_t)random_next(&random) / ((int64_t)1 << (62 - scale));
            history[frame] = history[frame - 1] + (random_below(&random, 8) ? step : 0);
            well->serial = frame;
            well->huge = history[frame];
            well->heading = (uint16_t)history[frame];
            well->tiny = (int8_t)history[frame];
            party_play(&party, 1);
            assert_true(twin->serial <= frame && twin->huge == history[twin->serial]);
            assert_true(twin->heading == (uint16_t)twin->huge && twin->tiny == (int8_t)twin->huge);
        }
        assert_true(twin->serial > 300);
        party_stop(&party);
    }
}

int run_value_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_arrives_with_a_spawn_and_as_a_change),
        cmocka_unit_test(a_precision_rounds_and_smaller_changes_are_not_sent),
        cmocka_unit_test(values_come_before_begin_play_and_on_change_sees_them_all),
        cmocka_unit_test(only_the_owner_gets_its_values),
        cmocka_unit_test(the_hierarchy_follows_and_a_late_joiner_gets_it_too),
        cmocka_unit_test(under_a_parent_that_clients_lack_it_keeps_its_place_in_the_world),
        cmocka_unit_test(a_client_cannot_make_change_or_destroy_what_is_the_servers),
        cmocka_unit_test(effects_reach_attributes_tags_cues_and_clocks),
        cmocka_unit_test(a_value_may_be_larger_than_a_packet_up_to_a_limit),
        cmocka_unit_test(a_class_may_have_more_properties_than_there_are_groups),
        cmocka_unit_test(a_client_only_ever_holds_values_that_the_server_had),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
