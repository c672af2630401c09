/* Which records each client is due. Most of this goes by whole words of ids. */
#include "host.h"

enum { TYPICAL_GAP_BITS = 5, TYPICAL_LIST_BITS = 40 /* besides its shape */ };

static bool is_after(uint32_t tick, uint32_t other) {
    return (int32_t)(tick - other) > 0;
}

/* ---- What a client lacks ---- */

/* Those that have not changed since that send. The others lack no more than what came after it. */
static uint64_t caught_up(const TrpPlayer *player, TrpIdWord carried, uint32_t tick) {
    const uint32_t *changed_at = player->host->changed_at.items + (size_t)carried.index * 64;
    TrpView *views = player->views.items + (size_t)carried.index * 64;
    uint64_t ids = 0;
    TRP_EACH_BIT (bit, carried.ids) {
        uint32_t since = views[bit].behind_since;
        views[bit].behind_since = is_after(since, tick) ? since : tick + 1;
        ids |= (uint64_t)!is_after(changed_at[bit], tick) << bit;
    }
    return ids;
}

void trp_host_hear_acknowledged(void *user, uint32_t packet) {
    TrpPlayer *player = user;
    TrpFlight *flight = &player->flights[packet % TRP_COUNT(player->flights)];
    if (flight->packet != packet || !flight->tick) {
        return;
    }
    if (flight->carried.count) { /* a client answers others only at its leisure */
        trp_channel_time(&player->channel, flight->sent);
    }
    bool is_latest = flight->tick == player->host->tick;
    TRP_EACH_ITEM (carried, flight->carried) {
        player->pending.items[carried->index] &=
            ~(is_latest ? carried->ids : caught_up(player, *carried, flight->tick));
    }
    /* The next packet takes over its list, which is in the cache. */
    if (flight->carried.capacity &&
        trp_net_push(player->channel.memory, &player->spare_lists, flight->carried.any)) {
        flight->carried.any = (TrpArray){0};
    }
    flight->tick = 0;
}

void trp_due_add_changes(TrpHost *host, TrpPlayer *player) {
    TrpNetMemory *memory = &host->net.memory;
    uint32_t words = player->known.count, before = host->tick - 1;
    if (!trp_net_lengthen(memory, &player->pending, words) ||
        !trp_net_lengthen(memory, &player->unsent, words) ||
        !trp_net_lengthen(memory, &player->young, words)) {
        return;
    }
    const uint64_t *known = player->known.items, *changes = host->changed.items;
    uint64_t *pending = player->pending.items, *young = player->young.items;
    uint64_t *unsent = player->unsent.items;
    for (size_t word = 0; word < words; word++) {
        uint64_t changed = changes[word] & known[word];
        TRP_EACH_BIT (bit, young[word] & pending[word]) {
            player->views.items[word * 64 + bit].behind_since = before;
        }
        young[word] = changed & ~pending[word];
        pending[word] |= changed;
        unsent[word] |= changed;
    }
}

void trp_due_forget(TrpPlayer *player, uint32_t id) {
    trp_ids_remove(&player->pending, id);
    trp_ids_remove(&player->unsent, id);
}

static uint32_t age_of(const TrpHost *host, const TrpPlayer *player, uint32_t id) {
    return trp_ids_have(&player->young, id) || !trp_ids_have(&player->pending, id)
               ? 1
               : host->tick - player->views.items[id].behind_since + 1;
}

static bool gets_secrets(const TrpHost *host, const TrpPlayer *player, uint32_t id) {
    return host->net.entities.items[id].role >> 1 == player->number;
}

/* ---- Asking for records ---- */

TRP_NET_INLINE void ask(TrpHost *host, TrpPlayer *player, uint32_t word, uint64_t ids, uint32_t age,
                        bool is_owners) {
    uint32_t lot = trp_records_ask(&host->records, word, ids, age, is_owners);
    (void)trp_net_push(&host->net.memory, &player->due, (TrpIdWord){ids, lot});
}

/* Each round takes those that are about as old as the first that is left. */
TRP_NET_INLINE void ask_by_age(TrpHost *host, TrpPlayer *player, uint32_t word, uint64_t ids,
                               bool is_owners) {
    const TrpView *views = player->views.items + (size_t)word * 64;
    uint64_t young = ids & player->young.items[word];
    if (young) {
        ask(host, player, word, young, 1, is_owners);
    }
    for (uint64_t left = ids & ~young, alike; left; left &= ~alike) {
        uint32_t next = host->tick + 1, age = next - views[trp_net_lowest_bit(left)].behind_since;
        uint32_t most = (uint32_t)1 << trp_age_class(age), earliest = next - most;
        alike = 0;
        TRP_EACH_BIT (bit, left) {
            alike |= (uint64_t)(views[bit].behind_since - earliest < most - most / 2) << bit;
        }
        ask(host, player, word, alike, age, is_owners);
    }
}

