/* Snapshots and the state hash. */
#include "stage.h"

/* Changes every kind of state that a world has, and grows it. */
static void play(Stage *stage) {
    TrpWorld *world = stage->world;
    TrpScene *scene = trp_scene_create(world, "level");
    for (uint32_t left = 20 + trp_random_below(world, 100); left; left--) {
        Crate *crate = stage_spawn(stage, Crate, scene, "crate");
        Veteran *guard = stage_spawn(stage, Veteran, crate, "guard");
        trp_array_resize(crate, &crate->links, trp_random_below(world, 100));
        trp_string_set(crate, &crate->label, "label");
        trp_set_world_position(guard, trp_vec3(trp_random(world), 0, 0));
        trp_timer_repeat(guard, "ping", 1 + trp_random(world));
        trp_bind(Rang, &crate->on_rang, guard, "hear");
    }
    if (trp_random(world) < 0.6f) {
        trp_destroy(trp_scene_next(world, NULL));
    }
    trp_world_tick(world, 1);
}

STAGE_TEST(snapshots_restore_in_any_order_and_replay_alike) {
    enum { STEPS = 6 };
    TrpSnapshot *snapshots[STEPS];
    uint64_t hashes[STEPS + 1], seed = 2;
    size_t traced[STEPS];
    for (int i = 0; i < STEPS; i++) {
        snapshots[i] = trp_snapshot_create(stage->world);
        hashes[i] = trp_world_hash(stage->world);
        stage_forget(stage);
        play(stage);
        traced[i] = stage->trace.length;
    }
    hashes[STEPS] = trp_world_hash(stage->world);
    for (int round = 0; round < 20; round++) {
        uint32_t i = random_below(&seed, STEPS);
        assert_true(trp_snapshot_restore(snapshots[i]));
        assert_int_equal(trp_world_hash(stage->world), hashes[i]);
        assert_int_equal(trp_world_frame(stage->world), i);
        stage_check_addresses(stage);
        stage_forget(stage);
        play(stage);
        assert_int_equal(trp_world_hash(stage->world), hashes[i + 1]);
        assert_int_equal(stage->trace.length, traced[i]);
        if (i + 1 < STEPS && round % 2) {
            assert_true(trp_snapshot_retake(snapshots[i + 1]));
        }
    }
    for (int i = 0; i < STEPS; i++) {
        trp_snapshot_destroy(snapshots[i]);
    }
}

STAGE_TEST(large_spawns_that_are_rolled_back_reuse_their_memory) {
    enum { ACTORS = 50000 };
    TrpWorld *world = stage->world;
    TrpSnapshot *snapshot = trp_snapshot_create(world);
    uint64_t hash = trp_world_hash(world);
    size_t bytes = 0;
    for (size_t round = 0; round < 10; round++) {
        assert_true(trp_spawn_many(world, trp_class(TrpActor, world), NULL, ACTORS + round, NULL));
        assert_int_equal(trp_world_object_count(world), 1 + ACTORS + round);
        bytes = round == 2 ? stage->probe.bytes : bytes;
        assert_true(trp_snapshot_restore(snapshot));
        assert_int_equal(trp_world_hash(world), hash);
    }
    assert_int_equal(stage->probe.bytes, bytes);
    trp_snapshot_destroy(snapshot);
}

STAGE_TEST(a_rolling_snapshot_keeps_only_the_scenes_that_it_needs) {
    TrpSnapshot *snapshot = trp_snapshot_create(stage->world);
    size_t bytes = 0;
    for (int level = 0; level < 20; level++) {
        bytes = level == 5 ? stage->probe.bytes : bytes;
        trp_destroy(trp_scene_current(stage->world));
        trp_scene_create(stage->world, "level");
        trp_world_flush(stage->world);
        assert_true(trp_snapshot_retake(snapshot));
    }
    assert_int_equal(stage->probe.bytes, bytes);
    trp_snapshot_destroy(snapshot);
}

STAGE_TEST(restoring_copies_unreflected_fields_and_runs_only_on_restore) {
    Veteran *veteran = stage_spawn(stage, Veteran, NULL, "v");
    Unit *unit = stage_spawn(stage, Unit, NULL, "u");
    UnitRef ref = trp_ref(Unit, unit);
    unit->heard = 5;
    TrpSnapshot *snapshot = trp_snapshot_create(stage->world);
    unit->heard = 6;
    trp_destroy(unit);
    trp_world_flush(stage->world);
    stage_spawn(stage, Unit, veteran, "later");
    stage_forget(stage);
    assert_true(trp_snapshot_restore(snapshot));
    assert_trace(stage, "u.restore v.restore");
    assert_int_equal(trp_get(stage->world, ref)->heard, 5);

    trp_world_destroy(stage->world);
    stage->world = NULL;
    assert_false(trp_snapshot_restore(snapshot));
    assert_reported(&stage->probe, TRP_BAD_CALL);
    probe_clear(&stage->probe);
    trp_snapshot_destroy(snapshot);
}

