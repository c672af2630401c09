/* Three documents to merge: the base, ours and theirs. */
#include "fuzz.h"

#include <troupe/merge.h>

static void merge(Run *run, const TrpDocument *base, const TrpDocument *ours,
                  const TrpDocument *theirs) {
    TrpBuffer text = {0};
    if (trp_merge(base, ours, theirs, &text) == TRP_MERGE_CLEAN) {
        TrpDocument *merged = run_parse(run, (TrpSource){"merged", text.data, text.length});
        require(run, merged || run->ran_out);
        trp_document_free(merged);
    } else {
        explained(run, false);
    }
    trp_buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Run run;
    run_start(&run, "base", bytes, length);
    TrpDocument *sides[3] = {0};
    for (size_t i = 0; i < TRP_COUNT(sides) && i < run.file_count; i++) {
        sides[i] = run_parse(&run, run.files[i]);
    }
    if (sides[1] && sides[2]) {
        merge(&run, sides[0], sides[1], sides[2]);
    }
    for (size_t i = 0; i < TRP_COUNT(sides); i++) {
        trp_document_free(sides[i]);
    }
    run_finish(&run);
    return 0;
}
