/* Runs the samples of tags.md and input.md, and the one in nodes.md that finds by a tag. */
#include "stage.h"

#include "tags/declaring-tags.inc"

TEST(a_container_matches_parents){
#define trp_tags_has(...) assert_true(trp_tags_has(__VA_ARGS__))
#define trp_tags_has_exact(...) assert_false(trp_tags_has_exact(__VA_ARGS__))
#include "tags/tags-without-a-world.inc"
#undef trp_tags_has
#undef trp_tags_has_exact
}

TEST(tags_are_declared_and_queried) {
    Stage stage;
    stage_open(&stage);
    stage_copy(&stage, "tags/declaring-tags.xml", "game.tags");
    TrpWorld *world = stage_play(&stage);
    TrpTagDictionary *dictionary = trp_registry_tags(stage.registry);
#include "tags/tags-without-a-world-2.inc"
    TrpTag enemy = trp_tag(world, "Status"), dead = trp_tag(world, "Status.Burning");
    TrpActor *actor = trp_spawn(world, trp_class(TrpActor, world), NULL);
    trp_add_tag(actor, alive);
    TrpTags tags = *trp_actor_tags(actor);
#include "tags/queries.inc"
    assert_true(target);
    trp_add_tag(actor, trp_tag_find(dictionary, "OnFire"));
    assert_true(trp_has_tag(actor, dead));
    stage_close(&stage);
}

TEST(a_tag_lasts_until_its_last_pop) {
    Stage stage;
    stage_open(&stage);
    stage_copy(&stage, "tags/declaring-tags.xml", "game.tags");
    stage_copy(&stage, "tags/counting-and-hearing-of-changes.xml", "Sleeper.prefab");
    TrpWorld *world = stage_play(&stage);
    TrpActor *goblin = trp_spawn(world, trp_class_named(TrpActor, world, "Sleeper"), NULL);
    TrpTag stunned = trp_tag(world, "Status.Burning");
#include "tags/gameplay-tags.inc"
    assert_true(is_burning && is_afflicted && !trp_has_tag(goblin, stunned));
#include "tags/counting-and-hearing-of-changes.inc"
    assert_true(still && trp_read(bool, goblin, "asleep"));
    trp_pop_tag(goblin, stunned);
    assert_false(trp_read(bool, goblin, "asleep"));
    stage_close(&stage);
}

TRP_CLASS(Legs, TrpComponent);
struct Legs {
    TRP_EXTENDS(Legs, TrpComponent);
    TrpVec3 way;
};

#include "input/hearing-it.inc"
#include "input/input.inc"

TEST(actions_reach_a_graph_and_a_binding) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register(Legs, stage.registry));
    stage_copy(&stage, "input/hearing-it.xml", "Jumper.prefab");
    stage_copy(&stage, "input/keys-for-the-editor.xml", "troupe.xml");
    scratch_write(&stage.scratch, "game.tags",
                  "<tags><tag name='Input.Move'/><tag name='Input.Jump'/></tags>");
    scratch_write(
        &stage.scratch, "main.scene",
        "<scene><actor id='hero' class='Jumper'><component id='legs' class='Legs'/>"
        "<component id='base' class='PawnExtension'><set name='pawn_data' value='PawnData'/>"
        "</component></actor><actor id='player' class='PlayerController'>"
        "<set name='pawn' ref='hero'/></actor></scene>");
    TrpWorld *world = stage_play(&stage);
    const TrpPawn *hero = trp_player_pawn(world, 0);
    send_input(world, (TrpVec2){0, 2}, false);
    assert_true(trp_component(Legs, hero)->way.z == 2 && trp_position(hero).y == 0);
    send_input(world, (TrpVec2){0, 0}, true);
    assert_true(trp_component(Legs, hero)->way.z == 0 && trp_position(hero).y == 1);
    stage_close(&stage);
}

TEST(the_turret_faces_the_nearest_enemy) {
    Stage stage;
    stage_open(&stage);
    stage_copy(&stage, "nodes/arrays.xml", "Turret.prefab");
    scratch_write(&stage.scratch, "game.tags", "<tags><tag name='Enemy'/></tags>");
    TrpWorld *world = stage_play(&stage);
    const TrpVec3 places[] = {{0, 0, 9}, {2, 0, 0}, {-5, 0, 0}};
    for (size_t i = 0; i < TRP_COUNT(places); i++) {
        TrpActor *enemy = trp_spawn(world, trp_class(TrpActor, world), NULL);
        trp_set_position(enemy, places[i]);
        trp_add_tag(enemy, trp_tag(world, "Enemy"));
    }
    TrpActor *turret = trp_spawn(world, trp_class_named(TrpActor, world, "Turret"), NULL);
    trp_world_tick(world, 0.1f);
    assert_float_equal(trp_world_transform(turret).z.x, -1, 1e-5);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_container_matches_parents),
        cmocka_unit_test(tags_are_declared_and_queried),
        cmocka_unit_test(a_tag_lasts_until_its_last_pop),
        cmocka_unit_test(actions_reach_a_graph_and_a_binding),
        cmocka_unit_test(the_turret_faces_the_nearest_enemy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
