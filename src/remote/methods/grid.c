/* The grid: a row for each prefab that extends one class, and a column for each of its properties.
 */
#include "graph/events.h"
#include "reflect/bounds.h"
#include "reflect/struct_hooks.h"
#include "remote/call.h"
#include "remote/defaults.h"
#include "remote/leftovers.h"
#include "remote/overrides.h"
#include "remote/problems.h"
#include "remote/values.h"

#include <stdlib.h>

/* ---- Reading ---- */

typedef struct Grid {
    TrpStage empty;
    TRP_ARRAY(TrpPath) paths;
    json_t *columns;
    TrpBuffer name;
} Grid;

/* A struct has a column for each member. A reference means nothing outside its own prefab, so it
 * has none. This recurses only as deep as types nest. */
static void add_columns(Grid *grid, const TrpType *layout, TrpPath outer) {
    size_t length = grid->name.length;
    for (uint32_t i = 0; i < layout->count; i++) {
        const TrpProperty *member = layout->members[i];
        TrpPath path = {outer.property ? outer.property : member, member,
                        outer.offset + member->offset};
        if (!trp_is_plain_name(member->name) || trp_is_state(member) ||
            !path.property->owner->parent ||
            (member->transient && !trp_class_is_prefab(path.property->owner))) {
            continue;
        }
        trp_buffer_format(&grid->name, "%s%s", length ? "." : "", member->name);
        TrpPath entered = trp_path_enter(path, false);
        if (entered.leaf->type->kind == TRP_TYPE_STRUCT) {
            add_columns(grid, member->type, path);
        } else if (!member->type->plan_->has_refs) {
            grid->name.failed |= !trp_list_push(&grid->name.allocator, &grid->paths, entered);
            trp_json_add(&grid->columns,
                         json_pack("{ss so so* sb}", "name", trp_buffer_text(&grid->name), "type",
                                   trp_type_json(&grid->empty, entered.leaf->type), "tooltip",
                                   member->tooltip ? trp_json_text(member->tooltip) : NULL,
                                   "read_only", path.property->read_only || member->read_only));
        }
        trp_buffer_truncate(&grid->name, length);
    }
}

/* By property. NULL if there are none. */
static json_t *list_unknown_names(const Grid *grid, const TrpClass *cls) {
    TrpEditor *editor = grid->empty.editor;
    json_t *unknown = NULL, *outer = editor->sink;
    editor->sink = NULL;
    TRP_EACH_CHILD_TAG (set, trp_document_root(((const TrpProjectFile *)cls->source)->document)) {
        const char *name = set->kind == TRP_XML_SET || set->kind == TRP_XML_VAR
                               ? trp_element_get(set, "name")
                               : NULL;
        TrpPath path;
        json_t *names = name && trp_path_find(cls->kind.registry, cls, &cls->layout, name, &path,
                                              TRP_AS_WARNING(&editor->io.log, TRP_NOWHERE))
                            ? trp_unknown_names_json(editor, path.leaf->type, set)
                            : NULL;
        if (names) {
            unknown = unknown ? unknown : json_object();
            trp_json_put(&unknown, name, names);
        }
    }
    editor->sink = outer;
    return unknown;
}

/* A prefab with errors has no values to show. */
static json_t *describe_row(const Grid *grid, const TrpClass *cls) {
    json_t *values = cls->defaults ? json_array() : json_null();
    for (uint32_t i = 0; cls->defaults && i < grid->paths.count; i++) {
        TrpPath path = grid->paths.items[i];
        trp_json_add(&values, trp_value_json(&grid->empty, path.leaf->type,
                                             (const char *)cls->defaults + path.offset));
    }
    return json_pack("{ss so so so*}", "class", cls->name, "file",
                     trp_json_text(trp_class_path(cls)), "values", values, "unknown",
                     list_unknown_names(grid, cls));
}

TRP_METHOD(grid, get) {
    TrpEditor *editor = call->editor;
    const char *name;
    if (!trp_call_read(call, "{ss}", "class", &name)) {
        return NULL;
    }
    Grid grid = {.columns = json_array(), .name = trp_editor_buffer(editor)};
    const TrpClass *base = trp_catalog_refresh(editor) && trp_empty_stage_open(&grid.empty, editor)
                               ? trp_require_class(editor, editor->catalog.registry, name)
                               : NULL;
    json_t *rows = base ? json_array() : NULL;
    if (base && !base->is_interface) {
        add_columns(&grid, &base->layout, (TrpPath){0});
    }
    for (const TrpClass *cls = NULL;
         base && (cls = trp_class_next(base->kind.registry, base, cls));) {
        if (cls != base && cls->source && trp_class_is_prefab(cls)) {
            trp_json_add(&rows, describe_row(&grid, cls));
        }
    }
    json_t *result = json_pack("{so so}", "columns", grid.columns, "rows", rows);
    result = trp_result(!grid.name.failed, result);
    trp_list_free(&grid.name.allocator, &grid.paths);
    trp_buffer_free(&grid.name);
    trp_empty_stage_close(&grid.empty);
    return result;
}

