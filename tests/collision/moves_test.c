/* What blocks a move, and the hits and crossings that it gives. */
#include "collision/stage.h"

static TrpShape *shape_of(TrpActor *actor) {
    return trp_component(TrpShape, actor);
}

static TrpActor *add_sheet(Stage *stage, const char *name, float x, uint32_t overlaps) {
    TrpActor *actor = add_body(stage, name, trp_vec3(x, 0, 0));
    trp_shape_set_overlaps(add_box(actor, trp_vec3(0.1f, 9, 9)), overlaps);
    return actor;
}

static void just_listen(Stage *stage, TrpObject *self, const TrpHit *hit) {
    assert_true(hit->found);
    assert_ptr_equal(trp_parent(trp_get(self, hit->shape)), trp_get(stage->world, hit->actor));
}

TEST(either_side_can_let_a_move_through) {
    enum { A = 1, B = 2, C = 4 };
    static const struct {
        uint32_t wall_channels, wall_overlaps, mover_ignores, mover_overlaps;
        bool blocked, heard;
    } cases[] = {{B, 0, 0, 0, true, false},    {B, A, 0, 0, false, true},
                 {B, C, 0, 0, true, false},    {B, 0, 0, B, false, true},
                 {B, 0, B, 0, false, false},   {B | C, 0, 0, B, true, false},
                 {B | C, 0, C, B, false, true}};
    for (size_t i = 0; i < TRP_COUNT(cases); i++) {
        Stage stage;
        stage_open(&stage);
        TrpActor *ball = add_ball(&stage, "a", 0),
                 *wall = add_sheet(&stage, "w", 5, cases[i].wall_overlaps);
        trp_shape_set_channels(shape_of(wall), cases[i].wall_channels, 0);
        trp_shape_set_channels(shape_of(ball), A, cases[i].mover_ignores);
        trp_shape_set_overlaps(shape_of(ball), cases[i].mover_overlaps);
        assert_int_equal(trp_sweep(shape_of(ball), trp_vec3(10, 0, 0), NULL).found,
                         cases[i].blocked);
        expect_frame(&stage, "");
        assert_int_equal(trp_slide(shape_of(ball), trp_vec3(10, 0, 0), NULL).found,
                         cases[i].blocked);
        expect_frame(&stage, cases[i].heard ? "a+w w+a a-w w-a " : "");
        expect_frame(&stage, "");
        stage_close(&stage);
    }
}

TEST(a_crowd_pushes_nobody_through_a_wall) {
    Stage stage;
    stage_open(&stage);
    add_sheet(&stage, "w", 0, 0);
    TrpActor *crowd[12];
    for (size_t i = 0; i < TRP_COUNT(crowd); i++) {
        crowd[i] = add_body(&stage, "a", trp_vec3(-0.2f - 0.1f * (float)i, 0, 0.01f * (float)i));
        add_sphere(crowd[i], i % 3 ? 0.3f : 1);
    }
    for (int frame = 0; frame < 20; frame++) {
        for (size_t i = 0; i < TRP_COUNT(crowd); i++) {
            trp_slide_level(shape_of(crowd[i]), trp_vec3(0.1f, 0, 0), NULL);
            assert_true(trp_position(crowd[i]).x < 0);
        }
    }
    stage_close(&stage);
}

static void check_normal(Stage *stage, TrpObject *self, const TrpHit *hit) {
    just_listen(stage, self, hit);
    assert_at(hit->point, 1e-5, 4.9f, 0, 3.9f);
    assert_at(hit->normal, 1e-6, *trp_name(self) == 'w' ? 1 : -1, 0, 0);
}

TEST(both_sides_of_a_blocked_move_hear_of_it_at_once) {
    Stage stage;
    stage_open(&stage);
    stage.react_to_hit = check_normal;
    TrpActor *ball = add_ball(&stage, "a", 0);
    trp_set_name(trp_spawn(ball, trp_class(Ear, ball), ball), "ear");
    trp_set_enabled(trp_spawn(ball, trp_class(Ear, ball), ball), false);
    add_sheet(&stage, "w", 5, 0);
    trp_sweep(shape_of(ball), trp_vec3(8, 0, 8), NULL);
    expect_heard(&stage, "");
    assert_true(trp_sweep_move(shape_of(ball), trp_vec3(8, 0, 8), NULL).found);
    expect_heard(&stage, "w!a a!w ear!w ");
    assert_at(trp_position(ball), 0.01, 3.9f, 0, 3.9f);
    expect_frame(&stage, "");

    stage.react_to_hit = just_listen;
    add_sphere(add_body(&stage, "post", trp_vec3(3.9f, 0, 8)), 1);
    trp_slide(shape_of(ball), trp_vec3(1, 0, 8), NULL);
    expect_heard(&stage, "w!a a!w ear!w post!a a!post ear!post ");
    stage_close(&stage);
}

