/* The workload of the spawn, clone, memory, load, save and snapshot rows. A node is a named actor
 * with a transform and two components of 32 bytes, one of which refers to a node of its tree. */
#ifndef BENCH_TREES_H
#define BENCH_TREES_H

#include "harness/bench.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    SPAWNED_NODES = 250000,
    CHILDREN_OF_A_NODE = 4,
    SMALL_TREE = 16,
    LARGE_TREE = 256,
    SCENE_TREES = 391,
    SCENE_NODES = SCENE_TREES * LARGE_TREE
};

typedef struct TransformValues {
    float position[3], rotation[4], scale[3];
} TransformValues;

typedef struct LookValues {
    float color[4], region[4];
} LookValues;

typedef struct LinkValues {
    float offset[3], axis[3];
} LinkValues;

typedef struct NodeValues {
    TransformValues transform;
    LookValues look;
    LinkValues link;
} NodeValues;

enum { NODE_FLOATS = sizeof(NodeValues) / sizeof(float) };

typedef struct NodeName {
    char text[16];
} NodeName;

static inline uint32_t node_parent(uint32_t node) {
    return (node - 1) / CHILDREN_OF_A_NODE;
}

static inline uint32_t node_target(uint32_t node, uint32_t tree_size) {
    return (7 * node + 3) % tree_size;
}

/* A prefab's nodes are numbered from 0, and a scene's run on from tree to tree. */
static inline NodeName node_name(uint32_t number) {
    NodeName name;
    snprintf(name.text, sizeof name.text, "n%u", (unsigned)number);
    return name;
}

/* None is near zero, where flecs's JSON drops digits. */
static inline NodeValues node_values(uint32_t number) {
    uint64_t state = (uint64_t)number << 32;
    float floats[NODE_FLOATS];
    for (int i = 0; i < NODE_FLOATS; i++) {
        floats[i] = 1 + 99 * bench_random_float(&state);
    }
    NodeValues values;
    memcpy(&values, floats, sizeof values);
    float *q = values.transform.rotation, length = hypotf(hypotf(q[0], q[1]), hypotf(q[2], q[3]));
    for (int i = 0; i < 4; i++) {
        q[i] /= length;
    }
    return values;
}

/* Of a node's place in its tree and every bit of its values. A row's checksum is their sum. */
static inline uint64_t node_checksum(uint32_t node, NodeValues values) {
    uint32_t words[NODE_FLOATS];
    memcpy(words, &values, sizeof words);
    uint64_t sum = node;
    for (int i = 0; i < NODE_FLOATS; i++) {
        sum = sum * 0x100000001B3u + words[i];
    }
    return sum ^ sum >> 29;
}

static inline uint64_t tree_checksum(uint32_t first_number, uint32_t size) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < size; i++) {
        sum += node_checksum(i, node_values(first_number + i));
    }
    return sum;
}

/* Of as many copies of a prefab as make up SPAWNED_NODES. */
static inline uint64_t copies_checksum(uint32_t size) {
    return SPAWNED_NODES / size * tree_checksum(0, size);
}

static inline uint64_t scene_checksum(void) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < SCENE_TREES; i++) {
        sum += tree_checksum(i * LARGE_TREE, LARGE_TREE);
    }
    return sum;
}

#endif
