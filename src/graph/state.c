/* The properties in which nodes such as do_once remember, and finding one again after its graph
 * was renamed.
 *
 * A property is called node-GRAPH-ID, with -CLASS after it if a base class has that name already.
 * If the graph is unknown, the id alone finds the property. That would be wrong for an id that
 * several graphs use: deleting one would hand its state to another. So such a name ends in a mark,
 * "-of-" and a hash of the other graphs' names, and the id finds only a property with that mark. */
#include "graph/compiler/node.h"

#define PREFIX "node-"
#define MARK "-of-"
enum { PREFIX_LENGTH = sizeof PREFIX - 1, MARK_DIGITS = 8 };
enum { MARK_LENGTH = sizeof MARK - 1 + MARK_DIGITS };

bool trp_is_state(const TrpProperty *property) {
    return property->read_only && strncmp(property->name, PREFIX, PREFIX_LENGTH) == 0;
}

/* ---- Finding ---- */

static const TrpProperty *indexed(const TrpClass *cls, TrpIndexSpace space, const char *name,
                                  size_t length) {
    return trp_class_member(cls, space, trp_names_find(&cls->kind.registry->names, name, length));
}

static const TrpProperty *find_renamed(const TrpClass *cls, const char *name, size_t length) {
    if (length <= PREFIX_LENGTH || strncmp(name, PREFIX, PREFIX_LENGTH) != 0) {
        return NULL;
    }
    const TrpProperty *found = NULL;
    if (length > MARK_LENGTH && strncmp(name + length - MARK_LENGTH, MARK, strlen(MARK)) == 0) {
        /* The graph is the same, but those that share its id are not. */
        found = indexed(cls, TRP_INDEX_PROPERTY, name, length - MARK_LENGTH);
        found = found ? found : indexed(cls, TRP_INDEX_FORMER_PROPERTY, name, length - MARK_LENGTH);
    }
    /* Graphs and ids may have dashes too, so the id can start after any dash up to the one that
     * ends the name of a graph that is still here. */
    for (size_t dash = PREFIX_LENGTH; !found && dash < length; dash++) {
        if (name[dash] == '-') {
            found = indexed(cls, TRP_INDEX_NODE_STATE_BY_ID, name + dash + 1, length - dash - 1);
            if (indexed(cls, TRP_INDEX_NODE_STATE, name, dash)) {
                break;
            }
        }
    }
    return found;
}

const TrpProperty *trp_state_of(const TrpClass *cls, const TrpGraph *graph,
                                const TrpGraphNode *node) {
    TrpRegistry *registry = cls->kind.registry;
    TrpBuffer key = {.allocator = registry->allocator};
    trp_buffer_format(&key, "/%s/%s", graph->name, node->id);
    const TrpProperty *state = !key.failed || trp_out_of_memory(&registry->log)
                                   ? indexed(cls, TRP_INDEX_NODE_STATE, key.data, key.length)
                                   : NULL;
    trp_buffer_free(&key);
    return state && state->owner == cls ? state : NULL;
}

/* ---- Declaring ---- */

typedef struct States {
    TrpClass *cls;
    TrpMap sharers; /* by the hash of an id: the sum of the hashes of the graphs that use it */
    TrpBuffer name, key;
} States;

static uint64_t hash_of(const char *text) {
    return trp_hash(text, strlen(text), 0);
}

static bool is_written(const States *states) {
    return !(states->name.failed || states->key.failed) ||
           trp_out_of_memory(&states->cls->kind.registry->log);
}

/* Indexes the property under the name in `key`, and empties that. */
static bool add_key(States *states, TrpIndexSpace space, const TrpProperty *state) {
    bool done = is_written(states) &&
                trp_index_add_former(states->cls->kind.registry, space, states->cls->number,
                                     trp_buffer_text(&states->key), state);
    trp_buffer_truncate(&states->key, 0);
    return done;
}

static void append_mark(TrpBuffer *text, uint64_t others) {
    if (others) {
        trp_buffer_format(text, MARK "%0*lx", MARK_DIGITS, (unsigned long)(uint32_t)others);
    }
}

/* Whether the class has the name in `text` as a present or a former one. */
static bool has_name(const TrpClass *cls, const TrpBuffer *text) {
    const char *name = trp_buffer_text(text);
    return indexed(cls, TRP_INDEX_PROPERTY, name, text->length) ||
           indexed(cls, TRP_INDEX_FORMER_PROPERTY, name, text->length);
}

/* Lets the state answer to the names without a mark that it would have in that graph. */
static bool add_plain_names(States *states, const TrpProperty *state, const char *graph,
                            size_t length, const char *id) {
    trp_buffer_format(&states->key, PREFIX "%.*s-%s", (int)length, graph, id);
    if (has_name(states->cls->parent, &states->key)) {
        trp_buffer_truncate(&states->key, 0);
    }
    trp_buffer_format(&states->key, " " PREFIX "%.*s-%s-%s", (int)length, graph, id,
                      states->cls->name);
    const char *was = states->cls->settings.was;
    for (size_t word; (word = trp_next_word(&was)) != 0; was += word) {
        trp_buffer_format(&states->key, " " PREFIX "%.*s-%s-%.*s", (int)length, graph, id,
                          (int)word, was);
    }
    return add_key(states, TRP_INDEX_FORMER_PROPERTY, state);
}

