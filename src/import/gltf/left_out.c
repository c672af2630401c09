/* Naming what a file has and its prefab does not. Meshes, materials and animations are not named:
 * they stay in the file for the renderer. */
#include "import/gltf/model.h"

#define note(model, ...) \
    trp_note((model)->log, TRP_BAD_IMPORT, (TrpLocation){.file = (model)->path}, __VA_ARGS__)

static void name_other_scenes(const GltfModel *model, TrpBuffer *text) {
    enum { MOST_NAMED = 100 };
    size_t count = json_array_size(json_object_get(model->json, "scenes"));
    for (size_t i = 0, named = 0; i < count && named < MOST_NAMED && !model->options->scene; i++) {
        if (i != model->scene_index) {
            note(model,
                 "%s is left out: of the %zu scenes, only scenes[%zu] is imported; choose another "
                 "with --scene",
                 trp_gltf_label(model, text, "scenes", i), count, model->scene_index);
            named++;
        }
    }
}

static bool is_outside(const GltfNode *node, const json_t *json) {
    (void)json;
    return !node->in_scene;
}

static bool has_weights(const GltfNode *node, const json_t *json) {
    return node->in_scene && json_array_size(json_object_get(json, "weights"));
}

static void name_parts_of_nodes(const GltfModel *model, TrpBuffer *text) {
    static const struct {
        bool (*applies)(const GltfNode *node, const json_t *json);
        const char *what;
    } parts[] = {{is_outside, "nodes outside the imported scene"},
                 {has_weights, "the morph weights of nodes"}};
    for (size_t part = 0; part < TRP_COUNT(parts); part++) {
        size_t count = 0, first = 0;
        for (size_t i = 0; i < model->node_count; i++) {
            if (parts[part].applies(&model->nodes[i], trp_gltf_item(model, "nodes", i)) &&
                !count++) {
                first = i;
            }
        }
        if (count && (parts[part].applies != is_outside || !model->options->scene)) {
            note(model, "%s are left out: %zu in all, the first at %s", parts[part].what, count,
                 trp_gltf_label(model, text, "nodes", first));
        }
    }
}

bool trp_gltf_name_left_out(GltfModel *model) {
    TrpBuffer text = {.allocator = model->arena.allocator};
    name_other_scenes(model, &text);
    name_parts_of_nodes(model, &text);
    bool ok = !text.failed || trp_out_of_memory(model->log);
    trp_buffer_free(&text);
    return ok;
}
