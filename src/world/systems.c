/* Registering systems, running them in a world, and telling them what happens. */
#include "world/systems.h"

#include "base/atomic.h"
#include "reflect/value.h"
#include "world/pool.h"

#include <string.h>

/* ---- Registering ---- */

/* A save has elements of its own with these names. */
static const char reserved_entries[] =
    "world level source class actor component held requested "
    "system outside binding saved-alone formerly label partial tickets remembered";

const TrpSystem *trp_system_of_entry(const TrpRegistry *registry, const char *name) {
    for (const TrpRegisteredSystem *each = trp_observe(registry->systems); each;
         each = trp_observe(each->next)) {
        if (trp_names_include(each->system->entries, name)) {
            return each->system;
        }
    }
    return NULL;
}

const TrpSystem *trp_system_next(const TrpRegistry *registry, const TrpSystem *after) {
    const TrpRegisteredSystem *each =
        trp_check_given(NULL, registry) ? trp_observe(registry->systems) : NULL;
    for (; each && after; each = trp_observe(each->next)) {
        after = each->system == after ? NULL : after;
    }
    return each ? each->system : NULL;
}

static bool share_a_word(const char *words, const char *others) {
    for (size_t length; (length = trp_next_word(&words)) != 0; words += length) {
        if (trp_has_word(others, words, length)) {
            return true;
        }
    }
    return false;
}

static const char *find_mistake(const TrpRegistry *registry, const TrpSystem *system) {
    for (const TrpRegisteredSystem *each = registry->systems; each; each = each->next) {
        const TrpSystem *other = each->system;
        if (strcmp(other->name, system->name) == 0 || share_a_word(other->was, system->name) ||
            share_a_word(system->was, other->name) || share_a_word(system->was, other->was)) {
            return "another system has or had its name";
        }
        if (share_a_word(system->entries, other->entries)) {
            return "another system has an entry of the same name";
        }
    }
    for (const TrpWorld *world = registry->worlds; world; world = world->next_of_registry) {
        if (trp_keeps_state_of(world, system)) {
            return "a world was loaded without it, and only keeps its state; register it before "
                   "loading";
        }
    }
    if (share_a_word(system->entries, reserved_entries)) {
        return "one of its entries has the name of an element of a save";
    }
    if (!system->save != !system->load || !system->save != !system->entries) {
        return "it needs all of `entries`, `save` and `load`, or none";
    }
    if (system->phase < TRP_BEFORE_TICKS || system->phase > TRP_LAST_PHASE) {
        return "its `phase` is none of the three";
    }
    if (system->events && !system->on_object) {
        return "it asks for `events`, but has no `on_object`";
    }
    if (system->objects && !system->objects->parent && system->objects != TRP_INFO(TrpObject)) {
        return "its `objects` must be a class or an interface";
    }
    if (system->state && (system->state->parent || system->state->kind != TRP_TYPE_STRUCT)) {
        return "its `state` must be a reflected struct";
    }
    if (!system->notice != !system->on_notice ||
        (system->notice && (system->notice->parent || system->notice->kind != TRP_TYPE_STRUCT))) {
        return "it needs both a `notice` that is a reflected struct and `on_notice`, or neither";
    }
    return NULL;
}

static bool add_system(TrpRegistry *registry, const TrpSystem *system) {
    TrpRegisteredSystem **end = &registry->systems, made = {.system = system};
    for (; *end; end = &(*end)->next) {
        if ((*end)->system == system) {
            return true;
        }
    }
    const char *mistake = find_mistake(registry, system);
    if (mistake) {
        return trp_error(&registry->log, TRP_BAD_CALL, TRP_NOWHERE,
                         "the system '%s' cannot be registered: %s", system->name, mistake);
    }
    if ((system->state && !(made.state_type = trp_type_(registry, system->state))) ||
        (system->objects && !(trp_register_(registry, system->objects) &&
                              (made.objects = trp_class_(registry, system->objects))))) {
        return false;
    }
    TrpRegisteredSystem *added = trp_new(&registry->lasting, TrpRegisteredSystem);
    if (!added) {
        return trp_out_of_memory(&registry->log);
    }
    *added = made;
    while (*end) { /* describing a class may have registered others */
        end = &(*end)->next;
    }
    trp_publish(*end, added);
    return true;
}

bool trp_register_system(TrpRegistry *registry, const TrpSystem *system) {
    if (!trp_check_given(NULL, registry) || !trp_check_given(&registry->log, system)) {
        return false;
    }
    if (!system->name || !trp_is_plain_name(system->name)) {
        return trp_error(&registry->log, TRP_BAD_CALL, TRP_NOWHERE,
                         "a system needs a `name` of letters, digits, _ and -");
    }
    trp_registry_lock(registry);
    bool done = add_system(registry, system);
    trp_registry_unlock(registry);
    return done;
}

/* ---- Starting and running ---- */

static bool runs_before(const TrpSystem *a, const TrpSystem *b) {
    return a->phase != b->phase   ? a->phase < b->phase
           : a->order != b->order ? a->order < b->order
                                  : strcmp(a->name, b->name) < 0;
}

