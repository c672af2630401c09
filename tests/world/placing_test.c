/* Attaching in place, under parents that are moved, turned, stretched, mirrored and flattened. */
#include "stage.h"

#include <troupe/rotation.h>

typedef struct Local {
    TrpVec3 position;
    TrpQuat rotation;
    TrpVec3 scale;
} Local;

static Local local_of(const TrpActor *actor) {
    return (Local){trp_position(actor), trp_rotation(actor), trp_scale(actor)};
}

static TrpActor *make(Stage *stage, TrpActor *parent, Local local) {
    TrpActor *actor = trp_spawn(stage->world, trp_class(TrpActor, stage->world), parent);
    trp_set_position(actor, local.position);
    trp_set_rotation(actor, local.rotation);
    trp_set_scale(actor, local.scale);
    return actor;
}

static void assert_close(TrpVec3 a, TrpVec3 b, float tolerance) {
    if (!(trp_vec3_length(trp_vec3_subtract(a, b)) <= tolerance * (1 + trp_vec3_length(b)))) {
        fail_msg("%g %g %g is not %g %g %g", a.x, a.y, a.z, b.x, b.y, b.z);
    }
}

static void assert_same_matrix(TrpMatrix a, TrpMatrix b, float tolerance) {
    assert_close(a.x, b.x, tolerance);
    assert_close(a.y, b.y, tolerance);
    assert_close(a.z, b.z, tolerance);
    assert_close(a.origin, b.origin, tolerance);
}

/* The scale is compared by itself, so a flip cannot hide in the rotation. */
static void assert_same_local(Local a, Local b) {
    assert_close(a.scale, b.scale, 1e-3f);
    assert_same_matrix(trp_matrix_compose(a.position, a.rotation, trp_vec3(1, 1, 1)),
                       trp_matrix_compose(b.position, b.rotation, trp_vec3(1, 1, 1)), 1e-3f);
}

typedef enum Scaling { RIGID, EVEN, STRETCHED, FLATTENED } Scaling;

static TrpVec3 random_vector(uint64_t *seed, float low, float high) {
    float x = random_between(seed, low, high), y = random_between(seed, low, high);
    return trp_vec3(x, y, random_between(seed, low, high));
}

static Local random_local(uint64_t *seed, Scaling scaling) {
    TrpVec3 position = random_vector(seed, -9, 9), axis = random_vector(seed, -1, 1);
    float scale[3], even = random_between(seed, 0.5f, 3);
    for (int i = 0; i < 3; i++) {
        scale[i] = scaling == RIGID ? 1 : scaling == EVEN ? even : random_between(seed, 0.5f, 3);
        scale[i] *= scaling != RIGID && !random_below(seed, 3) ? -1 : 1;
        scale[i] *= scaling == FLATTENED && !random_below(seed, 3) ? 0 : 1;
    }
    return (Local){position, trp_quat_from_axis(axis, random_between(seed, -6, 6)),
                   trp_vec3(scale[0], scale[1], scale[2])};
}

enum { PARENTS = 6, ROUNDS = 300 };

/* The first is NULL, for the scene. Some of the others lie inside each other. */
static void make_parents(Stage *stage, uint64_t *seed, Scaling scaling, TrpActor **parents) {
    parents[0] = NULL;
    for (uint32_t i = 1; i < PARENTS; i++) {
        TrpActor *above = parents[random_below(seed, i < 3 ? 1 : 3)];
        parents[i] = make(stage, above, random_local(seed, scaling));
    }
}

STAGE_TEST(any_journey_ends_with_the_transform_that_it_began_with) {
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        TrpActor *parents[PARENTS];
        Scaling scaling = round % 2 ? STRETCHED : FLATTENED;
        make_parents(stage, &seed, scaling, parents);
        TrpActor *home = parents[random_below(&seed, PARENTS)];
        Local start = random_local(&seed, FLATTENED);
        TrpActor *actor = make(stage, home, start);
        TrpMatrix placed = trp_world_transform(actor);
        for (int step = 0; step < 20; step++) {
            assert_true(trp_attach_in_place(actor, parents[random_below(&seed, PARENTS)]));
            actor = step == 10 ? trp_clone(actor, NULL) : actor;
            if (scaling == STRETCHED) {
                TrpMatrix now = trp_world_transform(actor);
                assert_close(now.origin, placed.origin, 1e-4f);
                assert_close(now.x, placed.x, 1e-3f);
                assert_float_equal(trp_vec3_length(now.y), trp_vec3_length(placed.y), 1e-2);
                assert_float_equal(trp_vec3_length(now.z), trp_vec3_length(placed.z), 1e-2);
            }
        }
        assert_true(trp_attach_in_place(actor, home));
        assert_same_local(local_of(actor), start);
    }
}

