/* What play did, after each kind of patch. Every case is looked at after a reload and a load. */
#include "saves/patched.h"

#define find_bomb(world, address) trp_cast(Bomb, trp_find(world, address))

static void assert_at(TrpWorld *world, const char *address, TrpVec3 expected) {
    const TrpActor *actor = find_actor(world, address);
    assert_non_null(actor);
    assert_true(trp_vec3_length(trp_vec3_subtract(trp_world_position(actor), expected)) < 1e-3f);
}

static void assert_under(TrpWorld *world, const char *address, const char *parent) {
    assert_non_null(trp_find(world, address));
    assert_ptr_equal(trp_parent(trp_find(world, address)), trp_find(world, parent));
}

/* ---- Regrouping ---- */

static const char flat[] =
    "<scene><actor id='key' class='Actor'><set name='position' value='1 0 0'/></actor>"
    "<actor id='coin' class='Actor'><set name='position' value='2 0 0'/></actor>"
    "<actor id='room' class='Actor'/></scene>";
/* Turned half round and doubled, with both where they were. */
static const char grouped[] =
    "<scene><actor id='room' class='Actor'><set name='position' value='100 0 0'/>"
    "<set name='rotation' value='0 1 0 0'/><set name='scale' value='2 2 2'/>"
    "<actor id='key' class='Actor'><set name='position' value='49.5 0 0'/></actor>"
    "<actor id='coin' class='Actor'><set name='position' value='49 0 0'/></actor></actor></scene>";

static void both_are_in_place(TrpWorld *world) {
    assert_at(world, "key", trp_vec3(5, 0, 7));
    assert_at(world, "coin", trp_vec3(2, 0, 0));
}

static void both_are_in_the_room(TrpWorld *world) {
    both_are_in_place(world);
    assert_under(world, "key", "room");
}

TEST(what_play_moved_stays_in_place_when_it_is_grouped_and_ungrouped) {
    Patched game;
    patched_start(&game, "l.scene", flat);
    trp_set_position(find_actor(game.world, "key"), trp_vec3(5, 0, 7));
    patched_apply(&game, both_are_in_the_room, "l.scene", grouped);
    patched_apply(&game, both_are_in_place, "l.scene",
                  "<scene><actor id='key' class='Actor'/><actor id='coin' class='Actor'>"
                  "<set name='position' value='2 0 0'/></actor></scene>");
    patched_stop(&game);
}

TEST(what_is_regrouped_under_a_destroyed_actor_lives_on_in_its_place) {
    Patched game;
    patched_start(&game, "l.scene", flat);
    trp_set_position(find_actor(game.world, "key"), trp_vec3(5, 0, 7));
    trp_destroy(trp_find(game.world, "room"));
    patched_apply(&game, both_are_in_place, "l.scene", grouped);
    patched_apply(&game, both_are_in_place, "l.scene", flat);
    patched_stop(&game);
}

static void rider_is_in_the_hall(TrpWorld *world) {
    assert_under(world, "@2", "hall");
    assert_at(world, "@2", trp_vec3(11, 5, 0));
}

static void rider_is_on_the_lift(TrpWorld *world) {
    assert_under(world, "@2", "lift");
    assert_at(world, "@2", trp_vec3(11, 5, 0));
}

TEST(an_actor_whose_parent_is_taken_out_moves_up_in_place_and_returns_with_it) {
    static const char with_lift[] =
        "<scene><actor id='hall' class='Actor'><set name='position' value='10 0 0'/>"
        "<actor id='lift' class='Actor'><set name='position' value='0 5 "
        "0'/></actor></actor></scene>";
    Patched game;
    patched_start(&game, "l.scene", with_lift);
    trp_set_position(spawn_named(game.world, "Actor", find_actor(game.world, "lift")),
                     trp_vec3(1, 0, 0));
    patched_apply(&game, rider_is_in_the_hall, "l.scene",
                  "<scene><actor id='hall' class='Actor'><set name='position' value='10 0 "
                  "0'/></actor></scene>");
    patched_apply(&game, rider_is_on_the_lift, "l.scene", with_lift);
    patched_stop(&game);
}

