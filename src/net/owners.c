/* What trp_net_set_owner gave. It is noted in a component of the actor, which goes wherever that
 * does: into saves, snapshots, clones and remembered levels. An entity only has a copy, as the
 * number of a player. */
#include "host.h"

static bool can_be_given(const TrpActor *actor) {
    return !trp_is_a(TrpPlayerController, actor) && !trp_is_a(TrpScene, actor);
}

/* 0 unless it is replicated. */
static uint32_t adopt(TrpHost *host, const TrpActor *actor) {
    if (!trp_entity_id(&host->net, actor)) {
        (void)trp_net_push(&host->net.memory, &host->created, trp_ref(TrpActor, actor).handle);
        trp_roster_adopt(host);
    }
    return trp_entity_id(&host->net, actor);
}

static void copy_to_entity(TrpHost *host, const TrpActor *actor, TrpPlayerControllerRef player) {
    uint32_t id = can_be_given(actor) ? adopt(host, actor) : 0;
    if (id) {
        trp_set_given_owner(host, id,
                            trp_owner_of(host, trp_up(TrpObject, trp_get(actor, player))));
    }
}

static void owner_on_register(TrpNetOwner *self) {
    TrpNet *net = trp_net_of(trp_world(self));
    if (net && !net->is_client && !trp_world_is_restoring(net->world)) {
        copy_to_entity((TrpHost *)net, trp_parent(self), self->player);
    }
}

TRP_DEFINE(TrpNetOwner,
    .attached_in_c = true,
    .sealed = true,
    .one_per_actor = true,
    .on_register = owner_on_register,
    TRP_PROPERTIES(TRP_PROPERTY_OF(TrpNetOwner, player, TrpPlayerControllerRef, .read_only = true)));

void trp_owners_review(TrpHost *host) {
    TRP_EACH_ITEM (entity, host->net.entities) {
        if (entity->type && entity->given_owner && !entity->type->is_controller) {
            trp_set_given_owner(host, (uint32_t)(entity - host->net.entities.items), 0);
        }
    }
    TRP_EACH (TrpNetOwner, owner, host->net.world) {
        copy_to_entity(host, trp_parent(owner), owner->player);
    }
}

void trp_owners_follow_seat(TrpHost *host, const TrpPlayer *player) {
    TRP_EACH (TrpNetOwner, owner, host->net.world) {
        uint32_t id = trp_entity_id(&host->net, trp_parent(owner));
        if (owner->player.handle == player->controller.handle ||
            (id && host->net.entities.items[id].given_owner == player->number)) {
            owner->player = player->controller;
            copy_to_entity(host, trp_parent(owner), owner->player);
        }
    }
}

static bool note_owner(TrpActor *actor, TrpPlayerControllerRef player) {
    TrpNetOwner *owner = trp_component(TrpNetOwner, actor);
    if (!player.handle || trp_is_ending(actor)) {
        trp_destroy(owner);
        return true;
    }
    owner = owner ? owner : trp_spawn(actor, trp_class(TrpNetOwner, actor), actor);
    if (owner) {
        owner->player = player;
    }
    return owner != NULL;
}

bool trp_net_set_owner_(TrpActor *actor, TrpPlayerController *controller) {
    const TrpClass *cls = trp_class_of(TrpActor, actor).cls;
    TrpWorld *world = cls ? trp_world(actor) : NULL;
    TrpNet *net = trp_net_of(world);
    if (!world || (net && net->is_client) || !trp_world_enter(world, "trp_net_set_owner")) {
        return false;
    }
    trp_world_leave(world);
    TrpPlayerControllerRef player = trp_ref(TrpPlayerController, controller);
    bool is_replicated = net ? adopt((TrpHost *)net, actor) != 0 : trp_class_is_replicated(cls);
    if (!is_replicated || !can_be_given(actor)) {
        trp_net_report(actor, TRP_ERROR, TRP_BAD_CALL, "a %s cannot be given an owner%s",
                       trp_class_name(cls), is_replicated ? "" : ", since it is not replicated");
        return false;
    }
    bool done = note_owner(actor, player);
    /* Spawning calls the game, which may have ended the session. */
    if (done && net && net == trp_net_of(world) && trp_class_of(TrpActor, actor).cls) {
        copy_to_entity((TrpHost *)net, actor, player);
    }
    return done;
}
