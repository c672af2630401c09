/* The floor of loading: expat reads the same text, and nothing is made of it. */
#include "shared/nodes.h"

#include <expat.h>

static void count_actors(void *user, const XML_Char *name, const XML_Char **attributes) {
    (void)attributes;
    *(size_t *)user += strcmp(name, "actor") == 0;
}

static void time_parsing(Bench *bench) {
    TrpBuffer text = nodes_scene_text();
    while (bench_next_pass(bench)) {
        size_t actors = 0;
        XML_Parser parser = XML_ParserCreate(NULL);
        XML_SetUserData(parser, &actors);
        XML_SetStartElementHandler(parser, count_actors);
        bench_start(bench);
        BENCH_REQUIRE(XML_Parse(parser, text.data, (int)text.length, true) == XML_STATUS_OK);
        bench_stop(bench, SCENE_NODES);
        BENCH_REQUIRE(actors == SCENE_NODES);
        XML_ParserFree(parser);
    }
    trp_buffer_free(&text);
}

BENCH_SIDES({"load", time_parsing, BENCH_FLOOR, "expat alone"});
