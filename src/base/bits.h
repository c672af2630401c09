/* Counting bits, which compilers spell differently. The first two need a non-zero word. */
#ifndef TRP_BASE_BITS_H
#define TRP_BASE_BITS_H

#include <troupe/base.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>

TRP_INLINE uint32_t trp_lowest_bit(uint64_t word) {
    unsigned long index;
    _BitScanForward64(&index, word);
    return index;
}

TRP_INLINE uint32_t trp_highest_bit(uint64_t word) {
    unsigned long index;
    _BitScanReverse64(&index, word);
    return index;
}
#else
TRP_INLINE uint32_t trp_lowest_bit(uint64_t word) {
    return (uint32_t)__builtin_ctzll(word);
}

TRP_INLINE uint32_t trp_highest_bit(uint64_t word) {
    return 63 - (uint32_t)__builtin_clzll(word);
}
#endif

/* How many set bits follow one another from `start` up. */
TRP_INLINE uint32_t trp_run_of_bits(uint64_t word, uint32_t start) {
    uint64_t gaps = ~(word >> start);
    return gaps ? trp_lowest_bit(gaps) : 64;
}

/* Clears the lowest run of set bits in a non-zero word, or only the first `most` of them. Gives how
 * many it cleared. */
TRP_INLINE uint32_t trp_clear_lowest_bits(uint64_t *word, uint32_t most) {
    uint32_t start = trp_lowest_bit(*word), count = trp_run_of_bits(*word, start);
    count = count < most ? count : most;
    *word &= ~(UINT64_MAX >> (64 - count) % 64 << start);
    return count;
}

TRP_INLINE uint32_t trp_bit_count(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (uint32_t)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

#endif
