// Setting a float through EnTT's reflection, with the member looked up once.
#include "shared/settings.h"

#include <entt/core/hashed_string.hpp>
#include <entt/meta/factory.hpp>
#include <entt/meta/resolve.hpp>
#include <vector>

namespace {

using namespace entt::literals;

struct Health {
    float most, current;
};

void time_cached(Bench *bench) {
    entt::meta_factory<Health>{}.data<&Health::most>("most"_hs).data<&Health::current>(
        "current"_hs);
    const entt::meta_data property = entt::resolve<Health>().data("current"_hs);
    std::vector<Health> objects(SET_OBJECTS);
    TIME_SETTING(bench, property.set(objects[i], static_cast<float>(i)), objects[i].current);
}

} // namespace

BENCH_SIDES({"property", time_cached, BENCH_PEER});
