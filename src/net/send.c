/* A server's send: for each client, the records that it lacks, within its budget. */
#include "host.h"

enum {
    LIST_HEADER_BITS = 2 * (TRP_SECTION_BITS + 80 + TRP_COUNT_BITS), /* with the time */
    LONGEST_GAP_BITS = 55,
    TYPICAL_GAP_BITS = 8
};

#define CLOCK_TOLERANCE 0.05

void trp_host_hear_acknowledged(void *user, uint32_t packet) {
    TrpPlayer *player = user;
    TrpFlight *flight = &player->flights[packet % TRP_COUNT(player->flights)];
    if (flight->packet != packet || !flight->tick) {
        return;
    }
    if (flight->carried.count) { /* a client answers others only at its leisure */
        trp_channel_time(&player->channel, flight->sent);
    }
    TRP_EACH_ITEM (carried, flight->carried) {
        TrpView *view = &player->views.items[carried->id];
        if (flight->tick > view->arrival_tick &&
            (int32_t)(carried->version - view->acknowledged) > 0) {
            view->acknowledged = carried->version;
        }
    }
    flight->tick = 0;
}

/* Makes room in a packet that says which send it is from. */
static TrpFlight *stamped_room(const TrpHost *host, TrpPlayer *player, size_t bits) {
    TrpChannel *channel = &player->channel;
    trp_channel_make_room(channel, LIST_HEADER_BITS + bits);
    TrpFlight *flight = &player->flights[channel->next_packet % TRP_COUNT(player->flights)];
    if (player->stamped_packet != channel->next_packet) {
        player->stamped_packet = flight->packet = channel->next_packet;
        flight->tick = host->tick;
        flight->sent = channel->now;
        flight->carried.count = 0;
        trp_channel_put_section(channel, TRP_SECTION_TIME);
        trp_put_number(&channel->packet, host->stamp);
        trp_put_bits(&channel->packet, (uint64_t)fmin(channel->round_trip * 1000, 4095),
                     TRP_COUNT_BITS);
    }
    return flight;
}

static inline void put_shared(TrpBitWriter *to, const TrpHost *host, const TrpRecord *record,
                              bool with_shape) {
    if (with_shape) {
        trp_put_span(to, host->shared_bits.room.items, record->shape, record->shape_size);
    }
    if (record->size <= TRP_BITS_AT_ONCE) {
        trp_put_bits(to, record->bits, record->size);
    } else {
        trp_put_span(to, host->shared_bits.room.items, (size_t)record->bits, record->size);
    }
}

/* ---- Choosing ---- */

static bool is_oversized(const TrpRecord *record) {
    return record->size + record->shape_size >
           TRP_LARGEST_SECTION * 8 - LIST_HEADER_BITS - LONGEST_GAP_BITS;
}

/* It goes in the stream, once the last such has arrived. */
static void post_record(TrpHost *host, TrpPlayer *player, uint32_t id, const TrpRecord *record) {
    if (!trp_ids_have(&player->early, id)) {
        TrpBitWriter *message = trp_message_begin(&host->net, TRP_MESSAGE_RECORD);
        trp_put_number(message, host->stamp);
        trp_put_number(message, id);
        put_shared(message, host, record, true);
        trp_message_post(&host->net, &player->channel);
        trp_note_posted(host, player, id);
    }
}

/* 0 if there is none to put in a packet. */
static inline uint32_t record_for(TrpHost *host, TrpPlayer *player, uint32_t id) {
    const TrpVersion *version = &host->versions.items[id];
    uint32_t acknowledged = player->views.items[id].acknowledged;
    bool is_owner = version->private_to == player->number;
    uint32_t index = version->tick == host->tick && !is_owner ? version->records : 0;
    unsigned age_class = trp_age_class(version->number - acknowledged);
    while (index && host->shared_records.items[index].age_class != age_class) {
        index = host->shared_records.items[index].next;
    }
    index = index ? index : trp_record_make(host, id, acknowledged, is_owner, false);
    if (index && is_oversized(&host->shared_records.items[index])) {
        index = trp_ids_have(&player->early, id)
                    ? 0
                    : trp_record_make(host, id, acknowledged, is_owner, true);
        if (index && is_oversized(&host->shared_records.items[index])) {
            post_record(host, player, id, &host->shared_records.items[index]);
            return 0;
        }
    }
    return index;
}

/* Lists the records that are due, in order of id, and gives about how many bits they take. What was
 * sent and has not changed since waits for its acknowledgement. */
