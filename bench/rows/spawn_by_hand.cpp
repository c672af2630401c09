// The usual hand-written clone: copy the tree recursively, noting each copy in a map of actors or a
// map of components, and then let every component rebind its references through them.
#include "shared/trees.h"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace {

struct Actor;
struct Component;

struct Copies {
    std::map<const Actor *, Actor *> actors;
    std::map<const Component *, Component *> components;
};

size_t begun;

struct Component {
    Actor *owner = nullptr;
    virtual ~Component() = default;
    virtual std::unique_ptr<Component> clone() const = 0;
    virtual void rebind(const Copies &) {}
    virtual void begin_play() {}
};

struct Look final : Component {
    LookValues values{};
    std::unique_ptr<Component> clone() const override {
        return std::make_unique<Look>(*this);
    }
    void begin_play() override {
        begun++;
    }
};

struct Link final : Component {
    LinkValues values{};
    Actor *target = nullptr;
    std::unique_ptr<Component> clone() const override {
        return std::make_unique<Link>(*this);
    }
    void rebind(const Copies &copies) override {
        auto found = copies.actors.find(target);
        target = found != copies.actors.end() ? found->second : target;
    }
};

struct Actor {
    std::string name;
    TransformValues transform{};
    Actor *parent = nullptr;
    std::vector<std::unique_ptr<Component>> components;
    std::vector<std::unique_ptr<Actor>> children;

    Look &look() const {
        return static_cast<Look &>(*components[0]);
    }
    Link &link() const {
        return static_cast<Link &>(*components[1]);
    }
};

std::unique_ptr<Actor> copy_tree(const Actor &source, Actor *parent, Copies &copies) {
    auto copy = std::make_unique<Actor>();
    copy->name = source.name;
    copy->transform = source.transform;
    copy->parent = parent;
    copies.actors.emplace(&source, copy.get());
    copy->components.reserve(source.components.size());
    for (const auto &component : source.components) {
        Component *added = copy->components.emplace_back(component->clone()).get();
        added->owner = copy.get();
        copies.components.emplace(component.get(), added);
    }
    copy->children.reserve(source.children.size());
    for (const auto &child : source.children) {
        copy->children.push_back(copy_tree(*child, copy.get(), copies));
    }
    return copy;
}

std::unique_ptr<Actor> clone_tree(const Actor &source) {
    Copies copies;
    auto copy = copy_tree(source, nullptr, copies);
    for (const auto &pair : copies.components) {
        pair.second->rebind(copies);
    }
    for (const auto &pair : copies.components) {
        pair.second->begin_play();
    }
    return copy;
}

void build(Actor &root) {
    Actor *nodes[SMALL_TREE] = {&root};
    for (uint32_t i = 1; i < SMALL_TREE; i++) {
        nodes[i] = nodes[node_parent(i)]->children.emplace_back(std::make_unique<Actor>()).get();
    }
    for (uint32_t i = 0; i < SMALL_TREE; i++) {
        NodeValues values = node_values(i);
        nodes[i]->name = node_name(i).text;
        nodes[i]->transform = values.transform;
        nodes[i]->components.push_back(std::make_unique<Look>());
        nodes[i]->components.push_back(std::make_unique<Link>());
        nodes[i]->look().values = values.look;
        nodes[i]->link().values = values.link;
        nodes[i]->link().target = nodes[node_target(i, SMALL_TREE)];
    }
}

uint64_t checksum(const Actor &root) {
    std::vector<const Actor *> nodes = {&root};
    for (size_t i = 0; i < nodes.size(); i++) {
        for (const auto &child : nodes[i]->children) {
            nodes.push_back(child.get());
        }
    }
    BENCH_REQUIRE(nodes.size() == SMALL_TREE);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < SMALL_TREE; i++) {
        const Actor &node = *nodes[i];
        BENCH_REQUIRE(node.link().target == nodes[node_target(i, SMALL_TREE)]);
        sum += node_checksum(i, {node.transform, node.look().values, node.link().values});
    }
    return sum;
}

void time_clone_16(Bench *bench) {
    Actor original;
    build(original);
    std::vector<std::unique_ptr<Actor>> roots(SPAWNED_NODES / SMALL_TREE);
    // Something that outlives the copies, above them in the heap, keeps their memory warm: malloc
    // would otherwise give it back to the system between passes.
    std::vector<std::unique_ptr<Actor>> keepers;
    while (bench_next_pass(bench)) {
        begun = 0;
        bench_start(bench);
        for (auto &root : roots) {
            root = clone_tree(original);
        }
        bench_stop(bench, SPAWNED_NODES);
        BENCH_REQUIRE(begun == SPAWNED_NODES);
        keepers.push_back(clone_tree(original));
        uint64_t sum = 0;
        for (auto &root : roots) {
            sum += checksum(*root);
            root.reset();
        }
        bench_expect(bench, sum, copies_checksum(SMALL_TREE));
    }
}

} // namespace

BENCH_SIDES({"clone_16", time_clone_16, BENCH_PEER});