/* ---- Setting ---- */

typedef struct Cell {
    TrpEditorFile *file;
    uint32_t levels, index; /* of its class; among the request's cells */
} Cell;

typedef TRP_ARRAY(Cell) Cells;

static int bases_first(const void *one, const void *other) {
    const Cell *a = one, *b = other;
    int order = a->levels != b->levels ? (a->levels > b->levels ? 1 : -1)
                                       : strcmp(a->file->path, b->file->path);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static bool list_cells(TrpEditor *editor, const json_t *given, Cells *cells) {
    const TrpRegistry *registry = trp_catalog_refresh(editor);
    bool done = registry != NULL;
    for (uint32_t i = 0; done && i < json_array_size(given); i++) {
        const char *name = trp_json_member(json_array_get(given, i), "class", "");
        const TrpClass *cls = trp_require_class(editor, registry, name);
        TrpEditorFile *file =
            cls && trp_class_is_prefab(cls) ? trp_file_named(editor, trp_class_path(cls)) : NULL;
        done = cls && (file || trp_refuse(editor, TRP_BAD_CALL, "%s is not a prefab", name)) &&
               (trp_list_push(&editor->io.allocator, cells, ((Cell){file, cls->kind.levels, i})) ||
                trp_editor_ran_out(editor));
    }
    if (done && cells->count) {
        qsort(cells->items, cells->count, sizeof(Cell), bases_first);
    }
    return done;
}

/* Among many cells nobody would see that one was clamped, so it is refused. */
static bool check_bounds(const TrpField *field, const TrpLooseValue *value) {
    const TrpProperty *leaf = field->path.leaf;
    TrpLooseValue clamped = {value->stage, value->type, NULL};
    bool is_within = !trp_has_bounds(leaf);
    if (!is_within && trp_loose_copy(&clamped, value->data)) {
        trp_value_clamp(leaf, value->type, clamped.data);
        is_within = trp_value_equal(value->type, clamped.data, value->data) ||
                    trp_refuse(field->stage->editor, TRP_BAD_VALUE,
                               "it is outside the range of %g to %g", leaf->min, leaf->max);
    }
    trp_loose_free(&clamped);
    return is_within;
}

/* A value that the prefab has already stays inherited. */
static bool set_cell(TrpStage *stage, const json_t *cell) {
    const json_t *given = json_object_get(cell, "value");
    TrpField field;
    if (!trp_field_find(&field, stage, stage->root, trp_json_member(cell, "property", ""))) {
        return false;
    }
    if (json_is_null(given)) {
        return trp_field_revert(&field);
    }
    TrpLooseValue value = {stage, field.path.leaf->type, NULL};
    bool done = trp_loose_from_json(&value, given, field.name);
    if (done && !trp_value_equal(value.type, value.data, trp_field_value(&field))) {
        done = trp_json_check_finite(&stage->editor->io.log, value.type, given) &&
               check_bounds(&field, &value) &&
               (!trp_file_is_imported(stage->editor, stage->file) ||
                trp_refuse(stage->editor, TRP_FORBIDDEN, "this prefab is imported")) &&
               trp_field_set(&field, value.data);
    }
    trp_loose_free(&value);
    return done;
}

/* The page then says which cell that is. */
static void name_cell(TrpCall *call, const Cell *cell) {
    json_t *problem = trp_first_error(call->editor->sink, NULL);
    json_object_set_new(problem ? problem : json_array_get(call->editor->sink, 0), "cell",
                        json_integer(cell->index));
}

/* A variant's cells are compared with what it inherits once its bases are set, so the prefabs are
 * baked again for each level of classes. No prefab's own values depend on another of its level. */
static bool set_cells(TrpCall *call, const json_t *given, const Cells *cells) {
    TrpEditor *editor = call->editor;
    TrpStage *stage = NULL;
    bool done = true;
    for (const Cell *cell = cells->items; done && cell < cells->items + cells->count; cell++) {
        if (cell == cells->items || cell[-1].file != cell->file) {
            if (cell != cells->items && cell[-1].levels != cell->levels) {
                trp_edit_publish(editor);
            }
            editor->catalog.patched = NULL;
            stage = trp_edit_document(editor, cell->file) ? trp_stage_of(editor, cell->file) : NULL;
        }
        if (!(done = stage && set_cell(stage, json_array_get(given, cell->index)))) {
            name_cell(call, cell);
        }
        if (stage && (cell + 1 == cells->items + cells->count || cell[1].file != cell->file)) {
            trp_stage_free(stage);
            cell->file->stage = NULL;
        }
    }
    editor->catalog.patched = NULL;
    return done;
}

TRP_METHOD(grid, set) {
    const json_t *given = json_object_get(call->parameters, "cells");
    Cells cells = {0};
    bool done = trp_call_read(call, "{s[]}", "cells") && list_cells(call->editor, given, &cells) &&
                (!cells.count || set_cells(call, given, &cells));
    trp_list_free(&call->editor->io.allocator, &cells);
    return trp_done(done);
}
