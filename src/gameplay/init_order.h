/* The order of init states. Everything else holds states as tags, so inserting one moves nothing.
 */
#ifndef TRP_GAMEPLAY_INIT_ORDER_H
#define TRP_GAMEPLAY_INIT_ORDER_H

#include "reflect/registry.h"

#include <troupe/init_states.h>

/* Inserting a state makes a new order, so rolling a registry back only restores a pointer. */
typedef struct TrpInitOrder {
    uint32_t count;
    TrpTag states[TRP_MAX_INIT_STATES];
} TrpInitOrder;

/* How many states a feature that is at `state` has entered: 0 for any tag that is not one. */
TRP_INLINE uint32_t trp_state_rank(const TrpInitOrder *order, TrpTag state) {
    for (uint32_t i = 0; i < order->count; i++) {
        if (order->states[i].id == state.id) {
            return i + 1;
        }
    }
    return 0;
}

TRP_INLINE bool trp_state_reaches(const TrpInitOrder *order, TrpTag state, TrpTag wanted) {
    return trp_state_rank(order, state) >= trp_state_rank(order, wanted);
}

TRP_INLINE bool trp_state_is_last(const TrpInitOrder *order, TrpTag state) {
    return state.id == order->states[order->count - 1].id;
}

/* These report their own failure. The first declares the built-in states, unless that was done. */
bool trp_init_order_start(TrpRegistry *registry);
bool trp_init_order_insert(TrpRegistry *registry, const char *name, const char *after,
                           TrpLocation location);
TrpTag trp_state_named(TrpRegistry *registry, const char *name, TrpLocation location);
bool trp_state_check(const TrpRegistry *registry, TrpTag state, TrpLocation location);

/* For messages: without the InitState in front. */
const char *trp_state_label(const TrpRegistry *registry, TrpTag state);

#endif
