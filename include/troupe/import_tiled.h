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

/* Declares the project of `path` for imports alone: its graphs never run. Unlike
 * trp_project_open it warns of a fault in one of the files, and goes on without the faulty part.
 * If `path` is a prefab, that is the one to be replaced, and its own faults pass in silence. */
TRP_API bool trp_import_open_project(TrpRegistry *registry, const char *path);

/* The map or the world as a prefab, or NULL after reporting why not. `project`, unless it is NULL,
 * stands in for that of the options. Images are not read.
 * zlib's, zstd's and jansson's own working memory comes from malloc while the call lasts. */
TRP_API TrpDocument *trp_import_tiled(const char *path, TrpRegistry *project,
                                      const TrpImportOptions *options);

TRP_END_C

#endif
