#include "remote/value_parts.h"
#include "reflect/bounds.h"

#include "base/number.h"
#include "reflect/entries.h"
#include "remote/angles.h"
#include "remote/text.h"
#include "remote/values.h"

/* ---- Editing ---- */

typedef enum Outcome { FAILED, LACKS_PART, UNCHANGED, CHANGED } Outcome;

/* A part of a copy of the field's value. */
typedef struct Part {
    const TrpField *field;
    const TrpProperty *bounds; /* the innermost property or member around it */
    const TrpType *type;
    void *data;
} Part;

static Outcome refuse(const Part *part, const char *why) {
    (void)trp_refuse(part->field->stage->editor, TRP_BAD_CALL, "'%s' %s", part->field->name, why);
    return FAILED;
}

static Outcome changed_if_memory_lasted(const Part *part, bool lasted) {
    return lasted || trp_editor_ran_out(part->field->stage->editor) ? CHANGED : FAILED;
}

static TrpStore store_of(const Part *part) {
    return (TrpStore){trp_world_allocator(part->field->stage->world), NULL};
}

static Outcome follow_path(Part *part, const json_t *path) {
    for (size_t i = 0; i < json_array_size(path); i++) {
        const json_t *step = json_array_get(path, i);
        const TrpType *type = part->type;
        const TrpProperty *member = type->kind == TRP_TYPE_STRUCT && json_is_string(step)
                                        ? trp_type_member(type, json_string_value(step))
                                        : NULL;
        if (member) {
            *part = (Part){part->field, member, member->type, (char *)part->data + member->offset};
        } else if (!trp_type_has_items(type) || type->kind == TRP_TYPE_TAGS ||
                   !json_is_integer(step)) {
            return refuse(part, "has no such part; a path holds items' numbers and members' names");
        } else if ((uint64_t)json_integer_value(step) >= trp_value_items(type, part->data).count) {
            return LACKS_PART;
        } else {
            part->data = trp_value_part(type, part->data, (uint32_t)json_integer_value(step)).value;
            part->type = type->item;
        }
    }
    return UNCHANGED;
}

/* Free `given` even after a failure. */
static bool read_given(const Part *part, const TrpType *type, const json_t *json,
                       TrpLooseValue *given) {
    *given = (TrpLooseValue){part->field->stage, type, NULL};
    if (!trp_json_check_finite(&given->stage->editor->io.log, type, json) ||
        !trp_loose_from_json(given, json, part->field->name)) {
        return false;
    }
    trp_value_clamp(part->bounds, type, given->data);
    return true;
}

static bool read_finite(const json_t *json, double *number) {
    const char *end =
        json_is_string(json) ? trp_double_read(json_string_value(json), number) : NULL;
    return end && !*end && isfinite(*number);
}

static Outcome set_angle(const Part *part, const TrpPartEdit *edit) {
    double degrees = NAN;
    if (!trp_type_is(part->type, TRP_ROTATION) || edit->angle > 2) {
        return refuse(part, "has no such angle");
    }
    if (!read_finite(edit->value, &degrees)) {
        (void)trp_refuse(part->field->stage->editor, TRP_BAD_VALUE,
                         "an angle is a number of degrees, such as 90 or -22.5");
        return FAILED;
    }
    TrpAngles angles = trp_angles_of(*(const TrpQuat *)part->data);
    angles.about[edit->angle] = degrees + (edit->change ? angles.about[edit->angle] : 0);
    *(TrpQuat *)part->data = trp_angles_rotation(angles);
    return CHANGED;
}

static Outcome set_part(const Part *part, const TrpPartEdit *edit) {
    if (edit->axis >= 0 &&
        (part->type->kind != TRP_TYPE_VECTOR || (uint32_t)edit->axis >= part->type->count)) {
        return refuse(part, "has no such axis");
    }
    TrpLooseValue given;
    Outcome outcome = read_given(part, part->type, edit->value, &given) ? CHANGED : FAILED;
    if (outcome == CHANGED && edit->axis >= 0) {
        ((float *)part->data)[edit->axis] = ((const float *)given.data)[edit->axis];
    } else if (outcome == CHANGED) {
        outcome = changed_if_memory_lasted(
            part, trp_value_assign(store_of(part), part->type, part->data, given.data));
    }
    trp_loose_free(&given);
    return outcome;
}

/* Integers are added as such, since a double cannot hold them all. */
static json_t *add_to_text(const char *text, double amount, TrpTypeKind kind) {
    char sum[TRP_NUMBER_TEXT_SIZE];
    int64_t step = (int64_t)fmax(fmin(amount, 1e15), -1e15);
    if (kind == TRP_TYPE_INT) {
        int64_t number = 0, limit = step < 0 ? INT64_MIN : INT64_MAX;
        (void)trp_int_read(text, &number);
        bool overflows = step < 0 ? number < limit - step : number > limit - step;
        trp_int_write(sum, overflows ? limit : number + step);
    } else if (kind == TRP_TYPE_UINT) {
        uint64_t number = 0, limit = step < 0 ? 0 : UINT64_MAX;
        (void)trp_uint_read(text, &number);
        bool overflows = step < 0 ? number < (uint64_t)-step : number > limit - (uint64_t)step;
        trp_uint_write(sum, overflows ? limit : number + (uint64_t)step);
    } else {
        double number = 0;
        (void)trp_double_read(text, &number);
        trp_double_write(sum, number + amount);
    }
    return json_string(sum);
}

