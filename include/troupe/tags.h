/* Gameplay tags: dotted names such as Status.Burning, held as small integers, with containers and
 * queries over them. Calls that take everything as const may run on several threads at once. */
#ifndef TROUPE_TAGS_H
#define TROUPE_TAGS_H

#include <troupe/base.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* Zero is the null tag. A tag means something only in its own dictionary: files hold names. */
typedef struct TrpTag {
    uint32_t id;
} TrpTag;

typedef struct TrpTagDictionary TrpTagDictionary;

enum { TRP_MAX_TAG_LENGTH = 1023 /* bytes */, TRP_MAX_TAG_PARTS = 64 };

/* ---- The dictionary. Every string that it gives lasts as long as it does. ---- */

TRP_API TrpTagDictionary *trp_tag_dictionary_create(TrpAllocator allocator, TrpLog log);
TRP_API void trp_tag_dictionary_destroy(TrpTagDictionary *dictionary);

/* Declares a tag and implies its parents; on failure, reports it, changes nothing and gives the
 * null tag. A name is UTF-8 without empty parts, spaces around a part, quotes, commas or control
 * characters. Case is ignored in every script. Declaring again is harmless: the first spelling
 * and the first comment are kept. `comment` may be NULL. */
TRP_API TrpTag trp_tag_declare(TrpTagDictionary *dictionary, const char *name, const char *comment,
                               TrpLocation location);
/* The declared or implied tag, after redirects; else quietly the null tag. */
TRP_API TrpTag trp_tag_find(const TrpTagDictionary *dictionary, const char *name);
/* The same, but reports TRP_UNKNOWN_TAG, with a suggestion. */
TRP_API TrpTag trp_tag_require(const TrpTagDictionary *dictionary, const char *name,
                               TrpSeverity severity, TrpLocation location);

/* Empty for the null tag; never NULL. */
TRP_API const char *trp_tag_name(const TrpTagDictionary *dictionary, TrpTag tag);
TRP_API const char *trp_tag_comment(const TrpTagDictionary *dictionary, TrpTag tag);
/* False for a tag that is only implied by its descendants. */
TRP_API bool trp_tag_is_explicit(const TrpTagDictionary *dictionary, TrpTag tag);
/* A.B for A.B.C; the null tag for A. */
TRP_API TrpTag trp_tag_parent(const TrpTagDictionary *dictionary, TrpTag tag);

/* Lists every tag, implied ones too, in order of arrival; so parents come first. */
TRP_API uint32_t trp_tag_count(const TrpTagDictionary *dictionary);
TRP_API TrpTag trp_tag_at(const TrpTagDictionary *dictionary, uint32_t index);

/* ---- Redirects ---- */

typedef struct TrpTagRedirect {
    const char *from, *to;
} TrpTagRedirect;

/* Makes the name `from` find what `to` finds; names under `from` need redirects of their own.
 * `to` may be declared or redirected later. A second, different target is an error. */
TRP_API bool trp_tag_redirect(TrpTagDictionary *dictionary, const char *from, const char *to,
                              TrpLocation location);
/* Call once all tags and redirects are in. Of the redirects added since the last call, a loop is
 * an error (TRP_CYCLE); an undeclared target, or a source that is still declared, is a warning. */
TRP_API bool trp_tag_check_redirects(TrpTagDictionary *dictionary);
TRP_API uint32_t trp_tag_redirect_count(const TrpTagDictionary *dictionary);
/* As it was written. Both names are NULL past the end. */
TRP_API TrpTagRedirect trp_tag_redirect_at(const TrpTagDictionary *dictionary, uint32_t index);

/* ---- Native tags: declared in C, and found by the address of their descriptor ---- */

typedef struct TrpNativeTag {
    const char *name, *comment;
} TrpNativeTag;

/* In a header: `TRP_DECLARE_TAG(Status_Alive);`
 * In a C file: `TRP_DEFINE_TAG(Status_Alive, "Status.Alive", "Has health left");` */
#define TRP_DECLARE_TAG(symbol) TRP_EXTERN_ const TrpNativeTag symbol
#define TRP_EXPORTED_TAG(api, symbol) TRP_EXTERN_ api const TrpNativeTag symbol /* from a DLL */
#define TRP_DEFINE_TAG(symbol, name, comment) const TrpNativeTag symbol = {name, comment}

