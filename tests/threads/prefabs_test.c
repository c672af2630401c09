/* Parallel ticks with prefabs, graphs and saves. */
#include "support/support.h"

#include <troupe/thread_pool.h>
#include <troupe/troupe.h>

enum { MOTHS = 200 };

#define Scared_FUNCTIONS (void, scare)
TRP_INTERFACE(Scared);
TRP_DEFINE(Scared);

TRP_CLASS(Moth, TrpActor);
struct Moth {
    TRP_EXTENDS(Moth, TrpActor);
    bool moved_at_once;
    int scares;
};

static void moth_tick(Moth *self, float dt) {
    float x = trp_position(self).x + dt + trp_random(trp_world(self));
    trp_set_position(self, trp_vec3(x, 0, 0));
    self->moved_at_once = trp_position(self).x == x;
    trp_call(Scared, scare, self);
}

TRP_DEFINE(Moth,
    .tick = moth_tick,
    .tick_parallel = true,
    TRP_NEEDS(Scared),
    TRP_PROPERTIES(TRP_PROPERTY(Moth, scares)));

#define SOURCE(file, xml) \
    { .path = file, .bytes = xml, .length = sizeof(xml) - 1 }
#define SCARED_ON(event) \
    "<graph><node id='start' type='event' name='" event "'/>" \
    "<node id='note' type='set' name='scares'><set name='value' value='1'/></node>" \
    "<wire from='start.then' to='note.exec'/></graph>"

typedef struct Lamp {
    Probe probe;
    TrpThreadPool *pool;
    TrpRegistry *registry;
    TrpWorld *world;
    Moth *moth;
} Lamp;

static void open_lamp(Lamp *lamp, const char *prefab) {
    const TrpSource sources[] = {
        SOURCE("Plain.prefab", "<prefab name='Plain' extends='Moth'/>"),
        SOURCE("Ticking.prefab",
               "<prefab name='Ticking' extends='Moth'>" SCARED_ON("tick") "</prefab>"),
        SOURCE("Timid.prefab",
               "<prefab name='Timid' extends='Moth'><implements name='Scared'/>" SCARED_ON(
                   "scare") "</prefab>")};
    *lamp = (Lamp){.pool = trp_thread_pool_create(&(TrpThreadPoolOptions){.thread_count = 3})};
    lamp->registry = trp_registry_create(
        &(TrpRegistryOptions){probe_allocator(&lamp->probe), probe_log(&lamp->probe)});
    assert_true(trp_register(Moth, lamp->registry) &&
                trp_project_add(lamp->registry, sources, TRP_COUNT(sources)));
    lamp->world = trp_world_create(lamp->registry,
                                   &(TrpWorldOptions){.jobs = trp_thread_pool_jobs(lamp->pool)});
    trp_scene_create(lamp->world, "night");
    for (int i = 0; i < MOTHS; i++) {
        lamp->moth = trp_spawn(lamp->world, trp_class_named(Moth, lamp->world, prefab), NULL);
    }
    trp_world_tick(lamp->world, 1);
}

static void close_lamp(Lamp *lamp) {
    trp_world_destroy(lamp->world);
    trp_registry_destroy(lamp->registry);
    trp_thread_pool_destroy(lamp->pool);
    assert_quiet(&lamp->probe);
    assert_int_equal(lamp->probe.bytes, 0);
}

TEST(a_save_goes_on_alike_without_threads) {
    Lamp lamp;
    open_lamp(&lamp, "Plain");
    assert_false(lamp.moth->moved_at_once);
    TrpBuffer text = {0};
    assert_true(trp_world_save_text(lamp.world, &text));
    TrpWorld *loaded = trp_world_load_source(
        lamp.registry, (TrpSource){.path = "night.save", .bytes = text.data, .length = text.length},
        NULL);
    assert_non_null(loaded);
    trp_world_tick(lamp.world, 1);
    trp_world_tick(loaded, 1);
    assert_int_equal(trp_world_hash(loaded), trp_world_hash(lamp.world));
    trp_world_destroy(loaded);
    trp_buffer_free(&text);
    close_lamp(&lamp);
}

TEST(a_tick_event_makes_a_prefab_tick_in_the_ordinary_way) {
    Lamp lamp;
    open_lamp(&lamp, "Ticking");
    assert_true(lamp.moth->moved_at_once);
    assert_int_equal(lamp.moth->scares, 1);
    close_lamp(&lamp);
}

TEST(a_parallel_tick_cannot_run_a_graph) {
    Lamp lamp;
    open_lamp(&lamp, "Timid");
    assert_reported(&lamp.probe, TRP_BAD_CALL);
    assert_int_equal(lamp.probe.errors, MOTHS);
    assert_int_equal(lamp.moth->scares, 0);
    probe_clear(&lamp.probe);
    trp_call(Scared, scare, lamp.moth);
    assert_int_equal(lamp.moth->scares, 1);
    close_lamp(&lamp);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_goes_on_alike_without_threads),
        cmocka_unit_test(a_tick_event_makes_a_prefab_tick_in_the_ordinary_way),
        cmocka_unit_test(a_parallel_tick_cannot_run_a_graph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
