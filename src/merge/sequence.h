/* Comparing and merging sequences of hashes: an array's items, or a text's lines.
 * Results and working memory come from an arena. False means that memory ran out. */
#ifndef TRP_MERGE_SEQUENCE_H
#define TRP_MERGE_SEQUENCE_H

#include "merge/versions.h"

#include "base/arena.h"

#define NO_INDEX UINT32_MAX

typedef struct Sequence {
    const uint64_t *keys; /* none is 0 */
    uint32_t count;
} Sequence;

typedef struct Range {
    uint32_t from, to;
} Range;

TRP_INLINE uint32_t range_length(Range range) {
    return range.to - range.from;
}

TRP_INLINE Sequence slice(Sequence sequence, Range range) {
    return (Sequence){sequence.keys + range.from, range_length(range)};
}

TRP_INLINE bool same_keys(Sequence a, Sequence b) {
    return a.count == b.count && (!a.count || !memcmp(a.keys, b.keys, a.count * sizeof *a.keys));
}

/* A range of the base, and what one side has in its place. Either may be empty. */
typedef struct Hunk {
    Range base, side;
} Hunk;

typedef TRP_ARRAY(Hunk) Hunks;

TRP_INLINE bool hunk_grows(const Hunk *hunk) {
    return range_length(hunk->side) > range_length(hunk->base);
}

/* Adds the differences, in order. They are the fewest possible unless there are hundreds. */
bool trp_diff(TrpArena *arena, Sequence base, Sequence side, Hunks *hunks);

/* A stretch that has the same place in all three versions. */
typedef struct Stretch {
    Range in[VERSIONS];
    bool changed[SIDES];
    bool only_deletes;
} Stretch;

typedef TRP_ARRAY(Stretch) Stretches;

/* Cuts the three versions into stretches, with hunks that overlap in the same one. Hunks that only
 * touch are too if `joins_neighbours`, or if both add something. */
bool trp_diff_align(TrpArena *arena, const Hunks hunks[SIDES], uint32_t base_count,
                    bool joins_neighbours, Stretches *stretches);

/* Replaces all but the longest rising subsequence of the values with NO_INDEX, which is itself
 * passed over. `scratch` has room for twice `count`. */
void trp_keep_rising(uint32_t *values, uint32_t count, uint32_t *scratch);

/* Merges two reorderings of the numbers below `count`, where `ranks[side][n]` is the new position
 * of n. In `order`, two numbers have swapped if they have on either side, and not otherwise. Gives
 * false if there is no such order. `scratch` has room for twice `count`. */
bool trp_merge_orders(uint32_t *const ranks[SIDES], uint32_t count, uint32_t *order,
                      uint32_t *scratch);

#endif
