/* Matching what is typed in the palette against a node's title, and against the words that Unreal
 * and C have for it. */
#ifndef TRP_REMOTE_NODE_SEARCH_H
#define TRP_REMOTE_NODE_SEARCH_H

#include <troupe/graph.h>

/* The best comes first. */
typedef enum TrpMatch {
    TRP_IS_TITLE,
    TRP_IS_SYNONYM,
    TRP_STARTS_TITLE,
    TRP_STARTS_SYNONYM,
    TRP_IN_TITLE,
    TRP_IN_SYNONYM,
    TRP_NO_MATCH
} TrpMatch;

enum { TRP_MOST_SYNONYM_ROWS = 192 };

typedef struct TrpNodeSearch {
    const char *text;
    /* The rows of the table of synonyms that match, found once for all the nodes. */
    struct {
        const char *node;
        TrpMatch match;
    } rows[TRP_MOST_SYNONYM_ROWS];
    size_t row_count;
} TrpNodeSearch;

/* It borrows `text`. Letter case, spaces and underscores make no difference. */
void trp_node_search_start(TrpNodeSearch *search, const char *text);
TrpMatch trp_node_search_match(const TrpNodeSearch *search, const TrpNodeView *node,
                               const char *title);

#endif
