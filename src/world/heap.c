#include "world/heap.h"

#include "base/bits.h"
#include "base/large.h"

#include <string.h>

/* AddressSanitizer cannot see blocks inside a chunk unless it is told of them. */
#ifdef __has_feature /* how clang says it */
#if __has_feature(address_sanitizer)
#define HAS_ADDRESS_SANITIZER
#endif
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(HAS_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

enum { STEP = 16, LARGEST_STEPPED = 256, SMALLEST_CHUNK = 16 << 10, LARGEST_CHUNK = 4 << 20 };

/* Steps of 16 bytes, and then four sizes to each doubling. Rounds `*size` up to the class's. */
static uint32_t size_class(size_t *size) {
    if (*size <= LARGEST_STEPPED) {
        *size = trp_align_up(*size, STEP);
        return (uint32_t)(*size / STEP - 1);
    }
    uint32_t shift = trp_highest_bit(*size - 1) - 2;
    *size = trp_align_up(*size, (size_t)1 << shift);
    return LARGEST_STEPPED / STEP + (shift - 6) * 4 + (uint32_t)(*size >> shift) - 5;
}

static void *carve(TrpChunk *chunk, size_t size, size_t alignment) {
    size_t start = chunk->used + ((0 - (uintptr_t)(chunk->bytes + chunk->used)) & (alignment - 1));
    if (start > chunk->size || size > chunk->size - start) {
        return NULL;
    }
    chunk->used = start + size;
    ASAN_UNPOISON_MEMORY_REGION(chunk->bytes + start, size);
    return chunk->bytes + start;
}

/* Restoring a snapshot empties the chunks that were added after it was taken. */
static TrpChunk *empty_chunk(TrpHeap *heap, size_t needed, size_t wanted) {
    TrpChunk *best = NULL;
    TRP_EACH_ITEM (chunk, heap->chunks) {
        if (!chunk->used && chunk->size >= needed && (!best || chunk->size < best->size)) {
            best = chunk;
        }
    }
    if (best || !trp_list_reserve(&heap->source, &heap->chunks, heap->chunks.count + 1u)) {
        return best;
    }
    char *bytes = trp_resize(&heap->source, NULL, 0, wanted);
    if (!bytes) {
        return NULL;
    }
    ASAN_POISON_MEMORY_REGION(bytes, wanted);
    heap->total += wanted;
    heap->chunks.items[heap->chunks.count] = (TrpChunk){bytes, wanted, 0};
    return &heap->chunks.items[heap->chunks.count++];
}

static void *take_fresh(TrpHeap *heap, size_t size, size_t alignment) {
    void *block = heap->chunks.count
                      ? carve(&heap->chunks.items[heap->state.current], size, alignment)
                      : NULL;
    if (block) {
        return block;
    }
    size_t usual = heap->total < SMALLEST_CHUNK ? SMALLEST_CHUNK : heap->total;
    usual = usual > LARGEST_CHUNK ? LARGEST_CHUNK : usual;
    size_t needed = size + alignment;
    bool alone = needed > usual / 4;
    TrpChunk *chunk = empty_chunk(heap, needed, alone ? needed : usual);
    if (chunk && !alone) {
        heap->state.current = (uint32_t)(chunk - heap->chunks.items);
    }
    return chunk ? carve(chunk, size, alignment) : NULL;
}

void trp_heap_expect(TrpHeap *heap, uint64_t size) {
    enum { MOST_EXPECTED = 256 << 20 };
    size_t wanted = size < MOST_EXPECTED ? (size_t)size : MOST_EXPECTED;
    TrpChunk *chunk =
        wanted >= TRP_LARGE_BLOCK ? empty_chunk(heap, wanted, wanted + wanted / 4) : NULL;
    if (chunk) {
        trp_expect_filling(&heap->source, chunk->bytes, chunk->size);
        heap->state.current = (uint32_t)(chunk - heap->chunks.items);
    }
}

/* NULL if that size class has no free block. Rounds `*size` up to the class's. */
static void *take_free(TrpHeap *heap, size_t *size) {
    void **list = &heap->state.free_blocks[size_class(size)];
    void *block = *list;
    if (block) {
        ASAN_UNPOISON_MEMORY_REGION(block, *size);
        memcpy(list, block, sizeof *list);
        trp_prefetch(*list);
    }
    return block;
}

/* A list that grows leaves large blocks behind, and seldom wants those sizes again. */
static void *take_outgrown(TrpHeap *heap, size_t size, size_t alignment) {
    TrpChunk *spare = &heap->state.outgrown;
    void *block = spare->bytes ? carve(spare, size, alignment) : NULL;
    size_t room = size + alignment < SMALLEST_CHUNK ? SMALLEST_CHUNK : size + alignment;
    for (; !block && room < heap->total; room++) {
        char *bytes = take_free(heap, &room);
        if (bytes) {
            ASAN_POISON_MEMORY_REGION(bytes, room);
            *spare = (TrpChunk){bytes, room, 0};
            block = carve(spare, size, alignment);
        }
    }
    return block;
}

void *trp_heap_take(TrpHeap *heap, size_t size, size_t alignment) {
    void *block = take_outgrown(heap, size, alignment);
    return block ? block : take_fresh(heap, size, alignment);
}

static void *take_block(TrpHeap *heap, size_t size) {
    size_t rounded = size;
    void *block = take_free(heap, &rounded);
    if (!block && !(block = take_fresh(heap, rounded, STEP))) {
        return NULL;
    }
    ASAN_POISON_MEMORY_REGION((char *)block + size, rounded - size);
    heap->state.in_use += rounded;
    return block;
}

static void return_block(TrpHeap *heap, void *block, size_t size) {
    void **list = &heap->state.free_blocks[size_class(&size)];
    ASAN_UNPOISON_MEMORY_REGION(block, sizeof *list);
    memcpy(block, list, sizeof *list);
    *list = block;
    ASAN_POISON_MEMORY_REGION(block, size);
    heap->state.in_use -= size;
}

static void *heap_resize(void *user, void *block, size_t old_size, size_t new_size) {
    void *moved = new_size && new_size < SIZE_MAX / 4 ? take_block(user, new_size) : NULL;
    if (block && moved) {
        memcpy(moved, block, old_size < new_size ? old_size : new_size);
    }
    if (block && (moved || !new_size)) {
        return_block(user, block, old_size);
    }
    return moved;
}

TrpAllocator trp_heap_allocator(TrpHeap *heap) {
    return (TrpAllocator){heap_resize, heap};
}

bool trp_heap_holds(TrpHeap *heap, const void *address) {
    for (uint32_t tried = 0; tried < heap->chunks.count; tried++) {
        const TrpChunk *chunk = &heap->chunks.items[heap->last_found];
        if ((uintptr_t)address - (uintptr_t)chunk->bytes < chunk->used) {
            return true;
        }
        heap->last_found = (heap->last_found + 1) % heap->chunks.count;
    }
    return false;
}

void trp_heap_expose(const TrpHeap *heap) {
    TRP_EACH_ITEM (chunk, heap->chunks) {
        ASAN_UNPOISON_MEMORY_REGION(chunk->bytes, chunk->size);
    }
}

void trp_heap_free(TrpHeap *heap) {
    trp_heap_expose(heap);
    TRP_EACH_ITEM (chunk, heap->chunks) {
        trp_resize(&heap->source, chunk->bytes, chunk->size, 0);
    }
    trp_list_free(&heap->source, &heap->chunks);
}
