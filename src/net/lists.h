/* The module's memory, growing lists, and sets of ids. */
#ifndef TRP_NET_LISTS_H
#define TRP_NET_LISTS_H

#include <troupe/base.h>

#ifdef _MSC_VER
#include <intrin.h>
#endif

/* For the few functions that run for every entity in every send. */
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define TRP_NET_INLINE static inline __attribute__((always_inline))
#else
#define TRP_NET_INLINE TRP_INLINE
#endif

#ifdef __GNUC__
#define TRP_NET_PREFETCH(address) __builtin_prefetch(address)
#else
#define TRP_NET_PREFETCH(address) (void)(address)
#endif

/* A failure sets `ran_out`, which ends the session. So code has only to get out safely. */
typedef struct TrpNetMemory {
    TrpAllocator allocator;
    bool ran_out;
} TrpNetMemory;

/* Zeroed, or NULL. */
void *trp_net_allocate(TrpNetMemory *memory, size_t size);
void trp_net_free(TrpNetMemory *memory, void *block, size_t size);

/* These take a pointer to a TRP_ARRAY. New room is zeroed. */
#define trp_net_reserve(memory, list, total) \
    ((total) <= (list)->capacity || \
     trp_net_grow(memory, &(list)->any, total, sizeof *(list)->items))
#define trp_net_push(memory, list, ...) \
    (trp_net_reserve(memory, list, (list)->count + (size_t)1) && \
     ((list)->items[(list)->count++] = __VA_ARGS__, true))
/* Makes it at least that long. */
#define trp_net_lengthen(memory, list, total) \
    ((total) <= (list)->count || \
     (trp_net_reserve(memory, list, total) && ((list)->count = (uint32_t)(total), true)))
#define trp_net_free_list(memory, list) \
    (trp_net_free(memory, (list)->items, (list)->capacity * sizeof *(list)->items), \
     (list)->any = (TrpArray){0})

bool trp_net_grow(TrpNetMemory *memory, TrpArray *list, size_t total, size_t item_size);

typedef TRP_ARRAY(uint8_t) TrpBytes;
typedef TRP_ARRAY(uint32_t) TrpIds;

bool trp_net_append(TrpNetMemory *memory, TrpBytes *bytes, const void *more, size_t size);
bool trp_net_assign(TrpNetMemory *memory, TrpBytes *bytes, const void *others, size_t size);
bool trp_net_same_bytes(const TrpBytes *bytes, const void *others, size_t size);

/* ---- Bits of a word, which is not 0 ---- */

TRP_INLINE unsigned trp_net_lowest_bit(uint64_t word) {
#ifdef _MSC_VER
    unsigned long index;
    _BitScanForward64(&index, word);
    return index;
#else
    return (unsigned)__builtin_ctzll(word);
#endif
}

TRP_INLINE unsigned trp_net_bit_length(uint64_t word) {
#ifdef _MSC_VER
    unsigned long index;
    _BitScanReverse64(&index, word);
    return index + 1;
#else
    return 64 - (unsigned)__builtin_clzll(word);
#endif
}

TRP_INLINE unsigned trp_net_bit_count(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (unsigned)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

/* Declares `bit` as the index of each bit that is set, lowest first. */
#define TRP_EACH_BIT(bit, word) \
    for (uint64_t bit##_left = (word), bit; \
         bit##_left && ((bit) = trp_net_lowest_bit(bit##_left), true); \
         bit##_left &= bit##_left - 1)

/* ---- Sets of ids. 0 is no id. ---- */

typedef TRP_ARRAY(uint64_t) TrpIdSet;

TRP_INLINE uint64_t trp_ids_word(const TrpIdSet *set, uint32_t index) {
    return index < set->count ? set->items[index] : 0;
}

TRP_INLINE bool trp_ids_have(const TrpIdSet *set, uint32_t id) {
    return trp_ids_word(set, id / 64) >> id % 64 & 1;
}

TRP_INLINE void trp_ids_add(TrpNetMemory *memory, TrpIdSet *set, uint32_t id) {
    if (trp_net_lengthen(memory, set, id / 64 + 1)) {
        set->items[id / 64] |= (uint64_t)1 << id % 64;
    }
}

TRP_INLINE void trp_ids_remove(TrpIdSet *set, uint32_t id) {
    if (id / 64 < set->count) {
        set->items[id / 64] &= ~((uint64_t)1 << id % 64);
    }
}

void trp_ids_put(TrpNetMemory *memory, TrpIdSet *set, uint32_t id, bool is_in);
void trp_ids_clear(TrpIdSet *set);
/* The lowest id above `after`, or 0. */
uint32_t trp_ids_next(const TrpIdSet *set, uint32_t after);

/* The body may change the set. */
#define TRP_EACH_ID(id, set) \
    for (uint32_t id = trp_ids_next(set, 0); id; (id) = trp_ids_next(set, id))

/* ---- Small blocks that lie side by side, so that going through them takes less of the cache ----
 */

typedef struct TrpBlockPool {
    size_t size;
    void *first_free;
} TrpBlockPool;

typedef struct TrpBlockPools {
    TRP_ARRAY(TrpBlockPool) by_size;
    TRP_ARRAY(TrpBytes) slabs;
} TrpBlockPools;

/* Not zeroed; NULL if memory runs out. `size` is a multiple of 8. */
void *trp_block_take(TrpNetMemory *memory, TrpBlockPools *pools, size_t size);
void trp_block_give_back(TrpBlockPools *pools, void *block, size_t size);
void trp_block_pools_free(TrpNetMemory *memory, TrpBlockPools *pools);

/* ---- Scratch memory, up to a limit, which is all given back at once ---- */

typedef struct TrpScratch {
    TrpNetMemory *memory;
    struct TrpScratchBlock *blocks;
    size_t left;
} TrpScratch;

/* Zeroed. NULL past the limit, or if memory runs out. */
void *trp_scratch_take(TrpScratch *scratch, size_t count, size_t size);
TrpAllocator trp_scratch_allocator(TrpScratch *scratch);
void trp_scratch_free(TrpScratch *scratch);

#endif
