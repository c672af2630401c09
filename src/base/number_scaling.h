/* Exact multiplication by powers of two and ten, which reading and writing floats both rest on. */
#ifndef TRP_BASE_NUMBER_SCALING_H
#define TRP_BASE_NUMBER_SCALING_H

#include "base/bits.h"
#include "base/memory.h"

/* No midpoint between two doubles has more significant digits than this. */
enum { TRP_DECISIVE_DIGITS = 768 };

/* A whole number, lowest limb first. It has room for TRP_DECISIVE_DIGITS digits and one more,
 * scaled to 64 bits from anywhere in the range of a double. */
typedef struct TrpBigNumber {
    int count;
    uint32_t limbs[88];
} TrpBigNumber;

/* An IEEE 754 format. A value is significand * 2^exponent. */
typedef struct TrpFloatFormat {
    int fraction_bits, exponent_bits, least_exponent;
} TrpFloatFormat;

#define TRP_FLOAT_FORMAT ((TrpFloatFormat){23, 8, -149})
#define TRP_DOUBLE_FORMAT ((TrpFloatFormat){52, 11, -1074})

TRP_INLINE uint64_t trp_infinity_bits(TrpFloatFormat format) {
    return (((uint64_t)1 << format.exponent_bits) - 1) << format.fraction_bits;
}

/* 5^exponent, for an exponent of at most 19. Shift it left by `exponent` for the power of ten. */
TRP_INLINE uint64_t trp_power_of_five(int exponent) {
    static const uint64_t powers[] = {1,
                                      5,
                                      25,
                                      125,
                                      625,
                                      3125,
                                      15625,
                                      78125,
                                      390625,
                                      1953125,
                                      9765625,
                                      48828125,
                                      244140625,
                                      1220703125,
                                      6103515625,
                                      30517578125,
                                      152587890625,
                                      762939453125,
                                      3814697265625,
                                      19073486328125};
    return powers[exponent];
}

/* `number` is not zero. */
TRP_INLINE int trp_bit_length(uint64_t number) {
    return (int)trp_highest_bit(number) + 1;
}

/* Divides by 2^bits, for at most 63 bits, and sets the lowest bit if anything was cut off.
 * Such a result compares with even numbers just as the exact quotient does. */
TRP_INLINE uint64_t trp_shift_to_odd(uint64_t number, int bits) {
    uint64_t quotient = number >> bits;
    return quotient | (quotient << bits != number);
}

void trp_big_multiply_add(TrpBigNumber *number, uint32_t factor, uint32_t addend);
/* number * 2^twos * 10^tens, which must be from 1 to below 2^64, rounded as trp_shift_to_odd does.
 * It overwrites `number`. */
uint64_t trp_big_scale(TrpBigNumber *number, int twos, int tens);

#endif
