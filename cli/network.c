#include "network.h"

#include <stdio.h>
#include <troupe/enet.h>

static const TrpHostOptions dedicated = {.is_dedicated = true};

/* ---- Over ENet ---- */

static bool open_transport(Tool *tool, Option option, TrpTransport *transport) {
#ifdef WITH_ENET
    TrpEnetOptions options = {.address = tool->options[option], .log = tool->files.log};
    *transport = option == OPTION_HOST ? trp_enet_listen(&options) : trp_enet_connect(&options);
    if (transport->receive && option == OPTION_HOST) {
        TrpBuffer address = {0};
        trp_enet_address(*transport, &address);
        printf("Hosting on %s\n", trp_buffer_text(&address));
        trp_buffer_free(&address);
    }
    return transport->receive != NULL;
#else
    (void)option, (void)transport;
    return tool_bad_call(tool, "this tool was built without ENet, so it cannot host or join");
#endif
}

bool network_host(Game *game, const char *path) {
    TrpTransport transport;
    return game_load(game, path) && open_transport(game->tool, OPTION_HOST, &transport) &&
           trp_net_host(game->world, transport, &dedicated);
}

bool network_join(Game *game, const char *path) {
    TrpTransport transport;
    return game_open(game, path) && game_create_world(game) &&
           open_transport(game->tool, OPTION_JOIN, &transport) &&
           trp_net_join(game->world, transport, NULL);
}

bool network_goes_on(Game *game) {
    TrpNetStatus status = trp_net_status(game->world);
    game->has_joined |= status.state == TRP_NET_JOINED;
    return status.state != TRP_NET_DROPPED;
}

void network_check_joined(const Game *game) {
    const char *reason = trp_net_status(game->world).reason;
    if (game->tool->options[OPTION_JOIN] && !game->has_joined) {
        (void)tool_error(game->tool, TRP_BAD_CALL, NULL, "could not join: %s",
                         *reason ? reason : "the server did not answer in time");
    }
}

/* ---- Over a simulated link ---- */

static bool is_settled(const TrpWorld *server, const TrpWorld *client) {
    TrpNetStatus status = trp_net_status(client);
    return status.state == TRP_NET_JOINED && status.is_settled && trp_net_status(server).is_settled;
}

static bool is_dropped(const TrpWorld *client) {
    return trp_net_status(client).state == TRP_NET_DROPPED;
}

static void play_both(TrpLink *link, TrpWorld *server, TrpWorld *client, uint64_t frames) {
    enum { MOST_FRAMES_TO_JOIN = 600 * FRAMES_PER_SECOND };
    const float dt = 1.0f / FRAMES_PER_SECOND;
    for (int i = 0; i < MOST_FRAMES_TO_JOIN && !is_settled(server, client) && !is_dropped(client);
         i++) {
        trp_net_exchange(server, dt);
        trp_net_exchange(client, dt);
        trp_link_advance(link, dt);
    }
    for (uint64_t frame = 0; frame < frames && !is_dropped(client); frame++) {
        trp_world_tick(server, dt);
        trp_world_tick(client, dt);
        trp_link_advance(link, dt);
    }
}

static TrpObject *counterpart(const Game *client, const TrpObject *object) {
    TrpBuffer address = {0};
    trp_address(object, NULL, &address);
    TrpObject *found = address.length ? trp_find(client->world, address.data) : NULL;
    trp_buffer_free(&address);
    return found;
}

bool network_play_with_client(Game *game, uint64_t frames) {
    Tool *tool = game->tool;
    TrpLink *link =
        trp_link_create(&(TrpLinkOptions){.seed = tool->numbers[OPTION_SEED],
                                          .loss = tool->chances[OPTION_LOSS],
                                          .latency = (double)tool->numbers[OPTION_LATENCY] / 1000});
    game->server = game->world;
    game->world = NULL;
    bool done = (link || tool_out_of_memory(tool)) && game_create_world(game) &&
                trp_net_host(game->server, trp_link_server(link), &dedicated) &&
                trp_net_join(game->world, trp_link_client(link), NULL);
    if (done) {
        play_both(link, game->server, game->world, frames);
        game->prefab = trp_as(TrpObject, counterpart(game, trp_get(game->server, game->prefab)));
        game->stand = (TrpActorRef){0};
    }
    trp_link_destroy(link);
    return done && (!is_dropped(game->world) ||
                    tool_error(tool, TRP_BAD_CALL, NULL, "the client was dropped: %s",
                               trp_net_status(game->world).reason));
}
