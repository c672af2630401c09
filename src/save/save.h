/* What text saves and travel need of this folder. */
#ifndef TRP_SAVE_SAVE_H
#define TRP_SAVE_SAVE_H

#include "save/binary.h"

/* Makes a world of a whole save. NULL with an error. */
TrpWorld *trp_world_from(TrpRegistry *registry, const TrpDifference *difference,
                         const TrpWorldOptions *options);

/* As trp_level_enter, for a scene that the caller has baked and still holds. `prepare` may be NULL.
 * This and trp_level_leave reach no safe point. */
TrpScene *trp_level_enter_baked(TrpWorld *world, TrpBaked *baked, TrpPrepareScene *prepare,
                                void *user);

#endif
