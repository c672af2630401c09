/* Rays, volumes, sweeps, slides and picking, in scenes whose answers are known. */
#include "collision/stage.h"

#define assert_hit(hit, actor_hit) assert_ptr_equal(trp_get(stage.world, (hit).actor), actor_hit)

static const TrpRay along_x = {{-10, 0, 0}, {2, 0, 0}, INFINITY};

static TrpActor *add_wall(Stage *stage, TrpVec3 centre, TrpVec3 half_extents) {
    TrpActor *wall = add_body(stage, "wall", centre);
    add_box(wall, half_extents);
    return wall;
}

TEST(a_ray_gives_the_point_normal_and_distance_without_a_frame) {
    Stage stage;
    stage_open(&stage);
    assert_false(trp_cast_ray(stage.world, along_x, NULL).found);
    TrpActor *ball = add_ball(&stage, "ball", 0);
    trp_set_position(ball, trp_vec3(0, -0.6f, 0));
    TrpHit hit = trp_cast_ray(stage.world, along_x, NULL);
    assert_hit(hit, ball);
    assert_ptr_equal(trp_get(ball, hit.shape), trp_component(TrpShape, ball));
    assert_near(hit.distance, 9.2, 1e-5);
    assert_at(hit.point, 1e-5, -0.8f, 0, 0);
    assert_at(hit.normal, 1e-5, -0.8f, 0.6f, 0);

    trp_set_position(ball, trp_vec3(5, 0, 0));
    assert_true(trp_cast_ray(ball, trp_ray_between(along_x.origin, trp_vec3(4, 0, 0)), NULL).found);
    assert_false(trp_cast_ray(ball, (TrpRay){{-10, 0, 0}, {1, 0, 0}, 13.99f}, NULL).found);
    hit = trp_cast_ray(ball, (TrpRay){{5, 0.5f, 0}, {0, 0, 0}, 1}, NULL);
    assert_true(hit.found && hit.distance == 0);
    assert_at(hit.point, 0, 5, 0.5f, 0);
    assert_at(hit.normal, 0, 0, 1, 0);
    trp_set_enabled(ball, false);
    assert_false(trp_cast_ray(ball, along_x, NULL).found);
    expect_heard(&stage, "");
    stage_close(&stage);
}

TEST(thousands_of_shapes_of_one_actor_are_switched_singly_and_together) {
    enum { SHAPES = 20000 };
    static TrpSphereShape *shapes[SHAPES];
    Stage stage;
    stage_open(&stage);
    TrpActor *wall = add_body(&stage, "wall", trp_vec3(0, 0, 0));
    for (int i = 0; i < SHAPES; i++) {
        shapes[i] = add_sphere(wall, 1);
        trp_shape_set_offset(shapes[i], trp_vec3(3 * (float)i, 0, 0));
    }
    assert_int_equal(trp_cast_ray_all(wall, along_x, NULL, NULL, 0), SHAPES);
    for (int i = 0; i < SHAPES; i += 2) {
        trp_set_enabled(shapes[i], false);
    }
    assert_int_equal(trp_cast_ray_all(wall, along_x, NULL, NULL, 0), SHAPES / 2);
    trp_set_enabled(wall, false);
    trp_set_enabled(shapes[2], true);
    assert_false(trp_cast_ray(wall, along_x, NULL).found);
    trp_set_enabled(wall, true);
    assert_int_equal(trp_cast_ray_all(wall, along_x, NULL, NULL, 0), SHAPES / 2 + 1);
    assert_ptr_equal(trp_get(wall, trp_cast_ray(wall, along_x, NULL).shape), shapes[1]);
    stage_close(&stage);
}

TEST(a_ray_from_far_away_meets_a_small_or_flat_shape_on_its_own_side) {
    Stage stage;
    stage_open(&stage);
    TrpActor *sheet = add_wall(&stage, trp_vec3(0, 0, 0), trp_vec3(1, 0, 1));
    add_sphere(add_body(&stage, "pea", trp_vec3(5, 0, 0)), 0.01f);
    for (int side = -1; side <= 1; side += 2) {
        TrpRay ray = {{0.5f, (float)side * 1e6f, 0}, {0, (float)-side, 0}, INFINITY};
        assert_at(trp_cast_ray(sheet, ray, NULL).normal, 0, 0, (float)side, 0);
        ray.origin.x = 5.006f;
        assert_at(trp_cast_ray(sheet, ray, NULL).normal, 1e-2, 0.6f, (float)side * 0.8f, 0);
        ray.origin.x = 5.011f;
        assert_false(trp_cast_ray(sheet, ray, NULL).found);
    }
    stage_close(&stage);
}

