/* Changing a scene in an inert world piece by piece, as an editor changes the scene's baked nodes.
 * Each call reports its own failure, after which the caller throws the world away. */
#ifndef TRP_WORLD_GRAFT_H
#define TRP_WORLD_GRAFT_H

#include "world/world.h"

/* Makes the object of a node that was appended to the scene's, as the last child or component of
 * its parent. Follow with trp_graft_bind, once all that it refers to has been made. */
TrpObject *trp_graft_create(const TrpObject *scene, uint32_t node);
bool trp_graft_bind(TrpObject *object);
/* Gives an object the values and the name that its node has now. */
bool trp_graft_refresh(TrpObject *object);
/* Moves an actor behind a sibling or, if that is NULL, in front of them all. */
void trp_graft_put_after(TrpActor *actor, TrpActor *sibling);
/* Makes it the actor's last component. Baking has checked that it fits there. */
void trp_graft_move_component(TrpObject *component, TrpActor *actor);

#endif
