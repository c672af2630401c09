#include "collision/oracle.h"

enum { BODIES = 200, REACH = 8, ROUNDS = 6, RAYS = 60 };
#define MARGIN 1e-3f

Figure figure_of(TrpActor *actor, float margin) {
    const TrpBoxShape *box = trp_component(TrpBoxShape, actor);
    const TrpCapsuleShape *capsule = trp_component(TrpCapsuleShape, actor);
    if (box) {
        return (Figure){trp_vec3_add(box->half_extents, trp_vec3(margin, margin, margin)), 0, true};
    }
    if (capsule) {
        float reach = capsule->half_height - capsule->radius;
        return (Figure){.half = {0, reach, 0}, .radius = capsule->radius + margin};
    }
    return (Figure){.radius = trp_component(TrpSphereShape, actor)->radius + margin};
}

static void change_scene(Stage *stage, TrpActor **bodies) {
    for (int i = 0; i < BODIES; i++) {
        uint32_t deed = bodies[i] ? random_below(&stage->seed, 8) : 0;
        if (deed == 0) {
            trp_destroy(bodies[i]);
            bodies[i] = add_random_body(stage, REACH);
            trp_cast(Body, bodies[i])->number = (uint32_t)i;
        } else if (deed == 1) {
            trp_set_position(bodies[i], random_point(&stage->seed, REACH));
        } else if (deed == 2) {
            trp_set_rotation(bodies[i], random_rotation(&stage->seed));
        } else if (deed < 6) {
            TrpVec3 step = random_point(&stage->seed, 0.2f);
            trp_set_position(bodies[i], trp_vec3_add(trp_position(bodies[i]), step));
        }
    }
}

void compare_overlaps_with(const Oracle *oracle, uint64_t seed) {
    Stage stage;
    stage_open(&stage);
    stage.seed = seed;
    TrpActor *bodies[BODIES] = {0};
    int overlaps = 0;
    for (int round = 0; round < ROUNDS; round++) {
        change_scene(&stage, bodies);
        trp_world_tick(stage.world, 0.1f);
        for (int a = 0; a < BODIES; a++) {
            for (int b = 0; b < a; b++) {
                bool ours = trp_overlapping(bodies[a], bodies[b]);
                assert_int_equal(oracle->overlap(bodies[a], bodies[b], ours ? MARGIN : -MARGIN),
                                 ours);
                overlaps += ours;
            }
        }
    }
    assert_true(overlaps > 50 * ROUNDS);
    stage_close(&stage);
}

/* Gives how many normals were compared. */
static int compare_ray(const Oracle *oracle, TrpActor **bodies, TrpRay ray) {
    TrpHit hits[BODIES], by_body[BODIES] = {0}, nearest = trp_cast_ray(bodies[0], ray, NULL);
    size_t count = trp_cast_ray_all(bodies[0], ray, NULL, hits, BODIES);
    assert_int_equal(nearest.found, count != 0);
    assert_true(!count || trp_ref_equal(nearest.shape, hits[0].shape));
    for (size_t i = 0; i < count; i++) {
        assert_true(!i || hits[i - 1].distance <= hits[i].distance);
        by_body[trp_cast(Body, trp_get(bodies[0], hits[i].actor))->number] = hits[i];
    }
    int normals = 0;
    for (int i = 0; i < BODIES; i++) {
        TrpHit hit = by_body[i];
        TrpVec3 outer = {0}, inner = {0};
        double ours = hit.found ? hit.distance : INFINITY;
        double early = oracle->ray(bodies[i], ray, MARGIN, &outer);
        double late = oracle->ray(bodies[i], ray, -MARGIN, &inner);
        assert_true(early <= ours && ours <= late);
        if (early > 0 && isfinite(late) && trp_vec3_dot(outer, inner) > 0.9999f) {
            TrpVec3 point = trp_vec3_add(ray.origin, trp_vec3_scale(ray.direction, hit.distance));
            assert_at(hit.point, 1e-4, point.x, point.y, point.z);
            assert_at(hit.normal, 0.02, outer.x, outer.y, outer.z);
            normals++;
        }
    }
    return normals;
}

void compare_rays_with(const Oracle *oracle, uint64_t seed) {
    Stage stage;
    stage_open(&stage);
    stage.seed = seed;
    TrpActor *bodies[BODIES] = {0};
    int normals = 0;
    for (int round = 0; round < ROUNDS; round++) {
        change_scene(&stage, bodies);
        for (int i = 0; i < RAYS; i++) {
            TrpRay ray = {.origin = random_point(&stage.seed, REACH)};
            ray.direction = trp_quat_rotate(random_rotation(&stage.seed), trp_vec3(0, 0, 1));
            ray.length = random_between(&stage.seed, 1, 30);
            normals += compare_ray(oracle, bodies, ray);
        }
    }
    assert_true(normals > RAYS * ROUNDS / 2);
    stage_close(&stage);
}
