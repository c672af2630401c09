#include "remote/journal.h"

#include "remote/journal_file.h"
#include "remote/journal_format.h"
#include "remote/problems.h"

#include <uv.h>

/* A journal is written afresh once it has doubled, so the cost stays in proportion to the edits. */
enum { SLACK_BYTES = 4 << 20, SYNC_DELAY_NANOSECONDS = 1000000000 };

typedef struct TrpJournal {
    TrpJournalFile file;
    TrpJournalFiles taken_over; /* which stay until this one holds their edits */
    uint64_t revision;          /* the editor's, when it was last brought up to date */
    size_t size, fresh_size;    /* 0 while there is no file */
    uint64_t sync_due;          /* 0 if nothing waits */
    char failure[160];          /* why the last write failed; empty if it did not */
    TrpBuffer notice;           /* about the journals that could not be taken over */
    size_t recovered;           /* how many files were */
    bool is_open;
} TrpJournal;

/* ---- Writing ---- */

static void note_write_failure(void *user, const TrpDiagnostic *diagnostic) {
    TrpJournal *journal = user;
    snprintf(journal->failure, sizeof journal->failure, "%s", diagnostic->message);
}

static bool check(TrpJournal *journal, int error) {
    if (error) {
        snprintf(journal->failure, sizeof journal->failure, "%s", uv_strerror(error));
    }
    return !error;
}

static bool append(TrpJournal *journal, const TrpBuffer *bytes) {
    journal->size += bytes->length;
    return !bytes->length || check(journal, trp_journal_file_append(&journal->file, bytes));
}

/* In one step, since the old journal must last until the new one is whole. */
static bool replace(TrpJournal *journal, TrpJournalRecord *record) {
    TrpBuffer *bytes = &record->start;
    TRP_EACH_ITEM (basis, record->bases) {
        trp_buffer_append(bytes, trp_buffer_text(*basis), (*basis)->length);
    }
    TrpFileOptions options = {.allocator = bytes->allocator, .log = {note_write_failure, journal}};
    journal->size = bytes->length;
    return check(journal, bytes->failed ? UV_ENOMEM : 0) &&
           trp_file_write(journal->file.path.data, bytes->data, bytes->length, &options);
}

static bool write_record(TrpEditor *editor, bool whole) {
    TrpJournal *journal = editor->journal;
    bool replaces = whole && (journal->size || *journal->failure);
    if (!journal->file.path.length &&
        !check(journal, trp_journal_file_claim(editor, &journal->file))) {
        return false;
    }
    TrpJournalRecord record = trp_journal_encode(editor, whole);
    bool done = check(journal, record.start.failed ? UV_ENOMEM : 0) &&
                (replaces ? replace(journal, &record) : append(journal, &record.start));
    TRP_EACH_ITEM (basis, record.bases) {
        done = done && (replaces || append(journal, *basis));
    }
    journal->fresh_size = whole ? journal->size : journal->fresh_size;
    if (done && record.start.length && !journal->sync_due) {
        journal->sync_due = uv_hrtime() + SYNC_DELAY_NANOSECONDS;
    }
    trp_journal_record_free(&record);
    return done;
}

/* Someone may have deleted the folder, as `git clean` does, and then a new one is made. */
static bool record_changes(TrpEditor *editor) {
    TrpJournal *journal = editor->journal;
    const TrpBuffer *lock = &journal->file.lock_path;
    if (journal->size && (trp_path_kind(lock->data, NULL) == TRP_PATH_MISSING ||
                          trp_path_kind(journal->file.path.data, NULL) == TRP_PATH_MISSING)) {
        (void)trp_journal_file_remove(&journal->file);
        trp_journal_file_release(&journal->file);
        journal->size = 0;
    }
    return write_record(editor, !journal->size || *journal->failure ||
                                    journal->size > 2 * journal->fresh_size + SLACK_BYTES);
}

static void discard(TrpEditor *editor) {
    TrpJournal *journal = editor->journal;
    if (journal->file.path.length) {
        (void)trp_journal_file_remove(&journal->file);
        trp_journal_file_release(&journal->file);
    }
    journal->size = journal->recovered = 0;
    journal->sync_due = 0;
    TRP_EACH_ITEM (file, editor->files) {
        (*file)->journaled = (TrpJournalMark){0};
    }
}

static void sync_now(TrpJournal *journal) {
    if (journal->sync_due) {
        journal->sync_due = 0;
        (void)trp_journal_file_sync(&journal->file); /* some file systems cannot */
    }
}

static void let_go_of_taken_over(TrpJournal *journal, bool removes) {
    TRP_EACH_ITEM (file, journal->taken_over) {
        if (removes) {
            sync_now(journal);
            (void)trp_journal_file_remove(file);
        }
        trp_journal_file_release(file);
    }
    journal->taken_over.count = 0;
}

void trp_journal_update(TrpEditor *editor) {
    TrpJournal *journal = editor->journal;
    if (journal->revision == editor->revision) {
        return;
    }
    bool had_failed = *journal->failure, done = true;
    if (trp_editor_unsaved(editor)) {
        done = record_changes(editor);
    } else {
        discard(editor);
    }
    if (done) {
        *journal->failure = '\0';
        let_go_of_taken_over(journal, true);
    }
    editor->revision += had_failed == done; /* for the page to hear of it */
    journal->revision = editor->revision;
}

void trp_journal_sync_if_due(TrpEditor *editor) {
    if (editor->journal->sync_due && uv_hrtime() >= editor->journal->sync_due) {
        sync_now(editor->journal);
    }
}

