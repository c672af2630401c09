/* Making a world follow classes and baked trees that have changed. trp_reshape runs no hook, so a
 * snapshot can undo it; trp_reshape_finish runs them, and cannot be undone. */
#ifndef TRP_WORLD_RESHAPE_H
#define TRP_WORLD_RESHAPE_H

#include "reflect/redeclare.h"
#include "world/members.h"

/* Where one of a prefab's variables goes. It is dropped if `to_type` is NULL. */
typedef struct TrpVariableMove {
    const TrpType *from_type, *to_type;
    uint32_t from, to;
} TrpVariableMove;

typedef struct TrpRelayout {
    TRP_ARRAY(TrpVariableMove) moves;
    uint32_t former_size;
    bool is_needed;
} TrpRelayout;

typedef struct TrpChanged {
    TrpHandle object;
    const TrpProperty *property;
} TrpChanged;

/* Start with the first three fields, and end with trp_reshape_free. */
typedef struct TrpReshape {
    TrpWorld *world;
    const TrpRedeclaration *classes; /* NULL if none was declared again */
    const TrpMap *scenes;            /* from a baked scene to what replaces it, if anything does */

    TrpArena arena;
    TrpAllocator scratch;
    TrpMap relayouts;    /* by class number */
    TrpMap differences;  /* by an instance's former root node */
    TrpMap replacements; /* from the handle of an object whose class changed to its successor's */
    TRP_ARRAY(TrpObject *) added, doomed, relocated;
    TRP_ARRAY(TrpChanged) changed;
    bool restructured;
} TrpReshape;

/* The world is flushed, and every class that it has objects of is baked. False with an error. */
bool trp_reshape(TrpReshape *reshape);
void trp_reshape_finish(TrpReshape *reshape);
void trp_reshape_free(TrpReshape *reshape);

/* ---- Its parts. These give NULL or false when memory runs out, and report nothing. ---- */

const TrpRelayout *trp_relayout_of(TrpReshape *reshape, const TrpClass *cls);
/* Rewrites an object or an image in its class's new layout. `to` is not `from`. New variables are
 * zero. What is dropped is freed, unless `allocator` is NULL. */
void trp_relayout(const TrpRelayout *relayout, const TrpClass *cls, void *to, void *from,
                  const TrpAllocator *allocator);
bool trp_reshape_pools(TrpReshape *reshape);
bool trp_reshape_instance(TrpReshape *reshape, uint32_t index);

/* Its node is gone, so it waits to be destroyed, in an instance with no serial. */
TRP_INLINE bool trp_is_doomed(const TrpWorld *world, const TrpObject *object) {
    return !trp_instance_of(world, object)->serial;
}

#endif
