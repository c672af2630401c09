/* What the methods on a class's members share. */
#ifndef TRP_REMOTE_METHODS_MEMBERS_H
#define TRP_REMOTE_METHODS_MEMBERS_H

#include "remote/call.h"
#include "remote/refactor/members.h"

/* A prefab or an interface, opened for a request. */
typedef struct TrpClassFile {
    TrpEditor *editor;
    TrpEditorFile *file;
    TrpDocument *document;
    TrpElement *root;
} TrpClassFile;

/* That of the parameter `file`. False with an error. */
bool trp_class_file_open(TrpClassFile *members, TrpCall *call, bool needs_prefab, bool edits);
/* The child of `parent`, which may be NULL, with that kind and name. NULL with an error. */
TrpElement *trp_class_file_find(const TrpClassFile *members, const TrpElement *parent,
                                TrpElementKind kind, const char *name);

/* The element for one of the protocol's kinds of member, or else TRP_XML_OTHER. */
TrpElementKind trp_member_kind_named(const char *word);
/* The protocol's `former_names`. */
json_t *trp_describe_former_names(const TrpElement *root);

TRP_INLINE bool trp_has_parameters(TrpElementKind kind) {
    return kind == TRP_XML_FUNCTION || kind == TRP_XML_EVENT || kind == TRP_XML_DISPATCHER;
}

#endif
