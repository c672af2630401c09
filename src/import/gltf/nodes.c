/* Reading and checking the nodes, the scene and the skins. */
#include "base/number.h"
#include "import/gltf/model.h"

#include <stdio.h>

/* Where a value is, as in nodes[3].children[0]. It only becomes text for an error. */
typedef struct Place {
    const char *list; /* NULL at the top of the file */
    size_t index;
    const char *key;
    size_t item; /* or GLTF_NONE */
} Place;

static bool fail_at(GltfModel *model, Place place, const char *fault, const char *detail) {
    char owner[48] = "", item[32] = "";
    if (place.list) {
        snprintf(owner, sizeof owner, "%s[%zu].", place.list, place.index);
    }
    if (place.item != GLTF_NONE) {
        snprintf(item, sizeof item, "[%zu]", place.item);
    }
    return gltf_error(model, "%s%s%s %s%s; correct it or export the model again", owner, place.key,
                      item, fault, detail);
}

json_t *trp_gltf_item(const GltfModel *model, const char *list, size_t index) {
    const json_t *owner =
        strcmp(list, "lights") == 0 ? gltf_extension(model->json, GLTF_LIGHTS) : model->json;
    return json_array_get(json_object_get(owner, list), index);
}

size_t trp_gltf_index(const GltfModel *model, const char *list, const json_t *value) {
    double number = json_is_number(value) ? json_number_value(value) : -1;
    size_t index = number >= 0 && number < UINT32_MAX ? (size_t)number : GLTF_NONE;
    return (double)index == number && json_is_object(trp_gltf_item(model, list, index)) ? index
                                                                                        : GLTF_NONE;
}

const char *trp_gltf_label(const GltfModel *model, TrpBuffer *text, const char *list,
                           size_t index) {
    const char *name =
        json_string_value(json_object_get(trp_gltf_item(model, list, index), "name"));
    trp_buffer_truncate(text, 0);
    trp_buffer_format(text, "%s[%zu]", list, index);
    if (name && *name) {
        trp_buffer_format(text, " '%.100s'", name);
    }
    return trp_buffer_text(text);
}

static const json_t *owner_of(const GltfModel *model, Place place) {
    return place.list ? trp_gltf_item(model, place.list, place.index) : model->json;
}

/* An absent list is an empty one. */
static bool read_count(GltfModel *model, Place place, size_t *count) {
    const json_t *list = json_object_get(owner_of(model, place), place.key);
    *count = json_array_size(list);
    return !list || json_is_array(list) || fail_at(model, place, "must be an array", "");
}

/* Of an object in the top-level list `target`; GLTF_NONE if the key is absent. */
static bool read_index(GltfModel *model, Place place, const char *target, size_t *index) {
    const json_t *value = json_object_get(owner_of(model, place), place.key);
    value = place.item == GLTF_NONE ? value : json_array_get(value, place.item);
    *index = trp_gltf_index(model, target, value);
    return !value || *index != GLTF_NONE ||
           fail_at(model, place, "is not the index of one of the file's ", target);
}

static bool read_node_at(GltfModel *model, Place place, size_t item, GltfNode **node) {
    size_t index;
    place.item = item;
    if (!read_index(model, place, "nodes", &index)) {
        return false;
    }
    *node = &model->nodes[index];
    return true;
}

static bool read_name(GltfModel *model, const char *list, size_t index, const char **name) {
    Place place = {list, index, "name", GLTF_NONE};
    const json_t *value = json_object_get(owner_of(model, place), "name");
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    *name = *text ? text : NULL;
    /* Zeros at the end are only padding. */
    for (size_t i = strlen(text); i < json_string_length(value); i++) {
        if (text[i]) {
            return fail_at(model, place, "has \\u0000 inside it", "");
        }
    }
    return !value || json_is_string(value) || json_is_null(value) ||
           fail_at(model, place, "must be a string", "");
}

