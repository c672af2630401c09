/* Putting calls to sleep, the queue of those that have a due time, and waking them. */
#include "graph/machine/machine.h"

#include <stdlib.h>

/* A call that starts two more after each delay must not take all memory. */
enum { MOST_WAITING = 1 << 16, MOST_FOR_EACH_OBJECT = 16, FIRST_SWEEP = 64 };

/* A shorter delay means "until the next frame". A timer's period has the same limit. */
static const double shortest_delay = 0.001;
/* What waking again in one frame costs at least, and how often each object adds that to the budget.
 */
enum { STEPS_TO_WAKE = 200, WAKINGS_FOR_EACH_OBJECT = 16 };

/* Of the heap. Four make it half as deep as two, and lie side by side in memory. */
enum { BRANCHES = 4 };

static size_t frame_size(const TrpBody *body) {
    return trp_align_up(sizeof(TrpWaitingFrame), TRP_REGISTER_ALIGNMENT) + body->named;
}

TrpWaitingFrame *trp_waiting_frame_allocate(TrpWorld *world, const TrpBody *body, TrpHandle self,
                                            uint32_t wait) {
    char *memory = trp_allocate(trp_world_allocator(world), 1, frame_size(body));
    TrpWaitingFrame *frame = (TrpWaitingFrame *)(void *)memory;
    if (!frame) {
        (void)trp_out_of_memory(trp_world_log(world));
        return NULL;
    }
    *frame = (TrpWaitingFrame){NULL, body, self, wait, memory + frame_size(body) - body->named};
    memcpy(frame->registers + TRP_SELF_REGISTER, &self, sizeof self);
    return frame;
}

void trp_waiting_frame_free(TrpWorld *world, TrpWaitingFrame *frame) {
    while (frame) {
        TrpWaitingFrame *callee = frame->callee;
        trp_registers_release(world, frame->body, frame->registers, 0, frame->body->named);
        trp_free(trp_world_allocator(world), frame, 1, frame_size(frame->body));
        frame = callee;
    }
}

/* A function ends with its object, and whatever waits for it gets zero. */
void trp_waiting_drop_ended(TrpWorld *world, TrpWaitingFrame **link) {
    while (*link && trp_resolve_(world, (*link)->self)) {
        link = &(*link)->callee;
    }
    trp_waiting_frame_free(world, *link);
    *link = NULL;
}

static bool wakes_before(const TrpWaitingCall *a, const TrpWaitingCall *b) {
    double first = a->deadline.due, second = b->deadline.due;
    return first != second ? first < second : a->order < b->order;
}

static int compare_calls(const void *a, const void *b) {
    return wakes_before(b, a) - wakes_before(a, b);
}

static uint32_t count_waits(const TrpMachine *machine) {
    return machine->waiting.count + machine->open.count;
}

/* A sorted list is a heap too. */
static void sweep(TrpMachine *machine) {
    uint32_t kept = 0;
    TRP_EACH_ITEM (call, machine->waiting) {
        trp_waiting_drop_ended(machine->world, &call->outermost);
        if (call->outermost) {
            machine->waiting.items[kept++] = *call;
        }
    }
    machine->waiting.count = kept;
    trp_open_waits_sweep(machine);
    machine->next_sweep = 2 * count_waits(machine) + FIRST_SWEEP;
    if (kept) {
        qsort(machine->waiting.items, kept, sizeof(TrpWaitingCall), compare_calls);
    }
}

const TrpWaitingCall *trp_waiting_calls(TrpWorld *world, size_t *count) {
    TrpMachine *machine = trp_machine_find(world);
    if (machine) {
        sweep(machine);
    }
    *count = machine ? machine->waiting.count : 0;
    return machine ? machine->waiting.items : NULL;
}

bool trp_waiting_queue_saved(TrpWorld *world, TrpWaitingFrame *outermost, TrpDeadline deadline) {
    TrpMachine *machine = trp_machine_of(world);
    if (!machine || !(trp_list_add(trp_world_allocator(world), &machine->waiting) ||
                      trp_out_of_memory(trp_world_log(world)))) {
        trp_waiting_frame_free(world, outermost);
        return false;
    }
    TrpWaitingCall *queue = machine->waiting.items,
                   call = {deadline, machine->next_order++, outermost};
    uint32_t index = machine->waiting.count - 1;
    for (; index && wakes_before(&call, &queue[(index - 1) / BRANCHES]);
         index = (index - 1) / BRANCHES) {
        queue[index] = queue[(index - 1) / BRANCHES];
    }
    queue[index] = call;
    return true;
}

