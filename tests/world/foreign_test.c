/* References, listeners, owners and classes that come from another world or registry. */
#include "stage.h"

#include <troupe/collision.h>
#include <troupe/gameplay.h>
#include <troupe/overlaps.h>

/* The same steps in each world, so that both put the unit in the same slot. */
static Unit *furnish(Stage *stage, TrpWorld **world) {
    *world = trp_world_create(stage->registry, &(TrpWorldOptions){.user = stage});
    trp_scene_create(*world, "main");
    return trp_spawn(*world, trp_class(Unit, *world), NULL);
}

STAGE_TEST(a_reference_reads_null_in_the_worlds_that_follow_its_own) {
    enum { WORLDS = 600 };
    UnitRef refs[WORLDS];
    for (int i = 0; i < WORLDS; i++) {
        TrpWorld *world;
        Unit *unit = furnish(stage, &world);
        refs[i] = trp_ref(Unit, unit);
        assert_ptr_equal(trp_get(world, trp_ref_cast(TrpActor, world, refs[i])), unit);
        assert_int_equal(trp_ref_cast(Usable, world, (UnitRef){0}).handle, 0);
        for (int earlier = 0; earlier < i; earlier++) {
            assert_null(trp_get(world, refs[earlier]));
            assert_null(trp_ref_object(world, trp_ref_cast(Usable, world, refs[earlier])));
        }
        trp_world_destroy(world);
    }
}

STAGE_TEST(no_generation_of_a_slot_answers_to_another_world) {
    TrpWorld *old, *world;
    furnish(stage, &old);
    furnish(stage, &world);
    TrpActorRef stale = trp_ref(TrpActor, trp_spawn(old, trp_class(TrpActor, old), NULL));
    for (int round = 0; round < 70000; round++) {
        TrpActor *actor = trp_spawn(world, trp_class(TrpActor, world), NULL);
        assert_null(trp_get(world, stale));
        trp_destroy(actor);
        assert_null(trp_get(world, stale));
        trp_world_flush(world);
    }
    trp_world_destroy(old);
    trp_world_destroy(world);
}

/* The second registry mostly gets the first one's address. */
TEST(a_reference_reads_null_in_a_later_registry) {
    UnitRef earlier = {0};
    for (int round = 0; round < 4; round++) {
        Stage stage;
        stage_open(&stage);
        Unit *unit = stage_spawn(&stage, Unit, NULL, "unit");
        assert_null(trp_get(stage.world, earlier));
        earlier = trp_ref(Unit, unit);
        stage_close(&stage);
    }
}

