/* Making packs, opening them, and layering them. */
#include "base/bytes.h"
#include "packing.h"
#include "reflect/class.h"

static void write_game(Scratch *scratch) {
    write_files(
        scratch, "troupe.xml",
        "<project start='levels/cave.scene'><channel name='Walls' bit='3'/>"
        "<init_state name='InitState.Armed' after='InitState.Spawned'/></project>",
        "game.tags",
        "<tags><tag name='Team.Red' comment='Warm'/><redirect from='Side.Red' "
        "to='Team.Red'/></tags>",
        "Alarm.interface", "<interface name='Alarm'><function name='ring'/></interface>",
        "Zombie.prefab",
        "<prefab name='Zombie' extends='Enemy'><var name='friend' type='ref:Bat'/>"
        "<set name='life' value='0.1'/><set name='wealth' value='0.1'/>"
        "<set name='title' value='1.5 2'/><set name='faction' value='Side.Red'/>"
        "<component id='shape' class='SphereShape'><set name='channels' value='Walls'/></component>"
        "</prefab>",
        "Bat.prefab",
        "<prefab name='Bat' extends='Zombie'><var name='flaps' type='int'/><var name='line' "
        "type='Line'/>"
        "<graph name='g'>"
        "<node id='b' type='event' name='begin_play'/>"
        "<node id='s' type='set' name='flaps'><set name='value' value='3'/></node>"
        "<wire from='b.then' to='s.exec'/></graph></prefab>",
        "Crow.prefab", "<prefab name='Crow' extends='Enemy'/>", "Old.prefab",
        "<prefab name='Newt' was='Eft' extends='Enemy'/>", "Mood.enum",
        "<enum name='Mood'><member name='Calm'/><member name='Angry'/></enum>", "Line.struct",
        "<struct name='Line'><var name='who' type='class:Enemy' value='Crow'/>"
        "<var name='mood' type='Mood' value='Angry'/></struct>",
        "levels/cave.scene",
        "<scene><actor id='c' class='Crow' name='Caw'><set name='position' value='1.5 2 -0.25'/>"
        "<set name='wealth' value='0.1'/><set name='title' value='0.5'/>"
        "<set name='level' value='3.0'/><set name='target' ref='z'/>"
        "<set name='friends'><item ref='b'/><item ref='c'/></set></actor>"
        "<actor id='z' class='Zombie'><override target='shape'><set name='radius' value='2.5'/>"
        "</override></actor><actor id='b' class='Bat'><remove target='shape'/></actor></scene>");
}

static TrpBuffer pack_game(void) {
    Scratch scratch = scratch_create();
    write_game(&scratch);
    TrpBuffer pack = pack_folder(scratch.folder, NULL);
    scratch_remove(&scratch);
    return pack;
}

static TrpBuffer describe_game(Stage *stage) {
    TrpBuffer text = describe_tree(trp_scene_open(stage->world, trp_start_scene(stage->registry)));
    TRP_EACH (Enemy, enemy, stage->world) {
        trp_buffer_format(&text, " %s", trp_class_name(trp_class_of(TrpObject, enemy).cls));
    }
    for (const TrpClass *cls = NULL; (cls = trp_class_next(stage->registry, NULL, cls));) {
        trp_buffer_format(&text, " %s", trp_class_name(cls));
    }
    assert_quiet(stage->probe);
    return text;
}

