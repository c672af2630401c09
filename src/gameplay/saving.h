/* The gameplay layer's part of a save or a reload, as a list of facts made of names and objects. */
#ifndef TRP_GAMEPLAY_SAVING_H
#define TRP_GAMEPLAY_SAVING_H

#include <troupe/gameplay.h>

typedef enum TrpFactKind {
    TRP_FACT_FEATURE,           /* object, feature, state */
    TRP_FACT_LISTENER,          /* object, function, actor or else actor_class, feature, state */
    TRP_FACT_REQUEST,           /* actor_class, component_class, count */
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

/* Restoring: begin, which drops what the layer had; run on_register for the objects that were made
 * again; put back each fact; end. In between, no handler or listener runs, and the game's own calls
 * to listen, request or add a handler do nothing, since the facts hold those already. A feature
 * that no fact names starts afresh in the next frame. */
void trp_gameplay_begin_restore(TrpWorld *world);
/* False, with an error in `log`, if the fact does not fit today's classes. */
bool trp_gameplay_restore(TrpWorld *world, const TrpGameplayFact *fact, const TrpLog *log,
                          TrpLocation location);
void trp_gameplay_end_restore(TrpWorld *world);

/* Joins the two, with no hook, if the controller's `pawn` is that one. Either may be NULL. */
void trp_possession_restore(TrpController *controller, TrpPawn *pawn);

#endif
