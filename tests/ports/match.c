/* Plays the arena's scripted match, and prints its state hash as it goes. After each hash it plays
 * on from a text save and a binary one. It plays from a pack that it makes. It prints the bytes of
 * the pack and of each binary save. Fails unless the match is won. */
#include "classes/match.h"

#include <inttypes.h>
#include <stdio.h>
#include <troupe/save.h>

enum { MOST_FRAMES = 6000, FRAMES_BETWEEN_HASHES = 200 };

static TrpWorld *save_and_load(TrpWorld *world, const TrpWorldOptions *options) {
    const char *path = PROJECT_FOLDER "/partie-\xC3\xA9t\xC3\xA9.save";
    TrpWorld *loaded =
        trp_world_save(world, path) ? trp_world_load(trp_registry(world), path, options) : NULL;
    trp_world_destroy(world);
    return loaded;
}

/* So that comparing what two platforms print compares every byte. */
static void print_bytes(const char *title, const TrpBuffer *bytes) {
    printf("%s, %zu bytes:", title, bytes->length);
    for (size_t i = 0; i < bytes->length; i++) {
        printf(i % 32 ? "%02x" : "\n%02x", (unsigned char)bytes->data[i]);
    }
    putchar('\n');
}

static TrpWorld *save_and_load_bytes(TrpWorld *world, const TrpWorldOptions *options) {
    TrpBuffer bytes = {0};
    TrpWorld *loaded =
        trp_world_save_bytes(world, &bytes, "match", 1)
            ? trp_world_load_bytes(trp_registry(world), bytes.data, bytes.length, options)
            : NULL;
    print_bytes("binary save", &bytes);
    trp_buffer_free(&bytes);
    trp_world_destroy(world);
    return loaded;
}

static void print_line(void *user, const char *line) {
    (void)user;
    puts(line);
}

static bool play(TrpRegistry *registry) {
    const TrpWorldOptions options = {.print = print_line};
    TrpWorld *world = trp_world_create(registry, &options);
    bool playing = world && trp_scene_open(world, "main.scene"), won = false;
    while (playing) {
        for (int frame = 0; frame < FRAMES_BETWEEN_HASHES; frame++) {
            trp_world_tick(world, STEP_SECONDS);
        }
        printf("frame %" PRIu64 ": %016" PRIx64 "\n", trp_world_frame(world),
               trp_world_hash(world));
        won = trp_first(Match, world)->result == RESULT_WON;
        world = save_and_load(world, &options);
        world = world ? save_and_load_bytes(world, &options) : NULL;
        playing = world && !won && trp_world_frame(world) < MOST_FRAMES;
    }
    won = won && world;
    trp_world_destroy(world);
    return won;
}

static bool open_as_pack(TrpRegistry *registry) {
    TrpRegistry *tool = trp_registry_create(NULL);
    TrpBuffer pack = {0};
    bool done =
        tool && register_arena(tool) && trp_project_pack(tool, PROJECT_FOLDER, NULL, &pack) &&
        trp_packs_open(registry, &(TrpPack){"arena.pack", pack.data, pack.length, false}, 1);
    print_bytes("pack", &pack);
    trp_buffer_free(&pack);
    trp_registry_destroy(tool);
    return done;
}

int main(void) {
    TrpRegistry *registry = trp_registry_create(NULL);
    bool won = registry && register_arena(registry) && open_as_pack(registry) && play(registry);
    trp_registry_destroy(registry);
    return won ? 0 : 1;
}
