/* References to objects that are away: in a level that was left, or saved alone and destroyed.
 *
 * Such a reference is a stale handle like any other, so it reads null, and play may copy it or set
 * it to something else. The world's `away` map says which address the handle stands for. A capture
 * writes that address, and so the reference finds its target in the apply that brings it back. */
#ifndef TRP_WORLD_STATE_AWAY_H
#define TRP_WORLD_STATE_AWAY_H

#include "world/members.h"

/* Unset unless the handle was noted. */
TrpAddress trp_away_address(const TrpWorld *world, TrpHandle handle);
/* Copies the address. False, with no report, if memory runs out. */
bool trp_away_note(TrpWorld *world, TrpHandle handle, TrpAddress address);

struct TrpApply;
/* A stale handle that stands for the address, and the same one each time. */
TrpHandle trp_away_handle(struct TrpApply *apply, TrpAddress address);
/* Forgets the handles whose addresses now have other objects. */
void trp_away_forget_returned(struct TrpApply *apply);

#endif
