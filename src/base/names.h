/* Interned text: one lasting copy of each string, so that names compare by pointer. */
#ifndef TRP_BASE_NAMES_H
#define TRP_BASE_NAMES_H

#include "base/arena.h"
#include "base/map.h"

/* Start with `TrpNames names = {.arena.allocator = allocator}`. While one thread adds names,
 * others may find them. */
typedef struct TrpNames {
    TrpArena arena;
    TrpMap by_hash;
    TrpOutgrownMaps outgrown;
} TrpNames;

/* The lasting copy, with a zero byte after it. NULL when memory runs out. */
const char *trp_names_add(TrpNames *names, const char *text, size_t length);
/* NULL if the text was never added. */
const char *trp_names_find(const TrpNames *names, const char *text, size_t length);
/* For a text that will soon be added or looked up. */
void trp_names_prefetch(const TrpNames *names, const char *text, size_t length);
/* An interned name's number. A table numbers its names from 1, in the order they were added. */
uint32_t trp_name_number(const char *name);
void trp_names_free(TrpNames *names);

/* Moves `*list`, which may be NULL, to its next word, and gives that word's length; 0 at its end.
 * Words are separated by white space or commas. */
size_t trp_next_word(const char **list);
/* Whether such a list has the word of that length. */
bool trp_has_word(const char *list, const char *word, size_t length);

/* Of ASCII letters only, whatever the locale. */
TRP_INLINE int trp_lower_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

#endif
