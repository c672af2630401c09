#ifndef TRP_BASE_CLOCK_H
#define TRP_BASE_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

/* The platform's finest clock, in units of its own. It is for telling two moments apart. */
uint64_t trp_clock_ticks(void);

/* The time that some work in steps has taken. */
typedef struct TrpBudget {
    double start, step_start; /* in seconds */
} TrpBudget;

TrpBudget trp_budget_start(void);
/* After each step: whether another as long would end within that many seconds of the start. */
bool trp_budget_allows(TrpBudget *budget, double seconds);

#endif
