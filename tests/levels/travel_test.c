/* Travel, and scenes that are added to a level. */
#include "saves/patched.h"

#include <stdio.h>

/* Notes in the world's trace what it hears, as "name.event ". */
TRP_CLASS(Witness, TrpActor);
struct Witness {
    TRP_EXTENDS(Witness, TrpActor);
    TrpVec3 hero_at_start;
    TrpActorRef spawned;
};

static TrpBuffer trace;
static void (*at_end_play)(TrpWorld *world);

static void note(const Witness *self, const char *event, const char *detail) {
    trp_buffer_format(&trace, "%s.%s%s ", trp_name(self), event, detail ? detail : "");
}

static void witness_begin(Witness *self) {
    self->hero_at_start = trp_world_position(trp_player_pawn(self, 0));
    self->spawned = trp_ref(TrpActor, spawn_named(trp_world(self), "Actor", NULL));
    note(self, "begin", NULL);
}

static void witness_end(Witness *self, TrpEndReason reason) {
    if (reason == TRP_END_SCENE_UNLOADED) {
        note(self, "end", NULL);
    }
    if (at_end_play) {
        at_end_play(trp_world(self));
    }
}

static void witness_leaving(Witness *self, TrpScenePath to) {
    note(self, "leaving:", to.path);
}

static void witness_entered(Witness *self, TrpScenePath from) {
    note(self, "entered:", from.path);
}

static void witness_failed(Witness *self, TrpScenePath to) {
    note(self, "failed:", to.path);
}

TRP_DEFINE(Witness, .begin_play = witness_begin, .end_play = witness_end,
    TRP_PROPERTIES(TRP_PROPERTY(Witness, hero_at_start), TRP_PROPERTY(Witness, spawned)),
    TRP_IMPLEMENTS(TrpTravelListener, .level_leaving = witness_leaving,
                   .level_entered = witness_entered, .travel_failed = witness_failed));

#define assert_trace(expected) \
    do { \
        assert_string_equal(trp_buffer_text(&trace), expected); \
        trp_buffer_free(&trace); \
    } while (0)

static const char hero_prefab[] =
    "<prefab name='Hero' extends='Pawn'><var name='gold' type='int'/>"
    "<var name='friend' type='ref:Actor'/><component id='shape' class='SphereShape'/></prefab>";

static const char home[] =
    "<scene><actor id='w' name='home' class='Witness'/>"
    "<actor id='player' class='PlayerController'><set name='pawn' ref='hero'/></actor>"
    "<actor id='raft' class='Actor'><set name='position' value='10 0 0'/>"
    "<actor id='hero' class='Hero'><set name='position' value='1 0 0'/>"
    "<set name='friend' ref='dog'/></actor></actor>"
    "<actor id='dog' class='Bomb'><set name='position' value='13 0 0'/>"
    "<set name='other' ref='chest'/><component id='mark' class='Traveller'/></actor>"
    "<actor id='chest' class='Bomb'><set name='other' ref='hero/shape'/></actor>"
    "<actor id='door' class='Clock'/></scene>";

static const char cave[] =
    "<scene><actor id='w' name='cave' class='Witness'/>"
    "<actor id='ledge' class='Actor'><set name='position' value='100 0 0'/>"
    "<actor id='mouth' name='Cave mouth' class='Actor'><set name='position' value='0 0 5'/>"
    "<set name='rotation' value='0 1 0 0'/></actor></actor><actor id='bat' class='Bomb'/></scene>";

/* It can be played alone. */
static const char tower[] =
    "<scene><actor id='p' class='PlayerController'><set name='pawn' ref='h'/></actor>"
    "<actor id='h' class='Hero'><set name='position' value='0 50 0'/></actor>"
    "<actor id='guard' class='Bomb'><set name='other' ref='h/shape'/></actor></scene>";

