/* A partial save that shares no instance with the world leaves its objects in place. The outcome
 * must be that of the long way, which captures and applies them all. */
#include "saves/patched.h"

#include <troupe/actor_tags.h>
#include <troupe/time_scale.h>

enum { SEEDS = 6, STEPS = 150, SAVES = 4, MOST_BOMBS = 512 };

static const char level[] =
    "<scene><actor id='door' class='Ticker'><set name='other' ref='gate/fuse'/></actor>"
    "<actor id='gate' class='Ticker'><set name='position' value='1 0 0'/></actor></scene>";
static const char ticker[] =
    "<prefab name='Ticker' extends='Bomb'><component id='shape' class='SphereShape'/>"
    "<var name='met' type='ref:Actor[]'/>"
    "<var name='scores' type='map(ref:Actor, int)'/>"
    "<actor id='fuse' class='Bomb'/><feature name='Lit'>"
    "<gate state='InitState.DataAvailable' property='other'/></feature>"
    "<graph><node id='on' type='event' name='begin_play'/>"
    "<node id='wait' type='delay'><set name='seconds' value='0.07'/></node>"
    "<node id='ring' type='call' name='ring'/><wire from='on.then' to='wait.exec'/>"
    "<wire from='wait.then' to='ring.exec'/><wire from='ring.then' "
    "to='wait.exec'/></graph></prefab>";

typedef struct Twin {
    Patched game;
    TrpBuffer saves[SAVES];
    uint64_t seed;
    int loads;
} Twin;

/* A world that keeps data for a missing class always takes the long way. The actor that has it is
 * transient, so that the twins hash alike. */
static void start(Twin *twin, uint64_t seed, const TrpBuffer *missing_class) {
    *twin = (Twin){.seed = seed};
    patched_start(&twin->game, "troupe.xml", "<project/>", "l.scene", level, "cave.scene", level,
                  "Ticker.prefab", ticker, "a.tags", "<tags><tag name='Hot'/></tags>");
    TrpWorld *world = twin->game.world;
    TrpActor *odd = missing_class ? trp_actor_load_bytes(world, missing_class->data,
                                                         missing_class->length, NULL)
                                  : spawn_named(world, "Actor", NULL);
    assert_true(odd && trp_set_transient(odd, true));
}

static Bomb *pick(Twin *twin) {
    Bomb *bombs[MOST_BOMBS];
    uint32_t count = 0;
    TRP_EACH (Bomb, bomb, twin->game.world) {
        assert_true(count < MOST_BOMBS);
        bombs[count++] = bomb;
    }
    return count ? bombs[random_below(&twin->seed, count)] : NULL;
}

static void change(Twin *twin, Bomb *bomb, Bomb *other) {
    switch (random_below(&twin->seed, 6)) {
    case 0:
        bomb->other = trp_ref(TrpObject, other);
        break;
    case 1:
        trp_timer_once(bomb, "ring", random_between(&twin->seed, 0, 0.3f));
        break;
    case 2:
        assert_true(trp_push_tag(bomb, trp_tag(bomb, "Hot")));
        break;
    case 3:
        assert_true(trp_set_time_scale(bomb, (float)random_below(&twin->seed, 4) / 2));
        break;
    case 4:
        assert_true(trp_bind(Died, &bomb->died, other, "ring"));
        break;
    default:
        trp_set_position(bomb, trp_vec3(random_between(&twin->seed, -2, 2), 0, 0));
        trp_broadcast(Died, other, &other->died);
    }
}

static void take_step(Twin *twin) {
    TrpWorld *world = twin->game.world;
    Bomb *bomb = pick(twin), *other = pick(twin);
    TrpBuffer *save = &twin->saves[random_below(&twin->seed, SAVES)];
    uint32_t choice = random_below(&twin->seed, 10);
    TrpActor *parent = random_below(&twin->seed, 2) ? trp_up(TrpActor, other) : NULL;
    if (!bomb || choice == 0) {
        assert_non_null(spawn_named(world, "Ticker", parent));
    } else if (choice <= 2) {
        trp_buffer_truncate(save, 0);
        assert_true(trp_actor_save_bytes(bomb, save));
        if (choice == 1 || trp_world_object_count(world) > MOST_BOMBS / 8) {
            trp_destroy(bomb);
        }
    } else if (choice == 3 && save->length) {
        assert_non_null(trp_actor_load_bytes(world, save->data, save->length, parent));
        twin->loads++;
    } else if (choice == 4) {
        TrpScene *cave = trp_scene_loaded(world, "cave.scene");
        assert_true(cave ? trp_level_leave(cave) : trp_level_enter(world, "cave.scene") != NULL);
    } else {
        change(twin, bomb, other);
    }
    play_frames(world, (int)random_below(&twin->seed, 3));
}

