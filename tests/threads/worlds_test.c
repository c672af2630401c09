/* Whole worlds of one registry, each on a thread of its own. Nothing is warmed up first, so the
 * threads meet in each first use: of a world, a type, a prefab, a graph and a save. */
#include "support/support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <troupe/project.h>
#include <troupe/save.h>
#include <troupe/troupe.h>

enum { THREADS = 3, ROUNDS = 6, LIVES = 3, PREFABS = 12 };

TRP_DEFINE_TAG(Mood_Calm, "Mood.Calm", "");
TRP_EVENT(Rang);

TRP_CLASS(Bell, TrpActor);
struct Bell {
    TRP_EXTENDS(Bell, TrpActor);
    int rings;
    TrpString label;
    Rang on_rang;
};

static void bell_count(Bell *self) {
    self->rings++;
}

static void bell_tick(Bell *self, float dt) {
    (void)dt;
    if (trp_has_tag(self, trp_tag(self, "Mood"))) {
        trp_broadcast(Rang, self, &self->on_rang);
    }
}

TRP_DEFINE(Bell,
    .tick = bell_tick,
    TRP_TAGS(&Mood_Calm),
    TRP_PROPERTIES(TRP_PROPERTY(Bell, rings), TRP_PROPERTY(Bell, label),
                   TRP_PROPERTY_OF(Bell, on_rang, Rang)),
    TRP_FUNCTION(bell_count, void, count));

typedef struct Shared {
    TrpRegistry *registry;
    bool has_project;
    atomic_int misspellings, others;
} Shared;

typedef struct Player {
    Shared *shared;
    int number;
    uint64_t hash; /* 0 after a failure, since cmocka cannot assert on another thread */
} Player;

static void count_report(void *user, const TrpDiagnostic *diagnostic) {
    Shared *shared = user;
    if (diagnostic->severity == TRP_ERROR && strstr(diagnostic->message, "did you mean")) {
        shared->misspellings++;
    } else {
        shared->others++;
        trp_diagnostic_print(diagnostic);
    }
}

static bool populate_from_files(TrpWorld *world) {
    const TrpSource level = {"level.scene",
                             "<scene><actor id='tower' class='Tower3' name='North'/>"
                             "<actor id='hero' class='Character'/></scene>",
                             0};
    bool done = trp_scene_load_source(world, level);
    for (int i = 0; done && i < PREFABS; i++) {
        char name[16];
        snprintf(name, sizeof name, "Tower%d", i);
        done = trp_spawn(world, trp_class_named(TrpActor, world, name), NULL);
    }
    return done;
}

static bool populate(TrpWorld *world) {
    Bell *bell = trp_spawn(world, trp_class(Bell, world), NULL);
    return bell && trp_set(bell, "rings", uint8_t, 1) && trp_set(bell, "rings", double, 2) &&
           trp_read(int64_t, bell, "rings") == 2 && trp_string_set(bell, &bell->label, "tenor") &&
           trp_add_tag(bell, trp_native_tag(world, &Mood_Calm)) &&
           trp_bind(Rang, &bell->on_rang, bell, "count") && trp_timer_repeat(bell, "count", 1) &&
           trp_clone(bell, NULL);
}

/* Each error must reach the game's log whole, while other threads compile a graph. */
static void play(TrpWorld *world) {
    for (int frame = 0; frame < 5; frame++) {
        trp_world_tick(world, 0.5f);
        trp_set(trp_first(Bell, world), "ringz", int, 0);
        (void)trp_class_named(TrpActor, world, "Belle");
        TRP_EACH (TrpActor, actor, world) {
            trp_set_position(actor, trp_vec3(trp_random(world), 0, 0));
        }
    }
}

static uint64_t live(const Player *player, int life) {
    TrpRegistry *registry = player->shared->registry;
    TrpWorld *world = trp_world_create(registry, NULL), *loaded = NULL;
    TrpBuffer save = {0};
    char name[32];
    snprintf(name, sizeof name, "Peal%d_%d", player->number, life);
    if (trp_scene_create(world, "main") && populate(world) &&
        (!player->shared->has_project || populate_from_files(world)) &&
        trp_prefab_from(Bell, trp_first(Bell, world), name).cls) {
        play(world);
        loaded = trp_world_save_text(world, &save)
                     ? trp_world_load_source(registry, (TrpSource){name, save.data, 0}, NULL)
                     : NULL;
    }
    uint64_t hash = 0;
    if (loaded) {
        play(world);
        play(loaded);
        hash = trp_world_hash(loaded) == trp_world_hash(world) ? trp_world_hash(world) : 0;
    }
    trp_buffer_free(&save);
    trp_world_destroy(loaded);
    trp_world_destroy(world);
    return hash;
}

static void *run_player(void *user) {
    Player *player = user;
    player->hash = live(player, 0);
    for (int life = 1; life < LIVES; life++) {
        player->hash = live(player, life) == player->hash ? player->hash : 0;
    }
    return NULL;
}

static void add_prefabs(TrpRegistry *registry) {
    for (int i = 0; i < PREFABS; i++) {
        char text[1024];
        snprintf(text, sizeof text,
                 "<prefab name='Tower%d' extends='Bell'><var name='wear%d' type='float'/>"
                 "<set name='label' value='tower %d'/><component id='body%d' class='SphereShape'/>"
                 "<graph><node id='tick' type='event' name='tick'/>"
                 "<node id='wait' type='delay'><set name='seconds' value='0.7'/></node>"
                 "<node id='ring' type='call' name='count'/>"
                 "<wire from='tick.then' to='wait.exec'/><wire from='wait.then' to='ring.exec'/>"
                 "</graph></prefab>",
                 i, i, i, i);
        assert_true(trp_project_add(registry, &(TrpSource){"tower.prefab", text, 0}, 1));
    }
}

/* Gives the hash that every player came to. */
static uint64_t run_players(int count, bool has_project) {
    Shared shared = {.has_project = has_project};
    shared.registry = trp_registry_create(&(TrpRegistryOptions){.log = {count_report, &shared}});
    assert_true(trp_register(Bell, shared.registry));
    if (has_project) {
        add_prefabs(shared.registry);
    }
    Player players[THREADS];
    pthread_t threads[THREADS];
    for (int i = 0; i < count; i++) {
        players[i] = (Player){&shared, i, 0};
        assert_int_equal(pthread_create(&threads[i], NULL, run_player, &players[i]), 0);
    }
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
    for (int i = 0; i < count; i++) {
        assert_int_not_equal(players[i].hash, 0);
        assert_int_equal(players[i].hash, players[0].hash);
    }
    trp_registry_destroy(shared.registry);
    assert_int_equal(shared.others, 0);
    assert_int_equal(shared.misspellings, count * LIVES * 3 * 5 * 2);
    return players[0].hash;
}

static void compare_with_one_thread(bool has_project) {
    uint64_t alone = run_players(1, has_project);
    for (int round = 0; round < ROUNDS; round++) {
        assert_int_equal(run_players(THREADS, has_project), alone);
    }
}

TEST(worlds_of_c_classes_share_a_registry) {
    compare_with_one_thread(false);
}

TEST(worlds_of_prefabs_and_scenes_share_a_registry) {
    compare_with_one_thread(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(worlds_of_c_classes_share_a_registry),
        cmocka_unit_test(worlds_of_prefabs_and_scenes_share_a_registry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