bool trp_journal_is_complete(const TrpEditor *editor) {
    return !*editor->journal->failure;
}

json_t *trp_journal_json(const TrpEditor *editor) {
    const TrpJournal *journal = editor->journal;
    return json_pack("{sI so so}", "recovered", (json_int_t)journal->recovered, "failure",
                     trp_json_text(*journal->failure ? journal->failure : NULL), "notice",
                     trp_json_text(journal->notice.length ? journal->notice.data : NULL));
}

/* ---- Taking over ---- */

/* Whether another journal has given the file different edits. */
static bool is_taken(const TrpEditor *editor, const TrpRecovered *recovered) {
    const TrpEditorFile *file = trp_file_entry(editor, trp_buffer_text(&recovered->path));
    if (!file || !trp_file_is_unsaved(file)) {
        return false;
    }
    const TrpBuffer *text = file->draft ? &file->draft->basis : NULL;
    return text ? recovered->is_removed || text->length != recovered->text.length ||
                      memcmp(trp_buffer_text(text), trp_buffer_text(&recovered->text),
                             text->length) != 0
                : !recovered->is_removed;
}

static bool restore(TrpEditor *editor, TrpRecovered *recovered) {
    const char *path = trp_buffer_text(&recovered->path);
    TrpEditorFile *file = trp_file_entry(editor, path) || trp_check_project_path(editor, path)
                              ? trp_file_entry_ensure(editor, path)
                              : NULL;
    TrpDraftFile *draft =
        file && !recovered->is_removed
            ? trp_draft_file_of(editor, file, &recovered->text, recovered->disk_hash)
            : NULL;
    if (!file || (!draft && !recovered->is_removed)) {
        return false;
    }
    file->draft = draft;
    file->removed_hash = draft ? 0 : recovered->disk_hash;
    trp_drafts_trim(editor, file);
    return true;
}

static void add_notice(TrpJournal *journal, const char *format, const char *path) {
    trp_buffer_append_text(&journal->notice, journal->notice.length ? " " : "");
    trp_buffer_format(&journal->notice, format, path);
}

/* Gives whether nothing more is to be had from it. */
static bool take_over(TrpEditor *editor, const TrpJournalFile *orphan) {
    TrpJournal *journal = editor->journal;
    TrpBuffer bytes = trp_editor_buffer(editor);
    TrpRecoveredFiles files = {0};
    TrpJournalState state = trp_file_read(orphan->path.data, &bytes, &editor->io)
                                ? trp_journal_decode(&bytes, &files)
                                : TRP_JOURNAL_FOREIGN;
    editor->ran_out |= state == TRP_JOURNAL_OUT_OF_MEMORY;
    const TrpRecovered *clash = NULL;
    TRP_EACH_ITEM (file, files) {
        clash = is_taken(editor, file) ? file : clash;
    }
    for (uint32_t i = 0; !clash && !editor->ran_out && i < files.count; i++) {
        state = restore(editor, &files.items[i]) ? state : TRP_JOURNAL_DAMAGED;
    }
    if (clash) {
        add_notice(journal,
                   "Another editor also left unsaved edits to %s. Save or discard these, and start "
                   "again to get those.",
                   clash->path.data);
    } else if (state == TRP_JOURNAL_FOREIGN) {
        add_notice(journal, "This version of the editor cannot read the unsaved edits in %s.",
                   orphan->path.data);
    } else if (state == TRP_JOURNAL_DAMAGED && !editor->ran_out) {
        add_notice(journal, "Some unsaved edits could not be read back from %s.damaged.",
                   orphan->path.data);
        trp_journal_file_set_aside(orphan);
    }
    trp_recovered_free(&editor->io.allocator, &files);
    trp_buffer_free(&bytes);
    return !clash && state != TRP_JOURNAL_FOREIGN;
}

bool trp_journal_open(TrpEditor *editor) {
    TrpJournal *journal = editor->journal = trp_new(&editor->io.allocator, TrpJournal);
    if (!journal) {
        return trp_editor_ran_out(editor);
    }
    journal->notice = trp_editor_buffer(editor);
    /* No request is being served, so the editor's log notes only a lack of memory. */
    editor->ran_out |= !trp_journal_files_claim_orphans(editor, &journal->taken_over);
    TrpJournalFiles orphans = journal->taken_over;
    journal->taken_over.count = 0;
    TRP_EACH_ITEM (orphan, orphans) {
        if (!editor->ran_out && take_over(editor, orphan)) {
            journal->taken_over.items[journal->taken_over.count++] = *orphan;
        } else {
            trp_journal_file_release(orphan);
        }
    }
    if (editor->ran_out || journal->notice.failed) {
        return trp_editor_ran_out(editor);
    }
    journal->is_open = true;
    journal->recovered = trp_editor_unsaved(editor);
    editor->revision++;
    trp_journal_update(editor);
    return true;
}

void trp_journal_close(TrpEditor *editor) {
    TrpJournal *journal = editor->journal;
    if (!journal) {
        return;
    }
    if (journal->is_open) {
        editor->revision += *journal->failure != '\0'; /* for one more try */
        trp_journal_update(editor);
        sync_now(journal);
    }
    let_go_of_taken_over(journal, false);
    trp_journal_file_release(&journal->file);
    trp_list_free(&editor->io.allocator, &journal->taken_over);
    trp_buffer_free(&journal->notice);
    trp_delete(&editor->io.allocator, journal);
    editor->journal = NULL;
}
