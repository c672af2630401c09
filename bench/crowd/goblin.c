#include "goblin.h"

TRP_DEFINE_ENUM(Form,
    TRP_MEMBER(FORM_DISC, "Disc"),
    TRP_MEMBER(FORM_BOX, "Box"),
    TRP_MEMBER(FORM_DIAMOND, "Diamond"),
    TRP_MEMBER(FORM_SPIKE, "Spike"),
    TRP_MEMBER(FORM_RING, "Ring"),
    TRP_MEMBER(FORM_GLOW, "Glow"));

TRP_DEFINE_ENUM(Layer,
    TRP_MEMBER(LAYER_BODIES, "Bodies"),
    TRP_MEMBER(LAYER_FLOOR, "Floor"),
    TRP_MEMBER(LAYER_AIR, "Air"));

static void flat_mesh_defaults(FlatMesh *self) {
    self->color = trp_vec3(1, 1, 1);
    self->zoom = self->opacity = 1;
}

TRP_DEFINE(FlatMesh,
    .defaults = flat_mesh_defaults,
    TRP_PROPERTIES(TRP_PROPERTY_OF(FlatMesh, form, Form),
                   TRP_PROPERTY_OF(FlatMesh, layer, Layer),
                   TRP_PROPERTY(FlatMesh, color),
                   TRP_PROPERTY(FlatMesh, offset),
                   TRP_PROPERTY(FlatMesh, size),
                   TRP_PROPERTY_OF(FlatMesh, fits, TrpBoxShapeRef),
                   TRP_PROPERTY(FlatMesh, degrees),
                   TRP_PROPERTY(FlatMesh, zoom),
                   TRP_PROPERTY(FlatMesh, opacity, .min = 0, .max = 1),
                   TRP_PROPERTY(FlatMesh, solid)));

static void animator_defaults(Animator *self) {
    self->speed = 2;
    self->depth = 0.08f;
}

static void animator_tick(Animator *self, float dt) {
    self->phase = fmodf(self->phase + self->speed * dt, 1);
    FlatMesh *mesh = trp_get(self, self->mesh);
    if (mesh) {
        mesh->zoom = 1 + self->depth * (fabsf(4 * self->phase - 2) - 1);
    }
}

TRP_DEFINE(Animator,
    .defaults = animator_defaults,
    .tick = animator_tick,
    TRP_PROPERTIES(TRP_PROPERTY_OF(Animator, mesh, FlatMeshRef),
                   TRP_PROPERTY(Animator, speed, .tooltip = "Breaths a second"),
                   TRP_PROPERTY(Animator, depth),
                   TRP_PROPERTY(Animator, phase)));

static void face(TrpActor *actor, TrpVec3 direction) {
    trp_set_rotation(actor,
                     trp_quat_from_axis(trp_vec3(0, 1, 0), trp_atan2(-direction.z, direction.x)));
}

static void health_fill(Health *self) {
    self->current = self->maximum;
}

static void health_heal(Health *self, float amount) {
    self->current = fminf(self->current + amount, self->maximum);
}

static void health_hurt(Health *self, float amount, TrpObjectClass type) {
    if (!self || self->current <= 0) {
        return;
    }
    float factor = trp_class_is_a(type.cls, self->weakness.cls) ? 2 : 1;
    self->current = fmaxf(self->current - amount * factor, 0);
    if (self->current == 0) {
        trp_broadcast(Emptied, self, &self->on_emptied);
    }
}

TRP_DEFINE(Health,
    .one_per_actor = true,
    TRP_PROPERTIES(TRP_PROPERTY(Health, maximum, .min = 0),
                   TRP_PROPERTY(Health, current, .min = 0),
                   TRP_PROPERTY_OF(Health, weakness, TrpObjectClass),
                   TRP_PROPERTY_OF(Health, on_emptied, Emptied)),
    TRP_FEATURE(Health, {TRP_INIT_DATA_AVAILABLE, .property = "maximum", .handler = health_fill}),
    TRP_FUNCTION(health_heal, void, heal, (float, amount)),
    TRP_FUNCTION(health_hurt, void, hurt, (float, amount), (TrpObjectClass, type)));

TRP_DEFINE(Highlightable);
TRP_DEFINE(Hostile);

static const float seconds_between_blows = 0.8f;

static void enemy_highlight(Enemy *self, bool on) {
    trp_set_enabled(trp_get(self, self->halo), on);
}

static void enemy_hunt(Enemy *self, TrpActorRef prey) {
    self->prey = prey;
}

static void enemy_die(Enemy *self) {
    if (self->remains.cls) {
        trp_spawn_with(self, self->remains, NULL,
                       TRP_VALUE("position", TrpVec3, trp_world_position(self)));
    }
    trp_destroy(self);
}

static void enemy_begin_play(Enemy *self) {
    trp_bind(Emptied, &trp_get(self, self->health)->on_emptied, self, "die");
}

static void enemy_keep_watch(Enemy *self) {
    TrpPawn *player = trp_player_pawn(self, 0);
    TrpRay view = trp_ray_between(trp_world_position(self), trp_world_position(player));
    if (player && view.length < self->sight &&
        !trp_cast_ray(self, view, &(TrpFilter){.channels = WALLS}).found) {
        self->prey = trp_ref(TrpActor, player);
    }
}

static void enemy_tick(Enemy *self, float dt) {
    TrpActor *prey = trp_get(self, self->prey);
    if (!trp_is_active(prey)) {
        enemy_keep_watch(self);
        return;
    }
    TrpVec3 way = trp_vec3_subtract(trp_world_position(prey), trp_world_position(self));
    face(trp_up(TrpActor, self), way);
    TrpHit hit = trp_slide_level(trp_get(self, self->shape),
                                 trp_vec3_scale(trp_vec3_normalize(way), self->speed * dt),
                                 &(TrpFilter){.channels = WALLS | HEROES | ENEMIES});

    self->rest = fmaxf(self->rest - dt, 0);
    if (trp_ref_equal(hit.actor, self->prey) && self->rest == 0) {
        health_hurt(trp_component(Health, prey), self->damage, (TrpObjectClass){0});
        self->rest = seconds_between_blows;
    }
}

static void enemy_shape_defaults(TrpSphereShape *shape) {
    trp_shape_set_channels(shape, ENEMIES, 0);
}

TRP_DEFINE(Enemy,
    .begin_play = enemy_begin_play,
    .tick = enemy_tick,
    TRP_COMPONENT(shape, TrpSphereShape, .defaults = enemy_shape_defaults),
    TRP_COMPONENT(health, Health),
    TRP_PROPERTIES(TRP_PROPERTY_OF(Enemy, halo, FlatMeshRef),
                   TRP_PROPERTY(Enemy, prey),
                   TRP_PROPERTY(Enemy, speed, .min = 0),
                   TRP_PROPERTY(Enemy, sight, .min = 0),
                   TRP_PROPERTY(Enemy, damage),
                   TRP_PROPERTY(Enemy, rest),
                   TRP_PROPERTY(Enemy, worth),
                   TRP_PROPERTY_OF(Enemy, remains, TrpActorClass)),
    TRP_FUNCTION(enemy_die, void, die),
    TRP_IMPLEMENTS(Highlightable, .highlight = enemy_highlight),
    TRP_IMPLEMENTS(Hostile, .hunt = enemy_hunt));

bool register_goblin(TrpRegistry *registry) {
    return trp_register(Enemy, registry) && trp_register(Animator, registry);
}
