/* Reparenting, transforms, addresses, and loops over a world that changes under them. */
#include "stage.h"
#include "world/world.h"

static void assert_near(TrpVec3 got, float x, float y, float z) {
    assert_true(trp_vec3_length(trp_vec3_subtract(got, trp_vec3(x, y, z))) < 1e-4f);
}

static void spawn_row(Stage *stage, TrpActor *parent, char last) {
    for (char name[] = "a"; *name <= last; ++*name) {
        stage_spawn(stage, Crate, parent, name);
    }
}

STAGE_TEST(an_actor_cannot_go_under_its_grandchild) {
    Crate *top = stage_spawn(stage, Crate, NULL, "top");
    Crate *low = stage_spawn(stage, Crate, stage_spawn(stage, Crate, top, "middle"), "low");
    uint64_t hash = trp_world_hash(stage->world);
    assert_false(trp_attach(top, low));
    assert_contains(assert_reported(&stage->probe, TRP_CYCLE)->message, "@4 under @3 under @2");
    assert_refused(stage, trp_attach(top, top), TRP_CYCLE);
    assert_refused(stage, trp_attach(stage->scene, top), TRP_BAD_CALL);
    assert_int_equal(trp_world_hash(stage->world), hash);
}

STAGE_TEST(attaching_makes_the_last_child_even_of_the_same_parent) {
    spawn_row(stage, NULL, 'c');
    assert_true(trp_attach(stage_actor(stage, "a"), NULL));
    TRP_EACH_CHILD (Crate, child, stage->scene) {
        trp_buffer_format(&stage->trace, "%s ", trp_name(child));
    }
    assert_trace(stage, "b c a");
}

STAGE_TEST(world_transforms_follow_every_change) {
    Crate *arm = stage_spawn(stage, Crate, NULL, "arm"), *hand = stage_spawn(stage, Crate, arm, "");
    trp_set_position(hand, trp_vec3(1, 0, 0));
    assert_near(trp_world_position(hand), 1, 0, 0);
    trp_set_rotation(arm, trp_quat_from_axis(trp_vec3(0, 1, 0), 1.5707964f));
    assert_near(trp_world_position(hand), 0, 0, -1);
    trp_set_scale(arm, trp_vec3(-2, 2, 2));
    assert_near(trp_world_position(hand), 0, 0, 2);
    trp_set(stage->scene, "position", TrpVec3, {0, 5, 0});
    assert_near(trp_world_position(hand), 0, 5, 2);
    trp_set_world_position(hand, trp_vec3(7, 8, 9));
    assert_near(trp_world_position(trp_clone(hand, NULL)), 7, 8, 9);

    TrpMatrix before = trp_world_transform(hand);
    assert_true(trp_attach_in_place(hand, NULL));
    TrpMatrix after = trp_world_transform(hand);
    assert_near(after.origin, 7, 8, 9);
    assert_near(after.x, before.x.x, before.x.y, before.x.z);
    assert_near(after.z, before.z.x, before.z.y, before.z.z);
    assert_true(trp_attach(hand, arm));
    assert_near(trp_position(hand), 7, 3, 9);
    assert_near(trp_world_position(hand), 18, 11, 14);
}

STAGE_TEST(scale_over_rotation_shears) {
    Crate *outer = stage_spawn(stage, Crate, NULL, ""),
          *inner = stage_spawn(stage, Crate, outer, "");
    trp_set_scale(outer, trp_vec3(2, 1, 1));
    trp_set_rotation(inner, trp_quat_from_axis(trp_vec3(0, 0, 1), 0.7853982f));
    assert_near(trp_world_transform(inner).x, 1.41421f, 0.70711f, 0);
    assert_near(trp_world_transform(inner).y, -1.41421f, 0.70711f, 0);
}

