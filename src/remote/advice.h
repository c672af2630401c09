/* The library's messages tell the author of a file what to write there. A designer does not see the
 * file, so in the editor they say what to do on the page. */
#ifndef TRP_REMOTE_ADVICE_H
#define TRP_REMOTE_ADVICE_H

#include <jansson.h>
#include <troupe/base.h>

/* The diagnostic's message as a new JSON string. */
json_t *trp_message_for_designer(const TrpDiagnostic *diagnostic);

#endif
