/* The server's side. */
#ifndef TRP_NET_HOST_H
#define TRP_NET_HOST_H

#include "records.h"

/* What one client has of one entity. These are ticks. */
typedef struct TrpView {
    uint32_t behind_since; /* while it is `pending`: the first change that it may lack */
    uint32_t sent;
} TrpView;

/* Some of the 64 ids that share a word of a TrpIdSet. */
typedef struct TrpIdWord {
    uint64_t ids;
    uint32_t index;
} TrpIdWord;
typedef TRP_ARRAY(TrpIdWord) TrpIdWords;

/* A packet that has yet to be acknowledged. */
typedef struct TrpFlight {
    uint32_t packet, tick;
    double sent;
    TrpIdWords carried;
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
    const struct TrpHost *host;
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
    TrpIdSet pending;   /* known, and changed since it acknowledged them */
    TrpIdSet unsent;    /* pending, and changed since they were last sent */
    TrpIdSet young;     /* pending since the last send, which their views do not say yet */
    TrpIdSet has_owned; /* so that a call which crossed a change of owner is no offence */
    TrpIdSet fleeting;  /* they ended before it had their scene, and so are `postponed` */
    TrpIdSet stale_traits;
    TRP_ARRAY(TrpPostponed) postponed;
    TrpBytes postponed_bytes;
    TRP_ARRAY(TrpView) views;
    TrpIds arrived_at;                /* by id: the tick */
    TrpIdWords due;                   /* in this send; each index is a lot's */
    TRP_ARRAY(uint64_t) message_ends; /* in the stream, for those that are `early` */
    TRP_ARRAY(float) priorities;      /* less one */
    TrpIds pinned; /* its controller and its pawn, and all that lies above them */
    TrpVec3 viewpoint;
    const TrpPlayerController *viewer; /* during a send */
    bool is_new, has_news;             /* the second: `wanted` and `known` may differ */

    double credit;         /* bytes that it may be sent */
    double written_before; /* this send */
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
    uint32_t first_needed, end_needed; /* its entity, and then those that it names */
    bool is_reliable, is_posted;
    bool is_notice; /* it goes reliably, but only within half the budget */
} TrpQueuedCall;

typedef struct TrpRanked {
    float priority;
    uint32_t id;
} TrpRanked;

/* The records of one lot and one batch that a client is to get. */
typedef struct TrpPiece {
    uint64_t ids;
    uint32_t lot, batch;
    uint32_t next; /* of its batch, or 0 */
} TrpPiece;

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
    bool has_warned_of_class;
    bool has_ticked; /* since the last send */

    TrpIds changed_at; /* by id: the last tick in which it did */
    TrpIdSet unused;
    uint32_t below_unused; /* no id up to this one is unused */
    TRP_ARRAY(TrpHandle) created;
    TrpIdSet fresh;     /* they have no values yet */
    TrpIdSet doubted;   /* their parents and owners must be looked at again */
    TrpIdSet unwatched; /* all their values must */
    TrpIdSet loose;     /* no client can find their parents, so they go by their world transforms */
    TrpIdSet polled;    /* their parts or owners may change unlogged, so each send looks */
    TrpIdSet indirect;  /* their parents are not entities */
    TrpIdSet carried;   /* loose, and something above them has moved */
    TRP_ARRAY(TrpHandle) bearers; /* by place */
    TrpIdSet changed, dead;
    TrpIdSet with_secrets; /* they have an owner, and values for that one alone */
    TrpIdSet touched;      /* their relevance must be looked at in this send */
    TrpIdSet listed;       /* as parts, in the message that is being written */
    TrpIdSet pinned;       /* by any player */
    uint32_t relevance_cursor, sweep_cursor;

    TrpRecords records;
    TRP_ARRAY(TrpPiece) pieces; /* of the client that is being written to, from 1 on */
    TrpIds lists;               /* the batches that those are in */
    TrpIds arriving;            /* in the message that is being written */
    TRP_ARRAY(TrpRanked) ranked;

    TRP_ARRAY(TrpQueuedCall) calls;
    TrpBytes call_bytes;
    TrpIds needed;
    TrpIdSet called;      /* the entities that those need */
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
/* For a public call. NULL unless the actor's world hosts, and may be changed now. */
TrpHost *trp_host_of(const TrpActor *actor, const char *call);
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
/* Between two sends, for one that is ending: takes its values as the next send would. */
void trp_roster_take_last(TrpHost *host, uint32_t id);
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

/* ---- bearers.c ---- */

