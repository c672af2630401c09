/* The inside of a tag dictionary, for the files of this folder. */
#ifndef TRP_TAGS_DICTIONARY_H
#define TRP_TAGS_DICTIONARY_H

#include "base/names.h"
#include "base/report.h"
#include "tags/spelling.h"

/* A counter that goes up at each change to a dictionary. Everything records when it happened, or 0
 * for never, so rolling back undoes whatever is later than a given time. */
typedef uint64_t TrpTagTime;

typedef struct TrpTagEntry {
    TrpTag parent;
    uint32_t depth; /* 0 without a parent */
    uint32_t key;
    const char *name, *comment;
    TrpTagTime added, declared, commented;
} TrpTagEntry;

/* What a case-folded name stands for. The name's number in `folded_names` is called its key, and
 * indexes `meanings`. Key 0 stands for nothing. */
typedef struct TrpTagMeaning {
    TrpTag tag;
    uint32_t redirect; /* an index into `redirects` plus one, or 0 */
} TrpTagMeaning;

typedef struct TrpRedirectEntry {
    TrpTagRedirect names;
    TrpLocation location;
    uint32_t from, to; /* keys */
    uint32_t shortcut; /* `to` until checked; then the end of the chain, or 0 after a loop */
    TrpTagTime added, checked, visited;
} TrpRedirectEntry;

typedef struct TrpNativeEntry {
    const TrpNativeTag *native;
    TrpTagTime added;
} TrpNativeEntry;

/* ancestors[depth][id] is the tag's ancestor at that depth, which may be the tag itself, and
 * levels[id] is the table for the tag's own depth. So A matches B if levels[B][A] == B. */
struct TrpTagDictionary {
    TRP_ARRAY(const uint16_t *) levels; /* must come first: trp_tag_ancestors_ reads it */
    uint16_t *ancestors[TRP_MAX_TAG_PARTS];
    uint32_t ancestor_capacity[TRP_MAX_TAG_PARTS];
    TrpAllocator allocator;
    TrpLog log;
    TrpTagTime now;
    TrpNames folded_names, texts;
    TRP_ARRAY(TrpTagMeaning) meanings; /* by key */
    TRP_ARRAY(TrpTagEntry) entries;    /* by id; the first is the null tag's */
    TRP_ARRAY(TrpRedirectEntry) redirects;
    TRP_ARRAY(TrpNativeEntry) natives;
    TrpMap tag_by_native;
    TrpMap shared_queries; /* by the hash of their steps */
    uint32_t spare; /* how many more tags there is always room for; 0 while they are declared */
};

/* Keeps room for that many more tags of one or two parts. Declaring those moves nothing, so other
 * threads may read meanwhile. False, with an error, if memory runs out. */
bool trp_tag_dictionary_keep_room(TrpTagDictionary *dictionary, uint32_t spare);
/* The null tag's entry for a tag that this dictionary does not hold. */
const TrpTagEntry *trp_tag_entry(const TrpTagDictionary *dictionary, TrpTag tag);
/* The key of a name's first `parts` parts. Finding gives 0 for a name that was never added, and
 * adding gives 0 if memory runs out. */
uint32_t trp_tag_find_key(const TrpTagDictionary *dictionary, const TrpFoldedName *name,
                          uint32_t parts);
uint32_t trp_tag_add_key(TrpTagDictionary *dictionary, const TrpFoldedName *name, uint32_t parts);
/* The longest prefix of the name that is a tag, and its number of parts. Ignores redirects. */
TrpTag trp_tag_longest_known(const TrpTagDictionary *dictionary, const TrpFoldedName *name,
                             uint32_t *parts);
/* As trp_tag_require, for a caller with a log of its own. */
TrpTag trp_tag_require_in(const TrpTagDictionary *dictionary, const char *name,
                          const TrpDiagnosticContext *context);
/* A lasting copy, or NULL when memory runs out. */
const char *trp_tag_keep_text(TrpTagDictionary *dictionary, const char *text);

typedef struct TrpTagMark {
    uint64_t time;
} TrpTagMark;

TrpTagMark trp_tag_dictionary_mark(const TrpTagDictionary *dictionary);
/* Undoes every change since the mark, and cannot fail. Tags and queries that were made since then
 * must not be used again, except to destroy the queries. */
void trp_tag_dictionary_roll_back(TrpTagDictionary *dictionary, TrpTagMark mark);

/* The key at the end of a key's chain of redirects; 0 if the chain is a loop. */
uint32_t trp_tag_follow_redirects(const TrpTagDictionary *dictionary, uint32_t key);
void trp_tag_roll_back_redirects(TrpTagDictionary *dictionary, TrpTagTime time);

#endif
