#include "playing.h"

static void print_nothing(void *user, const char *line) {
    (void)user;
    (void)line;
}

void arena_open(Arena *arena) {
    *arena = (Arena){.options.print = print_nothing};
    arena->registry = trp_registry_create(
        &(TrpRegistryOptions){probe_allocator(&arena->probe), probe_log(&arena->probe)});
    assert_true(register_arena(arena->registry));
    assert_true(trp_project_open(arena->registry, EXAMPLES_FOLDER "/arena", NULL));
    arena->world = trp_world_create(arena->registry, &arena->options);
    assert_non_null(trp_scene_load(arena->world, EXAMPLES_FOLDER "/arena/main.scene"));
}

void arena_close(Arena *arena) {
    trp_world_destroy(arena->world);
    trp_registry_destroy(arena->registry);
    assert_quiet(&arena->probe);
    assert_int_equal(arena->probe.bytes, 0);
}

void play_frames(TrpWorld *world, uint64_t frames) {
    for (uint64_t frame = 0; frame < frames; frame++) {
        trp_world_tick(world, STEP_SECONDS);
    }
}

Player *take_over(TrpWorld *world) {
    Player *player = trp_cast(Player, trp_player_controller(world, 0));
    assert_non_null(player);
    player->human = true;
    return player;
}
