/* The entries of a value whose type is a map. (A TrpMap is another thing: the library's own table.)
 *
 * An entry is a struct with the members `key` and `value`, so files, saves, clones and the hash
 * take a map for an array of structs. Whoever changes keys or moves entries by other means than
 * these calls must then call trp_entries_index; trp_items_end and trp_value_visit_refs do. */
#ifndef TRP_REFLECT_ENTRIES_H
#define TRP_REFLECT_ENTRIES_H

#include "reflect/type_table.h"

extern const TrpTypeOps trp_entry_ops;

TRP_INLINE bool trp_type_is_entry(const TrpType *type) {
    return type->ops_ == &trp_entry_ops;
}

/* `type` is the map's, here and below. */
TRP_INLINE const TrpProperty *trp_key_member(const TrpType *type) {
    return type->item->members[0];
}

TRP_INLINE const TrpProperty *trp_value_member(const TrpType *type) {
    return type->item->members[1];
}

/* Whether it is a reference that is null or whose object is gone. No such key is ever found, since
 * a save could not tell them apart. `world` is NULL for an image, whose references are all good. */
bool trp_key_is_void(const TrpWorld *world, const TrpType *type, const void *key);
/* The key's entry, or NULL. */
void *trp_entries_find(const TrpWorld *world, const TrpType *type, const TrpArray *map,
                       const void *key);
/* Copies both deeply, and either may be part of the map. Gives the entry; or NULL, with no report
 * and no change, if memory runs out. */
void *trp_entries_put(TrpStore store, const TrpType *type, TrpArray *map, const void *key,
                      const void *value);
/* Says whether it erased any. A void key erases all that are void. */
bool trp_entries_erase(const TrpWorld *world, const TrpAllocator *allocator, const TrpType *type,
                       TrpArray *map, const void *key);

/* Takes in the entry that lies just past the map's last. False, and nothing changes, if its key is
 * there already. */
bool trp_entries_admit(const TrpType *type, TrpArray *map);
/* Makes the hash table afresh. */
void trp_entries_index(const TrpType *type, TrpArray *map);
/* Whether it may be one that a game wrote out as a plain array, with its links zeroed. */
bool trp_entries_lack_index(const TrpArray *map);
/* Makes the hash table afresh, and of the entries that have one key it keeps only the first. */
bool trp_entries_tidy(const TrpAllocator *allocator, const TrpType *type, TrpArray *map);

/* Whether a value of the type is a name, which a patch may take away. */
TRP_INLINE bool trp_type_is_name(const TrpType *type) {
    return type->kind == TRP_TYPE_ENUM || type->kind == TRP_TYPE_TAG ||
           type->kind == TRP_TYPE_CLASS;
}

/* Whether it is an array that leaves out the names that are not known. */
TRP_INLINE bool trp_hides_unknown_items(const TrpType *type) {
    return type->kind == TRP_TYPE_ARRAY && trp_type_is_name(type->item);
}

#endif
