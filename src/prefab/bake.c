/* Baking one prefab or scene. The tree is read once: each item's node is added and given its values
 * while it is in the cache. What needs an address waits until every node is there and indexed:
 * overrides, removals, and values that may hold a reference. */
#include "prefab/bake.h"

/* A tree item that others stand inside. */
typedef struct TrpLevel {
    uint32_t node;  /* that it declares or overrides; TRP_NO_NODE if that is not known */
    uint32_t scope; /* where a `target` inside it starts */
} TrpLevel;

typedef struct TrpOutlineItem {
    uint32_t node; /* that it declares; TRP_NO_NODE for an edit */
    uint32_t depth;
} TrpOutlineItem;

/* An override or a removal. */
typedef struct TrpLaterEdit {
    struct TrpLaterEdit *next;
    TrpTreeItem item;
} TrpLaterEdit;

static TrpLocation location_of_item(const TrpBake *bake, uint32_t index) {
    const TrpDefinition *definition = &bake->defined->definition;
    return bake->lines ? (TrpLocation){definition->location.file, bake->lines[index], 0}
                       : definition->tree.items[index].location;
}

static bool is_own(const TrpBake *bake, const TrpBakedNode *node) {
    return node->item && !node->scope && node->declarer == (bake->cls ? bake->cls->number : 0);
}

/* The item that brought the node in. */
static TrpLocation locate(const TrpDraft *draft, uint32_t index) {
    const TrpBake *bake = (const TrpBake *)draft;
    const TrpBakedNode *node = trp_bake_node(bake, index);
    while (index && node->scope) {
        node = trp_bake_node(bake, node->scope);
    }
    return is_own(bake, node) ? location_of_item(bake, node->item - 1)
                              : bake->defined->definition.location;
}

/* ---- Adding nodes ---- */

/* A plain actor or component stands in for a class that is not here, so that the rest loads. */
static const TrpClass *find_class(TrpBake *bake, const TrpTreeItem *item, bool *is_stand_in) {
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
    if (trp_class_is_called(cls, name)) {
        bake->classes[trp_bake_cache_index(name, 0)] = (TrpKnownClass){name, cls};
    } else {
        trp_note(bake->log, TRP_RENAMED, item->location, "the class '%s' is now called '%s'", name,
                 cls->name);
    }
    return cls;
}

static bool grow_settings(TrpBake *bake) {
    uint32_t known = bake->settings.count;
    uint32_t nodes = bake->draft.baked->nodes.count;
    nodes = bake->draft.source ? bake->draft.source_root + bake->draft.source->nodes.count : nodes;
    return trp_any_insert(&bake->registry->allocator, &bake->settings.any, known, nodes - known,
                          sizeof(TrpSetting *)) ||
           trp_out_of_memory(bake->log);
}

/* A pack's strings last as long as interned ones. */
static bool keep_text(const TrpBake *bake, const char *text, const char **kept) {
    *kept = bake->defined->tree_reader ? text : trp_intern(bake->registry, text);
    return *kept != NULL;
}

static uint32_t add_node(TrpBake *bake, const TrpTreeItem *item, uint32_t parent) {
    const TrpKnownClass *known = &bake->classes[trp_bake_cache_index(item->class_name, 0)];
    bool is_stand_in = false;
    const TrpClass *cls = known->cls && known->name == item->class_name &&
                                  known->cls->is_actor == (item->kind == TRP_TREE_ACTOR)
                              ? known->cls
                              : find_class(bake, item, &is_stand_in);
    const TrpBaked *source = !cls || !item->id ? NULL
                             : cls->baked      ? cls->baked
                                               : trp_class_baked(cls);
    uint32_t index = source
                         ? trp_draft_append(&bake->draft, source, parent, item->id, &item->location)
                         : TRP_NO_NODE;
    if (index == TRP_NO_NODE || (bake->has_edits && !grow_settings(bake))) {
        return TRP_NO_NODE;
    }
    TrpBakedNode *node = trp_bake_node(bake, index);
    node->declarer = bake->cls ? bake->cls->number : 0;
    node->item = bake->at + 1;
    node->is_stand_in = is_stand_in;
    return !item->was || keep_text(bake, item->was, &node->was) ? index : TRP_NO_NODE;
}

static bool apply_name(TrpBake *bake, uint32_t node, const TrpTreeItem *item) {
    return !item->name ||
           (trp_bake_set_once(bake, node, TRP_NAME_OFFSET, &item->location, "name") &&
            keep_text(bake, item->name, &trp_bake_node(bake, node)->name));
}

