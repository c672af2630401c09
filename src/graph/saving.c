/* Graphs that wait, as a system's entries: a <call> with a <frame> for each function. The call says
 * what it waits for: a due time, a latent function, an event, or the next frame of a timeline.
 * <wait-tokens> keeps an object from giving out a token's number twice. */
#include "graph/machine/waits.h"
#include "world/restore.h"

#include <troupe/library.h>

#include <stdlib.h>

/* ---- Saving ---- */

static void save_frame(TrpWorld *world, const TrpWaitingFrame *frame, TrpStateWriter *writer) {
    const TrpBody *body = frame->body;
    trp_write_begin(writer, "frame");
    trp_write_text(writer, "class", body->cls->name);
    trp_write_text(writer, "event", body->event);
    trp_write_text(writer, "place", trp_waiting_place(frame));
    trp_write_object(writer, "object", trp_resolve_(world, frame->self));
    trp_write_text(writer, "data", frame->data ? frame->data->name : NULL);
    trp_write_text(writer, "locals", "all");
    /* A reference to what has been destroyed is not zero yet, but will be after a load. */
    bool writes_all = trp_writing(writer) == TRP_WRITING_HASH;
    TRP_EACH_ITEM (each, body->registers) {
        const char *value = frame->registers + each->offset;
        if (writes_all || each->initial || each->part || each->type->plan_->is_defined ||
            !trp_value_is_zero(each->type, value)) {
            trp_write_value(writer, each->name, each->type, value);
        }
    }
    trp_write_end(writer);
}

static void save_call(TrpWorld *world, const TrpWaitingCall *call, bool is_queued,
                      TrpStateWriter *writer) {
    if (!call->outermost) {
        return;
    }
    const TrpWaitTies *ties = trp_ties_of(call);
    const TrpWaiter *waiter = trp_waiter_of(trp_waiting_innermost(call->outermost));
    const TrpProperty *event =
        waiter && waiter->kind == TRP_WAITS_FOR_EVENT ? waiter->property : ties->event;
    trp_write_begin(writer, "call");
    if (is_queued) {
        trp_write_deadline(writer, call->deadline);
    }
    /* An entry goes with the first object that it names, when only part of a world is saved. */
    if (ties->token.number_ || ties->source) {
        trp_write_object(writer, "caller", trp_resolve_(world, call->outermost->self));
    }
    if (ties->token.number_) {
        trp_write_number(writer, "token", (double)ties->token.number_);
        trp_write_object(writer, "object", trp_resolve_(world, ties->token.object_.handle));
    }
    trp_write_object(writer, "source", trp_resolve_(world, ties->source));
    trp_write_text(writer, "dispatcher", event ? event->name : NULL);
    trp_write_text(writer, "function", waiter && waiter->function ? waiter->function->name : NULL);
    if (waiter && waiter->kind == TRP_WAITS_AS_TIMELINE) {
        trp_write_text(writer, "timeline", call->reverses ? "reverse" : "play");
        trp_write_number(writer, "behind", trp_world_time(world) - call->played_until);
    }
    for (const TrpWaitingFrame *frame = call->outermost; frame; frame = frame->callee) {
        save_frame(world, frame, writer);
    }
    trp_write_end(writer);
}

typedef struct LastToken {
    uint64_t seniority, number;
    const TrpObject *object;
} LastToken;

static int compare_last_tokens(const void *a, const void *b) {
    uint64_t left = ((const LastToken *)a)->seniority, right = ((const LastToken *)b)->seniority;
    return (left > right) - (left < right);
}

static void save_last_tokens(TrpWorld *world, const TrpMap *numbers, TrpStateWriter *writer) {
    LastToken *all = trp_allocate(trp_work_allocator(world), numbers->count, sizeof *all);
    if (!all) {
        (void)trp_out_of_memory(trp_world_log(world));
        trp_write_failure(writer);
        return;
    }
    uint32_t count = 0;
    for (const TrpMapEntry *entry = numbers->entries; count < numbers->count; entry++) {
        const TrpObject *object = trp_resolve_(world, entry->key);
        if (entry->key) {
            all[count++] = (LastToken){object ? trp_seniority(world, object) : UINT64_MAX,
                                       entry->number, object};
        }
    }
    qsort(all, count, sizeof *all, compare_last_tokens);
    for (uint32_t i = 0; i < count; i++) {
        trp_write_begin(writer, "wait-tokens");
        trp_write_object(writer, "object", all[i].object);
        trp_write_number(writer, "last", (double)all[i].number);
        trp_write_end(writer);
    }
    trp_free(trp_work_allocator(world), all, count, sizeof *all);
}

