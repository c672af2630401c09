/* Which objects a capture takes. A reload takes all, a save leaves out the transient ones, and a
 * partial save takes only those below one root. */
#ifndef TRP_WORLD_STATE_SCOPE_H
#define TRP_WORLD_STATE_SCOPE_H

#include "world/members.h"

/* The members of an instance that become one saved instance. Mostly that is all of them. */
typedef struct TrpPiece {
    TrpInstance *instance;
    uint32_t root; /* it covers this node's subtree */
    uint64_t serial;
    TrpSavedSource *source;
} TrpPiece;

/* What `TrpScope.marks` holds for an object that is in no piece. */
#define TRP_OUTSIDE 0u
#define TRP_LEFT_OUT UINT32_MAX /* it is transient */

typedef struct TrpScope {
    TrpWorld *world;
    const TrpObject *root;      /* NULL for the whole world */
    TRP_ARRAY(TrpPiece) pieces; /* in the order of their serials */
    /* One of these two is NULL. Each gives the index of a piece, plus one. */
    uint32_t *by_instance;
    uint32_t *marks; /* by slot number */
} TrpScope;

/* Give `world` and `root`. When memory runs out it sets the difference's `failed`. */
void trp_scope_find(TrpScope *scope, TrpDifference *difference);

TRP_INLINE uint32_t trp_scope_mark(const TrpScope *scope, const TrpObject *object) {
    return scope->marks ? scope->marks[trp_slot_number(scope->world, object->handle_)]
                        : scope->by_instance[object->instance_];
}

/* NULL unless the live object is taken. */
TRP_INLINE TrpPiece *trp_piece_of(const TrpScope *scope, const TrpObject *object) {
    uint32_t index = trp_scope_mark(scope, object) - 1;
    return index < scope->pieces.count ? &scope->pieces.items[index] : NULL;
}

/* The object that a piece has for that node, or NULL. */
TRP_INLINE TrpObject *trp_piece_member(const TrpScope *scope, const TrpPiece *piece,
                                       uint32_t node) {
    TrpObject *object = trp_member_at(scope->world, piece->instance, node);
    return object && (!scope->marks || trp_piece_of(scope, object) == piece) ? object : NULL;
}

#endif