/* A reader's list of values does not last, so it is copied too. */
static bool keep_edit(TrpBake *bake, const TrpTreeItem *item, const TrpFloats *floats) {
    TrpArena *scratch = &bake->draft.scratch;
    uint32_t count = floats ? item->values.count : 0;
    TrpLaterEdit *edit = trp_arena_new(scratch, TrpLaterEdit, 1);
    TrpLiteral *values = trp_arena_new(scratch, TrpLiteral, count);
    if (!edit || !values) {
        return trp_out_of_memory(bake->log);
    }
    edit->item = *item;
    edit->item.values.items = floats ? values : item->values.items;
    *bake->next_edit = edit;
    bake->next_edit = &edit->next;
    bool done = true;
    for (uint32_t i = 0; i < count; i++) {
        values[i] = item->values.items[i];
        done = done && (!floats[i].count || trp_bake_spell(bake, &values[i], floats[i]));
    }
    return done;
}

/* What stands inside an override waits under the root until the override's target is known. */
static void add_item(TrpBake *bake, const TrpTreeItem *item, const TrpFloats *floats) {
    uint32_t parent = bake->levels.items[item->depth].node, node = TRP_NO_NODE;
    if (trp_item_declares(item)) {
        bake->has_moves |= parent == TRP_NO_NODE;
        bake->listed_count = 0;
        bake->listed_offsets = 0;
        node = add_node(bake, item, parent == TRP_NO_NODE ? 0 : parent);
        bake->lacks_nodes |= node == TRP_NO_NODE;
        bake->failed |= node == TRP_NO_NODE || !apply_name(bake, node, item);
        bake->failed |= node != TRP_NO_NODE && !trp_bake_values(bake, node, item->values.items,
                                                                item->values.count, floats);
    } else {
        bake->has_moves |= item->parent != NULL;
        bake->lacks_nodes |= !keep_edit(bake, item, floats);
    }
    bake->levels.items[item->depth + 1].node = node;
    if (bake->outline) {
        bake->outline[bake->at] = (TrpOutlineItem){node, item->depth};
    }
    if (bake->lines) {
        bake->lines[bake->at] = item->location.line;
    }
}

/* A large tree's texts have left the cache. Finding the slot of a name takes its text, so the texts
 * are fetched twice as early. */
static const TrpTreeItem *look_ahead(const TrpBake *bake) {
    enum { SOON = 6, LATER = 2 * SOON };
    const TrpTreeItem *item = &bake->defined->definition.tree.items[bake->at];
    if (bake->item_count - bake->at > LATER) {
        trp_prefetch(item[LATER].id);
        trp_prefetch(item[LATER].class_name);
        trp_prefetch(item[LATER].name);
        TRP_EACH_ITEM (value, item[LATER].values) {
            trp_prefetch(value->name);
            trp_prefetch(value->text);
        }
        if (item[SOON].name) {
            trp_names_prefetch(&bake->registry->names, item[SOON].name, strlen(item[SOON].name));
        }
    }
    return item;
}

static TrpStep add_items(TrpBake *bake) {
    TrpTreeReader *reader = bake->defined->tree_reader;
    TrpDraft *draft = &bake->draft;
    for (uint32_t work = 0; work < TRP_STEP_SIZE; work++) {
        if (draft->source) {
            uint32_t before = draft->baked->nodes.count;
            if (!trp_draft_copy_parts(draft, TRP_STEP_SIZE)) {
                return TRP_STEP_FAILED;
            }
            work += draft->baked->nodes.count - before;
            continue;
        }
        if (bake->at == bake->item_count) {
            return trp_baked_reserve_ids(draft->baked) ? TRP_STEP_DONE : TRP_STEP_FAILED;
        }
        const TrpTreeItem *item = reader ? reader->next(reader) : look_ahead(bake);
        if (!item || !(trp_list_reserve(&bake->registry->allocator, &bake->levels,
                                        (size_t)item->depth + 2) ||
                       trp_out_of_memory(bake->log))) {
            return TRP_STEP_FAILED;
        }
        add_item(bake, item, reader ? reader->floats : NULL);
        bake->at++;
    }
    return TRP_STEP_MORE;
}

/* ---- Ids ---- */