TEST(filters_choose_channels_and_ignore_actors_and_ties_go_to_the_oldest) {
    Stage stage;
    stage_open(&stage);
    TrpActor *far = add_ball(&stage, "far", 8), *first = add_ball(&stage, "first", 0);
    TrpActor *twin = add_ball(&stage, "twin", 0);
    trp_shape_set_channels(trp_component(TrpShape, far), 4, 0);
    TrpHit hits[2];
    assert_int_equal(trp_cast_ray_all(far, along_x, NULL, hits, 2), 3);
    assert_hit(hits[0], first);
    assert_hit(hits[1], twin);
    assert_hit(trp_cast_ray(far, along_x, NULL), first);
    assert_hit(trp_cast_ray(far, along_x, &(TrpFilter){.channels = 2 | 4}), far);
    TrpFilter filter = {.ignore = trp_ref(TrpActor, first)};
    assert_hit(trp_cast_ray(far, along_x, &filter), twin);
    filter.also_ignore = &hits[1].actor;
    filter.also_ignore_count = 1;
    assert_hit(trp_cast_ray(far, along_x, &filter), far);
    stage_close(&stage);
}

TEST(volumes_give_each_actor_once_and_oldest_first) {
    Stage stage;
    stage_open(&stage);
    TrpActor *a = add_ball(&stage, "a", 6), *b = add_ball(&stage, "b", 0);
    add_box(a, trp_vec3(1, 1, 1));
    TrpActorRef found[3];
    assert_int_equal(trp_actors_in_sphere(a, trp_vec3(3, 0, 0), 2, NULL, found, 3), 2);
    assert_ptr_equal(trp_get(a, found[0]), a);
    assert_ptr_equal(trp_get(a, found[1]), b);
    assert_int_equal(trp_actors_in_sphere(a, trp_vec3(3, 0, 0), 1.9f, NULL, NULL, 0), 0);
    assert_int_equal(
        trp_actors_in_capsule(a, trp_vec3(0, 9, 0), trp_vec3(0, 1.4f, 0), 0.5f, NULL, found, 3), 1);
    assert_ptr_equal(trp_get(a, found[0]), b);
    TrpVec3 middle = {3, 0, 0}, plank = {0.1f, 0.1f, 2.1f};
    TrpQuat turned = trp_quat_from_axis(trp_vec3(0, 1, 0), 1.57f);
    assert_int_equal(trp_actors_in_box(a, middle, (TrpQuat){0, 0, 0, 1}, plank, NULL, NULL, 0), 0);
    assert_int_equal(trp_actors_in_box(a, middle, turned, plank, NULL, NULL, 0), 2);
    stage_close(&stage);
}

TEST(a_query_that_is_not_finite_is_an_error) {
    Stage stage;
    stage_open(&stage);
    TrpActor *ball = add_ball(&stage, "ball", 0);
    TrpShape *shape = trp_component(TrpShape, ball);
    assert_false(trp_cast_ray(ball, (TrpRay){{NAN, 0, 0}, {1, 0, 0}, 1}, NULL).found);
    assert_false(trp_cast_ray(ball, (TrpRay){{0, 0, 0}, {INFINITY, 0, 0}, 1}, NULL).found);
    assert_false(trp_cast_ray(ball, (TrpRay){{0, 0, 0}, {1, 0, 0}, NAN}, NULL).found);
    assert_int_equal(trp_actors_in_sphere(ball, trp_vec3(0, 0, 0), -1, NULL, NULL, 0), 0);
    assert_int_equal(stage.probe->errors, 4);
    probe_clear(stage.probe);
    assert_false(trp_slide(shape, trp_vec3(NAN, 0, 0), NULL).found);
    assert_contains(assert_reported(stage.probe, TRP_BAD_CALL)->message,
                    "the Body '@2' cannot slide");
    assert_at(trp_position(ball), 0, 0, 0, 0);
    TrpCamera in_degrees = {.position = {0, 0, 5}, .field_of_view = 60, .screen = {2, 2}};
    assert_false(trp_pick(ball, &in_degrees, (TrpVec2){1, 1}, NULL).found);
    assert_reported(stage.probe, TRP_BAD_CALL);
    assert_int_equal(stage.probe->errors, 2);
    probe_clear(stage.probe);
    stage_close(&stage);
}

