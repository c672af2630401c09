/* Casting, spawning and finding objects, and the hierarchy. */
#include "flat/arguments.h"

/* ---- Handles and casts ---- */

bool trp_flat_is_alive(TrpWorld *world, TrpHandle object) {
    return trp_resolve_(world, object) != NULL;
}

const TrpClass *trp_flat_class_of(TrpWorld *world, TrpHandle object) {
    return (uint32_t)object ? trp_class_of_(trp_resolve_(world, object))
                            : trp_defaults_class(world, object);
}

bool trp_flat_is_a(TrpWorld *world, TrpHandle object, const TrpClass *cls) {
    const TrpClass *own = trp_flat_class_of(world, object);
    return own && GIVEN(cls) && trp_kind_is_a(&own->kind, cls);
}

TrpHandle trp_flat_cast(TrpWorld *world, TrpHandle object, const TrpClass *cls) {
    return trp_flat_is_a(world, object, cls) ? object : 0;
}

TrpHandle trp_flat_ref_object(TrpWorld *world, TrpHandle reference) {
    return trp_flat_handle(trp_resolve_(world, reference & ~TRP_UNFIT_));
}

/* ---- Spawning ---- */

TrpHandle trp_flat_spawn(TrpWorld *world, const TrpClass *cls, TrpHandle parent) {
    TrpActor *under;
    return IF_GIVEN(TrpActor, parent, under)
               ? trp_flat_handle(trp_spawn_(world, cls, under, NULL, 0, false))
               : 0;
}

TrpHandle trp_flat_spawn_deferred(TrpWorld *world, const TrpClass *cls, TrpHandle parent) {
    TrpActor *under;
    return IF_GIVEN(TrpActor, parent, under)
               ? trp_flat_handle(trp_spawn_(world, cls, under, NULL, 0, true))
               : 0;
}

/* Zeroed. NULL with an error. */
static void *working_memory(TrpRegistry *registry, size_t count, size_t size) {
    void *memory = trp_allocate(&registry->allocator, count, size);
    return memory || trp_out_of_memory(&registry->log) ? memory : NULL;
}

TrpHandle trp_flat_spawn_with(TrpWorld *world, const TrpClass *cls, TrpHandle parent,
                              const TrpFlatValue *values, size_t count) {
    TrpRegistry *registry = trp_registry(world);
    TrpActor *under;
    TrpValue *typed = GIVEN(world) && HAS_ROOM(values, count) && IF_GIVEN(TrpActor, parent, under)
                          ? working_memory(registry, count, sizeof *typed)
                          : NULL;
    if (!typed) {
        return 0;
    }
    bool fits = true;
    for (size_t i = 0; fits && i < count; i++) {
        fits = IS_VALUE(values[i].type, values[i].value) &&
               (typed[i].type = trp_info_of_type(registry, values[i].type)) != NULL;
        typed[i].name = values[i].name;
        typed[i].data = values[i].value;
    }
    TrpObject *spawned = fits ? trp_spawn_(world, cls, under, typed, count, false) : NULL;
    trp_free(&registry->allocator, typed, count, sizeof *typed);
    return trp_flat_handle(spawned);
}

bool trp_flat_finish_spawn(TrpWorld *world, TrpHandle object) {
    return trp_finish_spawn_(OBJECT(object));
}

bool trp_flat_spawn_many(TrpWorld *world, const TrpClass *cls, TrpHandle parent, size_t count,
                         TrpHandle *actors) {
    TrpActor *under;
    return IF_GIVEN(TrpActor, parent, under) &&
           trp_spawn_many_(world, cls, under, count, (TrpActorRef *)actors);
}

TrpHandle trp_flat_clone(TrpWorld *world, TrpHandle object, TrpHandle parent) {
    TrpActor *under;
    TrpObject *original = OBJECT(object);
    return original && IF_GIVEN(TrpActor, parent, under)
               ? trp_flat_handle(trp_clone_(original, under))
               : 0;
}

bool trp_flat_clone_set(TrpWorld *world, const TrpHandle *roots, size_t count, TrpHandle parent,
                        TrpHandle *copies) {
    TrpRegistry *registry = trp_registry(world);
    TrpActor *under;
    /* The originals, and then their copies. */
    TrpObject **objects =
        GIVEN(world) && HAS_ROOM(roots, count) && IF_GIVEN(TrpActor, parent, under)
            ? working_memory(registry, count, 2 * sizeof *objects)
            : NULL;
    if (!objects) {
        return false;
    }
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        done = (objects[i] = OBJECT(roots[i])) != NULL;
    }
    done = done && trp_clone_set_(objects, count, under, objects + count);
    for (size_t i = 0; copies && i < count; i++) {
        copies[i] = done ? trp_flat_handle(objects[count + i]) : 0;
    }
    trp_free(&registry->allocator, objects, count, 2 * sizeof *objects);
    return done;
}

void trp_flat_destroy(TrpWorld *world, TrpHandle object) {
    trp_destroy_(trp_resolve_(world, object));
}

void trp_flat_destroy_many(TrpWorld *world, const TrpHandle *actors, size_t count) {
    trp_destroy_many_(world, (const TrpActorRef *)actors, count);
}

