/* What the methods on a class's members share. */
#ifndef TRP_REMOTE_METHODS_MEMBERS_H
#define TRP_REMOTE_METHODS_MEMBERS_H

#include "remote/call.h"
#include "remote/refactor/members.h"

/* A prefab, an interface, a struct or an enum, opened for a request. */
typedef struct TrpClassFile {
    TrpEditor *editor;
    TrpEditorFile *file;
    TrpDocument *document;
    TrpElement *root;
} TrpClassFile;

/* That of the parameter `file`, whose root must be able to hold that kind, unless it is
 * TRP_XML_OTHER. False with an error. */
bool trp_class_file_open(TrpClassFile *members, TrpCall *call, TrpElementKind holds, bool edits);
/* The child of `parent`, which may be NULL, with that kind and name. NULL with an error. */
TrpElement *trp_class_file_find(const TrpClassFile *members, const TrpElement *parent,
                                TrpElementKind kind, const char *name);

/* A file may name a type that is not here, but the editor does not write one. The type lasts until
 * the catalog is outdated, which opening a file for an edit may do. NULL with an error. */
const TrpType *trp_require_type(TrpEditor *editor, const char *name);
/* Once the member has been removed, with those of its uses that go along. */
void trp_note_remaining_uses(const TrpUses *uses, const TrpMember *member, TrpNotes *notes);

/* The element for one of the protocol's kinds of member, or else TRP_XML_OTHER. */
TrpElementKind trp_member_kind_named(const char *word);
/* The protocol's `former_names`. */
json_t *trp_describe_former_names(const TrpElement *root);

TRP_INLINE bool trp_has_parameters(TrpElementKind kind) {
    return kind == TRP_XML_FUNCTION || kind == TRP_XML_EVENT || kind == TRP_XML_DISPATCHER;
}

#endif
