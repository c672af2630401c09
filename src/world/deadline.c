/* Moments in an object's own time, held as times on the world's clock. */
#include "world/internal.h"

static TrpDeadline deadline_in(const TrpWorld *world, double seconds, float scale) {
    return scale > 0 ? (TrpDeadline){(world ? world->time : 0) + seconds / scale, 0, scale}
                     : (TrpDeadline){HUGE_VAL, seconds, 0};
}

TrpDeadline trp_deadline_after_(const TrpObject *object, double seconds) {
    return deadline_in(trp_live_world(object), seconds, trp_time_scale_(object));
}

bool trp_deadline_follow_(TrpDeadline *deadline, const TrpObject *object) {
    const TrpWorld *world = trp_live_world(object);
    float scale = trp_time_scale_(object);
    if (!world || !trp_check_given(trp_world_log(world), deadline) || scale == deadline->scale) {
        return false;
    }
    *deadline = deadline_in(world, trp_deadline_remaining(world, *deadline), scale);
    return true;
}

void trp_deadline_extend(TrpDeadline *deadline, double seconds) {
    if (!trp_check_given(NULL, deadline)) {
        return;
    }
    if (deadline->scale > 0) {
        deadline->due += seconds / deadline->scale;
    } else {
        deadline->left += seconds;
    }
}

double trp_deadline_remaining(const TrpWorld *world, TrpDeadline deadline) {
    if (!trp_check_given(NULL, world)) {
        return 0;
    }
    return deadline.scale > 0 ? (deadline.due - world->time) * deadline.scale : deadline.left;
}

bool trp_deadline_is_due(const TrpWorld *world, TrpDeadline deadline) {
    return trp_check_given(NULL, world) && deadline.due <= world->reached;
}

void trp_write_deadline(TrpStateWriter *writer, TrpDeadline deadline) {
    trp_write_time(writer, "due", deadline.due);
    if (deadline.scale != 1) {
        trp_write_number(writer, "scale", deadline.scale);
    }
    if (deadline.scale == 0) {
        trp_write_number(writer, "left", deadline.left);
    }
}

bool trp_entry_deadline(const TrpSavedEntry *entry, TrpDeadline *deadline) {
    enum { MOST_OVERDUE = 60 }; /* so that a damaged save cannot owe endless periods */
    double due, scale = 1, left = 0;
    if (!trp_check_given(NULL, entry) || !trp_check_given(entry->log, deadline) ||
        !trp_entry_number(entry, "due", &due) ||
        (trp_entry_text(entry, "scale") && !trp_entry_number(entry, "scale", &scale)) ||
        (trp_entry_text(entry, "left") && !trp_entry_number(entry, "left", &left))) {
        return false;
    }
    float fitted = (float)fmin(fmax(scale, 0), TRP_MAX_TIME_SCALE);
    *deadline = fitted > 0 ? (TrpDeadline){fmax(due, 0), 0, fitted}
                           : (TrpDeadline){HUGE_VAL, fmax(left, -MOST_OVERDUE), 0};
    return true;
}
