/* A recursive ticket lock. It is made of atomics, since the core library links no thread library. A
 * waiting thread spins and then sleeps, so use it only for rare work. */
#ifndef TRP_BASE_LOCK_H
#define TRP_BASE_LOCK_H

#include "base/atomic.h"

#include <troupe/base.h>

/* A zeroed lock is unlocked. Threads get it in the order in which they ask. */
typedef struct TrpLock {
    uint32_t next_ticket, serving;
    uint32_t depth;
    const void *holder;
} TrpLock;

void trp_lock(TrpLock *lock);
void trp_unlock(TrpLock *lock);
/* An address that no other running thread gets. */
const void *trp_thread_identity(void);

TRP_INLINE bool trp_lock_is_mine(const TrpLock *lock) {
    const void *holder = trp_observe(lock->holder);
    return holder && holder == trp_thread_identity();
}

#endif
