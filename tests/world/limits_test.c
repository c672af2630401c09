/* The world at its limits: depth, breadth, spent slots and too little memory. */
#include "stage.h"
#include "world/internal.h"

#ifndef _WIN32
#include <pthread.h>
#endif

static void *use_the_deepest_tree(void *user) {
    Stage *stage = user;
    Unit *top = stage_spawn(stage, Unit, NULL, "top"), *tip = top;
    for (int depth = 1; depth < TRP_MAX_HIERARCHY_DEPTH; depth++) {
        tip = trp_spawn_with(tip, trp_class(Unit, tip), tip,
                             TRP_VALUE("position", TrpVec3, {1, 0, 0}));
    }
    assert_refused(stage, trp_spawn(tip, trp_class(Unit, tip), tip), TRP_LIMIT_EXCEEDED);
    assert_true(trp_world_position(tip).x == TRP_MAX_HIERARCHY_DEPTH - 1);
    UnitClass chain = trp_prefab_from(Unit, top, "Chain");
    Unit *copy = trp_clone(top, NULL);
    assert_non_null(trp_spawn(top, chain, NULL));
    assert_refused(stage, trp_spawn(top, chain, top), TRP_LIMIT_EXCEEDED);
    assert_refused(stage, trp_clone(copy, top), TRP_LIMIT_EXCEEDED);
    assert_refused(stage, trp_attach(copy, top), TRP_LIMIT_EXCEEDED);
    assert_refused(stage, trp_attach(top, tip), TRP_CYCLE);
    trp_set_enabled(top, false);
    assert_true(!trp_is_active(tip) && trp_world_hash(stage->world));
    trp_destroy(top);
    assert_int_equal(trp_world_object_count(stage->world), 1 + 2 * TRP_MAX_HIERARCHY_DEPTH);
    return NULL;
}

