/* Putting records in a client's packets, as lists.
 *
 * A list has a count, its first id, a shape, and a width. Each record then comes after its gap from
 * the id before, in that many bits; or after as many zeros and a gamma code. */
#include "host.h"

enum {
    LIST_HEADER_BITS = 2 * (TRP_SECTION_BITS + 80 + TRP_COUNT_BITS), /* with the time */
    LONGEST_GAMMA = 55,
    WIDEST_GAP = 20,
    MOST_IN_A_LIST = (1 << TRP_COUNT_BITS) - 1
};

TrpFlight *trp_stamped_room(const TrpHost *host, TrpPlayer *player, size_t bits) {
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

typedef struct List {
    const TrpBatch *batch;
    uint64_t needed_stream; /* for entities whose arrival is not acknowledged, or 0 */
    unsigned gap_width;
    size_t count_at, limit; /* in the packet. No list is open while `limit` is 0. */
    uint32_t count, last_id;
    TrpFlight *flight;
} List;

/* Wide enough for all but a few of the gaps between ids that lie at random. */
static unsigned gap_width_of(const TrpHost *host, const TrpBatch *batch) {
    const TrpLot *lots = host->records.lots.items;
    uint64_t words = lots[host->pieces.items[batch->last_piece].lot].word -
                     lots[host->pieces.items[batch->first_piece].lot].word;
    unsigned width = trp_net_bit_length((words * 64 + 32) * 3 / (2 * (uint64_t)batch->count) | 1);
    width += width > 2;
    return batch->count == 1 ? 1 : width < WIDEST_GAP ? width : WIDEST_GAP;
}

static void close_list(TrpPlayer *player, List *list) {
    if (list->limit) {
        trp_patch_bits(&player->channel.packet, list->count_at, list->count);
    }
    list->limit = list->count = 0;
}

static bool open_list(TrpHost *host, TrpPlayer *player, List *list, uint32_t id, size_t size) {
    const TrpBatch *batch = list->batch;
    TrpBitWriter *packet = &player->channel.packet;
    list->flight = trp_stamped_room(
        host, player, LONGEST_GAMMA + TRP_WIDTH_BITS + WIDEST_GAP + batch->shape_size + size);
    if (!trp_net_reserve(packet->memory, &packet->room, TRP_NET_MAX_PACKET + 16)) {
        return false;
    }
    trp_channel_put_section(&player->channel,
                            list->needed_stream ? TRP_SECTION_EARLY_RECORDS : TRP_SECTION_RECORDS);
    if (list->needed_stream) {
        trp_put_number(packet, list->needed_stream);
    }
    list->count_at = packet->bits;
    trp_put_bits(packet, 0, TRP_COUNT_BITS);
    trp_put_gamma(packet, id);
    trp_batch_put_shape(&host->records, packet, batch);
    trp_put_bits(packet, list->gap_width, TRP_WIDTH_BITS);
    size_t room = trp_channel_room(&player->channel);
    size_t most = MOST_IN_A_LIST * (size_t)(list->gap_width + batch->size);
    list->limit = packet->bits + (room < most ? room : most);
    list->last_id = id - 1;
    return true;
}

/* Most records are a few lanes, which fit one word along with their gap. Gives the ids that are
 * left from the first that does not. It works in locals, since a store of bytes could change all
 * else. */
TRP_NEVER_INLINE uint64_t put_words(TrpBitWriter *packet, List *list, const TrpLot *lot,
                                    uint64_t ids, TrpView *views, uint32_t tick) {
    const unsigned size = list->gap_width + list->batch->size;
    const uint64_t gaps = (uint64_t)1 << list->gap_width;
    if (!list->batch->is_word || size > TRP_BITS_AT_ONCE || !list->limit) {
        return ids;
    }
    uint8_t *at = packet->room.items + packet->bits / 8;
    unsigned used = packet->bits % 8; /* of that byte */
    uint64_t unfinished = trp_low_bits(*at, used), last = list->last_id - (uint64_t)lot->word * 64;
    const uint64_t *records = lot->records;
    for (size_t room = (list->limit - packet->bits) / size; ids && room; ids &= ids - 1, room--) {
        uint64_t bit = trp_net_lowest_bit(ids), gap = bit - last;
        if (TRP_UNLIKELY(gap - 1 >= gaps - 1)) {
            break;
        }
        unfinished |= (gap + records[bit] * gaps) << used;
        trp_bits_store(at, unfinished);
        used += size;
        at += used / 8;
        unfinished >>= used & ~7u;
        used %= 8;
        last = bit;
        views[bit].sent = tick;
    }
    packet->bits = (size_t)(at - packet->room.items) * 8 + used;
    list->last_id = (uint32_t)(last + (uint64_t)lot->word * 64);
    return ids;
}

/* False if the list is not open, has no room for it, or is past that id. */
static bool put_record(TrpHost *host, TrpPlayer *player, List *list, uint32_t id, uint64_t record) {
    TrpBitWriter *packet = &player->channel.packet;
    uint32_t gap = id - list->last_id;
    bool is_far = gap >> list->gap_width;
    if (!list->limit || id <= list->last_id ||
        packet->bits + list->gap_width + (is_far ? trp_gamma_size(gap) : 0) +
                trp_record_size(list->batch, record) >
            list->limit) {
        return false;
    }
    trp_put_bits(packet, is_far ? 0 : gap, list->gap_width);
    if (is_far) {
        trp_put_gamma(packet, gap);
    }
    trp_record_put(&host->records, packet, list->batch, record);
    list->last_id = id;
    player->views.items[id].sent = host->tick;
    return true;
}

TRP_NET_INLINE void note_carried(TrpHost *host, TrpPlayer *player, List *list, TrpIdWord carried) {
    if (carried.ids && list->flight) {
        (void)trp_net_push(&host->net.memory, &list->flight->carried, carried);
        player->unsent.items[carried.index] &= ~carried.ids;
        list->count += trp_net_bit_count(carried.ids);
    }
}

TRP_NET_INLINE void put_piece(TrpHost *host, TrpPlayer *player, List *list, const TrpLot *lot,
                              uint64_t ids) {
    TrpView *views = player->views.items + (size_t)lot->word * 64;
    uint64_t left = ids;
    while ((left = put_words(&player->channel.packet, list, lot, left, views, host->tick)) != 0) {
        unsigned bit = trp_net_lowest_bit(left);
        uint32_t id = lot->word * 64 + bit;
        if (!put_record(host, player, list, id, lot->records[bit])) {
            note_carried(host, player, list, (TrpIdWord){ids & ~left, lot->word});
            ids = left;
            close_list(player, list);
            if (!open_list(host, player, list, id,
                           trp_record_size(list->batch, lot->records[bit]))) {
                return;
            }
            put_record(host, player, list, id, lot->records[bit]);
        }
        left &= left - 1;
    }
    note_carried(host, player, list, (TrpIdWord){ids, lot->word});
}

/* Writes the records of the entities that are `early` if it is given how far the stream must have
 * come for them, which it also works out; or else those of the others. */
static uint64_t put_lists(TrpHost *host, TrpPlayer *player, uint64_t needed_stream) {
    uint64_t needed_by_early = 0;
    TRP_EACH_ITEM (index, host->lists) {
        const TrpBatch *batch = &host->records.batches.items[*index];
        if (!batch->count) {
            continue;
        }
        List list = {batch, needed_stream, .gap_width = gap_width_of(host, batch)};
        for (uint32_t at = batch->first_piece; at; at = host->pieces.items[at].next) {
            const TrpPiece *piece = &host->pieces.items[at];
            const TrpLot *lot = &host->records.lots.items[piece->lot];
            uint64_t early = piece->ids & trp_ids_word(&player->early, lot->word);
            TRP_EACH_BIT (bit, early) {
                uint64_t end = player->message_ends.items[(size_t)lot->word * 64 + bit];
                needed_by_early = end > needed_by_early ? end : needed_by_early;
            }
            put_piece(host, player, &list, lot, needed_stream ? early : piece->ids & ~early);
        }
        close_list(player, &list);
    }
    return needed_by_early;
}

/* Entities whose arrival is not acknowledged go last, since the client may have to stop there. */
void trp_put_pieces(TrpHost *host, TrpPlayer *player) {
    uint64_t needed_stream = put_lists(host, player, 0);
    if (needed_stream) {
        put_lists(host, player, needed_stream);
    }
}
