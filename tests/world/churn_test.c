/* Worlds that spawn and destroy all the time must settle: no allocation, no growth, no thinning. */
#include "world/pool.h"
#include "world/stage.h"

#include <stdlib.h>

TRP_CLASS(Mote, TrpActor);
struct Mote {
    TRP_EXTENDS(Mote, TrpActor);
    TrpString label;
    TRP_ARRAY(int) marks;
    int age;
};

static void mote_begin_play(Mote *self) {
    trp_string_set(self, &self->label, "a mote of dust");
    trp_array_push(self, &self->marks, 1);
    trp_timer_repeat(self, "rest", 0.5);
}

static void mote_tick(Mote *self, float dt) {
    trp_set_position(self, trp_vec3(dt * (float)self->age++, 0, 0));
}

static void mote_rest(Mote *self) {
    self->age = (int)trp_world_position(self).x;
}

TRP_DEFINE(Mote,
    .begin_play = mote_begin_play,
    .tick = mote_tick,
    .tick_parallel = true,
    TRP_PROPERTIES(TRP_PROPERTY(Mote, label), TRP_ARRAY_OF(Mote, marks, int)),
    TRP_FUNCTION(mote_rest, void, rest));

typedef struct Churn {
    TrpWorld *world;
    TrpActorRef *motes;
    uint32_t count, per_frame;
    uint64_t seed;
} Churn;

static Churn start_churn(const Stage *stage, uint32_t count, uint32_t per_frame) {
    Churn churn = {stage->world, calloc(count, sizeof(TrpActorRef)), count, per_frame, 1};
    assert_true(trp_register(Mote, stage->registry));
    assert_true(
        trp_spawn_many(churn.world, trp_class(Mote, churn.world), NULL, count, churn.motes));
    return churn;
}

static void play(Churn *churn, int frames) {
    TrpWorld *world = churn->world;
    for (int frame = 0; frame < frames; frame++) {
        for (uint32_t i = 0; i < churn->per_frame; i++) {
            TrpActorRef *chosen = &churn->motes[random_below(&churn->seed, churn->count)];
            trp_destroy(trp_get(world, *chosen));
            *chosen = trp_ref(TrpActor, trp_spawn(world, trp_class(Mote, world), NULL));
        }
        trp_world_tick(world, 1.0f / 60);
    }
    assert_int_equal(trp_world_object_count(world), churn->count + 1);
}

/* Long enough for the timers to have fired, and so for the world transforms to be cached. */
enum { SETTLING_FRAMES = 35 };

STAGE_TEST(a_steady_frame_never_calls_the_allocator) {
    Churn churn = start_churn(stage, 100000, 1000);
    play(&churn, SETTLING_FRAMES);
    Probe before = stage->probe;
    play(&churn, 40);
    assert_int_equal(stage->probe.allocations, before.allocations);
    assert_int_equal(stage->probe.bytes, before.bytes);
    free(churn.motes);
}

/* The slots that a tick has to pass over, from the first to the last that is in use. */
static uint32_t slots_spanned(const TrpWorld *world) {
    const TrpPool *pool = trp_pool_find(world, trp_class(Mote, world).cls->number);
    uint32_t passed = 0, spanned = 0;
    for (uint32_t i = 0; pool && i < pool->blocks.count; i++) {
        const TrpBlock *block = &world->blocks.items[pool->blocks.items[i]];
        spanned = block->ticking ? passed + trp_highest_bit(block->ticking) + 1 : spanned;
        passed += block->slots;
    }
    return spanned;
}

STAGE_TEST(an_hour_of_churn_leaves_memory_and_density_as_they_were) {
    enum { MOTES = 60, PER_FRAME = 2 };
    Churn churn = start_churn(stage, MOTES, PER_FRAME);
    play(&churn, SETTLING_FRAMES);
    Probe before = stage->probe;
    size_t in_use = stage->world->heap.state.in_use;
    assert_in_range(slots_spanned(stage->world), MOTES, MOTES + PER_FRAME);
    play(&churn, 60 * 60 * 60);
    assert_in_range(slots_spanned(stage->world), MOTES, MOTES + PER_FRAME);
    assert_int_equal(stage->world->heap.state.in_use, in_use);
    assert_int_equal(stage->probe.allocations, before.allocations);
    free(churn.motes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_frame_never_calls_the_allocator),
        cmocka_unit_test(an_hour_of_churn_leaves_memory_and_density_as_they_were),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
