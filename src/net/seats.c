/* Whose each client's controller is, and what a new player starts as. This lies in the world,
 * unlike the rest of a session, so that saves and snapshots hold it. It is part of no object, and
 * so is never sent. */
#include "host.h"

#include <troupe/input.h>
#include <troupe/travel.h>

typedef struct TrpNetSeat {
    TrpPlayerControllerRef controller;
    TrpString key;
} TrpNetSeat;
TRP_TYPE(TrpNetSeat);
TRP_TYPE(TrpNetStart);

typedef struct TrpNetSeats {
    TRP_ARRAY(TrpNetSeat) seats;
    TrpNetStart start;
} TrpNetSeats;
TRP_TYPE(TrpNetSeats);

TRP_DEFINE_STRUCT(TrpNetSeat,
    TRP_PROPERTY_OF(TrpNetSeat, controller, TrpPlayerControllerRef),
    TRP_PROPERTY(TrpNetSeat, key));
TRP_DEFINE_STRUCT(TrpNetStart,
    TRP_PROPERTY_OF(TrpNetStart, controller, TrpPlayerControllerClass),
    TRP_PROPERTY_OF(TrpNetStart, pawn, TrpPawnClass),
    TRP_PROPERTY(TrpNetStart, place));
TRP_DEFINE_STRUCT(TrpNetSeats,
    TRP_ARRAY_OF(TrpNetSeats, seats, TrpNetSeat),
    TRP_PROPERTY_OF(TrpNetSeats, start, TrpNetStart));

const TrpSystem trp_seat_system = {.name = "TrpNetSeats", .state = TRP_INFO(TrpNetSeats)};

static TrpNetSeats *seats_of(const TrpHost *host) {
    return trp_system_state(host->net.world, &trp_seat_system);
}

static TrpNetSeat *seat_of(const TrpHost *host, const TrpPlayerController *controller) {
    TrpNetSeats *all = seats_of(host);
    for (uint32_t i = 0; all && i < all->seats.count; i++) {
        if (trp_get(host->net.world, all->seats.items[i].controller) == controller) {
            return &all->seats.items[i];
        }
    }
    return NULL;
}

static bool is_vacant(const TrpHost *host, const TrpPlayerController *controller) {
    return controller && !trp_owner_of(host, trp_up(TrpObject, controller));
}

/* A key may hold any bytes, and a save holds text. */
static void write_key(const char *key, char *text) {
    static const char digits[] = "0123456789abcdef";
    for (; *key; key++) {
        *text++ = digits[(uint8_t)*key >> 4];
        *text++ = digits[(uint8_t)*key & 15];
    }
}

bool trp_is_same_key(const char *a, const char *b, size_t size) {
    int difference = 0;
    for (size_t i = 0; i < size; i++) {
        difference |= a[i] ^ b[i];
    }
    return *a && !difference;
}

bool trp_seat_is_kept(const TrpHost *host, const TrpPlayerController *controller) {
    return seat_of(host, controller) != NULL;
}

TrpPlayerController *trp_seat_find(const TrpHost *host, const char *key) {
    TrpNetSeats *all = seats_of(host);
    char text[2 * TRP_NET_MAX_KEY + 1] = "";
    write_key(key, text);
    for (uint32_t i = 0; all && i < all->seats.count; i++) {
        const TrpNetSeat *seat = &all->seats.items[i];
        TrpPlayerController *controller = trp_get(host->net.world, seat->controller);
        if (seat->key.length < sizeof text &&
            trp_is_same_key(text, trp_text(seat->key), seat->key.length + 1u) &&
            is_vacant(host, controller)) {
            return controller;
        }
    }
    return NULL;
}

void trp_seat_note(const TrpHost *host, const TrpPlayer *player) {
    TrpWorld *world = host->net.world;
    TrpNetSeats *all = seats_of(host);
    const TrpPlayerController *controller = trp_get(world, player->controller);
    if (!all || !controller) {
        return;
    }
    TrpNetSeat *seat = seat_of(host, controller);
    seat = seat ? seat : seat_of(host, NULL);
    if (!seat && trp_array_resize(world, &all->seats, all->seats.count + 1)) {
        seat = &all->seats.items[all->seats.count - 1];
    }
    if (seat) {
        char text[2 * TRP_NET_MAX_KEY + 1] = "";
        write_key(player->key, text);
        seat->controller = player->controller;
        trp_string_set(world, &seat->key, text);
    }
}

/* On a dedicated server the first player may leave, and take the level's own pawn along. */
TrpNetStart trp_seats_start(const TrpHost *host) {
    TrpNetSeats *all = seats_of(host);
    const TrpPlayerController *controller = trp_player_controller(host->net.world, 0);
    const TrpPawn *pawn = trp_pawn_of(controller);
    if (!all) {
        return (TrpNetStart){0};
    }
    if (controller) {
        all->start.controller = trp_class_of(TrpPlayerController, controller);
    }
    if (pawn) {
        TrpPawnClass cls = trp_class_of(TrpPawn, pawn);
        all->start.pawn.cls = trp_class_is_replicated(cls.cls) ? cls.cls : NULL;
        all->start.place = trp_world_position(pawn);
    } else {
        trp_travel_entrance(host->net.world, &all->start.place);
    }
    return all->start;
}

void trp_seats_review(TrpHost *host) {
    TrpWorld *world = host->net.world;
    TrpNetSeats *all = seats_of(host);
    if (all && !all->start.controller.cls) {
        trp_seats_start(host);
    }
    TRP_EACH_ITEM (player, host->players) {
        if ((*player)->number) {
            trp_seat_note(host, *player);
        }
    }
    for (uint32_t i = 0; all && i < all->seats.count; i++) {
        TrpNetSeat *seat = &all->seats.items[i];
        TrpPlayerController *controller = trp_get(world, seat->controller);
        bool is_local =
            !host->options.is_dedicated && controller == trp_player_controller(world, 0);
        if (!is_vacant(host, controller) || is_local) {
            continue;
        }
        if (seat->key.length) {
            trp_release_all_input(controller);
        } else {
            trp_host_dismiss(host, controller, "it has no key to come back with");
        }
    }
}
