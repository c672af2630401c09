/* Every kind of shape against every other, and against each query, beside the oracle of pieces. */
#include "collision/pieces.h"

#ifndef ROUNDS
#define ROUNDS 12
#endif
#define TOLERANCE 3e-3 /* the oracle's ellipse has only 80 sides */

static const TrpVec3 zero = {0, 0, 0};

typedef struct Pair {
    Stage stage;
    Model a, b;
    int yes, no; /* how often the check came out each way */
    int creases; /* hits whose normal led near another surface */
} Pair;

static double distance_at(const Pair *pair, TrpVec3 moved) {
    return least_distance(&pair->a, moved, moved, &pair->b);
}

static void expect_touching(Pair *pair, bool ours) {
    double distance = distance_at(pair, zero);
    assert_true(ours ? distance < TOLERANCE : distance > -TOLERANCE);
    *(ours ? &pair->yes : &pair->no) += 1;
}

static void expect_hit(Pair *pair, TrpVec3 motion, TrpHit hit) {
    TrpVec3 gone = hit.found ? trp_vec3_scale(trp_vec3_normalize(motion), hit.distance) : motion;
    if (hit.found) {
        assert_true(distance_at(pair, gone) < TOLERANCE);
        assert_near(trp_vec3_length(hit.normal), 1, 1e-4);
    }
    if (!hit.found || hit.distance > 0) {
        assert_true(least_distance(&pair->a, zero, gone, &pair->b) > -TOLERANCE);
        *(hit.found ? &pair->yes : &pair->no) += 1;
    }
    if (hit.distance > 0) {
        assert_true(trp_vec3_dot(hit.normal, motion) < 0);
        pair->creases +=
            distance_at(pair, trp_vec3_add(gone, trp_vec3_scale(hit.normal, 0.02f))) < 0.015;
    }
}

/* `a` is of each kind in turn, if `with_mover`. Both outcomes must be common. */
static void check_all(uint64_t seed, bool with_mover, float reach, void (*check)(Pair *pair)) {
    Pair *pair = test_calloc(1, sizeof *pair);
    stage_open(&pair->stage);
    pair->stage.seed = seed;
    for (int i = 0; i < ROUNDS * KINDS * KINDS; i++) {
        make_model(&pair->b, &pair->stage, (Kind)(i % KINDS), 1);
        if (with_mover) {
            make_model(&pair->a, &pair->stage, (Kind)(i / KINDS % KINDS), reach);
        }
        check(pair);
        trp_destroy(pair->a.actor);
        trp_destroy(pair->b.actor);
        pair->a.actor = NULL;
        trp_world_flush(pair->stage.world);
    }
    assert_true(pair->yes > 5 * ROUNDS && pair->no > 5 * ROUNDS);
    assert_true(pair->creases <= pair->yes / 20);
    stage_close(&pair->stage);
    test_free(pair);
}

static TrpVec3 aim_from(Pair *pair, TrpVec3 from) {
    return trp_vec3_subtract(random_point(&pair->stage.seed, 2), from);
}

static void check_overlap(Pair *pair) {
    trp_world_tick(pair->stage.world, 0.1f);
    expect_touching(pair, trp_overlapping(pair->a.actor, pair->b.actor));
}

TEST(overlaps_agree) {
    check_all(1, true, 3, check_overlap);
}

static void check_sweep(Pair *pair) {
    TrpVec3 motion = aim_from(pair, trp_position(pair->a.actor));
    expect_hit(pair, motion, trp_sweep(trp_component(TrpShape, pair->a.actor), motion, NULL));
}

TEST(sweeps_agree) {
    check_all(2, true, 6, check_sweep);
}

static void check_rays(Pair *pair) {
    for (int i = 0; i < 8; i++) {
        TrpVec3 from = random_point(&pair->stage.seed, 4), motion = aim_from(pair, from);
        TrpRay ray = trp_ray_between(from, trp_vec3_add(from, motion));
        TrpHit hit = trp_cast_ray(pair->stage.world, ray, NULL);
        make_ball(&pair->a, from, 0.001f);
        expect_hit(pair, motion, hit);
        assert_int_equal(trp_cast_ray_all(pair->stage.world, ray, NULL, NULL, 0), hit.found);
        if (hit.found) {
            TrpVec3 at =
                trp_vec3_add(from, trp_vec3_scale(trp_vec3_normalize(motion), hit.distance));
            assert_at(hit.point, 1e-3, at.x, at.y, at.z);
        }
    }
}

TEST(rays_agree) {
    check_all(3, false, 0, check_rays);
}

/* Each volume is that of a model which is then taken out of the way. */
static void check_volumes(Pair *pair) {
    TrpWorld *world = pair->stage.world;
    for (Kind kind = SPHERE; kind <= BOX; kind++) {
        make_model(&pair->a, &pair->stage, kind, 2.5f);
        TrpActor *actor = pair->a.actor;
        const Piece *piece = pair->a.pieces;
        const TrpFilter filter = {.ignore = trp_ref(TrpActor, actor)};
        TrpVec3 scale = trp_scale(actor),
                half = kind == BOX ? trp_component(TrpBoxShape, actor)->half_extents : zero;
        half = trp_vec3(half.x * scale.x, half.y * scale.y, half.z * fabsf(scale.z));
        expect_touching(
            pair,
            kind == SPHERE
                ? trp_actors_in_sphere(world, piece->corners[0], piece->radius, &filter, NULL, 0)
            : kind == CAPSULE ? trp_actors_in_capsule(world, piece->corners[0], piece->corners[1],
                                                      piece->radius, &filter, NULL, 0)
                              : trp_actors_in_box(world, trp_position(actor), trp_rotation(actor),
                                                  half, &filter, NULL, 0));
        trp_destroy(actor);
    }
}

TEST(volumes_agree) {
    check_all(4, false, 0, check_volumes);
}

static void check_slide(Pair *pair) {
    TrpVec3 from = trp_position(pair->a.actor);
    TrpHit hit = trp_slide(trp_component(TrpShape, pair->a.actor), aim_from(pair, from), NULL);
    assert_true(distance_at(pair, trp_vec3_subtract(trp_position(pair->a.actor), from)) >
                -TOLERANCE);
    *(hit.found ? &pair->yes : &pair->no) += 1;
}

TEST(a_slide_ends_in_the_open_wherever_it_starts) {
    check_all(5, true, 4, check_slide);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlaps_agree),
        cmocka_unit_test(sweeps_agree),
        cmocka_unit_test(rays_agree),
        cmocka_unit_test(volumes_agree),
        cmocka_unit_test(a_slide_ends_in_the_open_wherever_it_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
