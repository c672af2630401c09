/* Polygons, polylines, a box's outlines, and a kind of shape that a game adds. */
#include "collision/stage.h"

/* An L: its notch is the square from (2, 2) to (10, 10). */
static const TrpVec2 ell[] = {{0, 0}, {10, 0}, {10, 2}, {2, 2}, {2, 10}, {0, 10}};

static bool is_filled(Stage *stage, float x, float z) {
    return trp_actors_in_sphere(stage->world, trp_vec3(x, 0, z), 0, NULL, NULL, 0);
}

static TrpHit ray(Stage *stage, TrpVec3 from, TrpVec3 direction) {
    return trp_cast_ray(stage->world, (TrpRay){from, direction, INFINITY}, NULL);
}

TEST(a_concave_polygon_is_solid_and_its_notch_is_empty) {
    Stage stage;
    stage_open(&stage);
    TrpPolygonShape *wall = add_polygon(add_body(&stage, "wall", trp_vec3(0, 0, 0)), 50, ell, 6);
    assert_true(is_filled(&stage, 1, 9) && !is_filled(&stage, 5, 5));
    TrpHit hit = ray(&stage, trp_vec3(8, 0, 8), trp_vec3(-1, 0, 0));
    assert_at(hit.point, 1e-5, 2, 0, 8);
    assert_at(hit.normal, 1e-6, 1, 0, 0);
    hit = ray(&stage, trp_vec3(1, 60, 1), trp_vec3(0, -1, 0));
    assert_near(hit.distance, 10, 1e-5);
    assert_at(hit.normal, 1e-6, 0, 1, 0);
    assert_false(ray(&stage, trp_vec3(5, 60, 5), trp_vec3(0, -1, 0)).found);
    assert_at(ray(&stage, trp_vec3(7, 0, 1.5f), trp_vec3(1, 0, 0)).normal, 1e-5, 0, 0, 1);

    TrpActor *ball = add_body(&stage, "ball", trp_vec3(5, 0, 5));
    add_sphere(ball, 1);
    expect_frame(&stage, "");
    assert_true(trp_shape_set_points(wall, (TrpVec2[]){{0, 0}, {20, 0}, {0, 20}}, 3));
    expect_frame(&stage, "wall+ball ball+wall ");
    assert_true(trp_shape_set_points(wall, ell, 6));
    expect_frame(&stage, "wall-ball ball-wall ");
    trp_slide_level(trp_component(TrpShape, ball), trp_vec3(-20, 0, -9), NULL);
    assert_at(trp_position(ball), 0.01, 3, 0, 3);
    stage_close(&stage);
}

TEST(no_ray_slips_through_a_corner) {
    Stage stage;
    stage_open(&stage);
    TrpActor *wall = add_body(&stage, "wall", trp_vec3(0, 0, 0));
    add_polygon(wall, 5, ell, 6);
    for (int i = 0; i < 500; i++) {
        trp_set_position(wall, random_point(&stage.seed, 300));
        trp_set_rotation(wall, random_rotation(&stage.seed));
        TrpMatrix place = trp_world_transform(wall);
        TrpVec3 from = trp_matrix_point(&place, trp_vec3(5, 0, 6));
        TrpVec3 to = trp_matrix_point(&place, trp_vec3(2, 0, 2));
        assert_near(ray(&stage, from, trp_vec3_subtract(to, from)).distance, 5, 2e-3);
    }
    stage_close(&stage);
}

TEST(a_box_takes_each_outline) {
    Stage stage;
    stage_open(&stage);
    TrpBoxShape *box = add_box(add_body(&stage, "box", trp_vec3(0, 0, 0)), trp_vec3(8, 1, 2));
    assert_true(is_filled(&stage, 7.9f, 1.9f));
    trp_set(box, "outline", TrpShapeOutline, TRP_OUTLINE_CAPSULE);
    assert_true(!is_filled(&stage, 7.5f, 1.5f) && is_filled(&stage, 7.4f, 1.4f));
    trp_set(box, "outline", TrpShapeOutline, TRP_OUTLINE_ELLIPSE);
    assert_true(!is_filled(&stage, 4, 1.74f) && is_filled(&stage, 4, 1.72f));
    assert_near(ray(&stage, trp_vec3(20, 0, 0), trp_vec3(-1, 0, 0)).distance, 12, 1e-5);
    trp_shape_set_points(box, (TrpVec2[]){{0, -4}, {8, 0}, {0, 4}, {-8, 0}}, 4);
    assert_true(!is_filled(&stage, 5.7f, 0) && is_filled(&stage, 5.6f, 0));
    trp_set(box, "outline", TrpShapeOutline, TRP_OUTLINE_RECTANGLE);
    assert_true(is_filled(&stage, 7.9f, 0) && !is_filled(&stage, 5, 2));
    trp_set(box, "outline", TrpShapeOutline, TRP_OUTLINE_POLYLINE);
    assert_false(is_filled(&stage, 0, 0));
    assert_false(ray(&stage, trp_vec3(0, 0, 0), trp_vec3(-1, 0, -1)).found);
    assert_true(ray(&stage, trp_vec3(0, 0, 0), trp_vec3(1, 0, 1)).found);
    trp_shape_set_points(box, NULL, 0);
    trp_set(box, "outline", TrpShapeOutline, TRP_OUTLINE_RECTANGLE);
    assert_true(is_filled(&stage, 7.9f, 1.9f));
    stage_close(&stage);
}

