/* Replication: a server's world, mirrored in each client's. docs/network.md has the manual.
 *
 * This is an optional library: link troupe::net. It opens no socket, but makes and takes packets
 * through a TrpTransport. trp_world_tick does the work: it receives before the ticks, and sends at
 * the frame's end. Seconds are those that the world is ticked by. None of these calls is for a
 * parallel tick. */
#ifndef TROUPE_NET_H
#define TROUPE_NET_H

#include <troupe/gameplay.h>

TRP_BEGIN_C

enum {
    TRP_NET_MAX_PACKET = 1200,   /* bytes; the module splits whatever is longer */
    TRP_NET_MAX_VALUE = 1 << 20, /* bytes of one object's values, or of the server's call */
    TRP_NET_MAX_CALL = 4096,     /* bytes of a client's call */
    TRP_NET_MAX_NOTICE = 4096,   /* bytes of what a system gives to trp_send_notice */
    TRP_NET_MAX_ACTIONS = 16,    /* input actions that a client holds at once */
    TRP_NET_MAX_KEY = 255        /* bytes of a player's key */
};

/* Call one of these before opening a project or a pack. The first turns the module on. The second
 * leaves that to the project's <use name="net"/>. Hosting or joining turns it on too. */
TRP_API bool trp_register_net(TrpRegistry *registry);
TRP_API bool trp_offer_net(TrpRegistry *registry);

/* ---- Transports ---- */

typedef enum TrpTransportEventKind {
    TRP_PEER_CONNECTED,
    TRP_PEER_PACKET,
    TRP_PEER_DISCONNECTED
} TrpTransportEventKind;

typedef struct TrpTransportEvent {
    TrpTransportEventKind kind;
    uint32_t peer;    /* the transport's own number for it; a client has one peer, the server */
    const void *data; /* of a packet; it lasts until the next `receive` */
    size_t size;
} TrpTransportEvent;

/* Carries packets of up to TRP_NET_MAX_PACKET bytes. It may lose, repeat and reorder them, but must
 * not damage them. The module neither encrypts nor authenticates: that is a transport's job. */
typedef struct TrpTransport {
    /* Takes the next event without waiting. False if there is none. */
    bool (*receive)(void *user, TrpTransportEvent *event);
    void (*send)(void *user, uint32_t peer, const void *data, size_t size);
    /* Delivers a last packet, reliably if it can and unless it is empty, and ends the connection.
     * The peer may be gone already. */
    void (*close)(void *user, uint32_t peer, const void *data, size_t size);
    void (*flush)(void *user);   /* after a frame's sends; may be NULL */
    void (*destroy)(void *user); /* may be NULL */
    void *user;
} TrpTransport;

/* ---- A simulated link: one server and its clients in one thread ---- */

typedef struct TrpLink TrpLink;

typedef struct TrpLinkOptions {
    uint64_t seed;
    float loss, duplicates; /* the chance for each packet, from 0 to 1 */
    double latency;         /* seconds, each way */
    double jitter;          /* up to this many seconds more, which reorders packets */
    TrpAllocator allocator;
} TrpLinkOptions;

/* `options` may be NULL. NULL if memory runs out. */
TRP_API TrpLink *trp_link_create(const TrpLinkOptions *options);
/* It is freed once its transports are destroyed too. */
TRP_API void trp_link_destroy(TrpLink *link);
/* Changes the chances and the delays, from the next packet on. */
TRP_API void trp_link_change(TrpLink *link, const TrpLinkOptions *options);
/* Moves its clock on. Call it once for each frame. */
TRP_API void trp_link_advance(TrpLink *link, double seconds);
/* The server's end, and a new client's. Zeroed if memory runs out. */
TRP_API TrpTransport trp_link_server(TrpLink *link);
TRP_API TrpTransport trp_link_client(TrpLink *link);

/* ---- Hosting and joining ---- */

