/* Starting and ending objects. Hooks may change the world at any point here, so each step looks at
 * an object's state again before it runs the next hook. */
#include "world/parallel.h"
#include "world/pool.h"
#include "world/systems.h"

#include <troupe/extension.h>

/* One hook of one object, as it runs through the object's classes. */
typedef struct TrpPhase {
    TrpObject *object;
    const TrpClass *cls;
    TrpHook hook;
    void *block;
    uint32_t called;
    struct TrpPhase *outer;
} TrpPhase;

TRP_ALWAYS_INLINE void call_remaining(TrpPhase *phase) {
    const TrpHooks *hooks = &phase->cls->hooks[phase->hook];
    bool is_teardown = phase->hook == TRP_HOOK_END_PLAY || phase->hook == TRP_HOOK_ON_UNREGISTER;
    while (phase->called < hooks->count && trp_class_of_(phase->object)) {
        uint32_t turn = phase->called++;
        const TrpCallable *callable = &hooks->items[is_teardown ? hooks->count - 1 - turn : turn];
        callable->call(phase->object, phase->block, callable);
    }
}

void trp_run_hooks(TrpObject *object, const TrpClass *cls, TrpHook hook, void *block) {
    call_remaining(&(TrpPhase){object, cls, hook, block, 0, NULL});
}

/* The same, but a teardown that interrupts it can see how far it has come. */
TRP_ALWAYS_INLINE void run_phase(TrpWorld *world, TrpObject *object, const TrpClass *cls,
                                 TrpHook hook, void *block) {
    if (cls->hooks[hook].count) {
        TrpPhase phase = {object, cls, hook, block, 0, world->phases};
        world->phases = &phase;
        call_remaining(&phase);
        world->phases = phase.outer;
    }
}

static TrpPhase *find_phase(const TrpWorld *world, const TrpObject *object, TrpHook hook) {
    TrpPhase *phase = world->phases;
    while (phase && (phase->object != object || phase->hook != hook)) {
        phase = phase->outer;
    }
    return phase;
}

static bool is_observed(const TrpWorld *world) {
    return world->class_events != 0;
}

bool trp_may_skip_start(const TrpWorld *world, const TrpActor *parent) {
    return !world->head.is_inert && !(parent && (parent->super.state_ & TRP_PENDING));
}

void trp_require_teardown(const TrpWorld *world, TrpObject *object) {
    while (object && !(object->state_ & TRP_TEARDOWN)) {
        object->state_ |= TRP_TEARDOWN;
        object = object->parent_ ? trp_object_at(world, object->parent_) : NULL;
    }
}

static bool enlist(TrpWorld *world, TrpObject *object, uint64_t observed) {
    if (!(object->state_ & TRP_PENDING)) {
        return true;
    }
    object->state_ &= (uint8_t)~TRP_PENDING;
    observed = observed && trp_systems_observe(world, object);
    if (observed) {
        trp_systems_track(world, object);
    }
    if (trp_pool_of(object)->has_lifecycle || observed) {
        return trp_list_push(&world->heap.source, &world->starting, object);
    }
    object->state_ |= TRP_REGISTERED | TRP_BEGUN;
    return true;
}

/* What is deferred below an actor that has started waits for its own start. */
static TrpActor *next_pending(const TrpWorld *world, const TrpObject *root, const TrpActor *after) {
    TrpActor *actor = root == world->starts_alone ? NULL : trp_next_actor(world, root, after);
    while (actor && !(actor->super.state_ & TRP_PENDING)) {
        actor = trp_actor_after(world, root, actor);
    }
    return actor;
}

typedef bool Visitor(TrpWorld *world, TrpObject *object, uint64_t argument);

/* Parents come before children, and an actor's components before the actor. */
TRP_ALWAYS_INLINE bool visit_pending(TrpWorld *world, TrpObject *root, Visitor *visit,
                                     uint64_t argument) {
    if (!(root->state_ & TRP_IS_ACTOR)) {
        return visit(world, root, argument);
    }
    bool done = true;
    for (TrpActor *actor = (TrpActor *)root; actor; actor = next_pending(world, root, actor)) {
        for (uint32_t place = actor->first_component_; place;) {
            TrpObject *component = trp_object_at(world, place);
            done &= visit(world, component, argument);
            place = component->next_;
        }
        done &= visit(world, &actor->super, argument);
    }
    return done;
}

