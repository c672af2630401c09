/* What stayed in order in a permutation, and merging two of them. */
#include "merge/sequence.h"

void trp_keep_rising(uint32_t *values, uint32_t count, uint32_t *scratch) {
    /* `ends` has the index that ends the best subsequence of each length. */
    uint32_t *ends = scratch, *previous = scratch + count, longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (values[i] == NO_INDEX) {
            continue;
        }
        uint32_t low = 0, high = longest;
        for (uint32_t probe = high - 1; low < high; probe = low + (high - low) / 2) {
            if (values[ends[probe]] < values[i]) {
                low = probe + 1;
            } else {
                high = probe;
            }
        }
        previous[i] = low ? ends[low - 1] : NO_INDEX;
        ends[low] = i;
        longest += low == longest;
    }
    for (uint32_t i = count, kept = longest ? ends[longest - 1] : NO_INDEX; i--;) {
        if (i == kept) {
            kept = previous[i];
        } else {
            values[i] = NO_INDEX;
        }
    }
}

/* Puts the lower of two numbers first, unless either list of ranks swaps them. Those may be NULL.
 */
typedef struct Rule {
    const uint32_t *ranks[SIDES];
} Rule;

static bool goes_before(Rule rule, uint32_t a, uint32_t b) {
    for (int side = 0; side < SIDES; side++) {
        if (rule.ranks[side] && (rule.ranks[side][a] < rule.ranks[side][b]) != (a < b)) {
            return a > b;
        }
    }
    return a < b;
}

/* A merge sort, which unlike qsort is safe with a rule that contradicts itself. Gives the number of
 * pairs that changed places. */
static uint64_t sort(uint32_t *numbers, size_t count, Rule rule, uint32_t *scratch) {
    uint64_t swaps = 0;
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t from = 0; from + run < count; from += 2 * run) {
            size_t end = from + 2 * run < count ? from + 2 * run : count;
            memcpy(scratch, numbers + from, run * sizeof *numbers);
            for (size_t to = from, left = 0, right = from + run; left < run; to++) {
                bool overtakes = right < end && goes_before(rule, numbers[right], scratch[left]);
                swaps += overtakes ? run - left : 0;
                numbers[to] = overtakes ? numbers[right++] : scratch[left++];
            }
        }
    }
    return swaps;
}

bool trp_merge_orders(uint32_t *const ranks[SIDES], uint32_t count, uint32_t *order,
                      uint32_t *scratch) {
    const Rule rules[VERSIONS] = {[OURS] = {{ranks[OURS]}}, [THEIRS] = {{ranks[THEIRS]}}};
    for (uint32_t i = 0; i < count; i++) {
        order[i] = i;
    }
    sort(order, count, (Rule){{ranks[OURS], ranks[THEIRS]}}, scratch);

    /* The distance between two orders is the number of pairs on which they disagree. */
    uint32_t *copy = scratch + count;
    uint64_t from_result[VERSIONS], to_next[VERSIONS];
    for (int version = 0; version < VERSIONS; version++) {
        memcpy(copy, order, count * sizeof *order);
        from_result[version] = sort(copy, count, rules[version], scratch);
        to_next[version] = sort(copy, count, rules[(version + 1) % VERSIONS], scratch);
    }
    /* The result must lie between the two sides, and each side between the base and the result. */
    return from_result[OURS] + from_result[THEIRS] == to_next[OURS] &&
           from_result[BASE] == from_result[THEIRS] + to_next[THEIRS] &&
           from_result[BASE] == from_result[OURS] + to_next[BASE];
}
