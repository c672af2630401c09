/* What a server and a client share. docs/architecture.md describes the protocol.
 *
 * An *entity* is a replicated object, known to both sides by an id. A *record* carries some groups
 * of one entity. */
#ifndef TRP_NET_SESSION_H
#define TRP_NET_SESSION_H

#include "channel.h"
#include "schema.h"

#include <string.h>
#include <troupe/change_log.h>
#include <troupe/extension.h>
#include <troupe/origins.h>

/* ---- Entities ---- */

typedef struct TrpEntity {
    TrpNetClass *type; /* NULL while the id is unused */
    TrpHandle handle;
    uint32_t generation; /* tells it from others that had its id */
    uint32_t row;        /* plus one, or 0 while it is not watched */
    uint32_t role;
    uint32_t teleports; /* on a server: those bits of the role's lane */
    TrpState state;
    union {
        struct {                     /* on a server */
            uint64_t latest;         /* the groups that changed last */
            uint32_t others_changed; /* the last tick in which any other did */
            uint32_t epoch;
            uint32_t shapes[4];    /* the serials of its records' last, by the class of their age */
            uint64_t ever_changed; /* groups, since it began */
            uint64_t spawn_number;
            uint32_t given_owner;
            uint32_t above; /* the nearest entity, as last seen */
        };
        struct {                      /* on a client */
            uint64_t arrived, newest; /* the server's stamps */
            struct TrpMotion *motion;
            bool is_shown; /* it has arrived; otherwise it is disabled */
            bool is_part; /* it came with a scene or a prefab, and so stays while it is not shown */
            float time_scale; /* its own, on the server */
        };
    };
} TrpEntity;

typedef struct TrpTargets {
    uint32_t ids[3];
    bool are_any; /* there are more, or one that no id stands for */
} TrpTargets;

typedef struct TrpChange {
    uint32_t id;
    uint64_t groups; /* 0 if the object is gone */
    const TrpObject *object;
} TrpChange;

/* A server's TrpHost and a client's TrpClient start with this. */
typedef struct TrpNet {
    TrpWorld *world;
    TrpNetMemory memory;
    TrpTransport transport;
    bool is_client;
    double now, next_send;
    float position_precision, rotation_precision;
    TrpSchema schema;

    TRP_ARRAY(TrpEntity) entities; /* by id */
    uint32_t entity_count;
    TrpBlockPools pools;
    TrpIds by_place; /* an entity, or on a server the one that a plain part belongs to */
    TrpChangeLog *log;
    TrpBytes logged_changes; /* the log's two arrays */
    TrpIds logged_places;
    TrpIdSet bereft;    /* entities that may be gone, or whose plain parts may have changed */
    TrpIdSet referrers; /* entities that hold references */
    TRP_ARRAY(TrpTargets) targets; /* by their ids */
    uint32_t referrer;             /* whose value is being written or read, or 0 */
    TrpIds named;                  /* by the value that was written last */
    TrpIdSet come_or_gone;         /* since they were last reviewed */
    TRP_ARRAY(TrpChange) changes;

    TrpBitWriter value, message;  /* room for the one that is being written */
    TrpBytes text;                /* and for one that was read */
    TRP_ARRAY(uint64_t) interned; /* hashes of the texts that a server has had the registry keep */
    bool has_warned_of_name;
    const void *unsent; /* the block of the last call that could not be sent */

    /* The game may end the session, or start another, while this one is calling it. */
    uint32_t busy;
    bool is_ending, has_told_of_memory;
    struct TrpNet *successor;
    char reason[TRP_REASON_SIZE];
} TrpNet;

extern const TrpSystem trp_net_system;

/* NULL if the world has no session. */
TRP_INLINE TrpNet *trp_net_of(const TrpWorld *world) {
    return world ? trp_system_attachment(world, &trp_net_system) : NULL;
}

#define trp_net_report(context, severity, code, ...) \
    trp_report(trp_log(context), severity, code, (TrpLocation){0}, __VA_ARGS__)

/* 0 unless it is an entity. */
TRP_INLINE uint32_t trp_entity_id(const TrpNet *net, const void *object) {
    TrpHandle handle = trp_handle_(object);
    uint32_t place = trp_handle_place(handle);
    uint32_t id = handle && place < net->by_place.count ? net->by_place.items[place] : 0;
    return id && net->entities.items[id].handle == handle ? id : 0;
}

/* NULL if it is gone. */
TRP_INLINE TrpObject *trp_entity_object(const TrpNet *net, uint32_t id) {
    return id < net->entities.count ? trp_resolve_(net->world, net->entities.items[id].handle)
                                    : NULL;
}

TRP_INLINE TrpActor *trp_net_actor_of(const TrpObject *object) {
    return trp_is_a(TrpActor, object) ? (TrpActor *)object : trp_parent(object);
}

