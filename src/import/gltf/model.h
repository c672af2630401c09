/* A glTF file's nodes, checked, on their way to a prefab. */
#ifndef TRP_IMPORT_GLTF_MODEL_H
#define TRP_IMPORT_GLTF_MODEL_H

#include "base/arena.h"
#include "base/report.h"
#include "import/custom/custom.h"
#include "import/source/json.h"

typedef struct GltfTransform {
    float position[3], rotation[4], scale[3];
} GltfTransform;

#define GLTF_IDENTITY ((GltfTransform){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})
#define GLTF_NONE SIZE_MAX
#define GLTF_LIGHTS "KHR_lights_punctual"
#define GLTF_INSTANCING "EXT_mesh_gpu_instancing"

/* A node's custom properties come from its mesh, its camera, its light and itself. */
enum { GLTF_SOURCES = 4 };

typedef struct GltfMesh {
    uint64_t geometry; /* a hash, or 0 if the file does not tell */
    bool has_bounds;
    float least[3], most[3];
} GltfMesh;

typedef struct GltfNode {
    const char *name, *mesh_name;     /* NULL if absent */
    size_t mesh, skin, camera, light; /* indices, or GLTF_NONE */
    GltfTransform transform;
    struct GltfNode *parent, *first_child, *next;
    size_t depth; /* 1 at a root; 0 until it is known */
    bool in_scene, has_unique_name;
    const char *id, *mesh_id, *skin_id;
    GltfTransform *instances;
    size_t instance_count;
    SourceNode sources[GLTF_SOURCES];
    CustomTarget target;
    const TrpClass
        *instance_class; /* with one, each instance is an actor, and the node a plain one */
    TrpElement *actor;
} GltfNode;

typedef struct GltfSkin {
    GltfNode **joints; /* NULL unless the scene uses the skin */
    size_t joint_count;
} GltfSkin;

/* Names point into `json`; all else is in the arena. */
typedef struct GltfModel {
    const char *path;
    const TrpImportOptions *options;
    const TrpLog *log;
    TrpArena arena;
    json_t *json;
    const char *chunk; /* the binary one of a GLB file, or NULL */
    size_t chunk_length;
    TrpMap buffers; /* each a TrpBuffer that has been read, by its index plus one */
    uint64_t buffer_bytes;
    TrpMap tally; /* of names and ids; see ids.c */
    GltfNode *nodes;
    GltfSkin *skins;
    GltfNode **scene; /* parents before their children, and siblings in order */
    GltfMesh *meshes;
    SourceFile *extras;   /* all of them, as elements */
    TrpMap nodes_by_name; /* those whose names are unique, by their hashes */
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
bool trp_gltf_measure_meshes(GltfModel *model);
bool trp_gltf_read_instances(GltfModel *model, Importer *importer);

/* An item of one of the file's top-level lists, or of its "lights". NULL if there is none. */
json_t *trp_gltf_item(const GltfModel *model, const char *list, size_t index);
/* The index that a value gives, or GLTF_NONE unless it is that of an object in the list. */
size_t trp_gltf_index(const GltfModel *model, const char *list, const json_t *value);
/* Such as nodes[3] 'Tree'. It replaces the text. */
const char *trp_gltf_label(const GltfModel *model, TrpBuffer *text, const char *list, size_t index);

TRP_INLINE json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

/* A new id: the owner's, a hyphen and the role. "" after reporting a lack of memory. */
const char *trp_gltf_claim_id(GltfModel *model, Importer *importer, const char *owner,
                              const char *role);

/* What the number in an accessor stands for, which differs if that is normalised. */
double trp_gltf_scale_number(const json_t *accessor, double number);
/* Writes `width` floats for each of the accessor's items to `floats`, `step` floats apart. */
bool trp_gltf_read_accessor(GltfModel *model, size_t index, size_t width, float *floats,
                            size_t step);

/* Reads each node's extras, and chooses its class by them. */
void trp_gltf_read_extras(GltfModel *model, Importer *importer);
/* Gives an actor the custom properties of its node or, if that is NULL, of the scene. */
void trp_gltf_add_extras(GltfModel *model, Importer *importer, const GltfNode *node,
                         TrpElement *actor, const TrpClass *cls);
void trp_gltf_add_camera(GltfModel *model, Importer *importer, const GltfNode *node);
void trp_gltf_add_light(GltfModel *model, Importer *importer, const GltfNode *node);

bool trp_gltf_read_transform(GltfModel *model, size_t index, const json_t *node);
/* Makes it a unit. False if it is all zeros. */
bool trp_gltf_mend_rotation(float rotation[4]);

/* Adds the comment by which the next import knows a mesh whose index has changed. */
void trp_gltf_note_geometry(TrpDocument *document, TrpElement *mesh, uint64_t geometry);
extern const TrpIdScheme trp_gltf_id_scheme;

#endif
