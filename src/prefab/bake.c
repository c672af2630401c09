/* Baking one prefab or scene: first every node that it declares, so that any address can be found;
 * then its values, moves and removals. */
#include "definition/literal.h"
#include "prefab/prefab.h"

/* Offsets inside an object's header, which no property has, stand for these two. */
enum { NAME_OFFSET = 0, PARENT_OFFSET = 1 };

enum { MOST_LISTED_SETTINGS = 16 };

/* A pass over the tree prefetches what it will look up this many items later. Finding that takes an
 * item's texts, so those are prefetched twice as early. */
enum { LOOK_AHEAD = 6 };

/* What this definition has set on one node. */
typedef struct Setting {
    const struct Setting *earlier;
    const TrpLocation *location;
    uint32_t offset, count;
} Setting;

/* A tree item that others stand inside. */
typedef struct Level {
    uint32_t node;  /* that it declares or overrides; TRP_NO_NODE if its target leads nowhere */
    uint32_t scope; /* where a `target` inside it starts */
} Level;

typedef struct Bake {
    TrpRegistry *registry;
    const TrpLog *log;
    const TrpDefinition *definition;
    const TrpClass *cls; /* NULL for a scene */
    TrpDraft draft;
    TrpLiteralReader reader;
    uint32_t *declared;       /* by tree item, the node that it declares */
    Level *levels;            /* by depth plus one; the first is the root */
    const Setting **settings; /* by node, up to MOST_LISTED_SETTINGS */
    TrpMap further_settings;  /* the locations of the rest, by node and offset */
    TRP_ARRAY(uint32_t) removals;
    bool has_moves; /* then every node is placed in turn, to keep siblings in the file's order */
} Bake;

static TrpBakedNode *node_at(const Bake *bake, uint32_t index) {
    return &bake->draft.baked->nodes.items[index];
}

static bool report_clash(const Bake *bake, const TrpTreeItem *item, const TrpBakedNode *other) {
    if (!other->item) {
        return trp_error(bake->log, TRP_DUPLICATE_ID, item->location,
                         "the id '%s' is that of a %s that %s declares in C; choose another",
                         other->id, other->cls->name, node_at(bake, 0)->cls->native->name);
    }
    const TrpDefinition *declarer =
        other->declarer ? &bake->registry->classes.items[other->declarer - 1]->defined->definition
                        : bake->definition;
    TrpLocation first = declarer->tree.items[other->item - 1].location;
    return trp_error(bake->log, TRP_DUPLICATE_ID, item->location,
                     "the id '%s' is already used at %s:%u; choose another", other->id,
                     first.file ? first.file : "", first.line);
}

/* A plain actor or component stands in for a class that is not here, so that the rest loads. */
static const TrpClass *class_of_item(Bake *bake, const TrpTreeItem *item, bool *is_stand_in) {
    const char *name = item->class_name;
    const TrpClass *cls = trp_class_find(bake->registry, name);
    bool is_actor = item->kind == TRP_TREE_ACTOR;
    *is_stand_in = name && (!cls || (trp_base_is_unknown(cls) && cls->is_actor != is_actor));
    if (*is_stand_in) {
        TrpSuggestion suggestion = trp_suggest_class(bake->registry, cls ? "" : name);
        trp_warning(bake->log, TRP_UNKNOWN_CLASS, item->location,
                    "%s '%s', so a plain %s stands in for it%s",
                    cls ? "the base class is missing for" : "there is no class", name,
                    is_actor ? "actor" : "component", suggestion.hint);
        return is_actor ? trp_class(TrpActor, bake->registry).cls
                        : trp_class(TrpComponent, bake->registry).cls;
    }
    if (!name || !trp_check_spawnable(cls, item->location)) {
        return NULL;
    }
    if (cls->settings.attached_in_c) {
        (void)trp_error(bake->log, TRP_FORBIDDEN, item->location, "only C code may attach a %s",
                        cls->name);
        return NULL;
    }
    if (cls->is_actor != is_actor) {
        (void)trp_error(bake->log, TRP_WRONG_CLASS, item->location, "%s is %s; write <%s>",
                        cls->name, is_actor ? "a component" : "an actor",
                        is_actor ? "component" : "actor");
        return NULL;
    }
    if (!trp_class_is_called(cls, name)) {
        trp_note(bake->log, TRP_RENAMED, item->location, "the class '%s' is now called '%s'", name,
                 cls->name);
    }
    return cls;
}

