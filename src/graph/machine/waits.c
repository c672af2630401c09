/* The records of waiting calls and their frames, and finding those of one object. */
#include "graph/machine/waits.h"

enum { FIRST_SWEEP = 64 };

/* ---- Links ---- */

TrpWaitTies *trp_wait_tie(TrpMachine *machine, TrpWaitingCall *call) {
    if (!call->ties && !(call->ties = trp_new(trp_world_allocator(machine->world), TrpWaitTies))) {
        (void)trp_out_of_memory(trp_world_log(machine->world));
    }
    return call->ties;
}

bool trp_wait_link(TrpMachine *machine, TrpMap *index, TrpWaitLink *link, TrpWaitingCall *call,
                   uint64_t key) {
    TrpMapEntry *entry = trp_map_add(trp_world_allocator(machine->world), index, key);
    if (!entry) {
        return trp_out_of_memory(trp_world_log(machine->world));
    }
    *link = (TrpWaitLink){NULL, entry->pointer, call, key};
    if (link->next) {
        link->next->previous = link;
    }
    entry->pointer = link;
    return true;
}

void trp_wait_unlink(TrpMap *index, TrpWaitLink *link) {
    if (!link->key) {
        return;
    }
    if (link->next) {
        link->next->previous = link->previous;
    }
    if (link->previous) {
        link->previous->next = link->next;
    } else if (link->next) {
        trp_map_find(index, link->key)->pointer = link->next;
    } else {
        trp_map_remove(index, link->key);
    }
    link->key = 0;
}

/* ---- Frames ---- */

static size_t frame_size(const TrpBody *body) {
    return trp_align_up(sizeof(TrpWaitingFrame), TRP_REGISTER_ALIGNMENT) + body->named;
}

TrpWaitingFrame *trp_waiting_frame_allocate(TrpWorld *world, const TrpBody *body,
                                            const TrpObject *self, uint32_t wait) {
    char *memory = trp_allocate(trp_world_allocator(world), 1, frame_size(body));
    TrpWaitingFrame *frame = (TrpWaitingFrame *)(void *)memory;
    if (!frame) {
        (void)trp_out_of_memory(trp_world_log(world));
        return NULL;
    }
    frame->body = body;
    frame->self = trp_handle_(self);
    frame->data = trp_is_data(self) ? self->kind_->cls : NULL;
    frame->wait = wait;
    frame->registers = memory + frame_size(body) - body->named;
    memcpy(frame->registers + TRP_SELF_REGISTER, &frame->self, sizeof frame->self);
    return frame;
}

TrpWaitingFrame *trp_waiting_frame_copy(TrpMachine *machine, const TrpBody *body,
                                        const TrpObject *self, uint32_t wait,
                                        const char *registers) {
    TrpWorld *world = machine->world;
    TrpWaitingFrame *copy = trp_waiting_frame_allocate(world, body, self, wait);
    if (!copy) {
        return NULL;
    }
    bool done = true;
    memcpy(copy->registers, registers, body->named);
    TRP_EACH_ITEM (slot, body->owned) {
        if (slot->offset < body->named) {
            done &= trp_value_own((TrpStore){trp_world_allocator(world), NULL}, slot->type,
                                  copy->registers + slot->offset, TRP_COPY_ALL);
        }
    }
    if (done || trp_out_of_memory(trp_world_log(world))) {
        return copy;
    }
    trp_waiting_frame_free(machine, copy);
    return NULL;
}

void trp_waiting_frame_free(TrpMachine *machine, TrpWaitingFrame *frame) {
    while (frame) {
        TrpWaitingFrame *callee = frame->callee;
        trp_wait_unlink(&machine->by_object, &frame->by_object);
        trp_registers_release(machine->world, frame->body, frame->registers, 0, frame->body->named);
        trp_free(trp_world_allocator(machine->world), frame, 1, frame_size(frame->body));
        frame = callee;
    }
}

static bool is_alive(const TrpWorld *world, const TrpWaitingFrame *frame) {
    return frame && (trp_resolve_(world, frame->self) || frame->data);
}

/* A function ends with its object, and whatever waits for it gets zero. */
void trp_waiting_drop_ended(TrpMachine *machine, TrpWaitingFrame **link) {
    while (is_alive(machine->world, *link)) {
        link = &(*link)->callee;
    }
    trp_waiting_frame_free(machine, *link);
    *link = NULL;
}

