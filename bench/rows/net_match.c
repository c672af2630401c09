/* A match as a real game has one, with the network's default options: several kinds of prefab that
 * have parts and references, shots that come and go, and a link with delay and loss. Only the
 * network's own work is timed. */
#include "shared/stage.h"

#include <stdlib.h>
#include <troupe/net.h>

enum { MONSTERS = 10000, CLIENTS = 8, TICKS = 32 /* in a pass */, SHOT_TICKS = 16 };
enum { MONSTERS_FOR_A_SHOT = 500, SPACING = 4 };
static const float dt = 1.0f / 30;

TRP_CLASS(Monster, TrpActor);
struct Monster {
    TRP_EXTENDS(Monster, TrpActor);
    float health, angle;
    TrpActorRef target;
};

TRP_DEFINE(Monster,
    .replicated = true,
    TRP_PROPERTIES(TRP_PROPERTY(Monster, health, .replicated = true),
                   TRP_PROPERTY_OF(Monster, target, TrpActorRef, .replicated = true)));

/* clang-format off */
#define PARTS "<component id='shape' class='SphereShape'/><actor id='body' class='Actor'><actor id='hand' class='Actor'/></actor>"
#define MONSTER(name, more) \
    {name ".prefab", "<prefab name='" name "' extends='Monster'>" more PARTS "</prefab>"}

static const TrpSource files[] = {
    MONSTER("Rat", ""),
    MONSTER("Orc", "<var name='rage' type='int' replicated='true'/>"),
    MONSTER("Chief", "<var name='title' type='string' value='the Unwashed' replicated='true'/>"),
    {"Shot.prefab", "<prefab name='Shot' replicated='true'>" PARTS "</prefab>"},
    {"Hero.prefab", "<prefab name='Hero' extends='Pawn' replicated='true'/>"}};
/* clang-format on */

typedef struct Match {
    TrpLink *link;
    TrpWorld *server, *clients[CLIENTS];
    uint64_t seed;
    size_t count, ticks;
    Monster *monsters[MONSTERS];
    TrpActor *shots[SHOT_TICKS][MONSTERS / MONSTERS_FOR_A_SHOT];
} Match;

static Monster *any_monster(Match *match) {
    return match->monsters[bench_random(&match->seed) % match->count];
}

static void step(TrpActor *actor, float angle, float speed) {
    TrpVec3 way = trp_vec3(cosf(angle), 0, sinf(angle));
    trp_set_position(actor, trp_vec3_add(trp_position(actor), trp_vec3_scale(way, speed * dt)));
}

/* A quarter of the monsters walk, and half of those turn as they go. */
static void play(Match *match) {
    for (size_t i = 0; i < match->count / 4; i++) {
        Monster *monster = match->monsters[i * 2654435761u % match->count];
        if (i % 2) {
            monster->angle += bench_random_float(&match->seed) * 0.1f - 0.05f;
            trp_set_rotation(monster, trp_quat_from_axis(trp_vec3(0, 1, 0), monster->angle));
        }
        step(trp_up(TrpActor, monster), monster->angle, 2);
    }
    size_t turn = match->ticks++ % SHOT_TICKS;
    for (size_t i = 0; i < match->count / MONSTERS_FOR_A_SHOT; i++) {
        Monster *shooter = any_monster(match), *victim = any_monster(match);
        trp_destroy(match->shots[turn][i]);
        match->shots[turn][i] =
            trp_spawn(match->server, trp_class_named(TrpActor, match->server, "Shot"), NULL);
        trp_set_position(match->shots[turn][i], trp_position(shooter));
        for (size_t each = 0; each < SHOT_TICKS; each++) {
            step(match->shots[each][i], (float)each, 20);
        }
        victim->health -= 7;
        victim->target = trp_ref(TrpActor, shooter);
    }
    trp_world_flush(match->server);
}

