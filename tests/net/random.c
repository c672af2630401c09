/* Random gameplay over a line that loses three packets in ten. */
#include "party.h"

#include <stdio.h>
#include <string.h>
#include <troupe/time_scale.h>

typedef struct Play {
    Party party;
    uint64_t seed;
    int serials;
    bool hides; /* some Things are kept from some players, for now */
} Play;

static uint32_t below(Play *play, uint32_t bound) {
    return random_below(&play->seed, bound);
}

static TrpActor *pick_actor(Play *play, const char *class_name) {
    TrpWorld *world = play->party.server.world;
    TrpActor *picked = NULL;
    uint32_t seen = 0;
    TRP_EACH_OF (trp_class_named(TrpActor, world, class_name), actor, world) {
        picked = trp_is_a(TrpController, actor) || below(play, ++seen) ? picked : actor;
    }
    return picked;
}

static bool is_within(const TrpActor *actor, const TrpActor *root) {
    while (actor && actor != root) {
        actor = trp_parent(actor);
    }
    return actor != NULL;
}

static void number_the_new(Play *play) {
    TRP_EACH (TrpActor, actor, play->party.server.world) {
        if ((trp_is_a(Thing, actor) || trp_is_a(Walker, actor)) &&
            !trp_read(int, actor, "serial")) {
            trp_set(actor, "serial", int, ++play->serials);
        }
    }
}

static void change_value(Play *play, Thing *thing) {
    char text[1500];
    int length = below(play, 20) ? (int)below(play, 12) : (int)sizeof text - 1;
    snprintf(text, sizeof text, "%.*u", length, (unsigned)below(play, 4));
    TrpActorRef other = trp_ref(TrpActor, pick_actor(play, below(play, 2) ? "Thing" : "Walker"));
    TrpTag mark = trp_tag(thing, below(play, 2) ? "Mark.Red" : "Mark.Blue");
    uint32_t choice = below(play, 16);
    thing->count += choice == 0 ? (int)below(play, 200) - 100 : 0;
    thing->huge = choice == 1 ? (int64_t)random_next(&play->seed) : thing->huge;
    thing->rough += choice == 2 ? 0.25f * (float)below(play, 100) : 0;
    thing->secret += choice == 3 ? (int)below(play, 100000) : 0;
    thing->target = choice == 4 ? other : thing->target;
    thing->mark = choice == 5 ? mark : thing->mark;
    if (choice == 6) {
        trp_string_set(thing, below(play, 2) ? &thing->label : &thing->whisper, text);
    } else if (choice == 7) {
        trp_array_push(thing, &thing->items, (Item){TRP_STRING("gem"), 2, 1.5f, other});
    } else if (choice == 8 && thing->items.count) {
        trp_array_remove(thing, &thing->items, 0);
    } else if (choice == 9) {
        trp_map_put(thing, &thing->prices, ((TrpString){text, *text != 0, 0}), thing->count);
    } else if (choice == 10 && other.handle) {
        trp_map_put(thing, &thing->grudges, other, thing->count);
    } else if (choice == 11) {
        (void)(below(play, 2) ? trp_push_tag(thing, mark) : trp_pop_tag(thing, mark));
    } else if (choice == 12) {
        trp_set_enabled(thing, below(play, 4) != 0);
    } else if (choice == 13) {
        trp_apply_effect_from(
            thing, trp_class_named(TrpGameplayEffect, thing, below(play, 2) ? "Haste" : "Poison"),
            trp_get(thing, other), 0);
    } else if (choice == 14) {
        thing->local = (int)below(play, 8);
        trp_set_time_scale(thing, 0.5f * (float)(thing->local % 3));
        trp_set_name(thing, thing->local % 2 ? text : trp_name(thing));
    } else {
        trp_set_position(thing,
                         trp_vec3(random_between(&play->seed, -9, 9), 0, (float)thing->count));
    }
}

static void change_tree(Play *play, Thing *thing) {
    TrpWorld *world = play->party.server.world;
    TrpActor *place = below(play, 3) ? pick_actor(play, "Actor") : NULL;
    Gauge *gauge = trp_component(Gauge, thing);
    uint32_t choice = below(play, 12);
    if (choice < 3 && trp_world_object_count(world) < 120) {
        trp_spawn(world, trp_class_named(Thing, world, choice ? "Thing" : "Cart"), place);
    } else if (choice < 7 && thing && !is_within(place, &thing->super)) {
        trp_attach(thing, place);
    } else if (choice == 7) {
        trp_destroy(thing);
    } else if (choice == 8 && thing && trp_world_object_count(world) < 60) {
        TRP_EACH_IN_TREE (copy, trp_clone(thing, NULL)) {
            if (trp_is_a(Thing, copy)) {
                ((Thing *)copy)->serial = 0;
            }
        }
    } else if (choice == 9) {
        trp_destroy(gauge);
    } else if (choice == 10 && thing && trp_find(thing, "seat")) {
        if (below(play, 4)) {
            trp_set_enabled(trp_find(thing, "seat"), below(play, 2));
        } else {
            trp_destroy(trp_find(thing, "seat"));
        }
    } else if (thing) {
        gauge = gauge ? gauge : trp_spawn(world, trp_class(Gauge, world), thing);
        gauge->level = (int)below(play, 100);
    }
}

