/* The nodes of trees.h, as flecs holds them: one entity with three components. */
#ifndef BENCH_FLECS_NODES_H
#define BENCH_FLECS_NODES_H

#include "shared/trees.h"

#include <flecs.h>

typedef TransformValues Transform;
typedef LookValues Look;

typedef struct Link {
    LinkValues values;
    ecs_entity_t target;
} Link;

static ECS_COMPONENT_DECLARE(Transform);
static ECS_COMPONENT_DECLARE(Look);
static ECS_COMPONENT_DECLARE(Link);

/* Without the add-on modules, whose observers would double the cost of a spawn. */
static inline ecs_world_t *flecs_nodes_world(void) {
    ecs_world_t *world = ecs_mini();
    ECS_COMPONENT_DEFINE(world, Transform);
    ECS_COMPONENT_DEFINE(world, Look);
    ECS_COMPONENT_DEFINE(world, Link);
    return world;
}

typedef enum FlecsStorage { PARENT_STORAGE, CHILD_OF_STORAGE } FlecsStorage;

static inline void flecs_nodes_build(ecs_world_t *world, FlecsStorage storage, ecs_entity_t root,
                                     uint32_t first_number, uint32_t size) {
    ecs_entity_t nodes[LARGE_TREE] = {root};
    ecs_set_name(world, root, node_name(first_number).text);
    for (uint32_t i = 1; i < size; i++) {
        NodeName name = node_name(first_number + i);
        ecs_entity_t parent = nodes[node_parent(i)];
        nodes[i] = storage == PARENT_STORAGE
                       ? ecs_new_w_parent(world, parent, name.text)
                       : ecs_entity(world, {.parent = parent, .name = name.text});
    }
    for (uint32_t i = 0; i < size; i++) {
        NodeValues values = node_values(first_number + i);
        Link link = {values.link, nodes[node_target(i, size)]};
        ecs_set_ptr(world, nodes[i], Transform, &values.transform);
        ecs_set_ptr(world, nodes[i], Look, &values.look);
        ecs_set_ptr(world, nodes[i], Link, &link);
    }
}

/* Level by level, which is the order of their numbers. Leaves are never asked for children. */
static inline void flecs_nodes_list(const ecs_world_t *world, ecs_entity_t root, uint32_t size,
                                    ecs_entity_t *nodes) {
    nodes[0] = root;
    for (uint32_t i = 0, count = 1; count < size; i++) {
        ecs_entities_t children = ecs_get_ordered_children(world, nodes[i]);
        BENCH_REQUIRE(children.count > 0 && count + children.count <= size);
        memcpy(nodes + count, children.ids, children.count * sizeof *nodes);
        count += children.count;
    }
}

/* It fails unless the tree refers only to itself. */
static inline uint64_t flecs_nodes_checksum(const ecs_world_t *world, const ecs_entity_t *nodes,
                                            uint32_t size) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < size; i++) {
        const Transform *transform = ecs_get(world, nodes[i], Transform);
        const Look *look = ecs_get(world, nodes[i], Look);
        const Link *link = ecs_get(world, nodes[i], Link);
        BENCH_REQUIRE(transform && look && link && link->target == nodes[node_target(i, size)]);
        sum += node_checksum(i, (NodeValues){*transform, *look, link->values});
    }
    return sum;
}

#endif
