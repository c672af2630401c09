#include "gameplay/roster.h"

typedef enum Key { BY_CLASS, BY_INTEREST, KEY_COUNT } Key;

typedef TRP_ARRAY(uint32_t) Positions;

typedef struct TrpRosterIndex {
    uint32_t covered; /* this many entries, from the first */
    TrpMap numbers;   /* from a key to its place in `groups`, plus one */
    TRP_ARRAY(Positions) groups;
} Index;

/* ---- Indexes ---- */

static uint64_t key_of(const TrpInterest *interest, Key key) {
    if (key == BY_CLASS) {
        return trp_pointer_key(interest->actor_class);
    }
    const void *parts[] = {interest->actor_class, interest->binding.function,
                           interest->component_class};
    return trp_hash((const void *)parts, sizeof parts, interest->binding.listener.handle);
}

static bool add_position(const TrpAllocator *allocator, Index *index, uint64_t key) {
    TrpMapEntry *entry = trp_map_add(allocator, &index->numbers, key);
    if (!entry || (!entry->number && !trp_list_add(allocator, &index->groups))) {
        return false;
    }
    entry->number = entry->number ? entry->number : index->groups.count;
    return trp_list_push(allocator, &index->groups.items[entry->number - 1], index->covered);
}

/* NULL unless it covers `position`. What there is no memory to cover is searched. */
static const Index *index_at(TrpWorld *world, TrpRoster *roster, Key key, uint32_t position) {
    const TrpAllocator *allocator = trp_world_allocator(world);
    if (roster->entries.count - position <= TRP_FEW_ENTRIES ||
        (!roster->indexes &&
         !(roster->indexes = trp_allocate(allocator, KEY_COUNT, sizeof(Index))))) {
        return NULL;
    }
    Index *index = &roster->indexes[key];
    while (roster->entries.count - index->covered > TRP_FEW_ENTRIES &&
           add_position(allocator, index, key_of(trp_roster_at(roster, index->covered), key))) {
        index->covered++;
    }
    return position < index->covered ? index : NULL;
}

/* The first position from `from` on that has the key, or else the first that is not covered. */
static uint32_t first_with(const Index *index, uint64_t key, uint32_t from) {
    const TrpMapEntry *entry = trp_map_find(&index->numbers, key);
    if (!entry || !entry->number) {
        return index->covered;
    }
    const Positions *group = &index->groups.items[entry->number - 1];
    uint32_t low = 0;
    for (uint32_t high = group->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (group->items[middle] < from) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < group->count ? group->items[low] : index->covered;
}

static void drop_indexes(TrpWorld *world, TrpRoster *roster) {
    if (!roster->indexes) {
        return;
    }
    for (Index *index = roster->indexes; index < roster->indexes + KEY_COUNT; index++) {
        TRP_EACH_ITEM (group, index->groups) {
            trp_list_free(trp_world_allocator(world), group);
        }
        trp_list_free(trp_world_allocator(world), &index->groups);
        trp_map_free(trp_world_allocator(world), &index->numbers);
    }
    trp_free(trp_world_allocator(world), roster->indexes, KEY_COUNT, sizeof(Index));
    roster->indexes = NULL;
}

/* ---- Searching ---- */

uint32_t trp_roster_skip(TrpWorld *world, TrpRoster *roster, const TrpKind *kind, uint32_t from) {
    const Index *index = index_at(world, roster, BY_CLASS, from);
    uint32_t first = index ? index->covered : from;
    for (uint32_t level = 0; index && level < kind->levels; level++) {
        uint32_t position = first_with(index, trp_pointer_key(kind->lineage[level]), from);
        first = position < first ? position : first;
    }
    return first;
}

void *trp_roster_find(TrpWorld *world, TrpRoster *roster, const TrpInterest *wanted,
                      uint32_t *position) {
    for (uint32_t at = *position; at < roster->entries.count; at++) {
        const Index *index = index_at(world, roster, BY_INTEREST, at);
        at = index ? first_with(index, key_of(wanted, BY_INTEREST), at) : at;
        TrpInterest *interest = trp_roster_at(roster, at);
        if (interest->actor_class == wanted->actor_class &&
            interest->binding.listener.handle == wanted->binding.listener.handle &&
            interest->binding.function == wanted->binding.function &&
            interest->component_class == wanted->component_class) {
            *position = at;
            return interest;
        }
        roster->waste += index && at < index->covered;
    }
    return NULL;
}

/* ---- Adding and removing ---- */

static void sweep(TrpWorld *world, TrpRoster *roster, TrpEntryRelease *release) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < roster->entries.count; i++) {
        void *entry = trp_roster_at(roster, i);
        if (!trp_has_lapsed(world, entry)) {
            memmove(trp_roster_at(roster, kept++), entry, roster->entry_size);
        } else if (release) {
            release(world, entry);
        }
    }
    if (kept < roster->entries.count) {
        drop_indexes(world, roster);
    }
    roster->entries.count = kept;
    roster->waste = 0;
}

/* A full roster is swept, and then left at most half full, so that sweeping stays rare. */
bool trp_roster_reserve(TrpWorld *world, TrpRoster *roster, size_t entry_size, bool is_in_use,
                        TrpEntryRelease *release) {
    if (roster->entries.count < roster->entries.capacity) {
        return true;
    }
    roster->entry_size = (uint32_t)entry_size;
    if (!is_in_use) {
        sweep(world, roster, release);
    }
    return trp_any_reserve(trp_world_allocator(world), &roster->entries,
                           (size_t)roster->entries.count * 2 + 1, entry_size);
}

void *trp_roster_append(TrpRoster *roster, const void *entry) {
    return memcpy(trp_roster_at(roster, roster->entries.count++), entry, roster->entry_size);
}

void trp_roster_cancel(TrpRoster *roster, TrpInterest *interest) {
    interest->binding.listener.handle = 0;
    interest->component_class = NULL;
    roster->waste++;
}

void trp_roster_tidy(TrpWorld *world, TrpRoster *roster, TrpEntryRelease *release) {
    if (roster->waste > roster->entries.count / 2) {
        sweep(world, roster, release);
    }
}

void trp_roster_free(TrpWorld *world, TrpRoster *roster, TrpEntryRelease *release) {
    for (uint32_t i = 0; release && i < roster->entries.count; i++) {
        release(world, trp_roster_at(roster, i));
    }
    drop_indexes(world, roster);
    trp_any_free(trp_world_allocator(world), &roster->entries, roster->entry_size);
}
