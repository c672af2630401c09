/* Spawning in bulk, spawning one by one and cloning make the same objects in the same slots, for
 * trees of any shape and however the free slots lie. */
#include "stage.h"

enum { MOST_TREES = 700, MOST_NODES = 9, SIDES = 3 };

/* Folds in the order in which things begin. */
static void count_begin(TrpWorld *world, int number) {
    uint64_t *order = trp_world_user(world);
    *order = *order * 31 + (uint64_t)number;
}

/* Objects are copied in pieces that depend on their size. */
#define SIZED(T, Parent, words) \
    TRP_CLASS(T, Parent); \
    struct T { \
        TRP_EXTENDS(T, Parent); \
        TrpObjectRef other; \
        int numbers[words]; \
    }; \
    static void T##_begun(T *self) { \
        count_begin(trp_world(self), self->numbers[0]); \
    } \
    TRP_DEFINE(T, .begin_play = T##_begun, \
               TRP_PROPERTIES(TRP_PROPERTY(T, other), TRP_FIXED_ARRAY_OF(T, numbers, int)))

SIZED(Small, TrpComponent, 2);
SIZED(Middling, TrpComponent, 10);
SIZED(Large, TrpComponent, 70);
SIZED(Heavy, TrpActor, 30);

TRP_CLASS(Bare, TrpComponent);
struct Bare {
    TRP_EXTENDS(Bare, TrpComponent);
};
TRP_DEFINE(Bare);

#define ADD(T, parent, seed, holder) \
    do { \
        T *added = trp_spawn(parent, trp_class(T, parent), parent); \
        for (size_t i = 0; i < TRP_COUNT(added->numbers); i++) { \
            added->numbers[i] = (int)random_below(seed, 1000); \
        } \
        *(holder) = &added->other; \
        return trp_up(TrpObject, added); \
    } while (0)

static TrpObject *add_node(TrpActor *parent, uint64_t *seed, TrpObjectRef **holder) {
    switch (random_below(seed, 6)) {
    case 0:
        ADD(Small, parent, seed, holder);
    case 1:
        ADD(Middling, parent, seed, holder);
    case 2:
        ADD(Large, parent, seed, holder);
    case 3:
        ADD(Heavy, parent, seed, holder);
    case 4:
        return trp_up(TrpObject, trp_spawn(parent, trp_class(TrpActor, parent), parent));
    default:
        return trp_up(TrpObject, trp_spawn(parent, trp_class(Bare, parent), parent));
    }
}

static TrpActorClass random_prefab(TrpWorld *workshop, uint64_t *seed, const char *name) {
    TrpActor *root = trp_spawn(workshop, trp_class(TrpActor, workshop), NULL);
    TrpObject *nodes[MOST_NODES] = {trp_up(TrpObject, root)};
    TrpObjectRef *holders[MOST_NODES] = {0};
    uint32_t count = 1 + random_below(seed, MOST_NODES);
    for (uint32_t i = 1; i < count; i++) {
        TrpActor *parent = trp_cast(TrpActor, nodes[random_below(seed, i)]);
        nodes[i] = add_node(parent ? parent : root, seed, &holders[i]);
        trp_set_enabled(nodes[i], random_below(seed, 5) != 0);
    }
    for (uint32_t i = 1; i < count; i++) {
        if (holders[i]) {
            *holders[i] = trp_ref(TrpObject, nodes[random_below(seed, count)]);
        }
    }
    return trp_prefab_from(TrpActor, root, name);
}

static void register_classes(TrpRegistry *registry) {
    trp_register(Small, registry);
    trp_register(Middling, registry);
    trp_register(Large, registry);
    trp_register(Heavy, registry);
    trp_register(Bare, registry);
}

/* The hash leaves out slots, activity and the links that lead backwards. */
static TrpBuffer describe(TrpWorld *world) {
    TrpBuffer text = {0};
    trp_buffer_format(&text, "%llx %llx\n", (unsigned long long)trp_world_hash(world),
                      (unsigned long long)*(uint64_t *)trp_world_user(world));
    TRP_EACH (TrpObject, object, world) {
        trp_address(object, NULL, &text);
        trp_address(trp_parent(object), NULL, &text);
        trp_buffer_format(&text, " %d\n", trp_is_active(object));
    }
    return text;
}

static void make_trees(TrpWorld *world, int side, TrpActorClass prefab, uint32_t count,
                       TrpActorRef *refs) {
    TrpActor *original = trp_spawn(world, prefab, NULL);
    if (side == 0) {
        assert_true(trp_spawn_many(world, prefab, NULL, count, refs));
    }
    for (uint32_t i = 0; side && i < count; i++) {
        refs[i] = trp_ref(TrpActor,
                          side == 1 ? trp_spawn(world, prefab, NULL) : trp_clone(original, NULL));
    }
}

