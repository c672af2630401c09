/* A game that reads no files, and so links the core alone. */
#include "classes.h"
#include "walker.h"

int main(void) {
    TrpRegistry *registry = trp_registry_create(NULL);
    register_classes(registry);
    TrpWorld *world = trp_world_create(registry, NULL);
    trp_scene_create(world, "main");
    const Walker *walker = trp_spawn(world, trp_class(Walker, world), NULL);
    bool spawned = walker && walker->speed == 1;
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    return spawned ? 0 : 1;
}