TEST(a_pack_gives_what_the_files_do_and_saves_cross_over) {
    Scratch scratch = scratch_create();
    write_game(&scratch);
    TrpBuffer pack = pack_folder(scratch.folder, NULL), again = pack_game();
    assert_int_equal(again.length, pack.length); /* though it was made in another folder */
    assert_memory_equal(again.data, pack.data, pack.length);

    Stage stages[2];
    TrpBuffer described[2], saves[2] = {0};
    for (int i = 0; i < 2; i++) {
        stage_open(&stages[i], NULL);
        assert_true(
            i ? trp_project_open(stages[i].registry, scratch.folder, NULL)
              : trp_pack_open(stages[i].registry,
                              scratch_write_bytes(&scratch, "a.pack", pack.data, pack.length)));
        described[i] = describe_game(&stages[i]);
        find_enemy(stages[i].world, "z")->life = 4;
        assert_true(trp_world_save_text(stages[i].world, &saves[i]));
    }
    assert_string_equal(described[0].data, described[1].data);
    assert_string_equal(saves[0].data, saves[1].data);
    assert_true(trp_world_hash(stages[0].world) == trp_world_hash(stages[1].world));
    assert_string_equal(trp_tag_comment(trp_registry_tags(stages[0].registry),
                                        trp_tag(stages[0].world, "Side.Red")),
                        "Warm");
    for (int i = 0; i < 2; i++) {
        TrpWorld *loaded = trp_world_load_source(
            stages[i].registry, (TrpSource){"a.save", saves[!i].data, saves[!i].length}, NULL);
        assert_true(loaded && trp_world_hash(loaded) == trp_world_hash(stages[i].world));
        trp_world_destroy(loaded);
    }
    for (int i = 0; i < 2; i++) {
        trp_buffer_free(&described[i]);
        trp_buffer_free(&saves[i]);
        stage_close(&stages[i]);
    }
    trp_buffer_free(&pack);
    trp_buffer_free(&again);
    scratch_remove(&scratch);
}

TEST(what_a_check_calls_an_error_makes_no_pack) {
    static const char *const faults[][2] = {
        {"Bad.prefab", "<prefab name='Bad'><set name='scale' value='x'/></prefab>"},
        {"bad.scene", "<scene><actor id='a' class='Actor'/><actor id='a' class='Actor'/></scene>"},
        {"bad.scene", "<scene><actor class='Actor'/></scene>"},
        {"bad.tags", "<tags><tag/></tags>"},
        {"bad.scene", "<scene>"}};
    TrpBuffer base = pack_game();
    for (size_t i = 0; i < 2 * TRP_COUNT(faults); i++) {
        Scratch scratch = scratch_create();
        scratch_write(&scratch, faults[i / 2][0], faults[i / 2][1]);
        Stage stage;
        stage_open(&stage, NULL);
        TrpBuffer pack = {0};
        assert_true(i % 2 || open_bytes(&stage, &base));
        assert_false(trp_project_pack(stage.registry, scratch.folder, NULL, &pack));
        assert_int_equal(pack.length, 0);
        assert_int_equal(stage.probe->errors, 1);
        assert_contains(stage.probe->recorded[0].file, faults[i / 2][0]);
        trp_buffer_free(&pack);
        stage_close(&stage);
        scratch_remove(&scratch);
    }
    trp_buffer_free(&base);
}

static void expect_refusal(Stage *stage, const TrpBuffer *pack, TrpCode code, const char *cause) {
    probe_clear(stage->probe);
    assert_false(open_bytes(stage, pack));
    assert_contains(assert_reported(stage->probe, code)->message, cause);
    assert_null(trp_class_find(stage->registry, "Crow"));
    assert_null(trp_scene_path_at(stage->registry, 0));
    assert_null(trp_start_scene(stage->registry));
    assert_int_equal(trp_tag_find(trp_registry_tags(stage->registry), "Side.Red").id, 0);
}

TEST(a_cut_damaged_or_newer_pack_is_refused_and_changes_nothing) {
    enum { VERSION = 8, SIZE = 12 };
    TrpBuffer pack = pack_game();
    Stage stage;
    stage_open(&stage, NULL);
    for (size_t at = 0; at < pack.length; at++) {
        expect_refusal(&stage, &(TrpBuffer){pack.data, .length = at}, TRP_BAD_DOCUMENT, "cut off");
        pack.data[at] ^= 0x10;
        bool is_version = at >= VERSION && at < SIZE;
        expect_refusal(&stage, &pack, is_version ? TRP_NEWER_VERSION : TRP_BAD_DOCUMENT,
                       at < 4          ? "not a pack"
                       : is_version    ? "newer"
                       : at < SIZE + 4 ? "this pack is"
                                       : "damaged");
        pack.data[at] ^= 0x10;
    }
    trp_buffer_append(&pack, "\n", 1);
    expect_refusal(&stage, &pack, TRP_BAD_DOCUMENT, "longer");
    trp_buffer_truncate(&pack, pack.length - 1);

    assert_true(stage_add(&stage, "<prefab name='Zombie'/>"));
    expect_refusal(&stage, &pack, TRP_DUPLICATE_NAME, "Zombie");
    stage_close(&stage);
    trp_buffer_free(&pack);
}

