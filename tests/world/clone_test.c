/* Cloning trees, and spawning prefabs that were made of them. Both must copy alike. */
#include "stage.h"

#include <stdio.h>

static void aim(Crate *crate, TrpActor *at) {
    TrpActorRef ref = trp_ref(TrpActor, at);
    crate->target = crate->pair[1] = crate->link.target = ref;
    crate->handle = trp_as(Usable, at);
    trp_array_push(crate, &crate->links, {.target = ref, .label = TRP_STRING("link"), .cache = 4});
    trp_array_push(crate, &crate->links.items[0].more, ref);
    assert_true(trp_bind(Rang, &crate->on_rang, at, "hear"));
}

static void assert_aims(const Crate *crate, const void *at) {
    const TrpActorRef refs[] = {crate->target, crate->pair[1], crate->link.target,
                                crate->links.items[0].target, crate->links.items[0].more.items[0]};
    for (size_t i = 0; i < TRP_COUNT(refs); i++) {
        assert_ptr_equal(trp_get(crate, refs[i]), at);
    }
    assert_null(trp_get(crate, crate->handle));
    assert_ptr_equal(trp_ref_object(crate, crate->handle), at);
    assert_ptr_equal(trp_get(crate, crate->on_rang.items[0].listener), at);
}

static Crate *by_cloning(Crate *crate) {
    return trp_clone(crate, NULL);
}

static Crate *by_prefab(Crate *crate) {
    char name[32];
    snprintf(name, sizeof name, "Copy%zu", trp_world_object_count(trp_world(crate)));
    return trp_spawn(crate, trp_prefab_from(Crate, crate, name), NULL);
}

static Crate *(*const copiers[])(Crate *) = {by_cloning, by_prefab};

static TrpActor *first_child(const void *actor) {
    TRP_EACH_CHILD (TrpActor, child, (const TrpActor *)actor) {
        return child;
    }
    return NULL;
}

STAGE_TEST(references_into_the_copy_are_rebound_and_others_kept) {
    Crate *turret = stage_spawn(stage, Crate, NULL, "turret");
    Crate *watcher = stage_spawn(stage, Crate, NULL, "watcher");
    TrpActor *barrel = trp_up(TrpActor, stage_spawn(stage, Unit, turret, "barrel"));
    TrpActor *player = trp_up(TrpActor, stage_spawn(stage, Unit, NULL, "player"));
    aim(turret, barrel);
    aim(watcher, player);
    for (size_t i = 0; i < TRP_COUNT(copiers); i++) {
        Crate *copy = copiers[i](turret);
        assert_true(first_child(copy) && first_child(copy) != barrel);
        assert_aims(copy, first_child(copy));
        assert_aims(copiers[i](watcher), player);
        assert_aims(turret, barrel);
    }

    TrpWorld *other = trp_world_create(stage->registry, NULL);
    Crate *abroad =
        trp_spawn(other, trp_prefab_from(Crate, watcher, "Abroad"), trp_scene_create(other, ""));
    assert_int_equal(abroad->target.handle | abroad->links.items[0].target.handle, 0);
    trp_world_destroy(other);
}

STAGE_TEST(a_set_is_rebound_together) {
    Crate *lever = stage_spawn(stage, Crate, NULL, "lever");
    Unit *gate = stage_spawn(stage, Unit, NULL, "gate");
    Unit *bolt = stage_spawn(stage, Unit, gate, "bolt");
    aim(lever, trp_up(TrpActor, gate));
    TrpObject *roots[] = {trp_up(TrpObject, bolt), trp_up(TrpObject, lever),
                          trp_up(TrpObject, gate), trp_up(TrpObject, lever)};
    TrpObject *copies[TRP_COUNT(roots)];
    stage_forget(stage);
    assert_true(trp_clone_set(roots, TRP_COUNT(roots), NULL, copies));
    assert_trace(stage, "gate.register bolt.register gate.begin bolt.begin");
    assert_aims(trp_cast(Crate, copies[1]), copies[2]);
    assert_ptr_equal(trp_parent(copies[0]), copies[2]);
    assert_ptr_equal(copies[1], copies[3]);
    assert_int_equal(trp_world_object_count(stage->world), 7);
    assert_aims(trp_clone(lever, NULL), gate);
}

