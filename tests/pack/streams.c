/* Streaming. A budget of next to nothing makes each frame take one step, so these tests can stop
 * at every step without depending on a clock. */
#include "packing.h"

#include "base/step.h"

#include <pthread.h>
#include <troupe/binary_save.h>
#include <troupe/travel.h>

enum { SQUADS = 50, CROWD = 280 };
static const TrpStreamOptions stepwise = {.seconds = 1e-12};

TRP_CLASS(Sentry, TrpComponent);
struct Sentry {
    TRP_EXTENDS(Sentry, TrpComponent);
    int begins, ticks;
    TrpActorRef watches;
    TRP_ARRAY(TrpActorRef) allies;
    bool saw_all;
};

static int sentries_at_play;

static void sentry_begin_play(Sentry *self) {
    self->begins++;
    self->saw_all = !self->watches.handle || trp_get(self, self->watches);
    sentries_at_play++;
}

static void sentry_end_play(Sentry *self, TrpEndReason reason) {
    (void)self;
    (void)reason;
    sentries_at_play--;
}

static void sentry_tick(Sentry *self, float dt) {
    (void)dt;
    self->ticks++;
}

TRP_DEFINE(Sentry,
    .begin_play = sentry_begin_play,
    .end_play = sentry_end_play,
    .tick = sentry_tick,
    TRP_PROPERTIES(TRP_PROPERTY(Sentry, begins), TRP_PROPERTY(Sentry, watches),
                   TRP_ARRAY_OF(Sentry, allies, TrpActorRef), TRP_PROPERTY(Sentry, saw_all)));

static const char squad[] = "<prefab name='Squad'><var name='life' type='int' value='1'/>"
                            "<component id='s' class='Sentry'/><actor id='a' class='Actor'>"
                            "<component id='t' class='Sentry'/></actor></prefab>";

/* Small subtrees, one that is too large to be a set, a move, and references in both directions. */
static void write_project(Scratch *scratch) {
    TrpBuffer text = {0};
    trp_buffer_append_text(&text, "<scene>");
    for (int i = 0; i < SQUADS; i++) {
        trp_buffer_format(&text,
                          "<actor id='q%d' class='Squad'><set name='position' value='%d.5 0 0'/>"
                          "<override target='s'><set name='watches' ref='q%d/a'/></override>"
                          "<override target='t'><set name='allies'><item ref='q0'/></set>"
                          "</override></actor>",
                          i, i, (i + 7) % SQUADS);
    }
    trp_buffer_append_text(&text, "<actor id='crowd' class='Crowd'/>"
                                  "<override target='q1/a' parent='q9'/></scene>");
    scratch_write(scratch, "big.scene", text.data);
    trp_buffer_truncate(&text, 0);
    trp_buffer_append_text(&text, "<prefab name='Crowd'><component id='s' class='Sentry'/>");
    for (int i = 0; i < CROWD; i++) {
        trp_buffer_format(&text, "<actor id='a%d' class='Actor'/>", i);
    }
    trp_buffer_append_text(&text, "</prefab>");
    write_files(
        scratch, "Crowd.prefab", text.data, "Squad.prefab", squad, "troupe.xml", "<project/>",
        "home.scene", "<scene/>", "other.scene", "<scene/>", "Porter.prefab",
        "<prefab name='Porter'><var name='got' type='ref:Actor'/><var name='is_done' type='bool'/>"
        "<graph name='g'><node id='b' type='event' name='begin_play'/>"
        "<node id='s' type='call' name='stream_scene'><set name='scene' value='big.scene'/>"
        "<set name='objects' value='100'/></node><node id='g' type='set' name='got'/>"
        "<node id='d' type='set' name='is_done'><set name='value' value='true'/></node>"
        "<wire from='b.then' to='s.exec'/><wire from='s.then' to='g.exec'/>"
        "<wire from='s.result' to='g.value'/><wire from='g.then' to='d.exec'/></graph></prefab>");
    trp_buffer_free(&text);
}

typedef struct Game {
    Probe probe;
    Scratch scratch;
    TrpRegistry *registry;
    TrpWorld *world;
    uint64_t expected; /* the hash of the scene when it is loaded at once */
} Game;

