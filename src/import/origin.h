/* The comment by which an imported prefab names its source. It holds no hash of that source, so two
 * branches that import the same file write the same comment, and it never conflicts. */
#ifndef TRP_IMPORT_ORIGIN_H
#define TRP_IMPORT_ORIGIN_H

#include <troupe/import.h>

/* Adds it, unless the source or the prefab is not in the file system. A failure is reported, and
 * sets `failed`. */
void trp_origin_write(TrpDocument *prefab, const char *source, const TrpImportOptions *options);

/* Adds or replaces it. `way` leads from the prefab's folder to the source; `scene` may be NULL. */
void trp_origin_set(TrpDocument *prefab, const char *way, const char *scene);

/* Adds the source's path from the prefab's folder, and the scene that was chosen if any. False if
 * the prefab has no such comment. */
bool trp_origin_read(const TrpDocument *prefab, TrpBuffer *source, TrpBuffer *scene);

/* Whether a file's text may have it, which is much quicker to tell. */
bool trp_origin_may_be_in(const char *text);

#endif
