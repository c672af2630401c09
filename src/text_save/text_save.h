/* A difference as the XML of a text save. docs/file-formats.md describes the file. */
#ifndef TRP_TEXT_SAVE_TEXT_SAVE_H
#define TRP_TEXT_SAVE_TEXT_SAVE_H

#include "project/project.h"
#include "save/save.h"

/* The difference's levels are described. NULL with an error. */
TrpDocument *trp_difference_write(TrpRegistry *registry, const TrpDifference *difference);

/* Fills a difference that was just started, which then borrows the document's text. `root` is a
 * <save>. False with an error. */
bool trp_difference_read(TrpRegistry *registry, const TrpDocument *document, const TrpElement *root,
                         TrpDifference *difference);

/* ---- The parts of reading. Those that give false or NULL have reported why, or have set the
 * difference's `failed`. ---- */

typedef struct TrpSaveReader {
    TrpRegistry *registry;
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
/* Its `value` or its `hex`; NULL if it has neither. */
bool trp_save_read_string(TrpSaveReader *reader, const TrpElement *element, const char **text);
/* An <override>, a <remove>, or the element of an instance, which is its root's record. */
TrpRecord *trp_save_read_record(TrpSaveReader *reader, const TrpElement *element);
TrpStateEntry *trp_save_read_entry(TrpSaveReader *reader, const TrpElement *element);
bool trp_save_read_class(TrpSaveReader *reader, const TrpElement *element);
bool trp_save_read_level(TrpSaveReader *reader, const TrpElement *element);
bool trp_save_read_source(TrpSaveReader *reader, const TrpElement *element);

#endif