const TrpObject *trp_timekeeper(const TrpWorld *world, const TrpWaitingFrame *frame) {
    const TrpObject *found = NULL;
    for (; is_alive(world, frame); frame = frame->callee) {
        found = frame->data ? found : trp_resolve_(world, frame->self);
    }
    return found;
}

/* ---- Records ---- */

TrpWaitingCall *trp_wait_create(TrpMachine *machine) {
    TrpWaitingCall *call = machine->spare
                               ? machine->spare
                               : trp_new(trp_world_allocator(machine->world), TrpWaitingCall);
    machine->spare = NULL;
    if (call && call->ties) {
        *call->ties = (TrpWaitTies){0};
    }
    if (call) {
        call->order = machine->next_order++;
    } else {
        (void)trp_out_of_memory(trp_world_log(machine->world));
    }
    return call;
}

TrpWaitingCall *trp_wait_add(TrpMachine *machine, TrpWaitingCalls *list) {
    TrpWaitingCall *call = trp_wait_create(machine);
    if (call && !trp_list_push(trp_world_allocator(machine->world), list, call)) {
        (void)trp_out_of_memory(trp_world_log(machine->world));
        trp_wait_free(machine, call);
        return NULL;
    }
    return call;
}

/* A wait that could not be found again is better ended. */
static void index_frames(TrpMachine *machine, TrpWaitingCall *call) {
    for (TrpWaitingFrame *frame = call->outermost; frame; frame = frame->callee) {
        if (frame->self &&
            !trp_wait_link(machine, &machine->by_object, &frame->by_object, call, frame->self)) {
            trp_wait_close(machine, call);
            return;
        }
    }
}

static const TrpSourceNode *node_of(const TrpWaitingFrame *frame) {
    return &frame->body->nodes[trp_waiting_instruction(frame)->node];
}

static uint64_t node_key(TrpHandle object, const TrpSourceNode *node) {
    return trp_hash_word(trp_hash_word(0, object), trp_pointer_key(node)) | 1;
}

void trp_wait_give_frames(TrpMachine *machine, TrpWaitingCall *call, TrpWaitingFrame *outermost) {
    if (!call) {
        trp_waiting_frame_free(machine, outermost);
        return;
    }
    call->outermost = outermost;
    const TrpWaitingFrame *last = outermost ? trp_waiting_innermost(outermost) : NULL;
    const TrpWaiter *waiter = last ? trp_waiter_of(last) : NULL;
    if (waiter && waiter->is_sought &&
        !(trp_wait_tie(machine, call) &&
          trp_wait_link(machine, &machine->by_node, &call->ties->by_node, call,
                        node_key(last->self, node_of(last))))) {
        trp_wait_close(machine, call);
    } else if (machine->indexes_objects) {
        index_frames(machine, call);
    }
}

TrpWaitingFrame *trp_wait_take_frames(TrpMachine *machine, TrpWaitingCall *call) {
    TrpWaitingFrame *outermost = call->outermost;
    for (TrpWaitingFrame *frame = outermost; machine->indexes_objects && frame;
         frame = frame->callee) {
        trp_wait_unlink(&machine->by_object, &frame->by_object);
    }
    if (call->ties) {
        trp_wait_unlink(&machine->by_token, &call->ties->by_token);
        trp_wait_unlink(&machine->by_event, &call->ties->by_event);
        trp_wait_unlink(&machine->by_node, &call->ties->by_node);
    }
    call->outermost = NULL;
    call->starting = NULL;
    return outermost;
}

void trp_wait_close(TrpMachine *machine, TrpWaitingCall *call) {
    trp_waiting_frame_free(machine, trp_wait_take_frames(machine, call));
}

void trp_wait_free(TrpMachine *machine, TrpWaitingCall *call) {
    if (call->outermost || call->ties) {
        trp_wait_close(machine, call);
    }
    if (machine->spare) {
        trp_delete(trp_world_allocator(machine->world), call->ties);
        trp_delete(trp_world_allocator(machine->world), call);
    } else {
        machine->spare = call;
    }
}

bool trp_wait_is_open(const TrpWorld *world, const TrpWaitingCall *call) {
    TrpHandle object = trp_ties_of(call)->token.object_.handle, source = trp_ties_of(call)->source;
    return (call->starting || is_alive(world, call->outermost)) &&
           (!object || trp_resolve_(world, object)) && (!source || trp_resolve_(world, source));
}