static bool count_sharer(States *states, const TrpGraph *graph, const TrpGraphNode *node) {
    TrpRegistry *registry = states->cls->kind.registry;
    TrpMapEntry *entry = trp_map_add(&registry->allocator, &states->sharers, hash_of(node->id));
    if (entry) {
        entry->number += hash_of(graph->name);
    }
    return entry || trp_out_of_memory(&registry->log);
}

static bool declare_state(States *states, const TrpGraph *graph, const TrpGraphNode *node) {
    TrpClass *cls = states->cls;
    TrpBuffer *name = &states->name, *key = &states->key;
    uint64_t others =
        trp_map_find(&states->sharers, hash_of(node->id))->number - hash_of(graph->name);
    trp_buffer_format(key, "/%s", node->id);
    bool base_shares =
        indexed(cls->parent, TRP_INDEX_NODE_STATE, trp_buffer_text(key), key->length);
    uint64_t all_others = others + (base_shares ? hash_of("/") : 0);
    trp_buffer_truncate(key, 0);
    trp_buffer_truncate(name, 0);
    trp_buffer_format(name, PREFIX "%s-%s", graph->name, node->id);
    bool names_class = has_name(cls->parent, name);
    if (names_class) {
        trp_buffer_format(name, "-%s", cls->name);
    }
    append_mark(name, names_class ? others : all_others);
    if (indexed(cls, TRP_INDEX_PROPERTY, trp_buffer_text(name), name->length)) {
        append_mark(name, hash_of(node->id)); /* the node c in graph a-b, beside b-c in a */
    }
    TrpProperty property = {.name = trp_buffer_text(name),
                            .type = trp_node_kind(node->type)->runs_apart
                                        ? trp_type(double, cls->kind.registry)
                                        : trp_type(bool, cls->kind.registry),
                            .min = -HUGE_VAL,
                            .max = HUGE_VAL,
                            .read_only = true};
    if (!property.type || !is_written(states)) {
        return false;
    }
    /* Compiling reports a bad name, and one that is used twice. */
    if (!trp_is_plain_name(property.name) || trp_state_of(cls, graph, node) ||
        indexed(cls, TRP_INDEX_PROPERTY, property.name, name->length)) {
        return true;
    }
    const TrpProperty *state = trp_class_add_property(cls, property, node->location);
    cls->find_renamed = find_renamed;
    /* Beside the node's own key, these two say that the id and the graph are in use. */
    trp_buffer_format(key, "/%s/%s /%s " PREFIX "%s", graph->name, node->id, node->id, graph->name);
    bool done = state && add_key(states, TRP_INDEX_NODE_STATE, state) &&
                add_plain_names(states, state, graph->name, strlen(graph->name), node->id);
    trp_buffer_append_text(key, node->id);
    append_mark(key, all_others);
    trp_buffer_format(key, " %s-%s", node->id, cls->name);
    append_mark(key, others);
    return done && add_key(states, TRP_INDEX_NODE_STATE_BY_ID, state);
}

static bool add_former_graphs(States *states, const TrpGraph *graph, const TrpGraphNode *node) {
    TrpProperty *state = graph->was ? (TrpProperty *)trp_state_of(states->cls, graph, node) : NULL;
    const char *was = graph->was;
    bool done = true;
    for (size_t length; state && done && (length = trp_next_word(&was)) != 0; was += length) {
        state->was = ""; /* so that a file's use of another name draws a note */
        done = add_plain_names(states, state, was, length, node->id);
    }
    return done;
}

bool trp_declare_states(TrpClass *cls, const TrpDefinition *definition) {
    /* Former names come last, so that every present name beats them. */
    static bool (*const passes[])(States *, const TrpGraph *, const TrpGraphNode *) = {
        count_sharer, declare_state, add_former_graphs};
    TrpAllocator allocator = cls->kind.registry->allocator;
    States states = {cls, .name.allocator = allocator, .key.allocator = allocator};
    bool done = true;
    for (size_t i = 0; i < TRP_COUNT(passes) && (!i || states.sharers.count); i++) {
        TRP_EACH_ITEM (graph, definition->graphs) {
            TRP_EACH_ITEM (node, graph->nodes) {
                const TrpNodeKind *kind = trp_node_kind(node->type);
                done = done && (!kind->has_state || passes[i](&states, graph, node));
            }
        }
    }
    trp_map_free(&allocator, &states.sharers);
    trp_buffer_free(&states.name);
    trp_buffer_free(&states.key);
    return done;
}
