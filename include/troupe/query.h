/* A tag query as a value: the `query` type of files, graphs and saves.
 *
 *     TRP_PROPERTY_OF(Turret, targets, TrpQuery)
 *     <set name="targets" value="all(Enemy, none(Status.Stunned))"/>
 *
 * A registry compiles each distinct query once, and keeps it for as long as it lasts. So a value is
 * copied by assignment, and two are equal if their pointers are. */
#ifndef TROUPE_QUERY_H
#define TROUPE_QUERY_H

#include <troupe/reflect.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* Zeroed, it is empty: it asks for nothing, and so everything matches it. */
typedef struct TrpQuery {
    const TrpTagQuery *compiled;
} TrpQuery;
TRP_LIBRARY_TYPE(TrpQuery);

/* The query that a file writes as `text`. After a mistake or an unknown tag it reports an error,
 * and gives a query that nothing matches. */
#define trp_query(context, text) trp_query_(trp_registry(context), text)

/* Allocates nothing. For an actor, pass trp_actor_tags(actor). */
TRP_INLINE bool trp_query_matches(TrpQuery query, const TrpTags *tags) {
    return !query.compiled || trp_tag_query_matches(query.compiled, tags);
}

/* ==== What the macros above are made of ==== */

TRP_API TrpQuery trp_query_(TrpRegistry *registry, const char *text);

TRP_END_C

#endif
