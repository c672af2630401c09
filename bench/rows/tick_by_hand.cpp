// Ticking through a virtual function in order of creation, and in one loop over an array.
#include "shared/movers.h"

#include <memory>
#include <vector>

namespace {

struct Component {
    Motion motion{};
    virtual ~Component() = default;
    virtual void tick(float dt) = 0;
};

template <int Number> struct Mover final : Component {
    void tick(float dt) override {
        motion_step(&motion, dt);
    }
};

template <int Number> Component *make() {
    return new Mover<Number>;
}

template <typename Item, typename Tick, typename Finish>
void time_frames(Bench *bench, std::vector<Item> &items, Tick tick, Finish finish) {
    // Read at run time, as a game's is.
    volatile float seconds = FRAME_SECONDS;
    for (uint64_t expected = movers_checksum(); bench_next_pass(bench);) {
        for (int frame = 0; frame < FRAMES_IN_A_PASS; frame++) {
            float dt = seconds;
            bench_start(bench);
            for (Item &item : items) {
                tick(item, dt);
            }
            bench_stop(bench, MOVERS);
        }
        uint64_t sum = 0;
        for (Item &item : items) {
            sum += finish(item);
        }
        bench_expect(bench, sum, expected);
    }
}

void time_virtual_calls(Bench *bench) {
    Component *(*const makers[MOVER_CLASSES])() = {make<0>, make<1>, make<2>, make<3>,
                                                   make<4>, make<5>, make<6>, make<7>};
    std::vector<std::unique_ptr<Component>> components;
    components.reserve(MOVERS);
    for (uint32_t i = 0; i < MOVERS; i++) {
        components.emplace_back(makers[mover_class(i)]())->motion = mover_start(i);
    }
    time_frames(
        bench, components, [](auto &component, float dt) { component->tick(dt); },
        [](auto &component) { return motion_finish(&component->motion); });
}

void time_array(Bench *bench) {
    std::vector<Motion> motions;
    for (uint32_t i = 0; i < MOVERS; i++) {
        motions.push_back(mover_start(i));
    }
    time_frames(
        bench, motions, [](Motion &motion, float dt) { motion_step(&motion, dt); },
        [](Motion &motion) { return motion_finish(&motion); });
}

} // namespace

BENCH_SIDES({"tick", time_virtual_calls, BENCH_PEER},
            {"tick", time_array, BENCH_MARK, "a plain array"});
