/* Spawn and clone list what has to start as they make it. That must agree with the walk of the tree
 * that starts a deferred spawn. */
#include "support/support.h"

#include <troupe/troupe.h>

enum { TREE_SIZE = 60, MOST_CALLS = 4 * TREE_SIZE };

typedef struct Calls {
    int numbers[MOST_CALLS]; /* below zero for on_register */
    size_t count;
} Calls;

static void record(TrpWorld *world, int number) {
    Calls *calls = trp_world_user(world);
    assert_true(calls->count < MOST_CALLS);
    calls->numbers[calls->count++] = number;
}

#define RECORDER(T, Parent) \
    TRP_CLASS(T, Parent); \
    struct T { \
        TRP_EXTENDS(T, Parent); \
        int number; \
    }; \
    static void T##_registered(T *self) { \
        record(trp_world(self), -self->number); \
    } \
    static void T##_begun(T *self) { \
        record(trp_world(self), self->number); \
    } \
    TRP_DEFINE(T, .on_register = T##_registered, .begin_play = T##_begun, \
               TRP_PROPERTIES(TRP_PROPERTY(T, number)))

RECORDER(Host, TrpActor);
RECORDER(Part, TrpComponent);

static Calls take(Calls *calls) {
    Calls taken = *calls;
    *calls = (Calls){0};
    return taken;
}

static void assert_calls(Calls *calls, Calls expected) {
    Calls actual = take(calls);
    assert_int_equal(actual.count, expected.count);
    assert_memory_equal(actual.numbers, expected.numbers, sizeof actual.numbers);
}

static TrpActor *random_tree(TrpWorld *world, uint64_t seed) {
    TrpActor *actors[TREE_SIZE] = {trp_spawn(world, trp_class(TrpActor, world), NULL)};
    uint32_t count = 1;
    for (int number = 1; number < TREE_SIZE; number++) {
        TrpActor *parent = actors[random_below(&seed, count)];
        uint32_t kind = random_below(&seed, 4);
        if (kind == 0) {
            actors[count++] = trp_spawn(world, trp_class(TrpActor, world), parent);
        } else if (kind == 1) {
            Host *host = trp_spawn(world, trp_class(Host, world), parent);
            host->number = number;
            actors[count++] = &host->super;
        } else if (kind == 2) {
            trp_spawn(world, trp_class(Part, world), parent)->number = number;
        } else {
            trp_spawn(world, trp_class(TrpMesh, world), parent);
        }
    }
    return actors[0];
}

static void check_tree(uint64_t seed) {
    Probe probe = {0};
    Calls calls = {0};
    TrpRegistry *registry =
        trp_registry_create(&(TrpRegistryOptions){probe_allocator(&probe), probe_log(&probe)});
    assert_true(trp_register(Host, registry) && trp_register(Part, registry) &&
                trp_register(TrpMesh, registry));
    TrpWorld *world = trp_world_create(registry, &(TrpWorldOptions){.user = &calls});
    trp_scene_create(world, "main");
    TrpActor *model = random_tree(world, seed);
    TrpActorClass prefab = trp_prefab_from(TrpActor, model, "Tree");
    take(&calls);

    assert_true(trp_finish_spawn(trp_spawn_deferred(world, prefab, NULL)));
    Calls one_tree = take(&calls);
    assert_true(one_tree.count > 0);
    assert_non_null(trp_spawn(world, prefab, NULL));
    assert_calls(&calls, one_tree);
    assert_non_null(trp_clone(model, NULL));
    assert_calls(&calls, one_tree);

    TrpActor *holder = trp_spawn_deferred(world, trp_class(TrpActor, world), NULL);
    assert_true(trp_spawn_many(world, prefab, holder, 2, NULL));
    assert_int_equal(calls.count, 0);
    assert_true(trp_finish_spawn(holder));
    Calls two_trees = take(&calls);
    assert_true(trp_spawn_many(world, prefab, NULL, 2, NULL));
    assert_calls(&calls, two_trees);
    assert_quiet(&probe);

    /* A spawn that is refused leaves nothing for the next one to start. */
    assert_null(trp_spawn_with(world, prefab, NULL, TRP_VALUE("missing", float, 1)));
    assert_non_null(trp_spawn(world, prefab, NULL));
    assert_calls(&calls, one_tree);

    /* A component that is a root of the set starts after the actor that was given before it. */
    Host *host = trp_spawn_with(world, trp_class(Host, world), NULL, TRP_VALUE("number", int, 1));
    Part *part = trp_spawn_with(world, trp_class(Part, world), model, TRP_VALUE("number", int, 2));
    take(&calls);
    TrpObject *roots[] = {trp_up(TrpObject, host), trp_up(TrpObject, part)}, *copies[2];
    assert_true(trp_clone_set(roots, 2, NULL, copies));
    assert_calls(&calls, (Calls){{-1, -2, 1, 2}, 4});

    trp_world_destroy(world);
    trp_registry_destroy(registry);
    assert_int_equal(probe.bytes, 0);
}

TEST(every_way_of_making_a_tree_starts_it_in_one_order) {
    for (uint64_t seed = 1; seed <= 50; seed++) {
        check_tree(seed);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_making_a_tree_starts_it_in_one_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