static TrpWorld *create_world(Game *game) {
    TrpWorld *world = trp_world_create(game->registry, NULL);
    assert_non_null(trp_scene_open(world, "home.scene"));
    return world;
}

static uint64_t hash_scene(const TrpScene *scene) {
    TrpBuffer text = describe_tree(scene);
    uint64_t hash = 0;
    for (size_t i = 0; i < text.length; i++) {
        hash = hash * 31 + (unsigned char)text.data[i];
    }
    trp_buffer_free(&text);
    return hash;
}

static void open_game(Game *game, bool is_packed, TrpRegistryOptions options) {
    game->scratch = scratch_create();
    write_project(&game->scratch);
    game->registry = trp_registry_create(&options);
    assert_true(trp_register(Sentry, game->registry) &&
                trp_project_open(game->registry, game->scratch.folder, NULL));
    game->world = create_world(game);
    game->expected = hash_scene(trp_scene_open(game->world, "big.scene"));
    trp_world_destroy(game->world);
    if (is_packed) {
        TrpBuffer pack = {0};
        assert_true(trp_project_pack(game->registry, game->scratch.folder, NULL, &pack));
        trp_registry_destroy(game->registry);
        game->registry = trp_registry_create(&options);
        assert_true(
            trp_register(Sentry, game->registry) &&
            trp_packs_open(game->registry, &(TrpPack){"", pack.data, pack.length, false}, 1));
        trp_buffer_free(&pack);
    }
    game->world = create_world(game);
    sentries_at_play = 0;
}

static void open_probed(Game *game, bool is_packed) {
    *game = (Game){0};
    open_game(game, is_packed,
              (TrpRegistryOptions){.allocator = probe_allocator(&game->probe),
                                   .log = probe_log(&game->probe)});
}

static void close_game(Game *game) {
    trp_world_destroy(game->world);
    trp_registry_destroy(game->registry);
    scratch_remove(&game->scratch);
    assert_quiet(&game->probe);
    assert_int_equal(game->probe.bytes, 0);
}

static TrpStreamStatus status_of(const TrpWorld *world) {
    return trp_stream_status(world, "big.scene");
}

/* False if the stream has ended by then. */
static bool play(TrpWorld *world, int frames) {
    while (frames-- && status_of(world).is_streaming) {
        trp_world_tick(world, 0.01f);
    }
    return status_of(world).is_streaming;
}

static void expect_whole(Game *game, TrpWorld *world) {
    assert_false(play(world, 1000));
    assert_true(status_of(world).progress == 1);
    assert_true(hash_scene(status_of(world).scene) == game->expected);
    assert_int_equal(trp_world_object_count(world), 2 + 4 * SQUADS + 2 + CROWD);
}

TEST(a_stream_gives_the_scene_that_a_load_does_and_nothing_shows_half_made) {
    for (int is_packed = 0; is_packed < 2; is_packed++) {
        Game game;
        open_probed(&game, is_packed);
        assert_true(trp_stream_scene(game.world, "./big.scene", &stepwise));
        assert_true(trp_stream_scene(game.world, "big.scene", NULL));
        int frames = 0;
        for (float progress = 0; play(game.world, 1); frames++) {
            TrpStreamStatus status = status_of(game.world);
            assert_true(status.progress >= progress && status.progress <= 1);
            progress = status.progress;
            int count = 0;
            TRP_EACH (Sentry, sentry, game.world) {
                assert_true(sentry->begins || !sentry->ticks);
                count++;
            }
            assert_int_equal(count, status.scene ? 2 * SQUADS + 1 : 0);
        }
        assert_true(frames > SQUADS);
        assert_int_equal(sentries_at_play, 2 * SQUADS + 1);
        assert_true(trp_stream_scene(game.world, "big.scene", NULL));
        assert_false(status_of(game.world).is_streaming);
        expect_whole(&game, game.world);

        assert_false(trp_stream_scene(game.world, "bog.scene", NULL));
        assert_contains(assert_reported(&game.probe, TRP_READ_FAILED)->message, "big.scene");
        probe_clear(&game.probe);
        close_game(&game);
    }
}