TEST(a_polygon_scaled_flat_or_sheared_still_collides) {
    Stage stage;
    stage_open(&stage);
    TrpActor *parent = add_body(&stage, "parent", trp_vec3(0, 0, 0));
    TrpActor *wall = add_body(&stage, "wall", trp_vec3(0, 0, 0));
    add_polygon(wall, 1, ell, 6);
    trp_set_scale(wall, trp_vec3(1, 0, 1));
    assert_near(ray(&stage, trp_vec3(1, 3, 9), trp_vec3(0, -1, 0)).distance, 3, 1e-6);
    assert_false(ray(&stage, trp_vec3(5, 3, 5), trp_vec3(0, -1, 0)).found);
    trp_set_scale(wall, trp_vec3(0, 1, 1));
    assert_near(ray(&stage, trp_vec3(4, 0, 9), trp_vec3(-1, 0, 0)).distance, 4, 1e-6);
    trp_set_scale(wall, trp_vec3(1, 1, 1));
    trp_attach(wall, parent);
    trp_set_rotation(wall, trp_quat_from_axis(trp_vec3(0, 1, 0), 0.7f));
    trp_set_scale(parent, trp_vec3(3, 1, 1));
    TrpMatrix place = trp_world_transform(wall);
    for (int i = 0; i < 2; i++) {
        TrpVec3 at = trp_matrix_point(&place, trp_vec3(i ? 1.99f : 2.01f, 0, 7));
        assert_int_equal(is_filled(&stage, at.x, at.z), i);
    }
    stage_close(&stage);
}

static void expect_one_warning(Stage *stage, const char *words) {
    trp_world_tick(stage->world, 0.1f);
    trp_set_position(trp_first(Body, stage->world), trp_vec3(0, 0, 0));
    trp_world_tick(stage->world, 0.1f);
    assert_int_equal(stage->probe->warnings, 1);
    assert_contains(assert_reported(stage->probe, TRP_BAD_SHAPE)->message, words);
    assert_contains(assert_reported(stage->probe, TRP_BAD_SHAPE)->message, "'@");
    probe_clear(stage->probe);
    trp_shape_set_points(trp_first(TrpShape, stage->world), ell, 6);
    trp_world_tick(stage->world, 0.1f);
    assert_quiet(stage->probe);
}

TEST(a_faulty_polygon_draws_one_warning_and_works_as_it_is_drawn) {
    Stage stage;
    stage_open(&stage);
    TrpActor *actor = add_body(&stage, "wall", trp_vec3(0, 0, 0));
    TrpPolygonShape *wall = add_polygon(actor, 1, (TrpVec2[]){{0, 0}, {4, 4}, {4, 0}, {0, 4}}, 4);
    assert_true(is_filled(&stage, 0.5f, 2) && is_filled(&stage, 3.5f, 2) &&
                !is_filled(&stage, 2, 1));
    expect_one_warning(&stage, "crosses itself");
    for (size_t count = 0; count < 3; count++) {
        trp_shape_set_points(wall, ell, count);
        assert_int_equal(ray(&stage, trp_vec3(5, 0, 5), trp_vec3(0, 0, -1)).found, count == 2);
        expect_one_warning(&stage, "fewer than three points");
    }
    trp_shape_set_points(wall, (TrpVec2[]){{0, 0}, {NAN, 4}, {4, 0}}, 3);
    assert_false(is_filled(&stage, 0, 0));
    expect_one_warning(&stage, "NaN");
    assert_false(trp_shape_set_points(add_sphere(actor, 1), ell, 6));
    assert_reported(stage.probe, TRP_BAD_CALL);
    probe_clear(stage.probe);
    stage_close(&stage);
}

/* Each spike is near most of the others, which is the worst case of the search for a crossing. */
TEST(a_polygon_of_many_long_spikes_takes_no_long_time) {
    enum { POINTS = 30000 };
    Stage stage;
    stage_open(&stage);
    TrpVec2 *points = test_calloc(POINTS, sizeof *points);
    for (int i = 0; i < POINTS; i++) {
        float angle = 6.2831853f * (float)i / POINTS, radius = i % 2 ? 1000 : 10;
        points[i] = (TrpVec2){radius * cosf(angle), radius * sinf(angle)};
    }
    add_polygon(add_body(&stage, "star", trp_vec3(0, 0, 0)), 1, points, POINTS);
    assert_true(is_filled(&stage, 5, 5) && !is_filled(&stage, 900, 900));
    test_free(points);
    stage_close(&stage);
}

