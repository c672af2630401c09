/* The server's side. */
#ifndef TRP_NET_HOST_H
#define TRP_NET_HOST_H

#include "session.h"

/* An entity's version rises with each change. Steps are remembered for an epoch of versions. */
enum { TRP_EPOCH = 1 << (TRP_AGE_CLASSES - 1), TRP_FIRST_VERSION = 2 * TRP_EPOCH };

/* What a send reads of every entity that has changed. */
typedef struct TrpVersion {
    uint32_t number;
    uint32_t private_to;    /* the player who gets its owner's groups, if it has any */
    uint32_t tick, records; /* its records of that tick: an index in `shared_records` */
    uint64_t groups;        /* that this version changed */
} TrpVersion;

enum { TRP_LARGEST_RECORD_BITS = (TRP_LARGEST_SECTION - 40) * 8 }; /* that goes in a packet */

typedef struct TrpRecord {
    uint64_t bits; /* the bits themselves if it `is_word`, or else where they start */
    uint32_t size;
    uint32_t shape, shape_size; /* where it starts, which also tells shapes apart */
    uint32_t version;
    uint32_t next; /* among the entity's records of this tick */
    uint8_t age_class;
    bool is_word, is_oversized;
} TrpRecord;

/* What one client has of one entity. */
typedef struct TrpView {
    uint32_t acknowledged, sent; /* versions */
    uint32_t sent_tick, arrival_tick;
} TrpView;

typedef struct TrpCarried {
    uint32_t id, version;
} TrpCarried;

/* A packet that has yet to be acknowledged. */
typedef struct TrpFlight {
    uint32_t packet, tick;
    double sent;
    TRP_ARRAY(TrpCarried) carried;
} TrpFlight;

typedef struct TrpWaitingStep {
    uint32_t number;
    TrpStep step;
} TrpWaitingStep;

/* A message of arrivals that waits for the next send. */
typedef struct TrpPostponed {
    uint32_t above; /* the entity that must come before it */
    uint32_t at, size;
} TrpPostponed;

/* A connection, and once it has joined, a player. One that is lost may wait to be taken over. */
typedef struct TrpPlayer {
    TrpChannel channel;
    uint32_t number; /* 0 until it has joined */
    bool is_lost;    /* its connection has ended */
    bool is_cut_off; /* through no fault or wish of its own */
    bool is_kicked;
    bool has_made_way; /* for another connection with its key */
    double connected, kept_until;
    char key[TRP_NET_MAX_KEY + 1];
    TrpPlayerControllerRef controller;
    double packet_allowance, call_allowance, step_allowance;

    /* It should have the entities that are `wanted`, and has been sent those that are `known`. */
    TrpIdSet wanted, known;
    TrpIdSet parts;     /* that it was told of along with their scene or prefab */
    TrpIdSet early;     /* known, by a message that it has yet to acknowledge */
    TrpIdSet pending;   /* known, and perhaps changed since it acknowledged them */
    TrpIdSet has_owned; /* so that a call which crossed a change of owner is no offence */
    TrpIdSet fleeting;  /* they ended before it had their scene, and so are `postponed` */
    TrpIdSet stale_traits;
    TRP_ARRAY(TrpPostponed) postponed;
    TrpBytes postponed_bytes;
    TRP_ARRAY(TrpView) views;
    TRP_ARRAY(uint64_t) message_ends; /* in the stream, for those that are `early` */
    TRP_ARRAY(float) priorities;      /* less one */
    TrpIds pinned; /* its controller and its pawn, and all that lies above them */
    TrpVec3 viewpoint;
    const TrpPlayerController *viewer; /* during a send */
    bool is_new, has_news;             /* the second: `wanted` and `known` may differ */

    double credit; /* bytes that it may be sent */
    double told_lead;
    uint32_t stamped_packet;
    TrpFlight flights[2 * TRP_WINDOW];
    TRP_ARRAY(TrpArray) spare_lists;

    TRP_ARRAY(TrpWaitingStep) steps; /* that have come, and wait for their time */
    uint32_t last_queued, last_taken;
    bool owes_steps;   /* the client must be told how far they have come */
    TrpStep last_step; /* that was taken */
    bool is_silent;    /* and so its input is let go */
    double step_time;  /* seconds that its pawn has yet to move by */
} TrpPlayer;

typedef struct TrpQueuedCall {
    uint32_t id;
    uint32_t owner; /* 0 for everyone */
    uint32_t at, size;
    bool is_reliable, is_posted;
    bool is_notice; /* it goes reliably, but only within half the budget */
} TrpQueuedCall;

