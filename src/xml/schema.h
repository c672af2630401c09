/* The elements of Troupe's files, one row each. Parsing, warnings about unknown markup, the
 * canonical form, merging and the editor all work from these rows. */
#ifndef TRP_XML_SCHEMA_H
#define TRP_XML_SCHEMA_H

#include <troupe/document.h>

/* An attribute's rank is its index in its row. Those that have none are written last. */
enum { TRP_MOST_RANKED = 8, TRP_UNRANKED = TRP_MOST_RANKED };

typedef struct TrpWord {
    char text[11];
    uint8_t length;
} TrpWord;

typedef struct TrpElementSchema {
    TrpWord name;
    TrpWord attributes[TRP_MOST_RANKED]; /* in the order in which they are written */
    uint64_t parents;                    /* TRP_KIND_BIT of each kind that may hold it */
    /* More attributes, which stay in the order that the author gave them. A graph's local
     * variable takes none of them. */
    const char *options[6];
    const char *extension; /* of the files that it is the root of */
    uint8_t order; /* the editor adds it after siblings with a lower one; 0 is after them all */

    /* The attributes that tell it from its siblings in a merge. If none, its id or name does. */
    const char *key[3];
    bool merges_children; /* one by one; otherwise they are one value */
    bool is_ordered;      /* its position among its siblings has a meaning */
    bool has_value;       /* in `value`, `ref` or `hex`, or as children */
} TrpElementSchema;

#define TRP_KIND_BIT(kind) ((uint64_t)1 << (kind))
_Static_assert(TRP_XML_TOP < 64, "each kind of element needs a bit");

/* By kind. The rows from TRP_XML_OTHER on are empty. */
extern const TrpElementSchema trp_schema[TRP_XML_TOP + 1];

TRP_INLINE bool trp_may_hold(unsigned parent_kind, unsigned child_kind) {
    return (trp_schema[child_kind].parents & TRP_KIND_BIT(parent_kind)) != 0;
}

/* Words are so short that a call to strcmp would cost more than the comparison. */
TRP_INLINE bool trp_word_is(const TrpWord *word, const char *text) {
    for (const char *at = word->text; *at == *text; at++, text++) {
        if (!*at) {
            return true;
        }
    }
    return false;
}

/* TRP_XML_OTHER if no row has that name. */
TRP_INLINE TrpElementKind trp_kind_of_tag(const char *name) {
    unsigned kind = 0;
    while (kind < TRP_XML_OTHER && !trp_word_is(&trp_schema[kind].name, name)) {
        kind++;
    }
    return (TrpElementKind)kind;
}

#endif
