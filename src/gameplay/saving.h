/* The gameplay layer's part of a save, as a list of facts made of names and objects. Possession is
 * not among them: a controller's `pawn` is an ordinary property. */
#ifndef TRP_GAMEPLAY_SAVING_H
#define TRP_GAMEPLAY_SAVING_H

#include <troupe/actor.h>

typedef enum TrpFactKind {
    TRP_FACT_FEATURE,           /* object, feature, state */
    TRP_FACT_LISTENER,          /* object, function, actor or else actor_class, feature, state */
    TRP_FACT_REQUEST,           /* actor_class, component_class, count */
    TRP_FACT_REQUESTED,         /* object: a component that a request added */
    TRP_FACT_EXTENSION_HANDLER, /* object, function, actor_class */
    TRP_FACT_KIND_COUNT
} TrpFactKind;

/* What a kind does not use is zero. So are a state not yet entered, and a filter for all. */
typedef struct TrpGameplayFact {
    TrpFactKind kind;
    TrpObject *object;
    TrpActor *actor;
    const TrpClass *actor_class, *component_class;
    const char *feature, *function;
    TrpTag state;
    uint32_t count;
} TrpGameplayFact;

/* Visits the facts of an idle world, in the order in which they must be put back. */
typedef void TrpFactVisitor(void *user, const TrpGameplayFact *fact);
void trp_gameplay_visit(const TrpWorld *world, TrpFactVisitor *visit, void *user);

/* Restoring, into a world that has had no objects: begin; make the objects and run their
 * on_register; mark them as begun; put back each fact; end. In between, no handler or listener
 * runs, and the game's own calls to listen, request or add a handler do nothing, since the facts
 * hold those already. A feature that no fact names starts afresh in the next frame. */
bool trp_gameplay_begin_restore(TrpWorld *world);
/* False, with an error, if the fact is malformed or memory runs out. One that names a feature or a
 * function that is no longer there draws a warning and is passed over. */
bool trp_gameplay_restore(TrpWorld *world, const TrpGameplayFact *fact, TrpLocation location);
void trp_gameplay_end_restore(TrpWorld *world);

#endif
