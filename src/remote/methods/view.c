/* The viewport: actors' world transforms and shapes, and moving one with the gizmo. */
#include "remote/call.h"
#include "remote/overrides.h"

#include <troupe/collision.h>

/* JSON has no number for what is not finite. */
static double finite_or_zero(float number) {
    return isfinite(number) ? number : 0;
}

static void add_vector(json_t **numbers, TrpVec3 vector) {
    trp_json_add(numbers, json_real(finite_or_zero(vector.x)));
    trp_json_add(numbers, json_real(finite_or_zero(vector.y)));
    trp_json_add(numbers, json_real(finite_or_zero(vector.z)));
}

static json_t *vector_json(TrpVec3 vector) {
    json_t *numbers = json_array();
    add_vector(&numbers, vector);
    return numbers;
}

static json_t *matrix_json(TrpMatrix matrix) {
    const TrpVec3 columns[] = {matrix.x, matrix.y, matrix.z, matrix.origin};
    json_t *numbers = json_array();
    for (size_t i = 0; i < TRP_COUNT(columns); i++) {
        add_vector(&numbers, columns[i]);
        trp_json_add(&numbers, json_integer(i + 1 == TRP_COUNT(columns)));
    }
    return numbers;
}

static void add_shape(json_t **shapes, const TrpStage *stage, const TrpObject *component) {
    const TrpSphereShape *sphere = trp_cast(TrpSphereShape, component);
    const TrpBoxShape *box = trp_cast(TrpBoxShape, component);
    const TrpCapsuleShape *capsule = trp_cast(TrpCapsuleShape, component);
    if (!sphere && !box && !capsule) {
        return;
    }
    json_t *shape =
        sphere ? json_pack("{ss sf}", "kind", "sphere", "radius", finite_or_zero(sphere->radius))
        : box
            ? json_pack("{ss so}", "kind", "box", "half_extents", vector_json(box->half_extents))
            : json_pack("{ss sf sf}", "kind", "capsule", "radius", finite_or_zero(capsule->radius),
                        "half_height", finite_or_zero(capsule->half_height));
    trp_json_put(&shape, "address", trp_stage_address_json(stage, component));
    trp_json_put(&shape, "offset", vector_json(((const TrpShape *)component)->offset));
    trp_json_add(shapes, shape);
}

static const TrpObject *owner_of(const TrpStage *stage, const TrpObject *object) {
    TrpInstance *instance = trp_instance_of(stage->world, object);
    uint32_t node = object->node_;
    bool is_spawned = !stage->file && !trp_instance_is_scene(instance);
    while (node && instance->baked->nodes.items[node].scope) {
        node = instance->baked->nodes.items[node].scope;
    }
    const TrpObject *owner =
        trp_member_at(stage->world, instance, is_spawned ? instance->root : node);
    return owner ? owner : object;
}

static json_t *describe_actor(const TrpStage *stage, TrpActor *actor) {
    const TrpObject *object = &actor->super, *parent = trp_stage_parent(stage, object);
    json_t *shapes = json_array();
    TRP_EACH_COMPONENT (TrpObject, component, actor) {
        add_shape(&shapes, stage, component);
    }
    return json_pack("{so so so so sb so}", "address", trp_stage_address_json(stage, object),
                     "parent", parent ? trp_stage_address_json(stage, parent) : json_null(),
                     "owner", trp_stage_address_json(stage, owner_of(stage, object)), "matrix",
                     matrix_json(trp_world_transform(actor)), "active", trp_is_active(actor),
                     "shapes", shapes);
}

TRP_METHOD(view, actors) {
    const TrpStage *stage = trp_call_stage(call);
    const TrpAllocator *allocator = &call->editor->io.allocator;
    const json_t *include = json_object_get(call->parameters, "include");
    size_t most = trp_call_count(call, "count", 5000, 100000), total = 0;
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

/* ---- Placing ---- */

/* Going through matrices leaves noise in the last digits, which is no change. */
static const float noise = 1e-5f;

static bool is_near(TrpVec3 a, TrpVec3 b) {
    return trp_vec3_length(trp_vec3_subtract(a, b)) <= noise * fmaxf(1, trp_vec3_length(a) / 16);
}

static bool has_same_axes(TrpMatrix a, TrpMatrix b) {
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

static bool read_matrix(TrpCall *call, TrpMatrix *matrix) {
    TrpVec3 *columns[] = {&matrix->x, &matrix->y, &matrix->z, &matrix->origin};
    const json_t *given = json_object_get(call->parameters, "matrix");
    float numbers[16];
    bool is_fine = json_array_size(given) == TRP_COUNT(numbers);
    for (size_t i = 0; is_fine && i < TRP_COUNT(numbers); i++) {
        double number = json_number_value(json_array_get(given, i));
        is_fine = json_is_number(json_array_get(given, i)) && fabs(number) < 1e30;
        numbers[i] = is_fine ? (float)number : 0;
    }
    for (size_t i = 0; is_fine && i < TRP_COUNT(columns); i++) {
        *columns[i] = trp_vec3(numbers[4 * i], numbers[4 * i + 1], numbers[4 * i + 2]);
    }
    return is_fine || trp_refuse(call->editor, TRP_BAD_VALUE, "a matrix is 16 numbers");
}

static bool set(TrpStage *stage, TrpActor *actor, const char *name, const void *value) {
    TrpField field;
    return trp_field_find(&field, stage, &actor->super, name) && trp_field_set(&field, value);
}

/* Comparing matrices, since a mirror or a quaternion can be written in more than one way. */
static bool place(TrpStage *stage, TrpActor *actor, TrpMatrix local) {
    TrpVec3 position, scale;
    TrpQuat rotation;
    trp_matrix_decompose(&local, &position, &rotation, &scale);
    position = tidy_vector(position);
    scale = tidy_vector(scale);
    rotation = (TrpQuat){tidy(rotation.x), tidy(rotation.y), tidy(rotation.z), tidy(rotation.w)};
    bool moves = !is_near(position, actor->position_);
    bool keeps_axes =
        has_same_axes(local, trp_matrix_compose(position, actor->rotation_, actor->scale_));
    bool turns = !has_same_axes(local, trp_matrix_compose(position, actor->rotation_, scale));
    bool scales = !has_same_axes(local, trp_matrix_compose(position, rotation, actor->scale_));
    return (!moves || set(stage, actor, "position", &position)) &&
           (keeps_axes || ((!turns || set(stage, actor, "rotation", &rotation)) &&
                           (!scales || set(stage, actor, "scale", &scale))));
}

TRP_METHOD(view, place) {
    TrpMatrix matrix, inverse;
    TrpStage *stage = trp_call_stage(call);
    TrpObject *object = trp_call_object(call, stage, "address");
    TrpActor *actor = trp_cast(TrpActor, object);
    if (!object || !read_matrix(call, &matrix)) {
        return NULL;
    }
    TrpMatrix around = trp_world_transform(trp_parent(actor));
    if (!actor || !trp_parent(actor) || !trp_matrix_invert(&around, &inverse)) {
        return trp_done(trp_refuse(call->editor, TRP_BAD_CALL,
                                   "only an actor can be placed, under a parent whose scale is not "
                                   "zero"));
    }
    return trp_done(place(stage, actor, trp_matrix_multiply(&inverse, &matrix)));
}
