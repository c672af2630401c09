/* What few objects have, kept aside so that the rest do not pay for it: a name given in play, a
 * time scale, timers and counts of tags. */
#include "world/actor_tags.h"
#include "world/parallel.h"
#include "world/systems.h"
#include "world/time_scale.h"

#include <string.h>

TrpExtras *trp_extras_add(TrpWorld *world, TrpObject *object) {
    TrpExtras *extras = trp_extras_of(world, object);
    if (extras) {
        return extras;
    }
    extras = trp_new(&world->allocator, TrpExtras);
    if (!extras ||
        !trp_map_set_pointer(&world->allocator, &world->extras, trp_place_of(object), extras)) {
        trp_delete(&world->allocator, extras);
        return NULL;
    }
    extras->time_scale = 1;
    object->state_ |= TRP_HAS_EXTRAS;
    return extras;
}

static bool rename_object(TrpWorld *world, TrpObject *object, const char *name) {
    TrpExtras *extras = trp_extras_add(world, object);
    bool done =
        extras && trp_string_assign(trp_store_of(object), &extras->name, name, strlen(name));
    if (done) {
        extras->renamed = true;
    }
    return done;
}

bool trp_extras_copy(TrpWorld *world, TrpObject *copy, const TrpObject *source) {
    const TrpExtras *extras = trp_extras_of(world, source);
    bool done = (!extras->renamed || rename_object(world, copy, trp_text(extras->name))) &&
                trp_mark_transient(world, copy, extras->is_transient) &&
                (extras->time_scale == 1 || trp_store_time_scale(world, copy, extras->time_scale));
    if (done && extras->tags) {
        TrpExtras *copied = trp_extras_add(world, copy);
        done = copied && trp_tag_ledger_copy(world, &copied->tags, extras->tags);
    }
    TRP_EACH_ITEM (timer, extras->timers) {
        done = done && (!timer->function || trp_timer_schedule(world, copy, timer->function,
                                                               timer->deadline, timer->period));
    }
    return done;
}

void trp_extras_release(TrpWorld *world, const TrpObject *object) {
    TrpExtras *extras = trp_extras_of(world, object);
    world->scaled_actors -= extras->time_scale != 1;
    trp_timers_release(world, extras);
    trp_tag_ledger_free(world, extras->tags);
    trp_string_assign(trp_store_of(object), &extras->name, NULL, 0);
    trp_map_remove(&world->extras, trp_place_of(object));
    trp_delete(&world->allocator, extras);
}

const char *trp_name_(const TrpObject *object) {
    const TrpWorld *world = trp_live_world(object);
    const TrpExtras *extras = world ? trp_extras_of(world, object) : NULL;
    if (extras && extras->renamed) {
        return trp_text(extras->name);
    }
    const char *name = world ? trp_node_of(world, object)->name : NULL;
    return name ? name : "";
}

bool trp_set_name_(TrpObject *object, const char *name) {
    TrpWorld *world = trp_live_world(object);
    if (trp_in_parallel(world)) {
        return trp_queue_set_name(object, name);
    }
    if (!world) {
        return false;
    }
    if (!rename_object(world, object, name ? name : "")) {
        return trp_out_of_memory(trp_world_log(world));
    }
    trp_hooks_enter(world);
    trp_announce(world, object, TRP_OBJECT_RENAMED);
    trp_hooks_leave(world);
    return true;
}
