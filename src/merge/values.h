/* Merging inside a property's value: an array by item, and a struct by member. */
#ifndef TRP_MERGE_VALUES_H
#define TRP_MERGE_VALUES_H

#include "base/map.h"
#include "merge/sequence.h"
#include "xml/tree.h"

/* A child of a value, with the remarks that follow it. */
typedef struct Entry {
    const TrpElement *element;
    uint64_t hash, remarks_hash; /* the second is 0 without remarks */
} Entry;

TRP_INLINE uint64_t entry_key(const Entry *entry) {
    return entry->remarks_hash ? trp_hash(&entry->hash, sizeof entry->hash, entry->remarks_hash)
                               : entry->hash;
}

/* What stands at one place of the merged value. If both sides have an entry and there is a base,
 * the three are merged. Otherwise each view shows its side's entry, or nothing. */
typedef struct Choice {
    const Entry *in[VERSIONS];
} Choice;

/* The children of one value. */
typedef struct Value {
    TrpArena arena;
    TrpAllocator allocator; /* takes from `arena` */
    const Entry *entries[VERSIONS];
    Sequence keys[VERSIONS]; /* of a struct's members, by name; of anything else, by content */
    bool is_struct;
    bool is_set; /* tags or bindings, where nothing is there twice */
    TRP_ARRAY(Choice) choices;
    bool is_tangled; /* the sides' changes cannot be told apart, so `choices` is of no use */
} Value;

/* Fills `choices`, or sets `is_tangled`. False when memory runs out. */
bool trp_merge_entries(Value *value);

#endif