static void exchange(Bench *bench, Match *match, bool times_clients) {
    if (bench && !times_clients) {
        bench_start(bench);
    }
    trp_net_exchange(match->server, dt);
    if (bench && !times_clients) {
        bench_stop(bench, match->count);
    }
    trp_link_advance(match->link, dt);
    for (size_t i = 0; i < CLIENTS; i++) {
        if (bench && times_clients) {
            bench_start(bench);
        }
        trp_net_exchange(match->clients[i], dt);
        if (bench && times_clients) {
            bench_stop(bench, trp_net_status(match->clients[i]).objects);
        }
        trp_world_flush(match->clients[i]);
    }
}

static TrpVec3 anywhere(Match *match, float side) {
    float x = bench_random_float(&match->seed), z = bench_random_float(&match->seed);
    return trp_vec3(x * side, 0, z * side);
}

/* Each client sees up to an eighth of the field. */
static Match *start_match(size_t count) {
    Match *match = bench_allocate(1, sizeof *match);
    match->link =
        trp_link_create(&(TrpLinkOptions){.loss = 0.03f, .latency = 0.05, .jitter = 0.02});
    match->server = stage_create();
    match->count = count;
    TrpRegistry *registry = trp_registry(match->server);
    BENCH_REQUIRE(trp_register_net(registry) && trp_register_collision(registry) &&
                  trp_register(Monster, registry) &&
                  trp_project_add(registry, files, TRP_COUNT(files)));
    float side = sqrtf((float)count) * SPACING;
    TrpActor *group = trp_spawn(match->server, trp_class(TrpActor, registry), NULL);
    for (size_t i = 0; i < count; i++) {
        const char *path = files[bench_random(&match->seed) % 3].path;
        match->monsters[i] =
            trp_spawn(match->server, (MonsterClass){trp_project_class_in(registry, path)}, group);
        match->monsters[i]->angle = bench_random_float(&match->seed) * 7;
        trp_set_position(match->monsters[i], anywhere(match, side));
    }
    TrpHostOptions options = {.pawn_class = trp_class_named(TrpPawn, registry, "Hero"),
                              .is_dedicated = true,
                              .view_distance = side / 5};
    BENCH_REQUIRE(trp_net_host(match->server, trp_link_server(match->link), &options));
    for (size_t i = 0; i < CLIENTS; i++) {
        match->clients[i] = trp_world_create(registry, NULL);
        BENCH_REQUIRE(trp_net_join(match->clients[i], trp_link_client(match->link), NULL));
    }
    for (int tick = 0; tick < 4 * TICKS; tick++) {
        for (int i = 0; tick == TICKS && i < CLIENTS; i++) {
            trp_set_position(trp_player_pawn(match->server, i), anywhere(match, side));
        }
        play(match);
        exchange(NULL, match, false);
    }
    return match;
}

/* Once all stand still, each monster that a client has is as the server's. */
static void end_match(Bench *bench, Match *match) {
    for (int tick = 0; tick < 2 * TICKS; tick++) {
        exchange(NULL, match, false);
    }
    size_t seen = 0;
    TrpBuffer address = {0};
    TRP_EACH (Monster, monster, match->clients[0]) {
        trp_buffer_truncate(&address, 0);
        trp_address(monster, NULL, &address);
        const Monster *own = trp_cast(Monster, trp_find(match->server, trp_buffer_text(&address)));
        BENCH_REQUIRE(own && own->health == monster->health &&
                      trp_vec3_distance(trp_position(own), trp_position(monster)) == 0);
        seen++;
    }
    bench_expect(bench, seen > match->count / 50, true);
    trp_buffer_free(&address);
    free(match);
}

static void time_match(Bench *bench, size_t count, bool times_clients) {
    Match *match = start_match(count);
    while (bench_next_pass(bench)) {
        for (int tick = 0; tick < TICKS; tick++) {
            play(match);
            exchange(bench, match, times_clients);
        }
    }
    end_match(bench, match);
}

static void time_server(Bench *bench, size_t count) {
    time_match(bench, count, false);
}

static void time_client(Bench *bench, size_t count) {
    time_match(bench, count, true);
}

BENCH_AT_TWO_SIZES(time_server, MONSTERS)
BENCH_AT_TWO_SIZES(time_client, MONSTERS)
BENCH_SIDES(BENCH_SCALING("net_server", time_server), BENCH_SCALING("net_client", time_client));
