/* Ticking one class on several threads. Meanwhile the world's structure, transforms and modules are
 * frozen: a call that would change them is queued (deferred.c) or refused (trp_check_serial). */
#ifndef TRP_WORLD_PARALLEL_H
#define TRP_WORLD_PARALLEL_H

#include "world/internal.h"

/* ---- Sharing out the work (parallel.c) ---- */

typedef struct TrpWorker TrpWorker;

/* Ticks the pool, and then makes the changes that its ticks queued, in slot order. */
void trp_tick_parallel(TrpWorld *world, const TrpPool *pool, float dt);
void trp_worker_tick(TrpWorker *worker, TrpObject *first, TrpRun run);
/* Ticks the pool's blocks from `first` up to `end`. `worker` is NULL in an ordinary tick. (tick.c)
 */
void trp_tick_blocks(TrpWorld *world, const TrpPool *pool, uint32_t first, uint32_t end, float dt,
                     TrpWorker *worker);
void trp_parallel_free(TrpWorld *world);

/* ---- Only from inside a parallel tick ---- */

enum { TRP_QUEUE_ALIGNMENT = 16 };

/* Gives room for the change's data, which must be filled before anything else is queued. NULL if
 * memory runs out, which is reported when the class has ticked. */
void *trp_queue(const TrpWorld *world, TrpChange *change, const TrpObject *object, size_t size);
/* For a change that could not get all the memory that it needs. */
void trp_queue_ran_out(const TrpWorld *world);
/* The next of the random numbers that belong to the tick under way. */
uint64_t trp_worker_random(const TrpWorld *world);

/* Each stands in for the public call of that name. (deferred.c) */
void trp_queue_spawn(TrpWorld *world, const TrpClass *cls, TrpActor *parent, const TrpValue *values,
                     size_t count);
void trp_queue_destroy(TrpObject *object);
void trp_queue_set_enabled(TrpObject *object, bool enabled);
bool trp_queue_set_name(TrpObject *object, const char *name);
bool trp_queue_attach(TrpActor *actor, TrpActor *parent, bool in_place);
bool trp_queue_timer_set(TrpObject *object, const char *function, double seconds, bool repeats);
void trp_queue_timer_cancel(TrpObject *object, const char *function);
void trp_queue_broadcast(TrpWorld *world, const TrpArray *event, const void *block);
void trp_queue_print(const TrpWorld *world, const char *line);

#endif
