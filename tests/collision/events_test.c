/* Who hears begin_overlap and end_overlap, when, and in what order. */
#include "collision/stage.h"
#include "overlap/overlap.h"

#include <stdio.h>
#include <string.h>

static void add_ear(TrpActor *actor, const char *name) {
    trp_set_name(trp_spawn(actor, trp_class(Ear, actor), actor), name);
}

TEST(two_default_shapes_overlap_with_no_set_up) {
    Stage stage;
    stage_open(&stage);
    TrpActor *a = add_body(&stage, "a", trp_vec3(0, 0, 0));
    TrpActor *b = add_body(&stage, "b", trp_vec3(1, 0, 0));
    trp_spawn(a, trp_class(TrpBoxShape, a), a);
    trp_spawn(b, trp_class(TrpCapsuleShape, b), b);
    add_ear(a, "A");
    add_ear(b, "B");
    assert_false(trp_overlapping(a, b));
    expect_frame(&stage, "a+b A+b b+a B+a ");
    assert_true(trp_overlapping(b, a));
    expect_frame(&stage, "");
    trp_set_position(b, trp_vec3(1.001f, 0, 0));
    expect_frame(&stage, "a-b A-b b-a B-a ");
    assert_false(trp_overlapping(a, b));
    stage_close(&stage);
}

TEST(a_pair_of_actors_overlaps_once_however_many_shapes_touch) {
    Stage stage;
    stage_open(&stage);
    TrpActor *a = add_ball(&stage, "a", 0), *b = add_ball(&stage, "b", 1);
    TrpSphereShape *second = add_sphere(a, 1);
    expect_frame(&stage, "a+b b+a ");
    trp_destroy(trp_component(TrpShape, a));
    expect_frame(&stage, "");
    trp_destroy(second);
    add_box(a, trp_vec3(1, 1, 1));
    expect_frame(&stage, "");
    trp_destroy(trp_component(TrpShape, b));
    expect_frame(&stage, "a-b b-a ");
    stage_close(&stage);
}

TEST(ends_come_before_beginnings_and_old_before_young) {
    Stage stage;
    stage_open(&stage);
    TrpActor *gone = add_ball(&stage, "gone", 50);
    add_ball(&stage, "a", 0);
    add_ball(&stage, "b", 10);
    trp_destroy(gone);
    trp_world_flush(stage.world);
    TrpActor *c = add_ball(&stage, "c", 11), *d = add_ball(&stage, "d", 11.5f);
    expect_frame(&stage, "b+c c+b b+d d+b c+d d+c ");
    TrpActorRef others[1];
    assert_int_equal(trp_overlapping_actors(d, others, 1), 2);
    assert_string_equal(trp_name(trp_get(d, others[0])), "b");
    trp_set_position(c, trp_vec3(1, 0, 0));
    expect_frame(&stage, "b-c c-b c-d d-c a+c c+a ");
    stage_close(&stage);
}

TEST(destroying_an_actor_ends_its_overlaps_at_once_and_in_order) {
    Stage stage;
    stage_open(&stage);
    TrpActor *a = add_ball(&stage, "a", 9), *b = add_ball(&stage, "b", 0);
    TrpActor *parent = add_body(&stage, "parent", trp_vec3(0, 0, 0));
    add_ball(&stage, "c", 1.5f);
    trp_attach(b, parent);
    expect_frame(&stage, "b+c c+b ");
    trp_set_position(a, trp_vec3(-1.5f, 0, 0));
    expect_frame(&stage, "a+b b+a ");
    trp_destroy(parent);
    expect_heard(&stage, "a-b b-a b-c c-b ");
    expect_frame(&stage, "");
    stage_close(&stage);
}