static void report_clash(const TrpBake *bake, uint32_t node, const TrpBakedNode *other) {
    TrpLocation location = locate(&bake->draft, node);
    if (!other->item) {
        (void)trp_error(bake->log, TRP_DUPLICATE_ID, location,
                        "the id '%s' is that of a %s that %s declares in C; choose another",
                        other->id, other->cls->name, trp_bake_node(bake, 0)->cls->native->name);
        return;
    }
    TrpLocation first = is_own(bake, other) ? location_of_item(bake, other->item - 1)
                                            : bake->registry->classes.items[other->declarer - 1]
                                                  ->defined->definition.tree.items[other->item - 1]
                                                  .location;
    (void)trp_error(bake->log, TRP_DUPLICATE_ID, location,
                    "the id '%s' is already used at %s:%u; choose another", other->id,
                    first.file ? first.file : "", first.line);
}

static TrpStep index_ids(TrpBake *bake) {
    TrpBaked *baked = bake->draft.baked;
    bake->at = trp_step_end(bake->at, baked->nodes.count);
    for (uint32_t other; (other = trp_baked_index_ids(baked, bake->at)) != TRP_NO_NODE;) {
        report_clash(bake, baked->indexed - 1, trp_bake_node(bake, other));
        bake->lacks_nodes = true;
    }
    bake->next_later = NULL;
    return bake->at < baked->nodes.count ? TRP_STEP_MORE
           : bake->lacks_nodes           ? TRP_STEP_FAILED
                                         : TRP_STEP_DONE;
}

static TrpStep apply_later_values(TrpBake *bake) {
    bake->failed |= !trp_bake_later_values(bake);
    return bake->later ? TRP_STEP_MORE : TRP_STEP_DONE;
}

/* ---- Overrides and removals ---- */

static bool apply_move(TrpBake *bake, uint32_t node, const TrpTreeItem *override) {
    const char *address = override->parent;
    uint32_t parent = address ? trp_baked_find(bake->draft.baked, 0, address) : TRP_NO_NODE;
    if (address && !trp_bake_has_node(bake, parent)) {
        trp_bake_warn_of_address(bake, override->location, 0, address,
                                 "its target stays where it is");
    }
    return !trp_bake_has_node(bake, parent) ||
           (trp_bake_set_once(bake, node, TRP_PARENT_OFFSET, &override->location, "parent") &&
            trp_draft_move(&bake->draft, node, parent, override->location));
}

static bool plan_removal(TrpBake *bake, uint32_t node) {
    return trp_list_push(&bake->registry->allocator, &bake->removals, node) ||
           trp_out_of_memory(bake->log);
}

static bool change_node(TrpBake *bake, const TrpTreeItem *item, uint32_t node) {
    bool removes = item->kind == TRP_TREE_REMOVE;
    if ((removes || item->parent) && (!node || trp_bake_node(bake, node)->declared_in_c)) {
        return trp_error(bake->log, TRP_FORBIDDEN, item->location, "%s cannot be %s; %s",
                         node ? "a component that is declared in C" : "the root",
                         removes ? "removed" : "moved", "disable it instead");
    }
    return removes ? plan_removal(bake, node)
                   : apply_name(bake, node, item) && apply_move(bake, node, item);
}

/* Gives its target. One whose target is gone does nothing. */
static uint32_t apply_edit(TrpBake *bake, const TrpTreeItem *item, uint32_t scope) {
    uint32_t node =
        item->target ? trp_baked_find(bake->draft.baked, scope, item->target) : TRP_NO_NODE;
    if (trp_bake_has_node(bake, node)) {
        bake->failed |= !change_node(bake, item, node);
        bake->failed |= !trp_bake_values(bake, node, item->values.items, item->values.count, NULL);
    } else if (item->target) {
        trp_bake_warn_of_address(bake, item->location, scope, item->target,
                                 item->kind == TRP_TREE_REMOVE
                                     ? "nothing is removed"
                                     : "this override is kept but not used");
    }
    return node;
}

/* Where an override has moved a node of this definition, that stands, whichever comes first. */
static bool place_node(TrpBake *bake, uint32_t node, uint32_t holder) {
    if (!trp_bake_has_node(bake, holder)) {
        return plan_removal(bake, node);
    }
    return !bake->has_moves || trp_bake_is_set(bake, node, TRP_PARENT_OFFSET) ||
           trp_draft_move(&bake->draft, node, holder, location_of_item(bake, bake->at));
}

