/* Sines, angles and powers that are the same on every platform, which the C library's are not.
 * They use only what IEEE 754 defines to the last bit, and work in doubles to round well. */
#include "base/trigonometry.h"

#include "base/memory.h"

#include <troupe/math.h>

#define PI 3.14159265358979323846
#define LN_2 0.69314718055994530942

/* The even terms and the odd ones are summed apart, so that neither sum waits for the other. */
TRP_ALWAYS_INLINE double polynomial(const double *terms, size_t count, size_t stride, double x) {
    double even = count % 2 ? terms[(count - 1) * stride] : 0, odd = 0, square = x * x;
    for (size_t pair = count / 2; pair--;) {
        even = even * square + terms[2 * pair * stride];
        odd = odd * square + terms[(2 * pair + 1) * stride];
    }
    return even + odd * x;
}

/* How many terms of a series are summed. */
typedef enum Precision { FOR_FLOAT = 14, FOR_DOUBLE = 22 } Precision;

/* The sum of x^i / (first + i * stride)!, which gives exp, sin and cos. */
TRP_ALWAYS_INLINE double factorial_series(size_t first, size_t stride, double x,
                                          Precision precision) {
    /* clang-format off */
    static const double terms[FOR_DOUBLE] = {
        1.0 / 1, 1.0 / 1, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320,
        1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800,
        1 / 87178291200.0, 1 / 1307674368000.0, 1 / 20922789888000.0, 1 / 355687428096000.0,
        1 / 6402373705728000.0, 1 / 121645100408832000.0, 1 / 2432902008176640000.0,
        1 / 51090942171709440000.0};
    /* clang-format on */
    return polynomial(terms + first, precision / stride, stride, x);
}

/* The sum of x^i / (2i + 1), which gives atan and log. */
TRP_ALWAYS_INLINE double odd_series(double x, Precision precision) {
    static const double terms[FOR_DOUBLE] = {
        1.0 / 1,  1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9,  1.0 / 11, 1.0 / 13, 1.0 / 15,
        1.0 / 17, 1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25, 1.0 / 27, 1.0 / 29, 1.0 / 31,
        1.0 / 33, 1.0 / 35, 1.0 / 37, 1.0 / 39, 1.0 / 41, 1.0 / 43};
    return polynomial(terms, precision, 1, x);
}

/* An angle in quarter turns: whole ones, and the rest, from -0.5 to 0.5. */
typedef struct Turns {
    int quarters;
    double rest;
} Turns;

/* 2 / pi in pieces of 28 bits, so that each one's product with a float is exact. */
static const double pieces[] = {0xA2F9836p-28,  0xE4E4415p-56,  0x29FC275p-84, 0x7D1F534p-112,
                                0xDDC0DB6p-140, 0x295993Cp-168, 0x439041Fp-196};

/* What is smaller than `negligible` times the rest is left out. */
TRP_ALWAYS_INLINE Turns add_angle(Turns turns, float angle, double negligible) {
    for (size_t i = 0; i < TRP_COUNT(pieces); i++) {
        double part = angle * pieces[i];
        if (fabs(part) <= fabs(turns.rest) * negligible) {
            break;
        }
        turns.rest += part - 4 * rint(part / 4);
        double whole = rint(turns.rest);
        turns.quarters += (int)whole;
        turns.rest -= whole;
    }
    return turns;
}

TRP_ALWAYS_INLINE double sine_of_turns(Turns turns, Precision precision) {
    double x = turns.rest * (PI / 2);
    unsigned quadrant = (unsigned)turns.quarters;
    double value = quadrant & 1 ? factorial_series(0, 2, -x * x, precision)
                                : x * factorial_series(1, 2, -x * x, precision);
    return quadrant & 2 ? -value : value;
}

