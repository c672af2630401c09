/* The client's side. */
#ifndef TRP_NET_CLIENT_H
#define TRP_NET_CLIENT_H

#include "session.h"

#define TRP_LATEST_STAMP ((uint64_t)1 << 50)

typedef struct TrpPose {
    TrpVec3 position;
    TrpQuat rotation;
    TrpVec3 scale;
} TrpPose;

/* The latest transforms of an actor that has moved, oldest first. */
typedef struct TrpMotion {
    uint32_t count;
    double former_speed; /* on the way to the first */
    struct {
        double time;
        TrpPose pose;
        bool is_teleport;
    } samples[16];
} TrpMotion;

typedef struct TrpReadSlot {
    uint32_t index;
    uint8_t group, width;
} TrpReadSlot;

typedef struct TrpReadShape {
    uint64_t groups;
    TRP_ARRAY(TrpReadSlot) slots; /* but for lanes of no width */
    size_t lane_bits;
    bool has_values;
} TrpReadShape;

typedef struct TrpDetour {
    TrpObjectRef holder;
    TrpObjectRef leads_to; /* at the moment: at first the double */
    TrpBytes target;       /* as the server names it */
    bool is_followed;
} TrpDetour;

typedef struct TrpClient {
    TrpNet net;
    TrpJoinOptions options;
    char key[TRP_NET_MAX_KEY + 1];
    TrpNetState state;
    TrpChannel channel;
    bool is_connected;
    double packet_allowance;

    uint32_t number; /* its player's */
    TrpPlayerControllerRef controller;
    double interval; /* between the server's sends */
    /* The server's stamps are this far ahead of `now`, and its world's time this far of those. */
    double stamp_lead, world_lead;
    uint64_t newest_stamp;

    TrpSceneRef limbo; /* for what has no scene at the moment */
    TrpIdSet homeless; /* entities that are not under their parents yet */
    TrpIdSet moving;
    TrpIdSet doomed;   /* by the message that is being read */
    TrpIdSet doubted;  /* a load or a rollback may have changed any of their values */
    TrpIdSet rescaled; /* their time scales may not be the server's */
    uint32_t removing; /* how many of the mirror's own destroys are under way */
    TrpSceneRef level;
    const char *level_path;
    TRP_ARRAY(TrpDetour) detours;
    TrpReadShape shape;
    TRP_ARRAY(const TrpProperty *) stored; /* whose on_change is yet to run */

    TrpPawnRef predicted;
    TRP_ARRAY(TrpStep) steps; /* that the server has yet to take */
    uint32_t first_step;      /* the number of the first */
    uint32_t eventful_steps;  /* those after this many change neither the input nor the pawn */
    TrpStep last_step;
    float pawn_time_scale; /* on the server */
    uint64_t steps_stamp;  /* of the newest word on them */
    bool must_replay, is_replaying;
    uint32_t first_loose_packet; /* of those that unreliable calls fill between two sends */
} TrpClient;

TRP_INLINE bool trp_client_goes_on(const TrpClient *client) {
    return trp_net_goes_on(&client->net) && !*client->channel.fault;
}

/* The server's clock as it was when the packets that arrive now were sent. */
TRP_INLINE double trp_client_clock(const TrpClient *client) {
    return client->net.now + client->stamp_lead;
}

TRP_INLINE bool trp_client_owns(const TrpClient *client, uint32_t id) {
    const TrpEntity *entity = &client->net.entities.items[id];
    return entity->is_shown &&
           trp_low_bits(entity->state.slots[0].lane, TRP_ROLE_BITS) >> 1 == client->number;
}

/* ---- client.c ---- */

void trp_client_receive(TrpClient *client);
void trp_client_send(TrpClient *client);
/* Ends the connection if it has failed, and tells the game. */
void trp_client_check(TrpClient *client);
void trp_client_free(TrpClient *client);
bool trp_client_route(TrpClient *client, TrpObject *object, const TrpFunction *function,
                      void *block);

/* ---- mirror.c: making and destroying objects ---- */

