/* A server's send: for each client, the records that it lacks, within its budget. */
#include "host.h"

#include <troupe/time_scale.h>

#define CLOCK_TOLERANCE 0.05

/* Gives whether the client will have the entity's present values, if this packet arrives. */
static bool put_own(TrpHost *host, TrpPlayer *player, const void *object) {
    uint32_t id = trp_entity_id(&host->net, object);
    if (!id || !trp_ids_have(&player->known, id) || trp_ids_have(&player->early, id)) {
        return !id;
    }
    if (!trp_ids_have(&player->pending, id)) {
        return true;
    }
    bool fits = trp_due_gather_one(host, player, id);
    trp_put_pieces(host, player);
    return fits;
}

/* A client corrects its pawn from one packet, which has the pawn's values along with the last step
 * that went into them. These go whatever the budget. */
static void put_pawn(TrpHost *host, TrpPlayer *player) {
    TrpPawn *pawn = trp_player_drives(host, player);
    trp_stamped_room(host, player, 0);
    uint32_t packet = player->channel.next_packet;
    bool is_whole = trp_first_mover(trp_up(TrpActor, pawn)) && put_own(host, player, pawn);
    TRP_EACH_COMPONENT (TrpObject, component, is_whole ? pawn : NULL) {
        is_whole &= put_own(host, player, component);
    }
    trp_stamped_room(host, player, 0);
    trp_channel_put_section(&player->channel, TRP_SECTION_INPUT);
    trp_put_number(&player->channel.packet, player->last_taken);
    trp_put_bits(&player->channel.packet, is_whole && packet == player->channel.next_packet, 1);
    float time_scale = trp_time_scale(pawn);
    trp_put_bits(&player->channel.packet, time_scale != 1, 1);
    if (time_scale != 1) {
        trp_put_float(&player->channel.packet, time_scale);
    }
    player->owes_steps = false;
}

static void post_clock(TrpHost *host, TrpPlayer *player) {
    double lead = trp_world_time(host->net.world) - (double)host->stamp / 1000;
    if (isnan(player->told_lead) ||
        (host->has_ticked && fabs(lead - player->told_lead) > CLOCK_TOLERANCE)) {
        trp_put_double(trp_message_begin(&host->net, TRP_MESSAGE_CLOCK), player->told_lead = lead);
        trp_message_post(&host->net, &player->channel);
    }
}

static double bytes_written(const TrpChannel *channel) {
    return (double)(channel->bytes_sent + trp_written_size(&channel->packet));
}

static void begin_send(TrpHost *host, TrpPlayer *player) {
    TrpChannel *channel = &player->channel;
    double share = (double)host->options.bytes_per_second / host->options.send_rate;
    player->written_before = bytes_written(channel);
    player->credit = fmin(player->credit + share, share);
    TRP_EACH_ID (id, &player->early) {
        if (player->message_ends.items[id] <= channel->acknowledged) {
            trp_ids_remove(&player->early, id);
        }
    }
    trp_due_add_changes(host, player);
    post_clock(host, player);
    trp_post_news(host, player);
    if (player->owes_steps) {
        put_pawn(host, player);
    }
    trp_due_list(host, player);
}

/* The stream and the records each get half of the budget, and whatever the other leaves. */
static void end_send(TrpHost *host, TrpPlayer *player) {
    TrpChannel *channel = &player->channel;
    double start = player->written_before, wanted = (double)trp_due_gather(host, player) / 8;
    double left = player->credit - (bytes_written(channel) - start);
    trp_channel_put_segments(channel, (size_t)fmax(fmax(left / 2, left - wanted), 0));
    left = player->credit - (bytes_written(channel) - start);
    if (wanted > left) {
        trp_due_choose(host, player, left * 8);
    }
    trp_put_pieces(host, player);
    if (channel->owes_reply || channel->now - channel->last_sent >= TRP_HEARTBEAT_SECONDS) {
        trp_stamped_room(host, player, 0);
    }
    trp_channel_flush(channel);
    player->credit -= bytes_written(channel) - start;
}

void trp_host_send(TrpHost *host) {
    TrpNet *net = &host->net;
    uint64_t stamp = (uint64_t)(net->now * 1000 + 0.5);
    host->stamp = stamp > host->stamp ? stamp : host->stamp + 1;
    host->tick++;
    host->joined.count = host->lists.count = 0;
    TRP_EACH_ITEM (player, host->players) {
        if (trp_player_is_in(*player)) {
            (void)trp_net_push(&net->memory, &host->joined, *player);
        } else if (!(*player)->is_lost && (*player)->channel.owes_reply) {
            trp_channel_make_room(&(*player)->channel, 0);
            trp_channel_flush(&(*player)->channel);
        }
    }
    trp_roster_adopt(host);
    host->is_sending = true;
    trp_roster_update(host);
    trp_relevance_update(host);
    trp_records_begin(&host->records, host->tick);
    for (uint32_t i = 0; i < host->joined.count && !net->memory.ran_out; i++) {
        begin_send(host, host->joined.items[i]);
    }
    if (!net->memory.ran_out) {
        trp_records_make(&host->records);
    }
    for (uint32_t i = 0; i < host->joined.count && !net->memory.ran_out; i++) {
        end_send(host, host->joined.items[i]);
    }
    host->is_sending = host->has_ticked = false;
    trp_roster_bury(host);
    host->calls.count = host->call_bytes.count = host->needed.count = 0;
    trp_ids_clear(&host->called);
}
