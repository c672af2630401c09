/* What can be done with a value of any type. These recurse only as deep as types nest. */
#ifndef TRP_REFLECT_VALUE_H
#define TRP_REFLECT_VALUE_H

#include "reflect/type.h"

TRP_INLINE TrpStore trp_store_of(const TrpObject *object) {
    const TrpKind *kind = object->kind_;
    return (TrpStore){kind->allocator, kind->world ? NULL : &kind->registry->names};
}

typedef enum TrpCopy {
    TRP_COPY_ALL,   /* the source may borrow its text from anywhere */
    TRP_COPY_BAKED, /* what it borrows lasts as long as the registry */
    TRP_COPY_CLONE  /* that too, and items lose their transient and unreflected members */
} TrpCopy;

/* None of these five report a failure, which is always a lack of memory. */

/* After a value's bytes were copied, gives it strings and arrays of its own. On failure, those
 * that it could not have are left empty, so it is safe to release either way. */
bool trp_value_own(TrpStore store, const TrpType *type, void *value, TrpCopy copy);
/* Replaces a value with a deep copy of another, which may be part of it, or changes nothing. */
bool trp_value_assign(TrpStore store, const TrpType *type, void *value, const void *source);
/* `text` may lie inside the string, and may hold zero bytes. */
bool trp_string_assign(TrpStore store, TrpString *string, const char *text, size_t length);
/* `type` is the array's. New items are zeroed. */
bool trp_value_resize(TrpStore store, const TrpType *type, TrpArray *array, size_t count);
/* Frees a value's strings and arrays, and leaves them empty. */
void trp_value_release(const TrpAllocator *allocator, const TrpType *type, void *value);

/* Reports a lack of memory, and gives false. Hooks have no result, so this is also how a default
 * object that could not be filled fails its class. */
bool trp_owner_ran_out(const TrpObject *owner);

/* The type of the string or the growing array at that address. NULL unless it lies in a reflected
 * property of `owner`, which may be a world: only there is it ever freed, copied or saved. */
const TrpType *trp_storage_type(const TrpObject *owner, const void *address);

/* False, with an error, for a default object once its class's `defaults` have run. */
bool trp_check_writable(const TrpObject *object);

/* Makes zeroed bytes the value that a variable starts with. So too the zeroed items of an array.
 * False, with no report, if memory runs out. */
bool trp_value_start_in(TrpStore store, const TrpType *type, void *zeroed);
/* The same for a type that C declares. It has no defaults, so this needs no memory. */
void trp_value_start(const TrpType *type, void *zeroed);

/* Whether there is anything for trp_value_release to free. */
TRP_INLINE bool trp_value_owns_storage(const TrpPlan *plan, const void *value) {
    uint32_t capacities = 0;
    for (uint32_t i = 0; i < plan->capacities.count; i++) {
        capacities |=
            *(const uint32_t *)(const void *)((const char *)value + plan->capacities.items[i]);
    }
    return capacities != 0;
}

/* Whether zeroed bytes would read as this. It may say no of a value for which they would. */
TRP_INLINE bool trp_value_is_zero(const TrpType *type, const void *value) {
    return trp_type_grows(type) ? !((const TrpArray *)value)->count
                                : trp_bytes_are_zero(value, type->size);
}

/* Whether it is anything but zero, null or empty. Not for a struct or a fixed array. */
bool trp_value_is_set(const TrpType *type, const void *value);

/* A reader calls these before and after it fills in an array. The first leaves `count` zeroed
 * items, or all those of a fixed array. False, with no report, if memory runs out. */
bool trp_items_begin(TrpStore store, const TrpType *type, void *value, size_t count);
TRP_INLINE bool trp_items_end(TrpStore store, const TrpType *type, void *value) {
    return !type->ops_->tidy || type->ops_->tidy(store.allocator, type, value);
}

/* The name of a binding's function. NULL for a plain reference. */
TRP_INLINE const char *trp_bound_function(const TrpType *type, const void *value) {
    const TrpBinding *binding = type->kind == TRP_TYPE_BINDING ? value : NULL;
    return !binding ? NULL : binding->function ? binding->function->name : "";
}