static bool read_children(GltfModel *model, size_t index) {
    Place place = {"nodes", index, "children", GLTF_NONE};
    GltfNode *node = &model->nodes[index], **link = &node->first_child;
    size_t count;
    if (!read_count(model, place, &count)) {
        return false;
    }
    for (place.item = 0; place.item < count; place.item++, link = &(*link)->next) {
        if (!read_node_at(model, place, place.item, link)) {
            return false;
        }
        if ((*link)->parent) {
            char parent[32];
            snprintf(parent, sizeof parent, "nodes[%td]", (*link)->parent - model->nodes);
            return fail_at(model, place, "gives a second parent to a child of ", parent);
        }
        (*link)->parent = node;
    }
    return true;
}

static bool read_light(GltfModel *model, size_t index, const json_t *json) {
    const json_t *light = json_object_get(gltf_extension(json, GLTF_LIGHTS), "light");
    model->nodes[index].light = trp_gltf_index(model, "lights", light);
    return !light || model->nodes[index].light != GLTF_NONE ||
           fail_at(model, (Place){"nodes", index, "extensions." GLTF_LIGHTS ".light", GLTF_NONE},
                   "is not the index of one of the file's ", "lights");
}

static bool read_node(GltfModel *model, size_t index) {
    GltfNode *node = &model->nodes[index];
    const json_t *json = owner_of(model, (Place){.list = "nodes", .index = index});
    if (!json_is_object(json)) {
        return fail_at(model, (Place){.key = "nodes", .item = index}, "must be an object", "");
    }
    return read_name(model, "nodes", index, &node->name) &&
           read_index(model, (Place){"nodes", index, "mesh", GLTF_NONE}, "meshes", &node->mesh) &&
           read_index(model, (Place){"nodes", index, "skin", GLTF_NONE}, "skins", &node->skin) &&
           read_index(model, (Place){"nodes", index, "camera", GLTF_NONE}, "cameras",
                      &node->camera) &&
           read_light(model, index, json) &&
           read_name(model, "meshes", node->mesh, &node->mesh_name) &&
           trp_gltf_read_transform(model, index, json) && read_children(model, index);
}

/* Adds the descendants of the first `count` nodes in `scene`, and gives the new count. */
static size_t add_descendants(GltfNode **scene, size_t count) {
    for (size_t i = 0; i < count; i++) {
        scene[i]->depth = scene[i]->parent ? scene[i]->parent->depth + 1 : 1;
        for (GltfNode *child = scene[i]->first_child; child; child = child->next) {
            scene[count++] = child;
        }
    }
    return count;
}

/* No node has two parents, so one that no root leads to is in a cycle or under one. */
static bool gather_every_tree(GltfModel *model) {
    for (size_t i = 0; i < model->node_count; i++) {
        if (!model->nodes[i].parent) {
            model->scene[model->scene_count++] = &model->nodes[i];
        }
    }
    model->scene_count = add_descendants(model->scene, model->scene_count);
    for (const GltfNode *node = model->nodes; model->scene_count < model->node_count; node++) {
        if (!node->depth) {
            for (size_t steps = 0; steps < model->node_count; steps++) {
                node = node->parent;
            }
            return gltf_error(model, "nodes[%td].children leads back to that node; break the cycle",
                              node - model->nodes);
        }
    }
    return true;
}

/* A name beats an index, since a scene may be called "2". */
static bool find_scene(GltfModel *model, const char *wanted, size_t count, size_t *chosen) {
    TrpSuggestion suggestion = {.wanted = wanted};
    for (*chosen = 0; *chosen < count; ++*chosen) {
        const char *name =
            json_string_value(json_object_get(trp_gltf_item(model, "scenes", *chosen), "name"));
        if (name && strcmp(name, wanted) == 0) {
            return true;
        }
        trp_suggestion_offer(&suggestion, name ? name : "");
    }
    uint64_t index = 0;
    const char *rest = trp_uint_read(wanted, &index);
    *chosen = (size_t)index;
    return (rest && !*rest && index < count) ||
           gltf_error(model, "none of the file's %zu scenes has the name or the index '%.100s'%s",
                      count, wanted, suggestion.hint);
}

