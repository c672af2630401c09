/* Runs the samples of threads.md. */
#include "stage.h"

#include <troupe/thread_pool.h>

#include "threads/giving-a-world-threads.inc"
#include "threads/threads.inc"
#include "threads/what-a-parallel-tick-may-do.inc"

#ifdef _OPENMP
#include <omp.h>

#include "threads/giving-a-world-threads-2.inc"
#endif

static void fly(Stage *stage, TrpJobs jobs) {
    assert_true(trp_register(Boid, stage->registry));
    TrpWorld *world = stage->world =
        trp_world_create(stage->registry, &(TrpWorldOptions){.jobs = jobs});
    trp_scene_create(world, "sky");
    assert_true(trp_spawn_many(world, trp_class(Boid, world), NULL, 1000, NULL));
    Boid *first = trp_first(Boid, world);
    bite(first, trp_ref(Boid, first));
    trp_world_tick(world, 58);
    assert_int_equal(trp_world_object_count(world), 1 + 999);
}

TEST(a_bitten_boid_dies_first) {
    Stage stage;
    stage_open(&stage);
    play(stage.registry);
    fly(&stage, (TrpJobs){0});
    stage_close(&stage);
}

TEST(and_so_it_does_on_openmp) {
#ifdef _OPENMP
    Stage stage;
    stage_open(&stage);
    omp_lock_t mutex;
    omp_init_lock(&mutex);
    fly(&stage, openmp_jobs(&mutex));
    omp_destroy_lock(&mutex);
    stage_close(&stage);
#else
    skip();
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bitten_boid_dies_first),
        cmocka_unit_test(and_so_it_does_on_openmp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
