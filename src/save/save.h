/* A difference as the XML of a text save. docs/file-formats.md describes the file. */
#ifndef TRP_SAVE_SAVE_H
#define TRP_SAVE_SAVE_H

#include "project/project.h"
#include "world/restore.h"

/* NULL with an error. */
TrpDocument *trp_difference_write(const TrpWorld *world, const TrpDifference *difference);

/* Fills a difference that was just started, which then borrows the document's text. The world holds
 * the levels that it bakes. False with an error. */
bool trp_difference_read(TrpWorld *world, TrpProject *project, const TrpDocument *document,
                         TrpDifference *difference);

/* ---- The parts of reading. Those that give false or NULL have reported why, or have set the
 * difference's `failed`. ---- */

typedef struct TrpSaveReader {
    TrpWorld *world;
    TrpProject *project;
    const TrpDocument *document;
    TrpDifference *difference;
    TrpMap levels, lineages, sources; /* by id */
    TrpMap warned;                    /* of unknown tags, by the hash of a name */
    TrpBuffer scratch;
} TrpSaveReader;

#define trp_save_damaged(reader, element, ...) \
    trp_error_at((reader)->document, element, TRP_BAD_DOCUMENT, "the save is damaged: " __VA_ARGS__)

TRP_INLINE bool trp_is_named(const TrpElement *element, const char *name) {
    return strcmp(element->name, name) == 0;
}

/* These two need the attribute to be there. */
bool trp_save_read_whole(const TrpSaveReader *reader, const TrpElement *element, const char *name,
                         uint64_t *value);
bool trp_save_read_real(const TrpSaveReader *reader, const TrpElement *element, const char *name,
                        double *value);
/* An <override>, a <remove>, or the element of an instance, which is its root's record. */
TrpRecord *trp_save_read_record(TrpSaveReader *reader, const TrpElement *element);
TrpStateEntry *trp_save_read_entry(TrpSaveReader *reader, const TrpElement *element);
bool trp_save_read_class(TrpSaveReader *reader, const TrpElement *element);
bool trp_save_read_level(TrpSaveReader *reader, const TrpElement *element);
bool trp_save_read_source(TrpSaveReader *reader, const TrpElement *element);

#endif
