#include "gameplay/reload.h"

#include "gameplay/state.h"

static void update_features(TrpWorld *world, TrpActorInit *init) {
    TRP_EACH_ITEM (progress, init->features) {
        /* The object may have moved, but where it was still has its handle. */
        progress->implementer = trp_resolve_(world, progress->implementer->handle_);
        const TrpFeature *feature = progress->implementer->kind_->cls->feature;
        while (feature && feature->name.text != progress->feature->name.text) {
            feature = feature->next;
        }
        progress->feature = feature;
    }
}

static void add_new_features(TrpWorld *world, TrpObject *object) {
    TrpActor *actor = trp_actor_of(object);
    for (const TrpFeature *feature = object->kind_->cls->feature; feature;
         feature = feature->next) {
        TrpActorInit *init = trp_actor_init_require(actor);
        if (!init) {
            return;
        }
        init->holds++;
        if (trp_progress_find(&init->features, feature->name.text) == TRP_NO_FEATURE &&
            trp_waiting_add(actor, init) &&
            trp_progress_add(&world->allocator, &init->features, feature, object, TRP_NOWHERE)) {
            init->features.items[init->features.count - 1].started =
                (object->state_ & TRP_BEGUN) != 0;
        }
        trp_actor_init_release(world, init);
    }
}

/* An actor comes before its components, so its list is up to date by the time they add to it. */
void trp_gameplay_follow_reload(TrpWorld *world) {
    trp_extension_handlers_follow_reload(world);
    trp_listeners_follow_reload(world, NULL);
    for (TrpScene *scene = NULL; (scene = trp_scene_next(world, scene)) != NULL;) {
        TRP_EACH_IN_TREE (object, scene) {
            TrpActorInit *init = trp_actor_init_find(trp_cast(TrpActor, object));
            if (init) {
                init->holds++;
                update_features(world, init);
                trp_listeners_follow_reload(world, init);
                trp_actor_init_release(world, init);
            }
            if (!object->kind_->cls->info && (object->state_ & TRP_REGISTERED)) {
                add_new_features(world, object);
            }
        }
    }
}
