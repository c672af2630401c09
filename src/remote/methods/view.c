/* The viewport: what there is to draw, and moving actors with the gizmo. */
#include "base/number.h"
#include "remote/call.h"
#include "remote/overrides.h"
#include "remote/shapes.h"
#include "remote/splice/splice.h"
#include "remote/view/assets.h"
#include "remote/view/looks.h"
#include "remote/view/views.h"

static json_t *describe_actor(const TrpStage *stage, TrpActor *actor) {
    const TrpObject *object = &actor->super, *parent = trp_stage_parent(stage, object);
    json_t *shapes = json_array();
    TRP_EACH_COMPONENT (TrpShape, shape, actor) {
        json_t *description = trp_shape_json(shape);
        trp_json_put(&description, "address", trp_stage_address_json(stage, &shape->super.super));
        trp_json_add(&shapes, description);
    }
    return json_pack("{so so so so sb so}", "address", trp_stage_address_json(stage, object),
                     "parent", parent ? trp_stage_address_json(stage, parent) : json_null(),
                     "owner", trp_stage_address_json(stage, trp_stage_owner(stage, object)),
                     "matrix", trp_matrix_json(trp_world_transform(actor)), "active",
                     trp_is_active(actor), "shapes", shapes);
}

TRP_METHOD(view, actors) {
    const TrpStage *stage = trp_call_stage(call);
    const TrpAllocator *allocator = &call->editor->io.allocator;
    const json_t *include = json_object_get(call->parameters, "include");
    size_t most = trp_call_count(call, "count", TRP_MAX_OBJECTS, TRP_MAX_OBJECTS), total = 0;
    TrpMap included = {0};
    bool done = stage != NULL;
    for (size_t i = 0; done && i < json_array_size(include); i++) {
        const TrpObject *object =
            trp_stage_look_up(stage, json_string_value(json_array_get(include, i)));
        done = !object || trp_map_add(allocator, &included, trp_place_of(object)) ||
               trp_editor_ran_out(call->editor);
    }
    json_t *actors = done ? json_array() : NULL;
    for (TrpObject *object = NULL; done && (object = trp_stage_next(stage, object, true));) {
        TrpActor *actor = object->parent_ ? trp_cast(TrpActor, object) : NULL;
        if (actor && (total++ < most || trp_map_find(&included, trp_place_of(object)))) {
            trp_json_add(&actors, describe_actor(stage, actor));
        }
    }
    trp_map_free(allocator, &included);
    return json_pack("{so sI}", "actors", actors, "total", (json_int_t)total);
}

/* A scene that a page shows is about to be edited. */
TRP_METHOD(view, changes) {
    json_int_t since = 0;
    TrpStage *stage = trp_call_stage(call);
    if (!stage || !trp_call_read(call, "{s?I}", "since", &since)) {
        return NULL;
    }
    return trp_splice_prepare(stage) ? trp_view_changes(stage, (uint64_t)since) : NULL;
}

/* The game may have destroyed the layer since the page heard of it, which is no mistake. */
TRP_METHOD(view, cells) {
    enum { MOST_CHUNKS = 1024 };
    const char *address = NULL;
    const TrpStage *stage = trp_call_stage(call);
    const json_t *wanted = json_object_get(call->parameters, "chunks");
    if (!stage || !trp_call_read(call, "{ss s[]}", "address", &address, "chunks") ||
        (json_array_size(wanted) > MOST_CHUNKS &&
         !trp_refuse(call->editor, TRP_LIMIT_EXCEEDED, "ask for at most %d chunks", MOST_CHUNKS))) {
        return NULL;
    }
    TrpActor *actor = trp_cast(TrpActor, trp_stage_look_up(stage, address));
    const TrpTiledTileLayer *layer = actor ? trp_component(TrpTiledTileLayer, actor) : NULL;
    json_t *chunks = json_array();
    for (size_t i = 0; i < json_array_size(wanted); i++) {
        int x = 0, y = 0;
        bool is_there = layer && json_unpack(json_array_get(wanted, i), "[ii]", &x, &y) == 0;
        trp_json_add(&chunks, is_there ? trp_chunk_json(layer, x, y) : json_string(""));
    }
    return json_pack("{so}", "chunks", chunks);
}

TRP_METHOD(view, files) {
    const json_t *paths = json_object_get(call->parameters, "paths");
    json_t *files = trp_call_read(call, "{s[]}", "paths") ? json_array() : NULL;
    for (size_t i = 0; files && i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        TrpAsset asset = trp_asset_open(call->editor->folder.data, path ? path : "");
        trp_json_add(&files, asset.problem ? json_pack("{ss}", "problem", asset.problem)
                                           : json_pack("{sI}", "stamp", (json_int_t)asset.stamp));
        trp_asset_close(&asset);
    }
    return json_pack("{so}", "files", files);
}

/* ---- Placing ---- */

/* Going through matrices leaves noise in the last digits, which is no change. */
static const float noise = 1e-5f;

static bool is_near(TrpVec3 a, TrpVec3 b) {
    return trp_vec3_length(trp_vec3_subtract(a, b)) <= noise * fmaxf(1, trp_vec3_length(a) / 16);
}

