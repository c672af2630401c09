/* Transient objects, which are in no save and no hash. Only the top of such a subtree is marked, so
 * moving an object under one or out of one needs no work. */
#include "world/internal.h"

bool trp_is_marked_transient(const TrpWorld *world, const TrpObject *object) {
    const TrpExtras *extras = trp_extras_of(world, object);
    return object->kind_->cls->settings.transient || (extras && extras->is_transient);
}

static const TrpObject *parent_of(const TrpWorld *world, const TrpObject *object) {
    return object->parent_ ? trp_object_at(world, object->parent_) : NULL;
}

bool trp_is_transient_(const TrpObject *object) {
    const TrpWorld *world = trp_live_world(object);
    if (!world || !world->has_transients) {
        return false;
    }
    while (object && !trp_is_marked_transient(world, object)) {
        object = parent_of(world, object);
    }
    return object != NULL;
}

bool trp_is_transient_addition(const TrpObject *object, const TrpObject *root) {
    const TrpWorld *world = object->kind_->world;
    for (const TrpObject *parent;
         world->has_transients && object != root && (parent = parent_of(world, object));
         object = parent) {
        if (object->instance_ != parent->instance_ && trp_is_marked_transient(world, object)) {
            return true;
        }
    }
    return false;
}

bool trp_mark_transient(TrpWorld *world, TrpObject *object, bool is_transient) {
    TrpExtras *extras = is_transient ? trp_extras_add(world, object) : trp_extras_of(world, object);
    if (extras) {
        extras->is_transient = is_transient;
    }
    world->has_transients |= is_transient;
    return extras || !is_transient;
}

bool trp_set_transient_(TrpObject *object, bool is_transient) {
    TrpWorld *world = trp_live_world(object);
    if (!world || !trp_check_serial(world, "trp_set_transient")) {
        return false;
    }
    if (!is_transient && object->kind_->cls->settings.transient) {
        return trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                         "every %s is transient, since its class is", object->kind_->cls->name);
    }
    return trp_mark_transient(world, object, is_transient) ||
           trp_out_of_memory(trp_world_log(world));
}
