/* A checked graph, copied out for an editor. The palette is a graph too, of one node of each sort.
 */
#include "graph/compiler/node.h"

typedef struct View {
    TrpGraphView shown;
    TrpArena arena;
    TrpAllocator storage;
    TRP_ARRAY(TrpGraphProblem) problems;
    bool ran_out;
} View;

static const char *copy_text(View *view, const char *text) {
    const char *copy = text ? trp_arena_text(&view->arena, text, strlen(text)) : NULL;
    view->ran_out |= text && !copy;
    return copy;
}

static void collect(void *user, const TrpGraphProblem *problem) {
    View *view = user;
    TrpGraphProblem copy = {problem->diagnostic, copy_text(view, problem->node),
                            copy_text(view, problem->pin)};
    copy.diagnostic.message = copy_text(view, copy.diagnostic.message);
    copy.diagnostic.location.file = copy_text(view, copy.diagnostic.location.file);
    view->ran_out |= !trp_list_push(&view->storage, &view->problems, copy);
}

static const char *fallback_of(const TrpNode *node, const TrpPin *pin) {
    if (pin->view.is_output || pin->view.kind == TRP_PIN_EXEC) {
        return NULL;
    }
    const char *own = node->kind && node->kind->fallback ? node->kind->fallback(node, pin) : NULL;
    if (own) {
        return own;
    }
    if (pin->preset && !pin->is_target) {
        return !pin->preset->text ? "Default" : *pin->preset->text ? pin->preset->text : NULL;
    }
    return trp_is_own_actor(pin) ? "Own actor" : pin->is_target ? "Self" : NULL;
}

static TrpNodeView copy_node(View *view, const TrpNode *node) {
    const TrpGraphNode *written = node->written;
    const TrpPins *sorts[] = {&node->entrances, &node->inputs, &node->exits, &node->outputs};
    TRP_ARRAY(TrpPinView) pins = {0};
    for (size_t i = 0; i < TRP_COUNT(sorts); i++) {
        TRP_EACH_ITEM (pin, *sorts[i]) {
            TrpPinView copy = (*pin)->view;
            copy.name = copy_text(view, copy.name);
            copy.member = (*pin)->member;
            copy.fallback = copy_text(view, fallback_of(node, *pin));
            view->ran_out |= !trp_list_push(&view->storage, &pins, copy);
        }
    }
    return (TrpNodeView){copy_text(view, written->id),
                         copy_text(view, written->type),
                         copy_text(view, written->name),
                         copy_text(view, written->class_name),
                         copy_text(view, written->of),
                         pins.items,
                         pins.count,
                         node->property ? node->property->owner : NULL,
                         node->function,
                         node->event ? node->event->function : NULL,
                         node->waits};
}

static void copy_nodes(View *view, const TrpChecker *checker) {
    uint32_t count = checker->graph->nodes.count;
    TrpNodeView *nodes = trp_arena_new(&view->arena, TrpNodeView, count);
    view->ran_out |= !nodes;
    for (uint32_t i = 0; nodes && i < count; i++) {
        nodes[i] = copy_node(view, &checker->nodes[i]);
    }
    view->shown = (TrpGraphView){nodes, count, view->problems.items, view->problems.count};
}

TrpGraphView *trp_graph_view(const TrpClass *cls, const TrpDefinition *definition,
                             const TrpProblem *problems) {
    TrpRegistry *registry = cls->kind.registry;
    View *view = trp_new(&registry->allocator, View);
    if (!view) {
        (void)trp_out_of_memory(&registry->log);
        return NULL;
    }
    view->arena.allocator = registry->allocator;
    view->storage = trp_arena_allocator(&view->arena);
    TrpPartFinder parts = {cls, .definition = definition};
    TrpChecker checker = {
        .registry = registry, .cls = cls, .parts = &parts, .collect = collect, .user = view};
    trp_checker_open(&checker, registry->allocator, registry->log);
    trp_problems_report(problems, &checker.log);
    if (!checker.ran_out) {
        checker.graph = definition->graphs.items;
        trp_checker_check(&checker);
    }
    if (!checker.ran_out && checker.nodes) {
        copy_nodes(view, &checker);
    }
    bool done = !checker.ran_out && (!view->ran_out || trp_checker_ran_out(&checker));
    trp_checker_close(&checker);
    trp_map_free(&registry->allocator, &parts.known);
    if (!done) {
        trp_graph_view_free(&view->shown);
    }
    return done ? &view->shown : NULL;
}

void trp_graph_view_free(TrpGraphView *shown) {
    View *view = (View *)shown;
    if (view) {
        TrpAllocator allocator = view->arena.allocator;
        trp_arena_free(&view->arena);
        trp_delete(&allocator, view);
    }
}

/* ---- The palette ---- */

typedef struct Palette {
    const TrpClass *cls, *target;
    TrpGraph graph;
    bool ran_out;
} Palette;

