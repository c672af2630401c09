/* What the readers of Unreal's two kinds of tag file share. */
#ifndef TRP_IMPORT_UNREAL_TAGS_H
#define TRP_IMPORT_UNREAL_TAGS_H

#include "base/report.h"

#include <troupe/import_tags.h>

/* Each adds the rows of `text`, as trp_text_file_read gives it, to a <tags> document, and reports
 * every bad row. The .ini reader cuts up the text. */
bool trp_unreal_tags_read_ini(TrpDocument *document, const char *path, char *text);
bool trp_unreal_tags_read_csv(TrpDocument *document, const char *path, const char *text);

/* Adds a tag and its comment, or a redirect's two names. Spaces around a name are dropped. */
TrpElement *trp_unreal_tags_add(TrpDocument *document, bool redirect, const char *first,
                                const char *second, TrpLocation location);
/* Mends or takes out the rows that a .tags file cannot hold. `path` is the file of their lines. */
void trp_unreal_tags_sift(TrpDocument *document, const char *path);
/* Whether `length` bytes are the key or heading `known`, ignoring case, spaces and underscores. */
bool trp_unreal_tags_is_key(const char *text, size_t length, const char *known);

#endif
