/* The game's own program: it loads the scene and plays ten seconds of it. */
#include "classes.h"

static void play(TrpWorld *world) {
    for (int frame = 0; frame < 600; frame++) {
        /* Read input here. */
        trp_world_tick(world, 1.0f / 60);
        /* Draw here. */
    }
}

int main(void) {
    TrpRegistry *registry = trp_registry_create(NULL);
    bool opened =
        registry && register_classes(registry) && trp_project_open(registry, PROJECT_FOLDER, NULL);
    TrpWorld *world = opened ? trp_world_create(registry, NULL) : NULL;
    bool loaded = world && trp_scene_load(world, PROJECT_FOLDER "/main.scene");
    if (loaded) {
        play(world);
    }
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    return loaded ? 0 : 1;
}
