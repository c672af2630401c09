/* Declaring, listing and rolling back tags. */
#include "tags/dictionary.h"

#include "tags/query.h"

#include <string.h>

enum { NO_ANCESTOR = 0xFFFF };
_Static_assert((int)TRP_MAX_TAGS < (int)NO_ANCESTOR, "a tag's id must fit in 16 bits");

static bool grow_table(TrpTagDictionary *dictionary, uint32_t depth) {
    uint32_t old = dictionary->ancestor_capacity[depth], capacity = dictionary->entries.capacity;
    uint16_t *table = trp_resize(&dictionary->allocator, dictionary->ancestors[depth],
                                 old * sizeof *table, capacity * sizeof *table);
    if (!table) {
        return false;
    }
    memset(table + old, 0xFF, (capacity - old) * sizeof *table);
    dictionary->ancestors[depth] = table;
    dictionary->ancestor_capacity[depth] = capacity;
    for (uint32_t id = 0; id < dictionary->entries.count; id++) {
        if (dictionary->entries.items[id].depth == depth) {
            dictionary->levels.items[id] = table;
        }
    }
    return true;
}

/* Makes room for one more entry, in every table that exists and in those down to `depth`. */
static bool reserve_entry(TrpTagDictionary *dictionary, uint32_t depth) {
    uint32_t count = dictionary->entries.count + 1 + dictionary->spare;
    depth = depth || !dictionary->spare ? depth : 1;
    bool done = trp_list_reserve(&dictionary->allocator, &dictionary->entries, count) &&
                trp_list_reserve(&dictionary->allocator, &dictionary->levels, count);
    for (uint32_t i = 0; done && i < TRP_MAX_TAG_PARTS && (i <= depth || dictionary->ancestors[i]);
         i++) {
        done = dictionary->ancestor_capacity[i] >= count || grow_table(dictionary, i);
    }
    return done;
}

static TrpTag add_entry(TrpTagDictionary *dictionary, TrpTagEntry entry) {
    TrpTag tag = {dictionary->entries.count};
    dictionary->entries.items[tag.id] = entry;
    dictionary->levels.items[tag.id] = dictionary->ancestors[entry.depth];
    for (uint32_t i = 0; tag.id && i < TRP_MAX_TAG_PARTS && dictionary->ancestors[i]; i++) {
        uint16_t *table = dictionary->ancestors[i];
        table[tag.id] = i == entry.depth ? (uint16_t)tag.id : table[entry.parent.id];
    }
    trp_publish(dictionary->entries.count, tag.id + 1);
    return tag;
}

static bool reserve_meaning(TrpTagDictionary *dictionary) {
    return trp_list_reserve(&dictionary->allocator, &dictionary->meanings,
                            (size_t)dictionary->meanings.count + 1 + dictionary->spare);
}

bool trp_tag_dictionary_keep_room(TrpTagDictionary *dictionary, uint32_t spare) {
    dictionary->spare = spare;
    return (reserve_entry(dictionary, 0) && reserve_meaning(dictionary)) ||
           trp_out_of_memory(&dictionary->log);
}

TrpTagDictionary *trp_tag_dictionary_create(TrpAllocator allocator, TrpLog log) {
    TrpTagDictionary *dictionary = trp_new(&allocator, TrpTagDictionary);
    if (dictionary) {
        dictionary->allocator = allocator;
        dictionary->log = log;
        dictionary->folded_names.arena.allocator = allocator;
        dictionary->texts.arena.allocator = allocator;
        if (reserve_entry(dictionary, 0) && trp_list_add(&allocator, &dictionary->meanings)) {
            add_entry(dictionary, (TrpTagEntry){.name = ""});
            return dictionary;
        }
    }
    trp_tag_dictionary_destroy(dictionary);
    trp_out_of_memory(&log);
    return NULL;
}

void trp_tag_dictionary_destroy(TrpTagDictionary *dictionary) {
    if (!dictionary) {
        return;
    }
    TrpAllocator allocator = dictionary->allocator;
    for (uint32_t i = 0; i < TRP_MAX_TAG_PARTS; i++) {
        trp_free(&allocator, dictionary->ancestors[i], dictionary->ancestor_capacity[i],
                 sizeof(uint16_t));
    }
    trp_names_free(&dictionary->folded_names);
    trp_names_free(&dictionary->texts);
    trp_list_free(&allocator, &dictionary->meanings);
    trp_list_free(&allocator, &dictionary->entries);
    trp_list_free(&allocator, &dictionary->levels);
    trp_list_free(&allocator, &dictionary->redirects);
    trp_list_free(&allocator, &dictionary->natives);
    trp_map_free(&allocator, &dictionary->tag_by_native);
    trp_shared_queries_free(dictionary);
    trp_delete(&allocator, dictionary);
}

