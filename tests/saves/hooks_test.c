/* Saves that hooks ask for, hooks that run during a reload, and what only memory used to hold. */
#include "saves/patched.h"

static const char *slot;
static int saves_left;

static void save_once(const void *context) {
    if (saves_left-- > 0) {
        assert_true(trp_world_save(trp_world((const TrpObject *)context), slot));
    }
}

/* Saves from whichever of its hooks runs next. */
TRP_CLASS(Saver, TrpActor);
struct Saver {
    TRP_EXTENDS(Saver, TrpActor);
};

static void at_start(Saver *self) {
    save_once(self);
}

static void at_overlap(Saver *self, TrpActor *other) {
    (void)other;
    save_once(self);
}

static void at_end(Saver *self, TrpEndReason reason) {
    (void)reason;
    save_once(self);
}

TRP_DEFINE(Saver, .begin_play = at_start, .begin_overlap = at_overlap, .end_play = at_end);

static void start_saving(Patched *game, const char *level) {
    patched_start(
        game, "Ball.prefab",
        "<prefab name='Ball' extends='Bomb'><component id='s' class='SphereShape'/></prefab>",
        "l.scene", "<scene/>");
    assert_true(trp_register(Saver, game->stage.registry));
    slot = scratch_path(&game->scratch, "slot.save");
    trp_scene_make_current(
        trp_scene_load(game->world, scratch_write(&game->scratch, "saving.scene", level)));
}

static TrpWorld *load_beside(const Patched *game) {
    TrpWorld *world = trp_world_load(game->stage.registry, slot, NULL);
    assert_non_null(world);
    return world;
}

static void assert_plays_on_alike(Patched *game) {
    TrpWorld *loaded = load_beside(game);
    play_frames(game->world, 3);
    play_frames(loaded, (int)(trp_world_frame(game->world) - trp_world_frame(loaded)));
    assert_int_equal(trp_world_hash(loaded), trp_world_hash(game->world));
    trp_world_destroy(loaded);
    patched_stop(game);
}

static const char saver_and_ball[] =
    "<scene><actor id='a' class='Saver'><component id='s' class='SphereShape'/></actor><actor "
    "id='b' class='Ball'/></scene>";

TEST(a_save_from_begin_play_or_an_overlap_waits_for_the_rest_of_them) {
    Patched game;
    saves_left = 1;
    start_saving(&game, saver_and_ball);
    play_frames(game.world, 1);
    assert_plays_on_alike(&game);

    start_saving(&game, saver_and_ball);
    saves_left = 1;
    play_frames(game.world, 1);
    assert_plays_on_alike(&game);
}

TEST(a_level_that_is_unloading_does_not_come_back) {
    Patched game;
    saves_left = 0;
    start_saving(&game, saver_and_ball);
    saves_left = 1;
    trp_destroy(trp_scene_current(game.world));
    play_frames(game.world, 1);
    assert_plays_on_alike(&game);
}

TEST(a_save_as_the_world_ends_holds_all_that_it_had) {
    Patched game;
    saves_left = 0;
    start_saving(&game, saver_and_ball);
    trp_possess(trp_spawn(game.world, trp_class(TrpPlayerController, game.world),
                          trp_scene_next(game.world, NULL)),
                trp_spawn(game.world, trp_class(TrpPawn, game.world), NULL));
    play_frames(game.world, 1);
    uint64_t hash = trp_world_hash(game.world);
    saves_left = 1;
    trp_world_destroy(game.world);
    game.stage.world = load_beside(&game);
    assert_int_equal(trp_world_hash(game.stage.world), hash);
    patched_stop(&game);
}

static void keep_text(void *user, const char *text, size_t length) {
    trp_buffer_append(user, text, length);
}

static TrpBuffer *wanted_text;

TRP_CLASS(Scribe, TrpActor);
struct Scribe {
    TRP_EXTENDS(Scribe, TrpActor);
};

static void scribe_begin_play(Scribe *self) {
    assert_false(trp_world_save_text(trp_world(self), wanted_text));
    assert_true(trp_world_save_to(trp_world(self), keep_text, wanted_text));
    assert_true(trp_world_save_to(trp_world(self), keep_text, wanted_text));
    assert_int_equal(wanted_text->length, 0);
}

TRP_DEFINE(Scribe, .begin_play = scribe_begin_play);

TEST(a_hook_gets_its_text_at_the_safe_point_and_not_before) {
    Stage stage;
    stage_open(&stage, NULL);
    trp_register(Scribe, stage.registry);
    wanted_text = &stage.text;
    stage_load(&stage, "<scene><actor id='a' class='Scribe'/></scene>");
    assert_reported(stage.probe, TRP_BAD_CALL);
    trp_world_flush(stage.world);
    TrpBuffer expected = {0};
    assert_true(trp_world_save_text(stage.world, &expected));
    assert_string_equal(stage.text.data, expected.data);
    trp_buffer_free(&expected);
    stage_close(&stage);
}

/* ---- Reloads ---- */

static int splits_left;

TRP_CLASS(Split, TrpComponent);
struct Split {
    TRP_EXTENDS(Split, TrpComponent);
};

static void split_end_play(Split *self, TrpEndReason reason) {
    if (splits_left-- > 0) {
        assert_int_equal(reason, TRP_END_RELOADED);
        assert_non_null(trp_clone(trp_parent(self), NULL));
    }
}

TRP_DEFINE(Split, .end_play = split_end_play);

