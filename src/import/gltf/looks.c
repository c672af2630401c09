/* What the next import recognises a node by, besides its place in the tree. */
#include "base/map.h"
#include "import/gltf/model.h"

#include <inttypes.h>
#include <stdio.h>

#define GEOMETRY " Geometry "

static const json_t *item_at(const GltfModel *model, const char *list, const json_t *index) {
    const json_t *items = json_object_get(model->json, list);
    double number = json_is_number(index) ? json_number_value(index) : -1;
    return number >= 0 && number < (double)json_array_size(items)
               ? json_array_get(items, (size_t)number)
               : NULL;
}

static uint64_t add_number(uint64_t hash, const json_t *value) {
    double number = json_number_value(value) + 0.0; /* turns -0 into 0 */
    return trp_hash(&number, sizeof number, hash);
}

/* From the counts and bounds of its vertices, and its materials' names. 0 if the file has none. */
static uint64_t hash_geometry(const GltfModel *model, size_t index) {
    const json_t *mesh = json_array_get(json_object_get(model->json, "meshes"), index);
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
        const json_t *material =
            item_at(model, "materials", json_object_get(primitive, "material"));
        hash += trp_import_hash_text(json_string_value(json_object_get(material, "name")), 0);
        hash = add_number(hash, json_object_get(vertices, "count"));
        for (size_t axis = 0; axis < 3; axis++) {
            hash = add_number(hash, json_array_get(json_object_get(vertices, "min"), axis));
            hash = add_number(hash, json_array_get(json_object_get(vertices, "max"), axis));
        }
    }
    return hash;
}

bool trp_gltf_hash_meshes(GltfModel *model) {
    size_t count = json_array_size(json_object_get(model->json, "meshes"));
    model->geometries = trp_arena_new(&model->arena, uint64_t, count);
    for (size_t i = 0; model->geometries && i < count; i++) {
        model->geometries[i] = hash_geometry(model, i);
    }
    return model->geometries || trp_out_of_memory(model->log);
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
                          .index = trp_import_hash_text(trp_import_value_of(mesh, "index"), 0)};
}

const TrpIdScheme trp_gltf_id_scheme = {describe, NULL, "mesh skin"};