STAGE_TEST(the_deepest_tree_needs_no_more_than_a_64_kb_stack) {
#if defined(_WIN32) || defined(__EMSCRIPTEN__)
    use_the_deepest_tree(stage); /* under Emscripten, every test has that stack */
#else
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    if (pthread_attr_setstacksize(&attributes, 64 << 10) != 0) {
        skip(); /* the system's smallest stack is larger */
    }
    assert_int_equal(pthread_create(&thread, &attributes, use_the_deepest_tree, stage), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
#endif
}

/* Any step that was quadratic would take minutes. */
STAGE_TEST(a_hundred_thousand_siblings) {
    enum { SIBLINGS = 100000 };
    Crate *from = stage_spawn(stage, Crate, NULL, ""), *to = stage_spawn(stage, Crate, NULL, "");
    assert_true(trp_spawn_many(from, trp_class(TrpActor, from), from, SIBLINGS, NULL));
    TRP_EACH_CHILD (TrpActor, child, from) {
        trp_attach(child, to);
    }
    assert_non_null(trp_spawn(to, trp_prefab_from(Crate, to, "Crowd"), NULL));
    Crate *copy = trp_clone(to, NULL);
    TRP_EACH_CHILD (TrpActor, child, copy) {
        trp_destroy(child);
    }
    assert_int_equal(trp_world_object_count(stage->world), 5 + 2 * SIBLINGS);
    stage_check_addresses(stage);
    assert_refused(stage, trp_spawn_many(to, trp_class(Crate, to), NULL, TRP_MAX_OBJECTS, NULL),
                   TRP_LIMIT_EXCEEDED);
}

/* Here too a quadratic step would take minutes. */
STAGE_TEST(two_hundred_thousand_components_come_and_go_in_any_order) {
    enum { PARTS = 200000 };
    static Part *parts[2 * PARTS];
    Crate *crate = stage_spawn(stage, Crate, NULL, "");
    uint64_t seed = 1;
    for (uint32_t i = 0; i < TRP_COUNT(parts); i++) {
        parts[i] = trp_spawn(crate, trp_class(Part, crate), crate);
        uint32_t doomed = i % 4 ? random_below(&seed, i) : i;
        if (i >= PARTS) {
            trp_destroy(parts[doomed]);
            parts[doomed] = NULL;
        }
        if (i % 1000 == 0) {
            trp_world_flush(stage->world);
            stage_forget(stage);
        }
    }
    Part **expected = parts;
    TRP_EACH_COMPONENT (Part, part, crate) {
        while (!*expected) {
            expected++;
        }
        assert_ptr_equal(part, *expected);
        *expected = NULL;
    }
    for (size_t i = 0; i < TRP_COUNT(parts); i++) {
        assert_null(parts[i]);
    }
}

/* Were spent slots passed over, an old world would tick in another order than its restored save. */
STAGE_TEST(slots_outlast_their_generations) {
    enum { TREES = 3, ROUNDS = 3 * (TRP_GENERATION_MASK / TRP_GENERATION_ONE) };
    TrpWorld *world = stage->world;
    TrpActorClass cls = trp_class(TrpActor, world);
    TrpActor *slots[TREES] = {0};
    TrpActorRef oldest[TREES] = {{0}}, refs[TREES];
    for (uint32_t round = 0; round < ROUNDS; round++) {
        /* The last slot ages more slowly, so the three are not always of one page number. */
        uint32_t count = round % 3 == 1 ? TREES - 1 : TREES, found = 0;
        assert_true(trp_spawn_many(world, cls, NULL, count, refs));
        TRP_EACH_CHILD (TrpActor, actor, stage->scene) {
            if (!round) {
                slots[found] = actor;
                oldest[found] = refs[found];
            }
            if (actor != slots[found] || actor != trp_get(world, refs[found]) ||
                (round && trp_get(world, oldest[found]))) {
                fail_msg("slot %u went wrong in round %u", found, round);
            }
            trp_destroy(actor);
            found++;
        }
        assert_int_equal(found, count);
        trp_world_flush(world);
    }
}

/* Touches everything that takes memory. Gives false at the first failure. */
static bool use_everything(TrpWorld *world) {
    TrpScene *scene = trp_scene_create(world, "scene");
    Crate *crate = scene ? trp_spawn_with(world, trp_class(Crate, world), scene,
                                          TRP_VALUE("label", TrpString, TRP_STRING("a label")))
                         : NULL;
    Veteran *guard = crate ? trp_spawn(world, trp_class(Veteran, world), crate) : NULL;
    /* Large enough that each copy needs a chunk of its own, which can then be made to fail. */
    if (!guard || !trp_array_resize(crate, &crate->links, 3000) ||
        !trp_array_push(crate, &crate->links, {.label = TRP_STRING("link")}) ||
        !trp_bind(Rang, &crate->on_rang, guard, "hear") || !trp_timer_once(guard, "ping", 5) ||
        !trp_set_name(guard, "guard") || !trp_world_hash(world)) {
        return false;
    }
    CrateClass prefab = trp_prefab_from(Crate, crate, "Guarded");
    size_t before = trp_world_object_count(world);
    TrpObject *set[] = {trp_up(TrpObject, crate), trp_up(TrpObject, guard)}, *copies[2];
    if (!prefab.cls || !trp_spawn_many(world, prefab, scene, 5, NULL)) {
        assert_int_equal(trp_world_object_count(world), before);
        return false;
    }
    bool done = trp_clone_set(set, 2, NULL, copies);
    assert_int_equal(trp_world_object_count(world), before + (done ? 18 : 15));
    if (!done || !trp_clone(scene, NULL)) {
        return false;
    }
    trp_world_tick(world, 1);
    while ((scene = trp_scene_next(world, NULL)) != NULL) {
        trp_destroy(scene);
    }
    trp_world_flush(world);
    return true;
}

static bool live_and_end(Probe *probe) {
    TrpRegistry *registry =
        trp_registry_create(&(TrpRegistryOptions){probe_allocator(probe), probe_log(probe)});
    TrpWorld *world = stage_register(registry) ? trp_world_create(registry, NULL) : NULL;
    TrpSnapshot *snapshot = world ? trp_snapshot_create(world) : NULL;
    bool done = snapshot && use_everything(world) && trp_snapshot_retake(snapshot);
    assert_true(!snapshot || trp_snapshot_restore(snapshot));
    trp_snapshot_destroy(snapshot);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    return done;
}

TEST(each_allocation_can_fail) {
    fail_each_allocation(live_and_end);
}

static void churn(Stage *stage) {
    TrpScene *scene = trp_scene_create(stage->world, "level");
    for (int i = 0; i < 30; i++) {
        Crate *crate = stage_spawn(stage, Crate, scene, "crate");
        Veteran *guard = stage_spawn(stage, Veteran, crate, "guard");
        trp_array_push(crate, &crate->links, {.label = TRP_STRING("link")});
        trp_array_resize(crate, &crate->links.items[0].more, 40);
        trp_set(crate, "link.label", TrpString, TRP_STRING("label"));
        trp_add_tag(crate, trp_tag(crate, "A"));
        trp_timer_repeat(guard, "ping", 1);
        trp_bind(Rang, &crate->on_rang, guard, "hear");
        Crate *copy = trp_clone(crate, NULL);
        trp_array_remove(copy, &copy->links, 0);
    }
    trp_clone(scene, NULL);
    stage_check_addresses(stage);
    trp_destroy(trp_scene_next(stage->world, scene));
    trp_destroy(scene);
    trp_world_tick(stage->world, 1);
}

STAGE_TEST(churn_leaks_nothing_inside_the_world) {
    trp_tag_declare(trp_registry_tags(stage->registry), "A", NULL, TRP_NOWHERE);
    churn(stage);
    churn(stage);
    size_t in_use = stage->world->heap.state.in_use, bytes = stage->probe.bytes;
    for (int round = 0; round < 10; round++) {
        churn(stage);
    }
    assert_int_equal(stage->world->heap.state.in_use, in_use);
    assert_int_equal(stage->probe.bytes, bytes);
}

STAGE_TEST(a_large_spawn_without_memory_changes_nothing) {
    TrpWorld *world = stage->world;
    assert_non_null(trp_spawn(world, trp_class(TrpActor, world), NULL));
    uint64_t hash = trp_world_hash(world);
    stage->probe.fail_at = stage->probe.allocations + 1;
    assert_refused(stage, trp_spawn_many(world, trp_class(TrpActor, world), NULL, 50000, NULL),
                   TRP_OUT_OF_MEMORY);
    assert_int_equal(trp_world_hash(world), hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_spawn_without_memory_changes_nothing),
        cmocka_unit_test(the_deepest_tree_needs_no_more_than_a_64_kb_stack),
        cmocka_unit_test(a_hundred_thousand_siblings),
        cmocka_unit_test(two_hundred_thousand_components_come_and_go_in_any_order),
        cmocka_unit_test(slots_outlast_their_generations),
        cmocka_unit_test(each_allocation_can_fail),
        cmocka_unit_test(churn_leaks_nothing_inside_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