/* What was sent and has not changed since waits for its acknowledgement. An entity whose arrival
 * has yet to leave waits for that. */
void trp_due_list(TrpHost *host, TrpPlayer *player) {
    uint32_t patience =
        (uint32_t)ceil(trp_channel_patience(&player->channel) * host->options.send_rate);
    player->due.count = 0;
    for (uint32_t word = 0; player->credit > 0 && word < player->young.count; word++) {
        uint64_t pending = player->pending.items[word], own = 0;
        if (!pending) {
            continue;
        }
        uint64_t due = player->unsent.items[word];
        TRP_EACH_BIT (bit, pending & ~due) {
            due |= (uint64_t)(host->tick - player->views.items[word * 64 + bit].sent > patience)
                   << bit;
        }
        TRP_EACH_BIT (bit, due & trp_ids_word(&player->early, word)) {
            due ^= (uint64_t)(player->message_ends.items[word * 64 + bit] > player->channel.cut)
                   << bit;
        }
        TRP_EACH_BIT (bit, due & trp_ids_word(&host->with_secrets, word)) {
            own |= (uint64_t)gets_secrets(host, player, word * 64 + (uint32_t)bit) << bit;
        }
        ask_by_age(host, player, word, due & ~own, false);
        if (own) {
            ask_by_age(host, player, word, own, true);
        }
    }
}

/* ---- Sorting them by batch ---- */

static bool clear_pieces(TrpHost *host) {
    TRP_EACH_ITEM (batch, host->lists) {
        host->records.batches.items[*batch].first_piece = 0;
    }
    host->lists.count = host->pieces.count = 0;
    return trp_net_lengthen(&host->net.memory, &host->pieces, 1);
}

TRP_NET_INLINE size_t add_pieces(TrpHost *host, uint32_t index, uint64_t ids) {
    const TrpRecords *records = &host->records;
    const TrpLot *lot = &records->lots.items[index];
    size_t bits = 0;
    for (uint32_t i = lot->first_run; i < lot->end_run; i++) {
        const TrpLotRun *run = &records->runs.items[i];
        TrpBatch *batch = &records->batches.items[run->batch];
        uint32_t piece = host->pieces.count, count = trp_net_bit_count(run->ids & ids);
        if (!count || !trp_net_push(&host->net.memory, &host->pieces,
                                    (TrpPiece){run->ids & ids, index, run->batch, 0})) {
            continue;
        }
        if (batch->first_piece) {
            host->pieces.items[batch->last_piece].next = piece;
            batch->count += count;
        } else if (trp_net_push(&host->net.memory, &host->lists, run->batch)) {
            batch->first_piece = piece;
            batch->count = count;
            bits += TYPICAL_LIST_BITS + batch->shape_size;
        }
        batch->last_piece = piece;
        bits += (size_t)count * (TYPICAL_GAP_BITS + (batch->is_word ? batch->size : 0));
        TRP_EACH_BIT (bit, batch->is_word ? 0 : run->ids & ids) {
            bits += trp_record_size(batch, lot->records[bit]);
        }
    }
    return bits;
}

static void post_record(TrpHost *host, TrpPlayer *player, uint32_t id, uint32_t index,
                        TrpMessage kind) {
    const TrpRecords *records = &host->records;
    const TrpLot *lot = &records->lots.items[index];
    if (!index) {
        return;
    }
    const TrpBatch *batch = &records->batches.items[records->runs.items[lot->first_run].batch];
    TrpBitWriter *message = trp_message_begin(&host->net, kind);
    trp_put_number(message, host->stamp);
    trp_put_number(message, id);
    trp_batch_put_shape(records, message, batch);
    trp_record_put(records, message, batch, lot->records[id % 64]);
    trp_message_post(&host->net, &player->channel);
    trp_note_posted(host, player, id);
}

static uint32_t make_exact(TrpHost *host, const TrpPlayer *player, uint32_t id) {
    return trp_records_make_one(&host->records, id, age_of(host, player, id),
                                gets_secrets(host, player, id));
}

