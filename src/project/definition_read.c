#include "project/definition_read.h"

#include "project/tree_walk.h"

typedef struct Reader {
    TrpDocument document; /* a copy of the header, with a log that lists problems */
    TrpRegistry *registry;
    TrpArena *arena;
    TrpProblem **next_problem; /* the end of the list that they go to */
    bool ran_out;
} Reader;

static void *take(Reader *reader, size_t size) {
    void *block = size ? trp_arena_take(reader->arena, size, _Alignof(void *)) : NULL;
    reader->ran_out |= size && !block;
    return block;
}

static const char *copy_text(Reader *reader, const char *text, size_t length) {
    const char *copy = trp_arena_text(reader->arena, text, length);
    reader->ran_out |= !copy;
    return copy ? copy : "";
}

static void list_problem(void *user, const TrpDiagnostic *diagnostic) {
    Reader *reader = user;
    TrpProblem *problem = take(reader, sizeof *problem);
    reader->ran_out |= diagnostic->code == TRP_OUT_OF_MEMORY;
    if (problem) {
        *problem = (TrpProblem){*diagnostic, NULL};
        problem->diagnostic.message =
            copy_text(reader, diagnostic->message, strlen(diagnostic->message));
        *reader->next_problem = problem;
        reader->next_problem = &problem->next;
    }
}

static void start(Reader *reader, const TrpDocument *document, TrpArena *arena) {
    *reader = (Reader){.document = *document, .arena = arena};
    reader->document.options.log = (TrpLog){list_problem, reader};
}

static bool finish(const Reader *reader, const TrpDocument *document) {
    return !reader->ran_out || trp_out_of_memory(&document->options.log);
}

#define KIND(name) TRP_KIND_BIT(TRP_XML_##name)
#define FUNCTION_KINDS (KIND(FUNCTION) | KIND(EVENT) | KIND(DISPATCHER))

static bool is_among(const TrpElement *element, uint64_t kinds) {
    return kinds >> element->kind & 1;
}

static uint32_t count_children(const TrpElement *element, uint64_t kinds) {
    uint32_t count = 0;
    for (const TrpElement *child = element->first_child; child; child = child->next) {
        count += is_among(child, kinds);
    }
    return count;
}

/* Fills an empty list from the children of the `wanted` kinds. `read` gives false to leave one out.
 */
#define READ_LIST(reader, list, element, wanted, read) \
    do { \
        (list).items = take(reader, count_children(element, wanted) * sizeof *(list).items); \
        for (const TrpElement *child = (element)->first_child; child && (list).items; \
             child = child->next) { \
            (list).count += \
                is_among(child, wanted) && read(reader, child, &(list).items[(list).count]); \
        } \
    } while (0)

#define get trp_element_get
#define require(reader, element, name) trp_require_attribute(&(reader)->document, element, name)
#define location_of(reader, element) trp_element_location(&(reader)->document, element)

/* ---- Values ---- */

static bool read_set(Reader *reader, const TrpElement *element, TrpLiteral *literal);

static bool is_too_deep(const TrpElement *element) {
    int depth = 0;
    for (; element && is_among(element, KIND(SET) | KIND(ITEM)); element = element->parent) {
        depth++;
    }
    return depth >= TRP_MAX_LITERAL_DEPTH;
}

static bool read_append(Reader *reader, const TrpElement *element, TrpLiteral *literal) {
    const char *text = get(element, "append");
    return !text || trp_bool_read(text, &literal->append) ||
           trp_error_at(&reader->document, element, TRP_BAD_VALUE,
                        "append is true or false, and '%s' is neither", text);
}

/* <item key="k" ...> is short for an item that has the members `key` and `value`. */
static void read_key(Reader *reader, const TrpElement *element, TrpLiteral *literal) {
    const char *key = get(element, "key");
    TrpLiteral *members = key ? take(reader, 2 * sizeof *members) : NULL;
    if (members) {
        members[0] = (TrpLiteral){"key", key, .location = literal->location};
        members[1] = *literal;
        members[1].name = "value";
        *literal = (TrpLiteral){.location = literal->location};
        literal->items.items = members;
        literal->items.count = 1 + trp_literal_is_given(&members[1]);
    }
}

