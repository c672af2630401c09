/* Setting, reverting and applying the properties of the selected objects. */
#include "remote/bases.h"
#include "remote/leftovers.h"
#include "remote/splice/local_edits.h"
#include "remote/value_parts.h"
#include "remote/values.h"

static bool read_part_edit(TrpCall *call, TrpPartEdit *edit) {
    *edit = (TrpPartEdit){.axis = -1, .angle = -1, .index = -1};
    return trp_call_read(call, "{s?o s?s s?i s?i s?i}", "path", &edit->path, "change",
                         &edit->change, "axis", &edit->axis, "angle", &edit->angle, "index",
                         &edit->index) &&
           (!edit->path || trp_call_read(call, "{s[]}", "path")) &&
           trp_call_read(call, edit->change ? "{s?o}" : "{so}", "value", &edit->value);
}

TRP_METHOD(object, set) {
    const char *name = NULL;
    TrpPartEdit edit;
    TrpStage *stage = trp_call_stage(call);
    TrpObjects objects = {0};
    bool done = trp_call_objects(call, stage, &objects) &&
                trp_call_read(call, "{ss}", "property", &name) && read_part_edit(call, &edit);
    bool has_part = false;
    for (uint32_t i = 0; done && i < objects.count; i++) {
        TrpField field; /* in play, one object's on_change may destroy the next */
        done = !trp_class_of_(objects.items[i]) ||
               (trp_field_find(&field, stage, objects.items[i], name) &&
                trp_field_edit(&field, &edit, &has_part));
    }
    trp_list_free(&call->editor->io.allocator, &objects);
    return trp_done(done && (has_part || trp_refuse(call->editor, TRP_BAD_CALL,
                                                    "'%s' has no such item", name)));
}

static json_t *revert(TrpTreeEdit *edit) {
    TrpCall *call = edit->call;
    TrpStage *stage = edit->stage;
    const char *name = NULL;
    TrpObjects objects = {0};
    bool is_part = json_object_get(call->parameters, "target") != NULL;
    bool done = trp_call_objects(call, stage, &objects) &&
                trp_call_read(call, "{ss}", is_part ? "target" : "property", &name);
    bool had_leftover = false;
    for (uint32_t i = 0; done && i < objects.count; i++) {
        had_leftover |= trp_leftovers_remove(stage, objects.items[i], name, is_part);
    }
    for (uint32_t i = 0; done && !had_leftover && i < objects.count; i++) {
        TrpField field;
        done = is_part ? trp_refuse(call->editor, TRP_UNKNOWN_ADDRESS,
                                    "no override of a missing part '%s' is left here", name)
                       : trp_field_find(&field, stage, objects.items[i], name) &&
                             trp_field_revert(&field);
    }
    trp_list_free(&call->editor->io.allocator, &objects);
    return trp_done(done);
}

TRP_METHOD(object, revert) {
    return trp_edit_tree((TrpTreeEdit){call, TRP_ITS_VALUES, .run = revert});
}

/* ---- Applying ---- */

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

/* One object's override, on its way into a base. */
typedef struct Move {
    TrpField from, to;
    TrpBase base;
} Move;

typedef TRP_ARRAY(Move) Moves;

static bool refuse_mixed(const TrpField *field, const char *base) {
    return trp_refuse(field->stage->editor, TRP_BAD_VALUE,
                      "the selected objects differ in '%s', and %s can hold only one value; "
                      "select the one to apply",
                      field->name, base);
}

/* `applied` holds the base's objects that have had a value already, since instances share them. */
static bool set_in_base(const Move *move, TrpMap *applied) {
    const TrpField *from = &move->from, *to = &move->to;
    TrpEditor *editor = from->stage->editor;
    const char *prefab = move->base.prefab->name;
    Crossing crossing = {from->stage, to->stage, move->base.scope, trp_editor_buffer(editor),
                         false};
    TrpLooseValue value = {to->stage, from->path.leaf->type, NULL};
    TrpMapEntry *entry = trp_map_add(&editor->io.allocator, applied, trp_pointer_key(to->object));
    bool done =
        (entry || trp_editor_ran_out(editor)) && trp_loose_copy(&value, trp_field_value(from));
    if (done) {
        trp_value_visit_refs(value.type, value.data, cross, &crossing);
    }
    done = done && (!crossing.address.failed || trp_editor_ran_out(editor)) &&
           (!crossing.leads_outside ||
            trp_refuse(editor, TRP_FOREIGN_REFERENCE,
                       "'%s' refers to something that %s does not have, so it stays an override",
                       from->name, prefab));
    if (done && entry->number++) {
        done = trp_value_equal(value.type, value.data, trp_field_value(to)) ||
               refuse_mixed(from, prefab);
    } else if (done) {
        done = trp_edit_document(editor, to->stage->file) && trp_field_set(to, value.data);
    }
    trp_loose_free(&value);
    trp_buffer_free(&crossing.address);
    return done;
}

