/* What a parallel tick sees, what it is refused, and which classes have one. */
#include "support/support.h"

#include <stdio.h>
#include <string.h>
#include <troupe/change_log.h>
#include <troupe/collision.h>
#include <troupe/events.h>
#include <troupe/gameplay.h>
#include <troupe/overlaps.h>
#include <troupe/shape_kind.h>
#include <troupe/snapshot.h>
#include <troupe/thread_pool.h>

enum { ANTS = 300 };

TRP_EVENT(Called, (int, number));

TRP_CLASS(Ant, TrpActor);
struct Ant {
    TRP_EXTENDS(Ant, TrpActor);
    int number;
    AntRef next;
    TrpSphereShapeRef body;
    TrpString label;
    TRP_ARRAY(int) load;
    Called on_called;
    float seen, mass;
};

typedef struct Nest {
    Probe probe;
    TrpThreadPool *pool;
    TrpRegistry *registry;
    TrpWorld *world;
    Ant *ants[ANTS];
    TrpController *controller;
    TrpPawn *pawn;
    TrpBuffer printed;
    void (*act)(Ant *self);
    int choice;
} Nest;

static Nest *nest_of(const Ant *ant) {
    return trp_world_user(trp_world(ant));
}

static void ant_tick(Ant *self, float dt) {
    (void)dt;
    nest_of(self)->act(self);
}

static void ant_hear(Ant *self) {
    self->seen++;
}

TRP_DEFINE(Ant,
    .tick = ant_tick,
    .tick_parallel = true,
    TRP_COMPONENT(body, TrpSphereShape),
    TRP_PROPERTIES(TRP_PROPERTY(Ant, number), TRP_PROPERTY(Ant, label), TRP_ARRAY_OF(Ant, load, int),
                   TRP_PROPERTY_OF(Ant, on_called, Called), TRP_PROPERTY(Ant, mass)),
    TRP_FUNCTION(ant_hear, void, hear));

static void keep_line(void *nest, const char *line) {
    trp_buffer_format(&((Nest *)nest)->printed, "%s ", line);
}

static void open_nest_on(Nest *nest, TrpJobs jobs) {
    nest->registry = trp_registry_create(
        &(TrpRegistryOptions){probe_allocator(&nest->probe), probe_log(&nest->probe)});
    assert_true(trp_register(Ant, nest->registry) && trp_register_gameplay(nest->registry));
    TrpWorld *world = nest->world = trp_world_create(
        nest->registry, &(TrpWorldOptions){.print = keep_line, .user = nest, .jobs = jobs});
    trp_scene_create(world, "nest");
    nest->controller = trp_spawn(world, trp_class(TrpController, world), NULL);
    nest->pawn = trp_spawn(world, trp_class(TrpPawn, world), NULL);
    for (int i = 0; i < ANTS; i++) {
        nest->ants[i] =
            trp_spawn_with(world, trp_class(Ant, world), NULL, TRP_VALUE("number", int, i),
                           TRP_VALUE("position", TrpVec3, {(float)i * 4, 0, 0}));
    }
    for (int i = 0; i < ANTS; i++) {
        nest->ants[i]->next = trp_ref(Ant, nest->ants[(i + 1) % ANTS]);
    }
}

static void open_nest(Nest *nest, void (*act)(Ant *self)) {
    *nest = (Nest){.act = act};
    nest->pool = trp_thread_pool_create(&(TrpThreadPoolOptions){.thread_count = 4});
    open_nest_on(nest, trp_thread_pool_jobs(nest->pool));
}

static void close_nest(Nest *nest) {
    trp_world_destroy(nest->world);
    trp_registry_destroy(nest->registry);
    trp_thread_pool_destroy(nest->pool);
    trp_buffer_free(&nest->printed);
    assert_quiet(&nest->probe);
    assert_int_equal(nest->probe.bytes, 0);
}

static void step_to_the_next(Ant *self) {
    trp_set_position(self, trp_world_position(trp_get(self, self->next)));
    trp_set_scale(self, trp_vec3(2, 2, 2));
    self->seen = trp_position(self).x;
}

