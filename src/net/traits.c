/* An actor's *traits* are its own time scale and its name. Few actors ever change them, so they
 * have no slots and are not watched: the world tells of a change, which then goes in the stream. */
#include "client.h"
#include "host.h"

#include <troupe/time_scale.h>

/* ---- On a server ---- */

/* A loose entity's holds those of the actors above it, which it has none of on a client. */
static float scale_of(const TrpHost *host, uint32_t id, const TrpObject *object) {
    const TrpActor *actor = trp_cast(TrpActor, object);
    float scale = trp_own_time_scale(actor);
    while (trp_ids_have(&host->loose, id) && trp_parent(actor = trp_parent(actor))) {
        scale = fminf(scale * trp_own_time_scale(actor), TRP_MAX_TIME_SCALE);
    }
    return scale;
}

void trp_traits_note(TrpHost *host, uint32_t id, bool is_renamed) {
    TrpNet *net = &host->net;
    const TrpObject *object = trp_entity_object(net, id);
    if (object &&
        (is_renamed || scale_of(host, id, object) != 1 || trp_ids_have(&host->with_traits, id))) {
        trp_ids_add(&net->memory, &host->with_traits, id);
        TRP_EACH_ITEM (player, host->players) {
            if (trp_player_is_in(*player) && trp_ids_have(&(*player)->known, id)) {
                trp_ids_add(&net->memory, &(*player)->stale_traits, id);
            }
        }
    }
}

static void post(TrpHost *host, TrpPlayer *player, uint32_t id, const TrpObject *object) {
    TrpBitWriter *message = trp_message_begin(&host->net, TRP_MESSAGE_TRAITS);
    trp_entity_put(&host->net, message, id);
    trp_put_float(message, scale_of(host, id, object));
    trp_put_sized_text(message, trp_name(object));
    trp_message_post(&host->net, &player->channel);
}

void trp_traits_post_first(TrpHost *host, TrpPlayer *player, uint32_t id) {
    const TrpObject *object = trp_entity_object(&host->net, id);
    if (scale_of(host, id, object) != 1) {
        trp_ids_add(&host->net.memory, &host->with_traits, id);
        post(host, player, id, object);
    }
}

/* A scene's go whatever the budget, so that a pause is never held up. */
void trp_traits_post_changes(TrpHost *host, TrpPlayer *player) {
    TRP_EACH_ID (id, &player->stale_traits) {
        const TrpObject *object = trp_entity_object(&host->net, id);
        if (!object || !trp_ids_have(&player->wanted, id)) {
            trp_ids_remove(&player->stale_traits, id);
        } else if (trp_is_a(TrpScene, object) || trp_has_room(player, 0.5)) {
            trp_ids_remove(&player->stale_traits, id);
            post(host, player, id, object);
        }
    }
}

/* ---- On a client ---- */

void trp_traits_take(TrpClient *client, TrpBitReader *message) {
    TrpNet *net = &client->net;
    uint32_t id = trp_entity_take(net, message);
    float scale = trp_take_float(message);
    const char *name = trp_net_take_text(net, message);
    message->failed |= !(scale >= 0 && scale <= TRP_MAX_TIME_SCALE) || trp_bytes_left(message);
    TrpObject *object = message->failed ? NULL : trp_entity_object(net, id);
    if (object) {
        net->entities.items[id].time_scale = scale;
        trp_ids_add(&net->memory, &client->rescaled, id);
        if (strcmp(name, trp_name(object)) != 0) {
            trp_set_name(object, name);
        }
    }
}

void trp_traits_settle(TrpClient *client) {
    TrpNet *net = &client->net;
    TRP_EACH_ID (id, &client->rescaled) {
        const TrpEntity *entity = &net->entities.items[id];
        if (entity->is_shown) {
            trp_set_time_scale(trp_cast(TrpActor, trp_entity_object(net, id)), entity->time_scale);
        }
    }
    trp_ids_clear(&client->rescaled);
}
