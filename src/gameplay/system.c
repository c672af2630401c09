/* The gameplay layer as a system of the world. */
#include "gameplay/input.h"
#include "gameplay/saving.h"
#include "gameplay/state.h"

static void on_actor(TrpWorld *world, void *gameplay, const TrpObjectEvent *event) {
    TrpActor *actor = (TrpActor *)event->object;
    (void)gameplay;
    if (event->kind == TRP_OBJECT_CREATED) {
        trp_requests_apply(world, actor);
    } else if (event->kind == TRP_OBJECT_RECLASSED) {
        trp_requests_follow_class(world, actor, event->former_classes);
        trp_extension_handlers_follow_class(world, actor, event->former_classes);
    } else if (event->kind == TRP_OBJECT_ARRIVED) {
        trp_requests_follow_arrival(world, actor);
        trp_extension_handlers_follow_class(world, actor, "");
    } else if (event->kind != TRP_OBJECT_REMOVED) {
        trp_extension_handlers_notify(world, actor, event->kind == TRP_OBJECT_BEGUN);
    } else if (trp_is_live(actor)) {
        trp_extension_handlers_assume_notified(world, actor);
    }
}

static bool concerns(TrpWorld *world, void *state, const TrpClass *cls) {
    TrpGameplay *gameplay = state;
    return trp_subscriptions_next(world, &gameplay->requests, &cls->kind, &(uint32_t){0}) ||
           trp_subscriptions_next(world, &gameplay->extension_handlers, &cls->kind, &(uint32_t){0});
}

void trp_gameplay_update_announcements(TrpWorld *world) {
    const TrpGameplay *gameplay = trp_gameplay_of(world);
    unsigned events = TRP_OBJECT_ARRIVED;
    if (gameplay->requests.entries.count) {
        events |= TRP_OBJECT_CREATED | TRP_OBJECT_RECLASSED;
    }
    if (gameplay->extension_handlers.entries.count) {
        events |= TRP_OBJECT_BEGUN | TRP_OBJECT_ENDING | TRP_OBJECT_REMOVED | TRP_OBJECT_RECLASSED;
    }
    trp_system_listen(world, &trp_gameplay_system, gameplay->restoring ? 0 : events);
}

/* Addresses decide which of two actors is the older. */
static void renew_ages(const TrpWorld *world, const TrpGameplay *gameplay) {
    TRP_EACH_ITEM (waiting, gameplay->waiting) {
        const TrpObject *actor = trp_resolve_(world, waiting->object);
        if (actor) {
            *waiting = trp_aged(actor);
        }
    }
}

static void on_world(TrpWorld *world, void *gameplay, TrpWorldEvent event) {
    if (event == TRP_WORLD_RENUMBERED) {
        renew_ages(world, gameplay);
    } else if (event == TRP_RESTORE_BEGINS) {
        trp_gameplay_begin_restore(world);
    } else if (event == TRP_RESTORE_ENDS) {
        trp_gameplay_end_restore(world);
        ((TrpGameplay *)gameplay)->input_is_behind = true;
    }
}

static void frame(TrpWorld *world, void *gameplay, float dt) {
    trp_features_frame(world, gameplay, dt);
    trp_input_frame(world);
}

const TrpSystem trp_gameplay_system = {
    .name = "Gameplay",
    .order = -1,
    .state_size = sizeof(TrpGameplay),
    .frame = frame,
    .on_world = on_world,
    .objects = TRP_INFO(TrpActor),
    .on_object = on_actor,
    .concerns = concerns,
    .entries = "feature listener request extension-handler possession",
    .save = trp_gameplay_save,
    .load = trp_gameplay_load,
};
