#include "shared/stage.h"

enum { COMPONENTS_OF_AN_ACTOR = 8 };

static void fail_on_diagnostic(void *user, const TrpDiagnostic *diagnostic) {
    (void)user;
    trp_diagnostic_print(diagnostic);
    bench_fail("the library reports nothing");
}

TrpWorld *stage_create(void) {
    return stage_create_with(NULL);
}

TrpRegistry *stage_create_registry(void) {
    return trp_registry_create(&(TrpRegistryOptions){.log = {fail_on_diagnostic}});
}

TrpWorld *stage_create_with(const TrpWorldOptions *options) {
    TrpWorld *world = trp_world_create(stage_create_registry(), options);
    trp_scene_create(world, "bench");
    trp_world_tick(world, 0);
    return world;
}

void stage_destroy(TrpWorld *world) {
    TrpRegistry *registry = trp_registry(world);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
}

TrpComponent *stage_add_component(TrpWorld *world, TrpComponentClass cls, size_t index,
                                  TrpActor **actor) {
    if (index % COMPONENTS_OF_AN_ACTOR == 0) {
        *actor = trp_spawn(world, trp_class(TrpActor, world), NULL);
    }
    return trp_spawn(world, cls, *actor);
}
