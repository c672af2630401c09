/* The module repairs loss itself, so ENet carries its packets as plain datagrams. */
#include "base/memory.h"
#include "base/report.h"

#include <enet/enet.h>
#include <errno.h>
#include <stdlib.h>
#include <troupe/enet.h>

enum {
    USUAL_CONNECTIONS = 64,
    LONGEST_HOST = 255,
    /* More than the module takes, so that it sees a packet that is too large and says so. */
    LARGEST_PACKET = 4 * TRP_NET_MAX_PACKET,
    MOST_WAITING_BYTES = 1 << 20, /* from one peer */
    LINGER_MILLISECONDS = 250
};

/* A peer's `data` is set while the module knows of it. */
typedef struct Endpoint {
    ENetHost *host;
    ENetAddress address;
    ENetPacket *received; /* lent to the module until its next call */
    TrpAllocator allocator;
} Endpoint;

/* ---- Carrying packets ---- */

static void drop_received(Endpoint *endpoint) {
    enet_packet_destroy(endpoint->received);
    endpoint->received = NULL;
}

static bool receive(void *user, TrpTransportEvent *event) {
    Endpoint *endpoint = user;
    drop_received(endpoint);
    for (ENetEvent got; enet_host_service(endpoint->host, &got, 0) > 0; drop_received(endpoint)) {
        *event = (TrpTransportEvent){.peer = got.peer->incomingPeerID};
        endpoint->received = got.packet;
        if (got.type == ENET_EVENT_TYPE_CONNECT) {
            /* ENet would throw packets away when delays vary. The module has a budget of its own.
             */
            enet_peer_throttle_configure(got.peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                         ENET_PEER_PACKET_THROTTLE_SCALE, 0);
            got.peer->data = endpoint;
            event->kind = TRP_PEER_CONNECTED;
            return true;
        }
        if (got.peer->data && got.packet) {
            event->kind = TRP_PEER_PACKET;
            event->data = got.packet->data;
            event->size = got.packet->dataLength;
            return true;
        }
        if (got.peer->data) {
            got.peer->data = NULL;
            event->kind = TRP_PEER_DISCONNECTED;
            return true;
        }
    }
    return false;
}

static ENetPeer *open_peer(const Endpoint *endpoint, uint32_t number) {
    ENetPeer *peer = number < endpoint->host->peerCount ? &endpoint->host->peers[number] : NULL;
    return peer && peer->data ? peer : NULL;
}

/* A packet that cannot be queued counts as lost. */
static void queue(ENetPeer *peer, const void *data, size_t size, enet_uint32 flags) {
    ENetPacket *packet = peer ? enet_packet_create(data, size, flags) : NULL;
    if (packet && enet_peer_send(peer, 0, packet) != 0) {
        enet_packet_destroy(packet);
    }
}

static void send_packet(void *user, uint32_t number, const void *data, size_t size) {
    queue(open_peer(user, number), data, size, ENET_PACKET_FLAG_UNSEQUENCED);
}

static void close_peer(void *user, uint32_t number, const void *data, size_t size) {
    ENetPeer *peer = open_peer(user, number);
    if (peer) {
        queue(size ? peer : NULL, data, size, ENET_PACKET_FLAG_RELIABLE);
        peer->data = NULL;
        enet_peer_disconnect_later(peer, 0);
    }
}

static void flush(void *user) {
    enet_host_flush(((Endpoint *)user)->host);
}

static bool is_closing(const ENetHost *host) {
    bool found = false;
    for (const ENetPeer *peer = host->peers; peer < host->peers + host->peerCount; peer++) {
        found |= peer->state == ENET_PEER_STATE_DISCONNECT_LATER;
    }
    return found;
}

static void destroy(void *user) {
    Endpoint *endpoint = user;
    ENetHost *host = endpoint->host;
    for (uint32_t number = 0; number < host->peerCount; number++) {
        if (open_peer(endpoint, number)) {
            enet_peer_disconnect_now(&host->peers[number], 0);
        }
    }
    enet_uint32 start = enet_time_get();
    for (ENetEvent got; is_closing(host) && enet_time_get() - start < LINGER_MILLISECONDS;) {
        drop_received(endpoint);
        endpoint->received = enet_host_service(host, &got, 2) > 0 ? got.packet : NULL;
    }
    drop_received(endpoint);
    enet_host_flush(host);
    enet_host_destroy(host);
    enet_deinitialize();
    TrpAllocator allocator = endpoint->allocator;
    trp_delete(&allocator, endpoint);
}

