/* The editor's inert world, in which none of the game's code runs. */
#include "world/world.h"

#include <troupe/events.h>
#include <troupe/snapshot.h>
#include <troupe/system.h>

#include "support/support.h"

TRP_CLASS(Noisy, TrpActor);
struct Noisy {
    TRP_EXTENDS(Noisy, TrpActor);
    int volume;
};

/* The game's code reports each time it runs, so a quiet log shows that none did. */
static void shout_in(const TrpWorld *world) {
    trp_note(trp_world_log(world), TRP_RENAMED, TRP_NOWHERE, "the game's code ran");
}

static void shout(Noisy *self) {
    shout_in(trp_world(self));
}

static void noisy_tick(Noisy *self, float dt) {
    (void)dt;
    shout(self);
}

static void noisy_end(Noisy *self, TrpEndReason reason) {
    (void)reason;
    shout(self);
}

TRP_DEFINE(Noisy,
    .on_register = shout,
    .begin_play = shout,
    .tick = noisy_tick,
    .end_play = noisy_end,
    .on_unregister = shout,
    .on_restore = shout,
    TRP_PROPERTIES(TRP_PROPERTY(Noisy, volume, .on_change = shout)));

static void on_world(TrpWorld *world, void *state, TrpWorldEvent event) {
    (void)state;
    (void)event;
    shout_in(world);
}

static const TrpSystem noisy_system = {.name = "Noise", .on_world = on_world};

static void rearrange(TrpWorld *world) {
    TrpScene *scene = trp_scene_create(world, "scene");
    Noisy *noisy = trp_spawn(world, trp_class(Noisy, world), NULL);
    assert_true(trp_spawn_many(world, trp_class(Noisy, world), NULL, 3, NULL));
    Noisy *copy = trp_clone(noisy, NULL);
    Noisy *child = trp_spawn_deferred(world, trp_class(Noisy, world), noisy);
    assert_true(trp_finish_spawn(child) && trp_attach(child, scene) && trp_attach(child, noisy));
    assert_true(trp_set(noisy, "volume", int, 3));
    assert_int_equal(noisy->volume, 3);

    assert_true(trp_world_position(child).x == 0);
    assert_true(trp_set(noisy, "position", TrpVec3, {2, 0, 0}) &&
                trp_set(noisy, "enabled", bool, false));
    assert_true(trp_world_position(child).x == 2);
    assert_false(trp_is_active(child));

    TrpSnapshot *snapshot = trp_snapshot_create(world);
    assert_true(trp_snapshot_restore(snapshot));
    trp_snapshot_destroy(snapshot);
    trp_destroy(copy);
    assert_int_equal(trp_world_object_count(world), 6);
}

TEST(an_inert_world_runs_none_of_the_games_code_and_leaves_other_worlds_alone) {
    Probe probe = {0};
    TrpRegistry *registry =
        trp_registry_create(&(TrpRegistryOptions){probe_allocator(&probe), probe_log(&probe)});
    assert_true(trp_register(Noisy, registry) && trp_register_system(registry, &noisy_system));
    TrpWorld *inert = trp_world_create_inert(registry);
    rearrange(inert);
    assert_quiet(&probe);

    trp_world_tick(inert, 1);
    assert_reported(&probe, TRP_BAD_CALL);
    assert_int_equal(trp_world_frame(inert), 0);
    probe_clear(&probe);
    trp_world_destroy(inert);
    assert_quiet(&probe);

    TrpWorld *ordinary = trp_world_create(registry, NULL);
    probe_clear(&probe);
    rearrange(ordinary);
    assert_reported(&probe, TRP_RENAMED);
    trp_world_destroy(ordinary);
    trp_registry_destroy(registry);
    assert_int_equal(probe.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_inert_world_runs_none_of_the_games_code_and_leaves_other_worlds_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
