/* Live reload: the running world follows its files. */
#include "project/stage.h"
#include "support/platform.h"

#include <stdio.h>

#define reload(stage, ...) \
    trp_project_reload_sources((stage)->registry, (TrpSource[]){__VA_ARGS__}, \
                               sizeof((TrpSource[]){__VA_ARGS__}) / sizeof(TrpSource))
#define FILE_0(text) \
    { "0", text, 0 }

static const char *children_of(Stage *stage, const void *actor) {
    trp_buffer_truncate(&stage->text, 0);
    TRP_EACH_CHILD (TrpActor, child, actor ? (const TrpActor *)actor : NULL) {
        trp_buffer_format(&stage->text, "%s ", trp_name(child));
    }
    return trp_buffer_text(&stage->text);
}

static const char goblin[] =
    "<prefab name='Goblin' extends='Enemy'><set name='life' value='40'/><set name='level' "
    "value='1'/>"
    "<set name='target' ref='hat'/><actor id='hat' name='Hat' class='Actor'/>"
    "<actor id='hand' name='Hand' class='Actor'><actor id='club' name='Club' "
    "class='Door'/></actor></prefab>";
static const char new_goblin[] =
    "<prefab name='Goblin' extends='Enemy'><set name='life' value='60'/><set name='level' "
    "value='2'/>"
    "<set name='target' ref='pet'/><actor id='pet' name='Pet' class='Enemy'><set name='target' "
    "ref='.'/></actor>"
    "<actor id='hand' name='Paw' class='Actor'><set name='position' value='0 2 0'/></actor>"
    "<actor id='club' name='Club' class='Door'/></prefab>";

static int count_orcs(TrpWorld *world) {
    int count = 0;
    TRP_EACH_OF (trp_class_named(Enemy, world, "Orc"), orc, world) {
        count++;
    }
    return count;
}

/* The classes between them are there to be skipped. */
TEST(a_loop_follows_scattered_subclasses_through_spawns_rollbacks_and_reloads) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_add(&stage, "<prefab name='Late' extends='Enemy'/>", "<prefab name='A'/>",
              "<prefab name='B'/>", "<prefab name='Orc' extends='Enemy'/>", "<prefab name='C'/>",
              "<prefab name='D'/>", "<prefab name='Imp' extends='Orc'/>");
    TrpScene *scene = stage_load(
        &stage, "<scene><actor id='a' class='Late'/><actor id='b' class='Imp'/></scene>");
    assert_int_equal(count_orcs(stage.world), 1);
    TrpSnapshot *snapshot = trp_snapshot_create(stage.world);
    trp_spawn(scene, trp_class_named(Enemy, scene, "Orc"), NULL);
    assert_int_equal(count_orcs(stage.world), 2);
    assert_true(trp_snapshot_restore(snapshot));
    assert_int_equal(count_orcs(stage.world), 1);
    trp_snapshot_destroy(snapshot);
    assert_true(reload(&stage, FILE_0("<prefab name='Late' extends='Orc'/>")));
    assert_int_equal(count_orcs(stage.world), 2);
    stage_close(&stage);
}

TEST(a_name_that_was_found_before_follows_its_buffer_and_a_reload) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_add(&stage, "<prefab name='Box'><var name='a' type='float'/><var name='b' type='float'/>"
                      "</prefab>");
    TrpScene *scene = stage_load(&stage, "<scene><actor id='box' class='Box'/></scene>");
    char name[] = "a";
    for (int i = 0; i < 4; i++) {
        name[0] = i % 2 ? 'b' : 'a';
        assert_true(trp_set(trp_find(scene, "box"), name, float, (float)i));
        assert_true(trp_read(float, trp_find(scene, "box"), name) == (float)i);
    }
    assert_true(trp_read(float, trp_find(scene, "box"), "a") == 2);
    assert_true(reload(&stage, FILE_0("<prefab name='Box'><var name='b' type='float' max='5'/>"
                                      "</prefab>")));
    assert_true(trp_set(trp_find(scene, "box"), name, float, 9));
    assert_true(trp_read(float, trp_find(scene, "box"), name) == 5);
    assert_true(reload(&stage, FILE_0("<prefab name='Box'/>")));
    assert_false(trp_set(trp_find(scene, "box"), name, float, 1));
    stage_close(&stage);
}