static uint32_t add_node(Bake *bake, uint32_t index, uint32_t parent) {
    const TrpTreeItem *item = &bake->definition->tree.items[index];
    bool is_stand_in;
    const TrpClass *cls = class_of_item(bake, item, &is_stand_in);
    uint32_t other = item->id ? trp_baked_find(bake->draft.baked, 0, item->id) : TRP_NO_NODE;
    if (other != TRP_NO_NODE && trp_is_plain_name(item->id)) {
        report_clash(bake, item, node_at(bake, other));
        return TRP_NO_NODE;
    }
    uint32_t node = item->id && cls
                        ? trp_draft_add(&bake->draft, cls, parent, item->id, item->location)
                        : TRP_NO_NODE;
    if (node != TRP_NO_NODE) {
        node_at(bake, node)->declarer = bake->cls ? bake->cls->number : 0;
        node_at(bake, node)->item = index + 1;
        node_at(bake, node)->is_stand_in = is_stand_in;
        if (item->was &&
            !(node_at(bake, node)->was = trp_intern(bake->draft.baked->registry, item->was))) {
            return TRP_NO_NODE;
        }
    }
    return node;
}

/* What stands inside an override waits under the root until the override's target is known. */
static bool add_nodes(Bake *bake) {
    const TrpTreeItem *items = bake->definition->tree.items;
    uint32_t count = bake->definition->tree.count;
    bool done = true;
    for (uint32_t i = 0; i < count; i++) {
        const TrpTreeItem *item = &items[i];
        if (i + 2 * LOOK_AHEAD < count) {
            trp_prefetch(items[i + 2 * LOOK_AHEAD].id);
            trp_prefetch(items[i + 2 * LOOK_AHEAD].class_name);
        }
        if (i + LOOK_AHEAD < count && item[LOOK_AHEAD].id) {
            trp_baked_prefetch_id(bake->draft.baked, item[LOOK_AHEAD].id);
        }
        uint32_t parent = bake->levels[item->depth].node, node = TRP_NO_NODE;
        if (trp_item_declares(item)) {
            bake->has_moves |= parent == TRP_NO_NODE;
            node = bake->declared[i] = add_node(bake, i, parent == TRP_NO_NODE ? 0 : parent);
            done &= node != TRP_NO_NODE;
        }
        bake->has_moves |= item->parent != NULL;
        bake->levels[item->depth + 1].node = node;
    }
    return done;
}

static void warn_of_address(const Bake *bake, TrpLocation location, uint32_t scope,
                            const char *address, const char *outcome) {
    TrpSuggestion suggestion = {.wanted = address};
    TrpBuffer known = {.allocator = bake->registry->allocator};
    const TrpBaked *baked = bake->draft.baked;
    bool may_offer = trp_offers_take(bake->registry, baked->nodes.count);
    for (uint32_t node = scope + 1; may_offer && node < baked->nodes.count; node++) {
        trp_buffer_truncate(&known, 0);
        if (!baked->nodes.items[node].removed && trp_baked_address(baked, scope, node, &known)) {
            trp_suggestion_offer(&suggestion, trp_buffer_text(&known));
        }
    }
    trp_buffer_free(&known);
    trp_warning(bake->log, TRP_UNKNOWN_ADDRESS, location, "nothing has the address '%s', so %s%s",
                address, outcome, suggestion.hint);
}

static bool is_present(const Bake *bake, uint32_t node) {
    return node != TRP_NO_NODE && !node_at(bake, node)->removed;
}

static const TrpClass *find_ref(void *user, const TrpLiteral *literal, TrpHandle *handle) {
    const Bake *bake = user;
    uint32_t node = trp_baked_find(bake->draft.baked, 0, literal->ref);
    if (!is_present(bake, node)) {
        warn_of_address(bake, literal->location, 0, literal->ref, "this reference is null");
        return NULL;
    }
    *handle = trp_node_ref(node);
    return node_at(bake, node)->is_stand_in ? NULL : node_at(bake, node)->cls;
}

static uint64_t setting_key(uint32_t node, uint32_t offset) {
    return (uint64_t)(node + 1) << 32 | offset;
}

static const TrpLocation *find_setting(const Bake *bake, uint32_t node, uint32_t offset) {
    for (const Setting *setting = bake->settings[node]; setting; setting = setting->earlier) {
        if (setting->offset == offset) {
            return setting->location;
        }
    }
    return trp_map_pointer(&bake->further_settings, setting_key(node, offset));
}

