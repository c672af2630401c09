/* Plain and counted containers of tags. */
#include "tags/dictionary.h"

/* Up to this many wanted tags, searching for each beats clearing a TagSet. */
enum { FEW_WANTED = 32 };

/* A bit for each possible tag, which keeps work on two large containers linear. */
typedef struct TagSet {
    uint64_t words[(UINT16_MAX + 1) / 64];
} TagSet;

static bool set_has(const TagSet *set, TrpTag tag) {
    return set->words[(uint16_t)tag.id / 64] >> tag.id % 64 & 1;
}

/* False if the tag is null or in the set already. */
static bool set_add(TagSet *set, TrpTag tag) {
    if (!tag.id || set_has(set, tag)) {
        return false;
    }
    set->words[(uint16_t)tag.id / 64] |= (uint64_t)1 << tag.id % 64;
    return true;
}

/* Here and below, a NULL dictionary means exact matching: parents are ignored. */
static TrpTag parent_of(const TrpTagDictionary *dictionary, TrpTag tag) {
    return dictionary ? trp_tag_parent(dictionary, tag) : (TrpTag){0};
}

static void set_fill(TagSet *set, const TrpTagDictionary *dictionary, const TrpTags *tags) {
    *set = (TagSet){0};
    for (uint32_t i = 0; i < tags->count; i++) {
        for (TrpTag tag = tags->items[i]; set_add(set, tag);) {
            tag = parent_of(dictionary, tag);
        }
    }
}

/* Gives `tags->count` if the tag is absent. A block has no early exit, so that the compiler can
 * compare all of it at once. */
static uint32_t index_of(const TrpTags *tags, TrpTag tag) {
    enum { BLOCK = 32 };
    uint32_t index = 0;
    for (; tags->count - index >= BLOCK; index += BLOCK) {
        const TrpTag *block = tags->items + index;
        unsigned found = 0;
        for (size_t i = 0; i < BLOCK; i++) {
            found += block[i].id == tag.id;
        }
        if (found) {
            break;
        }
    }
    while (index < tags->count && tags->items[index].id != tag.id) {
        index++;
    }
    return index;
}

bool trp_tags_add(const TrpAllocator *allocator, TrpTags *tags, TrpTag tag) {
    return !tag.id || index_of(tags, tag) < tags->count || trp_list_push(allocator, tags, tag);
}

bool trp_tags_add_all(const TrpAllocator *allocator, TrpTags *tags, const TrpTags *others) {
    TagSet held;
    set_fill(&held, NULL, tags);
    uint32_t old_count = tags->count;
    for (uint32_t i = 0; i < others->count; i++) {
        if (set_add(&held, others->items[i]) && !trp_list_push(allocator, tags, others->items[i])) {
            tags->count = old_count;
            return false;
        }
    }
    return true;
}

bool trp_tags_remove(TrpTags *tags, TrpTag tag) {
    uint32_t index = index_of(tags, tag);
    if (index == tags->count) {
        return false;
    }
    trp_list_remove(tags, index);
    return true;
}

/* Keeps the tags that match one of the patterns or, if `matching` is false, those that do not. */
static void keep(const TrpTagDictionary *dictionary, TrpTags *tags, const TrpTags *patterns,
                 bool matching) {
    TagSet set;
    set_fill(&set, NULL, patterns);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tags->count; i++) {
        TrpTag match = tags->items[i];
        while (match.id && !set_has(&set, match)) {
            match = parent_of(dictionary, match);
        }
        if ((match.id != 0) == matching) {
            tags->items[kept++] = tags->items[i];
        }
    }
    tags->count = kept;
}

void trp_tags_remove_all(TrpTags *tags, const TrpTags *others) {
    keep(NULL, tags, others, false);
}

void trp_tags_filter(const TrpTagDictionary *dictionary, TrpTags *tags, const TrpTags *patterns) {
    keep(dictionary, tags, patterns, true);
}

void trp_tags_filter_exact(TrpTags *tags, const TrpTags *patterns) {
    keep(NULL, tags, patterns, true);
}