/* All but its name. No type nests deeply enough to miss what lies past the limit. */
static inline bool read_literal(Reader *reader, const TrpElement *element, TrpLiteral *literal) {
    *literal = (TrpLiteral){.text = get(element, "value"),
                            .ref = get(element, "ref"),
                            .location = location_of(reader, element)};
    bool done = true;
    if (TRP_UNLIKELY(get(element, "hex"))) {
        TrpBuffer decoded = {.allocator = reader->document.options.allocator};
        done = trp_element_get_string(&reader->document, element, &decoded, &literal->text);
        literal->text = done ? copy_text(reader, literal->text, decoded.length) : NULL;
        literal->is_string = true;
        trp_buffer_free(&decoded);
    }
    if (element->first_child && !is_too_deep(element)) {
        trp_check_children(&reader->document, element);
        READ_LIST(reader, literal->items, element, KIND(SET) | KIND(ITEM), read_set);
    }
    /* Most have only a name and a text, and a scene has many. */
    bool is_set = element->kind == TRP_XML_SET;
    if (element->attribute_count > (size_t)is_set + (literal->text || literal->ref)) {
        if (element->kind == TRP_XML_ITEM) {
            read_key(reader, element, literal);
        }
        done &= !is_set || read_append(reader, element, literal);
    }
    return done;
}

/* A <set> or an <item>. A <set> that has no name is an error only if it comes to be used. */
static bool read_set(Reader *reader, const TrpElement *element, TrpLiteral *literal) {
    const char *name = get(element, "name");
    trp_check_attributes(&reader->document, element);
    bool done = read_literal(reader, element, literal);
    literal->name = element->kind == TRP_XML_ITEM ? NULL : name ? name : "";
    return done;
}

/* ---- Members ---- */

/* What a <var> and a <parameter> have in common. */
static bool read_variable(Reader *reader, const TrpElement *element, TrpVariable *variable) {
    *variable = (TrpVariable){.name = require(reader, element, "name"),
                              .was = get(element, "was"),
                              .location = location_of(reader, element)};
    variable->type = require(reader, element, "type");
    return variable->name && variable->type;
}

static bool read_flag(const Reader *reader, const TrpElement *element, const char *name,
                      bool *value) {
    const char *text = reader->registry ? get(element, name) : NULL;
    const TrpType *type = text ? trp_type(bool, reader->registry) : NULL;
    return !text || (type && trp_value_parse_to(&reader->document.options.log, reader->registry,
                                                (TrpStore){0}, type, text, value, name,
                                                location_of(reader, element)) == TRP_PARSED);
}

static bool read_replicated(const Reader *reader, const TrpElement *element,
                            TrpReplicated *replicated) {
    const char *text = get(element, "replicated");
    bool flag = false;
    if (text && strcmp(text, "owner") == 0) {
        *replicated = TRP_TO_OWNER;
        return true;
    }
    if (text && !trp_bool_read(text, &flag)) {
        return trp_error_at(&reader->document, element, TRP_BAD_VALUE,
                            "replicated is true, false or owner, and '%s' is none of them", text);
    }
    *replicated = flag ? TRP_TO_EVERYONE : TRP_TO_NO_ONE;
    return true;
}

static bool read_runs_on(const Reader *reader, const TrpElement *element,
                         TrpFunctionDefinition *function) {
    const char *text = get(element, "runs_on");
    for (TrpRunsOn each = TRP_ON_SERVER; text && each <= TRP_ON_EVERYONE; each++) {
        function->runs_on = strcmp(text, trp_runs_on_name(each)) == 0 ? each : function->runs_on;
    }
    if (text && !function->runs_on) {
        return trp_error_at(&reader->document, element, TRP_BAD_VALUE,
                            "runs_on is server, owner or everyone, and '%s' is none of them", text);
    }
    bool reliable = true;
    if ((text = get(element, "reliable")) != NULL && !trp_bool_read(text, &reliable)) {
        return trp_error_at(&reader->document, element, TRP_BAD_VALUE,
                            "reliable is true or false, and '%s' is neither", text);
    }
    function->unreliable = !reliable;
    return true;
}

/* Its value is read with the tree, since that is when it is used. */
static bool read_property(Reader *reader, const TrpElement *element, TrpVariable *variable) {
    trp_check_attributes(&reader->document, element);
    bool done = read_variable(reader, element, variable);
    variable->min = get(element, "min");
    variable->max = get(element, "max");
    variable->tooltip = get(element, "tooltip");
    variable->precision = get(element, "precision");
    return done && read_flag(reader, element, "transient", &variable->transient) &&
           read_replicated(reader, element, &variable->replicated);
}

static bool read_parameter(Reader *reader, const TrpElement *element, TrpVariable *parameter) {
    trp_check_attributes(&reader->document, element);
    bool done = read_variable(reader, element, parameter);
    parameter->min = get(element, "min");
    parameter->max = get(element, "max");
    return read_literal(reader, element, &parameter->value) && done;
}

