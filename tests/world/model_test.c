/* Random spawns, clones, moves, switches and destroys, also from inside hooks, against a model that
 * is a plain list. A Unit's `heard` holds its index in that list. */
#include "stage.h"

enum { MOST = 1500, CROWD = 60, SCENE = 0, NONE = -1 };

typedef struct Node {
    UnitRef ref;
    int parent, ally, turn; /* siblings are in order of `turn` */
    int registers, begins, ends, unregisters, ticks;
    bool enabled, is_alive, is_ending;
} Node;

typedef struct Model {
    Node nodes[MOST];
    int count, turns, depth;
    uint64_t seed;
    /* The copies that the model expects next, in the order in which their hooks will run. */
    int first_expected;
} Model;

static void change_something(Stage *stage);

static bool is_under(const Model *model, int node, int root) {
    while (node != root && node != SCENE) {
        node = model->nodes[node].parent;
    }
    return node == root;
}

static int next_child(const Model *model, int parent, int after_turn) {
    int next = NONE;
    for (int i = 1; i < model->count; i++) {
        const Node *node = &model->nodes[i];
        if (node->is_alive && node->parent == parent && node->turn > after_turn &&
            (next == NONE || node->turn < model->nodes[next].turn)) {
            next = i;
        }
    }
    return next;
}

static int add_node(Model *model, int parent, bool enabled, int ally) {
    model->nodes[model->count] = (Node){.parent = parent,
                                        .ally = ally,
                                        .turn = ++model->turns,
                                        .enabled = enabled,
                                        .is_alive = true};
    return model->count++;
}

static int pick(Model *model) {
    int node = (int)random_below(&model->seed, (uint32_t)model->count);
    while (!model->nodes[node].is_alive) {
        node = (node + 1) % model->count;
    }
    return node;
}

static TrpActor *actor_of(Stage *stage, int node) {
    const Model *model = stage->user;
    return node == SCENE ? trp_up(TrpActor, stage->scene)
                         : trp_up(TrpActor, trp_get(stage->world, model->nodes[node].ref));
}

/* Each hook comes at most once and in its turn. One in three changes the world. */
static void react(Stage *stage, TrpObject *object, const char *hook) {
    Model *model = stage->user;
    Unit *unit = trp_cast(Unit, object);
    if (!unit->heard) {
        unit->heard = model->first_expected++;
        model->nodes[unit->heard].ref = trp_ref(Unit, unit);
    }
    Node *node = &model->nodes[unit->heard];
    if (strcmp(hook, "register") == 0) {
        assert_int_equal(node->registers++, 0);
    } else if (strcmp(hook, "begin") == 0) {
        assert_true(node->registers && !node->begins++ && !node->unregisters);
    } else if (strcmp(hook, "tick") == 0) {
        assert_true(node->begins && !node->ticks++ && trp_is_active(unit));
    } else if (strcmp(hook, "end") == 0) {
        assert_true(node->begins && !node->ends++ && !node->unregisters);
    } else {
        assert_true(node->ends == node->begins && !node->unregisters++);
    }
    bool knows_every_object = model->first_expected == model->count;
    if (knows_every_object && model->depth < 4 && random_below(&model->seed, 3) == 0) {
        model->depth++;
        change_something(stage);
        model->depth--;
    }
}

static void copy_subtree(Model *model, int node, int parent, int *copy_of) {
    int copy = copy_of[node] =
        add_node(model, parent, model->nodes[node].enabled, model->nodes[node].ally);
    for (int child = next_child(model, node, 0); child != NONE;
         child = next_child(model, node, model->nodes[child].turn)) {
        if (child < model->first_expected) {
            copy_subtree(model, child, copy, copy_of);
        }
    }
}

static void clone_two(Stage *stage, int a, int b, int parent) {
    Model *model = stage->user;
    int copy_of[MOST] = {0};
    if (a == b || !is_under(model, a, b)) {
        copy_subtree(model, a, parent, copy_of);
    }
    if (!is_under(model, b, a)) {
        copy_subtree(model, b, parent, copy_of);
    }
    for (Node *copy = model->nodes + model->first_expected; copy < model->nodes + model->count;
         copy++) {
        copy->ally = copy_of[copy->ally] ? copy_of[copy->ally] : copy->ally;
    }
    TrpObject *roots[] = {&actor_of(stage, a)->super, &actor_of(stage, b)->super}, *copies[2];
    assert_true(trp_clone_set(roots, 2, actor_of(stage, parent), copies));
}

