/* A Tiled map or world in XML or JSON, with its tilesets, templates and project. */
#include "fuzz.h"

#include "project/stage.h"

#include <troupe/import_tiled.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Run run;
    run_start(&run, "level.tmx", bytes, length);
    TrpImportOptions options = {.files = run.options};
    TrpDocument *plain = trp_import_tiled("level.tmx", NULL, &options);
    if (plain) {
        TrpRegistry *registry = run_registry(&run);
        if (trp_register(Enemy, registry)) {
            trp_document_free(trp_import_tiled("level.tmx", registry, &options));
        }
        trp_registry_destroy(registry);
    }
    require_sound_import(&run, plain);
    run_finish(&run);
    return 0;
}
