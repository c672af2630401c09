/* Where journals lie, and who owns them.
 *
 * Each editor writes a journal of its own, NAME.journal, and holds the system's lock on NAME.lock
 * for as long as it runs. The system lets go of a lock however its process ends, so a journal whose
 * lock can be taken is one that an editor left behind. No name is ever used twice.
 *
 * They lie in the project's folder .troupe or, if that cannot be written, in the user's own state
 * folder. Calls that give an int give 0 or a libuv error. */
#ifndef TRP_REMOTE_JOURNAL_FILE_H
#define TRP_REMOTE_JOURNAL_FILE_H

#include "remote/workspace.h"

typedef struct TrpJournalFile {
    TrpBuffer path; /* empty unless it is locked */
    TrpBuffer lock_path;
    int lock;
} TrpJournalFile;

typedef TRP_ARRAY(TrpJournalFile) TrpJournalFiles;

/* Locks a new name. The journal itself comes with the first bytes. */
int trp_journal_file_claim(TrpEditor *editor, TrpJournalFile *file);
/* Locks and lists the journals that were left behind, the newest of each folder first. False if
 * memory runs out. */
bool trp_journal_files_claim_orphans(TrpEditor *editor, TrpJournalFiles *files);

int trp_journal_file_append(const TrpJournalFile *file, const TrpBuffer *bytes);
/* Waits until what was appended would outlast a power cut. */
int trp_journal_file_sync(const TrpJournalFile *file);
/* Renames it, so that it is not read again but can still be looked into. */
void trp_journal_file_set_aside(const TrpJournalFile *file);
int trp_journal_file_remove(const TrpJournalFile *file);
/* Lets go of the lock, if there is one. The last one out removes an empty folder. */
void trp_journal_file_release(TrpJournalFile *file);

#endif
