/* The outliner: one window on the rows of a tree. Only that window's rows are described. */
#include "remote/call.h"

typedef struct Outline {
    const TrpStage *stage;
    const TrpObject *revealed;
    TrpMap expanded; /* by place */
    size_t first, count, total;
    json_int_t index; /* of the revealed row, or -1 */
    json_t *rows;
    bool wants_addresses; /* of the rows that can be selected, in place of the rows */
} Outline;

static bool has_children(const TrpObject *object) {
    const TrpActor *actor = trp_cast(TrpActor, object);
    return actor && (actor->first_child_ || actor->first_component_);
}

static int depth_of(const TrpStage *stage, const TrpObject *object) {
    const TrpActor *actor = trp_cast(TrpActor, object);
    int depth = actor ? actor->depth_ : trp_parent(object)->depth_ + 1;
    return trp_is_a(TrpScene, stage->root) ? depth : depth - 1;
}

static void add_row(Outline *outline, const TrpObject *object, bool is_expanded, bool matches) {
    const TrpStage *stage = outline->stage;
    size_t index = outline->total++;
    outline->index = object == outline->revealed ? (json_int_t)index : outline->index;
    if (index < outline->first || index - outline->first >= outline->count) {
        return;
    }
    const TrpObject *parent = trp_stage_parent(stage, object);
    if (outline->wants_addresses) {
        if (parent && matches) {
            trp_json_add(&outline->rows, trp_stage_address_json(stage, object));
        }
        return;
    }
    json_t *row = trp_stage_describe(stage, object);
    trp_json_update(
        &row, json_pack("{ss si so sb sb sb sb sb sb}", "kind", trp_object_kind_name(object),
                        "depth", depth_of(stage, object), "parent",
                        parent ? trp_stage_address_json(stage, parent) : json_null(),
                        "has_children", has_children(object), "expanded", is_expanded, "enabled",
                        trp_enabled(object), "is_prefab", trp_class_is_prefab(object->kind_->cls),
                        "inherited", trp_stage_inherits(stage, object), "matches", matches));
    trp_json_add(&outline->rows, row);
}

static void list_expanded(Outline *outline) {
    const TrpStage *stage = outline->stage;
    bool is_expanded = true;
    for (const TrpObject *object = NULL; (object = trp_stage_next(stage, object, is_expanded));) {
        is_expanded = object == stage->root || !object->parent_ ||
                      trp_map_find(&outline->expanded, trp_place_of(object));
        add_row(outline, object, is_expanded, true);
    }
}

/* `path` leads from the root to the current object, and its first `shown` have their rows. */
static bool list_matches(Outline *outline, const char *search) {
    const TrpStage *stage = outline->stage;
    TrpBuffer scratch = trp_editor_buffer(stage->editor);
    TrpObjects path = {0};
    uint32_t shown = 0;
    bool done = true;
    TRP_EACH_ON_STAGE(object, stage) {
        path.count = (uint32_t)depth_of(stage, object);
        shown = shown < path.count ? shown : path.count;
        if (!(done = trp_list_push(&scratch.allocator, &path, object))) {
            break;
        }
        for (bool matches = trp_stage_matches(stage, object, search, &scratch);
             matches && shown < path.count; shown++) {
            add_row(outline, path.items[shown], true, path.items[shown] == object);
        }
    }
    done = done && !scratch.failed;
    trp_list_free(&scratch.allocator, &path);
    trp_buffer_free(&scratch);
    return done;
}

static bool expand(Outline *outline, const TrpObject *object) {
    const TrpAllocator *allocator = &outline->stage->editor->io.allocator;
    return !object || trp_map_add(allocator, &outline->expanded, trp_place_of(object));
}

/* An address that no longer leads anywhere is no mistake: the page keeps them across edits. */
static json_t *list_rows(TrpCall *call, bool wants_addresses) {
    const char *search = "", *reveal = NULL;
    json_t *expanded = NULL;
    const TrpStage *stage = trp_call_stage(call);
    if (!stage || !trp_call_read(call, "{s?s s?s s?o}", "search", &search, "reveal", &reveal,
                                 "expanded", &expanded)) {
        return NULL;
    }
    Outline outline = {
        .stage = stage,
        .revealed = trp_stage_look_up(stage, reveal),
        .first = trp_call_count(call, "first", 0, TRP_MAX_OBJECTS),
        .count = wants_addresses ? trp_call_count(call, "count", TRP_MAX_OBJECTS, TRP_MAX_OBJECTS)
                                 : trp_call_count(call, "count", 100, 1000),
        .wants_addresses = wants_addresses,
        .index = -1,
        .rows = json_array()};
    bool done = true;
    for (size_t i = 0; done && i < json_array_size(expanded); i++) {
        done = expand(&outline,
                      trp_stage_look_up(stage, json_string_value(json_array_get(expanded, i))));
    }
    json_t *ancestors = json_array();
    for (const TrpObject *at = outline.revealed;
         done && at && (at = trp_stage_parent(stage, at));) {
        done = expand(&outline, at);
        trp_json_add(&ancestors, trp_stage_address_json(stage, at));
    }
    if (done && *search) {
        done = list_matches(&outline, search);
    } else if (done) {
        list_expanded(&outline);
    }
    json_t *result = json_pack("{so sI}", wants_addresses ? "addresses" : "rows", outline.rows,
                               "total", (json_int_t)outline.total);
    if (outline.index >= 0) {
        trp_json_update(&result,
                        json_pack("{sI sO}", "index", outline.index, "ancestors", ancestors));
    }
    json_decref(ancestors);
    trp_map_free(&call->editor->io.allocator, &outline.expanded);
    return trp_result(done || trp_editor_ran_out(call->editor), result);
}

TRP_METHOD(outline, rows) {
    return list_rows(call, false);
}

TRP_METHOD(outline, addresses) {
    return list_rows(call, true);
}

TRP_METHOD(object, missing) {
    const TrpStage *stage = trp_call_stage(call);
    const json_t *addresses = json_object_get(call->parameters, "addresses");
    json_t *missing = stage && trp_call_read(call, "{s[]}", "addresses") ? json_array() : NULL;
    for (size_t i = 0; missing && i < json_array_size(addresses); i++) {
        json_t *address = json_array_get(addresses, i);
        if (!trp_stage_look_up(stage, json_string_value(address))) {
            trp_json_add(&missing, json_incref(address));
        }
    }
    return json_pack("{so}", "addresses", missing);
}

/* A reference in a graph may lead nowhere, so such an address is no mistake here either. */
TRP_METHOD(object, names) {
    const TrpStage *stage = trp_call_stage(call);
    const json_t *addresses = json_object_get(call->parameters, "addresses");
    json_t *objects = stage && trp_call_read(call, "{s[]}", "addresses") ? json_array() : NULL;
    for (size_t i = 0; objects && i < json_array_size(addresses); i++) {
        const TrpObject *object =
            trp_stage_look_up(stage, json_string_value(json_array_get(addresses, i)));
        trp_json_add(&objects, object ? trp_stage_describe(stage, object) : json_null());
    }
    return json_pack("{so}", "objects", objects);
}
