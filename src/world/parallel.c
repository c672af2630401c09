/* A parallel tick. Each job ticks a stretch of a pool and keeps a queue of its own, so the queues,
 * read one after another, are in slot order however many jobs there were and whoever ran them. */
#include "world/parallel.h"

#include <string.h>

enum {
    JOBS_PER_THREAD = 32, /* so that a thread that is held up delays the rest but little */
    FEW_BLOCKS = 2        /* the first two hold 20 objects, too few to wake a thread for */
};

typedef struct Queued {
    _Alignas(TRP_QUEUE_ALIGNMENT) TrpChange *change;
    TrpObject *object;
    size_t size; /* of this and the data after it */
} Queued;

typedef struct TrpJob {
    TRP_ARRAY(char) queue;
    bool ran, ran_out, drew_random;
} TrpJob;

typedef struct TrpPass {
    TrpWorld *world;
    const TrpPool *pool;
    float dt;
    uint32_t job_count;
    bool threaded;
    TrpAllocator heap, source; /* the world's own, which take no lock */
    TrpWorker *only_worker;    /* unless `threaded` */
} TrpPass;

/* It is on its thread's stack, where no other thread shares its cache lines. */
struct TrpWorker {
    TrpPass *pass;
    TrpJob job;
    const TrpObject *first; /* of the objects that the tick under way was given */
    size_t count;
    uint64_t draws;
};

static TrpWorker *current_worker(const TrpWorld *world) {
    const TrpPass *pass = world->pass;
    return pass->threaded ? world->workers.items[world->jobs.thread(world->jobs.user)]
                          : pass->only_worker;
}

/* ---- Memory ---- */

static void *resize_locked(const TrpPass *pass, const TrpAllocator *allocator, void *block,
                           size_t old_size, size_t new_size) {
    const TrpJobs *jobs = &pass->world->jobs;
    jobs->lock(jobs->user);
    void *moved = trp_resize(allocator, block, old_size, new_size);
    jobs->unlock(jobs->user);
    return moved;
}

static void *resize_in_heap(void *user, void *block, size_t old_size, size_t new_size) {
    const TrpPass *pass = user;
    return resize_locked(pass, &pass->heap, block, old_size, new_size);
}

static void *resize_in_source(void *user, void *block, size_t old_size, size_t new_size) {
    const TrpPass *pass = user;
    return resize_locked(pass, &pass->world->heap.source, block, old_size, new_size);
}

/* ---- What a tick calls ---- */

void *trp_queue(const TrpWorld *world, TrpChange *change, const TrpObject *object, size_t size) {
    TrpWorker *worker = current_worker(world);
    TrpJob *job = &worker->job;
    size_t whole = sizeof(Queued) + trp_align_up(size, TRP_QUEUE_ALIGNMENT);
    if (size > INT32_MAX ||
        !trp_list_reserve(&worker->pass->source, &job->queue, job->queue.count + whole)) {
        job->ran_out = true;
        return NULL;
    }
    Queued *queued = (Queued *)(void *)(job->queue.items + job->queue.count);
    *queued = (Queued){change, (TrpObject *)object, whole};
    job->queue.count += (uint32_t)whole;
    return queued + 1;
}

bool trp_queue_copy(const TrpWorld *world, TrpChange *change, const TrpObject *object,
                    const void *data, size_t size) {
    void *copy = trp_queue(world, change, object, size);
    if (copy && size) {
        memcpy(copy, data, size);
    }
    return copy != NULL;
}

void trp_queue_ran_out(const TrpWorld *world) {
    current_worker(world)->job.ran_out = true;
}

uint64_t trp_worker_random(const TrpWorld *world) {
    TrpWorker *worker = current_worker(world);
    const uint64_t key[] = {trp_instance_of(world, worker->first)->serial, worker->first->node_,
                            worker->draws++};
    worker->job.drew_random = true;
    return trp_hash(key, sizeof key, world->random);
}

typedef struct Refusal {
    const char *call;
    const TrpClass *ticking;
    bool is_others;
} Refusal;

static void report_refusal(TrpWorld *world, TrpObject *object, void *data) {
    const Refusal *refusal = data;
    (void)object;
    (void)trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                    "%s%s was refused, since %s ticks in parallel; do it in a function given to "
                    "trp_defer, or remove tick_parallel from the class's table",
                    refusal->call, refusal->is_others ? " of another object" : "",
                    refusal->ticking->name);
}

static bool is_being_ticked(const TrpWorker *worker, const TrpObject *object) {
    return (uintptr_t)object - (uintptr_t)worker->first <
           worker->count * worker->pass->pool->stride;
}

static bool guard(const TrpWorld *world, const TrpObject *changed, const char *call) {
    const TrpWorker *worker = current_worker(world);
    if (changed && (is_being_ticked(worker, changed) ||
                    (!(changed->state_ & TRP_IS_ACTOR) &&
                     is_being_ticked(worker, (const TrpObject *)trp_parent(changed))))) {
        return true;
    }
    Refusal refusal = {call, worker->pass->pool->kind.cls, changed != NULL};
    trp_queue_copy(world, report_refusal, NULL, &refusal, sizeof refusal);
    return false;
}