/* The sine of `angle` and that many more quarter turns. */
static float sine(float angle, int quarters) {
    Turns turns = {quarters, 0};
    if (fabsf(angle) < 1024) { /* so three pieces are enough, and the first holds all whole turns */
        double first = angle * pieces[0];
        int whole = (int)(first + copysign(0.5, first));
        turns = (Turns){quarters + whole, first - whole + angle * pieces[1] + angle * pieces[2]};
    } else if (isfinite(angle)) {
        turns = add_angle(turns, angle, 0x1p-45);
    } else {
        return NAN;
    }
    return (float)sine_of_turns(turns, FOR_FLOAT);
}

/* A double is the sum of three floats. */
static double sine_double(double angle, int quarters) {
    if (!isfinite(angle)) {
        return NAN;
    }
    /* Past what a float holds, neighbouring doubles are countless turns apart. */
    angle = fabs(angle) < 0x1p127 ? angle : fmod(angle, 2 * PI);
    Turns turns = {quarters, 0};
    for (int i = 0; i < 3; i++) {
        float part = (float)angle;
        turns = add_angle(turns, part, 0x1p-60);
        angle -= part;
    }
    return sine_of_turns(turns, FOR_DOUBLE);
}

float trp_sin(float angle) {
    return angle == 0 ? angle : sine(angle, 0);
}

float trp_cos(float angle) {
    return sine(angle, 1);
}

double trp_sin_double(double angle) {
    return fabs(angle) < 0x1p-27 ? angle : sine_double(angle, 0);
}

double trp_cos_double(double angle) {
    return sine_double(angle, 1);
}

TRP_ALWAYS_INLINE double arc_tangent(double y, double x, Precision precision) {
    double rise = fabs(y), run = fabs(x);
    bool steep = rise > run;
    double slope = rise == run ? (double)(rise != 0) : steep ? run / rise : rise / run;
    double angle = 0;
    if (slope > 0.4142) { /* past an eighth of pi, where the series is slow */
        angle = PI / 4;
        slope = (slope - 1) / (slope + 1);
    }
    angle += slope * odd_series(-slope * slope, precision);
    angle = steep ? PI / 2 - angle : angle;
    return copysign(signbit(x) ? PI - angle : angle, y);
}

float trp_atan2(float y, float x) {
    return (float)arc_tangent(y, x, FOR_FLOAT);
}

double trp_atan2_double(double y, double x) {
    return arc_tangent(y, x, FOR_DOUBLE);
}

TRP_ALWAYS_INLINE double logarithm_of_two(double number, Precision precision) {
    int twos;
    double fraction = frexp(number, &twos);
    if (fraction < 0.7071) {
        fraction *= 2;
        twos--;
    }
    double x = (fraction - 1) / (fraction + 1);
    return twos + x * odd_series(x * x, precision) * (2 / LN_2);
}

TRP_ALWAYS_INLINE double power(double base, double exponent, Precision precision) {
    if (base == 0 || !isfinite(base) || !isfinite(exponent)) {
        return pow(base, exponent); /* C fixes these: 0, 1, infinity or NaN */
    }
    if (base < 0 && exponent != rint(exponent)) {
        return NAN;
    }
    double most = precision == FOR_FLOAT ? 200 : 1100;
    double twos = fmin(fmax(exponent * logarithm_of_two(fabs(base), precision), -most), most);
    double whole = rint(twos);
    double size = ldexp(factorial_series(0, 1, (twos - whole) * LN_2, precision), (int)whole);
    return base < 0 && fmod(exponent, 2) != 0 ? -size : size;
}

float trp_pow(float base, float exponent) {
    return (float)power(base, exponent, FOR_FLOAT);
}

/* Multiplying gives a small whole power exactly, wherever a double can hold it. */
double trp_pow_double(double base, double exponent) {
    if (!(fabs(exponent) <= 64) || exponent != rint(exponent)) {
        return power(base, exponent, FOR_DOUBLE);
    }
    double product = 1, square = base;
    for (unsigned bits = (unsigned)fabs(exponent); bits; bits /= 2) {
        product *= bits % 2 ? square : 1;
        square *= square;
    }
    if (!isnormal(product)) {
        return power(base, exponent, FOR_DOUBLE);
    }
    return exponent < 0 ? 1 / product : product;
}