/* ---- Components ---- */

static void hero_has_one_full_purse(TrpWorld *world) {
    int count = 0;
    TRP_EACH (Purse, each, world) {
        count++;
    }
    const Purse *purse = trp_component(Purse, find_actor(world, "hero"));
    assert_true(count == 1 && purse->gold == 500 && purse->begun == 1);
    assert_ptr_equal(trp_get(world, find_bomb(world, "hero")->other), purse);
    assert_ptr_equal(trp_get(world, find_bomb(world, "thief")->other), purse);
}

static void the_purse_is_the_prefabs(TrpWorld *world) {
    hero_has_one_full_purse(world);
    assert_int_equal(trp_cast(Purse, trp_find(world, "hero/purse"))->size, 3);
}

static void add_purse_to_prefab(const char *added_in_play, void (*look)(TrpWorld *)) {
    Patched game;
    patched_start(&game, "Hero.prefab", "<prefab name='Hero' extends='Bomb'/>", "Sack.prefab",
                  "<prefab name='Sack' extends='Purse'/>", "l.scene",
                  "<scene><actor id='hero' class='Hero'/><actor id='thief' class='Bomb'/></scene>");
    Purse *purse = trp_spawn(game.world, trp_class_named(Purse, game.world, added_in_play),
                             find_actor(game.world, "hero"));
    purse->gold = 500;
    find_bomb(game.world, "thief")->other = trp_ref(TrpObject, purse);
    for (int round = 0; round < 2; round++) {
        patched_apply(&game, look, "Hero.prefab",
                      "<prefab name='Hero' extends='Bomb'><set name='other' ref='purse'/>"
                      "<component id='purse' class='Purse'><set name='size' "
                      "value='3'/></component></prefab>");
    }
    patched_stop(&game);
}

TEST(a_component_that_play_added_and_a_patch_adds_too_is_there_once) {
    add_purse_to_prefab("Purse", the_purse_is_the_prefabs);
    add_purse_to_prefab("Sack", hero_has_one_full_purse);
}

static void the_purse_is_on_b(TrpWorld *world) {
    assert_null(trp_component(Purse, find_actor(world, "a")));
    const Purse *purse = trp_component(Purse, find_actor(world, "b"));
    assert_true(purse->gold == 7 && purse->begun == 1);
}

TEST(a_component_that_a_patch_moves_keeps_its_values_and_does_not_begin_again) {
    Patched game;
    patched_start(&game, "l.scene",
                  "<scene><actor id='a' class='Actor'><component id='p' "
                  "class='Purse'/></actor><actor id='b' class='Actor'/></scene>");
    trp_cast(Purse, trp_find(game.world, "p"))->gold = 7;
    patched_apply(&game, the_purse_is_on_b, "l.scene",
                  "<scene><actor id='a' class='Actor'/><actor id='b' class='Actor'><component "
                  "id='p' class='Purse'/></actor></scene>");
    patched_stop(&game);
}

/* ---- Classes ---- */

static void keeps_timer_and_components(TrpWorld *world) {
    TrpActor *actor = find_actor(world, "a");
    assert_true(fabs(trp_timer_remaining(actor, "ring") - 0.5) < 1e-3);
    assert_int_equal(trp_component(Purse, actor)->gold, 9);
    assert_int_equal(trp_component(Purse, actor)->begun, 1);
    assert_string_equal(trp_name(actor), "named");
    assert_ptr_equal(trp_get(world, find_bomb(world, "b")->other), actor);
}

static void began_only_as_the_variant(TrpWorld *world) {
    keeps_timer_and_components(world);
    assert_int_equal(find_bomb(world, "a")->begun, 1);
    assert_true(trp_read(bool, trp_find(world, "a"), "is_big"));
}

static void began_as_a_clock(TrpWorld *world) {
    keeps_timer_and_components(world);
    assert_int_equal(trp_cast(Clock, trp_find(world, "a"))->begun, 11);
}

