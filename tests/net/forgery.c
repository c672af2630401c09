#include "forgery.h"

#include "net/client.h"
#include "net/host.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_PIECES = 64, MOST_OBJECTS = 500, MOST_BYTES = 80 << 20 };

#define promise(holds) ((holds) ? (void)0 : (fprintf(stderr, "broken: %s\n", #holds), abort()))

static void send_piece(TrpChannel *channel, PieceKind kind, const uint8_t *bytes, size_t size) {
    if (kind == PIECE_PACKET) {
        channel->transport->send(channel->transport->user, channel->peer, bytes, size);
    } else if (kind == PIECE_SECTIONS) {
        trp_channel_make_room(channel, 0);
        trp_put_span(&channel->packet, bytes, 0, size * 8);
        channel->transport->send(channel->transport->user, channel->peer,
                                 channel->packet.room.items, trp_written_size(&channel->packet));
        channel->packet.bits = 0;
        channel->next_packet++;
    } else {
        trp_channel_post(channel, bytes, size);
        trp_channel_put_segments(channel, SIZE_MAX / 2);
        trp_channel_flush(channel);
    }
}

/* A hostile client owns the well, so that its calls get as far as their arguments. Its server has a
 * second client, which must not be disturbed. */
static void start(Party *party, bool to_server) {
    if (party->server_registry) {
        party_enter(party, CLEAN);
    } else {
        party_open(party, CLEAN);
    }
    party_host(party, (TrpHostOptions){.send_rate = FRAMES_A_SECOND, .position_precision = 0.25f});
    for (int i = 0; i < 1 + to_server; i++) {
        party_join(party, (TrpJoinOptions){.max_objects = MOST_OBJECTS});
    }
    party_play(party, 2 + to_server);
    trp_net_set_owner(find_in(Thing, &party->server, "well"),
                      party_controller(party, party->clients));
    party_play(party, 2);
    promise(!to_server || trp_net_is_local(find_in(Thing, party->clients, "well")));
}

static void check_server(Party *party) {
    party->clients[0].is_frozen = true;
    party_play(party, 2);
    TrpNetStatus status = trp_net_status(party->server.world);
    promise(status.clients == 2 || (status.clients == 1 && *status.reason));
    promise(trp_net_status(party->clients[1].world).state == TRP_NET_JOINED);
    promise(find_in(Thing, &party->clients[1], "well")->count == 2);
    promise(!party->server_probe.errors);
}

static void check_client(const Party *party) {
    TrpWorld *world = party->clients->world;
    TrpNetStatus status = trp_net_status(world);
    promise(status.state == TRP_NET_JOINED || (status.state == TRP_NET_DROPPED && *status.reason));
    promise(!trp_has_authority(world) && trp_world_object_count(world) < 2 * MOST_OBJECTS);
    trp_report_stalls(world);
}

void forge_pieces(bool to_server, const uint8_t *bytes, size_t length) {
    static Party party; /* opening its registries would take most of each run */
    start(&party, to_server);
    TrpNet *sender = trp_net_of(to_server ? party.clients->world : party.server.world);
    TrpChannel *channel = to_server ? &((TrpClient *)sender)->channel
                                    : &((TrpHost *)sender)->players.items[0]->channel;
    for (int count = 0; length >= 3 && count < MOST_PIECES; count++) {
        size_t size = bytes[1] | (size_t)bytes[2] << 8;
        size = size < length - 3 ? size : length - 3;
        send_piece(channel, (PieceKind)(*bytes % PIECE_KINDS), bytes + 3, size);
        trp_world_tick(to_server ? party.server.world : party.clients->world,
                       1.0f / FRAMES_A_SECOND);
        promise(party.server_probe.bytes + party.client_probe.bytes < MOST_BYTES);
        bytes += 3 + size;
        length -= 3 + size;
    }
    if (to_server) {
        check_server(&party);
    } else {
        check_client(&party);
    }
    probe_clear(&party.server_probe);
    probe_clear(&party.client_probe);
    party_leave(&party);
}