/* ---- A game's own kind: a row of balls along X ---- */

TRP_CLASS(Beads, TrpShape);
struct Beads {
    TRP_EXTENDS(Beads, TrpShape);
    int count;
};

static TrpSolid beads_solid(const TrpShape *shape, const TrpMatrix *place, const void *data) {
    (void)data;
    return trp_solid_capsule(
        place->origin, trp_vec3_scale(place->x, 4.0f * (float)trp_cast(Beads, shape)->count), 1);
}

static void beads_parts(const TrpShape *shape, const TrpMatrix *place, const void *data,
                        TrpProbe *probe) {
    (void)data;
    for (int i = 0; i < trp_cast(Beads, shape)->count; i++) {
        float x = 4.0f * (float)i;
        if (trp_probe_reaches(probe, trp_vec3(x - 1, -1, -1), trp_vec3(x + 1, 1, 1))) {
            TrpSolid bead = trp_solid_sphere(trp_matrix_point(place, trp_vec3(x, 0, 0)), 1);
            trp_probe_solid(probe, &bead);
        }
    }
}

static void beads_defaults(Beads *self) {
    static const TrpShapeKind kind = {.solid = beads_solid, .parts = beads_parts};
    self->super.kind = &kind;
    self->count = 2;
}

static void beads_changed(Beads *self) {
    trp_shape_changed(self);
}

TRP_DEFINE(Beads, .defaults = beads_defaults,
    TRP_PROPERTIES(TRP_PROPERTY(Beads, count, .on_change = beads_changed)));

static bool count_solid(void *count, const TrpSolid *solid) {
    (void)solid;
    return ++*(int *)count < 5;
}

TEST(a_game_adds_a_kind_of_its_own) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register(Beads, trp_registry(stage.world)));
    TrpActor *string = add_body(&stage, "string", trp_vec3(0, 0, -5));
    Beads *beads = trp_spawn(string, trp_class(Beads, string), string);
    assert_true(is_filled(&stage, 4, -5) && !is_filled(&stage, 2, -5) && !is_filled(&stage, 8, -5));
    trp_set(beads, "count", int, 3);
    trp_set_position(trp_clone(string, NULL), trp_vec3(0, 0, -50));
    assert_true(is_filled(&stage, 8, -5) && is_filled(&stage, 8, -50));
    TrpPolygonShape *wall = add_polygon(add_body(&stage, "wall", trp_vec3(7, 0, 0)), 5, ell, 6);
    assert_near(trp_sweep(beads, trp_vec3(0, 0, 9), NULL).distance, 4, 1e-5);
    assert_near(trp_sweep(wall, trp_vec3(0, 0, -9), NULL).distance, 4, 1e-5);
    trp_set_enabled(wall, false);
    assert_near(trp_sweep(wall, trp_vec3(0, 0, -9), NULL).distance, 4, 1e-5);
    int of_beads = 0, of_wall = 0;
    trp_shape_solids(beads, count_solid, &of_beads);
    trp_shape_solids(wall, count_solid, &of_wall);
    assert_true(of_beads == 3 && of_wall == 5);
    stage_close(&stage);
}

static bool play_with_outlines(Probe *probe) {
    Stage stage;
    bool done = stage_try_open(&stage, probe);
    if (done) {
        TrpActor *actor = add_body(&stage, "wall", trp_vec3(0, 0, 0));
        TrpPolygonShape *wall = actor ? add_polygon(actor, 1, ell, 6) : NULL;
        done = is_filled(&stage, 1, 1);
        trp_set_enabled(wall, false);
        trp_shape_set_points(wall, ell, 4);
        trp_slide(wall, trp_vec3(1, 0, 0), NULL);
    }
    stage_close(&stage);
    return done && !probe->errors;
}

TEST(running_out_of_memory_is_reported) {
    fail_each_allocation(play_with_outlines);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_concave_polygon_is_solid_and_its_notch_is_empty),
        cmocka_unit_test(no_ray_slips_through_a_corner),
        cmocka_unit_test(a_box_takes_each_outline),
        cmocka_unit_test(a_polygon_scaled_flat_or_sheared_still_collides),
        cmocka_unit_test(a_faulty_polygon_draws_one_warning_and_works_as_it_is_drawn),
        cmocka_unit_test(a_polygon_of_many_long_spikes_takes_no_long_time),
        cmocka_unit_test(a_game_adds_a_kind_of_its_own),
        cmocka_unit_test(running_out_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
