/* One level or one actor, saved alone and loaded into a running world. */
#include "base/bytes.h"
#include "saves/patched.h"

#include <stdio.h>
#include <troupe/extension.h>

#define bomb_at(world, address) trp_cast(Bomb, trp_find(world, address))

static const char home[] =
    "<scene><actor id='door' class='Bomb'><set name='other' ref='hero'/></actor>"
    "<actor id='hero' class='Hero'><set name='other' ref='door'/><set name='known' "
    "value='7'/></actor>"
    "<actor id='coin' class='Bomb'/></scene>";
static const char hero_prefab[] =
    "<prefab name='Hero' extends='Bomb'>"
    "<component id='purse' class='Purse'/><actor id='sword' class='Bomb'/></prefab>";
static const char cave[] = "<scene><actor id='bat' class='Bomb'/></scene>";

static void start(Patched *game) {
    patched_start(game, "troupe.xml", "<project/>", "l.scene", home, "Hero.prefab", hero_prefab,
                  "cave.scene", cave);
}

static TrpActor *top(TrpScene *scene) {
    assert_non_null(scene);
    return trp_up(TrpActor, scene);
}

/* Takes the hero to the cave, and leaves the first level. */
static Bomb *go_to_cave(TrpWorld *world) {
    TrpScene *first = trp_scene_current(world);
    Bomb *hero = bomb_at(world, "@1/hero");
    assert_true(trp_attach(hero, top(trp_level_enter(world, "cave.scene"))));
    assert_true(trp_level_leave(first));
    return hero;
}

/* Goes on in a new build, from a save in either form. */
static void reopen(Patched *game, bool is_binary) {
    const char *path = scratch_path(&game->scratch, "slot.save");
    uint64_t hash = trp_world_hash(game->world);
    assert_true(is_binary ? trp_world_save_binary(game->world, path, NULL)
                          : trp_world_save(game->world, path));
    patched_load(game);
    assert_int_equal(trp_world_hash(game->world), hash);
    assert_int_equal(game->stage.probe->warnings, 0);
}

static void ring_at_death(Bomb *hero, Bomb *listener) {
    assert_true(trp_bind(Died, &hero->died, listener, "ring"));
}

static void fire_died(Bomb *hero) {
    trp_broadcast(Died, hero, &hero->died);
}

TEST(a_level_that_was_left_comes_back_as_it_was) {
    for (int through = 0; through < 3; through++) {
        Patched game;
        start(&game);
        Bomb *door = bomb_at(game.world, "door");
        door->known = 3;
        trp_timer_once(door, "ring", 1);
        trp_destroy(trp_find(game.world, "coin"));
        ring_at_death(bomb_at(game.world, "hero"), door);
        play_frames(game.world, 30);
        Bomb *hero = go_to_cave(game.world);
        assert_null(trp_get(hero, hero->other));
        assert_true(trp_level_is_remembered(game.world, "./l.scene"));
        fire_died(hero);
        play_frames(game.world, 100);
        if (through) {
            reopen(&game, through == 2);
        }
        TrpScene *back = trp_level_enter(game.world, "l.scene");
        assert_false(trp_level_is_remembered(game.world, "l.scene"));
        door = bomb_at(back, "door");
        hero = bomb_at(game.world, "@1/hero");
        assert_int_equal(door->known, 3);
        assert_int_equal(door->begun, 1);
        assert_null(trp_find(back, "coin"));
        assert_ptr_equal(trp_get(hero, hero->other), door);
        assert_ptr_equal(trp_get(door, door->other), hero);
        assert_ptr_not_equal(trp_scene_of(hero), back);
        play_frames(game.world, 29);
        assert_int_equal(door->rung, 0);
        play_frames(game.world, 1);
        assert_int_equal(door->rung, 1);
        fire_died(hero);
        assert_int_equal(door->rung, 2);
        assert_int_equal(game.stage.probe->warnings, 0);
        patched_stop(&game);
    }
}