/* A file with no scenes is a library of parts, and gives them all. */
static bool gather_scene(GltfModel *model) {
    size_t scenes, chosen, roots;
    if (!gather_every_tree(model) ||
        !read_count(model, (Place){.key = "scenes", .item = GLTF_NONE}, &scenes) ||
        !read_index(model, (Place){.key = "scene", .item = GLTF_NONE}, "scenes", &chosen) ||
        (model->options->scene && !find_scene(model, model->options->scene, scenes, &chosen))) {
        return false;
    }
    if (!scenes) {
        return true;
    }
    model->scene_index = chosen == GLTF_NONE ? 0 : chosen;
    Place place = {"scenes", model->scene_index, "nodes", GLTF_NONE};
    if (!json_is_object(owner_of(model, place))) {
        return fail_at(model, (Place){.key = "scenes"}, "must be an object", "");
    }
    if (!read_count(model, place, &roots)) {
        return false;
    }
    for (place.item = 0; place.item < roots; place.item++) {
        GltfNode *root;
        if (!read_node_at(model, place, place.item, &root)) {
            return false;
        }
        if (root->parent || root->in_scene) {
            return fail_at(model, place,
                           root->parent ? "is a child of another node" : "is listed twice", "");
        }
        root->in_scene = true;
        model->scene[place.item] = root;
    }
    model->scene_count = add_descendants(model->scene, roots);
    return true;
}

static bool read_skin(GltfModel *model, size_t index) {
    Place place = {"skins", index, "joints", GLTF_NONE};
    GltfSkin *skin = &model->skins[index];
    if (!read_count(model, place, &skin->joint_count)) {
        return false;
    }
    skin->joints = trp_arena_new(&model->arena, GltfNode *, skin->joint_count);
    if (!skin->joints) {
        return trp_out_of_memory(model->log);
    }
    for (place.item = 0; place.item < skin->joint_count; place.item++) {
        if (!read_node_at(model, place, place.item, &skin->joints[place.item])) {
            return false;
        }
        if (!skin->joints[place.item]->in_scene) {
            return fail_at(model, place, "is outside the scene that uses the skin", "");
        }
    }
    return true;
}

bool trp_gltf_read_nodes(GltfModel *model) {
    if (!read_count(model, (Place){.key = "nodes", .item = GLTF_NONE}, &model->node_count) ||
        !read_count(model, (Place){.key = "skins", .item = GLTF_NONE}, &model->skin_count)) {
        return false;
    }
    model->nodes = trp_arena_new(&model->arena, GltfNode, model->node_count);
    model->scene = trp_arena_new(&model->arena, GltfNode *, model->node_count);
    model->skins = trp_arena_new(&model->arena, GltfSkin, model->skin_count);
    if (!model->nodes || !model->scene || !model->skins) {
        return trp_out_of_memory(model->log);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < model->node_count; i++) {
        ok = read_node(model, i);
    }
    ok = ok && gather_scene(model);
    for (size_t i = 0; ok && i < model->scene_count; i++) {
        GltfNode *node = model->scene[i];
        node->in_scene = true;
        ok = node->depth <= TRP_MAX_HIERARCHY_DEPTH ||
             trp_error(model->log, TRP_LIMIT_EXCEEDED, (TrpLocation){.file = model->path},
                       "nodes[%td] is more than %d levels deep; flatten the hierarchy",
                       node - model->nodes, TRP_MAX_HIERARCHY_DEPTH);
    }
    for (size_t i = 0; ok && i < model->scene_count; i++) {
        size_t skin = model->scene[i]->skin;
        ok = skin == GLTF_NONE || model->skins[skin].joints || read_skin(model, skin);
    }
    return ok;
}
