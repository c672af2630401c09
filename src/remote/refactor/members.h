/* Changing a member, and with it each of its uses in the project. Each call is part of an edit that
 * has opened the member's document, and reports its own failure. It may drop the catalog's classes
 * and stages. */
#ifndef TRP_REMOTE_MEMBERS_H
#define TRP_REMOTE_MEMBERS_H

#include "remote/refactor/uses.h"

#include <troupe/graph.h>

/* ---- rename.c ---- */

/* Keeps the old name in `was`, for saves. It is refused if any name in the project would come to
 * mean something else. Renaming a file's root may move the file, and `member` then follows it. */
bool trp_member_rename(TrpMember *member, const char *name, TrpNotes *notes);
bool trp_parameter_rename(const TrpMember *member, TrpElement *parameter, const char *name,
                          TrpNotes *notes);
/* Drops the former names of the member or, unless it is NULL, of that <parameter> of it. Files that
 * used one get the present name. */
bool trp_member_forget_names(const TrpMember *member, TrpElement *parameter, TrpNotes *notes);
/* Writes another name in the place of one use. */
bool trp_use_respell(TrpEditor *editor, const TrpUse *use, const char *name);

/* The same for each use that has a `spelling`. An imported file gets a new stamp, since its next
 * import would write the new name too. */
bool trp_uses_respell(const TrpUses *uses);
/* The same for the uses of a member or, unless it is NULL, of that <parameter>. */
bool trp_member_respell(const TrpMember *member, const TrpElement *parameter, const char *name,
                        TrpNotes *notes);
/* Whether the file is imported, and still as an import would write it. */
bool trp_file_fits_stamp(TrpEditor *editor, TrpEditorFile *file);

/* ---- rename_declared.c ---- */

/* False, with an error, if a file that is to be made would take a former name or path. */
bool trp_check_new_file(TrpEditor *editor, TrpEditorFile *file, const char *name);
/* The part of trp_member_rename for what trp_is_named_by_values. */
bool trp_declared_rename(TrpMember *member, const char *name, TrpNotes *notes);

/* ---- features.c ---- */

/* Writes the name in a <feature>, and in the gates, nodes and variants that name it. */
bool trp_feature_respell(const TrpMember *feature, const char *name, TrpNotes *notes);
/* Before it is removed: a gate that waits for an absent feature waits for ever, and is no error. */
bool trp_feature_note_uses(const TrpMember *feature, TrpNotes *notes);

/* ---- ids.c ---- */

/* The part of trp_member_rename for an <actor> or a <component>. */
bool trp_object_change_id(const TrpMember *member, const char *id, TrpNotes *notes);
/* The one with that id in a prefab's or a scene's root, or NULL. */
TrpElement *trp_find_declaration(TrpElement *root, const char *id);

/* ---- retype.c ---- */

/* Converts a variable's default and every value that it is given. A value that does not convert
 * stays in its file, out of use, and is noted. */
bool trp_variable_retype(const TrpMember *member, const TrpType *type, TrpNotes *notes);
/* Converts the default of a <var> or a <parameter> that no object holds, or notes that it cannot.
 */
bool trp_default_retype(const TrpMember *member, TrpElement *variable, const TrpType *type,
                        TrpNotes *notes);
/* Converts the <set> of a node's input, or notes that it cannot. `from` may be NULL. */
bool trp_input_retype(TrpUses *uses, const TrpUse *use, const TrpType *from, const TrpType *to);

/* ---- parked.c ---- */

/* Puts the values that did not convert from the variable's present type back into use. */
bool trp_variable_unpark(const TrpMember *member);
/* From a <var> or a <set> to one that has no value. */
void trp_copy_value(TrpDocument *document, TrpElement *to, const TrpElement *from);

/* ---- signature.c ---- */

typedef struct TrpNewParameter {
    const char *name;
    const TrpType *type;
    TrpElement *element; /* the <parameter> that it has been so far, or NULL */
    bool is_renamed;     /* from the name that `element` has */
    const json_t
        *value;      /* its new default; JSON's null for none, and NULL to convert what it has */
    json_t *options; /* those that change, or NULL */
} TrpNewParameter;

/* Of a function, an event or a dispatcher. Wires and values follow their parameter, and those of
 * one that is left out are removed and noted. */
bool trp_member_set_parameters(const TrpMember *member, const TrpNewParameter *parameters,
                               size_t count, TrpNotes *notes);
/* `type` is NULL for no result. */
bool trp_member_set_result(const TrpMember *member, const TrpType *type, TrpNotes *notes);
/* Removes the wire or the value of a pin that is gone, and notes that. */
bool trp_drop_pin_use(TrpNotes *notes, const TrpUse *use);

/* ---- placeholders.c ---- */

/* Once a `format` node's text has changed: the wire or value of a {name} that was renamed follows
 * it, and that of one which was removed goes, with a note. */
bool trp_follow_placeholders(TrpNotes *notes, TrpEditorFile *file, TrpElement *node,
                             const TrpNodeView *old_view, const TrpNodeView *new_view);

#endif
