/* The differences between two sequences, and how those of two sides line up. */
#include "base/map.h"
#include "merge/sequence.h"

/* Myers' search takes time in proportion to the length times the edits, so it gives up here. */
enum { MOST_EDITS = 512 };

typedef struct Differ {
    TrpAllocator allocator;
    Sequence base, side;
    uint32_t *matches; /* for each index in the base, that in the side or NO_INDEX */
    TRP_ARRAY(int32_t) furthest;
    bool failed;
} Differ;

/* How far into the base a path gets with that many edits, if it ends `diagonal` keys further into
 * the base than into the side. */
static int32_t *furthest(const Differ *differ, int32_t edits, int32_t diagonal) {
    return &differ->furthest.items[edits * (edits + 1) / 2 + (diagonal + edits) / 2];
}

/* Whether the last edit of that path is an insertion, and not a deletion. */
static bool ends_by_inserting(const Differ *differ, int32_t edits, int32_t diagonal) {
    return diagonal == -edits ||
           (diagonal != edits && *furthest(differ, edits - 1, diagonal - 1) <
                                     *furthest(differ, edits - 1, diagonal + 1));
}

static int32_t after_last_edit(const Differ *differ, int32_t edits, int32_t diagonal) {
    return !edits ? 0
           : ends_by_inserting(differ, edits, diagonal)
               ? *furthest(differ, edits - 1, diagonal + 1)
               : *furthest(differ, edits - 1, diagonal - 1) + 1;
}

static void trace_back(Differ *differ, Hunk part, int32_t edits, int32_t diagonal) {
    for (;; edits--) {
        int32_t end = *furthest(differ, edits, diagonal);
        for (int32_t x = after_last_edit(differ, edits, diagonal); x < end; x++) {
            differ->matches[part.base.from + (uint32_t)x] =
                part.side.from + (uint32_t)(x - diagonal);
        }
        if (!edits) {
            return;
        }
        diagonal += ends_by_inserting(differ, edits, diagonal) ? 1 : -1;
    }
}

/* Narrows `part` to what lies between its equal ends, and matches that with the fewest edits.
 * False if that takes too many. */
static bool match_exactly(Differ *differ, Hunk *part) {
    const uint64_t *base = differ->base.keys, *side = differ->side.keys;
    Range *left = &part->base, *right = &part->side;
    while (range_length(*left) && range_length(*right) && base[left->from] == side[right->from]) {
        differ->matches[left->from++] = right->from++;
    }
    while (range_length(*left) && range_length(*right) &&
           base[left->to - 1] == side[right->to - 1]) {
        differ->matches[--left->to] = --right->to;
    }
    int32_t width = (int32_t)range_length(*left), height = (int32_t)range_length(*right);
    base += left->from;
    side += right->from;
    for (int32_t edits = 0; width && height && edits <= MOST_EDITS; edits++) {
        differ->furthest.count = (uint32_t)(edits * (edits + 1) / 2);
        if (!trp_list_reserve(&differ->allocator, &differ->furthest,
                              differ->furthest.count + (size_t)edits + 1)) {
            differ->failed = true;
            return false;
        }
        for (int32_t diagonal = -edits; diagonal <= edits; diagonal += 2) {
            int32_t x = after_last_edit(differ, edits, diagonal);
            while (x < width && x - diagonal < height && base[x] == side[x - diagonal]) {
                x++;
            }
            *furthest(differ, edits, diagonal) = x;
            if (x == width && x - diagonal == height) {
                trace_back(differ, *part, edits, diagonal);
                return true;
            }
        }
    }
    return !width || !height;
}

/* Maps each key to its index plus one, or to NO_INDEX if it is there twice. */
static bool index_keys(const Differ *differ, Sequence sequence, Range range, TrpMap *indices) {
    for (uint32_t i = range.from; i < range.to; i++) {
        TrpMapEntry *entry = trp_map_add(&differ->allocator, indices, sequence.keys[i]);
        if (!entry) {
            return false;
        }
        entry->number = entry->number ? NO_INDEX : i + 1;
    }
    return true;
}

/* As patience diff does: keys that each has once are matched first, and then the gaps between. */
static bool match_by_unique_keys(Differ *differ, TrpArena *arena, Hunk part) {
    TrpMap in_base = {0}, in_side = {0};
    uint32_t count = range_length(part.base), *scratch = trp_arena_new(arena, uint32_t, 2 * count);
    if (!scratch || !index_keys(differ, differ->base, part.base, &in_base) ||
        !index_keys(differ, differ->side, part.side, &in_side)) {
        return false;
    }
    for (uint32_t i = part.base.from; i < part.base.to; i++) {
        const TrpMapEntry *own = trp_map_find(&in_base, differ->base.keys[i]);
        const TrpMapEntry *other = trp_map_find(&in_side, differ->base.keys[i]);
        if (own && own->number != NO_INDEX && other && other->number != NO_INDEX) {
            differ->matches[i] = (uint32_t)other->number - 1;
        }
    }
    trp_keep_rising(differ->matches + part.base.from, count, scratch);
    for (uint32_t i = part.base.from, x = i, y = part.side.from; i <= part.base.to; i++) {
        uint32_t match = i < part.base.to ? differ->matches[i] : part.side.to;
        if (match != NO_INDEX) {
            match_exactly(differ, &(Hunk){{x, i}, {y, match}});
            x = i + 1;
            y = match + 1;
        }
    }
    return true;
}

