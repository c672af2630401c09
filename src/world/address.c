/* Addresses in a world. */
#include "base/number.h"
#include "world/internal.h"

/* A plain address is read from the object's scene, which may no longer be the one that made it. */
static bool has_plain_address(const TrpWorld *world, const TrpObject *object) {
    TrpInstance *instance = trp_instance_of(world, object);
    const TrpObject *home =
        trp_instance_is_scene(instance) ? trp_member_at(world, instance, 0) : NULL;
    bool is_only_scene = !trp_object_at(world, world->first_scene)->next_;
    return home && (is_only_scene || home == (const TrpObject *)trp_scene_of(object));
}

void trp_address_(const TrpObject *object, const TrpObject *from, TrpBuffer *buffer) {
    if (!trp_check_given(trp_context_log(object), buffer)) {
        return;
    }
    const TrpWorld *world = trp_live_world(object);
    if (!world) {
        return;
    }
    const TrpInstance *instance = trp_instance_of(world, object);
    if (trp_live_world(from) == world && from->instance_ == object->instance_ &&
        trp_baked_address(instance->baked, from->node_, object->node_, buffer)) {
        return;
    }
    if (!has_plain_address(world, object)) {
        char serial[TRP_NUMBER_TEXT_SIZE + 2] = "@";
        size_t length = 1 + trp_uint_write(serial + 1, instance->serial);
        serial[length] = '/';
        trp_buffer_append(buffer, serial, length + (object->node_ != instance->root));
        if (object->node_ == instance->root) {
            return;
        }
    }
    trp_baked_address_below(instance->baked, instance->root, object->node_, buffer);
}

static TrpObject *find_by_serial(TrpWorld *world, const char *address) {
    uint64_t serial = 0;
    const char *rest = trp_uint_read(address + 1, &serial);
    TrpInstance *instance =
        rest && (!*rest || *rest == '/') ? trp_instance_find(world, serial) : NULL;
    if (!instance) {
        return NULL;
    }
    uint32_t root = instance->root;
    return trp_member_at(world, instance,
                         *rest ? trp_baked_find_below(instance->baked, root, rest + 1) : root);
}

TrpObject *trp_find_(const void *from, const char *address) {
    TrpWorld *world = trp_world_of_(from);
    if (!world || !address) {
        return NULL;
    }
    if (*address == '@') {
        return trp_check_serial(world, "finding an @ address") ? find_by_serial(world, address)
                                                               : NULL;
    }
    const TrpObject *start = from == world ? (const TrpObject *)trp_scene_current(world) : from;
    if (!trp_live_world(start)) {
        return NULL;
    }
    TrpInstance *instance = trp_instance_of(world, start);
    return trp_member_at(world, instance,
                         trp_baked_find_below(instance->baked, start->node_, address));
}

TrpObject *trp_find_in_world_(const void *world, const char *address) {
    return trp_check_given(NULL, world) ? trp_find_(world, address) : NULL;
}

TrpObject *trp_live_part(const TrpObject *head, uint32_t part, TrpBuffer *scratch) {
    const TrpWorld *world = head->kind_->world;
    const TrpBaked *own = head->kind_->cls->baked;
    TrpInstance *instance = trp_instance_of(world, head);
    if (instance->baked != own) {
        trp_buffer_truncate(scratch, 0);
        trp_baked_address(own, 0, part, scratch);
        part = trp_baked_find(instance->baked, head->node_, trp_buffer_text(scratch));
    }
    return trp_member_at(world, instance, part);
}
