#include "base/arena.h"

#include "base/large.h"

#include <string.h>

enum { SMALLEST_CHUNK = 256, LARGEST_SHARED_CHUNK = 32 << 20, MALLOC_ALIGNMENT = 16 };

typedef struct TrpArenaChunk {
    struct TrpArenaChunk *next;
    size_t size;
} TrpArenaChunk;

bool trp_arena_grow(TrpArena *arena, size_t needed) {
    size_t size = arena->total / 2 + SMALLEST_CHUNK;
    size = size > LARGEST_SHARED_CHUNK ? LARGEST_SHARED_CHUNK : size;
    size = (size < needed ? needed : size) + sizeof(TrpArenaChunk);
    TrpArenaChunk *chunk = trp_resize(&arena->allocator, NULL, 0, size);
    if (!chunk) {
        return false;
    }
    trp_expect_filling(&arena->allocator, chunk, size);
    *chunk = (TrpArenaChunk){arena->chunks, size};
    arena->chunks = chunk;
    arena->next = (char *)(chunk + 1);
    arena->left = size - sizeof *chunk;
    arena->total += size;
    return true;
}

bool trp_arena_expect(TrpArena *arena, size_t size) {
    return size < TRP_LARGE_BLOCK ||
           trp_arena_grow(arena, size < LARGEST_SHARED_CHUNK ? size : LARGEST_SHARED_CHUNK);
}

void *trp_arena_zeroed(TrpArena *arena, size_t count, size_t size, size_t alignment) {
    if (size && count > SIZE_MAX / size) {
        return NULL;
    }
    void *block = trp_arena_take(arena, count * size, alignment);
    return block ? memset(block, 0, count * size) : NULL;
}

char *trp_arena_text(TrpArena *arena, const char *text, size_t length) {
    char *copy = trp_arena_take(arena, length + 1, 1);
    if (copy) {
        memcpy(copy, length ? text : "", length);
        copy[length] = '\0';
    }
    return copy;
}

static void *arena_resize(void *user, void *block, size_t old_size, size_t new_size) {
    if (new_size <= old_size) {
        return new_size ? block : NULL;
    }
    void *moved = trp_arena_take(user, new_size, MALLOC_ALIGNMENT);
    return moved && block ? memcpy(moved, block, old_size) : moved;
}

TrpAllocator trp_arena_allocator(TrpArena *arena) {
    return (TrpAllocator){arena_resize, arena};
}

void trp_arena_clear(TrpArena *arena) {
    TrpArenaChunk *newest = arena->chunks;
    if (newest && newest->next) {
        trp_arena_free(&(TrpArena){.allocator = arena->allocator, .chunks = newest->next});
        newest->next = NULL;
    }
    if (newest) {
        arena->next = (char *)(newest + 1);
        arena->left = newest->size - sizeof *newest;
    }
}

void trp_arena_free(TrpArena *arena) {
    TrpAllocator allocator = arena->allocator;
    TrpArenaChunk *chunk = arena->chunks;
    *arena = (TrpArena){.allocator = allocator};
    while (chunk) {
        TrpArenaChunk *next = chunk->next;
        trp_resize(&allocator, chunk, chunk->size, 0);
        chunk = next;
    }
}