static bool has_same_axes(TrpQuat one, TrpQuat other) {
    TrpVec3 zero = {0, 0, 0}, unit = {1, 1, 1};
    TrpMatrix a = trp_matrix_compose(zero, one, unit), b = trp_matrix_compose(zero, other, unit);
    return is_near(a.x, b.x) && is_near(a.y, b.y) && is_near(a.z, b.z);
}

/* So that a file says 1.5 where the gizmo meant it, and not 1.4999999. */
static float tidy(float number) {
    float rounded = (float)(round(number * 1000.0) / 1000) + 0.0f;
    return fabsf(rounded - number) <= noise / 4 * fmaxf(1, fabsf(number) / 16) ? rounded : number;
}

static TrpVec3 tidy_vector(TrpVec3 vector) {
    return trp_vec3(tidy(vector.x), tidy(vector.y), tidy(vector.z));
}

static bool read_matrix(TrpEditor *editor, const char *text, TrpMatrix *matrix) {
    TrpVec3 *columns[] = {&matrix->x, &matrix->y, &matrix->z, &matrix->origin};
    for (size_t i = 0; text && i < TRP_COUNT(columns); i++) {
        float *parts[] = {&columns[i]->x, &columns[i]->y, &columns[i]->z};
        for (size_t k = 0; text && k < TRP_COUNT(parts); k++) {
            text = trp_float_read(text + strspn(text, " "), parts[k]);
            text = text && fabsf(*parts[k]) < 1e18f ? text : NULL;
        }
    }
    return (text && !*text) ||
           trp_refuse(editor, TRP_BAD_VALUE, "a matrix is a text of 12 numbers, each under 1e18");
}

static bool set(TrpStage *stage, TrpActor *actor, const char *name, const void *value) {
    TrpField field;
    return trp_field_find(&field, stage, &actor->super, name) && trp_field_set(&field, value);
}

static bool move_to(TrpStage *stage, TrpActor *actor, TrpMatrix local) {
    TrpVec3 position = tidy_vector(local.origin);
    return is_near(position, actor->position_) || set(stage, actor, "position", &position);
}

/* Its scale says which axes are mirrored, which a matrix alone does not. */
static bool turn_to(TrpStage *stage, TrpActor *actor, TrpMatrix local) {
    TrpQuat rotation;
    local.x = trp_vec3_scale(local.x, copysignf(1, actor->scale_.x));
    local.y = trp_vec3_scale(local.y, copysignf(1, actor->scale_.y));
    local.z = trp_vec3_scale(local.z, copysignf(1, actor->scale_.z));
    trp_matrix_decompose(&local, &(TrpVec3){0}, &rotation, &(TrpVec3){0});
    rotation = (TrpQuat){tidy(rotation.x), tidy(rotation.y), tidy(rotation.z), tidy(rotation.w)};
    return has_same_axes(rotation, actor->rotation_) || set(stage, actor, "rotation", &rotation);
}

static bool scale_to(TrpStage *stage, TrpActor *actor, TrpMatrix local) {
    TrpMatrix axes = trp_matrix_compose(local.origin, actor->rotation_, trp_vec3(1, 1, 1));
    TrpVec3 scale =
        tidy_vector(trp_vec3(trp_vec3_dot(local.x, axes.x), trp_vec3_dot(local.y, axes.y),
                             trp_vec3_dot(local.z, axes.z)));
    return is_near(scale, actor->scale_) || set(stage, actor, "scale", &scale);
}

/* Only the tool's own property is taken from the matrix. Under a parent that is scaled unevenly,
 * the others would change too. */
static bool place(TrpStage *stage, const json_t *placement, const char *tool) {
    TrpMatrix matrix, inverse;
    TrpObject *object = trp_stage_find(stage, trp_json_member(placement, "address", NULL));
    TrpActor *actor = trp_cast(TrpActor, object);
    if (!object ||
        !read_matrix(stage->editor, trp_json_member(placement, "matrix", NULL), &matrix)) {
        return false;
    }
    TrpMatrix around = trp_world_transform(trp_parent(actor));
    if (!actor || !trp_parent(actor) || !trp_matrix_invert(&around, &inverse)) {
        return trp_refuse(stage->editor, TRP_BAD_CALL,
                          "only an actor can be placed, under a parent whose scale is not zero");
    }
    TrpMatrix local = trp_matrix_multiply(&inverse, &matrix);
    return move_to(stage, actor, local) &&
           (strcmp(tool, "rotate") != 0 || turn_to(stage, actor, local)) &&
           (strcmp(tool, "scale") != 0 || scale_to(stage, actor, local));
}

TRP_METHOD(view, place) {
    const char *tool;
    TrpStage *stage = trp_call_stage(call);
    const json_t *placements = json_object_get(call->parameters, "placements");
    bool done = stage && trp_call_read(call, "{ss s[]}", "tool", &tool, "placements") &&
                (strcmp(tool, "translate") == 0 || strcmp(tool, "rotate") == 0 ||
                 strcmp(tool, "scale") == 0 ||
                 trp_refuse(call->editor, TRP_BAD_VALUE, "the tool is translate, rotate or scale"));
    for (size_t i = 0; done && i < json_array_size(placements); i++) {
        done = place(stage, json_array_get(placements, i), tool);
    }
    return trp_done(done);
}

TRP_METHOD(view, cancel) {
    const char *gesture;
    bool done = trp_call_read(call, "{ss}", "gesture", &gesture);
    if (done) {
        trp_history_cancel(call->editor, gesture);
    }
    return trp_done(done);
}
