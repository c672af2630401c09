/* The instances of a node's mesh, from EXT_mesh_gpu_instancing. */
#include "import/gltf/model.h"

#include <math.h>
#include <stddef.h>

/* Every attribute has an item for each instance, those of the renderer's own too. */
static bool count_instances(GltfModel *model, size_t index, json_t *attributes, double *count) {
    for (void *at = json_object_iter(attributes); at; at = json_object_iter_next(attributes, at)) {
        size_t accessor = trp_gltf_index(model, "accessors", json_object_iter_value(at));
        double own = json_number_value(
            json_object_get(trp_gltf_item(model, "accessors", accessor), "count"));
        if (own < 1 || own != trunc(own) || (*count != 0 && own != *count)) {
            return gltf_error(model,
                              "the instances of nodes[%zu] need an accessor for %.100s, with the "
                              "same count as the others; export the model again",
                              index, json_object_iter_key(at));
        }
        *count = own;
    }
    return true;
}

static bool read_node(GltfModel *model, Importer *importer, GltfNode *node) {
    enum { BYTES_IN_PREFAB = 160 };
    static const struct {
        const char *attribute;
        size_t offset, width;
    } parts[] = {{"TRANSLATION", offsetof(GltfTransform, position), 3},
                 {"ROTATION", offsetof(GltfTransform, rotation), 4},
                 {"SCALE", offsetof(GltfTransform, scale), 3}};
    size_t index = (size_t)(node - model->nodes);
    json_t *attributes = json_object_get(
        gltf_extension(trp_gltf_item(model, "nodes", index), GLTF_INSTANCING), "attributes");
    double count = 0;
    if (!count_instances(model, index, attributes, &count)) {
        return false;
    }
    if (count == 0) {
        return true;
    }
    trp_importer_repeat(importer, (SourceNode){0},
                        (uint64_t)fmin(count, UINT32_MAX) * BYTES_IN_PREFAB);
    node->instances =
        importer_ok(importer) ? trp_arena_new(&model->arena, GltfTransform, (size_t)count) : NULL;
    bool ok = importer_memory(importer, node->instances);
    for (; ok && node->instance_count < (size_t)count; node->instance_count++) {
        node->instances[node->instance_count] = GLTF_IDENTITY;
    }
    for (size_t i = 0; ok && i < TRP_COUNT(parts); i++) {
        size_t accessor =
            trp_gltf_index(model, "accessors", json_object_get(attributes, parts[i].attribute));
        ok = accessor == GLTF_NONE ||
             trp_gltf_read_accessor(model, accessor, parts[i].width,
                                    (float *)node->instances + parts[i].offset / sizeof(float),
                                    sizeof(GltfTransform) / sizeof(float));
    }
    for (size_t i = 0; ok && i < node->instance_count; i++) {
        ok = trp_gltf_mend_rotation(node->instances[i].rotation) ||
             gltf_error(
                 model,
                 "the rotation of instance %zu of nodes[%zu] is all zeros; export the model again",
                 i, index);
    }
    return ok;
}

bool trp_gltf_read_instances(GltfModel *model, Importer *importer) {
    bool ok = true;
    for (size_t i = 0; ok && i < model->scene_count; i++) {
        ok = model->scene[i]->mesh == GLTF_NONE || read_node(model, importer, model->scene[i]);
    }
    return ok;
}
