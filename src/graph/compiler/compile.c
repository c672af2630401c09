/* Compiling a class's graphs: one body for each event, all installed together. */
#include "graph/compiler/emit.h"
#include "graph/compiler/optimise.h"

typedef struct Compiled {
    TrpEntry *entry;
    TrpBody *body;
} Compiled;

typedef struct Compiling {
    TRP_ARRAY(Compiled) bodies;
    TrpMap events, graphs; /* where each name was first met, by its interned address */
    uint64_t work;
} Compiling;

/* ---- Registers ---- */

/* Appends node.pin, or just the name of a local variable, for each word of the two lists. */
static void write_register_names(TrpBuffer *text, const char *ids, const char *names) {
    size_t id_length = trp_next_word(&ids);
    do {
        const char *name = names;
        for (size_t length; (length = trp_next_word(&name)) != 0; name += length) {
            trp_buffer_format(text, "%s%.*s%s%.*s", text->length ? " " : "", (int)id_length, ids,
                              id_length ? "." : "", (int)length, name);
        }
        ids += id_length;
    } while ((id_length = trp_next_word(&ids)) != 0);
}

static void name_register(TrpEmitter *emitter, TrpPin *pin) {
    TrpRegistry *registry = emitter->checker->registry;
    TrpBuffer name = {.allocator = registry->allocator}, former = name;
    const TrpNode *node = pin->node;
    const char *id = node ? node->written->id : "",
               *was = pin->member ? pin->member->was : pin->was;
    trp_buffer_format(&name, "%s%s%s", id, node ? "." : "", pin->view.name);
    write_register_names(&former, id, was);
    /* An event node whose id is its function's name is likely to be renamed along with that. */
    if (node && node == emitter->event && node->function && node->function->was &&
        strcmp(id, node->function->name) == 0) {
        write_register_names(&former, node->function->was, pin->view.name);
        write_register_names(&former, node->function->was, was);
    }
    if (!(name.failed || former.failed) || trp_checker_ran_out(emitter->checker)) {
        const char *part = !node ? pin->value->ref : NULL;
        bool is_looped = node && (pin->view.kind == TRP_PIN_ARRAY || pin->view.kind == TRP_PIN_MAP);
        pin->kept_in = emitter->number;
        pin->kept = trp_lasting_register(
            emitter,
            (TrpRegister){.name = trp_checker_intern(emitter->checker, name.data),
                          .was = former.length ? trp_checker_intern(emitter->checker, former.data)
                                               : NULL,
                          .type = pin->view.type,
                          .loop_index = is_looped ? (uint32_t)node->outputs.items[0]->kept : 0,
                          .initial = !node || pin->view.is_output ? pin->literal : NULL,
                          .part = part ? trp_checker_intern(emitter->checker, part) : NULL});
    }
    trp_buffer_free(&name);
    trp_buffer_free(&former);
}

static void reach(TrpEmitter *emitter, TrpNodes *reached, TrpNode *node) {
    if (node->reached_in != emitter->number && trp_emit_work(emitter)) {
        node->reached_in = emitter->number;
        (void)trp_checker_push(emitter->checker, reached, node);
    }
}

static void check_purity(const TrpEmitter *emitter, TrpNode *node) {
    const TrpBody *body = emitter->body;
    if (node->changes_world && body->function && body->function->pure) {
        trp_node_error(node, TRP_BAD_NODE,
                       "'%s' is pure, so it cannot wait, or change anything but local variables",
                       body->event);
    }
}

static void visit_node(TrpEmitter *emitter, TrpNodes *reached, TrpNode *node) {
    emitter->node = node;
    if (node->local && !trp_has_register(emitter, node->local)) {
        name_register(emitter, node->local);
        (void)trp_checker_push(emitter->checker, &emitter->locals, node->local);
    }
    TRP_EACH_ITEM (output, node->outputs) {
        if (!trp_node_is_pure(node) && ((*output)->is_read || !(*output)->is_optional)) {
            name_register(emitter, *output);
        }
    }
    TRP_EACH_ITEM (input, node->inputs) {
        if ((*input)->is_kept) {
            name_register(emitter, *input);
        }
        if ((*input)->link && trp_node_is_pure((*input)->link->node)) {
            reach(emitter, reached, (*input)->link->node);
        }
    }
    TRP_EACH_ITEM (exit, node->exits) {
        const TrpPin *entrance = (*exit)->link;
        if (entrance && trp_cancels(entrance->node, entrance->view.name)) {
            check_purity(emitter, entrance->node);
            trp_require_own_object(entrance->node);
        } else if (entrance) {
            reach(emitter, reached, entrance->node);
        }
    }
}

