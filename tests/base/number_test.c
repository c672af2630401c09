/* Numbers as text, against known values and against the C library. */
#include "base/number.h"
#include "support/scratch.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 20000, LONG_TEXT = 1300 };

/* Lets one check serve both widths: a float is carried as the double of the same value. */
typedef enum Width { FLOAT, DOUBLE } Width;

static double libc_read(Width width, const char *text, char **end) {
    return width == FLOAT ? strtof(text, end) : strtod(text, end);
}

static void need_exact_libc(void) {
#ifdef __MINGW32__
    skip(); /* its strtod and strtof misround numbers that are very near a midpoint */
#endif
}

static const char *our_read(Width width, const char *text, double *value) {
    if (width == DOUBLE) {
        return trp_double_read(text, value);
    }
    float narrow = 0;
    const char *end = trp_float_read(text, &narrow);
    *value = narrow;
    return end;
}

static const char *our_write(Width width, char *text, double value) {
    size_t length =
        width == FLOAT ? trp_float_write(text, (float)value) : trp_double_write(text, value);
    assert_int_equal(length, strlen(text));
    return text;
}

static double next_toward(Width width, double value, double target) {
    return width == FLOAT ? nextafterf((float)value, (float)target) : nextafter(value, target);
}

static double random_finite(Width width, uint64_t *seed) {
    union {
        uint64_t bits;
        float narrow;
        double wide;
    } any;
    do {
        any.bits = random_next(seed);
    } while (width == FLOAT ? !isfinite(any.narrow) : !isfinite(any.wide));
    return width == FLOAT ? any.narrow : any.wide;
}

static void check_read(Width width, const char *text) {
    char *expected_end;
    double expected = libc_read(width, text, &expected_end), value = 0;
    const char *end = our_read(width, text, &value);
    bool same = end == expected_end && value == expected && !signbit(value) == !signbit(expected);
    if (isinf(expected) ? end != NULL : !same) {
        fail_msg("%s reads as %a, not %a", text, value, expected);
    }
}

static int significant_digits(const char *text) {
    int digits = 0, up_to_last = 0;
    for (; *text && *text != 'e'; text++) {
        digits += *text > '0' || (*text == '0' && digits);
        up_to_last = *text > '0' ? digits : up_to_last;
    }
    return up_to_last;
}

static void check_write(Width width, double value) {
    char text[TRP_NUMBER_TEXT_SIZE], other[64];
    our_write(width, text, value);
    check_read(width, text);
    assert_true(libc_read(width, text, NULL) == value);
    int digits = significant_digits(text);
    snprintf(other, sizeof other, "%.*e", digits - 2, value);
    if (digits > 1 && libc_read(width, other, NULL) == value) {
        fail_msg("%s is shorter than %s", other, text);
    }
    snprintf(other, sizeof other, "%.*e", digits - 1, value);
    if (libc_read(width, other, NULL) == value && strtold(other, NULL) != strtold(text, NULL)) {
        fail_msg("%s is nearer than %s", other, text);
    }
}

TEST(floats_are_written_as_people_write_them) {
    static const struct {
        Width width;
        double value;
        const char *text;
    } cases[] = {
        {FLOAT, 0.1, "0.1"},
        {FLOAT, 1.0 / 3, "0.33333334"},
        {FLOAT, 16777216, "16777216"},
        {FLOAT, 0.0, "0"},
        {FLOAT, -0.0, "-0"},
        {FLOAT, -1.5, "-1.5"},
        {FLOAT, 100, "100"},
        {FLOAT, 1e-6, "0.000001"},
        {FLOAT, 1.5e-7, "1.5e-7"},
        {FLOAT, 1e14, "100000000000000"},
        {FLOAT, 1e15, "1e15"},
        {FLOAT, FLT_MAX, "3.4028235e38"},
        {FLOAT, FLT_TRUE_MIN, "1e-45"},
        {FLOAT, INFINITY, "inf"},
        {FLOAT, -INFINITY, "-inf"},
        {FLOAT, -NAN, "nan"},
        {DOUBLE, 0.1 + 0.2, "0.30000000000000004"},
        {DOUBLE, 1e23, "1e23"},
        {DOUBLE, DBL_TRUE_MIN, "5e-324"},
        {DOUBLE, -DBL_MIN, "-2.2250738585072014e-308"},
        {DOUBLE, -1.2345678901234567e-6, "-0.0000012345678901234567"},
        {DOUBLE, NAN, "nan"},
    };
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        char text[TRP_NUMBER_TEXT_SIZE];
        assert_string_equal(our_write(cases[i].width, text, cases[i].value), cases[i].text);
    }
}

