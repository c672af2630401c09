/* A draft's edits in a form that the journal can write in time proportional to the edit.
 *
 * Before the first edit, the document's elements are numbered in file order, which parsing the
 * same basis gives again. New elements take the next numbers as they are met. An edit is then the
 * new state of each element that it touched:
 *
 *     [number, first child, next, layout, [attribute, value, ...], kind, name or text, line,
 * column]
 *
 * Number 0 is the top, and in a link means none. The last four are only for new elements. */
#ifndef TRP_REMOTE_ELEMENT_LOG_H
#define TRP_REMOTE_ELEMENT_LOG_H

#include "remote/workspace.h"

/* Call it before the draft's document is changed. False, with no report, if memory runs out. */
bool trp_element_log_start(TrpDraftFile *draft);
void trp_element_log_free(TrpDraftFile *draft);
/* Notes that the element has changed. */
void trp_element_log_touch(TrpDraftFile *draft, const TrpElement *element);
/* The states of the elements touched since the last call or, with `all`, ever. NULL if memory runs
 * out, and then the next call must ask for all. */
json_t *trp_element_log_take(TrpDraftFile *draft, bool all);

/* Adds the text of `basis` with the states, which may come from a damaged file, applied in order.
 * False if they make no document. */
bool trp_element_log_replay(const TrpBuffer *basis, const json_t *states,
                            const TrpFileOptions *options, TrpBuffer *text);

#endif
