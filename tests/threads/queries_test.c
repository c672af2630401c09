/* Collision queries and slides inside parallel ticks. */
#include "support/support.h"

#include <troupe/thread_pool.h>
#include <troupe/troupe.h>

enum { MICE = 300, WALLS = 2 };

TRP_CLASS(Mouse, TrpActor);
struct Mouse {
    TRP_EXTENDS(Mouse, TrpActor);
    TrpSphereShapeRef body;
    int near, touching, on_ray, hits, crossings;
};

static void mouse_tick(Mouse *self, float dt) {
    TrpVec3 here = trp_world_position(self);
    TrpActorRef others[4];
    self->near = (int)trp_actors_in_sphere(self, here, 1.2f, NULL, others, 4);
    self->touching = (int)trp_overlapping_actors(self, others, 4);
    self->on_ray = (int)trp_cast_ray_all(self, (TrpRay){here, {1, 0, 0}, 99}, NULL, NULL, 0);
    trp_slide_level(trp_get(self, self->body), trp_vec3(8 * dt, 0, 0),
                    &(TrpFilter){.channels = WALLS});
}

static void mouse_hit(Mouse *self, const TrpHit *hit) {
    self->hits += hit->found;
}

static void mouse_end_overlap(Mouse *self, TrpActor *other) {
    self->crossings += !trp_is_a(Mouse, other);
}

TRP_DEFINE(Mouse,
    .tick = mouse_tick,
    .tick_parallel = true,
    .hit = mouse_hit,
    .end_overlap = mouse_end_overlap,
    TRP_COMPONENT(body, TrpSphereShape),
    TRP_PROPERTIES(TRP_PROPERTY(Mouse, near), TRP_PROPERTY(Mouse, touching), TRP_PROPERTY(Mouse, on_ray),
                   TRP_PROPERTY(Mouse, hits), TRP_PROPERTY(Mouse, crossings)));

static void add_line(TrpWorld *world, float x, uint32_t channels) {
    TrpActor *actor = trp_spawn(world, trp_class(TrpActor, world), NULL);
    TrpPolylineShape *line = trp_spawn(world, trp_class(TrpPolylineShape, world), actor);
    trp_shape_set_points(line, (TrpVec2[]){{x, -9}, {x, 999}}, 2);
    trp_shape_set_channels(line, channels, 0);
}

static uint64_t run_mice(TrpJobs jobs) {
    Probe probe = {0};
    TrpRegistry *registry =
        trp_registry_create(&(TrpRegistryOptions){probe_allocator(&probe), probe_log(&probe)});
    assert_true(trp_register_collision(registry) && trp_register(Mouse, registry));
    TrpWorld *world = trp_world_create(registry, &(TrpWorldOptions){.jobs = jobs});
    trp_scene_create(world, "main");
    Mouse *middle = NULL;
    for (int i = 0; i < MICE; i++) {
        Mouse *mouse = trp_spawn(world, trp_class(Mouse, world), NULL);
        trp_set_position(mouse, trp_vec3(0, 0, 0.9f * (float)i));
        middle = i == MICE / 2 ? mouse : middle;
    }
    add_line(world, 4, 1);
    add_line(world, 10, WALLS);
    trp_world_tick(world, 1);
    assert_true(middle->near == 3 && middle->touching == 2 && middle->on_ray == 3);
    assert_true(middle->crossings == 1 && middle->hits == 0);
    trp_world_tick(world, 1);
    assert_true(middle->on_ray == 2 && middle->hits == 1);
    assert_float_equal(trp_position(middle).x, 9.5, 0.01);
    uint64_t hash = trp_world_hash(world);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    assert_quiet(&probe);
    assert_int_equal(probe.bytes, 0);
    return hash;
}

TEST(queries_and_slides_give_the_same_on_any_number_of_threads) {
    TrpThreadPool *pool = trp_thread_pool_create(&(TrpThreadPoolOptions){.thread_count = 4});
    assert_int_equal(run_mice(trp_thread_pool_jobs(pool)), run_mice((TrpJobs){0}));
    trp_thread_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_and_slides_give_the_same_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