void trp_machine_save(TrpWorld *world, void *state, TrpStateWriter *writer) {
    TrpMachine *machine = state;
    trp_waits_sweep(machine);
    TRP_EACH_ITEM (queued, machine->queue) {
        save_call(world, queued->call, true, writer);
    }
    TRP_EACH_ITEM (call, machine->open) {
        save_call(world, *call, false, writer);
    }
    TRP_EACH_ITEM (call, machine->timelines) {
        save_call(world, *call, false, writer);
    }
    if (machine->last_tokens.count) {
        save_last_tokens(world, &machine->last_tokens, writer);
    }
}

/* ---- Loading frames ---- */

static void *find_register(void *user, const char *name, const TrpType **type) {
    TrpWaitingFrame *frame = user;
    const TrpRegister *found = trp_waiting_register(frame, name);
    *type = found ? found->type : NULL;
    return found ? frame->registers + found->offset : NULL;
}

/* Whether a build or a patch that has the frame's object and class could go on with it. */
static bool is_only_absent(const TrpWorld *world, const TrpSavedEntry *frame, bool is_outermost) {
    const TrpRegistry *registry = trp_registry(world);
    const char *data = trp_entry_text(frame, "data");
    if (data) {
        return !trp_class_find(registry, data) && is_outermost;
    }
    TrpObject *self = NULL;
    TrpPresence presence = trp_entry_object(frame, "object", &self);
    if (presence == TRP_STAND_IN) {
        return !trp_class_is_a(trp_class_of_(self),
                               trp_class_find(registry, trp_entry_text(frame, "class")));
    }
    return presence != TRP_PRESENT && is_outermost;
}

/* NULL if it is gone. */
static const TrpObject *self_of(TrpWorld *world, const TrpSavedEntry *frame) {
    const char *data = trp_entry_text(frame, "data");
    TrpObject *self = NULL;
    if (data) {
        return trp_defaults_in_(world, trp_class_find(trp_registry(world), data));
    }
    return trp_entry_object(frame, "object", &self) != TRP_LEAVING ? self : NULL;
}

/* Where a patch has hidden items that a loop had come to, its index moves back, so that the next
 * round takes the first item that it has not seen. */
static void realign_loops(const TrpSavedEntry *entry, TrpWaitingFrame *frame) {
    TRP_EACH_ITEM (each, frame->body->registers) {
        int32_t *index = (void *)(frame->registers + each->loop_index);
        if (each->loop_index && trp_type_grows(each->type) && *index >= 0) {
            *index -= (int32_t)trp_entry_hidden_items(entry, each->name, each->type,
                                                      (void *)(frame->registers + each->offset),
                                                      (uint32_t)*index + 1);
        }
    }
}

static void warn_if_data_is_gone(const TrpWorld *world, const TrpSavedEntry *frame,
                                 const char *outcome) {
    const char *data = trp_entry_text(frame, "data");
    if (data && !trp_class_find(trp_registry(world), data)) {
        trp_warning(frame->log, TRP_BAD_NODE, frame->location,
                    "a call was waiting in the prefab '%s', which is gone, so that call %s", data,
                    outcome);
    }
}

static TrpWaitingFrame *load_frame(TrpWorld *world, TrpWaitingFrame *caller,
                                   const TrpSavedEntry *entry, bool *failed) {
    const char *cls = trp_entry_text(entry, "class"), *event = trp_entry_text(entry, "event"),
               *place = trp_entry_text(entry, "place");
    const TrpObject *self = self_of(world, entry);
    TrpWaitingFrame *frame = self && cls && event && place
                                 ? trp_waiting_frame_create(caller, self, cls, event, place,
                                                            entry->log, entry->location, failed)
                                 : NULL;
    if (frame) {
        /* Unless the frame lists them all, a local variable that it leaves out was zero. */
        *failed = trp_entry_text(entry, "locals") && !trp_waiting_frame_start(world, frame);
        trp_entry_values(entry, find_register, frame);
        realign_loops(entry, frame);
    } else {
        warn_if_data_is_gone(world, entry, "ends");
    }
    return frame;
}

