/* Slow motion and pause. Frames last 1/64 of a second, so that all sums are exact. */
#include "saves/patched.h"

static const float frame = 1.0f / 64;

/* Adds up its ticks. */
TRP_CLASS(Watch, TrpActor);
struct Watch {
    TRP_EXTENDS(Watch, TrpActor);
    float seconds;
    int ticks, rung;
};

static void watch_tick(Watch *self, float dt) {
    self->seconds += dt;
    self->ticks++;
}

static void watch_ring(Watch *self) {
    self->rung++;
}

static void watch_pause_level(Watch *self) {
    trp_set_time_scale(trp_scene_of(self), 0);
}

TRP_DEFINE(Watch, .tick = watch_tick,
    TRP_PROPERTIES(TRP_PROPERTY(Watch, seconds), TRP_PROPERTY(Watch, ticks), TRP_PROPERTY(Watch, rung)),
    TRP_FUNCTION(watch_ring, void, ring), TRP_FUNCTION(watch_pause_level, void, pause_level));

/* Ticks in parallel, and pauses its actor after a second. */
TRP_CLASS(Fuse, TrpComponent);
struct Fuse {
    TRP_EXTENDS(Fuse, TrpComponent);
    float seconds;
};

static void fuse_tick(Fuse *self, float dt) {
    self->seconds += dt;
    if (self->seconds >= 1) {
        trp_set_time_scale(trp_parent(self), 0);
    }
}

TRP_DEFINE(Fuse, .tick = fuse_tick, .tick_parallel = true, TRP_PROPERTIES(TRP_PROPERTY(Fuse, seconds)));

TRP_CLASS(Sloth, Watch);
struct Sloth {
    TRP_EXTENDS(Sloth, Watch);
};

static void sloth_register(Sloth *self) {
    trp_set_time_scale(self, 0.5f);
    trp_timer_once(self, "ring", 1);
}

TRP_DEFINE(Sloth, .on_register = sloth_register);

/* Its graph counts quarters of a second. */
static const char metronome[] =
    "<prefab name='Metronome' extends='Watch'><var name='beats' type='int'/><event name='beat'/>"
    "<graph><node id='begin' type='event' name='begin_play'/>"
    "<node id='first' type='call' name='beat'/><node id='beat' type='event' name='beat'/>"
    "<node id='wait' type='delay'><set name='seconds' value='0.25'/></node>"
    "<node id='beats' type='get' name='beats'/>"
    "<node id='more' type='add'><set name='b' value='1'/></node>"
    "<node id='count' type='set' name='beats'/><node id='again' type='call' name='beat'/>"
    "<wire from='begin.then' to='first.exec'/><wire from='beat.then' to='wait.exec'/>"
    "<wire from='wait.then' to='count.exec'/><wire from='beats.value' to='more.a'/>"
    "<wire from='more.result' to='count.value'/><wire from='count.then' to='again.exec'/>"
    "</graph></prefab>";

static const char freezer[] =
    "<prefab name='Freezer' extends='Actor'><var name='seen' type='float' value='9'/>"
    "<graph><node id='begin' type='event' name='begin_play'/>"
    "<node id='slow' type='call' name='set_time_scale'><set name='scale' value='0.5'/></node>"
    "<node id='get' type='call' name='get_time_scale'/><node id='seen' type='set' name='seen'/>"
    "<wire from='begin.then' to='slow.exec'/><wire from='slow.then' to='seen.exec'/>"
    "<wire from='get.result' to='seen.value'/></graph></prefab>";

static const char level[] = "<scene><actor id='room' class='Actor'>"
                            "<actor id='in' class='Metronome'/></actor>"
                            "<actor id='out' class='Metronome'/></scene>";

static bool register_classes(TrpRegistry *registry) {
    return trp_register(Sloth, registry) && trp_register(Fuse, registry);
}

static void start(Patched *game) {
    patched_start_for(game, register_classes, "Metronome.prefab", metronome, "Freezer.prefab",
                      freezer, "l.scene", level);
    TRP_EACH (Watch, each, game->world) {
        assert_true(trp_timer_repeat(each, "ring", 0.25));
    }
}

static void play(TrpWorld *world, float seconds) {
    for (int i = 0; i < (int)(seconds / frame); i++) {
        trp_world_tick(world, frame);
    }
}

static Watch *watch(TrpWorld *world, const char *address) {
    return trp_cast(Watch, trp_find(world, address));
}

