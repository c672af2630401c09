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
