/* Keeping ids from one import to the next. Variants, scenes and saves hang their changes on ids, so
 * a node keeps the id that it had, and an id never passes to another node. The prefab that is about
 * to be replaced is the only record of the earlier imports. */
#ifndef TRP_IMPORT_IDS_H
#define TRP_IMPORT_IDS_H

#include <troupe/import.h>

/* What an importer can tell of one of its actors, as hashes. 0 means that it has none. */
typedef struct TrpActorLook {
    uint64_t key; /* an id that the source file gives it */
    uint64_t name;
    uint64_t kind;    /* what it shows, such as a mesh's name */
    uint64_t content; /* tells apart those that are alike in all of the above */
    uint64_t index;   /* does too, but a new export may renumber it */
    uint64_t cls;     /* if it changes along with the name, this is another actor */
} TrpActorLook;

typedef struct TrpIdScheme {
    /* Also gets the actors of earlier imports, which may hold anything. */
    TrpActorLook (*describe)(const TrpElement *actor);
    /* Called for an actor whose id was changed; may be NULL. */
    void (*renamed)(TrpDocument *prefab, TrpElement *actor, uint64_t key);
    /* A component's id is its actor's, a hyphen and one of these words. */
    const char *roles;
} TrpIdScheme;

/* `prefab` has the ids of a first import. This changes them to those of the `earlier` one, and the
 * references to them too. A failure is reported, and sets `failed`. */
void trp_import_keep_ids(TrpDocument *prefab, const TrpDocument *earlier,
                         const TrpIdScheme *scheme);

/* Reads the file that an import would replace. If it has the conflicts of a merge, that gives the
 * actors of both sides. `*earlier` is NULL if there is no file, or it does not parse. */
bool trp_import_load_earlier(const char *path, const TrpFileOptions *options,
                             TrpDocument **earlier);

/* For `describe`. Each gives 0 or NULL for what is absent or empty, and takes NULL. */
uint64_t trp_import_hash_text(const char *text, uint64_t seed);
const TrpElement *trp_import_find_set(const TrpElement *owner, const char *name);
const char *trp_import_value_of(const TrpElement *owner, const char *name);
int32_t trp_import_whole_of(const TrpElement *owner, const char *name);
/* Leaves `values` as they are if there is no such <set>. */
void trp_import_read_floats(const TrpElement *owner, const char *name, float *values, size_t count);
/* What follows `start` in a comment that is directly inside `owner`. */
const char *trp_import_find_comment(const TrpElement *owner, const char *start);

#endif