void trp_waits_sweep_list(TrpMachine *machine, TrpWaitingCalls *list) {
    uint32_t kept = 0;
    TRP_EACH_ITEM (call, *list) {
        if (trp_wait_is_open(machine->world, *call) || trp_ties_of(*call)->is_heard) {
            trp_waiting_drop_ended(machine, &(*call)->outermost);
            list->items[kept++] = *call;
        } else {
            trp_wait_free(machine, *call);
        }
    }
    list->count = kept;
}

void trp_waits_sweep(TrpMachine *machine) {
    trp_queue_sweep(machine);
    trp_waits_sweep_list(machine, &machine->open);
    if (!machine->is_advancing) {
        trp_waits_sweep_list(machine, &machine->timelines);
    }
    trp_tokens_sweep(machine);
    machine->next_sweep = 2 * trp_wait_count(machine) + machine->last_tokens.count + FIRST_SWEEP;
}

void trp_waits_visit(TrpMachine *machine,
                     void (*visit)(TrpMachine *machine, TrpWaitingCall *call)) {
    TRP_EACH_ITEM (queued, machine->queue) {
        visit(machine, queued->call);
    }
    TRP_EACH_ITEM (call, machine->open) {
        visit(machine, *call);
    }
    TRP_EACH_ITEM (call, machine->timelines) {
        visit(machine, *call);
    }
}

void trp_waits_clear(TrpMachine *machine) {
    trp_waits_visit(machine, trp_wait_free);
    machine->queue.count = machine->open.count = machine->timelines.count = 0;
    trp_map_free(trp_world_allocator(machine->world), &machine->last_tokens);
}

/* ---- The waits of one object ---- */

/* A world keeps the index only from the first time that it is needed. */
static TrpWaitLink *first_link(TrpMachine *machine, const TrpObject *object) {
    if (!machine->indexes_objects) {
        machine->indexes_objects = true;
        trp_waits_visit(machine, index_frames);
    }
    return trp_map_pointer(&machine->by_object, object->handle_);
}

TrpWaitingCall *trp_wait_at_node(TrpMachine *machine, const TrpInstruction *at) {
    const TrpSourceNode *node = &machine->top->body->nodes[at->node];
    TrpHandle self = trp_handle_(machine->top->self);
    const TrpWaitLink *link =
        self ? trp_map_pointer(&machine->by_node, node_key(self, node)) : NULL;
    for (; link; link = link->next) {
        TrpWaitingFrame *outermost = link->call->outermost;
        const TrpWaitingFrame *last = outermost ? trp_waiting_innermost(outermost) : NULL;
        if (last && last->self == self && node_of(last) == node) {
            return link->call;
        }
    }
    return NULL;
}

void trp_service_cancel(TrpFrame *frame, const TrpInstruction *at) {
    if (trp_is_data(frame->self)) {
        trp_fault_of_target(frame, &(TrpInstruction){.node = at->node, .b = TRP_SELF_REGISTER});
    }
    for (TrpWaitingCall *call; (call = trp_wait_at_node(frame->machine, at)) != NULL;) {
        trp_wait_close(frame->machine, call);
    }
}

/* NULL unless the object is alive, in a world that has run graphs. */
static TrpMachine *machine_for(const TrpObject *object, const char *call) {
    const TrpWorld *world = trp_live_world(object);
    return world && trp_check_serial(world, call) ? trp_machine_find(world) : NULL;
}

void trp_cancel_waits_(TrpObject *object) {
    TrpMachine *machine = machine_for(object, "trp_cancel_waits");
    for (const TrpWaitLink *link; machine && (link = first_link(machine, object)) != NULL;) {
        TrpWaitingCall *call = link->call;
        TrpWaitingFrame **cut = &call->outermost;
        while ((*cut)->self != object->handle_) {
            cut = &(*cut)->callee;
        }
        trp_waiting_frame_free(machine, *cut);
        *cut = NULL;
        if (trp_wait_is_open(machine->world, call)) {
            trp_wait_finish(machine, call);
        } else {
            trp_wait_close(machine, call);
        }
    }
}

bool trp_has_waits_(const TrpObject *object) {
    TrpMachine *machine = machine_for(object, "trp_has_waits");
    for (const TrpWaitLink *link = machine ? first_link(machine, object) : NULL; link;
         link = link->next) {
        const TrpWaitingFrame *frame = link->call->outermost;
        while (frame->self != object->handle_ && is_alive(machine->world, frame)) {
            frame = frame->callee;
        }
        if (frame->self == object->handle_ && trp_wait_is_open(machine->world, link->call)) {
            return true;
        }
    }
    return false;
}
