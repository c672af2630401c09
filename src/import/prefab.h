/* What the importers that make prefabs share. Failures are reported, and set `failed`. */
#ifndef TRP_IMPORT_PREFAB_H
#define TRP_IMPORT_PREFAB_H

#include <troupe/import.h>

const TrpImportOptions *trp_import_options(const TrpImportOptions *given);

/* Adds the class name that a file's name stands for. */
void trp_import_add_class_name(TrpBuffer *name, const char *path);

/* An empty prefab that extends Actor, named as the options say. */
TrpDocument *trp_import_create_prefab(const char *source, const TrpImportOptions *options);

/* Sets `name` to any text: what XML cannot hold of it becomes '?'. */
void trp_import_set_name(TrpDocument *document, TrpElement *element, const char *name);
/* `name` may be NULL or any text. */
TrpElement *trp_import_add_actor(TrpDocument *document, TrpElement *parent, const char *id,
                                 const char *name, const char *class_name);

/* Sets an attribute to the buffer's text, and frees the buffer. */
void trp_import_set_from_buffer(TrpDocument *document, TrpElement *element, const char *name,
                                TrpBuffer *text);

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
