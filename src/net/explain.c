/* Telling a person what the network knows of an object, and what a client is waiting for. */
#include "client.h"
#include "host.h"

#include <stdio.h>

static bool is_waiting(TrpClient *client, const TrpEntity *entity, const TrpNetSlot *slot) {
    const TrpBytes *bytes = &entity->state.values[slot->value];
    TrpDecoding decoding =
        trp_net_decoding(&client->net, trp_bit_reader(bytes->items, bytes->count), false);
    trp_net_decode(&decoding, slot->property->type, slot->steps, slot->property->type->size);
    trp_scratch_free(&decoding.scratch);
    return decoding.is_waiting;
}

/* Appends a line for each thing that has yet to come. */
static void write_waits(TrpClient *client, uint32_t id, TrpBuffer *text) {
    const TrpEntity *entity = &client->net.entities.items[id];
    const TrpNetClass *type = entity->type;
    const TrpObject *object = trp_entity_object(&client->net, id);
    if (!entity->is_shown) {
        trp_buffer_append_text(text, "it has not arrived from the server, or is not relevant\n");
        return;
    }
    size_t start = text->length;
    TRP_EACH_BIT (group, type->reference_groups) {
        for (uint32_t i = type->groups[group].first; i < type->groups[group].end; i++) {
            const TrpNetSlot *slot = &type->slots.items[i];
            if (!trp_is_lane(slot) && is_waiting(client, entity, slot)) {
                trp_buffer_format(text, "%s waits for an object that has not arrived\n",
                                  slot->property->name);
            }
        }
    }
    bool flag = entity->state.slots[0].lane & TRP_ROLE_FLAG;
    const TrpPawn *pawn = trp_cast(TrpPawn, object);
    if (pawn && flag && trp_client_owns(client, id) && !trp_controller_of(pawn)) {
        trp_buffer_append_text(text, "its controller has not arrived\n");
    }
    if (type->is_controller && flag && text->length == start &&
        !trp_pawn_of((const TrpController *)object)) {
        trp_buffer_append_text(text,
                               "its pawn on the server is of a class that is not replicated\n");
    }
    if (trp_ids_have(&client->homeless, id) && entity->state.values[0].count) {
        trp_buffer_append_text(text, "its parent has not arrived\n");
    }
}

static void explain_hosted(const TrpHost *host, uint32_t id, const TrpObject *object,
                           TrpBuffer *text) {
    unsigned count = 0, owner = trp_owner_of(host, object);
    TRP_EACH_ITEM (player, host->players) {
        count += trp_player_is_in(*player) && trp_ids_have(&(*player)->known, id);
    }
    trp_buffer_format(text, "replicated to %u client%s", count, count == 1 ? "" : "s");
    if (owner) {
        trp_buffer_format(text, ", and owned by client %u", owner);
    }
    trp_buffer_append_text(text, "\n");
}

void trp_net_explain(TrpWorld *world, void *unused, const TrpObject *object, TrpBuffer *text) {
    TrpNet *net = trp_net_of(world);
    uint32_t id = net ? trp_entity_id(net, object) : 0;
    (void)unused;
    if (id && net->is_client) {
        write_waits((TrpClient *)net, id, text);
    } else if (id && net->entities.items[id].type->is_actor && !trp_is_a(TrpScene, object)) {
        explain_hosted((TrpHost *)net, id, object, text);
    }
}

static size_t report_waits(TrpClient *client, const TrpObject *object) {
    uint32_t id = trp_entity_id(&client->net, object);
    TrpBuffer text = {.allocator = client->net.memory.allocator}, address = text;
    size_t count = 0;
    if (id) {
        write_waits(client, id, &text);
        trp_address(object, NULL, &address);
    }
    for (const char *line = trp_buffer_text(&text), *end; (end = strchr(line, '\n'));
         line = end + 1, count++) {
        trp_net_report(object, TRP_WARNING, TRP_STALLED, "%s (%s): %.*s", trp_buffer_text(&address),
                       trp_class_name(trp_class_of_(object)), (int)(end - line), line);
    }
    trp_buffer_free(&text);
    trp_buffer_free(&address);
    return count;
}

static bool is_unfinished(const TrpActor *actor) {
    TrpFeatureStatus feature;
    for (size_t i = 0; (feature = trp_feature_at(actor, i)).name; i++) {
        if (!feature.finished) {
            return true;
        }
    }
    return false;
}

/* An object that is missing is no stall, unless a feature or the player waits for it. */
size_t trp_net_report_stalls(TrpWorld *world, void *unused) {
    TrpNet *net = trp_net_of(world);
    TrpClient *client = net && net->is_client ? (TrpClient *)net : NULL;
    (void)unused;
    if (!client || client->state == TRP_NET_DROPPED) {
        return 0;
    }
    const TrpPlayerController *controller = trp_get(world, client->controller);
    if (!controller) {
        trp_net_report(world, TRP_WARNING, TRP_STALLED, "this client waits for %s",
                       client->state == TRP_NET_JOINED ? "its controller to arrive"
                                                       : "the server to let it in");
        return 1;
    }
    size_t count =
        trp_pawn_of(controller) ? 0 : report_waits(client, trp_up(TrpObject, controller));
    for (uint32_t id = 1; id < net->entities.count; id++) {
        const TrpObject *object = trp_entity_object(net, id);
        if (object && net->entities.items[id].is_shown && is_unfinished(trp_net_actor_of(object))) {
            count += report_waits(client, object);
        }
    }
    return count;
}
