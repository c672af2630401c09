/* What the gameplay layer keeps in a world. The game's code may change any of it from a callback,
 * so loops go by index, and what is removed meanwhile is blanked and swept up later. */
#ifndef TRP_GAMEPLAY_STATE_H
#define TRP_GAMEPLAY_STATE_H

#include "gameplay/age.h"
#include "gameplay/roster.h"
#include "gameplay/wait.h"

#include <troupe/gameplay.h>

typedef struct TrpInitListener {
    TrpInterest interest;
    TrpString feature; /* empty for all */
    TrpTag state;
    uint64_t since; /* it hears what is raised after this time */
} TrpInitListener;

/* Of an actor that has features or listeners. */
typedef struct TrpActorInit {
    TrpHandle actor;
    TrpProgressList features;
    TrpRoster listeners;
    uint32_t waiting; /* its index in that list plus one; 0 once all its features have finished */
    uint32_t holds;   /* while there are any, `features` keeps its indices */
    bool check_again;
} TrpActorInit;

typedef struct TrpNotice {
    TrpInitBlock block;
    uint64_t time;
    bool is_private; /* only for the listener that was added at that time */
} TrpNotice;

typedef struct TrpRequest {
    TrpInterest interest;
    uint32_t count;
} TrpRequest;

typedef struct TrpExtensionHandler {
    TrpInterest interest;
    TrpMap heard; /* the handles of the actors that it was told are added */
    bool removed; /* it hears of no more, but is still taking leave of those */
} TrpExtensionHandler;

typedef struct TrpGameplay {
    TRP_ARRAY(TrpActorInit **) by_block; /* and then by slot, so that it is as dense as the pools */
    TrpAgedList waiting;                 /* actors; `object` is 0 in a blank */
    uint32_t waiting_blanks;
    uint32_t waiting_loops; /* that are under way */

    TrpRoster class_listeners;
    TRP_ARRAY(TrpNotice) notices;
    uint32_t promised_notices; /* for which there is room: one for each handler under way */
    uint64_t clock;
    bool delivering;

    TrpRoster requests, extension_handlers;
    uint32_t extension_loops;

    bool restoring; /* see saving.h */
} TrpGameplay;

/* Alive, and its teardown has not begun. */
TRP_INLINE bool trp_is_well(const void *object) {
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
/* Ends a hold. After the last, this sweeps up, and frees the record if it has no further use. */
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
TrpThunk trp_features_join, trp_features_start, trp_features_leave;
void trp_features_frame(TrpWorld *world, void *gameplay, float dt);

/* ---- Listeners (listeners.c) ---- */

/* Registers the listeners' signature ahead of time, since worlds may share a registry. */
bool trp_listeners_register(TrpRegistry *registry);
const TrpType *trp_listener_event(TrpRegistry *registry);
/* Makes room for one more notice than there is a promise of. */
bool trp_notices_reserve(TrpWorld *world);
/* Queues a notice, for which there is room, and delivers the queue unless that is under way. */
void trp_notify(TrpWorld *world, TrpInitBlock block);
/* Listens to `actor` or, if that is NULL, to the class. */
bool trp_listener_add(TrpActor *actor, const TrpClass *cls, TrpObject *listener,
                      const char *function, TrpInitFilter filter);
void trp_listeners_free(TrpWorld *world, TrpRoster *listeners);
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
void trp_requests_serve(TrpWorld *world, TrpActor *actor);
bool trp_extension_handlers_register(TrpRegistry *registry);
const TrpType *trp_extension_event(TrpRegistry *registry);
/* Adds or removes one. While restoring, it takes the actors as heard of, and calls nothing. */
bool trp_extension_handler_set(const TrpClass *actor_class, TrpObject *listener,
                               const char *function, bool present);
void trp_extension_handlers_tell(TrpWorld *world, TrpActor *actor, bool added);
void trp_extension_handlers_free(TrpWorld *world, TrpRoster *handlers);
/* Those that cover the actor will hear of its end, as if they had heard of its arrival. */
void trp_extension_handlers_assume_heard(TrpWorld *world, TrpActor *actor);
/* These two are for an actor that a patch has given other classes than the lineage that it `was`.
 */
void trp_extension_handlers_follow_class(TrpWorld *world, TrpActor *actor, const char *was);
void trp_requests_follow_class(TrpWorld *world, TrpActor *actor, const char *was);

TRP_INLINE bool trp_is_restoring(const TrpWorld *world) {
    return world && trp_gameplay_of(world) && trp_gameplay_of(world)->restoring;
}

#endif
