/* A server's send: for each client, the records that it lacks, within its budget. */
#include "host.h"

#include <troupe/time_scale.h>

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
    TrpFlight landed = *flight;
    TrpView *views = player->views.items;
    for (uint32_t i = 0; i < landed.carried.count; i++) {
        const TrpCarried *carried = &landed.carried.items[i];
        TrpView *view = &views[carried->id];
        if (landed.tick > view->arrival_tick &&
            (int32_t)(carried->version - view->acknowledged) > 0) {
            view->acknowledged = carried->version;
        }
    }
    /* The next packet takes over its list, which is in the cache. */
    if (flight->carried.capacity &&
        trp_net_push(player->channel.memory, &player->spare_lists, flight->carried.any)) {
        flight->carried.any = (TrpArray){0};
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
        if (!flight->carried.capacity && player->spare_lists.count) {
            flight->carried.any = player->spare_lists.items[--player->spare_lists.count];
        }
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
    if (record->is_word) {
        trp_put_bits(to, record->bits, record->size);
    } else {
        trp_put_span(to, host->shared_bits.room.items, (size_t)record->bits, record->size);
    }
}

/* ---- Choosing ---- */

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

/* What has changed since the client's version may be less than a shared record holds. */
static uint32_t shrink_record(TrpHost *host, TrpPlayer *player, uint32_t id) {
    uint32_t index =
        trp_ids_have(&player->early, id)
            ? 0
            : trp_record_make(host, id, player->views.items[id].acknowledged,
                              host->versions.items[id].private_to == player->number, true);
    if (index && host->shared_records.items[index].is_oversized) {
        post_record(host, player, id, &host->shared_records.items[index]);
        return 0;
    }
    return index;
}

/* 0 if there is none to put in a packet. */
TRP_NET_INLINE uint32_t record_for(TrpHost *host, TrpPlayer *player, uint32_t id,
                                   const TrpVersion *version, uint32_t acknowledged) {
    bool is_owner = version->private_to == player->number;
    uint32_t index = version->tick == host->tick && !is_owner ? version->records : 0;
    unsigned age_class = trp_age_class(version->number - acknowledged);
    while (index && host->shared_records.items[index].age_class != age_class) {
        index = host->shared_records.items[index].next;
    }
    index = index ? index : trp_record_make(host, id, acknowledged, is_owner, false);
    return host->shared_records.items[index].is_oversized ? shrink_record(host, player, id) : index;
}

/* Lists the records that are due, in order of id, and gives about how many bits they take. What was
 * sent and has not changed since waits for its acknowledgement. */
static size_t gather(TrpHost *host, TrpPlayer *player) {
    uint32_t patience =
        (uint32_t)ceil(trp_channel_patience(&player->channel) * host->options.send_rate);
    size_t bits = 0;
    host->candidates.count = 0;
    if (!trp_net_lengthen(&host->net.memory, &player->pending, player->known.count) ||
        !trp_net_reserve(&host->net.memory, &host->candidates, player->views.count + 1u)) {
        return 0;
    }
    const TrpView *views = player->views.items;
    const TrpVersion *versions = host->versions.items;
    TrpCandidate *candidate = host->candidates.items;
    for (uint32_t word = 0; word < player->known.count; word++) {
        uint64_t pending = player->pending.items[word] |
                           (trp_ids_word(&host->changed, word) & player->known.items[word]);
        uint64_t due = player->credit > 0 ? pending : 0;
        TRP_EACH_BIT (bit, due & trp_ids_word(&player->early, word)) {
            due ^= (uint64_t)(player->message_ends.items[word * 64 + bit] > player->channel.cut)
                   << bit;
        }
        TRP_EACH_BIT (bit, due) {
            uint32_t id = word * 64 + (uint32_t)bit, record;
            TrpView view = views[id];
            if (view.acknowledged == versions[id].number) {
                pending ^= (uint64_t)1 << bit;
            } else if ((view.sent != versions[id].number ||
                        host->tick - view.sent_tick > patience) &&
                       (record = record_for(host, player, id, &versions[id], view.acknowledged))) {
                *candidate++ = (TrpCandidate){id, record};
                bits += host->shared_records.items[record].size;
            }
        }
        player->pending.items[word] = pending;
    }
    host->candidates.count = (uint32_t)(candidate - host->candidates.items);
    return bits + (size_t)host->candidates.count * TYPICAL_GAP_BITS;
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
    uint32_t kept = 0;
    TRP_EACH_ITEM (candidate, host->candidates) {
        host->candidates.items[kept] = *candidate;
        kept += candidate->record != 0;
    }
    host->candidates.count = kept;
}

/* ---- Writing ---- */

/* Writes as many as fit one packet, and gives the next. A list is a count and then, for each, the
 * gap from the id before, whether it has a shape of its own, and the record. */