static float reach_along(TrpActor *actor, TrpVec3 direction) {
    TrpRay inward = {trp_vec3_scale(direction, 50), trp_vec3_scale(direction, -1), INFINITY};
    return 50 - trp_cast_ray(actor, inward, NULL).distance;
}

TEST(shapes_follow_scale_mirrors_and_shear) {
    const TrpVec3 x = {1, 0, 0}, y = {0, 1, 0}, z = {0, 0, 1};
    Stage stage;
    stage_open(&stage);
    TrpActor *parent = add_body(&stage, "parent", trp_vec3(0, 0, 0));
    TrpActor *actor = add_ball(&stage, "actor", 0);
    trp_attach(actor, parent);
    trp_set_scale(parent, trp_vec3(-2, 5, 3));
    assert_near(reach_along(actor, x), 5, 1e-4);
    trp_destroy(trp_component(TrpShape, actor));
    add_capsule(actor, 1, 2);
    assert_near(reach_along(actor, x), 3, 1e-4);
    assert_near(reach_along(actor, y), 10, 1e-4);
    trp_destroy(trp_component(TrpShape, actor));
    trp_shape_set_offset(add_box(actor, trp_vec3(1, 1, 1)), trp_vec3(0.5f, 0, 0));
    assert_near(reach_along(actor, x), 1, 1e-4);
    assert_near(reach_along(actor, z), 3, 1e-4);
    trp_set_scale(actor, trp_vec3(0, 1, 1));
    assert_near(reach_along(actor, x), 0, 1e-4);
    assert_near(reach_along(actor, y), 5, 1e-4);

    trp_set_scale(actor, trp_vec3(1, 1, 1));
    trp_set_rotation(actor, trp_quat_from_axis(trp_vec3(1, 2, 3), 0.7f));
    TrpMatrix sheared = trp_world_transform(actor);
    for (int corner = 0; corner < 8; corner++) {
        TrpVec3 local = {corner & 1 ? 1.5f : -0.5f, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1};
        TrpVec3 point = trp_matrix_point(&sheared, local);
        assert_int_equal(trp_actors_in_sphere(actor, point, 1e-4f, NULL, NULL, 0), 1);
    }
    stage_close(&stage);
}

TEST(picking_finds_what_a_camera_sees) {
    Stage stage;
    stage_open(&stage);
    TrpActor *ground = add_wall(&stage, trp_vec3(0, -1, 0), trp_vec3(99, 1, 99));
    TrpActor *ball = add_ball(&stage, "ball", 5);
    TrpCamera above = {.position = {0, 10, 0}, .view_height = 20, .screen = {800, 400}};
    TrpHit hit = trp_pick(ground, &above, (TrpVec2){0, 0}, NULL);
    assert_hit(hit, ground);
    assert_at(hit.point, 1e-4, -20, 0, -10);
    assert_hit(trp_pick(ground, &above, (TrpVec2){500, 200}, NULL), ball);
    above.view_height = 0;
    above.field_of_view = 1.57079633f;
    assert_at(trp_pick(ground, &above, (TrpVec2){800, 400}, NULL).point, 1e-4, 20, 0, 10);

    TrpCamera level = {.position = {5, 2, 10}, .target = {5, 2, 0}, .screen = {400, 400}};
    level.field_of_view = 1.57079633f;
    assert_false(trp_pick(ground, &level, (TrpVec2){200, 100}, NULL).found);
    assert_hit(trp_pick(ground, &level, (TrpVec2){200, 235}, NULL), ball);
    assert_at(trp_pick(ground, &level, (TrpVec2){400, 400}, NULL).point, 1e-4, 7, 0, 8);
    stage_close(&stage);
}

TEST(projecting_undoes_a_camera_ray) {
    const TrpCamera cameras[] = {
        {.position = {3, 10, 1}, .target = {3, 0, 1}, .view_height = 20, .screen = {800, 400}},
        {.position = {5, 2, 10}, .target = {1, 0, 0}, .field_of_view = 1, .screen = {300, 400}}};
    for (size_t i = 0; i < TRP_COUNT(cameras); i++) {
        TrpRay ray = trp_camera_ray(&cameras[i], (TrpVec2){70, 310});
        TrpVec3 step = trp_vec3_scale(ray.direction, 7);
        TrpVec2 point = trp_camera_project(&cameras[i], trp_vec3_add(ray.origin, step));
        assert_float_equal(point.x, 70, 1e-2);
        assert_float_equal(point.y, 310, 1e-2);
        assert_true(isnan(trp_camera_project(&cameras[i], trp_vec3_subtract(ray.origin, step)).x));
    }
    assert_true(isnan(trp_camera_project(&(TrpCamera){.target.x = 1}, trp_vec3(2, 0, 0)).x));
}