static void push_on(Stage *stage, TrpObject *self, const TrpHit *hit) {
    (void)stage;
    (void)hit;
    trp_slide(shape_of(trp_cast(TrpActor, self)), trp_vec3(5, 0, 0), NULL);
}

static void vanish(Stage *stage, TrpObject *self, const TrpHit *hit) {
    (void)hit;
    trp_world_flush(stage->world);
    probe_clear(stage->probe);
    if (*trp_name(self) == 'a') {
        trp_destroy(self);
    }
}

TEST(a_hit_hook_may_move_and_destroy) {
    Stage stage;
    stage_open(&stage);
    stage.react_to_hit = push_on;
    TrpActor *ball = add_ball(&stage, "a", 0), *next = add_ball(&stage, "b", 3);
    add_sheet(&stage, "w", 8, 0);
    trp_set_enabled(trp_parent(trp_first(TrpBoxShape, ball)), false);
    trp_slide(shape_of(ball), trp_vec3(5, 0, 0), NULL);
    expect_heard(&stage, "b!a a!b ");
    assert_near(trp_position(next).x, 8, 1e-6);
    assert_near(trp_position(ball).x, 6, 0.01);

    stage.react_to_hit = vanish;
    add_sheet(&stage, "t", 0, UINT32_MAX);
    add_sheet(&stage, "v", -9, 0);
    assert_true(trp_sweep_move(shape_of(ball), trp_vec3(-50, 0, 0), NULL).found);
    expect_frame(&stage, "v!a a!v a+t t+a a-t t-a ");
    stage_close(&stage);
}

TEST(crossings_come_after_the_frames_other_events) {
    Stage stage;
    stage_open(&stage);
    TrpActor *ball = add_ball(&stage, "a", 0);
    add_sheet(&stage, "crossed", 5, UINT32_MAX);
    add_sheet(&stage, "left", 0, UINT32_MAX);
    add_sheet(&stage, "entered", 10, UINT32_MAX);
    expect_frame(&stage, "a+left left+a ");
    trp_slide(shape_of(ball), trp_vec3(10, 0, 0), NULL);
    expect_frame(&stage,
                 "a-left left-a a+crossed crossed+a a+entered entered+a a-crossed crossed-a ");
    expect_frame(&stage, "");
    stage_close(&stage);
}

TEST(many_small_steps_in_one_frame_cross_too) {
    Stage stage;
    stage_open(&stage);
    TrpActor *ball = add_ball(&stage, "a", 0), *trigger = add_sheet(&stage, "t", 5, 0);
    trp_shape_set_channels(shape_of(trigger), 2, 0);
    for (int i = 0; i < 100; i++) {
        trp_slide_level(shape_of(ball), trp_vec3(0.1f, 0, 0), &(TrpFilter){.channels = 4});
    }
    TrpSnapshot *snapshot = trp_snapshot_create(stage.world);
    expect_frame(&stage, "a+t t+a a-t t-a ");
    assert_true(trp_snapshot_restore(snapshot));
    expect_frame(&stage, "a+t t+a a-t t-a ");
    assert_true(trp_snapshot_restore(snapshot));
    trp_set_enabled(trigger, false);
    expect_frame(&stage, "");
    trp_set_enabled(trigger, true);
    expect_frame(&stage, "");
    trp_snapshot_destroy(snapshot);
    stage_close(&stage);
}

TEST(those_that_move_in_file_do_not_cross) {
    Stage stage;
    stage_open(&stage);
    TrpActor *file[] = {add_ball(&stage, "follower", 0), add_ball(&stage, "leader", 2.5f)};
    for (int i = 0; i < 6; i++) {
        trp_slide(shape_of(file[i % 2]), trp_vec3(1, 0, 0), &(TrpFilter){.channels = 4});
        if (i % 2) {
            expect_frame(&stage, "");
        }
    }
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_pushes_nobody_through_a_wall),
        cmocka_unit_test(either_side_can_let_a_move_through),
        cmocka_unit_test(both_sides_of_a_blocked_move_hear_of_it_at_once),
        cmocka_unit_test(a_hit_hook_may_move_and_destroy),
        cmocka_unit_test(crossings_come_after_the_frames_other_events),
        cmocka_unit_test(many_small_steps_in_one_frame_cross_too),
        cmocka_unit_test(those_that_move_in_file_do_not_cross),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
