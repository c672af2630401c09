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
    TrpActorRef stale = {0};
    furnish(stage, &old);
    furnish(stage, &world);
    stale = trp_ref(TrpActor, trp_spawn(old, trp_class(TrpActor, old), NULL));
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reference_reads_null_in_the_worlds_that_follow_its_own),
        cmocka_unit_test(no_generation_of_a_slot_answers_to_another_world),
        cmocka_unit_test(a_reference_reads_null_in_a_later_registry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
