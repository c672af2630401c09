/* The ENet transport by itself, between two ends on loopback. */
#include "support/support.h"

#include <string.h>
#include <time.h>
#include <troupe/enet.h>

typedef struct Pair {
    Probe probe;
    TrpBuffer address;
    TrpTransport server, client;
    uint32_t at_server, at_client; /* the number that each has for the other */
} Pair;

static TrpEnetOptions options_for(Pair *pair, const char *address) {
    return (TrpEnetOptions){address, .allocator = probe_allocator(&pair->probe),
                            .log = probe_log(&pair->probe)};
}

/* `other` is kept going meanwhile, and must have nothing to say. */
static TrpTransportEvent await(TrpTransport end, TrpTransport other, TrpTransportEventKind kind) {
    TrpTransportEvent event = {0};
    for (int tries = 0; !end.receive(end.user, &event); tries++) {
        assert_true(tries < 10000);
        assert_false(other.receive && other.receive(other.user, &event));
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    assert_int_equal(event.kind, kind);
    return event;
}

static void open_pair(Pair *pair) {
    *pair = (Pair){0};
    TrpEnetOptions options = options_for(pair, "0");
    pair->server = trp_enet_listen(&options);
    trp_enet_address(pair->server, &pair->address);
    options.address = pair->address.data;
    pair->client = trp_enet_connect(&options);
    assert_quiet(&pair->probe);
    pair->at_client = await(pair->client, pair->server, TRP_PEER_CONNECTED).peer;
    pair->at_server = await(pair->server, pair->client, TRP_PEER_CONNECTED).peer;
}

static void close_pair(Pair *pair) {
    pair->client.destroy(pair->client.user);
    if (pair->server.user) {
        pair->server.destroy(pair->server.user);
    }
    trp_buffer_free(&pair->address);
    assert_int_equal(pair->probe.bytes, 0);
}

TEST(with_no_host_it_listens_on_loopback_and_carries_the_largest_packet_both_ways) {
    Pair pair;
    open_pair(&pair);
    assert_memory_equal(pair.address.data, "127.0.0.1:", strlen("127.0.0.1:"));
    char bytes[TRP_NET_MAX_PACKET];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (char)random_next(&seed);
    }
    pair.client.send(pair.client.user, pair.at_client, bytes, sizeof bytes);
    TrpTransportEvent there = await(pair.server, pair.client, TRP_PEER_PACKET);
    assert_int_equal(there.peer, pair.at_server);
    pair.server.send(pair.server.user, there.peer, there.data, there.size);
    TrpTransportEvent back = await(pair.client, pair.server, TRP_PEER_PACKET);
    assert_int_equal(back.size, sizeof bytes);
    assert_memory_equal(back.data, bytes, sizeof bytes);
    close_pair(&pair);
}

TEST(a_last_packet_comes_before_the_end_and_only_the_other_side_hears_of_that) {
    Pair pair;
    open_pair(&pair);
    pair.server.close(pair.server.user, pair.at_server, "bye", 4);
    pair.server.send(pair.server.user, pair.at_server, "late", 5);
    assert_string_equal(await(pair.client, pair.server, TRP_PEER_PACKET).data, "bye");
    await(pair.client, pair.server, TRP_PEER_DISCONNECTED);
    close_pair(&pair);
}

TEST(a_last_packet_outlasts_its_sender) {
    Pair pair;
    open_pair(&pair);
    pair.server.close(pair.server.user, pair.at_server, "bye", 4);
    pair.server.destroy(pair.server.user);
    pair.server = (TrpTransport){0};
    assert_string_equal(await(pair.client, pair.server, TRP_PEER_PACKET).data, "bye");
    close_pair(&pair);
}

TEST(a_wrong_address_and_a_port_in_use_are_errors_that_name_them) {
    Pair pair;
    open_pair(&pair);
    const char *const wrong[] = {"65536", "127.0.0.1:",           ":seven",
                                 "::1",   "99999999999999999999", pair.address.data};
    for (size_t i = 0; i < TRP_COUNT(wrong); i++) {
        TrpEnetOptions options = options_for(&pair, wrong[i]);
        probe_clear(&pair.probe);
        assert_null(trp_enet_listen(&options).receive);
        assert_int_equal(pair.probe.errors, 1);
        assert_contains(pair.probe.recorded[0].message, wrong[i]);
    }
    close_pair(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            with_no_host_it_listens_on_loopback_and_carries_the_largest_packet_both_ways),
        cmocka_unit_test(a_last_packet_comes_before_the_end_and_only_the_other_side_hears_of_that),
        cmocka_unit_test(a_last_packet_outlasts_its_sender),
        cmocka_unit_test(a_wrong_address_and_a_port_in_use_are_errors_that_name_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