STAGE_TEST(the_hash_follows_each_reflected_value_and_no_other) {
    Crate *crate = stage_spawn(stage, Crate, NULL, "crate");
    Unit *unit = stage_spawn(stage, Unit, NULL, "unit");
    uint64_t hash = trp_world_hash(stage->world), last;
#define assert_changes(change) \
    (change, last = hash, hash = trp_world_hash(stage->world), assert_int_not_equal(hash, last))
    assert_changes(crate->weight++);
    assert_changes(crate->pair[1] = trp_ref(TrpActor, unit));
    assert_changes(crate->pair[1] = trp_ref(TrpActor, crate));
    assert_changes(trp_array_resize(crate, &crate->links, 1));
    assert_changes(trp_string_set(crate, &crate->links.items[0].label, "x"));
    assert_changes(trp_bind(Rang, &crate->on_rang, unit, "ping"));
    assert_changes(trp_set_name(unit, "other"));
    assert_changes(trp_set_enabled(unit, false));
    assert_changes(trp_set_position(unit, trp_vec3(-0.0f, 0, 0)));
    assert_changes(trp_attach(crate, NULL));
    assert_changes(trp_attach(unit, crate));
    crate->scratch = crate->unreflected = crate->links.items[0].cache = 1;
    assert_int_equal(trp_world_hash(stage->world), hash);
}

STAGE_TEST(the_hash_follows_what_decides_later_frames) {
    TrpWorld *world = stage->world;
    Unit *a = stage_spawn(stage, Unit, NULL, "a"), *b = stage_spawn(stage, Unit, NULL, "b");
    Crate *late = trp_spawn_deferred(world, trp_class(Crate, world), NULL);
    TrpScene *other = trp_scene_create(world, "other");
    uint64_t hash = trp_world_hash(world), last;
    assert_changes(trp_random(world));
    trp_world_tick(world, 1);
    assert_int_equal(trp_world_hash(world), hash);
    assert_changes(trp_finish_spawn(late));
    assert_changes(trp_scene_make_current(other));
    trp_destroy(stage_spawn(stage, Crate, NULL, "brief"));
    assert_int_equal(trp_world_hash(world), hash);
    assert_changes(trp_timer_once(a, "ping", 1));
    assert_changes(trp_timer_once(a, "ping", 2));
    assert_changes(trp_timer_repeat(a, "ping", 2));
    assert_changes(trp_timer_repeat(b, "ping", 2));
    uint64_t a_first = hash;
    assert_changes(trp_timer_repeat(a, "ping", 2));
    trp_timer_repeat(b, "ping", 2);
    assert_int_equal(trp_world_hash(world), a_first);
    assert_changes(trp_world_tick(world, 0.5f));
}

static uint64_t hash_after(const char *first_tag, float nan) {
    Stage stage;
    stage_open(&stage);
    TrpTagDictionary *tags = trp_registry_tags(stage.registry);
    trp_tag_declare(tags, first_tag, NULL, (TrpLocation){0});
    Crate *crate = stage_spawn(&stage, Crate, NULL, "crate");
    trp_add_tag(crate, trp_tag_declare(tags, "Ice", NULL, (TrpLocation){0}));
    trp_set_position(crate, trp_vec3(nan, 0.1f, 0));
    crate->target = trp_ref(TrpActor, stage_spawn(&stage, Veteran, crate, "v"));
    uint64_t hash = trp_world_hash(stage.world);
    stage_close(&stage);
    return hash;
}

TEST(the_hash_is_blind_to_tag_numbers_and_kinds_of_nan) {
    assert_int_equal(hash_after("Ice", NAN), hash_after("Fire.Hot", -NAN));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(snapshots_restore_in_any_order_and_replay_alike),
        cmocka_unit_test(large_spawns_that_are_rolled_back_reuse_their_memory),
        cmocka_unit_test(a_rolling_snapshot_keeps_only_the_scenes_that_it_needs),
        cmocka_unit_test(restoring_copies_unreflected_fields_and_runs_only_on_restore),
        cmocka_unit_test(the_hash_follows_each_reflected_value_and_no_other),
        cmocka_unit_test(the_hash_follows_what_decides_later_frames),
        cmocka_unit_test(the_hash_is_blind_to_tag_numbers_and_kinds_of_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