static bool read_function(Reader *reader, const TrpElement *element,
                          TrpFunctionDefinition *function) {
    bool is_function = element->kind == TRP_XML_FUNCTION;
    trp_check_markup(&reader->document, element);
    *function =
        (TrpFunctionDefinition){.name = require(reader, element, "name"),
                                .result = is_function ? get(element, "result") : NULL,
                                .kind = is_function                      ? TRP_DEFINES_FUNCTION
                                        : element->kind == TRP_XML_EVENT ? TRP_DEFINES_EVENT
                                                                         : TRP_DEFINES_DISPATCHER,
                                .was = get(element, "was"),
                                .location = location_of(reader, element)};
    READ_LIST(reader, function->parameters, element, KIND(PARAMETER), read_parameter);
    return function->name &&
           (!is_function || read_flag(reader, element, "pure", &function->pure)) &&
           (element->kind == TRP_XML_DISPATCHER || read_runs_on(reader, element, function));
}

/* Only the name and the route of a function that has one. */
static bool read_routed(Reader *reader, const TrpElement *element,
                        TrpFunctionDefinition *function) {
    *function = (TrpFunctionDefinition){.name = get(element, "name")};
    return read_runs_on(reader, element, function) && function->runs_on;
}

static bool read_implements(Reader *reader, const TrpElement *element, TrpImplements *interface) {
    trp_check_markup(&reader->document, element);
    *interface = (TrpImplements){require(reader, element, "name"), location_of(reader, element)};
    return interface->name != NULL;
}

static bool read_gate(Reader *reader, const TrpElement *element, TrpGateDefinition *gate) {
    trp_check_markup(&reader->document, element);
    *gate = (TrpGateDefinition){get(element, "state"), get(element, "property"),
                                get(element, "feature"), get(element, "reached"),
                                location_of(reader, element)};
    return true;
}

static bool read_feature(Reader *reader, const TrpElement *element, TrpFeatureDefinition *feature) {
    trp_check_markup(&reader->document, element);
    *feature = (TrpFeatureDefinition){require(reader, element, "name"),
                                      .location = location_of(reader, element)};
    READ_LIST(reader, feature->gates, element, KIND(GATE), read_gate);
    return feature->name != NULL;
}

static bool read_enum_member(Reader *reader, const TrpElement *element,
                             TrpMemberDefinition *member) {
    trp_check_markup(&reader->document, element);
    *member = (TrpMemberDefinition){require(reader, element, "name"), get(element, "was"),
                                    location_of(reader, element)};
    return member->name != NULL;
}

static void read_members(Reader *reader, const TrpElement *root, TrpDefinition *definition) {
    definition->extends = get(root, "extends");
    definition->was = get(root, "was");
    if ((definition->is_interface = root->kind == TRP_XML_INTERFACE)) {
        trp_check_markup(&reader->document, root);
        READ_LIST(reader, definition->functions, root, KIND(FUNCTION), read_function);
        return;
    }
    trp_check_attributes(&reader->document, root);
    read_flag(reader, root, "abstract", &definition->abstract);
    read_flag(reader, root, "transient", &definition->transient);
    read_flag(reader, root, "replicated", &definition->replicated);
    READ_LIST(reader, definition->variables, root, KIND(VAR), read_property);
    READ_LIST(reader, definition->features, root, KIND(FEATURE), read_feature);
    READ_LIST(reader, definition->implements, root, KIND(IMPLEMENTS), read_implements);
    READ_LIST(reader, definition->functions, root, FUNCTION_KINDS, read_function);
}

/* If a variable was left out the class cannot be declared, so that one needs no defaults. */
static void read_defaults(Reader *reader, const TrpElement *root, TrpDefinition *definition) {
    uint32_t index = 0;
    TRP_EACH_CHILD_TAG (child, root) {
        if (child->kind == TRP_XML_VAR && index < definition->variables.count) {
            read_literal(reader, child, &definition->variables.items[index++].value);
        }
    }
}

static void read_type(Reader *reader, const TrpElement *root, TrpDefinition *definition) {
    trp_check_markup(&reader->document, root);
    definition->was = get(root, "was");
    if ((definition->is_enum = root->kind == TRP_XML_ENUM)) {
        READ_LIST(reader, definition->members, root, KIND(MEMBER), read_enum_member);
        return;
    }
    definition->is_struct = true;
    READ_LIST(reader, definition->variables, root, KIND(VAR), read_property);
    read_defaults(reader, root, definition);
}

/* ---- The tree ---- */

