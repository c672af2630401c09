/* Checking what a binding passes, where in C the compiler would. The macros are for the public
 * functions themselves: they use the `world` parameter, and name the function in their errors. */
#ifndef TRP_FLAT_ARGUMENTS_H
#define TRP_FLAT_ARGUMENTS_H

#include "reflect/class.h"

#include <troupe/flat.h>

/* Which argument of which call, for an error. */
typedef struct TrpArgument {
    const char *call, *name;
} TrpArgument;

#define ARGUMENT(name) ((TrpArgument){__func__, #name})

/* A pointer to the object as a T. NULL, with an error, if it is none; Troupe's calls do nothing
 * with that. */
#define AS(T, handle) ((T *)trp_object_argument(world, handle, TRP_TARGET_(T), ARGUMENT(handle)))
#define OBJECT(handle) AS(TrpObject, handle)
#define ACTOR(handle) AS(TrpActor, handle)
/* The same for a call that changes nothing, and so takes a class's defaults too. */
#define READABLE(handle) trp_readable_argument(world, handle, ARGUMENT(handle))
/* For a handle that may be 0: sets `found`, and gives false after an error. */
#define IF_GIVEN(T, handle, found) (((found) = (handle) ? AS(T, handle) : NULL) || !(handle))

/* Each of these gives false after an error. */
#define GIVEN(pointer) trp_check_given(trp_context_log(world), pointer)
#define HAS_ROOM(items, count) (!(count) || GIVEN(items))
#define IS_TAG(id) trp_check_tag_argument(world, id, ARGUMENT(id))
#define IS_CLASS(T, cls) trp_check_class_argument(world, cls, TRP_TARGET_(T), ARGUMENT(cls))
#define IS_VALUE(type, value) trp_check_value_argument(world, type, value, ARGUMENT(value))

/* Writes a result through a parameter. */
#define GIVE(pointer, value) (GIVEN(pointer) ? (void)(*(pointer) = (value)) : (void)0)
#define TAG(id) ((TrpTag){id})

void trp_report_bad_handle(TrpWorld *world, TrpHandle handle, const TrpInfo *wanted,
                           TrpArgument argument);

TRP_INLINE TrpObject *trp_object_argument(TrpWorld *world, TrpHandle handle, const TrpInfo *wanted,
                                          int depth, TrpArgument argument) {
    TrpObject *object = trp_cast_(trp_resolve_(world, handle), wanted, depth);
    if (TRP_UNLIKELY(!object)) {
        trp_report_bad_handle(world, handle, wanted, argument);
    }
    return object;
}

TrpObject *trp_readable_argument(TrpWorld *world, TrpHandle handle, TrpArgument argument);
/* The null tag passes. */
bool trp_check_tag_argument(TrpWorld *world, TrpTagId id, TrpArgument argument);
bool trp_check_class_argument(TrpWorld *world, const TrpClass *cls, const TrpInfo *wanted,
                              int depth, TrpArgument argument);
/* Whether the value is there, and each reference, class and tag in it suits its type. */
bool trp_check_value_argument(TrpWorld *world, const TrpType *type, const void *value,
                              TrpArgument argument);

/* 0 for NULL or a destroyed object. */
TRP_INLINE TrpHandle trp_flat_handle(const void *object) {
    return trp_handle_(object);
}

/* The class whose defaults the handle stands for, or NULL. */
const TrpClass *trp_defaults_class(TrpWorld *world, TrpHandle handle);

/* A descriptor that the registry takes for that type, as it takes a C type's. NULL with an error.
 */
const TrpInfo *trp_info_of_type(TrpRegistry *registry, const TrpType *type);

#endif