TEST(written_text_is_the_shortest_and_nearest) {
    need_exact_libc();
    uint64_t seed = 1;
    for (Width width = FLOAT; width <= DOUBLE; width++) {
        for (int i = 0; i < SAMPLES; i++) {
            double everyday = ldexp((double)random_next(&seed), -(int)random_below(&seed, 100));
            check_write(width, width == FLOAT ? (float)everyday : everyday);
            check_write(width, random_finite(width, &seed));
        }
        int least = width == FLOAT ? -148 : -1073, most = width == FLOAT ? 127 : 1023;
        for (int exponent = least; exponent <= most; exponent++) {
            double power = ldexp(1, exponent);
            check_write(width, power);
            check_write(width, next_toward(width, power, 0));
            check_write(width, next_toward(width, power, INFINITY));
        }
    }
}

TEST(reading_takes_every_usual_form_and_stops_after_it) {
    static const char *const texts[] = {"+1",
                                        ".5",
                                        "5.",
                                        "-.5e+1",
                                        "1E3",
                                        "1e",
                                        "1e+",
                                        "1.5.2",
                                        "1,5",
                                        "2 3",
                                        "-0",
                                        "007",
                                        "0e999",
                                        "1e-999",
                                        "1e39",
                                        "1e309",
                                        "3.4028235e38",
                                        "3.4028236e38",
                                        "1.7976931348623158e308",
                                        "1.7976931348623159e308",
                                        "7e-46",
                                        "7.1e-46",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "16777217",
                                        "16777217.0000000001",
                                        "9007199254740993",
                                        "18446744073709551616",
                                        "1e99999999999999999999999",
                                        "1e-99999999999999999999999",
                                        "9e329"};
    static const char *const refused[] = {"", "-", "+", ".", "-.e1", "e5", " 1", "--1", "in", "na"};
    for (Width width = FLOAT; width <= DOUBLE; width++) {
        double value;
        for (size_t i = 0; i < TRP_COUNT(texts); i++) {
            check_read(width, texts[i]);
        }
        for (size_t i = 0; i < TRP_COUNT(refused); i++) {
            assert_null(our_read(width, refused[i], &value));
        }
        assert_string_equal(our_read(width, "NaN 1", &value), " 1");
        assert_true(isnan(value));
        assert_string_equal(our_read(width, "-INF", &value), "");
        assert_true(value == -INFINITY);
        assert_string_equal(our_read(width, "+Infinity", &value), "");
        assert_true(value == INFINITY);
    }
}

TEST(random_digits_read_as_in_the_c_library) {
    uint64_t seed = 2;
    for (int i = 0; i < SAMPLES; i++) {
        char text[LONG_TEXT];
        int length = 2 + (int)random_below(&seed, i % 16 ? 22 : 1000);
        for (int j = 0; j < length; j++) {
            text[j] = (char)('0' + random_below(&seed, 10));
        }
        int point = (int)random_below(&seed, (uint32_t)length), range = i % 3 ? 50 : 340;
        text[point] = '.';
        snprintf(text + length, 16, "e%d", (int)random_below(&seed, 2 * range) - range - point);
        check_read(FLOAT, text);
        check_read(DOUBLE, text);
    }
}

