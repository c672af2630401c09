#include "playing.h"

#include <stdlib.h>
#include <sys/wait.h>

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

const char *run_command(Scratch *scratch, int status, const char *command) {
    TrpBuffer line = {0};
    trp_buffer_format(&line, "cd '%s' && (%s) >.printed 2>&1", scratch->folder, command);
    int result = system(trp_buffer_text(&line));
    trp_buffer_free(&line);
    const char *printed = scratch_read(scratch, ".printed");
    if (!WIFEXITED(result) || WEXITSTATUS(result) != status) {
        fail_msg("%s did not end with status %d:\n%s", command, status, printed);
    }
    return printed;
}
