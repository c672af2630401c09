#include "remote/view/looks.h"

#include "base/number.h"
#include "remote/play.h"
#include "remote/shapes.h"

#include <troupe/model.h>
#include <troupe/scenes.h>

/* ---- Parts and their members ---- */

static void mix(TrpLook *look, const char *name, const void *bytes, size_t length) {
    look->hash = trp_hash(bytes, length, look->hash + trp_pointer_key(name));
}

static void add_part(TrpLook *look, json_t *part) {
    trp_json_add(&look->parts, part);
    look->part = look->parts ? part : NULL;
}

static void put(TrpLook *look, const char *name, json_t *value) {
    if (json_object_set_new(look->part, name, value) != 0) {
        add_part(look, NULL);
    }
}

void trp_look_part(TrpLook *look, const char *kind) {
    if (look->is_written) {
        add_part(look, json_object());
    }
    trp_look_text(look, "kind", kind);
}

void trp_look_number(TrpLook *look, const char *name, double number) {
    mix(look, name, &number, sizeof number);
    if (look->is_written) {
        bool is_whole = fabs(number) < 1e15 && number == trunc(number);
        put(look, name,
            is_whole ? json_integer((json_int_t)number) : json_real(isfinite(number) ? number : 0));
    }
}

void trp_look_floats(TrpLook *look, const char *name, const void *floats, size_t count) {
    mix(look, name, count ? floats : "", count * sizeof(float));
    if (!look->is_written) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        char digits[TRP_NUMBER_TEXT_SIZE];
        float number = ((const float *)floats)[i];
        trp_buffer_append(&look->text, " ", i != 0);
        trp_buffer_append(&look->text, digits,
                          trp_float_write(digits, isfinite(number) ? number : 0));
    }
    put(look, name, trp_json_take(&look->text));
}

void trp_look_text(TrpLook *look, const char *name, const char *text) {
    if (text && *text) {
        mix(look, name, text, strlen(text));
    }
    if (text && *text && look->is_written) {
        put(look, name, trp_json_text(text));
    }
}

/* A game that serves the editor has read its prefabs by other paths than the editor has. */
static const char *declaring_path(const TrpStage *stage, const TrpObject *object) {
    TrpEditor *editor = stage->editor;
    const TrpBaked *baked = trp_origin_of(object).baked;
    uint32_t declarer = baked->nodes.items[object->node_].declarer;
    const TrpClass *cls = declarer ? baked->registry->classes.items[declarer - 1] : baked->cls;
    if (cls && !stage->file && editor->options.world) {
        const TrpRegistry *registry = trp_catalog_registry(editor);
        cls = registry ? trp_class_find(registry, cls->name) : NULL;
    }
    const char *path = cls ? trp_class_path(cls) : NULL;
    path = path ? path : stage->file ? stage->file->path : trp_scene_path(trp_scene_of(object));
    return path ? path : editor->play->session.file ? editor->play->session.file->path : "";
}

void trp_look_source(TrpLook *look, TrpString path) {
    const char *file = path.length ? declaring_path(look->stage, look->object) : "";
    if (!look->is_written || !path.length) {
        trp_look_text(look, "file", file);
        trp_look_text(look, "source", trp_text(path));
        return;
    }
    TrpBuffer folder = trp_editor_buffer(look->stage->editor);
    trp_path_folder(&folder, file);
    trp_path_join(&look->text, trp_buffer_text(&folder), trp_text(path));
    look->text.failed |= folder.failed;
    put(look, "source", trp_json_take(&look->text));
    trp_buffer_free(&folder);
}

/* ---- The game's own figures ---- */

static void add_figure(TrpCanvas *canvas, const TrpFigure *figure) {
    static const char *const forms[] = {"rectangle", "disc", "diamond", "triangle", "ring", "glow",
                                        "image",     "box",  "sphere",  "cylinder", "line", "text"};
    TrpLook *look = (TrpLook *)canvas;
    if (!figure || (size_t)figure->form >= TRP_COUNT(forms)) {
        return;
    }
    TrpQuat turn = figure->rotation;
    turn.w = turn.x == 0 && turn.y == 0 && turn.z == 0 ? 1 : turn.w;
    TrpVec3 size = figure->form < TRP_FIGURE_LINE ? figure->half_size : trp_vec3(1, 1, 1);
    size.y = figure->form < TRP_FIGURE_BOX ? 1 : size.y;
    TrpMatrix matrix = trp_matrix_compose(figure->center, turn, size);
    TrpVec3 color = figure->color;
    trp_look_part(look, "figure");
    trp_look_text(look, "form", forms[figure->form]);
    trp_look_floats(look, "matrix", &matrix, 12);
    trp_look_floats(look, "color", (float[]){color.x, color.y, color.z, 1 - figure->transparency},
                    4);
    trp_look_number(look, "layer", figure->layer);
    trp_look_text(look, "text", figure->text);
    if (figure->crop_size.x > 0 && figure->crop_size.y > 0) {
        TrpVec2 crop[] = {figure->crop_start, figure->crop_size};
        trp_look_floats(look, "crop", crop, 4);
    }
    if (figure->points) {
        trp_look_floats(look, "points", figure->points, 3 * figure->point_count);
    }
}

