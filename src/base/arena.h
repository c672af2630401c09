/* Memory that is handed out piece by piece and freed all at once. */
#ifndef TRP_BASE_ARENA_H
#define TRP_BASE_ARENA_H

#include "base/memory.h"

/* Start with `TrpArena arena = {.allocator = allocator}`. */
typedef struct TrpArena {
    TrpAllocator allocator;
    struct TrpArenaChunk *chunks;
    char *next;
    size_t left, total;
} TrpArena;

/* Uninitialised; `alignment` is a power of two. NULL when memory runs out. */
void *trp_arena_take(TrpArena *arena, size_t size, size_t alignment);
void *trp_arena_zeroed(TrpArena *arena, size_t count, size_t size, size_t alignment);
/* A copy of `length` bytes, with a zero byte after them. */
char *trp_arena_text(TrpArena *arena, const char *text, size_t length);
/* The arena as an allocator whose frees do nothing. The arena must not move afterwards. */
TrpAllocator trp_arena_allocator(TrpArena *arena);
void trp_arena_free(TrpArena *arena);

#define trp_arena_new(arena, T, count) ((T *)trp_arena_zeroed(arena, count, sizeof(T), _Alignof(T)))

#endif