static bool list_if_made_since(TrpWorld *world, TrpObject *object, uint64_t serial) {
    return !(object->state_ & TRP_PENDING) || trp_instance_of(world, object)->serial < serial ||
           !trp_systems_observe(world, object) ||
           trp_list_push(&world->heap.source, &world->starting, object);
}

/* A system may change the tree as it hears, so the objects are listed first. What it spawns under
 * them is announced in a further round. */
static bool announce_creation(TrpWorld *world, TrpObject *root) {
    uint32_t first = world->starting.count;
    bool done = true;
    for (uint64_t since = 0; done && since != world->head.next_serial && trp_class_of_(root);) {
        done = visit_pending(world, root, list_if_made_since, since);
        since = world->head.next_serial;
        for (uint32_t i = first, end = world->starting.count; done && i < end; i++) {
            TrpObject *object = world->starting.items[i];
            if (trp_class_of_(object)) {
                trp_systems_track(world, object);
                trp_announce(world, object, TRP_OBJECT_CREATED);
            }
        }
        world->starting.count = first;
    }
    return done;
}

static bool enlist_tree(TrpWorld *world, TrpObject *root) {
    return (!(world->class_events & TRP_OBJECT_CREATED) || announce_creation(world, root)) &&
           (!trp_class_of_(root) || visit_pending(world, root, enlist, is_observed(world)));
}

/* The class of an object that has neither ended nor begun to end. */
static const TrpClass *class_if_well(const TrpObject *object) {
    return object->state_ & TRP_DYING ? NULL : object->kind_->cls;
}

TRP_ALWAYS_INLINE void register_as(TrpWorld *world, TrpObject *object, const TrpClass *base) {
    object->state_ |= TRP_REGISTERED;
    if (trp_class_has_teardown(object->kind_->cls)) {
        trp_require_teardown(world, object);
    }
    run_phase(world, object, base, TRP_HOOK_ON_REGISTER, NULL);
}

static void register_listed(TrpWorld *world, uint32_t first) {
    for (uint32_t i = first, end = world->starting.count; i < end; i++) {
        TrpObject *object = world->starting.items[i];
        const TrpClass *cls = class_if_well(object);
        if (cls) {
            register_as(world, object, cls);
        }
    }
}

static void begin_listed(TrpWorld *world, uint32_t first) {
    for (uint32_t i = first, end = world->starting.count; i < end; i++) {
        TrpObject *object = world->starting.items[i];
        const TrpClass *cls = class_if_well(object);
        if (!cls) {
            continue;
        }
        object->state_ |= TRP_REGISTERED | TRP_BEGUN;
        if (trp_pool_of(object)->ticks) {
            trp_sync_tick(world, object);
        }
        run_phase(world, object, cls, TRP_HOOK_BEGIN_PLAY, NULL);
        /* A hook of this very set may have been the first to ask for announcements. */
        if (is_observed(world) && class_if_well(object)) {
            trp_announce(world, object, TRP_OBJECT_BEGUN);
        }
    }
}

void trp_start_listed(TrpWorld *world, uint32_t first, bool has_registration) {
    trp_hooks_enter(world);
    if (has_registration) {
        register_listed(world, first);
    }
    begin_listed(world, first);
    trp_hooks_leave(world);
    world->starting.count = first;
}

/* What is made under a deferred actor starts when that actor does. */
static bool waits_for_parent(const TrpWorld *world, const TrpObject *root) {
    return root->parent_ && (trp_object_at(world, root->parent_)->state_ & TRP_PENDING);
}

