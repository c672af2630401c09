#include "start.h"

#include "classes/combat.h"

#include <stdio.h>

extern const TrpPack arena_pack; /* see CMakeLists.txt */

TrpRegistry *open_arena(void) {
    TrpRegistry *registry = trp_registry_create(NULL);
    if (registry && !(register_arena(registry) && trp_packs_open(registry, &arena_pack, 1))) {
        trp_registry_destroy(registry);
        return NULL;
    }
    return registry;
}

TrpWorld *start_match(TrpRegistry *registry) {
    TrpWorld *world = trp_world_create(registry, NULL);
    if (world && !trp_scene_open(world, trp_start_scene(registry))) {
        trp_world_destroy(world);
        return NULL;
    }
    return world;
}

bool match_goes_on(TrpWorld *world) {
    const Match *match = trp_first(Match, world);
    return (!match || match->result == RESULT_OPEN) && trp_world_time(world) < 300;
}

void print_outcome(TrpWorld *world) {
    const Match *match = trp_first(Match, world);
    const Health *health = trp_component(Health, trp_player_pawn(world, 0));
    printf("After %.0f seconds: %d points, %.0f health\n", trp_world_time(world),
           match ? match->score : 0, health ? health->health.current : 0);
}
