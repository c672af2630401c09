/* Runs the steps of a merge. */
#include "merge/markers.h"
#include "merge/model.h"
#include "merge/stamp.h"
#include "xml/writer.h"

/* Two imports that nobody edited merge into something that the next import may replace. */
static TrpMergeResult write_and_stamp(Merge *merge, TrpBuffer *text) {
    size_t start = text->length;
    TrpMergeResult result = trp_merge_write(merge, text);
    const TrpFileOptions *options = &merge->scratch->options;
    TrpStampState state = TRP_STAMP_FITS;
    for (int side = 0; side < SIDES && result != TRP_MERGE_FAILED && state == TRP_STAMP_FITS;
         side++) {
        state = trp_stamp_check(merge->documents[side]);
    }
    if (result != TRP_MERGE_FAILED &&
        (state == TRP_STAMP_OUT_OF_MEMORY ||
         (state == TRP_STAMP_FITS && !trp_stamp_renew(text, start, options)))) {
        trp_buffer_truncate(text, start);
        (void)trp_out_of_memory(merge->log);
        return TRP_MERGE_FAILED;
    }
    return result;
}

TrpMergeResult trp_merge_documents(const TrpDocument *const documents[VERSIONS],
                                   const TrpMergeOptions *options, Doubts *doubts,
                                   TrpBuffer *text) {
    static void (*const steps[])(Merge *) = {
        trp_merge_match, trp_merge_find_edits, trp_merge_check_references, trp_merge_doubts,
        trp_merge_tiles, trp_merge_fields,     trp_merge_structure,        trp_merge_order};
    const TrpFileOptions *files = &options->files;
    Merge merge = {.documents = {documents[0], documents[1], documents[2]},
                   .log = &files->log,
                   .marker_size = options->marker_size,
                   .doubts = doubts,
                   .allocator = files->allocator,
                   .arena.allocator = files->allocator,
                   .scratch = trp_document_create_empty(options->path, files)};
    if (!merge.scratch) {
        return TRP_MERGE_FAILED;
    }
    for (size_t i = 0; i < TRP_COUNT(steps) && !merge.scratch->failed; i++) {
        steps[i](&merge);
    }
    TrpMergeResult result =
        merge.scratch->failed ? TRP_MERGE_FAILED : write_and_stamp(&merge, text);
    for (int version = 0; version < VERSIONS; version++) {
        trp_list_free(&merge.allocator, &merge.in_order[version]);
    }
    trp_list_free(&merge.allocator, &merge.all);
    trp_map_free(&merge.allocator, &merge.by_id);
    trp_map_free(&merge.allocator, &merge.entrances);
    for (int likeness = 0; likeness < LIKENESSES; likeness++) {
        trp_map_free(&merge.allocator, &merge.groups[likeness]);
    }
    trp_arena_free(&merge.arena);
    trp_document_free(merge.scratch);
    return result;
}

TrpMergeResult trp_merge(const TrpDocument *base, const TrpDocument *ours,
                         const TrpDocument *theirs, TrpBuffer *text) {
    if (!trp_check_given(NULL, ours) || !trp_check_given(&ours->options.log, theirs) ||
        !trp_check_given(&ours->options.log, text)) {
        return TRP_MERGE_FAILED;
    }
    if ((base && !trp_document_check_whole(base)) || !trp_document_check_whole(ours) ||
        !trp_document_check_whole(theirs)) {
        return TRP_MERGE_FAILED;
    }
    const TrpDocument *documents[VERSIONS] = {[BASE] = base, [OURS] = ours, [THEIRS] = theirs};
    TrpMergeOptions options = {ours->options, ours->path, TRP_USUAL_MARKER_SIZE};
    return trp_merge_documents(documents, &options, NULL, text);
}
