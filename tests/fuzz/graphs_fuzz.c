/* A project whose prefab Main is spawned, played and saved, as in graph/cases. */
#include "fuzz.h"

#include "graph/game.h"

#include <troupe/graph_document.h>

static void show(Run *run, TrpSource source) {
    TrpDocument *document = run_parse(run, source);
    TrpBuffer text = {0};
    explained(run, document && trp_graph_show(document, &text));
    trp_buffer_free(&text);
    trp_document_free(document);
}

/* A load runs on_register again, which does this. */
static void note_healths(TrpWorld *world) {
    TRP_EACH (Fighter, fighter, world) {
        fighter->health_at_start = fighter->health;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Run run;
    run_start(&run, "description", bytes, length);
    run.before_save = note_healths;
    show(&run, run.files[run.file_count > 1]);
    TrpRegistry *registry = run_registry(&run);
    if (trp_register(Fighter, registry) &&
        explained(&run, trp_project_open(registry, ".", &run.options.loader) &&
                            trp_project_check(registry, NULL))) {
        TrpWorld *world = run_world(&run, registry);
        if (world && trp_scene_create(world, "main")) {
            trp_spawn(world, trp_class_named(TrpActor, world, "Main"), NULL);
            play_and_restore(&run, registry, world);
        }
        trp_world_destroy(world);
    }
    trp_registry_destroy(registry);
    run_finish(&run);
    return 0;
}
