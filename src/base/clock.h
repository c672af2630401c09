#ifndef TRP_BASE_CLOCK_H
#define TRP_BASE_CLOCK_H

#include <stdint.h>

/* The platform's finest clock, in units of its own. It is for telling two moments apart. */
uint64_t trp_clock_ticks(void);

#endif
