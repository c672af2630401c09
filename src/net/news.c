/* The order of what a server tells a client reliably. A call comes after the arrivals of the
 * entities that it is on and that it names, after its own entity's values, and before those ones'
 * removals. */
#include "host.h"

#include <troupe/scenes.h>

void trp_host_queue(TrpHost *host, const TrpObject *object, TrpQueuedCall call) {
    TrpNet *net = &host->net;
    call.at = host->call_bytes.count;
    call.size = (uint32_t)trp_written_size(&net->message);
    (void)trp_net_append(&net->memory, &host->call_bytes, net->message.room.items, call.size);
    call.first_needed = host->needed.count;
    (void)trp_net_push(&net->memory, &host->needed, call.id);
    TRP_EACH_ITEM (named, net->named) {
        (void)trp_net_push(&net->memory, &host->needed, *named);
    }
    call.end_needed = host->needed.count;
    if (net->memory.ran_out || !trp_net_push(&net->memory, &host->calls, call)) {
        return;
    }
    for (uint32_t i = call.first_needed; i < call.end_needed; i++) {
        const TrpObject *needed =
            i == call.first_needed ? object : trp_entity_object(net, host->needed.items[i]);
        trp_ids_add(&net->memory, &host->called, host->needed.items[i]);
        if (trp_is_ending(needed)) {
            trp_post_before_end(host, needed);
        }
    }
}

void trp_post_before_end(TrpHost *host, const TrpObject *ending) {
    TrpNet *net = &host->net;
    uint32_t id = trp_entity_id(net, ending);
    if (host->is_sending || !id) {
        return;
    }
    bool is_called = trp_ids_have(&host->called, id);
    if (host->players.count && (is_called || !trp_is_ending(trp_scene_of(ending)))) {
        trp_roster_take_last(host, id);
    }
    host->joined.count = 0;
    TRP_EACH_ITEM (player, host->players) {
        if (is_called && trp_player_is_in(*player) && !trp_ids_have(&(*player)->known, id)) {
            (void)trp_net_push(&net->memory, &host->joined, *player);
        }
    }
    if (!host->joined.count) {
        return;
    }
    trp_roster_adopt(host);
    host->is_sending = true;
    trp_roster_start_fresh(host);
    trp_relevance_examine(host, id);
    /* A new scene must not come before the old one has gone, nor before it has started. */
    uint32_t scene = trp_entity_id(net, trp_scene_of(ending));
    TRP_EACH_ITEM (player, host->joined) {
        if (trp_ids_have(&(*player)->known, scene)) {
            trp_bring(host, *player, id);
        } else if (!trp_is_ending(trp_scene_of(ending))) {
            trp_postpone_arrival(host, *player, id);
        }
    }
    host->is_sending = false;
}

/* ---- One call ---- */

static bool is_for(const TrpQueuedCall *call, const TrpPlayer *player) {
    return !call->owner || call->owner == player->number;
}

static void put_bytes(const TrpHost *host, TrpPlayer *player, const TrpQueuedCall *call,
                      bool is_reliable) {
    trp_call_put(&player->channel, host->call_bytes.items + call->at, call->size, is_reliable);
}

/* Those of the whole actor. A predicted pawn's go first in the packet instead, since values that
 * wait in the stream would hold up its corrections. */
static void post_values(TrpHost *host, TrpPlayer *player, uint32_t id) {
    TrpNet *net = &host->net;
    const TrpActor *actor = trp_net_actor_of(trp_entity_object(net, id));
    if (actor == trp_up(TrpActor, trp_player_drives(host, player)) && trp_first_mover(actor)) {
        player->owes_steps = true;
        return;
    }
    trp_due_post_values(host, player, trp_entity_id(net, actor));
    TRP_EACH_COMPONENT (TrpObject, component, actor) {
        trp_due_post_values(host, player, trp_entity_id(net, component));
    }
}

