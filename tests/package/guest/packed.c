/* Plays the starter game from the pack inside it, with the core library alone. */
#include "classes.h"

#include <troupe/pack.h>

extern const TrpPack game_pack;

int main(void) {
    TrpRegistry *registry = trp_registry_create(NULL);
    TrpWorld *world = register_classes(registry) && trp_packs_open(registry, &game_pack, 1)
                          ? trp_world_create(registry, NULL)
                          : NULL;
    bool loaded = world && trp_scene_open(world, trp_start_scene(registry));
    for (int frame = 0; loaded && frame < 600; frame++) {
        trp_world_tick(world, 1.0f / 60);
    }
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    return loaded ? 0 : 1;
}
