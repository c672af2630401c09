/* What a journal holds: a first line that names the format, and then one record for each request
 * that changed the unsaved edits. A record counts whole or not at all.
 *
 *     LENGTH CHECKSUM\n  JSON\n  BASES
 *
 * The JSON is an array with an entry for each file that the request changed. `disk` is the hash of
 * the version on disk that its edits started from.
 *
 *     {path}                          has no unsaved edits any more
 *     {path, disk}                    is to be removed
 *     {path, disk, basis, elements}   starts afresh from the next `basis` bytes of BASES
 *     {path, disk, elements}          goes on; element_log.h has the form of `elements` */
#ifndef TRP_REMOTE_JOURNAL_FORMAT_H
#define TRP_REMOTE_JOURNAL_FORMAT_H

#include "remote/workspace.h"

/* A record's bytes are `start` and then each of `bases`, which are too large to be worth copying.
 * Those are borrowed from the drafts. */
typedef struct TrpJournalRecord {
    TrpBuffer start;
    TRP_ARRAY(const TrpBuffer *) bases;
} TrpJournalRecord;

/* Of what has changed since the files' marks, and it moves those on. With `whole`, it is all of a
 * new journal. A lack of memory fails `start`, and the next must then be whole. */
TrpJournalRecord trp_journal_encode(TrpEditor *editor, bool whole);
void trp_journal_record_free(TrpJournalRecord *record);

typedef struct TrpRecovered {
    TrpBuffer path, text;
    uint64_t disk_hash;
    bool is_removed;
} TrpRecovered;

typedef TRP_ARRAY(TrpRecovered) TrpRecoveredFiles;

typedef enum TrpJournalState {
    TRP_JOURNAL_SOUND,   /* but for a last record that was cut short, and so never confirmed */
    TRP_JOURNAL_DAMAGED, /* what could be read is listed all the same */
    TRP_JOURNAL_FOREIGN, /* of another version of the editor */
    TRP_JOURNAL_OUT_OF_MEMORY
} TrpJournalState;

/* Lists the files that have unsaved edits. Free the list whatever it gives. */
TrpJournalState trp_journal_decode(const TrpBuffer *bytes, TrpRecoveredFiles *files);
void trp_recovered_free(const TrpAllocator *allocator, TrpRecoveredFiles *files);

#endif