/* The sum is read as if it were typed, which checks it and keeps it within its range. */
static Outcome shift_number(const Part *part, const TrpPartEdit *edit) {
    const TrpType *type = part->type;
    bool is_axis =
        type->kind == TRP_TYPE_VECTOR && edit->axis >= 0 && (uint32_t)edit->axis < type->count;
    double amount;
    if ((!is_axis && !trp_type_is_number(type)) || !read_finite(edit->value, &amount)) {
        return refuse(part, "cannot be shifted so; only a number or an axis can, by a number");
    }
    json_t *now = trp_value_json(part->field->stage, type, part->data);
    const char *text = now ? json_string_value(now) : "", *at = text;
    for (int axis = 0; is_axis && axis < edit->axis; axis++) {
        at += strcspn(at, " ");
        at += strspn(at, " ");
    }
    json_t *sum = now ? add_to_text(at, amount, type->kind) : NULL;
    TrpPartEdit typed = *edit;
    typed.value = sum ? json_sprintf("%.*s%s%s", (int)(at - text), text, json_string_value(sum),
                                     at + strcspn(at, " "))
                      : NULL;
    Outcome outcome = typed.value ? set_part(part, &typed) : changed_if_memory_lasted(part, false);
    json_decref(typed.value);
    json_decref(sum);
    json_decref(now);
    return outcome;
}

static Outcome change_tags(const Part *part, TrpTag tag, bool adds) {
    TrpTags *tags = part->data;
    if (!tag.id || trp_tags_has_exact(tags, tag) == adds) {
        return UNCHANGED;
    }
    return changed_if_memory_lasted(part, adds ? trp_tags_add(store_of(part).allocator, tags, tag)
                                               : trp_tags_remove(tags, tag));
}

static Outcome append_item(const Part *part, const void *item) {
    const TrpType *type = part->type;
    size_t count = trp_value_items(type, part->data).count;
    if (type->kind == TRP_TYPE_EVENT && !((const TrpBinding *)item)->function) {
        return refuse(part, "takes a listener together with its function");
    }
    /* A listener that was bound twice would be called twice. */
    for (size_t i = 0; type->kind == TRP_TYPE_EVENT && i < count; i++) {
        if (trp_value_equal(type->item, trp_value_part(type, part->data, (uint32_t)i).value,
                            item)) {
            return UNCHANGED;
        }
    }
    return changed_if_memory_lasted(
        part, trp_value_resize(store_of(part), type, part->data, count + 1) &&
                  trp_value_assign(store_of(part), type->item,
                                   trp_value_part(type, part->data, (uint32_t)count).value, item));
}

static Outcome change_by_value(const Part *part, const json_t *value, bool adds) {
    TrpLooseValue item;
    Outcome outcome = !read_given(part, part->type->item, value, &item) ? FAILED
                      : part->type->kind == TRP_TYPE_TAGS
                          ? change_tags(part, *(const TrpTag *)item.data, adds)
                          : append_item(part, item.data);
    trp_loose_free(&item);
    return outcome;
}

static Outcome change_by_index(const Part *part, size_t index, bool removes) {
    if (index >= trp_value_items(part->type, part->data).count) {
        return LACKS_PART;
    }
    size_t size = part->type->item->size;
    char *item = trp_value_part(part->type, part->data, (uint32_t)index).value;
    if (removes) {
        trp_value_release(store_of(part).allocator, part->type->item, item);
        trp_any_remove(part->data, index, 1, size);
        return CHANGED;
    }
    for (char *at = item; index && at < item + size; at++) {
        char above = *(at - size);
        *(at - size) = *at;
        *at = above;
    }
    return index ? CHANGED : UNCHANGED;
}

static Outcome change_list(const Part *part, const TrpPartEdit *edit) {
    bool adds = trp_text_is(edit->change, "add"), removes = trp_text_is(edit->change, "remove");
    bool is_tags = part->type->kind == TRP_TYPE_TAGS, grows = trp_type_grows(part->type);
    if (grows && (adds || (removes && is_tags))) {
        return change_by_value(part, edit->value, adds);
    }
    bool moves = trp_text_is(edit->change, "move_up") && trp_type_has_items(part->type) && !is_tags;
    return edit->index >= 0 && (moves || (removes && grows))
               ? change_by_index(part, (size_t)edit->index, removes)
               : refuse(part, "cannot be changed so; a list takes add with a value, and remove or "
                              "move_up with an index");
}

