/* A world's own memory. Everything that a world can change lives here, in chunks that never move
 * and are kept until the world ends. So a steady frame calls the game's allocator not at all, and a
 * snapshot is a copy of the chunks, whatever the modules have put in them. */
#ifndef TRP_WORLD_HEAP_H
#define TRP_WORLD_HEAP_H

#include "base/memory.h"

enum { TRP_HEAP_SIZE_CLASSES = 16 + 4 * 56 };

typedef struct TrpChunk {
    char *bytes;
    size_t size, used;
} TrpChunk;

/* The part that a snapshot copies along with the chunks' contents. */
typedef struct TrpHeapState {
    void *free_blocks[TRP_HEAP_SIZE_CLASSES];
    TrpChunk outgrown; /* a free block that trp_heap_take is using up */
    uint32_t current;  /* the chunk that small blocks come from */
    size_t in_use;     /* bytes in blocks that can be freed, for finding leaks */
} TrpHeapState;

typedef struct TrpHeap {
    TrpHeapState state;
    TrpAllocator source;
    TRP_ARRAY(TrpChunk) chunks;
    size_t total;
    uint32_t last_found; /* the chunk that trp_heap_holds tries first */
} TrpHeap;

/* Its blocks are aligned to 16 bytes. The heap must not move afterwards. */
TrpAllocator trp_heap_allocator(TrpHeap *heap);
/* Uninitialised memory that is never freed. */
void *trp_heap_take(TrpHeap *heap, size_t size, size_t alignment);
/* Says that at least that many bytes are about to be filled. If they are megabytes it makes one
 * chunk for them, which can have large pages. */
void trp_heap_expect(TrpHeap *heap, uint64_t size);
/* Whether the address lies in one of its chunks. */
bool trp_heap_holds(TrpHeap *heap, const void *address);
/* Lets the whole of each chunk be read and written, free blocks included. */
void trp_heap_expose(const TrpHeap *heap);
void trp_heap_free(TrpHeap *heap);

#endif