void trp_tags_free(const TrpAllocator *allocator, TrpTags *tags) {
    trp_list_free(allocator, tags);
}

static bool has_many(const TrpTagDictionary *dictionary, const TrpTags *tags, const TrpTags *wanted,
                     bool all) {
    TagSet set;
    set_fill(&set, dictionary, tags);
    uint32_t held = 0;
    for (uint32_t i = 0; i < wanted->count; i++) {
        held += set_has(&set, wanted->items[i]);
    }
    return all ? held == wanted->count : held != 0;
}

static inline bool has(const TrpTagDictionary *dictionary, const TrpTags *tags,
                       const TrpTags *wanted, bool all) {
    if (TRP_UNLIKELY(wanted->count > FEW_WANTED)) {
        return has_many(dictionary, tags, wanted, all);
    }
    uint64_t held = 0; /* a bit for each of `wanted` */
    for (size_t first = 0; dictionary && first < tags->count; first += 8) {
        size_t left = tags->count - first;
        TrpTagBlock_ block = trp_tag_block_(tags->items + first, left < 8 ? left : 8);
        for (uint32_t i = 0; i < wanted->count; i++) {
            held |= (uint64_t)trp_tag_block_has_(dictionary, block, wanted->items[i]) << i;
        }
    }
    for (uint32_t i = 0; !dictionary && i < wanted->count; i++) {
        held |= (uint64_t)trp_tags_has_exact(tags, wanted->items[i]) << i;
    }
    return all ? held + 1 == (uint64_t)1 << wanted->count : held != 0;
}

bool trp_tags_has_any(const TrpTagDictionary *dictionary, const TrpTags *tags,
                      const TrpTags *wanted) {
    return has(dictionary, tags, wanted, false);
}

bool trp_tags_has_all(const TrpTagDictionary *dictionary, const TrpTags *tags,
                      const TrpTags *wanted) {
    return has(dictionary, tags, wanted, true);
}

bool trp_tags_has_any_exact(const TrpTags *tags, const TrpTags *wanted) {
    return has(NULL, tags, wanted, false);
}

bool trp_tags_has_all_exact(const TrpTags *tags, const TrpTags *wanted) {
    return has(NULL, tags, wanted, true);
}

bool trp_counted_tags_add(const TrpAllocator *allocator, TrpCountedTags *counted, TrpTag tag) {
    uint32_t index = index_of(&counted->tags, tag);
    if (index < counted->tags.count) {
        bool has_room = counted->counts.items[index] < UINT32_MAX;
        counted->counts.items[index] += has_room;
        return has_room;
    }
    return !tag.id || (trp_list_reserve(allocator, &counted->counts, (size_t)index + 1) &&
                       trp_list_push(allocator, &counted->tags, tag) &&
                       trp_list_push(allocator, &counted->counts, 1));
}

bool trp_counted_tags_remove(TrpCountedTags *counted, TrpTag tag) {
    uint32_t index = index_of(&counted->tags, tag);
    if (index == counted->tags.count) {
        return false;
    }
    if (--counted->counts.items[index] == 0) {
        trp_list_remove(&counted->tags, index);
        trp_list_remove(&counted->counts, index);
    }
    return true;
}

uint64_t trp_counted_tags_count(const TrpTagDictionary *dictionary, const TrpCountedTags *counted,
                                TrpTag pattern) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < counted->tags.count; i++) {
        if (trp_tag_matches(dictionary, counted->tags.items[i], pattern)) {
            sum += counted->counts.items[i];
        }
    }
    return sum;
}

uint32_t trp_counted_tags_count_exact(const TrpCountedTags *counted, TrpTag tag) {
    uint32_t index = index_of(&counted->tags, tag);
    return index < counted->tags.count ? counted->counts.items[index] : 0;
}

void trp_counted_tags_free(const TrpAllocator *allocator, TrpCountedTags *counted) {
    trp_list_free(allocator, &counted->tags);
    trp_list_free(allocator, &counted->counts);
}
