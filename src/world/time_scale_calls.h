/* What other folders need of time scales. */
#ifndef TRP_WORLD_TIME_SCALE_CALLS_H
#define TRP_WORLD_TIME_SCALE_CALLS_H

#include <troupe/time_scale.h>

/* False, with an error, if it is out of range. */
bool trp_check_time_scale(const TrpLog *log, double scale);
/* The system, and the TimeScale component. */
bool trp_register_time_scales(TrpRegistry *registry);

#endif
