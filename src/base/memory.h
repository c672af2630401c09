/* Allocation through a TrpAllocator, and the growing arrays built on it. */
#ifndef TRP_BASE_MEMORY_H
#define TRP_BASE_MEMORY_H

#include <troupe/base.h>

#include <string.h>

#if defined(__GNUC__)
#define TRP_ALWAYS_INLINE static inline __attribute__((always_inline, unused))
#else
#define TRP_ALWAYS_INLINE static __forceinline
#endif

/* As realloc; a `new_size` of 0 frees. No function here reports a failure, since only the caller
 * knows the log. */
void *trp_resize(const TrpAllocator *allocator, void *block, size_t old_size, size_t new_size);
/* Zeroed. NULL if memory runs out or the product overflows, never merely for a count of 0. */
void *trp_allocate(const TrpAllocator *allocator, size_t count, size_t size);
void trp_free(const TrpAllocator *allocator, void *block, size_t count, size_t size);

#define trp_new(allocator, T) ((T *)trp_allocate(allocator, 1, sizeof(T)))
#define trp_delete(allocator, pointer) trp_free(allocator, pointer, 1, sizeof *(pointer))

TRP_INLINE size_t trp_align_up(size_t size, size_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

/* `size` is at least 1. */
TRP_INLINE bool trp_bytes_are_zero(const void *bytes, size_t size) {
    const char *first = bytes;
    return !*first && memcmp(first, first + 1, size - 1) == 0;
}

/* The trp_any functions work on a TRP_ARRAY of any type; `size` is that of one item. */
bool trp_any_grow(const TrpAllocator *allocator, TrpArray *array, size_t count, size_t size);

TRP_INLINE bool trp_any_reserve(const TrpAllocator *allocator, TrpArray *array, size_t count,
                                size_t size) {
    return count <= array->capacity || trp_any_grow(allocator, array, count, size);
}

/* Adds `extra` zeroed items at `index`, and gives the first of them or NULL. */
void *trp_any_insert(const TrpAllocator *allocator, TrpArray *array, size_t index, size_t extra,
                     size_t size);
void trp_any_remove(TrpArray *array, size_t index, size_t removed, size_t size);
void trp_any_free(const TrpAllocator *allocator, TrpArray *array, size_t size);

/* These take a pointer to a TRP_ARRAY, and evaluate it more than once. */
#define trp_list_reserve(allocator, list, total) \
    trp_any_reserve(allocator, &(list)->any, total, sizeof *(list)->items)
#define trp_list_push(allocator, list, item) \
    (trp_list_reserve(allocator, list, (size_t)(list)->count + 1) && \
     ((list)->items[(list)->count] = (item), (list)->count++, true))
#define trp_list_add(allocator, list) \
    ((__typeof__((list)->items))trp_any_insert(allocator, &(list)->any, (list)->count, 1, \
                                               sizeof *(list)->items))
#define trp_list_remove(list, index) trp_any_remove(&(list)->any, index, 1, sizeof *(list)->items)
#define trp_list_free(allocator, list) trp_any_free(allocator, &(list)->any, sizeof *(list)->items)

#endif
