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

/* Starts a chunk with at least that many bytes left. */
bool trp_arena_grow(TrpArena *arena, size_t needed);

/* Says that at least that many bytes are about to be taken. If they are megabytes, this skips the
 * small chunks that an arena starts with. False when memory runs out. */
bool trp_arena_expect(TrpArena *arena, size_t size);

/* Uninitialised; `alignment` is a power of two. NULL when memory runs out. */
TRP_INLINE void *trp_arena_take(TrpArena *arena, size_t size, size_t alignment) {
    size_t padding = (0 - (uintptr_t)arena->next) & (alignment - 1);
    if (TRP_UNLIKELY(size >= arena->left || padding > arena->left - size)) {
        if (size > SIZE_MAX / 2 || !trp_arena_grow(arena, size + alignment)) {
            return NULL;
        }
        padding = (0 - (uintptr_t)arena->next) & (alignment - 1);
    }
    char *block = arena->next + padding;
    arena->next = block + size;
    arena->left -= padding + size;
    return block;
}

void *trp_arena_zeroed(TrpArena *arena, size_t count, size_t size, size_t alignment);
/* A copy of `length` bytes, with a zero byte after them. */
char *trp_arena_text(TrpArena *arena, const char *text, size_t length);
/* The arena as an allocator whose frees do nothing. The arena must not move afterwards. */
TrpAllocator trp_arena_allocator(TrpArena *arena);
/* Takes back all that was handed out, and keeps the newest chunk for what comes next. */
void trp_arena_clear(TrpArena *arena);
void trp_arena_free(TrpArena *arena);

#define trp_arena_new(arena, T, count) ((T *)trp_arena_zeroed(arena, count, sizeof(T), _Alignof(T)))

#endif
