/* A .gltf or .glb file. */
#include "fuzz.h"

#include <troupe/import.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Run run;
    run_start(&run, "model.gltf", bytes, length);
    TrpImportOptions options = {.files = run.options};
    require_sound_import(&run, trp_import_gltf("model.gltf", &options));
    run_finish(&run);
    return 0;
}