/* The hardest texts lie on a midpoint, or differ from one only after hundreds of digits. */
TEST(midpoints_round_to_even_unless_a_late_digit_decides) {
    need_exact_libc();
    uint64_t seed = 3;
    for (int i = 0; i < SAMPLES / 4; i++) {
        Width width = i % 2 ? FLOAT : DOUBLE;
        double value =
            i < 100 ? ldexp(i + 1, width == FLOAT ? -149 : -1074) : random_finite(width, &seed);
        long double midpoint = ((long double)value + next_toward(width, value, 0)) / 2;
        char text[LONG_TEXT];
        for (int digits = 7; digits < 20; digits += 4) {
            snprintf(text, sizeof text, "%.*Le", digits, midpoint);
            check_read(width, text);
        }
        snprintf(text, sizeof text, "%.900Le", midpoint);
        check_read(width, text);
        strchr(text, 'e')[-1] = '1';
        check_read(width, text);
    }
}

TEST(integers_keep_their_whole_range) {
    uint64_t seed = 4, natural;
    int64_t whole;
    char text[TRP_NUMBER_TEXT_SIZE], expected[TRP_NUMBER_TEXT_SIZE];
    for (int i = 0; i < SAMPLES; i++) {
        uint64_t edges[] = {0, 9, 10, 999999999, 1000000000, UINT64_MAX, INT64_MAX, 1ull << 63};
        uint64_t number = i < (int)TRP_COUNT(edges) ? edges[i] : random_next(&seed) >> i % 64;
        int length = snprintf(expected, sizeof expected, "%llu", (unsigned long long)number);
        assert_int_equal(trp_uint_write(text, number), length);
        assert_string_equal(text, expected);
        assert_true(trp_uint_read(text, &natural) == text + length && natural == number);
        length = snprintf(expected, sizeof expected, "%lld", (long long)number);
        assert_int_equal(trp_int_write(text, (int64_t)number), length);
        assert_string_equal(text, expected);
        assert_true(trp_int_read(text, &whole) == text + length && whole == (int64_t)number);
    }
    assert_null(trp_int_read("9223372036854775808", &whole));
    assert_null(trp_int_read("-9223372036854775809", &whole));
    assert_null(trp_int_read("-", &whole));
    assert_null(trp_uint_read("18446744073709551616", &natural));
    assert_null(trp_uint_read("-1", &natural));
    assert_string_equal(trp_int_read("+012.5", &whole), ".5");
    assert_int_equal(whole, 12);
}

/* Most machines have no German locale installed, but many can compile one. */
static bool select_german_locale(void) {
    if (setlocale(LC_ALL, "de_DE.UTF-8")) {
        return true;
    }
#ifdef __GLIBC__
    Scratch scratch = scratch_create();
    setenv("LOCPATH", scratch.folder, 1);
    bool selected = system("localedef -i de_DE -f ISO-8859-1 \"$LOCPATH/de_DE\"") == 0 &&
                    setlocale(LC_ALL, "de_DE");
    scratch_remove(&scratch);
    return selected;
#else
    return setlocale(LC_ALL, "German") != NULL;
#endif
}

TEST(a_decimal_comma_changes_nothing) {
    /* Some C libraries accept any locale, and keep the decimal point. */
    if (!select_german_locale() || *localeconv()->decimal_point != ',') {
        skip();
    }
    for (Width width = FLOAT; width <= DOUBLE; width++) {
        char text[TRP_NUMBER_TEXT_SIZE];
        double value;
        assert_string_equal(our_write(width, text, 1.5), "1.5");
        assert_string_equal(our_read(width, "1.5000000000000000000000000,5", &value), ",5");
        assert_true(value == 1.5);
    }
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_are_written_as_people_write_them),
        cmocka_unit_test(written_text_is_the_shortest_and_nearest),
        cmocka_unit_test(reading_takes_every_usual_form_and_stops_after_it),
        cmocka_unit_test(random_digits_read_as_in_the_c_library),
        cmocka_unit_test(midpoints_round_to_even_unless_a_late_digit_decides),
        cmocka_unit_test(integers_keep_their_whole_range),
        cmocka_unit_test(a_decimal_comma_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
