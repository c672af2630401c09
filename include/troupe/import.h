/* Importers: other programs' files as Troupe documents. */
#ifndef TROUPE_IMPORT_H
#define TROUPE_IMPORT_H

#include <troupe/document.h>
#include <troupe/reflect.h>

TRP_BEGIN_C

/* NULL stands for a zeroed one. */
typedef struct TrpImportOptions {
    TrpFileOptions files;
    /* Where the document will be saved: the paths in it start from this file's folder. Without it
     * they start from the imported file's folder. If it holds an earlier import, the nodes keep
     * the ids that they have there. */
    const char *output;
    /* The prefab's name. Without it, the name comes from `output`, else from the imported file. */
    const char *class_name;
    /* Where custom properties find their classes; it bakes those that are used. Without it, all
     * are plain actors. */
    TrpRegistry *project;
    /* Of a glTF file: a scene's name, or else its index. Without it, the file's default scene. */
    const char *scene;
} TrpImportOptions;

/* The node hierarchy of a .gltf or .glb file as a prefab, or NULL after reporting why not. Images
 * are not read, and buffers only for instances. jansson's own working memory comes from malloc
 * while the call lasts. */
TRP_API TrpDocument *trp_import_gltf(const char *path, const TrpImportOptions *options);

/* What an import of that file is saved as: ".prefab", ".tags", or NULL for an unknown extension. */
TRP_API const char *trp_import_output_extension(const char *path);
/* A model, a Tiled map or world, or Unreal's tags, as the file's extension says. */
TRP_API TrpDocument *trp_import_file(const char *path, const TrpImportOptions *options);

/* Saves an imported document under a comment that holds its checksum. It replaces a file that an
 * import wrote, however that has been laid out since, or a merge of two such files. It refuses any
 * other file that is not empty with TRP_EDITED_BY_HAND. */
TRP_API bool trp_import_save(const TrpDocument *document, const char *path);

/* ---- Prefabs that are older than their sources ----
 * A prefab names the file that it was imported from. It is stale if importing that file again would
 * change it. `path` is a prefab, or a project's folder for all of its prefabs. All this holds
 * for an imported .tags file too. */

/* Warns of each with TRP_STALE_IMPORT. False if there was one, or an error. */
TRP_API bool trp_import_check(TrpRegistry *project, const char *path,
                              const TrpFileOptions *options);
/* Imports each again, going on after errors, and adds its path and a zero byte to `written`. */
TRP_API bool trp_import_update(TrpRegistry *project, const char *path,
                               const TrpFileOptions *options, TrpBuffer *written);

TRP_END_C

#endif
