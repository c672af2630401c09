/* Graphs that wait at a delay, as a system's entries: a <call> with a <frame> for each function. */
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

void trp_machine_save(TrpWorld *world, void *machine, TrpStateWriter *writer) {
    size_t count = 0;
    const TrpWaitingCall *calls = trp_waiting_calls(world, &count);
    (void)machine;
    for (size_t i = 0; i < count; i++) {
        trp_write_begin(writer, "call");
        trp_write_time(writer, "due", calls[i].due);
        for (const TrpWaitingFrame *frame = calls[i].outermost; frame; frame = frame->callee) {
            save_frame(world, frame, writer);
        }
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
TrpLoaded trp_machine_load(TrpWorld *world, void *machine, const TrpSavedEntry *call) {
    double due;
    (void)machine;
    if (!trp_entry_number(call, "due", &due)) {
        return TRP_LOAD_FAILED;
    }
    bool is_outermost = true, failed = false;
    for (TrpSavedEntry each = trp_entry_first(call); each.name; each = trp_entry_next(&each)) {
        if (is_only_absent(&each, is_outermost)) {
            return TRP_LOAD_KEEP;
        }
        is_outermost = false;
    }
    TrpWaitingFrame *outermost = NULL, *frame = NULL;
    for (TrpSavedEntry each = trp_entry_first(call);
         each.name && !failed && (frame = load_frame(frame, &each, &failed)) != NULL;
         each = trp_entry_next(&each)) {
        outermost = outermost ? outermost : frame;
    }
    if (failed) {
        trp_waiting_frame_free(world, outermost);
    }
    return !failed && (!outermost || trp_waiting_queue(world, outermost, fmax(due, 0)))
               ? TRP_LOADED
               : TRP_LOAD_FAILED;
}