/* Whether a part is state, which is saved and hashed. A transient member is not, and nor is a
 * binding that lingers in an event after its listener has gone. */
TRP_INLINE bool trp_part_is_state(const TrpWorld *world, TrpValuePart part) {
    return part.member ? !part.member->transient
                       : part.type->kind != TRP_TYPE_BINDING ||
                             trp_resolve_(world, *(const TrpHandle *)part.value);
}

/* Copies the bytes that are reflected and not transient. Follow it with trp_value_own. */
void trp_value_copy_kept(const TrpType *type, void *value, const void *source);

/* Calls `visit` for each non-null reference in a value, bindings' included. */
typedef void TrpRefVisitor(void *user, TrpHandle *ref, const TrpType *type);
void trp_value_visit_refs(const TrpType *type, void *value, TrpRefVisitor *visit, void *user);

/* As trp_value_equal, with `same`, if given, deciding whether two references agree. */
typedef bool TrpRefComparer(void *user, TrpHandle a, TrpHandle b);
bool trp_value_compare(const TrpType *type, const void *a, const void *b, TrpRefComparer *same,
                       void *user);

/* Changes `*value` only if the text is true, false, 1 or 0. */
bool trp_bool_read(const char *text, bool *value);

/* For bools, integers and enums. Unsigned 64-bit values pass through as their bits. */
int64_t trp_integer_load(const TrpType *type, const void *value);
void trp_integer_store(const TrpType *type, void *value, int64_t number);

TRP_INLINE bool trp_type_is_number(const TrpType *type) {
    return type->kind == TRP_TYPE_INT || type->kind == TRP_TYPE_UINT ||
           type->kind == TRP_TYPE_FLOAT;
}

/* For those. Storing fails unless the type can hold the number; floats round. */
double trp_number_load(const TrpType *type, const void *value);
bool trp_number_store(const TrpType *type, void *value, double number);
/* Stores a number of another type, likewise. Between integers it is exact. */
bool trp_number_convert(const TrpType *type, void *value, const TrpType *given, const void *number);

/* A reference to an object of that kind, as a `ref:` type holds it. 0 if it cannot. */
TrpHandle trp_ref_fit(const TrpType *type, TrpHandle handle, const TrpKind *kind);

/* Reads the text of a type that has one. The value changes only if that works. `what`
 * names the property in messages. */
TrpParsed trp_value_parse_to(const TrpLog *log, TrpRegistry *registry, TrpStore store,
                             const TrpType *type, const char *text, void *value, const char *what,
                             TrpLocation location);
/* The same, reporting to the registry's log. */
#define trp_value_parse(registry, ...) trp_value_parse_to(&(registry)->log, registry, __VA_ARGS__)

/* A property, or a member of a struct inside it. */
typedef struct TrpPath {
    const TrpProperty *property, *leaf;
    uint32_t offset;
} TrpPath;

/* Follows a name such as "stats.armor" from a class or, if `cls` is NULL, a struct. Reports a
 * failure as TRP_UNKNOWN_PROPERTY, with a suggestion. */
bool trp_path_find(const TrpRegistry *registry, const TrpClass *cls, const TrpType *layout,
                   const char *name, TrpPath *path, const TrpDiagnosticContext *context);
/* Notes at `location` if `name`, by which the path was found in `owner`, is a former one. */
void trp_path_note_renamed(const TrpLog *log, const char *owner, const char *name, TrpPath path,
                           TrpLocation location);
/* Runs the property's on_change, if it has one, for a live object. An inert world runs only those
 * of Object and Actor, which keep `enabled` and world transforms consistent. */
void trp_property_notify(TrpObject *object, const TrpProperty *property);
/* Call it before an assignment that trp_property_notify will follow. False, with an error, if that
 * must not be made. */
bool trp_property_prepare(TrpObject *object, const TrpProperty *property);
/* As trp_property_set and trp_set, but `on_change` runs only if `notify`. */
bool trp_property_assign(TrpObject *object, const TrpProperty *property, const void *value,
                         bool notify);
bool trp_set_value(TrpObject *object, TrpValue value, bool notify);

#endif
