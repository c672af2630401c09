/* Reads numbers from text, rounding floats correctly however many digits they have. */
#include "base/number.h"
#include "base/number_scaling.h"

#include <float.h>
#include <string.h>

enum { DIGITS_IN_A_WORD = 19, LARGEST_EXACT_POWER = 22, DOUBLE_DECIMAL_RANGE = 330 };

/* The digits from `first` to `last`, leaving out a point, times 10^exponent. */
typedef struct Numeral {
    const char *first, *last;
    const char *end;
    uint64_t digits; /* their value, if `count` is at most DIGITS_IN_A_WORD */
    int64_t count, exponent;
} Numeral;

static unsigned digit_at(const char *text) {
    return (unsigned)(unsigned char)*text - '0';
}

static const char *skip_sign(const char *text) {
    return text + ((*text == '-') | (*text == '+'));
}

static const char *gather_digits(const char *text, uint64_t *digits) {
    uint64_t value = *digits;
    for (; digit_at(text) < 10; text++) {
        value = value * 10 + digit_at(text);
    }
    *digits = value;
    return text;
}

/* `text` is at an e. If no digits follow, it is no part of the number. */
static const char *add_exponent(const char *text, int64_t *exponent) {
    const char *at = skip_sign(text + 1);
    if (digit_at(at) >= 10) {
        return text;
    }
    int64_t value = 0;
    for (; digit_at(at) < 10; at++) {
        value = value < INT64_MAX / 100 ? value * 10 + digit_at(at) : value;
    }
    *exponent += text[1] == '-' ? -value : value;
    return at;
}

/* `text` is past the sign. */
static inline Numeral scan(const char *text) {
    Numeral numeral = {.first = text};
    const char *at = gather_digits(text, &numeral.digits);
    numeral.count = at - text;
    if (*at == '.') {
        const char *fraction = at + 1;
        at = gather_digits(fraction, &numeral.digits);
        numeral.exponent = fraction - at;
        numeral.count += at - fraction;
    }
    numeral.last = at;
    numeral.end = TRP_UNLIKELY((*at | 0x20) == 'e') ? add_exponent(at, &numeral.exponent) : at;
    return numeral;
}

/* When the digits and the power of ten are both exact doubles, one operation rounds correctly. */
static inline bool quick_double(const Numeral *numeral, double *value) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (TRP_UNLIKELY(FLT_EVAL_METHOD != 0 || !numeral->count || numeral->count > DIGITS_IN_A_WORD ||
                     numeral->digits >> DBL_MANT_DIG || numeral->exponent > LARGEST_EXACT_POWER ||
                     numeral->exponent < -LARGEST_EXACT_POWER)) {
        return false;
    }
    double digits = (double)(int64_t)numeral->digits;
    *value = numeral->exponent > 0 ? digits * powers[numeral->exponent]
                                   : digits / powers[-numeral->exponent];
    return true;
}

/* Gives how many digits it kept, and moves the exponent for those it left out. Past the decisive
 * digits, it matters only whether there is more. */
static int significant_digits(Numeral *numeral, TrpBigNumber *big) {
    int kept = 0;
    uint32_t block = 0, block_size = 1;
    big->count = 0;
    for (const char *at = numeral->first; at < numeral->last; at++) {
        if (*at == '.' || (*at == '0' && !kept)) {
            continue;
        }
        if (kept > TRP_DECISIVE_DIGITS) {
            block |= *at != '0';
            numeral->exponent++;
            continue;
        }
        if (block_size == 1000000000) {
            trp_big_multiply_add(big, block_size, block);
            block = 0;
            block_size = 1;
        }
        block = block * 10 + digit_at(at);
        block_size *= 10;
        kept++;
    }
    trp_big_multiply_add(big, block_size, block);
    return kept;
}