TEST(an_object_whose_class_changes_begins_as_what_it_gains_and_keeps_the_rest) {
    Patched game;
    const char *big =
        "<prefab name='Big' extends='Bomb'><var name='is_big' type='bool'/><graph>"
        "<node id='e' type='event' name='begin_play'/><node id='s' type='set' name='is_big'>"
        "<set name='value' value='true'/></node><wire from='e.then' to='s.exec'/></graph></prefab>";
    patched_start(&game, "Big.prefab", big, "l.scene",
                  "<scene><actor id='a' class='Bomb'/><actor id='b' class='Bomb'/></scene>");
    TrpActor *actor = find_actor(game.world, "a");
    trp_timer_once(actor, "ring", 1);
    trp_set_name(actor, "named");
    trp_spawn(game.world, trp_class(Purse, game.world), actor)->gold = 9;
    find_bomb(game.world, "b")->other = trp_ref(TrpObject, actor);
    play_frames(game.world, 30);
    patched_apply(&game, began_only_as_the_variant, "l.scene",
                  "<scene><actor id='a' class='Big'/><actor id='b' class='Bomb'/></scene>");
    patched_apply(&game, began_as_a_clock, "l.scene",
                  "<scene><actor id='a' class='Clock'/><actor id='b' class='Bomb'/></scene>");
    play_frames(game.world, 31);
    assert_int_equal(trp_cast(Clock, trp_find(game.world, "a"))->rung, 1);
    patched_stop(&game);
}

static void a_is_there(TrpWorld *world) {
    assert_non_null(trp_find(world, "a"));
}

static void began_once(TrpWorld *world) {
    assert_int_equal(find_bomb(world, "a")->begun, 1);
}

TEST(an_object_does_not_begin_again_when_its_missing_class_returns) {
    Patched game;
    patched_start(&game, "Big.prefab", "<prefab name='Big' extends='Bomb'/>", "l.scene",
                  "<scene><actor id='a' class='Big'/></scene>");
    assert_true(trp_world_save(game.world, scratch_path(&game.scratch, "slot.save")));
    scratch_write(&game.scratch, "Big.prefab", "<prefab name='Other'/>");
    patched_load(&game);
    patched_apply(&game, a_is_there, "Third.prefab", "<prefab name='Third'/>");
    patched_apply(&game, began_once, "Big.prefab", "<prefab name='Big' extends='Bomb'/>");
    patched_stop(&game);
}

static void plate_is_pressed_by_one(TrpWorld *world) {
    play_frames(world, 2);
    assert_int_equal(find_bomb(world, "plate")->touching, 1);
    assert_int_equal(find_bomb(world, "plate")->known, 2);
}

TEST(those_that_knew_an_actor_hear_when_a_patch_takes_it_out_but_not_when_it_changes_class) {
    Patched game;
    const char *level = "<scene><actor id='plate' class='Ball'/><actor id='a' class='Ball'/>"
                        "<actor id='b' class='Ball'/></scene>";
    patched_start(
        &game, "Ball.prefab",
        "<prefab name='Ball' extends='Bomb'><component id='s' class='SphereShape'/></prefab>",
        "Red.prefab", "<prefab name='Red' extends='Ball'/>", "l.scene", level);
    trp_add_extension_handler(trp_class(Bomb, game.world), find_bomb(game.world, "plate"), "meet");
    play_frames(game.world, 1);
    assert_int_equal(find_bomb(game.world, "plate")->touching, 2);
    patched_apply(&game, plate_is_pressed_by_one, "l.scene",
                  "<scene><actor id='plate' class='Ball'/><actor id='a' class='Red'/></scene>");
    patched_stop(&game);
}

/* ---- Values ---- */

static void numbers_are_the_nearest(TrpWorld *world) {
    const TrpObject *chest = trp_find(world, "a");
    assert_int_equal(trp_read(int8_t, chest, "gold"), 127);
    assert_int_equal(trp_read(uint8_t, chest, "debt"), 0);
    assert_int_equal(trp_read(int, chest, "weight"), 3);
}

