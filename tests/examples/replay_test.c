/* The scripted match plays on from a save or a snapshot exactly as it does straight through. */
#include "playing.h"

enum { MOST_FRAMES = 6000, TRIALS = 12, FRAMES_BETWEEN_HASHES = 100 };

typedef struct Record {
    uint64_t length, hashes[MOST_FRAMES / FRAMES_BETWEEN_HASHES + 1];
} Record;

static Record record_match(void) {
    Record record = {0};
    Arena arena;
    arena_open(&arena);
    while (trp_first(Match, arena.world)->result != RESULT_WON) {
        assert_true(record.length < MOST_FRAMES);
        play_frames(arena.world, FRAMES_BETWEEN_HASHES);
        record.length += FRAMES_BETWEEN_HASHES;
        record.hashes[record.length / FRAMES_BETWEEN_HASHES] = trp_world_hash(arena.world);
    }
    arena_close(&arena);
    return record;
}

static void play_to_the_end(TrpWorld *world, const Record *record) {
    while (trp_world_frame(world) < record->length) {
        play_frames(world, FRAMES_BETWEEN_HASHES - trp_world_frame(world) % FRAMES_BETWEEN_HASHES);
        assert_int_equal(trp_world_hash(world),
                         record->hashes[trp_world_frame(world) / FRAMES_BETWEEN_HASHES]);
    }
}

TEST(the_match_plays_the_same_from_its_pack) {
    Record record = record_match();
    Arena arena;
    arena_open(&arena);
    TrpRegistry *registry = trp_registry_create(NULL);
    assert_true(register_arena(registry) &&
                trp_pack_open(registry, BUILD_FOLDER "/examples/arena/arena_pack.pack"));
    TrpWorld *world = trp_world_create(registry, &arena.options);
    assert_non_null(trp_scene_open(world, trp_start_scene(registry)));
    play_to_the_end(world, &record);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    arena_close(&arena);
}

/* Each trial gets a random frame in its own stretch of the match. */
static void play_to_trial(TrpWorld *world, const Record *record, int trial, uint64_t *seed) {
    uint32_t stretch = (uint32_t)record->length / TRIALS;
    play_frames(world, trial * stretch + random_below(seed, stretch) - trp_world_frame(world));
}

TEST(a_restored_snapshot_plays_on_as_the_match_did) {
    Record record = record_match();
    Arena arena;
    arena_open(&arena);
    uint64_t seed = 1;
    TrpSnapshot *snapshots[TRIALS];
    uint64_t hashes[TRIALS];
    for (int trial = 0; trial < TRIALS; trial++) {
        play_to_trial(arena.world, &record, trial, &seed);
        snapshots[trial] = trp_snapshot_create(arena.world);
        hashes[trial] = trp_world_hash(arena.world);
    }
    for (int trial = 0; trial < TRIALS; trial++) {
        assert_true(trp_snapshot_restore(snapshots[trial]));
        assert_int_equal(trp_world_hash(arena.world), hashes[trial]);
        play_to_the_end(arena.world, &record);
        trp_snapshot_destroy(snapshots[trial]);
    }
    arena_close(&arena);
}

static TrpWorld *load(Arena *arena, const TrpBuffer *text) {
    return trp_world_load_source(arena->registry,
                                 (TrpSource){"arena.save", trp_buffer_text(text), text->length},
                                 &arena->options);
}

TEST(a_loaded_save_plays_on_as_the_match_did) {
    Record record = record_match();
    Arena saving, loading; /* two registries, as in two runs of the game */
    arena_open(&saving);
    arena_open(&loading);
    uint64_t seed = 2;
    for (int trial = 0; trial < TRIALS; trial++) {
        play_to_trial(saving.world, &record, trial, &seed);
        TrpBuffer text = {0};
        assert_true(trp_world_save_text(saving.world, &text));
        TrpWorld *loaded = load(&loading, &text);
        assert_quiet(&loading.probe);
        assert_int_equal(trp_world_hash(loaded), trp_world_hash(saving.world));
        play_to_the_end(loaded, &record);
        trp_world_destroy(loaded);
        trp_buffer_free(&text);
    }
    arena_close(&saving);
    arena_close(&loading);
}

TEST(a_save_cut_at_any_byte_is_refused_or_loads_whole) {
    Arena arena;
    arena_open(&arena);
    play_frames(arena.world, 200);
    uint64_t hash = trp_world_hash(arena.world);
    TrpBuffer text = {0};
    assert_true(trp_world_save_text(arena.world, &text));
    size_t loads = 0;
    for (size_t length = text.length + 1; length--;) {
        trp_buffer_truncate(&text, length);
        TrpWorld *loaded = load(&arena, &text);
        assert_int_equal(arena.probe.errors == 0, loaded != NULL);
        if (loaded) {
            assert_int_equal(trp_world_hash(loaded), hash);
            loads++;
        }
        trp_world_destroy(loaded);
        probe_clear(&arena.probe);
    }
    assert_in_range(loads, 1, 2); /* all of it, and all but its last line end */
    assert_int_equal(trp_world_hash(arena.world), hash);
    trp_buffer_free(&text);
    arena_close(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_match_plays_the_same_from_its_pack),
        cmocka_unit_test(a_restored_snapshot_plays_on_as_the_match_did),
        cmocka_unit_test(a_loaded_save_plays_on_as_the_match_did),
        cmocka_unit_test(a_save_cut_at_any_byte_is_refused_or_loads_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
