/* Spawning a scene, a prefab, or one subtree of either, as a clone of a placed object is. */
#include "bake/scenes.h"
#include "reflect/value.h"
#include "world/members.h"
#include "world/time_scale.h"

#include <string.h>
#include <troupe/origins.h>
#include <troupe/scenes.h>

/* A large scene is not read again while any of its objects is here. NULL with an error. */
static TrpBaked *find_scene(TrpWorld *world, const char *path) {
    TRP_EACH_ITEM (held, world->held_scenes) {
        if ((*held)->path && strcmp((*held)->path, path) == 0 && !(*held)->is_outdated &&
            trp_map_find(&world->scene_uses, trp_pointer_key(*held))) {
            return *held;
        }
    }
    TrpBaked *baked = trp_scene_bake_path(world->registry, path);
    bool is_held = baked && trp_hold_scene(world, baked);
    trp_baked_release(baked);
    return is_held ? baked : NULL;
}

typedef struct Binding {
    TrpWorld *world;
    TrpInstance *own, *level; /* the second may be NULL */
} Binding;

/* As in a clone, a reference that leads out of the subtree finds the level's own object. */
static void bind_ref(void *user, TrpHandle *ref, const TrpType *type) {
    const Binding *binding = user;
    const TrpObject *target = trp_image_target(binding->world, binding->own, *ref);
    if (!target && binding->level) {
        target = trp_image_target(binding->world, binding->level, *ref);
    }
    (void)type;
    *ref = target ? target->handle_ | (*ref & TRP_UNFIT_) : 0;
}

static void bind_references(TrpWorld *world, TrpObject *root) {
    Binding binding = {world, trp_instance_of(world, root), NULL};
    const char *path = binding.own->baked->path;
    for (TrpScene *scene = NULL; !binding.level && (scene = trp_scene_next(world, scene));) {
        TrpInstance *level = trp_instance_of(world, trp_up(TrpObject, scene));
        bool is_source = path && level->baked->path == path;
        binding.level = is_source ? level : NULL;
    }
    for (TrpObject *object = root; object; object = trp_next_object(world, root, object)) {
        trp_value_visit_refs(&object->kind_->cls->layout, object, bind_ref, &binding);
    }
}

/* False with an error. The object is then either linked, or was never made. */
static bool make_member(TrpWorld *world, uint32_t instance, uint32_t node, TrpActor *parent) {
    const TrpClass *cls = world->instances.items[instance].baked->nodes.items[node].cls;
    TrpObject *object = trp_check_parent(world, parent, cls, 0)
                            ? trp_member_create(world, instance, node, TRP_ANY_SLOT)
                            : NULL;
    if (!object) {
        return false;
    }
    object->state_ |= TRP_PENDING | (object->enabled_ && trp_is_active(parent) ? TRP_ACTIVE : 0);
    trp_link(world, object, parent);
    if (cls->is_actor) {
        ((TrpActor *)object)->depth_ = (uint16_t)(parent->depth_ + 1);
    }
    return trp_value_own(trp_store_of(object), &cls->layout, object, TRP_COPY_BAKED) ||
           trp_out_of_memory(trp_world_log(world));
}

static TrpObject *make_subtree(TrpWorld *world, const TrpBaked *baked, uint32_t top,
                               TrpActor *parent) {
    uint32_t index = trp_instance_create_empty(world, baked, top, world->head.next_serial++);
    if (index == TRP_NO_NODE) {
        return NULL;
    }
    TrpInstance *instance = &world->instances.items[index];
    bool done = make_member(world, index, top, parent);
    for (uint32_t node = top + 1; done && node < baked->nodes.items[top].end; node++) {
        TrpObject *above = trp_member_at(world, instance, baked->nodes.items[node].parent);
        done = make_member(world, index, node, (TrpActor *)above);
    }
    TrpObject *root = trp_member_at(world, instance, top);
    if (!root) {
        trp_instance_release(world, index);
        return NULL;
    }
    bind_references(world, root);
    done = done && (trp_time_scale(parent) == 1 || trp_time_scales_start(world, root) ||
                    trp_out_of_memory(trp_world_log(world)));
    if (!done) {
        trp_discard(world, root);
    }
    return done ? root : NULL;
}

TrpObject *trp_spawn_from(TrpSpawnSource source, const char *address, TrpActor *parent) {
    TrpWorld *world = trp_live_world(parent);
    if (!world || !trp_check_given(trp_world_log(world), address) ||
        !trp_check_serial(world, "trp_spawn_from")) {
        return NULL;
    }
    if (!*address && !source.scene) {
        return trp_spawn_(world, source.cls, parent, NULL, 0, true);
    }
    TrpBaked *scene = source.scene ? find_scene(world, source.scene) : NULL;
    if (!*address) {
        return scene ? trp_up(TrpObject, trp_scene_instantiate(world, scene)) : NULL;
    }
    bool is_class =
        !source.scene && source.cls && trp_check_class_home(world->registry, source.cls);
    const TrpBaked *baked = is_class ? trp_class_baked(source.cls) : scene;
    uint32_t top = baked ? trp_baked_find(baked, 0, address) : 0;
    return top && top < baked->count ? make_subtree(world, baked, top, parent) : NULL;
}