TEST(every_tick_sees_the_transforms_that_the_class_started_with) {
    Nest nest;
    open_nest(&nest, step_to_the_next);
    for (int frame = 0; frame < 2; frame++) {
        trp_world_tick(nest.world, 1);
        for (int i = 0; i < ANTS; i++) {
            assert_int_equal(nest.ants[i]->seen, (i + frame) % ANTS * 4);
            assert_int_equal(trp_world_position(nest.ants[i]).x, (i + frame + 1) % ANTS * 4);
            assert_int_equal(trp_scale(nest.ants[i]).y, 2);
        }
    }
    TrpActorRef found;
    assert_int_equal(trp_actors_in_sphere(nest.world, trp_vec3(8, 0, 0), 1, NULL, &found, 1), 1);
    assert_ptr_equal(trp_get(nest.world, found), nest.ants[0]);
    close_nest(&nest);
}

static void print_name(TrpWorld *world, const void *ant) {
    trp_print(world, trp_name(*(Ant *const *)ant));
}

static void name_and_print(Ant *self) {
    char name[16];
    snprintf(name, sizeof name, "%d", self->number);
    trp_print(trp_world(self), "ant");
    trp_set_name(self, name);
    trp_defer(self, print_name, &self, sizeof self);
}

TEST(changes_are_made_in_slot_order_and_then_in_the_order_asked) {
    Nest nest;
    open_nest(&nest, name_and_print);
    trp_world_tick(nest.world, 1);
    TrpBuffer expected = {0};
    for (int i = 0; i < ANTS; i++) {
        trp_buffer_format(&expected, "ant %d ", i);
    }
    assert_true(trp_defer(nest.world, print_name, &nest.ants[7], sizeof *nest.ants));
    trp_buffer_append_text(&expected, "7 ");
    assert_string_equal(trp_buffer_text(&nest.printed), trp_buffer_text(&expected));
    trp_buffer_free(&expected);
    close_nest(&nest);
}

static void use_what_is_destroyed(Ant *self) {
    Ant *next = trp_get(self, self->next);
    if (self->number % 2 == 0) {
        trp_destroy(next);
        self->seen = trp_get(self, self->next) && !trp_spawn(self, trp_class(Ant, self), next);
        trp_attach(self, next);
        trp_timer_once(next, "hear", 0);
        trp_set_position(next, trp_vec3(1, 1, 1));
        trp_spawn_with(self, trp_class(TrpActor, self), self, TRP_VALUE("enabled", bool, false));
    }
}

TEST(a_change_to_what_an_earlier_one_destroyed_is_dropped) {
    Nest nest;
    open_nest(&nest, use_what_is_destroyed);
    size_t before = trp_world_object_count(nest.world);
    trp_world_tick(nest.world, 1);
    assert_int_equal(trp_world_object_count(nest.world), before - ANTS + ANTS / 2);
    assert_int_equal(nest.ants[ANTS - 2]->seen, 1);
    assert_ptr_equal(trp_parent(nest.ants[0]), trp_scene_current(nest.world));
    close_nest(&nest);
}

enum { FORBIDDEN_CALLS = 29 };

static void make_forbidden_call(Ant *self) {
    TrpWorld *world = trp_world(self);
    const Nest *nest = nest_of(self);
    Ant *other = trp_get(self, self->next);
    TrpSphereShapeClass sphere = trp_class(TrpSphereShape, world);
    /* clang-format off */
    switch (nest->choice) {
    case 0: trp_string_set(other, &other->label, "mine"); break;
    case 1: trp_array_push(other, &other->load, 1); break;
    case 2: trp_set(other, "number", int, -1); break;
    case 3: trp_set(self, "position", TrpVec3, {1, 2, 3}); break;
    case 4: trp_remove_tag(other, (TrpTag){0}); break;
    case 5: trp_spawn_deferred(world, trp_class(Ant, world), NULL); break;
    case 6: trp_spawn_many(world, trp_class(Ant, world), NULL, 2, NULL); break;
    case 7: trp_finish_spawn(self); break;
    case 8: trp_clone(self, NULL); break;
    case 9: (void)trp_prefab_from(Ant, self, "Copy"); break;
    case 10: trp_bind(Called, &self->on_called, self, "hear"); break;
    case 11: trp_unbind(Called, &self->on_called, self, "hear"); break;
    case 12: trp_scene_create(world, "more"); break;
    case 13: trp_scene_make_current(trp_scene_of(self)); break;
    case 14: trp_find(world, "@2"); break;
    case 15: trp_world_hash(world); break;
    case 16: trp_world_flush(world); break;
    case 17: trp_snapshot_create(world); break;
    case 18: trp_shape_set_overlaps(trp_get(self, self->body), 1); break;
    case 19: trp_sphere_set_radius(trp_get(self, self->body), 3); break;
    case 20: trp_contact_begin(self, other); break;
    case 21: trp_contact_end(self, other); break;
    case 22: trp_shape_changed(trp_get(self, self->body)); break;
    case 23: trp_possess(nest->controller, nest->pawn); break;
    case 24: trp_request_component(world, trp_class(TrpPawn, world), sphere); break;
    case 25: trp_stop_listening_to_class(trp_class(Ant, world), self, "hear"); break;
    case 26: trp_report_stalls(world); break;
    case 27: trp_property_set_float(other, trp_class_property(trp_class(Ant, world).cls, "mass"), 2); break;
    default: (void)trp_read(uint16_t, self, "number"); break;
    }
    /* clang-format on */
}

