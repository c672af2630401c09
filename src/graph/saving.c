/* Graphs that wait, as a system's entries: a <call> with a <frame> for each function. The call has
 * a due time or else a token. <wait-tokens> keeps a token's number from being given out twice. */
#include "graph/machine/machine.h"

static void save_frame(TrpWorld *world, const TrpWaitingFrame *frame, TrpStateWriter *writer) {
    const TrpBody *body = frame->body;
    trp_write_begin(writer, "frame");
    trp_write_text(writer, "class", body->cls->name);
    trp_write_text(writer, "event", body->event);
    trp_write_text(writer, "place", trp_waiting_place(frame));
    trp_write_object(writer, "object", trp_resolve_(world, frame->self));
    trp_write_text(writer, "locals", "all");
    /* A reference to what has been destroyed is not zero yet, but will be after a load. */
    bool writes_all = trp_writing(writer) == TRP_WRITING_HASH;
    TRP_EACH_ITEM (each, body->registers) {
        const char *value = frame->registers + each->offset;
        if (writes_all || each->initial || each->part || !trp_value_is_zero(each->type, value)) {
            trp_write_value(writer, each->name, each->type, value);
        }
    }
    trp_write_end(writer);
}

static void save_frames(TrpWorld *world, const TrpWaitingFrame *frame, TrpStateWriter *writer) {
    for (; frame; frame = frame->callee) {
        save_frame(world, frame, writer);
    }
}

void trp_machine_save(TrpWorld *world, void *state, TrpStateWriter *writer) {
    const TrpMachine *machine = state;
    size_t count = 0;
    const TrpWaitingCall *calls = trp_waiting_calls(world, &count);
    for (size_t i = 0; i < count; i++) {
        trp_write_begin(writer, "call");
        trp_write_deadline(writer, calls[i].deadline);
        save_frames(world, calls[i].outermost, writer);
        trp_write_end(writer);
    }
    TRP_EACH_ITEM (wait, machine->open) {
        if (wait->outermost) {
            const TrpInstruction *at =
                trp_waiting_instruction(trp_waiting_innermost(wait->outermost));
            trp_write_begin(writer, "call");
            trp_write_number(writer, "token", (double)wait->number);
            trp_write_object(writer, "object", trp_resolve_(world, wait->object));
            trp_write_text(writer, "function",
                           at->op == TRP_OP_CALL_LATENT ? at->function->name : NULL);
            save_frames(world, wait->outermost, writer);
            trp_write_end(writer);
        }
    }
    if (machine->last_token) {
        trp_write_begin(writer, "wait-tokens");
        trp_write_number(writer, "last", (double)machine->last_token);
        trp_write_end(writer);
    }
}

static void *find_register(void *user, const char *name, const TrpType **type) {
    TrpWaitingFrame *frame = user;
    const TrpRegister *found = trp_waiting_register(frame, name);
    *type = found ? found->type : NULL;
    return found ? frame->registers + found->offset : NULL;
}

/* Whether a build or a patch that has the frame's object and class could go on with it. */
static bool is_only_absent(const TrpSavedEntry *frame, bool is_outermost) {
    TrpObject *self = NULL;
    TrpPresence presence = trp_entry_object(frame, "object", &self);
    if (presence == TRP_STAND_IN) {
        return !trp_class_is_a(trp_class_of_(self),
                               trp_class_find(trp_registry(self), trp_entry_text(frame, "class")));
    }
    return presence != TRP_PRESENT && is_outermost;
}

static TrpWaitingFrame *load_frame(TrpWaitingFrame *caller, const TrpSavedEntry *entry,
                                   bool *failed) {
    const char *cls = trp_entry_text(entry, "class"), *event = trp_entry_text(entry, "event"),
               *place = trp_entry_text(entry, "place");
    TrpObject *self = NULL;
    bool is_here = trp_entry_object(entry, "object", &self) != TRP_LEAVING && self;
    TrpWaitingFrame *frame = is_here && cls && event && place
                                 ? trp_waiting_frame_create(caller, self, cls, event, place,
                                                            entry->log, entry->location, failed)
                                 : NULL;
    if (frame) {
        /* Unless the frame lists them all, a local variable that it leaves out was zero. */
        *failed =
            trp_entry_text(entry, "locals") && !trp_waiting_frame_start(trp_world(self), frame);
        trp_entry_values(entry, find_register, frame);
    }
    return frame;
}