static const char porter_prefab[] =
    "<prefab name='Porter'><var name='to' type='scene'/><var name='loaded' type='ref:Actor'/>"
    "<var name='came_from' type='scene'/><implements name='TravelListener'/>"
    "<event name='go'/><event name='load'/><event name='unload'/><graph>"
    "<node id='to' type='get' name='to'/>"
    "<node id='go' type='event' name='go'/><node id='travel' type='call' name='travel'/>"
    "<wire from='go.then' to='travel.exec'/><wire from='to.value' to='travel.scene'/>"
    "<node id='load' type='event' name='load'/><node id='add' type='call' name='load_scene'/>"
    "<node id='keep' type='set' name='loaded'/><wire from='load.then' to='add.exec'/>"
    "<wire from='to.value' to='add.scene'/><wire from='add.then' to='keep.exec'/>"
    "<wire from='add.result' to='keep.value'/>"
    "<node id='unload' type='event' name='unload'/>"
    "<node id='remove' type='call' name='unload_scene'/>"
    "<wire from='unload.then' to='remove.exec'/><wire from='to.value' to='remove.scene'/>"
    "<node id='entered' type='event' name='level_entered'/>"
    "<node id='came' type='set' name='came_from'/><wire from='entered.then' to='came.exec'/>"
    "<wire from='entered.from' to='came.value'/></graph></prefab>";

static bool register_witness(TrpRegistry *registry) {
    return trp_register(Witness, registry);
}

static void start(Patched *game) {
    patched_start_for(game, register_witness, "troupe.xml", "<project/>", "Hero.prefab",
                      hero_prefab, "Porter.prefab", porter_prefab, "l.scene", home,
                      "levels/cave.scene", cave, "tower.scene", tower, "shed.scene",
                      "<scene><actor id='rake' class='Bomb'/></scene>");
    trp_buffer_free(&trace);
}

static void stop(Patched *game) {
    at_end_play = NULL;
    patched_stop(game);
    trp_buffer_free(&trace);
}

#define go(world, path, ...) \
    do { \
        assert_true(trp_travel(world, path, &(TrpTravelOptions){__VA_ARGS__})); \
        play_frames(world, 1); \
        assert_string_equal(trp_scene_path(trp_scene_current(world)), path); \
    } while (0)
#define CAVE "levels/cave.scene"

#define assert_at(actor, x_, y_, z_) \
    assert_float_equal( \
        trp_vec3_length(trp_vec3_subtract(trp_world_position(actor), trp_vec3(x_, y_, z_))), 0, \
        1e-4)

static Bomb *bomb(const void *from, const char *address) {
    return trp_cast(Bomb, trp_find((const TrpObject *)from, address));
}

static int count_scenes(const TrpWorld *world) {
    int count = 0;
    for (const TrpScene *scene = NULL; (scene = trp_scene_next(world, scene)) != NULL;) {
        count++;
    }
    return count;
}

static void save_and_load(Patched *game) {
    uint64_t hash = trp_world_hash(game->world);
    assert_true(trp_world_save(game->world, scratch_path(&game->scratch, "slot.save")));
    patched_load(game);
    assert_int_equal(trp_world_hash(game->world), hash);
}

static void call(TrpObject *object, const char *function) {
    assert_true(trp_invoke(object, trp_class_function(object->kind_->cls, function), &(char){0}));
}

static TrpObject *spawn_porter(TrpWorld *world, const char *to) {
    TrpActor *porter = spawn_named(world, "Porter", NULL);
    assert_true(trp_set(porter, "to", TrpScenePath, trp_scene_named(world, to)));
    return &porter->super;
}

TEST(the_player_and_marked_actors_come_along) {
    Patched game;
    start(&game);
    TrpWorld *world = game.world;
    TrpPawn *hero = trp_player_pawn(world, 0);
    Bomb *dog = bomb(world, "dog");
    TrpActorRef door = trp_ref(TrpActor, find_actor(world, "door"));
    assert_true(trp_travel(world, "./" CAVE, NULL));
    assert_string_equal(trp_travel_destination(world), CAVE);
    assert_non_null(trp_get(world, door));
    play_frames(world, 1);
    assert_trace("home.leaving:" CAVE " home.end cave.begin cave.entered:l.scene ");
    assert_null(trp_travel_destination(world));
    assert_null(trp_get(world, door));
    assert_int_equal(count_scenes(world), 1);

    TrpScene *level = trp_scene_current(world);
    assert_ptr_equal(trp_player_pawn(world, 0), hero);
    assert_ptr_equal(trp_parent(hero), level);
    assert_ptr_equal(trp_scene_of(trp_controller_of(hero)), level);
    assert_ptr_equal(trp_get(world, trp_read(TrpActorRef, hero, "friend")), dog);
    assert_ptr_equal(trp_scene_of(trp_get(world, trp_first(Witness, world)->spawned)), level);
    assert_null(trp_get(world, dog->other));
    assert_int_equal(dog->begun, 1);
    assert_at(hero, 11, 0, 0);
    stop(&game);
}