/* Each side breaks its own rock, and the server first saves what lies on it. */
static void break_rock(Play *play) {
    Party *party = &play->party;
    TrpActor *rock = trp_cast(TrpActor, trp_find(party->server.world, "rock"));
    while (rock && rock->first_child_) {
        TRP_EACH_CHILD (TrpActor, child, rock) {
            trp_attach(child, NULL);
            break;
        }
    }
    trp_destroy(rock);
    for (int i = 0; rock && i < party->client_count; i++) {
        trp_destroy(trp_find(party->clients[i].world, "rock"));
    }
}

/* It is called and destroyed before any client can have it. */
static void set_off_blast(TrpWorld *world, Thing *place) {
    Thing *blast = trp_spawn(world, trp_class_named(Thing, world, "Cart"), place);
    trp_net_call(trp_world_frame(world) % 2 ? must_be(Thing, trp_find(blast, "load")) : blast,
                 "announce");
    trp_destroy(blast);
}

static void change_players(Play *play) {
    Party *party = &play->party;
    TrpWorld *world = party->server.world;
    TrpPlayerController *controller = trp_player_controller(world, 1 + (int)below(play, 3));
    Seat *client = &party->clients[below(play, (uint32_t)party->client_count)];
    char key[] = {(char)('a' + (client - party->clients)), 0};
    uint32_t choice = below(play, 6);
    if (choice == 0) {
        bool is_in_cave = trp_scene_loaded(world, "cave.scene") != NULL;
        trp_travel(world, is_in_cave ? "meadow.scene" : "cave.scene", NULL);
    } else if (choice == 1 && trp_net_status(client->world).state == TRP_NET_JOINED) {
        assert_true(trp_net_join(client->world, trp_link_client(party->link),
                                 &(TrpJoinOptions){.key = key}));
    } else if (choice == 2 && party->client_count < 3) {
        key[0] = (char)('a' + party->client_count);
        party_join(party, (TrpJoinOptions){.key = key});
    } else if (choice == 3 && controller) {
        trp_destroy(trp_pawn_of(controller));
        trp_possess(controller, spawn_in(TrpPawn, &party->server, "Hero"));
    } else if (choice == 4 && controller && trp_player_controller(world, 1) != controller) {
        TrpPawn *own = trp_pawn_of(controller);
        trp_possess(controller, trp_player_pawn(world, 1));
        trp_possess(trp_player_controller(world, 1), own);
    }
}

static void give_input(Play *play, const Seat *client) {
    static const char *const actions[] = {"Input.Move", "Input.Fire", "Input.Dash"};
    TrpVec3 value = {(float)below(play, 3) - 1, 0, 0};
    trp_set_input(trp_player_controller(client->world, 0),
                  trp_tag(client->world, actions[below(play, 3)]), value);
}

static float hide_some(void *user, const TrpActor *actor, const TrpPlayerController *player,
                       float usual) {
    const Thing *thing = trp_cast(Thing, actor);
    const Walker *pawn = trp_cast(Walker, trp_pawn_of(player));
    return ((Play *)user)->hides && thing && pawn && (thing->local + pawn->serial) % 4 == 0 ? 0
                                                                                            : usual;
}

/* Each actor has the server's address, and a cart's plain seat is as the server has it. */
static void assert_same_parts(const Party *party, const Seat *client) {
    TRP_EACH (TrpActor, actor, party->server.world) {
        if (trp_is_a(Thing, actor) || trp_is_a(Walker, actor)) {
            TrpObject *twin = required(twin_in(client, actor));
            assert_int_equal(trp_read(int, twin, "serial"), trp_read(int, actor, "serial"));
            TrpObject *seat = trp_find(actor, "seat"), *their_seat = trp_find(twin, "seat");
            assert_int_equal(seat != NULL, their_seat != NULL);
            assert_int_equal(trp_enabled(seat), trp_enabled(their_seat));
        }
    }
}

static void check(Play *play) {
    Party *party = &play->party;
    play->hides = false;
    party_settle(party);
    for (int i = 0; i < party->client_count; i++) {
        number_the_new(play);
        party_settle(party);
        Seat *client = &party->clients[i];
        assert_mirrored(party, client);
        assert_same_parts(party, client);
    }
    party_play(party, 1);
    for (int i = 0; i < party->client_count; i++) {
        TrpWorld *world = party->clients[i].world;
        assert_true(trp_feature_reached(trp_player_pawn(world, 0), "PawnExtension",
                                        trp_tag(world, TRP_INIT_GAMEPLAY_READY)));
        assert_int_equal(trp_report_stalls(world), 0);
    }
}