static const TrpCandidate *put_list(TrpHost *host, TrpPlayer *player, const TrpCandidate *first,
                                    const TrpCandidate *end, uint64_t needed_stream) {
    enum { MOST_IN_A_LIST = (1 << TRP_COUNT_BITS) - 1 };
    TrpBitWriter *packet = &player->channel.packet;
    const TrpRecord *records = host->shared_records.items, *record = &records[first->record];
    TrpFlight *flight =
        stamped_room(host, player, LONGEST_GAP_BITS + record->shape_size + record->size);
    const TrpCandidate *last = end - first > MOST_IN_A_LIST ? first + MOST_IN_A_LIST : end;
    size_t most = last - first < TRP_NET_MAX_PACKET ? (size_t)(last - first) : TRP_NET_MAX_PACKET;
    if (!trp_net_reserve(packet->memory, &packet->room, TRP_NET_MAX_PACKET + 16) ||
        !trp_net_reserve(packet->memory, &flight->carried, flight->carried.count + most)) {
        return end;
    }
    trp_channel_put_section(&player->channel,
                            needed_stream ? TRP_SECTION_EARLY_RECORDS : TRP_SECTION_RECORDS);
    if (needed_stream) {
        trp_put_number(packet, needed_stream);
    }
    size_t count_at = packet->bits;
    trp_put_bits(packet, 0, TRP_COUNT_BITS);

    /* In locals, since a store of bytes could change anything else. */
    uint8_t *room = packet->room.items;
    size_t bits = packet->bits, limit = bits + trp_channel_room(&player->channel);
    TrpView *views = player->views.items;
    TrpCarried *carried = flight->carried.items + flight->carried.count;
    uint32_t last_id = 0, last_shape = UINT32_MAX, tick = host->tick;
    uint64_t unfinished = 0; /* the bits of the last byte */
    const TrpCandidate *candidate = first;
    for (last = first + most; candidate != last; candidate++) {
        uint32_t id = candidate->id;
        record = &records[candidate->record];
        uint64_t gap = trp_gamma_code(id - last_id);
        unsigned head = trp_gamma_size(id - last_id) + 1, size = head + record->size;
        if (record->shape == last_shape && record->is_word && size <= TRP_BITS_AT_ONCE &&
            bits + size <= limit) {
            unfinished |= (gap | record->bits << head) << bits % 8;
            trp_bits_store(room + bits / 8, unfinished);
            unfinished >>= (bits % 8 + size) & ~7u;
            bits += size;
        } else {
            bool with_shape = record->shape != last_shape;
            if (bits + size + (with_shape ? record->shape_size : 0) > limit) {
                break;
            }
            packet->bits = bits;
            trp_put_bits(packet, gap | (uint64_t)with_shape << (head - 1), head);
            put_shared(packet, host, record, with_shape);
            bits = packet->bits;
            unfinished = trp_low_bits(room[bits / 8], bits % 8);
            last_shape = record->shape;
        }
        last_id = id;
        *carried++ = (TrpCarried){id, record->version};
        views[id].sent = record->version;
        views[id].sent_tick = tick;
    }
    packet->bits = bits;
    flight->carried.count += (uint32_t)(candidate - first);
    trp_patch_bits(packet, count_at, (uint32_t)(candidate - first));
    return candidate;
}

static void put_lists(TrpHost *host, TrpPlayer *player, const TrpCandidate *candidate, size_t count,
                      uint64_t needed_stream) {
    for (const TrpCandidate *end = count ? candidate + count : candidate;
         candidate != end && !host->net.memory.ran_out;) {
        candidate = put_list(host, player, candidate, end, needed_stream);
    }
}

/* Entities whose arrival is not acknowledged go last, since the client may have to stop there. */
static void put_candidates(TrpHost *host, TrpPlayer *player) {
    uint64_t needed_stream = 0;
    host->early.count = 0;
    if (trp_ids_next(&player->early, 0)) {
        uint32_t kept = 0;
        TRP_EACH_ITEM (candidate, host->candidates) {
            if (!trp_ids_have(&player->early, candidate->id)) {
                host->candidates.items[kept++] = *candidate;
            } else if (trp_net_push(&host->net.memory, &host->early, *candidate)) {
                uint64_t end = player->message_ends.items[candidate->id];
                needed_stream = end > needed_stream ? end : needed_stream;
            }
        }
        host->candidates.count = kept;
    }
    put_lists(host, player, host->candidates.items, host->candidates.count, 0);
    put_lists(host, player, host->early.items, host->early.count, needed_stream);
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
    TrpCandidate candidate = {id, record_for(host, player, id, &host->versions.items[id],
                                             player->views.items[id].acknowledged)};
    put_lists(host, player, &candidate, candidate.record != 0, 0);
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

/* The stream and the records each get half of the budget, and whatever the other leaves. */
static void send_to(TrpHost *host, TrpPlayer *player) {
    TrpChannel *channel = &player->channel;
    double share = (double)host->options.bytes_per_second / host->options.send_rate;
    double start = bytes_written(channel);
    player->credit = fmin(player->credit + share, share);
    TRP_EACH_ID (id, &player->early) {
        if (player->message_ends.items[id] <= channel->acknowledged) {
            trp_ids_remove(&player->early, id);
        }
    }
    post_clock(host, player);
    trp_post_news(host, player);
    if (player->owes_steps) {
        put_pawn(host, player);
    }
    double wanted = (double)gather(host, player) / 8;
    double left = player->credit - (bytes_written(channel) - start);
    trp_channel_put_segments(channel, (size_t)fmax(fmax(left / 2, left - wanted), 0));
    left = player->credit - (bytes_written(channel) - start);
    if (wanted > left) {
        choose(host, player, left * 8);
    }
    put_candidates(host, player);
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
    trp_ids_clear(&host->called);
}
