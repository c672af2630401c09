#include "gameplay/roster.h"

/* ---- Searching ---- */

static uint64_t class_key(const void *entry) {
    return trp_pointer_key(((const TrpInterest *)entry)->actor_class);
}

static uint64_t interest_key(const void *entry) {
    const TrpInterest *interest = entry;
    const void *parts[] = {interest->actor_class, interest->binding.function,
                           interest->component_class};
    return trp_hash((const void *)parts, sizeof parts, interest->binding.listener.handle);
}

static void drop_indexes(TrpWorld *world, TrpRoster *roster) {
    trp_list_index_free(trp_world_allocator(world), &roster->by_class);
    trp_list_index_free(trp_world_allocator(world), &roster->by_interest);
}

uint32_t trp_roster_skip(TrpWorld *world, TrpRoster *roster, const TrpKind *kind, uint32_t from) {
    trp_list_index_update(trp_world_allocator(world), &roster->by_class, &roster->entries,
                          roster->entry_size, class_key);
    uint32_t first = roster->entries.count;
    for (uint32_t level = 0; level < kind->levels; level++) {
        uint32_t position =
            trp_list_index_next(roster->by_class, trp_pointer_key(kind->lineage[level]), from);
        first = position < first ? position : first;
    }
    return first;
}

void *trp_roster_find(TrpWorld *world, TrpRoster *roster, const TrpInterest *wanted,
                      uint32_t *position) {
    trp_list_index_update(trp_world_allocator(world), &roster->by_interest, &roster->entries,
                          roster->entry_size, interest_key);
    TRP_EACH_CANDIDATE (at, roster->by_interest, interest_key(wanted), *position,
                        roster->entries.count) {
        TrpInterest *interest = trp_roster_at(roster, at);
        if (interest->actor_class == wanted->actor_class &&
            interest->binding.listener.handle == wanted->binding.listener.handle &&
            interest->binding.function == wanted->binding.function &&
            interest->component_class == wanted->component_class) {
            *position = at;
            return interest;
        }
        roster->waste += roster->by_interest != NULL;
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
