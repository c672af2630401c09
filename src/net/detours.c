/* A level that is entered afresh has its references to its own player, and to any other double,
 * led to the traveller instead. A client makes the level from its file, so the server lists those
 * *detours*: the part that holds the reference, the part that the file names, and the target. */
#include "client.h"
#include "host.h"

enum { LONGEST_TARGET = 1024 }; /* bytes, of an entity and an address in it */

static void put_detour(void *user, size_t holder, size_t replaced, const TrpObject *target) {
    TrpNet *net = user;
    size_t size = trp_net_encode_object(net, target);
    if (size && size <= LONGEST_TARGET) {
        trp_put_number(&net->message, holder + 1);
        trp_put_number(&net->message, replaced);
        trp_put_sized_bytes(&net->message, net->value.room.items, size);
    }
}

void trp_detours_put(TrpNet *net, const TrpObject *scene) {
    trp_visit_detours(scene, put_detour, net);
    trp_put_number(&net->message, 0);
}

/* A target may arrive later, and may go out of view and come back as another object. */
static void follow(TrpClient *client, TrpDetour *detour) {
    TrpNet *net = &client->net;
    TrpDecoding decoding =
        trp_net_decoding(net, trp_bit_reader(detour->target.items, detour->target.count), false);
    decoding.finds_hidden = true;
    const TrpObject *target = trp_net_decode_object(&decoding);
    trp_scratch_free(&decoding.scratch);
    if (target) {
        trp_redirect(trp_get(net->world, detour->holder), detour->leads_to, target);
        detour->leads_to = trp_ref(TrpObject, target);
    }
    detour->is_followed = target != NULL;
}

void trp_detours_take(TrpClient *client, TrpBitReader *message, const TrpObject *scene) {
    TrpNet *net = &client->net;
    for (uint64_t number;
         trp_client_goes_on(client) && (number = trp_take_number(message, UINT32_MAX)) != 0;) {
        const TrpObject *holder = trp_part_at(scene, (size_t)number - 1);
        const TrpObject *replaced =
            trp_part_at(scene, (size_t)trp_take_number(message, UINT32_MAX));
        TrpBitReader target = trp_take_sized_bytes(message, LONGEST_TARGET);
        TrpDetour detour = {.holder = trp_ref(TrpObject, holder),
                            .leads_to = trp_ref(TrpObject, replaced)};
        if (client->detours.count >= client->options.max_objects) {
            trp_channel_fail(&client->channel,
                             "the server's scenes have more than %u references to travellers",
                             (unsigned)client->options.max_objects);
        } else if (holder && replaced && !message->failed &&
                   trp_net_reserve(&net->memory, &client->detours, client->detours.count + 1u) &&
                   trp_net_lengthen(&net->memory, &detour.target, trp_bytes_left(&target))) {
            trp_copy_bytes(target, detour.target.items);
            follow(client, &detour);
            client->detours.items[client->detours.count++] = detour;
        }
    }
}

void trp_detours_follow(TrpClient *client) {
    TrpNet *net = &client->net;
    uint32_t kept = 0;
    TRP_EACH_ITEM (detour, client->detours) {
        if (!trp_get(net->world, detour->holder)) {
            trp_net_free_list(&net->memory, &detour->target);
            continue;
        }
        if (!detour->is_followed || !trp_get(net->world, detour->leads_to)) {
            follow(client, detour);
        }
        client->detours.items[kept++] = *detour;
    }
    client->detours.count = kept;
}

void trp_detours_free(TrpClient *client) {
    TRP_EACH_ITEM (detour, client->detours) {
        trp_net_free_list(&client->net.memory, &detour->target);
    }
    trp_net_free_list(&client->net.memory, &client->detours);
}
