/* Writes numbers as text. The choice of a float's digits follows Giulietti's Schubfach method,
 * with exact arithmetic in place of its table of powers. */
#include "base/number.h"
#include "base/number_scaling.h"

#include <string.h>

/* Plain notation runs from 0.000001 to just below 1e15. */
enum { MOST_LEADING_ZEROS = 5, MOST_WHOLE_DIGITS = 15 };
enum { DIGIT_ROOM = 24 };

/* digits * 10^exponent */
typedef struct Decimal {
    uint64_t digits;
    int exponent;
} Decimal;

static int digit_count(uint64_t number) {
    number |= 1;
    int guess = trp_bit_length(number) * 1233 >> 12; /* log10(2) is about 1233 / 4096 */
    return guess + (number >= trp_power_of_five(guess) << guess);
}

/* Halves the number three times over, in all lanes of a word at once. Little-endian. */
static inline uint64_t eight_digits(uint32_t number) {
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = fours * 5243 >> 19 & 0x0000007F0000007Fu;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000Fu;
    return tens | (twos - tens * 10) << 8 | 0x3030303030303030u;
}

static inline void put_word(char *text, uint64_t characters) {
    memcpy(text, &characters, sizeof characters);
}

/* Ends the digits in the middle of `room` and fills the rest with zeros, so that a caller can copy
 * a fixed length, which needs no branch. Gives the first digit. */
static inline const char *put_digits(char room[2 * DIGIT_ROOM], uint64_t number, int count) {
    const uint32_t block = 100000000;
    memset(room + DIGIT_ROOM, '0', DIGIT_ROOM);
    put_word(room + DIGIT_ROOM - 8, eight_digits((uint32_t)(number % block)));
    if (count <= 9) {
        room[DIGIT_ROOM - 9] = (char)('0' + number / block);
    } else {
        put_word(room + DIGIT_ROOM - 16, eight_digits((uint32_t)(number / block % block)));
        put_word(room, eight_digits((uint32_t)(number / block / block)));
    }
    return room + DIGIT_ROOM - count;
}

size_t trp_uint_write(char *text, uint64_t value) {
    char room[2 * DIGIT_ROOM];
    int count = digit_count(value);
    memcpy(text, put_digits(room, value, count), (size_t)count);
    text[count] = '\0';
    return (size_t)count;
}

size_t trp_int_write(char *text, int64_t value) {
    size_t sign = value < 0;
    *text = '-';
    return sign + trp_uint_write(text + sign, sign ? 0 - (uint64_t)value : (uint64_t)value);
}

static uint64_t scale_big(uint64_t number, int twos, int tens) {
    TrpBigNumber big;
    big.limbs[0] = (uint32_t)number;
    big.limbs[1] = (uint32_t)(number >> 32);
    big.count = big.limbs[1] ? 2 : 1;
    return trp_big_scale(&big, twos, tens);
}

/* The decimal with the fewest digits that rounds to significand * 2^exponent, and of those the
 * nearest. The gap below a power of two is `narrow`: half the one above. */
static inline Decimal shortest(uint64_t significand, int exponent, bool narrow) {
    /* The power of ten at which the rounding interval is from 1 to below 10 units wide. */
    int unit = (exponent * 1262611 - (narrow ? 524031 : 0)) >> 22;
    /* The value and the ends of its interval, in quarters of a unit. */
    uint64_t value = 4 * significand, low = value - 2 + narrow, high = value + 2;
    if (unit <= 0 && unit >= -16 && exponent <= unit && high >> 26 == 0) {
        uint64_t fives = trp_power_of_five(-unit); /* below 2^38 */
        value = trp_shift_to_odd(value * fives, unit - exponent);
        low = trp_shift_to_odd(low * fives, unit - exponent);
        high = trp_shift_to_odd(high * fives, unit - exponent);
    } else {
        value = scale_big(value, exponent, -unit);
        low = scale_big(low, exponent, -unit);
        high = scale_big(high, exponent, -unit);
    }
    low += significand & 1; /* ties go to even, so an odd value does not own its ends */
    high -= significand & 1;

    /* The interval holds at most one multiple of ten, and at least one neighbour of the value. */
    uint64_t below = value / 4, tens = high / 40;
    uint64_t nearest = (value + 1 + (below & 1)) / 4;
    nearest += 4 * nearest < low;
    uint64_t shorter = (uint64_t)(40 * tens >= low) & (uint64_t)(below >= 10);
    Decimal decimal = {nearest ^ ((nearest ^ tens) & (0 - shorter)), unit + (int)shorter};
    while (decimal.digits % 10 == 0) {
        bool many = decimal.digits % 1000 == 0;
        decimal.digits = many ? decimal.digits / 1000 : decimal.digits / 10;
        decimal.exponent += many ? 3 : 1;
    }
    return decimal;
}

/* Gives the end of the text, and writes at most 31 bytes in all. */
static inline char *put_decimal(char *text, Decimal decimal) {
    char room[2 * DIGIT_ROOM];
    int count = digit_count(decimal.digits), whole = count + decimal.exponent;
    /* Most floats fit a register, and so need not wait for their digits to pass through memory. */
    if (count <= 8 && whole >= 0 && whole < count) {
        uint64_t characters = eight_digits((uint32_t)decimal.digits) >> 8 * (8 - count);
        put_word(text, whole ? characters : '0');
        text += whole + !whole;
        *text++ = '.';
        put_word(text, characters >> 8 * whole);
        return text + count - whole;
    }
    const char *digits = put_digits(room, decimal.digits, count);
    bool plain = whole >= -MOST_LEADING_ZEROS && whole <= MOST_WHOLE_DIGITS;
    if (plain && whole <= 0) {
        memset(text, '0', 8);
        text[1] = '.';
        memcpy(text + 2 - whole, digits, DIGIT_ROOM);
        return text + 2 - whole + count;
    }
    int point = plain ? whole : 1;
    memcpy(text, digits, 16);
    text += point;
    if (count > point) {
        *text++ = '.';
        memcpy(text, digits + point, 8);
        if (count - point > 8) {
            memcpy(text + 8, digits + point + 8, 8);
        }
        text += count - point;
    }
    if (!plain) {
        *text++ = 'e';
        text += trp_int_write(text, whole - 1);
    }
    return text;
}

static inline size_t write_bits(char *text, uint64_t bits, TrpFloatFormat format) {
    uint64_t one = (uint64_t)1 << format.fraction_bits, infinity = trp_infinity_bits(format);
    uint64_t magnitude = bits & (infinity | (one - 1)), fraction = bits & (one - 1);
    *text = '-';
    char *end = text + ((magnitude != bits) & (magnitude <= infinity));
    if (magnitude >= infinity) {
        memcpy(end, fraction ? "nan" : "inf", sizeof "inf");
        end += 3;
    } else if (!magnitude) {
        *end++ = '0';
    } else {
        int field = (int)(magnitude >> format.fraction_bits);
        int exponent = format.least_exponent + (field ? field - 1 : 0);
        uint64_t significand = field ? one | fraction : fraction;
        end = put_decimal(end, shortest(significand, exponent, !fraction && field > 1));
    }
    *end = '\0';
    return (size_t)(end - text);
}

size_t trp_float_write(char *text, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return write_bits(text, bits, TRP_FLOAT_FORMAT);
}

size_t trp_double_write(char *text, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return write_bits(text, bits, TRP_DOUBLE_FORMAT);
}