TEST(a_sweep_passes_over_its_own_actors_and_does_not_tunnel) {
    Stage stage;
    stage_open(&stage);
    TrpActor *bullet = add_ball(&stage, "bullet", 0);
    trp_attach(add_ball(&stage, "trail", 1), bullet);
    TrpActor *pane = add_wall(&stage, trp_vec3(50, 0, 0), trp_vec3(0, 5, 5));
    TrpShape *shape = trp_component(TrpShape, bullet);
    TrpHit hit = trp_sweep(shape, trp_vec3(1000, 0, 0), NULL);
    assert_hit(hit, pane);
    assert_near(hit.distance, 49, 1e-4);
    assert_at(hit.point, 1e-4, 50, 0, 0);
    assert_at(hit.normal, 0, -1, 0, 0);
    trp_shape_set_channels(shape, 2, 1);
    assert_false(trp_sweep(shape, trp_vec3(1000, 0, 0), NULL).found);
    stage_close(&stage);
}

TEST(every_shape_slides_over_the_seams_of_a_tiled_wall_and_stops_in_the_corner) {
    for (int kind = 0; kind < 3; kind++) {
        Stage stage;
        stage_open(&stage);
        for (int tile = 0; tile < 20; tile++) {
            add_wall(&stage, trp_vec3((float)tile * 32, 0, -16), trp_vec3(16, 16, 16));
        }
        TrpActor *end = add_wall(&stage, trp_vec3(616, 0, 0), trp_vec3(16, 16, 99));
        TrpActor *hero = add_body(&stage, "hero", trp_vec3(0, 0, 4));
        TrpShape *shape = kind == 0   ? &add_sphere(hero, 10)->super
                          : kind == 1 ? &add_capsule(hero, 10, 30)->super
                                      : &add_box(hero, trp_vec3(10, 10, 10))->super;
        TRP_EACH (TrpShape, each, hero) {
            trp_shape_set_channels(each, each == shape ? 1 : 2, each == shape ? 0 : 2);
        }
        for (int step = 1; step <= 190; step++) {
            assert_true(trp_slide(shape, trp_vec3(3, 0, -2), NULL).found);
            assert_at(trp_position(hero), 0.1, (float)step * 3, 0, 10);
            expect_frame(&stage, "");
        }
        assert_hit(trp_slide(shape, trp_vec3(500, 0, 0), NULL), end);
        for (int step = 0; step < 10; step++) {
            trp_slide(shape, trp_vec3(3, 0, -2), NULL);
            assert_at(trp_position(hero), 0.1, 590, 0, 10);
        }
        assert_false(trp_slide(shape, trp_vec3(-5, 0, 5), NULL).found);
        assert_at(trp_position(hero), 0.1, 585, 0, 15);
        stage_close(&stage);
    }
}

TEST(a_level_slide_keeps_its_height_and_never_ends_inside_anything) {
    Stage stage;
    stage_open(&stage);
    for (int i = 0; i < 150; i++) {
        TrpActor *rock = add_random_body(&stage, 20);
        TrpVec3 place = trp_position(rock);
        trp_set_position(rock, trp_vec3(place.x, place.y / 50, place.z + (place.z < 0 ? -3 : 3)));
    }
    TrpActor *hero = add_body(&stage, "hero", trp_vec3(0, 0, 0));
    TrpSphereShape *shape = add_sphere(hero, 0.5f);
    int blocked = 0;
    double travelled = 0;
    for (int step = 0; step < 3000; step++) {
        TrpVec3 from = trp_position(hero), motion = random_point(&stage.seed, 3);
        motion = trp_vec3_subtract(motion, trp_vec3_scale(from, 0.03f));
        blocked += trp_slide_level(shape, motion, NULL).found;
        TrpVec3 to = trp_position(hero);
        travelled += trp_vec3_length(trp_vec3_subtract(to, from));
        assert_true(to.y == 0);
        assert_int_equal(trp_actors_in_sphere(hero, to, 0.5f, NULL, NULL, 0), 1);
    }
    assert_true(blocked > 500 && travelled > 3000);
    stage_close(&stage);
}

static TrpObject *object_of(TrpActor *actor) {
    return trp_up(TrpObject, trp_component(TrpShape, actor));
}

