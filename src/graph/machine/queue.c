/* The queue of the calls that have a due time: delays, and waking them. */
#include "graph/machine/waits.h"

#include <stdlib.h>

/* A shorter delay means "until the next frame". A timer's period has the same limit. */
static const double shortest_delay = 0.001;
/* What waking again in one frame costs at least, and how often each object adds that to the budget.
 */
enum { STEPS_TO_WAKE = 200, WAKINGS_FOR_EACH_OBJECT = 16 };

/* Of the heap. Four make it half as deep as two, and lie side by side in memory. */
enum { BRANCHES = 4 };

/* ---- The heap ---- */

static bool wakes_before(const TrpQueuedCall *a, const TrpQueuedCall *b) {
    return a->due != b->due ? a->due < b->due : a->order < b->order;
}

static int compare_calls(const void *a, const void *b) {
    return wakes_before(b, a) - wakes_before(a, b);
}

/* A sorted list is a heap too. */
void trp_queue_sweep(TrpMachine *machine) {
    uint32_t kept = 0;
    TRP_EACH_ITEM (queued, machine->queue) {
        TrpWaitingCall *call = queued->call;
        if (trp_wait_is_open(machine->world, call)) {
            trp_waiting_drop_ended(machine, &call->outermost);
            machine->queue.items[kept++] = (TrpQueuedCall){call->deadline.due, call->order, call};
        } else {
            trp_wait_free(machine, call);
        }
    }
    machine->queue.count = kept;
    if (kept) {
        qsort(machine->queue.items, kept, sizeof(TrpQueuedCall), compare_calls);
    }
}

/* Takes the record over even when it fails. */
static bool insert(TrpMachine *machine, TrpWaitingCall *call) {
    if (!trp_list_add(trp_world_allocator(machine->world), &machine->queue)) {
        trp_wait_free(machine, call);
        return trp_out_of_memory(trp_world_log(machine->world));
    }
    TrpQueuedCall *queue = machine->queue.items, queued = {call->deadline.due, call->order, call};
    uint32_t index = machine->queue.count - 1;
    for (; index && wakes_before(&queued, &queue[(index - 1) / BRANCHES]);
         index = (index - 1) / BRANCHES) {
        queue[index] = queue[(index - 1) / BRANCHES];
    }
    queue[index] = queued;
    return true;
}

TrpWaitingCall *trp_queue_wait(TrpMachine *machine, TrpDeadline deadline) {
    TrpWaitingCall *call = trp_wait_create(machine);
    if (call) {
        call->deadline = deadline;
    }
    return call && insert(machine, call) ? call : NULL;
}

static TrpWaitingCall *take_first(TrpMachine *machine) {
    TrpQueuedCall *queue = machine->queue.items;
    TrpWaitingCall *first = queue[0].call;
    uint32_t count = --machine->queue.count, index = 0;
    for (uint32_t child; (child = index * BRANCHES + 1) < count; index = child) {
        uint32_t end = count - child > BRANCHES ? child + BRANCHES : count;
        for (uint32_t other = child + 1; other < end; other++) {
            child = wakes_before(&queue[other], &queue[child]) ? other : child;
        }
        if (!wakes_before(&queue[child], &queue[count])) {
            break;
        }
        queue[index] = queue[child];
    }
    queue[index] = queue[count];
    return first;
}

/* ---- Time scales ---- */

/* A paused object's wait is measured at normal speed, and then stopped. */
static float running_scale(const TrpObject *object) {
    float scale = trp_time_scale(object);
    return scale > 0 ? scale : 1;
}

static TrpDeadline deadline_at(double due, const TrpObject *object) {
    TrpDeadline deadline = {.due = due, .scale = trp_time_scale(object)};
    if (deadline.scale == 0) {
        deadline.scale = 1;
        trp_deadline_follow(&deadline, object);
    }
    return deadline;
}

/* A call that moves gets a new place in line, since a save keeps only the order of the queue. */
static bool follow_time_scale(TrpMachine *machine, TrpWaitingCall *call) {
    bool moves =
        trp_deadline_follow(&call->deadline, trp_timekeeper(machine->world, call->outermost));
    call->order = moves ? machine->next_order++ : call->order;
    return moves;
}

void trp_queue_follow_time_scales(TrpMachine *machine) {
    bool some_move = false;
    TRP_EACH_ITEM (queued, machine->queue) {
        const TrpWaitingCall *call = queued->call;
        some_move |=
            trp_wait_is_open(machine->world, call) &&
            trp_time_scale(trp_timekeeper(machine->world, call->outermost)) != call->deadline.scale;
    }
    if (some_move) {
        trp_queue_sweep(machine);
        TRP_EACH_ITEM (queued, machine->queue) {
            follow_time_scale(machine, queued->call);
        }
        trp_queue_sweep(machine);
    }
}

/* ---- Delays ---- */

/* Whether the top frame goes on from a delay. A hook that a woken call sets off, as by spawning,
 * is the start of something new. */
