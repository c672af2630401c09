/* Unreal's tag rows, read as an .ini file and as a .csv file. */
#include "fuzz.h"

#include <troupe/import_tags.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static const char *const names[] = {"tags.ini", "tags.csv"};
    for (size_t i = 0; i < TRP_COUNT(names); i++) {
        Run run;
        run_start(&run, names[i], bytes, length);
        TrpImportOptions options = {.files = run.options};
        require_sound_import(&run, trp_import_unreal_tags(names[i], &options));
        run_finish(&run);
    }
    return 0;
}