static void play_frame(Play *play) {
    Party *party = &play->party;
    Thing *thing = (Thing *)pick_actor(play, "Thing");
    for (uint32_t left = thing ? below(play, 4) : 0; left--;) {
        change_value(play, thing);
    }
    if (trp_world_frame(party->server.world) % 3 == 0) {
        set_off_blast(party->server.world, thing);
    }
    if (!below(play, 2)) {
        change_tree(play, thing);
    }
    if (!below(play, 150)) {
        break_rock(play);
    }
    if (!below(play, 25)) {
        change_players(play);
    }
    give_input(play, &party->clients[below(play, (uint32_t)party->client_count)]);
    number_the_new(play);
    party_play(party, 1);
}

static void play_with(uint64_t seed) {
    static Play play;
    play.seed = seed;
    play.serials = 0;
    play.hides = false;
    Party *party = &play.party;
    TrpLinkOptions line = bad_line;
    line.seed = seed;
    party_open(party, line);
    party_host(party, (TrpHostOptions){.bytes_per_second = seed % 2 ? 0 : 12000,
                                       .relevance = hide_some,
                                       .user = &play});
    party_join(party, (TrpJoinOptions){.key = "a"});
    for (int round = 0; round < 3; round++) {
        play.hides = round != 0;
        for (int frame = 0; frame < 200; frame++) {
            play_frame(&play);
        }
        check(&play);
    }
    party_stop(party);
}

TEST(each_client_ends_with_the_servers_state_and_a_ready_pawn) {
    play_each(play_with, 6);
    play_with(42); /* in which a cart travels without its load, and comes back */
}

/* ---- The same, with bits of some packets flipped, in both directions ---- */

typedef struct Vandal {
    TrpTransport line;
    uint64_t seed;
    uint8_t packet[TRP_NET_MAX_PACKET];
} Vandal;

static const void *damage(Vandal *vandal, const void *data, size_t size) {
    if (!size || random_below(&vandal->seed, 8)) {
        return data;
    }
    memcpy(vandal->packet, data, size);
    uint32_t bit = random_below(&vandal->seed, (uint32_t)size * 8);
    vandal->packet[bit / 8] ^= (uint8_t)(1 << bit % 8);
    return vandal->packet;
}

static bool vandal_receive(void *user, TrpTransportEvent *event) {
    Vandal *vandal = user;
    bool has_event = vandal->line.receive(vandal->line.user, event);
    if (has_event && event->kind == TRP_PEER_PACKET) {
        event->data = damage(vandal, event->data, event->size);
    }
    return has_event;
}

static void vandal_send(void *user, uint32_t peer, const void *data, size_t size) {
    Vandal *vandal = user;
    vandal->line.send(vandal->line.user, peer, damage(vandal, data, size), size);
}

static void vandal_close(void *vandal, uint32_t peer, const void *data, size_t size) {
    ((Vandal *)vandal)->line.close(((Vandal *)vandal)->line.user, peer, data, size);
}

static void play_with_damage(uint64_t seed) {
    static Play play;
    play.seed = seed;
    play.serials = 0;
    play.hides = true;
    Party *party = &play.party;
    party_open(party, CLEAN);
    Vandal vandal = {.line = trp_link_server(party->link), .seed = seed};
    TrpHostOptions options = {.pawn_class =
                                  trp_class_named(TrpPawn, party->server_registry, "Hero"),
                              .send_rate = FRAMES_A_SECOND,
                              .relevance = hide_some,
                              .user = &play};
    trp_net_host(party->server.world,
                 (TrpTransport){vandal_receive, vandal_send, vandal_close, .user = &vandal},
                 &options);
    party_join(party, (TrpJoinOptions){0});
    int drops = 0;
    for (int frame = 0; frame < 400; frame++) {
        play_frame(&play);
        for (int i = 0; i < party->client_count; i++) {
            TrpNetStatus status = trp_net_status(party->clients[i].world);
            if (status.state == TRP_NET_DROPPED) {
                assert_true(*status.reason);
                drops++;
                trp_net_join(party->clients[i].world, trp_link_client(party->link), NULL);
            }
        }
    }
    assert_true(drops > 0 && trp_net_status(party->server.world).state == TRP_NET_HOSTING);
    assert_int_equal(party->server_probe.errors, 0);
    trp_net_leave(party->server.world);
    vandal.line.destroy(vandal.line.user);
    probe_clear(&party->server_probe);
    probe_clear(&party->client_probe);
    party_stop(party);
}

TEST(damaged_packets_end_connections_and_nothing_worse) {
    play_each(play_with_damage, 2);
}

int run_random_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_client_ends_with_the_servers_state_and_a_ready_pawn),
        cmocka_unit_test(damaged_packets_end_connections_and_nothing_worse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
