/* The extensions that a file uses. Most concern meshes, materials or animations, which stay in the
 * file for the renderer. One on a node, its skin or the scene changes what the prefab should hold:
 * unless it is read, it is refused if the file requires it, and otherwise named as left out. */
#include "base/names.h"
#include "import/gltf/model.h"

static bool read_required(GltfModel *model, TrpNames *required) {
    const json_t *list = json_object_get(model->json, "extensionsRequired");
    bool sound = !list || json_is_array(list);
    for (size_t i = 0; sound && i < json_array_size(list); i++) {
        const char *name = json_string_value(json_array_get(list, i));
        sound = name != NULL;
        if (name && !trp_names_add(required, name, strlen(name))) {
            return trp_out_of_memory(model->log);
        }
    }
    return sound || gltf_error(model, "extensionsRequired must be an array of names; correct it or "
                                      "export the model again");
}

static bool check_object(GltfModel *model, const TrpNames *required, TrpNames *named,
                         const char *list, size_t index) {
    const json_t *object = trp_gltf_item(model, list, index);
    json_t *extensions = json_object_get(object, "extensions");
    for (void *at = json_object_iter(extensions); at; at = json_object_iter_next(extensions, at)) {
        const char *name = json_object_iter_key(at);
        if (strcmp(name, GLTF_LIGHTS) == 0 || strcmp(name, GLTF_INSTANCING) == 0) {
            continue;
        }
        if (trp_names_find(required, name, strlen(name))) {
            return gltf_error(model,
                              "%s[%zu] requires the extension %.100s, which Troupe does not read; "
                              "export the model without it",
                              list, index, name);
        }
        if (trp_names_find(named, name, strlen(name))) {
            continue;
        }
        if (!trp_names_add(named, name, strlen(name))) {
            return trp_out_of_memory(model->log);
        }
        trp_report(model->log, TRP_WARNING, TRP_BAD_IMPORT, (TrpLocation){.file = model->path},
                   "the extension %.100s is left out, at %s[%zu] and wherever else it stands; the "
                   "prefab is what the model would be without it",
                   name, list, index);
    }
    return true;
}

bool trp_gltf_check_extensions(GltfModel *model) {
    TrpNames required = {.arena.allocator = model->arena.allocator}, named = required;
    bool ok = read_required(model, &required) &&
              check_object(model, &required, &named, "scenes", model->scene_index);
    for (size_t i = 0; ok && i < model->scene_count; i++) {
        ok = check_object(model, &required, &named, "nodes",
                          (size_t)(model->scene[i] - model->nodes));
    }
    for (size_t i = 0; ok && i < model->skin_count; i++) {
        ok = !model->skins[i].joints || check_object(model, &required, &named, "skins", i);
    }
    trp_names_free(&required);
    trp_names_free(&named);
    return ok;
}
