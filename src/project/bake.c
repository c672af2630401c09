/* Baking one prefab or scene: first every node that it declares, so that any address can be found;
 * then its values, moves and removals. */
#include "project/project.h"
#include "project/tree_walk.h"
#include "project/value_read.h"

/* Offsets inside an object's header, which no property has, stand for these two. */
enum { NAME_OFFSET = 0, PARENT_OFFSET = 1 };

enum { MOST_LISTED_SETTINGS = 16 };

/* What this file has set on one node. */
typedef struct Setting {
    const struct Setting *earlier;
    const TrpElement *element;
    uint32_t offset, count;
} Setting;

typedef struct Bake {
    TrpRegistry *registry;
    const TrpDocument *document;
    TrpElement *root;
    const TrpClass *cls;
    TrpDraft draft;
    TrpValueReader reader;
    const Setting **settings; /* by node, up to MOST_LISTED_SETTINGS */
    TrpMap further_settings;  /* the elements of the rest, by node and offset */
    const TrpElement *scout;  /* runs ahead of a pass, to fetch what it will look up */
    TRP_ARRAY(uint32_t) removals;
    bool may_have_stand_ins; /* in its own scope */
    bool has_moves; /* then every node is placed in turn, to keep siblings in the file's order */
} Bake;

static TrpBakedNode *node_at(const Bake *bake, uint32_t index) {
    return &bake->draft.baked->nodes.items[index];
}

static TrpLocation location_of(const Bake *bake, const TrpElement *element) {
    return trp_element_location(bake->document, element);
}

static bool report_clash(const Bake *bake, const TrpElement *element, const TrpBakedNode *other) {
    const TrpElement *first = other->source, *top = first;
    if (!first) {
        return trp_error_at(bake->document, element, TRP_DUPLICATE_ID,
                            "the id '%s' is that of a %s that %s declares in C; choose another",
                            other->id, other->cls->name, node_at(bake, 0)->cls->native->name);
    }
    while (top->parent) {
        top = top->parent;
    }
    const TrpDocument *document = bake->document;
    for (const TrpClass *cls = bake->cls; cls && document->top != top; cls = cls->parent) {
        document = cls->source ? ((const TrpProjectFile *)cls->source)->document : document;
    }
    return trp_error_at(bake->document, element, TRP_DUPLICATE_ID,
                        "the id '%s' is already used at %s:%u; choose another", other->id,
                        document->path ? document->path : "", first->line);
}

/* A plain actor or component stands in for a class that is not here, so that the rest loads. */
static const TrpClass *class_of_element(Bake *bake, const TrpElement *element) {
    const char *name = trp_require_attribute(bake->document, element, "class");
    const TrpClass *cls = trp_class_find(bake->registry, name);
    bool is_actor = element->kind == TRP_XML_ACTOR;
    if (name && (!cls || (trp_base_is_unknown(cls) && cls->is_actor != is_actor))) {
        bake->may_have_stand_ins = true;
        TrpSuggestion suggestion = trp_suggest_class(bake->registry, cls ? "" : name);
        trp_warning_at(bake->document, element, TRP_UNKNOWN_CLASS,
                       "%s '%s', so a plain %s stands in for it%s",
                       cls ? "the base class is missing for" : "there is no class", name,
                       element->name, suggestion.hint);
        return is_actor ? trp_class(TrpActor, bake->registry).cls
                        : trp_class(TrpComponent, bake->registry).cls;
    }
    if (!cls || !trp_check_spawnable(cls, location_of(bake, element))) {
        return NULL;
    }
    if (cls->settings.attached_in_c) {
        (void)trp_error_at(bake->document, element, TRP_FORBIDDEN, "only C code may attach a %s",
                           cls->name);
        return NULL;
    }
    if (cls->is_actor != is_actor) {
        (void)trp_error_at(bake->document, element, TRP_WRONG_CLASS, "%s is %s; write <%s>",
                           cls->name, is_actor ? "a component" : "an actor",
                           is_actor ? "component" : "actor");
        return NULL;
    }
    if (strcmp(cls->name, name ? name : "") != 0) {
        trp_note(&bake->registry->log, TRP_RENAMED, location_of(bake, element),
                 "the class '%s' is now called '%s'", name, cls->name);
    }
    return cls;
}

