/* Every shape against every other, by searches that know only how far a point is from a shape. */
#include "collision/oracle.h"
#include "collision/tree.h"

/* A shape, ready to measure. */
typedef struct Placed {
    Figure figure;
    TrpMatrix to_world, to_local;
} Placed;

static Placed place(TrpActor *actor, float margin) {
    Placed placed = {.figure = figure_of(actor, margin), .to_world = trp_world_transform(actor)};
    assert_true(trp_matrix_invert(&placed.to_world, &placed.to_local));
    return placed;
}

/* From the nearest point of the core, in the shape's space. */
static TrpVec3 beyond_core(const Placed *shape, TrpVec3 point) {
    TrpVec3 at = trp_matrix_point(&shape->to_local, point), half = shape->figure.half;
    return trp_vec3(at.x - trp_maxf(-half.x, trp_minf(at.x, half.x)),
                    at.y - trp_maxf(-half.y, trp_minf(at.y, half.y)),
                    at.z - trp_maxf(-half.z, trp_minf(at.z, half.z)));
}

static float distance_at(const Placed *shape, TrpRay line, float along) {
    TrpVec3 point = trp_vec3_add(line.origin, trp_vec3_scale(line.direction, along));
    return trp_vec3_length(beyond_core(shape, point)) - shape->figure.radius;
}

/* Distance to a convex shape has one dip along a line. */
static float nearest_along(const Placed *shape, TrpRay line) {
    float low = 0, high = line.length;
    for (int i = 0; i < 36; i++) {
        float left = low + (high - low) / 3, right = high - (high - low) / 3;
        if (distance_at(shape, line, left) <= distance_at(shape, line, right)) {
            high = right;
        } else {
            low = left;
        }
    }
    return high;
}

/* Two convex cores come nearest, or cross, on an edge of one of them. */
static bool an_edge_reaches(const Placed *a, const Placed *b) {
    const TrpVec3 half = a->figure.half;
    for (int corner = 0; corner < 8; corner++) {
        for (int axis = 1; axis < 8; axis *= 2) {
            TrpVec3 ends[2];
            for (int end = 0, bits = corner; end < 2; end++, bits |= axis) {
                TrpVec3 local = {bits & 1 ? half.x : -half.x, bits & 2 ? half.y : -half.y,
                                 bits & 4 ? half.z : -half.z};
                ends[end] = trp_matrix_point(&a->to_world, local);
            }
            TrpRay edge = {ends[0], trp_vec3_subtract(ends[1], ends[0]), 1};
            if (!(corner & axis) && (a->figure.is_box || (!corner && axis == 2)) &&
                distance_at(b, edge, nearest_along(b, edge)) <= a->figure.radius) {
                return true;
            }
        }
    }
    return false;
}

static float outer_radius(Figure figure) {
    return trp_vec3_length(figure.half) + figure.radius;
}

static bool search_overlap(TrpActor *first, TrpActor *second, float margin) {
    Placed a = place(first, margin), b = place(second, margin);
    float apart = trp_vec3_length(trp_vec3_subtract(a.to_world.origin, b.to_world.origin));
    return apart <= outer_radius(a.figure) + outer_radius(b.figure) &&
           (an_edge_reaches(&a, &b) || an_edge_reaches(&b, &a));
}

static double search_ray(TrpActor *actor, TrpRay ray, float margin, TrpVec3 *normal) {
    Placed shape = place(actor, margin);
    float outside = 0, inside = nearest_along(&shape, ray);
    if (distance_at(&shape, ray, 0) <= 0 || distance_at(&shape, ray, inside) > 0) {
        return distance_at(&shape, ray, 0) <= 0 ? 0 : INFINITY;
    }
    for (int i = 0; i < 24; i++) {
        float middle = (outside + inside) / 2;
        *(distance_at(&shape, ray, middle) > 0 ? &outside : &inside) = middle;
    }
    TrpVec3 before = trp_vec3_add(ray.origin, trp_vec3_scale(ray.direction, outside));
    *normal =
        trp_vec3_normalize(trp_matrix_direction(&shape.to_world, beyond_core(&shape, before)));
    return inside;
}

static const Oracle brute_force = {search_overlap, search_ray};