TEST(a_reference_that_play_clears_or_copies_meanwhile_is_as_play_left_it) {
    Patched game;
    start(&game);
    Bomb *hero = go_to_cave(game.world);
    bomb_at(game.world, "bat")->other = hero->other;
    hero->other = (TrpObjectRef){0};
    reopen(&game, true);
    TrpScene *back = trp_level_enter(game.world, "l.scene");
    assert_null(trp_get(game.world, bomb_at(game.world, "@1/hero")->other));
    assert_ptr_equal(trp_get(game.world, bomb_at(game.world, "bat")->other),
                     trp_find(back, "door"));
    patched_stop(&game);
}

TEST(two_levels_that_are_both_away_find_each_other_in_either_order) {
    for (int order = 0; order < 2; order++) {
        Patched game;
        start(&game);
        TrpScene *scenes[] = {trp_scene_current(game.world),
                              trp_level_enter(game.world, "cave.scene")};
        Bomb *hero = bomb_at(scenes[0], "hero"), *bat = bomb_at(scenes[1], "bat");
        hero->other = trp_ref(TrpObject, bat);
        bat->other = trp_ref(TrpObject, hero);
        ring_at_death(hero, bat);
        assert_true(trp_attach(bomb_at(hero, "sword"), top(scenes[1])));
        assert_true(trp_level_leave(scenes[order]) && trp_level_leave(scenes[!order]));
        assert_int_equal(trp_world_object_count(game.world), 0);
        reopen(&game, order);
        scenes[0] = trp_level_enter(game.world, "l.scene");
        reopen(&game, !order);
        scenes[1] = trp_level_enter(game.world, "cave.scene");
        hero = bomb_at(game.world, "@1/hero");
        bat = bomb_at(scenes[1], "bat");
        assert_ptr_equal(trp_get(hero, hero->other), bat);
        assert_ptr_equal(trp_get(bat, bat->other), hero);
        assert_ptr_equal(trp_parent(trp_find(hero, "sword")), scenes[1]);
        fire_died(hero);
        assert_int_equal(bat->rung, 1);
        patched_stop(&game);
    }
}

static void still_away(TrpWorld *world) {
    assert_true(trp_level_is_remembered(world, "levels/home.scene"));
}

TEST(a_remembered_level_follows_a_patch_and_a_move) {
    Patched game;
    start(&game);
    bomb_at(game.world, "door")->known = 3;
    go_to_cave(game.world);
    assert_true(trp_world_save(game.world, scratch_path(&game.scratch, "slot.save")));
    remove(scratch_path(&game.scratch, "l.scene"));
    scratch_write(&game.scratch, "levels/home.scene",
                  "<scene was='l.scene'><actor id='gate' was='door' class='Bomb'/>"
                  "<actor id='hero' class='Hero'/><actor id='new' class='Clock'/></scene>");
    patched_load(&game);
    still_away(game.world);
    TrpScene *back = trp_level_enter(game.world, "levels/home.scene");
    assert_int_equal(bomb_at(back, "gate")->known, 3);
    assert_int_equal(trp_cast(Clock, trp_find(back, "new"))->begun, 10);
    assert_ptr_equal(trp_get(back, bomb_at(game.world, "@1/hero")->other), trp_find(back, "gate"));
    patched_stop(&game);
}

TEST(a_snapshot_holds_what_is_remembered) {
    Patched game;
    start(&game);
    bomb_at(game.world, "door")->known = 3;
    go_to_cave(game.world);
    TrpSnapshot *snapshot = trp_snapshot_create(game.world);
    uint64_t hashes[2];
    for (int round = 0; round < 2; round++) {
        assert_int_equal(bomb_at(trp_level_enter(game.world, "l.scene"), "door")->known, 3);
        hashes[round] = trp_world_hash(game.world);
        assert_true(trp_snapshot_restore(snapshot));
    }
    assert_int_equal(hashes[0], hashes[1]);
    trp_level_forget(game.world, NULL);
    assert_int_equal(bomb_at(trp_level_enter(game.world, "l.scene"), "door")->known, 0);
    trp_snapshot_destroy(snapshot);
    patched_stop(&game);
}

TEST(overlaps_across_the_cut_end_once_on_both_sides) {
    Patched game;
    start(&game);
    trp_contact_begin(bomb_at(game.world, "hero"), bomb_at(game.world, "door"));
    play_frames(game.world, 1);
    assert_int_equal(bomb_at(game.world, "door")->touching, 1);
    Bomb *hero = go_to_cave(game.world);
    TrpScene *back = trp_level_enter(game.world, "l.scene");
    play_frames(game.world, 2);
    assert_int_equal(hero->touching, 0);
    assert_int_equal(bomb_at(back, "door")->touching, 0);
    patched_stop(&game);
}