TEST(a_reload_updates_all_that_play_has_not_changed) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_add(&stage, goblin, "<prefab name='Chief' extends='Goblin'/>");
    TrpScene *scene = stage_load(
        &stage, "<scene><actor id='cave' class='Enemy'/><actor id='boss' class='Chief'/></scene>");
    Enemy *cave = find_enemy(scene, "cave");
    Enemy *wounded = trp_spawn(scene, trp_class_named(Enemy, scene, "Goblin"), cave);
    wounded->life = 7;
    TrpSkinRef skin = trp_ref(TrpSkin, trp_spawn(scene, trp_class(TrpSkin, scene), wounded));
    trp_set_name(trp_spawn(scene, trp_class(TrpActor, scene), find_actor(wounded, "hat")),
                 "Feather");
    cave->target = trp_ref(TrpActor, find_actor(wounded, "hand"));
    assert_true(trp_world_position(trp_get(scene, cave->target)).y == 0);
    EnemyRef ref = trp_ref(Enemy, wounded),
             copy = trp_ref(Enemy, trp_clone(find_enemy(scene, "boss"), NULL));
    TrpSnapshot *snapshot = trp_snapshot_create(stage.world);

    assert_true(reload(&stage, FILE_0(new_goblin)));
    assert_quiet(stage.probe);
    assert_ptr_equal(trp_get(scene, ref), wounded);
    assert_ptr_equal(trp_parent(wounded), cave);
    assert_true(wounded->life == 7 && wounded->level == 2);
    assert_ptr_equal(trp_parent(trp_get(scene, skin)), wounded);
    assert_string_equal(children_of(&stage, wounded), "Pet Paw Club Feather ");
    assert_true(trp_world_position(trp_get(scene, cave->target)).y == 2);
    assert_ptr_equal(trp_get(scene, wounded->target), trp_find(wounded, "pet"));
    assert_true(find_enemy(wounded, "pet")->target_life_at_start == 7);
    assert_true(trp_is_active(trp_find(wounded, "pet")));
    assert_true(find_enemy(scene, "boss")->life == 60 && trp_get(scene, copy)->life == 60);
    assert_string_equal(children_of(&stage, trp_get(scene, copy)), "Pet Paw Club ");

    uint64_t hash = trp_world_hash(stage.world);
    assert_true(reload(&stage, FILE_0(new_goblin)));
    const char *const broken[] = {"<prefab name='Goblin' ext",
                                  "<prefab name='Goblin' extends='Chief'/>",
                                  "<prefab name='Goblin' extends='Door'/>",
                                  ("<prefab name='Goblin' extends='Enemy'><var name='x' "
                                   "type='int'/><set name='life' value='x'/></prefab>")};
    for (size_t i = 0; i < TRP_COUNT(broken); i++) {
        probe_clear(stage.probe);
        assert_false(reload(&stage, FILE_0(broken[i])));
        assert_true(stage.probe->errors > 0);
        assert_int_equal(trp_world_hash(stage.world), hash);
    }
    assert_true(trp_spawn(scene, trp_class_named(Enemy, scene, "Chief"), NULL)->life == 60);
    assert_false(trp_snapshot_restore(snapshot));
    trp_snapshot_destroy(snapshot);
    stage_close(&stage);
}