/* Leaves gaps of every length, and unlinks actors from the middle and both ends of their lists. */
static void destroy_some(TrpWorld *world, uint64_t seed, const TrpActorRef *refs, uint32_t count) {
    uint32_t rarity = 1 + random_below(&seed, 100);
    bool is_doomed = true;
    for (uint32_t i = 0; i < count; i++) {
        TrpActor *root = trp_get(world, refs[i]);
        is_doomed ^= !random_below(&seed, rarity);
        TRP_EACH_CHILD (TrpActor, child, root) {
            trp_destroy(random_below(&seed, 8) ? NULL : child);
        }
        trp_destroy(is_doomed ? root : NULL);
    }
    trp_world_flush(world);
}

STAGE_TEST(every_way_of_copying_gives_the_same_world) {
    register_classes(stage->registry);
    uint64_t orders[SIDES + 1] = {0}, seed = 1;
    TrpWorld *worlds[SIDES + 1];
    for (int side = 0; side <= SIDES; side++) {
        worlds[side] = trp_world_create(stage->registry, &(TrpWorldOptions){.user = &orders[side]});
        trp_scene_create(worlds[side], "scene");
    }
    for (uint32_t round = 0; round < 24; round++) {
        char name[] = {'P', (char)('a' + round), 0};
        TrpActorClass prefab = random_prefab(worlds[SIDES], &seed, name);
        uint32_t count = random_below(&seed, MOST_TREES);
        TrpBuffer texts[SIDES];
        for (int side = 0; side < SIDES; side++) {
            TrpActorRef refs[MOST_TREES];
            make_trees(worlds[side], side, prefab, count, refs);
            destroy_some(worlds[side], seed, refs, count);
            texts[side] = describe(worlds[side]);
            assert_string_equal(texts[side].data, texts[0].data);
        }
        for (int side = 0; side < SIDES; side++) {
            trp_buffer_free(&texts[side]);
        }
    }
    for (int side = 0; side <= SIDES; side++) {
        trp_world_destroy(worlds[side]);
    }
}

static void destroy_parent(Stage *stage, TrpObject *object, const char *hook) {
    if (!strcmp(hook, "begin") && trp_world_object_count(stage->world) > 2 + TRP_SPAWN_SET) {
        trp_destroy(trp_parent(object));
    }
}

STAGE_TEST(a_bulk_spawn_stops_when_a_hook_destroys_the_parent) {
    TrpActor *parent = trp_spawn(stage->world, trp_class(TrpActor, stage->world), NULL);
    TrpActorRef refs[3 * TRP_SPAWN_SET];
    memset(refs, 0xFF, sizeof refs);
    stage->react = destroy_parent;
    assert_refused(stage,
                   trp_spawn_many(parent, trp_class(Unit, parent), parent, TRP_COUNT(refs), refs),
                   TRP_BAD_CALL);
    assert_int_equal(trp_world_object_count(stage->world), 1);
    for (size_t i = 0; i < TRP_COUNT(refs); i++) {
        assert_int_equal(refs[i].handle != 0, i / TRP_SPAWN_SET < 2);
        assert_null(trp_get(stage->world, refs[i]));
    }
}

TRP_CLASS(Rival, TrpComponent);
struct Rival {
    TRP_EXTENDS(Rival, TrpComponent);
};

static void rival_begun(Rival *self) {
    ++*(int *)((Stage *)trp_world_user(trp_world(self)))->user;
    bool is_next = false;
    TRP_EACH_CHILD (TrpActor, actor, trp_scene_of(self)) {
        trp_destroy(is_next ? actor : NULL);
        is_next = actor == trp_parent(self);
    }
}

TRP_DEFINE(Rival, .begin_play = rival_begun);

STAGE_TEST(one_of_a_bulk_spawn_that_is_destroyed_early_never_begins) {
    static int begun;
    stage->user = &begun;
    trp_register(Rival, stage->registry);
    TrpActor *model = trp_spawn(stage->world, trp_class(TrpActor, stage->world), NULL);
    trp_spawn(model, trp_class(Rival, model), model);
    assert_true(trp_spawn_many(model, trp_prefab_from(TrpActor, model, "Rivals"), NULL, 10, NULL));
    assert_int_equal(begun, 1 + 5);
}

STAGE_TEST(a_handle_of_any_bits_reads_null_or_its_own_object) {
    assert_true(trp_spawn_many(stage->world, trp_class(Crate, stage->world), NULL, 30, NULL));
    TrpHandle last =
        trp_ref(Crate, trp_spawn(stage->world, trp_class(Crate, stage->world), NULL)).handle;
    size_t found = 0;
    for (TrpHandle low = 0; low < 1 << 14; low++) {
        found += trp_get(stage->world, (CrateRef){last >> 32 << 32 | low}) != NULL;
        assert_null(trp_get(stage->world, (CrateRef){low}));
        assert_null(trp_get(stage->world, (CrateRef){~low}));
    }
    assert_int_equal(found, 31);
    assert_null(trp_get((TrpWorld *)NULL, (CrateRef){last}));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_copying_gives_the_same_world),
        cmocka_unit_test(a_bulk_spawn_stops_when_a_hook_destroys_the_parent),
        cmocka_unit_test(one_of_a_bulk_spawn_that_is_destroyed_early_never_begins),
        cmocka_unit_test(a_handle_of_any_bits_reads_null_or_its_own_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