uint32_t trp_tag_find_key(const TrpTagDictionary *dictionary, const TrpFoldedName *name,
                          uint32_t parts) {
    const char *kept = trp_names_find(&dictionary->folded_names, name->text, name->end[parts - 1]);
    return kept ? trp_name_number(kept) : 0;
}

uint32_t trp_tag_add_key(TrpTagDictionary *dictionary, const TrpFoldedName *name, uint32_t parts) {
    uint32_t next = dictionary->meanings.count;
    if (!reserve_meaning(dictionary)) {
        return 0;
    }
    const char *kept = trp_names_add(&dictionary->folded_names, name->text, name->end[parts - 1]);
    uint32_t key = kept ? trp_name_number(kept) : 0;
    if (key == next) {
        dictionary->meanings.items[dictionary->meanings.count++] = (TrpTagMeaning){0};
    }
    return key;
}

const char *trp_tag_keep_text(TrpTagDictionary *dictionary, const char *text) {
    return trp_names_add(&dictionary->texts, text, strlen(text));
}

/* A new tag's name: its parent's, as that was first spelt, and then its own part of `name`. */
static const char *spell(TrpTagDictionary *dictionary, TrpTag parent, const char *name,
                         const TrpFoldedName *folded, uint32_t depth) {
    size_t start = depth ? folded->original_end[depth - 1] : 0;
    TrpBuffer text = {.allocator = dictionary->allocator};
    trp_buffer_append_text(&text, trp_tag_name(dictionary, parent));
    trp_buffer_append(&text, name + start, folded->original_end[depth] - start);
    /* Another case can take more bytes, and the name must stay short enough to be read back. */
    const char *kept = text.failed ? NULL
                       : text.length > TRP_MAX_TAG_LENGTH
                           ? trp_names_add(&dictionary->texts, name, folded->original_end[depth])
                           : trp_tag_keep_text(dictionary, text.data);
    trp_buffer_free(&text);
    return kept;
}

/* Gives the null tag when memory runs out. */
static TrpTag add_child(TrpTagDictionary *dictionary, TrpTag parent, const char *name,
                        const TrpFoldedName *folded, uint32_t depth) {
    uint32_t key = trp_tag_add_key(dictionary, folded, depth + 1);
    const char *spelling = spell(dictionary, parent, name, folded, depth);
    if (!key || !spelling || !reserve_entry(dictionary, depth)) {
        return (TrpTag){0};
    }
    TrpTag tag = add_entry(dictionary, (TrpTagEntry){.parent = parent,
                                                     .depth = depth,
                                                     .key = key,
                                                     .name = spelling,
                                                     .added = ++dictionary->now});
    dictionary->meanings.items[key].tag = tag;
    return tag;
}

static TrpTag undo_out_of_memory(TrpTagDictionary *dictionary, TrpTagMark mark) {
    trp_tag_dictionary_roll_back(dictionary, mark);
    trp_out_of_memory(&dictionary->log);
    return (TrpTag){0};
}

TrpTag trp_tag_declare(TrpTagDictionary *dictionary, const char *name, const char *comment,
                       TrpLocation location) {
    if (!trp_check_given(NULL, dictionary)) {
        return (TrpTag){0};
    }
    TrpFoldedName folded;
    if (!trp_fold_tag_name(name, &folded, &dictionary->log, location)) {
        return (TrpTag){0};
    }
    uint32_t known;
    TrpTag tag = trp_tag_longest_known(dictionary, &folded, &known);
    if (trp_tag_count(dictionary) + folded.parts - known > TRP_MAX_TAGS) {
        trp_report(&dictionary->log, TRP_ERROR, TRP_LIMIT_EXCEEDED, location,
                   "there is no room for '%s': the limit is %d tags, implied parents included",
                   name, TRP_MAX_TAGS);
        return (TrpTag){0};
    }
    TrpTagMark mark = trp_tag_dictionary_mark(dictionary);
    for (uint32_t depth = known; depth < folded.parts; depth++) {
        tag = add_child(dictionary, tag, name, &folded, depth);
        if (!tag.id) {
            return undo_out_of_memory(dictionary, mark);
        }
    }
    TrpTagEntry *entry = &dictionary->entries.items[tag.id];
    if (!entry->commented && comment && *comment) {
        entry->comment = trp_tag_keep_text(dictionary, comment);
        if (!entry->comment) {
            return undo_out_of_memory(dictionary, mark);
        }
        entry->commented = ++dictionary->now;
    }
    if (!entry->declared) {
        entry->declared = ++dictionary->now;
    }
    return tag;
}

TrpTag trp_tag_longest_known(const TrpTagDictionary *dictionary, const TrpFoldedName *name,
                             uint32_t *parts) {
    for (*parts = name->parts; *parts; --*parts) {
        TrpTag tag = dictionary->meanings.items[trp_tag_find_key(dictionary, name, *parts)].tag;
        if (tag.id) {
            return tag;
        }
    }
    return (TrpTag){0};
}