bool trp_start(TrpWorld *world, TrpObject *const *roots, size_t count) {
    if (world->head.is_inert) {
        return true; /* its objects stay pending, and so owe no end_play either */
    }
    uint32_t first = world->starting.count;
    bool done = true;
    trp_hooks_enter(world);
    for (size_t i = 0; done && i < count; i++) {
        if (world->in_run) {
            done = trp_postpone(world, TRP_POSTPONED_START, roots[i], NULL);
        } else if (trp_class_of_(roots[i]) && !waits_for_parent(world, roots[i])) {
            done = enlist_tree(world, roots[i]) || trp_out_of_memory(trp_world_log(world));
        }
    }
    if (done) {
        register_listed(world, first);
        begin_listed(world, first);
    }
    for (size_t i = 0; !done && i < count; i++) {
        if (roots[i]->state_ & TRP_TEARDOWN) {
            trp_destroy_(roots[i]); /* something that had started was attached to it */
        } else if (trp_class_of_(roots[i])) {
            trp_discard(world, roots[i]);
        }
    }
    trp_hooks_leave(world);
    world->starting.count = first;
    return done;
}

bool trp_start_alone(TrpWorld *world, TrpObject *actor) {
    world->starts_alone = actor;
    bool done = trp_start(world, &actor, 1);
    world->starts_alone = NULL;
    return done;
}

static void end_object(TrpWorld *world, TrpObject *object) {
    if (TRP_UNLIKELY(object->state_ & TRP_HAS_EXTRAS)) {
        trp_extras_release(world, object);
    }
    TrpInstance *instance = trp_instance_of(world, object);
    trp_members(instance)[object->node_ - instance->root] = 0;
    if (!--instance->live) {
        trp_instance_release(world, object->instance_);
    }
    trp_pool_give_back(world, object);
}

void trp_discard(TrpWorld *world, TrpObject *root) {
    uint32_t ended = 0;
    /* A call that waited for one of these objects goes on in its caller's time. */
    world->time_scales_changed |= world->scaled_actors != 0;
    trp_unlink(world, root);
    for (TrpObject *object = root; object; object = trp_next_object(world, root, object)) {
        end_object(world, object);
        ended++;
    }
    world->object_count -= ended;
}

/* Runs the hook `end` that answers `start`, if the object's state says that it is `owed`. A class
 * whose `start` was never reached gets none, and an `end` that is under way is finished here. */
TRP_ALWAYS_INLINE void undo_phase(TrpWorld *world, TrpObject *object, unsigned owed, TrpHook start,
                                  TrpHook end, void *block) {
    bool is_owed = object->state_ & owed;
    TrpPhase *interrupted = find_phase(world, object, is_owed ? start : end);
    if (is_owed) {
        const TrpClass *cls = object->kind_->cls;
        while (interrupted && cls->hooks[start].count > interrupted->called) {
            cls = cls->parent;
        }
        object->state_ &= (uint8_t)~owed;
        run_phase(world, object, cls, end, block);
    } else if (interrupted) {
        call_remaining(interrupted);
    }
}

/* A parent ends before its children, so its end_play can still save one by moving it out. An object
 * that has been reached can neither move nor gain children, so one pass meets everything. A hook
 * that destroys an ancestor finishes the whole job, and the root is then found dead. */
static void tear_down(TrpWorld *world, TrpObject *root, TrpEndReason reason) {
    for (TrpObject *object = root; object; object = trp_next_object(world, root, object)) {
        bool first_visit = !(object->state_ & TRP_DYING);
        object->state_ |= TRP_DYING;
        trp_prefetch_next_of_class(object);
        if (!(object->state_ & TRP_TEARDOWN)) {
            object->state_ &= (uint8_t)~TRP_BEGUN;
            continue;
        }
        trp_announce(world, object, first_visit ? TRP_OBJECT_ENDING : TRP_OBJECT_STILL_ENDING);
        undo_phase(world, object, TRP_BEGUN, TRP_HOOK_BEGIN_PLAY, TRP_HOOK_END_PLAY, &reason);
        if (!trp_class_of_(root)) {
            return;
        }
    }
    for (TrpObject *object = root; object; object = trp_next_object(world, root, object)) {
        if (!(object->state_ & TRP_TEARDOWN)) {
            object->state_ &= (uint8_t)~TRP_REGISTERED;
            continue;
        }
        undo_phase(world, object, TRP_REGISTERED, TRP_HOOK_ON_REGISTER, TRP_HOOK_ON_UNREGISTER,
                   NULL);
        if (!trp_class_of_(root)) {
            return;
        }
    }
}