static bool follows_delay(const TrpMachine *machine) {
    const TrpFrame *frame = machine->top;
    while (machine->is_waking && frame->depth > 1 && frame->body->function) {
        frame = frame->caller;
    }
    return machine->is_waking && frame->depth == 1;
}

double trp_wait_start_time(const TrpMachine *machine) {
    return follows_delay(machine) ? machine->woke_at : trp_world_time(machine->world);
}

static double due_after(TrpMachine *machine, double seconds) {
    const TrpWorld *world = machine->world;
    double due = trp_wait_start_time(machine) + seconds;
    if (due > trp_world_reached(world)) {
        return due;
    }
    if (follows_delay(machine) && seconds >= shortest_delay) {
        if (machine->spare_steps > 0) {
            machine->spare_steps -= STEPS_TO_WAKE;
            return due;
        }
        trp_machine_warn(machine, TRP_GRAPH_FAULT, machine->top->at->node,
                         "catching up on delays took too much work for one frame, so rounds were "
                         "left out; use longer delays or shorter frames");
    }
    return nextafter(trp_world_reached(world), HUGE_VAL);
}

/* What trp_timekeeper will give, once the top frame has left the stack. */
static const TrpObject *next_timekeeper(const TrpFrame *frame) {
    while (!trp_live_world(frame->self) && frame->called_by == TRP_CALLER_WAITS) {
        frame = frame->caller;
    }
    return frame->self;
}

TrpWaited trp_begin_delay(TrpMachine *machine) {
    TrpFrame *frame = machine->top;
    if (!trp_machine_may_wait(machine, trp_outermost_frame(frame))) {
        return trp_machine_suspend(machine, NULL);
    }
    if (frame->at->waiter->restarts) {
        trp_service_cancel(frame, frame->at);
    }
    const TrpObject *object = next_timekeeper(frame);
    double due = due_after(machine, *TRP_AT(double, frame, frame->at->b) / running_scale(object));
    return trp_machine_suspend(machine, trp_queue_wait(machine, deadline_at(due, object)));
}

/* ---- Waking ---- */

bool trp_wait_finish(TrpMachine *machine, TrpWaitingCall *call) {
    const TrpWorld *world = machine->world;
    TrpWaitingFrame *outermost = trp_wait_take_frames(machine, call);
    /* Calls that resume each other while they wake must not keep the frame from ending. */
    double due =
        machine->is_waking ? nextafter(trp_world_reached(world), HUGE_VAL) : trp_world_time(world);
    TrpWaitingCall *queued =
        trp_queue_wait(machine, deadline_at(due, trp_timekeeper(world, outermost)));
    trp_wait_give_frames(machine, queued, outermost);
    return queued != NULL;
}

/* Of the call from C that has just ended. One that was stopped has spent everything. */
static int64_t steps_spent(const TrpMachine *machine) {
    int64_t budget = trp_machine_budget(machine->world);
    return machine->fuel < -budget
               ? budget
               : (machine->refuelled ? budget : machine->first_grant) - machine->fuel;
}

/* False if the call has ended, or was paused in this frame. */
static bool wake_first(TrpMachine *machine, float dt) {
    const TrpWorld *world = machine->world;
    TrpWaitingCall *call = take_first(machine);
    /* The next to wake is the first now, and the one after it is among that one's branches. */
    for (uint32_t i = 1; i <= BRANCHES && i < machine->queue.count; i++) {
        trp_prefetch(machine->queue.items[i].call);
    }
    if (machine->queue.count) {
        trp_prefetch(machine->queue.items[0].call->outermost);
    }
    trp_waiting_drop_ended(machine, &call->outermost);
    if (trp_time_scale(trp_timekeeper(world, call->outermost)) == 0) {
        follow_time_scale(machine, call);
        insert(machine, call);
        return false;
    }
    /* One that a save kept while its object was away must not make up for all that time. */
    double start = trp_world_time(world) - dt;
    machine->woke_at = call->deadline.due > start ? call->deadline.due : start;
    TrpWaitingFrame *outermost = trp_wait_take_frames(machine, call);
    trp_wait_free(machine, call);
    if (outermost) {
        trp_machine_resume(machine, outermost, TRP_AT_THEN);
    }
    return outermost != NULL;
}

static bool is_any_due(const TrpMachine *machine) {
    return machine->queue.count && machine->queue.items[0].due <= trp_world_reached(machine->world);
}

void trp_machine_wake(TrpMachine *machine, float dt) {
    machine->is_crowded = false;
    if (!machine->timelines.count && !is_any_due(machine)) {
        return;
    }
    uint64_t first_new = machine->next_order;
    machine->spare_steps =
        trp_machine_budget(machine->world) +
        (int64_t)trp_world_object_count(machine->world) * WAKINGS_FOR_EACH_OBJECT * STEPS_TO_WAKE;
    machine->is_waking = true;
    trp_timelines_advance(machine, dt);
    while (is_any_due(machine)) {
        bool wakes_again = machine->queue.items[0].order >= first_new;
        if (wake_first(machine, dt) && wakes_again && machine->spare_steps > 0) {
            machine->spare_steps -= steps_spent(machine);
        }
    }
    machine->is_waking = false;
}