TRP_INLINE TrpBitWriter *trp_message_begin(TrpNet *net, TrpMessage kind) {
    net->message.bits = 0;
    trp_put_bits(&net->message, kind, 8);
    return &net->message;
}

TRP_INLINE void trp_message_post(const TrpNet *net, TrpChannel *channel) {
    trp_channel_post(channel, net->message.room.items, trp_written_size(&net->message));
}

/* ---- entities.c ---- */

/* Takes an unused id into use, with its class's default values. NULL if memory runs out. */
TrpEntity *trp_entity_add(TrpNet *net, uint32_t id, TrpNetClass *type);
void trp_entity_bind(TrpNet *net, uint32_t id, const TrpObject *object);
void trp_entity_remove(TrpNet *net, uint32_t id);
/* 0 unless that generation has the id. */
uint32_t trp_entity_take(const TrpNet *net, TrpBitReader *reader);
void trp_entity_put(const TrpNet *net, TrpBitWriter *writer, uint32_t id);
/* Whether the object was made along with `whole`, and can be found from it. Sets the address. */
bool trp_net_is_part_of(const TrpObject *object, const TrpObject *whole, TrpBuffer *address);
bool trp_state_create(TrpNet *net, const TrpNetClass *type, TrpState *state);
void trp_state_free(TrpNet *net, const TrpNetClass *type, TrpState *state);
void trp_state_reset(TrpNet *net, const TrpNetClass *type, TrpState *state, uint64_t groups);

/* ---- schema.c ---- */

bool trp_schema_build(TrpNet *net, TrpSchema *schema);
void trp_schema_free(TrpNet *net, TrpSchema *schema);
/* NULL unless the object is of the sort that is replicated. */
TrpNetClass *trp_net_class_of(const TrpNet *net, const TrpObject *object);
bool trp_slot_has_default(const TrpNetSlot *slot, const TrpObject *defaults);

/* ---- description.c ---- */

void trp_schema_describe(TrpNet *net, const TrpNetClass *type, TrpBuffer *text);
/* Says how a client's description differs from the server's. False if it does not. */
bool trp_schema_differs(const char *servers, const char *clients, char *why, size_t room);

/* ---- names.c ---- */

uint64_t trp_net_name_key(const char *name); /* 0 for "" */
void trp_names_sort(TrpNameIndex *index);
const TrpNamed *trp_names_search(const TrpNameIndex *index, uint64_t key);
/* Null if this build lacks it. */
TrpTag trp_net_find_tag(TrpNet *net, uint64_t key);
const TrpClass *trp_net_find_class(TrpNet *net, uint64_t key);

/* ---- values.c ---- */

/* The steps for a member of a value that has `outer` steps. */
TRP_INLINE double trp_steps_of(const TrpProperty *property, double outer) {
    return property && property->precision > 0 ? 1 / property->precision : outer;
}

/* Whether that part of a value is sent. */
TRP_INLINE bool trp_is_sent(const TrpProperty *member) {
    return !member || (!member->transient && member->type->kind != TRP_TYPE_EVENT);
}

/* These three leave the bytes in `net->value`, and give their number. */
size_t trp_net_encode(TrpNet *net, const TrpType *type, double steps, const void *value);
size_t trp_net_encode_object(TrpNet *net, const TrpObject *object);
size_t trp_net_encode_slot(TrpNet *net, const TrpNetSlot *slot, const TrpObject *object);

typedef struct TrpDecoding {
    TrpNet *net;
    TrpBitReader bytes;
    TrpScratch scratch;
    bool is_strict;        /* it is a client's, and must be what its types and ranges allow */
    const TrpIdSet *known; /* the entities that it may name, or NULL for all */
    bool finds_hidden;     /* it may name parts that are not shown */
    bool is_waiting;       /* it named an object that has not arrived */
    const char *fault;
    const TrpProperty *faulty;
} TrpDecoding;

TrpDecoding trp_net_decoding(TrpNet *net, TrpBitReader bytes, bool is_strict);
/* The value, in `size` bytes of the scratch memory; or NULL, with a fault. */
void *trp_net_decode(TrpDecoding *decoding, const TrpType *type, double steps, size_t size);
/* The same for a value that the game is given, whose maps must be fit to search. NULL with no fault
 * if memory runs out. */
void *trp_net_decode_owned(TrpDecoding *decoding, const TrpType *type, size_t size);
TrpObject *trp_net_decode_object(TrpDecoding *decoding);
/* Reads what trp_put_sized_text wrote. It lasts until the next. */
const char *trp_net_take_text(TrpNet *net, TrpBitReader *reader);

/* ---- referrers.c ---- */

/* The `referrer` names that entity, or with 0 something that any other's coming or going may
 * change.
 */