TEST(disabling_an_ancestor_or_a_shape_ends_overlaps) {
    Stage stage;
    stage_open(&stage);
    TrpActor *a = add_ball(&stage, "a", 0), *b = add_ball(&stage, "b", 1);
    TrpActor *parent = add_body(&stage, "parent", trp_vec3(0, 0, 0));
    add_ear(a, "A");
    trp_attach(a, parent);
    expect_frame(&stage, "a+b A+b b+a ");
    trp_set_enabled(parent, false);
    expect_frame(&stage, "a-b A-b b-a ");
    trp_set_enabled(parent, true);
    trp_set_enabled(trp_component(Ear, a), false);
    expect_frame(&stage, "a+b b+a ");
    trp_set_enabled(b, false);
    trp_set_enabled(b, true);
    expect_frame(&stage, "");
    trp_set_enabled(trp_component(TrpShape, b), false);
    expect_frame(&stage, "a-b A-b b-a ");
    trp_set_position(b, trp_vec3(9, 0, 0));
    trp_set_enabled(trp_component(TrpShape, b), true);
    expect_frame(&stage, "");
    trp_set_position(parent, trp_vec3(9, 0, 0));
    expect_frame(&stage, "a+b b+a ");
    stage_close(&stage);
}

TEST(channels_sizes_and_offsets_take_effect_by_setter_and_by_reflection) {
    Stage stage;
    stage_open(&stage);
    TrpSphereShape *shape = trp_component(TrpSphereShape, add_ball(&stage, "a", 0));
    TrpSphereShape *other = trp_component(TrpSphereShape, add_ball(&stage, "b", 3));
    expect_frame(&stage, "");
    trp_sphere_set_radius(shape, 2);
    expect_frame(&stage, "a+b b+a ");
    trp_shape_set_channels(shape, 2, 1);
    expect_frame(&stage, "a-b b-a ");
    trp_set(other, "channels", uint32_t, 1 | 4);
    expect_frame(&stage, "a+b b+a ");
    trp_set(other, "ignores", uint32_t, 2);
    expect_frame(&stage, "a-b b-a ");
    trp_shape_set_channels(other, 4, 0);
    trp_set(shape, "radius", float, 1);
    expect_frame(&stage, "");
    trp_shape_set_offset(shape, trp_vec3(1, 0, 0));
    expect_frame(&stage, "a+b b+a ");
    trp_set(shape, "offset", TrpVec3, {0, 0, 0});
    expect_frame(&stage, "a-b b-a ");
    stage_close(&stage);
}

TEST(clones_and_deferred_spawns_have_shapes_of_their_own) {
    Stage stage;
    stage_open(&stage);
    TrpActor *a = add_ball(&stage, "a", 0);
    expect_frame(&stage, "");
    TrpActor *copy = trp_clone(a, NULL);
    trp_set_name(copy, "b");
    Body *late = trp_spawn_deferred(a, trp_class(Body, a), NULL);
    trp_set_name(late, "c");
    add_sphere(&late->super, 1);
    expect_frame(&stage, "a+b b+a ");
    trp_set_position(copy, trp_vec3(5, 0, 0));
    trp_finish_spawn(late);
    expect_frame(&stage, "a-b b-a a+c c+a ");
    stage_close(&stage);
}

static void a_destroys_itself(Stage *stage, TrpActor *self, TrpActor *other, bool begins) {
    (void)stage, (void)other;
    if (begins && !strcmp(trp_name(self), "a")) {
        trp_destroy(self);
    }
}

TEST(a_bullet_that_destroys_itself_is_heard_by_its_first_target_alone) {
    Stage stage;
    stage_open(&stage);
    stage.react = a_destroys_itself;
    add_ear(add_ball(&stage, "a", 0), "A");
    add_ball(&stage, "b", 1.5f);
    add_ball(&stage, "c", -1.5f);
    expect_frame(&stage, "a+b A+b b+a a-b A-b b-a ");
    stage_close(&stage);
}

static void a_disables_its_shape(Stage *stage, TrpActor *self, TrpActor *other, bool begins) {
    (void)stage, (void)other;
    if (begins && !strcmp(trp_name(self), "a")) {
        trp_set_enabled(trp_component(TrpShape, self), false);
    }
}