TEST(requests_and_extension_handlers_catch_up_with_what_arrives) {
    Patched game;
    start(&game);
    TrpActorClass bombs = trp_class_named(TrpActor, game.world, "Bomb");
    Bomb *hero = go_to_cave(game.world);
    assert_true(trp_add_extension_handler(bombs, hero, "meet"));
    assert_true(trp_request_component(game.world, bombs, trp_class(Purse, game.world)));
    int known = hero->known;
    TrpScene *back = trp_level_enter(game.world, "l.scene");
    assert_int_equal(hero->known, known + 2);
    assert_non_null(trp_component(Purse, bomb_at(back, "door")));
    assert_true(trp_level_leave(back));
    assert_int_equal(hero->known, known);
    assert_true(trp_withdraw_component(game.world, bombs, trp_class(Purse, game.world)));
    assert_null(trp_component(Purse, bomb_at(trp_level_enter(game.world, "l.scene"), "door")));
    patched_stop(&game);
}

/* ---- One actor ---- */

static TrpBuffer save_hero(Patched *game) {
    TrpBuffer bytes = {0};
    Bomb *hero = bomb_at(game->world, "hero");
    trp_component(Purse, hero)->gold = 12;
    bomb_at(hero, "sword")->other = trp_ref(TrpObject, hero);
    play_frames(game->world, 600);
    trp_timer_once(hero, "ring", 0.5);
    assert_true(trp_actor_save_bytes(hero, &bytes));
    return bytes;
}

static Bomb *load_hero(TrpWorld *world, const TrpBuffer *bytes) {
    Bomb *hero = trp_cast(Bomb, trp_actor_load_bytes(world, bytes->data, bytes->length, NULL));
    assert_non_null(hero);
    assert_int_equal(trp_component(Purse, hero)->gold, 12);
    assert_int_equal(hero->known, 7);
    assert_int_equal(hero->begun, 1);
    assert_ptr_equal(trp_get(hero, bomb_at(hero, "sword")->other), hero);
    assert_true(fabs(trp_timer_remaining(hero, "ring") - 0.5) < 1e-9);
    return hero;
}

TEST(an_actor_that_is_saved_destroyed_and_loaded_is_found_again) {
    Patched game;
    start(&game);
    TrpBuffer bytes = save_hero(&game);
    trp_destroy(trp_find(game.world, "hero"));
    reopen(&game, false);
    Bomb *hero = load_hero(game.world, &bytes), *door = bomb_at(game.world, "door");
    assert_ptr_equal(trp_get(door, door->other), hero);
    assert_ptr_equal(trp_get(hero, hero->other), door);
    Bomb *copy = load_hero(game.world, &bytes);
    assert_ptr_not_equal(copy, hero);
    assert_ptr_equal(trp_get(door, door->other), hero);
    assert_ptr_equal(trp_get(copy, copy->other), door);
    trp_buffer_free(&bytes);
    patched_stop(&game);
}

TEST(an_actor_in_another_game_refers_to_nothing_there) {
    static Patched game, twin, stranger; /* they would fill WebAssembly's stack */
    start(&game);
    start(&twin);
    patched_start(&stranger, "l.scene", cave, "Hero.prefab", hero_prefab);
    TrpBuffer bytes = save_hero(&game);
    assert_int_equal(load_hero(twin.world, &bytes)->other.handle, 0);
    assert_int_equal(load_hero(stranger.world, &bytes)->other.handle, 0);
    trp_buffer_free(&bytes);
    patched_stop(&game);
    patched_stop(&twin);
    patched_stop(&stranger);
}