/* The bits of the nearest value; those of infinity, or more, if it is too large. */
static uint64_t nearest_bits(Numeral numeral, TrpFloatFormat format) {
    TrpBigNumber big;
    int kept = significant_digits(&numeral, &big);
    if (!big.count || kept + numeral.exponent < -DOUBLE_DECIMAL_RANGE) {
        return 0;
    }
    if (kept + numeral.exponent > DOUBLE_DECIMAL_RANGE) {
        return UINT64_MAX;
    }
    int tens = (int)numeral.exponent;
    int length = 32 * (big.count - 1) + trp_bit_length(big.limbs[big.count - 1]);
    int twos = 60 - length - (tens * 217706 >> 16);    /* log2(10) is about 217706 / 65536 */
    uint64_t scaled = trp_big_scale(&big, twos, tens); /* about 60 bits */

    int exponent = trp_bit_length(scaled) - 1 - format.fraction_bits - twos;
    exponent = exponent < format.least_exponent ? format.least_exponent : exponent;
    int extra_bits = exponent + twos - 2;
    uint64_t quarters = trp_shift_to_odd(scaled, extra_bits < 63 ? extra_bits : 63);
    uint64_t significand = (quarters + 1 + (quarters >> 2 & 1)) / 4;
    /* The significand's leading bit, and any carry out of it, count into the exponent field. */
    return ((uint64_t)(exponent - format.least_exponent) << format.fraction_bits) + significand;
}

/* Gives the end of `word`, in any case, at the start of `text`; else NULL. */
static const char *skip_word(const char *text, const char *word) {
    for (; *word; word++, text++) {
        if ((*text | 0x20) != *word) {
            return NULL;
        }
    }
    return text;
}

/* Reads anything, without its sign, as the bits of a format. */
static const char *read_magnitude(const char *text, TrpFloatFormat format, uint64_t *bits) {
    Numeral numeral = scan(text);
    uint64_t infinity = trp_infinity_bits(format);
    if (numeral.count) {
        *bits = nearest_bits(numeral, format);
        return *bits < infinity ? numeral.end : NULL;
    }
    const char *end = skip_word(text, "nan");
    *bits = end ? infinity | (uint64_t)1 << (format.fraction_bits - 1) : infinity;
    end = end ? end : skip_word(text, "infinity");
    return end ? end : skip_word(text, "inf");
}

const char *trp_float_read(const char *text, float *value) {
    const uint64_t half_a_float_step = (uint64_t)1 << (DBL_MANT_DIG - FLT_MANT_DIG - 1);
    Numeral numeral = scan(skip_sign(text));
    double wide = 0;
    uint64_t wide_bits;
    uint32_t bits;
    bool quick = quick_double(&numeral, &wide);
    memcpy(&wide_bits, &wide, sizeof wide_bits);
    /* Rounding twice goes wrong only if the double lies just midway between two floats. */
    if (quick && wide_bits % (2 * half_a_float_step) != half_a_float_step) {
        float narrow = (float)wide;
        memcpy(&bits, &narrow, sizeof bits);
    } else {
        numeral.end = read_magnitude(numeral.first, TRP_FLOAT_FORMAT, &wide_bits);
        if (!numeral.end) {
            return NULL;
        }
        bits = (uint32_t)wide_bits;
    }
    bits |= (uint32_t)(*text == '-') << 31;
    memcpy(value, &bits, sizeof bits);
    return numeral.end;
}

const char *trp_double_read(const char *text, double *value) {
    Numeral numeral = scan(skip_sign(text));
    double magnitude;
    uint64_t bits;
    if (quick_double(&numeral, &magnitude)) {
        memcpy(&bits, &magnitude, sizeof bits);
    } else {
        numeral.end = read_magnitude(numeral.first, TRP_DOUBLE_FORMAT, &bits);
        if (!numeral.end) {
            return NULL;
        }
    }
    bits |= (uint64_t)(*text == '-') << 63;
    memcpy(value, &bits, sizeof bits);
    return numeral.end;
}

static const char *read_whole(const char *text, uint64_t most, uint64_t *magnitude) {
    const char *first = skip_sign(text), *at = first;
    for (*magnitude = 0; digit_at(at) < 10; at++) {
        if (digit_at(at) > most || *magnitude > (most - digit_at(at)) / 10) {
            return NULL;
        }
        *magnitude = *magnitude * 10 + digit_at(at);
    }
    return at == first ? NULL : at;
}

const char *trp_int_read(const char *text, int64_t *value) {
    bool negative = *text == '-';
    uint64_t magnitude;
    const char *end = read_whole(text, (uint64_t)INT64_MAX + negative, &magnitude);
    if (end) {
        *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    }
    return end;
}

const char *trp_uint_read(const char *text, uint64_t *value) {
    uint64_t magnitude;
    const char *end = read_whole(text, *text == '-' ? 0 : UINT64_MAX, &magnitude);
    if (end) {
        *value = magnitude;
    }
    return end;
}
