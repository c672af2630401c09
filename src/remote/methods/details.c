/* The details panel: the properties of an object, or those that a selection shares. */
#include "graph/events.h"
#include "remote/bases.h"
#include "remote/call.h"
#include "remote/leftovers.h"
#include "remote/play.h"
#include "remote/shapes.h"
#include "remote/value_parts.h"
#include "remote/values.h"

#include <troupe/system.h>

typedef struct Row {
    TrpPath path;        /* in the object that is shown */
    json_t *description; /* NULL once a selected object turns out to lack the property */
    bool is_overridden;
} Row;

typedef struct Listing {
    TrpStage *stage;
    const TrpObject *shown;
    TRP_ARRAY(Row) rows;
    TrpBuffer name;
    /* Of the object that is being looked at. */
    TrpBases bases;
    TrpHeldValues sets;
} Listing;

static bool look_at(Listing *listing, const TrpObject *object) {
    TrpStage *stage = listing->stage;
    return trp_bases_find(stage, object, &listing->bases) &&
           (!stage->file || trp_held_list(&listing->sets, trp_part_of(&stage->tree, object)));
}

static bool is_overridden(const Listing *listing, uint32_t offset) {
    return trp_set_overrides(trp_held_find(&listing->sets, offset));
}

static json_t *describe_bases(const Listing *listing, const TrpProperty *property) {
    json_t *bases = json_array();
    TRP_EACH_ITEM (base, listing->bases) {
        if (trp_base_has(base, property)) {
            trp_json_add(&bases,
                         json_pack("{so ss}", "file", trp_json_text(trp_class_path(base->prefab)),
                                   "class", base->prefab->name));
        }
    }
    return bases;
}

static bool add_row(Listing *listing, TrpPath path) {
    const TrpProperty *property = path.property, *leaf = path.leaf;
    Row *row = trp_list_add(&listing->name.allocator, &listing->rows);
    if (!row) {
        return false;
    }
    /* json_real gives NULL for an infinite bound, which is then left out. */
    json_t *description = json_pack(
        "{ss ss so so so* so* so* so* sb so so*}", "name", trp_buffer_text(&listing->name), "owner",
        property->owner->name, "type", trp_type_json(listing->stage, leaf->type), "value",
        trp_value_json(listing->stage, leaf->type, (const char *)listing->shown + path.offset),
        "min", json_real(leaf->min), "max", json_real(leaf->max), "tooltip",
        leaf->tooltip ? trp_json_text(leaf->tooltip) : NULL, "channels",
        trp_channels_json(property), "read_only", property->read_only || leaf->read_only, "bases",
        describe_bases(listing, property), "unknown",
        trp_unknown_names_json(listing->stage->editor, leaf->type,
                               trp_held_find(&listing->sets, path.offset)));
    *row = (Row){path, description, is_overridden(listing, path.offset)};
    return description && !listing->name.failed;
}

/* A transient property means something only in play. */
static bool add_rows(Listing *listing, const TrpType *layout, TrpPath outer) {
    size_t length = listing->name.length;
    bool done = true;
    for (uint32_t i = 0; done && i < layout->count; i++) {
        const TrpProperty *member = layout->members[i];
        TrpPath path = {outer.property ? outer.property : member, member,
                        outer.offset + member->offset};
        if (!trp_is_plain_name(member->name) || trp_is_state(member) ||
            (member->transient && listing->stage->file &&
             !trp_class_is_prefab(path.property->owner))) {
            continue;
        }
        trp_buffer_format(&listing->name, "%s%s", length ? "." : "", member->name);
        done = member->type->kind == TRP_TYPE_STRUCT ? add_rows(listing, member->type, path)
                                                     : add_row(listing, path);
        trp_buffer_truncate(&listing->name, length);
    }
    return done;
}

/* ---- The rest of the selection ---- */

static void keep_shared_bases(const Listing *listing, const TrpProperty *property, json_t *bases) {
    for (size_t i = json_array_size(bases); i-- > 0;) {
        const char *name = trp_json_member(json_array_get(bases, i), "class", NULL);
        bool is_shared = false;
        TRP_EACH_ITEM (base, listing->bases) {
            is_shared |= trp_text_is(base->prefab->name, name) && trp_base_has(base, property);
        }
        if (!is_shared) {
            json_array_remove(bases, i);
        }
    }
}

