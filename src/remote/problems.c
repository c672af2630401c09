#include "remote/problems.h"

#include "remote/advice.h"
#include "remote/markup.h"
#include "remote/refactor/addresses.h"

json_t *trp_problem_json(const TrpDiagnostic *diagnostic) {
    static const char *const severities[] = {
        [TRP_ERROR] = "error", [TRP_WARNING] = "warning", [TRP_NOTE] = "note"};
    json_t *problem =
        json_pack("{ss ss so}", "severity", severities[diagnostic->severity], "code",
                  trp_code_name(diagnostic->code), "message", trp_message_for_designer(diagnostic));
    if (diagnostic->location.file) {
        trp_json_put(&problem, "file", trp_json_text(diagnostic->location.file));
    }
    if (diagnostic->location.line) {
        trp_json_put(&problem, "line", json_integer(diagnostic->location.line));
        trp_json_put(&problem, "column", json_integer(diagnostic->location.column));
    }
    return problem;
}

static void collect(void *user, const TrpDiagnostic *diagnostic) {
    json_t *sink = *(json_t **)user;
    size_t most = diagnostic->severity == TRP_ERROR ? TRP_MOST_PROBLEMS : TRP_MOST_WARNINGS;
    if (sink && json_array_size(sink) < most) {
        json_array_append_new(sink, trp_problem_json(diagnostic));
    }
}

TrpLog trp_problem_log(json_t **sink) {
    return (TrpLog){collect, sink};
}

bool trp_problem_is_error(const json_t *problem) {
    return trp_text_is(trp_json_member(problem, "severity", NULL), "error");
}

json_t *trp_first_error(const json_t *problems, const char *path) {
    for (size_t i = 0; i < json_array_size(problems); i++) {
        json_t *problem = json_array_get(problems, i);
        if (trp_problem_is_error(problem) &&
            (!path || trp_text_is(trp_json_member(problem, "file", ""), path))) {
            return problem;
        }
    }
    return NULL;
}

json_t *trp_problems_by(const json_t *problems, const char *member) {
    json_t *groups = json_object();
    for (size_t i = 0; i < json_array_size(problems); i++) {
        json_t *problem = json_array_get(problems, i);
        const char *key = trp_json_member(problem, member, "");
        if (!json_object_get(groups, key)) {
            trp_json_put(&groups, key, json_array());
        }
        json_array_append(json_object_get(groups, key), problem);
    }
    return groups;
}

/* From this position in the file on, elements are about this node, or lie in this element. */
typedef struct Stretch {
    uint64_t position;
    uint32_t node;
    const TrpElement *element;
} Stretch;

typedef TRP_ARRAY(Stretch) Stretches;

static bool list_stretches(const TrpBaked *baked, const TrpDocument *document,
                           Stretches *stretches) {
    const TrpAllocator *allocator = &document->options.allocator;
    TrpTreeWalk walk = {.baked = baked, .root = trp_document_root(document)};
    bool done = trp_list_push(allocator, stretches, ((Stretch){0}));
    while (trp_tree_step(&walk)) {
        Stretch stretch = {trp_position_of(walk.element),
                           walk.node < baked->count ? walk.node : walk.holder, walk.element};
        done = done && (!stretch.position || trp_list_push(allocator, stretches, stretch));
    }
    return done && !walk.failed;
}

static uint64_t position_of(const json_t *problem) {
    return (uint64_t)json_integer_value(json_object_get(problem, "line")) << 32 |
           (uint64_t)json_integer_value(json_object_get(problem, "column"));
}

static Stretch stretch_of(const json_t *problem, const Stretches *stretches) {
    uint64_t position = position_of(problem);
    uint32_t low = 0, high = stretches->count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(stretches->items[middle].position <= position ? &low : &high) = middle;
    }
    return stretches->items[low];
}

bool trp_problems_locate(json_t *problems, const TrpBaked *baked, const TrpDocument *document) {
    Stretches stretches = {0};
    TrpBuffer address = {.allocator = document->options.allocator};
    bool done = true;
    for (size_t i = 0; done && i < json_array_size(problems); i++) {
        json_t *problem = json_array_get(problems, i);
        if (!trp_text_is(trp_json_member(problem, "file", NULL), document->path)) {
            continue;
        }
        done = stretches.count || list_stretches(baked, document, &stretches);
        Stretch stretch = done ? stretch_of(problem, &stretches) : (Stretch){.node = TRP_NO_NODE};
        if (stretch.node < baked->count) {
            trp_baked_address(baked, 0, stretch.node, &address);
            done = json_object_set_new(problem, "address", trp_json_take(&address)) == 0;
        }
        if (done && !baked->cls && stretch.element) {
            done = json_object_set_new(problem, "subject",
                                       json_string(trp_subject_id(stretch.element))) == 0;
        }
    }
    trp_list_free(&address.allocator, &stretches);
    trp_buffer_free(&address);
    return done || trp_out_of_memory(&document->options.log);
}

/* One for each tag in the root, and in its graphs. */
static bool list_graph_stretches(const TrpDocument *document, Stretches *stretches) {
    const TrpAllocator *allocator = &document->options.allocator;
    const TrpElement *root = trp_document_root(document);
    bool done = trp_list_push(allocator, stretches, ((Stretch){.element = root}));
    for (const TrpElement *at = root->first_child; done && at;
         at = at->kind == TRP_XML_GRAPH ? trp_element_walk(at, root)
                                        : trp_element_after(at, root)) {
        done = !trp_element_is_tag(at) ||
               trp_list_push(allocator, stretches, ((Stretch){trp_position_of(at), 0, at}));
    }
    return done || trp_out_of_memory(&document->options.log);
}

/* A wire's problem is shown on the node that it leads to. */
static void name_node(json_t *problem, const TrpElement *element) {
    const TrpElement *graph = element->kind == TRP_XML_GRAPH ? element : element->parent;
    if (graph->kind != TRP_XML_GRAPH) {
        return;
    }
    const char *name = trp_element_get(graph, "name");
    const char *node = element == graph
                           ? NULL
                           : trp_element_get(element, element->kind == TRP_XML_WIRE ? "to" : "id");
    json_object_set_new(problem, "graph", json_string(name ? name : ""));
    if (node) {
        json_object_set_new(problem, "node", json_stringn(node, strcspn(node, ".")));
    }
}

void trp_problems_find_nodes(json_t *problems, const TrpDocument *document) {
    Stretches stretches = {0};
    bool is_listed = json_array_size(problems) && list_graph_stretches(document, &stretches);
    for (size_t i = 0; is_listed && i < json_array_size(problems); i++) {
        json_t *problem = json_array_get(problems, i);
        name_node(problem, stretch_of(problem, &stretches).element);
    }
    trp_list_free(&document->options.allocator, &stretches);
}