/* Its tick, its timer and its graph have all seen that much time. */
#define assert_lived(object, expected) \
    do { \
        assert_float_equal((object)->seconds, expected, 0); \
        assert_int_equal((object)->rung, (int)((expected)*4)); \
        assert_int_equal(trp_read(int, object, "beats"), (int)((expected)*4)); \
    } while (0)

TEST(scales_multiply_down_the_tree) {
    Patched game;
    start(&game);
    TrpWorld *world = game.world;
    Watch *in = watch(world, "in"), *out = watch(world, "out");
    assert_true(trp_set_time_scale(find_actor(world, "room"), 0.25f) && trp_set_time_scale(in, 2));
    assert_float_equal(trp_time_scale(in), 0.5f, 0);
    assert_float_equal(trp_own_time_scale(in), 2, 0);
    play(world, 2);
    assert_lived(in, 1);
    assert_lived(out, 2);
    assert_true(trp_set_time_scale(trp_scene_of(in), 64));
    play(world, frame);
    assert_lived(in, 1.5f);
    assert_lived(out, 3);
    assert_true(trp_set_time_scale(in, TRP_MAX_TIME_SCALE));
    assert_float_equal(trp_time_scale(in), TRP_MAX_TIME_SCALE, 0);
    patched_stop(&game);
}

TEST(a_pause_keeps_what_was_left) {
    Patched game;
    start(&game);
    TrpWorld *world = game.world;
    Watch *in = watch(world, "in");
    play(world, 0.125f);
    assert_true(trp_set_time_scale(find_actor(world, "room"), 0));
    play(world, 3);
    assert_int_equal(in->ticks, 8);
    assert_float_equal(trp_timer_remaining(in, "ring"), 0.125, 0);
    assert_true(trp_set_time_scale(find_actor(world, "room"), 1));
    play(world, 0.125f - frame);
    assert_lived(in, 0.25f - frame);
    play(world, frame);
    assert_lived(in, 0.25f);
    patched_stop(&game);
}

TEST(a_pause_holds_back_what_is_due_in_the_same_frame) {
    Patched game;
    start(&game);
    Watch *in = watch(game.world, "in");
    assert_true(trp_timer_once(in, "pause_level", 0.249));
    play(game.world, 1);
    assert_int_equal(in->rung, 0);
    assert_true(trp_set_time_scale(trp_scene_of(in), 1));
    play(game.world, frame);
    assert_lived(in, 0.25f + frame);
    patched_stop(&game);
}

TEST(spawns_clones_and_moves_take_their_parents_time) {
    Patched game;
    start(&game);
    TrpWorld *world = game.world;
    TrpActor *room = find_actor(world, "room");
    Watch *in = watch(world, "in"), *out = watch(world, "out");
    assert_true(trp_set_time_scale(room, 0.5f) && trp_set_time_scale(in, 4));
    Watch *spawned = (Watch *)spawn_named(world, "Metronome", room);
    assert_true(trp_timer_repeat(spawned, "ring", 0.25));
    Watch *copy = trp_clone(in, trp_scene_of(in));
    play(world, 1);
    assert_lived(spawned, 0.5f);
    assert_lived(copy, 4);
    assert_true(trp_attach(out, room) && trp_attach(spawned, NULL));
    play(world, 1);
    assert_lived(out, 1.5f);
    assert_lived(spawned, 1.5f);

    trp_destroy(room);
    trp_world_flush(world);
    assert_float_equal(trp_time_scale(spawn_named(world, "Metronome", NULL)), 1, 0);
    patched_stop(&game);
}

TEST(parallel_ticks_are_scaled_and_may_pause) {
    Patched game;
    start(&game);
    Fuse *fuses[200];
    for (size_t i = 0; i < TRP_COUNT(fuses); i++) {
        TrpActor *actor = spawn_named(game.world, "Actor", NULL);
        assert_true(trp_set_time_scale(actor, (float)(i % 3) / 2));
        fuses[i] = trp_spawn(game.world, trp_class(Fuse, game.world), actor);
    }
    play(game.world, 1.5f);
    for (size_t i = 0; i < TRP_COUNT(fuses); i++) {
        assert_float_equal(fuses[i]->seconds, ((float[]){0, 0.75f, 1})[i % 3], 0);
    }
    patched_stop(&game);
}

TEST(a_graph_sets_and_reads_its_scale) {
    Patched game;
    start(&game);
    assert_true(trp_set_time_scale(find_actor(game.world, "room"), 0.5f));
    TrpActor *actor = spawn_named(game.world, "Freezer", find_actor(game.world, "room"));
    assert_float_equal(trp_read(float, actor, "seen"), 0.25f, 0);
    patched_stop(&game);
}

