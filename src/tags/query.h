/* The inside of a compiled tag query. */
#ifndef TRP_TAGS_QUERY_H
#define TRP_TAGS_QUERY_H

#include "tags/dictionary.h"

/* A query compiles to a chain of tests. Each looks for one tag in the container, and then jumps to
 * another test or to the result. */
typedef struct TrpQueryTest {
    TrpTag tag;
    bool exact;
    uint8_t term; /* one bit, shared by the tags directly inside one any() or none() */
    uint32_t if_held, if_missing;
} TrpQueryTest;

/* Any query can be answered by running its tests. A term is a tag, or all the tags directly inside
 * one any() or none(). With at most eight terms there is a quicker way, without branches: OR
 * together `terms_by_tag` for the container's tags, and look that up in `verdict_by_terms`. */
struct TrpTagQuery {
    const TrpTagDictionary *dictionary;
    TRP_ARRAY(uint8_t) terms_by_tag; /* covers the tags that existed when it was compiled */
    bool verdict_by_terms[UINT8_MAX + 1];
    uint32_t first_test;
    TRP_ARRAY(TrpQueryTest) tests;
    TRP_ARRAY(TrpQueryStep) steps; /* an END holds the kind of its group as its tag's id */
};

TRP_INLINE bool trp_step_names_tag(TrpQueryStepKind kind) {
    return kind == TRP_STEP_HAS || kind == TRP_STEP_EXACT;
}

/* As trp_tag_query_parse, but the dictionary owns the query, and has only one for any steps. This
 * changes the dictionary, in no way that disturbs a thread which only reads it. */
const TrpTagQuery *trp_tag_query_share(TrpTagDictionary *dictionary, const char *text,
                                       const TrpLog *log, TrpLocation location);
/* After tags were taken out of the dictionary, whose ids other tags may get. */
void trp_shared_queries_roll_back(TrpTagDictionary *dictionary);
void trp_shared_queries_free(TrpTagDictionary *dictionary);

#endif
