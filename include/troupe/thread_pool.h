/* A ready job system for games that have none: see docs/threads.md. Link troupe::threads. */
#ifndef TROUPE_THREAD_POOL_H
#define TROUPE_THREAD_POOL_H

#include <troupe/world.h>

TRP_BEGIN_C

enum { TRP_MAX_POOL_THREADS = 256 };

typedef struct TrpThreadPool TrpThreadPool;

typedef struct TrpThreadPoolOptions {
    uint32_t thread_count; /* the one that ticks the world included; 0 for one per processor */
    TrpAllocator allocator;
    TrpLog log;
} TrpThreadPoolOptions;

/* `options` may be NULL. NULL, with an error, on failure. Its threads sleep while it is idle. */
TRP_API TrpThreadPool *trp_thread_pool_create(const TrpThreadPoolOptions *options);
/* After the last tick of every world that uses it. */
TRP_API void trp_thread_pool_destroy(TrpThreadPool *pool);
/* For TrpWorldOptions; zeroed for NULL. Worlds may share a pool: one that finds it busy ticks on
 * its own thread. */
TRP_API TrpJobs trp_thread_pool_jobs(TrpThreadPool *pool);

TRP_END_C

#endif
