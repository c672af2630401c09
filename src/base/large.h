/* Memory that is too large for the processor's caches, such as a big file's. */
#ifndef TRP_BASE_LARGE_H
#define TRP_BASE_LARGE_H

#include <troupe/base.h>

enum { TRP_LARGE_BLOCK = 4 << 20 }; /* two large pages */

/* Call before filling a new block. For one of megabytes from malloc, it asks the system for huge
 * pages, since the faults on small pages would cost more than the filling. */
void trp_expect_filling(const TrpAllocator *allocator, void *block, size_t size);

enum { TRP_CACHE_LINE = 64 };

/* Starts to bring an address into the cache. */
TRP_INLINE void trp_prefetch(const void *address) {
#if defined(__GNUC__)
    __builtin_prefetch(address);
    __asm__ __volatile__(""); /* or gcc drops calls to a function that does nothing else */
#else
    (void)address;
#endif
}

/* Prefetches `lines` cache lines, starting `distance` bytes after an address. They need not be
 * mapped. */
TRP_INLINE void trp_prefetch_beyond(const void *address, size_t distance, size_t lines) {
    for (size_t i = 0; i < lines; i++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may be outside the object */
        trp_prefetch((const void *)((uintptr_t)address + distance + i * TRP_CACHE_LINE));
    }
}

#endif
