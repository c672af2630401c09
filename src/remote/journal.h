/* The journal, which gives the next start the edits that this run never saved. Each edit is
 * appended before its request is answered, so killing the process loses none that the page shows.
 * journal_format.h says what it holds, and journal_file.h where it lies. */
#ifndef TRP_REMOTE_JOURNAL_H
#define TRP_REMOTE_JOURNAL_H

#include "remote/workspace.h"

/* Takes over the edits that earlier runs left. False, with an error, only if memory runs out. */
bool trp_journal_open(TrpEditor *editor);
void trp_journal_close(TrpEditor *editor);

/* Records what has changed. A failure is not the request's: trp_journal_json tells the page. */
void trp_journal_update(TrpEditor *editor);
/* Waiting for the disk at each edit would make a drag stutter, so that is done once a second. */
void trp_journal_sync_if_due(TrpEditor *editor);

/* Whether it holds every unsaved edit. */
bool trp_journal_is_complete(const TrpEditor *editor);
/* {recovered, failure, notice} */
json_t *trp_journal_json(const TrpEditor *editor);

#endif
