/* A map's hash table, by linear hashing. There are as many buckets as entries, so each entry holds
 * the head of one. A new entry brings a new bucket, which takes over part of one older chain, and
 * erasing an entry joins the two again. So no change costs more than a chain or two. */
#include "reflect/entries.h"

#include "reflect/value.h"

#include <string.h>
#include <troupe/map.h>

typedef TrpEntryLinks_ Links;

typedef enum KeyForm { BYTES, STRING, REFERENCE } KeyForm;
enum { FORM_SHIFT = 30 };

typedef struct Table {
    char *entries;
    uint32_t count;
    KeyForm form;
    size_t entry_size, key_offset, key_size;
} Table;

static Table table_of(const TrpType *type, const TrpArray *map) {
    const TrpProperty *key = trp_key_member(type);
    KeyForm form = key->type->kind == TRP_TYPE_STRING ? STRING
                   : key->type->kind == TRP_TYPE_REF  ? REFERENCE
                                                      : BYTES;
    return (Table){map->items, map->count, form, type->item->size, key->offset, key->type->size};
}

static Links *links_at(const Table *table, uint32_t index) {
    return (Links *)(void *)(table->entries + index * table->entry_size);
}

static const void *key_in(const Table *table, const Links *entry) {
    return (const char *)entry + table->key_offset;
}

/* ---- Keys ---- */

/* Of any key but a string. */
static uint64_t bits_of(const Table *table, const void *key) {
    uint64_t bits = 0;
    if (table->key_size == sizeof(uint32_t)) {
        return *(const uint32_t *)key;
    }
    memcpy(&bits, key, table->key_size);
    return table->form == REFERENCE ? bits & ~TRP_UNFIT_ : bits;
}

static uint32_t hash_of(const Table *table, const void *key) {
    const TrpString *string = key;
    uint64_t hash = table->form == STRING ? trp_hash(trp_text(*string), string->length, 0)
                                          : trp_hash_word(1, bits_of(table, key));
    return (uint32_t)table->form << FORM_SHIFT | ((uint32_t)hash & ((1u << FORM_SHIFT) - 1));
}

static bool same_key(const Table *table, const void *a, const void *b) {
    if (table->form != STRING) {
        return bits_of(table, a) == bits_of(table, b);
    }
    const TrpString *left = a, *right = b;
    return left->length == right->length &&
           memcmp(trp_text(*left), trp_text(*right), left->length) == 0;
}

/* Null references are in no chain, since there may be any number of them. */
static bool is_void(const TrpWorld *world, const Table *table, const void *key) {
    TrpHandle handle = table->form == REFERENCE ? bits_of(table, key) : 0;
    return table->form == REFERENCE && (!handle || (world && !trp_resolve_(world, handle)));
}

bool trp_key_is_void(const TrpWorld *world, const TrpType *type, const void *key) {
    Table table = table_of(type, &(TrpArray){0});
    return is_void(world, &table, key);
}

/* ---- Chains ---- */

/* Ones in every bit up to the highest that is set. */
static uint32_t mask_over(uint32_t number) {
    number |= number >> 1;
    number |= number >> 2;
    number |= number >> 4;
    number |= number >> 8;
    return number | number >> 16;
}

static uint32_t *chain_of(const Table *table, uint32_t hash) {
    uint32_t mask = mask_over(table->count - 1), bucket = hash & mask;
    return &links_at(table, bucket < table->count ? bucket : bucket & mask >> 1)->first;
}

static void chain_in(const Table *table, uint32_t index) {
    Links *entry = links_at(table, index);
    if (!is_void(NULL, table, key_in(table, entry))) {
        uint32_t *first = chain_of(table, entry->hash);
        entry->next = *first;
        *first = index + 1;
    }
}

static void chain_out(const Table *table, uint32_t index) {
    const Links *entry = links_at(table, index);
    if (!is_void(NULL, table, key_in(table, entry))) {
        uint32_t *link = chain_of(table, entry->hash);
        while (*link && *link != index + 1) {
            link = &links_at(table, *link - 1)->next;
        }
        *link = *link ? entry->next : 0;
    }
}

/* Deals a bucket's entries out again, after the number of buckets has changed. */
static void spread(const Table *table, uint32_t bucket) {
    uint32_t number = links_at(table, bucket)->first;
    links_at(table, bucket)->first = 0;
    for (uint32_t next; number; number = next) {
        next = links_at(table, number - 1)->next;
        chain_in(table, number - 1);
    }
}

static Links *find(const Table *table, const void *key, uint32_t hash) {
    for (uint32_t number = table->count ? *chain_of(table, hash) : 0; number;) {
        Links *entry = links_at(table, number - 1);
        if (entry->hash == hash && same_key(table, key_in(table, entry), key)) {
            return entry;
        }
        number = entry->next;
    }
    return NULL;
}

static Links *find_living(const TrpWorld *world, const Table *table, const void *key) {
    return is_void(world, table, key) ? NULL : find(table, key, hash_of(table, key));
}

