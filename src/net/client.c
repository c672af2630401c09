/* Joining: the handshake, and what the server sends. */
#include "client.h"

#include <stdio.h>

enum {
    PACKETS_PER_SECOND = 50000,
    EVENTS_IN_A_FRAME = 4096,
    SEGMENT_BYTES = 4000, /* in one send */
    MOST_LOOSE_PACKETS = 4
};

/* ---- Messages ---- */

static void post_hello(TrpClient *client) {
    TrpNet *net = &client->net;
    TrpBitWriter *hello = trp_message_begin(net, TRP_MESSAGE_HELLO);
    trp_put_number(hello, TRP_NET_PROTOCOL);
    trp_put_sized_text(hello, client->key);
    trp_put_sized_text(hello, trp_buffer_text(&net->schema.description));
    trp_message_post(net, &client->channel);
}

static void take_welcome(TrpClient *client, TrpBitReader *message) {
    TrpNet *net = &client->net;
    client->number = (uint32_t)trp_take_number(message, INT32_MAX);
    float rate = trp_take_float(message);
    float position = trp_take_float(message), rotation = trp_take_float(message);
    message->failed |= !client->number || !(rate > 0 && rate <= TRP_FASTEST_SEND_RATE) ||
                       !(position >= 0) || !(rotation >= 0) || trp_bytes_left(message);
    if (message->failed) {
        return;
    }
    client->interval = 1.0 / rate;
    net->position_precision = position;
    net->rotation_precision = rotation;
    trp_schema_free(net, &net->schema);
    if (trp_schema_build(net, &net->schema)) {
        client->state = TRP_NET_JOINED;
        trp_mirror_begin(client);
    }
}

static void take_call(TrpClient *client, TrpBitReader *bytes) {
    TrpIncomingCall call;
    if (trp_call_take(&client->net, &client->channel, bytes, &call) &&
        client->net.entities.items[call.id].is_shown) {
        trp_call_run(&client->net, &client->channel, call, NULL);
    }
}

/* NULL unless it is the entity that a send at that time meant by the id. */
static const TrpEntity *entity_at(const TrpClient *client, uint64_t id, uint64_t stamp) {
    const TrpEntity *entity =
        id < client->net.entities.count ? &client->net.entities.items[id] : NULL;
    return entity && entity->is_shown && entity->arrived < stamp ? entity : NULL;
}

static void take_posted_record(TrpClient *client, TrpBitReader *message, bool is_last) {
    uint64_t stamp = trp_take_number(message, TRP_LATEST_STAMP);
    uint64_t id = trp_take_number(message, UINT32_MAX);
    const TrpEntity *entity = entity_at(client, id, stamp);
    message->failed |= !entity;
    if (entity) {
        trp_take_shape(client, message, entity->type);
        trp_take_record(client, message, (uint32_t)id, stamp);
    }
    if (entity && is_last) {
        trp_motion_finish(client, (uint32_t)id);
    }
}

static void take_message(TrpClient *client, TrpBitReader *message) {
    uint64_t kind = trp_take_bits(message, 8);
    bool has_joined = client->state == TRP_NET_JOINED;
    if (kind == TRP_MESSAGE_WELCOME && !has_joined) {
        take_welcome(client, message);
    } else if (kind == TRP_MESSAGE_ARRIVALS && has_joined) {
        trp_mirror_take_arrivals(client, message);
    } else if (kind == TRP_MESSAGE_REMOVALS && has_joined) {
        trp_mirror_take_removals(client, message);
    } else if (kind == TRP_MESSAGE_CALL && has_joined) {
        take_call(client, message);
    } else if ((kind == TRP_MESSAGE_RECORD || kind == TRP_MESSAGE_LAST_RECORD) && has_joined) {
        take_posted_record(client, message, kind == TRP_MESSAGE_LAST_RECORD);
    } else if (kind == TRP_MESSAGE_NOTICE && has_joined) {
        trp_notice_take(client, message);
    } else if (kind == TRP_MESSAGE_TRAITS && has_joined) {
        trp_traits_take(client, message);
    } else if (kind == TRP_MESSAGE_CLOCK) {
        double lead = trp_take_double(message);
        message->failed |= !(fabs(lead) < (double)TRP_LATEST_STAMP);
        client->world_lead = message->failed ? 0 : lead;
    } else {
        message->failed = true;
    }
    if (message->failed) {
        trp_channel_fail(&client->channel, "a message from the server is malformed");
    }
}

/* ---- Packets ---- */

/* Packets that come early pull the clock on quickly, and late ones pull it back slowly. */
static void take_time(TrpClient *client, uint64_t stamp) {
    double error = (double)stamp / 1000 - trp_client_clock(client);
    if (stamp > client->newest_stamp) {
        bool jumps = !client->newest_stamp || fabs(error) > 0.5;
        client->stamp_lead += error * (jumps ? 1 : error > 0 ? 0.1 : 0.02);
        client->newest_stamp = stamp;
    }
}