const TrpClass *trp_flat_prefab_from(TrpWorld *world, TrpHandle object, const char *name) {
    TrpObject *root = OBJECT(object);
    return root ? trp_prefab_from_(root, name) : NULL;
}

/* ---- Finding objects ---- */

/* Gives the new count. */
static size_t add_found(TrpHandle *found, size_t capacity, size_t count, const TrpObject *object) {
    if (count < capacity) {
        found[count] = object->handle_;
    }
    return count + 1;
}

size_t trp_flat_each(TrpWorld *world, const TrpClass *cls, TrpHandle *objects, size_t capacity) {
    size_t count = 0;
    if (GIVEN(cls) && HAS_ROOM(objects, capacity)) {
        TRP_EACH_OF ((TrpObjectClass){cls}, object, world) {
            count = add_found(objects, capacity, count, object);
        }
    }
    return count;
}

size_t trp_flat_each_child(TrpWorld *world, TrpHandle actor, TrpHandle *children, size_t capacity) {
    size_t count = 0;
    const TrpActor *parent = HAS_ROOM(children, capacity) ? ACTOR(actor) : NULL;
    TRP_EACH_CHILD (TrpObject, child, parent) {
        count = add_found(children, capacity, count, child);
    }
    return count;
}

size_t trp_flat_each_component(TrpWorld *world, TrpHandle actor, TrpHandle *components,
                               size_t capacity) {
    size_t count = 0;
    const TrpActor *owner = HAS_ROOM(components, capacity) ? ACTOR(actor) : NULL;
    TRP_EACH_COMPONENT (TrpObject, component, owner) {
        count = add_found(components, capacity, count, component);
    }
    return count;
}

size_t trp_flat_each_in_tree(TrpWorld *world, TrpHandle object, TrpHandle *objects,
                             size_t capacity) {
    size_t count = 0;
    TrpObject *root = HAS_ROOM(objects, capacity) ? OBJECT(object) : NULL;
    TRP_EACH_IN_TREE (each, root) {
        count = add_found(objects, capacity, count, each);
    }
    return count;
}

TrpHandle trp_flat_first(TrpWorld *world, const TrpClass *cls) {
    return GIVEN(cls) ? trp_flat_handle(trp_first_(trp_each_(world, cls))) : 0;
}

TrpHandle trp_flat_component(TrpWorld *world, TrpHandle actor, const TrpClass *cls) {
    return GIVEN(cls) ? trp_flat_handle(trp_component_of_class_(ACTOR(actor), cls)) : 0;
}

TrpHandle trp_flat_find(TrpWorld *world, TrpHandle from, const char *address) {
    return trp_flat_handle(from ? trp_find_(OBJECT(from), address)
                                : trp_find_in_world_(world, address));
}

void trp_flat_address(TrpWorld *world, TrpHandle object, TrpHandle from, TrpBuffer *text) {
    TrpObject *start;
    if (IF_GIVEN(TrpObject, from, start)) {
        trp_address_(OBJECT(object), start, text);
    }
}

/* ---- Any object ---- */

const char *trp_flat_name(TrpWorld *world, TrpHandle object) {
    return trp_name_(OBJECT(object));
}

bool trp_flat_set_name(TrpWorld *world, TrpHandle object, const char *name) {
    return trp_set_name_(OBJECT(object), name);
}

bool trp_flat_enabled(TrpWorld *world, TrpHandle object) {
    return trp_enabled_(OBJECT(object));
}

void trp_flat_set_enabled(TrpWorld *world, TrpHandle object, bool enabled) {
    trp_set_enabled_(OBJECT(object), enabled);
}

bool trp_flat_is_active(TrpWorld *world, TrpHandle object) {
    return trp_is_active_(OBJECT(object));
}

bool trp_flat_set_transient(TrpWorld *world, TrpHandle object, bool is_transient) {
    return trp_set_transient_(OBJECT(object), is_transient);
}

bool trp_flat_is_transient(TrpWorld *world, TrpHandle object) {
    return trp_is_transient_(OBJECT(object));
}

bool trp_flat_is_ending(TrpWorld *world, TrpHandle object) {
    return trp_is_ending_(OBJECT(object));
}

bool trp_flat_is_deferred(TrpWorld *world, TrpHandle object) {
    return trp_is_deferred_(OBJECT(object));
}

/* ---- The hierarchy ---- */

TrpHandle trp_flat_parent(TrpWorld *world, TrpHandle object) {
    return trp_flat_handle(trp_parent_(OBJECT(object)));
}

TrpHandle trp_flat_scene_of(TrpWorld *world, TrpHandle object) {
    return trp_flat_handle(trp_scene_of_(OBJECT(object)));
}

bool trp_flat_attach(TrpWorld *world, TrpHandle actor, TrpHandle parent) {
    TrpActor *under;
    return IF_GIVEN(TrpActor, parent, under) && trp_attach_(ACTOR(actor), under, false);
}

bool trp_flat_attach_in_place(TrpWorld *world, TrpHandle actor, TrpHandle parent) {
    TrpActor *under;
    return IF_GIVEN(TrpActor, parent, under) && trp_attach_(ACTOR(actor), under, true);
}