TEST(an_actor_takes_what_its_level_gave_it_to_a_game_without_that_level) {
    static const char level[] =
        "<scene><actor id='hero' class='Hero'><set name='other' ref='hero/sword'/>"
        "<actor id='hat' class='Bomb'><set name='known' value='4'/><set name='other' ref='hero'/>"
        "</actor></actor></scene>";
    static Patched game, stranger;
    patched_start(&game, "l.scene", cave, "town.scene", level, "Hero.prefab", hero_prefab);
    patched_start(&stranger, "l.scene", cave, "Hero.prefab", hero_prefab);
    TrpBuffer bytes = {0};
    assert_true(
        trp_actor_save_bytes(bomb_at(trp_level_enter(game.world, "town.scene"), "hero"), &bytes));
    Bomb *hero =
        trp_cast(Bomb, trp_actor_load_bytes(stranger.world, bytes.data, bytes.length, NULL));
    assert_ptr_equal(trp_get(hero, hero->other), trp_find(hero, "sword"));
    int hats = 0;
    TRP_EACH_CHILD (Bomb, child, hero) {
        hats += child->known == 4 && trp_get(hero, child->other) == trp_up(TrpObject, hero);
    }
    assert_int_equal(hats, 1);
    trp_buffer_free(&bytes);
    patched_stop(&game);
    patched_stop(&stranger);
}

static void door_knows_hero(TrpWorld *world, Bomb *hero) {
    Bomb *door = bomb_at(trp_level_enter(world, "l.scene"), "door");
    assert_ptr_equal(trp_get(door, door->other), hero);
    fire_died(hero);
    assert_int_equal(door->rung, 1);
}

TEST(a_level_that_is_away_finds_a_traveller_that_was_loaded_again) {
    Patched game;
    start(&game);
    ring_at_death(bomb_at(game.world, "hero"), bomb_at(game.world, "door"));
    Bomb *hero = go_to_cave(game.world);
    for (int round = 0; round < 2; round++) {
        TrpBuffer bytes = {0};
        assert_true(trp_actor_save_bytes(hero, &bytes));
        trp_destroy(hero);
        reopen(&game, round);
        hero = trp_cast(Bomb, trp_actor_load_bytes(game.world, bytes.data, bytes.length, NULL));
        trp_buffer_free(&bytes);
    }
    door_knows_hero(game.world, hero);
    patched_stop(&game);
}

TEST(a_level_that_is_away_finds_a_traveller_whose_id_has_changed) {
    static const char renamed[] = "<scene><actor id='door' class='Bomb'/>"
                                  "<actor id='knight' was='hero' class='Hero'/></scene>";
    Patched game;
    start(&game);
    ring_at_death(bomb_at(game.world, "hero"), bomb_at(game.world, "door"));
    go_to_cave(game.world);
    assert_true(trp_world_save(game.world, scratch_path(&game.scratch, "slot.save")));
    scratch_write(&game.scratch, "l.scene", renamed);
    patched_load(&game);
    door_knows_hero(game.world, bomb_at(game.world, "@1/knight"));
    patched_stop(&game);
}

TEST(a_level_that_is_loaded_beside_itself_is_a_copy) {
    Patched game;
    start(&game);
    TrpBuffer bytes = {0};
    assert_true(trp_actor_save_bytes(trp_scene_current(game.world), &bytes));
    TrpActor *copy = trp_actor_load_bytes(game.world, bytes.data, bytes.length, NULL);
    assert_true(trp_is_a(TrpScene, copy));
    assert_ptr_equal(trp_get(copy, bomb_at(copy, "door")->other), trp_find(copy, "hero"));
    assert_ptr_not_equal(trp_find(copy, "hero"), trp_find(game.world, "hero"));
    trp_buffer_free(&bytes);
    patched_stop(&game);
}

static const TrpObject *first_owed(const void *debtor) {
    const TrpProperty *debts = trp_class_property(trp_class_of_(debtor), "debts");
    const TrpArray *items = trp_property_at((const TrpObject *)debtor, debts);
    return trp_get((const TrpObject *)debtor, *(const TrpObjectRef *)items->items);
}

static void expect_a_copy_to_owe_itself(TrpWorld *world) {
    TrpBuffer bytes = {0};
    TrpSnapshot *before = trp_snapshot_create(world);
    assert_true(trp_actor_save_bytes(bomb_at(world, "hero"), &bytes));
    TrpActor *copy = trp_actor_load_bytes(world, bytes.data, bytes.length, NULL);
    assert_ptr_equal(first_owed(copy), copy);
    assert_true(trp_snapshot_restore(before));
    trp_snapshot_destroy(before);
    trp_buffer_free(&bytes);
}

