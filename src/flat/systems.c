/* A binding's systems. Each is a TrpSystem whose callbacks pass the call on, with handles. */
#include "flat/declared.h"

typedef struct System {
    TrpSystem system;
    TrpFlatSystem flat; /* only for its callbacks and their `user`: its strings may be gone */
} System;

/* A callback is not told its system, but no two systems share a state. */
static const TrpFlatSystem *system_with(const TrpWorld *world, const void *state) {
    const TrpRunningSystem *running = ((const TrpWorldHead *)(const void *)world)->systems;
    while (running->state != state) {
        running = running->next;
    }
    return &((const System *)running->system)->flat;
}

static void frame(TrpWorld *world, void *state, float dt) {
    const TrpFlatSystem *flat = system_with(world, state);
    flat->frame(flat->user, world, state, dt);
}

static void on_world(TrpWorld *world, void *state, TrpWorldEvent event) {
    const TrpFlatSystem *flat = system_with(world, state);
    flat->on_world(flat->user, world, state, event);
}

static void on_object(TrpWorld *world, void *state, const TrpObjectEvent *event) {
    const TrpFlatSystem *flat = system_with(world, state);
    flat->on_object(flat->user, world, state,
                    &(TrpFlatObjectEvent){event->kind, trp_flat_handle(event->object),
                                          event->former_classes, event->tag.id, event->present});
}

static void save(TrpWorld *world, void *state, TrpStateWriter *writer) {
    const TrpFlatSystem *flat = system_with(world, state);
    flat->save(flat->user, world, state, writer);
}

static TrpLoaded load(TrpWorld *world, void *state, const TrpSavedEntry *entry) {
    const TrpFlatSystem *flat = system_with(world, state);
    return flat->load(flat->user, world, state, entry);
}

static void explain(TrpWorld *world, void *state, const TrpObject *object, TrpBuffer *text) {
    const TrpFlatSystem *flat = system_with(world, state);
    flat->explain(flat->user, world, state, trp_flat_handle(object), text);
}

static bool grant(TrpWorld *world, void *state, TrpActor *pawn, const TrpClass *granted) {
    const TrpFlatSystem *flat = system_with(world, state);
    return flat->grant(flat->user, world, state, trp_flat_handle(pawn), granted);
}

static bool describe(TrpRegistry *registry, const TrpFlatSystem *flat, TrpSystem *system) {
    *system = (TrpSystem){.name = flat->name,
                          .was = flat->was,
                          .phase = flat->phase,
                          .order = flat->order,
                          .state_size = flat->state_size,
                          .events = flat->events,
                          .entries = flat->entries,
                          .frame = flat->frame ? frame : NULL,
                          .on_world = flat->on_world ? on_world : NULL,
                          .on_object = flat->on_object ? on_object : NULL,
                          .save = flat->save ? save : NULL,
                          .load = flat->load ? load : NULL,
                          .explain = flat->explain ? explain : NULL,
                          .grant = flat->grant ? grant : NULL};
    if (flat->state) {
        const TrpType *type = trp_native_type(registry, flat->state);
        if (!type || !(system->state = trp_info_of_type(registry, type))) {
            return false;
        }
    }
    if (flat->objects) {
        const TrpClass *cls = trp_native_class(registry, flat->objects);
        if (!cls) {
            return false;
        }
        system->objects = cls->info;
    }
    return trp_keep_text(registry, &system->name) && trp_keep_text(registry, &system->was) &&
           trp_keep_text(registry, &system->entries);
}

const TrpSystem *trp_flat_register_system(TrpRegistry *registry, const TrpFlatSystem *system) {
    if (!trp_check_given(NULL, registry) || !trp_check_given(&registry->log, system) ||
        !trp_register_built_ins(registry)) {
        return NULL;
    }
    trp_registry_lock(registry);
    System *kept = trp_lasting_new(registry, System, 1);
    if (kept) {
        kept->flat = *system;
    }
    bool done = kept && describe(registry, system, &kept->system) &&
                trp_register_system(registry, &kept->system);
    trp_registry_unlock(registry);
    return done ? &kept->system : NULL;
}

void *trp_flat_system_state(TrpWorld *world, const TrpSystem *system) {
    return GIVEN(world) && GIVEN(system) ? trp_system_state_(world, system) : NULL;
}

const TrpAllocator *trp_flat_world_allocator(TrpWorld *world) {
    return GIVEN(world) ? trp_world_allocator(world) : NULL;
}

void trp_flat_track(TrpWorld *world, TrpHandle actor) {
    trp_track_(ACTOR(actor));
}

bool trp_flat_explain(TrpWorld *world, TrpHandle object, TrpBuffer *text) {
    return trp_explain_(OBJECT(object), text);
}

bool trp_flat_writing_includes(TrpWorld *world, const TrpStateWriter *writer, TrpHandle object) {
    const TrpObject *found = trp_resolve_(world, object);
    return found && GIVEN(writer) && trp_writing_includes(writer, found);
}

void trp_flat_write_object(TrpWorld *world, TrpStateWriter *writer, const char *name,
                           TrpHandle object) {
    if (GIVEN(writer)) {
        trp_write_object(writer, name, trp_resolve_(world, object));
    }
}

TrpPresence trp_flat_entry_object(const TrpSavedEntry *entry, const char *name, TrpHandle *object) {
    if (!trp_check_given(NULL, entry) || !trp_check_given(entry->log, object)) {
        return TRP_ABSENT;
    }
    TrpObject *found = NULL;
    TrpPresence presence = trp_entry_object(entry, name, &found);
    *object = trp_flat_handle(found);
    return presence;
}
