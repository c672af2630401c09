/* The stamp: a comment at the top of an imported file, with the checksum of all that follows. It
 * tells an import whether replacing the file would lose someone's work.
 *
 * A merge of two imports that has conflicts gets two checksums, one for each side of the markers.
 * None of these calls report a lack of memory. */
#ifndef TRP_MERGE_STAMP_H
#define TRP_MERGE_STAMP_H

#include <troupe/document.h>

typedef enum TrpStampState {
    TRP_STAMP_FITS,
    TRP_STAMP_BROKEN, /* or missing */
    TRP_STAMP_OUT_OF_MEMORY
} TrpStampState;

bool trp_is_stamp(const TrpElement *element);

/* As trp_document_write, under a stamp. */
bool trp_stamp_write(const TrpDocument *document, TrpBuffer *text);

/* Gives a document that starts with a stamp one that fits it as it is now. A failure sets `failed`.
 */
void trp_stamp_replace(TrpDocument *document);
/* Whether the element is the stamp that trp_stamp_write gives that document, and no other. */
bool trp_stamp_is_of(const TrpElement *element, const TrpDocument *document);

TrpStampState trp_stamp_check(const TrpDocument *document);
/* The same for a file's bytes. If they hold conflicts, the stamp must fit both sides. */
TrpStampState trp_stamp_check_text(const TrpBuffer *bytes, const TrpAllocator *allocator);

/* Makes the stamp fit the text that a merge wrote from `start` on. False when memory runs out. */
bool trp_stamp_renew(TrpBuffer *text, size_t start, const TrpFileOptions *options);

#endif
