/* A glTF file as a prefab. */
#include "base/number.h"
#include "import/gltf/model.h"
#include "import/paths.h"
#include "import/prefab.h"

/* Every node that shares a skin or a mesh repeats its joints or its name, so a small file can
 * stand for a prefab too large to save. This counts no more than would be written. */
static bool check_size(const GltfModel *model) {
    uint64_t size = 0;
    for (size_t i = 0; i < model->scene_count && size <= TRP_MAX_FILE_SIZE; i++) {
        const GltfNode *node = model->scene[i];
        size += node->mesh_name ? strlen(node->mesh_name) : 0;
        for (size_t j = 0;
             node->skin_id && j < model->skins[node->skin].joint_count && size <= TRP_MAX_FILE_SIZE;
             j++) {
            size +=
                sizeof "        <item ref=''/>" + strlen(model->skins[node->skin].joints[j]->id);
        }
    }
    return size <= TRP_MAX_FILE_SIZE ||
           trp_error(model->log, TRP_LIMIT_EXCEEDED, (TrpLocation){.file = model->path},
                     "the prefab would be larger than %d MiB; split the model",
                     TRP_MAX_FILE_SIZE >> 20);
}

/* A class may have another transform than the plain one, and an item has none. */
static void set_transform(TrpDocument *document, TrpElement *owner, const GltfTransform *own,
                          bool is_whole) {
    const GltfTransform plain = GLTF_IDENTITY;
    const struct {
        const char *name;
        const float *values, *defaults;
        size_t count;
    } parts[] = {{"position", own->position, plain.position, 3},
                 {"rotation", own->rotation, plain.rotation, 4},
                 {"scale", own->scale, plain.scale, 3}};
    for (size_t part = 0; part < TRP_COUNT(parts); part++) {
        bool differs = is_whole;
        for (size_t i = 0; i < parts[part].count; i++) {
            differs |= parts[part].values[i] != parts[part].defaults[i];
        }
        if (differs) {
            trp_import_set_floats(document, owner, parts[part].name, parts[part].values,
                                  parts[part].count);
        }
    }
}

static void set_index(TrpDocument *document, TrpElement *component, size_t index) {
    char text[TRP_NUMBER_TEXT_SIZE];
    trp_uint_write(text, index);
    trp_import_set_string(document, component, "index", text);
}

static void add_mesh(Importer *importer, const GltfNode *node, const char *source,
                     const GltfMesh *measured) {
    TrpDocument *document = importer->prefab;
    TrpElement *mesh = trp_element_add(document, node->actor, "component",
                                       TRP_ATTRIBUTES("id", node->mesh_id, "class", "Mesh"));
    if (measured->geometry && !node->has_unique_name) {
        trp_gltf_note_geometry(document, mesh, measured->geometry);
    }
    trp_import_set_string(document, mesh, "source", source);
    set_index(document, mesh, node->mesh);
    if (node->mesh_name) {
        trp_import_set_string(document, mesh, "mesh_name", node->mesh_name);
    }
    if (measured->has_bounds) {
        trp_import_set_floats(document, mesh, "bounds_min", measured->least, 3);
        trp_import_set_floats(document, mesh, "bounds_max", measured->most, 3);
    }
    TrpElement *instances = NULL;
    for (size_t i = 0; i < node->instance_count && importer_ok(importer); i++) {
        set_transform(document, trp_importer_add_item(importer, mesh, "instances", &instances),
                      &node->instances[i], true);
    }
}

static void add_skin(TrpDocument *document, const GltfNode *node, const GltfSkin *skin) {
    TrpElement *component = trp_element_add(document, node->actor, "component",
                                            TRP_ATTRIBUTES("id", node->skin_id, "class", "Skin"));
    set_index(document, component, node->skin);
    TrpElement *joints =
        trp_element_add(document, component, "set", TRP_ATTRIBUTES("name", "joints"));
    for (size_t i = 0; i < skin->joint_count; i++) {
        trp_element_add(document, joints, "item", TRP_ATTRIBUTES("ref", skin->joints[i]->id));
    }
}

/* The actor's scale applies to its mesh and to its box alike. */
static void fit_bounds(Importer *importer, TrpElement *actor, const TrpClass *cls,
                       const GltfMesh *mesh) {
    const TrpClass *box_class;
    if (!mesh || !mesh->has_bounds || !trp_custom_bounds(cls, &box_class)) {
        return;
    }
    float offset[3], half[3];
    for (size_t i = 0; i < 3; i++) {
        offset[i] = mesh->least[i] / 2 + mesh->most[i] / 2;
        half[i] = mesh->most[i] / 2 - mesh->least[i] / 2;
    }
    TrpElement *override =
        trp_element_add(importer->prefab, actor, "override", TRP_ATTRIBUTES("target", "bounds"));
    trp_import_set_floats(importer->prefab, override, "offset", offset, 3);
    trp_import_set_floats(importer->prefab, override, "half_extents", half, 3);
}