static bool is_stand_in(const Bake *bake, const TrpBakedNode *node) {
    bool is_plain =
        node->cls->info == &trp_info_TrpActor || node->cls->info == &trp_info_TrpComponent;
    bool may_be = is_plain && node->source && (node->scope || bake->may_have_stand_ins);
    const char *name = may_be ? trp_element_get(node->source, "class") : NULL;
    return name && strcmp(name, node->cls->name) != 0 &&
           trp_class_find(bake->registry, name) != node->cls;
}

static uint32_t add_node(Bake *bake, const TrpElement *element, uint32_t parent) {
    trp_check_own_attributes(bake->document, element);
    const char *id = trp_require_attribute(bake->document, element, "id");
    const TrpClass *cls = class_of_element(bake, element);
    uint32_t other = id ? trp_baked_find(bake->draft.baked, 0, id) : TRP_NO_NODE;
    if (other != TRP_NO_NODE && trp_is_plain_name(id)) {
        report_clash(bake, element, node_at(bake, other));
        return TRP_NO_NODE;
    }
    uint32_t node = id && cls
                        ? trp_draft_add(&bake->draft, cls, parent, id, location_of(bake, element))
                        : TRP_NO_NODE;
    if (node != TRP_NO_NODE) {
        node_at(bake, node)->source = element;
    }
    return node;
}

static inline void move_scout(Bake *bake, const char *attribute) {
    bake->scout = bake->scout ? trp_tree_next(bake->scout, bake->root) : NULL;
    const char *id = bake->scout ? trp_element_get(bake->scout, attribute) : NULL;
    if (id) {
        trp_baked_prefetch_id(bake->draft.baked, id);
    }
}

static void scout_name(const Bake *bake) {
    const char *name = bake->scout && bake->scout->kind == TRP_XML_ACTOR
                           ? trp_element_get(bake->scout, "name")
                           : NULL;
    if (name) {
        trp_names_prefetch(&bake->registry->names, name, strlen(name));
    }
}

static void start_scout(Bake *bake) {
    enum { LEAD = 16 };
    bake->scout = bake->root;
    for (int i = 0; i < LEAD; i++) {
        move_scout(bake, "id");
    }
}

/* What stands inside an override waits under the root until the override's target is known. */
static bool add_nodes(Bake *bake) {
    bool done = true;
    uint32_t last = 0;
    start_scout(bake);
    for (const TrpElement *element = bake->root; (element = trp_tree_next(element, bake->root));) {
        move_scout(bake, "id");
        if (element->kind == TRP_XML_OVERRIDE && trp_element_get(element, "parent")) {
            bake->has_moves = true;
        }
        if (!trp_declares_node(element)) {
            continue;
        }
        bake->has_moves |= element->parent->kind == TRP_XML_OVERRIDE;
        uint32_t parent = trp_declares_node(element->parent) ? last : 0;
        while (parent && node_at(bake, parent)->source != element->parent) {
            parent = node_at(bake, parent)->parent;
        }
        if (!parent && trp_declares_node(element->parent) && done) {
            parent = trp_baked_find(bake->draft.baked, 0, trp_element_get(element->parent, "id"));
        }
        uint32_t node = add_node(bake, element, parent);
        done &= node != TRP_NO_NODE;
        last = node != TRP_NO_NODE ? node : last;
    }
    return done;
}

