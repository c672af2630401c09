/* Runs the samples of collision.md. */
#include "stage.h"

TRP_CLASS(Player, TrpActor);
struct Player {
    TRP_EXTENDS(Player, TrpActor);
    int coins;
    TrpSphereShapeRef body;
};
TRP_DEFINE(Player, TRP_COMPONENT(body, TrpSphereShape));

TRP_CLASS(Coin, TrpActor);
struct Coin {
    TRP_EXTENDS(Coin, TrpActor);
    TrpSphereShapeRef trigger;
};

TRP_INTERFACE(Highlightable);
TRP_DEFINE(Highlightable);

#include "collision/overlaps-rays-and-picking.inc"
#include "collision/with-your-own-physics-engine.inc"

#include "collision/a-kind-of-your-own.inc"

TEST(a_coin_is_taken_by_touch_or_by_contact) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register(Player, stage.registry) && trp_register(Coin, stage.registry));
    TrpWorld *world = stage_play(&stage);
    Player *player = trp_spawn(world, trp_class(Player, world), NULL);
    trp_spawn(world, trp_class(Coin, world), NULL);
    Coin *far = trp_spawn(world, trp_class(Coin, world), NULL);
    trp_set_position(far, trp_vec3(9, 0, 0));
    trp_world_tick(world, 1);
    assert_int_equal(player->coins, 1);
    on_contact(&player->super, &far->super, true);
    trp_world_tick(world, 1);
    assert_int_equal(player->coins, 2);
    stage_close(&stage);
}

TEST(a_creature_is_picked_and_stops_at_a_wall_unless_it_ignores_it) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register(Player, stage.registry) &&
                trp_register(Highlightable, stage.registry));
    scratch_write(&stage.scratch, "main.scene",
                  "<scene><actor id='hero' class='Player'/>"
                  "<actor id='wall' class='Actor'><set name='position' value='3 0 0'/>"
                  "<component id='box' class='BoxShape'/></actor></scene>");
    TrpWorld *world = stage_play(&stage);
    Player *self = trp_first(Player, world);
    TrpSphereShape *body = trp_get(world, self->body);
    TrpBoxShape *wall = trp_first(TrpBoxShape, world);
    TrpVec2 mouse = {400, 300};
    TrpVec3 velocity = {10, 0, 0};
    float dt = 1;
#include "collision/channels.inc"
#include "collision/queries.inc"
    assert_ptr_equal(trp_ref_object(world, hovered), self);
#include "collision/sliding-along-walls.inc"
    assert_float_equal(trp_position(self).x, 2, 0.01);

    trp_shape_set_channels(body, CREATURES, WALLS);
    assert_false(trp_slide(body, velocity, &(TrpFilter){.channels = WALLS}).found);
    stage_close(&stage);
}

TEST(a_tile_is_broken_and_a_rounded_box_lies_behind_it) {
    Stage stage;
    stage_open(&stage);
    assert_true(trp_register(RoundedBox, stage.registry));
    stage_copy(&stage, "collision/naming-channels.xml", "troupe.xml");
    scratch_write(
        &stage.scratch, "main.scene",
        "<scene><actor id='level' class='Actor'><component id='map' class='TiledMap'>"
        "<set name='tile_width' value='8'/><set name='tile_height' value='8'/>"
        "<set name='tilesets'><item><set name='first_gid' value='1'/></item></set></component>"
        "<component id='layer' class='TiledTileLayer'/>"
        "<component id='tiles' class='TileShape'><set name='solid' "
        "value='true'/></component></actor>"
        "<actor id='pool' class='Actor'><set name='position' value='-20 0 4'/>"
        "<component id='box' class='RoundedBox'><set name='channels' value='Water'/></component>"
        "</actor></scene>");
    TrpWorld *world = stage_play(&stage);
    trp_set_tile(trp_first(TrpTiledTileLayer, world), 0, 0, (TrpTiledTile){.gid = 1});
    const TrpRay shot = {{20, 0, 4}, {-1, 0, 0}, 99};
    const TrpFilter filter = {.channels = trp_channels(world, "Walls, Water")};
    TrpHit hit = trp_cast_ray(world, shot, &filter);
    assert_float_equal(hit.distance, 12, 1e-4);
#include "collision/tile-layers.inc"
    assert_float_equal(trp_cast_ray(world, shot, &filter).distance, 38.75, 1e-4);
    stage_close(&stage);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tile_is_broken_and_a_rounded_box_lies_behind_it),
        cmocka_unit_test(a_coin_is_taken_by_touch_or_by_contact),
        cmocka_unit_test(a_creature_is_picked_and_stops_at_a_wall_unless_it_ignores_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