static void refuse_a_mix_of_worlds(Stage *stage, Stage *other) {
    TrpWorld *world = stage->world;
    assert_true(trp_register_gameplay(stage->registry) && trp_register_gameplay(other->registry));
    Crate *crate = stage_spawn(stage, Crate, NULL, "crate");
    Unit *unit = stage_spawn(stage, Unit, NULL, "unit");
    TrpController *controller = stage_spawn(stage, TrpController, NULL, "controller");
    Crate *alien = stage_spawn(other, Crate, NULL, "crate");
    TrpPawn *pawn = stage_spawn(other, TrpPawn, NULL, "pawn");
    assert_true(trp_bind(Rang, &alien->on_rang, stage_spawn(other, Unit, NULL, "unit"), "ping"));
    uint64_t ours = trp_world_hash(world), theirs = trp_world_hash(other->world);

    assert_refused(stage, trp_bind(Rang, &alien->on_rang, unit, "ping"), TRP_BAD_CALL);
    assert_refused(stage, trp_bind(Rang, &(Rang){0}, unit, "ping"), TRP_BAD_CALL);
    assert_refused(stage, (trp_unbind(Rang, &alien->on_rang, unit, "ping"), 0), TRP_BAD_CALL);
    assert_refused(stage, (trp_broadcast(Rang, world, &alien->on_rang, 1, crate->target), 0),
                   TRP_BAD_CALL);
    assert_refused(stage, trp_string_set(crate, &alien->label, "mine"), TRP_BAD_CALL);
    assert_refused(stage, trp_array_resize(crate, &alien->links, 1), TRP_BAD_CALL);
    assert_refused(stage, trp_attach(crate, alien), TRP_BAD_CALL);
    assert_refused(stage, trp_attach_in_place(crate, alien), TRP_BAD_CALL);
    assert_refused(stage, trp_spawn(world, trp_class(Crate, world), alien), TRP_BAD_CALL);
    assert_refused(stage, trp_spawn(world, trp_class(Part, world), alien), TRP_BAD_CALL);
    assert_refused(stage, trp_spawn_many(world, trp_class(Crate, world), alien, 2, NULL),
                   TRP_BAD_CALL);
    assert_refused(stage, trp_clone(crate, alien), TRP_BAD_CALL);
    TrpObject *roots[] = {trp_up(TrpObject, crate), trp_up(TrpObject, alien)}, *copies[2];
    assert_refused(stage, trp_clone_set(roots, 2, NULL, copies), TRP_BAD_CALL);
    assert_refused(stage, trp_scene_next(world, other->scene), TRP_BAD_CALL);
    assert_refused(stage, trp_contact_begin(crate, alien), TRP_BAD_CALL);
    assert_refused(stage, (trp_possess(controller, pawn), 0), TRP_BAD_CALL);
    assert_refused(stage, trp_listen_to_actor(alien, unit, "ping", 0), TRP_BAD_CALL);
    assert_refused(stage, (trp_stop_listening_to_actor(alien, unit, "ping"), 0), TRP_BAD_CALL);
    assert_refused(stage, (trp_contact_end(crate, alien), 0), TRP_BAD_CALL);
    assert_false(trp_overlapping(crate, alien));
    TrpActorRef ref = trp_ref(TrpActor, alien);
    trp_destroy_many(world, &ref, 1);
    assert_true(trp_set(crate, "target", TrpActorRef, ref));
    assert_int_equal(crate->target.handle, 0);

    assert_int_equal(trp_world_hash(world), ours);
    assert_int_equal(trp_world_hash(other->world), theirs);
}

STAGE_TEST(objects_of_two_worlds_do_not_mix) {
    Stage other = {.registry = stage->registry};
    other.world = trp_world_create(stage->registry, &(TrpWorldOptions){.user = &other});
    other.scene = trp_scene_create(other.world, "other");
    refuse_a_mix_of_worlds(stage, &other);
    trp_world_destroy(other.world);
    trp_buffer_free(&other.trace);
}

STAGE_TEST(objects_and_classes_of_two_registries_do_not_mix) {
    Stage other;
    stage_open(&other);
    refuse_a_mix_of_worlds(stage, &other);
    TrpWorld *world = stage->world;
    Veteran *veteran = stage_spawn(stage, Veteran, NULL, "veteran");
    CrateClass crates = trp_class(Crate, other.world);
    PartClass parts = trp_class(Part, other.world);
    assert_refused(stage, trp_spawn(world, crates, NULL), TRP_NOT_SPAWNABLE);
    assert_refused(stage, trp_component_of_class(veteran, parts), TRP_BAD_CALL);
    assert_refused(stage, trp_class_next(stage->registry, crates.cls, NULL), TRP_BAD_CALL);
    assert_refused(stage, trp_request_component(world, trp_class(Crate, world), parts),
                   TRP_BAD_CALL);
    assert_refused(stage, trp_listen_to_class(crates, veteran, "ping", 0), TRP_BAD_CALL);
    assert_refused(stage, trp_add_extension_handler(crates, veteran, "ping"), TRP_BAD_CALL);
    assert_refused(stage,
                   trp_add_tag(veteran, trp_tag_declare(trp_registry_tags(other.registry), "Alien",
                                                        NULL, (TrpLocation){0})),
                   TRP_BAD_TAG);
    int visits = 0;
    TRP_EACH_OF (crates, crate, world) {
        visits++;
    }
    assert_refused(stage, visits, TRP_BAD_CALL);
    assert_false(trp_class_is_a(crates.cls, trp_class(Usable, world).cls));
    stage_close(&other);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reference_reads_null_in_the_worlds_that_follow_its_own),
        cmocka_unit_test(no_generation_of_a_slot_answers_to_another_world),
        cmocka_unit_test(a_reference_reads_null_in_a_later_registry),
        cmocka_unit_test(objects_of_two_worlds_do_not_mix),
        cmocka_unit_test(objects_and_classes_of_two_registries_do_not_mix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
