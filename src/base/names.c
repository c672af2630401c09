#include "base/names.h"

#include <string.h>

typedef struct Name {
    uint32_t number, length;
    char text[];
} Name;

/* When two texts have the same hash, the later one is stored under the hash of that hash, and so
 * on. If the text is absent, `key` is left as the one to store it under. */
static const char *search(const TrpNames *names, const char *text, size_t length, uint64_t *key) {
    for (*key = trp_hash(text, length, 0);; *key = trp_hash(key, sizeof *key, 0)) {
        const Name *name = trp_shared_map_pointer(&names->by_hash, *key);
        if (!name) {
            return NULL;
        }
        if (name->length == length && (!length || memcmp(name->text, text, length) == 0)) {
            return name->text;
        }
    }
}

const char *trp_names_find(const TrpNames *names, const char *text, size_t length) {
    uint64_t key;
    return search(names, text, length, &key);
}

void trp_names_prefetch(const TrpNames *names, const char *text, size_t length) {
    trp_map_prefetch(&names->by_hash, trp_hash(text, length, 0));
}

const char *trp_names_add(TrpNames *names, const char *text, size_t length) {
    uint64_t key;
    const char *found = search(names, text, length, &key);
    if (found || length >= UINT32_MAX) {
        return found;
    }
    Name *name = trp_arena_take(&names->arena, sizeof *name + length + 1, _Alignof(Name));
    if (!name) {
        return NULL;
    }
    name->number = names->by_hash.count + 1;
    name->length = (uint32_t)length;
    memcpy(name->text, length ? text : "", length);
    name->text[length] = '\0';
    return trp_shared_map_set(&names->arena.allocator, &names->by_hash, &names->outgrown, key, name)
               ? name->text
               : NULL;
}

uint32_t trp_name_number(const char *name) {
    return ((const Name *)(const void *)(name - offsetof(Name, text)))->number;
}

void trp_names_free(TrpNames *names) {
    trp_map_free(&names->arena.allocator, &names->by_hash);
    trp_outgrown_maps_free(&names->arena.allocator, &names->outgrown);
    trp_arena_free(&names->arena);
}

size_t trp_next_word(const char **list) {
    static const char separators[] = " ,\t\r\n";
    if (!*list) {
        return 0;
    }
    *list += strspn(*list, separators);
    return strcspn(*list, separators);
}

bool trp_has_word(const char *list, const char *word, size_t length) {
    for (size_t size; (size = trp_next_word(&list)) != 0; list += size) {
        if (size == length && memcmp(list, word, size) == 0) {
            return true;
        }
    }
    return false;
}
