#include "hero.h"

#include "match.h"
#include "player.h"

TRP_DEFINE(HeroData, TRP_PROPERTIES(TRP_PROPERTY(HeroData, speed)));

static void hero_pawn_shape_defaults(TrpSphereShape *shape) {
    trp_sphere_set_radius(shape, 15);
    trp_shape_set_channels(shape, HEROES, 0);
}

/* Pickups, fixtures and stairs all act when a hero touches them, which is for the server to say. */
static void hero_pawn_begin_play(HeroPawn *self) {
    if (!trp_has_authority(self)) {
        trp_shape_set_channels(trp_get(self->shape), HEROES, ~(uint32_t)WALLS);
    }
}

TrpActorRef nearest_hero(TrpWorld *world, TrpVec3 place) {
    TrpActorRef nearest = {0};
    float least = INFINITY;
    TRP_EACH (HeroPawn, hero, world) {
        float distance = trp_vec3_length(trp_vec3_subtract(trp_world_position(hero), place));
        if (trp_is_active(hero) && distance < least) {
            nearest = trp_ref(TrpActor, hero);
            least = distance;
        }
    }
    return nearest;
}

TRP_DEFINE(HeroPawn,
    .replicated = true,
    .begin_play = hero_pawn_begin_play,
    TRP_STATIC_PURE_FUNCTION(nearest_hero, TrpActorRef, nearest_hero, (TrpVec3, place)),
    TRP_COMPONENT(extension, TrpPawnExtension),
    TRP_COMPONENT(shape, TrpSphereShape, .defaults = hero_pawn_shape_defaults));

/* ---- Hero ---- */

/* The pawn has its data and its controller by now. */
static void hero_take_data_and_input(Hero *self) {
    TrpActor *pawn = trp_parent(self);
    self->data = trp_class_cast(HeroData, trp_component(TrpPawnExtension, pawn)->pawn_data);
    trp_bind_input(pawn, trp_native_tag(self, &Input_Move), TRP_CHANGED, self, "walk");
    trp_bind_input(pawn, trp_native_tag(self, &Input_Aim), TRP_CHANGED, self, "turn");
}

static void hero_walk(Hero *self, TrpTag action, TrpVec3 value) {
    (void)action;
    self->way = trp_vec3_normalize(value);
}

static void hero_turn(Hero *self) {
    TrpVec3 aim = trp_input_value(self, trp_native_tag(self, &Input_Aim));
    face(trp_parent(self), trp_vec3_subtract(aim, trp_world_position(trp_parent(self))));
}

static void hero_watch_health(Hero *self) {
    Health *health = trp_component(Health, trp_parent(self));
    trp_bind(Emptied, &health->on_emptied, self, "fall");
}

static void hero_fall(Hero *self) {
    trp_set_enabled(trp_parent(self), false);
    if (!nearest_hero(trp_world(self), trp_vec3(0, 0, 0)).handle) {
        match_end(trp_world(self), false);
    }
}

void hero_step(Hero *self, TrpVec3 way, float dt) {
    HeroPawn *pawn = trp_owner(HeroPawn, self);
    const HeroData *data = trp_defaults(self->data);
    if (!data) {
        return;
    }
    trp_slide_level(pawn->shape, trp_vec3_scale(way, data->speed * dt),
                    &(TrpFilter){.channels = WALLS});
    hero_turn(self);
}

static void hero_tick(Hero *self, float dt) {
    if (trp_has_authority(self) && !self->is_predicted) {
        hero_step(self, self->way, dt);
    }
}

TRP_DEFINE(Hero,
    .tick = hero_tick,
    TRP_OWNER(HeroPawn),
    TRP_TICK_AFTER(Player),
    TRP_PROPERTIES(TRP_PROPERTY_OF(Hero, data, HeroDataClass), TRP_PROPERTY(Hero, way)),
    TRP_FEATURE(Hero,
        {TRP_INIT_DATA_INITIALIZED, .feature = "PawnExtension", .handler = hero_take_data_and_input},
        {TRP_INIT_GAMEPLAY_READY, .feature = "Health", .handler = hero_watch_health}),
    TRP_FUNCTION(hero_walk, void, walk, (TrpTag, action), (TrpVec3, value)),
    TRP_FUNCTION(hero_turn, void, turn),
    TRP_FUNCTION(hero_fall, void, fall));

/* ---- Camera ---- */

static void camera_follow(Camera *self) {
    TrpVec3 away = trp_vec3_subtract(trp_world_position(trp_parent(self)), self->anchor);
    self->focus = trp_vec3_add(self->anchor, trp_vec3_scale(away, self->follow));
}

static void camera_tick(Camera *self, float dt) {
    (void)dt;
    camera_follow(self);
}

TRP_DEFINE(Camera,
    .tick = camera_tick,
    .tick_group = TRP_TICK_LATE,
    TRP_PROPERTIES(TRP_PROPERTY(Camera, anchor),
                   TRP_PROPERTY(Camera, focus),
                   TRP_PROPERTY(Camera, follow, .min = 0, .max = 1)),
    TRP_FEATURE(Camera, {TRP_INIT_DATA_INITIALIZED, .feature = "Hero", .handler = camera_follow}));

TrpCamera camera_view(TrpWorld *world) {
    const Camera *camera = trp_component(Camera, trp_player_pawn(world, 0));
    TrpVec3 focus = camera ? camera->focus : trp_vec3(0, 0, 0);
    return (TrpCamera){.position = trp_vec3_add(focus, trp_vec3(0, 500, 0)),
                       .target = focus,
                       .view_height = SCREEN_HEIGHT,
                       .screen = {SCREEN_WIDTH, SCREEN_HEIGHT}};
}