static void check_node_in_event(const TrpEmitter *emitter, TrpNode *node) {
    const TrpBody *body = emitter->body;
    check_purity(emitter, node);
    TRP_EACH_ITEM (input, node->inputs) {
        const TrpPin *source = (*input)->link;
        if (source && source->node->reached_in != emitter->number) {
            trp_pin_error(node, (*input)->view.name, TRP_BAD_WIRE, (*input)->wire->location,
                          "its value comes from '%s', which '%s' never runs; wire that node's "
                          "exec pin, or keep the value in a variable",
                          source->node->written->id, body->event);
        }
    }
}

/* Finds the nodes that the event can run, and gives registers to what must outlast one node. */
static void plan_body(TrpEmitter *emitter, TrpNodes *reached) {
    TrpBody *body = emitter->body;
    body->above = sizeof(TrpHandle);
    reached->count = emitter->locals.count = 0;
    reach(emitter, reached, emitter->event);
    for (uint32_t i = 0; i < reached->count; i++) {
        visit_node(emitter, reached, reached->items[i]);
    }
    for (uint32_t i = 0; i < reached->count && !emitter->checker->failed; i++) {
        check_node_in_event(emitter, reached->items[i]);
    }
    body->named = body->above;
}

/* ---- Bodies ---- */

static void emit_body(TrpEmitter *emitter) {
    TrpChecker *checker = emitter->checker;
    TrpBody *body = emitter->body;
    for (int flavour = 0; flavour < TRP_FLAVOUR_COUNT && !checker->failed; flavour++) {
        emitter->flavour = (TrpFlavour)flavour;
        trp_emit_flow(emitter);
        size_t size = emitter->code.count * sizeof(TrpInstruction);
        void *code = checker->failed ? NULL : trp_checker_keep(checker, size);
        body->code[flavour] = code ? memcpy(code, emitter->code.items, size) : NULL;
        body->length = flavour == TRP_FAST ? emitter->code.count : body->length;
    }
    body->above = body->above < TRP_ALWAYS_ZEROED ? TRP_ALWAYS_ZEROED : body->above;
    body->steps = TRP_CALL_STEPS + (body->above - TRP_ALWAYS_ZEROED) / TRP_BYTES_A_STEP;
}

/* The location that had the name before, or NULL if it is new. */
static const TrpLocation *claim_name(TrpChecker *checker, TrpMap *names, const char *interned,
                                     const TrpLocation *location) {
    const TrpLocation *other = trp_map_pointer(names, trp_pointer_key(interned));
    if (interned && !other &&
        !trp_map_set_pointer(&checker->arena.allocator, names, trp_pointer_key(interned),
                             (void *)location)) {
        trp_checker_ran_out(checker);
    }
    return other;
}

static void compile_event(Compiling *compiling, TrpEmitter *emitter, TrpNodes *reached,
                          TrpBody start) {
    TrpChecker *checker = emitter->checker;
    TrpNode *event = emitter->event;
    start.function = event->function;
    start.event_node = (uint32_t)(event - checker->nodes);
    start.event =
        event->function ? event->function->name : trp_checker_intern(checker, event->written->name);
    const TrpLocation *other =
        claim_name(checker, &compiling->events, start.event, &event->written->location);
    Compiled compiled = {trp_entry_named(checker->cls, event->written->name), NULL};
    if (other) {
        trp_node_error(event, TRP_DUPLICATE_NAME,
                       "the event '%s' is also on line %lu; keep one, and use a sequence",
                       start.event, (unsigned long)other->line);
    } else if (!compiled.entry) {
        trp_node_error(event, TRP_BAD_NODE, "%s was declared without this event",
                       checker->cls->name);
    }
    if (checker->failed || !(emitter->body = trp_checker_keep(checker, sizeof start))) {
        return;
    }
    *emitter->body = start;
    compiled.body = emitter->body;
    emitter->number++;
    emitter->owning_pools = (TrpMap){0};
    plan_body(emitter, reached);
    emit_body(emitter);
    if (!trp_list_push(&checker->arena.allocator, &compiling->bodies, compiled)) {
        trp_checker_ran_out(checker);
    }
}