/* Once `loose` is right for the entity. */
void trp_bearers_note(TrpHost *host, uint32_t id, const TrpObject *object);
/* Before the log is taken: adds to `doubted` and `carried`. */
void trp_bearers_follow(TrpHost *host);
/* The actor's own time scale has changed, which loose entities below it must carry. */
void trp_bearers_rescale(TrpHost *host, TrpObject *actor);
/* Gives the stand-in the actor's world transform as its own, and disables it if any above is. */
void trp_stand_in_world(const TrpActor *actor, TrpActor *stand_in);

/* ---- relevance.c ---- */

void trp_relevance_update(TrpHost *host);
/* Between two sends: looks at the topmost actor that the entity lies in, and at all below that. */
void trp_relevance_examine(TrpHost *host, uint32_t id);

TRP_INLINE float trp_priority_of(const TrpPlayer *player, uint32_t id) {
    return 1 + (id < player->priorities.count ? player->priorities.items[id] : 0);
}

/* ---- history.c: an entity's values, and how they have changed ---- */

/* These bring groups of properties up to date, and give those that have changed. The second takes
 * the transform and `enabled` from a stand-in. */
uint64_t trp_history_take(TrpHost *host, uint32_t id, const TrpObject *object, uint64_t groups);
uint64_t trp_history_take_stand_in(TrpHost *host, uint32_t id, const TrpObject *object,
                                   const TrpActor *stand_in, uint64_t groups);
uint64_t trp_history_take_role(TrpHost *host, uint32_t id, uint32_t role);
/* Has all its lanes of those groups sent whole. */
void trp_history_widen(TrpHost *host, uint32_t id, uint64_t groups);
/* Tells that those groups have changed in this tick. */
void trp_history_note(TrpHost *host, uint32_t id, uint64_t groups);
/* Takes and notes the `changes` that are of plain values, and leaves the others in the list. */
void trp_history_take_changes(TrpHost *host);
/* Nobody has a new entity's earlier values, so the way from the defaults is no change. */
void trp_history_begin(TrpHost *host, uint32_t id);

/* ---- due.c: what each client lacks ---- */

/* Adds this send's changes. It comes before the arrivals, which hold those already. */
void trp_due_add_changes(TrpHost *host, TrpPlayer *player);
/* Fills `due`, and asks for those records. */
void trp_due_list(TrpHost *host, TrpPlayer *player);
/* Once they are made: fills `pieces`, and gives about how many bits those take. */
size_t trp_due_gather(TrpHost *host, TrpPlayer *player);
/* Leaves in `pieces` only what matters most, up to about that many bits. */
void trp_due_choose(TrpHost *host, const TrpPlayer *player, double bits);
/* Makes `pieces` the entity's record alone, with only what the client may lack. False if that is
 * too large for a packet. */
bool trp_due_gather_one(TrpHost *host, TrpPlayer *player, uint32_t id);
/* These put the entity's record in the stream. The first does so only if the client may lack more
 * than a transform. */
void trp_due_post_values(TrpHost *host, TrpPlayer *player, uint32_t id);
void trp_due_post_last(TrpHost *host, TrpPlayer *player, uint32_t id);
/* It has the entity's present values, or no use for them. */
void trp_due_forget(TrpPlayer *player, uint32_t id);
void trp_host_hear_acknowledged(void *user, uint32_t packet);

/* ---- news.c ---- */

/* Keeps `net->message`, a call or a notice on the object, for the next send. */
void trp_host_queue(TrpHost *host, const TrpObject *object, TrpQueuedCall call);
/* Posts this send's removals, arrivals and reliable calls. */
void trp_post_news(TrpHost *host, TrpPlayer *player);
/* An entity that ends before the next send could no longer be looked at then. So its last values
 * are taken now, and if calls that need it are waiting, its arrival is written. */
void trp_post_before_end(TrpHost *host, const TrpObject *ending);
/* Sends the calls that are waiting to a client that is about to be turned out. */
void trp_post_parting_calls(const TrpHost *host, TrpPlayer *player);

/* ---- arrivals.c ---- */

void trp_post_removals(TrpHost *host, TrpPlayer *player);
void trp_post_arrivals(TrpHost *host, TrpPlayer *player);
/* Posts the entity's arrival if the client wants and lacks it, after any above that it lacks. */
void trp_bring(TrpHost *host, TrpPlayer *player, uint32_t id);
void trp_postpone_arrival(TrpHost *host, TrpPlayer *player, uint32_t id);
void trp_post_postponed(TrpHost *host, TrpPlayer *player);
/* Notes that the entity's values have just been posted. */
void trp_note_posted(TrpHost *host, TrpPlayer *player, uint32_t id);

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

/* ---- packets.c ---- */

/* Makes room in a packet that says which send it is from. */
TrpFlight *trp_stamped_room(const TrpHost *host, TrpPlayer *player, size_t bits);
void trp_put_pieces(TrpHost *host, TrpPlayer *player);

/* ---- send.c ---- */

void trp_host_send(TrpHost *host);

#endif
