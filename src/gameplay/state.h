/* What the gameplay layer keeps in a world. The game's code may change any of it from a callback,
 * so loops go by index, and an entry that is removed meanwhile leaves a hole, which is closed
 * later. */
#ifndef TRP_GAMEPLAY_STATE_H
#define TRP_GAMEPLAY_STATE_H

#include "gameplay/age.h"
#include "gameplay/subscriptions.h"
#include "gameplay/wait.h"

#include <troupe/gameplay.h>

typedef struct TrpInitListener {
    TrpSubscription subscription;
    TrpString feature; /* empty for all */
    TrpTag state;
    uint64_t since; /* it gets only the notifications made after this `clock` value */
} TrpInitListener;

/* The record of an actor that has features or listeners. */
typedef struct TrpActorInit {
    TrpHandle actor;
    TrpProgressList features;
    TrpSubscriptionList listeners;
    uint32_t waiting; /* 1 + its index in TrpGameplay's `waiting`; 0 once all have finished */
    uint32_t users;   /* calls that are using it; until the last ends, no feature moves */
    bool check_again;
} TrpActorInit;

typedef struct TrpNotification {
    TrpInitBlock block;
    uint64_t time;
    bool is_private; /* only for the listener that was added at that time */
} TrpNotification;

typedef struct TrpRequest {
    TrpSubscription subscription;
    uint32_t count;
} TrpRequest;

typedef struct TrpExtensionHandler {
    TrpSubscription subscription;
    TrpMap heard; /* the handles of the actors that it has been told were added */
    bool removed; /* it is being removed: it hears only of the removal of those actors */
} TrpExtensionHandler;

typedef struct TrpGameplay {
    TRP_ARRAY(TrpActorInit **) by_block; /* by block, then by slot, as the pools are */
    TrpAgedList waiting;                 /* actors with unfinished features; 0 is a hole */
    uint32_t waiting_holes;
    uint32_t waiting_loops; /* how many loops over `waiting` are under way */

    TrpSubscriptionList class_listeners;
    TRP_ARRAY(TrpNotification) notifications;
    uint32_t reserved_notifications; /* room is kept for one for each handler under way */
    uint64_t clock;
    bool delivering;

    TrpSubscriptionList requests, extension_handlers;
    uint32_t extension_loops;

    bool input_is_behind; /* some pawn may not have heard an action's value */
    /* See saving.h. Unlike trp_world_is_restoring, it is false if the layer first started in the
     * middle of the load, when no facts stand in for the game's calls. */
    bool restoring;
} TrpGameplay;

/* Alive, and its teardown has not begun. */
TRP_INLINE bool trp_is_live(const void *object) {
    const TrpObject *base = object;
    return base && base->kind_->cls && !(base->state_ & TRP_DYING);
}

extern const TrpSystem trp_gameplay_system;

/* NULL until the world has needed it. */
TRP_INLINE TrpGameplay *trp_gameplay_of(const TrpWorld *world) {
    return trp_system_find_(world, &trp_gameplay_system);
}

/* ---- Storage (state.c). What gives NULL or false for a lack of memory reports that. ---- */

TrpGameplay *trp_gameplay_require(TrpWorld *world);
/* Drops all features, listeners, requests and handlers, and calls nothing. */
void trp_gameplay_clear(TrpWorld *world);
/* NULL if the actor has none, or is NULL or destroyed. */
TrpActorInit *trp_actor_init_find(const TrpActor *actor);
TrpActorInit *trp_actor_init_require(TrpActor *actor);
/* Undoes `users++`. The last user compacts the record's lists, and frees it if it is no longer
 * needed. */
void trp_actor_init_release(TrpWorld *world, TrpActorInit *init);
bool trp_waiting_add(TrpActor *actor, TrpActorInit *init);
/* Visits the actors that have unfinished features, oldest first. */
typedef void TrpWaitingVisitor(TrpActor *actor, TrpActorInit *init, void *user);
void trp_waiting_visit(TrpWorld *world, TrpWaitingVisitor *visit, void *user);
/* The listener's function, if it can be called as an event of that type would call it. Otherwise
 * NULL, with an error that lists the `parameters`. */