static void offer(Palette *palette, const char *type, const char *name, const TrpClass *cls) {
    TrpGraphNode node = {
        .id = "", .type = type, .name = name, .class_name = cls ? cls->name : NULL};
    palette->ran_out |=
        !trp_list_push(&palette->cls->kind.registry->allocator, &palette->graph.nodes, node);
}

static void offer_naming(Palette *palette, TrpNodeName what, const char *name,
                         const TrpClass *cls) {
    TRP_EACH_NODE_KIND (kind) {
        if (kind->names == what) {
            offer(palette, kind->type, name, cls);
        }
    }
}

static void offer_property(Palette *palette, const TrpProperty *property) {
    TrpTypeKind kind = property->type->kind;
    if (kind == TRP_TYPE_EVENT) {
        offer_naming(palette, TRP_NAMES_DISPATCHER, property->name, palette->target);
    } else if (!trp_is_state(property)) {
        offer_naming(palette, TRP_NAMES_READ_VARIABLE, property->name, palette->target);
        if (!property->read_only) {
            offer_naming(palette, TRP_NAMES_WRITTEN_VARIABLE, property->name, palette->target);
        }
        if (!property->read_only && (kind == TRP_TYPE_ARRAY || kind == TRP_TYPE_MAP)) {
            offer_naming(palette,
                         kind == TRP_TYPE_MAP ? TRP_NAMES_WRITTEN_MAP : TRP_NAMES_WRITTEN_ARRAY,
                         property->name, palette->target);
        }
    }
}

static void offer_functions(Palette *palette, const TrpClass *owner) {
    TRP_EACH_ITEM (each, owner->functions) {
        const TrpFunction *function = *each;
        if (!function->is_static) {
            offer_naming(palette, TRP_NAMES_CALLED_FUNCTION, function->name, palette->target);
        }
        if (!function->is_static && trp_function_can_listen(function, NULL)) {
            offer_naming(palette, TRP_NAMES_TIMER_FUNCTION, function->name, palette->target);
        }
        if (!palette->target && function->overridable) {
            offer_naming(palette, TRP_NAMES_EVENT, function->name, NULL);
        }
        if (!palette->target && function->overridable &&
            trp_class_is_a(palette->cls->parent, owner)) {
            offer_naming(palette, TRP_NAMES_PARENT_FUNCTION, function->name, NULL);
        }
    }
}

static void offer_members(Palette *palette, const TrpClass *cls) {
    TRP_EACH_ITEM (property, cls->properties) {
        offer_property(palette, *property);
    }
    for (const TrpClass *owner = cls; owner; owner = owner->parent) {
        offer_functions(palette, owner);
    }
    const TrpClass *interface;
    for (size_t i = 0; (interface = trp_class_interface_at(cls, i)) != NULL; i++) {
        if (!cls->is_interface || interface->kind.levels >= cls->kind.levels ||
            cls->kind.lineage[interface->kind.levels - 1] != interface) {
            offer_functions(palette, interface);
        }
    }
}

static void offer_the_rest(Palette *palette) {
    offer_naming(palette, TRP_NAMES_NOTHING, NULL, NULL);
    const TrpHookEvent *hook;
    for (size_t i = 0; (hook = trp_hook_event_at(i)) != NULL; i++) {
        offer_naming(palette, TRP_NAMES_EVENT, hook->name, NULL);
    }
    if (trp_is_new_init_state_event(palette->cls, TRP_INIT_STATE_EVENT)) {
        offer_naming(palette, TRP_NAMES_EVENT, TRP_INIT_STATE_EVENT, NULL);
    }
    TRP_EACH_ITEM (cls, palette->cls->kind.registry->classes) {
        bool is_foreign = (*cls)->is_interface && !trp_class_is_a(palette->cls, *cls);
        TRP_EACH_ITEM (function, (*cls)->functions) {
            if ((*function)->is_static || is_foreign) {
                offer_naming(palette, TRP_NAMES_CALLED_FUNCTION, (*function)->name, *cls);
            }
        }
    }
}

TrpGraphView *trp_graph_palette(const TrpClass *cls, const TrpClass *target) {
    TrpRegistry *registry = cls->kind.registry;
    Palette palette = {cls, target, .graph.name = ""};
    trp_registry_lock(registry);
    offer_members(&palette, target ? target : cls);
    bool has_library = target || trp_graph_library(registry);
    if (!target && has_library) {
        offer_the_rest(&palette);
    }
    TrpDefinition definition = {.graphs = {{&palette.graph, 1, 0}}};
    TrpGraphView *view = has_library && (!palette.ran_out || trp_out_of_memory(&registry->log))
                             ? trp_graph_view(cls, &definition, NULL)
                             : NULL;
    trp_registry_unlock(registry);
    trp_list_free(&registry->allocator, &palette.graph.nodes);
    if (view) {
        view->problem_count = 0; /* they only say what has yet to be filled in */
    }
    return view;
}