static TrpSuggestion suggest_address(Bake *bake, uint32_t scope, const char *address) {
    TrpSuggestion suggestion = {.wanted = address};
    TrpBuffer *known = &bake->reader.scratch;
    const TrpBaked *baked = bake->draft.baked;
    bool may_offer = trp_offers_take(bake->registry, baked->nodes.count);
    for (uint32_t node = scope + 1; may_offer && node < baked->nodes.count; node++) {
        trp_buffer_truncate(known, 0);
        if (!baked->nodes.items[node].removed && trp_baked_address(baked, scope, node, known)) {
            trp_suggestion_offer(&suggestion, trp_buffer_text(known));
        }
    }
    return suggestion;
}

static void warn_of_address(Bake *bake, const TrpElement *element, uint32_t scope,
                            const char *address, const char *outcome) {
    TrpSuggestion suggestion = suggest_address(bake, scope, address);
    trp_warning_at(bake->document, element, TRP_UNKNOWN_ADDRESS,
                   "nothing has the address '%s', so %s%s", address, outcome, suggestion.hint);
}

static bool is_present(const Bake *bake, uint32_t node) {
    return node != TRP_NO_NODE && !node_at(bake, node)->removed;
}

static const TrpClass *find_ref(TrpValueReader *reader, const TrpElement *element,
                                const char *address, TrpHandle *handle) {
    Bake *bake = reader->user;
    uint32_t node = trp_baked_find(bake->draft.baked, 0, address);
    if (!is_present(bake, node)) {
        warn_of_address(bake, element, 0, address, "this reference is null");
        return NULL;
    }
    *handle = trp_node_ref(node);
    return is_stand_in(bake, node_at(bake, node)) ? NULL : node_at(bake, node)->cls;
}

static uint64_t setting_key(uint32_t node, uint32_t offset) {
    return (uint64_t)(node + 1) << 32 | offset;
}

static const TrpElement *find_setting(const Bake *bake, uint32_t node, uint32_t offset) {
    for (const Setting *setting = bake->settings[node]; setting; setting = setting->earlier) {
        if (setting->offset == offset) {
            return setting->element;
        }
    }
    return trp_map_pointer(&bake->further_settings, setting_key(node, offset));
}

static bool set_once(Bake *bake, uint32_t node, uint32_t offset, const TrpElement *element,
                     const char *what) {
    const TrpElement *first = find_setting(bake, node, offset);
    if (first) {
        return trp_report_set_twice(bake->document, first, element, what);
    }
    const Setting *earlier = bake->settings[node];
    uint32_t count = earlier ? earlier->count : 0;
    if (count == MOST_LISTED_SETTINGS) {
        return trp_map_set_pointer(&bake->registry->allocator, &bake->further_settings,
                                   setting_key(node, offset), (void *)element) ||
               trp_out_of_memory(&bake->registry->log);
    }
    Setting *setting = trp_arena_take(&bake->draft.scratch, sizeof *setting, _Alignof(Setting));
    if (!setting) {
        return trp_out_of_memory(&bake->registry->log);
    }
    *setting = (Setting){earlier, element, offset, count + 1};
    bake->settings[node] = setting;
    return true;
}

static bool apply_value(Bake *bake, uint32_t node, const TrpElement *element, TrpPath path) {
    return set_once(bake, node, path.offset, element, path.leaf->name) &&
           trp_set_read(&bake->reader, element, path, node_at(bake, node)->image);
}

/* A stand-in takes the properties that it has, and says nothing of the rest. */
static bool apply_set(Bake *bake, uint32_t node, const TrpElement *set) {
    const TrpClass *cls = node_at(bake, node)->cls;
    TrpPath path;
    if (is_stand_in(bake, node_at(bake, node)) &&
        !trp_class_property(cls, trp_element_get(set, "name"))) {
        return true;
    }
    return trp_set_find(&bake->reader, set, cls, &cls->layout, &path) &&
           (!path.leaf || apply_value(bake, node, set, path));
}

