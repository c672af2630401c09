/* Finding a waiting call's place in the code again, from its names. */
#include "graph/events.h"
#include "graph/machine/waits.h"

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
    const TrpInstruction *at = trp_waiting_instruction(caller);
    return at->op != TRP_OP_WAIT && at->function == callee->function;
}

static const TrpBody *body_with_wait(const TrpClass *cls, const char *event, const char *place) {
    const TrpEntry *entry = trp_entry_named(cls, event);
    const TrpBody *body = entry ? entry->body : NULL;
    return body && find_wait(body, place) < body->waits.count ? body : NULL;
}

/* A patch may have moved the event to another of the object's classes. Where the class still has an
 * event of that name, the like of it in another class is other code. */
static const TrpBody *find_body(const TrpObject *self, const char *class_name, const char *event,
                                const char *place) {
    const TrpClass *cls = trp_class_find(trp_registry(self), class_name);
    if (cls && trp_kind_is_a(self->kind_, cls) && trp_entry_named(cls, event)) {
        return body_with_wait(cls, event, place);
    }
    const TrpBody *found = NULL;
    for (cls = self->kind_->cls; cls && !found; cls = cls->parent) {
        found = body_with_wait(cls, event, place);
    }
    return found;
}

TrpWaitingFrame *trp_waiting_frame_create(TrpWaitingFrame *caller, const TrpObject *self,
                                          const char *class_name, const char *event,
                                          const char *place, const TrpLog *log,
                                          TrpLocation location, bool *failed) {
    TrpWorld *world = self->kind_->world;
    const TrpBody *body = find_body(self, class_name, event, place);
    uint32_t wait = body ? find_wait(body, place) : 0;
    if (!body || (caller && !calls(caller, body))) {
        trp_warning(log, TRP_BAD_NODE, location,
                    "a call was waiting at node '%s' in %s's '%s', which no longer leads there, so "
                    "that call ends",
                    node_in(place), class_name, event);
        return NULL;
    }
    TrpWaitingFrame *frame = trp_waiting_frame_allocate(world, body, self, wait);
    *failed |= !frame;
    if (caller) {
        caller->callee = frame;
    }
    return frame;
}

bool trp_waiting_frame_start(TrpWorld *world, TrpWaitingFrame *frame) {
    TRP_EACH_ITEM (each, frame->body->registers) {
        void *value = frame->registers + each->offset;
        const TrpObject *part =
            each->part ? trp_find(trp_resolve_(world, frame->self), each->part) : NULL;
        if (part) {
            *(TrpHandle *)value = trp_ref_fit(each->type, part->handle_, part->kind_);
        } else if (each->initial && !trp_value_assign((TrpStore){trp_world_allocator(world), NULL},
                                                      each->type, value, each->initial)) {
            return trp_out_of_memory(trp_world_log(world));
        }
    }
    return true;
}

const TrpRegister *trp_waiting_register(const TrpWaitingFrame *frame, const char *name) {
    const TrpRegister *former = NULL;
    TRP_EACH_ITEM (each, frame->body->registers) {
        if (strcmp(each->name, name) == 0) {
            return each;
        }
        former = !former && trp_names_include(each->was, name) ? each : former;
    }
    return former;
}

static uint64_t key_of(TrpHandle self, const TrpBody *body) {
    return trp_hash(&self, sizeof self, trp_pointer_key(body));
}

static void note_restored(TrpMachine *machine, TrpWaitingCall *call) {
    if (trp_wait_is_open(machine->world, call) &&
        !trp_map_add(trp_world_allocator(machine->world), &machine->restored,
                     key_of(call->outermost->self, call->outermost->body))) {
        (void)trp_out_of_memory(trp_world_log(machine->world));
    }
}

void trp_waiting_note_restored(TrpMachine *machine) {
    trp_waits_visit(machine, note_restored);
}

bool trp_waiting_was_restored(const TrpMachine *machine, const TrpFrame *outermost) {
    return trp_map_find(&machine->restored,
                        key_of(trp_handle_(outermost->self), outermost->body)) != NULL;
}
