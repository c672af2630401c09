#include "remote/overrides.h"

#include "reflect/struct_hooks.h"
#include "remote/history.h"
#include "remote/live_edits.h"
#include "remote/markup.h"
#include "remote/values.h"
#include "remote/view/views.h"
#include "xml/tree.h"

bool trp_field_find(TrpField *field, TrpStage *stage, TrpObject *object, const char *name) {
    *field = (TrpField){stage, object, name, {0}};
    if (!object) {
        return false;
    }
    const TrpClass *cls = object->kind_->cls;
    bool found = trp_path_find(cls->kind.registry, cls, &cls->layout, name, &field->path,
                               TRP_AS_ERROR(&stage->editor->io.log, TRP_NOWHERE));
    field->path = found ? trp_path_enter(field->path, false) : field->path;
    return found && (field->path.leaf->type->kind != TRP_TYPE_STRUCT ||
                     trp_refuse(stage->editor, TRP_BAD_CALL,
                                "'%s' is a struct; name one of its members, with a dot", name));
}

static TrpPart *part_of(const TrpField *field) {
    return trp_part_of(&field->stage->tree, field->object);
}

bool trp_set_overrides(const TrpElement *set) {
    return set && (set->kind != TRP_XML_VAR || set->first_child || trp_element_get(set, "value") ||
                   trp_element_get(set, "ref") || trp_element_get(set, "hex"));
}

bool trp_field_is_overridden(const TrpField *field) {
    return trp_set_overrides(trp_part_find_set(part_of(field), field->path.offset));
}

/* ---- Setting ---- */

static bool write_address(TrpValueWriter *writer, const TrpObject *target, TrpBuffer *text) {
    trp_stage_address(writer->user, target, text);
    return true;
}

static const TrpObject *live_target(TrpValueWriter *writer, TrpHandle ref) {
    return trp_resolve_(writer->world, ref & ~TRP_UNFIT_);
}

static bool was_bound(TrpValueWriter *writer, const TrpElement *item) {
    const TrpObject *listener = trp_stage_look_up(writer->user, trp_element_get(item, "ref"));
    return listener && trp_class_function(listener->kind_->cls, trp_element_get(item, "value"));
}

/* A new <set>: in the variable if it is for a member of one, else where the part's others are. */
static TrpElement *add_set(const TrpField *field, TrpValueWriter *writer) {
    TrpStage *stage = field->stage;
    TrpPart *part = part_of(field);
    TrpElement *var = trp_part_variable(part, field->path.property);
    TrpElement *around = var ? var : trp_part_around(part);
    if (!trp_edit_element(stage->editor, stage->file, around)) {
        return NULL;
    }
    const char *member = strchr(field->name, '.');
    return var && member
               ? trp_add_set(writer, var, member + 1, NULL)
               : trp_add_set(writer, trp_part_holder(&stage->tree, part), field->name, NULL);
}

/* Whether the value has the field's present items, of which there are some, and then more. */
static bool adds_items(const TrpField *field, const void *value) {
    const TrpType *type = field->path.leaf->type;
    TrpArray now = trp_value_items(type, trp_field_value(field));
    TrpArray start = trp_value_items(type, value);
    bool is_longer = now.count && start.count > now.count;
    start.count = now.count;
    return is_longer && trp_value_equal(type, &start, &now);
}

static bool write_into_file(const TrpField *field, const void *value) {
    TrpStage *stage = field->stage;
    TrpEditor *editor = stage->editor;
    TrpDocument *document = stage->tree.document;
    TrpBuffer empty = trp_editor_buffer(editor);
    TrpValueWriter writer = {stage->world, document, write_address, live_target, was_bound,
                             stage,        empty,    empty,         NULL};
    TrpElement *set = trp_part_find_set(part_of(field), field->path.offset);
    bool starts_append = !set && adds_items(field, value);
    const void *base = set || starts_append ? trp_field_value(field) : NULL;
    bool done =
        (stage->baked->cls ||
         trp_edit_subject(editor, stage->file,
                          (TrpSubject){trp_stage_declared_id(stage, field->object), false})) &&
        (set ? trp_edit_element(editor, stage->file, set)
             : (set = add_set(field, &writer)) != NULL);
    if (done) {
        const void *inherited =
            trp_set_appends(set) ? trp_part_inherited(part_of(field), field->path.offset) : NULL;
        if (starts_append) {
            trp_element_set(document, set, "append", "true");
            inherited = base;
        }
        trp_property_write_into(&writer, set, field->path.leaf, value, base, inherited);
        stage->is_stale |= stage->baked->cls || !trp_type_has_text(field->path.leaf->type);
        stage->file->has_stale_lines = true;
        stage->file->has_stale_problems |= stage->baked->cls != NULL;
        editor->catalog.patched = stage->baked->cls ? stage->file : editor->catalog.patched;
    }
    trp_buffer_free(&writer.text);
    trp_buffer_free(&writer.path);
    return done && !document->failed;
}

bool trp_field_set(const TrpField *field, const void *value) {
    TrpEditor *editor = field->stage->editor;
    if (field->path.property->read_only || field->path.leaf->read_only) {
        return trp_refuse(editor, TRP_FORBIDDEN, "'%s' is read-only", field->name);
    }
    if (!(field->stage->file ? write_into_file(field, value) : trp_live_edit_begin(field)) ||
        !trp_property_prepare(field->object, field->path.property)) {
        return false;
    }
    if (!trp_value_assign(trp_store_of(field->object), field->path.leaf->type,
                          trp_field_value(field), value)) {
        return trp_editor_ran_out(editor);
    }
    trp_property_notify(field->object, field->path.property);
    trp_view_touch(field->stage, field->object, field->path.property);
    return true;
}

/* ---- Reverting ---- */

bool trp_field_revert(const TrpField *field) {
    TrpElement *set = trp_part_find_set(part_of(field), field->path.offset);
    if (!trp_set_overrides(set)) {
        return true;
    }
    TrpDocument *document = trp_edit_document(field->stage->editor, field->stage->file);
    if (document && set->kind == TRP_XML_VAR) {
        trp_markup_clear_value(document, set);
    } else if (document) {
        trp_markup_remove(set);
    }
    return document != NULL;
}
