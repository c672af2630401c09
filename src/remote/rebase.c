#include "remote/rebase.h"

#include "merge/lines.h"

static void copy_text(TrpEditor *editor, TrpEditorFile *file, TrpBuffer *copy) {
    bool ran_out = editor->ran_out;
    (void)trp_file_copy_text(editor, file, copy);
    editor->ran_out = ran_out;
}

void trp_rebase_begin(TrpEditor *editor, TrpRebases *rebases, TrpEditorFile *file,
                      TrpDraftFile *edited) {
    TrpRebase *rebase = trp_list_add(&editor->io.allocator, rebases);
    if (rebase) {
        *rebase = (TrpRebase){file, file->draft, trp_editor_buffer(editor)};
    }
    file->draft = edited;
    if (rebase) {
        copy_text(editor, file, &rebase->before);
    }
}

static TrpDocument *parse(const TrpBuffer *text, const TrpFileOptions *options) {
    return text->failed ? NULL
                        : trp_document_parse(NULL, trp_buffer_text(text), text->length, options);
}

/* A merge by id writes the canonical form. One by line keeps the file's own, but may put a change
 * in the wrong place, so it is taken only if it says the same. */
static void keep_form(const TrpBuffer *const texts[VERSIONS], const TrpFileOptions *options,
                      TrpBuffer *merged) {
    TrpBuffer by_line = {.allocator = options->allocator};
    TrpMergeOptions line_options = {.files = *options, .path = "", .marker_size = 7};
    bool is_clean = trp_merge_lines(texts, &line_options, &by_line) == TRP_MERGE_CLEAN;
    TrpDocument *one = is_clean ? parse(&by_line, options) : NULL;
    TrpDocument *other = one ? parse(merged, options) : NULL;
    if (other && trp_element_equal(one->top, other->top)) {
        TrpBuffer canonical = *merged;
        *merged = by_line;
        by_line = canonical;
    }
    trp_document_free(one);
    trp_document_free(other);
    trp_buffer_free(&by_line);
}

bool trp_rebase_text(const TrpBuffer *from, const TrpBuffer *to, const TrpBuffer *current,
                     TrpBuffer *merged) {
    const TrpBuffer *texts[] = {[BASE] = from, [OURS] = current, [THEIRS] = to};
    TrpFileOptions quiet = {.allocator = merged->allocator, .log = trp_quiet_log(&(bool){false})};
    TrpDocument *documents[VERSIONS];
    bool is_clean = true;
    for (size_t i = 0; i < VERSIONS; i++) {
        is_clean &= (documents[i] = parse(texts[i], &quiet)) != NULL;
    }
    is_clean = is_clean && trp_merge(documents[BASE], documents[OURS], documents[THEIRS], merged) ==
                               TRP_MERGE_CLEAN;
    for (size_t i = 0; i < VERSIONS; i++) {
        trp_document_free(documents[i]);
    }
    if (is_clean) {
        keep_form(texts, &quiet, merged);
    }
    return is_clean;
}

/* NULL after a clash. */
static TrpDraftFile *merge_into_current(TrpEditor *editor, const TrpRebase *rebase) {
    TrpEditorFile *file = rebase->file;
    TrpBuffer after = trp_editor_buffer(editor), current = after, merged = after;
    bool ran_out = editor->ran_out;
    copy_text(editor, file, &after);
    file->draft = rebase->current;
    copy_text(editor, file, &current);
    TrpDraftFile *draft = trp_rebase_text(&rebase->before, &after, &current, &merged)
                              ? trp_draft_file_of(editor, file, &merged, rebase->current->disk_hash)
                              : NULL;
    trp_buffer_free(&after);
    trp_buffer_free(&current);
    trp_buffer_free(&merged);
    editor->ran_out = ran_out;
    return draft;
}

void trp_rebase_finish(TrpEditor *editor, TrpRebases *rebases) {
    TRP_EACH_ITEM (rebase, *rebases) {
        TrpEditorFile *file = rebase->file;
        TrpDraftFile *edited = file->draft;
        TrpDraftFile *merged =
            edited && rebase->current ? merge_into_current(editor, rebase) : NULL;
        file->draft = merged ? merged : edited;
        if (!merged && edited && edited->disk_hash != file->disk_hash) {
            edited->saved_version = TRP_NEVER_SAVED; /* or it would follow the disk again at once */
        }
        trp_catalog_outdate(editor, file);
        trp_drafts_trim(editor, file);
        trp_buffer_free(&rebase->before);
    }
    trp_list_free(&editor->io.allocator, rebases);
}
