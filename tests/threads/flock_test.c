/* A world whose parallel ticks do all that they may, on different job systems. CI also runs this
 * under ThreadSanitizer. */
#include "support/support.h"

#include <stdio.h>
#include <string.h>
#include <troupe/collision.h>
#include <troupe/events.h>
#include <troupe/snapshot.h>
#include <troupe/thread_pool.h>

enum { BIRDS = 1500, FRAMES = 30 };

TRP_EVENT(Sang, (int, pitch), (TrpString, song));

/* Its `heard` depends on the order in which things reach it. */
TRP_CLASS(Keeper, TrpActor);
struct Keeper {
    TRP_EXTENDS(Keeper, TrpActor);
    uint32_t heard;
    int songs, notes, touches, alarms;
    Sang on_sang;
};

/* It ticks in runs, and turns its actor. */
TRP_CLASS(Wing, TrpComponent);
struct Wing {
    TRP_EXTENDS(Wing, TrpComponent);
    float beat;
    TrpString label;
};

TRP_CLASS(Bird, TrpActor);
struct Bird {
    TRP_EXTENDS(Bird, TrpActor);
    KeeperRef keeper;
    BirdRef leader;
    WingRef wing;
    TrpSphereShapeRef body;
    TrpString song;
    TRP_ARRAY(TrpVec3) trail;
    int age;
};

static void keeper_hear(Keeper *self, int pitch, TrpString song) {
    self->heard = self->heard * 31 + (uint32_t)pitch + (uint32_t)song.text[song.length - 1];
    self->songs++;
}

static void keeper_note(TrpWorld *world, const void *number) {
    TRP_EACH (Keeper, keeper, world) {
        keeper->heard = keeper->heard * 31 + *(const uint32_t *)number;
        keeper->notes++;
    }
}

TRP_DEFINE(Keeper,
    TRP_PROPERTIES(TRP_PROPERTY(Keeper, heard), TRP_PROPERTY(Keeper, touches),
                   TRP_PROPERTY_OF(Keeper, on_sang, Sang)),
    TRP_FUNCTION(keeper_hear, void, hear, (int, pitch), (TrpString, song)));

static void wing_run(Wing *first, size_t count, size_t stride, float dt) {
    for (size_t i = 0; i < count; i++) {
        Wing *wing = trp_run_at(first, stride, i);
        wing->beat += dt * trp_random(trp_world(wing)) + trp_world_position(trp_parent(wing)).y;
        trp_set_rotation(trp_parent(wing), trp_quat_from_axis(trp_vec3(0, 1, 0), wing->beat));
    }
}

TRP_DEFINE(Wing,
    .tick_run = wing_run,
    .tick_parallel = true,
    TRP_PROPERTIES(TRP_PROPERTY(Wing, beat), TRP_PROPERTY(Wing, label)));

static void bird_change_the_world(Bird *self, Bird *leader, Keeper *keeper) {
    TrpWorld *world = trp_world(self);
    uint32_t roll = trp_random_below(world, 200), number = trp_random_below(world, 1000);
    if (roll < 3) {
        trp_spawn_with(world, trp_class(Bird, world), roll ? NULL : self,
                       TRP_VALUE("keeper", KeeperRef, self->keeper),
                       TRP_VALUE("leader", BirdRef, trp_ref(Bird, self)),
                       TRP_VALUE("position", TrpVec3, trp_position(self)),
                       TRP_VALUE("song", TrpString, self->song));
    } else if (roll < 5) {
        trp_destroy(roll == 3 ? self : leader);
    } else if (roll < 9) {
        trp_attach_in_place(self, roll < 7 ? keeper : NULL);
    } else if (roll < 13) {
        trp_set_enabled(leader, roll > 9);
    } else if (roll < 18) {
        trp_timer_once(self, "wake", 0.02 * (roll - 13));
    } else if (roll < 22) {
        trp_timer_cancel(leader, "wake");
    } else if (roll < 30) {
        trp_broadcast(Sang, self, &keeper->on_sang, (int)number, self->song);
    } else if (roll < 36) {
        trp_defer(self, keeper_note, &number, sizeof number);
    } else if (roll < 40) {
        trp_set_name(leader, trp_text(self->song));
    } else if (roll < 44) {
        trp_set_world_position(leader, trp_world_position(self));
    }
}

static void bird_tick(Bird *self, float dt) {
    Bird *leader = trp_get(self, self->leader);
    TrpVec3 gap = trp_vec3_subtract(trp_world_position(leader), trp_world_position(self));
    trp_set_position(self, trp_vec3_add(trp_position(self), trp_vec3_scale(gap, dt)));
    trp_array_push(self, &self->trail, trp_position(leader));
    if (self->trail.count > 9) {
        trp_array_remove(self, &self->trail, 0);
    }
    char song[64];
    snprintf(song, sizeof song, "%0*d", self->age % 40, (int)gap.x);
    trp_string_set(self, &self->song, song);
    bird_change_the_world(self, leader, trp_get(self, self->keeper));
    trp_string_set(self, &self->song, "a song that replaces the one that was lent, and is longer");
    Wing *wing = trp_get(self, self->wing);
    trp_string_set(wing, &wing->label, song);
    trp_set(self, "age", int, self->age + 1);
}

