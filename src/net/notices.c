/* What a server's system tells the same system on clients, such as a cue. A notice is its actor, a
 * hash of its system's name, and its value. It is queued along with the calls. */
#include "client.h"
#include "host.h"

void trp_notice_queue(TrpHost *host, const TrpSystem *sender, const TrpObject *actor,
                      const void *notice) {
    TrpNet *net = &host->net;
    if (!host->players.count || host->is_sending) {
        return;
    }
    trp_roster_adopt(host);
    uint32_t id = trp_entity_id(net, actor);
    const TrpType *type = id ? trp_type_(trp_registry(net->world), sender->notice) : NULL;
    if (!type) {
        return;
    }
    trp_net_encode(net, type, 0, notice);
    size_t size = trp_written_size(&net->value);
    if (size > TRP_NET_MAX_NOTICE) {
        trp_net_report(net->world, TRP_ERROR, TRP_LIMIT_EXCEEDED,
                       "a notice of %s is not sent, since it takes %zu bytes and the limit is %d",
                       sender->name, size, TRP_NET_MAX_NOTICE);
        return;
    }
    TrpBitWriter *message = trp_message_begin(net, TRP_MESSAGE_NOTICE);
    trp_entity_put(net, message, id);
    trp_put_word(message, trp_net_name_key(sender->name));
    trp_put_span(message, net->value.room.items, 0, net->value.bits);
    trp_host_queue(host, actor, (TrpQueuedCall){.id = id, .is_notice = true});
}

static const TrpSystem *find_hearer(const TrpRegistry *registry, uint64_t key) {
    const TrpSystem *system = NULL;
    while ((system = trp_system_next(registry, system)) != NULL &&
           !(system->on_notice && trp_net_name_key(system->name) == key)) {
    }
    return system;
}

/* One for a system that this build lacks is passed over. */
void trp_notice_take(TrpClient *client, TrpBitReader *message) {
    TrpNet *net = &client->net;
    uint32_t id = trp_entity_take(net, message);
    const TrpSystem *system = find_hearer(trp_registry(net->world), trp_take_word(message));
    message->failed |= trp_bytes_left(message) > TRP_NET_MAX_NOTICE;
    void *state = system && !message->failed ? trp_system_state(net->world, system) : NULL;
    const TrpType *type = state ? trp_type_(trp_registry(net->world), system->notice) : NULL;
    TrpActor *actor = trp_cast(TrpActor, trp_entity_object(net, id));
    if (!type || !actor || !net->entities.items[id].is_shown) {
        return;
    }
    TrpDecoding decoding = trp_net_decoding(net, *message, false);
    void *notice = trp_net_decode_owned(&decoding, type, type->size);
    if (notice) {
        system->on_notice(net->world, state, actor, notice);
    } else if (decoding.fault) {
        trp_channel_fail(&client->channel, "a notice of %s %s", system->name, decoding.fault);
    }
    trp_scratch_free(&decoding.scratch);
}