const TrpFunction *trp_listener_function(TrpObject *listener, const char *name,
                                         const TrpInfo *event, const char *parameters);
/* False, with an error, unless `cls` is an actor class of the world's registry. */
bool trp_check_actor_class(const TrpWorld *world, const TrpClass *cls);

/* The system's entries (entries.c). */
void trp_gameplay_save(TrpWorld *world, void *gameplay, TrpStateWriter *writer);
TrpLoaded trp_gameplay_load(TrpWorld *world, void *gameplay, const TrpSavedEntry *entry);

/* ---- Moving features on (advance.c) ---- */

/* The on_register, begin_play and on_unregister of a class with features. */
TrpThunk trp_features_register, trp_features_start, trp_features_unregister;
void trp_features_frame(TrpWorld *world, void *gameplay, float dt);

/* ---- Listeners (listeners.c) ---- */

/* Registers the listeners' signature ahead of time, since worlds may share a registry. */
bool trp_listeners_register(TrpRegistry *registry);
const TrpType *trp_listener_event(TrpRegistry *registry);

TRP_INLINE bool trp_has_listeners(const TrpGameplay *gameplay, const TrpActorInit *init) {
    return gameplay->class_listeners.entries.count || init->listeners.entries.count;
}

/* Makes room for one more notification, beyond those that are reserved. */
bool trp_notifications_reserve(TrpWorld *world);
/* Queues a notification, for which there is room, and delivers the queue unless that is under way.
 */
void trp_notify(TrpWorld *world, TrpInitBlock block);
/* Listens to `actor` or, if that is NULL, to the class. */
bool trp_listener_add(TrpActor *actor, const TrpClass *cls, TrpObject *listener,
                      const char *function, TrpInitFilter filter);
void trp_listeners_free(TrpWorld *world, TrpSubscriptionList *listeners);
TRP_INLINE TrpInitBlock trp_init_block(const TrpActorInit *init, TrpProgress progress) {
    return (TrpInitBlock){
        {init->actor}, progress.feature->name, progress.state, {progress.implementer->handle_}};
}

/* ---- Extending actors (requests.c, extension_handlers.c) ---- */

/* The world announces actors only while something here wants to hear of them. */
void trp_gameplay_update_announcements(TrpWorld *world);
/* The request for that pair, added with a count of 0 if there was none. */
TrpRequest *trp_request_require(TrpWorld *world, const TrpClass *actor_class,
                                const TrpClass *component_class);
void trp_requests_apply(TrpWorld *world, TrpActor *actor);
bool trp_extension_handlers_register(TrpRegistry *registry);
const TrpType *trp_extension_event(TrpRegistry *registry);
/* Adds or removes a handler. During a restore it calls nothing, and records the present actors as
 * already announced. */
bool trp_extension_handler_set(const TrpClass *actor_class, TrpObject *listener,
                               const char *function, bool present);
void trp_extension_handlers_notify(TrpWorld *world, TrpActor *actor, bool added);
void trp_extension_handlers_free(TrpWorld *world, TrpSubscriptionList *handlers);
/* Records the actor as announced to its handlers, so that they hear of its removal. */
void trp_extension_handlers_assume_notified(TrpWorld *world, TrpActor *actor);
/* These two are for an actor whose class or base classes a load or a reload has changed. `was`
 * lists the former ones. */
void trp_extension_handlers_follow_class(TrpWorld *world, TrpActor *actor, const char *was);
/* Requests may have come and gone while the actor was away. */
void trp_requests_follow_arrival(TrpWorld *world, TrpActor *actor);
void trp_requests_follow_class(TrpWorld *world, TrpActor *actor, const char *was);

TRP_INLINE bool trp_is_restoring(const TrpWorld *world) {
    return world && trp_gameplay_of(world) && trp_gameplay_of(world)->restoring;
}

#endif
