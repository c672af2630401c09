/* Rotations, and taking transforms apart. */
#include "support/support.h"

#include <troupe/math.h>

static void assert_near(TrpVec3 found, TrpVec3 wanted) {
    assert_true(trp_vec3_length(trp_vec3_subtract(found, wanted)) < 1e-4f);
}

static TrpVec3 random_vector(uint64_t *seed) {
    float x = random_between(seed, -4, 4), y = random_between(seed, -4, 4);
    return trp_vec3(x, y, random_between(seed, -4, 4));
}

static TrpQuat random_rotation(uint64_t *seed) {
    TrpVec3 axis = random_vector(seed);
    return trp_quat_from_axis(axis, random_between(seed, -7, 7));
}

TEST(a_product_turns_by_the_second_and_then_by_the_first) {
    uint64_t seed = 1;
    for (int round = 0; round < 200; round++) {
        TrpQuat a = random_rotation(&seed), b = random_rotation(&seed);
        TrpVec3 vector = random_vector(&seed);
        assert_near(trp_quat_rotate(trp_quat_multiply(a, b), vector),
                    trp_quat_rotate(a, trp_quat_rotate(b, vector)));
    }
}

/* The low bits of the round choose the axes that are scaled to nothing. */
TEST(the_parts_of_a_transform_make_it_again_even_if_it_is_mirrored_or_flat) {
    uint64_t seed = 2;
    for (unsigned round = 0; round < 800; round++) {
        TrpVec3 position = random_vector(&seed), scale = random_vector(&seed);
        scale = trp_vec3(round & 1 ? 0 : scale.x, round & 2 ? 0 : scale.y, round & 4 ? 0 : scale.z);
        TrpQuat rotation = random_rotation(&seed);
        TrpMatrix whole = trp_matrix_compose(position, rotation, scale);
        trp_matrix_decompose(&whole, &position, &rotation, &scale);
        TrpMatrix again = trp_matrix_compose(position, rotation, scale);
        assert_near(again.x, whole.x);
        assert_near(again.y, whole.y);
        assert_near(again.z, whole.z);
        assert_near(again.origin, whole.origin);
        assert_true(scale.y >= 0 && scale.z >= 0);
    }
}

TEST(a_point_lies_a_fraction_of_the_way_between_two) {
    TrpVec3 from = {1, 2, 3}, to = {4, 6, 15}, quarter = trp_vec3_lerp(from, to, 0.25f);
    assert_true(quarter.x == 1.75f && quarter.y == 3 && quarter.z == 6);
    assert_true(trp_vec3_distance(from, to) == 13);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_product_turns_by_the_second_and_then_by_the_first),
        cmocka_unit_test(the_parts_of_a_transform_make_it_again_even_if_it_is_mirrored_or_flat),
        cmocka_unit_test(a_point_lies_a_fraction_of_the_way_between_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