TrpTag trp_tag_declare_native(TrpTagDictionary *dictionary, const TrpNativeTag *native) {
    if (!trp_check_given(NULL, dictionary) || !trp_check_given(&dictionary->log, native)) {
        return (TrpTag){0};
    }
    TrpTagMark mark = trp_tag_dictionary_mark(dictionary);
    TrpTag tag = trp_tag_declare(dictionary, native->name, native->comment, TRP_NOWHERE);
    uint64_t key = trp_pointer_key(native);
    if (!tag.id || trp_map_find(&dictionary->tag_by_native, key)) {
        return tag;
    }
    TrpNativeEntry entry = {native, ++dictionary->now};
    bool added =
        trp_list_push(&dictionary->allocator, &dictionary->natives, entry) &&
        trp_map_set_number(&dictionary->allocator, &dictionary->tag_by_native, key, tag.id);
    return added ? tag : undo_out_of_memory(dictionary, mark);
}

TrpTag trp_tag_of_native(const TrpTagDictionary *dictionary, const TrpNativeTag *native) {
    if (!trp_check_given(NULL, dictionary) || !trp_check_given(&dictionary->log, native)) {
        return (TrpTag){0};
    }
    const TrpMapEntry *entry = trp_map_find(&dictionary->tag_by_native, trp_pointer_key(native));
    if (TRP_UNLIKELY(!entry)) {
        trp_report(&dictionary->log, TRP_ERROR, TRP_NOT_REGISTERED, TRP_NOWHERE,
                   "the native tag '%s' was never declared; declare it at start-up, before its "
                   "first use",
                   native->name);
        return (TrpTag){0};
    }
    return (TrpTag){(uint32_t)entry->number};
}

const TrpTagEntry *trp_tag_entry(const TrpTagDictionary *dictionary, TrpTag tag) {
    return &dictionary->entries.items[tag.id <= trp_tag_count(dictionary) ? tag.id : 0];
}

const char *trp_tag_name(const TrpTagDictionary *dictionary, TrpTag tag) {
    if (!trp_check_given(NULL, dictionary)) {
        return "";
    }
    return trp_tag_entry(dictionary, tag)->name;
}

const char *trp_tag_comment(const TrpTagDictionary *dictionary, TrpTag tag) {
    if (!trp_check_given(NULL, dictionary)) {
        return "";
    }
    const TrpTagEntry *entry = trp_tag_entry(dictionary, tag);
    return entry->commented ? entry->comment : "";
}

bool trp_tag_is_explicit(const TrpTagDictionary *dictionary, TrpTag tag) {
    if (!trp_check_given(NULL, dictionary)) {
        return false;
    }
    return trp_tag_entry(dictionary, tag)->declared != 0;
}

TrpTag trp_tag_parent(const TrpTagDictionary *dictionary, TrpTag tag) {
    if (!trp_check_given(NULL, dictionary)) {
        return (TrpTag){0};
    }
    return trp_tag_entry(dictionary, tag)->parent;
}

uint32_t trp_tag_count(const TrpTagDictionary *dictionary) {
    if (!trp_check_given(NULL, dictionary)) {
        return 0;
    }
    return trp_observe(dictionary->entries.count) - 1;
}

TrpTag trp_tag_at(const TrpTagDictionary *dictionary, uint32_t index) {
    return (TrpTag){index < trp_tag_count(dictionary) ? index + 1 : 0};
}

TrpTagMark trp_tag_dictionary_mark(const TrpTagDictionary *dictionary) {
    return (TrpTagMark){dictionary->now};
}

/* The names stay interned, and are used again if the same tags are declared again. */
void trp_tag_dictionary_roll_back(TrpTagDictionary *dictionary, TrpTagMark mark) {
    TRP_EACH_ITEM (entry, dictionary->entries) {
        entry->declared = entry->declared > mark.time ? 0 : entry->declared;
        entry->commented = entry->commented > mark.time ? 0 : entry->commented;
    }
    while (dictionary->entries.items[dictionary->entries.count - 1].added > mark.time) {
        trp_publish(dictionary->entries.count, dictionary->entries.count - 1);
        uint32_t key = dictionary->entries.items[dictionary->entries.count].key;
        dictionary->meanings.items[key].tag = (TrpTag){0};
    }
    const TrpNativeEntry *natives = dictionary->natives.items;
    while (dictionary->natives.count && natives[dictionary->natives.count - 1].added > mark.time) {
        const TrpNativeTag *native = natives[--dictionary->natives.count].native;
        trp_map_remove(&dictionary->tag_by_native, trp_pointer_key(native));
    }
    trp_tag_roll_back_redirects(dictionary, mark.time);
    trp_shared_queries_roll_back(dictionary);
}
