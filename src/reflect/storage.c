/* Changing the strings, arrays and maps that an object owns. */
#include "reflect/class.h"
#include "reflect/entries.h"
#include "reflect/value.h"

#include <string.h>
#include <troupe/map.h>

bool trp_owner_ran_out(const TrpObject *owner) {
    if (!owner->kind_->world) {
        owner->kind_->registry->declaration_failed = true;
    }
    return trp_out_of_memory(trp_log_of(owner));
}

/* Looking for the string or the growing array at an address, among an object's properties. */
typedef struct Search {
    const void *wanted;
    uint32_t hint;
} Search;

static const TrpSlot *slot_at(const TrpType *type, size_t offset) {
    TRP_EACH_ITEM (slot, type->plan_->slots) {
        if (slot->offset == offset) {
            return slot;
        }
    }
    return NULL;
}

/* Looks in `values` themselves or, for a `depth` above 0, that many growing arrays further in.
 * Items are tried outward from the last one that held a find, so a loop over them stays linear. */
static const TrpSlot *find_slot(Search *search, const TrpType *type, TrpArray values,
                                uint32_t depth) {
    if (!depth) {
        size_t distance = (uintptr_t)search->wanted - (uintptr_t)values.items;
        return distance < (size_t)values.count * type->size ? slot_at(type, distance % type->size)
                                                            : NULL;
    }
    size_t count = type->plan_->nesting >= depth ? values.count : 0, start = search->hint;
    for (size_t turn = 0; turn < count; turn++) {
        size_t index = (start + (turn % 2 ? turn / 2 + 1 : count - turn / 2)) % count;
        const char *value = (const char *)values.items + index * type->size;
        TRP_EACH_ITEM (slot, type->plan_->slots) {
            const TrpSlot *found =
                trp_type_grows(slot->type) && slot->type->item->plan_->has_storage
                    ? find_slot(search, slot->type->item,
                                *(const TrpArray *)(const void *)(value + slot->offset), depth - 1)
                    : NULL;
            if (found) {
                search->hint = count > 1 ? (uint32_t)index : search->hint;
                return found;
            }
        }
    }
    return NULL;
}

static const TrpSlot *find_in(Search *search, const TrpType *layout, void *value) {
    const TrpSlot *slot = NULL;
    for (uint32_t depth = 0; layout && !slot && depth <= layout->plan_->nesting; depth++) {
        slot = find_slot(search, layout, (TrpArray){value, 1, 0}, depth);
    }
    return slot;
}

/* A world starts with a kind, as an object does, and owns its systems' state. */
static bool is_world(const TrpObject *owner) {
    return owner && (const void *)owner == owner->kind_->world;
}

static const char *name_of(const TrpObject *owner) {
    return is_world(owner) ? "world's systems" : owner->kind_->cls->name;
}

const TrpType *trp_storage_type(const TrpObject *owner, const void *address) {
    TrpWorldHead *world = (TrpWorldHead *)(void *)owner->kind_->world;
    Search search = {address, world ? world->search_hint : 0};
    const TrpSlot *slot =
        is_world(owner) ? NULL : find_in(&search, &owner->kind_->cls->layout, (void *)owner);
    for (const TrpRunningSystem *each = world && is_world(owner) ? world->systems : NULL;
         each && !slot; each = each->next) {
        slot = find_in(&search, each->state_type, each->state);
    }
    if (world && !world->guard) {
        world->search_hint = search.hint;
    }
    return slot ? slot->type : NULL;
}

static bool may_change(const TrpObject *owner, const char *call) {
    return is_world(owner) ? trp_check_serial(owner->kind_->world, call)
                           : trp_class_of_(owner) && trp_check_writable(owner) &&
                                 trp_check_own(owner->kind_->world, owner, call);
}

bool trp_string_set_(TrpObject *owner, TrpString *string, const char *text) {
    if (!may_change(owner, "changing a string")) {
        return false;
    }
    const TrpType *type = trp_storage_type(owner, string);
    if (!type || type->kind != TRP_TYPE_STRING) {
        return trp_error(trp_log_of(owner), TRP_BAD_CALL, TRP_NOWHERE,
                         "that string is not in a reflected property of this %s; list it in the "
                         "table with TRP_PROPERTY, as .transient if it is not to be saved",
                         name_of(owner));
    }
    return trp_string_assign(trp_store_of(owner), string, text, text ? strlen(text) : 0) ||
           trp_owner_ran_out(owner);
}

static const TrpType *type_of_array(const TrpObject *owner, const TrpArray *array,
                                    bool may_be_map) {
    if (!may_change(owner, "changing an array")) {
        return NULL;
    }
    const TrpType *type = trp_storage_type(owner, array);
    if (!type || !trp_type_grows(type)) {
        (void)trp_error(trp_log_of(owner), TRP_BAD_CALL, TRP_NOWHERE,
                        "that array is not in a reflected property of this %s; list it in the "
                        "table with TRP_ARRAY_OF",
                        name_of(owner));
        return NULL;
    }
    if (type->kind == TRP_TYPE_MAP && !may_be_map) {
        (void)trp_error(trp_log_of(owner), TRP_BAD_CALL, TRP_NOWHERE,
                        "that is a map; change it with trp_map_put and trp_map_erase");
        return NULL;
    }
    return type;
}

bool trp_array_resize_(TrpObject *owner, TrpArray *array, size_t count) {
    const TrpType *type = type_of_array(owner, array, count == 0);
    if (!type) {
        return false;
    }
    TrpStore store = trp_store_of(owner);
    uint32_t index = array->count;
    bool done = trp_value_resize(store, type, array, count);
    for (; done && type->item->plan_->is_defined && index < count; index++) {
        done = trp_value_start_in(store, type->item, trp_value_part(type, array, index).value);
    }
    return done || trp_owner_ran_out(owner);
}

bool trp_array_remove_(TrpObject *owner, TrpArray *array, size_t index) {
    const TrpType *type = type_of_array(owner, array, false);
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
    const TrpType *type = type_of_array(owner, array, false);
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

static const TrpType *type_of_map(const TrpObject *owner, const TrpArray *map) {
    if (!may_change(owner, "changing a map")) {
        return NULL;
    }
    const TrpType *type = trp_storage_type(owner, map);
    if (!type || type->kind != TRP_TYPE_MAP) {
        (void)trp_error(trp_log_of(owner), TRP_BAD_CALL, TRP_NOWHERE,
                        "that map is not in a reflected property of this %s; list it in the "
                        "table with TRP_PROPERTY_OF",
                        name_of(owner));
        return NULL;
    }
    return type;
}

bool trp_map_put_(TrpObject *owner, TrpArray *map, const void *key, const void *value) {
    const TrpType *type = type_of_map(owner, map);
    if (type && trp_key_is_void(owner->kind_->world, type, key)) {
        return trp_error(trp_log_of(owner), TRP_BAD_CALL, TRP_NOWHERE,
                         "a map's key cannot be null, or an object that was destroyed");
    }
    return type && (trp_entries_put(trp_store_of(owner), type, map, key, value) ||
                    trp_owner_ran_out(owner));
}

bool trp_map_erase_(TrpObject *owner, TrpArray *map, const void *key) {
    const TrpType *type = type_of_map(owner, map);
    return type && trp_entries_erase(owner->kind_->world, owner->kind_->allocator, type, map, key);
}