TEST(a_bad_scale_is_refused) {
    Patched game;
    start(&game);
    const float bad[] = {-1, NAN, INFINITY, 1001};
    for (size_t i = 0; i < TRP_COUNT(bad); i++) {
        assert_false(trp_set_time_scale(watch(game.world, "in"), bad[i]));
        assert_reported(game.stage.probe, TRP_BAD_CALL);
        probe_clear(game.stage.probe);
    }
    assert_float_equal(trp_time_scale(watch(game.world, "in")), 1, 0);
    patched_stop(&game);
}

static void out_is_paused_now(TrpWorld *world) {
    assert_float_equal(trp_time_scale(watch(world, "in")), 1, 0);
    assert_float_equal(trp_time_scale(watch(world, "out")), 0, 0);
    assert_float_equal(trp_timer_remaining(watch(world, "in"), "ring"), 0.125, 0);
}

TEST(a_patch_moves_actors_into_and_out_of_a_pause) {
    Patched game;
    start(&game);
    play(game.world, 0.125f);
    assert_true(trp_set_time_scale(find_actor(game.world, "room"), 0));
    play(game.world, 1);
    patched_apply(&game, out_is_paused_now, "l.scene",
                  "<scene><actor id='room' class='Bomb'><actor id='out' class='Metronome'/></actor>"
                  "<actor id='in' class='Metronome'/></scene>");
    play(game.world, 0.125f);
    assert_lived(watch(game.world, "in"), 0.25f);
    assert_lived(watch(game.world, "out"), 1.125f);
    patched_stop(&game);
}

static void sloth_is_as_play_left_it(TrpWorld *world) {
    Sloth *sloth = trp_first(Sloth, world);
    assert_float_equal(trp_time_scale(sloth), 0, 0);
    assert_float_equal(trp_timer_remaining(sloth, "ring"), 0.5, 0);
}

TEST(a_saved_scale_wins_over_on_register) {
    Patched game;
    start(&game);
    TrpActor *sloth = spawn_named(game.world, "Sloth", NULL);
    play(game.world, 1);
    assert_true(trp_set_time_scale(sloth, 0));
    play(game.world, 1);
    patched_apply(&game, sloth_is_as_play_left_it, "l.scene", level);
    patched_stop(&game);
}

static void change_at_random(TrpWorld *world, uint64_t seed) {
    TrpActor *actors[64];
    uint32_t count = 0;
    TRP_EACH_IN_TREE (each, trp_scene_current(world)) {
        actors[count++] = (TrpActor *)each;
    }
    TrpActor *one = actors[1 + random_below(&seed, count - 1)];
    TrpActor *any = actors[random_below(&seed, count)];
    const float scales[] = {0, 1, 1, 0.3f, 1.7f};
    uint32_t choice = random_below(&seed, 10);
    if (choice < 6) {
        assert_true(trp_set_time_scale(any, scales[random_below(&seed, TRP_COUNT(scales))]));
    } else if (one->first_child_ || one == any) {
        return;
    } else if (choice < 8) {
        assert_true(trp_attach(one, any));
    } else if (count < 12) {
        assert_non_null(trp_clone(one, any));
    } else {
        trp_destroy(one);
    }
    if (random_below(&seed, 3)) {
        trp_world_tick(world, 0.11f);
    }
}

TEST(loads_and_snapshots_play_on_alike) {
    Patched game;
    start(&game);
    TrpWorld *world = game.world;
    const char *slot = scratch_path(&game.scratch, "slot.save");
    for (uint64_t round = 0; round < 40; round++) {
        assert_true(trp_world_save(world, slot));
        TrpWorld *loaded = trp_world_load(game.stage.registry, slot, NULL);
        TrpSnapshot *snapshot = trp_snapshot_create(world);
        assert_true(trp_set_time_scale(trp_scene_current(world), 0.77f));
        assert_int_not_equal(trp_world_hash(world), trp_world_hash(loaded));
        play(world, 0.1f);
        assert_true(trp_snapshot_restore(snapshot));
        for (uint64_t step = 0; step < 8; step++) {
            assert_int_equal(trp_world_hash(world), trp_world_hash(loaded));
            change_at_random(world, round * 8 + step);
            change_at_random(loaded, round * 8 + step);
        }
        trp_snapshot_destroy(snapshot);
        trp_world_destroy(loaded);
    }
    patched_stop(&game);
}

typedef struct Heard {
    int objects, worlds;
} Heard;