static TrpStep apply_edits(TrpBake *bake) {
    uint32_t count = bake->has_edits ? bake->item_count : 0;
    for (uint32_t end = trp_step_end(bake->at, count); bake->at < end; bake->at++) {
        TrpOutlineItem item = bake->outline[bake->at];
        TrpLevel around = bake->levels.items[item.depth];
        TrpLevel *own = &bake->levels.items[item.depth + 1];
        if (item.node == TRP_NO_NODE) {
            *own = (TrpLevel){apply_edit(bake, &bake->edits->item, around.scope), around.scope};
            bake->edits = bake->edits->next;
        } else {
            bool is_actor = trp_bake_node(bake, item.node)->cls->is_actor;
            *own = (TrpLevel){item.node, is_actor ? item.node : around.scope};
            bake->failed |= !place_node(bake, item.node, around.node);
        }
    }
    if (bake->at < count) {
        return TRP_STEP_MORE;
    }
    TRP_EACH_ITEM (node, bake->removals) {
        trp_draft_remove(&bake->draft, *node);
    }
    return bake->failed ? TRP_STEP_FAILED : TRP_STEP_DONE;
}

/* ---- The whole ---- */

static bool make_room(TrpBake *bake) {
    TrpArena *scratch = &bake->draft.scratch;
    size_t items = bake->item_count;
    bool has_room =
        trp_list_add(&bake->registry->allocator, &bake->levels) &&
        trp_arena_expect(scratch, items * 4 * sizeof(uint32_t)) &&
        (!bake->defined->tree_reader ||
         (bake->lines = trp_arena_take(scratch, items * sizeof(uint32_t), sizeof(uint32_t)))) &&
        (!bake->has_edits ||
         (trp_list_reserve(&bake->registry->allocator, &bake->settings, bake->expected_nodes) &&
          (bake->outline =
               trp_arena_take(scratch, items * sizeof(TrpOutlineItem), sizeof(uint32_t)))));
    return (has_room || trp_out_of_memory(bake->log)) &&
           trp_draft_expect(&bake->draft, bake->expected_nodes) &&
           (!bake->has_edits || grow_settings(bake));
}

bool trp_bake_begin(TrpBake *bake, TrpRegistry *registry, const TrpDefined *defined, uint32_t nodes,
                    bool has_edits) {
    const TrpDefinition *definition = &defined->definition;
    const TrpTreeReader *reader = defined->tree_reader;
    *bake = (TrpBake){.registry = registry,
                      .log = &registry->log,
                      .defined = defined,
                      .cls = defined->cls,
                      .item_count = reader ? reader->count : definition->tree.count,
                      .expected_nodes = nodes,
                      .has_edits = has_edits,
                      .next_edit = &bake->edits};
    bake->failed = !trp_problems_report(defined->tree_problems, bake->log);
    if (!trp_draft_begin(&bake->draft, registry, bake->cls, definition->location) ||
        !make_room(bake) ||
        !(bake->cls || keep_text(bake, definition->name, &trp_bake_node(bake, 0)->name))) {
        return false;
    }
    bake->draft.locate = locate;
    bake->draft.borrows_ids = reader != NULL;
    trp_bake_start_values(bake);
    bake->failed |= bake->cls && !trp_bake_variables(bake);
    bake->failed |=
        !trp_bake_values(bake, 0, definition->values.items, definition->values.count, NULL);
    return true;
}

static TrpStep finish(TrpBake *bake) {
    return trp_draft_finish_step(&bake->draft);
}

/* Each with the share of a large scene's time that has gone by its end. */
static const struct {
    TrpStep (*step)(TrpBake *bake);
    float progress;
} phases[] = {{add_items, 0.6f},
              {index_ids, 0.65f},
              {apply_later_values, 0.75f},
              {apply_edits, 0.8f},
              {finish, 1}};

TrpStep trp_bake_step(TrpBake *bake) {
    TrpStep step = phases[bake->phase].step(bake);
    if (step != TRP_STEP_DONE) {
        return step;
    }
    bake->at = 0;
    return ++bake->phase == TRP_COUNT(phases) ? TRP_STEP_DONE : TRP_STEP_MORE;
}

float trp_bake_progress(const TrpBake *bake) {
    return bake->phase ? phases[bake->phase - 1].progress
                       : phases[0].progress * (float)bake->draft.baked->nodes.count /
                             (float)bake->expected_nodes;
}

TrpBaked *trp_bake_end(TrpBake *bake) {
    const TrpAllocator *allocator = &bake->registry->allocator;
    trp_list_free(allocator, &bake->levels);
    trp_list_free(allocator, &bake->removals);
    trp_list_free(allocator, &bake->settings);
    trp_map_free(allocator, &bake->further_settings);
    if (bake->phase == TRP_COUNT(phases)) {
        return trp_draft_finish(&bake->draft);
    }
    trp_draft_discard(&bake->draft);
    return NULL;
}
