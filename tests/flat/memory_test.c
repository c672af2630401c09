/* What a script in Lua cannot try: running out of memory, and a parallel tick. */
#include "support/support.h"

#include <troupe/flat.h>

typedef struct Mote {
    float age;
    TrpHandle shape;
} Mote;

static void tick(const TrpFlatCall *call) {
    Mote *mote = call->fields;
    mote->age += *(float *)call->arguments;
    trp_flat_set_position(call->world, call->self, &(TrpVec3){mote->age, 0, 0});
}

static void nothing(const TrpFlatCall *call) {
    (void)call;
}

static bool declare(TrpRegistry *registry) {
    const TrpFlatProperty age = {.name = "age", .type = "float", .value = "1", .was = "years"};
    const TrpFlatProperty member = {.name = "mood", .type = "Mood"};
    const TrpFlatDeclaration set[] = {
        {.name = "Mood",
         .kind = TRP_FLAT_ENUM,
         .members = &(TrpEnumMember){.name = "Calm"},
         .member_count = 1},
        {.name = "Stats", .kind = TRP_FLAT_STRUCT, .properties = &member, .property_count = 1},
        {.name = "Changed", .kind = TRP_FLAT_EVENT, .properties = &member, .property_count = 1},
        {.name = "Small", .kind = TRP_FLAT_INTERFACE},
        {.name = "Mote",
         .implements = "Small",
         .tick_parallel = true,
         .properties = &age,
         .property_count = 1,
         .components =
             &(TrpFlatComponent){"shape", "Mesh", &(TrpFlatDefault){"source", "mote.glb"}, 1},
         .component_count = 1,
         .functions =
             &(TrpFlatFunction){
                 .name = "wait", .parameters = &age, .parameter_count = 1, .body.call = nothing},
         .function_count = 1,
         .overrides = &(TrpFlatOverride){"tick", {.call = tick}},
         .override_count = 1,
         .features =
             &(TrpFlatFeature){
                 "Glow", &(TrpFlatRule){.state = TRP_INIT_GAMEPLAY_READY, .handler.call = nothing},
                 1},
         .feature_count = 1}};
    return trp_flat_declare(registry, set, TRP_COUNT(set));
}

static TrpRegistry *create_registry(Probe *probe) {
    return trp_registry_create(&(TrpRegistryOptions){probe_allocator(probe), probe_log(probe)});
}

static bool play(TrpWorld *world) {
    TrpRegistry *registry = trp_flat_registry(world);
    const TrpFlatValue age = {"age", trp_flat_type(registry, "double"), &(double){5}};
    TrpHandle mote = age.type && trp_flat_scene_create(world, "main")
                         ? trp_flat_spawn_with(world, trp_flat_class(registry, "Mote"), 0, &age, 1)
                         : 0;
    return mote && trp_flat_clone_set(world, &mote, 1, 0, NULL);
}

static bool declare_and_play(Probe *probe) {
    TrpRegistry *registry = create_registry(probe);
    bool is_declared = registry && declare(registry);
    assert_true(!registry || is_declared == (trp_class_find(registry, "Small") != NULL));
    TrpWorld *world =
        is_declared && trp_flat_register_system(registry,
                                                &(TrpFlatSystem){.name = "moods", .state = "Stats"})
            ? trp_world_create(registry, NULL)
            : NULL;
    bool done = world && play(world);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    return done;
}

TEST(running_out_of_memory_is_an_error) {
    fail_each_allocation(declare_and_play);
}

/* With no job system, a parallel tick runs on this thread, under the same rules. */
static void track_scene(const TrpFlatCall *call) {
    trp_flat_track(call->world, *(TrpHandle *)call->user);
}

TEST(a_parallel_tick_keeps_its_rules) {
    Probe probe = {0};
    TrpRegistry *registry = create_registry(&probe);
    TrpHandle scene = 0, motes[200];
    const TrpFlatDeclaration rogue = {.name = "Rogue",
                                      .tick_parallel = true,
                                      .overrides =
                                          &(TrpFlatOverride){"tick", {track_scene, &scene}},
                                      .override_count = 1};
    assert_true(declare(registry) && trp_flat_declare(registry, &rogue, 1));
    TrpWorld *world = trp_world_create(registry, NULL);
    scene = trp_flat_scene_create(world, "main");
    assert_true(trp_flat_spawn_many(world, trp_flat_class(registry, "Mote"), 0, 200, motes));
    trp_world_tick(world, 2);
    TrpVec3 position;
    trp_flat_world_position(world, motes[199], &position);
    assert_true(position.x == 3);
    assert_quiet(&probe);

    assert_true(trp_flat_spawn(world, trp_flat_class(registry, "Rogue"), 0));
    trp_world_tick(world, 2);
    assert_contains(probe.recorded[0].message, "parallel");
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    assert_int_equal(probe.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(running_out_of_memory_is_an_error),
                                       cmocka_unit_test(a_parallel_tick_keeps_its_rules)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