TEST(a_class_that_is_not_yet_declared_behaves_as_if_it_were) {
    TrpBuffer pack = pack_game();
    Stage stage;
    stage_open(&stage, NULL);
    assert_true(open_bytes(&stage, &pack));
    const TrpClass *saved_as;
    assert_true(trp_lineage_next(stage.registry, &(const char *){"Bat Zombie Enemy"}, &saved_as));
    assert_non_null(saved_as);
    assert_string_equal(trp_class_name(saved_as), "Bat");
    stage_close(&stage);
    stage_open(&stage, NULL);
    assert_true(open_bytes(&stage, &pack));
    assert_false(stage_add(&stage, "<prefab name='Crow'/>"));
    assert_reported(stage.probe, TRP_DUPLICATE_NAME);
    /* Declaring this one declares its base, and then takes both back. */
    assert_false(stage_add(&stage, "<prefab name='Ghoul' extends='Bat'><var name='flaps' "
                                   "type='int'/></prefab>"));
    assert_true(stage_add(&stage, "<prefab name='Ghoul' extends='Bat'/>"));
    assert_non_null(trp_spawn(trp_world(trp_scene_create(stage.world, "")),
                              trp_class_named(Enemy, stage.world, "Ghoul"), NULL));
    assert_string_equal(trp_class_name(trp_class_find(stage.registry, "Eft")), "Newt");
    probe_clear(stage.probe);
    assert_null(trp_class_named(Enemy, stage.world, "Cow").cls);
    assert_contains(assert_reported(stage.probe, TRP_UNKNOWN_CLASS)->message, "'Crow'");
    stage_close(&stage);
    trp_buffer_free(&pack);
}

static TrpBuffer pack_patch(const TrpBuffer *base) {
    return pack_files(
        base, "moved/Crow.prefab",
        "<prefab name='Crow' extends='Enemy'><var name='wings' type='int' value='2'/>"
        "<set name='life' value='9'/></prefab>",
        "Old.prefab", "<prefab name='Newt' was='Eft' extends='Enemy'/>", "more.tags",
        "<tags><tag name='Team.Green'/></tags>", "den.scene",
        "<scene was='levels/cave.scene'><actor id='c' class='Crow'/><actor id='z' class='Zombie'>"
        "<set name='faction' value='Team.Green'/></actor></scene>");
}

static void expect_patched(Stage *stage) {
    assert_true(find_enemy(stage->world, "c")->life == 9);
    assert_int_equal(find_enemy(stage->world, "z")->faction.id,
                     trp_tag(stage->world, "Team.Green").id);
    assert_null(trp_find(stage->world, "b"));
    assert_string_equal(trp_scene_path(trp_scene_current(stage->world)), "den.scene");
    assert_string_equal(trp_scene_path_at(stage->registry, 0), "den.scene");
    assert_null(trp_scene_path_at(stage->registry, 1));
    assert_int_equal(stage->probe->errors, 0);
}

TEST(a_later_pack_adds_to_an_earlier_one_and_replaces_its_files) {
    TrpBuffer base = pack_game(), patch = pack_patch(&base);
    for (size_t at = 0; at < patch.length; at++) {
        assert_true(strncmp(patch.data + at, "Newt", 4) != 0); /* the base has it already */
    }
    Stage stage;
    stage_open(&stage, NULL);
    const TrpPack both[] = {{"base", base.data, base.length, true},
                            {"patch", patch.data, patch.length, true}};
    assert_true(trp_packs_open(stage.registry, both, 2));
    assert_non_null(trp_scene_open(stage.world, trp_start_scene(stage.registry)));
    expect_patched(&stage);
    stage_close(&stage);
    trp_buffer_free(&base);
    trp_buffer_free(&patch);
}