static void set_events(TrpWorld *world, TrpRunningSystem *changed, unsigned events) {
    bool wants_more = changed->objects && (events & ~changed->events & ~(unsigned)TRP_START_EVENTS);
    changed->events = changed->system->on_object ? events : 0;
    world->class_events = world->tracked_events = 0;
    TRP_EACH_SYSTEM (running, world) {
        *(running->objects ? &world->class_events : &world->tracked_events) |=
            running->events & ~(unsigned)TRP_OBJECT_ARRIVED; /* which no spawn need look for */
    }
    if (wants_more) {
        trp_systems_track_all(world);
    }
}

static void tell(TrpWorld *world, const TrpRunningSystem *running, TrpWorldEvent event) {
    if (running->system->on_world) {
        trp_hooks_enter(world);
        running->system->on_world(world, running->state, event);
        trp_hooks_leave(world);
    }
}

/* Every object of every scene, in turn. Start with NULL. */
static TrpObject *next_in_world(TrpWorld *world, TrpScene **scene, TrpObject *object) {
    TrpObject *next = object ? trp_next_object(world, trp_up(TrpObject, *scene), object) : NULL;
    if (next) {
        return next;
    }
    *scene = trp_scene_next(world, *scene);
    return trp_up(TrpObject, *scene);
}

static bool is_of_class(const TrpObject *object, const TrpClass *cls) {
    return trp_class_is_a(object->kind_->cls, cls);
}

/* Such a system would hear of the ends of objects that it never saw start. */
static void report_missed_starts(TrpWorld *world, const TrpRunningSystem *running) {
    if (!running->objects || !(running->events & (TRP_OBJECT_CREATED | TRP_OBJECT_BEGUN))) {
        return;
    }
    unsigned long missed = 0;
    TrpScene *scene = NULL;
    for (TrpObject *object = NULL; (object = next_in_world(world, &scene, object));) {
        bool is_past = running->events & TRP_OBJECT_CREATED ? !(object->state_ & TRP_PENDING)
                                                            : (object->state_ & TRP_BEGUN) != 0;
        missed += is_past && is_of_class(object, running->objects);
    }
    if (missed) {
        (void)trp_error(trp_world_log(world), TRP_NOT_REGISTERED, TRP_NOWHERE,
                        "the system '%s' started late, and has missed the start of %lu %s "
                        "object%s; call trp_register_system before creating the world",
                        running->system->name, missed, running->objects->name,
                        missed == 1 ? "" : "s");
    }
}

static bool start(TrpWorld *world, const TrpRegisteredSystem *registered) {
    enum { HEADER = (sizeof(TrpRunningSystem) + 15) / 16 * 16 };
    const TrpSystem *system = registered->system;
    const TrpType *type = registered->state_type;
    size_t size = type && type->size > system->state_size ? type->size : system->state_size;
    TrpRunningSystem *running = trp_allocate(&world->allocator, 1, HEADER + size);
    if (!running) {
        return trp_out_of_memory(trp_world_log(world));
    }
    TrpRunningSystem **link = &world->head.systems;
    while (*link && runs_before((*link)->system, system)) {
        link = &(*link)->next;
    }
    *running = (TrpRunningSystem){.system = system,
                                  .next = *link,
                                  .state = (char *)running + HEADER,
                                  .state_type = type,
                                  .objects = registered->objects,
                                  .route = system->route};
    *link = world->head.likely_systems[trp_system_entry_(system)] = running;
    world->last_started = registered;
    if (type) {
        trp_value_start(type, running->state);
    }
    set_events(world, running, system->events);
    report_missed_starts(world, running);
    tell(world, running, TRP_SYSTEM_STARTED);
    return true;
}

bool trp_systems_catch_up(TrpWorld *world) {
    if (world->head.is_inert) {
        return trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                         "this world is only for editing: it runs no systems and no frames");
    }
    for (;;) {
        const TrpRegisteredSystem *last = world->last_started;
        const TrpRegisteredSystem *next =
            last ? trp_observe(last->next) : trp_observe(world->registry->systems);
        if (!next || !start(world, next)) {
            return !next;
        }
    }
}

void *trp_system_start_(TrpWorld *world, const TrpSystem *system) {
    if (world && !system) {
        trp_report_null(trp_world_log(world), "trp_system_state", "system");
        return NULL;
    }
    return trp_check_given(NULL, world) && trp_check_serial(world, "starting a system") &&
                   trp_register_system(world->registry, system) && trp_systems_catch_up(world)
               ? trp_system_find_(world, system)
               : NULL;
}

void trp_systems_run(TrpWorld *world, TrpSystemPhase phase, float dt) {
    TRP_EACH_SYSTEM (running, world) {
        if (running->system->phase == phase && running->system->frame) {
            running->system->frame(world, running->state, dt);
        }
    }
}

