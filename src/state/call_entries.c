/* Graphs that wait at a delay, as the entries of a difference: a frame for each function. */
#include "graph/waiting.h"
#include "state/systems.h"

static TrpStateEntry *capture_frame(TrpCapture *capture, const TrpWaitingFrame *frame) {
    const TrpBody *body = frame->body;
    const char *self = trp_capture_address_text(capture, trp_resolve_(capture->world, frame->self));
    TrpStateEntry *entry =
        trp_capture_entry(capture, "frame",
                          TRP_FIELDS("class", body->cls->name, "event", body->event, "place",
                                     trp_waiting_place(frame), "object", self, "locals", "all"));
    TrpDatum **end = entry ? &entry->values : NULL;
    TRP_EACH_ITEM (each, body->registers) {
        const char *value = frame->registers + each->offset;
        if (end && (each->initial || each->part || !trp_value_is_zero(each->type, value))) {
            TRP_APPEND(end, trp_capture_value(capture, each->name, each->type, value));
        }
    }
    return entry;
}

void trp_capture_calls(TrpCapture *capture) {
    TrpDifference *difference = capture->difference;
    size_t count = 0;
    const TrpWaitingCall *calls = trp_waiting_calls(capture->world, &count);
    for (size_t i = 0; i < count && !difference->failed; i++) {
        TrpStateEntry *call = trp_capture_entry(
            capture, "call", TRP_FIELDS("due", trp_capture_number_text(capture, calls[i].due)));
        TrpStateEntry **end = call ? &call->first : NULL;
        for (const TrpWaitingFrame *frame = calls[i].outermost; end && frame;
             frame = frame->callee) {
            TrpStateEntry *entry = capture_frame(capture, frame);
            if (entry) {
                entry->parent = call;
            }
            TRP_APPEND(end, entry);
        }
        (void)trp_difference_push(difference, &difference->entries, call);
    }
}

static void restore_registers(TrpApply *apply, const TrpStateEntry *entry, TrpWaitingFrame *frame) {
    for (const TrpDatum *datum = entry->values; datum; datum = datum->next) {
        const TrpRegister *found = trp_waiting_register(frame, datum->name);
        if (found) {
            trp_convert(apply, datum, found->type, frame->registers + found->offset, NULL);
        }
    }
}

/* Whether a build or a patch that has the frame's object and class could go on with it. */
static bool is_only_absent(TrpApply *apply, const TrpStateEntry *frame, bool is_outermost) {
    const TrpTarget *target =
        trp_apply_find(apply, trp_address_read(trp_entry_get(frame, "object"))).target;
    if (!target || !target->object) {
        return is_outermost;
    }
    const TrpKeptObject *kept = trp_map_pointer(&apply->kept->by_handle, target->object->handle_);
    return kept && kept->lineage &&
           !trp_class_find(apply->world->registry, trp_entry_get(frame, "class"));
}

/* If only a function that the call waits for is gone, the call goes on without it. */
TrpOutcome trp_restore_call(TrpApply *apply, const TrpStateEntry *entry) {
    TrpWaitingFrame *outermost = NULL, *frame = NULL;
    double due;
    bool failed = !trp_entry_number(apply, entry, "due", &due);
    for (const TrpStateEntry *each = entry->first; each && !failed; each = each->next) {
        if (is_only_absent(apply, each, each == entry->first)) {
            return TRP_KEEP;
        }
    }
    for (const TrpStateEntry *each = entry->first; each && !failed; each = each->next) {
        const char *cls = trp_entry_get(each, "class"), *event = trp_entry_get(each, "event"),
                   *place = trp_entry_get(each, "place");
        TrpObject *self = NULL;
        trp_entry_object(apply, each, "object", &self);
        frame = self && cls && event && place
                    ? trp_waiting_frame_create(frame, self, cls, event, place, &apply->log,
                                               trp_apply_location(apply, each->line), &failed)
                    : NULL;
        if (!frame) {
            break;
        }
        outermost = outermost ? outermost : frame;
        /* Unless the frame lists them all, a local variable that it leaves out was zero. */
        failed = trp_entry_get(each, "locals") && !trp_waiting_frame_start(apply->world, frame);
        restore_registers(apply, each, frame);
    }
    if (failed) {
        trp_waiting_frame_free(apply->world, outermost);
    }
    return !failed && (!outermost || trp_waiting_queue(apply->world, outermost, due)) ? TRP_RESTORED
                                                                                      : TRP_FAILED;
}
