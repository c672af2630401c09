/* A large bake drops the prefabs inside it, whose objects still need their default objects. */
#include "support/support.h"

#include <pthread.h>
#include <stdio.h>
#include <troupe/troupe.h>

enum { LINKS = 300, CLONES = 200 };

TRP_CLASS(Ring, TrpActor);
struct Ring {
    TRP_EXTENDS(Ring, TrpActor);
    TRP_ARRAY(int) marks;
};

static void ring_defaults(Ring *self) {
    trp_array_push(self, &self->marks, 7);
}

TRP_DEFINE(Ring,
    .defaults = ring_defaults,
    TRP_PROPERTIES(TRP_ARRAY_OF(Ring, marks, int, .transient = true)));

/* Link0 is a ring, and each later link is a ring that holds the one before. */
static void add_chain(TrpRegistry *registry) {
    static char paths[LINKS][32], texts[LINKS][128];
    static TrpSource sources[LINKS];
    for (int i = 0; i < LINKS; i++) {
        snprintf(paths[i], sizeof paths[i], "Link%d.prefab", i);
        snprintf(texts[i], sizeof texts[i],
                 i ? "<prefab name='Link%d' extends='Ring'><actor id='in' class='Link%d'/></prefab>"
                   : "<prefab name='Link%d' extends='Ring'/>",
                 i, i - 1);
        sources[i] = (TrpSource){paths[i], texts[i], 0};
    }
    assert_true(trp_register(Ring, registry) && trp_project_add(registry, sources, LINKS));
}

static void *clone_often(void *ring) {
    bool right = true;
    for (int i = 0; i < CLONES; i++) {
        Ring *copy = trp_clone((Ring *)ring, NULL);
        right &= copy && copy->marks.count == 1 && copy->marks.items[0] == 7;
        trp_destroy(copy);
    }
    return right ? ring : NULL;
}

TEST(parts_are_cloned_while_their_prefabs_are_baked_again) {
    TrpRegistry *registry = trp_registry_create(NULL);
    add_chain(registry);
    TrpWorld *world = trp_world_create(registry, NULL);
    trp_scene_create(world, "chain");
    assert_non_null(trp_spawn(world, trp_class_named(Ring, world, "Link299"), NULL));
    RingClass spare = trp_class_named(Ring, world, "Link40");
    Ring *part = NULL;
    TRP_EACH (Ring, ring, world) {
        part = trp_class_of(Ring, ring).cls == spare.cls ? ring : part;
    }
    assert_non_null(clone_often(part));

    pthread_t thread;
    void *outcome = NULL;
    assert_int_equal(pthread_create(&thread, NULL, clone_often, part), 0);
    const Ring *defaults = trp_defaults(spare);
    pthread_join(thread, &outcome);
    assert_non_null(outcome);
    assert_int_equal(defaults->marks.items[0], 7);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_are_cloned_while_their_prefabs_are_baked_again)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
