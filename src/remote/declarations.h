/* Telling an edit to the inside of a prefab's graphs from one that reaches its class. */
#ifndef TRP_REMOTE_DECLARATIONS_H
#define TRP_REMOTE_DECLARATIONS_H

#include <troupe/document.h>

/* Whether two versions of a prefab give the same class and objects, whatever their graphs do. */
bool trp_declare_alike(const TrpDocument *one, const TrpDocument *other);

#endif