bool trp_diff(TrpArena *arena, Sequence base, Sequence side, Hunks *hunks) {
    Differ differ = {trp_arena_allocator(arena), base, side,
                     .matches = trp_arena_new(arena, uint32_t, base.count + 1)};
    if (!differ.matches) {
        return false;
    }
    memset(differ.matches, 0xFF, base.count * sizeof *differ.matches);
    differ.matches[base.count] = side.count;
    Hunk whole = {{0, base.count}, {0, side.count}};
    if ((!match_exactly(&differ, &whole) && !match_by_unique_keys(&differ, arena, whole)) ||
        differ.failed) {
        return false;
    }
    for (uint32_t i = 0, x = 0, y = 0; i <= base.count; i++) {
        uint32_t match = differ.matches[i];
        if (match == NO_INDEX) {
            continue;
        }
        if ((x < i || y < match) &&
            !trp_list_push(&differ.allocator, hunks, ((Hunk){{x, i}, {y, match}}))) {
            return false;
        }
        x = i + 1;
        y = match + 1;
    }
    return true;
}

/* ---- Lining up two sides ---- */

typedef struct Aligner {
    const Hunks *hunks;
    uint32_t next[SIDES];
    uint32_t shift[SIDES]; /* added to an index in the base, it gives the side's; it may wrap */
} Aligner;

/* The side whose next hunk starts first, or SIDES if there are none. An insertion comes before
 * anything else that starts where it is. */
static int next_side(const Aligner *aligner) {
    uint64_t starts[SIDES] = {UINT64_MAX, UINT64_MAX};
    for (int side = 0; side < SIDES; side++) {
        if (aligner->next[side] < aligner->hunks[side].count) {
            const Hunk *hunk = &aligner->hunks[side].items[aligner->next[side]];
            starts[side] =
                4 * (uint64_t)hunk->base.from + (range_length(hunk->base) != 0) + !hunk_grows(hunk);
        }
    }
    return starts[THEIRS] < starts[OURS] ? THEIRS : starts[OURS] < UINT64_MAX ? OURS : SIDES;
}

static Stretch unchanged(const Aligner *aligner, Range base) {
    Stretch stretch = {.in[BASE] = base};
    for (int side = 0; side < SIDES; side++) {
        stretch.in[side] =
            (Range){base.from + aligner->shift[side], base.to + aligner->shift[side]};
    }
    return stretch;
}

static Stretch take_hunks(Aligner *aligner, uint32_t from, bool joins_neighbours) {
    Stretch stretch = unchanged(aligner, (Range){from, from});
    uint32_t *end = &stretch.in[BASE].to;
    stretch.only_deletes = true;
    bool is_first = true, ends_growing = false;
    for (int side; (side = next_side(aligner)) != SIDES; is_first = false) {
        const Hunk *hunk = &aligner->hunks[side].items[aligner->next[side]];
        bool joins = is_first || joins_neighbours || (ends_growing && hunk_grows(hunk));
        if (hunk->base.from >= *end + joins) {
            break;
        }
        if (hunk->base.to >= *end) {
            ends_growing = hunk_grows(hunk) || (ends_growing && hunk->base.to == *end);
            *end = hunk->base.to;
        }
        stretch.changed[side] = true;
        stretch.only_deletes &= !range_length(hunk->side);
        aligner->shift[side] = hunk->side.to - hunk->base.to;
        aligner->next[side]++;
    }
    for (int side = 0; side < SIDES; side++) {
        stretch.in[side].to = *end + aligner->shift[side];
    }
    return stretch;
}

bool trp_diff_align(TrpArena *arena, const Hunks hunks[SIDES], uint32_t base_count,
                    bool joins_neighbours, Stretches *stretches) {
    TrpAllocator allocator = trp_arena_allocator(arena);
    Aligner aligner = {.hunks = hunks};
    for (uint32_t at = 0;;) {
        int side = next_side(&aligner);
        uint32_t start =
            side == SIDES ? base_count : hunks[side].items[aligner.next[side]].base.from;
        if (at == start && side == SIDES) {
            return true;
        }
        Stretch stretch = at < start ? unchanged(&aligner, (Range){at, start})
                                     : take_hunks(&aligner, at, joins_neighbours);
        if (!trp_list_push(&allocator, stretches, stretch)) {
            return false;
        }
        at = stretch.in[BASE].to;
    }
}