static bool apply_variable(Bake *bake, const TrpElement *var) {
    const TrpProperty *property = trp_class_property(bake->cls, trp_element_get(var, "name"));
    bool has_value = var->first_child || trp_element_get(var, "value") ||
                     trp_element_get(var, "ref") || trp_element_get(var, "hex");
    if (!property || property->owner != bake->cls) {
        return true; /* its type is not here */
    }
    return !has_value || apply_value(bake, 0, var, (TrpPath){property, property, property->offset});
}

static bool apply_name(Bake *bake, uint32_t node, const TrpElement *element) {
    const char *name = trp_element_get(element, "name");
    return !name || (set_once(bake, node, NAME_OFFSET, element, "name") &&
                     (node_at(bake, node)->name = trp_intern(bake->registry, name)) != NULL);
}

static bool apply_move(Bake *bake, uint32_t node, const TrpElement *override) {
    const char *address = trp_element_get(override, "parent");
    uint32_t parent = address ? trp_baked_find(bake->draft.baked, 0, address) : TRP_NO_NODE;
    if (address && !is_present(bake, parent)) {
        warn_of_address(bake, override, 0, address, "its target stays where it is");
    }
    return !is_present(bake, parent) ||
           (set_once(bake, node, PARENT_OFFSET, override, "parent") &&
            trp_draft_move(&bake->draft, node, parent, location_of(bake, override)));
}

static bool plan_removal(Bake *bake, uint32_t node) {
    return trp_list_push(&bake->registry->allocator, &bake->removals, node) ||
           trp_out_of_memory(&bake->registry->log);
}

/* An <override> or a <remove>. One whose target is gone stays in the file, and does nothing. */
static bool apply_edit(Bake *bake, const TrpTreeWalk *walk) {
    const TrpElement *element = walk->element;
    bool removes = element->kind == TRP_XML_REMOVE;
    trp_check_own_attributes(bake->document, element);
    const char *target = trp_require_attribute(bake->document, element, "target");
    if (target && !is_present(bake, walk->node)) {
        warn_of_address(bake, element, walk->scope, target,
                        removes ? "nothing is removed" : "this override is kept but not used");
    }
    if (!target || !is_present(bake, walk->node)) {
        return target != NULL;
    }
    if ((removes || trp_element_get(element, "parent")) &&
        (!walk->node || node_at(bake, walk->node)->declared_in_c)) {
        return trp_error_at(bake->document, element, TRP_FORBIDDEN, "%s cannot be %s; %s",
                            walk->node ? "a component that is declared in C" : "the root",
                            removes ? "removed" : "moved", "disable it instead");
    }
    return removes ? plan_removal(bake, walk->node)
                   : apply_name(bake, walk->node, element) && apply_move(bake, walk->node, element);
}

/* Where an override has moved a node that this file declares, that stands, whichever comes first.
 */
static bool place_node(Bake *bake, const TrpTreeWalk *walk) {
    if (!is_present(bake, walk->holder)) {
        return plan_removal(bake, walk->node);
    }
    return !bake->has_moves || find_setting(bake, walk->node, PARENT_OFFSET) ||
           trp_draft_move(&bake->draft, walk->node, walk->holder, location_of(bake, walk->element));
}

static bool belongs_to_class(const Bake *bake, const TrpElement *element) {
    return bake->cls && element->parent == bake->root &&
           (element->kind == TRP_XML_VAR || element->kind == TRP_XML_GRAPH ||
            element->kind == TRP_XML_IMPLEMENTS || element->kind == TRP_XML_FEATURE ||
            element->kind == TRP_XML_FUNCTION || element->kind == TRP_XML_EVENT ||
            element->kind == TRP_XML_DISPATCHER);
}

