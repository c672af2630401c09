/* Structs that stand for one value and keep themselves up to date: see TrpStructHooks. */
#ifndef TRP_REFLECT_STRUCT_HOOKS_H
#define TRP_REFLECT_STRUCT_HOOKS_H

#include "reflect/class.h"
#include "reflect/value.h"

/* If the path ends at such a struct, leads it on to the member that is read or written. */
TrpPath trp_path_enter(TrpPath path, bool is_read);
/* After a file has given a value of any type its members. */
void trp_struct_fill(const TrpType *type, void *value);
/* For a property that the class has just been given. False with an error. */
bool trp_property_add_struct_hooks(TrpClass *cls, TrpProperty *property, TrpLocation location);

#endif