/* The descriptor must outlive the dictionary. */
TRP_API TrpTag trp_tag_declare_native(TrpTagDictionary *dictionary, const TrpNativeTag *native);
/* Constant time. If it was never declared: TRP_NOT_REGISTERED and the null tag. */
TRP_API TrpTag trp_tag_of_native(const TrpTagDictionary *dictionary, const TrpNativeTag *native);

/* ---- Matching: constant time ---- */

/* Private. Each depth has a table, from a tag's id to that of its ancestor there. A dictionary
 * starts with a list that gives every tag the table of its own depth. */
TRP_INLINE const uint16_t *trp_tag_ancestors_(const TrpTagDictionary *dictionary, TrpTag level) {
    return (*(const uint16_t **const *)(const void *)dictionary)[level.id];
}

/* Whether `tag` is `pattern` or under it: A.B matches A. The null tag matches nothing. */
TRP_INLINE bool trp_tag_matches(const TrpTagDictionary *dictionary, TrpTag tag, TrpTag pattern) {
    return trp_tag_ancestors_(dictionary, pattern)[tag.id] == pattern.id;
}

TRP_INLINE bool trp_tag_matches_exact(TrpTag tag, TrpTag pattern) {
    return tag.id == pattern.id && tag.id != 0;
}

/* ---- Containers ---- */

/* The explicit tags, in the order added, each once. Zeroed, it is empty. Give every call on one
 * container the same allocator; those that can grow it give false when memory runs out, and then
 * change nothing and report nothing. */
typedef TRP_ARRAY(TrpTag) TrpTags;

/* Adding the null tag, or one that is there already, does nothing. */
TRP_API bool trp_tags_add(const TrpAllocator *allocator, TrpTags *tags, TrpTag tag);
/* The union, in linear time. `others` may repeat itself. */
TRP_API bool trp_tags_add_all(const TrpAllocator *allocator, TrpTags *tags, const TrpTags *others);
/* Removes exactly this tag, and says whether it was there. */
TRP_API bool trp_tags_remove(TrpTags *tags, TrpTag tag);
TRP_API void trp_tags_remove_all(TrpTags *tags, const TrpTags *others);
/* Keeps only the tags that match one of `patterns`. */
TRP_API void trp_tags_filter(const TrpTagDictionary *dictionary, TrpTags *tags,
                             const TrpTags *patterns);
TRP_API void trp_tags_filter_exact(TrpTags *tags, const TrpTags *patterns);
TRP_API void trp_tags_free(const TrpAllocator *allocator, TrpTags *tags);

/* Private. Containers are searched eight tags at a time, with some repeated to fill up and no early
 * exit, since a mispredicted branch costs more than the spare comparisons. */
typedef struct TrpTagBlock_ {
    const TrpTag *halves[2];
    size_t offsets[4];
} TrpTagBlock_;

#if defined(__GNUC__)
#define TRP_UNROLL_BLOCK_ _Pragma("GCC unroll 8")
#else
#define TRP_UNROLL_BLOCK_
#endif

/* Of one to eight tags: four from each half, which may overlap. */
TRP_INLINE TrpTagBlock_ trp_tag_block_(const TrpTag *tags, size_t count) {
    size_t quarter = (count + 1) / 4, eighth = (count + 3) / 8;
    TrpTagBlock_ block = {{tags, tags + count / 2}, {0, eighth, quarter, quarter + eighth}};
    return block;
}

TRP_INLINE uint32_t trp_tag_block_id_(const TrpTagBlock_ *block, size_t i) {
    return block->halves[i / 4][block->offsets[i % 4]].id;
}

TRP_INLINE bool trp_tag_block_has_(const TrpTagDictionary *dictionary, TrpTagBlock_ block,
                                   TrpTag wanted) {
    const uint16_t *ancestors = trp_tag_ancestors_(dictionary, wanted);
    bool found = false;
    TRP_UNROLL_BLOCK_
    for (size_t i = 0; i < 8; i++) {
        found |= ancestors[trp_tag_block_id_(&block, i)] == (uint16_t)wanted.id;
    }
    return found;
}

/* Any of nothing is false; all of nothing is true. */
TRP_API bool trp_tags_has_any(const TrpTagDictionary *dictionary, const TrpTags *tags,
                              const TrpTags *wanted);
TRP_API bool trp_tags_has_all(const TrpTagDictionary *dictionary, const TrpTags *tags,
                              const TrpTags *wanted);
TRP_API bool trp_tags_has_any_exact(const TrpTags *tags, const TrpTags *wanted);
TRP_API bool trp_tags_has_all_exact(const TrpTags *tags, const TrpTags *wanted);