static void numbers_are_whole_again(TrpWorld *world) {
    const TrpObject *chest = trp_find(world, "a");
    assert_int_equal(trp_read(int64_t, chest, "gold"), 9007199254740993);
    assert_int_equal(trp_read(int, chest, "debt"), -5);
    assert_true(trp_read(float, chest, "weight") == 2.75f);
    assert_string_equal(trp_read(TrpString, chest, "label").text, "mine");
}

TEST(a_number_that_no_longer_fits_takes_the_nearest_value_and_comes_back_whole) {
    static const char wide[] =
        "<prefab name='Chest'><var name='gold' type='int64'/><var name='debt' type='int'/>"
        "<var name='weight' type='float'/><var name='label' type='string'/></prefab>";
    Patched game;
    patched_start(&game, "Chest.prefab", wide, "l.scene",
                  "<scene><actor id='a' class='Chest'/></scene>");
    TrpObject *chest = trp_find(game.world, "a");
    trp_set(chest, "gold", int64_t, 9007199254740993);
    trp_set(chest, "debt", int, -5);
    trp_set(chest, "weight", float, 2.75f);
    trp_set(chest, "label", TrpString, TRP_STRING("mine"));
    patched_apply(&game, numbers_are_the_nearest, "Chest.prefab",
                  "<prefab name='Chest'><var name='gold' type='int8' value='4'/><var name='debt' "
                  "type='uint8' value='4'/>"
                  "<var name='weight' type='int'/></prefab>");
    assert_reported(game.stage.probe, TRP_BAD_VALUE);
    patched_apply(&game, numbers_are_whole_again, "Chest.prefab", wide);
    patched_stop(&game);
}

/* ---- Clones ---- */

static void clone_has_its_own_lid(TrpWorld *world) {
    assert_string_equal(trp_name(trp_find(world, "@2/lid")), "outer");
}

TEST(an_address_that_is_gone_finds_no_other_part) {
    Patched game;
    patched_start(&game, "Box.prefab",
                  "<prefab name='Box'><actor id='lid' class='Actor'/></prefab>", "Loot.prefab",
                  "<prefab name='Loot' extends='Box'><actor id='chest' class='Box'/></prefab>",
                  "l.scene", "<scene><actor id='chest' class='Loot'/></scene>");
    TrpActor *copy = trp_clone(find_actor(game.world, "chest"), NULL);
    trp_set_name(trp_find(copy, "lid"), "outer");
    trp_set_name(trp_find(copy, "chest/lid"), "inner");
    patched_apply(&game, clone_has_its_own_lid, "Loot.prefab",
                  "<prefab name='Loot' extends='Box'/>");
    patched_stop(&game);
}

static void clone_is_as_it_was(TrpWorld *world) {
    assert_at(world, "@2", trp_vec3(3, 0, 0));
    assert_int_equal(find_bomb(world, "@2")->rung, 4);
    assert_string_equal(trp_name(trp_find(world, "@2")), "Model");
}

TEST(a_clone_keeps_its_values_when_its_original_is_taken_out) {
    Patched game;
    patched_start(
        &game, "l.scene",
        "<scene><actor id='a' name='Model' class='Bomb'><set name='position' value='3 0 0'/>"
        "<set name='rung' value='4'/></actor></scene>");
    trp_clone(find_actor(game.world, "a"), NULL);
    patched_apply(&game, clone_is_as_it_was, "l.scene", "<scene/>");
    patched_apply(&game, clone_is_as_it_was, "l.scene",
                  "<scene><actor id='b' class='Actor'/></scene>");
    patched_stop(&game);
}

static void lid_is_still_out(TrpWorld *world) {
    assert_null(trp_find(world, "@2"));
    assert_string_equal(trp_name(trp_find(world, "@2/lid")), "mine");
}