STAGE_TEST(all_is_copied_but_what_is_transient_or_unreflected) {
    TrpTag tag = trp_tag_declare(trp_registry_tags(stage->registry), "A.B", NULL, (TrpLocation){0});
    Crate *crate = stage_spawn(stage, Crate, NULL, "crate");
    Veteran *guard = stage_spawn(stage, Veteran, crate, "guard");
    aim(crate, trp_up(TrpActor, guard));
    trp_string_set(crate, &crate->label, "fragile");
    trp_add_tag(crate, tag);
    trp_set_position(guard, trp_vec3(1, 2, 3));
    trp_set_enabled(guard, false);
    crate->weight = crate->scratch = crate->unreflected = crate->link.cache = 1;
    for (size_t i = 0; i < TRP_COUNT(copiers); i++) {
        Crate *copy = copiers[i](crate);
        Veteran *its_guard = trp_cast(Veteran, first_child(copy));
        assert_string_equal(trp_name(its_guard), "guard");
        assert_string_equal(trp_text(copy->label), "fragile");
        assert_string_equal(trp_text(copy->links.items[0].label), "link");
        assert_true(trp_has_tag(copy, trp_tag(copy, "A")) && trp_position(its_guard).y == 2);
        assert_ptr_equal(trp_parent(trp_get(copy, its_guard->gear)), its_guard);
        assert_false(trp_enabled(its_guard) || trp_is_active(trp_get(copy, its_guard->gear)));
        assert_true(copy->weight == 1 && copy->scratch == 7 && copy->unreflected == 9);
        assert_true(copy->link.cache == 0 && copy->links.items[0].cache == 0);
    }
}

STAGE_TEST(no_instance_can_change_the_prefab) {
    Crate *model = stage_spawn(stage, Crate, NULL, "chest");
    stage_spawn(stage, Unit, model, "guard");
    trp_array_resize(model, &model->links, 2);
    trp_string_set(model, &model->links.items[0].label, "gold");
    CrateClass chest = trp_prefab_from(Crate, model, "Chest");
    trp_destroy(model);
    stage_forget(stage);
    trp_world_tick(stage->world, 1);
    assert_trace(stage, "");
    assert_null(trp_scene_of(trp_defaults(chest)));

    Crate *first = trp_spawn(stage->world, chest, NULL), *second = trp_spawn(first, chest, NULL);
    trp_string_set(first, &first->links.items[0].label, "lead");
    trp_array_push(first, &first->links, first->links.items[0]);
    trp_destroy(first);
    trp_world_flush(stage->world);
    const Crate *others[] = {second, trp_spawn(second, chest, NULL), trp_defaults(chest)};
    for (size_t i = 0; i < TRP_COUNT(others); i++) {
        assert_int_equal(others[i]->links.count, 2);
        assert_string_equal(trp_text(others[i]->links.items[0].label), "gold");
    }
}

STAGE_TEST(a_prefab_of_an_edited_instance_keeps_the_edits) {
    Crate *model = stage_spawn(stage, Crate, NULL, "cart");
    stage_spawn(stage, Veteran, model, "driver");
    stage_spawn(stage, Unit, model, "horse");
    stage_spawn(stage, Unit, model, "dog");
    CrateClass cart = trp_prefab_from(Crate, model, "Cart");
    trp_destroy(model);
    Crate *edited = trp_spawn(stage->world, cart, NULL);
    trp_attach(stage_actor(stage, "driver"), stage_actor(stage, "horse"));
    trp_attach(stage_actor(stage, "dog"), NULL);
    trp_set_name(trp_spawn(edited, cart, edited), "trailer");
    CrateClass convoy = trp_prefab_from(Crate, edited, "Convoy");
    assert_true(trp_class_is_a(convoy.cls, cart.cls) && trp_class_is_prefab(convoy.cls));
    assert_refused(stage, trp_prefab_from(Crate, edited, "Cart").cls, TRP_DUPLICATE_NAME);

    Crate *spawned = trp_spawn(edited, convoy, NULL);
    stage_forget(stage);
    TRP_EACH_IN_TREE (object, spawned) {
        trp_buffer_format(&stage->trace, "%s>%s ", trp_name(trp_parent(object)), trp_name(object));
    }
    assert_trace(stage, "scene>cart cart>horse horse>driver driver> cart>trailer trailer>driver "
                        "driver> trailer>horse trailer>dog");
    stage_check_addresses(stage);
}

STAGE_TEST(a_dead_reference_never_finds_a_new_object) {
    Crate *crate = stage_spawn(stage, Crate, NULL, "crate");
    CrateRef ref = trp_ref(Crate, crate);
    crate->weight = 5;
    trp_destroy(crate);
    assert_ptr_not_equal(stage_spawn(stage, Crate, NULL, "same frame"), crate);
    assert_true(crate->weight == 5 && !trp_cast(TrpObject, crate) && !trp_ref(Crate, crate).handle);
    trp_world_flush(stage->world);
    assert_ptr_equal(stage_spawn(stage, Crate, NULL, "next frame"), crate);
    assert_null(trp_get(crate, ref));
    assert_null(trp_get(crate, trp_ref_cast(Usable, crate, ref)));
    assert_null(trp_ref_object(crate, ref));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(references_into_the_copy_are_rebound_and_others_kept),
        cmocka_unit_test(a_set_is_rebound_together),
        cmocka_unit_test(all_is_copied_but_what_is_transient_or_unreflected),
        cmocka_unit_test(no_instance_can_change_the_prefab),
        cmocka_unit_test(a_prefab_of_an_edited_instance_keeps_the_edits),
        cmocka_unit_test(a_dead_reference_never_finds_a_new_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
