#include "channel.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    LENGTH_SIZE = 4,       /* before each message */
    SMALLEST_SEGMENT = 32, /* that is worth cutting, to fill a packet or a budget */
    LARGEST_SEGMENT = 1000,
    SEGMENT_HEADER_BITS = TRP_SECTION_BITS + 32 + 16,
    LARGEST_BACKLOG = 16 << 20
};

void trp_channel_start(TrpChannel *channel, TrpNetMemory *memory, const TrpTransport *transport,
                       uint32_t peer, bool is_client) {
    *channel = (TrpChannel){.memory = memory,
                            .transport = transport,
                            .peer = peer,
                            .is_client = is_client,
                            .round_trip = 0.1,
                            .packet.memory = memory,
                            .next_packet = 1};
}

void trp_channel_free(TrpChannel *channel) {
    trp_net_free_list(channel->memory, &channel->packet.room);
    trp_net_free_list(channel->memory, &channel->out);
    trp_net_free_list(channel->memory, &channel->in);
    for (size_t i = 0; i < TRP_WINDOW; i++) {
        trp_net_free_list(channel->memory, &channel->early[i]);
    }
}

/* A reason may quote a peer, and may end up on a screen. */
bool trp_channel_fail(TrpChannel *channel, const char *format, ...) {
    if (!*channel->fault) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(channel->fault, sizeof channel->fault, format, arguments);
        va_end(arguments);
        for (char *at = channel->fault; *at;) {
            const char *next = at;
            uint32_t point = trp_utf8_next(&next);
            if (point < ' ' || (point >= 0x7F && point <= 0x9F)) {
                *at++ = '?';
            } else {
                at += next - at;
            }
        }
    }
    return false;
}

void trp_net_say_farewell(const TrpTransport *transport, uint32_t peer, const char *reason) {
    char packet[1 + TRP_REASON_SIZE];
    snprintf(packet, sizeof packet, "%c%s", TRP_PACKET_FAREWELL, reason);
    transport->close(transport->user, peer, packet, strlen(packet));
}

double trp_channel_patience(const TrpChannel *channel) {
    return 1.25 * channel->round_trip + 0.03;
}

/* ---- Windows ---- */

static bool window_has(const TrpWindow *window, uint32_t number) {
    return window->words[number % TRP_WINDOW / 64] >> number % 64 & 1;
}

static void window_set(TrpWindow *window, uint32_t number, bool is_set) {
    uint64_t *word = &window->words[number % TRP_WINDOW / 64];
    *word = (*word & ~((uint64_t)1 << number % 64)) | (uint64_t)is_set << number % 64;
}

/* The first number, and then the lengths of runs: of clear bits, of set ones, and so on. */
static void put_window(TrpBitWriter *packet, const TrpWindow *window, uint32_t first,
                       uint32_t count) {
    trp_put_bits(packet, first, 32);
    trp_put_gamma(packet, count + 1);
    bool is_set = false;
    for (uint32_t at = 0; at < count; is_set = !is_set) {
        uint32_t start = at;
        while (at < count && window_has(window, first + at) == is_set) {
            at++;
        }
        trp_put_gamma(packet, at - start + (!start && !is_set));
    }
}

static uint32_t take_window(TrpBitReader *packet, TrpWindow *window, uint32_t *first) {
    *first = (uint32_t)trp_take_bits(packet, 32);
    uint32_t count = trp_take_gamma(packet) - 1;
    packet->failed |= count > TRP_WINDOW;
    bool is_set = false;
    for (uint32_t at = 0; at < count && !packet->failed; is_set = !is_set) {
        uint32_t run = trp_take_gamma(packet) - (!at && !is_set);
        packet->failed |= run > count - at;
        for (; run && !packet->failed; run--) {
            window_set(window, *first + at++, is_set);
        }
    }
    return packet->failed ? 0 : count;
}

/* ---- Sending ---- */

static void put_header(TrpChannel *channel) {
    TrpBitWriter *packet = &channel->packet;
    trp_put_bits(packet, TRP_PACKET_DATA, 8);
    trp_put_bits(packet, channel->next_packet, 32);
    uint32_t count = channel->is_client ? TRP_WINDOW : TRP_CLIENT_WINDOW;
    const uint64_t *words = channel->waiting.words;
    count = words[0] | words[1] | words[2] | words[3] ? count : 0;
    while (count && !window_has(&channel->waiting, channel->expected_segment + count - 1)) {
        count--;
    }
    put_window(packet, &channel->waiting, channel->expected_segment, count);
    if (channel->is_client) {
        uint32_t *told = &channel->told[channel->next_packet % TRP_COUNT(channel->told)];
        count = channel->latest - *told < TRP_WINDOW ? channel->latest - *told : TRP_WINDOW;
        put_window(packet, &channel->accepted, channel->latest + 1 - count, count);
        *told = channel->latest;
    }
}

