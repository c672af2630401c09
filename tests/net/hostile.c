/* Packets that no honest peer would send. They are written here by hand, into a simulated link. */
#include "net/client.h"
#include "net/host.h"
#include "party.h"

#include <string.h>
#include <troupe/time_scale.h>

/* A transport through which a test can speak in a session's name. */
typedef struct Tap {
    TrpTransport line;
    uint32_t peer;
    TrpNetMemory memory;
    TrpBitWriter packet;
} Tap;

static bool tap_receive(void *tap, TrpTransportEvent *event) {
    return ((Tap *)tap)->line.receive(((Tap *)tap)->line.user, event);
}

static void tap_send(void *user, uint32_t peer, const void *data, size_t size) {
    Tap *tap = user;
    tap->peer = peer;
    tap->line.send(tap->line.user, peer, data, size);
}

static void tap_close(void *tap, uint32_t peer, const void *data, size_t size) {
    ((Tap *)tap)->line.close(((Tap *)tap)->line.user, peer, data, size);
}

static void tap_destroy(void *user) {
    Tap *tap = user;
    tap->line.destroy(tap->line.user);
    trp_net_free_list(&tap->memory, &tap->packet.room);
}

static TrpTransport tap_into(Tap *tap, TrpTransport line) {
    *tap = (Tap){.line = line, .packet.memory = &tap->memory};
    return (TrpTransport){tap_receive, tap_send, tap_close, NULL, tap_destroy, tap};
}

/* A header that acknowledges nothing, and a section. */
static TrpBitWriter *begin_packet(Tap *tap, bool is_clients, TrpSection section) {
    tap->packet.bits = 0;
    trp_put_bits(&tap->packet, TRP_PACKET_DATA, 8);
    trp_put_bits(&tap->packet, 100000, 32);
    for (int windows = is_clients ? 2 : 1; windows--;) {
        trp_put_bits(&tap->packet, 0, 32);
        trp_put_gamma(&tap->packet, 1);
    }
    trp_put_bits(&tap->packet, section, TRP_SECTION_BITS);
    return &tap->packet;
}

static void send_packet(Tap *tap) {
    trp_put_bits(&tap->packet, TRP_SECTION_END, TRP_SECTION_BITS);
    tap_send(tap, tap->peer, tap->packet.room.items, trp_written_size(&tap->packet));
}

typedef struct Forgery {
    const char *bytes;
    size_t size;
    const char *outcome;
} Forgery;
#define FORGERY(bytes, outcome) \
    { bytes, sizeof(bytes) - 1, outcome }

/* The first client is honest. The second owns the well, and is tapped. */
static void start_tapped(Party *party, Tap *tap) {
    party_start(party, CLEAN, USUAL, 1);
    Seat *seat = &party->clients[party->client_count++];
    seat->world = create_world(party->client_registry, &seat->notes);
    assert_true(trp_net_join(seat->world, tap_into(tap, trp_link_client(party->link)), NULL));
    party_settle(party);
    trp_net_set_owner(find_in(Thing, &party->server, "well"), party_controller(party, seat));
    party_settle(party);
    assert_journal(&party->server, "joined; ");
}

/* Nothing has happened but that the second client has left, and both sides know why. */
static void stop_tapped(Party *party, const char *reason) {
    party_play(party, 3);
    assert_warned(&party->server_probe, TRP_PEER_DROPPED, reason);
    assert_warned(&party->client_probe, TRP_PEER_DROPPED, reason);
    assert_true(strncmp(trp_buffer_text(&party->server.notes.journal), "left: ", 6) == 0);
    assert_int_equal(trp_net_status(party->server.world).clients, 1);
    party_settle(party);
    assert_mirrored(party, party->clients);
    party_stop(party);
}

/* Ids go by the order of meadow.scene, and functions by name. */
#define MOSS "\7\1"
#define WELL "\10\1"
#define ANNOUNCE "\0"
#define HAGGLE "\3"
#define ORDER "\5"
#define ZERO "\0\0\0\0"

static void send_call(Tap *tap, bool is_clients, Forgery call) {
    trp_put_sized_bytes(begin_packet(tap, is_clients, TRP_SECTION_CALL), call.bytes, call.size);
    send_packet(tap);
}