static void destroy(Stage *stage, int root) {
    Model *model = stage->user;
    model->nodes[root].is_ending = true;
    trp_destroy(actor_of(stage, root));
    for (int i = 1; i < model->count; i++) {
        model->nodes[i].is_alive &= !is_under(model, i, root);
    }
}

/* Which part of a subtree its teardown has reached is for the lifecycle's tests to say. */
static bool is_doomed(const Model *model, int node) {
    while (node != SCENE && !model->nodes[node].is_ending) {
        node = model->nodes[node].parent;
    }
    return node != SCENE;
}

static void change_something(Stage *stage) {
    Model *model = stage->user;
    int a = pick(model), b = pick(model), parent = pick(model);
    uint32_t choice = random_below(&model->seed, 8);
    bool may_grow = trp_world_object_count(stage->world) < CROWD && model->count < MOST - 2 * CROWD;
    bool may_adopt = !is_doomed(model, parent);
    if (choice < 2 && may_grow && may_adopt) {
        add_node(model, parent, true, a);
        assert_non_null(trp_spawn_with(stage->world, trp_class(Unit, stage->world),
                                       actor_of(stage, parent),
                                       TRP_VALUE("ally", UnitRef, model->nodes[a].ref)));
    } else if (a == SCENE) {
        return;
    } else if (choice == 2 && may_grow && may_adopt && b != SCENE) {
        clone_two(stage, a, b, parent);
    } else if (choice == 3 && is_under(model, parent, a) && may_adopt) {
        assert_refused(stage, trp_attach(actor_of(stage, a), actor_of(stage, parent)), TRP_CYCLE);
    } else if (choice == 3 && may_adopt && !is_doomed(model, a)) {
        model->nodes[a].parent = parent;
        model->nodes[a].turn = ++model->turns;
        assert_true(trp_attach(actor_of(stage, a), actor_of(stage, parent)));
    } else if (choice == 4) {
        trp_set_enabled(actor_of(stage, a), model->nodes[a].enabled ^= true);
    } else if (choice == 5) {
        model->nodes[a].ally = b;
        trp_cast(Unit, actor_of(stage, a))->ally = model->nodes[b].ref;
    } else if (choice == 6 && !is_doomed(model, a)) {
        destroy(stage, a);
    }
}

static void compare_node(Stage *stage, int index, bool active, size_t *count) {
    const Model *model = stage->user;
    const Node *node = &model->nodes[index];
    const Unit *unit = trp_cast(Unit, actor_of(stage, index));
    ++*count;
    assert_int_equal(trp_is_active(actor_of(stage, index)), active);
    if (index != SCENE) {
        assert_true(node->begins && !node->ends);
        assert_ptr_equal(trp_get(unit, unit->ally), trp_get(unit, model->nodes[node->ally].ref));
    }
    int expected = next_child(model, index, 0);
    TRP_EACH_CHILD (Unit, child, actor_of(stage, index)) {
        assert_int_equal(child->heard, expected);
        compare_node(stage, child->heard, active && model->nodes[child->heard].enabled, count);
        expected = next_child(model, index, model->nodes[child->heard].turn);
    }
    assert_int_equal(expected, NONE);
}

static void compare(Stage *stage) {
    Model *model = stage->user;
    size_t count = 0;
    compare_node(stage, SCENE, true, &count);
    assert_int_equal(trp_world_object_count(stage->world), count);
    for (int i = 1; i < model->count; i++) {
        Node *node = &model->nodes[i];
        assert_int_equal(actor_of(stage, i) != NULL, node->is_alive);
        assert_true(node->is_alive || node->unregisters == node->registers);
        node->ticks = 0;
    }
    stage_check_addresses(stage);
}

TEST(the_world_agrees_with_a_simple_model) {
    for (uint64_t seed = 1; seed <= 30; seed++) {
        Stage stage;
        stage_open(&stage);
        static Model model; /* too large for a 64 KB stack */
        memset(&model, 0, sizeof model);
        model.nodes[SCENE].is_alive = true;
        model.count = model.first_expected = 1;
        model.seed = seed;
        stage.user = &model;
        stage.react = react;
        for (int step = 1; step <= 200; step++) {
            change_something(&stage);
            if (step % 10 == 0) {
                trp_world_tick(stage.world, 1);
                compare(&stage);
            }
        }
        assert_true(model.count > 20);
        stage_close(&stage);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_world_agrees_with_a_simple_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