static bool set_once(Bake *bake, uint32_t node, uint32_t offset, const TrpLocation *location,
                     const char *what) {
    const TrpLocation *first = find_setting(bake, node, offset);
    if (first) {
        return trp_report_set_twice(bake->log, *first, *location, what);
    }
    const Setting *earlier = bake->settings[node];
    uint32_t count = earlier ? earlier->count : 0;
    if (count == MOST_LISTED_SETTINGS) {
        return trp_map_set_pointer(&bake->registry->allocator, &bake->further_settings,
                                   setting_key(node, offset), (void *)location) ||
               trp_out_of_memory(bake->log);
    }
    Setting *setting = trp_arena_take(&bake->draft.scratch, sizeof *setting, _Alignof(Setting));
    if (!setting) {
        return trp_out_of_memory(bake->log);
    }
    *setting = (Setting){earlier, location, offset, count + 1};
    bake->settings[node] = setting;
    return true;
}

static bool apply_value(Bake *bake, uint32_t node, const TrpLiteral *value, TrpPath path) {
    return set_once(bake, node, path.offset, &value->location, path.leaf->name) &&
           trp_literal_assign(&bake->reader, value, path, node_at(bake, node)->image);
}

/* A stand-in takes the properties that it has, and says nothing of the rest. */
static bool apply_values(Bake *bake, uint32_t node, const TrpLiteral *values, uint32_t count) {
    const TrpClass *cls = node_at(bake, node)->cls;
    bool done = true, is_stand_in = node_at(bake, node)->is_stand_in;
    for (uint32_t i = 0; i < count; i++) {
        TrpPath path;
        if (!is_stand_in || trp_class_property(cls, values[i].name)) {
            done &= trp_literal_find(&bake->reader, &values[i], cls, &cls->layout, &path) &&
                    (!path.leaf || apply_value(bake, node, &values[i], path));
        }
    }
    return done;
}

static bool apply_variable(Bake *bake, const TrpVariable *variable) {
    const TrpProperty *property = trp_class_property(bake->cls, variable->name);
    if (!property || property->owner != bake->cls) {
        return true; /* its type is not here */
    }
    return !trp_literal_is_given(&variable->value) ||
           apply_value(bake, 0, &variable->value, (TrpPath){property, property, property->offset});
}

static bool apply_name(Bake *bake, uint32_t node, const TrpTreeItem *item) {
    return !item->name ||
           (set_once(bake, node, NAME_OFFSET, &item->location, "name") &&
            (node_at(bake, node)->name = trp_intern(bake->registry, item->name)) != NULL);
}

static bool apply_move(Bake *bake, uint32_t node, const TrpTreeItem *override) {
    const char *address = override->parent;
    uint32_t parent = address ? trp_baked_find(bake->draft.baked, 0, address) : TRP_NO_NODE;
    if (address && !is_present(bake, parent)) {
        warn_of_address(bake, override->location, 0, address, "its target stays where it is");
    }
    return !is_present(bake, parent) ||
           (set_once(bake, node, PARENT_OFFSET, &override->location, "parent") &&
            trp_draft_move(&bake->draft, node, parent, override->location));
}

static bool plan_removal(Bake *bake, uint32_t node) {
    return trp_list_push(&bake->registry->allocator, &bake->removals, node) ||
           trp_out_of_memory(bake->log);
}

/* An override or a removal. One whose target is gone does nothing. */
static bool apply_edit(Bake *bake, const TrpTreeItem *item, uint32_t scope, uint32_t node) {
    bool removes = item->kind == TRP_TREE_REMOVE;
    if (item->target && !is_present(bake, node)) {
        warn_of_address(bake, item->location, scope, item->target,
                        removes ? "nothing is removed" : "this override is kept but not used");
    }
    if (!is_present(bake, node)) {
        return true;
    }
    if ((removes || item->parent) && (!node || node_at(bake, node)->declared_in_c)) {
        return trp_error(bake->log, TRP_FORBIDDEN, item->location, "%s cannot be %s; %s",
                         node ? "a component that is declared in C" : "the root",
                         removes ? "removed" : "moved", "disable it instead");
    }
    return removes ? plan_removal(bake, node)
                   : apply_name(bake, node, item) && apply_move(bake, node, item);
}

/* Where an override has moved a node of this definition, that stands, whichever comes first. */
static bool place_node(Bake *bake, const TrpTreeItem *item, uint32_t node, uint32_t holder) {
    if (!is_present(bake, holder)) {
        return plan_removal(bake, node);
    }
    return !bake->has_moves || find_setting(bake, node, PARENT_OFFSET) ||
           trp_draft_move(&bake->draft, node, holder, item->location);
}