static size_t gather(TrpHost *host, TrpPlayer *player) {
    uint32_t patience =
        (uint32_t)ceil(trp_channel_patience(&player->channel) * host->options.send_rate);
    size_t bits = 0;
    host->candidates.count = 0;
    if (!trp_net_lengthen(&host->net.memory, &player->pending, player->known.count)) {
        return 0;
    }
    for (uint32_t word = 0; word < player->known.count; word++) {
        uint64_t pending = player->pending.items[word] |
                           (trp_ids_word(&host->changed, word) & player->known.items[word]);
        uint64_t early = trp_ids_word(&player->early, word);
        if (pending &&
            !trp_net_reserve(&host->net.memory, &host->candidates, host->candidates.count + 64u)) {
            return 0;
        }
        TRP_EACH_BIT(bit, pending) {
            uint32_t id = word * 64 + (uint32_t)bit, record;
            const TrpView *view = &player->views.items[id];
            uint32_t version = host->versions.items[id].number;
            if (view->acknowledged == version) {
                pending &= ~((uint64_t)1 << bit);
            } else if ((view->sent != version || host->tick - view->sent_tick > patience) &&
                       player->credit > 0 &&
                       !(early >> bit & 1 &&
                         player->message_ends.items[id] > player->channel.cut) &&
                       (record = record_for(host, player, id)) != 0) {
                host->candidates.items[host->candidates.count++] = (TrpCandidate){id, record};
                bits += host->shared_records.items[record].size + TYPICAL_GAP_BITS;
            }
        }
        player->pending.items[word] = pending;
    }
    return bits;
}

/* Keeps those whose priority, times how long they have waited, is highest. So all get a turn. */
static void choose(TrpHost *host, const TrpPlayer *player, double bits) {
    host->ranked.count = 0;
    TRP_EACH_ITEM (candidate, host->candidates) {
        uint32_t waited = host->tick - player->views.items[candidate->id].sent_tick;
        float priority = trp_priority_of(player, candidate->id) * (float)waited;
        uint32_t index = (uint32_t)(candidate - host->candidates.items);
        (void)trp_net_push(&host->net.memory, &host->ranked,
                           (TrpRanked){priority, {index, candidate->record}});
    }
    trp_rank(host);
    TRP_EACH_ITEM (ranked, host->ranked) {
        if (bits <= 0) {
            host->candidates.items[ranked->candidate.id].record = 0;
        }
        bits -= host->shared_records.items[ranked->candidate.record].size + TYPICAL_GAP_BITS;
    }
}

/* ---- Writing ---- */

/* Writes those that have a record and are `early`, or are not. A list is a count and then, for
 * each, the gap from the id before, whether it has a shape of its own, and the record. */
static void put_lists(TrpHost *host, TrpPlayer *player, const TrpCandidate *candidate,
                      const TrpCandidate *end, bool early, uint64_t needed_stream) {
    TrpChannel *channel = &player->channel;
    TrpBitWriter *packet = &channel->packet;
    TrpFlight *flight = NULL;
    size_t count_at = 0;
    uint32_t count = 0, last_id = 0, last_shape = 0;
    for (; candidate != end && !host->net.memory.ran_out; candidate++) {
        uint32_t id = candidate->id;
        if (!candidate->record || trp_ids_have(&player->early, id) != early) {
            continue;
        }
        const TrpRecord *record = &host->shared_records.items[candidate->record];
        bool with_shape = record->shape != last_shape;
        size_t bits =
            trp_gamma_size(id - last_id) + 1 + record->size + (with_shape ? record->shape_size : 0);
        if (!flight || bits > trp_channel_room(channel) || count + 1 == 1 << TRP_COUNT_BITS) {
            trp_patch_bits(packet, count_at, count);
            flight =
                stamped_room(host, player, LONGEST_GAP_BITS + record->shape_size + record->size);
            trp_channel_put_section(channel,
                                    early ? TRP_SECTION_EARLY_RECORDS : TRP_SECTION_RECORDS);
            if (early) {
                trp_put_number(packet, needed_stream);
            }
            count_at = packet->bits;
            trp_put_bits(packet, 0, TRP_COUNT_BITS);
            count = last_id = 0;
            with_shape = true;
        }
        unsigned gap_size = trp_gamma_size(id - last_id);
        trp_put_bits(packet, trp_gamma_code(id - last_id) | (uint64_t)with_shape << gap_size,
                     gap_size + 1);
        put_shared(packet, host, record, with_shape);
        count++;
        last_id = id;
        last_shape = record->shape;
        TrpView *view = &player->views.items[id];
        view->sent = host->versions.items[id].number;
        view->sent_tick = host->tick;
        (void)trp_net_push(&host->net.memory, &flight->carried, (TrpCarried){id, view->sent});
    }
    trp_patch_bits(packet, count_at, count);
}

