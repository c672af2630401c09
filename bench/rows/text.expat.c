/* The floor of loading: expat reads the same text into one array of plain nodes. The code knows
 * this one scene, checks nothing, and keeps nothing that saving would need. */
/* NOLINTNEXTLINE(*-reserved-*identifier): it is how libc is asked for madvise */
#define _DEFAULT_SOURCE
#include "shared/nodes.h"

#include <expat.h>
#include <stdlib.h>

#if defined(__linux__)
#include <sys/mman.h>
#include <unistd.h>
#endif

enum { ID_SLOTS = 1 << 18 };

typedef struct Node {
    float floats[NODE_FLOATS];
    NodeName name, id, target_id;
    uint32_t parent, target;
} Node;

typedef struct Scene {
    Node nodes[SCENE_NODES + 1]; /* the first is the root */
    uint32_t by_id[ID_SLOTS];
    uint32_t count, open;
    float *next_float;
} Scene;

/* Large pages are much quicker to fault in. */
static void *about_to_fill(void *block, size_t size) {
    BENCH_REQUIRE(block != NULL);
#if defined(MADV_HUGEPAGE)
    (void)madvise((char *)block - (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE), size,
                  MADV_HUGEPAGE);
#endif
    return block;
}

static uint32_t *slot_of(Scene *scene, const NodeName *id) {
    uint64_t words[2];
    memcpy(words, id, sizeof words);
    uint64_t at = (words[0] ^ words[1] * 0x9E3779B97F4A7C15u) * 0xBF58476D1CE4E5B9u >> 46;
    while (scene->by_id[at] && memcmp(&scene->nodes[scene->by_id[at]].id, id, sizeof *id) != 0) {
        at = (at + 1) % ID_SLOTS;
    }
    return &scene->by_id[at];
}

/* Of short, positive numbers with no exponent. */
static void read_floats(Scene *scene, const char *text) {
    static const double tens[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12};
    do {
        int64_t digits = 0;
        for (; *text >= '0'; text++) {
            digits = digits * 10 + (*text - '0');
        }
        const char *fraction = text += *text == '.';
        for (; *text >= '0'; text++) {
            digits = digits * 10 + (*text - '0');
        }
        *scene->next_float++ = (float)((double)digits / tens[text - fraction]);
    } while (*text++);
}

static void keep_name(NodeName *name, const char *text) {
    memcpy(name->text, text, strnlen(text, sizeof name->text));
}

static void on_start(void *user, const XML_Char *name, const XML_Char **attributes) {
    Scene *scene = user;
    if (name[0] == 'a') {
        Node *node = &scene->nodes[++scene->count];
        node->parent = scene->open;
        scene->open = scene->count;
        scene->next_float = node->floats;
        keep_name(&node->id, attributes[1]);
        keep_name(&node->name, attributes[3]);
        *slot_of(scene, &node->id) = scene->count;
    } else if (name[1] == 'e' && attributes[2][0] == 'v') {
        read_floats(scene, attributes[3]);
    } else if (name[1] == 'e') {
        keep_name(&scene->nodes[scene->count].target_id, attributes[3]);
    }
}

static void on_end(void *user, const XML_Char *name) {
    Scene *scene = user;
    scene->open = name[0] == 'a' ? scene->nodes[scene->open].parent : scene->open;
}

/* expat is quickest with the text in one piece, since then it counts no lines. */
static void parse(const TrpBuffer *text, XML_StartElementHandler start, XML_EndElementHandler end,
                  void *user) {
    XML_Parser parser = XML_ParserCreate(NULL);
    XML_SetUserData(parser, user);
    XML_SetElementHandler(parser, start, end);
    char *copy = about_to_fill(XML_GetBuffer(parser, (int)text->length), text->length);
    memcpy(copy, text->data, text->length);
    BENCH_REQUIRE(XML_ParseBuffer(parser, (int)text->length, XML_TRUE) == XML_STATUS_OK);
    XML_ParserFree(parser);
}

/* A node's place in its tree follows from its name. */
static uint64_t checksum(const Scene *scene) {
    uint64_t sum = 0;
    for (const Node *node = scene->nodes + 1; node <= scene->nodes + scene->count; node++) {
        uint32_t number = (uint32_t)strtoul(node->name.text + 1, NULL, 10);
        uint32_t place = number % LARGE_TREE;
        NodeName target = node_name(number - place + node_target(place, LARGE_TREE));
        BENCH_REQUIRE(strcmp(scene->nodes[node->target].name.text, target.text) == 0);
        NodeValues values;
        memcpy(&values, node->floats, sizeof values);
        sum += node_checksum(place, values);
    }
    return sum;
}

static void time_plain_nodes(Bench *bench) {
    TrpBuffer text = nodes_scene_text();
    while (bench_next_pass(bench)) {
        bench_start(bench);
        Scene *scene = about_to_fill(calloc(1, sizeof *scene), sizeof *scene);
        parse(&text, on_start, on_end, scene);
        for (Node *node = scene->nodes + 1; node <= scene->nodes + scene->count; node++) {
            node->target = *slot_of(scene, &node->target_id);
        }
        bench_stop(bench, SCENE_NODES);
        bench_expect(bench, checksum(scene), scene_checksum());
        free(scene);
    }
    trp_buffer_free(&text);
}

static void count_actors(void *user, const XML_Char *name, const XML_Char **attributes) {
    (void)attributes;
    *(size_t *)user += strcmp(name, "actor") == 0;
}

static void time_parsing(Bench *bench) {
    TrpBuffer text = nodes_scene_text();
    while (bench_next_pass(bench)) {
        size_t actors = 0;
        bench_start(bench);
        parse(&text, count_actors, NULL, &actors);
        bench_stop(bench, SCENE_NODES);
        BENCH_REQUIRE(actors == SCENE_NODES);
    }
    trp_buffer_free(&text);
}

BENCH_SIDES({"load", time_plain_nodes, BENCH_FLOOR, "expat into plain arrays"},
            {"load", time_parsing, BENCH_MARK, "expat alone"});
