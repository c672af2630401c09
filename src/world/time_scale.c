/* Time scales. An actor's own scale is among its extras. The products are kept by slot, in the
 * blocks that have scaled objects, where a tick can read them without touching the tree. */
#include "world/time_scale.h"

#include "world/parallel.h"
#include "world/systems.h"
#include "world/time_scale_calls.h"

float trp_time_scale_(const TrpObject *object) {
    const TrpWorld *world = trp_live_world(object);
    if (!world || !world->scaled_actors) {
        return 1;
    }
    uint32_t place = trp_place_of(object);
    return trp_slot_time_scale(trp_block_at(world, place), place % TRP_BLOCK_SLOTS);
}

static float own_scale(const TrpWorld *world, const TrpObject *object) {
    const TrpExtras *extras = trp_extras_of(world, object);
    return extras ? extras->time_scale : 1;
}

float trp_own_time_scale_(const TrpActor *actor) {
    const TrpWorld *world = trp_live_world(actor);
    return world ? own_scale(world, &actor->super) : 1;
}

/* ---- The component ----
 *
 * It is a further factor, and leaves the actor's own scale alone. So a save holds nothing of it but
 * its property, and follows a patch to it. */

TRP_CLASS(TrpTimeScale, TrpComponent);
struct TrpTimeScale {
    TRP_EXTENDS(TrpTimeScale, TrpComponent);
    float scale;
};

static bool is_counted(const TrpTimeScale *component) {
    return (component->super.super.state_ & (TRP_REGISTERED | TRP_DYING)) == TRP_REGISTERED;
}

static float components_scale(TrpObject *object) {
    float scale = 1;
    TRP_EACH_COMPONENT (TrpTimeScale, each, trp_cast(TrpActor, object)) {
        scale *= is_counted(each) && trp_enabled(each) ? each->scale : 1;
        scale = scale > 0 ? fminf(scale, TRP_MAX_TIME_SCALE) : 0;
    }
    return scale;
}

static void component_defaults(TrpTimeScale *self) {
    self->scale = 1;
}

static void follow_queued(TrpWorld *world, TrpObject *component, void *data) {
    (void)data;
    trp_time_scales_follow(world, component);
}

void trp_time_scales_follow(TrpWorld *world, TrpObject *component) {
    TrpObject *actor = trp_up(TrpObject, trp_parent(trp_cast(TrpTimeScale, component)));
    if (actor && trp_in_parallel(world)) {
        trp_queue(world, follow_queued, component, 0);
    } else if (actor && !(actor->state_ & TRP_DYING) && !trp_time_scales_start(world, actor)) {
        (void)trp_out_of_memory(trp_world_log(world));
    }
}

static void component_changed(TrpTimeScale *self) {
    trp_time_scales_follow(trp_live_world(self), trp_up(TrpObject, self));
}

static void component_register(TrpTimeScale *self) {
    trp_up(TrpObject, self)->kind_->world->scaled_actors++;
    component_changed(self);
}

static void component_unregister(TrpTimeScale *self) {
    TrpWorld *world = trp_up(TrpObject, self)->kind_->world;
    component_changed(self);
    world->scaled_actors--;
}

TRP_DEFINE(TrpTimeScale,
    .defaults = component_defaults,
    .on_register = component_register,
    .on_unregister = component_unregister,
    TRP_PROPERTIES(TRP_PROPERTY(TrpTimeScale, scale, .min = 0, .max = TRP_MAX_TIME_SCALE,
                                .replicated = true, .on_change = component_changed,
                                .tooltip = "How fast time passes for the actor and all below it")));

bool trp_register_time_scales(TrpRegistry *registry) {
    return trp_register(TrpTimeScale, registry) &&
           trp_register_system(registry, &trp_time_scale_system);
}

/* ---- Products ---- */

bool trp_time_scales_reserve(TrpWorld *world, const TrpObject *root) {
    for (const TrpObject *object = root; object; object = trp_next_object(world, root, object)) {
        TrpBlock *block = trp_block_at(world, trp_place_of(object));
        if (!block->time_scales &&
            !(block->time_scales = trp_allocate(&world->allocator, block->slots, sizeof(float)))) {
            return false;
        }
    }
    return true;
}

