#include "gameplay/subscriptions.h"

/* ---- Searching ---- */

static uint64_t class_key(const void *entry) {
    return trp_pointer_key(((const TrpSubscription *)entry)->actor_class);
}

static uint64_t subscription_key(const void *entry) {
    const TrpSubscription *subscription = entry;
    const void *parts[] = {subscription->actor_class, subscription->binding.function,
                           subscription->component_class};
    return trp_hash((const void *)parts, sizeof parts, subscription->binding.listener.handle);
}

static void drop_indexes(TrpWorld *world, TrpSubscriptionList *list) {
    trp_list_index_free(trp_world_allocator(world), &list->by_class);
    trp_list_index_free(trp_world_allocator(world), &list->by_subscription);
}

uint32_t trp_subscriptions_skip(TrpWorld *world, TrpSubscriptionList *list, const TrpKind *kind,
                                uint32_t from) {
    trp_list_index_update(trp_world_allocator(world), &list->by_class, &list->entries,
                          list->entry_size, class_key);
    uint32_t first = list->entries.count;
    for (uint32_t level = 0; level < kind->levels; level++) {
        uint32_t position =
            trp_list_index_next(list->by_class, trp_pointer_key(kind->lineage[level]), from);
        first = position < first ? position : first;
    }
    return first;
}

void *trp_subscriptions_find(TrpWorld *world, TrpSubscriptionList *list,
                             const TrpSubscription *wanted, uint32_t *position) {
    trp_list_index_update(trp_world_allocator(world), &list->by_subscription, &list->entries,
                          list->entry_size, subscription_key);
    TRP_EACH_CANDIDATE (at, list->by_subscription, subscription_key(wanted), *position,
                        list->entries.count) {
        TrpSubscription *subscription = trp_subscriptions_at(list, at);
        if (subscription->actor_class == wanted->actor_class &&
            subscription->binding.listener.handle == wanted->binding.listener.handle &&
            subscription->binding.function == wanted->binding.function &&
            subscription->component_class == wanted->component_class) {
            *position = at;
            return subscription;
        }
        list->expired_work += list->by_subscription != NULL;
    }
    return NULL;
}

/* ---- Adding and removing ---- */

static void compact(TrpWorld *world, TrpSubscriptionList *list, TrpEntryRelease *release) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->entries.count; i++) {
        void *entry = trp_subscriptions_at(list, i);
        if (!trp_has_expired(world, entry)) {
            memmove(trp_subscriptions_at(list, kept++), entry, list->entry_size);
        } else if (release) {
            release(world, entry);
        }
    }
    if (kept < list->entries.count) {
        drop_indexes(world, list);
    }
    list->entries.count = kept;
    list->expired_work = 0;
}

/* A full list is compacted, and then left at most half full, so that compacting stays rare. */
bool trp_subscriptions_reserve(TrpWorld *world, TrpSubscriptionList *list, size_t entry_size,
                               bool is_in_use, TrpEntryRelease *release) {
    if (list->entries.count < list->entries.capacity) {
        return true;
    }
    list->entry_size = (uint32_t)entry_size;
    if (!is_in_use) {
        compact(world, list, release);
    }
    return trp_any_reserve(trp_world_allocator(world), &list->entries,
                           (size_t)list->entries.count * 2 + 1, entry_size);
}

void *trp_subscriptions_append(TrpSubscriptionList *list, const void *entry) {
    return memcpy(trp_subscriptions_at(list, list->entries.count++), entry, list->entry_size);
}

void trp_subscriptions_cancel(TrpSubscriptionList *list, TrpSubscription *subscription) {
    subscription->binding.listener.handle = 0;
    subscription->component_class = NULL;
    list->expired_work++;
}

void trp_subscriptions_compact(TrpWorld *world, TrpSubscriptionList *list,
                               TrpEntryRelease *release) {
    if (list->expired_work > list->entries.count / 2) {
        compact(world, list, release);
    }
}

void trp_subscriptions_free(TrpWorld *world, TrpSubscriptionList *list, TrpEntryRelease *release) {
    for (uint32_t i = 0; release && i < list->entries.count; i++) {
        release(world, trp_subscriptions_at(list, i));
    }
    drop_indexes(world, list);
    trp_any_free(trp_world_allocator(world), &list->entries, list->entry_size);
}
