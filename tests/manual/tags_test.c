/* Runs the samples of tags.md. */
#include "stage.h"

#include "tags/declaring-tags.inc"

TEST(a_container_matches_parents){
#define trp_tags_has(...) assert_true(trp_tags_has(__VA_ARGS__))
#define trp_tags_has_exact(...) assert_false(trp_tags_has_exact(__VA_ARGS__))
#include "tags/gameplay-tags.inc"
#undef trp_tags_has
#undef trp_tags_has_exact
}

TEST(tags_are_declared_and_queried) {
    Stage stage;
    stage_open(&stage);
    stage_copy(&stage, "tags/declaring-tags.xml", "game.tags");
    TrpWorld *world = stage_play(&stage);
    TrpTagDictionary *dictionary = trp_registry_tags(stage.registry);
#include "tags/declaring-tags-2.inc"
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_container_matches_parents),
        cmocka_unit_test(tags_are_declared_and_queried),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
