/* The main function of every program in bench/rows/. Without arguments it lists its sides, and
 * given a side's number it measures that side. */
#include "harness/bench.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

/* Passes go on for the usual time. Long ones vary more, so the first few may take longer. */
enum { MOST_PASSES = 200, FEW_PASSES = 3, USUAL_NANOSECONDS = 100000000 };
enum { NANOSECONDS_FOR_FEW = 4 * USUAL_NANOSECONDS };

struct Bench {
    unsigned passes, most_passes;
    uint64_t warmed_up, started, elapsed;
    size_t operations;
    double best;
    uint64_t checksum;
    bool has_checksum, is_bytes;
};

void bench_fail(const char *what) {
    fprintf(stderr, "error: this check of the benchmark failed: %s\n", what);
    exit(EXIT_FAILURE);
}

bool bench_next_pass(Bench *bench) {
    if (bench->passes == 1) {
        bench->warmed_up = uv_hrtime();
    } else if (bench->passes) {
        BENCH_REQUIRE(bench->operations > 0);
        bench->best = fmin(bench->best, (double)bench->elapsed / (double)bench->operations);
        uint64_t allowed = bench->passes <= FEW_PASSES ? NANOSECONDS_FOR_FEW : USUAL_NANOSECONDS;
        if (bench->passes > bench->most_passes || uv_hrtime() - bench->warmed_up > allowed) {
            return false;
        }
    }
    bench->passes++;
    bench->elapsed = bench->operations = 0;
    return true;
}

void bench_start(Bench *bench) {
    bench->started = uv_hrtime();
}

void bench_stop(Bench *bench, size_t operations) {
    bench->elapsed += uv_hrtime() - bench->started;
    bench->operations += operations;
}

void bench_report_bytes(Bench *bench, double bytes) {
    bench->best = bytes;
    bench->is_bytes = true;
}

void bench_report_nanoseconds(Bench *bench, double nanoseconds) {
    bench->best = nanoseconds;
}

void bench_report_first(Bench *bench, size_t operations) {
    bench->best = (double)(uv_hrtime() - bench->started) / (double)operations;
}

void bench_prepare_apart(void (*work)(void)) {
    pid_t child = fork();
    if (!child) {
        work();
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    BENCH_REQUIRE(child > 0 && waitpid(child, &status, 0) == child && status == 0);
}

size_t bench_resident_bytes(void) {
    size_t bytes = 0;
    BENCH_REQUIRE(uv_resident_set_memory(&bytes) == 0);
    return bytes;
}

void bench_checksum(Bench *bench, uint64_t checksum) {
    if (bench->has_checksum && bench->checksum != checksum) {
        bench_fail("every pass gives the same checksum");
    }
    bench->checksum = checksum;
    bench->has_checksum = true;
}

void bench_expect(Bench *bench, uint64_t checksum, uint64_t expected) {
    BENCH_REQUIRE(checksum == expected);
    bench_checksum(bench, checksum);
}

void *bench_allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    BENCH_REQUIRE(memory != NULL);
    return memory;
}

/* SplitMix64. */
uint64_t bench_random(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return bits ^ bits >> 31;
}

float bench_random_float(uint64_t *state) {
    return (float)(bench_random(state) >> 40) / (1 << 24);
}

/* Of items no larger than 64 bits. */
static void shuffle(char *items, size_t count, size_t size, uint64_t seed) {
    for (size_t i = 1; i < count; i++) {
        char *item = items + i * size, *other = items + bench_random(&seed) % (i + 1) * size;
        uint64_t held;
        memcpy(&held, item, size);
        memmove(item, other, size);
        memcpy(other, &held, size);
    }
}

uint32_t *bench_shuffled(size_t count, uint64_t seed) {
    uint32_t *order = bench_allocate(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
    }
    shuffle((char *)order, count, sizeof *order, seed);
    return order;
}

void bench_shuffle_pointers(const Bench *bench, void *pointers, size_t count) {
    shuffle(pointers, count, sizeof(void *), bench->passes);
}

/* Sides that run the same function share a number, so that a round measures it once. */
static int number_of(const BenchSide *side) {
    int number = 0;
    while (bench_sides[number].run != side->run) {
        number++;
    }
    return number;
}

int main(int count, char **arguments) {
    if (count == 1) {
        for (const BenchSide *side = bench_sides; side < bench_sides + bench_side_count; side++) {
            printf("%d %s %d %g %s\n", number_of(side), side->key, (int)side->role, side->target,
                   side->name ? side->name : "");
        }
        return EXIT_SUCCESS;
    }
    char *end = NULL;
    size_t index = strtoul(arguments[1], &end, 10);
    if (count > 3 || *end || index >= bench_side_count) {
        fprintf(stderr, "usage: %s [SIDE [MOST_PASSES]]\n", arguments[0]);
        return 2;
    }
    Bench bench = {.best = INFINITY,
                   .most_passes = count == 3 ? strtoul(arguments[2], NULL, 10) : MOST_PASSES};
    const BenchSide *side = &bench_sides[index];
    side->run(&bench);
    BENCH_REQUIRE(isfinite(bench.best));
    BENCH_REQUIRE(bench.has_checksum || side->role >= BENCH_RIVAL);
    printf("%.17g %s", bench.best, bench.is_bytes ? "bytes" : "ns");
    if (bench.has_checksum) {
        printf(" %" PRIx64, bench.checksum);
    }
    printf("\n");
    return EXIT_SUCCESS;
}
