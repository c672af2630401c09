/* A scene cut down to a focus. Baking that gives the objects in focus what they would get in the
 * whole scene, at the cost of those few.
 *
 * The scene's own document can be folded to match: each run of siblings that is out of focus gives
 * way to one empty comment. Code that edits a whole document can then edit it in place. */
#ifndef TRP_REMOTE_SPLICE_EXCERPT_H
#define TRP_REMOTE_SPLICE_EXCERPT_H

#include "remote/splice/focus.h"

typedef struct TrpFold {
    TrpElement *holder, *first, *last;
    TrpElement stand_in;
} TrpFold;

typedef struct TrpExcerpt {
    const TrpFocus *focus;
    TRP_ARRAY(TrpFold) folds;
    TRP_ARRAY(TrpElement *) tree; /* the scene's declarations and edits in it, in their order */
    TrpBaked *baked;
} TrpExcerpt;

/* Of a complete focus. False with an error. Free it even then. */
bool trp_excerpt_bake(TrpExcerpt *excerpt, const TrpFocus *focus);
void trp_excerpt_free(TrpExcerpt *excerpt);

void trp_excerpt_fold(TrpExcerpt *excerpt);
/* False if an edit has taken a fold from its holder. The edit must then be taken back. */
bool trp_excerpt_unfold(TrpExcerpt *excerpt);

#endif
