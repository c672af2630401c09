/* What a mover remembers of the room around it changes no result. */
#include "collision/space.h"
#include "collision/stage.h"

enum { MOVERS = 12, SIDE = 12, CELL = 10 };

typedef struct Cave {
    Stage stage;
    Tiles tiles;
    TrpShape *movers[MOVERS];
} Cave;

static void open_cave(Cave *cave, TrpTiledOrientation orientation) {
    stage_open(&cave->stage);
    TrpActor *walls = add_body(&cave->stage, "walls", trp_vec3(0, 0, 0));
    cave->tiles = add_tiles(walls, orientation, CELL, CELL);
    for (int i = 0; i < MOVERS; i++) {
        TrpActor *actor = add_body(&cave->stage, "mover", trp_vec3((float)(i * CELL), 0, 50));
        cave->movers[i] = i % 3 == 0   ? trp_up(TrpShape, add_box(actor, trp_vec3(4, 1, 1)))
                          : i % 3 == 1 ? trp_up(TrpShape, add_capsule(actor, 2, 3))
                                       : trp_up(TrpShape, add_sphere(actor, 3));
        trp_shape_set_channels(cave->movers[i], 2, 2);
    }
}

/* Gives how many had any. */
static int forget_clearances(Cave *cave) {
    int count = 0;
    TRP_EACH_ITEM (proxy, trp_space_current(cave->stage.world)->proxies) {
        count += proxy->clearance.radius > 0;
        proxy->clearance.radius = 0;
        proxy->is_in_the_open = false;
    }
    return count;
}

/* Tiles come and go, and movers slide, turn, grow and are put elsewhere. */
static int play_frame(Cave *cave, uint64_t seed, uint64_t headings, bool forgets) {
    int forgotten = 0;
    TrpVec3 cell = random_point(&seed, SIDE), chance = random_point(&seed, 1);
    if (chance.x > 0.3f) {
        trp_set_tile(cave->tiles.layer, (int32_t)fabsf(cell.x), (int32_t)fabsf(cell.z),
                     (TrpTiledTile){.gid = chance.y > 0});
    }
    for (int i = 0; i < MOVERS; i++) {
        TrpActor *actor = trp_parent(cave->movers[i]);
        trp_slide_level(cave->movers[i], random_point(&headings, 1.5f), NULL);
        forgotten += forgets ? forget_clearances(cave) : 0;
        chance = random_point(&seed, 1);
        if (chance.x > 0.95f) {
            trp_set_rotation(actor, random_rotation(&seed));
        } else if (chance.x > 0.9f) {
            float scale = 1.5f + chance.y;
            trp_set_scale(actor, trp_vec3(scale, scale, scale));
        } else if (chance.x > 0.88f) {
            trp_set_position(actor, trp_vec3(60 + 50 * chance.y, 0, 60 + 50 * chance.z));
        }
    }
    trp_world_tick(cave->stage.world, 0.1f);
    return forgotten;
}

TEST(movers_go_and_touch_as_they_do_when_they_remember_nothing) {
    const TrpTiledOrientation orientations[] = {TRP_TILED_ORTHOGONAL, TRP_TILED_ISOMETRIC};
    for (size_t i = 0; i < TRP_COUNT(orientations); i++) {
        Cave usual, forgetful;
        int forgotten = 0;
        open_cave(&usual, orientations[i]);
        open_cave(&forgetful, orientations[i]);
        for (uint64_t frame = 1; frame <= 600; frame++) {
            play_frame(&usual, frame * 7919, 1 + frame / 30, false);
            forgotten += play_frame(&forgetful, frame * 7919, 1 + frame / 30, true);
            assert_int_equal(trp_world_hash(usual.stage.world),
                             trp_world_hash(forgetful.stage.world));
        }
        assert_true(forgotten > 1000 && usual.stage.heard.length > 100);
        assert_string_equal(trp_buffer_text(&usual.stage.heard),
                            trp_buffer_text(&forgetful.stage.heard));
        stage_close(&usual.stage);
        stage_close(&forgetful.stage);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(movers_go_and_touch_as_they_do_when_they_remember_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