/* Every step until the scene shows, and then a few of the many that start it. */
static int next_stop(const TrpWorld *world, int frames) {
    return frames + (status_of(world).scene ? 67 : 1);
}

TEST(a_stream_can_be_cancelled_at_any_step) {
    Game game;
    open_probed(&game, true);
    for (int frames = 0;
         trp_stream_scene(game.world, "big.scene", &stepwise) && play(game.world, frames);) {
        frames = next_stop(game.world, frames);
        assert_true(trp_stream_cancel(game.world, "big.scene"));
        assert_false(trp_stream_cancel(game.world, "big.scene"));
        assert_true(!status_of(game.world).is_streaming && !status_of(game.world).scene);
        for (int i = 0; i < 2 * CROWD; i++) {
            trp_world_tick(game.world, 0.01f);
        }
        assert_int_equal(trp_world_object_count(game.world), 1);
        assert_int_equal(sentries_at_play, 0);
    }
    expect_whole(&game, game.world);
    close_game(&game);
}

TEST(a_save_and_a_snapshot_go_on_with_it_from_any_step) {
    Game game;
    open_probed(&game, true);
    assert_true(trp_stream_scene(game.world, "big.scene", &stepwise));
    for (int frames = 3; play(game.world, frames); frames = next_stop(game.world, 2)) {
        TrpBuffer save = {0};
        assert_true(trp_world_save_text(game.world, &save));
        TrpWorld *loaded = trp_world_load_source(
            game.registry, (TrpSource){"a.save", save.data, save.length}, NULL);
        assert_true(loaded && trp_world_hash(loaded) == trp_world_hash(game.world));
        expect_whole(&game, loaded);
        trp_world_destroy(loaded);
        trp_buffer_free(&save);

        TrpSnapshot *snapshot = trp_snapshot_create(game.world);
        expect_whole(&game, game.world);
        assert_true(trp_snapshot_restore(snapshot));
        trp_snapshot_destroy(snapshot);
        /* A rollback reads the scene again, so it is kept from going round for ever. */
        while (!status_of(game.world).scene && status_of(game.world).progress < 0.6f) {
            play(game.world, 1);
        }
    }
    expect_whole(&game, game.world);
    close_game(&game);
}

TEST(a_reload_reaches_it_at_any_step) {
    Game game;
    open_probed(&game, false);
    for (int frames = 0, life = 2;; life++) {
        trp_world_destroy(game.world);
        game.world = create_world(&game);
        if (!trp_stream_scene(game.world, "big.scene", &stepwise) || !play(game.world, frames)) {
            break;
        }
        frames = next_stop(game.world, frames + 2);
        TrpBuffer text = {0};
        trp_buffer_format(&text, "<prefab name='Squad'><var name='pad%d' type='vec4'/>%s", life,
                          strchr(squad, '>') + 1);
        *(strstr(text.data, "value='1'") + 7) = (char)('0' + life % 10);
        scratch_write(&game.scratch, "Squad.prefab", text.data);
        trp_buffer_free(&text);
        assert_true(trp_project_reload(game.registry, NULL, 0));
        assert_false(play(game.world, 1000));
        TrpWorld *fresh = create_world(&game);
        game.expected = hash_scene(trp_scene_open(fresh, "big.scene"));
        trp_world_destroy(fresh);
        expect_whole(&game, game.world);
    }
    close_game(&game);
}

