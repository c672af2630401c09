/* Reading and changing properties, and the strings, arrays and maps in them. */
#include "flat/arguments.h"
#include "reflect/value.h"

/* ---- Whole values ---- */

bool trp_flat_set(TrpWorld *world, TrpHandle object, const char *name, const TrpType *type,
                  const void *value) {
    TrpObject *found = OBJECT(object);
    const TrpInfo *info =
        found && IS_VALUE(type, value) ? trp_info_of_type(trp_registry(world), type) : NULL;
    return info && trp_set_(found, (TrpValue){name, info, value});
}

void trp_flat_read(TrpWorld *world, TrpHandle object, const char *name, const TrpType *type,
                   void *value) {
    if (!GIVEN(type) || !GIVEN(value)) {
        return;
    }
    memset(value, 0, type->size);
    const TrpObject *found = READABLE(object);
    const TrpInfo *info = found ? trp_info_of_type(trp_registry(world), type) : NULL;
    if (info) {
        memmove(value, trp_read_(found, name, info, value), type->size);
    }
}

void *trp_flat_property_at(TrpWorld *world, TrpHandle object, const TrpProperty *property) {
    TrpObject *found = GIVEN(property) ? READABLE(object) : NULL;
    void *field = trp_property_at_(found, property);
    if (found && !field) {
        (void)trp_error(trp_log_of(found), TRP_UNKNOWN_PROPERTY, TRP_NOWHERE,
                        "%s: %s has no property '%s'", __func__, found->kind_->cls->name,
                        property->name);
    }
    return field;
}

bool trp_flat_property_set(TrpWorld *world, TrpHandle object, const TrpProperty *property,
                           const void *value) {
    TrpObject *found = OBJECT(object);
    return found && GIVEN(property) && IS_VALUE(property->type, value) &&
           trp_property_set_(found, property, value);
}

/* ---- Strings, arrays and maps ---- */

/* A world stands as the owner of its systems' state. */
#define OR_WORLD(owner, object) ((owner) ? (object) : GIVEN(world) ? (TrpObject *)world : NULL)
#define OWNER(owner) OR_WORLD(owner, OBJECT(owner))

/* The type of an array or a map that `owner` holds. NULL, with an error unless `owner` is NULL. */
static const TrpType *held_type(const TrpObject *owner, const TrpArray *array, bool is_map,
                                const char *call) {
    const TrpType *type = owner ? trp_storage_type(owner, array) : NULL;
    if (type && trp_type_grows(type) && (type->kind == TRP_TYPE_MAP) == is_map) {
        return type;
    }
    if (owner) {
        (void)trp_error(trp_log_of(owner), TRP_BAD_CALL, TRP_NOWHERE,
                        "%s: that is not %s in a property of `owner`", call,
                        is_map ? "a map" : "an array");
    }
    return NULL;
}

bool trp_flat_string_set(TrpWorld *world, TrpHandle owner, TrpString *string, const char *text) {
    return trp_string_set_(OWNER(owner), string, text);
}

bool trp_flat_array_resize(TrpWorld *world, TrpHandle owner, TrpArray *array, size_t count) {
    return trp_array_resize_(OWNER(owner), array, count);
}

bool trp_flat_array_remove(TrpWorld *world, TrpHandle owner, TrpArray *array, size_t index) {
    return trp_array_remove_(OWNER(owner), array, index);
}

bool trp_flat_array_push(TrpWorld *world, TrpHandle owner, TrpArray *array, const void *item) {
    TrpObject *found = OWNER(owner);
    const TrpType *type = held_type(found, array, false, __func__);
    if (!type || !IS_VALUE(type->item, item)) {
        return false;
    }
    /* The item may be one of the array's own, which move as it grows. */
    const TrpAllocator *allocator = found->kind_->allocator;
    size_t size = type->item->size;
    void *copy = trp_allocate(allocator, 1, size);
    if (!copy) {
        return trp_out_of_memory(trp_log_of(found));
    }
    bool done = trp_array_push_(found, array, memcpy(copy, item, size));
    trp_free(allocator, copy, 1, size);
    return done;
}

void *trp_flat_map_get(TrpWorld *world, TrpHandle owner, const TrpArray *map, const void *key) {
    const TrpType *type = held_type(OR_WORLD(owner, READABLE(owner)), map, true, __func__);
    const TrpProperty *const *members = type ? type->item->members : NULL;
    return members && GIVEN(key)
               ? trp_map_get_(world, map, key, type->item->size, members[0]->offset,
                              members[0]->type->size, members[1]->offset)
               : NULL;
}

bool trp_flat_map_put(TrpWorld *world, TrpHandle owner, TrpArray *map, const void *key,
                      const void *value) {
    TrpObject *found = OWNER(owner);
    const TrpType *type = held_type(found, map, true, __func__);
    return type && IS_VALUE(type->item->members[0]->type, key) &&
           IS_VALUE(type->item->members[1]->type, value) && trp_map_put_(found, map, key, value);
}

bool trp_flat_map_erase(TrpWorld *world, TrpHandle owner, TrpArray *map, const void *key) {
    return GIVEN(key) && trp_map_erase_(OWNER(owner), map, key);
}
