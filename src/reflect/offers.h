/* A limit on the names that are tried as suggestions while files are read. Each unknown name is
 * compared with all the known ones, so files full of them would take the square of their size. */
#ifndef TRP_REFLECT_OFFERS_H
#define TRP_REFLECT_OFFERS_H

#include "reflect/registry.h"

enum { TRP_MOST_OFFERS = 1000000 };

/* `count` is a variable of the caller's, until it ends the limit. The outermost limit holds.
 * The limit is kept in the registry, so these two also lock and unlock that. */
TRP_INLINE void trp_offers_limit(TrpRegistry *registry, uint32_t *count) {
    trp_registry_lock(registry);
    *count = TRP_MOST_OFFERS;
    registry->offers_left = registry->offers_left ? registry->offers_left : count;
}

TRP_INLINE void trp_offers_end_limit(TrpRegistry *registry, const uint32_t *count) {
    registry->offers_left = registry->offers_left == count ? NULL : registry->offers_left;
    trp_registry_unlock(registry);
}

/* Whether one unknown name may be compared with that many. The first always may. */
TRP_INLINE bool trp_offers_take(const TrpRegistry *registry, uint32_t wanted) {
    uint32_t *left = trp_lock_is_mine(&registry->lock) ? registry->offers_left : NULL;
    if (!left || !*left) {
        return !left;
    }
    *left -= wanted < *left ? wanted : *left;
    return true;
}

#endif