/* Gives whether the client will have the entity's present values, if this packet arrives. */
static bool put_own(TrpHost *host, TrpPlayer *player, const void *object) {
    uint32_t id = trp_entity_id(&host->net, object);
    if (!id || !trp_ids_have(&player->known, id) || trp_ids_have(&player->early, id)) {
        return !id;
    }
    if (player->views.items[id].acknowledged == host->versions.items[id].number) {
        return true;
    }
    TrpCandidate candidate = {id, record_for(host, player, id)};
    put_lists(host, player, &candidate, &candidate + 1, false, 0);
    return candidate.record != 0;
}

/* A client corrects its pawn from one packet, which has the pawn's values along with the last step
 * that went into them. These go whatever the budget. */
static void put_pawn(TrpHost *host, TrpPlayer *player) {
    TrpPawn *pawn = trp_player_drives(host, player);
    stamped_room(host, player, 0);
    uint32_t packet = player->channel.next_packet;
    bool is_whole = trp_first_mover(trp_up(TrpActor, pawn)) && put_own(host, player, pawn);
    TRP_EACH_COMPONENT (TrpObject, component, is_whole ? pawn : NULL) {
        is_whole &= put_own(host, player, component);
    }
    stamped_room(host, player, 0);
    trp_channel_put_section(&player->channel, TRP_SECTION_INPUT);
    trp_put_number(&player->channel.packet, player->last_taken);
    trp_put_bits(&player->channel.packet, is_whole && packet == player->channel.next_packet, 1);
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

/* The stream and the records each get half of the budget, and whatever the other leaves. */
static void send_to(TrpHost *host, TrpPlayer *player) {
    TrpChannel *channel = &player->channel;
    double share = (double)host->options.bytes_per_second / host->options.send_rate;
    double start = bytes_written(channel);
    player->credit = fmin(player->credit + share, share);
    TRP_EACH_ID(id, &player->early) {
        if (player->message_ends.items[id] <= channel->acknowledged) {
            trp_ids_remove(&player->early, id);
        }
    }
    post_clock(host, player);
    trp_post_news(host, player);
    if (player->owes_steps) {
        put_pawn(host, player);
    }
    uint64_t cut = channel->cut;
    double wanted = (double)gather(host, player) / 8;
    double left = player->credit - (bytes_written(channel) - start);
    trp_channel_put_segments(channel, (size_t)fmax(fmax(left / 2, left - wanted), 0));
    left = player->credit - (bytes_written(channel) - start);
    if (wanted > left) {
        choose(host, player, left * 8);
    }
    if (host->candidates.count) {
        const TrpCandidate *first = host->candidates.items, *end = first + host->candidates.count;
        put_lists(host, player, first, end, false, 0);
        uint64_t needed_stream = 0;
        TRP_EACH_ID(id, &player->early) {
            uint64_t message_end = player->message_ends.items[id];
            bool counts = trp_ids_have(&player->pending, id) && message_end <= cut;
            needed_stream = counts && message_end > needed_stream ? message_end : needed_stream;
        }
        if (needed_stream) {
            put_lists(host, player, first, end, true, needed_stream);
        }
    }
    if (channel->owes_reply || channel->now - channel->last_sent >= TRP_HEARTBEAT_SECONDS) {
        stamped_room(host, player, 0);
    }
    trp_channel_flush(channel);
    player->credit -= bytes_written(channel) - start;
}

void trp_host_send(TrpHost *host) {
    TrpNet *net = &host->net;
    uint64_t stamp = (uint64_t)(net->now * 1000 + 0.5);
    host->stamp = stamp > host->stamp ? stamp : host->stamp + 1;
    host->tick++;
    host->shared_bits.bits = 0;
    host->shared_records.count = host->joined.count = 0;
    (void)trp_net_lengthen(&net->memory, &host->shared_records, 1);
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
    for (uint32_t i = 0; i < host->joined.count && !net->memory.ran_out; i++) {
        send_to(host, host->joined.items[i]);
    }
    host->is_sending = host->has_ticked = false;
    trp_roster_bury(host);
    host->calls.count = host->call_bytes.count = 0;
}
