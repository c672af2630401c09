/* Reads and writes the text form of tag queries. */
#include "base/names.h"
#include "tags/query.h"

#include <string.h>

#define SPACES " \t\r\n"
#define PUNCTUATION "(),\"'"

static const char *const keywords[] = {[TRP_STEP_EXACT] = "exact",
                                       [TRP_STEP_ANY] = "any",
                                       [TRP_STEP_ALL] = "all",
                                       [TRP_STEP_NONE] = "none"};

typedef struct Parser {
    const TrpTagDictionary *dictionary;
    const TrpLog *log;
    TrpLocation location;
    const char *text, *at;
    TrpBuffer word;
    size_t depth;
    TRP_ARRAY(TrpQueryStep) steps;
} Parser;

static bool expected(const Parser *parser, const char *what) {
    return trp_error(parser->log, TRP_BAD_QUERY, parser->location,
                     "the tag query needs %s at position %lu of '%s'", what,
                     (unsigned long)(parser->at - parser->text) + 1, parser->text);
}

/* Skips spaces, and then `character` if it is next. */
static bool take(Parser *parser, char character) {
    parser->at += strspn(parser->at, SPACES);
    bool next = *parser->at == character;
    parser->at += next && character;
    return next;
}

static bool add_step(Parser *parser, TrpQueryStepKind kind, TrpTag tag) {
    TrpQueryStep step = {kind, tag};
    return trp_list_push(&parser->dictionary->allocator, &parser->steps, step) ||
           trp_out_of_memory(parser->log);
}

/* Reads quoted text, or else all up to the next punctuation, into `word`. */
static bool read_word(Parser *parser) {
    const char *quote = take(parser, '"') ? "\"" : take(parser, '\'') ? "'" : NULL;
    const char *start = parser->at;
    size_t length = strcspn(start, quote ? quote : PUNCTUATION);
    parser->at += length;
    if (quote && !take(parser, *quote)) {
        return expected(parser, "a closing quote");
    }
    while (length && strchr(SPACES, start[length - 1])) {
        length--;
    }
    if (!length) {
        return expected(parser, "a tag, any(...), all(...) or none(...)");
    }
    trp_buffer_truncate(&parser->word, 0);
    trp_buffer_append(&parser->word, start, length);
    return !parser->word.failed || trp_out_of_memory(parser->log);
}

static bool add_tag(Parser *parser, TrpQueryStepKind kind) {
    TrpTag tag = trp_tag_require_in(parser->dictionary, parser->word.data,
                                    TRP_AS_ERROR(parser->log, parser->location));
    return tag.id && add_step(parser, kind, tag);
}

/* TRP_STEP_HAS if the word is no keyword. */
static TrpQueryStepKind keyword_kind(TrpBuffer *word) {
    for (char *at = word->data; *at; at++) {
        *at = (char)trp_lower_case(*at);
    }
    for (size_t kind = TRP_STEP_EXACT; kind < TRP_COUNT(keywords); kind++) {
        if (strcmp(word->data, keywords[kind]) == 0) {
            return (TrpQueryStepKind)kind;
        }
    }
    return TRP_STEP_HAS;
}

/* Reads a tag, an exact(tag) or the opening of a group. */
static bool read_step(Parser *parser) {
    if (!read_word(parser)) {
        return false;
    }
    if (!take(parser, '(')) {
        return add_tag(parser, TRP_STEP_HAS);
    }
    TrpQueryStepKind kind = keyword_kind(&parser->word);
    if (kind == TRP_STEP_HAS) {
        parser->at--;
        return expected(parser, "any, all, none, exact or quotes around the tag, for the '('");
    }
    if (kind == TRP_STEP_EXACT) {
        return read_word(parser) && add_tag(parser, kind) &&
               (take(parser, ')') || expected(parser, "')', since exact takes one tag,"));
    }
    parser->depth++;
    return add_step(parser, kind, (TrpTag){0});
}

static bool read_query(Parser *parser) {
    while (read_step(parser)) {
        while (parser->depth && take(parser, ')')) {
            parser->depth--;
            if (!add_step(parser, TRP_STEP_END, (TrpTag){0})) {
                return false;
            }
        }
        if (!parser->depth) {
            return take(parser, '\0') || expected(parser, "to end, or a group around it,");
        }
        TrpQueryStepKind last = parser->steps.items[parser->steps.count - 1].kind;
        bool after_member = trp_step_names_tag(last) || last == TRP_STEP_END;
        if (after_member && !take(parser, ',')) {
            return expected(parser, "',' or ')'");
        }
    }
    return false;
}

static Parser start_parser(const TrpTagDictionary *dictionary, const char *text, const TrpLog *log,
                           TrpLocation location) {
    return (Parser){dictionary, log, location, text, text, .word.allocator = dictionary->allocator};
}

static void free_parser(Parser *parser) {
    trp_buffer_free(&parser->word);
    trp_list_free(&parser->dictionary->allocator, &parser->steps);
}

TrpTagQuery *trp_tag_query_parse(const TrpTagDictionary *dictionary, const char *text,
                                 TrpLocation location) {
    if (!trp_check_given(NULL, dictionary)) {
        return NULL;
    }
    Parser parser = start_parser(dictionary, text ? text : "", &dictionary->log, location);
    TrpTagQuery *query = NULL;
    if (read_query(&parser)) {
        query = trp_tag_query_create(dictionary, parser.steps.items, parser.steps.count);
    }
    free_parser(&parser);
    return query;
}

const TrpTagQuery *trp_tag_query_share(TrpTagDictionary *dictionary, const char *text,
                                       const TrpLog *log, TrpLocation location) {
    Parser parser = start_parser(dictionary, text, log, location);
    TrpMapEntry *entry = NULL;
    if (read_query(&parser)) {
        uint64_t key = trp_hash(parser.steps.items, parser.steps.count * sizeof(TrpQueryStep), 0);
        entry = trp_map_add(&dictionary->allocator, &dictionary->shared_queries, key);
        if ((entry || trp_out_of_memory(log)) && !entry->pointer) {
            entry->pointer =
                trp_tag_query_create(dictionary, parser.steps.items, parser.steps.count);
        }
    }
    free_parser(&parser);
    return entry ? entry->pointer : NULL;
}

void trp_tag_query_write(const TrpTagQuery *query, TrpBuffer *text) {
    if (!trp_check_given(NULL, query) || !trp_check_given(&query->dictionary->log, text)) {
        return;
    }
    bool after_member = false;
    for (uint32_t i = 0; i < query->steps.count; i++) {
        const TrpQueryStep *step = &query->steps.items[i];
        if (after_member && step->kind != TRP_STEP_END) {
            trp_buffer_append_text(text, ", ");
        }
        if (step->kind != TRP_STEP_HAS && step->kind != TRP_STEP_END) {
            trp_buffer_format(text, "%s(", keywords[step->kind]);
        }
        if (trp_step_names_tag(step->kind)) {
            const char *name = trp_tag_name(query->dictionary, step->tag);
            trp_buffer_format(text, strpbrk(name, PUNCTUATION) ? "\"%s\"" : "%s", name);
        }
        if (step->kind == TRP_STEP_EXACT || step->kind == TRP_STEP_END) {
            trp_buffer_append_text(text, ")");
        }
        after_member = trp_step_names_tag(step->kind) || step->kind == TRP_STEP_END;
    }
}
