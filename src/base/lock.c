#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#else
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include <time.h>
#endif

#include "base/lock.h"

#include <errno.h>

/* Each thread has an errno of its own, which spares the library a thread-local variable. */
const void *trp_thread_identity(void) {
    return &errno;
}

static void pause_briefly(void) {
#if defined(_WIN32)
    Sleep(1);
#else
    nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
#endif
}

void trp_lock(TrpLock *lock) {
    enum { SPINS = 1000 };
    if (!trp_lock_is_mine(lock)) {
        uint32_t ticket = atomic_fetch_add(TRP_AS_ATOMIC(lock->next_ticket), 1);
        for (uint32_t tries = 0; trp_observe(lock->serving) != ticket; tries++) {
            if (tries >= SPINS) {
                pause_briefly();
            }
        }
        trp_publish(lock->holder, trp_thread_identity());
    }
    lock->depth++;
}

void trp_unlock(TrpLock *lock) {
    if (!--lock->depth) {
        trp_publish(lock->holder, NULL);
        atomic_fetch_add(TRP_AS_ATOMIC(lock->serving), 1);
    }
}