TEST(a_disabled_mark_stays_and_a_marked_pawn_brings_its_controller) {
    Patched game;
    start(&game);
    TrpWorld *world = game.world;
    trp_set_enabled(trp_find(world, "mark"), false);
    TrpPawn *squire = trp_spawn(world, trp_class(TrpPawn, world), NULL);
    trp_possess(trp_spawn(world, trp_class(TrpController, world), NULL), squire);
    trp_spawn(world, trp_class(TrpTraveller, world), &squire->super);
    go(world, "tower.scene", 0);
    assert_non_null(trp_controller_of(squire));
    assert_null(trp_get(world, trp_read(TrpActorRef, trp_player_pawn(world, 0), "friend")));
    stop(&game);
}

TEST(they_arrive_at_a_spot_by_its_id_or_its_name) {
    const char *const spots[] = {"mouth", "Cave mouth"};
    for (size_t i = 0; i < TRP_COUNT(spots); i++) {
        Patched game;
        start(&game);
        Bomb *dog = bomb(game.world, "dog");
        go(game.world, CAVE, .spot = spots[i]);
        assert_at(trp_player_pawn(game.world, 0), 100, 0, 5);
        assert_float_equal(trp_rotation(trp_player_pawn(game.world, 0)).y, 1, 1e-6);
        assert_at(dog, 102, 0, 5);
        assert_float_equal(trp_first(Witness, game.world)->hero_at_start.x, 100, 1e-4);
        stop(&game);
    }
}

static void change_home(TrpWorld *world) {
    trp_destroy(trp_find(world, "door"));
    bomb(world, "chest")->known = 7;
    assert_true(trp_timer_once(bomb(world, "chest"), "ring", 0.5));
    assert_true(trp_set(trp_player_pawn(world, 0), "gold", int, 3));
}

static void assert_one_hero_and_dog(TrpWorld *world) {
    TrpPawn *hero = trp_player_pawn(world, 0);
    assert_int_equal(trp_read(int, hero, "gold"), 3);
    assert_null(trp_player_controller(world, 1));
    int count = 0;
    TRP_EACH (TrpActor, actor, world) {
        count += trp_is_a(TrpPawn, actor) || trp_component(TrpTraveller, actor);
    }
    assert_int_equal(count, 2);
    assert_ptr_equal(trp_get(world, bomb(world, "chest")->other), trp_find(hero, "shape"));
}

static void assert_home_is_as_it_was_left(TrpWorld *world) {
    Bomb *chest = bomb(world, "chest");
    assert_one_hero_and_dog(world);
    assert_null(trp_find(world, "door"));
    assert_int_equal(chest->known, 7);
    assert_int_equal(chest->begun, 1);
    assert_float_equal(trp_timer_remaining(chest, "ring"), 0.5 - 1.0 / 60, 1e-4);
    TrpActorRef dog = trp_read(TrpActorRef, trp_player_pawn(world, 0), "friend");
    assert_ptr_equal(trp_get(world, trp_cast(Bomb, trp_get(world, dog))->other), chest);
}

TEST(a_level_is_remembered) {
    Patched game;
    start(&game);
    change_home(game.world);
    go(game.world, CAVE, 0);
    play_frames(game.world, 100);
    trp_buffer_free(&trace);
    go(game.world, "l.scene", 0);
    assert_trace("cave.leaving:l.scene cave.end home.entered:" CAVE " ");
    assert_home_is_as_it_was_left(game.world);
    stop(&game);
}