typedef struct TrpCandidate {
    uint32_t id;
    uint32_t record; /* in `shared_records`, or 0 */
} TrpCandidate;

typedef struct TrpRanked {
    float priority;
    TrpCandidate candidate;
} TrpRanked;

typedef struct TrpHost {
    TrpNet net;
    TrpHostOptions options;
    TRP_ARRAY(TrpPlayer *) players;
    TRP_ARRAY(TrpPlayer *) joined; /* those of them that are being sent to */
    uint32_t last_number;
    bool has_reviewed_seats;             /* since hosting began, or the world was rolled back */
    uint64_t bytes_sent, bytes_received; /* of connections that have ended */

    uint32_t tick;  /* counts sends */
    uint64_t stamp; /* this send's time, in milliseconds */
    bool is_sending;
    bool has_ticked; /* since the last send */

    TRP_ARRAY(TrpVersion) versions; /* by id */
    TrpIdSet unused;
    uint32_t below_unused; /* no id up to this one is unused */
    TRP_ARRAY(TrpHandle) created;
    TrpIdSet fresh;     /* they have no values yet */
    TrpIdSet doubted;   /* their parents and owners must be looked at again */
    TrpIdSet unwatched; /* all their values must */
    TrpIdSet loose;     /* no client can find their parents, so they go by their world transforms */
    TrpIdSet with_parts; /* that are not replicated, and are looked at in each send */
    TrpIdSet indirect;   /* their parents are not entities, and so may be moved unwatched */
    TrpIdSet changed, dead;
    TrpIdSet touched; /* their relevance must be looked at in this send */
    TrpIdSet listed;  /* as parts, in the message that is being written */
    TrpIdSet pinned;  /* by any player */
    bool has_new_roster;
    uint32_t relevance_cursor;

    TrpBitWriter shared_bits; /* this tick's records and shapes, written once for all clients */
    TRP_ARRAY(TrpRecord) shared_records;
    TrpRecordShape exact; /* room for a shape that is not shared */
    TRP_ARRAY(TrpCandidate) candidates, early;
    TRP_ARRAY(TrpRanked) ranked;

    TRP_ARRAY(TrpQueuedCall) calls;
    TrpBytes call_bytes;
    TrpIdSet called;      /* the entities that those are on */
    TrpIdSet with_traits; /* that have been renamed, or have had a time scale */
} TrpHost;

TRP_INLINE bool trp_player_is_in(const TrpPlayer *player) {
    return player->number && !player->is_lost && !*player->channel.fault;
}

TRP_INLINE TrpPawn *trp_player_drives(const TrpHost *host, const TrpPlayer *player) {
    return trp_pawn_of(trp_get(host->net.world, player->controller));
}

/* Whether what waits in its stream is less than that share of its budget. */
TRP_INLINE bool trp_has_room(const TrpPlayer *player, double share) {
    return (double)(trp_channel_posted(&player->channel) - player->channel.cut) <
           share * player->credit;
}

/* ---- host.c ---- */

void trp_host_receive(TrpHost *host, float dt);
/* Their players leave, and the game hears of it. */
void trp_host_drop_all(TrpHost *host, const char *reason);
/* Tells the game that its player has left, and destroys it and its pawn. It may be NULL. */
void trp_host_dismiss(TrpHost *host, TrpPlayerController *controller, const char *reason);
/* Tells any clients that are left why. */
void trp_host_free(TrpHost *host, const char *reason);
bool trp_host_route(TrpHost *host, TrpObject *object, const TrpFunction *function, void *block);

/* ---- seats.c ---- */

extern const TrpSystem trp_seat_system;

typedef struct TrpNetStart {
    TrpPlayerControllerClass controller;
    TrpPawnClass pawn;
    TrpVec3 place;
} TrpNetStart;

/* What a new player starts as: the first player, as that is or was last seen. */
TrpNetStart trp_seats_start(const TrpHost *host);
/* It takes as long wherever they differ. An empty key is the same as no other. */
bool trp_is_same_key(const char *a, const char *b, size_t size);
/* Whether the controller is or was a client's. */
bool trp_seat_is_kept(const TrpHost *host, const TrpPlayerController *controller);
/* The controller that a client with that key had, if no client has it now; or NULL. */
TrpPlayerController *trp_seat_find(const TrpHost *host, const char *key);
void trp_seat_note(const TrpHost *host, const TrpPlayer *player);
/* Sees to the controllers that a load or a rollback has brought back without their clients. */
void trp_seats_review(TrpHost *host);

