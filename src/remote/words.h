/* The words by which files depend on each other. Their meaning is not asked, so two files may seem
 * to be related when they are not, but no project needs to be opened. A word is kept as its hash.
 */
#ifndef TRP_REMOTE_WORDS_H
#define TRP_REMOTE_WORDS_H

#include "remote/workspace.h"

typedef struct TrpWordReader {
    const TrpAllocator *allocator;
    bool ran_out;
} TrpWordReader;

void trp_words_put(TrpWordReader *reader, TrpMap *map, uint64_t key, uint64_t number);
/* Adds the words in its attributes as keys. `document` may be NULL, here and below. */
void trp_words_used(TrpWordReader *reader, const TrpDocument *document, TrpMap *words);
/* Maps each declaration, with its type, to its word. */
void trp_words_declared(TrpWordReader *reader, const TrpDocument *document, TrpMap *declarations);

#endif
