/* The details panel: an object's properties, and setting, reverting and applying overrides. */
#include "graph/events.h"
#include "remote/call.h"
#include "remote/overrides.h"
#include "remote/play.h"
#include "remote/values.h"

/* A prefab that gives the object, and so could set its properties in place of this file. */
typedef struct Base {
    const TrpClass *prefab;
    uint32_t scope; /* the stage's node that is an instance of it */
    uint32_t node;  /* the object's, in the prefab */
} Base;

typedef TRP_ARRAY(Base) Bases;

static bool add_bases(const TrpStage *stage, uint32_t scope, uint32_t node, Bases *bases) {
    TrpBuffer address = trp_editor_buffer(stage->editor);
    trp_baked_address(stage->baked, scope, node, &address);
    const TrpClass *cls = stage->baked->nodes.items[scope].cls;
    bool done = !address.failed;
    for (cls = scope ? cls : cls->parent; done && trp_class_is_prefab(cls); cls = cls->parent) {
        const TrpBaked *baked = trp_class_baked(cls);
        Base base = {cls, scope, baked ? trp_baked_find(baked, 0, address.data) : TRP_NO_NODE};
        bool is_new = baked && base.node < baked->count;
        TRP_EACH_ITEM (other, *bases) {
            is_new &= other->prefab != cls;
        }
        done = baked && (!is_new || trp_list_push(&address.allocator, bases, base));
    }
    trp_buffer_free(&address);
    return done || trp_editor_ran_out(stage->editor);
}

/* In the order in which they beat one another: a container before what it nests. */
static bool find_bases(const TrpStage *stage, const TrpObject *object, Bases *bases) {
    const TrpAllocator *allocator = &stage->editor->io.allocator;
    TRP_ARRAY(uint32_t) scopes = {0};
    bool done = true;
    for (uint32_t scope = object->node_; done && stage->file && scope != TRP_NO_NODE;
         scope = stage->baked->nodes.items[scope].scope) {
        done = trp_list_push(allocator, &scopes, scope) || trp_editor_ran_out(stage->editor);
    }
    while (done && scopes.count) {
        done = add_bases(stage, scopes.items[--scopes.count], object->node_, bases);
    }
    trp_list_free(allocator, &scopes);
    return done;
}

static bool base_has(const Base *base, const TrpProperty *property) {
    const TrpBaked *baked = trp_class_baked(base->prefab);
    return baked && trp_class_is_a(baked->nodes.items[base->node].cls, property->owner);
}

/* ---- Showing ---- */

typedef struct Listing {
    TrpField field;
    Bases bases;
    TrpHeldValues sets;
    TrpBuffer name;
    json_t *properties;
} Listing;

static json_t *describe_property(const Listing *listing) {
    const TrpField *field = &listing->field;
    const TrpProperty *property = field->path.property, *leaf = field->path.leaf;
    json_t *bases = json_array();
    TRP_EACH_ITEM (base, listing->bases) {
        if (base_has(base, property)) {
            trp_json_add(&bases,
                         json_pack("{so ss}", "file", trp_json_text(trp_class_path(base->prefab)),
                                   "class", base->prefab->name));
        }
    }
    /* json_real gives NULL for an infinite bound, which is then left out. */
    return json_pack(
        "{ss ss so so so* so* so* sb sb so}", "name", trp_buffer_text(&listing->name), "owner",
        property->owner->name, "type", trp_type_json(field->stage, leaf->type), "value",
        trp_value_json(field->stage, leaf->type, trp_field_value(field)), "min",
        json_real(leaf->min), "max", json_real(leaf->max), "tooltip",
        leaf->tooltip ? trp_json_text(leaf->tooltip) : NULL, "read_only",
        property->read_only || leaf->read_only, "overridden",
        trp_set_overrides(trp_held_find(&listing->sets, field->path.offset)), "bases", bases);
}