TEST(variables_come_go_move_and_change_their_types) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_add(
        &stage,
        "<prefab name='Chest'><var name='gone' type='string[]'><item value='a'/></var><var "
        "name='gold' type='int' value='1'/>"
        "<var name='hp' type='float' value='5'/><var name='label' type='string' "
        "value='x'/></prefab>",
        "<prefab name='Safe' extends='Chest'><var name='code' type='int' value='9'/></prefab>");
    TrpScene *scene = trp_scene_create(stage.world, NULL);
    TrpActorClass safe = trp_class_named(TrpActor, scene, "Safe");
    const TrpProperty *code = trp_class_property(safe.cls, "code"),
                      *gone = trp_class_property(safe.cls, "gone");
    /* This wears out the first slot, which then lies under a second page number. */
    for (int i = 0; i <= UINT16_MAX; i++) {
        trp_destroy(trp_spawn(scene, safe, NULL));
        trp_world_flush(stage.world);
    }
    TrpActorRef refs[600];
    trp_spawn_many(scene, safe, NULL, TRP_COUNT(refs), refs);
    TrpActor *used = trp_get(scene, refs[599]);
    trp_set(used, "gold", int, 30);
    trp_set(used, "hp", float, 2);
    trp_set(used, "code", int, 1234);
    trp_set(used, "label", TrpString, TRP_STRING("mine"));

    assert_true(reload(&stage, FILE_0("<prefab name='Box' was='Chest'><var name='turn' "
                                      "type='quat'/><var name='label' type='string' value='y'/>"
                                      "<var name='life' was='hp' type='float' value='6'/><var "
                                      "name='gold' type='double' value='1.5'/>"
                                      "<var name='loot' type='int[]'><item value='3'/></var><var "
                                      "name='size' type='vec4'/></prefab>")));
    assert_quiet(stage.probe);
    used = trp_get(scene, refs[599]);
    const TrpActor *unused = trp_get(scene, refs[0]);
    assert_true(trp_read(double, used, "gold") == 30 && trp_read(double, unused, "gold") == 1.5);
    assert_true(trp_read(float, used, "life") == 2 && trp_read(float, unused, "life") == 6);
    assert_string_equal(trp_read(TrpString, used, "label").text, "mine");
    assert_string_equal(trp_read(TrpString, unused, "label").text, "y");
    assert_true(trp_read(TrpQuat, used, "turn").w == 1);
    assert_int_equal(*(int *)trp_property_at(used, code), 1234);
    assert_null(trp_property_at(used, gone));
    assert_string_equal(trp_class_name(trp_class_parent(safe.cls)), "Box");
    assert_int_equal(trp_read(int, trp_clone(used, NULL), "code"), 1234);
    stage_close(&stage);
}

TEST(a_changed_class_replaces_its_object_and_keeps_what_play_did) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_add(&stage, goblin,
              "<prefab name='Chief' extends='Goblin'><set name='level' value='9'/></prefab>");
    TrpScene *scene = stage_load(
        &stage, "<scene><actor id='a' class='Goblin'/><actor id='b' class='Enemy'/></scene>");
    find_enemy(scene, "a")->life = 3;
    find_enemy(scene, "b")->target = trp_ref(TrpActor, find_actor(scene, "a"));
    trp_destroy(trp_find(scene, "a/hat"));
    TrpObject *hand = trp_find(scene, "a/hand");
    assert_true(reload(
        &stage, {"level.scene",
                 "<scene><actor id='a' class='Chief'/><actor id='b' class='Enemy'/></scene>", 0}));
    Enemy *chief = find_enemy(scene, "a");
    assert_true(chief->level == 9 && chief->life == 3);
    assert_ptr_equal(trp_get(scene, find_enemy(scene, "b")->target), chief);
    assert_ptr_equal(trp_parent(hand), chief);
    assert_string_equal(children_of(&stage, chief), "Hand ");
    stage_close(&stage);
}

TEST(what_no_longer_fits_its_type_is_cleared) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_add(&stage, "<prefab name='Wolf' extends='Beast'/>",
              "<prefab name='Beast'><var name='fur' type='int'/></prefab>",
              "<prefab name='Keeper'><var name='pet' type='ref:Beast'/><var name='kind' "
              "type='class:Beast'/></prefab>");
    TrpScene *scene = stage_load(
        &stage, "<scene><actor id='w' class='Wolf'/><actor id='k' class='Keeper'/></scene>");
    TrpObject *keeper = trp_find(scene, "k");
    trp_set(keeper, "pet", TrpObjectRef, trp_ref(TrpObject, trp_find(scene, "w")));
    trp_set(keeper, "kind", TrpObjectClass, trp_class_named(TrpObject, scene, "Wolf"));
    assert_true(reload(&stage, FILE_0("<prefab name='Wolf'/>")));
    assert_int_equal(trp_read(TrpObjectRef, keeper, "pet").handle, 0);
    assert_null(trp_read(TrpObjectClass, keeper, "kind").cls);
    stage_close(&stage);
}

