/* What every test uses: cmocka, a counting allocator, a recording log and seeded numbers. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <troupe/base.h>

/* Defines a test. List it in main with cmocka_unit_test. */
#define TEST(name) static void name(void **cmocka_state __attribute__((unused)))

typedef struct Recorded {
    TrpCode code;
    TrpSeverity severity;
    uint32_t line, column;
    char file[256], message[512];
} Recorded;

/* Start with `Probe probe = {0}`; end with `assert_int_equal(probe.bytes, 0)`. */
typedef struct Probe {
    size_t bytes, allocations;
    size_t fail_at; /* the allocation that fails, counting from 1; 0 for none */
    size_t errors, warnings, notes;
    size_t count; /* of `recorded`, which keeps the first few since probe_clear */
    Recorded recorded[32];
} Probe;

/* Also checks that each block is freed with the size that it was given. */
TrpAllocator probe_allocator(Probe *probe);
TrpLog probe_log(Probe *probe);
void probe_clear(Probe *probe);
const Recorded *probe_find(const Probe *probe, TrpCode code);

/* Fails, printing what was recorded, unless `code` was reported. Gives that diagnostic. */
#define assert_reported(probe, code) probe_expect(probe, code, __FILE__, __LINE__)
/* Fails, printing what was recorded, if there was an error or a warning. */
#define assert_quiet(probe) probe_expect_quiet(probe, __FILE__, __LINE__)
#define assert_contains(text, part) expect_contains(text, part, __FILE__, __LINE__)
const Recorded *probe_expect(const Probe *probe, TrpCode code, const char *file, int line);
void probe_expect_quiet(const Probe *probe, const char *file, int line);
void expect_contains(const char *text, const char *part, const char *file, int line);

/* Runs `job` once for each allocation that it makes, failing that one. Every run must free all
 * that it took, and a run that gives false must have reported TRP_OUT_OF_MEMORY. */
void fail_each_allocation(bool (*job)(Probe *probe));

uint64_t random_next(uint64_t *seed);
uint32_t random_below(uint64_t *seed, uint32_t bound);
float random_between(uint64_t *seed, float low, float high);

#endif
