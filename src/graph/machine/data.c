/* Running functions on a class, without an object.
 *
 * A default object belongs to the registry, and so leads to no world. Each world therefore keeps
 * its own copy of those whose functions it runs. Like the original, a copy has no handle, which is
 * how the rest of the library knows that it is read-only and in no scene. */
#include "graph/machine/services.h"

#include <troupe/library.h>

TRP_DEFINE(TrpFunctionLibrary, .abstract = true);

/* The object follows in the same allocation, and borrows the original's strings and arrays. */
typedef struct DataCopy {
    TrpKind kind;
    TrpObject *object;
    size_t size;
} DataCopy;

static void free_copy(TrpWorld *world, DataCopy *copy) {
    trp_free(trp_world_allocator(world), copy, 1, copy ? copy->size : 0);
}

void trp_machine_forget_data(TrpMachine *machine) {
    for (uint32_t i = 0; i < machine->data.capacity; i++) {
        if (machine->data.entries[i].key) {
            free_copy(machine->world, machine->data.entries[i].pointer);
        }
    }
    trp_map_free(trp_world_allocator(machine->world), &machine->data);
}

static DataCopy *make_copy(TrpWorld *world, const TrpClass *cls) {
    size_t size = sizeof(DataCopy) + cls->layout.alignment + cls->layout.size;
    DataCopy *copy = trp_allocate(trp_world_allocator(world), 1, size);
    if (copy) {
        uintptr_t end = (uintptr_t)(copy + 1);
        char *room = (char *)(copy + 1) + (trp_align_up(end, cls->layout.alignment) - end);
        *copy = (DataCopy){cls->kind, memcpy(room, cls->defaults, cls->layout.size), size};
        copy->kind.world = world;
        copy->object->kind_ = &copy->kind;
    }
    return copy;
}

/* C can write to any field, so that is only found out afterwards. False if it had. */
static bool undo_changes(TrpObject *object) {
    const TrpClass *cls = object->kind_->cls;
    const size_t start = offsetof(TrpObject, handle_), size = cls->layout.size - start;
    if (memcmp((char *)object + start, (const char *)cls->defaults + start, size) == 0) {
        return true;
    }
    memcpy((char *)object + start, (const char *)cls->defaults + start, size);
    return false;
}

const TrpObject *trp_defaults_in_(TrpWorld *world, const TrpClass *cls) {
    if (!cls || !trp_check_given(&cls->kind.registry->log, world) ||
        !trp_check_class_home(trp_registry(world), cls) ||
        !trp_check_serial(world, "trp_defaults_in") || !trp_defaults_(cls)) {
        return NULL;
    }
    TrpMachine *machine = trp_machine_of(world);
    if (!machine) {
        return NULL;
    }
    TrpMapEntry *entry = trp_map_add(trp_world_allocator(world), &machine->data, cls->number);
    DataCopy *copy = entry ? entry->pointer : NULL;
    /* A class that a reload has declared again has a new lineage. */
    if (entry && (!copy || copy->kind.lineage != cls->kind.lineage)) {
        free_copy(world, copy);
        entry->pointer = copy = make_copy(world, cls);
    }
    if (!copy) {
        (void)trp_out_of_memory(trp_world_log(world));
    } else if (!undo_changes(copy->object)) {
        (void)trp_error(trp_world_log(world), TRP_FORBIDDEN, TRP_NOWHERE,
                        "C code wrote to the default values of %s, which are read-only, so that "
                        "was undone",
                        cls->name);
    }
    return copy ? copy->object : NULL;
}

/* Spends enough that a loop soon stops, if the class reports a failure each time. */
static const TrpObject *check_found(TrpFrame *frame, const TrpInstruction *at, const TrpClass *cls,
                                    const TrpObject *found) {
    enum { STEPS_A_REPORT = 100000 };
    if (!found && (!cls || cls->is_interface)) {
        trp_fault(frame, at, "its target is a null class or an interface, so it was skipped");
    } else if (!found) {
        frame->machine->fuel -= STEPS_A_REPORT;
    }
    return found;
}

TrpObject *trp_frame_data(TrpFrame *frame, const TrpInstruction *at) {
    const TrpClass *cls = TRP_AT(TrpObjectClass, frame, at->b)->cls;
    return (TrpObject *)check_found(frame, at, cls, trp_defaults_in_(frame->machine->world, cls));
}

void trp_service_get_default(TrpFrame *frame, const TrpInstruction *at) {
    const TrpProperty *property = at->service->property;
    const TrpClass *cls = TRP_AT(TrpObjectClass, frame, at->b)->cls;
    const char *defaults = (const char *)check_found(frame, at, cls, trp_defaults_(cls));
    if (defaults) {
        memcpy(frame->registers + at->a, defaults + property->offset, property->type->size);
    } else {
        memset(frame->registers + at->a, 0, property->type->size);
    }
}

void trp_service_set_own(TrpFrame *frame, const TrpInstruction *at) {
    frame->machine->fuel++; /* it costs what the instruction that it stands for does */
    if (trp_is_data(frame->self)) {
        trp_fault_of_target(frame, at);
    } else {
        memcpy((char *)frame->self + at->a, frame->registers + at->c, at->service->type->size);
    }
}

const TrpObject *trp_nearest_object(const TrpFrame *frame) {
    while (frame->self && trp_is_data(frame->self)) {
        frame = frame->caller;
    }
    return frame->self;
}

const TrpInstruction *trp_call_on_data(TrpFrame *frame, const TrpInstruction *at) {
    TrpMachine *machine = frame->machine;
    char *block = frame->registers + at->a;
    frame->at = at;
    TrpObject *data = at->op == TRP_OP_CALL_CLASS ? trp_frame_data(frame, at) : frame->self;
    bool is_parents = at->op == TRP_OP_CALL_PARENT;
    const TrpCallable *callable =
        data ? trp_kind_callable(is_parents ? &frame->body->cls->parent->kind : data->kind_,
                                 at->function)
             : NULL;
    const TrpEntry *entry = callable && callable->call == trp_graph_call ? callable->data : NULL;
    *TRP_AT(bool, frame, at->d) = callable != NULL;
    if (entry && entry->body) {
        machine->fuel -= entry->body->steps;
        return trp_machine_push(machine, entry->body, data, block,
                                entry->awaited || is_parents ? TRP_CALLER_WAITS
                                                             : TRP_CALLER_GOES_ON)
                   ? entry->body->code[trp_flavour_of(machine, entry->body, data)]
                   : NULL;
    }
    if (entry || !callable) {
        trp_clear_result(at->function, block);
        return NULL;
    }
    callable->call(data, block, callable);
    if (!undo_changes(data)) {
        trp_machine_warn(machine, TRP_FORBIDDEN, at->node,
                         "the function wrote to its class's default values, which are read-only, "
                         "so that was undone");
    }
    return NULL;
}
