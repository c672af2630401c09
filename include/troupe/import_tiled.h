/* Tiled's maps and worlds, in XML or JSON, with their tilesets, templates and .tiled-project. */
#ifndef TROUPE_IMPORT_TILED_H
#define TROUPE_IMPORT_TILED_H

#include <troupe/import.h>
#include <troupe/tiled.h>

TRP_BEGIN_C

/* More than these is refused with TRP_LIMIT_EXCEEDED. */
enum {
    TRP_MAX_MAP_CELLS = 1 << 27,         /* in all of a map's layers */
    TRP_MAX_LAYER_TILES = (1 << 18) - 1, /* different ones in a layer, flips counted apart */
    TRP_MAX_ENTRY_NAME = 1024            /* bytes in a custom property's full name */
};

/* A project that is opened for imports alone, in a registry of its own: its graphs never run. A
 * fault in one of its files is only a warning, and it goes on without the faulty part. */
typedef struct TrpImportProject TrpImportProject;

/* `options` may be NULL. */
TRP_API TrpImportProject *trp_import_project_create(const TrpRegistryOptions *options);
/* Register the game's C classes here before opening, and give it to the imports. */
TRP_API TrpRegistry *trp_import_project_registry(const TrpImportProject *project);
/* Declares the project of `path`, once. If `path` is a prefab, that is the one to be replaced, and
 * its own faults pass in silence. */
TRP_API bool trp_import_project_open(TrpImportProject *project, const char *path);
TRP_API void trp_import_project_destroy(TrpImportProject *project);

/* The map or the world as a prefab, or NULL after reporting why not. `project`, unless it is NULL,
 * stands in for that of the options. Images are not read.
 * zlib's, zstd's and jansson's own working memory comes from malloc while the call lasts. */
TRP_API TrpDocument *trp_import_tiled(const char *path, TrpRegistry *project,
                                      const TrpImportOptions *options);

TRP_END_C

#endif
