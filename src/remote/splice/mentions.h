/* Which elements of a scene name each of its ids, so that an edit need not search the whole file.
 * The index is made when it is first asked, and lasts as long as the stage. */
#ifndef TRP_REMOTE_SPLICE_MENTIONS_H
#define TRP_REMOTE_SPLICE_MENTIONS_H

#include "remote/stage.h"

typedef struct TrpMention {
    TrpElement *element;
    const struct TrpMention *next;
} TrpMention;

/* Makes the index now, if there is none. */
void trp_mentions_prepare(TrpStage *stage);
/* Call it for each element that is added to the document or given an address. */
void trp_mentions_note(TrpStage *stage, TrpElement *within);
/* Goes through the elements in the document that name the declaration's id, from `after` NULL. */
const TrpMention *trp_mention_next(TrpStage *stage, const TrpElement *declaration,
                                   const TrpMention *after);
/* Whether an <override> or a <remove> outside the declaration names it or one of its parts, as its
 * target or as a new parent. */
bool trp_is_edited_from_outside(TrpStage *stage, const TrpElement *declaration);
bool trp_is_in_document(const TrpStage *stage, const TrpElement *element);

#endif
