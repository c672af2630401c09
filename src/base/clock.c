#if !defined(_WIN32)
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#endif

#include "base/clock.h"

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

uint64_t trp_clock_ticks(void) {
    LARGE_INTEGER ticks;
    QueryPerformanceCounter(&ticks);
    return (uint64_t)ticks.QuadPart;
}

static double now(void) {
    LARGE_INTEGER frequency;
    QueryPerformanceFrequency(&frequency);
    return (double)trp_clock_ticks() / (double)frequency.QuadPart;
}
#else
#include <time.h>

uint64_t trp_clock_ticks(void) {
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static double now(void) {
    return (double)trp_clock_ticks() / 1e9;
}
#endif

TrpBudget trp_budget_start(void) {
    double start = now();
    return (TrpBudget){start, start};
}

bool trp_budget_allows(TrpBudget *budget, double seconds) {
    double time = now(), step = time - budget->step_start;
    budget->step_start = time;
    return time + step - budget->start < seconds;
}