static void bird_wake(Bird *self) {
    self->age += 100;
    trp_get(self, self->keeper)->alarms++;
}

static void bird_touch(Bird *self, TrpActor *other) {
    (void)other;
    trp_get(self, self->keeper)->touches++;
}

TRP_DEFINE(Bird,
    .tick = bird_tick,
    .tick_parallel = true,
    .begin_overlap = bird_touch,
    TRP_COMPONENT(wing, Wing),
    TRP_COMPONENT(body, TrpSphereShape),
    TRP_PROPERTIES(TRP_PROPERTY_OF(Bird, keeper, KeeperRef), TRP_PROPERTY_OF(Bird, leader, BirdRef),
                   TRP_PROPERTY(Bird, song), TRP_ARRAY_OF(Bird, trail, TrpVec3),
                   TRP_PROPERTY(Bird, age)),
    TRP_FUNCTION(bird_wake, void, wake));

static Keeper *populate(TrpWorld *world, int birds) {
    Keeper *keeper = world && trp_scene_create(world, "sky")
                         ? trp_spawn(world, trp_class(Keeper, world), NULL)
                         : NULL;
    if (!keeper || !trp_bind(Sang, &keeper->on_sang, keeper, "hear")) {
        return NULL;
    }
    Bird *last = NULL;
    for (int i = 0; i < birds; i++) {
        Bird *bird = trp_spawn(world, trp_class(Bird, world), i % 3 ? last : NULL);
        if (!bird) {
            return NULL;
        }
        bird->keeper = trp_ref(Keeper, keeper);
        bird->leader = trp_ref(Bird, last);
        float x = trp_random(world) * 60, z = trp_random(world) * 60;
        trp_set_position(bird, trp_vec3(x, 0, z));
        last = bird;
    }
    return keeper;
}

static TrpRegistry *open_registry(Probe *probe) {
    TrpRegistry *registry =
        trp_registry_create(&(TrpRegistryOptions){probe_allocator(probe), probe_log(probe)});
    if (registry && !(trp_register(Bird, registry) && trp_register(Keeper, registry))) {
        trp_registry_destroy(registry);
        return NULL;
    }
    return registry;
}

static uint64_t play(TrpWorld *world, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        trp_world_tick(world, 1.0f / 60);
    }
    return trp_world_hash(world);
}

static uint64_t hash_on(TrpJobs jobs, uint64_t seed) {
    Probe probe = {0};
    TrpRegistry *registry = open_registry(&probe);
    TrpWorld *world = trp_world_create(registry, &(TrpWorldOptions){.seed = seed, .jobs = jobs});
    const Keeper *keeper = populate(world, BIRDS);
    assert_non_null(keeper);
    play(world, FRAMES - 5);
    TrpSnapshot *snapshot = trp_snapshot_create(world);
    uint64_t hash = play(world, 5);
    assert_true(trp_snapshot_restore(snapshot));
    assert_int_equal(play(world, 5), hash);
    assert_true(keeper && keeper->songs > 100 && keeper->notes > 100 && keeper->touches > 100 &&
                keeper->alarms > 100);
    trp_snapshot_destroy(snapshot);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    assert_quiet(&probe);
    assert_int_equal(probe.bytes, 0);
    return hash;
}

static void run_backwards(void *user, void (*job)(void *, uint32_t), void *data, uint32_t count) {
    (void)user;
    while (count) {
        job(data, --count);
    }
}

static uint32_t last_thread(void *user) {
    (void)user;
    return 2;
}

static void need_no_lock(void *user) {
    (void)user;
}

static const TrpJobs backwards = {3, run_backwards, last_thread, need_no_lock, need_no_lock, NULL};

TEST(the_hash_is_the_same_on_any_number_of_threads) {
    uint64_t expected = hash_on((TrpJobs){0}, 1);
    assert_int_not_equal(hash_on((TrpJobs){0}, 2), expected);
    assert_int_equal(hash_on(backwards, 1), expected);
    const uint32_t thread_counts[] = {1, 2, 8};
    for (size_t i = 0; i < TRP_COUNT(thread_counts); i++) {
        TrpThreadPool *pool =
            trp_thread_pool_create(&(TrpThreadPoolOptions){thread_counts[i], {0}, {0}});
        assert_int_equal(trp_thread_pool_jobs(pool).thread_count, thread_counts[i]);
        assert_int_equal(hash_on(trp_thread_pool_jobs(pool), 1), expected);
        trp_thread_pool_destroy(pool);
    }
}

static bool play_a_small_flock(Probe *probe) {
    TrpRegistry *registry = open_registry(probe);
    TrpWorld *world =
        registry ? trp_world_create(registry, &(TrpWorldOptions){.jobs = backwards}) : NULL;
    bool done = populate(world, 40) && play(world, 6) && !probe->errors;
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    return done;
}

TEST(a_lack_of_memory_is_reported_and_leaks_nothing) {
    fail_each_allocation(play_a_small_flock);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hash_is_the_same_on_any_number_of_threads),
        cmocka_unit_test(a_lack_of_memory_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