TEST(a_hook_may_clone_what_a_reload_is_taking_out) {
    static const char *const files[][3] = {
        {"0", "<prefab name='Slime'/>", "<scene><actor id='a' class='Slime'/></scene>"},
        {"level.scene", "<scene><actor id='a' class='Actor'/></scene>",
         "<scene><actor id='a' class='Actor'><component id='s' class='Split'/><actor id='hat' "
         "class='Actor'/></actor></scene>"}};
    for (size_t i = 0; i < TRP_COUNT(files); i++) {
        Stage stage;
        stage_open(&stage, NULL);
        trp_register(Split, stage.registry);
        stage_add(&stage, "<prefab name='Slime'><component id='s' class='Split'/><actor id='hat' "
                          "class='Actor'/></prefab>");
        stage_load(&stage, files[i][2]);
        splits_left = 1;
        assert_true(trp_project_reload_sources(stage.registry,
                                               &(TrpSource){files[i][0], files[i][1], 0}, 1));
        assert_int_equal(splits_left < 1, true);
        play_frames(stage.world, 1);
        assert_true(trp_world_save_text(stage.world, &stage.text));
        TrpWorld *loaded =
            trp_world_load_source(stage.registry, (TrpSource){"", stage.text.data, 0}, NULL);
        assert_int_equal(trp_world_hash(loaded), trp_world_hash(stage.world));
        trp_world_destroy(loaded);
        assert_quiet(stage.probe);
        stage_close(&stage);
    }
}

/* ---- Loads ---- */

static void reopen(Stage *stage) {
    trp_buffer_truncate(&stage->text, 0);
    uint64_t hash = trp_world_hash(stage->world);
    assert_true(trp_world_save_text(stage->world, &stage->text));
    trp_world_destroy(stage->world);
    stage->world =
        trp_world_load_source(stage->registry, (TrpSource){"", stage->text.data, 0}, NULL);
    assert_int_equal(trp_world_hash(stage->world), hash);
    assert_quiet(stage->probe);
}

TEST(a_deferred_controller_keeps_the_pawn_that_it_has_and_not_one_that_it_only_names) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_load(&stage, "<scene><actor id='a' class='Pawn'/><actor id='b' class='Pawn'/></scene>");
    TrpPlayerControllerClass player = trp_class(TrpPlayerController, stage.world);
    trp_possess(trp_spawn_deferred(stage.world, player, NULL),
                trp_cast(TrpPawn, trp_find(stage.world, "a")));
    trp_up(TrpController, trp_spawn_deferred(stage.world, player, NULL))->pawn =
        trp_ref(TrpPawn, trp_cast(TrpPawn, trp_find(stage.world, "b")));
    reopen(&stage);
    assert_ptr_equal(trp_controller_of(trp_cast(TrpPawn, trp_find(stage.world, "a"))),
                     trp_find(stage.world, "@2"));
    assert_null(trp_controller_of(trp_cast(TrpPawn, trp_find(stage.world, "b"))));
    stage_close(&stage);
}

TEST(a_made_prefab_refers_to_the_same_object_after_loads) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_load(&stage,
               "<scene><actor id='player' class='Actor'/><actor id='model' class='Enemy'>"
               "<set name='friends'><item ref='model'/><item ref='player'/></set></actor></scene>");
    EnemyClass made = trp_prefab_from(Enemy, find_enemy(stage.world, "model"), "Made");
    trp_spawn(stage.world, made, NULL);
    for (int round = 0; round < 2; round++) {
        reopen(&stage);
        trp_spawn(stage.world, made, NULL);
        TRP_EACH_OF (made, each, stage.world) {
            assert_ptr_equal(trp_get(each, each->friends.items[0]), each);
            assert_ptr_equal(trp_get(each, each->friends.items[1]),
                             trp_find(stage.world, "player"));
        }
    }
    stage_close(&stage);
}

TEST(what_on_register_starts_is_not_started_twice_by_a_load) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_add(
        &stage,
        "<prefab name='Lamp' extends='Enemy'><graph><node id='e' type='event' name='on_register'/>"
        "<node id='t' type='set_timer' name='blink'><set name='seconds' value='1'/></node>"
        "<node id='d' type='delay'><set name='seconds' value='2'/></node>"
        "<wire from='e.then' to='t.exec'/><wire from='t.then' to='d.exec'/></graph><event "
        "name='blink'/></prefab>");
    stage_load(&stage, "<scene><actor id='a' class='Lamp'/></scene>");
    play_frames(stage.world, 30);
    reopen(&stage);
    assert_true(trp_timer_remaining(trp_find(stage.world, "a"), "blink") < 0.6);
    trp_buffer_truncate(&stage.text, 0);
    assert_true(trp_world_save_text(stage.world, &stage.text));
    assert_null(strstr(strstr(stage.text.data, "</call>"), "<call"));
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_from_begin_play_or_an_overlap_waits_for_the_rest_of_them),
        cmocka_unit_test(a_level_that_is_unloading_does_not_come_back),
        cmocka_unit_test(a_save_as_the_world_ends_holds_all_that_it_had),
        cmocka_unit_test(a_hook_gets_its_text_at_the_safe_point_and_not_before),
        cmocka_unit_test(a_hook_may_clone_what_a_reload_is_taking_out),
        cmocka_unit_test(
            a_deferred_controller_keeps_the_pawn_that_it_has_and_not_one_that_it_only_names),
        cmocka_unit_test(a_made_prefab_refers_to_the_same_object_after_loads),
        cmocka_unit_test(what_on_register_starts_is_not_started_twice_by_a_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