TEST(travel_cancels_what_is_out_of_sight_and_remembers_what_has_begun_to_start) {
    Game game;
    open_probed(&game, true);
    for (int shows = 0; shows < 2; shows++) {
        assert_true(trp_stream_scene(game.world, "big.scene", &stepwise));
        while (shows ? sentries_at_play < 9 : status_of(game.world).progress < 0.7f) {
            play(game.world, 1);
        }
        assert_true(trp_travel(game.world, "other.scene", NULL));
        assert_false(play(game.world, 9));
        assert_null(status_of(game.world).scene);
        assert_true(trp_travel(game.world, "home.scene", NULL));
        trp_world_tick(game.world, 0.01f);
        assert_int_equal(status_of(game.world).is_streaming, shows);
    }
    expect_whole(&game, game.world);

    trp_component(Sentry, find_actor(status_of(game.world).scene, "q3"))->begins = 40;
    assert_true(trp_level_leave(status_of(game.world).scene));
    assert_true(trp_stream_scene(game.world, "big.scene", &stepwise));
    assert_false(play(game.world, 1000));
    assert_int_equal(trp_component(Sentry, find_actor(status_of(game.world).scene, "q3"))->begins,
                     40);
    close_game(&game);
}

static void expect_a_load_to_play_alike(Game *game, int frames) {
    TrpBuffer save = {0};
    assert_true(trp_world_save_text(game->world, &save));
    TrpWorld *loaded =
        trp_world_load_source(game->registry, (TrpSource){"a.save", save.data, save.length}, NULL);
    while (frames--) {
        trp_world_tick(game->world, 0.01f);
        trp_world_tick(loaded, 0.01f);
        assert_true(trp_world_hash(loaded) == trp_world_hash(game->world));
    }
    trp_world_destroy(loaded);
    trp_buffer_free(&save);
}

TEST(a_graph_waits_for_it_and_a_counted_stream_plays_alike_after_a_load) {
    Game game;
    open_probed(&game, true);
    TrpActorRef porter = trp_ref(
        TrpActor, trp_spawn(game.world, trp_class_named(TrpActor, game.world, "Porter"), NULL));
    trp_world_tick(game.world, 0.01f);
    assert_in_range(sentries_at_play, 40, 60);
    expect_a_load_to_play_alike(&game, 8);
    const TrpActor *actor = trp_get(game.world, porter);
    const TrpProperty *got = trp_class_property(trp_class_of(TrpObject, actor).cls, "got");
    assert_ptr_equal(trp_get(game.world, *(TrpActorRef *)trp_property_at(actor, got)),
                     status_of(game.world).scene);
    assert_non_null(status_of(game.world).scene);
    close_game(&game);
}

TEST(a_counted_stream_does_not_count_what_a_load_lacks) {
    Game game;
    open_probed(&game, true);
    assert_true(trp_stream_scene(game.world, "big.scene", &(TrpStreamOptions){.objects = 1}));
    play(game.world, 1);
    TrpScene *scene = status_of(game.world).scene;
    assert_true(trp_set_transient(find_actor(scene, "q2"), true));
    expect_a_load_to_play_alike(&game, 5);
    assert_true(trp_set_transient(trp_spawn(scene, trp_class(TrpActor, scene), scene), true));
    assert_true(trp_stream_cancel(game.world, "big.scene"));
    expect_a_load_to_play_alike(&game, SQUADS + CROWD + 5);
    assert_int_equal(trp_world_object_count(game.world), 1);
    close_game(&game);
}

TEST(what_was_moved_under_a_large_actor_starts_in_the_same_frame_after_a_load) {
    Game game;
    open_probed(&game, true);
    assert_true(trp_stream_scene(game.world, "big.scene", &(TrpStreamOptions){.objects = 1}));
    play(game.world, 1);
    TrpScene *scene = status_of(game.world).scene;
    TrpActor *crowd = find_actor(scene, "crowd"), *moved = find_actor(scene, "q2");
    assert_true(trp_attach(moved, crowd));
    while (trp_is_deferred(crowd)) {
        assert_true(play(game.world, 1) && trp_is_deferred(moved));
    }
    expect_a_load_to_play_alike(&game, 2);
    assert_false(trp_is_deferred(moved));
    close_game(&game);
}

static void *read_scene(void *read) {
    while (trp_scene_read_step(read, 0.001)) {
    }
    return NULL;
}