typedef struct TrpHostOptions {
    /* What a player gets on joining. If null: the class of the world's first PlayerController. */
    TrpPlayerControllerClass controller_class;
    /* Spawned for a player who still has no pawn when `player_joined` has run. It starts where the
     * first player's pawn is. If null: that pawn's class, if it is replicated. */
    TrpPawnClass pawn_class;
    /* Nobody plays at the server, so those who join first take the level's own controllers. */
    bool is_dedicated;
    uint32_t max_players;      /* clients; 0 for 32 */
    float send_rate;           /* sends each second; 0 for 30 */
    uint32_t bytes_per_second; /* to each client; 0 for 256,000 */
    /* The steps in which positions, and the numbers of rotations, are sent. 0 sends them exactly.
     */
    float position_precision, rotation_precision;

    /* A client gets only the actors within this distance of its pawn. 0 for any distance. */
    float view_distance;
    /* Has the last word on each actor that the player does not own. It gives 0 to keep the actor
     * from that player, or else its priority. `usual` is 1, or 0 beyond the distance. It must
     * change nothing. May be NULL. */
    float (*relevance)(void *user, const TrpActor *actor, const TrpPlayerController *player,
                       float usual);
    /* Gives why a client may not join, or NULL to let it in. May be NULL. */
    const char *(*admit)(void *user, const char *key);
    void *user;

    uint32_t calls_per_second; /* from each client; 0 for 200 */
    float timeout;             /* seconds of silence that drop a client; 0 for 10 */
    float reconnect_seconds;   /* how long a player who has a key is waited for; 0 for 30 */
} TrpHostOptions;

typedef struct TrpJoinOptions {
    /* A secret of the player's own. Whoever joins with it again gets the same controller and pawn.
     * May be NULL. */
    const char *key;
    /* How many seconds others' transforms are shown late, so that they move smoothly. 0 for three
     * of the server's sends; below 0 shows each as it arrives. */
    float interpolation_delay;
    float timeout;        /* seconds of silence that end the session; 0 for 10 */
    uint32_t max_objects; /* that the server may fill this world with; 0 for a million */
} TrpJoinOptions;

/* Both take over the transport, even when they fail, and end any session that the world has.
 * `options` may be NULL. False with an error. */
TRP_API bool trp_net_host(TrpWorld *world, TrpTransport transport, const TrpHostOptions *options);
/* The world may be empty. Once the server has let it in, it unloads its scenes, apart from those
 * with a KeepLoaded, and loads the server's. */
TRP_API bool trp_net_join(TrpWorld *world, TrpTransport transport, const TrpJoinOptions *options);
/* Tells the other side, and ends the session. A client's world keeps what it has, and has authority
 * again. Destroying the world does this too. */
TRP_API void trp_net_leave(TrpWorld *world);
/* Receives and sends without ticking, to keep a session alive while the game stands still. */
TRP_API void trp_net_exchange(TrpWorld *world, float dt);

typedef enum TrpNetState {
    TRP_NET_OFFLINE,
    TRP_NET_HOSTING,
    TRP_NET_JOINING,
    TRP_NET_JOINED,
    TRP_NET_DROPPED /* a client that was refused or cut off: join again, or leave */
} TrpNetState;

typedef struct TrpNetStatus {
    TrpNetState state;
    /* Why this client was dropped, or the last of the server's; or "". It lasts until the next
     * frame. */
    const char *reason;
    uint32_t clients;  /* that have joined this server */
    uint32_t objects;  /* that are replicated in this world */
    double round_trip; /* seconds; on a server, the longest */
    uint64_t bytes_sent, bytes_received;
    /* A server's clients have acknowledged all that it has looked at; a client's transforms have
     * come to rest, and its calls and changes of input have arrived. */
    bool is_settled;
} TrpNetStatus;

TRP_API TrpNetStatus trp_net_status(const TrpWorld *world);