TEST(a_call_that_is_not_allowed_drops_that_client_alone) {
    static const Forgery calls[] = {
        FORGERY(MOSS ORDER "\2" ZERO "\0\0\0", "it called order on an object that it does not own"),
        FORGERY(WELL ANNOUNCE "\2", "it called Thing.announce, which runs on everyone"),
        FORGERY(WELL "\77", "a call is malformed"),
        FORGERY(WELL ORDER "\1" ZERO "\0\0\0", "Thing.order, 'number' is out of its range"),
        FORGERY(WELL ORDER "\2\0\0\xC0\x7F\0\0\0", "'force' is not a finite number"),
        FORGERY(WELL ORDER "\2" ZERO "\2\0\0", "'mood' is not a member of its enum"),
        FORGERY(WELL ORDER "\2" ZERO "\0\1\xFF\0", "'text' is not UTF-8 text"),
        FORGERY(WELL ORDER "\2" ZERO "\0\1\0\0", "'text' is not UTF-8 text"),
        FORGERY(WELL ORDER "\2" ZERO "\0\77", "'text' is malformed"),
        FORGERY(WELL ORDER "\2" ZERO "\0\0\0\0", "is malformed"),
        FORGERY(WELL HAGGLE "\0\xFF\xFF\x3F", "'numbers' is too large"),
    };
    static Party party;
    Tap tap;
    start_tapped(&party, &tap);
    send_call(&tap, true, (Forgery)FORGERY(WELL ORDER "\2" ZERO "\0\0\0", ""));
    party_play(&party, 1);
    assert_journal(&party.server, "order 1 0 0 '' ; ");
    party_stop(&party);
    for (size_t i = 0; i < TRP_COUNT(calls); i++) {
        start_tapped(&party, &tap);
        send_call(&tap, true, calls[i]);
        stop_tapped(&party, calls[i].outcome);
    }
}

TEST(a_packet_that_is_malformed_too_large_or_too_frequent_does_too) {
    static const char large[TRP_NET_MAX_PACKET + 1];
    static Party party;
    Tap tap;
    start_tapped(&party, &tap);
    tap_send(&tap, 0, large, sizeof large);
    stop_tapped(&party, "a packet has 1201 bytes");

    start_tapped(&party, &tap);
    tap_send(&tap, 0, large, 0);
    stop_tapped(&party, "a packet is malformed");

    start_tapped(&party, &tap);
    begin_packet(&tap, true, TRP_SECTION_RECORDS);
    send_packet(&tap);
    stop_tapped(&party, "a packet is malformed");

    start_tapped(&party, &tap);
    trp_patch_bits(begin_packet(&tap, true, TRP_SECTION_END), 40, 1000);
    send_packet(&tap);
    stop_tapped(&party, "acknowledges what was never sent");

    start_tapped(&party, &tap);
    TrpBitWriter *packet = begin_packet(&tap, true, TRP_SECTION_INPUT);
    trp_put_number(packet, 1000);
    trp_put_bits(packet, 1 | 1 << TRP_COUNT_BITS, TRP_COUNT_BITS + 1);
    trp_put_float(packet, 60); /* seconds */
    trp_put_gamma(packet, 1);
    send_packet(&tap);
    stop_tapped(&party, "a packet is malformed");

    start_tapped(&party, &tap);
    begin_packet(&tap, true, TRP_SECTION_END);
    for (int i = 0; i < 4000; i++) {
        tap_send(&tap, 0, tap.packet.room.items, trp_written_size(&tap.packet));
    }
    party_play(&party, 1);
    stop_tapped(&party, "more than 1000 packets a second");
}

TEST(a_stranger_gets_little_memory_and_little_time) {
    static Party party;
    party_start(&party, CLEAN, (TrpHostOptions){.timeout = 1}, 0);
    Tap silent, greedy;
    tap_into(&silent, trp_link_client(party.link));
    tap_into(&greedy, trp_link_client(party.link));
    TrpBitWriter *packet = begin_packet(&greedy, true, TRP_SECTION_SEGMENT);
    trp_put_bits(packet, 0, 32);
    trp_put_sized_bytes(packet, "\0\0\0\1", 4);
    send_packet(&greedy);
    party_play(&party, 1);
    assert_warned(&party.server_probe, TRP_PEER_DROPPED, "a message has 16777216 bytes");
    party_play(&party, 70);
    assert_warned(&party.server_probe, TRP_PEER_DROPPED, "it has not joined in time");
    assert_journal(&party.server, "");
    tap_destroy(&silent);
    tap_destroy(&greedy);
    party_stop(&party);
}

