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

static void set_unless_default(TrpDocument *document, TrpElement *actor, const char *name,
                               const float *values, const float *defaults, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (values[i] != defaults[i]) {
            trp_import_set_floats(document, actor, name, values, count);
            return;
        }
    }
}

static void set_index(TrpDocument *document, TrpElement *component, size_t index) {
    char text[TRP_NUMBER_TEXT_SIZE];
    trp_uint_write(text, index);
    trp_import_set_string(document, component, "index", text);
}

static void add_mesh(TrpDocument *document, const GltfNode *node, const char *source,
                     uint64_t geometry) {
    TrpElement *mesh = trp_element_add(document, node->actor, "component",
                                       TRP_ATTRIBUTES("id", node->mesh_id, "class", "Mesh"));
    if (geometry && !node->has_unique_name) {
        trp_gltf_note_geometry(document, mesh, geometry);
    }
    trp_import_set_string(document, mesh, "source", source);
    set_index(document, mesh, node->mesh);
    if (node->mesh_name) {
        trp_import_set_string(document, mesh, "mesh_name", node->mesh_name);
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

static void add_actors(TrpDocument *document, const GltfModel *model, const char *source) {
    const GltfTransform plain = GLTF_IDENTITY;
    for (size_t i = 0; i < model->scene_count && !document->failed; i++) {
        GltfNode *node = model->scene[i];
        const GltfTransform *own = &node->transform;
        TrpElement *parent = node->parent ? node->parent->actor : trp_document_root(document);
        node->actor = trp_import_add_actor(document, parent, node->id, node->name, "Actor");
        set_unless_default(document, node->actor, "position", own->position, plain.position, 3);
        set_unless_default(document, node->actor, "rotation", own->rotation, plain.rotation, 4);
        set_unless_default(document, node->actor, "scale", own->scale, plain.scale, 3);
        if (node->mesh_id) {
            add_mesh(document, node, source, model->geometries[node->mesh]);
        }
        if (node->skin_id) {
            add_skin(document, node, &model->skins[node->skin]);
        }
    }
}

TrpDocument *trp_import_gltf(const char *path, const TrpImportOptions *options) {
    if (!trp_check_given(options ? &options->files.log : NULL, path)) {
        return NULL;
    }
    options = trp_import_options(options);
    const TrpFileOptions *files = &options->files;
    GltfModel model = {.path = path, .log = &files->log, .arena.allocator = files->allocator};
    TrpBuffer bytes = {.allocator = files->allocator}, source = bytes;
    bool ok = trp_file_read(path, &bytes, files) &&
              trp_gltf_parse(&model, trp_buffer_text(&bytes), bytes.length) &&
              trp_gltf_read_nodes(&model) && trp_gltf_check_extensions(&model) &&
              trp_gltf_choose_ids(&model) && check_size(&model) && trp_gltf_name_left_out(&model) &&
              trp_gltf_hash_meshes(&model) &&
              trp_import_relative_path(&source, path, path, options);
    TrpDocument *document = ok ? trp_import_create_prefab(path, options) : NULL;
    if (document) {
        add_actors(document, &model, source.data);
        trp_import_keep_ids(document, options, &trp_gltf_id_scheme);
    }
    if (document && document->failed) {
        trp_document_free(document);
        document = NULL;
    }
    json_decref(model.json);
    trp_arena_free(&model.arena);
    trp_buffer_free(&bytes);
    trp_buffer_free(&source);
    return document;
}
