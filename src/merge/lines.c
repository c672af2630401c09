#include "merge/lines.h"

#include "base/map.h"
#include "base/report.h"
#include "merge/markers.h"
#include "merge/sequence.h"

typedef struct LineMerge {
    const TrpMergeOptions *options;
    TrpArena arena;
    const char **starts[VERSIONS]; /* of each line, and then the text's end */
    Sequence keys[VERSIONS];
    size_t marker_size;
    TrpBuffer *text;
    uint32_t lines; /* written so far */
    bool has_conflicts;
} LineMerge;

static size_t without_feed(const char *line, const char *next) {
    return (size_t)(next - line) - (next[-1] == '\n');
}

static bool split(LineMerge *merge, const TrpBuffer *text, int version) {
    const char *start = trp_buffer_text(text), *end = start + text->length;
    uint32_t count = 0;
    for (const char *line = start; line < end; line = trp_next_line(line, end)) {
        count++;
    }
    const char **starts = trp_arena_new(&merge->arena, const char *, count + 1);
    uint64_t *keys = trp_arena_new(&merge->arena, uint64_t, count + 1);
    if (!starts || !keys) {
        return false;
    }
    starts[0] = start;
    for (uint32_t i = 0; i < count; i++) {
        starts[i + 1] = trp_next_line(starts[i], end);
        keys[i] = trp_hash(starts[i], without_feed(starts[i], starts[i + 1]), 0);
    }
    merge->starts[version] = starts;
    merge->keys[version] = (Sequence){keys, count};
    return true;
}

static void write_lines(LineMerge *merge, int side, Range range) {
    const char *from = merge->starts[side][range.from], *to = merge->starts[side][range.to];
    if (from < to) {
        trp_buffer_append(merge->text, from, without_feed(from, to));
        trp_buffer_append(merge->text, "\n", 1);
    }
    merge->lines += range_length(range);
}

static void write_marker(LineMerge *merge, TrpMarker marker) {
    trp_marker_write(merge->text, marker, merge->marker_size);
    trp_buffer_append(merge->text, "\n", 1);
    merge->lines++;
}

static void write_conflict(LineMerge *merge, Range ours, Range theirs) {
    merge->has_conflicts = true;
    (void)trp_error(&merge->options->files.log, TRP_MERGE_CONFLICT,
                    ((TrpLocation){merge->options->path, merge->lines + 1, 1}),
                    "conflict: these lines differ between the sides, which could not be merged by "
                    "id; keep what is right of each, then check the file");
    write_marker(merge, TRP_MARKER_OURS);
    write_lines(merge, OURS, ours);
    write_marker(merge, TRP_MARKER_THEIRS);
    write_lines(merge, THEIRS, theirs);
    write_marker(merge, TRP_MARKER_END);
}

static Range within(Range outer, Range inner) {
    return (Range){outer.from + inner.from, outer.from + inner.to};
}

/* Lines that the two sides share stay outside the markers. */
static bool write_differences(LineMerge *merge, Range ours, Range theirs) {
    Hunks hunks = {0};
    if (!trp_diff(&merge->arena, slice(merge->keys[OURS], ours), slice(merge->keys[THEIRS], theirs),
                  &hunks)) {
        return false;
    }
    uint32_t written = ours.from;
    TRP_EACH_ITEM (hunk, hunks) {
        Range own = within(ours, hunk->base);
        write_lines(merge, OURS, (Range){written, own.from});
        write_conflict(merge, own, within(theirs, hunk->side));
        written = own.to;
    }
    write_lines(merge, OURS, (Range){written, ours.to});
    return true;
}

static bool write_merged(LineMerge *merge) {
    Hunks hunks[SIDES] = {0};
    Stretches stretches = {0};
    const Sequence *keys = merge->keys;
    if (!keys[BASE].count) {
        return write_differences(merge, (Range){0, keys[OURS].count},
                                 (Range){0, keys[THEIRS].count});
    }
    if (!trp_diff(&merge->arena, keys[BASE], keys[OURS], &hunks[OURS]) ||
        !trp_diff(&merge->arena, keys[BASE], keys[THEIRS], &hunks[THEIRS]) ||
        !trp_diff_align(&merge->arena, hunks, keys[BASE].count, true, &stretches)) {
        return false;
    }
    TRP_EACH_ITEM (stretch, stretches) {
        if (!stretch->changed[OURS] || !stretch->changed[THEIRS]) {
            int side = stretch->changed[OURS] ? OURS : THEIRS;
            write_lines(merge, side, stretch->in[side]);
        } else if (!write_differences(merge, stretch->in[OURS], stretch->in[THEIRS])) {
            return false;
        }
    }
    return true;
}

TrpMergeResult trp_merge_lines(const TrpBuffer *const texts[VERSIONS],
                               const TrpMergeOptions *options, TrpBuffer *text) {
    LineMerge merge = {options, .arena.allocator = options->files.allocator,
                       .marker_size = options->marker_size, .text = text};
    /* Markers that a side already holds must not be taken for these. */
    for (int side = 0; side < SIDES; side++) {
        size_t size = trp_markers_size(trp_buffer_text(texts[side]), texts[side]->length);
        if (size >= merge.marker_size && size <= TRP_MAX_MARKER_SIZE) {
            merge.marker_size = size + 2;
        }
    }
    bool done = true;
    for (int version = 0; version < VERSIONS; version++) {
        done = done && split(&merge, texts[version], version);
    }
    done =
        (done && write_merged(&merge) && !text->failed) || trp_out_of_memory(&options->files.log);
    trp_arena_free(&merge.arena);
    return !done                 ? TRP_MERGE_FAILED
           : merge.has_conflicts ? TRP_MERGE_HAS_CONFLICTS
                                 : TRP_MERGE_CLEAN;
}
