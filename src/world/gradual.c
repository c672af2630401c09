/* Starting and unloading a scene a set of objects at a time: see making.h. */
#include "world/internal.h"
#include "world/making.h"

/* What was spawned under it while it waited comes last, and starts now as it would have. */
static bool start_alone(TrpWorld *world, TrpObject *actor) {
    uint32_t instance = actor->instance_;
    if (!trp_start_alone(world, actor)) {
        return false;
    }
    uint32_t first = trp_class_of_(actor) ? ((TrpActor *)actor)->first_child_ : 0, from = 0;
    for (uint32_t place = first; first && from != first;) {
        place = trp_actor_at(world, place)->previous_;
        if (trp_object_at(world, place)->instance_ == instance) {
            break;
        }
        from = place;
    }
    uint32_t listed = world->starting.count;
    bool done = true;
    for (; done && from; from = trp_object_at(world, from)->next_) {
        TrpObject *child = trp_object_at(world, from);
        done = !(child->state_ & TRP_PENDING) ||
               trp_list_push(&world->heap.source, &world->starting, child) ||
               trp_out_of_memory(trp_world_log(world));
    }
    for (uint32_t i = listed, end = world->starting.count; done && i < end; i++) {
        done = trp_start(world, &(TrpObject *){world->starting.items[i]}, 1);
    }
    world->starting.count = listed;
    return done;
}

/* A load lacks the transient objects, and must take the same steps in each frame. */
static uint32_t count_of(const TrpWorld *world, const TrpObject *root, uint32_t size) {
    return trp_is_unsaved(world, root) ? 0 : size > TRP_STEP_SIZE ? 1 : size;
}

/* It always takes the first node that can start, so a load needs no cursor. */
TrpStep trp_start_step(TrpScene *scene, TrpStartCursor *cursor, uint32_t *objects) {
    TrpWorld *world = trp_world(scene);
    TrpInstance *instance = trp_instance_of(world, trp_up(TrpObject, scene));
    if (cursor->renewals != world->registry->renewals || cursor->node > instance->count) {
        *cursor = (TrpStartCursor){.renewals = world->registry->renewals};
    }
    for (uint32_t end = trp_step_end(cursor->node, instance->count); cursor->node < end;) {
        uint32_t node = cursor->node++;
        TrpObject *object = trp_member_at(world, instance, node);
        if (!object || !(object->state_ & TRP_PENDING)) {
            continue;
        }
        if (object->parent_ && (trp_object_at(world, object->parent_)->state_ & TRP_PENDING)) {
            cursor->first_passed = cursor->first_passed ? cursor->first_passed : node;
            continue;
        }
        uint32_t size = node ? instance->baked->nodes.items[node].end - node : UINT32_MAX;
        bool is_large = size > TRP_STEP_SIZE;
        *objects += count_of(world, object, size);
        cursor->progress = (float)node / (float)instance->count;
        if (is_large && cursor->first_passed) {
            cursor->node = cursor->first_passed;
            cursor->first_passed = 0;
        }
        return (is_large ? start_alone(world, object) : trp_start(world, &object, 1))
                   ? TRP_STEP_MORE
                   : TRP_STEP_FAILED;
    }
    return cursor->node < instance->count ? TRP_STEP_MORE : TRP_STEP_DONE;
}

/* A large actor ends after its children. */
void trp_unload_step(TrpScene *scene, uint32_t *objects) {
    TrpWorld *world = trp_world(scene);
    TrpObject *object = trp_up(TrpObject, scene);
    uint32_t size = UINT32_MAX;
    while (size > TRP_STEP_SIZE && ((TrpActor *)object)->first_child_) {
        object = trp_object_at(world, ((TrpActor *)object)->first_child_);
        size = trp_node_of(world, object)->end - object->node_;
    }
    *objects += count_of(world, object, size);
    trp_destroy_for(world, object, TRP_END_SCENE_UNLOADED);
}