static void put_call(TrpHost *host, TrpPlayer *player, TrpQueuedCall *call, bool is_reliable) {
    if (call->is_posted || !trp_ids_have(&player->known, call->id) || !is_for(call, player)) {
        return;
    }
    call->is_posted = true;
    if (call->is_reliable) {
        post_values(host, player, call->id);
    }
    if (call->is_notice ? trp_has_room(player, 0.5) : is_reliable || player->credit > 0) {
        put_bytes(host, player, call, is_reliable || call->is_notice);
    }
}

/* Whatever the budget, but only into scenes that the client has. */
static void bring_needed(TrpHost *host, TrpPlayer *player, const TrpQueuedCall *call) {
    TrpNet *net = &host->net;
    for (uint32_t i = call->first_needed;
         i < call->end_needed && call->is_reliable && is_for(call, player); i++) {
        uint32_t id = host->needed.items[i];
        if (trp_ids_have(&player->known,
                         trp_entity_id(net, trp_scene_of(trp_entity_object(net, id))))) {
            trp_bring(host, player, id);
        }
        if (!trp_ids_have(&player->known, call->id)) {
            return;
        }
    }
}

static bool needs_what_leaves(const TrpHost *host, const TrpPlayer *player,
                              const TrpQueuedCall *call) {
    bool found = false;
    for (uint32_t i = call->first_needed; i < call->end_needed; i++) {
        found |= trp_ids_have(&player->known, host->needed.items[i]) &&
                 !trp_ids_have(&player->wanted, host->needed.items[i]);
    }
    return found;
}

/* ---- A send's news ---- */

/* The calls that were made before such a one go first too. */
static void post_before_removals(TrpHost *host, TrpPlayer *player) {
    uint32_t count = 0;
    TRP_EACH_ID (id, &host->dead) {
        trp_ids_remove(&player->wanted, id);
        player->has_news = true;
        if (trp_ids_have(&player->known, id) &&
            (trp_ids_have(&host->called, id) ||
             (trp_ids_have(&player->pending, id) && trp_has_room(player, 1)))) {
            trp_due_post_last(host, player, id);
        }
    }
    for (uint32_t i = 0; i < host->calls.count; i++) {
        host->calls.items[i].is_posted = false;
        count = needs_what_leaves(host, player, &host->calls.items[i]) ? i + 1 : count;
    }
    for (uint32_t i = 0; i < count; i++) {
        TrpQueuedCall *call = &host->calls.items[i];
        /* One that is no longer relevant is kept from the client from now on. */
        if (trp_ids_have(&player->wanted, call->id) || trp_ids_have(&host->dead, call->id)) {
            bring_needed(host, player, call);
            put_call(host, player, call, true);
        }
    }
}

void trp_post_news(TrpHost *host, TrpPlayer *player) {
    post_before_removals(host, player);
    trp_traits_post_changes(host, player);
    if (player->has_news) {
        trp_post_removals(host, player);
        trp_post_arrivals(host, player);
    }
    bool has_postponed = player->postponed.count != 0;
    trp_post_postponed(host, player);
    TRP_EACH_ITEM (call, host->calls) {
        bring_needed(host, player, call);
        /* In a packet of its own, it could come before its entity. */
        put_call(host, player, call,
                 call->is_reliable || (trp_ids_have(&player->known, call->id) &&
                                       player->arrived_at.items[call->id] == host->tick));
    }
    if (has_postponed) {
        trp_post_removals(host, player);
    }
    TRP_EACH_ID (id, &host->dead) {
        trp_ids_remove(&player->parts, id);
        trp_ids_remove(&player->has_owned, id);
        trp_ids_remove(&host->with_traits, id);
    }
}

void trp_post_parting_calls(const TrpHost *host, TrpPlayer *player) {
    if (!trp_player_is_in(player)) {
        return;
    }
    TRP_EACH_ITEM (call, host->calls) {
        if (call->is_reliable && is_for(call, player) && trp_ids_have(&player->known, call->id)) {
            put_bytes(host, player, call, true);
        }
    }
    trp_channel_send_rest(&player->channel);
}
