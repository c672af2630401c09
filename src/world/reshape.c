#include "world/reshape.h"

static void refit_ref(const TrpReshape *reshape, const TrpType *type, TrpHandle *ref) {
    const TrpMapEntry *successor = trp_map_find(&reshape->replacements, *ref & ~TRP_UNFIT_);
    const TrpObject *target =
        trp_resolve_(reshape->world, successor ? successor->number : *ref & ~TRP_UNFIT_);
    if (target) {
        *ref = trp_ref_fit(type, target->handle_, target->kind_);
    }
}

static void refit_binding(const TrpReshape *reshape, const TrpType *type, TrpBinding *binding) {
    refit_ref(reshape, type, &binding->listener.handle);
    const TrpFunction *function = trp_class_function(
        trp_class_of_(trp_get(reshape->world, binding->listener)), binding->function->name);
    if (function && trp_function_can_listen(function, type->signature)) {
        binding->function = function;
    } else {
        binding->listener.handle = 0;
    }
}

static void refit(const TrpReshape *reshape, const TrpType *type, void *value) {
    if (type->kind == TRP_TYPE_REF) {
        refit_ref(reshape, type, value);
    } else if (type->kind == TRP_TYPE_BINDING) {
        refit_binding(reshape, type, value);
    } else if (type->kind == TRP_TYPE_CLASS &&
               !trp_class_is_a(*(const TrpClass **)value, type->cls)) {
        *(const TrpClass **)value = NULL;
    }
    for (uint32_t i = 0; type->kind == TRP_TYPE_STRUCT && i < type->count; i++) {
        if (type->members[i]->type->kind >= TRP_TYPE_CLASS) {
            refit(reshape, type->members[i]->type, (char *)value + type->members[i]->offset);
        }
    }
    TrpArray items = trp_value_items(type, value);
    for (size_t i = 0; i < items.count && type->item->kind >= TRP_TYPE_CLASS; i++) {
        refit(reshape, type->item, (char *)items.items + i * type->item->size);
    }
}

/* A child that play put under a doomed actor is the player's, and so is saved. */
static void rescue_children(TrpReshape *reshape, TrpActor *doomed, uint32_t place) {
    TrpWorld *world = reshape->world;
    const TrpMapEntry *successor = trp_map_find(&reshape->replacements, doomed->super.handle_);
    TrpActor *heir = successor ? trp_cast(TrpActor, trp_resolve_(world, successor->number)) : NULL;
    TrpActor *ancestor = doomed;
    while (trp_is_doomed(world, &ancestor->super)) {
        ancestor = trp_parent(ancestor);
    }
    while (place) {
        TrpObject *child = trp_object_at(world, place);
        const TrpClass *cls = child->kind_->cls;
        place = child->next_;
        /* Features and shapes know their actor, so a component with hooks stays behind. */
        bool can_move =
            cls->is_actor || (heir && !trp_class_has_lifecycle(cls) && !cls->owner_class);
        if (can_move && !trp_is_doomed(world, child)) {
            trp_move_quietly(world, child,
                             heir && !trp_is_at_or_above(child, heir) ? heir : ancestor);
        }
    }
}

static bool settle_tree(TrpReshape *reshape) {
    TrpWorld *world = reshape->world;
    TRP_EACH_ITEM (object, reshape->doomed) {
        TrpActor *actor = trp_cast(TrpActor, *object);
        if (actor) {
            rescue_children(reshape, actor, actor->first_component_);
            rescue_children(reshape, actor, actor->first_child_);
        }
    }
    bool done = true;
    for (TrpScene *scene = NULL; done && (scene = trp_scene_next(world, scene)) != NULL;) {
        done = trp_set_depths(world, &scene->super, TRP_NOWHERE);
    }
    return done;
}

/* A class may have gained or lost a tick, or teardown hooks. */
static void follow_class(TrpReshape *reshape, TrpObject *object) {
    refit(reshape, &object->kind_->cls->layout, object);
    trp_timers_follow_reload(reshape->world, object);
    trp_sync_tick(reshape->world, object);
    if (trp_class_has_teardown(object->kind_->cls) && (object->state_ & TRP_REGISTERED)) {
        trp_require_teardown(reshape->world, object);
    }
}

bool trp_reshape(TrpReshape *reshape) {
    TrpWorld *world = reshape->world;
    reshape->arena.allocator = world->heap.source;
    reshape->scratch = trp_arena_allocator(&reshape->arena);
    uint32_t count = world->instances.count;
    bool *is_former = trp_arena_new(&reshape->arena, bool, count);
    bool done = is_former && (!reshape->classes || trp_reshape_pools(reshape));
    for (uint32_t i = 0; done && i < count; i++) {
        is_former[i] = world->instances.items[i].baked != NULL;
    }
    for (uint32_t i = 0; done && i < count; i++) {
        done = !is_former[i] || trp_reshape_instance(reshape, i);
    }
    if (!done) {
        return trp_out_of_memory(trp_world_log(world));
    }
    if (reshape->restructured && !settle_tree(reshape)) {
        return false;
    }
    for (TrpScene *scene = NULL; (scene = trp_scene_next(world, scene)) != NULL;) {
        TrpObject *root = trp_up(TrpObject, scene);
        for (TrpObject *object = root; object; object = trp_next_object(world, root, object)) {
            follow_class(reshape, object);
        }
    }
    return true;
}

void trp_reshape_finish(TrpReshape *reshape) {
    TrpWorld *world = reshape->world;
    world->busy++;
    for (TrpScene *scene = NULL;
         reshape->restructured && (scene = trp_scene_next(world, scene)) != NULL;) {
        TRP_EACH_IN_TREE (object, scene) {
            trp_refresh_active(world, object);
        }
    }
    TRP_EACH_ITEM (object, reshape->relocated) {
        if (trp_class_of_(*object) && ((*object)->state_ & TRP_REGISTERED)) {
            trp_run_hooks(*object, (*object)->kind_->cls, TRP_HOOK_ON_RESTORE, NULL);
        }
    }
    TRP_EACH_ITEM (changed, reshape->changed) {
        TrpObject *object = trp_resolve_(world, changed->object);
        if (object) {
            changed->property->on_change.call(object, NULL, &changed->property->on_change);
        }
    }
    TRP_EACH_ITEM (object, reshape->doomed) {
        trp_destroy(*object);
    }
    uint32_t alive = 0;
    TRP_EACH_ITEM (object, reshape->added) {
        if (trp_class_of_(*object)) {
            reshape->added.items[alive++] = *object;
        }
    }
    trp_start(world, reshape->added.items, alive);
    world->busy--;
}

void trp_reshape_free(TrpReshape *reshape) {
    trp_arena_free(&reshape->arena);
}
