/* A ready transport for net.h: UDP over IPv4, through ENet. Link troupe::enet.
 *
 * It neither encrypts nor authenticates. Whoever can reach the port can join, and whoever is on the
 * way can read and change the packets. docs/network.md shows how to use another transport. */
#ifndef TROUPE_ENET_H
#define TROUPE_ENET_H

#include <troupe/net.h>

TRP_BEGIN_C

enum { TRP_ENET_USUAL_PORT = 7777 };

typedef struct TrpEnetOptions {
    /* "HOST", "HOST:PORT" or "PORT". With no host, or for NULL, it is 127.0.0.1, which only this
     * machine can reach. A server that gives 0.0.0.0 listens on every network, and one that gives
     * port 0 gets any free port. Looking up a host's name blocks. */
    const char *address;
    uint32_t max_connections; /* of a server, those still joining included; 0 for 64 */
    TrpAllocator allocator;   /* ENet itself uses malloc */
    TrpLog log;
} TrpEnetOptions;

/* For trp_net_host and trp_net_join. `options` may be NULL. Zeroed, with an error, on failure.
 * Destroying one waits up to a quarter of a second for its last packets to arrive. */
TRP_API TrpTransport trp_enet_listen(const TrpEnetOptions *options);
TRP_API TrpTransport trp_enet_connect(const TrpEnetOptions *options);

/* Appends the HOST:PORT that a transport from above listens on, or connects to. */
TRP_API void trp_enet_address(TrpTransport transport, TrpBuffer *text);

TRP_END_C

#endif