TEST(a_reference_in_a_value_that_is_partly_kept_follows_a_copy) {
    static const char debt[] = "<struct name='Debt'><var name='to' type='ref:Object'/>"
                               "<var name='sum' type='int'/></struct>";
    Patched game;
    patched_start(
        &game, "troupe.xml", "<project/>", "Debt.struct", debt, "Hero.prefab",
        "<prefab name='Hero' extends='Bomb'><var name='debts' type='Debt[]'><item/></var></prefab>",
        "l.scene", "<scene><actor id='hero' class='Hero'/></scene>");
    Bomb *hero = bomb_at(game.world, "hero");
    const TrpProperty *debts = trp_class_property(trp_class_of(Bomb, hero).cls, "debts");
    *(TrpObjectRef *)((TrpArray *)trp_property_at(hero, debts))->items = trp_ref(TrpObject, hero);
    patched_apply(&game, expect_a_copy_to_owe_itself, "Debt.struct",
                  "<struct name='Debt'><var name='to' type='ref:Object'/></struct>");
    patched_stop(&game);
}

static void look_at_nothing(TrpWorld *world) {
    (void)world;
}

TEST(each_object_of_a_partial_save_keeps_its_own_unused_values) {
    static const char full[] = "<prefab name='Hero' extends='Bomb'><var name='age' type='int'/>"
                               "<var name='wit' type='int'/></prefab>";
    Patched game;
    patched_start(&game, "troupe.xml", "<project/>", "l.scene", cave, "Hero.prefab", full);
    for (int i = 0; i < 4; i++) {
        trp_set(spawn_named(game.world, "Hero", NULL), i % 2 ? "age" : "wit", int, 7);
    }
    patched_apply(&game, look_at_nothing, "Hero.prefab", "<prefab name='Hero' extends='Bomb'/>");
    assert_true(trp_level_leave(trp_scene_current(game.world)));
    assert_non_null(trp_level_enter(game.world, "l.scene"));
    patched_apply(&game, look_at_nothing, "Hero.prefab", full);
    for (int i = 0; i < 4; i++) {
        const char address[] = {'@', (char)('2' + i), 0};
        assert_int_equal(trp_read(int, trp_find(game.world, address), i % 2 ? "age" : "wit"), 7);
    }
    patched_stop(&game);
}

TEST(what_was_kept_for_a_spawn_does_not_clash_with_another_that_takes_its_number) {
    Patched game;
    start(&game);
    bomb_at(game.world, "coin")->known = 3;
    scratch_write(&game.scratch, "l.scene", "<scene/>");
    scratch_write(&game.scratch, "cave.scene", "<scene><actor id='coin' class='Bomb'/></scene>");
    assert_true(trp_project_reload(game.stage.registry, NULL, 0));
    TrpScene *other = trp_scene_open_deferred(game.world, "cave.scene");
    assert_true(trp_set_spawn_number(other, 1, 100) && trp_finish_spawn(other));
    bomb_at(other, "coin")->known = 5;
    assert_true(trp_world_save(game.world, scratch_path(&game.scratch, "slot.save")));
    patched_load(&game);
    assert_int_equal(bomb_at(game.world, "@1/coin")->known, 5);
    patched_stop(&game);
}

TEST(a_load_that_fails_changes_nothing) {
    Patched game;
    start(&game);
    TrpBuffer bytes = {0}, whole = {0};
    TrpActor *deep = top(trp_scene_current(game.world));
    assert_true(trp_actor_save_bytes(bomb_at(game.world, "hero"), &bytes));
    for (int level = 0; level < TRP_MAX_HIERARCHY_DEPTH - 1; level++) {
        deep = spawn_named(game.world, "Actor", deep);
    }
    assert_true(trp_world_save_bytes(game.world, &whole, NULL, 0));
    uint64_t hash = trp_world_hash(game.world);
    assert_null(trp_actor_load_bytes(game.world, bytes.data, bytes.length, deep));
    assert_null(trp_actor_load_bytes(game.world, bytes.data, bytes.length - 1, NULL));
    assert_null(trp_actor_load_bytes(game.world, whole.data, whole.length, NULL));
    assert_null(trp_world_load_bytes(game.stage.registry, bytes.data, bytes.length, NULL));
    assert_int_equal(game.stage.probe->errors, 4);
    assert_int_equal(trp_world_hash(game.world), hash);
    trp_buffer_free(&bytes);
    trp_buffer_free(&whole);
    patched_stop(&game);
}