/* A transient property means something only in play. */
static void list_members(Listing *listing, const TrpType *layout, TrpPath outer) {
    size_t length = listing->name.length;
    for (uint32_t i = 0; i < layout->count; i++) {
        const TrpProperty *member = layout->members[i];
        TrpPath path = {outer.property ? outer.property : member, member,
                        outer.offset + member->offset};
        if (!trp_is_plain_name(member->name) || trp_is_state(member) ||
            (member->transient && listing->field.stage->file &&
             !trp_class_is_prefab(path.property->owner))) {
            continue;
        }
        trp_buffer_format(&listing->name, "%s%s", length ? "." : "", member->name);
        if (member->type->kind == TRP_TYPE_STRUCT) {
            list_members(listing, member->type, path);
        } else {
            listing->field.path = path;
            trp_json_add(&listing->properties, describe_property(listing));
        }
        trp_buffer_truncate(&listing->name, length);
    }
}

static json_t *list_properties(TrpStage *stage, TrpObject *object) {
    Listing listing = {{.stage = stage, .object = object},
                       .sets.tree = &stage->tree,
                       .name = trp_editor_buffer(stage->editor),
                       .properties = json_array()};
    bool done = find_bases(stage, object, &listing.bases) &&
                (!stage->file || trp_held_list(&listing.sets, trp_part_of(&stage->tree, object)));
    if (done) {
        list_members(&listing, &object->kind_->cls->layout, (TrpPath){0});
    }
    done = done && !listing.name.failed;
    trp_list_free(&listing.name.allocator, &listing.bases);
    trp_held_free(&listing.sets);
    trp_buffer_free(&listing.name);
    return trp_result(done, listing.properties);
}

TRP_METHOD(object, details) {
    TrpStage *stage = trp_call_stage(call);
    TrpObject *object = trp_call_object(call, stage, "address");
    if (!object) {
        return NULL;
    }
    TrpActor *actor = trp_cast(TrpActor, object);
    json_t *components = json_array(), *details = trp_stage_describe(stage, object);
    TRP_EACH_COMPONENT (TrpObject, component, actor) {
        trp_json_add(&components, trp_stage_describe(stage, component));
    }
    trp_json_update(&details, json_pack("{so ss sb so so}", "class_file",
                                        trp_json_text(trp_class_path(object->kind_->cls)), "kind",
                                        trp_object_kind_name(object), "inherited",
                                        trp_stage_inherits(stage, object), "properties",
                                        list_properties(stage, object), "components", components));
    if (actor && !stage->file) {
        trp_json_put(&details, "features", trp_features_json(call->editor, actor, NULL));
    }
    return details;
}

/* ---- Editing ---- */

TRP_METHOD(object, set) {
    const char *name;
    json_t *value;
    int axis = -1;
    TrpStage *stage = trp_call_stage(call);
    TrpObjects objects = {0};
    bool done =
        trp_call_objects(call, stage, &objects) &&
        trp_call_read(call, "{ss so s?i}", "property", &name, "value", &value, "axis", &axis);
    for (uint32_t i = 0; done && i < objects.count; i++) {
        TrpField field; /* in play, one object's on_change may destroy the next */
        done = !trp_class_of_(objects.items[i]) ||
               (trp_field_find(&field, stage, objects.items[i], name) &&
                trp_field_set_json(&field, value, axis));
    }
    trp_list_free(&call->editor->io.allocator, &objects);
    return trp_done(done);
}

/* No stage is dropped from here on, until the edit is finished. */
static TrpStage *open_stage(TrpCall *call, const char **property) {
    TrpEditorFile *file = trp_call_file(call);
    TrpStage *stage = file ? trp_stage_fresh(call->editor, file) : NULL;
    return stage && trp_edit_document(call->editor, file) &&
                   trp_call_read(call, "{ss}", "property", property)
               ? stage
               : NULL;
}