/* ---- owners.c ---- */

TRP_LIBRARY_CLASS(TrpNetOwner, TrpComponent);
struct TrpNetOwner {
    TRP_EXTENDS(TrpNetOwner, TrpComponent);
    TrpPlayerControllerRef player;
};

/* After trp_roster_recount. */
void trp_owners_review(TrpHost *host);
/* The player has just got a controller. It gets what was given to that, and keeps what it had. */
void trp_owners_follow_seat(TrpHost *host, const TrpPlayer *player);

/* ---- host_input.c ---- */

void trp_host_take_steps(TrpHost *host, TrpPlayer *player, TrpBitReader *packet);
void trp_host_run_steps(TrpHost *host, TrpPlayer *player, float dt);

/* ---- roster.c: the entities and their values ---- */

/* Makes entities of the objects that were created since the last call. */
void trp_roster_adopt(TrpHost *host);
/* Looks through the whole world, after objects may have come, gone or moved unannounced. */
void trp_roster_recount(TrpHost *host);
/* Brings the entities' values up to date, and notes which have changed or are dead. */
void trp_roster_update(TrpHost *host);
/* Gives the new entities their first values. */
void trp_roster_start_fresh(TrpHost *host);
/* After every entity was removed unannounced: drops the clients, which still have them. */
void trp_roster_forget(TrpHost *host, const char *reason);
/* After a send. */
void trp_roster_bury(TrpHost *host);
/* The number of the player who owns it, or 0. */
uint32_t trp_owner_of(const TrpHost *host, const TrpObject *object);
void trp_set_given_owner(TrpHost *host, uint32_t id, uint32_t player);
/* The nearest entity above the object, or 0. */
uint32_t trp_entity_above(const TrpNet *net, const TrpObject *object);

/* ---- relevance.c ---- */

void trp_relevance_update(TrpHost *host);
/* Between two sends: looks at the topmost actor that the entity lies in, and at all below that. */
void trp_relevance_examine(TrpHost *host, uint32_t id);

TRP_INLINE float trp_priority_of(const TrpPlayer *player, uint32_t id) {
    return 1 + (id < player->priorities.count ? player->priorities.items[id] : 0);
}

/* ---- records.c ---- */

/* Ages are rounded up to a power of two. */
TRP_INLINE unsigned trp_age_class(uint32_t age) {
    return trp_net_bit_length(2 * (uint64_t)age - 1) - 1;
}

/* For a client that has acknowledged that version: an index in `shared_records`, which start at 1.
 * One that `is_exact` has only the groups that changed since then. 0 if memory runs out. */
uint32_t trp_record_make(TrpHost *host, uint32_t id, uint32_t acknowledged, bool is_owner,
                         bool is_exact);
/* Writes the entity's differences from its class's defaults. */
void trp_record_put_first(TrpHost *host, TrpBitWriter *writer, uint32_t id, bool is_owner);

/* ---- arrivals.c ---- */

/* Keeps `net->message`, a call or a notice on the object, for the next send. */
void trp_host_queue(TrpHost *host, const TrpObject *object, TrpQueuedCall call);
/* Posts this send's removals, arrivals and reliable calls. */
void trp_post_news(TrpHost *host, TrpPlayer *player);
/* An entity that ends before the next send could no longer arrive then. So if calls on it are
 * waiting, its arrival is written now. */
void trp_post_before_end(TrpHost *host, const TrpObject *ending);
/* Notes that the entity's values have just been posted. */
void trp_note_posted(TrpHost *host, TrpPlayer *player, uint32_t id);
/* Sorts `ranked`, highest first. */
void trp_rank(TrpHost *host);

/* ---- detours.c ---- */

/* Adds those of a scene to `net->message`. */
void trp_detours_put(TrpNet *net, const TrpObject *scene);

/* ---- notices.c ---- */

void trp_notice_queue(TrpHost *host, const TrpSystem *sender, const TrpObject *actor,
                      const void *notice);

/* ---- traits.c ---- */

/* They may have changed. */
void trp_traits_note(TrpHost *host, uint32_t id, bool is_renamed);
/* After the entity's arrival, which has its name. */
void trp_traits_post_first(TrpHost *host, TrpPlayer *player, uint32_t id);
void trp_traits_post_changes(TrpHost *host, TrpPlayer *player);

/* ---- send.c ---- */

void trp_host_send(TrpHost *host);
void trp_host_hear_acknowledged(void *user, uint32_t packet);

#endif