/* The object in whose time a call waits: that of its innermost function that has not ended. */
static const TrpObject *timekeeper(const TrpWorld *world, const TrpWaitingFrame *frame) {
    while (frame->callee && trp_resolve_(world, frame->callee->self)) {
        frame = frame->callee;
    }
    return trp_resolve_(world, frame->self);
}

/* A paused object's wait is measured at normal speed, and then stopped. */
static float running_scale(const TrpObject *object) {
    float scale = trp_time_scale(object);
    return scale > 0 ? scale : 1;
}

bool trp_waiting_queue(TrpWorld *world, TrpWaitingFrame *outermost, double due) {
    const TrpObject *object = timekeeper(world, outermost);
    TrpDeadline deadline = {.due = due, .scale = running_scale(object)};
    trp_deadline_follow(&deadline, object);
    return trp_waiting_queue_saved(world, outermost, deadline);
}

/* The calls that move get new places in line, since a save keeps only the order of the queue. */
void trp_waiting_follow_time_scales(TrpWorld *world) {
    TrpMachine *machine = trp_machine_find(world);
    bool some_move = false;
    TRP_EACH_ITEM (call, machine->waiting) {
        const TrpObject *object = timekeeper(world, call->outermost);
        some_move |= object && trp_time_scale(object) != call->deadline.scale;
    }
    if (some_move) {
        sweep(machine);
        TRP_EACH_ITEM (call, machine->waiting) {
            if (trp_deadline_follow(&call->deadline, timekeeper(world, call->outermost))) {
                call->order = machine->next_order++;
            }
        }
        sweep(machine);
    }
}

