/* A server's tick: setting the values of units that walk, and sending them to its clients. The walk
 * itself is worked out off the clock. */
#include "shared/stage.h"
#include "shared/walkers.h"

#include <stdio.h>
#include <stdlib.h>
#include <troupe/net.h>

enum { MOST_CLIENTS = 64 };

TRP_CLASS(Unit, TrpActor);
struct Unit {
    TRP_EXTENDS(Unit, TrpActor);
    uint16_t heading, health;
    TrpString name;
    uint32_t index;
};

TRP_DEFINE(Unit,
    .replicated = true,
    TRP_PROPERTIES(TRP_PROPERTY(Unit, heading, .replicated = true),
                   TRP_PROPERTY(Unit, health, .replicated = true),
                   TRP_PROPERTY(Unit, name, .name = "title", .replicated = true)));

TRP_CLASS(Viewer, TrpPlayerController);
struct Viewer {
    TRP_EXTENDS(Viewer, TrpPlayerController);
    uint32_t first, count; /* the units that it sees */
};

TRP_DEFINE(Viewer);

typedef struct Match {
    uint32_t every, clients, seen; /* every such unit moves */
    TrpLink *link;
    TrpWorld *server, *worlds[MOST_CLIENTS];
    uint64_t seed;
    Walker walkers[UNITS];
} Match;

static void show(const Walker *walker) {
    trp_set_position(walker->unit, trp_vec3((float)walker->x, 0, (float)walker->z));
    walker->unit->heading = heading_of(walker);
    walker->unit->health = walker->health;
}

static float sees(void *user, const TrpActor *actor, const TrpPlayerController *player,
                  float usual) {
    (void)user;
    const Unit *unit = trp_cast(Unit, actor);
    const Viewer *viewer = trp_cast(Viewer, player);
    return unit && (unit->index + UNITS - viewer->first) % UNITS < viewer->count ? usual : 0;
}

static void tick_clients(const Match *match) {
    trp_link_advance(match->link, tick_seconds);
    for (uint32_t i = 0; i < match->clients; i++) {
        trp_world_tick(match->worlds[i], tick_seconds);
    }
}

static void play_until_all_have(const Match *match, uint32_t objects) {
    bool done = false;
    for (int tick = 0; !done; tick++) {
        BENCH_REQUIRE(tick < 1000);
        trp_world_tick(match->server, tick_seconds);
        tick_clients(match);
        done = trp_net_status(match->server).is_settled;
        for (uint32_t i = 0; i < match->clients; i++) {
            done &= trp_net_status(match->worlds[i]).objects >= objects;
        }
    }
}

static void spawn_units(Match *match) {
    for (uint32_t i = 0; i < UNITS; i++) {
        Walker *walker = &match->walkers[i];
        place_walker(walker, &match->seed);
        walker->unit = trp_spawn(match->server, trp_class(Unit, match->server), NULL);
        walker->unit->index = i;
        char name[16];
        snprintf(name, sizeof name, "unit %u", (unsigned)i);
        trp_string_set(walker->unit, &walker->unit->name, name);
        show(walker);
    }
}

static Match *start_match(uint32_t every, uint32_t clients, uint32_t seen) {
    Match *match = bench_allocate(1, sizeof *match);
    *match = (Match){every, clients, seen, trp_link_create(NULL), stage_create(), .seed = 1};
    TrpRegistry *registry = trp_registry(match->server);
    BENCH_REQUIRE(trp_register_net(registry) && trp_register(Unit, registry) &&
                  trp_register(Viewer, registry));
    /* Neither side holds anything back: every change goes out in its tick. */
    TrpHostOptions options = {.controller_class =
                                  trp_class_as(TrpPlayerController, trp_class(Viewer, registry)),
                              .is_dedicated = true,
                              .max_players = clients,
                              .send_rate = 60,
                              .bytes_per_second = 100000000,
                              .position_precision = 0.01f,
                              .relevance = seen < UNITS ? sees : NULL};
    BENCH_REQUIRE(trp_net_host(match->server, trp_link_server(match->link), &options));
    for (uint32_t i = 0; i < clients; i++) {
        match->worlds[i] = trp_world_create(registry, NULL);
        BENCH_REQUIRE(trp_net_join(match->worlds[i], trp_link_client(match->link),
                                   &(TrpJoinOptions){.interpolation_delay = -1}));
    }
    play_until_all_have(match, 1);
    for (uint32_t i = 0; i < clients; i++) {
        Viewer *viewer = trp_cast(Viewer, trp_player_controller(match->server, (int)i));
        viewer->first = i * UNITS / clients;
        viewer->count = seen;
    }
    spawn_units(match);
    play_until_all_have(match, seen);
    return match;
}

static void play_pass(Bench *bench, Match *match) {
    for (uint32_t tick = 0; tick < TICKS; tick++) {
        walk(match->walkers, match->every, tick, &match->seed);
        bench_start(bench);
        for (uint32_t i = 0; i < UNITS; i += match->every) {
            show(&match->walkers[i]);
        }
        trp_world_tick(match->server, tick_seconds);
        bench_stop(bench, 1);
        tick_clients(match);
    }
}

/* The first client must have each unit as it is now. */
static void end_match(Bench *bench, Match *match) {
    uint64_t checksum = 0;
    TRP_EACH (Unit, unit, match->worlds[0]) {
        const Unit *own = match->walkers[strtoul(unit->name.text + strlen("unit "), NULL, 10)].unit;
        BENCH_REQUIRE(unit->heading == own->heading &&
                      trp_vec3_length(trp_vec3_subtract(trp_position(unit), trp_position(own))) <
                          0.01f);
        checksum += unit->health + unit->name.length;
    }
    bench_checksum(bench, checksum);
    free(match);
}

static void time_match(Bench *bench, Match *match) {
    while (bench_next_pass(bench)) {
        play_pass(bench, match);
    }
    end_match(bench, match);
}

static void time_encode(Bench *bench) {
    time_match(bench, start_match(10, 1, UNITS));
}

static void time_views(Bench *bench) {
    time_match(bench, start_match(1, MOST_CLIENTS, 1000));
}

/* Packets' own headers count. */
static void count_bytes(Bench *bench) {
    Match *match = start_match(10, 1, UNITS);
    uint64_t before = 0;
    for (int pass = 0; pass < 6; pass++) {
        before = trp_net_status(match->server).bytes_sent;
        play_pass(bench, match);
    }
    double bytes = (double)(trp_net_status(match->server).bytes_sent - before);
    bench_report_bytes(bench, bytes * match->every / TICKS / UNITS);
    end_match(bench, match);
}

#define PEER "@colyseus/schema"

BENCH_SIDES({"net_encode", time_encode, BENCH_OURS, PEER, 8},
            {"net_views", time_views, BENCH_OURS, PEER, 8},
            {"net_bytes", count_bytes, BENCH_OURS, PEER, 3});
