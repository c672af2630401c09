/* Listeners, extension handlers or component requests, in the order in which they were added. A
 * long roster gets indexes, so that an actor meets only the entries for its own classes. */
#ifndef TRP_GAMEPLAY_ROSTER_H
#define TRP_GAMEPLAY_ROSTER_H

#include "base/list_index.h"
#include "world/world.h"

/* What an entry starts with. It has a binding or a component class; with neither, or once its
 * listener has ended, it has lapsed. */
typedef struct TrpInterest {
    const TrpClass *actor_class; /* NULL in the roster of one actor */
    TrpBinding binding;
    const TrpClass *component_class;
} TrpInterest;

/* Zeroed, it is empty. Entries keep their positions until it is swept. */
typedef struct TrpRoster {
    TrpArray entries;
    uint32_t entry_size;
    uint32_t waste; /* how often a lapsed entry was made or met since the last sweep */
    TrpListIndex *by_class, *by_interest;
} TrpRoster;

/* Frees what an entry owns. */
typedef void TrpEntryRelease(TrpWorld *world, void *entry);

/* Entries move when room is made. */
TRP_INLINE void *trp_roster_at(const TrpRoster *roster, uint32_t position) {
    return (char *)roster->entries.items + (size_t)position * roster->entry_size;
}

TRP_INLINE bool trp_has_lapsed(const TrpWorld *world, const TrpInterest *interest) {
    return !interest->component_class && !trp_resolve_(world, interest->binding.listener.handle);
}

/* The first position from `from` on whose entry may cover actors of that kind. */
uint32_t trp_roster_skip(TrpWorld *world, TrpRoster *roster, const TrpKind *kind, uint32_t from);

/* The first entry from `*position` on that covers actors of that kind, or of any if that is NULL,
 * and has not lapsed; or NULL. Sets `*position` to its own. */
TRP_INLINE void *trp_roster_next(TrpWorld *world, TrpRoster *roster, const TrpKind *kind,
                                 uint32_t *position) {
    for (uint32_t at = *position; at < roster->entries.count; at++) {
        TrpInterest *interest = trp_roster_at(roster, at);
        if (trp_has_lapsed(world, interest)) {
            roster->waste++;
        } else if (!kind || trp_kind_is_a(kind, interest->actor_class)) {
            *position = at;
            return interest;
        }
        if (kind && TRP_UNLIKELY(roster->entries.count - at > TRP_SHORT_LIST)) {
            at = trp_roster_skip(world, roster, kind, at + 1) - 1;
        }
    }
    return NULL;
}

/* The same for an entry that is equal to `wanted`, which has not lapsed. */
void *trp_roster_find(TrpWorld *world, TrpRoster *roster, const TrpInterest *wanted,
                      uint32_t *position);

/* Makes room for one more. False, with no report, if memory runs out. It may sweep unless
 * `is_in_use`. `release` may be NULL, here and below. */
bool trp_roster_reserve(TrpWorld *world, TrpRoster *roster, size_t entry_size, bool is_in_use,
                        TrpEntryRelease *release);
/* Copies an entry into that room, and gives the copy. */
void *trp_roster_append(TrpRoster *roster, const void *entry);
void trp_roster_cancel(TrpRoster *roster, TrpInterest *interest);
/* Sweeps, if lapsed entries have cost as much as that will. No loop may be under way. */
void trp_roster_tidy(TrpWorld *world, TrpRoster *roster, TrpEntryRelease *release);
void trp_roster_free(TrpWorld *world, TrpRoster *roster, TrpEntryRelease *release);

#endif