/* ---- Transient objects ---- */

TEST(transient_objects_reach_no_hash_no_save_and_no_clone) {
    static Patched plain, game;
    start(&plain);
    start(&game);
    Bomb *hero = bomb_at(game.world, "hero");
    TrpActor *spark = spawn_named(game.world, "Hero", trp_up(TrpActor, hero));
    assert_true(trp_set_transient(spark, true) && trp_is_transient(trp_find(spark, "sword")));
    trp_timer_repeat(spark, "ring", 5);
    trp_set_time_scale(spark, 2);
    ring_at_death(hero, trp_cast(Bomb, spark));
    bomb_at(game.world, "coin")->other = trp_ref(TrpObject, spark);
    trp_clone(hero, NULL);
    trp_clone(bomb_at(plain.world, "hero"), NULL);
    size_t count = trp_world_object_count(plain.world);
    assert_int_equal(trp_world_object_count(game.world), count + 3);
    assert_int_equal(trp_world_hash(game.world), trp_world_hash(plain.world));
    TrpDocument *written = trp_scene_document(trp_scene_current(game.world));
    assert_quiet(game.stage.probe);
    TrpBuffer text = {0};
    assert_true(trp_document_write(written, &text));
    TrpScene *again = trp_scene_load_source(plain.world, (TrpSource){"x.scene", text.data, 0});
    assert_non_null(again);
    assert_int_equal(trp_world_object_count(plain.world), 2 * count);
    trp_document_free(written);
    trp_buffer_free(&text);
    scratch_write(&game.scratch, "cave.scene", "<scene/>");
    scratch_write(&game.scratch, "New.prefab", "<prefab name='New'/>");
    assert_true(trp_project_reload(game.stage.registry, NULL, 0));
    assert_int_equal(trp_world_object_count(game.world), count + 3);
    reopen(&game, true);
    assert_int_equal(trp_world_object_count(game.world), count);
    patched_stop(&plain);
    patched_stop(&game);
}

TEST(a_transient_part_of_a_file_starts_afresh) {
    static const char level[] =
        "<scene><actor id='a' class='Spark'><actor id='b' class='Bomb'/></actor>"
        "<actor id='c' class='Bomb'/></scene>";
    Patched game;
    patched_start(&game, "Spark.prefab", "<prefab name='Spark' extends='Bomb' transient='true'/>",
                  "l.scene", level);
    assert_true(trp_set_transient(trp_find(game.world, "c"), true));
    const char *const ids[] = {"a", "b", "c"};
    for (size_t i = 0; i < TRP_COUNT(ids); i++) {
        bomb_at(game.world, ids[i])->known = 5;
    }
    reopen(&game, false);
    for (size_t i = 0; i < TRP_COUNT(ids); i++) {
        const Bomb *bomb = bomb_at(game.world, ids[i]);
        assert_true(trp_is_transient(bomb) && bomb->known == 0 && bomb->begun == 1);
    }
    patched_stop(&game);
}

/* ---- Former ids ---- */

static const char *followed;

static void chest_is_followed(TrpWorld *world) {
    const Bomb *chest = bomb_at(world, followed);
    assert_int_equal(chest->known, 3);
    assert_int_equal(chest->begun, 1);
    assert_ptr_equal(trp_get(world, bomb_at(world, "door")->other), chest);
}

