/* Naming what a file has and its prefab does not. Meshes, materials and animations are not named:
 * they stay in the file for the renderer. */
#include "import/gltf/model.h"

#define note(model, ...) \
    trp_note((model)->log, TRP_BAD_IMPORT, (TrpLocation){.file = (model)->path}, __VA_ARGS__)

static const json_t *item_of(const GltfModel *model, const char *list, size_t index) {
    return json_array_get(json_object_get(model->json, list), index);
}

/* Such as nodes[3] 'Tree'. It lasts until `text` is next used. */
static const char *label(const GltfModel *model, TrpBuffer *text, const char *list, size_t index) {
    const char *name = json_string_value(json_object_get(item_of(model, list, index), "name"));
    trp_buffer_truncate(text, 0);
    trp_buffer_format(text, "%s[%zu]", list, index);
    if (name && *name) {
        trp_buffer_format(text, " '%.100s'", name);
    }
    return trp_buffer_text(text);
}

static void name_other_scenes(const GltfModel *model, TrpBuffer *text) {
    enum { MOST_NAMED = 100 };
    size_t count = json_array_size(json_object_get(model->json, "scenes"));
    for (size_t i = 0, named = 0; i < count && named < MOST_NAMED; i++) {
        if (i != model->scene_index) {
            note(model,
                 "%s is left out: of the %zu scenes, only scenes[%zu] is imported; export another "
                 "as a file of its own",
                 label(model, text, "scenes", i), count, model->scene_index);
            named++;
        }
    }
}

static bool is_outside(const GltfNode *node, const json_t *json) {
    (void)json;
    return !node->in_scene;
}

static bool has_camera(const GltfNode *node, const json_t *json) {
    return node->in_scene && json_object_get(json, "camera");
}

static bool has_weights(const GltfNode *node, const json_t *json) {
    return node->in_scene && json_array_size(json_object_get(json, "weights"));
}

static bool has_extras(const GltfNode *node, const json_t *json) {
    const json_t *extras = json_object_get(json, "extras");
    return node->in_scene && extras && (!json_is_object(extras) || json_object_size(extras));
}

static void name_parts_of_nodes(const GltfModel *model, TrpBuffer *text) {
    static const struct {
        bool (*applies)(const GltfNode *node, const json_t *json);
        const char *what;
    } parts[] = {{is_outside, "nodes outside the imported scene"},
                 {has_camera, "cameras"},
                 {has_weights, "the morph weights of nodes"},
                 {has_extras, "the extras of nodes"}};
    for (size_t part = 0; part < TRP_COUNT(parts); part++) {
        size_t count = 0, first = 0;
        for (size_t i = 0; i < model->node_count; i++) {
            if (parts[part].applies(&model->nodes[i], item_of(model, "nodes", i)) && !count++) {
                first = i;
            }
        }
        if (count) {
            note(model, "%s are left out: %zu in all, the first at %s", parts[part].what, count,
                 label(model, text, "nodes", first));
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