static TrpElement *add_actor(Importer *importer, TrpElement *parent, const char *id,
                             const char *name, const TrpClass *cls,
                             const GltfTransform *transform) {
    TrpElement *actor = trp_import_add_actor(importer->prefab, parent, id, name,
                                             cls ? trp_class_name(cls) : "Actor");
    set_transform(importer->prefab, actor, transform, cls != NULL);
    return actor;
}

static void add_node(GltfModel *model, Importer *importer, GltfNode *node, const char *source) {
    const GltfMesh *mesh = node->mesh_id ? &model->meshes[node->mesh] : NULL;
    TrpElement *parent = node->parent ? node->parent->actor : trp_document_root(importer->prefab);
    node->actor =
        add_actor(importer, parent, node->id, node->name, node->target.cls, &node->transform);
    if (mesh) {
        add_mesh(importer, node, source, mesh);
    }
    if (node->skin_id) {
        add_skin(importer->prefab, node, &model->skins[node->skin]);
    }
    trp_gltf_add_camera(model, importer, node);
    trp_gltf_add_light(model, importer, node);
    if (!node->instance_class) {
        trp_gltf_add_extras(model, importer, node, node->actor, node->target.cls);
        fit_bounds(importer, node->actor, node->target.cls, mesh);
    }
    for (size_t i = 0; node->instance_class && i < node->instance_count && importer_ok(importer);
         i++) {
        char number[TRP_NUMBER_TEXT_SIZE];
        trp_uint_write(number, i);
        TrpElement *actor =
            add_actor(importer, node->actor, trp_gltf_claim_id(model, importer, node->id, number),
                      NULL, node->instance_class, &node->instances[i]);
        trp_gltf_add_extras(model, importer, node, actor, node->instance_class);
        fit_bounds(importer, actor, node->instance_class, mesh);
    }
}

static void add_scene(GltfModel *model, Importer *importer, const char *source) {
    importer->placement = "position rotation scale";
    trp_gltf_read_extras(model, importer);
    if (importer_ok(importer)) {
        trp_gltf_add_extras(model, importer, NULL, trp_document_root(importer->prefab), NULL);
    }
    for (size_t i = 0; i < model->scene_count && importer_ok(importer); i++) {
        trp_gltf_label(model, &importer->subject, "nodes",
                       (size_t)(model->scene[i] - model->nodes));
        add_node(model, importer, model->scene[i], source);
    }
}

static void free_model(GltfModel *model) {
    for (size_t i = 0; i < json_array_size(json_object_get(model->json, "buffers")); i++) {
        TrpBuffer *buffer = trp_map_pointer(&model->buffers, i + 1);
        if (buffer) {
            trp_buffer_free(buffer);
        }
    }
    trp_map_free(&model->arena.allocator, &model->buffers);
    trp_map_free(&model->arena.allocator, &model->tally);
    json_decref(model->json);
    trp_arena_free(&model->arena);
}

TrpDocument *trp_import_gltf(const char *path, const TrpImportOptions *options) {
    if (!trp_check_given(options ? &options->files.log : NULL, path)) {
        return NULL;
    }
    options = trp_import_options(options);
    const TrpFileOptions *files = &options->files;
    Importer importer;
    if (!trp_check_given(&files->log, path) ||
        !trp_importer_start(&importer, path, options->project, options)) {
        return NULL;
    }
    GltfModel model = {path, options, &files->log, .arena.allocator = files->allocator};
    TrpBuffer bytes = {.allocator = files->allocator}, source = bytes;
    if (trp_file_read(path, &bytes, files) &&
        trp_gltf_parse(&model, trp_buffer_text(&bytes), bytes.length) &&
        trp_gltf_read_nodes(&model) && trp_gltf_check_extensions(&model) &&
        trp_gltf_choose_ids(&model) && check_size(&model) &&
        trp_gltf_read_instances(&model, &importer) && trp_gltf_name_left_out(&model) &&
        trp_gltf_measure_meshes(&model) && trp_import_relative_path(&source, path, path, options)) {
        add_scene(&model, &importer, source.data);
    } else {
        (void)importer_fail(&importer);
    }
    free_model(&model);
    trp_buffer_free(&bytes);
    trp_buffer_free(&source);
    return trp_importer_finish(&importer, &trp_gltf_id_scheme);
}