/* A container's own tags stand for their parents too: {A.B} has A, but {A} does not have A.B. */
TRP_INLINE bool trp_tags_has(const TrpTagDictionary *dictionary, const TrpTags *tags,
                             TrpTag wanted) {
    if (tags->count > 8) {
        TrpTag only = wanted;
        TrpTags one = TRP_ZERO_;
        one.items = &only;
        one.count = 1;
        return trp_tags_has_any(dictionary, tags, &one);
    }
    return tags->count &&
           trp_tag_block_has_(dictionary, trp_tag_block_(tags->items, tags->count), wanted);
}

TRP_INLINE bool trp_tags_has_exact(const TrpTags *tags, TrpTag wanted) {
    unsigned found = 0;
    for (uint32_t i = 0; i < tags->count; i++) {
        found += trp_tag_matches_exact(tags->items[i], wanted);
    }
    return found != 0;
}

/* Holds a tag until it was removed as often as added. Pass `tags` to any call that only reads a
 * container. Zeroed, it is empty. */
typedef struct TrpCountedTags {
    TrpTags tags;
    TRP_ARRAY(uint32_t) counts; /* one for each of `tags` */
} TrpCountedTags;

/* Also false when the count is at UINT32_MAX. */
TRP_API bool trp_counted_tags_add(const TrpAllocator *allocator, TrpCountedTags *counted,
                                  TrpTag tag);
/* Takes one away, and says whether there was one. */
TRP_API bool trp_counted_tags_remove(TrpCountedTags *counted, TrpTag tag);
/* The sum over `pattern` and the tags under it. */
TRP_API uint64_t trp_counted_tags_count(const TrpTagDictionary *dictionary,
                                        const TrpCountedTags *counted, TrpTag pattern);
TRP_API uint32_t trp_counted_tags_count_exact(const TrpCountedTags *counted, TrpTag tag);
TRP_API void trp_counted_tags_free(const TrpAllocator *allocator, TrpCountedTags *counted);

/* ---- Queries ---- */

/* A condition on a container, compiled once. Destroy it before its dictionary. */
typedef struct TrpTagQuery TrpTagQuery;

typedef enum TrpQueryStepKind {
    TRP_STEP_HAS,
    TRP_STEP_EXACT,
    TRP_STEP_ANY, /* these three open a group, which TRP_STEP_END closes */
    TRP_STEP_ALL,
    TRP_STEP_NONE,
    TRP_STEP_END
} TrpQueryStepKind;

typedef struct TrpQueryStep {
    TrpQueryStepKind kind;
    TrpTag tag;
} TrpQueryStep;

/* TrpQueryStep steps[] = {TRP_QUERY_ALL(TRP_QUERY_HAS(a), TRP_QUERY_NONE(TRP_QUERY_HAS(b)))}; */
/* clang-format off */
#define TRP_QUERY_HAS(tag) {TRP_STEP_HAS, tag}
#define TRP_QUERY_EXACT(tag) {TRP_STEP_EXACT, tag}
#define TRP_QUERY_ANY(...) {TRP_STEP_ANY, {0}}, __VA_ARGS__, {TRP_STEP_END, {0}}
#define TRP_QUERY_ALL(...) {TRP_STEP_ALL, {0}}, __VA_ARGS__, {TRP_STEP_END, {0}}
#define TRP_QUERY_NONE(...) {TRP_STEP_NONE, {0}}, __VA_ARGS__, {TRP_STEP_END, {0}}
/* clang-format on */

/* The steps must make one tag or one group, and name no null tag. NULL after an error. */
TRP_API TrpTagQuery *trp_tag_query_create(const TrpTagDictionary *dictionary,
                                          const TrpQueryStep *steps, size_t count);
/* Reads `all(Enemy, any(Status.Burning, exact(Status)), none("Immune (fire)"))`. An unknown tag
 * is an error. `location` is that of the text. NULL after an error. */
TRP_API TrpTagQuery *trp_tag_query_parse(const TrpTagDictionary *dictionary, const char *text,
                                         TrpLocation location);
TRP_API void trp_tag_query_destroy(TrpTagQuery *query);
/* Allocates nothing. A NULL query matches nothing. */
TRP_API bool trp_tag_query_matches(const TrpTagQuery *query, const TrpTags *tags);
/* Appends the text that trp_tag_query_parse reads. */
TRP_API void trp_tag_query_write(const TrpTagQuery *query, TrpBuffer *text);

TRP_END_C

#endif
