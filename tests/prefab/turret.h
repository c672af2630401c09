/* Classes that are defined at run time, through the public headers alone. */
#ifndef TESTS_PREFAB_TURRET_H
#define TESTS_PREFAB_TURRET_H

#include "support/support.h"

#include <troupe/definition.h>
#include <troupe/snapshot.h>
#include <troupe/world.h>

/* A Turret is Armed. It has `ammo`, `label`, `spread` and `aim`, which refers to the muzzle on its
 * barrel. `fire` is a graph that takes one from `ammo` after a second, and `refill` is in C. A Twin
 * is a Turret with a second turret inside it. */
static inline void refill(TrpObject *self, void *block, const TrpCallable *callable) {
    int *arguments = block, ammo = trp_read(int, self, "ammo") + arguments[0];
    trp_set(self, "ammo", int, ammo);
    arguments[1] = ammo + *(const int *)callable->data;
}

static inline bool define_turrets(TrpRegistry *registry) {
    static int bonus = 100;
    char label[] = "north"; /* like all the rest, it is gone after the call */
    TrpLiteral spread[] = {{.text = "0.5"}, {.text = "2"}};
    TrpVariable variables[] = {
        {.name = "ammo", .type = "int", .value.text = "3", .min = "0", .max = "50"},
        {.name = "label", .type = "string", .value.text = label},
        {.name = "spread", .type = "float[]", .value.items = TRP_ITEMS(spread)},
        {.name = "aim", .type = "ref:Actor", .value.ref = "muzzle"}};
    TrpVariable rounds[] = {{.name = "rounds", .type = "int"}};
    TrpFunctionDefinition functions[] = {{.name = "refill",
                                          .parameters = TRP_ITEMS(rounds),
                                          .result = "int",
                                          .body = {refill, &bonus}}};
    TrpLiteral ahead[] = {{.name = "position", .text = "0 0 1"}};
    TrpTreeItem tree[] = {
        {.id = "barrel", .class_name = "Actor", .name = "Barrel"},
        {.depth = 1, .id = "muzzle", .class_name = "Actor", .values = TRP_ITEMS(ahead)},
        {.kind = TRP_TREE_COMPONENT, .depth = 1, .id = "shape", .class_name = "SphereShape"}};
    TrpLiteral second[] = {{.name = "seconds", .text = "1"}}, one[] = {{.name = "b", .text = "1"}};
    TrpGraphNode nodes[] = {{.id = "fire", .type = "event", .name = "fire"},
                            {.id = "wait", .type = "delay", .values = TRP_ITEMS(second)},
                            {.id = "ammo", .type = "get", .name = "ammo"},
                            {.id = "less", .type = "subtract", .values = TRP_ITEMS(one)},
                            {.id = "keep", .type = "set", .name = "ammo"}};
    TrpGraphWire wires[] = {{.from = "fire.then", .to = "wait.exec"},
                            {.from = "wait.then", .to = "keep.exec"},
                            {.from = "ammo.value", .to = "less.a"},
                            {.from = "less.result", .to = "keep.value"}};
    TrpGraph graphs[] = {{.nodes = TRP_ITEMS(nodes), .wires = TRP_ITEMS(wires)}};
    TrpImplements armed[] = {{.name = "Armed"}};
    TrpFunctionDefinition fire[] = {{.name = "fire"}};

    TrpLiteral more[] = {{.name = "ammo", .text = "9"}},
               far[] = {{.name = "position", .text = "0 0 5"}};
    TrpTreeItem twin[] = {
        {.id = "other", .class_name = "Turret"},
        {.kind = TRP_TREE_OVERRIDE, .depth = 1, .target = "muzzle", .values = TRP_ITEMS(far)},
        {.kind = TRP_TREE_REMOVE, .target = "shape"}};

    TrpDefinition classes[] = {
        {.name = "Twin", .extends = "Turret", .values = TRP_ITEMS(more), .tree = TRP_ITEMS(twin)},
        {.name = "Turret",
         .implements = TRP_ITEMS(armed),
         .variables = TRP_ITEMS(variables),
         .functions = TRP_ITEMS(functions),
         .tree = TRP_ITEMS(tree),
         .graphs = TRP_ITEMS(graphs)},
        {.name = "Armed", .is_interface = true, .functions = TRP_ITEMS(fire)}};
    bool done = trp_define_classes(registry, classes, TRP_COUNT(classes));
    *(volatile char *)label = 'x';
    return done;
}

static inline const TrpFunction *function_of(const TrpActor *actor, const char *name) {
    return trp_class_function(trp_class_of(TrpActor, actor).cls, name);
}

static inline int refill_turret(TrpActor *turret, int rounds) {
    int block[2] = {rounds, 0};
    assert_true(trp_invoke(turret, function_of(turret, "refill"), block));
    return block[1];
}

static inline void assert_turret(TrpActor *turret, int ammo) {
    assert_int_equal(trp_read(int, turret, "ammo"), ammo);
    assert_string_equal(trp_text(trp_read(TrpString, turret, "label")), "north");
    const TrpProperty *spread = trp_class_property(trp_class_of(TrpActor, turret).cls, "spread");
    TrpArray items = trp_value_items(spread->type, trp_property_at(turret, spread));
    assert_int_equal(items.count, 2);
    assert_float_equal(((const float *)items.items)[1], 2, 0);
    TrpActor *muzzle = trp_get(turret, trp_read(TrpActorRef, turret, "aim"));
    assert_non_null(muzzle);
    assert_ptr_equal(muzzle, trp_find(turret, "muzzle"));
    assert_string_equal(trp_name(trp_parent(muzzle)), "Barrel");
}

#endif