TEST(graphs_reach_queries_through_reflection) {
    Stage stage;
    stage_open(&stage);
    TrpActor *a = add_ball(&stage, "a", 0), *b = add_ball(&stage, "b", 1);
    const TrpClass *cls = trp_class(TrpShape, a).cls;
    expect_frame(&stage, "a+b b+a ");
    struct {
        TrpVec3 from, to;
        int channels;
        TrpActorRef ignore;
        TrpHit hit;
    } ray = {.from = {-5, 0, 0}, .to = {5, 0, 0}, .ignore = trp_ref(TrpActor, a)};
    assert_true(trp_invoke(object_of(a), trp_class_function(cls, "cast_ray"), &ray));
    assert_hit(ray.hit, b);
    struct {
        TrpVec3 centre;
        float radius;
        int channels;
        TrpActorRef ignore;
        TRP_ARRAY(TrpActorRef) actors;
    } sphere = {.radius = 1};
    struct {
        TrpActorRef actor;
        TRP_ARRAY(TrpActorRef) others;
    } overlapping = {.actor = trp_ref(TrpActor, b)};
    assert_true(
        trp_invoke(object_of(a), trp_class_function(cls, "overlapping_actors"), &overlapping));
    assert_int_equal(overlapping.others.count, 1);
    assert_ptr_equal(trp_get(a, overlapping.others.items[0]), a);
    for (int i = 0; i < 30; i++) {
        b = add_ball(&stage, "more", 0);
    }
    assert_true(trp_invoke(object_of(a), trp_class_function(cls, "actors_in_sphere"), &sphere));
    assert_int_equal(sphere.actors.count, 32);
    assert_ptr_equal(trp_get(a, sphere.actors.items[31]), b);
    stage_close(&stage);
}

static void assert_in_box(const TrpActor *box, TrpVec3 point) {
    TrpMatrix place = trp_world_transform(box), inverse;
    assert_true(trp_matrix_invert(&place, &inverse));
    TrpVec3 at = trp_matrix_point(&inverse, point),
            half = trp_component(TrpBoxShape, box)->half_extents;
    assert_true(fabsf(at.x) < half.x + 1e-3f && fabsf(at.y) < half.y + 1e-3f &&
                fabsf(at.z) < half.z + 1e-3f);
}

TEST(two_boxes_meet_at_a_point_of_both) {
    Stage stage;
    stage_open(&stage);
    uint64_t seed = 5;
    TrpActor *mover = add_wall(&stage, trp_vec3(0, 0, 0), trp_vec3(2, 0.5f, 1));
    TrpActor *wall = add_wall(&stage, trp_vec3(0, 0, 0), trp_vec3(1, 3, 1.5f));
    for (int round = 0; round < 500; round++) {
        TrpVec3 start = trp_vec3_add(random_point(&seed, 0.8f), trp_vec3(-10, 0, 0));
        trp_set_position(mover, start);
        trp_set_rotation(mover, random_rotation(&seed));
        trp_set_rotation(wall, random_rotation(&seed));
        TrpHit hit = trp_sweep(trp_component(TrpShape, mover), trp_vec3(20, 0, 0), NULL);
        assert_hit(hit, wall);
        trp_set_position(mover, trp_vec3_add(start, trp_vec3(hit.distance, 0, 0)));
        assert_in_box(mover, hit.point);
        assert_in_box(wall, hit.point);
    }
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_gives_the_point_normal_and_distance_without_a_frame),
        cmocka_unit_test(thousands_of_shapes_of_one_actor_are_switched_singly_and_together),
        cmocka_unit_test(a_ray_from_far_away_meets_a_small_or_flat_shape_on_its_own_side),
        cmocka_unit_test(filters_choose_channels_and_ignore_actors_and_ties_go_to_the_oldest),
        cmocka_unit_test(volumes_give_each_actor_once_and_oldest_first),
        cmocka_unit_test(a_query_that_is_not_finite_is_an_error),
        cmocka_unit_test(shapes_follow_scale_mirrors_and_shear),
        cmocka_unit_test(picking_finds_what_a_camera_sees),
        cmocka_unit_test(projecting_undoes_a_camera_ray),
        cmocka_unit_test(a_sweep_passes_over_its_own_actors_and_does_not_tunnel),
        cmocka_unit_test(two_boxes_meet_at_a_point_of_both),
        cmocka_unit_test(every_shape_slides_over_the_seams_of_a_tiled_wall_and_stops_in_the_corner),
        cmocka_unit_test(a_level_slide_keeps_its_height_and_never_ends_inside_anything),
        cmocka_unit_test(graphs_reach_queries_through_reflection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
