/* Sines, angles and powers: near the C library's, and the same to the bit on every platform. */
#include "base/trigonometry.h"
#include "support/support.h"

#include <string.h>
#include <troupe/math.h>

enum { SAMPLES = 50000 };

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return isnan(value) ? 0 : bits;
}

/* As often any float at all as one of a game's size. */
static float random_float(uint64_t *seed) {
    uint32_t bits = (uint32_t)random_next(seed);
    float any;
    memcpy(&any, &bits, sizeof any);
    return random_below(seed, 2) && !isnan(any) ? any : random_between(seed, -20, 20);
}

static void assert_near(float found, double wanted) {
    assert_int_equal(!isnan(found), !isnan(wanted));
    int64_t apart = (int64_t)bits_of(found) - bits_of((float)wanted);
    assert_true(apart >= -1 && apart <= 1);
}

static void check_against_libc(float a, float b) {
#ifdef __MINGW32__ /* its sin and cos take too few digits of pi for a large angle */
    a = isfinite(a) ? fmodf(a, 1000) : a;
#endif
    assert_near(trp_sin(a), sin((double)a));
    assert_near(trp_cos(a), cos((double)a));
    assert_near(trp_atan2(a, b), atan2((double)a, (double)b));
    assert_near(trp_pow(a, b), pow((double)a, (double)b));
}

TEST(results_are_within_one_step_of_the_c_librarys) {
    const float edges[] = {0,      -0.0f, 1,           -1,         2,        -3,        0.5f,
                           1e-45f, 3e38f, 3.14159265f, 1.5707964f, INFINITY, -INFINITY, NAN};
    for (size_t i = 0; i < TRP_COUNT(edges) * TRP_COUNT(edges); i++) {
        check_against_libc(edges[i / TRP_COUNT(edges)], edges[i % TRP_COUNT(edges)]);
    }
    uint64_t seed = 1;
    for (int i = 0; i < SAMPLES; i++) {
        float a = random_float(&seed);
        check_against_libc(a, random_float(&seed));
    }
}

TEST(whole_powers_are_exact) {
    for (int base = -15; base <= 15; base++) {
        for (int exponent = 0, power = 1; exponent <= 6; exponent++, power *= base) {
            assert_true(trp_pow((float)base, (float)exponent) == (float)power);
        }
    }
    assert_true(trp_pow(81, 0.5f) == 9 && trp_pow(2, -3) == 0.125f);
}

TEST(every_platform_gives_the_same_bits) {
    uint64_t seed = 2, hash = 0;
    for (int i = 0; i < SAMPLES; i++) {
        float a = random_float(&seed), b = random_float(&seed);
        const float results[] = {trp_sin(a), trp_cos(a), trp_atan2(a, b), trp_pow(fabsf(a), b)};
        for (size_t j = 0; j < TRP_COUNT(results); j++) {
            hash = hash * 1000003 + bits_of(results[j]);
        }
    }
    assert_int_equal(hash, 0x93803C23BCF81DDDu);
}

TEST(the_forms_for_doubles_are_right_to_fourteen_digits) {
    uint64_t seed = 3;
    for (int i = 0; i < 10000; i++) {
        double a = random_between(&seed, -100, 100) / 3.0, b = random_between(&seed, -30, 30) / 7.0;
        double angle = i % 2 ? a : a * 1e3;
        assert_true(fabs(trp_sin_double(angle) - sin(angle)) < 1e-14);
        assert_true(fabs(trp_cos_double(angle) - cos(angle)) < 1e-14);
        assert_true(fabs(trp_atan2_double(a, b) - atan2(a, b)) < 1e-14);
        assert_true(fabs(trp_pow_double(fabs(a), b) / pow(fabs(a), b) - 1) < 1e-14);
    }
    assert_true(trp_pow_double(10, 22) == 1e22 && trp_pow_double(-2, -3) == -0.125);
    assert_true(trp_pow_double(2, 1000) == 0x1p1000 && isinf(trp_pow_double(1e200, 2)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_within_one_step_of_the_c_librarys),
        cmocka_unit_test(whole_powers_are_exact),
        cmocka_unit_test(every_platform_gives_the_same_bits),
        cmocka_unit_test(the_forms_for_doubles_are_right_to_fourteen_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
