/* Moving objects over to their classes' new layouts, in a reload. Only a prefab's variables can
 * have changed, and objects move only if those no longer fit in their slots. */
#ifndef TRP_WORLD_RELAYOUT_H
#define TRP_WORLD_RELAYOUT_H

#include "reflect/redeclare.h"
#include "world/internal.h"

typedef TRP_ARRAY(TrpHandle) TrpHandles;

/* A variable keeps its value if its type is laid out alike, and is zero otherwise. The world is
 * flushed. Adds the objects that move to `moved`, from `scratch`. False, with an error, if memory
 * runs out; a snapshot can undo it. */
bool trp_relayout_world(TrpWorld *world, const TrpRedeclaration *classes,
                        const TrpAllocator *scratch, TrpHandles *moved);

#endif
