/* A limit on the names that are tried as suggestions while files are read. Each unknown name is
 * compared with all the known ones, so files full of them would take the square of their size. */
#ifndef TRP_REFLECT_OFFERS_H
#define TRP_REFLECT_OFFERS_H

#include "reflect/registry.h"

enum { TRP_MOST_OFFERS = 1000000 };

/* `count` is a variable of the caller's, until it ends the limit. The outermost limit holds. */
TRP_INLINE void trp_offers_limit(TrpRegistry *registry, uint32_t *count) {
    *count = TRP_MOST_OFFERS;
    registry->offers_left = registry->offers_left ? registry->offers_left : count;
}

TRP_INLINE void trp_offers_end_limit(TrpRegistry *registry, const uint32_t *count) {
    registry->offers_left = registry->offers_left == count ? NULL : registry->offers_left;
}

/* Whether one unknown name may be compared with that many. The first always may. */
TRP_INLINE bool trp_offers_take(const TrpRegistry *registry, uint32_t wanted) {
    uint32_t *left = registry->offers_left;
    if (!left || !*left) {
        return !left;
    }
    *left -= wanted < *left ? wanted : *left;
    return true;
}

#endif
