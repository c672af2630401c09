/* Writing an edited document in the form of the text that it was read from. */
#ifndef TRP_REMOTE_TEXT_MERGE_H
#define TRP_REMOTE_TEXT_MERGE_H

#include <troupe/document.h>

/* `edited` was parsed from `original`, and its elements still have their positions there. Adds text
 * in which all that was not edited has the same bytes, and the rest follows the original's
 * encoding, line ends and indentation. False with an error. */
bool trp_text_merge(const TrpBuffer *original, const TrpDocument *edited, TrpBuffer *result);

#endif