TEST(a_level_is_remembered_in_saves_made_at_every_step) {
    Patched game;
    start(&game);
    change_home(game.world);
    assert_true(trp_travel(game.world, CAVE, &(TrpTravelOptions){.spot = "mouth"}));
    save_and_load(&game);
    play_frames(game.world, 1);
    assert_at(trp_player_pawn(game.world, 0), 100, 0, 5);
    save_and_load(&game);
    go(game.world, "tower.scene", 0);
    save_and_load(&game);
    go(game.world, "l.scene", 0);
    assert_home_is_as_it_was_left(game.world);
    save_and_load(&game);
    assert_home_is_as_it_was_left(game.world);
    stop(&game);
}

static void assert_home_is_new(TrpWorld *world) {
    assert_one_hero_and_dog(world);
    assert_non_null(trp_find(world, "door"));
    assert_int_equal(bomb(world, "chest")->known, 0);
    assert_at(trp_player_pawn(world, 0), 11, 0, 0);
}

TEST(a_fresh_level_starts_over_but_places_no_second_hero) {
    Patched game;
    start(&game);
    change_home(game.world);
    go(game.world, CAVE, .spot = "mouth");
    go(game.world, "l.scene", .fresh = true);
    assert_home_is_new(game.world);
    assert_true(trp_level_is_remembered(game.world, CAVE));

    change_home(game.world);
    save_and_load(&game);
    go(game.world, "l.scene", .fresh = true);
    assert_home_is_new(game.world);

    change_home(game.world);
    go(game.world, CAVE, .forget = true);
    assert_false(trp_level_is_remembered(game.world, "l.scene"));
    save_and_load(&game);
    go(game.world, "l.scene", 0);
    assert_home_is_new(game.world);
    save_and_load(&game);
    stop(&game);
}

TEST(the_player_takes_the_place_of_a_levels_own) {
    Patched game;
    start(&game);
    TrpPawn *hero = trp_player_pawn(game.world, 0);
    go(game.world, "tower.scene", 0);
    assert_null(trp_player_controller(game.world, 1));
    assert_null(trp_find(game.world, "h"));
    assert_ptr_equal(trp_get(hero, bomb(game.world, "guard")->other), trp_find(hero, "shape"));
    assert_at(hero, 0, 50, 0);

    trp_destroy(hero);
    go(game.world, "tower.scene", .fresh = true);
    assert_null(trp_player_controller(game.world, 1));
    assert_ptr_equal(trp_player_pawn(game.world, 0), trp_find(game.world, "h"));
    assert_non_null(trp_player_pawn(game.world, 0));
    stop(&game);
}

TEST(a_failure_leaves_the_world_as_it_was) {
    Patched game;
    start(&game);
    TrpWorld *world = game.world;
    uint64_t hash = trp_world_hash(world);
    assert_false(trp_travel(world, "levels/cav.scene", NULL));
    assert_contains(assert_reported(game.stage.probe, TRP_READ_FAILED)->message, CAVE);

    assert_true(trp_travel(world, CAVE, &(TrpTravelOptions){.spot = "nose"}));
    play_frames(world, 1);
    assert_contains(assert_reported(game.stage.probe, TRP_UNKNOWN_ADDRESS)->message, "nose");

    scratch_write(&game.scratch, "shed.scene", "<scene><actor");
    assert_true(trp_travel(world, "shed.scene", NULL));
    play_frames(world, 2);
    assert_reported(game.stage.probe, TRP_BAD_XML);
    assert_int_equal(game.stage.probe->errors, 3);
    assert_trace("home.failed:" CAVE " home.failed:shed.scene ");
    assert_int_equal(trp_world_hash(world), hash);
    probe_clear(game.stage.probe);

    assert_true(trp_scene_open(world, CAVE) && trp_scene_open(world, CAVE));
    assert_true(trp_travel(world, "tower.scene", NULL));
    play_frames(world, 1);
    assert_contains(assert_reported(game.stage.probe, TRP_BAD_CALL)->message, "twice");
    assert_int_equal(count_scenes(world), 3);
    probe_clear(game.stage.probe);
    stop(&game);
}