TEST(overlaps_agree_with_brute_force) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        compare_overlaps_with(&brute_force, seed);
    }
}

TEST(rays_agree_with_brute_force) {
    compare_rays_with(&brute_force, 4);
}

TEST(a_sweep_ends_where_the_shapes_first_touch) {
    Stage stage;
    stage_open(&stage);
    int hits = 0;
    for (int i = 0; i < 1500; i++) {
        TrpActor *mover = add_random_body(&stage, 3), *other = add_random_body(&stage, 1);
        TrpVec3 from = trp_position(mover);
        TrpVec3 motion = trp_vec3_subtract(random_point(&stage.seed, 3), from);
        TrpHit hit = trp_sweep(trp_component(TrpShape, mover), motion, NULL);
        float clear = hit.found ? hit.distance : trp_vec3_length(motion);
        for (int eighths = 0; clear > 0 && eighths <= 8; eighths++) {
            TrpVec3 gone = trp_vec3_scale(trp_vec3_normalize(motion), clear * (float)eighths / 8);
            trp_set_position(mover, trp_vec3_add(from, gone));
            assert_false(search_overlap(mover, other, -1e-3f));
        }
        assert_true(!hit.found || search_overlap(mover, other, 1e-3f));
        if (hit.distance > 0) {
            Placed target = place(other, 0), moved = place(mover, 0);
            TrpRay at_point = {.origin = hit.point};
            assert_near(distance_at(&target, at_point, 0), 0, 1e-4);
            assert_true((target.figure.is_box && moved.figure.is_box) ||
                        fabsf(distance_at(&moved, at_point, 0)) < 1e-4f);
            assert_true(trp_vec3_dot(hit.normal, motion) < 0);
            hits++;
        }
        trp_destroy(mover);
        trp_destroy(other);
    }
    assert_true(hits > 300);
    stage_close(&stage);
}

/* A far shape that ignores the crowd makes every slide search the tree, not its own neighbours. */
static void jostle(uint64_t seed, bool searches_tree, TrpVec3 *ends, size_t count) {
    Stage stage;
    stage_open(&stage);
    stage.seed = seed;
    TrpActor *bodies[64];
    for (size_t i = 0; i < count; i++) {
        bodies[i] = add_random_body(&stage, 8);
        trp_shape_set_channels(trp_component(TrpShape, bodies[i]), 1, 0);
    }
    TrpActor *far = add_random_body(&stage, 1);
    trp_set_position(far, trp_vec3(1e4f, 0, 0));
    trp_shape_set_channels(trp_component(TrpShape, far), 1, searches_tree);
    for (int turn = 0; turn < 3000; turn++) {
        TrpActor *body = bodies[random_below(&stage.seed, (uint32_t)count)];
        TrpVec3 step = random_point(&stage.seed, turn % 10 ? 0.2f : 4);
        if (turn % 37 == 0) {
            trp_set_position(body, random_point(&stage.seed, 8));
        } else if (turn % 101 == 0) {
            trp_world_tick(stage.world, 0.1f);
        }
        trp_slide(trp_component(TrpShape, body),
                  trp_vec3_add(step, trp_vec3_scale(trp_position(body), -0.03f)), NULL);
    }
    for (size_t i = 0; i < count; i++) {
        ends[i] = trp_position(bodies[i]);
    }
    stage_close(&stage);
}

TEST(a_slide_among_its_neighbours_ends_as_one_through_the_tree) {
    for (uint64_t seed = 1; seed <= 3; seed++) {
        TrpVec3 by_neighbours[64], by_tree[64];
        jostle(seed, false, by_neighbours, TRP_COUNT(by_neighbours));
        jostle(seed, true, by_tree, TRP_COUNT(by_tree));
        assert_memory_equal(by_neighbours, by_tree, sizeof by_tree);
    }
}

enum { ITEMS = 3000 };

static void count_visit(void *visits, uint32_t item) {
    ((int *)visits)[item]++;
}

static TrpTreeEntry entry_in(void *list, uint32_t item) {
    return (TrpTreeEntry){((const TrpBounds *)list)[item], 1u << item % 32, item, 0};
}