/* Some of the files have one name in different folders, and every third is renamed with `was`. */
TEST(thousands_of_files_are_reloaded_at_once) {
    enum { FILES = 3000, NAMES = 1000 };
    static char paths[FILES][32], texts[FILES][128];
    static TrpSource sources[FILES];
    static EnemyRef enemies[FILES];
    Stage stage;
    stage_open(&stage, NULL);
    for (int i = 0; i < FILES; i++) {
        snprintf(paths[i], sizeof *paths, "pack%d/%d.prefab", i / NAMES, i % NAMES);
        snprintf(texts[i], sizeof *texts, "<prefab name='Old%d' extends='Enemy'/>", i);
        sources[i] = (TrpSource){paths[i], texts[i], 0};
    }
    assert_true(trp_project_add(stage.registry, sources, FILES));
    TrpScene *scene = trp_scene_create(stage.world, NULL);
    for (int i = 0; i < FILES; i++) {
        char name[16];
        snprintf(name, sizeof name, "Old%d", i);
        enemies[i] = trp_ref(Enemy, trp_spawn(scene, trp_class_named(Enemy, scene, name), NULL));
        snprintf(texts[i], sizeof *texts,
                 "<prefab name='%s%d' was='%s' extends='Enemy'><set name='life' value='%d'/>"
                 "</prefab>",
                 i % 3 ? "Old" : "New", i, i % 3 ? "" : name, i);
        sources[FILES - 1 - i] = (TrpSource){paths[i], texts[i], 0};
    }
    assert_true(trp_project_reload_sources(stage.registry, sources, FILES));
    for (int i = 0; i < FILES; i++) {
        assert_int_equal(trp_get(stage.world, enemies[i])->life, i);
    }
    stage_close(&stage);
}

TEST(files_on_disk_come_go_and_move) {
    Scratch scratch = scratch_create();
    scratch_write(&scratch, "troupe.xml", "<project/>");
    const char *bat = scratch_write(&scratch, "Bat.prefab", "<prefab name='Bat'/>");
    const char *owl = scratch_write(&scratch, "Owl.prefab", "<prefab name='Owl'/>");
    const char *level =
        scratch_write(&scratch, "main.scene",
                      "<scene><actor id='b' class='Bat'/><actor id='o' class='Owl'/></scene>");
    Stage stage;
    stage_open(&stage, NULL);
    trp_project_open(stage.registry, scratch.folder, NULL);
    TrpWorld *other = trp_world_create(stage.registry, NULL);
    assert_true(trp_scene_load(stage.world, level) && trp_scene_load(other, level));

    assert_true(platform_remove(bat));
    assert_true(platform_remove(owl));
    scratch_write(&scratch, "more/Flier.prefab",
                  "<prefab name='Flier'><var name='height' type='int' value='4'/></prefab>");
    scratch_write(
        &scratch, "more/Bat.prefab",
        "<prefab name='Bat' extends='Flier'><set name='tags'><item value='Night'/></set></prefab>");
    scratch_write(&scratch, "more/game.tags", "<tags><tag name='Night'/></tags>");
    assert_true(trp_project_reload(stage.registry, NULL, 0));
    assert_contains(assert_reported(stage.probe, TRP_UNKNOWN_CLASS)->message, "Owl");
    int fliers = 0;
    TRP_EACH_OF (trp_class_named(TrpActor, other, "Flier"), flier, other) {
        fliers +=
            trp_read(int, flier, "height") == 4 && trp_has_tag(flier, trp_tag(other, "Night"));
    }
    assert_int_equal(fliers, 1);

    scratch_write(&scratch, "Owl.prefab", "<prefab name='Owl' extends='Flier'/>");
    scratch_write(&scratch, "main.scene", "<scene><actor id='o' class='Owl'/></scene>");
    probe_clear(stage.probe);
    assert_true(trp_project_reload(stage.registry, &level, 1));
    assert_quiet(stage.probe);
    assert_null(trp_find(stage.world, "b"));
    assert_int_equal(trp_read(int, trp_find(other, "o"), "height"), 4);
    trp_world_destroy(other);
    stage_close(&stage);
    scratch_remove(&scratch);
}