static void read_item(Reader *reader, const TrpElement *element, TrpTreeItem *item) {
    trp_check_markup(&reader->document, element);
    if (trp_declares_node(element)) {
        item->kind = element->kind == TRP_XML_ACTOR ? TRP_TREE_ACTOR : TRP_TREE_COMPONENT;
        item->id = require(reader, element, "id");
        item->class_name = require(reader, element, "class");
        item->was = get(element, "was");
    } else {
        item->kind = element->kind == TRP_XML_REMOVE ? TRP_TREE_REMOVE : TRP_TREE_OVERRIDE;
        item->target = require(reader, element, "target");
        item->parent = item->kind == TRP_TREE_OVERRIDE ? get(element, "parent") : NULL;
    }
    if (item->kind != TRP_TREE_REMOVE) {
        item->name = get(element, "name");
        READ_LIST(reader, item->values, element, KIND(SET), read_set);
    }
}

/* Makes room for the items. */
static void begin_tree(Reader *reader, const TrpElement *root, TrpDefinition *definition,
                       uint32_t count) {
    trp_check_children(&reader->document, root);
    READ_LIST(reader, definition->values, root, KIND(SET), read_set);
    definition->tree.items = take(reader, count * sizeof *definition->tree.items);
    definition->tree.count = definition->tree.items ? count : 0;
}

/* One walk counts the items, and a second reads them. True when there is more to do. */
static bool read_tree_step(Reader *reader, const TrpElement *root, TrpDefinition *definition,
                           TrpTreeCursor *cursor) {
    for (int i = 0; i < TRP_STEP_SIZE; i++) {
        cursor->at = trp_tree_next_item(cursor->at ? cursor->at : root, root, &cursor->depth);
        if (!cursor->at && cursor->has_counted) {
            return false;
        }
        if (!cursor->at) {
            begin_tree(reader, root, definition, cursor->count);
            *cursor = (TrpTreeCursor){.has_counted = true};
            return definition->tree.count != 0;
        }
        if (cursor->has_counted) {
            TrpTreeItem *item = &definition->tree.items[cursor->count];
            *item = (TrpTreeItem){.depth = cursor->depth - 1,
                                  .location = location_of(reader, cursor->at)};
            read_item(reader, cursor->at, item);
        }
        cursor->count++;
    }
    return true;
}

static void read_tree(Reader *reader, const TrpElement *root, TrpDefinition *definition) {
    for (TrpTreeCursor cursor = {0}; read_tree_step(reader, root, definition, &cursor);) {
    }
}

/* ---- Graphs ---- */

static bool check_graph_value(Reader *reader, const TrpElement *element, TrpLiteral *value) {
    bool is_sound = trp_literal_has_one_form(value);
    if (value->ref && !*value->ref) {
        value->ref = NULL;
        value->text = "";
    }
    return is_sound ||
           trp_error_at(&reader->document, element, TRP_BAD_VALUE,
                        "this <%s> has more than one of a value, a ref and items; keep one",
                        element->name);
}

static bool read_input(Reader *reader, const TrpElement *element, TrpLiteral *value) {
    return require(reader, element, "name") && read_set(reader, element, value) &&
           check_graph_value(reader, element, value);
}

static bool read_local(Reader *reader, const TrpElement *element, TrpVariable *local) {
    trp_check_attributes(&reader->document, element);
    bool done = read_variable(reader, element, local);
    return read_literal(reader, element, &local->value) &&
           check_graph_value(reader, element, &local->value) && done;
}

static bool read_node(Reader *reader, const TrpElement *element, TrpGraphNode *node) {
    trp_check_markup(&reader->document, element);
    *node = (TrpGraphNode){.id = require(reader, element, "id"),
                           .name = get(element, "name"),
                           .class_name = get(element, "class"),
                           .of = get(element, "of"),
                           .function = get(element, "function"),
                           .location = location_of(reader, element)};
    node->type = require(reader, element, "type");
    READ_LIST(reader, node->values, element, KIND(SET), read_input);
    return node->id && node->type;
}

static bool read_wire(Reader *reader, const TrpElement *element, TrpGraphWire *wire) {
    trp_check_markup(&reader->document, element);
    *wire =
        (TrpGraphWire){require(reader, element, "from"), .location = location_of(reader, element)};
    wire->to = require(reader, element, "to");
    return wire->from && wire->to;
}

