/* Spawning and destroying in bulk give what doing it one by one does. */
#include "stage.h"

static const char camp[] =
    "<prefab name='Camp' extends='Enemy'><set name='target' ref='b'/>"
    "<set name='friends'><item ref='a'/><item ref='.'/></set>"
    "<actor id='a' class='Enemy'><set name='tool' ref='b'/><actor id='b' class='Door'/></actor>"
    "<actor id='c' class='Enemy'><set name='enabled' value='false'/></actor></prefab>";

static TrpBuffer describe_slots(Stage *stage) {
    TrpBuffer text = {0};
    TRP_EACH (TrpObject, object, stage->world) {
        trp_address(object, NULL, &text);
        trp_buffer_format(&text, " %d\n", trp_is_active(object));
    }
    return text;
}

TEST(bulk_calls_agree_with_single_ones) {
    static const char *const classes[] = {"Actor", "Door", "Camp"};
    static Stage stages[2]; /* they would fill most of WebAssembly's stack */
    TrpActorRef refs[2][300];
    TrpActor *parents[2];
    for (int side = 0; side < 2; side++) {
        stage_open(&stages[side], NULL);
        stage_add(&stages[side], camp);
        parents[side] = find_actor(
            stage_load(&stages[side], "<scene><actor id='p' class='Actor'/></scene>"), "p");
    }
    uint64_t seed = 1;
    for (int round = 0; round < 30; round++) {
        uint32_t count = random_below(&seed, 300), doomed = random_below(&seed, count + 1);
        const char *name = classes[round % 3];
        TrpWorld *bulk = stages[0].world, *single = stages[1].world;
        trp_set_enabled(parents[0], round % 4);
        trp_set_enabled(parents[1], round % 4);
        assert_true(trp_spawn_many(bulk, trp_class_named(TrpActor, bulk, name), parents[0], count,
                                   refs[0]));
        trp_destroy_many(bulk, refs[0], doomed);
        trp_destroy_many(bulk, refs[0], doomed);
        for (uint32_t i = 0; i < count; i++) {
            refs[1][i] = trp_ref(
                TrpActor, trp_spawn(single, trp_class_named(TrpActor, single, name), parents[1]));
        }
        for (uint32_t i = 0; i < doomed; i++) {
            trp_destroy(trp_get(single, refs[1][i]));
        }
        trp_world_flush(bulk);
        trp_world_flush(single);
        assert_int_equal(trp_world_hash(bulk), trp_world_hash(single));
        TrpBuffer found = describe_slots(&stages[0]), expected = describe_slots(&stages[1]);
        assert_string_equal(found.data, expected.data);
        trp_buffer_free(&found);
        trp_buffer_free(&expected);
    }
    for (int side = 0; side < 2; side++) {
        assert_quiet(stages[side].probe);
        stage_close(&stages[side]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(bulk_calls_agree_with_single_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
