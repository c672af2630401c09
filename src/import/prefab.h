/* What the importers that make prefabs share. Failures are reported, and set `failed`. */
#ifndef TRP_IMPORT_PREFAB_H
#define TRP_IMPORT_PREFAB_H

#include <troupe/import.h>

const TrpImportOptions *trp_import_options(const TrpImportOptions *given);

/* An empty prefab that extends Actor, named as the options say. */
TrpDocument *trp_import_create_prefab(const char *source, const TrpImportOptions *options);

/* Adds the way to `path` from the prefab's folder. The folder of `path` must exist. */
bool trp_import_relative_path(TrpBuffer *result, const char *path, const char *source,
                              const TrpImportOptions *options);

/* Whether `real`, which is resolved, lies outside the folder of the file `given`. */
bool trp_import_find_whether_outside(const char *real, const char *given,
                                     const TrpFileOptions *options, bool *is_outside);

/* `name` may be NULL or any text: what XML cannot hold of it becomes '?'. */
TrpElement *trp_import_add_actor(TrpDocument *document, TrpElement *parent, const char *id,
                                 const char *name, const char *class_name);

/* These add a <set>. There are at most four floats. */
void trp_import_set_string(TrpDocument *document, TrpElement *owner, const char *name,
                           const char *text);
void trp_import_set_floats(TrpDocument *document, TrpElement *owner, const char *name,
                           const float *values, size_t count);
/* The same, as the `value` of an element that exists. */
void trp_import_give_floats(TrpDocument *document, TrpElement *element, const float *values,
                            size_t count);

TRP_INLINE bool trp_is_word_letter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_';
}

#endif
