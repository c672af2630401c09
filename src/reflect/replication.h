/* The marks that a network module goes by: checking them as a class is declared, and leading each
 * call of a `runs_on` function past the world's systems. */
#ifndef TRP_REFLECT_REPLICATION_H
#define TRP_REFLECT_REPLICATION_H

#include "reflect/class.h"

/* `owner` names the class or the struct. Each gives false with an error. */
bool trp_check_property_marks(const TrpLog *log, const char *owner, bool is_in_struct,
                              const TrpProperty *property, TrpLocation location);
bool trp_check_function_marks(const TrpLog *log, const char *owner, const TrpFunction *function,
                              TrpLocation location);

/* Part of closing a class: puts a route in front of each of its own versions of such a function.
 * So no other call has anything to test. */
bool trp_class_add_routes(TrpClass *cls);

/* What lies behind a route; any other callable, or NULL, as it is. */
const TrpCallable *trp_past_route(const TrpCallable *callable);

#endif
