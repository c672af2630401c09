/* Importers: other programs' files as Troupe documents. */
#ifndef TROUPE_IMPORT_H
#define TROUPE_IMPORT_H

#include <troupe/document.h>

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
} TrpImportOptions;

/* The node hierarchy of a .gltf or .glb file as a prefab, or NULL after reporting why not. Buffers
 * and images are not read. jansson's own working memory comes from malloc while the call lasts. */
TRP_API TrpDocument *trp_import_gltf(const char *path, const TrpImportOptions *options);

/* Saves an imported document under a comment that holds its checksum. It replaces a file that an
 * import wrote, however that has been laid out since, and refuses any other file that is not empty
 * with TRP_EDITED_BY_HAND. */
TRP_API bool trp_import_save(const TrpDocument *document, const char *path);

TRP_END_C

#endif
