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

TRP_INLINE uint32_t trp_bit_count(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (uint32_t)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

#endif