static void note_reference(void *user, TrpHandle *ref, const TrpType *type) {
    TrpLook *look = user;
    const TrpObject *target = trp_resolve_(look->stage->world, *ref & ~TRP_UNFIT_);
    (void)type;
    look->reads_others |= target && trp_actor_of(target) != trp_actor_of(look->object);
}

/* False if its class has no hook. */
static bool run_hooks(TrpLook *look) {
    TrpObject *object = (TrpObject *)look->object;
    const TrpClass *cls = object->kind_->cls;
    if (!cls->hooks[TRP_HOOK_DRAW].count) {
        return false;
    }
    trp_hooks_enter(look->stage->world);
    TRP_EACH_ITEM (hook, cls->hooks[TRP_HOOK_DRAW]) {
        hook->call(object, &look->canvas, hook);
    }
    trp_hooks_leave(look->stage->world);
    if (look->stage->file) {
        trp_value_visit_refs(&cls->layout, object, note_reference, look);
    }
    return true;
}

/* ---- Models ---- */

static void describe_mesh(TrpLook *look, const TrpMesh *mesh) {
    trp_look_part(look, "mesh");
    trp_look_source(look, mesh->source);
    trp_look_number(look, "index", mesh->index);
    trp_look_floats(look, "bounds", (TrpVec3[]){mesh->bounds_min, mesh->bounds_max}, 6);
    _Static_assert(sizeof(TrpMeshInstance) == 10 * sizeof(float), "an instance is ten floats");
    trp_look_floats(look, "instances", mesh->instances.items, (size_t)10 * mesh->instances.count);
}

static void describe_skin(TrpLook *look, const TrpSkin *skin) {
    trp_look_part(look, "skin");
    trp_look_number(look, "index", skin->index);
    TRP_EACH_ITEM (joint, skin->joints) {
        trp_stage_address(look->stage, (const TrpObject *)trp_get(skin, *joint), &look->text);
        trp_buffer_append_text(&look->text, " ");
    }
    trp_look_text(look, "joints", trp_buffer_text(&look->text));
    trp_buffer_truncate(&look->text, 0);
    look->reads_others = true;
}

/* A pyramid that opens along -Z, or a box if the slope is 0. */
static void draw_beam(TrpLook *look, float slope, float aspect, TrpVec3 color) {
    float y = slope > 0 ? fminf(slope, 2) / 2 : 0.15f, x = y * aspect, back = slope > 0 ? 0 : 1;
    TrpVec3 far[] = {{x, y, -0.5f}, {-x, y, -0.5f}, {-x, -y, -0.5f}, {x, -y, -0.5f}};
    for (size_t i = 0; i < TRP_COUNT(far); i++) {
        TrpVec3 points[] = {{far[i].x * back, far[i].y * back, 0}, far[i], far[(i + 1) % 4]};
        add_figure(&look->canvas, &(TrpFigure){.form = TRP_FIGURE_LINE,
                                               .color = color,
                                               .points = points,
                                               .point_count = TRP_COUNT(points)});
    }
}

static void describe_model(TrpLook *look, bool draws_itself) {
    const TrpMesh *mesh = trp_cast(TrpMesh, look->object);
    const TrpSkin *skin = trp_cast(TrpSkin, look->object);
    const TrpModelCamera *camera = trp_cast(TrpModelCamera, look->object);
    const TrpModelLight *light = trp_cast(TrpModelLight, look->object);
    if (mesh && (mesh->source.length || !draws_itself)) {
        describe_mesh(look, mesh);
    } else if (skin) {
        describe_skin(look, skin);
    } else if (camera) {
        draw_beam(look, camera->orthographic ? 0 : tanf(camera->field_of_view / 2),
                  camera->aspect_ratio > 0 ? camera->aspect_ratio : 1.5f, trp_vec3(0.8f, 0.6f, 1));
    } else if (light && light->kind != TRP_LIGHT_POINT) {
        draw_beam(look, light->kind == TRP_LIGHT_SPOT ? tanf(light->outer_cone_angle) : 0, 1,
                  light->color);
    }
}

/* ---- Actors ---- */

static void describe_object(TrpLook *look, const TrpObject *object) {
    const TrpShape *shape = trp_cast(TrpShape, object);
    look->object = object;
    bool draws_itself = run_hooks(look);
    if (shape && look->is_written) {
        add_part(look, trp_shape_json(shape));
    } else if (shape) {
        look->hash = trp_shape_hash(shape, look->hash, !look->stage->file);
    }
    if (!shape && !(object->state_ & TRP_IS_ACTOR)) {
        describe_model(look, draws_itself);
        trp_look_tiled(look);
    }
}

TrpLook trp_look_of(const TrpStage *stage, TrpActor *actor, bool is_written) {
    TrpLook look = {{add_figure},
                    stage,
                    .is_written = is_written,
                    .parts = is_written ? json_array() : NULL,
                    .text = trp_editor_buffer(stage->editor)};
    describe_object(&look, &actor->super);
    TRP_EACH_COMPONENT (TrpObject, component, actor) {
        if (trp_enabled(component)) {
            describe_object(&look, component);
        }
    }
    if (look.text.failed) {
        (void)trp_editor_ran_out(stage->editor);
    }
    trp_buffer_free(&look.text);
    return look;
}