bool trp_system_attach(TrpWorld *world, const TrpSystem *system, void *pointer) {
    return pointer == trp_system_attachment(world, system) ||
           trp_map_set_pointer(trp_work_allocator(world), &world->attachments,
                               trp_pointer_key(system), pointer) ||
           trp_out_of_memory(trp_world_log(world));
}

void *trp_system_attachment(const TrpWorld *world, const TrpSystem *system) {
    return trp_map_pointer(&world->attachments, trp_pointer_key(system));
}

void trp_systems_tell(TrpWorld *world, TrpWorldEvent event) {
    TRP_EACH_SYSTEM (running, world) {
        tell(world, running, event);
    }
}

void trp_system_listen(TrpWorld *world, const TrpSystem *system, unsigned events) {
    if (!trp_system_state(world, system) || !trp_check_serial(world, "trp_system_listen")) {
        return;
    }
    TRP_EACH_SYSTEM (running, world) {
        if (running->system == system && running->events != events) {
            set_events(world, running, events);
        }
    }
}

bool trp_world_is_restoring(const TrpWorld *world) {
    return trp_check_given(NULL, world) && world->is_restoring;
}

bool trp_world_is_receiving(const TrpWorld *world) {
    return world->is_restoring && world->is_receiving;
}

/* ---- Objects' events ---- */

static bool watches(const TrpWorld *world, const TrpRunningSystem *running, const TrpClass *cls) {
    return running->objects && (running->events & world->class_events) &&
           trp_class_is_a(cls, running->objects);
}

bool trp_systems_observe(const TrpWorld *world, const TrpObject *object) {
    TRP_EACH_SYSTEM (running, world) {
        if (watches(world, running, object->kind_->cls)) {
            return true;
        }
    }
    return false;
}

bool trp_start_is_watched(TrpWorld *world, const TrpClass *cls) {
    TRP_EACH_SYSTEM (running, world) {
        const TrpSystem *system = running->system;
        if (watches(world, running, cls) &&
            (!system->concerns || system->concerns(world, running->state, cls))) {
            return true;
        }
    }
    return false;
}

void trp_track_(TrpActor *actor) {
    TrpWorld *world = trp_live_world(actor);
    if (world && trp_check_serial(world, "trp_track")) {
        actor->flags_ |= TRP_TRACKED;
        trp_require_teardown(world, &actor->super);
    }
}

void trp_systems_track(TrpWorld *world, TrpObject *object) {
    unsigned events = 0;
    TRP_EACH_SYSTEM (running, world) {
        events |= running->objects && is_of_class(object, running->objects) ? running->events : 0;
    }
    if (events & (TRP_OBJECT_ENDING | TRP_OBJECT_STILL_ENDING)) {
        trp_require_teardown(world, object);
    }
    if (events & TRP_OBJECT_MOVED) {
        (void)trp_world_transform(trp_actor_of(object)); /* so that its first move is heard */
    }
}

void trp_systems_track_all(TrpWorld *world) {
    TrpScene *scene = NULL;
    for (TrpObject *object = NULL;
         world->class_events && (object = next_in_world(world, &scene, object));) {
        if (!(object->state_ & TRP_PENDING)) {
            trp_systems_track(world, object);
        }
    }
}

static bool is_tracked(const TrpWorld *world, const TrpObjectEvent *event) {
    const TrpObject *object = event->object;
    if (object->state_ & TRP_IS_ACTOR) {
        return ((const TrpActor *)object)->flags_ & TRP_TRACKED;
    }
    return event->kind == TRP_OBJECT_TOGGLED && object->parent_ &&
           (trp_actor_at(world, object->parent_)->flags_ & TRP_TRACKED);
}

void trp_systems_announce(TrpWorld *world, const TrpObjectEvent *event) {
    const unsigned changes =
        TRP_OBJECT_MOVED | TRP_OBJECT_TOGGLED | TRP_OBJECT_TIME_SCALED | TRP_OBJECT_RENAMED;
    const unsigned kind = event->kind;
    const TrpObject *object = event->object;
    bool is_being_set_up = (object->state_ & TRP_PENDING) && (kind & changes);
    if ((is_being_set_up || !((world->class_events | TRP_OBJECT_ARRIVED) & kind)) &&
        !is_tracked(world, event)) {
        return;
    }
    TRP_EACH_SYSTEM (running, world) {
        if ((running->events & kind) && trp_class_of_(object) &&
            (running->objects ? is_of_class(object, running->objects) : is_tracked(world, event))) {
            running->system->on_object(world, running->state, event);
        }
    }
}

void trp_announce_move(TrpWorld *world, TrpActor *actor) {
    bool by_class = world->class_events & TRP_OBJECT_MOVED;
    if (by_class || (actor->flags_ & TRP_TRACKED)) {
        trp_announce(world, &actor->super, TRP_OBJECT_MOVED);
    }
    for (uint32_t place = by_class ? actor->first_component_ : 0; place;) {
        TrpObject *component = trp_object_at(world, place);
        trp_announce(world, component, TRP_OBJECT_MOVED);
        place = component->next_;
    }
}
