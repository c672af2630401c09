#include "remote/shapes.h"

#include "base/number.h"
#include "collision/geometry.h"
#include "reflect/channels.h"

enum { MOST_SOLIDS = 20000 }; /* of one shape, so that a huge tile layer does not stall the page */

/* JSON has no number for what is not finite, and the viewport no use for one. */
static float finite_or_zero(float number) {
    return isfinite(number) ? number : 0;
}

/* As one text, which takes a fraction of the time of an array of JSON's numbers. */
json_t *trp_vectors_json(const TrpVec3 *vectors, size_t count) {
    char text[4 * 3 * TRP_NUMBER_TEXT_SIZE];
    size_t length = 0;
    for (size_t i = 0; i < 3 * count; i++) {
        TrpVec3 vector = vectors[i / 3];
        length += trp_float_write(text + length,
                                  finite_or_zero((float[]){vector.x, vector.y, vector.z}[i % 3]));
        text[length++] = ' ';
    }
    return json_stringn_nocheck(text, length - 1);
}

json_t *trp_matrix_json(TrpMatrix matrix) {
    return trp_vectors_json((TrpVec3[]){matrix.x, matrix.y, matrix.z, matrix.origin}, 4);
}

typedef struct Solids {
    json_t *list;
    size_t count;
} Solids;

/* Each is its radius, and the matrix that puts a cube from -1 to 1 where its core is. */
static bool add_solid(void *user, const TrpSolid *solid) {
    Solids *solids = user;
    TrpVec3 columns[4] = {[3] = solid->centre};
    for (int i = 0; i < 3; i++) {
        columns[i] = trp_vec3_scale(solid->axes[i], solid->half[i]);
    }
    if (solids->count++ < MOST_SOLIDS) {
        trp_json_add(&solids->list, json_pack("[of]", trp_vectors_json(columns, 4), solid->radius));
    }
    return solids->count <= MOST_SOLIDS;
}

static const TrpMatrix own_space = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};

static json_t *solids_json(const TrpShape *shape) {
    Solids solids = {json_array(), 0};
    trp_shape_solids_(shape, &own_space, add_solid, &solids);
    return json_pack("{ss so sb}", "kind", "solids", "solids", solids.list, "is_cut",
                     solids.count > MOST_SOLIDS);
}

static json_t *form_json(const TrpShape *shape) {
    const TrpSphereShape *sphere = trp_cast(TrpSphereShape, shape);
    const TrpBoxShape *box = trp_cast(TrpBoxShape, shape);
    const TrpCapsuleShape *capsule = trp_cast(TrpCapsuleShape, shape);
    if (sphere) {
        return json_pack("{ss sf}", "kind", "sphere", "radius", finite_or_zero(sphere->radius));
    }
    if (capsule) {
        return json_pack("{ss sf sf}", "kind", "capsule", "radius", finite_or_zero(capsule->radius),
                         "half_height", finite_or_zero(capsule->half_height));
    }
    return box && !trp_kind_of(shape)->parts ? json_pack("{ss so}", "kind", "box", "half_extents",
                                                         trp_vectors_json(&box->half_extents, 1))
                                             : solids_json(shape);
}

json_t *trp_shape_json(const TrpShape *shape) {
    json_t *description = form_json(shape);
    trp_json_put(&description, "offset", trp_vectors_json(&shape->offset, 1));
    return description;
}

typedef struct SolidsHash {
    uint64_t hash;
    size_t count;
} SolidsHash;

static bool hash_solid(void *user, const TrpSolid *solid) {
    SolidsHash *solids = user;
    solids->hash = trp_hash(solid, sizeof *solid, solids->hash);
    return solids->count++ < MOST_SOLIDS;
}

uint64_t trp_shape_hash(const TrpShape *shape, uint64_t seed, bool is_quick) {
    const TrpTileShape *tiles = trp_cast(TrpTileShape, shape);
    const char *class_name = shape->super.super.kind_->cls->name;
    SolidsHash solids = {trp_hash(class_name, strlen(class_name), seed), 0};
    solids.hash = trp_hash(&shape->offset, sizeof shape->offset, solids.hash);
    if (tiles && is_quick) {
        return trp_hash(&tiles->half_height, sizeof(float), solids.hash + tiles->solid);
    }
    trp_shape_solids_(shape, &own_space, hash_solid, &solids);
    return solids.hash;
}

json_t *trp_channels_json(const TrpProperty *property) {
    const TrpRegistry *registry = property->owner->kind.registry;
    if (!trp_holds_channels(property) || !trp_has_channels(registry)) {
        return NULL;
    }
    json_t *names = json_array();
    for (uint32_t bit = 0; bit < TRP_CHANNEL_COUNT; bit++) {
        const char *name = trp_channel_named_at(registry, bit);
        trp_json_add(&names, name ? trp_json_text(name) : json_null());
    }
    return names;
}