TEST(an_object_is_followed_into_a_prefab_out_of_it_and_to_another_id) {
    static const char flat[] =
        "<scene><actor id='door' class='Bomb'/><actor id='room' class='Actor'>"
        "<actor id='chest' class='Bomb'/></actor></scene>";
    static const char nested[] =
        "<scene><actor id='door' class='Bomb'/><actor id='spare' class='Room'/>"
        "<actor id='room' class='Room'/></scene>";
    static const char renamed[] =
        "<scene><actor id='door' class='Bomb'/><actor id='spare' class='Room'/>"
        "<actor id='hall' was='room' class='Room'/></scene>";
    static const char unpacked[] =
        "<scene><actor id='door' class='Bomb'/><actor id='hall' class='Actor'>"
        "<actor id='box' class='Bomb'/></actor></scene>";
    Patched game;
    patched_start(&game, "l.scene", flat);
    bomb_at(game.world, "chest")->known = 3;
    bomb_at(game.world, "door")->other = trp_ref(TrpObject, trp_find(game.world, "chest"));
    followed = "room/chest";
    patched_apply(&game, chest_is_followed, "Room.prefab",
                  "<prefab name='Room'><actor id='chest' class='Bomb'/></prefab>", "l.scene",
                  nested);
    followed = "hall/box";
    patched_apply(&game, chest_is_followed, "Room.prefab",
                  "<prefab name='Room'><actor id='box' was='crate chest' class='Bomb'/></prefab>",
                  "l.scene", renamed);
    followed = "box";
    patched_apply(&game, chest_is_followed, "l.scene", unpacked);
    patched_stop(&game);
}

static void new_hero_is_new(TrpWorld *world) {
    assert_int_equal(bomb_at(world, "second/sword")->known, 0);
}

TEST(a_part_of_one_instance_is_not_taken_for_that_of_another) {
    Patched game;
    patched_start(&game, "Hero.prefab", hero_prefab, "l.scene",
                  "<scene><actor id='first' class='Hero'/></scene>");
    bomb_at(game.world, "first/sword")->known = 3;
    patched_apply(&game, new_hero_is_new, "l.scene",
                  "<scene><actor id='second' class='Hero'/></scene>");
    patched_stop(&game);
}

/* ---- Binary saves ---- */

static TrpBuffer converted(TrpRegistry *registry, const TrpBuffer *save, TrpSaveForm form) {
    TrpBuffer made = {0};
    assert_true(
        trp_save_convert(registry, (TrpSource){"x.save", save->data, save->length}, form, &made));
    return made;
}

TEST(conversion_loses_nothing_and_needs_no_classes) {
    Patched game;
    start(&game);
    TrpBuffer hero = save_hero(&game), binary = {0}, text = {0};
    go_to_cave(game.world);
    trp_scene_create(game.world, "made");
    trp_scene_load_source(game.world, (TrpSource){"memory.scene", cave, 0});
    assert_true(trp_world_save_bytes(game.world, &binary, NULL, 0) &&
                trp_world_save_text(game.world, &text));
    TrpRegistry *empty = trp_registry_create(NULL);
    TrpBuffer as_text = converted(empty, &binary, TRP_SAVE_TEXT),
              back = converted(empty, &as_text, TRP_SAVE_BINARY),
              again = converted(empty, &back, TRP_SAVE_TEXT),
              hero_text = converted(empty, &hero, TRP_SAVE_TEXT),
              hero_back = converted(empty, &hero_text, TRP_SAVE_BINARY);
    assert_string_equal(as_text.data, text.data);
    assert_string_equal(again.data, text.data);
    load_hero(game.world, &hero_back);
    TrpBuffer *all[] = {&hero, &binary, &text, &as_text, &back, &again, &hero_text, &hero_back};
    for (size_t i = 0; i < TRP_COUNT(all); i++) {
        trp_buffer_free(all[i]);
    }
    trp_registry_destroy(empty);
    patched_stop(&game);
}

TEST(a_label_is_read_from_the_first_bytes_alone) {
    Patched game;
    start(&game);
    play_frames(game.world, 60);
    TrpBuffer bytes = {0};
    TrpSaveLabel label = {0};
    assert_true(trp_world_save_bytes(game.world, &bytes, "Caf\xC3\xA9 <1>", 1234));
    TrpBuffer text = converted(game.stage.registry, &bytes, TRP_SAVE_TEXT),
              back = converted(game.stage.registry, &text, TRP_SAVE_BINARY);
    const char *path = scratch_path(&game.scratch, "cut.save");
    assert_true(trp_file_write(path, back.data, 80, NULL) && trp_save_label(path, NULL, &label));
    assert_string_equal(label.title, "Caf\xC3\xA9 <1>");
    assert_true(label.saved_at == 1234 && label.world_time == trp_world_time(game.world));
    char long_title[TRP_MAX_SAVE_TITLE + 2] = {0};
    memset(long_title, 'x', TRP_MAX_SAVE_TITLE + 1);
    assert_false(trp_world_save_binary(game.world, path, long_title));
    assert_true(trp_world_save_binary(game.world, path, long_title + 1) &&
                trp_save_label(path, NULL, &label));
    assert_true(strlen(label.title) == TRP_MAX_SAVE_TITLE && label.saved_at > 1234);
    trp_buffer_free(&bytes);
    trp_buffer_free(&text);
    trp_buffer_free(&back);
    patched_stop(&game);
}