void trp_channel_flush(TrpChannel *channel) {
    if (!channel->packet.bits) {
        return;
    }
    trp_channel_put_section(channel, TRP_SECTION_END);
    size_t size = trp_written_size(&channel->packet);
    if (!channel->memory->ran_out) {
        channel->transport->send(channel->transport->user, channel->peer,
                                 channel->packet.room.items, size);
    }
    channel->bytes_sent += size;
    channel->packet.bits = 0;
    channel->next_packet++;
    channel->last_sent = channel->now;
    channel->owes_reply = false;
}

bool trp_channel_make_room(TrpChannel *channel, size_t bits) {
    if (channel->packet.bits && TRP_SECTION_BITS + bits <= trp_channel_room(channel)) {
        return false;
    }
    trp_channel_flush(channel);
    put_header(channel);
    return true;
}

void trp_channel_put_section(TrpChannel *channel, TrpSection section) {
    trp_put_bits(&channel->packet, section, TRP_SECTION_BITS);
}

void trp_channel_post(TrpChannel *channel, const void *message, size_t size) {
    uint8_t length[8];
    trp_bits_store(length, size);
    if (size > TRP_LARGEST_MESSAGE ||
        trp_channel_posted(channel) - channel->acknowledged > LARGEST_BACKLOG) {
        trp_channel_fail(channel, "more than %d MB are waiting to be sent", LARGEST_BACKLOG >> 20);
    } else if (trp_net_append(channel->memory, &channel->out, length, LENGTH_SIZE)) {
        trp_net_append(channel->memory, &channel->out, message, size);
    }
}

static void put_segment(TrpChannel *channel, uint32_t number, size_t *budget) {
    TrpSegment *segment = &channel->segments[number % TRP_WINDOW];
    trp_channel_make_room(channel, SEGMENT_HEADER_BITS + segment->size * 8u);
    trp_channel_put_section(channel, TRP_SECTION_SEGMENT);
    trp_put_bits(&channel->packet, number, 32);
    trp_put_sized_bytes(&channel->packet,
                        channel->out.items + (segment->start - channel->out_start), segment->size);
    segment->sent = channel->now;
    size_t cost = segment->size + SEGMENT_HEADER_BITS / 8u;
    *budget -= cost < *budget ? cost : *budget;
}

void trp_channel_put_segments(TrpChannel *channel, size_t budget) {
    for (uint32_t number = channel->first_segment; budget && number != channel->next_segment;
         number++) {
        TrpSegment *segment = &channel->segments[number % TRP_WINDOW];
        if (!segment->is_acknowledged &&
            channel->now - segment->sent >= trp_channel_patience(channel)) {
            segment->was_repeated = true;
            put_segment(channel, number, &budget);
        }
    }
    uint32_t window = channel->is_client ? TRP_CLIENT_WINDOW : TRP_WINDOW;
    while (budget && channel->cut < trp_channel_posted(channel) &&
           channel->next_segment - channel->first_segment < window) {
        uint64_t size = trp_channel_posted(channel) - channel->cut;
        size = size < LARGEST_SEGMENT ? size : LARGEST_SEGMENT;
        size = size < budget + SMALLEST_SEGMENT ? size : budget + SMALLEST_SEGMENT;
        channel->segments[channel->next_segment % TRP_WINDOW] =
            (TrpSegment){.start = channel->cut, .size = (uint16_t)size};
        channel->cut += size;
        put_segment(channel, channel->next_segment++, &budget);
    }
}

void trp_channel_send_rest(TrpChannel *channel) {
    channel->now += trp_channel_patience(channel); /* so that all that is under way goes again */
    trp_channel_put_segments(channel, SIZE_MAX / 2);
    trp_channel_flush(channel);
}

/* ---- Receiving ---- */

void trp_channel_time(TrpChannel *channel, double sent) {
    double sample = channel->now - sent;
    channel->round_trip += (sample - channel->round_trip) * (channel->has_round_trip ? 0.1 : 1);
    channel->has_round_trip = true;
}

static void acknowledge_segments(TrpChannel *channel, const TrpWindow *early, uint32_t expected,
                                 uint32_t count) {
    for (uint32_t number = channel->first_segment; number != channel->next_segment; number++) {
        TrpSegment *segment = &channel->segments[number % TRP_WINDOW];
        int32_t ahead = (int32_t)(number - expected);
        if (!segment->is_acknowledged &&
            (ahead < 0 || (ahead < (int32_t)count && window_has(early, number)))) {
            segment->is_acknowledged = true;
            if (!segment->was_repeated) {
                trp_channel_time(channel, segment->sent);
            } else if (!channel->has_round_trip) {
                channel->round_trip = fmin(1.5 * channel->round_trip, 1); /* the guess was short */
            }
        }
    }
    for (; (int32_t)(expected - channel->first_segment) > 0; channel->first_segment++) {
        channel->acknowledged += channel->segments[channel->first_segment % TRP_WINDOW].size;
    }
    uint32_t done = (uint32_t)(channel->acknowledged - channel->out_start);
    if (done > channel->out.count / 2) {
        channel->out.count -= done;
        memmove(channel->out.items, channel->out.items + done, channel->out.count);
        channel->out_start += done;
    }
}