STAGE_TEST(without_shear_the_whole_world_transform_stays) {
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        TrpActor *parents[PARENTS];
        make_parents(stage, &seed, round % 2 ? RIGID : EVEN, parents);
        Local start = random_local(&seed, FLATTENED);
        TrpActor *actor = make(stage, NULL, start);
        TrpMatrix placed = trp_world_transform(actor);
        for (int i = 0; i < PARENTS; i++) {
            assert_true(trp_attach_in_place(actor, parents[i]));
            assert_same_matrix(trp_world_transform(actor), placed, 1e-4f);
            if (round % 2) {
                assert_memory_equal(&trp_scale(actor), &start.scale, sizeof start.scale);
            }
        }
    }
}

STAGE_TEST(what_need_not_change_keeps_its_bits) {
    uint64_t seed = 3;
    for (int round = 0; round < ROUNDS; round++) {
        Local above = random_local(&seed, FLATTENED), start = random_local(&seed, FLATTENED);
        TrpActor *parent = make(stage, NULL, above), *actor = make(stage, parent, start);
        TrpActor *group = make(stage, parent, local_of(NULL));
        TrpActor *const same_place[] = {parent, group, make(stage, NULL, above)};
        for (size_t i = 0; i < TRP_COUNT(same_place); i++) {
            assert_true(trp_attach_in_place(actor, same_place[i]));
            Local now = local_of(actor);
            assert_memory_equal(&now, &start, sizeof now);
        }
        above.position.x += 5;
        assert_true(trp_attach_in_place(actor, make(stage, NULL, above)));
        assert_memory_equal(&trp_rotation(actor), &start.rotation, sizeof start.rotation);
        assert_memory_equal(&trp_scale(actor), &start.scale, sizeof start.scale);
    }
}

STAGE_TEST(a_crate_survives_a_thousand_rides_on_a_stretched_platform) {
    Local start = {{1, 2, 3}, trp_quat_from_axis(trp_vec3(0, 1, 0), 0.7853982f), {1, 1, 1}};
    TrpActor *platform = make(stage, NULL, (Local){{0, 0, 0}, {0, 0, 0, 1}, {4, 1, 1}});
    TrpActor *crate = make(stage, NULL, start);
    for (int ride = 0; ride < 1000; ride++) {
        assert_true(trp_attach_in_place(crate, platform) && trp_attach_in_place(crate, NULL));
    }
    assert_same_local(local_of(crate), start);
    assert_float_equal(trp_rotation(crate).w, start.rotation.w, 1e-4);

    /* A quarter turn has no shear: the stretch only falls on another of its axes. */
    trp_set_rotation(crate, trp_quat_from_axis(trp_vec3(0, 1, 0), 1.5707963f));
    assert_true(trp_attach_in_place(crate, platform));
    assert_close(trp_scale(crate), trp_vec3(1, 1, 0.25f), 1e-3f);
}

STAGE_TEST(a_mirror_is_undone_on_its_own_axis) {
    TrpActor *mirror = make(stage, NULL, (Local){{0, 0, 0}, {0, 0, 0, 1}, {1, -2, 1}});
    TrpActor *actor = make(stage, NULL, (Local){{1, 2, 3}, {0, 0, 0, 1}, {1, 1, -1}});
    assert_true(trp_attach_in_place(actor, mirror));
    assert_same_local(local_of(actor), (Local){{1, -1, 3}, {0, 0, 0, 1}, {1, -0.5f, -1}});
}

STAGE_TEST(a_move_that_would_not_be_finite_is_refused) {
    TrpActor *lost = make(stage, NULL, (Local){{NAN, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}});
    TrpActor *actor = make(stage, NULL, local_of(NULL));
    assert_refused(stage, trp_attach_in_place(actor, lost), TRP_BAD_VALUE);
    assert_ptr_equal(trp_parent(actor), stage->scene);
    assert_same_local(local_of(actor), local_of(NULL));
}

