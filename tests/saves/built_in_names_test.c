/* A game's name wins over a built-in one: in C, in files, in saves and over reloads. */
#include "project/stage.h"

typedef enum LightKind { CANDLE, TORCH } LightKind;
TRP_DEFINE_ENUM(LightKind, TRP_MEMBER(CANDLE, "candle"), TRP_MEMBER(TORCH, "torch"));

TRP_CLASS(ModelLight, TrpActor);
struct ModelLight {
    TRP_EXTENDS(ModelLight, TrpActor);
    LightKind kind;
};
TRP_DEFINE(ModelLight, TRP_PROPERTIES(TRP_PROPERTY_OF(ModelLight, kind, LightKind)));

TRP_CLASS(Target, TrpBoxShape);
struct Target {
    TRP_EXTENDS(Target, TrpBoxShape);
    int points;
};

static int own_sweep_move(Target *self) {
    return self->points;
}

TRP_DEFINE(Target, TRP_PROPERTIES(TRP_PROPERTY(Target, points)),
    TRP_FUNCTION(own_sweep_move, int, sweep_move),
    TRP_FUNCTION(own_sweep_move, int, hit));

TEST(a_class_and_a_type_in_c_win_whichever_is_registered_first) {
    for (int game_first = 0; game_first < 2; game_first++) {
        TrpRegistry *registry = trp_registry_create(NULL);
        assert_true(!game_first || trp_register(ModelLight, registry));
        assert_true(trp_register_built_ins(registry) && trp_register(ModelLight, registry));
        const TrpClass *built_in = trp_class(TrpModelLight, registry).cls;
        assert_ptr_equal(trp_class_find(registry, "ModelLight"),
                         trp_class(ModelLight, registry).cls);
        assert_ptr_equal(trp_class_find(registry, "TrpModelLight"), built_in);
        assert_string_equal(trp_class_name(built_in), "TrpModelLight");
        assert_string_equal(trp_class_name(trp_class_find(registry, "TrpModelCamera")),
                            "ModelCamera");
        assert_ptr_equal(trp_type_named(registry, "LightKind", TRP_ERROR, (TrpLocation){0}),
                         trp_type(LightKind, registry));
        assert_ptr_not_equal(trp_class_property(built_in, "kind")->type,
                             trp_type(LightKind, registry));
        assert_ptr_not_equal(trp_type(TrpModelLightRef, registry),
                             trp_type(ModelLightRef, registry));
        trp_registry_destroy(registry);
    }
}

static const char shape[] =
    "<prefab name='PolygonShape' extends='Target'>"
    "<var name='overlaps' type='string'/><var name='look' type='int' was='outline'/></prefab>";
static const char level[] =
    "<prefab name='Level' extends='Actor'><component id='own' class='PolygonShape'>"
    "<set name='points' value='7'/><set name='overlaps' value='all'/>"
    "<set name='trp_overlaps' value='4'/></component></prefab>";

static void expect_both(TrpWorld *world) {
    Target *own = trp_first(Target, world);
    assert_int_equal(own->points, 8);
    assert_int_equal(own->super.points.count, 3);
    assert_int_equal(own->super.super.overlaps, 4);
    assert_int_equal(trp_read(int, own, "look"), 5);
    assert_string_equal(trp_text(trp_read(TrpString, own, "overlaps")), "all");
    assert_non_null(trp_first(TrpPolygonShape, world));
}

TEST(both_keep_their_values_through_a_save_and_a_reload) {
    Stage stage;
    TrpBuffer save = {0};
    assert_true(stage_open(&stage, NULL) && trp_register(Target, stage.registry) &&
                stage_add(&stage, shape, level));
    TrpScene *scene = trp_scene_create(stage.world, "main");
    TrpActor *root = trp_spawn(scene, trp_class_named(TrpActor, scene, "Level"), NULL);
    const TrpVec2 corners[] = {{0, 0}, {1, 0}, {0, 1}};
    Target *own = trp_component(Target, root);
    own->points++;
    assert_true(trp_set(own, "outline", int, 5) && trp_shape_set_points(own, corners, 3));
    trp_shape_set_points(trp_spawn(root, trp_class(TrpPolygonShape, root), root), corners, 3);
    const TrpClass *cls = trp_class_of(Target, own).cls;
    assert_ptr_equal(trp_class_function(cls, "sweep_move")->owner, trp_class(Target, root).cls);
    assert_ptr_equal(trp_class_function(cls, "trp_sweep_move")->owner,
                     trp_class(TrpShape, root).cls);

    assert_true(trp_world_save_text(stage.world, &save));
    TrpWorld *loaded =
        trp_world_load_source(stage.registry, (TrpSource){"save", trp_buffer_text(&save), 0}, NULL);
    expect_both(loaded);
    trp_world_destroy(loaded);
    assert_true(trp_project_reload_sources(stage.registry,
                                           (TrpSource[]){{"0", shape, 0}, {"1", level, 0}}, 2));
    expect_both(stage.world);
    assert_quiet(stage.probe);
    trp_buffer_free(&save);
    stage_close(&stage);
}

TEST(a_name_comes_back_when_its_prefab_fails_and_those_of_the_first_release_stay_reserved) {
    Stage stage;
    assert_true(stage_open(&stage, NULL));
    assert_false(stage_add(&stage, "<prefab name='TileShape' extends='BoxShape'>"
                                   "<var name='offset' type='int'/></prefab>"));
    assert_reported(stage.probe, TRP_DUPLICATE_NAME);
    probe_clear(stage.probe);
    assert_true(trp_register_collision(stage.registry));
    assert_string_equal(trp_class_name(trp_class(TrpTileShape, stage.registry).cls), "TileShape");
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_class_and_a_type_in_c_win_whichever_is_registered_first),
        cmocka_unit_test(both_keep_their_values_through_a_save_and_a_reload),
        cmocka_unit_test(
            a_name_comes_back_when_its_prefab_fails_and_those_of_the_first_release_stay_reserved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
