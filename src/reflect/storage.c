/* Changing the strings and arrays that an object owns. */
#include "reflect/class.h"
#include "reflect/value.h"

#include <string.h>

bool trp_owner_ran_out(const TrpObject *owner) {
    if (!owner->kind_->world) {
        owner->kind_->registry->declaration_failed = true;
    }
    return trp_out_of_memory(trp_log_of(owner));
}

bool trp_string_set_(TrpObject *owner, TrpString *string, const char *text) {
    return trp_class_of_(owner) && trp_check_own(owner->kind_->world, owner, "changing a string") &&
           (trp_string_assign(trp_store_of(owner), string, text, text ? strlen(text) : 0) ||
            trp_owner_ran_out(owner));
}

/* The type of the array at `wanted`, which lies somewhere in `count` values. */
static const TrpType *find_array(const TrpType *type, const char *values, size_t count,
                                 const TrpArray *wanted) {
    size_t distance = (uintptr_t)wanted - (uintptr_t)values;
    bool is_inline = distance < count * type->size;
    TRP_EACH_ITEM (slot, type->plan_->slots) {
        if (!trp_type_grows(slot->type)) {
            continue;
        }
        if (is_inline && distance % type->size == slot->offset) {
            return slot->type;
        }
        const TrpType *item = slot->type->item;
        for (size_t i = 0; !is_inline && item->plan_->has_storage && i < count; i++) {
            const TrpArray *inner = (const void *)(values + i * type->size + slot->offset);
            const TrpType *found = find_array(item, inner->items, inner->count, wanted);
            if (found) {
                return found;
            }
        }
    }
    return NULL;
}

static const TrpType *type_of_array(const TrpObject *owner, const TrpArray *array) {
    const TrpClass *cls = trp_class_of_(owner);
    if (!cls || !trp_check_own(owner->kind_->world, owner, "changing an array")) {
        return NULL;
    }
    const TrpType *type = find_array(&cls->layout, (const char *)owner, 1, array);
    if (!type) {
        (void)trp_error(trp_log_of(owner), TRP_BAD_CALL, TRP_NOWHERE,
                        "that array is not in a reflected property of this %s; list it in the "
                        "table with TRP_ARRAY_OF",
                        cls->name);
    }
    return type;
}

bool trp_array_resize_(TrpObject *owner, TrpArray *array, size_t count) {
    const TrpType *type = type_of_array(owner, array);
    return type &&
           (trp_value_resize(trp_store_of(owner), type, array, count) || trp_owner_ran_out(owner));
}

bool trp_array_remove_(TrpObject *owner, TrpArray *array, size_t index) {
    const TrpType *type = type_of_array(owner, array);
    if (!type) {
        return false;
    }
    if (index >= array->count) {
        return trp_error(trp_log_of(owner), TRP_BAD_CALL, TRP_NOWHERE,
                         "cannot remove item %zu of an array of %u", index, array->count);
    }
    size_t size = type->item->size;
    trp_value_release(owner->kind_->allocator, type->item, (char *)array->items + index * size);
    trp_any_remove(array, index, 1, size);
    return true;
}

bool trp_array_push_(TrpObject *owner, TrpArray *array, const void *item) {
    const TrpType *type = type_of_array(owner, array);
    if (!type) {
        return false;
    }
    TrpStore store = trp_store_of(owner);
    size_t size = type->item->size;
    if (!trp_any_reserve(store.allocator, array, array->count + (size_t)1, size)) {
        return trp_owner_ran_out(owner);
    }
    void *added = memcpy((char *)array->items + array->count * size, item, size);
    if (!trp_value_own(store, type->item, added, TRP_COPY_ALL)) {
        trp_value_release(store.allocator, type->item, added);
        return trp_owner_ran_out(owner);
    }
    array->count++;
    return true;
}
