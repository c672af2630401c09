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
    const TrpRegister *former = NULL;
    TRP_EACH_ITEM (each, frame->body->registers) {
        if (strcmp(each->name, name) == 0) {
            return each;
        }
        former = !former && trp_names_include(each->was, name) ? each : former;
    }
    return former;
}

/* Carries a value over to a register whose type may have changed. False if memory runs out. */
static bool carry_value(TrpWorld *world, const TrpType *type, void *value, const TrpType *old_type,
                        const void *old, bool *fits) {
    TrpStore store = {&world->allocator, NULL};
    if (trp_type_is_number(type) && trp_type_is_number(old_type)) {
        *fits &= trp_number_convert(type, value, old_type, old);
    } else if (type->kind == TRP_TYPE_REF && old_type->kind == TRP_TYPE_REF) {
        const TrpObject *target = trp_resolve_(world, *(const TrpHandle *)old & ~TRP_UNFIT_);
        *(TrpHandle *)value = target ? trp_ref_fit(type, target->handle_, target->kind_) : 0;
        *fits &= !target || *(TrpHandle *)value;
    } else if (type->kind == TRP_TYPE_CLASS && old_type->kind == TRP_TYPE_CLASS) {
        const TrpClass *cls = ((const TrpObjectClass *)old)->cls;
        ((TrpObjectClass *)value)->cls = trp_class_is_a(cls, type->cls) ? cls : NULL;
        *fits &= ((TrpObjectClass *)value)->cls == cls;
    } else if (type->kind == TRP_TYPE_ARRAY && old_type->kind == TRP_TYPE_ARRAY) {
        TrpArray from = trp_value_items(old_type, old);
        bool done = trp_value_resize(store, type, value, from.count);
        for (size_t i = 0; done && i < from.count; i++) {
            done = carry_value(
                world, type->item, (char *)((TrpArray *)value)->items + i * type->item->size,
                old_type->item, (const char *)from.items + i * old_type->item->size, fits);
        }
        return done;
    } else if (type == old_type) {
        return trp_value_assign(store, type, value, old);
    } else {
        *fits = false;
    }
    return true;
}

static bool copy_registers(TrpWorld *world, TrpWaitingFrame *frame, const TrpWaitingFrame *old) {
    TRP_EACH_ITEM (from, old->body->registers) {
        const TrpRegister *to = trp_waiting_register(frame, from->name);
        bool fits = true;
        if (to && !carry_value(world, to->type, frame->registers + to->offset, from->type,
                               old->registers + from->offset, &fits)) {
            return trp_out_of_memory(trp_world_log(world));
        }
        if (!fits) {
            const TrpBody *body = frame->body;
            trp_warning(trp_world_log(world), TRP_BAD_VALUE, body->nodes[body->event_node].location,
                        "'%s' is now of type %s, so a call that waits in %s's '%s' loses its value",
                        to->name, to->type->name, body->cls->name, body->event);
        }
    }
    return true;
}

static bool is_outdated(const TrpWaitingFrame *frame) {
    for (; frame; frame = frame->callee) {
        const TrpEntry *entry = trp_entry_named(frame->body->cls, frame->body->event);
        if (!entry || entry->body != frame->body) {
            return true;
        }
    }
    return false;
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