STAGE_TEST(a_flat_parent_lets_an_actor_move_within_its_plane) {
    TrpActor *sheet = make(stage, NULL, (Local){{1, 0, 5}, {0, 0, 0, 1}, {2, 2, 0}});
    TrpActor *actor = make(stage, sheet, local_of(NULL));
    trp_set_world_position(actor, trp_vec3(5, 6, 5));
    assert_close(trp_world_position(actor), trp_vec3(5, 6, 5), 1e-6f);
    trp_set_world_position(actor, trp_vec3(3, 4, 7));
    assert_close(trp_world_position(actor), trp_vec3(3, 4, 5), 1e-6f);
    trp_set_scale(sheet, trp_vec3(2, 2, 1));
    assert_close(trp_world_position(actor), trp_vec3(3, 4, 7), 1e-6f);
}

static TrpQuat random_turn(uint64_t *seed) {
    TrpVec3 axis = random_vector(seed, -1, 1);
    return trp_quat_from_axis(axis, random_between(seed, -3, 3));
}

static float angle_between(TrpQuat a, TrpQuat b) {
    TrpQuat q = trp_quat_multiply(a, trp_quat_inverse(b));
    return 2 * atan2f(trp_vec3_length(trp_vec3(q.x, q.y, q.z)), fabsf(q.w));
}

#define assert_near(a, b) assert_true(trp_vec3_length(trp_vec3_subtract(a, b)) < 1e-3f)

TEST(a_world_rotation_or_scale_reads_as_it_was_set_under_any_parent) {
    TrpRegistry *registry = trp_registry_create(NULL);
    TrpWorld *world = trp_world_create(registry, NULL);
    TrpActor *parent = trp_spawn(world, trp_class(TrpActor, world), trp_scene_create(world, ""));
    TrpActor *actor = trp_spawn(world, trp_class(TrpActor, world), parent);
    uint64_t seed = 7;
    for (int round = 0; round < 500; round++) {
        TrpVec3 stretch = random_vector(&seed, 0.3f, 3), size = random_vector(&seed, 0.3f, 3);
        stretch.y *= round % 2 ? -1 : 1;
        size.x *= round % 3 ? 1 : -1;
        trp_set_scale(parent, stretch);
        trp_set_rotation(parent, random_turn(&seed));
        trp_set_world_scale(actor, size);
        assert_near(trp_world_scale(actor), size);
        TrpQuat turn = random_turn(&seed), other = random_turn(&seed);
        trp_set_world_rotation(actor, turn);
        assert_true(angle_between(trp_world_rotation(actor), turn) < 1e-3f);

        TrpVec3 point = round % 10 ? random_vector(&seed, -9, 9) : trp_vec3(0, 4, 0);
        trp_look_at(actor, point, (TrpVec3){0}, (TrpVec3){0});
        assert_near(trp_vec3_normalize(trp_world_transform(actor).z),
                    trp_vec3_normalize(trp_vec3_scale(point, -1)));
        assert_float_equal(angle_between(turn, trp_quat_slerp(turn, other, 0.25f)),
                           angle_between(turn, other) / 4, 1e-3);
    }
    trp_set_scale(parent, trp_vec3(1, 1, 1));
    trp_set_scale(actor, trp_vec3(1, 1, 1));
    trp_look_at(actor, trp_vec3(5, 0, 0), (TrpVec3){0}, (TrpVec3){0});
    assert_near(trp_world_transform(actor).y, trp_vec3(0, 1, 0));
    trp_world_destroy(world);
    trp_registry_destroy(registry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_world_rotation_or_scale_reads_as_it_was_set_under_any_parent),
        cmocka_unit_test(any_journey_ends_with_the_transform_that_it_began_with),
        cmocka_unit_test(without_shear_the_whole_world_transform_stays),
        cmocka_unit_test(what_need_not_change_keeps_its_bits),
        cmocka_unit_test(a_crate_survives_a_thousand_rides_on_a_stretched_platform),
        cmocka_unit_test(a_mirror_is_undone_on_its_own_axis),
        cmocka_unit_test(a_move_that_would_not_be_finite_is_refused),
        cmocka_unit_test(a_flat_parent_lets_an_actor_move_within_its_plane),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