static bool read_graph(Reader *reader, const TrpElement *element, TrpGraph *graph) {
    const char *name = get(element, "name");
    trp_check_markup(&reader->document, element);
    *graph =
        (TrpGraph){name ? name : "", get(element, "was"), .location = location_of(reader, element)};
    TRP_EACH_CHILD_TAG (child, element) {
        if (child->kind == TRP_XML_NOTE) {
            trp_check_markup(&reader->document, child);
        }
    }
    READ_LIST(reader, graph->locals, element, KIND(VAR), read_local);
    READ_LIST(reader, graph->nodes, element, KIND(NODE), read_node);
    READ_LIST(reader, graph->wires, element, KIND(WIRE), read_wire);
    return true;
}

static void read_graphs(Reader *reader, const TrpElement *root, TrpDefined *defined) {
    reader->next_problem = &defined->graph_problems;
    READ_LIST(reader, defined->definition.graphs, root, KIND(GRAPH), read_graph);
}

/* ---- Whole documents ---- */

/* A scene that has no name takes its file's. */
static const char *name_scene(Reader *reader, const TrpElement *root) {
    trp_check_attributes(&reader->document, root);
    const char *file = trp_path_name(reader->document.path ? reader->document.path : "");
    const char *name = get(root, "name"), *extension = strrchr(file, '.');
    return name ? name : extension ? copy_text(reader, file, (size_t)(extension - file)) : file;
}

TrpStep trp_scene_definition_step(TrpRegistry *registry, const TrpDocument *document,
                                  TrpArena *arena, TrpDefined *defined, TrpSceneCursor *cursor) {
    const TrpElement *root = trp_document_root(document);
    TrpDefinition *definition = &defined->definition;
    Reader reader;
    start(&reader, document, arena);
    reader.registry = registry;
    reader.next_problem = cursor->next_problem ? cursor->next_problem : &defined->tree_problems;
    if (!cursor->next_problem) {
        definition->name = name_scene(&reader, root);
        definition->location = location_of(&reader, root);
        definition->was = get(root, "was");
    }
    bool has_more = read_tree_step(&reader, root, definition, &cursor->tree);
    cursor->next_problem = reader.next_problem;
    return !finish(&reader, document) ? TRP_STEP_FAILED : has_more ? TRP_STEP_MORE : TRP_STEP_DONE;
}

bool trp_definition_read(TrpRegistry *registry, const TrpDocument *document, TrpArena *arena,
                         TrpDefined *defined) {
    const TrpElement *root = trp_document_root(document);
    if (root->kind == TRP_XML_SCENE) {
        TrpStep step = TRP_STEP_MORE;
        for (TrpSceneCursor cursor = {0}; step == TRP_STEP_MORE;) {
            step = trp_scene_definition_step(registry, document, arena, defined, &cursor);
        }
        return step == TRP_STEP_DONE;
    }
    TrpDefinition *definition = &defined->definition;
    Reader reader;
    start(&reader, document, arena);
    reader.registry = registry;
    reader.next_problem = &defined->member_problems;
    definition->name = get(root, "name");
    definition->location = location_of(&reader, root);
    if (is_among(root, KIND(STRUCT) | KIND(ENUM))) {
        read_type(&reader, root, definition);
    } else {
        read_members(&reader, root, definition);
    }
    if (root->kind == TRP_XML_PREFAB) {
        reader.next_problem = &defined->tree_problems;
        read_defaults(&reader, root, definition);
        read_tree(&reader, root, definition);
        read_graphs(&reader, root, defined);
    }
    return finish(&reader, document);
}

bool trp_definition_read_graphs(const TrpDocument *document, const TrpElement *only,
                                TrpArena *arena, TrpDefined *defined) {
    Reader reader;
    start(&reader, document, arena);
    if (!only) {
        reader.next_problem = &defined->member_problems;
        READ_LIST(&reader, defined->definition.functions, trp_document_root(document),
                  KIND(FUNCTION) | KIND(EVENT), read_routed);
        read_graphs(&reader, trp_document_root(document), defined);
        return finish(&reader, document);
    }
    reader.next_problem = &defined->tree_problems;
    read_tree(&reader, trp_document_root(document), &defined->definition);
    reader.next_problem = &defined->graph_problems;
    TrpGraph *graph = defined->definition.graphs.items = take(&reader, sizeof *graph);
    defined->definition.graphs.count = graph && read_graph(&reader, only, graph);
    return finish(&reader, document);
}

bool trp_literal_read_element(const TrpDocument *document, const TrpElement *element,
                              TrpArena *arena, TrpLiteral *literal) {
    TrpProblem *problems = NULL;
    Reader reader;
    start(&reader, document, arena);
    reader.next_problem = &problems;
    read_literal(&reader, element, literal);
    return finish(&reader, document) && trp_problems_report(problems, &document->options.log);
}