/* Faults name their node long after its document may be gone. */
static const TrpSourceNode *keep_nodes(TrpChecker *checker) {
    const TrpGraph *graph = checker->graph;
    TrpSourceNode *nodes = trp_checker_keep(checker, graph->nodes.count * sizeof *nodes);
    const char *file = graph->location.file;
    file = file ? trp_checker_intern(checker, file) : NULL;
    for (uint32_t i = 0; nodes && i < graph->nodes.count; i++) {
        nodes[i] = (TrpSourceNode){trp_checker_intern(checker, graph->nodes.items[i].id),
                                   graph->nodes.items[i].location};
        nodes[i].location.file = file;
    }
    return nodes;
}

static void compile_graph(Compiling *compiling, TrpChecker *checker) {
    const TrpGraph *graph = checker->graph;
    TrpBody start = {.cls = checker->cls, .graph = trp_checker_intern(checker, graph->name)};
    const TrpLocation *other =
        claim_name(checker, &compiling->graphs, start.graph, &graph->location);
    if (other) {
        (void)trp_error(&checker->log, TRP_DUPLICATE_NAME, graph->location,
                        "the graph on line %lu has the same name; give each its own",
                        (unsigned long)other->line);
    } else if (*graph->name && !trp_is_plain_name(graph->name)) {
        (void)trp_error(&checker->log, TRP_BAD_DECLARATION, graph->location,
                        "'%s' cannot be a name; use letters, digits, _ and -", graph->name);
    }
    if (checker->failed || !trp_checker_check(checker)) {
        return;
    }
    start.nodes = keep_nodes(checker);
    TrpEmitter emitter = {.checker = checker, .nodes = start.nodes, .work = &compiling->work};
    TrpNodes reached = {0};
    for (uint32_t i = 0; i < graph->nodes.count && !checker->failed; i++) {
        if (checker->nodes[i].kind->starts) {
            emitter.event = &checker->nodes[i];
            compile_event(compiling, &emitter, &reached, start);
        }
    }
    trp_list_free(&checker->arena.allocator, &emitter.code);
}

/* An event whose node was removed since the last time does nothing from now on. */
static void clear_entry(const TrpClass *cls, const char *event) {
    TrpEntry *entry = trp_entry_named(cls, event);
    if (entry) {
        entry->body = NULL;
    }
}

static void clear_entries(const TrpClass *cls) {
    const TrpHookEvent *hook;
    for (size_t i = 0; (hook = trp_hook_event_at(i)) != NULL; i++) {
        clear_entry(cls, hook->name);
    }
    TRP_EACH_ITEM (implementation, cls->implementations) {
        for (uint32_t i = 0;
             implementation->writer == cls && i < implementation->owner->functions.count; i++) {
            clear_entry(cls, implementation->owner->functions.items[i]->name);
        }
    }
}

static bool optimise(TrpRegistry *registry, const Compiling *compiling) {
    TrpMap by_function = {0};
    bool done = true;
    TRP_EACH_ITEM (compiled, compiling->bodies) {
        const TrpFunction *function = compiled->body->function;
        done =
            done && (!function || trp_map_set_pointer(&registry->allocator, &by_function,
                                                      trp_pointer_key(function), compiled->body));
    }
    TRP_EACH_ITEM (compiled, compiling->bodies) {
        done = done && trp_inline_calls(registry, compiled->body, &by_function);
    }
    TRP_EACH_ITEM (compiled, compiling->bodies) {
        done = done && trp_chain_results(registry, compiled->body);
        trp_alternate_twins(compiled->body);
    }
    trp_map_free(&registry->allocator, &by_function);
    return done || trp_out_of_memory(&registry->log);
}

bool trp_graph_compile(const TrpClass *cls, const TrpDefinition *definition) {
    TrpRegistry *registry = cls->kind.registry;
    Compiling compiling = {0};
    TrpPartFinder parts = {cls, .definition = definition};
    bool done = true;
    TRP_EACH_ITEM (graph, definition->graphs) {
        TrpChecker checker = {.registry = registry, .cls = cls, .parts = &parts, .graph = graph};
        trp_checker_open(&checker, registry->allocator, registry->log);
        compile_graph(&compiling, &checker);
        done &= !checker.failed;
        trp_checker_close(&checker);
    }
    done = done && optimise(registry, &compiling);
    if (done) {
        clear_entries(cls);
        TRP_EACH_ITEM (compiled, compiling.bodies) {
            compiled->entry->body = compiled->body;
        }
    }
    trp_list_free(&registry->allocator, &compiling.bodies);
    trp_map_free(&registry->allocator, &compiling.events);
    trp_map_free(&registry->allocator, &compiling.graphs);
    trp_map_free(&registry->allocator, &parts.known);
    return done;
}