TEST(no_lack_of_memory_loses_the_hero_or_a_level) {
    Patched game;
    start(&game);
    TrpWorld *world = game.world;
    Probe *probe = game.stage.probe;
    change_home(world);
    assert_true(trp_set_time_scale(bomb(world, "chest"), 0));
    TrpPawnRef hero = trp_ref(TrpPawn, trp_player_pawn(world, 0));
    for (size_t nth = 1, errors = 1; errors; nth++) {
        errors = 0;
        for (int leg = 0; leg < 2; leg++) {
            assert_true(trp_travel(world, leg ? "l.scene" : CAVE, NULL));
            probe->fail_at = probe->allocations + nth;
            play_frames(world, 1);
            errors += probe->allocations >= probe->fail_at;
            probe->fail_at = 0;
            assert_int_equal(count_scenes(world), 1);
            assert_non_null(trp_controller_of(trp_get(world, hero)));
        }
        probe_clear(probe);
        go(world, "l.scene", 0);
        assert_int_equal(bomb(world, "chest")->known, 7);
    }
    stop(&game);
}

TEST(a_rollback_undoes_travel) {
    Patched game;
    start(&game);
    TrpWorld *world = game.world;
    change_home(world);
    assert_true(trp_travel(world, CAVE, NULL));
    TrpSnapshot *before = trp_snapshot_create(world);
    play_frames(world, 1);
    uint64_t hash = trp_world_hash(world);
    TrpSnapshot *away = trp_snapshot_create(world);
    go(world, "l.scene", .fresh = true);
    assert_true(trp_snapshot_restore(before));
    assert_false(trp_level_is_remembered(world, "l.scene"));
    play_frames(world, 1);
    assert_int_equal(trp_world_hash(world), hash);
    go(world, "l.scene", .fresh = true);
    assert_true(trp_snapshot_restore(away));
    go(world, "l.scene", 0);
    assert_home_is_as_it_was_left(world);
    trp_snapshot_destroy(before);
    trp_snapshot_destroy(away);
    stop(&game);
}

static void hero_is_in_the_cave(TrpWorld *world) {
    assert_ptr_equal(trp_scene_of(trp_player_pawn(world, 0)), trp_scene_of(bomb(world, "bat")));
}

static void move_home_and_return(bool loads) {
    Patched game;
    start(&game);
    change_home(game.world);
    go(game.world, CAVE, 0);
    TrpBuffer moved = {0};
    trp_buffer_format(&moved, "<scene was='l.scene'><actor id='well' class='Bomb'/>%s",
                      home + strlen("<scene>"));
    scratch_delete(&game.scratch, "l.scene");
    scratch_write(&game.scratch, "levels/home.scene", moved.data);
    assert_true(trp_project_reload(game.stage.registry, NULL, 0));
    if (loads) {
        save_and_load(&game);
    }
    trp_buffer_free(&moved);
    go(game.world, "levels/home.scene", 0);
    assert_home_is_as_it_was_left(game.world);
    assert_int_equal(bomb(game.world, "well")->begun, 1);
    stop(&game);
}

TEST(a_remembered_level_follows_a_patch_and_a_move) {
    move_home_and_return(false);
    move_home_and_return(true);
}

static const char *slot;

static void save_to_slot(TrpWorld *world) {
    assert_true(trp_world_save(world, slot));
}

TEST(a_save_that_a_hook_asks_for_holds_the_new_level) {
    Patched game;
    start(&game);
    slot = scratch_path(&game.scratch, "slot.save");
    at_end_play = save_to_slot;
    go(game.world, CAVE, 0);
    at_end_play = NULL;
    trp_world_flush(game.world);
    patched_load(&game);
    hero_is_in_the_cave(game.world);
    assert_int_equal(count_scenes(game.world), 1);
    stop(&game);
}