TEST(a_part_that_outlived_its_root_survives_a_build_without_their_class) {
    static const char box[] = "<prefab name='Box'><actor id='lid' class='Actor'/></prefab>";
    Patched game;
    patched_start(&game, "Box.prefab", box, "l.scene", "<scene/>");
    TrpActor *root = spawn_named(game.world, "Box", NULL);
    trp_set_name(trp_find(root, "lid"), "mine");
    trp_attach(find_actor(root, "lid"), NULL);
    trp_destroy(root);
    assert_true(trp_world_save(game.world, scratch_path(&game.scratch, "slot.save")));
    scratch_write(&game.scratch, "Box.prefab", "<prefab name='Other'/>");
    patched_load(&game);
    patched_apply(&game, lid_is_still_out, "Box.prefab", box);
    patched_stop(&game);
}

/* ---- A scene that is written to its own file ---- */

static void has_two_boxes(TrpWorld *world) {
    int boxes = 0;
    TRP_EACH_OF (trp_class_named(Bomb, world, "Box"), box, world) {
        boxes++;
        assert_true(box->begun == 1 && box->rung == 0);
    }
    assert_int_equal(boxes, 2);
    assert_int_equal(trp_world_object_count(world), 2 + 2 * 2 + 1);
}

TEST(what_play_spawned_is_not_doubled_by_writing_the_scene) {
    Patched game;
    patched_start(&game, "Box.prefab",
                  "<prefab name='Box' extends='Bomb'><actor id='lid' class='Actor'/></prefab>",
                  "l.scene",
                  "<scene><actor id='a' class='Box'/><actor id='away' class='Actor'/></scene>");
    TrpScene *level = trp_scene_current(game.world);
    Bomb *spawned = trp_cast(Bomb, spawn_named(game.world, "Box", NULL)),
         *placed = find_bomb(game.world, "a");
    trp_attach(find_actor(game.world, "away"), trp_scene_create(game.world, "other"));
    spawned->rung = placed->rung = 5;
    assert_true(trp_scene_save(level, scratch_path(&game.scratch, "l.scene")));
    const char *first = scratch_read(&game.scratch, "l.scene");
    assert_true(trp_scene_save(level, scratch_path(&game.scratch, "l.scene")));
    assert_string_equal(scratch_read(&game.scratch, "l.scene"), first);
    spawned->rung = placed->rung = 0; /* which is no longer what the file says */
    patched_apply(&game, has_two_boxes, "Other.prefab", "<prefab name='Other'/>");
    patched_stop(&game);
}

static void assert_cart_is_under_the_scene(TrpWorld *world) {
    TrpScene *scene = trp_scene_current(world);
    assert_ptr_equal(trp_parent(trp_find(scene, "cart")), scene);
}

TEST(an_actor_that_left_a_loop_stays_put_once_play_has_undone_the_loop) {
    Patched game;
    patched_start(&game, "l.scene",
                  "<scene><actor id='cart' class='Actor'/><actor id='ox' class='Actor'/></scene>");
    TrpScene *scene = trp_scene_current(game.world);
    trp_attach(trp_cast(TrpActor, trp_find(scene, "cart")),
               trp_cast(TrpActor, trp_find(scene, "ox")));
    const char *regrouped =
        "<scene><actor id='cart' class='Actor'><actor id='ox' class='Actor'/></actor></scene>";
    patched_apply(&game, assert_cart_is_under_the_scene, "l.scene", regrouped);
    scene = trp_scene_current(game.world);
    trp_attach(trp_cast(TrpActor, trp_find(scene, "ox")), scene);
    patched_apply(&game, assert_cart_is_under_the_scene, "l.scene", regrouped);
    patched_stop(&game);
}

#define YARD(yard, post) \
    "<scene><actor id='yard' class='Actor'><set name='position' value='" yard " 0 0'/>" \
    "<actor id='hero' class='Actor'/><actor id='post' class='Actor'>" \
    "<set name='position' value='" post " 0 0'/></actor></actor></scene>"

static float expected_shift;

