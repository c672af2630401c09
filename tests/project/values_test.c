/* Values in files: quaternions that are not set, and NaN. */
#include "stage.h"

typedef struct Joint {
    int id;
    TrpQuat turn;
    TrpQuat limits[2];
} Joint;
TRP_DEFINE_STRUCT(Joint, TRP_PROPERTY(Joint, id), TRP_PROPERTY(Joint, turn), TRP_FIXED_ARRAY_OF(Joint, limits, TrpQuat));

typedef TRP_ARRAY(Joint) Joints;

static Joints *chain_of(TrpActor *rig) {
    return trp_property_at(rig, trp_class_property(trp_class_of(TrpActor, rig).cls, "chain"));
}

static void assert_unturned(Joint joint) {
    const TrpQuat identity = {0, 0, 0, 1};
    assert_memory_equal(&joint.turn, &identity, sizeof identity);
    assert_memory_equal(&joint.limits[1], &identity, sizeof identity);
}

TEST(a_quaternion_in_a_struct_starts_as_no_rotation_and_is_written_as_it_is) {
    Stage stage;
    stage_open(&stage, NULL);
    assert_true(trp_register(Joint, stage.registry));
    assert_true(stage_add(
        &stage,
        "<prefab name='Rig'><var name='hip' type='Joint'/>"
        "<var name='knee' type='Joint'/><set name='knee.limits'><item value='0 1 0 0'/></set>"
        "<var name='chain' type='Joint[]'><item><set name='id' value='7'/></item></var></prefab>"));
    TrpScene *scene = stage_load(&stage, "<scene><actor id='rig' class='Rig'/></scene>");
    TrpActor *rig = find_actor(scene, "rig");
    assert_unturned(trp_read(Joint, rig, "hip"));
    assert_unturned(trp_read(Joint, rig, "knee"));
    assert_unturned(chain_of(rig)->items[0]);

    assert_true(trp_array_resize(rig, chain_of(rig), 2));
    TrpActor *again = find_actor(stage_load(&stage, stage_write(&stage, scene)), "rig");
    assert_int_equal(chain_of(again)->count, 2);
    assert_memory_equal(chain_of(again)->items, chain_of(rig)->items, 2 * sizeof(Joint));
    stage_close(&stage);
}

TEST(a_file_is_told_of_nan_at_a_bound) {
    Stage stage;
    stage_open(&stage, NULL);
    assert_false(
        stage_add(&stage, "<prefab name='A'><var name='a' type='float' min='nan'/></prefab>"));
    assert_int_equal(stage.probe->errors, 1);
    probe_clear(stage.probe);
    assert_true(
        stage_add(&stage, "<prefab name='B'><var name='b' type='float' min='0'/></prefab>"));
    stage_load(&stage,
               "<scene><actor id='b' class='B'>\n<set name='b' value='nan'/></actor></scene>");
    assert_reported_at(&stage, TRP_BAD_VALUE, 2);
    probe_clear(stage.probe);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quaternion_in_a_struct_starts_as_no_rotation_and_is_written_as_it_is),
        cmocka_unit_test(a_file_is_told_of_nan_at_a_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