TEST(every_cut_and_every_damaged_byte_is_refused) {
    Patched game;
    start(&game);
    go_to_cave(game.world);
    TrpBuffer bytes = {0};
    TrpRegistry *registry = game.stage.registry;
    assert_true(trp_world_save_bytes(game.world, &bytes, "slot", 1));
    for (size_t at = 0; at < bytes.length; at++) {
        probe_clear(game.stage.probe);
        assert_null(trp_world_load_bytes(registry, bytes.data, at, NULL));
        assert_non_null(
            strstr(assert_reported(game.stage.probe, TRP_BAD_DOCUMENT)->message, "cut short"));
        bytes.data[at] ^= 0x10;
        assert_null(trp_world_load_bytes(registry, bytes.data, bytes.length, NULL));
        assert_int_equal(game.stage.probe->errors, 2);
        bytes.data[at] ^= 0x10;
    }
    enum { VERSION = 8, CHECKED = 40 + sizeof "slot" + 1 };
    bytes.data[VERSION]++;
    memcpy(bytes.data + CHECKED, &(uint64_t){trp_checksum(bytes.data, CHECKED)}, sizeof(uint64_t));
    assert_null(trp_world_load_bytes(registry, bytes.data, bytes.length, NULL));
    assert_reported(game.stage.probe, TRP_NEWER_VERSION);
    trp_buffer_free(&bytes);
    patched_stop(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_that_was_left_comes_back_as_it_was),
        cmocka_unit_test(a_reference_that_play_clears_or_copies_meanwhile_is_as_play_left_it),
        cmocka_unit_test(two_levels_that_are_both_away_find_each_other_in_either_order),
        cmocka_unit_test(a_remembered_level_follows_a_patch_and_a_move),
        cmocka_unit_test(a_snapshot_holds_what_is_remembered),
        cmocka_unit_test(overlaps_across_the_cut_end_once_on_both_sides),
        cmocka_unit_test(requests_and_extension_handlers_catch_up_with_what_arrives),
        cmocka_unit_test(an_actor_that_is_saved_destroyed_and_loaded_is_found_again),
        cmocka_unit_test(an_actor_in_another_game_refers_to_nothing_there),
        cmocka_unit_test(an_actor_takes_what_its_level_gave_it_to_a_game_without_that_level),
        cmocka_unit_test(a_level_that_is_away_finds_a_traveller_that_was_loaded_again),
        cmocka_unit_test(a_level_that_is_away_finds_a_traveller_whose_id_has_changed),
        cmocka_unit_test(a_level_that_is_loaded_beside_itself_is_a_copy),
        cmocka_unit_test(a_reference_in_a_value_that_is_partly_kept_follows_a_copy),
        cmocka_unit_test(
            what_was_kept_for_a_spawn_does_not_clash_with_another_that_takes_its_number),
        cmocka_unit_test(each_object_of_a_partial_save_keeps_its_own_unused_values),
        cmocka_unit_test(a_load_that_fails_changes_nothing),
        cmocka_unit_test(transient_objects_reach_no_hash_no_save_and_no_clone),
        cmocka_unit_test(a_transient_part_of_a_file_starts_afresh),
        cmocka_unit_test(an_object_is_followed_into_a_prefab_out_of_it_and_to_another_id),
        cmocka_unit_test(a_part_of_one_instance_is_not_taken_for_that_of_another),
        cmocka_unit_test(conversion_loses_nothing_and_needs_no_classes),
        cmocka_unit_test(a_label_is_read_from_the_first_bytes_alone),
        cmocka_unit_test(every_cut_and_every_damaged_byte_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