TEST(another_thread_can_read_it_while_the_game_plays_and_reloads) {
    for (int is_packed = 0; is_packed < 2; is_packed++) {
        Game game = {0};
        open_game(&game, is_packed, (TrpRegistryOptions){0});
        TrpSceneRead *read = trp_scene_read_create(game.registry, "big.scene");
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, read_scene, read), 0);
        do {
            trp_destroy(
                trp_spawn(game.world, trp_class_named(TrpActor, game.world, "Crowd"), NULL));
        } while (trp_scene_read_progress(read) < 0.1f);
        scratch_write(&game.scratch, "New.prefab", "<prefab name='New'/>");
        assert_true(is_packed || trp_project_reload(game.registry, NULL, 0));
        assert_int_equal(pthread_join(thread, NULL), 0);
        assert_true(trp_stream_scene(game.world, "big.scene", &(TrpStreamOptions){.read = read}));
        expect_whole(&game, game.world);
        close_game(&game);
    }
}

TEST(a_stream_that_runs_out_of_memory_leaves_nothing) {
    Game game;
    open_probed(&game, true);
    for (size_t skipped = 1;; skipped++) {
        trp_world_destroy(game.world);
        game.world = create_world(&game);
        assert_true(trp_stream_scene(game.world, "big.scene", &(TrpStreamOptions){.seconds = 60}));
        game.probe.fail_at = game.probe.allocations + skipped;
        trp_world_tick(game.world, 0.01f);
        bool has_failed = game.probe.allocations >= game.probe.fail_at;
        game.probe.fail_at = 0;
        if (status_of(game.world).scene) {
            expect_whole(&game, game.world);
        } else {
            assert_reported(&game.probe, TRP_OUT_OF_MEMORY);
            assert_int_equal(trp_world_object_count(game.world), 1);
        }
        probe_clear(&game.probe);
        if (!has_failed) {
            break;
        }
    }
    close_game(&game);
}

/* Wherever the parser pauses, a fault after it has the same line. */
TEST(xml_is_parsed_in_steps_and_its_faults_keep_their_lines) {
    const char *const faults[] = {"<actor id='z' class='Actor'></oops>", "<actor id='z'/>"};
    Game game;
    open_probed(&game, false);
    for (int i = 0; i < 12; i++) {
        int actors = 4 * TRP_STEP_SIZE - 4 + i / 2, steps = 0;
        TrpBuffer text = {0};
        trp_buffer_append_text(&text, "<scene>\n");
        for (int each = 0; each < actors; each++) {
            trp_buffer_format(&text, "<actor id='a%d' class='Actor'/>\n", each);
        }
        trp_buffer_format(&text, "%s\n</scene>", faults[i % 2]);
        scratch_write(&game.scratch, "bad.scene", text.data);
        trp_buffer_free(&text);
        TrpSceneRead *read = trp_scene_read_create(game.registry, "bad.scene");
        while (trp_scene_read_step(read, stepwise.seconds)) {
            steps++;
        }
        trp_scene_read_destroy(read);
        assert_true(steps >= 4);
        TrpCode code = i % 2 ? TRP_BAD_DOCUMENT : TRP_BAD_XML;
        assert_int_equal(assert_reported(&game.probe, code)->line, actors + 2);
        probe_clear(&game.probe);
    }
    close_game(&game);
}

int run_stream_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_gives_the_scene_that_a_load_does_and_nothing_shows_half_made),
        cmocka_unit_test(a_stream_can_be_cancelled_at_any_step),
        cmocka_unit_test(a_save_and_a_snapshot_go_on_with_it_from_any_step),
        cmocka_unit_test(a_reload_reaches_it_at_any_step),
        cmocka_unit_test(travel_cancels_what_is_out_of_sight_and_remembers_what_has_begun_to_start),
        cmocka_unit_test(a_graph_waits_for_it_and_a_counted_stream_plays_alike_after_a_load),
        cmocka_unit_test(a_counted_stream_does_not_count_what_a_load_lacks),
        cmocka_unit_test(what_was_moved_under_a_large_actor_starts_in_the_same_frame_after_a_load),
        cmocka_unit_test(another_thread_can_read_it_while_the_game_plays_and_reloads),
        cmocka_unit_test(xml_is_parsed_in_steps_and_its_faults_keep_their_lines),
        cmocka_unit_test(a_stream_that_runs_out_of_memory_leaves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
