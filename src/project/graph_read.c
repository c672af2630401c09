#include "project/graph_read.h"

#include "project/project.h"
#include "project/tree_walk.h"
#include "project/value_read.h"

static bool ran_out(TrpGraphReader *reader) {
    reader->failed = true;
    return trp_out_of_memory(&reader->document.options.log);
}

#define PUSH(reader, list, item) \
    (void)(trp_list_push(&(reader)->storage, list, item) || ran_out(reader))

/* ---- What the compiler asks of a source ---- */

static bool read_compound(const TrpGraphSource *source, TrpRegistry *registry, const void *compound,
                          const TrpType *type, void *value) {
    const TrpGraphReader *reader = source->user;
    TrpDocument document = reader->document;
    document.options.log = registry->log;
    TrpValueReader values = {registry,
                             &document,
                             {&registry->until_reload, &registry->names},
                             .scratch.allocator = registry->allocator};
    TrpElement whole = *(const TrpElement *)compound;
    whole.kind = TRP_XML_ITEM; /* which, unlike a <set>, may hold a struct */
    bool done = trp_value_read(&values, &whole, type, value, trp_element_get(&whole, "name"));
    trp_buffer_free(&values.scratch);
    return done;
}

/* As [1, 2] or [armor: 3], without recursing. */
static void write_compound(const void *compound, TrpBuffer *text) {
    static const char *const holders[] = {"value", "ref", "hex"};
    const TrpElement *element = compound;
    for (;;) {
        const char *name = element == compound ? NULL : trp_element_get(element, "name");
        trp_write_escaped(text, name ? name : "");
        trp_buffer_append_text(text, name ? ": " : "");
        for (size_t i = 0; i < TRP_COUNT(holders); i++) {
            const char *value = trp_element_get(element, holders[i]);
            trp_buffer_append_text(text, value ? "\"" : "");
            trp_write_escaped(text, value ? value : "");
            trp_buffer_append_text(text, value ? "\"" : "");
        }
        const TrpElement *next = trp_element_skip_to_tag(element->first_child);
        trp_buffer_append_text(text, next                                        ? "["
                                     : element->attribute_count > (name != NULL) ? ""
                                                                                 : "[]");
        for (; !next && element != compound; element = next ? element : element->parent) {
            next = trp_element_skip_to_tag(element->next);
            trp_buffer_append_text(text, next ? ", " : "]");
        }
        if (!next) {
            return;
        }
        element = next;
    }
}

static uint64_t part_key(const TrpClass *cls, const char *id, size_t length) {
    return trp_hash(id, length, cls->number);
}

static void note_part(TrpGraphReader *reader, const TrpClass *cls, const char *id,
                      const TrpClass *part) {
    if (id && !trp_map_set_pointer(&reader->storage, &reader->parts, part_key(cls, id, strlen(id)),
                                   (void *)part)) {
        reader->failed = true;
        (void)trp_out_of_memory(&cls->kind.registry->log);
    }
}

/* From the documents, since a graph is compiled before its prefab is baked. */
static void note_parts(TrpGraphReader *reader, const TrpClass *cls) {
    TrpRegistry *registry = cls->kind.registry;
    note_part(reader, cls, ".", cls);
    for (const TrpClass *base = cls; base; base = base->parent) {
        TRP_EACH_ITEM (component, base->components) {
            note_part(reader, cls, component->id, component->field->type->cls);
        }
        const TrpProjectFile *file = base->source;
        const TrpElement *root = file ? trp_document_root(file->document) : NULL;
        if (base == reader->cls) {
            root = trp_document_root(&reader->document);
        }
        for (const TrpElement *at = root; at && (at = trp_tree_next(at, root)) != NULL;) {
            if (trp_declares_node(at)) {
                const TrpClass *part = trp_class_find(registry, trp_element_get(at, "class"));
                note_part(reader, cls, trp_element_get(at, "id"),
                          part ? part : trp_class(TrpObject, registry).cls);
            }
        }
    }
}

static const TrpClass *find_part(const TrpGraphSource *source, const TrpClass *cls,
                                 const char *address) {
    TrpGraphReader *reader = source->user;
    reader->cls = cls;
    for (;; address++) {
        size_t length = strcspn(address, "/");
        if (!trp_map_find(&reader->parts, part_key(cls, ".", 1))) {
            note_parts(reader, cls);
        }
        cls = trp_map_pointer(&reader->parts, part_key(cls, address, length));
        address += length;
        if (!cls || !*address) {
            return cls;
        }
    }
}

/* ---- Elements ---- */

static const char *require(TrpGraphReader *reader, const TrpElement *element, const char *name) {
    const char *value = trp_require_attribute(&reader->document, element, name);
    reader->failed |= !value;
    return value;
}

/* Its name is NULL after an error. */
static TrpGraphValue read_value(TrpGraphReader *reader, const TrpElement *element) {
    const TrpDocument *document = &reader->document;
    TrpGraphValue value = {.name = require(reader, element, "name"),
                           .part = trp_element_get(element, "ref"),
                           .location = trp_element_location(document, element)};
    TrpBuffer decoded = {.allocator = reader->storage};
    bool has_items = trp_element_skip_to_tag(element->first_child) != NULL;
    if (!trp_element_get_string(document, element, &decoded, &value.text) ||
        (!!value.text + !!value.part + has_items > 1 &&
         !trp_error_at(document, element, TRP_BAD_VALUE,
                       "this <%s> has more than one of a value, a ref and items; keep one",
                       element->name))) {
        reader->failed = true;
        value.name = NULL;
    }
    if (value.part && !*value.part) {
        value = (TrpGraphValue){value.name, "", .location = value.location};
    }
    if (has_items || (!value.text && !value.part && element->kind == TRP_XML_SET)) {
        value.compound = element;
    } else {
        trp_warn_of_children(&reader->document, element);
    }
    return value;
}