static bool find_in_base(const TrpField *field, const TrpBase *base, TrpField *there) {
    TrpEditor *editor = field->stage->editor;
    TrpStage *stage = trp_stage_of(editor, trp_file_named(editor, trp_class_path(base->prefab)));
    return stage &&
           trp_field_find(there, stage, trp_made_with(stage->root, base->node), field->name);
}

/* The overrides of the bases in between go too, or they would hide the value. */
static bool clear_way(Move *move, const TrpBases *bases, const char *path) {
    const TrpField *field = &move->from;
    TRP_EACH_ITEM (base, *bases) {
        if (!trp_base_has(base, field->path.property)) {
            continue;
        }
        if (!find_in_base(field, base, &move->to)) {
            return false;
        }
        if (strcmp(trp_class_path(base->prefab), path) == 0) {
            move->base = *base;
            return trp_field_revert(field);
        }
        if (!trp_field_revert(&move->to)) {
            return false;
        }
    }
    return trp_refuse(field->stage->editor, TRP_BAD_CALL, "%s does not give this object its '%s'",
                      path, field->name);
}

static bool have_one_value(const TrpField *a, const TrpField *b) {
    const TrpType *type = a->path.leaf->type;
    return type == b->path.leaf->type &&
           trp_value_equal(type, trp_field_value(a), trp_field_value(b));
}

/* If some of the objects override the property, the others have nothing to apply. They must have
 * the same value already, or it would be one of several that the base gets. */
static bool list_moves(TrpStage *stage, const TrpObjects *objects, const char *name, Moves *moves) {
    bool has_overrides = false;
    TRP_EACH_ITEM (object, *objects) {
        Move move = {0};
        if (!trp_field_find(&move.from, stage, *object, name)) {
            return false;
        }
        bool is_override = trp_field_is_overridden(&move.from);
        moves->count = is_override && !has_overrides ? 0 : moves->count;
        has_overrides |= is_override;
        if (is_override == has_overrides &&
            !trp_list_push(&stage->editor->io.allocator, moves, move)) {
            return trp_editor_ran_out(stage->editor);
        }
    }
    for (uint32_t i = 0; moves->count < objects->count && i < objects->count; i++) {
        TrpField field;
        if (!trp_field_find(&field, stage, objects->items[i], name)) {
            return false;
        }
        if (!have_one_value(&field, &moves->items[0].from)) {
            return refuse_mixed(&field, "a base");
        }
    }
    return true;
}

/* Setting a prefab's value outdates the stages of the others, so that comes last. */
static json_t *apply(TrpTreeEdit *edit) {
    TrpCall *call = edit->call;
    const TrpAllocator *allocator = &call->editor->io.allocator;
    const char *path = NULL, *name = NULL;
    TrpStage *stage = edit->stage;
    TrpObjects objects = {0};
    Moves moves = {0};
    TrpBases bases = {0};
    TrpMap applied = {0};
    bool done = trp_call_objects(call, stage, &objects) &&
                trp_call_read(call, "{ss ss}", "property", &name, "base", &path) &&
                list_moves(stage, &objects, name, &moves);
    TRP_EACH_ITEM (move, moves) {
        done = done && trp_bases_find(stage, move->from.object, &bases) &&
               clear_way(move, &bases, path);
    }
    TRP_EACH_ITEM (move, moves) {
        done = done && set_in_base(move, &applied);
    }
    trp_map_free(allocator, &applied);
    trp_list_free(allocator, &bases);
    trp_list_free(allocator, &moves);
    trp_list_free(allocator, &objects);
    return trp_done(done);
}

TRP_METHOD(object, apply) {
    return trp_edit_tree((TrpTreeEdit){call, TRP_ITS_VALUES, .run = apply});
}
