/* Where the files of an import lie, seen from one another. Failures are reported. */
#ifndef TRP_IMPORT_PATHS_H
#define TRP_IMPORT_PATHS_H

#include <troupe/import.h>

/* Adds the way to `path` from the prefab's folder. The folder of `path` must exist. */
bool trp_import_relative_path(TrpBuffer *result, const char *path, const char *source,
                              const TrpImportOptions *options);

/* Whether `real`, which is resolved, lies outside the folder of the file `given`. */
bool trp_import_find_whether_outside(const char *real, const char *given,
                                     const TrpFileOptions *options, bool *is_outside);

#endif