void trp_time_scales_refresh(TrpWorld *world, TrpObject *root) {
    for (TrpObject *object = root; object; object = trp_next_object(world, root, object)) {
        uint32_t place = trp_place_of(object), slot = place % TRP_BLOCK_SLOTS;
        TrpBlock *block = trp_block_at(world, place);
        float scale = fminf(trp_time_scale(trp_parent(object)) * own_scale(world, object) *
                                components_scale(object),
                            TRP_MAX_TIME_SCALE);
        if (scale != trp_slot_time_scale(block, slot)) {
            block->time_scales[slot] = scale;
            block->scaled &= ~trp_slot_bit(place);
            block->scaled |= scale != 1 ? trp_slot_bit(place) : 0;
            world->time_scales_changed = true;
            trp_announce(world, object, TRP_OBJECT_TIME_SCALED);
        }
    }
}

bool trp_time_scales_start(TrpWorld *world, TrpObject *root) {
    bool done = trp_time_scales_reserve(world, root);
    if (done) {
        trp_time_scales_refresh(world, root);
    }
    return done;
}

void trp_time_scales_settle(TrpWorld *world) {
    world->time_scales_changed = false;
    trp_timers_follow(world);
    trp_systems_tell(world, TRP_WORLD_TIME_SCALED);
}

/* ---- Setting ---- */

typedef struct Restoring {
    /* While a load runs on_register: the objects with lower serials have their saved scales. */
    uint64_t first_new_serial;
} Restoring;

bool trp_store_time_scale(TrpWorld *world, TrpObject *actor, float scale) {
    TrpExtras *extras = trp_extras_add(world, actor);
    if (extras) {
        world->scaled_actors -= extras->time_scale != 1;
        world->scaled_actors += scale != 1;
        extras->time_scale = scale > 0 ? scale : 0; /* never -0, which would hash apart */
    }
    return extras != NULL;
}

static bool is_in_range(double scale) {
    return scale >= 0 && scale <= TRP_MAX_TIME_SCALE;
}

bool trp_check_time_scale(const TrpLog *log, double scale) {
    return is_in_range(scale) ||
           trp_error(log, TRP_BAD_CALL, TRP_NOWHERE,
                     "a time scale must be from 0, which pauses, to %d", TRP_MAX_TIME_SCALE);
}

static void set_queued(TrpWorld *world, TrpObject *actor, void *scale) {
    (void)world;
    trp_set_time_scale_((TrpActor *)actor, *(float *)scale);
}

bool trp_set_time_scale_(TrpActor *actor, float scale) {
    TrpWorld *world = trp_live_world(actor);
    TrpObject *root = (TrpObject *)actor;
    if (!world) {
        return false;
    }
    if (trp_in_parallel(world)) {
        return trp_queue_copy(world, set_queued, root, &scale, sizeof scale);
    }
    if (!trp_check_time_scale(trp_world_log(world), scale)) {
        return false;
    }
    const Restoring *restoring = trp_system_find_(world, &trp_time_scale_system);
    if (scale == own_scale(world, root) ||
        (restoring && trp_instance_of(world, root)->serial < restoring->first_new_serial)) {
        return true;
    }
    if (!trp_time_scales_reserve(world, root) || !trp_store_time_scale(world, root, scale)) {
        return trp_out_of_memory(trp_world_log(world));
    }
    float product = trp_time_scale(root);
    trp_time_scales_refresh(world, root);
    if (trp_time_scale(root) == product) { /* as below a paused actor */
        trp_announce(world, root, TRP_OBJECT_TIME_SCALED);
    }
    return true;
}

/* ---- Saves and reloads ---- */