STAGE_TEST(addresses_survive_moves_and_are_never_reused) {
    Veteran *veteran = stage_spawn(stage, Veteran, NULL, "v");
    Part *gear = trp_get(veteran, veteran->gear);
    assert_true(trp_attach(veteran, stage_spawn(stage, Crate, NULL, "crate")));
    assert_ptr_equal(trp_find(stage->world, "@2/gear"), gear);
    assert_ptr_equal(trp_find(veteran, "gear"), gear);
    assert_ptr_equal(trp_find(veteran, "."), veteran);
    Veteran *copy = trp_clone(veteran, NULL);
    assert_ptr_equal(trp_find(copy, "@4/gear"), trp_get(copy, copy->gear));
    stage_forget(stage);
    trp_address(gear, veteran, &stage->trace);
    assert_string_equal(stage->trace.data, "gear");

    trp_destroy(veteran);
    trp_world_flush(stage->world);
    stage_spawn(stage, Veteran, NULL, "later");
    const char *nothing[] = {"@2", "@2/gear", "", "@", "@x", "@4/", "@4/geer", "@4x", "/", "gear"};
    for (size_t i = 0; i < TRP_COUNT(nothing); i++) {
        assert_null(trp_find(stage->world, nothing[i]));
    }
}

/* A scene as a file would give it, with ids of its own. */
STAGE_TEST(a_scenes_actor_has_an_address_in_another_scene) {
    TrpDraft draft;
    assert_true(trp_draft_start(&draft, stage->registry, NULL, TRP_NOWHERE));
    trp_draft_add(&draft, trp_class(Veteran, stage->world).cls, 0, "boss", TRP_NOWHERE);
    TrpBaked *baked = trp_draft_finish(&draft);
    TrpObject *level = trp_up(TrpObject, trp_scene_instantiate(stage->world, baked));
    trp_baked_release(baked);
    assert_true(trp_start(stage->world, &level, 1));
    assert_non_null(trp_find(trp_clone(level, NULL), "boss/gear"));
    assert_true(trp_attach(trp_cast(TrpActor, trp_find(level, "boss")), stage->scene));
    stage_check_addresses(stage);
    trp_destroy(level);
    stage_check_addresses(stage);
}

STAGE_TEST(null_and_destroyed_objects_read_as_zero) {
    Crate *dead = stage_spawn(stage, Crate, NULL, "dead");
    trp_set_position(dead, trp_vec3(1, 1, 1));
    trp_destroy(dead);
    Crate *gone[] = {NULL, dead};
    for (size_t i = 0; i < TRP_COUNT(gone); i++) {
        Crate *crate = gone[i];
        trp_set_enabled(crate, true);
        trp_set_position(crate, trp_vec3(2, 2, 2));
        assert_false(*trp_name(crate) || trp_enabled(crate) || trp_parent(crate));
        assert_false(trp_find(crate, ".") || trp_component(Part, crate) || trp_clone(crate, NULL));
        assert_false(trp_attach(crate, NULL) || trp_set(crate, "weight", int, 1));
        assert_false(trp_get(crate, trp_ref(Crate, crate)) || trp_timer_once(crate, "ping", 1));
        assert_near(trp_world_position(crate), 0, 0, 0);
    }
    assert_null(trp_spawn(gone[0], trp_class(Crate, gone[0]), NULL));
    assert_false(trp_tag(gone[0], "A").id || trp_class_named(Crate, gone[0], "Crate").cls);
}

STAGE_TEST(a_loop_over_children_visits_each_once_whatever_its_body_does) {
    enum { CHILDREN = 7 };
    for (uint64_t seed = 0, round = 0; round < 400; round++) {
        Crate *parent = stage_spawn(stage, Crate, NULL, ""), *all[CHILDREN];
        bool is_due[CHILDREN];
        for (int i = 0; i < CHILDREN; i++) {
            all[i] = trp_spawn_with(parent, trp_class(Crate, parent), parent,
                                    TRP_VALUE("weight", int, i));
            is_due[i] = true;
        }
        TRP_EACH_CHILD (Crate, child, parent) {
            assert_ptr_equal(memchr(is_due, true, sizeof is_due), &is_due[child->weight]);
            is_due[child->weight] = false;
            for (uint32_t changes = random_below(&seed, 4); changes--;) {
                uint32_t i = random_below(&seed, CHILDREN), choice = random_below(&seed, 4);
                is_due[i] &= choice == 3;
                if (choice == 0) {
                    trp_destroy(all[i]);
                } else if (choice == 3) {
                    trp_clone(all[i], parent);
                } else {
                    trp_attach(all[i], choice == 1 ? parent : NULL);
                }
            }
        }
        assert_null(memchr(is_due, true, sizeof is_due));
        trp_world_flush(stage->world);
    }
}