/* ---- Players and ownership ----
 *
 * A client owns its controller, that one's pawn, what it was given, and all that lies below those.
 */

/* On the server, or before hosting. NULL takes it back. A component of the actor notes it, so
 * saves, snapshots and clones hold it. */
#define trp_net_set_owner(actor, player) \
    trp_net_set_owner_(TRP_UP_(TrpActor, actor), TRP_UP_(TrpPlayerController, player))
/* Whether it belongs to this machine: on a client what that owns, and elsewhere what no client
 * owns. */
#define trp_net_is_local(object) trp_net_is_local_(TRP_OBJECT_(object))
/* On the server: drops that player's client, and tells it why. */
#define trp_net_kick(player, reason) trp_net_kick_(TRP_UP_(TrpPlayerController, player), reason)

/* Every object that implements this hears of the session. The server hears the first two. After
 * `player_left` the controller is destroyed, along with the pawn that it still has. A client hears
 * `player_joined` of its own controller, and `disconnected`. */
#define TrpNetListener_FUNCTIONS \
    (void, player_joined, (TrpPlayerControllerRef, player)), \
        (void, player_left, (TrpPlayerControllerRef, player), (TrpString, reason)), \
        (void, disconnected, (TrpString, reason))
TRP_EXPORTED_INTERFACE(TRP_API, TrpNetListener);

/* An actor that implements this decides who gets it, before the host's `relevance` does. */
#define TrpNetRelevant_FUNCTIONS \
    (float, relevance, (TrpPlayerControllerRef, player), (float, usual))
TRP_EXPORTED_INTERFACE(TRP_API, TrpNetRelevant);

/* ---- Remote functions ----
 *
 * A function with `runs_on` goes where it runs, whether a graph, a timer, an event, trp_invoke or
 * this calls it. */

/* trp_net_call(chest, "open", TRP_VALUE("force", float, 2)). Parameters that are left out are zero.
 * False, with a message, if there is no such function or parameter, or the call cannot be sent.
 * False too on a client that has yet to be let in, or is dropped. */
#define trp_net_call(object, ...) TRP_NET_CALL_(TRP_OBJECT_(object), __VA_ARGS__, TRP_ZERO_)

/* ---- Prediction ----
 *
 * A pawn, or a component of one, that implements this moves in `move_step` in place of its tick. It
 * is called once before each frame's ticks, with or without a session. For a client's pawn, the
 * client calls it at once, and the server calls it with the same input and dt when those arrive.
 * The client then takes the server's values, and repeats its later steps. So it must depend only on
 * trp_input_value, the level, and the replicated values of the pawn and its components. */
#define TrpPredicted_FUNCTIONS (void, move_step, (float, dt))
TRP_EXPORTED_INTERFACE(TRP_API, TrpPredicted);

/* Whether this `move_step` is a repeat, which should make no sound or spark. */
#define trp_net_is_replaying(context) trp_net_is_replaying_(trp_world(context))

/* On the server, in the frame of a move: clients show that as a jump, and not as motion. Elsewhere
 * it does nothing. */
#define trp_net_mark_teleport(actor) trp_net_mark_teleport_(TRP_UP_(TrpActor, actor))

/* ==== What the macros above are made of ==== */

#define TRP_NET_CALL_(object, function, ...) \
    trp_net_call_(object, function, TRP_LIST_(TrpValue, __VA_ARGS__))

/* The list ends with a NULL name. */
TRP_API bool trp_net_call_(TrpObject *object, const char *function, const TrpValue *arguments);
TRP_API bool trp_net_set_owner_(TrpActor *actor, TrpPlayerController *player);
TRP_API bool trp_net_is_local_(const TrpObject *object);
TRP_API void trp_net_kick_(TrpPlayerController *player, const char *reason);
TRP_API void trp_net_mark_teleport_(TrpActor *actor);
TRP_API bool trp_net_is_replaying_(const TrpWorld *world);

TRP_END_C

#endif
