// Following entity handles in EnTT, through a storage that is looked up once.
#include "shared/families.h"

#include <entt/entity/registry.hpp>
#include <vector>

namespace {

struct Payload {
    uint32_t number, rest[PAYLOAD_WORDS - 1];
};

void time_ref_get(Bench *bench) {
    entt::registry registry;
    auto &storage = registry.storage<Payload>();
    std::vector<entt::entity> refs(REF_OBJECTS);
    uint32_t *turns = bench_shuffled(REF_OBJECTS, VISIT_SEED);
    for (uint32_t i = 0; i < REF_OBJECTS; i++) {
        storage.emplace(refs[turns[i]] = registry.create()).number = i;
    }
    for (uint32_t i = 0; i < REF_OBJECTS; i++) {
        if (object_is_dead(i)) {
            registry.destroy(refs[turns[i]]);
        }
    }
    free(turns);
    BENCH_SUM(bench, REF_OBJECTS, expected_sum(REF_OBJECTS, false, true),
              storage.contains(refs[i]) ? storage.get(refs[i]).number : 0);
}

} // namespace

BENCH_SIDES({"ref_get", time_ref_get, BENCH_PEER});