TEST(a_pickup_that_disables_its_shape_is_taken_once) {
    Stage stage;
    stage_open(&stage);
    stage.react = a_disables_its_shape;
    add_ball(&stage, "a", 0);
    add_ball(&stage, "b", 1.5f);
    add_ball(&stage, "c", -1.5f);
    expect_frame(&stage, "a+b b+a ");
    expect_frame(&stage, "a-b b-a ");
    stage_close(&stage);
}

static void destroy_scene_at_end(Stage *stage, TrpActor *self, TrpActor *other, bool begins) {
    (void)stage, (void)other;
    if (!begins) {
        trp_destroy(trp_scene_of(self));
    }
}

TEST(unloading_the_scene_from_an_end_hook_still_ends_every_overlap) {
    Stage stage;
    stage_open(&stage);
    stage.react = destroy_scene_at_end;
    TrpActor *a = add_ball(&stage, "a", 0);
    add_ball(&stage, "b", 1.5f);
    add_ball(&stage, "c", -1.5f);
    expect_frame(&stage, "a+b b+a a+c c+a ");
    trp_destroy(a);
    expect_heard(&stage, "a-b b-a a-c c-a ");
    stage_close(&stage);
}

TEST(a_physics_engine_feeds_the_same_events) {
    Stage stage, elsewhere;
    stage_open(&stage);
    stage_open(&elsewhere);
    TrpActor *a = add_body(&stage, "a", trp_vec3(0, 0, 0));
    TrpActor *b = add_body(&stage, "b", trp_vec3(0, 0, 0));
    assert_true(trp_contact_begin(b, a) && trp_contact_begin(a, b) && trp_contact_begin(a, a));
    expect_frame(&stage, "a+b b+a ");
    trp_contact_end(a, b);
    expect_frame(&stage, "");
    trp_set_enabled(a, false);
    expect_frame(&stage, "a-b b-a ");
    trp_set_enabled(a, true);
    expect_frame(&stage, "a+b b+a ");
    trp_contact_end(a, b);
    trp_contact_end(a, b);
    expect_frame(&stage, "a-b b-a ");

    Body *late = trp_spawn_deferred(a, trp_class(Body, a), NULL);
    trp_set_name(late, "c");
    trp_contact_begin(late, b);
    expect_frame(&stage, "");
    trp_finish_spawn(late);
    expect_frame(&stage, "b+c c+b ");
    trp_destroy(b);
    expect_heard(&stage, "b-c c-b ");
    trp_contact_end(late, b);
    assert_true(trp_contact_begin(a, b));
    expect_frame(&stage, "");

    assert_false(trp_contact_begin(a, add_ball(&elsewhere, "far", 0)));
    assert_reported(stage.probe, TRP_BAD_CALL);
    probe_clear(stage.probe);
    stage_close(&elsewhere);
    stage_close(&stage);
}

