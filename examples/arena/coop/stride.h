/* Prediction for the heroes. It is a component of its own, so that the solo game links no network.
 */
#ifndef ARENA_STRIDE_H
#define ARENA_STRIDE_H

#include <troupe/net.h>

/* Gives one to every hero that the world has or gets. Both sides call it. */
bool predict_heroes(TrpWorld *world);

#endif
