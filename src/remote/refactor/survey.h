/* One pass over all the prefabs and scenes of a project. It reads their markup and bakes nothing,
 * so it covers files that have errors too. */
#ifndef TRP_REMOTE_SURVEY_H
#define TRP_REMOTE_SURVEY_H

#include "remote/refactor/notes.h"

typedef struct TrpSurvey {
    TrpEditor *editor;
    TrpRegistry *registry;
    TrpNotes *notes; /* gets the files that cannot be read; may be NULL */

    bool covers_every_kind; /* of file */

    /* Where it stands. */
    TrpEditorFile *file;
    TrpDocument *document;
    const TrpClass *cls; /* NULL for a scene; the base of a prefab that could not be declared */

    uint32_t next_file;
    TrpMap declarations; /* each <actor> and <component>, by the hash of its file and id */
    TrpBuffer address;
} TrpSurvey;

/* False with an error. Close it even then. Running out of memory later is reported, and fails the
 * request. */
bool trp_survey_open(TrpSurvey *survey, TrpEditor *editor, TrpNotes *notes);
/* Moves to the next file. False after the last. */
bool trp_survey_next(TrpSurvey *survey);
/* Makes that the current file. Its `document` is NULL if it cannot be read. */
void trp_survey_go_to(TrpSurvey *survey, TrpEditorFile *file);
void trp_survey_close(TrpSurvey *survey);

/* Quietly NULL if the file has bad XML, which is among the project's problems. */
TrpDocument *trp_file_document_if_sound(TrpEditor *editor, TrpEditorFile *file);
/* Quietly NULL if `name` is NULL or the type is not here. */
const TrpType *trp_type_if_known(TrpEditor *editor, const char *name);
/* False, with its first error, for a file that the catalog had to leave out. */
bool trp_file_is_declared(TrpEditor *editor, const TrpEditorFile *file);

/* The class of the object at an address of the current file. NULL if that is not known. */
const TrpClass *trp_survey_class_at(TrpSurvey *survey, const char *address);
/* The same for the object that an element is about. */
const TrpClass *trp_survey_class_of(TrpSurvey *survey, const TrpElement *element);

/* An attribute whose address leads into a prefab, or into a variant of it. */
typedef struct TrpAddressUse {
    TrpEditorFile *file;
    TrpElement *element;
    const char *attribute;
    const char *address; /* from the top of the prefab; in another file, the attribute's end */
} TrpAddressUse;

typedef void TrpAddressVisitor(void *user, const TrpAddressUse *use);
/* Visits each, in the file itself too. Only a scene's own addresses lead into it. */
bool trp_find_addresses(TrpNotes *notes, TrpEditorFile *file, TrpAddressVisitor *visit, void *user);

#endif
