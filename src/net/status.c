/* What a game can ask of its session, from C and from graphs, and the interfaces that it hears by.
 */
#include "client.h"
#include "host.h"

#include <troupe/library.h>

static bool is_settled(const TrpPlayer *player) {
    return !trp_ids_next(&player->pending, 0) && !player->is_new && !player->has_news &&
           !player->steps.count &&
           player->channel.acknowledged == trp_channel_posted(&player->channel);
}

static void add_host(const TrpHost *host, TrpNetStatus *status) {
    status->state = TRP_NET_HOSTING;
    status->bytes_sent = host->bytes_sent;
    status->bytes_received = host->bytes_received;
    status->is_settled = !host->calls.count && !host->has_ticked;
    TRP_EACH_ITEM (each, host->players) {
        const TrpPlayer *player = *each;
        status->bytes_sent += player->channel.bytes_sent;
        status->bytes_received += player->channel.bytes_received;
        if (trp_player_is_in(player)) {
            status->clients++;
            status->round_trip = fmax(status->round_trip, player->channel.round_trip);
            status->is_settled &= is_settled(player);
        }
    }
}

static void add_client(const TrpClient *client, TrpNetStatus *status) {
    const TrpChannel *channel = &client->channel;
    status->state = client->state;
    status->round_trip = channel->round_trip;
    status->bytes_sent = channel->bytes_sent;
    status->bytes_received = channel->bytes_received;
    status->is_settled =
        client->state == TRP_NET_DROPPED ||
        (client->state == TRP_NET_JOINED && !client->eventful_steps &&
         !trp_ids_next(&client->moving, 0) && channel->acknowledged == trp_channel_posted(channel));
}

TrpNetStatus trp_net_status(const TrpWorld *world) {
    const TrpNet *net = trp_net_of(world);
    TrpNetStatus status = {.reason = net ? net->reason : "",
                           .objects = net ? net->entity_count : 0,
                           .is_settled = true};
    if (net && net->is_client) {
        add_client((const TrpClient *)net, &status);
    } else if (net) {
        add_host((const TrpHost *)net, &status);
    }
    return status;
}

bool trp_net_is_local_(const TrpObject *object) {
    const TrpNet *net = trp_net_of(trp_class_of_(object) ? trp_world(object) : NULL);
    if (!net || !net->is_client) {
        return trp_class_of_(object) && (!net || !trp_owner_of((const TrpHost *)net, object));
    }
    uint32_t id = trp_entity_id(net, object);
    id = id ? id : trp_entity_above(net, object);
    return id && trp_client_owns((const TrpClient *)net, id);
}

/* What goes by its world transform jumps along. Several marks before one send count as one. */
void trp_net_mark_teleport_(TrpActor *actor) {
    TrpHost *host = trp_host_of(actor, "trp_net_mark_teleport");
    TRP_EACH_IN_TREE (object, host ? actor : NULL) {
        uint32_t id = trp_entity_id(&host->net, object);
        if (id && !trp_ids_have(&host->fresh, id) &&
            (object == &actor->super || trp_ids_have(&host->loose, id))) {
            TrpEntity *entity = &host->net.entities.items[id];
            entity->teleports = ((entity->state.slots[0].lane >> TRP_ROLE_BITS) + 1)
                                << TRP_ROLE_BITS;
            trp_ids_add(&host->net.memory, &host->doubted, id);
        }
    }
}

/* ---- Interfaces ---- */

static void ignore_joining(TrpNetListener *self, TrpPlayerControllerRef player) {
    (void)self, (void)player;
}

static void ignore_leaving(TrpNetListener *self, TrpPlayerControllerRef player, TrpString reason) {
    (void)self, (void)player, (void)reason;
}

static void ignore_end(TrpNetListener *self, TrpString reason) {
    (void)self, (void)reason;
}

TRP_DEFINE(TrpNetListener,
    TRP_IMPLEMENTS(TrpNetListener, .player_joined = ignore_joining, .player_left = ignore_leaving,
                   .disconnected = ignore_end));

TRP_DEFINE(TrpNetRelevant);
TRP_DEFINE(TrpPredicted);

/* ---- Nodes ---- */

static bool is_local(TrpWorld *world, TrpObjectRef target) {
    return trp_net_is_local(trp_get(world, target));
}

static bool is_replaying(TrpWorld *world) {
    return trp_net_is_replaying(world);
}

static void set_net_owner(TrpWorld *world, TrpActorRef target, TrpPlayerControllerRef player) {
    trp_net_set_owner(trp_get(world, target), trp_get(world, player));
}

static void mark_teleport(TrpWorld *world, TrpActorRef target) {
    trp_net_mark_teleport(trp_get(world, target));
}

static void kick_player(TrpWorld *world, TrpPlayerControllerRef player, TrpString reason) {
    trp_net_kick(trp_get(world, player), trp_text(reason));
}

TRP_DEFINE_LIBRARY(TrpNetLibrary, TRP_NEEDS(TrpNetListener), TRP_NEEDS(TrpNetRelevant),
                   TRP_NEEDS(TrpPredicted),
                   TRP_STATIC_PURE_FUNCTION(is_local, bool, is_local, (TrpObjectRef, target)),
                   TRP_STATIC_PURE_FUNCTION(is_replaying, bool, is_replaying),
                   TRP_STATIC_FUNCTION(set_net_owner, void, set_net_owner, (TrpActorRef, target),
                                       (TrpPlayerControllerRef, player)),
                   TRP_STATIC_FUNCTION(mark_teleport, void, mark_teleport, (TrpActorRef, target)),
                   TRP_STATIC_FUNCTION(kick_player, void, kick_player,
                                       (TrpPlayerControllerRef, player), (TrpString, reason)));

bool trp_register_net_nodes(TrpRegistry *registry) {
    return trp_register(TrpNetLibrary, registry);
}