static void assert_yard_is_shifted(TrpWorld *world) {
    TrpScene *scene = trp_scene_current(world);
    const char *const addresses[] = {"post", "hero", "@2"};
    for (size_t i = 0; i < TRP_COUNT(addresses); i++) {
        TrpActor *actor = trp_cast(TrpActor, trp_find(scene, addresses[i]));
        assert_float_equal(trp_world_position(actor).x, 10.0f * (float)(i + 1) + expected_shift,
                           1e-4);
    }
}

TEST(what_play_placed_goes_with_its_group_but_not_with_its_groups_origin) {
    Patched game;
    patched_start(&game, "l.scene", YARD("0", "10"));
    TrpActor *hero = trp_cast(TrpActor, trp_find(trp_scene_current(game.world), "hero"));
    trp_set_position(hero, trp_vec3(20, 0, 0));
    trp_set_position(spawn_named(game.world, "Actor", trp_parent(hero)), trp_vec3(30, 0, 0));
    expected_shift = 0;
    patched_apply(&game, assert_yard_is_shifted, "l.scene", YARD("32", "-22"));
    expected_shift = 5;
    patched_apply(&game, assert_yard_is_shifted, "l.scene", YARD("37", "-22"));
    patched_stop(&game);
}

#define PULL \
    "<var name='is_open' type='bool'/><graph><node id='e' type='event' name='begin_play'/>" \
    "<node id='d' type='delay'><set name='seconds' value='0.5'/></node>" \
    "<node id='s' type='set' name='is_open'><set name='value' value='true'/></node>" \
    "<wire from='e.then' to='d.exec'/><wire from='d.then' to='s.exec'/></graph>"

static bool is_open(TrpWorld *world) {
    TrpObject *lever = trp_find(trp_scene_current(world), "a");
    return *(const bool *)trp_property_at(
        lever, trp_class_property(trp_class_of(TrpObject, lever).cls, "is_open"));
}

static void assert_it_opens_in_time(TrpWorld *world) {
    assert_false(is_open(world));
    play_frames(world, 25);
    assert_true(is_open(world));
}

TEST(a_call_goes_on_waiting_when_its_event_moves_to_a_base) {
    static const char before[] = "<prefab name='Lever'>" PULL "</prefab>",
                      base[] = "<prefab name='Base'>" PULL "</prefab>";
    Patched game;
    patched_start(&game, "Lever.prefab", before, "l.scene",
                  "<scene><actor id='a' class='Lever'/></scene>");
    play_frames(game.world, 10);
    patched_apply(&game, assert_it_opens_in_time, "Base.prefab", base, "Lever.prefab",
                  "<prefab name='Lever' extends='Base'/>");
    patched_stop(&game);
}

static void assert_pawn_is_free(TrpWorld *world) {
    assert_null(trp_controller_of(trp_first(TrpPawn, world)));
}

TEST(a_deferred_controller_does_not_take_a_pawn_that_a_patch_brings_back) {
    const char *with_pawn = "<scene><actor id='p' class='Pawn'/></scene>";
    Patched game;
    patched_start(&game, "l.scene", with_pawn);
    trp_possess(trp_spawn_deferred(game.world, trp_class(TrpPlayerController, game.world), NULL),
                trp_first(TrpPawn, game.world));
    patched_apply(&game, assert_pawn_is_free, "l.scene", "<scene/>");
    patched_apply(&game, assert_pawn_is_free, "l.scene", with_pawn);
    patched_stop(&game);
}

static size_t purses_expected;

static void assert_purses(TrpWorld *world) {
    size_t count = 0;
    TRP_EACH (Purse, purse, world) {
        count += purse->gold == 7;
    }
    assert_int_equal(count, purses_expected);
}

