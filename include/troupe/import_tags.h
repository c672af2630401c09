/* Unreal Engine's gameplay tag files: a data table if the path ends in .csv, else an .ini file.
 * Both are UTF-8, or UTF-16 with a byte-order mark. Diagnostics name that file's lines. */
#ifndef TROUPE_IMPORT_TAGS_H
#define TROUPE_IMPORT_TAGS_H

#include <troupe/import.h>
#include <troupe/tags.h>

TRP_BEGIN_C

/* The file as a .tags document, or NULL after a malformed row. A row with a bad name, or one that
 * would close a loop of redirects, is reported and left out. */
TRP_API TrpDocument *trp_import_unreal_tags(const char *path, const TrpImportOptions *options);

/* Declares the file's tags and redirects, and checks the redirects. On failure the dictionary is
 * as it was. */
TRP_API bool trp_tag_declare_unreal_file(TrpTagDictionary *dictionary, const char *path,
                                         const TrpFileOptions *options);

TRP_END_C

#endif