/* If only a function that the call waits for is gone, the call goes on without it. */
static TrpLoaded load_frames(TrpWorld *world, const TrpSavedEntry *call, TrpWaitingFrame **chain) {
    bool is_outermost = true, failed = false;
    for (TrpSavedEntry each = trp_entry_first(call); each.name; each = trp_entry_next(&each)) {
        if (is_only_absent(&each, is_outermost)) {
            return TRP_LOAD_KEEP;
        }
        is_outermost = false;
    }
    TrpWaitingFrame *frame = NULL;
    for (TrpSavedEntry each = trp_entry_first(call);
         each.name && !failed && (frame = load_frame(frame, &each, &failed)) != NULL;
         each = trp_entry_next(&each)) {
        *chain = *chain ? *chain : frame;
    }
    if (failed) {
        trp_waiting_frame_free(world, *chain);
        *chain = NULL;
    }
    return failed ? TRP_LOAD_FAILED : TRP_LOADED;
}

/* A number that was never given out is read as 0. */
static bool read_token(const TrpSavedEntry *entry, const char *name, uint64_t *token) {
    double number = 0;
    bool done = trp_entry_number(entry, name, &number);
    *token = number >= 1 && number <= 0x1p52 ? (uint64_t)number : 0;
    return done;
}

/* A patch may have put a delay or another latent function at the node where the call waited. The
 * token's holder knows nothing of that one, so the function with that node ends. */
static void drop_if_replaced(TrpWorld *world, const TrpSavedEntry *call, TrpWaitingFrame **link) {
    while ((*link)->callee) {
        link = &(*link)->callee;
    }
    const TrpInstruction *at = trp_waiting_instruction(*link);
    const char *name = trp_entry_text(call, "function");
    bool is_same =
        at->op == TRP_OP_CALL_LATENT && name &&
        (strcmp(at->function->name, name) == 0 || trp_names_include(at->function->was, name));
    if (!is_same && (at->op == TRP_OP_CALL_LATENT || at->op == TRP_OP_DELAY)) {
        trp_warning(call->log, TRP_BAD_NODE, call->location,
                    "a call was waiting at node '%s' in %s's '%s', which now waits for something "
                    "else, so that call ends",
                    (*link)->body->nodes[at->node].id, (*link)->body->cls->name,
                    (*link)->body->event);
        trp_waiting_frame_free(world, *link);
        *link = NULL;
    }
}

static TrpLoaded load_open_call(TrpMachine *machine, const TrpSavedEntry *call) {
    TrpOpenWait wait = {0};
    TrpObject *object = NULL;
    if (!read_token(call, "token", &wait.number)) {
        return TRP_LOAD_FAILED;
    }
    if (trp_entry_object(call, "object", &object) == TRP_ABSENT) {
        return TRP_LOAD_KEEP;
    }
    wait.object = trp_handle_(object);
    TrpLoaded loaded = load_frames(machine->world, call, &wait.outermost);
    if (wait.outermost) {
        drop_if_replaced(machine->world, call, &wait.outermost);
    }
    return !wait.outermost || trp_open_waits_add(machine, wait) ? loaded : TRP_LOAD_FAILED;
}

TrpLoaded trp_machine_load(TrpWorld *world, void *state, const TrpSavedEntry *entry) {
    TrpMachine *machine = state;
    if (strcmp(entry->name, "call") != 0) {
        uint64_t last;
        bool done = read_token(entry, "last", &last);
        machine->last_token = last > machine->last_token ? last : machine->last_token;
        return done ? TRP_LOADED : TRP_LOAD_FAILED;
    }
    if (trp_entry_text(entry, "token")) {
        return load_open_call(machine, entry);
    }
    TrpDeadline deadline = {0};
    TrpWaitingFrame *chain = NULL;
    TrpLoaded loaded =
        trp_entry_deadline(entry, &deadline) ? load_frames(world, entry, &chain) : TRP_LOAD_FAILED;
    return !chain || trp_waiting_queue_saved(world, chain, deadline) ? loaded : TRP_LOAD_FAILED;
}
