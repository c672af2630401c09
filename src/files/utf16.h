/* Decoding UTF-16, with the platform's own call. */
#ifndef TRP_FILES_UTF16_H
#define TRP_FILES_UTF16_H

#include <troupe/base.h>

/* Whether it starts with a byte-order mark of UTF-16. */
bool trp_is_utf16(const TrpBuffer *bytes);

/* Converts text that starts with such a mark, and the mark too. False leaves the bytes as they
 * were: either the text is broken, or memory ran out and `failed` is set. It does not report. */
bool trp_utf16_to_utf8(TrpBuffer *text);

#endif