/* Takes in the entry just past the last. */
static void grow(Table *table, uint32_t hash) {
    uint32_t index = table->count++;
    *links_at(table, index) = (Links){.hash = hash};
    if (index) {
        spread(table, index & mask_over(index) >> 1);
    }
    chain_in(table, index);
}

/* ---- Whole maps ---- */

void *trp_entries_find(const TrpWorld *world, const TrpType *type, const TrpArray *map,
                       const void *key) {
    Table table = table_of(type, map);
    return find_living(world, &table, key);
}

void *trp_map_get_(const TrpWorld *world, const TrpArray *map, const void *key, size_t entry_size,
                   size_t key_offset, size_t key_size, size_t value_offset) {
    if (!map->count) {
        return NULL;
    }
    KeyForm form = (KeyForm)(((const Links *)map->items)->hash >> FORM_SHIFT);
    Table table = {map->items, map->count, form, entry_size, key_offset, key_size};
    char *entry = (char *)find_living(world, &table, key);
    return entry ? entry + value_offset : NULL;
}

bool trp_entries_admit(const TrpType *type, TrpArray *map) {
    Table table = table_of(type, map);
    const void *key = key_in(&table, links_at(&table, table.count));
    uint32_t hash = hash_of(&table, key);
    if (find(&table, key, hash)) {
        return false;
    }
    grow(&table, hash);
    map->count++;
    return true;
}

void trp_entries_index(const TrpType *type, TrpArray *map) {
    Table table = table_of(type, map);
    for (table.count = 0; table.count < map->count;) {
        grow(&table, hash_of(&table, key_in(&table, links_at(&table, table.count))));
    }
}

bool trp_entries_lack_index(const TrpArray *map) {
    return map->count && !((const Links *)map->items)->hash;
}

bool trp_entries_tidy(const TrpAllocator *allocator, const TrpType *type, TrpArray *map) {
    Table table = table_of(type, map);
    map->count = 0;
    for (uint32_t i = 0; i < table.count; i++) {
        void *entry = memmove(links_at(&table, map->count), links_at(&table, i), table.entry_size);
        if (!trp_entries_admit(type, map)) {
            trp_value_release(allocator, type->item, entry);
        }
    }
    return true;
}

/* If the entries must move, the old ones stay until the new one has been copied from them. */
static bool add_entry(TrpStore store, const TrpType *type, TrpArray *map, const void *key,
                      const void *value) {
    const TrpProperty *keys = trp_key_member(type), *values = trp_value_member(type);
    size_t size = type->item->size;
    bool moves = !map->items || map->count >= map->capacity;
    TrpArray room = moves ? (TrpArray){0} : *map;
    if (moves) {
        (void)trp_any_reserve(store.allocator, &room, 2 * (size_t)map->count + 1, size);
    }
    if (!room.items) {
        return false;
    }
    char *entry = memset((char *)room.items + map->count * size, 0, size);
    memcpy(entry + keys->offset, key, keys->type->size);
    memcpy(entry + values->offset, value, values->type->size);
    bool done = trp_value_own(store, type->item, entry, TRP_COPY_ALL);
    if (!done) {
        trp_value_release(store.allocator, type->item, entry);
    } else if (moves && map->items) {
        room.count = map->count;
        memcpy(room.items, map->items, map->count * size);
    }
    if (moves) {
        trp_any_free(store.allocator, done ? map : &room, size);
        *map = done ? room : *map;
    }
    return done && trp_entries_admit(type, map);
}

void *trp_entries_put(TrpStore store, const TrpType *type, TrpArray *map, const void *key,
                      const void *value) {
    const TrpProperty *values = trp_value_member(type);
    char *entry = trp_entries_find(NULL, type, map, key);
    if (entry) {
        return trp_value_assign(store, values->type, entry + values->offset, value) ? entry : NULL;
    }
    return add_entry(store, type, map, key, value) ? trp_value_part(type, map, map->count - 1).value
                                                   : NULL;
}

static void erase_at(const TrpAllocator *allocator, const TrpType *type, TrpArray *map,
                     uint32_t index) {
    Table table = table_of(type, map);
    uint32_t last = table.count - 1;
    Links *entry = links_at(&table, index);
    chain_out(&table, index);
    trp_value_release(allocator, type->item, entry);
    if (index != last) {
        chain_out(&table, last);
        uint32_t first = entry->first;
        memcpy(entry, links_at(&table, last), table.entry_size);
        entry->first = first;
        chain_in(&table, index);
    }
    map->count = table.count = last;
    spread(&table, last);
}

bool trp_entries_erase(const TrpWorld *world, const TrpAllocator *allocator, const TrpType *type,
                       TrpArray *map, const void *key) {
    Table table = table_of(type, map);
    if (is_void(world, &table, key)) {
        for (uint32_t i = table.count; i--;) {
            if (is_void(world, &table, key_in(&table, links_at(&table, i)))) {
                erase_at(allocator, type, map, i);
            }
        }
        return map->count != table.count;
    }
    const char *entry = (const char *)find(&table, key, hash_of(&table, key));
    if (entry) {
        erase_at(allocator, type, map,
                 (uint32_t)((size_t)(entry - table.entries) / table.entry_size));
    }
    return entry != NULL;
}
