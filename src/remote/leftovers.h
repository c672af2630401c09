/* What a file still says about an object's properties and parts that no longer exist. Loading keeps
 * these with a warning, and they have no row in the details, so they are listed apart. */
#ifndef TRP_REMOTE_LEFTOVERS_H
#define TRP_REMOTE_LEFTOVERS_H

#include "remote/stage.h"

/* An array of {property, value} and {target}. */
json_t *trp_leftovers_json(const TrpStage *stage, const TrpObject *object);
/* Removes those of that property or part from the document, which the edit has opened. Gives
 * whether there were any. */
bool trp_leftovers_remove(const TrpStage *stage, const TrpObject *object, const char *name,
                          bool is_part);
/* The names in a <set> or a <var> that its type does not have, such as an enum's removed member,
 * with commas between them. NULL if there are none, or `set` is NULL. */
json_t *trp_unknown_names_json(TrpEditor *editor, const TrpType *type, const TrpElement *set);

#endif
