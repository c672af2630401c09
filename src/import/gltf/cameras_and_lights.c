/* The camera and the light of a node, as components. */
#include "import/gltf/model.h"
#include "reflect/registry.h"

#include <float.h>
#include <math.h>

/* One of the file's cameras or lights, and the component that it is becoming. */
typedef struct Copy {
    GltfModel *model;
    Importer *importer;
    const char *list;
    size_t index;
    const json_t *json;
    const char *type;
    TrpElement *component;
} Copy;

static void refuse(const Copy *copy, const char *key, const char *wanted) {
    if (importer_ok(copy->importer)) {
        (void)gltf_error(copy->model,
                         "%s[%zu] needs %s as its %s; correct it or export the model again",
                         copy->list, copy->index, wanted, key);
        (void)importer_fail(copy->importer);
    }
}

/* False if the node has none, or after an error. */
static bool start(Copy *copy, const GltfNode *node, const char *role, const char *class_name,
                  const char *types) {
    Importer *importer = copy->importer;
    copy->json = trp_gltf_item(copy->model, copy->list, copy->index);
    if (!copy->json) {
        return false;
    }
    copy->type = json_string_value(json_object_get(copy->json, "type"));
    if (!copy->type || !trp_names_include(types, copy->type)) {
        refuse(copy, "type",
               *role == 'c' ? "perspective or orthographic" : "directional, point or spot");
        return false;
    }
    copy->component = trp_element_add(
        importer->prefab, node->actor, "component",
        TRP_ATTRIBUTES("id", trp_gltf_claim_id(copy->model, importer, node->id, role), "class",
                       class_name));
    return true;
}

static void copy_name(const Copy *copy, const char *property) {
    const json_t *name = json_object_get(copy->json, "name");
    trp_importer_repeat(copy->importer, (SourceNode){0}, json_string_length(name));
    trp_importer_set(copy->importer, copy->component, property, json_string_value(name));
}

/* One number stands alone, and more in an array. What is absent keeps the component's default. */
static void copy_numbers(const Copy *copy, const json_t *owner, const char *key, size_t count,
                         const char *property, double factor) {
    const json_t *value = json_object_get(owner, key);
    float floats[3];
    for (size_t i = 0; value && i < count; i++) {
        const json_t *number = count > 1 ? json_array_get(value, i) : value;
        if (!json_is_number(number) || fabs(json_number_value(number) * factor) > FLT_MAX) {
            refuse(copy, key,
                   count > 1 ? "three numbers that fit a float" : "a number that fits a float");
            return;
        }
        floats[i] = (float)(json_number_value(number) * factor);
    }
    if (value) {
        trp_import_set_floats(copy->importer->prefab, copy->component, property, floats, count);
    }
}

void trp_gltf_add_camera(GltfModel *model, Importer *importer, const GltfNode *node) {
    Copy copy = {model, importer, "cameras", .index = node->camera};
    if (!start(&copy, node, "camera", "TrpModelCamera", "perspective orthographic")) {
        return;
    }
    const json_t *lens = json_object_get(copy.json, copy.type);
    copy_name(&copy, "camera_name");
    trp_importer_set(importer, copy.component, "orthographic",
                     strcmp(copy.type, "orthographic") == 0 ? "true" : NULL);
    copy_numbers(&copy, lens, "yfov", 1, "field_of_view", 1);
    copy_numbers(&copy, lens, "aspectRatio", 1, "aspect_ratio", 1);
    copy_numbers(&copy, lens, "xmag", 1, "view_width", 2); /* glTF gives half of each */
    copy_numbers(&copy, lens, "ymag", 1, "view_height", 2);
    copy_numbers(&copy, lens, "znear", 1, "near_plane", 1);
    copy_numbers(&copy, lens, "zfar", 1, "far_plane", 1);
}

void trp_gltf_add_light(GltfModel *model, Importer *importer, const GltfNode *node) {
    Copy copy = {model, importer, "lights", .index = node->light};
    if (!start(&copy, node, "light", "TrpModelLight", "directional point spot")) {
        return;
    }
    const json_t *spot = json_object_get(copy.json, "spot");
    copy_name(&copy, "light_name");
    trp_importer_set(importer, copy.component, "kind", copy.type);
    copy_numbers(&copy, copy.json, "color", 3, "color", 1);
    copy_numbers(&copy, copy.json, "intensity", 1, "intensity", 1);
    copy_numbers(&copy, copy.json, "range", 1, "range", 1);
    copy_numbers(&copy, spot, "innerConeAngle", 1, "inner_cone_angle", 1);
    copy_numbers(&copy, spot, "outerConeAngle", 1, "outer_cone_angle", 1);
}