void trp_note_target(TrpNet *net, uint32_t target);
/* Has those looked at that name what has `come_or_gone`. */
void trp_review_referrers(TrpNet *net, void (*look)(TrpNet *net, uint32_t id, uint64_t groups));

/* ---- parts.c ---- */

void trp_parts_put(TrpNet *net, const TrpObject *actor);

/* ---- watch.c: finding what has changed ---- */

void trp_watch_bytes(TrpNet *net, TrpNetClass *type, size_t offset, size_t size, uint64_t groups);
/* Starts watching the entity if need be, and copies its values as they are now. */
void trp_watch_take(TrpNet *net, uint32_t id);
/* Brings one entity's copy up to date, if it has one, and gives the groups that differed. */
uint64_t trp_watch_update(TrpNet *net, uint32_t id);
/* The module itself has moved it. */
void trp_watch_excuse_move(TrpNet *net, uint32_t id);
void trp_watch_stop(TrpNet *net, uint32_t id);
/* Has the world log that place. */
bool trp_watch_cover(TrpNet *net, uint32_t place);
/* Makes what the world logs of the object lead to that entity. */
void trp_watch_place(TrpNet *net, const TrpObject *object, uint32_t id);
/* These list what has changed in `net->changes`, and bring those copies up to date. The first
 * starts the list, with the entities that the world has logged. The second adds any others, and
 * needs the first to have found the dead. */
void trp_watch_take_log(TrpNet *net);
void trp_watch_compare(TrpNet *net);

/* ---- calls.c ---- */

/* Leaves the call in `net->message`. False, with an error, if it cannot be sent. */
bool trp_call_encode(TrpNet *net, uint32_t id, const TrpFunction *function, const void *block);
void trp_call_put(TrpChannel *channel, const uint8_t *call, size_t size, bool is_reliable);

typedef struct TrpIncomingCall {
    uint32_t id; /* 0 if its object is gone */
    const TrpFunction *function;
    TrpBitReader arguments;
} TrpIncomingCall;

/* False if the channel has failed, or the object is gone. */
bool trp_call_take(TrpNet *net, TrpChannel *channel, TrpBitReader *bytes, TrpIncomingCall *call);
/* `known` is NULL on a client. */
void trp_call_run(TrpNet *net, TrpChannel *channel, TrpIncomingCall call, const TrpIdSet *known);

/* ---- steps.c: input, and the moves that it drives ---- */

typedef struct TrpAction {
    TrpTag tag;
    TrpVec3 value;
} TrpAction;

typedef struct TrpStep {
    float dt; /* 0 if only the input changed */
    uint32_t count;
    TrpAction actions[TRP_NET_MAX_ACTIONS];
} TrpStep;

#define TRP_LONGEST_STEP 0.25f

/* Each is written as its differences from the one before. */
void trp_step_put(const TrpNet *net, TrpBitWriter *writer, const TrpStep *step,
                  const TrpStep *before);
void trp_step_take(TrpNet *net, TrpBitReader *reader, TrpStep *step);
/* The actor, or else the first of its components, that implements Predicted. */
TrpObject *trp_first_mover(const TrpActor *actor);
/* `dt` is in the actor's own time. */
void trp_move_actor(TrpActor *actor, float dt);
/* Between these two the controller starts with no input, and nobody hears of either change. */
TrpArray trp_set_input_aside(TrpController *controller);
void trp_bring_input_back(const TrpNet *net, TrpController *controller, TrpArray held);

/* ---- status.c ---- */

bool trp_register_net_nodes(TrpRegistry *registry);

/* ---- system.c ---- */

enum { TRP_USUAL_TIMEOUT = 10, TRP_FASTEST_SEND_RATE = 1000 };

typedef enum TrpNews { TRP_NEWS_JOINED, TRP_NEWS_LEFT, TRP_NEWS_DISCONNECTED } TrpNews;
void trp_net_tell(TrpNet *net, TrpNews news, TrpPlayerControllerRef player, const char *reason);

/* Zeroed memory for a TrpHost or a TrpClient. NULL, with an error, having destroyed the transport.
 */
TrpNet *trp_net_create(TrpWorld *world, TrpTransport transport, bool is_client, const char *call);
/* Makes it the world's session, now or as soon as the present one can end. */
bool trp_net_install(TrpNet *net);

TRP_INLINE bool trp_net_goes_on(const TrpNet *net) {
    return !net->is_ending && !net->memory.ran_out;
}

/* A count that refills at a steady rate, up to a few seconds' worth. */
TRP_INLINE bool trp_allowance_take(double *empty_at, double now, double rate) {
    enum { BURST_SECONDS = 3 };
    *empty_at = fmax(*empty_at, now - BURST_SECONDS) + 1 / rate;
    return *empty_at <= now;
}

#endif
