#include "merging.h"

TrpMergeResult merge_texts(Probe *probe, const char *base, const char *ours, const char *theirs,
                           TrpBuffer *merged) {
    TrpFileOptions options = probe_file_options(probe);
    const char *texts[] = {base, ours, theirs}, *names[] = {"base", "ours", "theirs"};
    TrpDocument *documents[3] = {0};
    bool parsed = true;
    for (size_t i = !base; i < 3 && parsed; i++) {
        documents[i] = trp_document_parse(names[i], texts[i], strlen(texts[i]), &options);
        parsed = documents[i] != NULL;
    }
    trp_buffer_truncate(merged, 0);
    TrpMergeResult result =
        parsed ? trp_merge(documents[0], documents[1], documents[2], merged) : TRP_MERGE_FAILED;
    for (size_t i = 0; i < 3; i++) {
        trp_document_free(documents[i]);
    }
    return result;
}

TrpDocument *keep_sides(const char *merged, uint64_t choices) {
    TrpBuffer kept = {0};
    bool keeping = true;
    for (const char *line = merged, *end; (end = strchr(line, '\n')) != NULL; line = end + 1) {
        if (strncmp(line, "<<<<<<< ours\n", 13) == 0) {
            choices = choices >> 1 | choices << 63;
            keeping = !(choices & 1);
        } else if (strncmp(line, "=======\n", 8) == 0) {
            keeping = !keeping;
        } else if (strncmp(line, ">>>>>>> theirs\n", 15) == 0) {
            keeping = true;
        } else if (keeping) {
            trp_buffer_append(&kept, line, (size_t)(end + 1 - line));
        }
    }
    TrpDocument *document = trp_document_parse("kept", kept.data, kept.length, NULL);
    if (!document) {
        fail_msg("ill-formed after keeping one side of\n%s", merged);
    }
    trp_buffer_free(&kept);
    return document;
}

void assert_side(const char *merged, uint64_t choices, const char *expected) {
    TrpDocument *kept = keep_sides(merged, choices);
    TrpDocument *wanted = trp_document_parse("wanted", expected, strlen(expected), NULL);
    if (!trp_element_equal(kept->top, wanted->top)) {
        fail_msg("expected %s from\n%s", expected, merged);
    }
    trp_document_free(kept);
    trp_document_free(wanted);
}

void assert_merges(const char *base, const char *ours, const char *theirs, const char *expected) {
    Probe probe = {0};
    TrpBuffer merged = {0};
    assert_int_equal(merge_texts(&probe, base, theirs, ours, &merged), TRP_MERGE_CLEAN);
    assert_int_equal(merge_texts(&probe, base, ours, theirs, &merged), TRP_MERGE_CLEAN);
    assert_quiet(&probe);
    assert_side(merged.data, ALL_OURS, expected);
    trp_buffer_free(&merged);
    assert_int_equal(probe.bytes, 0);
}

void assert_conflicts(const char *base, const char *ours, const char *theirs, const char *named) {
    const char *sides[] = {ours, theirs};
    for (int first = 0; first < 2; first++) {
        Probe probe = {0};
        TrpBuffer merged = {0};
        assert_int_equal(merge_texts(&probe, base, sides[first], sides[!first], &merged),
                         TRP_MERGE_HAS_CONFLICTS);
        assert_contains(assert_reported(&probe, TRP_MERGE_CONFLICT)->message, named);
        assert_side(merged.data, ALL_OURS, sides[first]);
        assert_side(merged.data, ALL_THEIRS, sides[!first]);
        trp_buffer_free(&merged);
        assert_int_equal(probe.bytes, 0);
    }
}
