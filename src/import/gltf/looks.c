/* What a file tells of its meshes, and what the next import recognises a node by. */
#include "base/map.h"
#include "import/gltf/model.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define GEOMETRY " Geometry "

static const json_t *item_at(const GltfModel *model, const char *list, const json_t *index) {
    return trp_gltf_item(model, list, trp_gltf_index(model, list, index));
}

static uint64_t add_number(uint64_t hash, const json_t *value) {
    double number = json_number_value(value) + 0.0; /* turns -0 into 0 */
    return trp_hash(&number, sizeof number, hash);
}

/* False unless the accessor gives its bounds, as glTF asks. */
static bool grow_bounds(GltfMesh *mesh, const json_t *vertices) {
    for (size_t i = 0; i < 6; i++) {
        const json_t *bound =
            json_array_get(json_object_get(vertices, i < 3 ? "min" : "max"), i % 3);
        double number = trp_gltf_scale_number(vertices, json_number_value(bound));
        if (!json_is_number(bound) || fabs(number) > FLT_MAX) {
            return false;
        }
        mesh->least[i % 3] = fminf(mesh->least[i % 3], (float)number);
        mesh->most[i % 3] = fmaxf(mesh->most[i % 3], (float)number);
    }
    return true;
}

/* The hash is of the counts and bounds of its vertices, and of its materials' names. */
static GltfMesh measure(const GltfModel *model, size_t index) {
    GltfMesh measured = {.has_bounds = true,
                         .least = {FLT_MAX, FLT_MAX, FLT_MAX},
                         .most = {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    const json_t *mesh = trp_gltf_item(model, "meshes", index);
    const json_t *primitives = json_object_get(mesh, "primitives");
    uint64_t hash = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        const json_t *vertices =
            item_at(model, "accessors",
                    json_object_get(json_object_get(primitive, "attributes"), "POSITION"));
        if (!vertices) {
            continue;
        }
        measured.has_bounds &= grow_bounds(&measured, vertices);
        const json_t *material =
            item_at(model, "materials", json_object_get(primitive, "material"));
        hash += trp_import_hash_text(json_string_value(json_object_get(material, "name")), 0);
        hash = add_number(hash, json_object_get(vertices, "count"));
        for (size_t axis = 0; axis < 3; axis++) {
            hash = add_number(hash, json_array_get(json_object_get(vertices, "min"), axis));
            hash = add_number(hash, json_array_get(json_object_get(vertices, "max"), axis));
        }
    }
    measured.geometry = hash;
    measured.has_bounds &= hash != 0;
    return measured;
}

bool trp_gltf_measure_meshes(GltfModel *model) {
    size_t count = json_array_size(json_object_get(model->json, "meshes"));
    model->meshes = trp_arena_new(&model->arena, GltfMesh, count);
    for (size_t i = 0; model->meshes && i < count; i++) {
        model->meshes[i] = measure(model, i);
    }
    return model->meshes || trp_out_of_memory(model->log);
}

void trp_gltf_note_geometry(TrpDocument *document, TrpElement *mesh, uint64_t geometry) {
    char text[sizeof GEOMETRY + 17];
    snprintf(text, sizeof text, GEOMETRY "%016" PRIx64 " ", geometry);
    trp_element_add_comment(document, mesh, text);
}

static TrpActorLook describe(const TrpElement *actor) {
    const TrpElement *mesh = trp_element_child(actor, "component");
    mesh = trp_import_find_set(mesh, "source") ? mesh : NULL;
    return (TrpActorLook){.name = trp_import_hash_text(trp_element_get(actor, "name"), 0),
                          .kind = trp_import_hash_text(trp_import_value_of(mesh, "mesh_name"), 0),
                          .content =
                              trp_import_hash_text(trp_import_find_comment(mesh, GEOMETRY), 0),
                          .index = trp_import_hash_text(trp_import_value_of(mesh, "index"), 0),
                          .cls = trp_import_hash_text(trp_element_get(actor, "class"), 0)};
}

const TrpIdScheme trp_gltf_id_scheme = {describe, NULL, "mesh skin camera light properties"};