static void stop(Twin *twin) {
    assert_true(twin->loads > 0);
    assert_int_equal(twin->game.stage.probe->errors, 0);
    for (size_t i = 0; i < SAVES; i++) {
        trp_buffer_free(&twin->saves[i]);
    }
    patched_stop(&twin->game);
}

TEST(leaving_the_world_alone_gives_what_applying_it_again_does) {
    static Patched other; /* these and the twins would fill WebAssembly's stack */
    TrpBuffer ghost = {0};
    patched_start(&other, "l.scene", "<scene/>", "Ghost.prefab", "<prefab name='Ghost'/>");
    assert_true(trp_actor_save_bytes(spawn_named(other.world, "Ghost", NULL), &ghost));
    patched_stop(&other);
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        static Twin quick, slow;
        start(&quick, seed, NULL);
        start(&slow, seed, &ghost);
        for (int step = 0; step < STEPS; step++) {
            take_step(&quick);
            take_step(&slow);
            assert_int_equal(trp_world_hash(quick.game.world), trp_world_hash(slow.game.world));
        }
        stop(&quick);
        stop(&slow);
    }
    trp_buffer_free(&ghost);
}

TEST(what_a_patch_puts_in_a_loop_moves_up_to_the_scene_and_stays_in_place) {
    static const char side_by_side[] =
        "<prefab name='Pair'><actor id='a' class='Actor'/><actor id='b' class='Actor'/></prefab>";
    static const char nested[] = "<prefab name='Pair'><actor id='a' class='Actor'>"
                                 "<actor id='b' class='Actor'/></actor></prefab>";
    Patched game;
    TrpBuffer save = {0};
    patched_start(&game, "troupe.xml", "<project/>", "l.scene", "<scene/>", "Pair.prefab",
                  side_by_side);
    TrpActor *hill = spawn_named(game.world, "Actor", NULL);
    TrpActor *cart = spawn_named(game.world, "Actor", hill);
    TrpActor *pair = spawn_named(game.world, "Pair", NULL);
    trp_set_position(hill, trp_vec3(5, 0, 0));
    trp_set_position(cart, trp_vec3(0, 7, 0));
    assert_true(trp_attach(find_actor(pair, "a"), find_actor(pair, "b")));
    assert_true(trp_actor_save_bytes(pair, &save));
    trp_destroy(pair);
    scratch_write(&game.scratch, "Pair.prefab", nested);
    assert_true(trp_project_reload(game.stage.registry, NULL, 0));
    TrpActor *moved =
        find_actor(trp_actor_load_bytes(game.world, save.data, save.length, cart), "a");
    assert_ptr_equal(trp_parent(moved), trp_scene_current(game.world));
    assert_true(trp_world_position(moved).x == 5 && trp_world_position(moved).y == 7);
    trp_buffer_free(&save);
    patched_stop(&game);
}

TEST(a_load_that_runs_out_of_memory_loses_nothing) {
    Twin twin;
    start(&twin, 1, NULL);
    TrpWorld *world = twin.game.world;
    Probe *probe = twin.game.stage.probe;
    Bomb *door = trp_cast(Bomb, trp_find(world, "door"));
    TrpActor *guest = spawn_named(world, "Ticker", NULL);
    door->other = trp_ref(TrpObject, guest);
    assert_true(trp_actor_save_bytes(guest, twin.saves));
    trp_destroy(guest);
    uint64_t hash = trp_world_hash(world);
    for (size_t nth = 1; !twin.loads; nth++) {
        assert_int_equal(trp_world_hash(world), hash);
        probe->fail_at = probe->allocations + nth;
        guest = trp_actor_load_bytes(world, twin.saves->data, twin.saves->length, NULL);
        probe->fail_at = 0;
        assert_true(guest || probe->errors);
        twin.loads += guest != NULL;
        probe_clear(probe);
    }
    assert_ptr_equal(trp_get(world, door->other), guest);
    stop(&twin);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaving_the_world_alone_gives_what_applying_it_again_does),
        cmocka_unit_test(what_a_patch_puts_in_a_loop_moves_up_to_the_scene_and_stays_in_place),
        cmocka_unit_test(a_load_that_runs_out_of_memory_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