static void save_object(const TrpObject *object, const TrpExtras *extras, TrpStateWriter *writer) {
    if (extras->time_scale != 1) {
        trp_write_begin(writer, "time-scale");
        trp_write_object(writer, "object", object);
        trp_write_number(writer, "scale", extras->time_scale);
        trp_write_end(writer);
    }
    TRP_EACH_ITEM (timer, extras->timers) {
        if (timer->function && timer->deadline.scale != 1) {
            trp_write_begin(writer, "scaled-timer");
            trp_write_object(writer, "object", object);
            trp_write_text(writer, "function", timer->function->name);
            trp_write_deadline(writer, timer->deadline);
            trp_write_end(writer);
        }
    }
}

static void save(TrpWorld *world, void *state, TrpStateWriter *writer) {
    (void)state;
    bool is_used = world->scaled_actors || world->time_scales_changed;
    for (TrpScene *scene = NULL; is_used && (scene = trp_scene_next(world, scene));) {
        const TrpObject *root = trp_up(TrpObject, scene);
        for (const TrpObject *object = root; object;
             object = trp_next_object(world, root, object)) {
            if (object->state_ & TRP_HAS_EXTRAS) {
                save_object(object, trp_extras_of(world, object), writer);
            }
        }
    }
}

static TrpLoaded load_scale(TrpWorld *world, TrpObject *object, const TrpSavedEntry *entry) {
    double scale;
    if (!trp_entry_number(entry, "scale", &scale)) {
        return TRP_LOAD_FAILED;
    }
    if (!is_in_range(scale) || !(object->state_ & TRP_IS_ACTOR)) {
        trp_warning(entry->log, TRP_BAD_VALUE, entry->location,
                    "only an actor has a time scale, from 0 to %d, so this one is left out",
                    TRP_MAX_TIME_SCALE);
        return TRP_LOADED;
    }
    return trp_store_time_scale(world, object, (float)scale) ||
                   trp_out_of_memory(trp_world_log(world))
               ? TRP_LOADED
               : TRP_LOAD_FAILED;
}

static TrpLoaded load_timer(TrpWorld *world, const TrpObject *object, const TrpSavedEntry *entry) {
    const char *name = trp_entry_text(entry, "function");
    const TrpFunction *function = name ? trp_class_function(object->kind_->cls, name) : NULL;
    TrpDeadline deadline;
    if (!trp_entry_deadline(entry, &deadline)) {
        return TRP_LOAD_FAILED;
    }
    if (!function) {
        return TRP_LOAD_KEEP; /* as the timer itself is */
    }
    trp_timer_restore_scale(world, object, function, deadline);
    /* A load may set its timers once more, after on_register. */
    return entry->is_later ? TRP_LOADED : TRP_LOAD_LATER;
}

static TrpLoaded load(TrpWorld *world, void *state, const TrpSavedEntry *entry) {
    (void)state;
    TrpObject *object;
    TrpPresence presence = trp_entry_object(entry, "object", &object);
    if (!object || presence == TRP_LEAVING) {
        return presence == TRP_PRESENT ? TRP_LOADED : TRP_LOAD_KEEP;
    }
    return strcmp(entry->name, "time-scale") == 0 ? load_scale(world, object, entry)
                                                  : load_timer(world, object, entry);
}

static void on_world(TrpWorld *world, void *state, TrpWorldEvent event) {
    Restoring *restoring = state;
    if (event == TRP_RESTORE_REGISTERING) {
        restoring->first_new_serial = world->head.next_serial;
        for (TrpScene *scene = NULL;
             world->scaled_actors && (scene = trp_scene_next(world, scene));) {
            if (!trp_time_scales_start(world, trp_up(TrpObject, scene))) {
                (void)trp_out_of_memory(trp_world_log(world));
            }
        }
        /* A patch may have moved something whose deadline was saved for another scale. */
        world->time_scales_changed = true;
    } else if (event == TRP_RESTORE_REGISTERED) {
        restoring->first_new_serial = 0;
    }
}

const TrpSystem trp_time_scale_system = {
    .name = "TimeScales",
    .phase = TRP_BEFORE_TICKS,
    .order = -100,
    .state_size = sizeof(Restoring),
    .on_world = on_world,
    .entries = "time-scale scaled-timer",
    .save = save,
    .load = load,
};