/* If only a function that the call waits for is gone, the call goes on without it. */
static TrpLoaded load_frames(TrpMachine *machine, const TrpSavedEntry *call,
                             TrpWaitingFrame **chain) {
    bool is_outermost = true, failed = false;
    for (TrpSavedEntry each = trp_entry_first(call); each.name; each = trp_entry_next(&each)) {
        if (is_only_absent(machine->world, &each, is_outermost)) {
            warn_if_data_is_gone(machine->world, &each, "is kept but does not go on");
            return TRP_LOAD_KEEP;
        }
        is_outermost = false;
    }
    TrpWaitingFrame *frame = NULL;
    for (TrpSavedEntry each = trp_entry_first(call);
         each.name && !failed &&
         (frame = load_frame(machine->world, frame, &each, &failed)) != NULL;
         each = trp_entry_next(&each)) {
        *chain = *chain ? *chain : frame;
    }
    if (failed) {
        trp_waiting_frame_free(machine, *chain);
        *chain = NULL;
    }
    return failed ? TRP_LOAD_FAILED : TRP_LOADED;
}

/* ---- Loading what a call waits for ---- */

typedef struct SavedWait {
    bool is_queued;
    TrpDeadline deadline;
    uint64_t number;
    TrpObject *object, *source;
    const char *function, *dispatcher, *timeline;
    double behind;
} SavedWait;

/* A number that was never given out is read as 0. */
static bool read_token(const TrpSavedEntry *entry, const char *name, uint64_t *token) {
    double number = 0;
    bool done = trp_entry_number(entry, name, &number);
    *token = number >= 1 && number <= 0x1p52 ? (uint64_t)number : 0;
    return done;
}

static TrpLoaded read_wait(const TrpSavedEntry *entry, SavedWait *wait) {
    bool has_token = trp_entry_text(entry, "token") != NULL;
    *wait = (SavedWait){.function = trp_entry_text(entry, "function"),
                        .dispatcher = trp_entry_text(entry, "dispatcher"),
                        .timeline = trp_entry_text(entry, "timeline")};
    wait->is_queued =
        !wait->timeline && (trp_entry_text(entry, "due") || (!has_token && !wait->dispatcher));
    if ((wait->is_queued && !trp_entry_deadline(entry, &wait->deadline)) ||
        (has_token && !read_token(entry, "token", &wait->number)) ||
        (wait->timeline && !trp_entry_number(entry, "behind", &wait->behind))) {
        return TRP_LOAD_FAILED;
    }
    return trp_entry_object(entry, "object", &wait->object) == TRP_ABSENT ||
                   trp_entry_object(entry, "source", &wait->source) == TRP_ABSENT
               ? TRP_LOAD_KEEP
               : TRP_LOADED;
}

static bool is_called(const char *saved, const char *name, const char *was) {
    return saved && (strcmp(name, saved) == 0 || trp_names_include(was, saved));
}

static bool waits_for_same(const SavedWait *wait, const TrpWaitingFrame *frame, bool is_alone) {
    const TrpWaiter *waiter = trp_waiter_of(frame);
    if (wait->timeline || (waiter && waiter->kind == TRP_WAITS_AS_TIMELINE)) {
        return wait->timeline && waiter && waiter->kind == TRP_WAITS_AS_TIMELINE && is_alone &&
               !frame->data;
    }
    if (!waiter) {
        return true;
    }
    if (waiter->kind == TRP_WAITS_FOR_FUNCTION) {
        return is_called(wait->function, waiter->function->name, waiter->function->was) &&
               (wait->is_queued || !wait->dispatcher);
    }
    if (waiter->kind == TRP_WAITS_FOR_EVENT) {
        return is_called(wait->dispatcher, waiter->property->name, waiter->property->was) &&
               (wait->is_queued || trp_property_at(wait->source, waiter->property));
    }
    return wait->is_queued && !wait->function && !wait->dispatcher;
}

/* A patch may have put another kind of wait at the node where the call waited. What was to wake the
 * call knows nothing of that one, so the function with that node ends. */