static void hear_object(TrpWorld *world, void *heard, const TrpObjectEvent *event) {
    (void)world;
    ((Heard *)heard)->objects += trp_time_scale(event->object) == 0;
}

static void hear_world(TrpWorld *world, void *heard, TrpWorldEvent event) {
    (void)world;
    ((Heard *)heard)->worlds += event == TRP_WORLD_TIME_SCALED;
}

TEST(systems_hear_of_changes) {
    static const TrpSystem ears = {.name = "Ears",
                                   .state_size = sizeof(Heard),
                                   .objects = TRP_INFO(Watch),
                                   .events = TRP_OBJECT_TIME_SCALED,
                                   .on_object = hear_object,
                                   .on_world = hear_world};
    Patched game;
    start(&game);
    const Heard *heard = trp_system_state(game.world, &ears);
    play(game.world, 1);
    assert_true(trp_set_time_scale(find_actor(game.world, "room"), 0));
    play(game.world, 1);
    assert_int_equal(heard->objects, 1);
    assert_int_equal(heard->worlds, 1);
    patched_stop(&game);
}

#define SLOW_ROOM(component) \
    "<scene><actor id='room' class='Actor'>" component \
    "<actor id='in' class='Metronome'/></actor>" \
    "<actor id='out' class='Metronome'/></scene>"
#define TIME_SCALE(value) \
    "<component id='t' class='TimeScale'><set name='scale' value='" value "'/></component>"

static float expected_scale;

static void assert_room_scale(TrpWorld *world) {
    assert_float_equal(trp_time_scale(find_actor(world, "in")), expected_scale, 0);
    assert_float_equal(trp_time_scale(find_actor(world, "out")), 1, 0);
}

TEST(a_component_sets_the_scale_from_a_file_and_follows_patches) {
    Patched game;
    patched_start_for(&game, register_classes, "Metronome.prefab", metronome, "l.scene",
                      SLOW_ROOM(TIME_SCALE("0.5")));
    Watch *in = trp_cast(Watch, find_actor(game.world, "in"));
    assert_true(trp_timer_repeat(in, "ring", 0.25));
    play(game.world, 1.125f);
    assert_float_equal(in->seconds, 0.5625f, 0);
    assert_int_equal(in->rung, 2);
    TrpActor *copy = trp_clone(find_actor(game.world, "room"), NULL);
    assert_float_equal(trp_time_scale(copy), 0.5f, 0);
    trp_destroy(copy);

    const char *const scenes[] = {SLOW_ROOM(TIME_SCALE("0.5")), SLOW_ROOM(TIME_SCALE("2")),
                                  SLOW_ROOM(""), SLOW_ROOM(TIME_SCALE("0.25"))};
    const float scales[] = {0.5f, 2, 1, 0.25f};
    for (size_t i = 0; i < TRP_COUNT(scenes); i++) {
        expected_scale = scales[i];
        patched_apply(&game, assert_room_scale, "l.scene", scenes[i]);
    }
    in = trp_cast(Watch, find_actor(game.world, "in"));
    play(game.world, 1);
    assert_int_equal(in->rung, 3);

    TrpObject *component = trp_find(game.world, "t");
    assert_true(trp_set_time_scale(find_actor(game.world, "room"), 2));
    assert_float_equal(trp_time_scale(in), 0.5f, 0);
    assert_true(trp_set(component, "scale", float, 3));
    assert_float_equal(trp_time_scale(in), 6, 0);
    trp_set_enabled(component, false);
    assert_float_equal(trp_time_scale(in), 2, 0);
    trp_set_enabled(component, true);
    assert_float_equal(trp_time_scale(in), 6, 0);
    trp_destroy(component);
    assert_float_equal(trp_time_scale(in), 2, 0);
    patched_stop(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scales_multiply_down_the_tree),
        cmocka_unit_test(a_pause_keeps_what_was_left),
        cmocka_unit_test(a_pause_holds_back_what_is_due_in_the_same_frame),
        cmocka_unit_test(spawns_clones_and_moves_take_their_parents_time),
        cmocka_unit_test(parallel_ticks_are_scaled_and_may_pause),
        cmocka_unit_test(a_graph_sets_and_reads_its_scale),
        cmocka_unit_test(a_bad_scale_is_refused),
        cmocka_unit_test(a_patch_moves_actors_into_and_out_of_a_pause),
        cmocka_unit_test(a_saved_scale_wins_over_on_register),
        cmocka_unit_test(loads_and_snapshots_play_on_alike),
        cmocka_unit_test(systems_hear_of_changes),
        cmocka_unit_test(a_component_sets_the_scale_from_a_file_and_follows_patches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
