/* A .gltf or .glb file. */
#include "fuzz.h"

#include <troupe/import.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Run run;
    run_start(&run, "model.gltf", bytes, length);
    TrpImportOptions options = {.files = run.options};
    TrpDocument *plain = trp_import_gltf("model.gltf", &options);
    if (plain) {
        options.project = run_registry(&run);
        trp_document_free(trp_import_gltf("model.gltf", &options));
        trp_registry_destroy(options.project);
    }
    require_sound_import(&run, plain);
    run_finish(&run);
    return 0;
}
