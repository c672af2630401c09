/* A glTF file's nodes, checked, on their way to a prefab. */
#ifndef TRP_IMPORT_GLTF_MODEL_H
#define TRP_IMPORT_GLTF_MODEL_H

#include "base/arena.h"
#include "base/report.h"
#include "import/ids/ids.h"

#include <troupe/import.h>

#include <jansson.h>

typedef struct GltfTransform {
    float position[3], rotation[4], scale[3];
} GltfTransform;

#define GLTF_IDENTITY ((GltfTransform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})
#define GLTF_NONE SIZE_MAX

typedef struct GltfNode {
    const char *name, *mesh_name; /* NULL if absent */
    size_t mesh, skin;            /* indices, or GLTF_NONE */
    GltfTransform transform;
    struct GltfNode *parent, *first_child, *next;
    size_t depth; /* 1 at a root; 0 until it is known */
    bool in_scene, has_unique_name;
    const char *id, *mesh_id, *skin_id;
    TrpElement *actor;
} GltfNode;

typedef struct GltfSkin {
    GltfNode **joints; /* NULL unless the scene uses the skin */
    size_t joint_count;
} GltfSkin;

/* Names point into `json`; all else is in the arena. */
typedef struct GltfModel {
    const char *path;
    const TrpLog *log;
    TrpArena arena;
    json_t *json;
    GltfNode *nodes;
    GltfSkin *skins;
    GltfNode **scene;     /* parents before their children, and siblings in order */
    uint64_t *geometries; /* by mesh: a hash, or 0 if the file does not tell */
    size_t node_count, skin_count, scene_count;
    size_t scene_index; /* among the file's scenes, if it has any */
} GltfModel;

#define gltf_error(model, ...) \
    trp_error((model)->log, TRP_BAD_IMPORT, (TrpLocation){.file = (model)->path}, __VA_ARGS__)

/* The steps, in order. Each reports why it fails. */
bool trp_gltf_parse(GltfModel *model, const char *bytes, size_t length);
bool trp_gltf_read_nodes(GltfModel *model);
bool trp_gltf_check_extensions(GltfModel *model);
bool trp_gltf_name_left_out(GltfModel *model);
bool trp_gltf_choose_ids(GltfModel *model);
bool trp_gltf_hash_meshes(GltfModel *model);

bool trp_gltf_read_transform(GltfModel *model, size_t index, const json_t *node);

/* Adds the comment by which the next import knows a mesh whose index has changed. */
void trp_gltf_note_geometry(TrpDocument *document, TrpElement *mesh, uint64_t geometry);
extern const TrpIdScheme trp_gltf_id_scheme;

#endif