STAGE_TEST(loops_over_components_and_classes_pass_over_newcomers) {
    Crate *crate = stage_spawn(stage, Crate, NULL, "crate");
    Part *parts[] = {stage_spawn(stage, Part, crate, "a"), stage_spawn(stage, Part, crate, "b"),
                     stage_spawn(stage, Part, crate, "c")};
    int visits = 0;
    TRP_EACH_COMPONENT (Part, part, crate) {
        assert_ptr_equal(part, parts[visits++ % TRP_COUNT(parts)]);
        trp_destroy(parts[2]);
        trp_clone(part, NULL);
        trp_destroy(part);
    }
    assert_int_equal(visits, 2);

    assert_true(trp_spawn_many(crate, trp_class(Crate, crate), NULL, 199, NULL));
    TRP_EACH (Usable, usable, crate) {
        visits++;
        trp_clone(usable, NULL);
        trp_destroy(usable);
    }
    assert_int_equal(visits, 202);
    TRP_EACH (TrpActor, actor, crate) {
        assert_true(trp_is_a(Crate, actor));
        visits++;
    }
    assert_int_equal(visits, 402);
}

STAGE_TEST(the_first_of_a_class_is_a_live_one) {
    assert_null(trp_first(Unit, stage->world));
    Veteran *older = stage_spawn(stage, Veteran, NULL, "older");
    Veteran *younger = stage_spawn(stage, Veteran, NULL, "younger");
    assert_ptr_equal(trp_first(Unit, stage->world), older);
    trp_destroy(older);
    assert_ptr_equal(trp_first(Unit, younger), younger);
}

STAGE_TEST(a_flush_inside_a_loop_is_safe) {
    spawn_row(stage, NULL, 'c');
    TRP_EACH_CHILD (Crate, child, stage->scene) {
        trp_destroy(child);
        trp_world_flush(stage->world);
    }
    assert_int_equal(trp_world_object_count(stage->world), 1);
    spawn_row(stage, NULL, 'c');
    TRP_EACH_CHILD (Crate, child, stage->scene) {
        trp_destroy(stage_object(stage, "b"));
        trp_world_flush(stage->world);
    }
    assert_refused(stage, false, TRP_BAD_CALL);
}

STAGE_TEST(a_loop_over_a_tree_goes_on_after_a_destroy_and_reports_a_move) {
    Crate *root = stage_spawn(stage, Crate, NULL, "root");
    Crate *first = stage_spawn(stage, Crate, root, "a");
    stage_spawn(stage, Crate, first, "a1");
    Crate *second = stage_spawn(stage, Crate, root, "b");
    Crate *third = stage_spawn(stage, Crate, root, "c");
    stage_spawn(stage, Crate, third, "c1");
    stage_spawn(stage, Crate, root, "d");
    TRP_EACH_IN_TREE (object, root) {
        trp_buffer_format(&stage->trace, "%s ", trp_name(object));
        if (object == trp_up(TrpObject, first)) {
            trp_destroy(first);
            trp_destroy(second);
        }
    }
    assert_trace(stage, "root a c c1 d");
    assert_quiet(&stage->probe);

    TRP_EACH_IN_TREE (object, root) {
        trp_buffer_format(&stage->trace, "%s ", trp_name(object));
        if (trp_parent(object) == trp_up(TrpActor, third)) {
            trp_attach(third, NULL);
        }
    }
    assert_trace(stage, "root c c1");
    assert_refused(stage, false, TRP_BAD_CALL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_actor_cannot_go_under_its_grandchild),
        cmocka_unit_test(attaching_makes_the_last_child_even_of_the_same_parent),
        cmocka_unit_test(world_transforms_follow_every_change),
        cmocka_unit_test(scale_over_rotation_shears),
        cmocka_unit_test(addresses_survive_moves_and_are_never_reused),
        cmocka_unit_test(a_scenes_actor_has_an_address_in_another_scene),
        cmocka_unit_test(null_and_destroyed_objects_read_as_zero),
        cmocka_unit_test(a_loop_over_children_visits_each_once_whatever_its_body_does),
        cmocka_unit_test(loops_over_components_and_classes_pass_over_newcomers),
        cmocka_unit_test(the_first_of_a_class_is_a_live_one),
        cmocka_unit_test(a_flush_inside_a_loop_is_safe),
        cmocka_unit_test(a_loop_over_a_tree_goes_on_after_a_destroy_and_reports_a_move),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
