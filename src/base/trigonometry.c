/* Sines, angles and powers that are the same on every platform, which the C library's are not.
 * They use only what IEEE 754 defines to the last bit, and work in doubles to round well. */
#include <troupe/math.h>

#define PI 3.14159265358979323846
#define LN_2 0.69314718055994530942

static double polynomial(const double *terms, size_t count, size_t stride, double x) {
    double sum = 0;
    while (count--) {
        sum = sum * x + terms[count * stride];
    }
    return sum;
}

/* The sum of x^i / (first + i * stride)!, which gives exp, sin and cos. */
static double factorial_series(size_t first, size_t stride, double x) {
    static const double terms[] = {1.0 / 1,         1.0 / 1,         1.0 / 2,       1.0 / 6,
                                   1.0 / 24,        1.0 / 120,       1.0 / 720,     1.0 / 5040,
                                   1.0 / 40320,     1.0 / 362880,    1.0 / 3628800, 1.0 / 39916800,
                                   1.0 / 479001600, 1.0 / 6227020800};
    return polynomial(terms + first, TRP_COUNT(terms) / stride, stride, x);
}

/* The sum of x^i / (2i + 1), which gives atan and log. */
static double odd_series(double x) {
    static const double terms[] = {1.0 / 1,  1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9,
                                   1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19,
                                   1.0 / 21, 1.0 / 23, 1.0 / 25, 1.0 / 27};
    return polynomial(terms, TRP_COUNT(terms), 1, x);
}

/* The sine of `angle` and that many more quarter turns. */
static float sine(float angle, int quarters) {
    /* 2 / pi in pieces of 28 bits, so that each one's product with a float is exact. */
    static const double pieces[] = {0xA2F9836p-28,  0xE4E4415p-56,  0x29FC275p-84, 0x7D1F534p-112,
                                    0xDDC0DB6p-140, 0x295993Cp-168, 0x439041Fp-196};
    if (!isfinite(angle)) {
        return NAN;
    }
    double rest = 0;
    for (size_t i = 0; i < TRP_COUNT(pieces); i++) {
        double part = angle * pieces[i];
        if (fabs(part) <= fabs(rest) * 0x1p-45) {
            break;
        }
        rest += part - 4 * rint(part / 4);
        double whole = rint(rest);
        quarters += (int)whole;
        rest -= whole;
    }
    double x = rest * (PI / 2);
    unsigned quadrant = (unsigned)quarters;
    double value =
        quadrant & 1 ? factorial_series(0, 2, -x * x) : x * factorial_series(1, 2, -x * x);
    return (float)(quadrant & 2 ? -value : value);
}

float trp_sin(float angle) {
    return angle == 0 ? angle : sine(angle, 0);
}

float trp_cos(float angle) {
    return sine(angle, 1);
}

float trp_atan2(float y, float x) {
    double rise = fabsf(y), run = fabsf(x);
    bool steep = rise > run;
    double slope = rise == run ? (double)(rise != 0) : steep ? run / rise : rise / run;
    double angle = 0;
    if (slope > 0.4142) { /* past an eighth of pi, where the series is slow */
        angle = PI / 4;
        slope = (slope - 1) / (slope + 1);
    }
    angle += slope * odd_series(-slope * slope);
    angle = steep ? PI / 2 - angle : angle;
    return copysignf((float)(signbit(x) ? PI - angle : angle), y);
}

static double logarithm_of_two(double number) {
    int twos;
    double fraction = frexp(number, &twos);
    if (fraction < 0.7071) {
        fraction *= 2;
        twos--;
    }
    double x = (fraction - 1) / (fraction + 1);
    return twos + x * odd_series(x * x) * (2 / LN_2);
}

float trp_pow(float base, float exponent) {
    if (base == 0 || !isfinite(base) || !isfinite(exponent)) {
        return powf(base, exponent); /* C fixes these: 0, 1, infinity or NaN */
    }
    if (base < 0 && exponent != rintf(exponent)) {
        return NAN;
    }
    double twos = fmin(fmax(exponent * logarithm_of_two(fabsf(base)), -200), 200);
    double whole = rint(twos);
    float size = (float)ldexp(factorial_series(0, 1, (twos - whole) * LN_2), (int)whole);
    return base < 0 && fmodf(exponent, 2) != 0 ? -size : size;
}
