/* The text of a tag query. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static const char *const names[] = {"Enemy", "Status.Burning", "Immune (fire)", "all"};
    Run run;
    run_start(&run, "query", bytes, length);
    TrpTagDictionary *dictionary =
        trp_tag_dictionary_create(run.options.allocator, run.options.log);
    TrpTag known[TRP_COUNT(names)];
    for (size_t i = 0; i < TRP_COUNT(names); i++) {
        known[i] = trp_tag_declare(dictionary, names[i], NULL, (TrpLocation){0});
    }
    TrpTagQuery *query = trp_tag_query_parse(dictionary, run.files[0].bytes, (TrpLocation){0});
    if (explained(&run, query != NULL)) {
        TrpBuffer text = {0};
        trp_tag_query_write(query, &text);
        TrpTagQuery *again = trp_tag_query_parse(dictionary, text.data, (TrpLocation){0});
        require(&run, again != NULL);
        for (uint32_t count = 0; count <= TRP_COUNT(known); count++) {
            TrpTags tags = {.items = known, .count = count};
            require(&run,
                    trp_tag_query_matches(query, &tags) == trp_tag_query_matches(again, &tags));
        }
        trp_tag_query_destroy(again);
        trp_buffer_free(&text);
    }
    trp_tag_query_destroy(query);
    trp_tag_dictionary_destroy(dictionary);
    run_finish(&run);
    return 0;
}