/* Clears the world for the server's level. */
void trp_mirror_begin(TrpClient *client);
void trp_mirror_take_arrivals(TrpClient *client, TrpBitReader *message);
void trp_mirror_take_removals(TrpClient *client, TrpBitReader *message);
/* Destroys what the server no longer has, but not the entities below it. */
void trp_mirror_destroy(TrpClient *client, TrpObject *object);
/* Destroys an object of a replicated class that the server has not sent. */
void trp_mirror_refuse(TrpClient *client, TrpObject *object);
/* Moves the replicas out of an actor that is being destroyed, since only the server ends those. */
void trp_mirror_spare_children(TrpClient *client, TrpActor *ending);
/* Where an actor goes that has no parent here. */
TrpActor *trp_mirror_shelter(TrpClient *client);
/* Puts right what a load, a reload or a rollback has changed. */
void trp_mirror_follow_restore(TrpClient *client);

/* ---- settle.c ---- */

void trp_client_settle(TrpClient *client);

/* ---- detours.c ---- */

/* `scene` has yet to start, or is NULL. */
void trp_detours_take(TrpClient *client, TrpBitReader *message, const TrpObject *scene);
/* After entities have come or gone. */
void trp_detours_follow(TrpClient *client);
void trp_detours_free(TrpClient *client);

/* ---- notices.c ---- */

void trp_notice_take(TrpClient *client, TrpBitReader *message);

/* ---- traits.c ---- */

void trp_traits_take(TrpClient *client, TrpBitReader *message);
/* Gives those that are `rescaled` the server's time scales. */
void trp_traits_settle(TrpClient *client);

/* ---- apply.c: giving objects their values ---- */

/* Reads a shape into `client->shape`. */
void trp_take_shape(TrpClient *client, TrpBitReader *reader, const TrpNetClass *type);
/* Reads the slots of that shape into the entity's state, and gives the groups that changed. */
uint64_t trp_take_slots(TrpClient *client, TrpBitReader *reader, uint32_t id);
/* Reads them, and if they are the newest, applies them. */
void trp_take_record(TrpClient *client, TrpBitReader *reader, uint32_t id, uint64_t stamp);
/* Makes the object agree with those groups of its state. It lists in `stored` the properties whose
 * on_change must run. */
void trp_store_groups(TrpClient *client, uint32_t id, uint64_t groups);
/* Runs the on_change of those from `first` up to `end`. */
void trp_tell_stored(TrpClient *client, uint32_t id, uint32_t first, uint32_t end);
/* Both. */
void trp_apply_groups(TrpClient *client, uint32_t id, uint64_t groups);
/* NULL if it has none, or that is not here, which sets `*is_waiting`. */
TrpActor *trp_find_parent(TrpClient *client, uint32_t id, bool *is_waiting);
TrpPose trp_pose_of(const TrpEntity *entity);
/* Puts back what the game has changed of the server's values. */
void trp_revert_changes(TrpClient *client);

/* ---- parts.c ---- */

/* `applied` tells the list that was applied last, which is not applied again. */
void trp_parts_apply(TrpClient *client, TrpObject *actor, const TrpBytes *list, uint32_t *applied);

/* ---- motion.c ---- */

/* The entity's state has a new transform. */
void trp_motion_add(TrpClient *client, uint32_t id, TrpPose before, uint64_t stamp,
                    bool is_teleport);
void trp_motion_stop(TrpClient *client, uint32_t id);
/* Puts an actor that is about to go where the server last had it. */
void trp_motion_finish(TrpClient *client, uint32_t id);
/* Gives the actor the transform that it should be shown with now. */
void trp_motion_place(TrpClient *client, uint32_t id);

/* ---- predict.c ---- */

TRP_LIBRARY_CLASS(TrpNetInput, TrpComponent);
/* Hears a client's presses, so that one which is let go within the frame is not lost. */
struct TrpNetInput {
    TRP_EXTENDS(TrpNetInput, TrpComponent);
};

TRP_INLINE bool trp_is_predicted(const TrpClient *client, const TrpObject *object) {
    return client->predicted.handle &&
           trp_ref(TrpActor, trp_net_actor_of(object)).handle == client->predicted.handle;
}

void trp_predict_take_word(TrpClient *client, TrpBitReader *packet, uint64_t stamp);
/* Corrects the pawn, and takes this frame's step. */
void trp_predict(TrpClient *client, float dt);
void trp_predict_put_steps(TrpClient *client);

/* ---- explain.c ---- */

void trp_net_explain(TrpWorld *world, void *unused, const TrpObject *object, TrpBuffer *text);
size_t trp_net_report_stalls(TrpWorld *world, void *unused);

#endif
