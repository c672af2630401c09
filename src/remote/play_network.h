/* Play with clients: a server's world and theirs, over a simulated link. The session's `world` is
 * the one of them that the page shows. */
#ifndef TRP_REMOTE_PLAY_NETWORK_H
#define TRP_REMOTE_PLAY_NETWORK_H

#include "remote/call.h"

#include <troupe/net.h>

enum { TRP_MOST_CLIENTS = 8 };

typedef struct TrpSeat {
    struct TrpPlay *play;
    TrpWorld *world;
    char name[24];
    bool owes_release; /* the page has turned to another world, perhaps with keys down */
} TrpSeat;

typedef struct TrpPlayNetwork {
    TrpAllocator allocator;
    TrpLink *link;
    TrpLinkOptions conditions;
    uint32_t count;
    TrpSeat seats[1 + TRP_MOST_CLIENTS]; /* the server's is first */
} TrpPlayNetwork;

/* What play.start asks for. With no clients there is no network. */
typedef struct TrpNetworkWish {
    uint32_t clients;
    TrpLinkOptions conditions;
} TrpNetworkWish;

/* Each reports its own failure. */
bool trp_network_wish_read(TrpCall *call, TrpNetworkWish *wish);
/* Its worlds are empty. */
TrpPlayNetwork *trp_play_network_create(TrpEditor *editor, TrpRegistry *registry,
                                        TrpNetworkWish wish);
void trp_play_network_free(TrpPlayNetwork *network);
/* Once the server's world is loaded. */
void trp_play_network_connect(TrpPlayNetwork *network);
/* A frame of each world, unless the page stops the game meanwhile. */
void trp_play_network_tick(TrpEditor *editor, float dt);
/* Makes one of its worlds the session's. */
void trp_play_network_show(TrpEditor *editor, TrpWorld *world);
/* The protocol's list of PlayedWorld, or null. */
json_t *trp_play_network_json(TrpEditor *editor);

#endif
