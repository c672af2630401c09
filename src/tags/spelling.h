/* What a tag's name may hold, and when two spellings are the same name. */
#ifndef TRP_TAGS_SPELLING_H
#define TRP_TAGS_SPELLING_H

#include <troupe/tags.h>

/* A name with its case folded away, and where each part ends in it and in the original. */
typedef struct TrpFoldedName {
    char text[TRP_MAX_TAG_LENGTH * 3 / 2 + 4]; /* folding turns a few 2-byte letters into 3 */
    uint32_t parts;
    uint16_t end[TRP_MAX_TAG_PARTS], original_end[TRP_MAX_TAG_PARTS];
} TrpFoldedName;

/* False for a name that no tag can have; the cause goes to `log`, unless that is NULL. */
bool trp_fold_tag_name(const char *name, TrpFoldedName *folded, const TrpLog *log,
                       TrpLocation location);

/* Unicode's simple case folding, the same in every locale. */
uint32_t trp_fold_case(uint32_t code_point);

#endif
