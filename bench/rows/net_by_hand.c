/* The least that `net_encode` can cost a game that writes plain fields: a loop for this one class,
 * which compares each unit with a copy and packs the changes. It keeps no client's view, copes with
 * no loss, cuts no packets, and takes it that a unit's heading changes whenever it moves. */
#include "harness/bench.h"
#include "shared/walkers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EVERY = 10, NAME_SIZE = 16 };

/* As large as the row's own. */
typedef struct Unit {
    uint64_t header[6];
    float position[3], rotation[4], scale[3];
    uint64_t tags[2];
    uint16_t heading, health;
    const char *name;
    uint32_t length, capacity, index;
} Unit;

typedef struct Copy {
    uint64_t name_hash;
    uint32_t fields;
} Copy;

typedef struct Server {
    Unit units[UNITS];
    Copy copies[UNITS];
    char names[UNITS][NAME_SIZE];
    Walker walkers[UNITS];
    uint64_t records[UNITS];
} Server;

static size_t encode(Server *server) {
    size_t count = 0;
    for (size_t i = 0; i < UNITS; i++) {
        const Unit *unit = &server->units[i];
        uint64_t name[2];
        uint32_t fields;
        memcpy(name, unit->name, sizeof name);
        memcpy(&fields, &unit->heading, sizeof fields);
        uint64_t hash = name[0] * 0x9E3779B97F4A7C15u + name[1];
        if (fields != server->copies[i].fields || hash != server->copies[i].name_hash) {
            server->copies[i] = (Copy){hash, fields};
            server->records[count++] = (uint64_t)(uint8_t)(int)(unit->position[0] * 100) << 56 |
                                       (uint64_t)(uint8_t)(int)(unit->position[2] * 100) << 48 |
                                       (uint64_t)i << 32 | fields;
        }
    }
    return count;
}

static void time_encode(Bench *bench) {
    Server *server = bench_allocate(1, sizeof *server);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < UNITS; i++) {
        place_walker(&server->walkers[i], &seed);
        server->walkers[i].unit = &server->units[i];
        snprintf(server->names[i], NAME_SIZE, "unit %u", (unsigned)i);
        server->units[i].name = server->names[i];
    }
    encode(server);
    while (bench_next_pass(bench)) {
        for (uint32_t tick = 0; tick < TICKS; tick++) {
            walk(server->walkers, EVERY, tick, &seed);
            bench_start(bench);
            for (const Walker *walker = server->walkers; walker < server->walkers + UNITS;
                 walker += EVERY) {
                walker->unit->position[0] = (float)walker->x;
                walker->unit->position[2] = (float)walker->z;
                walker->unit->heading = heading_of(walker);
                walker->unit->health = walker->health;
            }
            size_t count = encode(server);
            bench_stop(bench, 1);
            BENCH_REQUIRE(count > UNITS / EVERY * 9 / 10 && server->records[count - 1]);
        }
    }
    free(server);
}

BENCH_SIDES({"net_encode", time_encode, BENCH_MARK, "a bare loop for this one class"});
