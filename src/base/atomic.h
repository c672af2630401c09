/* Reading and writing an ordinary field that other threads use meanwhile. All that a thread wrote
 * before it published a value is visible to one that observes it. On x86 these are plain moves. */
#ifndef TRP_BASE_ATOMIC_H
#define TRP_BASE_ATOMIC_H

#include <stdatomic.h>

#define TRP_AS_ATOMIC(field) ((_Atomic __typeof__((void)0, field) *)&(field))
#define trp_observe(field) atomic_load_explicit(TRP_AS_ATOMIC(field), memory_order_acquire)
#define trp_publish(field, value) \
    atomic_store_explicit(TRP_AS_ATOMIC(field), value, memory_order_release)

#endif