TEST(a_shape_that_is_not_finite_is_reported_once_and_disturbs_no_other) {
    for (int fault = 0; fault < 8; fault++) {
        Stage stage;
        stage_open(&stage);
        TrpActor *a = add_body(&stage, "a", trp_vec3(0, 0, 0));
        TrpBoxShape *box = fault % 2 ? add_box(a, trp_vec3(1, 1, 1)) : NULL;
        TrpCapsuleShape *capsule = box ? NULL : add_capsule(a, 1, 1);
        add_ball(&stage, "b", 1);
        add_ball(&stage, "c", 2.5f);
        expect_frame(&stage, "a+b b+a b+c c+b ");
        for (int frame = 0; frame < 3; frame++) {
            trp_set_position(a, trp_vec3(fault == 0 ? NAN : fault == 1 ? INFINITY : 0, 0, 0));
            trp_set_scale(a, trp_vec3(1, fault == 2 ? NAN : 1, 1));
            trp_set_rotation(a, (TrpQuat){0, 0, 0, fault == 3 ? NAN : 1});
            trp_capsule_set_size(capsule, fault == 4 ? INFINITY : 1, fault == 6 ? NAN : 1);
            trp_box_set_half_extents(box, trp_vec3(fault == 5 ? NAN : 1, fault == 7 ? -1 : 1, 1));
            expect_frame(&stage, frame ? "" : "a-b b-a ");
            TrpHit hit = trp_cast_ray(a, (TrpRay){{-5, 0, 0}, {1, 0, 0}, INFINITY}, NULL);
            assert_string_equal(trp_name(trp_get(a, hit.actor)), "b");
            assert_false(trp_slide(trp_component(TrpShape, a), trp_vec3(1, 0, 0), NULL).found);
        }
        assert_reported(stage.probe, TRP_BAD_SHAPE);
        assert_int_equal(stage.probe->count, 1);
        probe_clear(stage.probe);
        trp_set_position(a, trp_vec3(0, 0, 0));
        trp_set_scale(a, trp_vec3(1, 1, 1));
        trp_set_rotation(a, (TrpQuat){0, 0, 0, 1});
        trp_capsule_set_size(capsule, 1, 1);
        trp_box_set_half_extents(box, trp_vec3(1, 1, 1));
        expect_frame(&stage, "a+b b+a ");
        stage_close(&stage);
    }
}

/* ---- Crowds ---- */

enum { CROWD = 120, MOST_BODIES = 1500, REACH = 7 };

static uint32_t number_of(TrpActor *actor) {
    return trp_cast(Body, actor)->number;
}

static TrpActor *add_numbered(Stage *stage, uint32_t number) {
    char name[16];
    (void)snprintf(name, sizeof name, "%u", number);
    TrpActor *actor = add_random_body(stage, REACH);
    trp_set_name(actor, name);
    trp_cast(Body, actor)->number = number;
    return actor;
}

static void stir(Stage *stage) {
    TRP_EACH (Body, body, stage->world) {
        TrpVec3 step = random_point(&stage->seed, 0.4f);
        trp_set_position(body, trp_vec3_add(trp_position(body), step));
    }
}

typedef struct Riot {
    Stage stage;
    uint32_t bodies, events;
    bool overlaps[MOST_BODIES][MOST_BODIES]; /* as each side has heard */
} Riot;

static void run_riot(Stage *stage, TrpActor *self, TrpActor *other, bool begins) {
    Riot *riot = (Riot *)stage;
    bool *overlaps = &riot->overlaps[number_of(self)][number_of(other)];
    assert_int_not_equal(*overlaps, begins);
    *overlaps = begins;
    riot->events++;
    TrpActor *victim = random_below(&stage->seed, 2) ? self : other;
    uint32_t deed = random_below(&stage->seed, 40);
    if (deed == 0) {
        trp_destroy(victim);
    } else if (deed == 1) {
        trp_set_enabled(victim, !trp_enabled(victim));
    } else if (deed == 2) {
        trp_destroy(trp_component(TrpShape, victim));
    } else if (deed == 3) {
        trp_set_position(victim, random_point(&stage->seed, REACH));
        trp_cast_ray(self, (TrpRay){{0, 0, 0}, {1, 1, 1}, 9}, NULL);
    } else if (deed == 4 && trp_parent(victim) != (TrpActor *)trp_scene_of(victim)) {
        trp_destroy(trp_parent(victim));
    } else if (deed < 9 && riot->bodies < MOST_BODIES) {
        TrpActor *born = add_numbered(stage, riot->bodies++);
        if (deed == 8 && !(victim->super.state_ & TRP_DYING)) {
            trp_attach_in_place(born, victim);
        }
    }
}