/* False for a packet that was seen before, or is too old to tell. */
static bool note_number(TrpChannel *channel, uint32_t number) {
    int32_t ahead = (int32_t)(number - channel->latest);
    if (ahead <= -TRP_WINDOW || (ahead <= 0 && window_has(&channel->seen, number))) {
        return false;
    }
    for (int32_t i = 0; i < ahead && i < TRP_WINDOW; i++) {
        window_set(&channel->seen, number - (uint32_t)i, false);
        window_set(&channel->accepted, number - (uint32_t)i, false);
    }
    channel->latest = ahead > 0 ? number : channel->latest;
    window_set(&channel->seen, number, true);
    return true;
}

bool trp_channel_open(TrpChannel *channel, TrpBitReader *packet, uint32_t *number,
                      TrpAcknowledged *hear, void *user) {
    size_t size = trp_bytes_left(packet);
    channel->bytes_received += size;
    if (size > TRP_NET_MAX_PACKET) {
        return trp_channel_fail(channel, "a packet has %zu bytes, and the limit is %d", size,
                                TRP_NET_MAX_PACKET);
    }
    uint64_t kind = trp_take_bits(packet, 8);
    if (kind == TRP_PACKET_FAREWELL) {
        channel->has_said_farewell = true;
        return size > 1 && packet->data[1] && channel->is_client
                   ? trp_channel_fail(channel, "%.*s", (int)size - 1, packet->data + 1)
                   : trp_channel_fail(channel, "it has left");
    }
    *number = (uint32_t)trp_take_bits(packet, 32);
    TrpWindow early = {0}, accepted = {0};
    uint32_t expected, first = 0, early_count = take_window(packet, &early, &expected);
    uint32_t count = channel->is_client ? 0 : take_window(packet, &accepted, &first);
    if (kind != TRP_PACKET_DATA || packet->failed) {
        return trp_channel_fail(channel, "a packet is malformed");
    }
    if ((int32_t)(expected - channel->next_segment) > 0 ||
        ((int32_t)(expected - channel->first_segment) > 0 &&
         expected - channel->first_segment > channel->next_segment - channel->first_segment) ||
        (count && (int32_t)(first + count - channel->next_packet) > 0)) {
        return trp_channel_fail(channel, "a packet acknowledges what was never sent");
    }
    if (!note_number(channel, *number)) {
        return false;
    }
    channel->last_heard = channel->now;
    acknowledge_segments(channel, &early, expected, early_count);
    for (uint32_t i = 0; i < count; i++) {
        if (window_has(&accepted, first + i)) {
            hear(user, first + i);
        }
    }
    return true;
}

void trp_channel_take_segment(TrpChannel *channel, TrpBitReader *packet) {
    uint32_t number = (uint32_t)trp_take_bits(packet, 32);
    TrpBitReader bytes = trp_take_sized_bytes(packet, LARGEST_SEGMENT);
    int32_t ahead = (int32_t)(number - channel->expected_segment);
    packet->failed |= ahead >= (channel->is_client ? TRP_WINDOW : TRP_CLIENT_WINDOW);
    channel->owes_reply = true;
    TrpBytes *early = &channel->early[number % TRP_WINDOW];
    if (packet->failed || ahead < 0 || window_has(&channel->waiting, number) ||
        !trp_net_lengthen(channel->memory, early, trp_bytes_left(&bytes))) {
        return;
    }
    trp_copy_bytes(bytes, early->items);
    window_set(&channel->waiting, number, true);
    if (channel->in_taken) {
        channel->in.count -= channel->in_taken;
        memmove(channel->in.items, channel->in.items + channel->in_taken, channel->in.count);
        channel->in_taken = 0;
    }
    for (; window_has(&channel->waiting, channel->expected_segment); channel->expected_segment++) {
        early = &channel->early[channel->expected_segment % TRP_WINDOW];
        trp_net_append(channel->memory, &channel->in, early->items, early->count);
        trp_net_free_list(channel->memory, early);
        window_set(&channel->waiting, channel->expected_segment, false);
    }
}

void trp_channel_accept(TrpChannel *channel, const TrpBitReader *packet, uint32_t number) {
    if (packet->failed || trp_bytes_left(packet)) {
        trp_channel_fail(channel, "a packet is malformed");
    } else {
        window_set(&channel->accepted, number, true);
    }
}

bool trp_channel_take_message(TrpChannel *channel, size_t most, TrpBitReader *message) {
    uint32_t left = channel->in.count - channel->in_taken;
    if (left < LENGTH_SIZE || *channel->fault || channel->memory->ran_out) {
        return false;
    }
    const uint8_t *start = channel->in.items + channel->in_taken;
    TrpBitReader length = trp_bit_reader(start, LENGTH_SIZE);
    size_t size = (size_t)trp_take_bits(&length, 32);
    if (size > most) {
        return trp_channel_fail(channel, "a message has %zu bytes, and the limit is %zu", size,
                                most);
    }
    if (size > left - LENGTH_SIZE) {
        return false;
    }
    *message = trp_bit_reader(start + LENGTH_SIZE, size);
    channel->in_taken += (uint32_t)size + LENGTH_SIZE;
    channel->delivered += size + LENGTH_SIZE;
    return true;
}
