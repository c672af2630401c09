/* One connection: numbered packets, their acknowledgements, and a reliable stream of messages.
 *
 * A packet is a header and then sections. The stream is cut into numbered segments, each a section,
 * which are sent again until they are acknowledged. No other section is ever sent twice. */
#ifndef TRP_NET_CHANNEL_H
#define TRP_NET_CHANNEL_H

#include "bits.h"

#include <troupe/net.h>

enum { TRP_NET_PROTOCOL = 1 };

/* A packet's first byte. A farewell is followed by its reason, as text. */
enum { TRP_PACKET_DATA = 0xD7, TRP_PACKET_FAREWELL = 0xD8 };

typedef enum TrpSection {
    TRP_SECTION_END,
    TRP_SECTION_SEGMENT,
    TRP_SECTION_CALL,
    TRP_SECTION_INPUT,         /* from a client: its steps. To one: the last that was taken. */
    TRP_SECTION_RECORDS,       /* values of objects */
    TRP_SECTION_EARLY_RECORDS, /* the same, which are only good once the stream has come so far */
    TRP_SECTION_TIME           /* the send's stamp, and the round trip, in milliseconds */
} TrpSection;

/* A message's first byte. */
typedef enum TrpMessage {
    TRP_MESSAGE_HELLO,
    TRP_MESSAGE_WELCOME,
    TRP_MESSAGE_CALL,
    TRP_MESSAGE_ARRIVALS,
    TRP_MESSAGE_REMOVALS,
    TRP_MESSAGE_RECORD, /* one that is too large for a packet, or must come before a call */
    TRP_MESSAGE_CLOCK,
    TRP_MESSAGE_NOTICE,
    TRP_MESSAGE_TRAITS,
    TRP_MESSAGE_LAST_RECORD /* of an entity that has ended */
} TrpMessage;

enum {
    TRP_SECTION_BITS = 3,
    TRP_COUNT_BITS = 12,    /* of the records or the steps in a section */
    TRP_WINDOW = 256,       /* packets that are remembered, and segments under way to a client */
    TRP_CLIENT_WINDOW = 32, /* segments under way from one */
    TRP_LARGEST_SECTION = 1024, /* bytes, which fit any packet that holds nothing else */
    TRP_LARGEST_MESSAGE = 32 << 20,
    TRP_REASON_SIZE = 400
};

#define TRP_HEARTBEAT_SECONDS 0.25

typedef struct TrpWindow {
    uint64_t words[TRP_WINDOW / 64]; /* a bit for each number, modulo the window */
} TrpWindow;

typedef struct TrpSegment {
    uint64_t start;
    double sent;
    uint16_t size;
    bool is_acknowledged, was_repeated;
} TrpSegment;

typedef struct TrpChannel {
    TrpNetMemory *memory;
    const TrpTransport *transport;
    uint32_t peer;
    bool is_client; /* this end is */
    double now, last_heard, last_sent;
    double round_trip;
    bool has_round_trip;
    bool owes_reply, has_said_farewell;
    uint64_t bytes_sent, bytes_received;
    char fault[TRP_REASON_SIZE]; /* why the connection must end, if it must */

    TrpBitWriter packet;  /* the one that is open, if it has any bits */
    uint32_t next_packet; /* its number */
    uint32_t latest;      /* of those received */
    TrpWindow seen, accepted;
    uint32_t told[8]; /* `latest` at the last few sends, to repeat acknowledgements that often */

    /* Positions count the stream's bytes from its start. `out` begins at `out_start`. */
    TrpBytes out;
    uint64_t out_start, acknowledged, cut; /* all before `cut` has been sent once */
    uint32_t first_segment, next_segment;
    TrpSegment segments[TRP_WINDOW];

    TrpBytes in;
    uint32_t in_taken, expected_segment;
    uint64_t delivered; /* the position of the next message */
    TrpWindow waiting;
    TrpBytes early[TRP_WINDOW];
} TrpChannel;

/* Hears of each packet that the other end has accepted, perhaps more than once. */
typedef void TrpAcknowledged(void *user, uint32_t packet);

void trp_channel_start(TrpChannel *channel, TrpNetMemory *memory, const TrpTransport *transport,
                       uint32_t peer, bool is_client);
void trp_channel_free(TrpChannel *channel);
/* Notes the first reason why the connection must end. Gives false. */
bool trp_channel_fail(TrpChannel *channel, const char *format, ...) TRP_PRINTF(2);
void trp_net_say_farewell(const TrpTransport *transport, uint32_t peer, const char *reason);
TRP_INLINE void trp_transport_destroy(TrpTransport transport) {
    if (transport.destroy) {
        transport.destroy(transport.user);
    }
}

/* Takes note that what was sent at that time has just been acknowledged. */
void trp_channel_time(TrpChannel *channel, double sent);
/* How long to wait for an acknowledgement. */
double trp_channel_patience(const TrpChannel *channel);

/* ---- Sending ---- */

/* Begins a section of at most that many bits. Gives true if it had to open a packet for that. */
bool trp_channel_make_room(TrpChannel *channel, size_t bits);
void trp_channel_put_section(TrpChannel *channel, TrpSection section);
/* Sends the open packet, if there is one. */
void trp_channel_flush(TrpChannel *channel);

TRP_INLINE size_t trp_channel_room(const TrpChannel *channel) {
    return TRP_NET_MAX_PACKET * 8 - TRP_SECTION_BITS - channel->packet.bits;
}

/* Adds a message to the stream. */
void trp_channel_post(TrpChannel *channel, const void *message, size_t size);
/* Writes about that many bytes of the segments that are due. */
void trp_channel_put_segments(TrpChannel *channel, size_t budget);

/* Before a farewell: sends once what the stream has left, as far as the window allows. */
void trp_channel_send_rest(TrpChannel *channel);

TRP_INLINE uint64_t trp_channel_posted(const TrpChannel *channel) {
    return channel->out_start + channel->out.count;
}

/* ---- Receiving. A fault in what came fails the channel. ---- */

/* Reads the header. False if there is nothing more to do: the packet is old, a repeat, a farewell
 * (whose reason is then the fault) or bad. */
bool trp_channel_open(TrpChannel *channel, TrpBitReader *packet, uint32_t *number,
                      TrpAcknowledged *hear, void *user);
void trp_channel_take_segment(TrpChannel *channel, TrpBitReader *packet);
/* After the last section: fails unless the packet ends there, and acknowledges it. */
void trp_channel_accept(TrpChannel *channel, const TrpBitReader *packet, uint32_t number);
/* The next whole message, which lasts until the next segment is taken. */
bool trp_channel_take_message(TrpChannel *channel, size_t most, TrpBitReader *message);

#endif