/* A prefab of a few nodes, from a small stock of ids, classes and values. */
static void random_prefab(TrpBuffer *text, const char *name, const char *nested, uint64_t *seed) {
    const char *const classes[] = {"Actor", "Enemy", "Enemy", "Door", nested};
    uint32_t depth = 0, first = random_below(seed, 6);
    trp_buffer_truncate(text, 0);
    trp_buffer_format(text, "<prefab name='%s' extends='Enemy'><set name='target' ref='n%u'/>",
                      name, first);
    for (uint32_t i = random_below(seed, 4); i < 4; i++) {
        trp_buffer_format(text, "<var name='v%u' type='%s'/>", i,
                          random_below(seed, 2) ? "int" : "string[]");
    }
    for (uint32_t i = 0, count = 1 + random_below(seed, 6); i < count; i++) {
        const char *cls = classes[random_below(seed, TRP_COUNT(classes))];
        trp_buffer_format(text,
                          "<actor id='n%u' name='%u' class='%s'><set name='scale' value='%u 1 1'/>",
                          (first + i) % 6, random_below(seed, 2), cls, random_below(seed, 2));
        if (strcmp(cls, "Enemy") == 0 && random_below(seed, 2)) {
            trp_buffer_format(
                text,
                "<set name='friends'><item ref='n%u'/></set><component id='c%u' class='Skin'/>",
                first, i % 2 * 6 + i / 2 % 6);
        }
        for (depth++; depth && (i + 1 == count || random_below(seed, 2)); depth--) {
            trp_buffer_append_text(text, "</actor>");
        }
    }
    trp_buffer_append_text(text, "</prefab>");
}

static const char level[] = "<scene><actor id='a' class='Outer'/><actor id='b' "
                            "class='Inner'><actor id='c' class='Outer'/></actor></scene>";

static TrpScene *start_playing(Stage *stage, const char *inner, const char *outer) {
    TrpScene *scene = stage_add(stage, inner, outer) ? stage_load(stage, level) : NULL;
    return scene && trp_spawn(scene, trp_class_named(TrpActor, scene, "Outer"), NULL) &&
                   trp_clone(find_actor(scene, "b"), NULL)
               ? scene
               : NULL;
}

TEST(an_untouched_world_reloads_to_what_a_fresh_load_gives) {
    TrpBuffer inner = {0}, outer = {0};
    uint64_t seed = 3;
    for (int run = 0; run < 60; run++) {
        Stage stage;
        stage_open(&stage, NULL);
        random_prefab(&inner, "Inner", "Door", &seed);
        random_prefab(&outer, "Outer", "Inner", &seed);
        TrpScene *scene = start_playing(&stage, inner.data, outer.data);
        for (int round = 0; round < 5; round++) {
            random_prefab(round % 2 ? &inner : &outer, round % 2 ? "Inner" : "Outer",
                          round % 2 ? "Door" : "Inner", &seed);
            assert_true(reload(&stage, FILE_0(inner.data), {"1", outer.data, 0}));
            Stage fresh;
            stage_open(&fresh, NULL);
            TrpBuffer expected = describe_tree(start_playing(&fresh, inner.data, outer.data)),
                      found = describe_tree(scene);
            assert_string_equal(found.data, expected.data);
            assert_int_equal(trp_world_hash(stage.world), trp_world_hash(fresh.world));
            assert_int_equal(trp_world_object_count(stage.world),
                             trp_world_object_count(fresh.world));
            trp_buffer_free(&expected);
            trp_buffer_free(&found);
            stage_close(&fresh);
        }
        assert_quiet(stage.probe);
        stage_close(&stage);
    }
    trp_buffer_free(&inner);
    trp_buffer_free(&outer);
}

