/* Extras, which is where Blender puts custom properties, in the form that import/custom reads. */
#include "base/number.h"
#include "import/gltf/model.h"
#include "xml/tree.h"

/* An actor's number among the importer's targets, where 0 means none. */
static uint64_t number_of(const GltfModel *model, const GltfNode *node) {
    return (uint64_t)(node - model->nodes) + 1;
}

/* Blender writes a property that points to an object as {"name": "Door", "type": "Object"}. */
static SourceNode name_in_pointer(Importer *importer, SourceNode value) {
    SourceNode members = source_child(value, "properties"), first = source_first(members);
    bool has_two =
        first.element && source_next(first).element && !source_next(source_next(first)).element;
    return has_two && source_has(trp_custom_find(importer, &members, 1, "type"), "value", "Object")
               ? trp_custom_find(importer, &members, 1, "name")
               : (SourceNode){0};
}

/* A pointer becomes a reference. So does a node's name, where a class has a reference for it. */
static void link_names(GltfModel *model, Importer *importer, TrpElement *properties) {
    TrpDocument *document = model->extras->document;
    for (TrpElement *at = properties; at; at = trp_element_walk(at, properties)) {
        SourceNode value = {model->extras, at}, pointer = name_in_pointer(importer, value);
        const char *name = source_get(pointer.element ? pointer : value, "value");
        const GltfNode *node =
            name && *name ? trp_map_pointer(&model->nodes_by_name, trp_import_hash_text(name, 0))
                          : NULL;
        if (!node) {
            continue;
        }
        char number[TRP_NUMBER_TEXT_SIZE];
        trp_uint_write(number, number_of(model, node));
        trp_element_set(document, at, pointer.element ? "value" : "target", number);
        if (pointer.element) {
            trp_element_set(document, at, "type", "object");
            trp_element_detach(pointer.element->parent);
        }
    }
}

/* The <properties> of one of the file's objects. Extras that are not an object are one property. */
static SourceNode convert(GltfModel *model, Importer *importer, const json_t *owner) {
    json_t *extras = json_object_get(owner, "extras");
    if (!extras || json_is_null(extras) || !model->extras || !importer_ok(importer)) {
        return (SourceNode){0};
    }
    TrpDocument *document = model->extras->document;
    TrpElement *holder = trp_element_add(document, trp_document_root(document), "property", NULL);
    trp_json_set_property(
        document,
        json_is_object(extras)
            ? holder
            : trp_json_add_property(document, trp_element_add(document, holder, "properties", NULL),
                                    "extras"),
        extras, false);
    SourceNode properties = source_child((SourceNode){model->extras, holder}, "properties");
    link_names(model, importer, (TrpElement *)properties.element);
    importer->prefab->failed |= document->failed;
    trp_importer_repeat(importer, properties, trp_source_weigh(properties));
    return properties;
}

/* The property that has picked a class has done its job, and is not kept. */
static const TrpClass *take_class(Importer *importer, const SourceNode *sources) {
    SourceNode property = trp_custom_find(importer, sources, GLTF_SOURCES, "class");
    const char *name = source_get(property, "type") ? NULL : source_get(property, "value");
    const TrpClass *cls = name && *name ? trp_custom_class(importer, property, name) : NULL;
    for (; cls && property.element;
         property = trp_custom_find(importer, sources, GLTF_SOURCES, "class")) {
        trp_element_detach((TrpElement *)property.element);
    }
    return cls;
}

static void read_node(GltfModel *model, Importer *importer, GltfNode *node) {
    size_t index = (size_t)(node - model->nodes);
    const json_t *owners[GLTF_SOURCES] = {
        trp_gltf_item(model, "meshes", node->mesh), trp_gltf_item(model, "cameras", node->camera),
        trp_gltf_item(model, "lights", node->light), trp_gltf_item(model, "nodes", index)};
    trp_gltf_label(model, &importer->subject, "nodes", index);
    for (size_t i = 0; i < GLTF_SOURCES; i++) {
        node->sources[i] = convert(model, importer, owners[i]);
    }
    node->target.id = node->id;
    *(node->instance_count ? &node->instance_class : &node->target.cls) =
        take_class(importer, node->sources);
}

void trp_gltf_read_extras(GltfModel *model, Importer *importer) {
    model->extras = trp_importer_add_file(
        importer, trp_document_create_empty(model->path, &model->options->files));
    importer->prefab->failed |=
        model->extras &&
        !trp_element_add(model->extras->document, model->extras->document->top, "extras", NULL);
    for (size_t i = 0; i < model->scene_count && importer_ok(importer); i++) {
        GltfNode *node = model->scene[i];
        importer_memory(importer,
                        trp_map_set_pointer(&importer->lasting, &importer->targets,
                                            number_of(model, node), &node->target) &&
                            (!node->has_unique_name ||
                             trp_map_set_pointer(&importer->lasting, &model->nodes_by_name,
                                                 trp_import_hash_text(node->name, 0), node)));
    }
    for (size_t i = 0; i < model->scene_count && importer_ok(importer); i++) {
        read_node(model, importer, model->scene[i]);
    }
    trp_buffer_truncate(&importer->subject, 0);
}

void trp_gltf_add_extras(GltfModel *model, Importer *importer, const GltfNode *node,
                         TrpElement *actor, const TrpClass *cls) {
    SourceNode whole[GLTF_SOURCES] = {{0}};
    if (!node) {
        whole[0] = convert(model, importer, json_object_get(model->json, "asset"));
        whole[1] = convert(model, importer, model->json);
        whole[2] = convert(model, importer, trp_gltf_item(model, "scenes", model->scene_index));
    }
    for (size_t i = 0; node && node->instance_class && i < GLTF_SOURCES; i++) {
        trp_importer_repeat(importer, node->sources[i], trp_source_weigh(node->sources[i]));
    }
    TrpElement *component =
        trp_custom_add_properties(importer, node ? node->sources : whole, GLTF_SOURCES, actor, cls);
    if (component) {
        /* A node may be called as the component would be. */
        trp_element_set(
            importer->prefab, component, "id",
            trp_gltf_claim_id(model, importer, trp_element_get(actor, "id"), "properties"));
    }
}
