/* A save of the project in project.txt. */
#include "fuzz.h"

#include "project/stage.h"

/* Opening the project takes far longer than loading a save, so all runs share it. */
static Run project;
static TrpRegistry *registry;

static void open_project(void) {
    run_start_project(&project);
    registry = run_registry(&project);
    require(&project, trp_register(Enemy, registry) &&
                          trp_project_open(registry, ".", &project.options.loader) &&
                          trp_project_check(registry, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    if (!registry) {
        open_project();
    }
    project.errors = 0;
    project.ran_out = false;
    TrpSource save = {"game.save", length ? (const char *)bytes : "", length};
    TrpWorld *world = run_load_save(&project, registry, save);
    if (explained(&project, world != NULL)) {
        play_and_restore(&project, registry, world);
    }
    trp_world_destroy(world);
    return 0;
}
