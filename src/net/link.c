/* The simulated link. Each end has an inbox, sorted by the time at which things arrive. */
#include "lists.h"

#include <string.h>
#include <troupe/net.h>

typedef struct Parcel {
    double due;
    TrpTransportEventKind kind;
    uint32_t peer;
    TrpBytes bytes;
} Parcel;

typedef struct End {
    TrpLink *link;
    uint32_t number; /* 0 for the server's */
    bool is_closed;
    TRP_ARRAY(Parcel) inbox;
    uint32_t taken; /* of the inbox */
    TrpBytes last;  /* the packet that `receive` gave */
} End;

struct TrpLink {
    TrpNetMemory memory;
    TrpLinkOptions options;
    uint64_t random;
    double now;
    uint32_t holders;
    TRP_ARRAY(End *) ends; /* by number */
};

/* SplitMix64, from 0 up to but not 1. */
static double chance(TrpLink *link) {
    uint64_t bits = link->random += 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBu;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static void post(End *to, Parcel parcel, const void *data, size_t size) {
    TrpNetMemory *memory = &to->link->memory;
    if (!trp_net_reserve(memory, &to->inbox, to->inbox.count + 1u) ||
        !trp_net_assign(memory, &parcel.bytes, data, size)) {
        return;
    }
    uint32_t at = to->inbox.count++;
    for (; at > to->taken && to->inbox.items[at - 1].due > parcel.due; at--) {
        to->inbox.items[at] = to->inbox.items[at - 1];
    }
    to->inbox.items[at] = parcel;
}

/* NULL once that connection is closed. */
static End *other_end(const End *from, uint32_t peer) {
    const TrpLink *link = from->link;
    uint32_t client = from->number ? from->number : peer;
    return client && client < link->ends.count && !link->ends.items[client]->is_closed &&
                   !link->ends.items[0]->is_closed
               ? link->ends.items[from->number ? 0 : client]
               : NULL;
}

static void send_packet(void *user, uint32_t peer, const void *data, size_t size) {
    End *from = user, *to = other_end(from, peer);
    TrpLink *link = from->link;
    for (int copies = to ? 1 + (chance(link) < link->options.duplicates) : 0; copies; copies--) {
        double due = link->now + link->options.latency + chance(link) * link->options.jitter;
        if (!(chance(link) < link->options.loss)) {
            post(to, (Parcel){.due = due, .kind = TRP_PEER_PACKET, .peer = from->number}, data,
                 size);
        }
    }
}

static void close_peer(void *user, uint32_t peer, const void *data, size_t size) {
    End *from = user, *to = other_end(from, peer);
    if (to) {
        const TrpLinkOptions *options = &from->link->options;
        Parcel parcel = {.due = from->link->now + options->latency + options->jitter,
                         .kind = TRP_PEER_PACKET,
                         .peer = from->number};
        if (size) {
            post(to, parcel, data, size);
        }
        parcel.kind = TRP_PEER_DISCONNECTED;
        post(to, parcel, NULL, 0);
        (from->number ? from : to)->is_closed = true;
    }
}

static bool receive(void *user, TrpTransportEvent *event) {
    End *end = user;
    if (end->taken == end->inbox.count || end->inbox.items[end->taken].due > end->link->now) {
        if (end->taken) {
            end->inbox.count -= end->taken;
            memmove(end->inbox.items, end->inbox.items + end->taken,
                    end->inbox.count * sizeof(Parcel));
            end->taken = 0;
        }
        return false;
    }
    Parcel parcel = end->inbox.items[end->taken++];
    trp_net_free_list(&end->link->memory, &end->last);
    end->last = parcel.bytes;
    *event = (TrpTransportEvent){parcel.kind, parcel.peer, parcel.bytes.items, parcel.bytes.count};
    return true;
}

static void empty(End *end) {
    TrpNetMemory *memory = &end->link->memory;
    for (; end->taken < end->inbox.count; end->taken++) {
        trp_net_free_list(memory, &end->inbox.items[end->taken].bytes);
    }
    end->taken = 0;
    trp_net_free_list(memory, &end->inbox);
    trp_net_free_list(memory, &end->last);
}

void trp_link_destroy(TrpLink *link) {
    if (!link || --link->holders) {
        return;
    }
    TrpNetMemory memory = link->memory;
    TRP_EACH_ITEM (end, link->ends) {
        empty(*end);
        trp_net_free(&memory, *end, sizeof **end);
    }
    trp_net_free_list(&memory, &link->ends);
    trp_net_free(&memory, link, sizeof *link);
}

static void destroy_end(void *user) {
    End *end = user;
    for (uint32_t peer = 1; peer < end->link->ends.count; peer++) {
        close_peer(end, peer, NULL, 0);
    }
    end->is_closed = true;
    empty(end);
    trp_link_destroy(end->link);
}

static End *add_end(TrpLink *link) {
    End *end = trp_net_reserve(&link->memory, &link->ends, link->ends.count + 1u)
                   ? trp_net_allocate(&link->memory, sizeof *end)
                   : NULL;
    if (end) {
        *end = (End){.link = link, .number = link->ends.count};
        link->ends.items[link->ends.count++] = end;
    }
    return end;
}

static TrpTransport transport_of(End *end) {
    end->link->holders++;
    return (TrpTransport){receive, send_packet, close_peer, NULL, destroy_end, end};
}

TrpLink *trp_link_create(const TrpLinkOptions *options) {
    TrpLinkOptions given = options ? *options : (TrpLinkOptions){0};
    TrpNetMemory memory = {given.allocator, false};
    TrpLink *link = trp_net_allocate(&memory, sizeof *link);
    if (link) {
        *link = (TrpLink){.memory = memory, .random = given.seed, .holders = 1};
        trp_link_change(link, &given);
    }
    if (link && !add_end(link)) {
        trp_link_destroy(link);
        return NULL;
    }
    return link;
}

void trp_link_change(TrpLink *link, const TrpLinkOptions *options) {
    if (link) {
        link->options = options ? *options : (TrpLinkOptions){0};
        link->options.latency = fmax(link->options.latency, 0);
        link->options.jitter = fmax(link->options.jitter, 0);
    }
}

void trp_link_advance(TrpLink *link, double seconds) {
    if (link && seconds > 0) {
        link->now += seconds;
    }
}

TrpTransport trp_link_server(TrpLink *link) {
    if (!link) {
        return (TrpTransport){0};
    }
    link->ends.items[0]->is_closed = false;
    return transport_of(link->ends.items[0]);
}

TrpTransport trp_link_client(TrpLink *link) {
    End *end = link ? add_end(link) : NULL;
    if (!end) {
        return (TrpTransport){0};
    }
    Parcel parcel = {.due = link->now, .kind = TRP_PEER_CONNECTED};
    post(end, parcel, NULL, 0);
    parcel.peer = end->number;
    post(link->ends.items[0], parcel, NULL, 0);
    return transport_of(end);
}
