/* A breakpoint's condition: tests such as `health < 10`, joined by `and` and `or`. */
#ifndef TRP_REMOTE_CONDITIONS_H
#define TRP_REMOTE_CONDITIONS_H

#include "remote/stage.h"

#include <troupe/graph.h>

/* False, with an error, unless it has the form of one. */
bool trp_condition_check(TrpEditor *editor, const char *condition);
/* Whether the step meets it. One that cannot be worked out there is met, so that the user learns of
 * it; the reason is then added to `fault`. */
bool trp_condition_holds(const TrpStage *stage, const char *condition, const TrpGraphStep *step,
                         TrpBuffer *fault);

#endif
