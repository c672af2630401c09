/* Which names a member may be given. Saves know a renamed member by a former name, so a new member
 * that took one would get the old one's saved values. Each call refuses with an error. */
#ifndef TRP_REMOTE_NAMES_H
#define TRP_REMOTE_NAMES_H

#include "remote/workspace.h"

/* For a child of that kind in `parent`: a class's member, a graph, a local variable or a parameter.
 * `renamed` is the element that is to have the name, or NULL for a new one. A class's members share
 * their names with those of its bases, its interfaces and all that extends or implements it. */
bool trp_check_member_name(TrpEditor *editor, const TrpEditorFile *file, const TrpElement *parent,
                           TrpElementKind kind, const char *name, const TrpElement *renamed);
/* Quietly, whether the class or a variant has a property of that present or former name. */
bool trp_is_property_in_family(const TrpClass *cls, const char *name);
/* For a class that is to extend or implement `base`. */
bool trp_check_names_of_base(TrpEditor *editor, const TrpEditorFile *file, const TrpClass *base);

/* Takes a name out of `was`, and adds another unless that is NULL. */
void trp_update_former_names(TrpDocument *document, TrpElement *element, const char *taken,
                             const char *given_up);
/* Gives the element the name, and adds the one that it had to `was`. */
void trp_set_name_keeping_former(TrpDocument *document, TrpElement *element, const char *name);

#endif
