/* Schoolbook arithmetic on big numbers. Everyday floats never get here, so it needs no tables. */
#include "base/number_scaling.h"

#include <string.h>

enum { FIVES_IN_A_LIMB = 13 };

void trp_big_multiply_add(TrpBigNumber *number, uint32_t factor, uint32_t addend) {
    uint64_t carry = addend;
    for (int i = 0; i < number->count; i++) {
        carry += (uint64_t)number->limbs[i] * factor;
        number->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry) {
        number->limbs[number->count++] = (uint32_t)carry;
    }
}

/* Always the same divisor, which the compiler turns into a product. Gives the remainder. */
static uint64_t divide_by_fives(TrpBigNumber *number) {
    uint64_t divisor = trp_power_of_five(FIVES_IN_A_LIMB), remainder = 0;
    for (int i = number->count; i-- > 0;) {
        uint64_t dividend = remainder << 32 | number->limbs[i];
        number->limbs[i] = (uint32_t)(dividend / divisor);
        remainder = dividend % divisor;
    }
    number->count -= number->limbs[number->count - 1] == 0;
    return remainder;
}

uint64_t trp_big_scale(TrpBigNumber *number, int twos, int tens) {
    /* Multiply by enough to leave only divisions by whole limbs of fives and of twos. */
    int divisions = tens < 0 ? (FIVES_IN_A_LIMB - 1 - tens) / FIVES_IN_A_LIMB : 0;
    for (int fives = tens + divisions * FIVES_IN_A_LIMB; fives > 0; fives -= FIVES_IN_A_LIMB) {
        int step = fives < FIVES_IN_A_LIMB ? fives : FIVES_IN_A_LIMB;
        trp_big_multiply_add(number, (uint32_t)trp_power_of_five(step), 0);
    }
    int odd_bits = (int)((unsigned)(twos + tens) % 32), limbs = (twos + tens - odd_bits) / 32;
    trp_big_multiply_add(number, (uint32_t)1 << odd_bits, 0);
    if (limbs > 0) {
        memmove(number->limbs + limbs, number->limbs, (size_t)number->count * sizeof(uint32_t));
        memset(number->limbs, 0, (size_t)limbs * sizeof(uint32_t));
        number->count += limbs;
    }
    uint64_t lost = 0, result = 0;
    while (divisions--) {
        lost |= divide_by_fives(number);
    }
    for (int i = number->count; i-- > 0;) {
        if (i >= -limbs) {
            result = result << 32 | number->limbs[i];
        } else {
            lost |= number->limbs[i];
        }
    }
    return result | (lost != 0);
}