TEST(a_client_drops_a_server_that_misbehaves) {
    static const Forgery calls[] = {
        FORGERY(WELL ORDER, "it called Thing.order, which runs on server"),
        FORGERY(WELL ANNOUNCE "\xFF", "'number' is malformed"),
    };
    for (size_t i = 0; i <= TRP_COUNT(calls); i++) {
        static Party party;
        Tap tap;
        party_open(&party, CLEAN);
        assert_true(
            trp_net_host(party.server.world, tap_into(&tap, trp_link_server(party.link)), NULL));
        Seat *client =
            party_join(&party, (TrpJoinOptions){.max_objects = i < TRP_COUNT(calls) ? 0 : 5});
        party_settle(&party);
        if (i < TRP_COUNT(calls)) {
            send_call(&tap, false, calls[i]);
        }
        party_play(&party, 3);
        assert_warned(&party.client_probe, TRP_PEER_DROPPED,
                      i < TRP_COUNT(calls) ? calls[i].outcome
                                           : "the server has more than 5 objects");
        assert_false(trp_has_authority(client->world));
        assert_int_equal(trp_scene_current(client->world) != NULL, i < TRP_COUNT(calls));
        assert_warned(&party.server_probe, TRP_PEER_DROPPED, "the connection was lost");
        party_stop(&party);
    }
}

/* ---- Messages in the stream ---- */

static void post_to_client(Party *party, const void *message, size_t size) {
    TrpHost *host = (TrpHost *)trp_net_of(party->server.world);
    trp_channel_post(&host->players.items[0]->channel, message, size);
    party_play(party, 4);
}

static void stop_dropped(Party *party, const char *reason) {
    assert_warned(&party->client_probe, TRP_PEER_DROPPED, reason);
    assert_warned(&party->server_probe, TRP_PEER_DROPPED, "the connection was lost");
    party_stop(party);
}

#define NOTICE "\7"
#define TRAITS "\10"
#define LAST_RECORD "\11"
#define EFFECTS "\x89\x2E\xB2\x82\x01\xE3\x06\x37" /* the hash of that system's name */
#define MALFORMED "a message from the server is malformed"

TEST(a_client_checks_notices_traits_and_last_records) {
    static const Forgery messages[] = {
        FORGERY(NOTICE WELL "\1\2", MALFORMED),
        FORGERY(NOTICE WELL EFFECTS ZERO ZERO "\2", "a notice of TrpEffects is malformed"),
        FORGERY(NOTICE WELL EFFECTS ZERO ZERO "\0" ZERO ZERO ZERO "\0",
                "a notice of TrpEffects is malformed"),
        FORGERY(TRAITS WELL "\0\0\xC0\x7F\0", MALFORMED), /* NaN */
        FORGERY(TRAITS WELL "\0\0\x80\xBF\0", MALFORMED), /* -1 */
        FORGERY(TRAITS WELL "\0\0\0\x45\0", MALFORMED),   /* 2048 */
        FORGERY(TRAITS WELL ZERO "\5ab", MALFORMED),
        FORGERY(TRAITS WELL ZERO "\0\0", MALFORMED),
        FORGERY(LAST_RECORD "\377\177\177", MALFORMED),   /* of an actor that it lacks */
        FORGERY(LAST_RECORD "\377\177\1\377", MALFORMED), /* cut short */
    };
    static const char large[12 + TRP_NET_MAX_NOTICE] = NOTICE WELL EFFECTS;
    static Party party;
    for (size_t i = 0; i < TRP_COUNT(messages); i++) {
        party_start(&party, CLEAN, USUAL, 1);
        post_to_client(&party, messages[i].bytes, messages[i].size);
        assert_float_equal(trp_time_scale(find_in(Thing, party.clients, "well")), 1, 0);
        stop_dropped(&party, messages[i].outcome);
    }
    party_start(&party, CLEAN, USUAL, 1);
    post_to_client(&party, TRAITS WELL ZERO "\1w", 9);
    assert_float_equal(trp_time_scale(find_in(Thing, party.clients, "well")), 0, 0);
    post_to_client(&party, TRAITS "\177\1" ZERO "\0", 8); /* of an actor that it lacks */
    post_to_client(&party, large, sizeof large);
    stop_dropped(&party, MALFORMED);
}