/* Two classes may each declare a property of one name and type, which counts as shared. */
static bool compare_row(Listing *listing, Row *row, const TrpObject *other) {
    const TrpProperty *shown = row->path.property;
    const TrpProperty *property = trp_class_property(other->kind_->cls, shown->name);
    if (!property || property->type != shown->type) {
        json_decref(row->description);
        row->description = NULL;
        return true;
    }
    uint32_t offset = property->offset + (row->path.offset - shown->offset);
    bool overrides = is_overridden(listing, offset), done = true;
    if (overrides && row->is_overridden) {
        keep_shared_bases(listing, property, json_object_get(row->description, "bases"));
    } else if (overrides) {
        row->is_overridden = true;
        done = !json_object_set_new(row->description, "bases", describe_bases(listing, property));
    }
    return done && trp_mark_mixed(listing->stage, row->path.leaf->type,
                                  (const char *)listing->shown + row->path.offset,
                                  (const char *)other + offset, row->description, "mixed");
}

/* An object that is gone is passed over, since the page learns of that a moment later. */
static bool compare_others(Listing *listing, const json_t *others) {
    bool done = true;
    for (size_t i = 0; done && i < json_array_size(others); i++) {
        const TrpObject *other =
            trp_stage_look_up(listing->stage, json_string_value(json_array_get(others, i)));
        done = !other || look_at(listing, other);
        TRP_EACH_ITEM (row, listing->rows) {
            done = done && (!other || !row->description || compare_row(listing, row, other));
        }
    }
    return done;
}

static json_t *list_properties(TrpStage *stage, const TrpObject *object, const json_t *others) {
    Listing listing = {stage, object, .name = trp_editor_buffer(stage->editor),
                       .sets.tree = &stage->tree};
    bool done = look_at(&listing, object) &&
                add_rows(&listing, &object->kind_->cls->layout, (TrpPath){0}) &&
                compare_others(&listing, others);
    json_t *properties = done ? json_array() : NULL;
    TRP_EACH_ITEM (row, listing.rows) {
        if (row->description) {
            trp_json_put(&row->description, "overridden", json_boolean(row->is_overridden));
            trp_json_add(&properties, row->description);
        }
    }
    trp_list_free(&listing.name.allocator, &listing.rows);
    trp_list_free(&listing.name.allocator, &listing.bases);
    trp_held_free(&listing.sets);
    trp_buffer_free(&listing.name);
    return properties;
}

TRP_METHOD(object, details) {
    TrpStage *stage = trp_call_stage(call);
    TrpObject *object = trp_call_object(call, stage, "address");
    if (!object) {
        return NULL;
    }
    json_t *properties =
        list_properties(stage, object, json_object_get(call->parameters, "others"));
    TrpActor *actor = trp_cast(TrpActor, object);
    json_t *components = json_array(), *details = trp_stage_describe(stage, object);
    TRP_EACH_COMPONENT (TrpObject, component, actor) {
        trp_json_add(&components, trp_stage_describe(stage, component));
    }
    trp_json_update(&details, json_pack("{so ss sb so so}", "class_file",
                                        trp_json_text(trp_class_path(object->kind_->cls)), "kind",
                                        trp_object_kind_name(object), "inherited",
                                        trp_stage_inherits(stage, object), "properties", properties,
                                        "components", components));
    trp_json_put(&details, "leftovers", trp_leftovers_json(stage, object));
    if (actor && !stage->file) {
        trp_json_put(&details, "features", trp_features_json(call->editor, actor, NULL));
    }
    /* Explaining may run graphs, which must not happen while one is held at a breakpoint. */
    TrpBuffer text = trp_editor_buffer(call->editor);
    if (!stage->file && !call->editor->play->held && trp_explain(object, &text)) {
        trp_json_put(&details, "explanations", trp_json_take(&text));
    }
    trp_buffer_free(&text);
    return details;
}
