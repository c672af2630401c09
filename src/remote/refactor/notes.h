/* What an edit did besides what it was asked, such as clearing a reference, for the user to read.
 */
#ifndef TRP_REMOTE_NOTES_H
#define TRP_REMOTE_NOTES_H

#include "remote/text.h"
#include "remote/workspace.h"

/* Start with `{.editor = editor}`. Running out of memory is reported, and fails the request. */
typedef struct TrpNotes {
    TrpEditor *editor;
    json_t *list; /* of the protocol's Problems */
    size_t left_out;
    bool is_surveyed; /* so the files that cannot be read are in the list already */
} TrpNotes;

/* Takes over the message. `address` may be NULL. Gives the note, or NULL if it was left out. */
json_t *trp_notes_add(TrpNotes *notes, TrpCode code, const TrpEditorFile *file, const char *address,
                      json_t *message);
/* The same for the object or the node that an element is in, whose name starts the message. */
void trp_notes_add_on(TrpNotes *notes, TrpCode code, const TrpEditorFile *file,
                      const TrpElement *element, json_t *message);
/* Gives `result`, which may be NULL, with any notes as its member `notes`. */
json_t *trp_notes_finish(TrpNotes *notes, json_t *result);

/* The protocol's fields for where that is: `file`, and `address` or else `graph` and `node`. */
json_t *trp_place_json(TrpEditor *editor, const TrpEditorFile *file, const TrpElement *element);
/* Appends words for the object or the node that an element is in, such as "node 'sum'". */
void trp_describe_place(const TrpElement *element, TrpBuffer *text);

#endif