TEST(a_server_takes_neither_from_a_client) {
    static const Forgery messages[] = {FORGERY(NOTICE WELL EFFECTS, "a message is malformed"),
                                       FORGERY(TRAITS WELL ZERO "\0", "a message is malformed")};
    for (size_t i = 0; i < TRP_COUNT(messages); i++) {
        static Party party;
        Tap tap;
        start_tapped(&party, &tap);
        TrpClient *client = (TrpClient *)trp_net_of(party.clients[1].world);
        trp_channel_post(&client->channel, messages[i].bytes, messages[i].size);
        stop_tapped(&party, messages[i].outcome);
    }
}

/* The inn arrives, with that many detours from one of its parts' references to another, all to the
 * well. */
static void post_inn(Party *party, uint32_t holder, uint32_t replaced, int count) {
    TrpNet *net = trp_net_of(party->server.world);
    const TrpNetClass *scene = trp_net_class_of(net, &trp_scene_current(net->world)->super.super);
    TrpBitWriter *message = trp_message_begin(net, TRP_MESSAGE_ARRIVALS);
    const uint32_t head[] = {1, 90, 1, scene->index}; /* stamp, id, generation and class */
    for (size_t i = 0; i < TRP_COUNT(head); i++) {
        trp_put_number(message, head[i]);
    }
    for (uint64_t groups = scene->all_groups; groups; groups &= groups - 1) {
        trp_put_bits(message, 0, 1); /* each has its default */
    }
    trp_put_number(message, 0);
    TrpWorld *spare = trp_world_create(party->server_registry, NULL);
    trp_put_word(message, trp_scene_digest(trp_scene_open_deferred(spare, "inn.scene")));
    trp_world_destroy(spare);
    trp_put_sized_text(message, "inn.scene");
    while (count--) {
        trp_put_number(message, holder + 1);
        trp_put_number(message, replaced);
        trp_put_sized_bytes(message, "\1" WELL "\0", 4);
    }
    trp_put_bits(message, 0, 24); /* no more detours, no name and no parts */
    post_to_client(party, message->room.items, trp_written_size(message));
}

TEST(a_detour_cannot_bind_a_function_to_another_class_or_fill_memory) {
    enum { GUEST = 1, SIGN = 4, MOST_OBJECTS = 100 };
    static Party party;
    for (int variant = 0; variant < 3; variant++) {
        party_start(&party, CLEAN, USUAL, 0);
        Seat *client = party_join(&party, (TrpJoinOptions){.max_objects = MOST_OBJECTS});
        party_settle(&party);
        post_inn(&party, variant == 1 ? 9999 : SIGN, GUEST, variant == 2 ? MOST_OBJECTS + 1 : 1);
        if (variant == 2) {
            stop_dropped(&party, "more than 100 references");
            continue;
        }
        TrpObject *sign = required(trp_find(trp_scene_loaded(client->world, "inn.scene"), "sign"));
        const TrpProperty *event = trp_class_property(trp_class_of(TrpObject, sign).cls, "spotted");
        const TrpArray *bindings = (const void *)((const char *)sign + event->offset);
        assert_null(trp_get(sign, ((const TrpBinding *)bindings->items)->listener));
        assert_ptr_equal(trp_get(sign, trp_read(TrpActorRef, sign, "points_at")),
                         variant ? NULL : trp_find(trp_scene_current(client->world), "well"));
        party_stop(&party);
    }
}

int run_hostile_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_that_is_not_allowed_drops_that_client_alone),
        cmocka_unit_test(a_packet_that_is_malformed_too_large_or_too_frequent_does_too),
        cmocka_unit_test(a_stranger_gets_little_memory_and_little_time),
        cmocka_unit_test(a_client_drops_a_server_that_misbehaves),
        cmocka_unit_test(a_client_checks_notices_traits_and_last_records),
        cmocka_unit_test(a_server_takes_neither_from_a_client),
        cmocka_unit_test(a_detour_cannot_bind_a_function_to_another_class_or_fill_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
