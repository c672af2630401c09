/* Runs the samples of network.md. */
#include "stage.h"

#include <time.h>
#include <troupe/enet.h>

#include "network/ask-the-server.inc"

/* A stand-in for a library of secure datagrams, over an end of the simulated link. */
typedef struct SecureMessage {
    bool opened, closed;
    uint32_t connection;
    const void *bytes;
    size_t size;
} SecureMessage;

static bool secure_poll(void *session, SecureMessage *message) {
    const TrpTransport *link = session;
    TrpTransportEvent event = {0};
    bool has_one = link->receive(link->user, &event);
    *message =
        (SecureMessage){event.kind == TRP_PEER_CONNECTED, event.kind == TRP_PEER_DISCONNECTED,
                        event.peer, event.data, event.size};
    return has_one;
}

static void secure_send(void *session, uint32_t connection, const void *bytes, size_t size) {
    const TrpTransport *link = session;
    link->send(link->user, connection, bytes, size);
}

static void secure_send_and_close(void *session, uint32_t connection, const void *bytes,
                                  size_t size) {
    const TrpTransport *link = session;
    link->close(link->user, connection, bytes, size);
}

static void secure_end(void *session) {
    const TrpTransport *link = session;
    link->destroy(link->user);
}

#include "network/encryption.inc"

static TrpWorld *start_level(Stage *stage) {
    stage_open(stage);
    stage_copy(stage, "network/Chest.prefab", "Chest.prefab");
    scratch_write(&stage->scratch, "game.tags", "<tags><tag name='Input.Move'/></tags>");
    scratch_write(&stage->scratch, "main.scene",
                  "<scene><actor id='chest' class='Chest'/><actor id='knight' class='Knight'/>"
                  "<actor id='player' class='PlayerController'><set name='pawn' ref='knight'/>"
                  "</actor></scene>");
    assert_true(trp_register_net(stage->registry) && trp_register(Knight, stage->registry));
    return stage_play(stage);
}

/* With no link, the packets go through the system, and get a moment for that. */
static void play(TrpWorld *server, TrpWorld *client, TrpLink *link, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        trp_world_tick(server, 1.0f / 60);
        trp_world_tick(client, 1.0f / 60);
        if (link) {
            trp_link_advance(link, 1.0 / 60);
        } else {
            nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
        }
    }
}

static void play_together(TrpWorld *server, TrpWorld *world, TrpLink *link) {
    play(server, world, link, 60);
    int gold = trp_read(int, trp_find(server, "chest"), "gold");
    assert_in_range(gold, 10, 99);
    assert_int_equal(trp_read(int, trp_find(world, "chest"), "gold"), gold);

    Knight *there = trp_cast(Knight, trp_player_pawn(server, 1));
    const Knight *here = trp_cast(Knight, trp_player_pawn(world, 0));
    assert_true(there && here);
    there->potions = 2;
    assert_true(trp_set(trp_find(server, "knight"), "potions", int, 2));
#include "network/ask-the-server-2.inc"
    trp_set_input(trp_player_controller(world, 0), trp_tag(world, "Input.Move"), trp_vec3(1, 0, 0));
    play(server, world, link, 1);
    assert_true(trp_position(here).x > 0 && trp_position(there).x == 0);
    play(server, world, link, 59);
    trp_release_all_input(trp_player_controller(world, 0));
    play(server, world, link, 60);
    assert_true(here->potions == 1 && here->health == 25);
    assert_int_equal(trp_read(int, trp_find(world, "knight"), "potions"), 0);
    assert_float_equal(trp_position(there).x, 4, 0.01);
    assert_float_equal(trp_position(here).x, 4, 0.01);
    trp_world_destroy(world);
}

TEST(two_knights_play_over_a_transport_of_the_games_own) {
    Stage stage;
    TrpWorld *server = start_level(&stage), *client = trp_world_create(stage.registry, NULL);
    TrpLink *link = trp_link_create(&(TrpLinkOptions){.latency = 0.05});
    TrpTransport ends[] = {trp_link_server(link), trp_link_client(link)};
    assert_true(trp_net_host(server, secure_transport(&ends[0]), NULL));
    assert_true(trp_net_join(client, secure_transport(&ends[1]), NULL));
    play_together(server, client, link);
    stage_close(&stage);
    trp_link_destroy(link);
}

#ifdef WITH_ENET
TEST(two_knights_play_over_enet) {
    Stage stage;
    TrpWorld *server = start_level(&stage);
    TrpRegistry *registry = stage.registry;
    const char *address = "0";
#include "network/host-and-join.inc"
    TrpBuffer chosen = {0};
    trp_enet_address(listener, &chosen);
    assert_contains(address = chosen.data, "127.0.0.1:");
#include "network/host-and-join-2.inc"
    assert_true(hosts && joins);
    play_together(server, world, NULL);
    trp_buffer_free(&chosen);
    stage_close(&stage);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_knights_play_over_a_transport_of_the_games_own),
#ifdef WITH_ENET
        cmocka_unit_test(two_knights_play_over_enet),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
