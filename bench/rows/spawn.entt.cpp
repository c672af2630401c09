// Trees in EnTT, which has no prefabs: a loop written by hand makes each from a list of nodes.
#include "shared/trees.h"

#include <entt/entity/registry.hpp>
#include <vector>

namespace {

struct Family {
    entt::entity parent, first_child, next;
    const char *name;
};

struct Link {
    LinkValues values;
    entt::entity target;
};

// Its relatives are node numbers, or NO_NODE.
struct PrefabNode {
    NodeValues values;
    NodeName name;
    uint32_t parent, first_child, next, target;
};

constexpr uint32_t NO_NODE = LARGE_TREE;

struct Forest {
    entt::registry registry;
    entt::storage_for_t<Family> &families = registry.storage<Family>();
    entt::storage_for_t<TransformValues> &transforms = registry.storage<TransformValues>();
    entt::storage_for_t<LookValues> &looks = registry.storage<LookValues>();
    entt::storage_for_t<Link> &links = registry.storage<Link>();
    std::vector<PrefabNode> prefab;
    std::vector<entt::entity> roots;

    explicit Forest(uint32_t size) : roots(SPAWNED_NODES / size) {
        for (uint32_t i = 0; i < size; i++) {
            uint32_t child = i * CHILDREN_OF_A_NODE + 1;
            prefab.push_back({node_values(i), node_name(i), i ? node_parent(i) : NO_NODE,
                              child < size ? child : NO_NODE,
                              i % CHILDREN_OF_A_NODE && i + 1 < size ? i + 1 : NO_NODE,
                              node_target(i, size)});
        }
    }

    size_t nodes() const {
        return roots.size() * prefab.size();
    }

    void spawn() {
        entt::entity made[NO_NODE + 1];
        made[NO_NODE] = entt::null;
        for (entt::entity &root : roots) {
            registry.create(made, made + prefab.size());
            const entt::entity *entity = made;
            for (const PrefabNode &node : prefab) {
                families.emplace(*entity, made[node.parent], made[node.first_child],
                                 made[node.next], node.name.text);
                transforms.emplace(*entity, node.values.transform);
                looks.emplace(*entity, node.values.look);
                links.emplace(*entity++, node.values.link, made[node.target]);
            }
            root = made[0];
        }
    }

    // Level by level, which is the order of their numbers. Gives the end.
    entt::entity *list(entt::entity root, entt::entity *first) const {
        entt::entity *end = first;
        for (*end++ = root; first < end; first++) {
            for (entt::entity child = families.get(*first).first_child; child != entt::null;
                 child = families.get(child).next) {
                *end++ = child;
            }
        }
        return end;
    }

    void destroy() {
        entt::entity tree[LARGE_TREE];
        for (entt::entity root : roots) {
            registry.destroy(tree, list(root, tree));
        }
    }

    void check(Bench *bench) const {
        entt::entity tree[LARGE_TREE];
        uint64_t sum = 0;
        for (entt::entity root : roots) {
            BENCH_REQUIRE(list(root, tree) == tree + prefab.size());
            for (uint32_t i = 0; i < prefab.size(); i++) {
                const Link &link = links.get(tree[i]);
                BENCH_REQUIRE(link.target == tree[prefab[i].target]);
                sum += node_checksum(i, {transforms.get(tree[i]), looks.get(tree[i]), link.values});
            }
        }
        bench_expect(bench, sum, copies_checksum(uint32_t(prefab.size())));
    }
};

template <uint32_t Size> void time_spawn(Bench *bench) {
    Forest forest(Size);
    while (bench_next_pass(bench)) {
        bench_start(bench);
        forest.spawn();
        bench_stop(bench, forest.nodes());
        forest.check(bench);
        forest.destroy();
    }
}

void time_destroy_16(Bench *bench) {
    Forest forest(SMALL_TREE);
    while (bench_next_pass(bench)) {
        forest.spawn();
        forest.check(bench);
        bench_start(bench);
        forest.destroy();
        bench_stop(bench, forest.nodes());
        BENCH_REQUIRE(forest.links.empty());
    }
}

void measure_memory_16(Bench *bench) {
    Forest forest(SMALL_TREE);
    size_t before = bench_resident_bytes();
    forest.spawn();
    bench_report_bytes(bench, double(bench_resident_bytes() - before) / double(forest.nodes()));
    forest.check(bench);
}

} // namespace

BENCH_SIDES({"spawn_16", time_spawn<SMALL_TREE>, BENCH_RIVAL, "a hand-written loop on EnTT"},
            {"spawn_256", time_spawn<LARGE_TREE>, BENCH_RIVAL, "a hand-written loop on EnTT"},
            {"destroy_16", time_destroy_16, BENCH_RIVAL, "EnTT"},
            {"memory_16", measure_memory_16, BENCH_RIVAL, "EnTT"});