static bool apply_item(Bake *bake, uint32_t index) {
    const TrpTreeItem *item = &bake->definition->tree.items[index];
    Level around = bake->levels[item->depth];
    uint32_t node = trp_item_declares(item) ? bake->declared[index]
                    : item->target ? trp_baked_find(bake->draft.baked, around.scope, item->target)
                                   : TRP_NO_NODE;
    bake->levels[item->depth + 1] =
        (Level){node, item->kind == TRP_TREE_ACTOR ? node : around.scope};
    bool done = trp_item_declares(item)
                    ? apply_name(bake, node, item) && place_node(bake, item, node, around.node)
                    : apply_edit(bake, item, around.scope, node);
    return (!is_present(bake, node) ||
            apply_values(bake, node, item->values.items, item->values.count)) &&
           done;
}

static void prefetch_texts(const TrpTreeItem *item) {
    trp_prefetch(item->name);
    TRP_EACH_ITEM (value, item->values) {
        trp_prefetch(value->name);
        trp_prefetch(value->ref ? value->ref : value->text);
    }
}

static void prefetch_lookups(const Bake *bake, const TrpTreeItem *item) {
    if (item->name) {
        trp_names_prefetch(&bake->registry->names, item->name, strlen(item->name));
    }
    TRP_EACH_ITEM (value, item->values) {
        if (value->ref) {
            trp_baked_prefetch_id(bake->draft.baked, value->ref);
        }
    }
}

static bool apply_definition(Bake *bake) {
    const TrpDefinition *definition = bake->definition;
    bake->settings =
        trp_arena_new(&bake->draft.scratch, const Setting *, bake->draft.baked->nodes.count);
    if (!bake->settings) {
        return trp_out_of_memory(bake->log);
    }
    bool done = true;
    TRP_EACH_ITEM (variable, definition->variables) {
        done &= apply_variable(bake, variable);
    }
    done &= apply_values(bake, 0, definition->values.items, definition->values.count);
    for (uint32_t i = 0; i < definition->tree.count; i++) {
        if (i + 2 * LOOK_AHEAD < definition->tree.count) {
            prefetch_texts(&definition->tree.items[i + 2 * LOOK_AHEAD]);
        }
        if (i + LOOK_AHEAD < definition->tree.count) {
            prefetch_lookups(bake, &definition->tree.items[i + LOOK_AHEAD]);
        }
        done &= apply_item(bake, i);
    }
    TRP_EACH_ITEM (node, bake->removals) {
        trp_draft_remove(&bake->draft, *node);
    }
    return done;
}

static bool start_variables(Bake *bake) {
    const TrpClass *cls = bake->cls;
    bool done = true;
    for (uint32_t i = cls->parent->properties.count; i < cls->properties.count; i++) {
        const TrpProperty *property = cls->properties.items[i];
        done &= trp_value_start_in(trp_draft_store(&bake->draft), property->type,
                                   (char *)node_at(bake, 0)->image + property->offset);
    }
    return done || trp_out_of_memory(bake->log);
}

static bool make_room(Bake *bake, uint32_t nodes) {
    TrpDraft *draft = &bake->draft;
    uint32_t items = bake->definition->tree.count, deepest = 0;
    TRP_EACH_ITEM (item, bake->definition->tree) {
        deepest = item->depth > deepest ? item->depth : deepest;
    }
    return trp_draft_expect(draft, nodes) &&
           ((trp_arena_expect(&draft->baked->arena, nodes * sizeof(TrpObject)) &&
             trp_arena_expect(&draft->scratch, items * sizeof(TrpLocation)) &&
             (bake->declared = trp_arena_new(&draft->scratch, uint32_t, items)) &&
             (bake->levels = trp_arena_new(&draft->scratch, Level, deepest + 2))) ||
            trp_out_of_memory(bake->log));
}

TrpBaked *trp_bake_definition(TrpRegistry *registry, const TrpDefined *defined, uint32_t nodes) {
    const TrpDefinition *definition = &defined->definition;
    Bake bake = {registry, &registry->log, definition, .cls = defined->cls};
    bool is_well_formed = trp_problems_report(defined->tree_problems, bake.log);
    bool done = trp_draft_start(&bake.draft, registry, bake.cls, definition->location) &&
                make_room(&bake, nodes);
    if (done && bake.cls) {
        done = start_variables(&bake);
    } else if (done) {
        done = (node_at(&bake, 0)->name = trp_intern(registry, definition->name)) != NULL;
    }
    if (done) {
        bake.reader =
            (TrpLiteralReader){registry, trp_draft_store(&bake.draft), find_ref, .user = &bake};
        done = add_nodes(&bake) && apply_definition(&bake) && is_well_formed;
    }
    trp_list_free(&registry->allocator, &bake.removals);
    trp_map_free(&registry->allocator, &bake.further_settings);
    if (!done) {
        trp_draft_discard(&bake.draft);
    }
    return done ? trp_draft_finish(&bake.draft) : NULL;
}
