/* Overlaps and rays among the spheres of shared/spheres.h. A frame is a whole trp_world_tick, and
 * the pairs are counted by the hooks that hear of them. */
#include "shared/spheres.h"
#include "shared/stage.h"

#include <stdlib.h>

TRP_CLASS(Ball, TrpActor);
struct Ball {
    TRP_EXTENDS(Ball, TrpActor);
    TrpSphereShapeRef shape;
    uint32_t number;
    uint64_t *overlaps;
};

static void ball_begin_overlap(Ball *self, TrpActor *other) {
    (void)other;
    ++*self->overlaps;
}

static void ball_end_overlap(Ball *self, TrpActor *other) {
    (void)other;
    --*self->overlaps;
}

static void ball_shape_defaults(TrpSphereShape *shape) {
    trp_sphere_set_radius(shape, SPHERE_RADIUS);
}

TRP_DEFINE(Ball,
    .begin_overlap = ball_begin_overlap,
    .end_overlap = ball_end_overlap,
    TRP_COMPONENT(shape, TrpSphereShape, .defaults = ball_shape_defaults));

typedef struct Field {
    TrpWorld *world;
    Ball **balls;
    uint64_t overlaps; /* two for each pair */
} Field;

static void field_create(Field *field) {
    *field = (Field){.world = stage_create(), .balls = bench_allocate(SPHERES, sizeof(Ball *))};
    BENCH_REQUIRE(trp_register(Ball, trp_registry(field->world)));
    for (uint32_t i = 0; i < SPHERES; i++) {
        Ball *ball = field->balls[i] = trp_spawn(field->world, trp_class(Ball, field->world), NULL);
        ball->number = i;
        ball->overlaps = &field->overlaps;
        trp_set_position(ball, sphere_position(i, 0));
    }
    trp_world_tick(field->world, 0);
}

static void field_destroy(Field *field) {
    stage_destroy(field->world);
    free(field->balls);
}

/* Gives the sum of each frame's pairs. */
static uint64_t play(Bench *bench, Field *field, const TrpVec3 *position) {
    uint64_t pairs = 0;
    bench_start(bench);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        for (uint32_t i = 0; i < SPHERES; i += MOVER_EVERY) {
            trp_set_position(field->balls[i], *position++);
        }
        trp_world_tick(field->world, 1.0f / 60);
        pairs += field->overlaps / 2;
    }
    bench_stop(bench, FRAMES);
    return pairs;
}

static void time_overlap(Bench *bench) {
    Field field;
    field_create(&field);
    TrpVec3 *positions = mover_positions();
    while (bench_next_pass(bench)) {
        bench_checksum(bench, play(bench, &field, positions));
    }
    free(positions);
    field_destroy(&field);
}

/* The worst case: nothing that was known of a mover's surroundings is of use in the next frame. */
static void time_overlap_with_leaps(Bench *bench) {
    Field field;
    field_create(&field);
    TrpVec3 *positions = mover_positions();
    for (uint32_t i = 0; i < FRAMES * SPHERES / MOVER_EVERY; i++) {
        positions[i] = sphere_position(SPHERES + i, 0);
    }
    while (bench_next_pass(bench)) {
        BENCH_REQUIRE(play(bench, &field, positions) > 0);
    }
    free(positions);
    field_destroy(&field);
}

static uint32_t number_hit(TrpWorld *world, SceneRay ray) {
    TrpHit hit = trp_cast_ray(world, (TrpRay){ray.origin, ray.direction, RAY_LENGTH}, NULL);
    const Ball *ball = trp_cast(Ball, trp_get(world, hit.actor));
    return ball ? ball->number + 1 : 0;
}

static void time_ray(Bench *bench) {
    Field field;
    field_create(&field);
    SceneRay *rays = scene_rays();
    while (bench_next_pass(bench)) {
        uint64_t sum = 0;
        bench_start(bench);
        for (uint32_t i = 0; i < RAYS; i++) {
            sum += number_hit(field.world, rays[i]);
        }
        bench_stop(bench, RAYS);
        bench_checksum(bench, sum);
    }
    free(rays);
    field_destroy(&field);
}

BENCH_SIDES({"overlap", time_overlap, BENCH_OURS, "ODE", 5},
            {"overlap", time_overlap_with_leaps, BENCH_MARK, "if every mover leaps at random"},
            {"ray", time_ray, BENCH_OURS, "ODE", 5});
