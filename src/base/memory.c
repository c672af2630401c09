#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void *trp_resize(const TrpAllocator *allocator, void *block, size_t old_size, size_t new_size) {
    if (!block && !new_size) {
        return NULL;
    }
    if (allocator->resize) {
        return allocator->resize(allocator->user, block, old_size, new_size);
    }
    if (!new_size) {
        free(block);
        return NULL;
    }
    return realloc(block, new_size);
}

static size_t block_size(size_t count, size_t size) {
    return count && size ? count * size : 1;
}

void *trp_allocate(const TrpAllocator *allocator, size_t count, size_t size) {
    if (size && count > SIZE_MAX / size) {
        return NULL;
    }
    void *block = trp_resize(allocator, NULL, 0, block_size(count, size));
    return block ? memset(block, 0, count * size) : NULL;
}

void trp_free(const TrpAllocator *allocator, void *block, size_t count, size_t size) {
    trp_resize(allocator, block, block_size(count, size), 0);
}

bool trp_any_grow(const TrpAllocator *allocator, TrpArray *array, size_t count, size_t size) {
    size_t capacity = (size_t)array->capacity * 2;
    if (capacity < count || capacity > UINT32_MAX) {
        capacity = count;
    }
    if (capacity > UINT32_MAX || capacity > SIZE_MAX / size) {
        return false;
    }
    void *items = trp_resize(allocator, array->items, array->capacity * size, capacity * size);
    if (!items) {
        return false;
    }
    array->items = items;
    array->capacity = (uint32_t)capacity;
    return true;
}

void *trp_any_insert(const TrpAllocator *allocator, TrpArray *array, size_t index, size_t extra,
                     size_t size) {
    if (extra > UINT32_MAX - array->count ||
        !trp_any_reserve(allocator, array, array->count + extra, size) || !array->items) {
        return NULL;
    }
    char *at = (char *)array->items + index * size;
    memmove(at + extra * size, at, (array->count - index) * size);
    array->count += (uint32_t)extra;
    return memset(at, 0, extra * size);
}

void trp_any_remove(TrpArray *array, size_t index, size_t removed, size_t size) {
    if (removed) {
        char *at = (char *)array->items + index * size;
        array->count -= (uint32_t)removed;
        memmove(at, at + removed * size, (array->count - index) * size);
    }
}

void trp_any_free(const TrpAllocator *allocator, TrpArray *array, size_t size) {
    trp_resize(allocator, array->items, array->capacity * size, 0);
    *array = (TrpArray){0};
}