/* An edit may have changed a key, or moved entries. False if a map now has a key twice. */
static bool index_maps(const TrpType *type, void *value) {
    bool is_sound = true;
    if (type->kind == TRP_TYPE_MAP) {
        TrpArray taken = {((TrpArray *)value)->items, 0, 0};
        while (is_sound && taken.count < ((TrpArray *)value)->count) {
            is_sound = trp_entries_admit(type, &taken);
        }
    }
    TRP_EACH_PART (part, type, value) {
        is_sound = is_sound && (!part.type->plan_->nesting || index_maps(part.type, part.value));
    }
    return is_sound;
}

bool trp_field_edit(const TrpField *field, const TrpPartEdit *edit, bool *has_part) {
    TrpLooseValue copy = {field->stage, field->path.leaf->type, NULL};
    Outcome outcome = trp_loose_copy(&copy, trp_field_value(field)) ? UNCHANGED : FAILED;
    Part part = {field, field->path.leaf, copy.type, copy.data};
    outcome = outcome == FAILED ? FAILED : follow_path(&part, edit->path);
    if (outcome == UNCHANGED) {
        bool shifts = trp_text_is(edit->change, "shift");
        outcome = edit->change && !shifts ? change_list(&part, edit)
                  : edit->angle >= 0      ? set_angle(&part, edit)
                  : shifts                ? shift_number(&part, edit)
                                          : set_part(&part, edit);
    }
    if (outcome == CHANGED && !index_maps(copy.type, copy.data)) {
        outcome = refuse(&part, "has that key already; a map holds each key once");
    }
    *has_part |= outcome != LACKS_PART;
    bool done = outcome == CHANGED ? trp_field_set(field, copy.data) : outcome != FAILED;
    trp_loose_free(&copy);
    return done;
}

/* ---- Comparing ---- */

static bool mark(json_t *marks, const char *key) {
    return json_object_set_new(marks, key, json_true()) == 0;
}

static bool mark_coordinates(const TrpType *type, const float *shown, const float *other,
                             json_t *marks) {
    bool done = true, by_angles = trp_type_is(type, TRP_ROTATION);
    TrpAngles a = by_angles ? trp_angles_of(*(const TrpQuat *)shown) : (TrpAngles){0};
    TrpAngles b = by_angles ? trp_angles_of(*(const TrpQuat *)other) : a;
    for (uint32_t i = 0; i < (by_angles ? 3 : type->count); i++) {
        /* The page shows an angle to a thousandth of a degree. */
        bool differs = by_angles ? fabs(remainder(a.about[i] - b.about[i], 360)) >= 5e-4
                                 : shown[i] != other[i];
        done = done && (!differs || mark(marks, (char[]){(char)('0' + i), '\0'}));
    }
    return done;
}

static bool mark_missing_tags(const TrpStage *stage, const TrpTags *tags, const TrpTags *from,
                              json_t *marks) {
    bool done = true;
    TRP_EACH_ITEM (tag, *tags) {
        done = done && (trp_tags_has_exact(from, *tag) ||
                        mark(marks, trp_tag_name(trp_registry(stage->world)->tags, *tag)));
    }
    return done;
}

static bool mark_parts(const TrpStage *stage, const TrpType *type, const void *shown,
                       const void *other, json_t *marks) {
    if (type->kind == TRP_TYPE_VECTOR) {
        return mark_coordinates(type, shown, other, marks);
    }
    if (type->kind == TRP_TYPE_TAGS) {
        return mark_missing_tags(stage, shown, other, marks) &&
               mark_missing_tags(stage, other, shown, marks);
    }
    bool done = trp_value_items(type, shown).count == trp_value_items(type, other).count ||
                mark(marks, "length");
    TRP_EACH_PART (part, type, shown) {
        char number[TRP_NUMBER_TEXT_SIZE];
        trp_uint_write(number, part.index);
        const char *key = part.member ? part.member->name : number;
        const void *counterpart = trp_value_part(type, other, part.index).value;
        done = done &&
               (counterpart ? trp_mark_mixed(stage, part.type, part.value, counterpart, marks, key)
                            : mark(marks, key));
    }
    return done;
}

bool trp_mark_mixed(const TrpStage *stage, const TrpType *type, const void *shown,
                    const void *other, json_t *marks, const char *key) {
    if (trp_value_equal(type, shown, other) || json_is_true(json_object_get(marks, key))) {
        return true;
    }
    if (type->kind != TRP_TYPE_VECTOR && type->kind != TRP_TYPE_STRUCT &&
        !trp_type_has_items(type)) {
        return mark(marks, key);
    }
    json_t *parts = trp_json_enter(marks, key);
    bool done = parts && mark_parts(stage, type, shown, other, parts);
    if (!json_object_size(parts)) {
        json_object_del(marks, key); /* two quaternions give each rotation */
    }
    return done;
}