static void read_node(TrpGraphReader *reader, TrpGraph *graph, const TrpElement *element) {
    const TrpDocument *document = &reader->document;
    trp_check_attributes(document, element,
                         TRP_ATTRIBUTES("id", "type", "name", "class", "of", "function", "x", "y"));
    TrpGraphNode node = {.id = require(reader, element, "id"),
                         .type = require(reader, element, "type"),
                         .name = trp_element_get(element, "name"),
                         .class_name = trp_element_get(element, "class"),
                         .of = trp_element_get(element, "of"),
                         .function = trp_element_get(element, "function"),
                         .location = trp_element_location(document, element)};
    for (const TrpElement *child = element->first_child; child; child = child->next) {
        if (child->kind != TRP_XML_SET) {
            trp_warn_of_markup(document, child);
            continue;
        }
        trp_check_own_attributes(document, child);
        TrpGraphValue value = read_value(reader, child);
        if (value.name) {
            PUSH(reader, &node.values, value);
        }
    }
    if (node.id && node.type) {
        PUSH(reader, &graph->nodes, node);
    }
}

static void read_wire(TrpGraphReader *reader, TrpGraph *graph, const TrpElement *element) {
    trp_check_own_attributes(&reader->document, element);
    trp_warn_of_children(&reader->document, element);
    TrpGraphWire wire = {.from = require(reader, element, "from")};
    wire.to = require(reader, element, "to");
    wire.location = trp_element_location(&reader->document, element);
    if (wire.from && wire.to) {
        PUSH(reader, &graph->wires, wire);
    }
}

static void read_local(TrpGraphReader *reader, TrpGraph *graph, const TrpElement *element) {
    trp_check_attributes(&reader->document, element,
                         TRP_ATTRIBUTES("name", "type", "value", "ref", "hex", "was"));
    TrpGraphLocal local = {.value = read_value(reader, element),
                           .was = trp_element_get(element, "was")};
    local.type = require(reader, element, "type");
    if (local.value.name && local.type) {
        PUSH(reader, &graph->locals, local);
    }
}

static void read_graph(TrpGraphReader *reader, const TrpElement *element) {
    const char *name = trp_element_get(element, "name");
    TrpGraph graph = {.name = name ? name : "",
                      .was = trp_element_get(element, "was"),
                      .location = trp_element_location(&reader->document, element)};
    trp_check_own_attributes(&reader->document, element);
    for (const TrpElement *child = element->first_child; child; child = child->next) {
        if (child->kind == TRP_XML_NODE) {
            read_node(reader, &graph, child);
        } else if (child->kind == TRP_XML_WIRE) {
            read_wire(reader, &graph, child);
        } else if (child->kind == TRP_XML_VAR) {
            read_local(reader, &graph, child);
        } else if (child->kind != TRP_XML_NOTE) {
            trp_warn_of_markup(&reader->document, child);
        }
    }
    PUSH(reader, &reader->source.graphs, graph);
}

void trp_graph_reader_start(TrpGraphReader *reader, const TrpDocument *document) {
    *reader = (TrpGraphReader){
        .source = {.read_compound = read_compound, write_compound, find_part, reader},
        .document = *document,
        .arena.allocator = document->options.allocator};
    reader->storage = trp_arena_allocator(&reader->arena);
}

bool trp_graphs_read(TrpGraphReader *reader) {
    TRP_EACH_CHILD_TAG (child, trp_document_root(&reader->document)) {
        if (child->kind == TRP_XML_GRAPH) {
            read_graph(reader, child);
        }
    }
    return !reader->failed;
}

void trp_graph_reader_free(TrpGraphReader *reader) {
    trp_arena_free(&reader->arena);
}

/* ---- The public calls ---- */

static void read_inspected(TrpGraphSource *source, const TrpLog *log) {
    TrpGraphReader *reader = source->user;
    reader->document.options.log = *log;
    read_graph(reader, reader->inspected);
}

TrpGraphView *trp_graph_inspect(const TrpClass *cls, const TrpDocument *document,
                                const TrpElement *graph) {
    TrpGraphReader reader;
    trp_graph_reader_start(&reader, document);
    reader.inspected = graph;
    TrpGraphView *view = trp_graph_view(cls, &reader.source, read_inspected);
    trp_graph_reader_free(&reader);
    return view;
}

bool trp_graph_show(const TrpDocument *document, TrpBuffer *text) {
    if (!trp_check_given(NULL, document) || !trp_check_given(&document->options.log, text)) {
        return false;
    }
    TrpGraphReader reader;
    trp_graph_reader_start(&reader, document);
    bool done =
        trp_expect_root(document, TRP_XML_PREFAB, "prefab") && trp_graphs_read(&reader) &&
        trp_graph_write(&reader.source, document->options.allocator, document->options.log, text);
    trp_graph_reader_free(&reader);
    return done;
}
