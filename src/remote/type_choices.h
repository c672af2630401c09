/* The types that the page offers. */
#ifndef TRP_REMOTE_TYPE_CHOICES_H
#define TRP_REMOTE_TYPE_CHOICES_H

#include "remote/text.h"

#include <troupe/graph.h>

/* The protocol's TypeFamily of the types that a pin of that kind takes, or NULL if it has none. */
const char *trp_type_family_name(TrpPinKind kind);
/* TRP_PIN_ANY if there is no such family. */
TrpPinKind trp_type_family_named(const char *name);
bool trp_type_is_in_family(const TrpType *type, TrpPinKind family);
/* A new array with the names of the family's types, other than references, classes and arrays. */
json_t *trp_value_type_names(TrpRegistry *registry, TrpPinKind family);

#endif