TEST(a_graph_travels_and_hears_of_it) {
    Patched game;
    start(&game);
    TrpObject *porter = spawn_porter(game.world, CAVE);
    trp_spawn(porter, trp_class(TrpTraveller, porter), (TrpActor *)porter);
    assert_true(trp_timer_once(porter, "go", 0));
    play_frames(game.world, 1);
    hero_is_in_the_cave(game.world);
    assert_string_equal(trp_read(TrpScenePath, porter, "came_from").path, "l.scene");

    call(spawn_porter(game.world, ""), "go");
    assert_contains(assert_reported(game.stage.probe, TRP_GRAPH_FAULT)->message, "no scene");
    probe_clear(game.stage.probe);
    stop(&game);
}

TEST(a_graph_loads_and_unloads_a_further_scene) {
    Patched game;
    start(&game);
    trp_set_name(spawn_porter(game.world, "shed.scene"), "porter");
    call(trp_find(game.world, "@3"), "load");
    save_and_load(&game);
    TrpWorld *world = game.world;
    TrpObject *porter = trp_find(world, "@3");
    play_frames(world, 2);
    TrpActor *shed = trp_get(world, trp_read(TrpActorRef, porter, "loaded"));
    assert_non_null(shed);
    assert_ptr_equal(shed, trp_scene_loaded(world, "shed.scene"));
    bomb(shed, "rake")->known = 4;
    assert_true(trp_attach(trp_player_pawn(world, 0), shed));
    call(porter, "load");
    play_frames(world, 2);
    assert_int_equal(count_scenes(world), 2);

    call(porter, "unload");
    play_frames(world, 1);
    assert_int_equal(count_scenes(world), 1);
    assert_non_null(trp_player_pawn(world, 0));
    call(porter, "load");
    play_frames(world, 1);
    assert_int_equal(bomb(trp_scene_loaded(world, "shed.scene"), "rake")->known, 4);
    stop(&game);
}

TEST(further_scenes_leave_and_return_with_their_level_unless_they_stay) {
    Patched game;
    start(&game);
    assert_true(trp_level_add(game.world, "shed.scene", false));
    play_frames(game.world, 1);
    bomb(trp_scene_loaded(game.world, "shed.scene"), "rake")->known = 4;
    assert_non_null(trp_scene_create(game.world, "Menu"));
    go(game.world, CAVE, 0);
    assert_int_equal(count_scenes(game.world), 2);
    save_and_load(&game);
    TrpWorld *world = game.world;
    go(world, "l.scene", 0);
    assert_int_equal(bomb(trp_scene_loaded(world, "shed.scene"), "rake")->known, 4);

    go(world, "l.scene", .fresh = true);
    assert_null(trp_scene_loaded(world, "shed.scene"));
    assert_false(trp_level_is_remembered(world, "shed.scene"));
    TrpScene *shed = trp_scene_open(world, "shed.scene");
    trp_spawn(world, trp_class(TrpKeepLoaded, world), &shed->super);
    go(world, CAVE, 0);
    assert_ptr_equal(trp_scene_loaded(world, "shed.scene"), shed);
    stop(&game);
}

TEST(a_paused_part_of_a_level_is_still_paused_on_return) {
    Patched game;
    start(&game);
    TrpWorld *world = game.world;
    assert_true(trp_timer_once(bomb(world, "chest"), "ring", 0.5) &&
                trp_timer_once(trp_find(world, "door"), "ring", 0.5));
    assert_true(trp_set_time_scale(bomb(world, "chest"), 0) &&
                trp_set_time_scale(trp_scene_current(world), 0.5f));
    go(world, CAVE, 0);
    assert_float_equal(trp_time_scale(trp_player_pawn(world, 0)), 1, 0);
    play_frames(world, 100);
    go(world, "l.scene", 0);
    play_frames(world, 29);
    assert_float_equal(trp_timer_remaining(bomb(world, "chest"), "ring"), 0.5, 1e-6);
    assert_float_equal(trp_timer_remaining(trp_find(world, "door"), "ring"), 0.25, 1e-4);
    assert_float_equal(trp_time_scale(trp_player_pawn(world, 0)), 0.5f, 0);
    stop(&game);
}