TEST(whatever_hooks_do_each_side_hears_beginnings_and_ends_in_turn) {
    Riot *riot = test_calloc(1, sizeof *riot);
    Stage *stage = &riot->stage;
    stage_open(stage);
    stage->react = run_riot;
    while (riot->bodies < CROWD) {
        add_numbered(stage, riot->bodies++);
    }
    for (int frame = 0; frame < 60; frame++) {
        stir(stage);
        trp_world_tick(stage->world, 0.1f);
    }
    assert_true(riot->events > 5000);
    riot->bodies = MOST_BODIES;
    TRP_EACH (Body, a, stage->world) {
        TRP_EACH (Body, b, stage->world) {
            assert_int_equal(riot->overlaps[a->number][b->number], trp_overlapping(a, b));
        }
    }
    trp_destroy(trp_scene_current(stage->world));
    assert_null(memchr(riot->overlaps, true, sizeof riot->overlaps));
    stage_close(stage);
    test_free(riot);
}

static void play(Stage *stage, uint64_t seed) {
    stage->seed = seed;
    trp_buffer_truncate(&stage->heard, 0);
    for (int frame = 0; frame < 10; frame++) {
        stir(stage);
        trp_world_tick(stage->world, 0.1f);
    }
    trp_destroy(trp_scene_current(stage->world));
    assert_true(stage->heard.length > 1000);
}

TEST(a_restored_snapshot_fires_the_same_events) {
    Stage stage;
    stage_open(&stage);
    for (uint32_t i = 0; i < CROWD; i++) {
        add_numbered(&stage, i);
    }
    trp_world_tick(stage.world, 0.1f);
    stir(&stage);
    TrpSnapshot *snapshot = trp_snapshot_create(stage.world);
    play(&stage, 1);
    TrpBuffer first = stage.heard;
    stage.heard = (TrpBuffer){0};
    assert_true(trp_snapshot_restore(snapshot));
    expect_heard(&stage, "");
    play(&stage, 1);
    expect_heard(&stage, first.data);
    trp_buffer_free(&first);
    trp_snapshot_destroy(snapshot);
    stage_close(&stage);
}

/* The second world gets the first one's state as a save would give it: with no past, and with other
 * handles. */
TEST(overlaps_that_are_put_back_fire_the_same_events_whatever_came_before) {
    Stage played, restored;
    stage_open(&played);
    stage_open(&restored);
    TrpActor *originals[CROWD], *copies[CROWD];
    for (uint32_t i = 0; i < CROWD; i++) {
        trp_spawn(restored.world, trp_class(TrpActor, restored.world), NULL);
        originals[i] = add_numbered(&played, i);
        copies[i] = add_numbered(&restored, i);
    }
    for (int frame = 0; frame < 20; frame++) {
        trp_world_tick(played.world, 0.1f);
        stir(&played);
    }
    for (uint32_t i = 0; i < CROWD; i++) {
        trp_set_position(copies[i], trp_position(originals[i]));
    }
    uint32_t pairs = 0;
    for (uint32_t newer = CROWD; newer--;) {
        for (uint32_t older = newer; older--;) {
            if (trp_overlapping(originals[older], originals[newer])) {
                assert_true(trp_overlap_restore(copies[newer], copies[older]));
                pairs++;
            }
        }
    }
    assert_true(pairs > 20);
    expect_heard(&restored, "");
    play(&played, 2);
    play(&restored, 2);
    expect_heard(&restored, played.heard.data);
    stage_close(&played);
    stage_close(&restored);
}

/* Enough of them that each list and map has to take a chunk of its own. */
static bool line_up_balls(Probe *probe) {
    enum { BALLS = 700 };
    static Stage stage;
    bool made = stage_try_open(&stage, probe);
    TrpActor *balls[BALLS];
    for (int i = 0; made && i < BALLS; i++) {
        balls[i] = add_body(&stage, "", trp_vec3((float)i * 1.5f, 0, 0));
        made = balls[i] && add_sphere(balls[i], 1);
    }
    if (made) {
        TrpRay ray = {{-5, 0, 0}, {1, 0, 0}, INFINITY};
        trp_world_tick(stage.world, 0.1f);
        size_t hits = trp_cast_ray_all(stage.world, ray, NULL, NULL, 0);
        assert_true(hits == BALLS || probe_find(probe, TRP_OUT_OF_MEMORY));
        /* What failed is made good in the next frame. */
        trp_world_tick(stage.world, 0.1f);
        for (int i = 1; i < BALLS; i++) {
            assert_true(trp_overlapping(balls[i - 1], balls[i]));
        }
        trp_destroy(trp_scene_current(stage.world));
        assert_int_equal(stage.heard.length, strlen("+ + - - ") * (BALLS - 1));
    }
    stage_close(&stage);
    return made && !probe->errors;
}