TEST(a_component_that_gave_way_to_a_twin_returns_only_with_a_patch) {
    const char *on_a = "<scene><actor id='a' class='Bomb'><component id='p' class='Purse'/></actor>"
                       "<actor id='b' class='Bomb'/></scene>",
               *on_b = "<scene><actor id='a' class='Bomb'/><actor id='b' class='Bomb'>"
                       "<component id='p' class='Purse'/></actor></scene>";
    Patched game;
    patched_start(&game, "l.scene", on_a);
    trp_first(Purse, game.world)->gold = 7;
    trp_spawn(game.world, trp_class(Purse, game.world), find_actor(game.world, "b"));
    purses_expected = 0;
    patched_apply(&game, assert_purses, "l.scene", on_b);
    trp_destroy(trp_first(Purse, game.world));
    patched_apply(&game, assert_purses, "l.scene", on_b);
    purses_expected = 1;
    patched_apply(&game, assert_purses, "l.scene", on_a);
    patched_stop(&game);
}

static void the_lamp_still_waits(TrpWorld *world) {
    assert_false(trp_feature_reached(find_bomb(world, "hero"), "Lamp",
                                     trp_tag(world, TRP_INIT_DATA_AVAILABLE)));
}

#define HERO_WITH(more) \
    "<scene><actor id='hero' class='Bomb'><component id='lamp' class='Lamp'/>" more \
    "</actor></scene>"

TEST(a_feature_that_is_taken_out_gives_the_others_no_turn) {
    static const char lamp[] =
        "<prefab name='Lamp' extends='Component'><var name='is_lit' type='bool'/>"
        "<feature name='Lamp'><gate state='InitState.DataAvailable' "
        "property='is_lit'/></feature></prefab>";
    static const char level[] = HERO_WITH("<component id='bell' class='Bell'/>");
    static const char patched[] = HERO_WITH("");
    Patched game;
    patched_start(&game, "troupe.xml", "<project/>", "Lamp.prefab", lamp, "Bell.prefab",
                  "<prefab name='Bell' extends='Component'><feature name='Bell'/></prefab>",
                  "l.scene", level);
    TrpObject *lit = trp_find(game.world, "lamp");
    *(bool *)trp_property_at(lit, trp_class_property(trp_class_of_(lit), "is_lit")) = true;
    patched_apply(&game, the_lamp_still_waits, "l.scene", patched);
    patched_stop(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_feature_that_is_taken_out_gives_the_others_no_turn),
        cmocka_unit_test(what_play_moved_stays_in_place_when_it_is_grouped_and_ungrouped),
        cmocka_unit_test(what_is_regrouped_under_a_destroyed_actor_lives_on_in_its_place),
        cmocka_unit_test(an_actor_whose_parent_is_taken_out_moves_up_in_place_and_returns_with_it),
        cmocka_unit_test(a_component_that_play_added_and_a_patch_adds_too_is_there_once),
        cmocka_unit_test(a_component_that_a_patch_moves_keeps_its_values_and_does_not_begin_again),
        cmocka_unit_test(an_object_whose_class_changes_begins_as_what_it_gains_and_keeps_the_rest),
        cmocka_unit_test(an_object_does_not_begin_again_when_its_missing_class_returns),
        cmocka_unit_test(
            those_that_knew_an_actor_hear_when_a_patch_takes_it_out_but_not_when_it_changes_class),
        cmocka_unit_test(a_number_that_no_longer_fits_takes_the_nearest_value_and_comes_back_whole),
        cmocka_unit_test(an_address_that_is_gone_finds_no_other_part),
        cmocka_unit_test(a_clone_keeps_its_values_when_its_original_is_taken_out),
        cmocka_unit_test(a_part_that_outlived_its_root_survives_a_build_without_their_class),
        cmocka_unit_test(what_play_spawned_is_not_doubled_by_writing_the_scene),
        cmocka_unit_test(an_actor_that_left_a_loop_stays_put_once_play_has_undone_the_loop),
        cmocka_unit_test(what_play_placed_goes_with_its_group_but_not_with_its_groups_origin),
        cmocka_unit_test(a_call_goes_on_waiting_when_its_event_moves_to_a_base),
        cmocka_unit_test(a_deferred_controller_does_not_take_a_pawn_that_a_patch_brings_back),
        cmocka_unit_test(a_component_that_gave_way_to_a_twin_returns_only_with_a_patch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