TEST(a_running_world_follows_a_later_pack_or_else_nothing_changes) {
    TrpBuffer base = pack_game(), patch = pack_patch(&base);
    TrpBuffer bad =
        pack_files(NULL, "troupe.xml", "<project><channel name='Fog' bit='9'/></project>", "x.tags",
                   "<tags><tag name='Mod.Bad'/></tags>", "Zombie.prefab",
                   "<prefab name='Zombie'><var name='flaps' type='int'/></prefab>",
                   "levels/cave.scene", "<scene/>");
    Stage stage;
    stage_open(&stage, NULL);
    assert_true(open_bytes(&stage, &base));
    assert_non_null(trp_scene_open(stage.world, trp_start_scene(stage.registry)));
    EnemyRef zombie = trp_ref(Enemy, find_enemy(stage.world, "z"));
    trp_get(stage.world, zombie)->experience = 7;
    uint64_t hash = trp_world_hash(stage.world);

    assert_false(open_bytes(&stage, &bad));
    assert_reported(stage.probe, TRP_DUPLICATE_NAME);
    assert_true(trp_world_hash(stage.world) == hash);
    assert_int_equal(trp_tag_find(trp_registry_tags(stage.registry), "Mod.Bad").id, 0);

    probe_clear(stage.probe);
    assert_true(open_bytes(&stage, &patch));
    expect_patched(&stage);
    assert_int_equal(trp_get(stage.world, zombie)->experience, 7);

    /* Files may add to packs too, and a reload of those bakes the packs' scenes again. */
    assert_true(stage_add(&stage, "<prefab name='Rook' extends='Crow'/>"));
    TrpSource changed = {"0", "<prefab name='Rook' extends='Bat'/>", 0};
    assert_true(trp_project_reload_sources(stage.registry, &changed, 1));
    expect_patched(&stage);
    stage_close(&stage);
    trp_buffer_free(&base);
    trp_buffer_free(&patch);
    trp_buffer_free(&bad);
}

/* What is forged to pass the checksum may be refused at any point, or may well be valid. */
TEST(a_forged_pack_does_no_harm) {
    enum { CHECKSUM = 16, BODY = 24 };
    TrpBuffer pack = pack_game();
    size_t refused = 0;
    for (uint64_t round = 0, seed = 7; round < 150; round++) {
        size_t at = BODY + random_below(&seed, (uint32_t)(pack.length - BODY));
        char former = pack.data[at];
        pack.data[at] = (char)random_next(&seed);
        uint64_t checksum = trp_checksum(pack.data + BODY, pack.length - BODY);
        memcpy(pack.data + CHECKSUM, &checksum, sizeof checksum);
        Stage stage;
        stage_open(&stage, NULL);
        if (!open_bytes(&stage, &pack) || !trp_packs_check(stage.registry)) {
            assert_true(stage.probe->errors > 0);
            refused++;
        }
        stage_close(&stage);
        pack.data[at] = former;
    }
    assert_true(refused > 50);
    trp_buffer_free(&pack);
}

static TrpBuffer small_pack;

static bool open_and_load(Probe *probe) {
    Stage stage;
    size_t fail_at = probe->fail_at;
    probe->fail_at = 0; /* other tests cover the making of a registry */
    bool done = stage_open(&stage, probe) && trp_register_built_ins(stage.registry);
    probe->allocations = 0;
    probe->fail_at = fail_at;
    done =
        done && open_bytes(&stage, &small_pack) && trp_scene_open(stage.world, "levels/cave.scene");
    assert_true(!done || find_enemy(stage.world, "b")->life == 0.1f);
    stage_close(&stage);
    return done;
}

TEST(a_pack_opens_and_loads_whichever_allocation_fails) {
    small_pack = pack_game();
    fail_each_allocation(open_and_load);
    trp_buffer_free(&small_pack);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_field_of_a_definition_has_a_row),
        cmocka_unit_test(every_row_is_copied_and_packed),
        cmocka_unit_test(a_pack_gives_what_the_files_do_and_saves_cross_over),
        cmocka_unit_test(what_a_check_calls_an_error_makes_no_pack),
        cmocka_unit_test(a_cut_damaged_or_newer_pack_is_refused_and_changes_nothing),
        cmocka_unit_test(a_class_that_is_not_yet_declared_behaves_as_if_it_were),
        cmocka_unit_test(a_later_pack_adds_to_an_earlier_one_and_replaces_its_files),
        cmocka_unit_test(a_running_world_follows_a_later_pack_or_else_nothing_changes),
        cmocka_unit_test(a_former_path_or_id_that_is_in_use_draws_a_warning),
        cmocka_unit_test(a_patch_inherits_the_former_paths_of_what_it_replaces),
        cmocka_unit_test(a_forged_pack_does_no_harm),
        cmocka_unit_test(a_pack_opens_and_loads_whichever_allocation_fails),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures + run_stream_tests();
}