TEST(a_graph_saves_and_loads_an_actor_in_the_current_folder_alone) {
    Patched game;
    start(&game);
    assert_true(platform_change_folder(game.scratch.folder));
    assert_true(stage_add(
        &game.stage,
        "<prefab name='Twin'><var name='file' type='string'/><var name='copy' type='ref:Actor'/>"
        "<event name='double'/><actor id='glow' class='Actor'/><graph>"
        "<node id='go' type='event' name='double'/><node id='file' type='get' name='file'/>"
        "<node id='hide' type='call' name='set_transient'><set name='target' ref='glow'/>"
        "<set name='transient' value='true'/></node>"
        "<node id='pawn' type='call' name='get_player_pawn'/>"
        "<node id='save' type='call' name='save_actor'/>"
        "<node id='load' type='call' name='load_actor'/><node id='copy' type='set' name='copy'/>"
        "<wire from='go.then' to='hide.exec'/><wire from='hide.then' to='save.exec'/>"
        "<wire from='pawn.result' to='save.target'/><wire from='file.value' to='save.path'/>"
        "<wire from='save.then' to='load.exec'/><wire from='file.value' to='load.path'/>"
        "<node id='all' type='call' name='save_game'><set name='path' value='all.save'/>"
        "<set name='title' value='Twins'/></node><wire from='copy.then' to='all.exec'/>"
        "<wire from='load.then' to='copy.exec'/><wire from='load.result' to='copy.value'/>"
        "</graph></prefab>"));
    TrpWorld *world = game.world;
    change_home(world);
    TrpActor *twin = spawn_named(world, "Twin", NULL);
    const char *const refused[] = {"", "l.scene", "../hero.save", "sub/../../hero.save"};
    for (size_t i = 0; i < TRP_COUNT(refused); i++) {
        assert_true(trp_set(twin, "file", TrpString, {refused[i], strlen(refused[i]), 0}));
        call(&twin->super, "double");
        assert_int_equal(game.stage.probe->errors, 2);
        probe_clear(game.stage.probe);
    }
    assert_true(trp_set(twin, "file", TrpString, TRP_STRING("hero.save")));
    call(&twin->super, "double");
    play_frames(world, 2);
    TrpActor *copy = trp_get(world, trp_read(TrpActorRef, twin, "copy"));
    assert_int_equal(trp_read(int, copy, "gold"), 3);
    assert_ptr_not_equal(copy, trp_player_pawn(world, 0));
    assert_ptr_equal(trp_parent(copy), trp_scene_current(world));
    assert_true(trp_is_transient(trp_find(twin, "glow")));
    TrpSaveLabel label;
    assert_true(trp_save_label("all.save", NULL, &label));
    assert_string_equal(label.title, "Twins");
    assert_true(platform_change_folder(".."));
    stop(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_player_and_marked_actors_come_along),
        cmocka_unit_test(a_disabled_mark_stays_and_a_marked_pawn_brings_its_controller),
        cmocka_unit_test(they_arrive_at_a_spot_by_its_id_or_its_name),
        cmocka_unit_test(a_level_is_remembered),
        cmocka_unit_test(a_level_is_remembered_in_saves_made_at_every_step),
        cmocka_unit_test(a_fresh_level_starts_over_but_places_no_second_hero),
        cmocka_unit_test(the_player_takes_the_place_of_a_levels_own),
        cmocka_unit_test(a_failure_leaves_the_world_as_it_was),
        cmocka_unit_test(no_lack_of_memory_loses_the_hero_or_a_level),
        cmocka_unit_test(a_rollback_undoes_travel),
        cmocka_unit_test(a_remembered_level_follows_a_patch_and_a_move),
        cmocka_unit_test(a_save_that_a_hook_asks_for_holds_the_new_level),
        cmocka_unit_test(a_graph_travels_and_hears_of_it),
        cmocka_unit_test(a_graph_loads_and_unloads_a_further_scene),
        cmocka_unit_test(further_scenes_leave_and_return_with_their_level_unless_they_stay),
        cmocka_unit_test(a_paused_part_of_a_level_is_still_paused_on_return),
        cmocka_unit_test(a_graph_saves_and_loads_an_actor_in_the_current_folder_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
