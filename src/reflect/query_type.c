/* The `query` type. A value points to one of the tag dictionary's shared queries. */
#include "reflect/type_rows.h"
#include "tags/query.h"

TRP_VALUE_INFO_(TrpQuery, TRP_TYPE_OPAQUE, NULL);

static void write_query(const TrpWrite *write, const void *value) {
    const TrpTagQuery *compiled = ((const TrpQuery *)value)->compiled;
    if (compiled) {
        trp_tag_query_write(compiled, write->text);
    }
}

/* An unknown tag is an error. To go on without it would change what the query lets through. */
static TrpParsed parse_query(const TrpParse *parse, void *value) {
    TrpQuery query = {0};
    bool is_empty = !*trp_skip_spaces(parse->text);
    if (!is_empty) {
        trp_registry_lock(parse->registry);
        query.compiled =
            trp_tag_query_share(parse->registry->tags, parse->text, parse->log, parse->location);
        trp_registry_unlock(parse->registry);
    }
    if (!is_empty && !query.compiled) {
        return TRP_PARSED_BAD;
    }
    *(TrpQuery *)value = query;
    return TRP_PARSED;
}

const TrpTypeOps trp_query_ops = {"query", TRP_HAS_TEXT_,
                                  "a query, such as all(Enemy, none(Status.Stunned))",
                                  .write = write_query, .parse = parse_query};

TrpQuery trp_query_(TrpRegistry *registry, const char *text) {
    TrpQuery query = {0};
    if (!trp_check_given(NULL, registry)) {
        return query;
    }
    TrpParse parse = {.log = &registry->log, .registry = registry, .text = text};
    if (!trp_check_given(&registry->log, text) || parse_query(&parse, &query) != TRP_PARSED) {
        parse.text = "any()";
        parse_query(&parse, &query);
    }
    return query;
}