TEST(what_would_race_is_refused_and_changes_nothing) {
    Nest nest;
    open_nest(&nest, make_forbidden_call);
    trp_request_component(nest.world, trp_class(TrpController, nest.world),
                          trp_class(TrpSphereShape, nest.world));
    uint64_t hash = trp_world_hash(nest.world);
    for (; nest.choice < FORBIDDEN_CALLS; nest.choice++) {
        trp_world_tick(nest.world, 1);
        if (nest.probe.errors != ANTS || trp_world_hash(nest.world) != hash) {
            fail_msg("call %d gave %zu errors", nest.choice, nest.probe.errors);
        }
        assert_reported(&nest.probe, TRP_BAD_CALL);
        probe_clear(&nest.probe);
    }
    close_nest(&nest);
}

static void draw(Ant *self) {
    self->seen = trp_random(trp_world(self));
}

TEST(random_numbers_differ_between_objects_and_frames) {
    Nest nest;
    open_nest(&nest, draw);
    trp_world_tick(nest.world, 1);
    float first = nest.ants[0]->seen, sum = 0;
    for (int i = 1; i < ANTS; i++) {
        assert_true(nest.ants[i]->seen != first);
        sum += nest.ants[i]->seen;
    }
    assert_in_range(sum, ANTS * 4 / 10, ANTS * 6 / 10);
    trp_world_tick(nest.world, 1);
    assert_true(nest.ants[0]->seen != first);
    close_nest(&nest);
}

/* ---- Classes ---- */

TRP_CLASS(Soldier, Ant);
struct Soldier {
    TRP_EXTENDS(Soldier, Ant);
};
TRP_CLASS(Queen, Ant);
struct Queen {
    TRP_EXTENDS(Queen, Ant);
};
TRP_CLASS(Princess, Queen);
struct Princess {
    TRP_EXTENDS(Princess, Queen);
};

static void queen_tick(Queen *self, float dt) {
    self->super.seen += dt;
}

TRP_DEFINE(Soldier);
TRP_DEFINE(Queen, .tick = queen_tick);
TRP_DEFINE(Princess, .tick_parallel = true);

static void see_whether_moves_wait(Ant *self) {
    trp_set_position(self, trp_vec3(trp_position(self).x, 10, 0));
    self->seen = trp_position(self).y;
}

TEST(a_class_is_parallel_only_if_each_of_its_ticks_is) {
    Nest nest;
    open_nest(&nest, see_whether_moves_wait);
    assert_true(trp_register(Soldier, nest.registry) && trp_register(Queen, nest.registry));
    Soldier *soldier = trp_spawn(nest.world, trp_class(Soldier, nest.world), NULL);
    Queen *queen = trp_spawn(nest.world, trp_class(Queen, nest.world), NULL);
    trp_world_tick(nest.world, 1);
    assert_int_equal(soldier->super.seen, 0);
    assert_int_equal(trp_position(soldier).y, 10);
    assert_int_equal(queen->super.seen, 11);
    assert_false(trp_register(Princess, nest.registry));
    assert_reported(&nest.probe, TRP_BAD_DECLARATION);
    probe_clear(&nest.probe);
    close_nest(&nest);
}

/* ---- Job systems ---- */

static void run_nothing(void *user, void (*job)(void *, uint32_t), void *data, uint32_t count) {
    (void)user;
    (void)job;
    (void)data;
    (void)count;
}

