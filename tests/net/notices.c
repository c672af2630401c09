/* What happens once: cues, and the notices of a game's own systems. */
#include "party.h"

#include <troupe/extension.h>

static void hit(Thing *thing, TrpActor *source) {
    trp_apply_effect_from(thing, trp_class_named(TrpGameplayEffect, thing, "Hit"), source, 0);
}

static int take_cues(const Seat *seat, TrpCue *last) {
    int count = 0;
    while (trp_take_cue(seat->world, last)) {
        count++;
    }
    return count;
}

TEST(a_cue_plays_once_on_each_client_that_has_its_actor) {
    static Party party;
    party_start(&party, bad_line, USUAL, 2);
    Thing *well = find_in(Thing, &party.server, "well"),
          *moss = find_in(Thing, &party.server, "moss");
    TrpActor *hero = find_in(TrpActor, &party.server, "hero");
    moss->is_shy = true;
    trp_set_position(well, trp_vec3(7, 0, 0));
    hit(well, hero);
    hit(moss, hero);
    trp_net_call(well, "announce", TRP_VALUE("number", int, 1));
    trp_destroy(well);
    party_settle(&party);
    for (int i = 0; i < 2; i++) {
        TrpCue cue;
        Seat *client = &party.clients[i];
        assert_journal(client, "cue plays; 1; ");
        assert_int_equal(take_cues(client, &cue), 1);
        assert_int_equal(cue.tag.id, trp_tag(client->world, "Cue.Spark").id);
        assert_true(cue.phase == TRP_CUE_PLAYED && cue.position.x == 7);
        assert_ptr_equal(trp_get(client->world, cue.source), twin_in(client, hero));
    }
    party_stop(&party);
}

TEST(a_cue_that_both_sides_ask_for_plays_once) {
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    const Seat *seats[] = {&party.server, party.clients};
    for (size_t i = 0; i < TRP_COUNT(seats); i++) {
        TrpTag spark = trp_tag(seats[i]->world, "Cue.Spark");
        trp_play_cue(find_in(Thing, seats[i], "well"), spark, NULL);
        trp_play_cue(find_in(TrpActor, seats[i], "rock"), spark, NULL);
    }
    party_settle(&party);
    for (size_t i = 0; i < TRP_COUNT(seats); i++) {
        assert_int_equal(take_cues(seats[i], &(TrpCue){0}), 2);
    }
    party_stop(&party);
}

TEST(cues_keep_within_the_budget_and_leave_room_for_the_rest) {
    enum { BUDGET = 6000 };
    static Party party;
    party_start(&party, CLEAN, (TrpHostOptions){.bytes_per_second = BUDGET}, 1);
    Thing *well = find_in(Thing, &party.server, "well"), *spawned = NULL;
    uint64_t before = trp_net_status(party.server.world).bytes_sent;
    int heard = 0;
    for (int frame = 0; frame < FRAMES_A_SECOND; frame++) {
        for (int i = 0; i < 50; i++) {
            hit(well, NULL);
        }
        spawned = frame == 40 ? spawn_in(Thing, &party.server, "Thing") : spawned;
        party_play(&party, 1);
        heard += take_cues(party.clients, &(TrpCue){0});
    }
    assert_true(heard > 50 &&
                trp_net_status(party.server.world).bytes_sent - before < 1.1 * BUDGET);
    assert_non_null(twin_in(party.clients, spawned));
    assert_true(find_in(Thing, party.clients, "well")->health.base < -2500);
    party_settle(&party);
    assert_true(take_cues(party.clients, &(TrpCue){0}) < 20);
    party_stop(&party);
}

typedef struct Shout {
    TrpString words;
} Shout;
TRP_TYPE(Shout);
TRP_DEFINE_STRUCT(Shout, TRP_PROPERTY(Shout, words));

static void hear_shout(TrpWorld *world, void *state, TrpActor *actor, const void *shout) {
    (void)state;
    assert_ptr_equal(actor, trp_find(world, "well"));
    note_line(trp_world_user(world), trp_text(((const Shout *)shout)->words));
}

TEST(a_games_own_system_sends_notices) {
    static const TrpSystem chat = {
        .name = "Chat", .notice = TRP_INFO(Shout), .on_notice = hear_shout};
    static const TrpSystem deaf = {.name = "Deaf", .notice = TRP_INFO(Shout)};
    static const char speech[TRP_NET_MAX_NOTICE + 1];
    static Party party;
    party_start(&party, CLEAN, USUAL, 1);
    Thing *well = find_in(Thing, &party.server, "well");
    assert_false(trp_register_system(party.server_registry, &deaf));
    assert_warned(&party.server_probe, TRP_BAD_CALL, "`on_notice`");
    trp_send_notice(&chat, well, &(Shout){TRP_STRING("unheard")});
    party_settle(&party);
    assert_true(trp_register_system(party.client_registry, &chat));
    trp_send_notice(&chat, well, &(Shout){TRP_STRING("hello")});
    trp_send_notice(&chat, well, &(Shout){{speech, TRP_NET_MAX_NOTICE, 0}});
    assert_warned(&party.server_probe, TRP_LIMIT_EXCEEDED, "a notice of Chat");
    party_settle(&party);
    assert_journal(party.clients, "hello; ");
    assert_journal(&party.server, "");
    party_stop(&party);
}

int run_notice_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cue_plays_once_on_each_client_that_has_its_actor),
        cmocka_unit_test(a_cue_that_both_sides_ask_for_plays_once),
        cmocka_unit_test(cues_keep_within_the_budget_and_leave_room_for_the_rest),
        cmocka_unit_test(a_games_own_system_sends_notices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
