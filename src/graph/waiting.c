/* Finding a waiting call's place in the code again, from its names. */
#include "graph/events.h"
#include "graph/machine/machine.h"

static const char *node_in(const char *place) {
    const char *slash = strrchr(place, '/');
    return slash ? slash + 1 : place;
}

/* The wait's number, or the count of them if there is none. */
static uint32_t find_wait(const TrpBody *body, const char *place) {
    uint32_t found = body->waits.count, alike = 0;
    for (uint32_t i = 0; i < body->waits.count; i++) {
        if (strcmp(body->waits.items[i].place, place) == 0) {
            return i;
        }
        if (strcmp(node_in(body->waits.items[i].place), node_in(place)) == 0) {
            found = i;
            alike++;
        }
    }
    return alike == 1 ? found : body->waits.count;
}

/* The callee writes its result into the caller's block, so the two must agree on the function. */
static bool calls(const TrpWaitingFrame *caller, const TrpBody *callee) {
    const TrpBody *body = caller->body;
    const TrpInstruction *at =
        body->code[TRP_FAST] + body->waits.items[caller->wait].instruction[TRP_FAST];
    return at->op != TRP_OP_DELAY && at->function == callee->function;
}

TrpWaitingFrame *trp_waiting_frame_create(TrpWaitingFrame *caller, TrpObject *self,
                                          const char *class_name, const char *event,
                                          const char *place, TrpLocation location, bool *failed) {
    TrpWorld *world = self->kind_->world;
    const TrpClass *cls = trp_class_find(world->registry, class_name);
    const TrpEntry *entry =
        cls && trp_kind_is_a(self->kind_, cls) ? trp_entry_named(cls, event) : NULL;
    const TrpBody *body = entry ? entry->body : NULL;
    uint32_t wait = body ? find_wait(body, place) : 0;
    if (!body || wait == body->waits.count || (caller && !calls(caller, body))) {
        trp_warning(trp_world_log(world), TRP_BAD_NODE, location,
                    "a call was waiting at node '%s' in %s's '%s', which no longer leads there, so "
                    "that call ends",
                    node_in(place), class_name, event);
        return NULL;
    }
    TrpWaitingFrame *frame = trp_waiting_frame_allocate(world, body, self->handle_, wait);
    *failed |= !frame;
    if (caller) {
        caller->callee = frame;
    }
    return frame;
}

const TrpRegister *trp_waiting_register(const TrpWaitingFrame *frame, const char *name) {
    TRP_EACH_ITEM (each, frame->body->registers) {
        if (strcmp(each->name, name) == 0) {
            return each;
        }
    }
    return NULL;
}

static bool copy_registers(TrpWorld *world, TrpWaitingFrame *frame, const TrpWaitingFrame *old) {
    TRP_EACH_ITEM (from, old->body->registers) {
        const TrpRegister *to = trp_waiting_register(frame, from->name);
        if (to && trp_type_accepts(to->type, from->type) &&
            !trp_value_assign((TrpStore){&world->allocator, NULL}, to->type,
                              frame->registers + to->offset, old->registers + from->offset)) {
            return trp_out_of_memory(trp_world_log(world));
        }
    }
    return true;
}

static bool is_outdated(const TrpWaitingFrame *frame) {
    while (frame && trp_entry_named(frame->body->cls, frame->body->event)->body == frame->body) {
        frame = frame->callee;
    }
    return frame != NULL;
}

static bool update_call(TrpWorld *world, TrpWaitingCall *call) {
    TrpWaitingFrame *outermost = NULL, *frame = NULL;
    bool failed = false;
    for (const TrpWaitingFrame *old = call->outermost; old && !failed; old = old->callee) {
        const TrpBody *body = old->body;
        frame = trp_waiting_frame_create(frame, trp_resolve_(world, old->self), body->cls->name,
                                         body->event, trp_waiting_place(old), body->cls->location,
                                         &failed);
        if (!frame) {
            break;
        }
        outermost = outermost ? outermost : frame;
        failed = !copy_registers(world, frame, old);
    }
    trp_waiting_frame_free(world, failed ? outermost : call->outermost);
    call->outermost = failed ? call->outermost : outermost;
    return !failed;
}

bool trp_waiting_update(TrpWorld *world) {
    size_t count;
    TrpWaitingCall *waiting = (TrpWaitingCall *)trp_waiting_calls(world, &count);
    bool done = true;
    for (size_t i = 0; i < count; i++) {
        done &= !is_outdated(waiting[i].outermost) || update_call(world, &waiting[i]);
    }
    return done;
}