static TrpWaitingFrame *take_first(TrpMachine *machine) {
    TrpWaitingCall *queue = machine->waiting.items;
    TrpWaitingFrame *first = queue[0].outermost;
    uint32_t count = --machine->waiting.count, index = 0;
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

/* Calls whose objects have ended do not count. */
static bool has_room(TrpMachine *machine) {
    uint64_t most =
        MOST_WAITING + (uint64_t)MOST_FOR_EACH_OBJECT * trp_world_object_count(machine->world);
    if (count_waits(machine) >= machine->next_sweep ||
        (count_waits(machine) >= most && !machine->is_crowded)) {
        sweep(machine);
        machine->is_crowded = count_waits(machine) > most - most / 8;
    }
    if (count_waits(machine) < most) {
        return true;
    }
    trp_machine_stop(machine, machine->top->at->node,
                     "too many calls are waiting, so this one was stopped; look for an "
                     "event that starts itself more than once");
    return false;
}

bool trp_machine_may_wait(TrpMachine *machine) {
    return !(machine->restored.count &&
             trp_waiting_was_restored(machine, trp_outermost_frame(machine->top))) &&
           has_room(machine);
}

/* Whether the top frame goes on from a delay. A hook that a woken call sets off, as by spawning,
 * is the start of something new. */
static bool follows_delay(const TrpMachine *machine) {
    const TrpFrame *frame = machine->top;
    while (machine->is_waking && frame->depth > 1 && frame->body->function) {
        frame = frame->caller;
    }
    return machine->is_waking && frame->depth == 1;
}

static double due_after(TrpMachine *machine, double seconds) {
    const TrpWorld *world = machine->world;
    bool follows = follows_delay(machine);
    double due = (follows ? machine->woke_at : trp_world_time(world)) + seconds;
    if (due > trp_world_reached(world)) {
        return due;
    }
    if (follows && seconds >= shortest_delay) {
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

TrpFrame *trp_machine_suspend(TrpMachine *machine, TrpWaitingFrame **chain) {
    TrpWorld *world = machine->world;
    TrpWaitingFrame *outermost = NULL;
    TrpFrame *frame = machine->top;
    bool kept = chain != NULL;
    for (;; frame = frame->caller) {
        const TrpBody *body = frame->body;
        TrpHandle self = trp_handle_(frame->self);
        TrpWaitingFrame *saved =
            kept ? trp_waiting_frame_allocate(world, body, self, (uint32_t)frame->at->c) : NULL;
        if (saved) {
            memcpy(saved->registers, frame->registers, body->named);
            saved->callee = outermost;
            outermost = saved;
        }
        kept = saved != NULL;
        trp_registers_release(world, body, frame->registers, kept ? body->named : 0, UINT32_MAX);
        machine->fuel -= body->named / TRP_BYTES_A_STEP;
        if (frame->called_by != TRP_CALLER_WAITS) {
            break;
        }
    }
    trp_clear_result(frame->body->function, frame->block);
    if (kept) {
        *chain = outermost;
    } else {
        trp_waiting_frame_free(world, outermost);
    }
    return frame;
}

TrpFrame *trp_machine_delay(TrpMachine *machine, double seconds) {
    TrpWaitingFrame *chain = NULL;
    seconds /= running_scale(machine->top->self);
    TrpFrame *frame = trp_machine_suspend(machine, trp_machine_may_wait(machine) ? &chain : NULL);
    if (chain) {
        trp_waiting_queue(machine->world, chain, due_after(machine, seconds));
    }
    return frame;
}

/* Moves the registers back into frames of the stack, and goes on after the innermost's wait. */
static void resume(TrpMachine *machine, TrpWaitingFrame *outermost) {
    TrpWorld *world = machine->world;
    TrpFlavour flavour = trp_flavour_of(world);
    bool pushed = true;
    for (TrpWaitingFrame *saved = outermost; pushed && saved; saved = saved->callee) {
        const TrpFrame *caller = machine->top;
        const TrpBody *body = saved->body;
        bool is_first = saved == outermost;
        TrpFrame *frame = trp_machine_push(machine, body, trp_resolve_(world, saved->self),
                                           is_first ? NULL : caller->registers + caller->at->a,
                                           is_first ? TRP_FROM_C : TRP_CALLER_WAITS);
        pushed = frame != NULL;
        if (frame) {
            frame->at = body->code[flavour] + body->waits.items[saved->wait].instruction[flavour];
            memset(frame->memory, 0, body->below);
            memcpy(frame->registers, saved->registers, body->named);
        }
    }
    for (TrpWaitingFrame *saved = outermost; pushed && saved; saved = saved->callee) {
        memset(saved->registers, 0, saved->body->named);
    }
    trp_waiting_frame_free(world, outermost);
    if (pushed) {
        trp_machine_run(machine, machine->top->at + 1);
    }
    machine->top = &machine->base;
}

/* Of the call from C that has just ended. One that was stopped has spent everything. */
static int64_t steps_spent(const TrpMachine *machine) {
    int64_t budget = trp_machine_budget(machine->world);
    return machine->fuel < -budget
               ? budget
               : (machine->refuelled ? budget : machine->first_grant) - machine->fuel;
}

void trp_machine_wake(TrpMachine *machine, float dt) {
    TrpWorld *world = machine->world;
    machine->is_crowded = false;
    if (!machine->waiting.count ||
        machine->waiting.items[0].deadline.due > trp_world_reached(world)) {
        return;
    }
    uint64_t first_new = machine->next_order;
    machine->spare_steps = trp_machine_budget(world) + (int64_t)trp_world_object_count(world) *
                                                           WAKINGS_FOR_EACH_OBJECT * STEPS_TO_WAKE;
    machine->is_waking = true;
    while (machine->waiting.count &&
           machine->waiting.items[0].deadline.due <= trp_world_reached(world)) {
        bool wakes_again = machine->waiting.items[0].order >= first_new;
        /* One that a save kept while its object was away must not make up for all that time. */
        TrpDeadline deadline = machine->waiting.items[0].deadline;
        double due = deadline.due, start = trp_world_time(world) - dt;
        machine->woke_at = due > start ? due : start;
        TrpWaitingFrame *outermost = take_first(machine);
        trp_waiting_drop_ended(world, &outermost);
        const TrpObject *object = outermost ? timekeeper(world, outermost) : NULL;
        if (trp_time_scale(object) == 0) { /* it was paused in this frame */
            trp_deadline_follow(&deadline, object);
            trp_waiting_queue_saved(world, outermost, deadline);
        } else if (outermost) {
            trp_machine_enter(machine);
            resume(machine, outermost);
            trp_machine_leave(machine);
            if (wakes_again && machine->spare_steps > 0) {
                machine->spare_steps -= steps_spent(machine);
            }
        }
    }
    machine->is_waking = false;
}