/* False if the list names an entity that is not here. The rest of the packet then counts as lost.
 */
static bool take_records(TrpClient *client, TrpBitReader *packet, uint64_t stamp) {
    uint64_t left = trp_take_bits(packet, TRP_COUNT_BITS), id = trp_take_gamma(packet);
    const TrpEntity *entity = entity_at(client, id, stamp);
    if (!entity) {
        return packet->failed;
    }
    const TrpNetClass *shaped = entity->type;
    trp_take_shape(client, packet, shaped);
    unsigned gap_width = (unsigned)trp_take_bits(packet, TRP_WIDTH_BITS);
    for (id--; left && !packet->failed && trp_client_goes_on(client); left--) {
        uint64_t gap = trp_take_bits(packet, gap_width);
        id += gap ? gap : trp_take_gamma(packet);
        if (!(entity = entity_at(client, id, stamp))) {
            return packet->failed;
        }
        packet->failed |= shaped != entity->type;
        if (!packet->failed) {
            trp_take_record(client, packet, (uint32_t)id, stamp);
        }
    }
    return true;
}

static void take_packet(TrpClient *client, TrpBitReader packet) {
    TrpChannel *channel = &client->channel;
    uint32_t number;
    uint64_t stamp = 0;
    if (!trp_channel_open(channel, &packet, &number, NULL, NULL)) {
        return;
    }
    for (uint64_t section;
         !packet.failed && trp_client_goes_on(client) &&
         (section = trp_take_bits(&packet, TRP_SECTION_BITS)) != TRP_SECTION_END;) {
        if (section == TRP_SECTION_SEGMENT) {
            trp_channel_take_segment(channel, &packet);
            for (TrpBitReader message;
                 trp_client_goes_on(client) &&
                 trp_channel_take_message(channel, TRP_LARGEST_MESSAGE, &message);) {
                take_message(client, &message);
            }
        } else if (section == TRP_SECTION_TIME) {
            take_time(client, stamp = trp_take_number(&packet, TRP_LATEST_STAMP));
            channel->round_trip = (double)trp_take_bits(&packet, TRP_COUNT_BITS) / 1000;
        } else if (section == TRP_SECTION_CALL) {
            TrpBitReader call = trp_take_sized_bytes(&packet, TRP_LARGEST_SECTION);
            take_call(client, &call);
        } else if (section == TRP_SECTION_INPUT) {
            trp_predict_take_word(client, &packet, stamp);
        } else if (section == TRP_SECTION_RECORDS || section == TRP_SECTION_EARLY_RECORDS) {
            channel->owes_reply = true;
            if ((section == TRP_SECTION_EARLY_RECORDS &&
                 trp_take_number(&packet, UINT64_MAX) > channel->delivered) ||
                !take_records(client, &packet, stamp)) {
                return;
            }
        } else {
            packet.failed = true;
        }
    }
    if (trp_client_goes_on(client)) {
        trp_channel_accept(channel, &packet, number);
    }
}

static void take_event(TrpClient *client, TrpTransportEvent event) {
    TrpChannel *channel = &client->channel;
    if (event.kind == TRP_PEER_CONNECTED && !client->is_connected) {
        client->is_connected = true;
        channel->peer = event.peer;
        post_hello(client);
    } else if (event.kind == TRP_PEER_DISCONNECTED &&
               (!client->is_connected || event.peer == channel->peer)) {
        trp_channel_fail(channel, client->is_connected ? "the connection was lost"
                                                       : "the server cannot be reached");
    } else if (event.kind == TRP_PEER_PACKET && client->is_connected &&
               event.peer == channel->peer) {
        if (trp_allowance_take(&client->packet_allowance, client->net.now, PACKETS_PER_SECOND)) {
            take_packet(client, trp_bit_reader(event.data, event.size));
        } else {
            trp_channel_fail(channel, "the server sends more than %d packets a second",
                             PACKETS_PER_SECOND);
        }
    }
}

void trp_client_receive(TrpClient *client) {
    TrpNet *net = &client->net;
    TrpTransportEvent event;
    client->channel.now = net->now;
    for (int left = EVENTS_IN_A_FRAME;
         left && trp_client_goes_on(client) && net->transport.receive(net->transport.user, &event);
         left--) {
        take_event(client, event);
    }
    if (net->now - client->channel.last_heard > client->options.timeout) {
        trp_channel_fail(&client->channel, client->channel.latest ? "the server has timed out"
                                                                  : "the server does not answer");
    }
    if (trp_client_goes_on(client) && client->state == TRP_NET_JOINED) {
        trp_set_server_time(net->world, trp_client_clock(client) + client->world_lead);
        trp_traits_settle(client);
        trp_client_settle(client);
    }
}