void trp_due_post_values(TrpHost *host, TrpPlayer *player, uint32_t id) {
    if (trp_ids_have(&player->pending, id) &&
        trp_groups_since(&host->net.entities.items[id], host->tick, age_of(host, player, id)) &
            ~TRP_TRANSFORM_GROUPS) {
        post_record(host, player, id, make_exact(host, player, id), TRP_MESSAGE_RECORD);
    }
}

void trp_due_post_last(TrpHost *host, TrpPlayer *player, uint32_t id) {
    post_record(host, player, id, make_exact(host, player, id), TRP_MESSAGE_LAST_RECORD);
}

/* What the client lacks may be less than a shared record holds. If it is too large for a packet
 * even so, it goes in the stream, and this gives 0. */
static size_t add_exact_piece(TrpHost *host, TrpPlayer *player, uint32_t id) {
    uint32_t lot = make_exact(host, player, id);
    if (lot && host->records.lots.items[lot].oversized) {
        post_record(host, player, id, lot, TRP_MESSAGE_RECORD);
        return 0;
    }
    return lot ? add_pieces(host, lot, UINT64_MAX) : 0;
}

size_t trp_due_gather(TrpHost *host, TrpPlayer *player) {
    size_t bits = 0;
    if (!clear_pieces(host)) {
        return 0;
    }
    TRP_EACH_ITEM (due, player->due) {
        const TrpLot *lot = &host->records.lots.items[due->index];
        uint64_t oversized = due->ids & lot->oversized;
        uint32_t word = lot->word;
        bits += add_pieces(host, due->index, due->ids & ~oversized);
        /* The next such waits until the last has arrived. */
        TRP_EACH_BIT (bit, oversized ? oversized & ~trp_ids_word(&player->early, word) : 0) {
            bits += add_exact_piece(host, player, word * 64 + (uint32_t)bit);
        }
    }
    return bits;
}

bool trp_due_gather_one(TrpHost *host, TrpPlayer *player, uint32_t id) {
    return clear_pieces(host) && add_exact_piece(host, player, id);
}

/* ---- Choosing ---- */

/* Urgencies are told apart by a float's top bits, which is to within an eighth. */
enum { URGENCY_SHIFT = 20, URGENCIES = 1 << (31 - URGENCY_SHIFT) };

/* Its priority, times how long it has waited. So all get a turn. */
TRP_NET_INLINE uint32_t urgency_of(const TrpHost *host, const TrpPlayer *player, uint32_t id) {
    float urgency =
        trp_priority_of(player, id) * (float)(host->tick - player->views.items[id].sent);
    uint32_t bits;
    memcpy(&bits, &urgency, sizeof bits);
    return (bits >> URGENCY_SHIFT) % URGENCIES;
}

void trp_due_choose(TrpHost *host, const TrpPlayer *player, double bits) {
    const TrpRecords *records = &host->records;
    float wanted[URGENCIES] = {0}; /* bits */
    for (uint32_t i = 1; i < host->pieces.count; i++) {
        const TrpPiece piece = host->pieces.items[i];
        const TrpLot *lot = &records->lots.items[piece.lot];
        TRP_EACH_BIT (bit, piece.ids) {
            wanted[urgency_of(host, player, lot->word * 64 + (uint32_t)bit)] +=
                (float)(TYPICAL_GAP_BITS +
                        trp_record_size(&records->batches.items[piece.batch], lot->records[bit]));
        }
    }
    uint32_t least = URGENCIES - 1; /* all above this fit, and `bits` are left for it */
    for (; least && wanted[least] < bits; least--) {
        bits -= wanted[least];
    }
    for (uint32_t i = 1; i < host->pieces.count; i++) {
        TrpPiece *piece = &host->pieces.items[i];
        const TrpLot *lot = &records->lots.items[piece->lot];
        TrpBatch *batch = &records->batches.items[piece->batch];
        uint64_t dropped = 0;
        TRP_EACH_BIT (bit, piece->ids) {
            uint32_t urgency = urgency_of(host, player, lot->word * 64 + (uint32_t)bit);
            bool is_kept = urgency > least || (urgency == least && bits > 0);
            bits -=
                urgency == least ? TYPICAL_GAP_BITS + trp_record_size(batch, lot->records[bit]) : 0;
            dropped |= (uint64_t)!is_kept << bit;
        }
        piece->ids &= ~dropped;
        batch->count -= trp_net_bit_count(dropped);
    }
}