TRP_METHOD(object, revert) {
    const char *name = NULL;
    TrpStage *stage = open_stage(call, &name);
    TrpObjects objects = {0};
    bool done = trp_call_objects(call, stage, &objects);
    for (uint32_t i = 0; done && i < objects.count; i++) {
        TrpField field;
        done = trp_field_find(&field, stage, objects.items[i], name) && trp_field_revert(&field);
    }
    trp_list_free(&call->editor->io.allocator, &objects);
    return trp_done(done);
}

/* Brings references from one stage to that of a prefab which it nests. */
typedef struct Crossing {
    const TrpStage *from, *to;
    uint32_t scope;
    TrpBuffer address;
    bool leads_outside;
} Crossing;

static void cross(void *user, TrpHandle *ref, const TrpType *type) {
    Crossing *crossing = user;
    const TrpObject *target = trp_resolve_(crossing->from->world, *ref & ~TRP_UNFIT_);
    trp_buffer_truncate(&crossing->address, 0);
    bool is_inside = target && trp_baked_address(crossing->from->baked, crossing->scope,
                                                 target->node_, &crossing->address);
    target =
        is_inside ? trp_stage_look_up(crossing->to, trp_buffer_text(&crossing->address)) : NULL;
    *ref = target ? trp_ref_fit(type, target->handle_, target->kind_) : 0;
    crossing->leads_outside |= !*ref;
}

static bool set_in_base(const TrpField *field, const Base *base, const TrpField *there) {
    TrpEditor *editor = field->stage->editor;
    const TrpType *type = field->path.leaf->type;
    Crossing crossing = {field->stage, there->stage, base->scope, trp_editor_buffer(editor), false};
    TrpLooseValue value = {there->stage, type, NULL};
    bool done = trp_loose_copy(&value, trp_field_value(field));
    if (done) {
        trp_value_visit_refs(type, value.data, cross, &crossing);
    }
    done = done && (!crossing.address.failed || trp_editor_ran_out(editor)) &&
           (!crossing.leads_outside ||
            trp_refuse(editor, TRP_FOREIGN_REFERENCE,
                       "'%s' refers to something that %s does not have, so it stays an override",
                       field->name, base->prefab->name)) &&
           trp_edit_document(editor, there->stage->file) && trp_field_set(there, value.data);
    trp_loose_free(&value);
    trp_buffer_free(&crossing.address);
    return done;
}

static bool find_in_base(const TrpField *field, const Base *base, TrpField *there) {
    TrpEditor *editor = field->stage->editor;
    TrpStage *stage = trp_stage_of(editor, trp_file_named(editor, trp_class_path(base->prefab)));
    return stage &&
           trp_field_find(
               there, stage,
               trp_member_at(stage->world, trp_instance_of(stage->world, stage->root), base->node),
               field->name);
}

/* The overrides of the bases in between go too, or they would hide the value. */
static bool apply(const TrpField *field, const Bases *bases, const char *path) {
    TRP_EACH_ITEM (base, *bases) {
        TrpField there;
        if (!base_has(base, field->path.property)) {
            continue;
        }
        if (!find_in_base(field, base, &there)) {
            return false;
        }
        if (strcmp(trp_class_path(base->prefab), path) == 0) {
            return set_in_base(field, base, &there);
        }
        if (!trp_field_revert(&there)) {
            return false;
        }
    }
    return trp_refuse(field->stage->editor, TRP_BAD_CALL, "%s does not give this object its '%s'",
                      path, field->name);
}

TRP_METHOD(object, apply) {
    const char *path, *name = NULL;
    TrpStage *stage = open_stage(call, &name);
    TrpField field;
    Bases bases = {0};
    bool done = trp_field_find(&field, stage, trp_call_object(call, stage, "address"), name) &&
                trp_call_read(call, "{ss}", "base", &path) &&
                find_bases(field.stage, field.object, &bases) && trp_field_revert(&field) &&
                apply(&field, &bases, path);
    trp_list_free(&call->editor->io.allocator, &bases);
    return trp_done(done);
}