TEST(running_out_of_memory_is_reported_and_loses_no_event) {
    fail_each_allocation(line_up_balls);
}

TEST(asking_tells_what_overlaps_now_and_changes_no_event) {
    Stage stage;
    stage_open(&stage);
    TrpActor *a = add_ball(&stage, "a", 0), *b = add_ball(&stage, "b", 1);
    TrpActor *c = add_ball(&stage, "c", -1.5f);
    assert_int_equal(trp_overlapping_actors(a, NULL, 0), 2);
    assert_true(trp_touching(a, c) && !trp_touching(b, c) && !trp_overlapping(a, c));
    trp_set_position(c, trp_vec3(-9, 0, 0));
    expect_frame(&stage, "a+b b+a ");
    trp_set_position(b, trp_vec3(9, 0, 0));
    assert_int_equal(trp_overlapping_actors(a, NULL, 0), 0);
    assert_true(trp_overlapping(a, b));
    trp_set_position(b, trp_vec3(1, 0, 0));
    expect_frame(&stage, "");
    trp_set_enabled(b, false);
    assert_false(trp_touching(a, b));
    expect_frame(&stage, "a-b b-a ");

    /* A game's own contacts are not in a save, and count until it has had a frame to report them.
     */
    TrpActor *d = add_body(&stage, "d", trp_vec3(0, 0, 0));
    assert_true(trp_overlap_restore(d, a) && trp_overlap_restore(c, a));
    trp_systems_tell(stage.world, TRP_RESTORE_ENDS);
    assert_true(trp_touching(d, a) && !trp_touching(c, a));
    expect_frame(&stage, "a-c c-a a-d d-a ");
    assert_false(trp_touching(d, a));
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_default_shapes_overlap_with_no_set_up),
        cmocka_unit_test(a_pair_of_actors_overlaps_once_however_many_shapes_touch),
        cmocka_unit_test(ends_come_before_beginnings_and_old_before_young),
        cmocka_unit_test(destroying_an_actor_ends_its_overlaps_at_once_and_in_order),
        cmocka_unit_test(disabling_an_ancestor_or_a_shape_ends_overlaps),
        cmocka_unit_test(channels_sizes_and_offsets_take_effect_by_setter_and_by_reflection),
        cmocka_unit_test(clones_and_deferred_spawns_have_shapes_of_their_own),
        cmocka_unit_test(a_bullet_that_destroys_itself_is_heard_by_its_first_target_alone),
        cmocka_unit_test(a_pickup_that_disables_its_shape_is_taken_once),
        cmocka_unit_test(unloading_the_scene_from_an_end_hook_still_ends_every_overlap),
        cmocka_unit_test(a_physics_engine_feeds_the_same_events),
        cmocka_unit_test(a_shape_that_is_not_finite_is_reported_once_and_disturbs_no_other),
        cmocka_unit_test(whatever_hooks_do_each_side_hears_beginnings_and_ends_in_turn),
        cmocka_unit_test(a_restored_snapshot_fires_the_same_events),
        cmocka_unit_test(overlaps_that_are_put_back_fire_the_same_events_whatever_came_before),
        cmocka_unit_test(running_out_of_memory_is_reported_and_loses_no_event),
        cmocka_unit_test(asking_tells_what_overlaps_now_and_changes_no_event),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