/* ---- Jobs ---- */

void trp_worker_tick(TrpWorker *worker, TrpObject *first, TrpRun run) {
    const TrpClass *cls = worker->pass->pool->kind.cls;
    TrpRun part = {cls->ticks_one_by_one ? 1 : run.count, run.stride, run.dt};
    worker->count = part.count;
    for (size_t i = 0; i < run.count; i += part.count) {
        TrpObject *object = trp_run_at(first, run.stride, i);
        worker->first = object;
        worker->draws = 0;
        TRP_EACH_ITEM (hook, cls->hooks[TRP_HOOK_TICK]) {
            hook->call(object, &part, hook);
        }
    }
}

static void run_job(TrpPass *pass, uint32_t index, TrpWorker **current) {
    TrpWorld *world = pass->world;
    uint64_t blocks = pass->pool->blocks.count;
    TrpWorker worker = {.pass = pass, .job = world->job_queues.items[index]};
    *current = &worker;
    trp_tick_blocks(world, pass->pool, (uint32_t)(blocks * index / pass->job_count),
                    (uint32_t)(blocks * (index + 1) / pass->job_count), pass->dt, &worker);
    *current = NULL;
    worker.job.ran = true;
    world->job_queues.items[index] = worker.job;
}

static void run_job_on_thread(void *data, uint32_t index) {
    TrpPass *pass = data;
    const TrpJobs *jobs = &pass->world->jobs;
    uint32_t thread = jobs->thread(jobs->user);
    if (thread < jobs->thread_count && index < pass->job_count) {
        run_job(pass, index, &pass->world->workers.items[thread]);
    }
}

/* Gives whether the game's job system, if it was asked, ran them all. */
static bool run_jobs(TrpPass *pass) {
    TrpWorld *world = pass->world;
    bool asked = pass->threaded, left_some = false;
    if (asked) {
        world->allocator = (TrpAllocator){resize_in_heap, pass};
        pass->source = (TrpAllocator){resize_in_source, pass};
        world->jobs.run(world->jobs.user, run_job_on_thread, pass, pass->job_count);
        world->allocator = pass->heap;
        pass->threaded = false;
    }
    pass->source = world->heap.source;
    for (uint32_t i = 0; i < pass->job_count; i++) {
        if (!world->job_queues.items[i].ran) {
            run_job(pass, i, &pass->only_worker);
            left_some = true;
        }
    }
    return !asked || !left_some;
}

static void make_queued_changes(TrpWorld *world, uint32_t job_count) {
    bool ran_out = false, drew_random = false;
    for (uint32_t i = 0; i < job_count; i++) {
        TrpJob *job = &world->job_queues.items[i];
        for (size_t at = 0; at < job->queue.count;) {
            Queued *queued = (Queued *)(void *)(job->queue.items + at);
            queued->change(world, queued->object, queued + 1);
            at += queued->size;
        }
        ran_out |= job->ran_out;
        drew_random |= job->drew_random;
        job->queue.count = 0;
        *job = (TrpJob){.queue = job->queue};
    }
    if (drew_random) {
        (void)trp_random(world); /* so that the next parallel tick gets other numbers */
    }
    if (ran_out) {
        (void)trp_out_of_memory(trp_world_log(world));
    }
}

static bool lengthen(const TrpWorld *world, TrpArray *list, uint32_t count, size_t size) {
    return list->count >= count ||
           trp_any_insert(&world->heap.source, list, list->count, count - list->count, size) ||
           trp_out_of_memory(trp_world_log(world));
}

void trp_tick_parallel(TrpWorld *world, const TrpPool *pool, float dt) {
    uint32_t blocks = pool->blocks.count, threads = world->jobs.thread_count;
    TrpPass pass = {.world = world,
                    .pool = pool,
                    .dt = dt,
                    .job_count = 1,
                    .threaded = threads > 1 && blocks > FEW_BLOCKS,
                    .heap = world->allocator};
    if (pass.threaded) {
        pass.job_count = blocks / JOBS_PER_THREAD < threads ? blocks : threads * JOBS_PER_THREAD;
    }
    if (!lengthen(world, &world->job_queues.any, pass.job_count, sizeof(TrpJob)) ||
        !lengthen(world, &world->workers.any, threads, sizeof(TrpWorker *))) {
        return;
    }
    trp_systems_tell(world, TRP_WORLD_SETTLE);
    world->pass = &pass;
    world->head.guard = guard;
    bool obeyed = run_jobs(&pass);
    world->head.guard = NULL;
    world->pass = NULL;
    if (!obeyed) {
        (void)trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                        "some jobs had to be run on the world's own thread: the job system's `run` "
                        "must run them all, and its `thread` must be below `thread_count`");
    }
    make_queued_changes(world, pass.job_count);
}

void trp_parallel_free(TrpWorld *world) {
    TRP_EACH_ITEM (job, world->job_queues) {
        trp_list_free(&world->heap.source, &job->queue);
    }
    trp_list_free(&world->heap.source, &world->job_queues);
    trp_list_free(&world->heap.source, &world->workers);
}