/* Play moves and destroys things, so file and play pull the tree in different ways. */
TEST(a_played_world_stays_sound_through_random_reloads) {
    TrpBuffer inner = {0}, outer = {0};
    uint64_t seed = 5;
    for (int run = 0; run < 100; run++) {
        Stage stage;
        stage_open(&stage, NULL);
        random_prefab(&inner, "Inner", "Door", &seed);
        random_prefab(&outer, "Outer", "Inner", &seed);
        TrpScene *scene = start_playing(&stage, inner.data, outer.data);
        TrpActorRef player = trp_ref(TrpActor, trp_spawn(scene, trp_class(TrpActor, scene), NULL));
        for (int round = 0; round < 6; round++) {
            TrpActor *previous = NULL;
            TRP_EACH (TrpActor, actor, scene) {
                uint32_t choice = random_below(&seed, 12);
                if (choice < 3) {
                    trp_attach(choice ? actor : trp_get(scene, player), choice ? previous : actor);
                } else if (choice == 3 && trp_world_object_count(stage.world) < 150) {
                    trp_clone(actor, NULL);
                } else if (choice == 4 && !random_below(&seed, 4)) {
                    trp_destroy(actor);
                }
                previous = random_below(&seed, 3) && previous ? previous : actor;
            }
            bool had_player = trp_get(scene, player) != NULL;
            random_prefab(round % 2 ? &inner : &outer, round % 2 ? "Inner" : "Outer",
                          round % 2 ? "Door" : "Inner", &seed);
            assert_true(reload(&stage, FILE_0(inner.data), {"1", outer.data, 0}));
            assert_int_equal(trp_get(scene, player) != NULL, had_player);
            size_t reached = 0;
            TRP_EACH_IN_TREE (object, scene) {
                reached++;
            }
            assert_int_equal(reached, trp_world_object_count(stage.world));
            trp_buffer_truncate(&stage.text, 0);
            assert_true(trp_world_save_text(stage.world, &stage.text));
            TrpWorld *loaded =
                trp_world_load_source(stage.registry, (TrpSource){"", stage.text.data, 0}, NULL);
            assert_int_equal(trp_world_hash(loaded), trp_world_hash(stage.world));
            trp_world_destroy(loaded);
        }
        stage_close(&stage);
    }
    trp_buffer_free(&inner);
    trp_buffer_free(&outer);
}

static void write_busy_prefab(char *text, size_t size, int number, int edit) {
    snprintf(text, size,
             "<prefab name='P%d' extends='Enemy'><var name='loot' type='int[]'><item "
             "value='%d'/></var>%s"
             "<dispatcher name='done'><parameter name='by' type='ref:Actor'/></dispatcher>"
             "<function name='f'><parameter name='n' type='%s'/></function>"
             "<feature name='F'><gate state='InitState.DataAvailable' property='title'/></feature>"
             "<graph><node id='e' type='event' name='begin_play'/><node id='o' type='do_once'/>"
             "<node id='d' type='delay'><set name='seconds' value='9'/></node>"
             "<wire from='e.then' to='o.exec'/><wire from='o.then' to='d.exec'/></graph></prefab>",
             number, edit, edit % 2 ? "<var name='odd' type='string'/>" : "",
             edit % 3 ? "int" : "float");
}

TEST(memory_levels_off_however_often_a_project_is_reloaded) {
    enum { PREFABS = 20, WARM = 24, RELOADS = 96 };
    static char texts[PREFABS][1024], paths[PREFABS][16];
    Stage stage;
    stage_open(&stage, NULL);
    TrpScene *scene = stage_load(&stage, "<scene/>");
    for (int i = 0; i < PREFABS; i++) {
        snprintf(paths[i], sizeof *paths, "P%d", i);
        write_busy_prefab(texts[i], sizeof *texts, i, 0);
        assert_true(trp_project_add(stage.registry, &(TrpSource){paths[i], texts[i], 0}, 1));
        trp_spawn(scene, trp_class_named(Enemy, scene, paths[i]), NULL);
    }
    const Enemy *defaults = NULL;
    size_t settled = 0;
    for (int edit = 1; edit <= RELOADS; edit++) {
        write_busy_prefab(texts[0], sizeof *texts, 0, edit);
        assert_true(reload(&stage, {paths[0], texts[0], 0}));
        assert_false(
            reload(&stage, {paths[1],
                            "<prefab name='P1'><var name='x' type='int' value='?'/></prefab>", 0}));
        trp_world_tick(stage.world, 0.001f);
        settled = edit == WARM ? stage.probe->bytes : settled;
        defaults = edit == WARM ? trp_defaults(trp_class_named(Enemy, scene, "P0")) : defaults;
    }
    assert_int_equal(stage.probe->bytes, settled);
    const TrpArray *loot =
        trp_property_at(defaults, trp_class_property(trp_class_find(stage.registry, "P0"), "loot"));
    assert_int_equal(*(const int *)loot->items, RELOADS);
    stage_close(&stage);
}

