/* A list of listeners, extension handlers or component requests, in the order in which they were
 * added. A long list is indexed by class, so that an actor visits only the entries for its own. */
#ifndef TRP_GAMEPLAY_SUBSCRIPTIONS_H
#define TRP_GAMEPLAY_SUBSCRIPTIONS_H

#include "base/list_index.h"
#include "world/world.h"

/* The first member of every entry. It has either a binding or a component class. It has expired if
 * it has neither, or if its listener has been destroyed. */
typedef struct TrpSubscription {
    const TrpClass *actor_class; /* NULL in a list that belongs to one actor */
    TrpBinding binding;
    const TrpClass *component_class;
} TrpSubscription;

/* A zeroed list is empty. Entries keep their positions until it is compacted. */
typedef struct TrpSubscriptionList {
    TrpArray entries;
    uint32_t entry_size;
    uint32_t expired_work; /* expired entries made or visited since the last compaction */
    TrpListIndex *by_class, *by_subscription;
} TrpSubscriptionList;

/* Frees what an entry owns. */
typedef void TrpEntryRelease(TrpWorld *world, void *entry);

/* The pointer is valid until the list grows or is compacted. */
TRP_INLINE void *trp_subscriptions_at(const TrpSubscriptionList *list, uint32_t position) {
    return (char *)list->entries.items + (size_t)position * list->entry_size;
}

TRP_INLINE bool trp_has_expired(const TrpWorld *world, const TrpSubscription *subscription) {
    return !subscription->component_class &&
           !trp_resolve_(world, subscription->binding.listener.handle);
}

/* The first position from `from` on whose entry may cover actors of that kind. */
uint32_t trp_subscriptions_skip(TrpWorld *world, TrpSubscriptionList *list, const TrpKind *kind,
                                uint32_t from);

/* The first entry from `*position` on that covers actors of that kind, or of any if that is NULL,
 * and has not expired; or NULL. Sets `*position` to its own. */
TRP_INLINE void *trp_subscriptions_next(TrpWorld *world, TrpSubscriptionList *list,
                                        const TrpKind *kind, uint32_t *position) {
    for (uint32_t at = *position; at < list->entries.count; at++) {
        TrpSubscription *subscription = trp_subscriptions_at(list, at);
        if (trp_has_expired(world, subscription)) {
            list->expired_work++;
        } else if (!kind || trp_kind_is_a(kind, subscription->actor_class)) {
            *position = at;
            return subscription;
        }
        if (kind && TRP_UNLIKELY(list->entries.count - at > TRP_SHORT_LIST)) {
            at = trp_subscriptions_skip(world, list, kind, at + 1) - 1;
        }
    }
    return NULL;
}

/* The same for an entry that is equal to `wanted`, which has not expired. */
void *trp_subscriptions_find(TrpWorld *world, TrpSubscriptionList *list,
                             const TrpSubscription *wanted, uint32_t *position);

/* Makes room for one more. False, with no report, if memory runs out. It may compact unless
 * `is_in_use`. `release` may be NULL, here and below. */
bool trp_subscriptions_reserve(TrpWorld *world, TrpSubscriptionList *list, size_t entry_size,
                               bool is_in_use, TrpEntryRelease *release);
/* Copies an entry into that room, and gives the copy. */
void *trp_subscriptions_append(TrpSubscriptionList *list, const void *entry);
void trp_subscriptions_cancel(TrpSubscriptionList *list, TrpSubscription *subscription);
/* Compacts the list once skipping expired entries has cost as much as that would. Must not be
 * called during a loop over it. */
void trp_subscriptions_compact(TrpWorld *world, TrpSubscriptionList *list,
                               TrpEntryRelease *release);
void trp_subscriptions_free(TrpWorld *world, TrpSubscriptionList *list, TrpEntryRelease *release);

#endif
