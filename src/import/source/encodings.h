/* The ways in which sources write bytes as text. */
#ifndef TRP_IMPORT_SOURCE_ENCODINGS_H
#define TRP_IMPORT_SOURCE_ENCODINGS_H

#include <troupe/base.h>

/* Replaces the text with its bytes, and gives NULL; or gives the place in it that is not base64. */
const char *trp_base64_decode(TrpBuffer *text);

/* Adds the text from `at` to `end`, with each %XX as the byte that it stands for. */
void trp_url_decode(TrpBuffer *plain, const char *at, const char *end);

#endif