static void add_the_rest(TrpTree *tree, const TrpAllocator *allocator, TrpBounds *list,
                         uint32_t *channels) {
    uint32_t absent[ITEMS], count = 0;
    for (uint32_t item = 0; item < ITEMS; item++) {
        if (!channels[item]) {
            absent[count++] = item;
            channels[item] = entry_in(list, item).channels;
        }
    }
    assert_true(trp_tree_rebuild(tree, allocator, absent, count, entry_in, list));
    assert_int_equal(tree->item_count, ITEMS);
}

/* It fills up and drains in turn, so that nodes split and dissolve on every level. */
TEST(the_tree_finds_what_a_plain_list_finds) {
    Probe probe = {0};
    TrpAllocator allocator = probe_allocator(&probe);
    TrpTree tree = {0};
    TrpBounds *list = test_calloc(ITEMS, sizeof *list);
    uint32_t channels[ITEMS] = {0}; /* none for an item that is not there */
    uint64_t seed = 5;
    for (uint32_t step = 0; step < 120000; step++) {
        uint32_t item = random_below(&seed, ITEMS);
        TrpVec3 at = random_point(&seed, step % 7 ? 30 : 0);
        float size = step % 500 ? random_between(&seed, 0, 4) : 100;
        TrpBounds bounds = {{at.x, at.y, at.z}, {at.x + size, at.y + size, at.z + size}};
        bool present = step / 30000 % 2 == 0 && random_below(&seed, 8);
        channels[item] = present ? 1u << random_below(&seed, 32) : 0;
        if (present) {
            list[item] = bounds;
            assert_true(trp_tree_put(&tree, &allocator, item, &bounds, channels[item]));
        } else {
            trp_tree_remove(&tree, item);
        }
        if (step % 21000 == 0) {
            add_the_rest(&tree, &allocator, list, channels);
        }
        if (step % 250 == 0) {
            int visits[ITEMS] = {0};
            uint32_t wanted = step % 750 ? (uint32_t)random_next(&seed) : UINT32_MAX;
            trp_tree_query(&tree, &bounds, wanted, count_visit, visits);
            for (uint32_t i = 0; i < ITEMS; i++) {
                assert_int_equal(visits[i],
                                 (channels[i] & wanted) && trp_bounds_overlap(&list[i], &bounds));
            }
        }
    }
    assert_true(tree.nodes.count < ITEMS / 2);
    test_free(list);
    trp_list_free(&allocator, &tree.nodes);
    trp_list_free(&allocator, &tree.places);
    assert_int_equal(probe.bytes, 0);
}

/* The chance that a search for a point enters a node is the share of the field that it covers. */
TEST(a_search_enters_few_nodes_even_above_a_huge_floor) {
    enum { SHAPES = 30000, FIELD = 500 };
    const TrpAllocator allocator = {0};
    TrpTree tree = {0};
    uint64_t seed = 6;
    for (uint32_t item = 0; item < SHAPES; item++) {
        TrpVec3 at = random_point(&seed, item ? FIELD : 0);
        float half = item ? 1 : FIELD;
        TrpBounds bounds = {{at.x - half, 0, at.z - half}, {at.x + half, 1, at.z + half}};
        assert_true(trp_tree_put(&tree, &allocator, item, &bounds, 1));
    }
    double entered = 0;
    for (uint32_t index = 1; index < tree.nodes.count; index++) {
        const TrpTreeNode *node = &tree.nodes.items[index];
        for (uint32_t lane = 0; node->level && lane < node->count; lane++) {
            entered += (node->high[0][lane] - node->low[0][lane]) *
                       (node->high[2][lane] - node->low[2][lane]) / (4.0 * FIELD * FIELD);
        }
    }
    assert_true(entered < 25);
    trp_list_free(&allocator, &tree.nodes);
    trp_list_free(&allocator, &tree.places);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlaps_agree_with_brute_force),
        cmocka_unit_test(rays_agree_with_brute_force),
        cmocka_unit_test(a_sweep_ends_where_the_shapes_first_touch),
        cmocka_unit_test(a_slide_among_its_neighbours_ends_as_one_through_the_tree),
        cmocka_unit_test(the_tree_finds_what_a_plain_list_finds),
        cmocka_unit_test(a_search_enters_few_nodes_even_above_a_huge_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