/* A walk through a tree would wait for each of its objects in turn. The instance lists them all. */
static void prefetch_members(const TrpWorld *world, const TrpObject *object) {
    enum { MOST = 32 };
    TrpInstance *instance = trp_instance_of(world, object);
    const uint32_t *members = trp_members(instance);
    uint32_t count = object->node_ == instance->root ? instance->count : 0;
    for (uint32_t i = 1; i < count && i < MOST; i++) {
        trp_prefetch_beyond(members[i] ? trp_object_at(world, members[i]) : object, 0, 2);
    }
}

void trp_destroy_for(TrpWorld *world, TrpObject *object, TrpEndReason reason) {
    if (object->state_ & TRP_TEARDOWN) {
        prefetch_members(world, object);
        trp_hooks_enter(world);
        tear_down(world, object, world->ending ? TRP_END_WORLD_DESTROYED : reason);
        trp_hooks_leave(world);
    }
    if (trp_class_of_(object)) {
        trp_discard(world, object);
    }
}

void trp_destroy_(TrpObject *object) {
    TrpWorld *world = trp_live_world(object);
    if (!world || (object->state_ & TRP_DYING) ||
        (TRP_UNLIKELY(world->head.is_client) && trp_is_replica(object))) {
        return;
    }
    if (trp_in_parallel(world)) {
        trp_queue_destroy(object);
        return;
    }
    if (world->in_run) {
        trp_postpone(world, TRP_POSTPONED_DESTROY, object, NULL);
        return;
    }
    trp_destroy_for(world, object, object->parent_ ? TRP_END_DESTROYED : TRP_END_SCENE_UNLOADED);
}

/* Scattered objects cost a cache miss for each link that destroying them follows. Reading the
 * actors far ahead, and what they link to nearer, lets those misses overlap. */
void trp_destroy_many_(TrpWorld *world, const TrpActorRef *refs, size_t count) {
    if (!trp_check_given(NULL, world) || !trp_check_items(trp_world_log(world), refs, count)) {
        return;
    }
    enum { FAR = 16, NEAR = 8 };
    for (size_t i = 0; i < count; i++) {
        trp_prefetch(i + FAR < count ? trp_get(world, refs[i + FAR]) : NULL);
        const TrpActor *soon = i + NEAR < count ? trp_get(world, refs[i + NEAR]) : NULL;
        if (soon) {
            const uint32_t links[] = {soon->previous_, soon->super.next_, soon->first_component_};
            for (size_t link = 0; link < TRP_COUNT(links); link++) {
                trp_prefetch(links[link] ? trp_object_at(world, links[link]) : NULL);
            }
            trp_prefetch(trp_instance_of(world, &soon->super));
        }
        trp_destroy(trp_get(world, refs[i]));
    }
}

/* ---- Single steps ---- */

void trp_register_as(TrpWorld *world, TrpObject *object, const TrpClass *base) {
    register_as(world, object, base);
}

void trp_run_phase_after(TrpWorld *world, TrpObject *object, TrpHook hook, const TrpClass *base) {
    TrpPhase phase = {object, object->kind_->cls,      hook,
                      NULL,   base->hooks[hook].count, world->phases};
    world->phases = &phase;
    call_remaining(&phase);
    world->phases = phase.outer;
}

void trp_end_play_down_to(TrpWorld *world, TrpObject *object, const TrpClass *successor) {
    const TrpClass *cls = object->kind_->cls, *shared = cls;
    while (shared->parent && !trp_class_is_a(successor, shared)) {
        shared = shared->parent;
    }
    const TrpHooks *hooks = &cls->hooks[TRP_HOOK_END_PLAY];
    uint32_t left = object->state_ & TRP_BEGUN ? hooks->count : 0;
    TrpEndReason reason = TRP_END_RELOADED;
    object->state_ &= (uint8_t)~TRP_BEGUN;
    trp_sync_tick(world, object);
    while (left > shared->hooks[TRP_HOOK_END_PLAY].count && trp_class_of_(object)) {
        const TrpCallable *hook = &hooks->items[--left];
        hook->call(object, &reason, hook);
    }
}

void trp_unregister(TrpWorld *world, TrpObject *object) {
    if (class_if_well(object)) {
        undo_phase(world, object, TRP_REGISTERED, TRP_HOOK_ON_REGISTER, TRP_HOOK_ON_UNREGISTER,
                   NULL);
    }
}