TEST(a_job_system_that_breaks_its_contract_is_reported) {
    Nest nest = {.act = ant_hear};
    nest.pool = trp_thread_pool_create(&(TrpThreadPoolOptions){.thread_count = 2});
    TrpJobs jobs = trp_thread_pool_jobs(nest.pool), without_lock = jobs;
    without_lock.lock = NULL;
    jobs.run = run_nothing;
    open_nest_on(&nest, jobs);
    assert_null(trp_world_create(nest.registry, &(TrpWorldOptions){.jobs = without_lock}));
    assert_reported(&nest.probe, TRP_BAD_CALL);
    probe_clear(&nest.probe);
    trp_world_tick(nest.world, 1);
    assert_reported(&nest.probe, TRP_BAD_CALL);
    assert_int_equal(nest.ants[ANTS - 1]->seen, 1);
    probe_clear(&nest.probe);
    close_nest(&nest);
}

static void tick_nest(void *nests, uint32_t index) {
    for (int frame = 0; frame < 20; frame++) {
        trp_world_tick(((Nest *)nests)[index].world, 1);
    }
}

TEST(worlds_on_different_threads_share_a_pool) {
    TrpThreadPool *shared = trp_thread_pool_create(NULL);
    TrpThreadPool *drivers = trp_thread_pool_create(&(TrpThreadPoolOptions){.thread_count = 2});
    Nest nests[2] = {{.act = step_to_the_next}, {.act = step_to_the_next}};
    open_nest_on(&nests[0], trp_thread_pool_jobs(shared));
    open_nest_on(&nests[1], trp_thread_pool_jobs(shared));
    trp_thread_pool_jobs(drivers).run(drivers, tick_nest, nests, 2);
    trp_thread_pool_jobs(shared).run(shared, tick_nest, nests, 2);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(trp_position(nests[i].ants[0]).x, 40 * 4);
        close_nest(&nests[i]);
    }
    trp_thread_pool_destroy(drivers);
    trp_thread_pool_destroy(shared);
}

static bool make_a_pool(Probe *probe) {
    TrpThreadPool *pool = trp_thread_pool_create(
        &(TrpThreadPoolOptions){3, probe_allocator(probe), probe_log(probe)});
    bool made = pool != NULL;
    trp_thread_pool_destroy(pool);
    return made;
}

static void change_by_number(Ant *self) {
    if (self->number % 3 == 0) {
        trp_add_tag(self, trp_tag(self, "Busy"));
    } else if (self->number % 3 == 1) {
        trp_set_position(self, trp_vec3(0, 1, 0));
        trp_set_enabled(self, false);
    }
}

TEST(the_log_has_each_change_once_the_class_has_ticked) {
    static const unsigned expected[] = {TRP_LOGGED_TAGS, TRP_LOGGED_POSITION | TRP_LOGGED_ENABLED,
                                        0};
    enum { PLACES = 1 << 14 };
    static uint8_t changes[PLACES];
    static uint32_t places[PLACES + 1];
    Nest nest;
    open_nest(&nest, change_by_number);
    trp_tag_declare(trp_registry_tags(nest.registry), "Busy", NULL, (TrpLocation){0});
    TrpChangeLog *log = trp_change_log(nest.world);
    *log = (TrpChangeLog){changes, places, PLACES, 0};
    trp_world_tick(nest.world, 1);
    assert_int_equal(log->count, ANTS / 3 * 2);
    for (int i = 0; i < ANTS; i++) {
        assert_int_equal(changes[trp_handle_place(trp_ref(Ant, nest.ants[i]).handle)],
                         expected[i % 3]);
    }
    close_nest(&nest);
}

TEST(a_pool_that_cannot_be_made_says_why) {
    fail_each_allocation(make_a_pool);
    Probe probe = {0};
    assert_null(trp_thread_pool_create(&(TrpThreadPoolOptions){
        .thread_count = TRP_MAX_POOL_THREADS + 1, .log = probe_log(&probe)}));
    assert_reported(&probe, TRP_LIMIT_EXCEEDED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_tick_sees_the_transforms_that_the_class_started_with),
        cmocka_unit_test(changes_are_made_in_slot_order_and_then_in_the_order_asked),
        cmocka_unit_test(a_change_to_what_an_earlier_one_destroyed_is_dropped),
        cmocka_unit_test(what_would_race_is_refused_and_changes_nothing),
        cmocka_unit_test(random_numbers_differ_between_objects_and_frames),
        cmocka_unit_test(a_class_is_parallel_only_if_each_of_its_ticks_is),
        cmocka_unit_test(a_job_system_that_breaks_its_contract_is_reported),
        cmocka_unit_test(worlds_on_different_threads_share_a_pool),
        cmocka_unit_test(the_log_has_each_change_once_the_class_has_ticked),
        cmocka_unit_test(a_pool_that_cannot_be_made_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
