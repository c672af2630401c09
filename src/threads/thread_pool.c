/* The built-in job system. Workers sleep until there is a batch of jobs, and then take them one at
 * a time, alongside the thread that submitted the batch. */
#include "base/memory.h"
#include "base/report.h"
#include "threads/platform.h"

#include <troupe/thread_pool.h>

typedef struct Worker {
    TrpThreadPool *pool;
    TrpThread thread;
} Worker;

typedef struct Batch {
    void (*job)(void *data, uint32_t index);
    void *data;
    uint32_t count, taken, finished;
} Batch;

struct TrpThreadPool {
    TrpAllocator allocator;
    TrpThreadKey current_worker;
    TrpMutex job_mutex; /* the lock that TrpJobs lends to the jobs */
    uint32_t started;
    TrpMutex mutex; /* over `batch` and `ending` */
    TrpCondition work_arrived, work_finished;
    Batch batch; /* its count is 0 while the pool is idle */
    bool ending;
    Worker workers[TRP_MAX_POOL_THREADS - 1];
};

/* The mutex is held before and after. */
static void take_jobs(TrpThreadPool *pool) {
    Batch *batch = &pool->batch;
    while (batch->taken < batch->count) {
        uint32_t index = batch->taken++;
        trp_mutex_unlock(&pool->mutex);
        batch->job(batch->data, index);
        trp_mutex_lock(&pool->mutex);
        if (++batch->finished == batch->count) {
            trp_condition_wake_all(&pool->work_finished);
        }
    }
}

/* A worker that cannot set its thread-local key takes no jobs, and the others do its share. */
TRP_THREAD_FUNCTION(serve, worker) {
    TrpThreadPool *pool = ((Worker *)worker)->pool;
    bool has_number = trp_key_set(pool->current_worker, worker);
    trp_mutex_lock(&pool->mutex);
    while (has_number && !pool->ending) {
        take_jobs(pool);
        trp_condition_wait(&pool->work_arrived, &pool->mutex);
    }
    trp_mutex_unlock(&pool->mutex);
    return 0;
}

static void run(void *user, void (*job)(void *data, uint32_t index), void *data, uint32_t count) {
    TrpThreadPool *pool = user;
    trp_mutex_lock(&pool->mutex);
    bool was_idle = !pool->batch.count;
    if (was_idle) {
        pool->batch = (Batch){.job = job, .data = data, .count = count};
        trp_condition_wake_all(&pool->work_arrived);
        take_jobs(pool);
        while (pool->batch.finished < count) {
            trp_condition_wait(&pool->work_finished, &pool->mutex);
        }
        pool->batch.count = 0;
    }
    trp_mutex_unlock(&pool->mutex);
    for (uint32_t i = 0; !was_idle && i < count; i++) {
        job(data, i);
    }
}

/* Workers are numbered from 1. The thread that submitted the batch is number 0. */
static uint32_t thread_number(void *user) {
    const TrpThreadPool *pool = user;
    const Worker *worker = trp_key_get(pool->current_worker);
    return worker ? (uint32_t)(worker - pool->workers) + 1 : 0;
}

static void lock(void *user) {
    trp_mutex_lock(&((TrpThreadPool *)user)->job_mutex);
}

static void unlock(void *user) {
    trp_mutex_unlock(&((TrpThreadPool *)user)->job_mutex);
}

TrpJobs trp_thread_pool_jobs(TrpThreadPool *pool) {
    return pool ? (TrpJobs){pool->started + 1, run, thread_number, lock, unlock, pool}
                : (TrpJobs){0};
}

static bool start_threads(TrpThreadPool *pool, uint32_t count) {
    for (; pool->started < count; pool->started++) {
        Worker *worker = &pool->workers[pool->started];
        worker->pool = pool;
        if (!trp_thread_start(&worker->thread, serve, worker)) {
            return false;
        }
    }
    return true;
}

static uint32_t default_thread_count(void) {
    long processors = trp_processor_count();
    processors = processors < TRP_MAX_POOL_THREADS ? processors : TRP_MAX_POOL_THREADS;
    return processors > 1 ? (uint32_t)processors : 1;
}

TrpThreadPool *trp_thread_pool_create(const TrpThreadPoolOptions *options) {
    TrpThreadPoolOptions chosen = options ? *options : (TrpThreadPoolOptions){0};
    uint32_t count = chosen.thread_count ? chosen.thread_count : default_thread_count();
    if (count > TRP_MAX_POOL_THREADS) {
        (void)trp_error(&chosen.log, TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                        "a pool can have at most %d threads", TRP_MAX_POOL_THREADS);
        return NULL;
    }
    TrpThreadPool *pool = trp_new(&chosen.allocator, TrpThreadPool);
    if (!pool || !trp_key_create(&pool->current_worker)) {
        trp_delete(&chosen.allocator, pool);
        (void)trp_out_of_memory(&chosen.log);
        return NULL;
    }
    pool->allocator = chosen.allocator;
    pool->job_mutex = (TrpMutex)TRP_MUTEX_INITIALIZER;
    pool->mutex = (TrpMutex)TRP_MUTEX_INITIALIZER;
    pool->work_arrived = (TrpCondition)TRP_CONDITION_INITIALIZER;
    pool->work_finished = (TrpCondition)TRP_CONDITION_INITIALIZER;
    if (!start_threads(pool, count - 1)) {
        (void)trp_error(&chosen.log, TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                        "the system allowed only %u of the pool's %u threads; ask for fewer",
                        pool->started + 1, count);
        trp_thread_pool_destroy(pool);
        return NULL;
    }
    return pool;
}

void trp_thread_pool_destroy(TrpThreadPool *pool) {
    if (!pool) {
        return;
    }
    trp_mutex_lock(&pool->mutex);
    pool->ending = true;
    trp_condition_wake_all(&pool->work_arrived);
    trp_mutex_unlock(&pool->mutex);
    for (uint32_t i = 0; i < pool->started; i++) {
        trp_thread_join(pool->workers[i].thread);
    }
    trp_condition_destroy(&pool->work_finished);
    trp_condition_destroy(&pool->work_arrived);
    trp_mutex_destroy(&pool->mutex);
    trp_mutex_destroy(&pool->job_mutex);
    trp_key_destroy(pool->current_worker);
    TrpAllocator allocator = pool->allocator;
    trp_delete(&allocator, pool);
}
