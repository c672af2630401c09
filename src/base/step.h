/* Long work that is done in short steps, so that a frame can stop between any two. */
#ifndef TRP_BASE_STEP_H
#define TRP_BASE_STEP_H

#include <troupe/base.h>

typedef enum TrpStep { TRP_STEP_MORE, TRP_STEP_DONE, TRP_STEP_FAILED } TrpStep;

enum { TRP_STEP_SIZE = 256 }; /* objects or the like, which take some tens of microseconds */

/* Where a step through `count` things ends, if it starts at `at`. */
TRP_INLINE uint32_t trp_step_end(uint32_t at, uint32_t count) {
    return count - at > TRP_STEP_SIZE ? at + TRP_STEP_SIZE : count;
}

#endif