TEST(a_class_that_takes_another_s_name_as_a_former_one_gets_its_objects) {
    Stage stage;
    stage_open(&stage, NULL);
    stage_add(&stage,
              "<prefab name='Rat' extends='Enemy'><var name='tail' type='string'/></prefab>",
              "<prefab name='Mouse' extends='Enemy'/>");
    TrpScene *scene = stage_load(&stage, "<scene><actor id='a' class='Rat'/></scene>");
    trp_spawn(scene, trp_class_named(Enemy, scene, "Rat"), NULL)->life = 3;
    for (int round = 0; round < 2; round++) {
        assert_true(reload(
            &stage, FILE_0(round ? "<prefab name='Cat' abstract='true'/>" : "<prefab name='Cat'/>"),
            {"1", "<prefab name='Mouse' was='Rat' extends='Enemy'/>", 0}));
        trp_world_tick(stage.world, 1);
        const TrpClass *mouse = trp_class_find(stage.registry, "Mouse");
        assert_ptr_equal(trp_class_of(Enemy, find_enemy(scene, "a")).cls, mouse);
        assert_ptr_equal(trp_class_of(Enemy, find_enemy(scene, "@2")).cls, mouse);
        assert_true(find_enemy(scene, "@2")->life == 3);
    }
    stage_close(&stage);
}

static bool reload_goblins(Probe *probe) {
    static const char grown[] = "<prefab name='Chief' extends='Goblin'><var name='loot' "
                                "type='int[]'><item value='1'/></var></prefab>";
    Stage stage;
    size_t fail_at = probe->fail_at;
    probe->fail_at = 0;
    stage_open(&stage, probe);
    stage_add(&stage, goblin, "<prefab name='Chief' extends='Goblin'/>");
    stage_load(&stage, "<scene><actor id='boss' class='Chief'/></scene>");
    uint64_t hash = trp_world_hash(stage.world);
    probe->allocations = 0;
    probe->fail_at = fail_at;
    bool done = reload(&stage, FILE_0(new_goblin), {"1", grown, 0});
    size_t allocations = probe->allocations;
    probe->fail_at = 0;
    assert_int_equal(trp_world_hash(stage.world) != hash, done);
    assert_true(trp_spawn(stage.world, trp_class_named(Enemy, stage.world, "Chief"), NULL)->life ==
                (done ? 60 : 40));
    stage_close(&stage);
    probe->allocations = allocations;
    return done;
}

TEST(any_allocation_may_fail) {
    fail_each_allocation(reload_goblins);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_follows_scattered_subclasses_through_spawns_rollbacks_and_reloads),
        cmocka_unit_test(a_name_that_was_found_before_follows_its_buffer_and_a_reload),
        cmocka_unit_test(a_reload_updates_all_that_play_has_not_changed),
        cmocka_unit_test(variables_come_go_move_and_change_their_types),
        cmocka_unit_test(a_changed_class_replaces_its_object_and_keeps_what_play_did),
        cmocka_unit_test(what_no_longer_fits_its_type_is_cleared),
        cmocka_unit_test(thousands_of_files_are_reloaded_at_once),
        cmocka_unit_test(files_on_disk_come_go_and_move),
        cmocka_unit_test(an_untouched_world_reloads_to_what_a_fresh_load_gives),
        cmocka_unit_test(a_played_world_stays_sound_through_random_reloads),
        cmocka_unit_test(memory_levels_off_however_often_a_project_is_reloaded),
        cmocka_unit_test(a_class_that_takes_another_s_name_as_a_former_one_gets_its_objects),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
