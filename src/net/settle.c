/* What a client does once a frame's packets are in. */
#include "client.h"

#include <troupe/scenes.h>
#include <troupe/travel.h>

static void follow_level(TrpClient *client) {
    TrpWorld *world = client->net.world;
    TrpScene *scene = trp_scene_current(world);
    if (!trp_entity_id(&client->net, scene) || trp_get(world, client->level) == scene) {
        return;
    }
    bool has_travelled = client->level.handle != 0;
    TrpScenePath from = {client->level_path};
    client->level = trp_ref(TrpScene, scene);
    client->level_path = trp_scene_path(scene);
    TRP_EACH (TrpTravelListener, listener, world) {
        trp_call(TrpTravelListener, level_entered, has_travelled ? listener : NULL, from);
    }
}

static void find_controller(TrpClient *client) {
    TrpWorld *world = client->net.world;
    TRP_EACH (TrpPlayerController, controller, world) {
        uint32_t id = trp_entity_id(&client->net, controller);
        if (id && trp_client_owns(client, id) && !trp_get(world, client->controller)) {
            client->controller = trp_ref(TrpPlayerController, controller);
            trp_spawn(world, trp_class(TrpNetInput, world), controller);
            trp_net_tell(&client->net, TRP_NEWS_JOINED, client->controller, "");
        }
    }
}

static void apply_references(TrpNet *net, uint32_t id, uint64_t groups) {
    trp_apply_groups((TrpClient *)net, id, groups);
}

void trp_client_settle(TrpClient *client) {
    TrpNet *net = &client->net;
    trp_mirror_follow_restore(client);
    TRP_EACH_ID (id, &client->homeless) {
        bool is_predicted = trp_is_predicted(client, trp_entity_object(net, id));
        trp_apply_groups(client, id, TRP_GROUP(PARENT));
        if (!trp_ids_have(&client->homeless, id) && !is_predicted) {
            trp_apply_groups(client, id, TRP_TRANSFORM_GROUPS);
        }
    }
    if (trp_ids_next(&net->come_or_gone, 0)) {
        trp_detours_follow(client);
        trp_review_referrers(net, apply_references);
    }
    TRP_EACH_ID (id, &client->moving) {
        trp_motion_place(client, id);
    }
    TrpScene *limbo = trp_get(net->world, client->limbo);
    if (limbo && !limbo->super.first_child_) {
        trp_destroy(limbo);
    }
    follow_level(client);
    if (!trp_get(net->world, client->controller)) {
        find_controller(client);
    }
}