void trp_client_send(TrpClient *client) {
    TrpChannel *channel = &client->channel;
    if (!client->is_connected || *channel->fault) {
        return;
    }
    trp_predict_put_steps(client);
    trp_channel_put_segments(channel, SEGMENT_BYTES);
    /* A server lets go of a silent client's input, which a few lost heartbeats must not cause. */
    if (channel->owes_reply || client->last_step.count ||
        channel->now - channel->last_sent >= TRP_HEARTBEAT_SECONDS) {
        trp_channel_make_room(channel, 0);
    }
    trp_channel_flush(channel);
    client->first_loose_packet = channel->next_packet;
}

bool trp_client_route(TrpClient *client, TrpObject *object, const TrpFunction *function,
                      void *block) {
    TrpNet *net = &client->net;
    TrpChannel *channel = &client->channel;
    uint32_t id = trp_entity_id(net, object);
    if (function->runs_on != TRP_ON_SERVER) {
        return true;
    }
    if (client->state != TRP_NET_JOINED || client->is_replaying) {
        net->unsent = client->is_replaying ? NULL : block;
        return false;
    }
    if (!id || !trp_client_owns(client, id)) {
        net->unsent = block;
        trp_net_report(object, TRP_WARNING, TRP_FORBIDDEN, "%s is not sent, since this %s is %s",
                       function->name, trp_class_name(trp_class_of_(object)),
                       id ? "not this client's own" : "not replicated");
    } else if ((!function->unreliable ||
                channel->next_packet - client->first_loose_packet < MOST_LOOSE_PACKETS) &&
               trp_call_encode(net, id, function, block)) {
        trp_call_put(channel, net->message.room.items, trp_written_size(&net->message),
                     !function->unreliable);
    }
    return false;
}

/* ---- Starting and ending ---- */

void trp_client_check(TrpClient *client) {
    TrpNet *net = &client->net;
    TrpChannel *channel = &client->channel;
    if (!*channel->fault || client->state == TRP_NET_DROPPED) {
        return;
    }
    client->state = TRP_NET_DROPPED;
    snprintf(net->reason, sizeof net->reason, "%s", channel->fault);
    if (client->is_connected) {
        /* With no farewell, the server waits for its player to come back. */
        net->transport.close(net->transport.user, channel->peer, "", 0);
    }
    trp_net_report(net->world, TRP_WARNING, TRP_PEER_DROPPED, "this client is dropped: %s",
                   net->reason);
    trp_net_tell(net, TRP_NEWS_DISCONNECTED, client->controller, net->reason);
}

void trp_client_free(TrpClient *client) {
    TrpNet *net = &client->net;
    if (client->is_connected && client->state != TRP_NET_DROPPED) {
        trp_channel_send_rest(&client->channel);
        trp_net_say_farewell(&net->transport, client->channel.peer, "");
    }
    for (uint32_t id = 1; id < net->entities.count; id++) {
        trp_motion_stop(client, id);
    }
    trp_channel_free(&client->channel);
    trp_detours_free(client);
    trp_net_free_list(&net->memory, &client->homeless);
    trp_net_free_list(&net->memory, &client->moving);
    trp_net_free_list(&net->memory, &client->doubted);
    trp_net_free_list(&net->memory, &client->rescaled);
    trp_net_free_list(&net->memory, &client->shape.slots);
    trp_net_free_list(&net->memory, &client->stored);
    trp_net_free_list(&net->memory, &client->steps);
}

bool trp_net_join(TrpWorld *world, TrpTransport transport, const TrpJoinOptions *options) {
    if (world && options && options->key && strlen(options->key) > TRP_NET_MAX_KEY) {
        trp_net_report(world, TRP_ERROR, TRP_LIMIT_EXCEEDED, "a key has at most %d bytes",
                       TRP_NET_MAX_KEY);
        trp_transport_destroy(transport);
        return false;
    }
    TrpClient *client = (TrpClient *)trp_net_create(world, transport, true, "trp_net_join");
    if (!client) {
        return false;
    }
    TrpJoinOptions *own = &client->options;
    *own = options ? *options : (TrpJoinOptions){0};
    snprintf(client->key, sizeof client->key, "%s", own->key ? own->key : "");
    own->timeout = own->timeout > 0 ? own->timeout : TRP_USUAL_TIMEOUT;
    own->max_objects = !own->max_objects                    ? 1000000
                       : own->max_objects < TRP_MAX_OBJECTS ? own->max_objects
                                                            : TRP_MAX_OBJECTS;
    client->state = TRP_NET_JOINING;
    client->packet_allowance = -INFINITY;
    client->first_step = 1;
    client->pawn_time_scale = 1;
    trp_channel_start(&client->channel, &client->net.memory, &client->net.transport, 0, true);
    return trp_net_install(&client->net);
}