static bool apply_element(Bake *bake, const TrpTreeWalk *walk) {
    const TrpElement *element = walk->element;
    switch (element->kind) {
    case TRP_XML_SET:
        return !is_present(bake, walk->node) || apply_set(bake, walk->node, element);
    case TRP_XML_ACTOR:
    case TRP_XML_COMPONENT:
        return apply_name(bake, walk->node, element) && place_node(bake, walk);
    case TRP_XML_OVERRIDE:
    case TRP_XML_REMOVE:
        return apply_edit(bake, walk);
    default:
        if (!belongs_to_class(bake, element)) {
            trp_warn_of_markup(bake->document, element);
            return true;
        }
        return element->kind != TRP_XML_VAR || apply_variable(bake, element);
    }
}

static bool apply_elements(Bake *bake) {
    bake->settings =
        trp_arena_new(&bake->draft.scratch, const Setting *, bake->draft.baked->nodes.count);
    if (!bake->settings) {
        return trp_out_of_memory(&bake->registry->log);
    }
    TrpTreeWalk walk = {.baked = bake->draft.baked, .root = bake->root};
    bool done = true;
    start_scout(bake);
    while (trp_tree_step(&walk)) {
        move_scout(bake, "ref");
        scout_name(bake);
        done &= apply_element(bake, &walk);
    }
    TRP_EACH_ITEM (node, bake->removals) {
        trp_draft_remove(&bake->draft, *node);
    }
    return done && !walk.failed;
}

static void start_variables(Bake *bake) {
    const TrpClass *cls = bake->cls;
    for (uint32_t i = cls->parent->properties.count; i < cls->properties.count; i++) {
        const TrpProperty *property = cls->properties.items[i];
        trp_value_start(property->type, (char *)node_at(bake, 0)->image + property->offset);
    }
}

static bool name_scene(Bake *bake) {
    trp_check_attributes(bake->document, bake->root, TRP_ATTRIBUTES("version", "name"));
    const char *name = trp_element_get(bake->root, "name");
    const char *file = trp_path_name(bake->document->path ? bake->document->path : "");
    const char *extension = strrchr(file, '.');
    size_t length = name ? strlen(name) : extension ? (size_t)(extension - file) : strlen(file);
    node_at(bake, 0)->name = trp_names_add(&bake->registry->names, name ? name : file, length);
    return node_at(bake, 0)->name || trp_out_of_memory(&bake->registry->log);
}

static bool make_room(Bake *bake, TrpNodeCounts counts) {
    TrpDraft *draft = &bake->draft;
    return trp_draft_expect(draft, counts.all) &&
           ((trp_arena_expect(&draft->baked->arena, counts.all * sizeof(TrpObject)) &&
             trp_arena_expect(&draft->scratch, counts.declared * sizeof(TrpLocation))) ||
            trp_out_of_memory(&bake->registry->log));
}

TrpBaked *trp_bake_document(TrpProject *project, const TrpDocument *document, const TrpClass *cls,
                            TrpNodeCounts counts) {
    TrpRegistry *registry = project->registry;
    Bake bake = {.registry = registry,
                 .document = document,
                 .root = trp_document_root(document),
                 .cls = cls,
                 .may_have_stand_ins = cls != NULL};
    if (!bake.root) {
        (void)trp_error_at(document, document->top, TRP_BAD_DOCUMENT, "the document is empty");
        return NULL;
    }
    bool done = trp_draft_start(&bake.draft, registry, cls, location_of(&bake, bake.root)) &&
                make_room(&bake, counts);
    if (done && cls) {
        start_variables(&bake);
    }
    if (done) {
        bake.reader =
            (TrpValueReader){registry, document, trp_draft_store(&bake.draft),
                             find_ref, &bake,    .scratch.allocator = registry->allocator};
        done = (cls || name_scene(&bake)) && add_nodes(&bake) && apply_elements(&bake);
    }
    trp_buffer_free(&bake.reader.scratch);
    trp_list_free(&registry->allocator, &bake.removals);
    trp_map_free(&registry->allocator, &bake.further_settings);
    if (!done) {
        trp_draft_discard(&bake.draft);
    }
    return done ? trp_draft_finish(&bake.draft) : NULL;
}