/* ---- Opening ---- */

static bool is_number(const char *text) {
    return *text && !text[strspn(text, "0123456789")];
}

static bool read_address(const TrpEnetOptions *options, ENetAddress *address) {
    const char *text = options->address ? options->address : "", *colon = strchr(text, ':');
    const char *port = colon ? colon + 1 : is_number(text) ? text : NULL;
    size_t length = colon ? (size_t)(colon - text) : port ? 0 : strlen(text);
    unsigned long number = port ? strtoul(port, NULL, 10) : TRP_ENET_USUAL_PORT;
    if ((port && !is_number(port)) || number > UINT16_MAX || length > LONGEST_HOST) {
        return trp_error(&options->log, TRP_BAD_VALUE, TRP_NOWHERE,
                         "'%s' is no address; write an IPv4 host, a port up to 65535, or HOST:PORT",
                         text);
    }
    char host[LONGEST_HOST + 1] = "127.0.0.1";
    if (length) {
        memcpy(host, text, length);
        host[length] = '\0';
    }
    address->port = (enet_uint16)number;
    return enet_address_set_host(address, host) == 0 ||
           trp_error(&options->log, TRP_BAD_VALUE, TRP_NOWHERE, "the host '%s' was not found",
                     host);
}

static void write_address(const ENetAddress *address, TrpBuffer *text) {
    char host[LONGEST_HOST + 1] = "";
    enet_address_get_host_ip(address, host, sizeof host);
    trp_buffer_format(text, "%s:%u", host, address->port);
}

static ENetHost *create_host(const TrpEnetOptions *options, ENetAddress *address, bool listens) {
    uint32_t connections = options->max_connections ? options->max_connections : USUAL_CONNECTIONS;
    if (connections > ENET_PROTOCOL_MAXIMUM_PEER_ID) {
        (void)trp_error(&options->log, TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                        "ENet takes at most %d connections", ENET_PROTOCOL_MAXIMUM_PEER_ID);
        return NULL;
    }
    ENetHost *host = enet_host_create(listens ? address : NULL, listens ? connections : 1, 1, 0, 0);
    if (host) {
        host->maximumPacketSize = LARGEST_PACKET;
        host->maximumWaitingData = MOST_WAITING_BYTES;
        address->port = listens ? host->address.port : address->port;
        return host;
    }
    const char *why = strerror(errno);
    TrpBuffer where = {.allocator = options->allocator};
    write_address(address, &where);
    (void)trp_error(&options->log, TRP_BAD_CALL, TRP_NOWHERE, "cannot %s %s: %s",
                    listens ? "listen on" : "connect to", trp_buffer_text(&where), why);
    trp_buffer_free(&where);
    return NULL;
}

static TrpTransport open_endpoint(const TrpEnetOptions *given, bool listens) {
    const TrpEnetOptions options = given ? *given : (TrpEnetOptions){0};
    if (enet_initialize() != 0) {
        (void)trp_error(&options.log, TRP_BAD_CALL, TRP_NOWHERE, "the network cannot be started");
        return (TrpTransport){0};
    }
    ENetAddress address;
    ENetHost *host =
        read_address(&options, &address) ? create_host(&options, &address, listens) : NULL;
    ENetPeer *server = host && !listens ? enet_host_connect(host, &address, 1, 0) : NULL;
    Endpoint *endpoint = host && (listens || server) ? trp_new(&options.allocator, Endpoint) : NULL;
    if (!endpoint) {
        (void)(host && trp_out_of_memory(&options.log));
        enet_host_destroy(host);
        enet_deinitialize();
        return (TrpTransport){0};
    }
    *endpoint = (Endpoint){host, address, .allocator = options.allocator};
    if (server) {
        server->data = endpoint; /* so that the module hears if it never answers */
    }
    return (TrpTransport){receive, send_packet, close_peer, flush, destroy, endpoint};
}

TrpTransport trp_enet_listen(const TrpEnetOptions *options) {
    return open_endpoint(options, true);
}

TrpTransport trp_enet_connect(const TrpEnetOptions *options) {
    return open_endpoint(options, false);
}

void trp_enet_address(TrpTransport transport, TrpBuffer *text) {
    if (transport.receive == receive && text) {
        write_address(&((const Endpoint *)transport.user)->address, text);
    }
}