static void drop_if_replaced(TrpMachine *machine, const TrpSavedEntry *entry, const SavedWait *wait,
                             TrpWaitingFrame **chain) {
    TrpWaitingFrame **link = chain;
    while ((*link)->callee) {
        link = &(*link)->callee;
    }
    if (!waits_for_same(wait, *link, link == chain)) {
        const TrpBody *body = (*link)->body;
        trp_warning(entry->log, TRP_BAD_NODE, entry->location,
                    "a call was waiting at node '%s' in %s's '%s', which now waits for something "
                    "else, so that call ends",
                    body->nodes[trp_waiting_instruction(*link)->node].id, body->cls->name,
                    body->event);
        link = wait->timeline ? chain : link;
        trp_waiting_frame_free(machine, *link);
        *link = NULL;
    }
}

/* The inputs that have no wire are taken from today's graph, so that a patch retimes a loop. */
static void load_timeline(const TrpWorld *world, const SavedWait *wait, TrpWaitingCall *call,
                          TrpWaitingFrame *frame) {
    const TrpWaitRegister *inputs = trp_waiter_of(frame)->registers;
    for (int i = 0; i < TRP_TIMELINE_VALUE; i++) {
        if (inputs[i].constant) {
            memcpy(frame->registers + inputs[i].at, inputs[i].constant, inputs[i].type->size);
        }
    }
    call->reverses = strcmp(wait->timeline, "reverse") == 0;
    call->played_until = trp_world_time(world) - (isfinite(wait->behind) ? wait->behind : 0);
}

/* The function that named the dispatcher may have ended, and left its caller to wait. */
static const TrpProperty *dispatcher_of(const SavedWait *wait, TrpWaitingFrame *chain) {
    const TrpWaiter *waiter = trp_waiter_of(trp_waiting_innermost(chain));
    const TrpProperty *found = waiter ? waiter->property
                               : wait->source
                                   ? trp_class_property(wait->source->kind_->cls, wait->dispatcher)
                                   : NULL;
    return found && found->type->kind == TRP_TYPE_EVENT ? found : NULL;
}

/* Takes over the frames even when it fails. */
static bool add_call(TrpMachine *machine, const SavedWait *wait, TrpWaitingFrame *chain) {
    bool is_for_event = wait->dispatcher && !wait->is_queued && !wait->timeline;
    const TrpProperty *event = is_for_event ? dispatcher_of(wait, chain) : NULL;
    if (is_for_event && !event) {
        trp_waiting_frame_free(machine, chain);
        return true;
    }
    TrpWaitingCall *call =
        wait->is_queued
            ? trp_queue_wait(machine, wait->deadline)
            : trp_wait_add(machine, wait->timeline ? &machine->timelines : &machine->open);
    if (call && wait->timeline) {
        load_timeline(machine->world, wait, call, chain);
    }
    trp_wait_give_frames(machine, call, chain);
    return call && call->outermost &&
           (!wait->number ||
            trp_wait_give_token(machine, call, trp_handle_(wait->object), wait->number)) &&
           (!event || trp_wait_for_event(machine, call, wait->source, event));
}

static TrpLoaded load_last_token(TrpMachine *machine, const TrpSavedEntry *entry) {
    TrpObject *object = NULL;
    uint64_t last;
    if (trp_entry_object(entry, "object", &object) == TRP_ABSENT) {
        return TRP_LOAD_KEEP;
    }
    return read_token(entry, "last", &last) &&
                   trp_tokens_note_used(machine, trp_handle_(object), last)
               ? TRP_LOADED
               : TRP_LOAD_FAILED;
}

TrpLoaded trp_machine_load(TrpWorld *world, void *state, const TrpSavedEntry *entry) {
    TrpMachine *machine = state;
    (void)world;
    if (strcmp(entry->name, "call") != 0) {
        return load_last_token(machine, entry);
    }
    SavedWait wait;
    TrpWaitingFrame *chain = NULL;
    TrpLoaded loaded = read_wait(entry, &wait);
    loaded = loaded == TRP_LOADED ? load_frames(machine, entry, &chain) : loaded;
    if (chain) {
        drop_if_replaced(machine, entry, &wait, &chain);
    }
    return !chain || add_call(machine, &wait, chain) ? loaded : TRP_LOAD_FAILED;
}
