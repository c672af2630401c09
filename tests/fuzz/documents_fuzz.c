/* A scene, and the prefabs, interfaces, tags and troupe.xml of its project. */
#include "fuzz.h"

#include "project/stage.h"

static void require_loads_again(Run *run, TrpRegistry *registry, const TrpScene *scene) {
    TrpDocument *written = trp_scene_document(scene);
    TrpBuffer text = {0};
    if (explained(run, written && trp_document_write(written, &text))) {
        TrpWorld *world = run_world(run, registry);
        require(run,
                (world && trp_scene_load_source(world, (TrpSource){"main.scene", text.data, 0})) ||
                    run->ran_out);
        trp_world_destroy(world);
    }
    trp_buffer_free(&text);
    trp_document_free(written);
}

static void use_scene(Run *run, TrpRegistry *registry) {
    TrpWorld *world = run_world(run, registry);
    TrpScene *scene = world ? trp_scene_load(world, "main.scene") : NULL;
    if (explained(run, scene != NULL)) {
        require_loads_again(run, registry, scene);
        play_and_restore(run, registry, world);
    }
    trp_world_destroy(world);
}

static void use_prefab(Run *run, TrpRegistry *registry, TrpObjectClass prefab) {
    TrpWorld *world = run_world(run, registry);
    TrpScene *scene = world ? trp_scene_create(world, "main") : NULL;
    TrpObject *root = scene ? trp_spawn(world, prefab, NULL) : NULL;
    if (explained(run, root != NULL)) {
        trp_document_free(trp_prefab_document(root, "Written"));
        require_loads_again(run, registry, scene);
    }
    trp_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Run run;
    run_start(&run, "main.scene", bytes, length);
    bool is_xml = true;
    for (size_t i = 0; is_xml && i < run.file_count; i++) {
        TrpDocument *document = run_parse(&run, run.files[i]);
        is_xml = explained(&run, document != NULL);
        if (is_xml) {
            require_stable_text(&run, document);
        }
        trp_document_free(document);
    }
    TrpRegistry *registry = is_xml ? run_registry(&run) : NULL;
    if (registry && trp_register(Enemy, registry) &&
        explained(&run, trp_project_open(registry, ".", &run.options.loader))) {
        use_scene(&run, registry);
        for (size_t i = 1; i < run.file_count; i++) {
            TrpObjectClass prefab = {trp_project_class_in(registry, run.files[i].path)};
            if (prefab.cls && trp_class_is_prefab(prefab.cls)) {
                use_prefab(&run, registry, prefab);
            }
        }
    }
    trp_registry_destroy(registry);
    run_finish(&run);
    return 0;
}
