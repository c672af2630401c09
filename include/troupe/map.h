/* Maps: values that are found by a key, in constant time.
 *
 *     TRP_MAP(Prices, TrpString, int);             in a header
 *     TRP_DEFINE_MAP(Prices, TrpString, int);      in one C file
 *     TRP_PROPERTY_OF(Shop, prices, Prices)        in a table
 *
 * A key is a bool, an integer, a string, an enum, a tag, a class or a reference. A map is an array
 * of entries, so `count` and TRP_EACH_ITEM work on it. Assign an entry's value as you would an
 * item, but never its key. New entries go last, and the last takes the place of one that is erased.
 * So the order is the same in every run, and after a save. */
#ifndef TROUPE_MAP_H
#define TROUPE_MAP_H

#include <troupe/define.h>

#include <stddef.h>

TRP_QUIET_MACROS_
TRP_BEGIN_C

/* Declares the map type T and its entry, T##Entry. `Key` and `Value` are one-word type names. */
#define TRP_MAP(T, Key, Value) \
    typedef struct T##Entry { \
        TrpEntryLinks_ links_; \
        Key key; \
        Value value; \
    } T##Entry; \
    typedef TRP_ARRAY(T##Entry) T; \
    TRP_TYPE(T)

#define TRP_DEFINE_MAP(T, Key, Value) \
    static void T##_describe_(TrpDeclaring *declaring_) { \
        (void)(TRP_CHECK_TYPE_(Key) + TRP_CHECK_TYPE_(Value)); \
        (void)TRP_SAME_TYPE_(((T *)0)->items->key, Key, #T "'s key"); \
        (void)TRP_SAME_TYPE_(((T *)0)->items->value, Value, #T "'s value"); \
        trp_declare_map_(declaring_, &trp_info_##Key, &trp_info_##Value); \
    } \
    TRP_VALUE_INFO_(T, TRP_TYPE_MAP, T##_describe_)

/* Each of these takes a pointer to a map. A string key is a TrpString, such as TRP_STRING("gold").
 * A reference that is null, or whose object is gone, is never found. */

/* A pointer to the key's value, or NULL. It lasts until an entry is put or erased. `context` is the
 * map's owner or its world. */
#define trp_map_get(context, map, key) \
    ((TRP_TYPE_OF_((map)->items->value) *)trp_map_get_(trp_world(context), &(map)->any, \
                                                       TRP_KEY_OF_(map, key), TRP_SHAPE_OF_(map)))
/* Gives the key a deep copy of the value, which may be an initialiser. False, with an error, if it
 * changed nothing. The map must be in a reflected property of `owner`, as an array must. */
#define trp_map_put(owner, map, key, ...) \
    trp_map_put_(TRP_OWNER_(owner), &TRP_ADDRESS_(map, "map")->any, TRP_KEY_OF_(map, key), \
                 TRP_TEMPORARY_(TRP_TYPE_OF_((map)->items->value), __VA_ARGS__))
/* Says whether the key was there. A null reference erases every entry whose key's object is gone.
 * To erase them all, call trp_array_resize with 0. */
#define trp_map_erase(owner, map, key) \
    trp_map_erase_(TRP_OWNER_(owner), &TRP_ADDRESS_(map, "map")->any, TRP_KEY_OF_(map, key))

/* ==== What the macros above are made of ==== */

/* The hash table lies in the entries themselves, so whatever copies them copies it too. */
typedef struct TrpEntryLinks_ {
    uint32_t first; /* of the chain that has this entry's index as its bucket; plus one, or 0 */
    uint32_t next;  /* in the chain that this entry is in; likewise */
    uint32_t hash;  /* of the key, whose form is in the top two bits */
} TrpEntryLinks_;

#define TRP_KEY_OF_(map, given) TRP_TEMPORARY_(TRP_TYPE_OF_((map)->items->key), given)
#define TRP_SHAPE_OF_(map) \
    sizeof *(map)->items, offsetof(TRP_TYPE_OF_(*(map)->items), key), sizeof(map)->items->key, \
        offsetof(TRP_TYPE_OF_(*(map)->items), value)

TRP_API void trp_declare_map_(TrpDeclaring *declaring, const TrpInfo *key, const TrpInfo *value);
TRP_API void *trp_map_get_(const TrpWorld *world, const TrpArray *map, const void *key,
                           size_t entry_size, size_t key_offset, size_t key_size,
                           size_t value_offset);
TRP_API bool trp_map_put_(TrpObject *owner, TrpArray *map, const void *key, const void *value);
TRP_API bool trp_map_erase_(TrpObject *owner, TrpArray *map, const void *key);

TRP_END_C

#endif
