/* One pass through the front door, as the manual shows it. */
#include "support/support.h"

#include <troupe/troupe.h>

#define Highlightable_FUNCTIONS (void, highlight, (bool, on)), (float, glow)
TRP_INTERFACE(Highlightable);
TRP_DEFINE(Highlightable);

TRP_CLASS(DamageType, TrpObject);
struct DamageType {
    TRP_EXTENDS(DamageType, TrpObject);
    float factor;
};
TRP_DEFINE(DamageType, TRP_PROPERTIES(TRP_PROPERTY(DamageType, factor)));

typedef enum Mood { CALM, ANGRY } Mood;
TRP_DEFINE_ENUM(Mood, TRP_MEMBER(CALM, "Calm"), TRP_MEMBER(ANGRY, "Angry", .was = "Cross"));

typedef struct Stats {
    int armor;
    TrpActorRef trainer;
    TrpString motto;
} Stats;
TRP_DEFINE_STRUCT(Stats, TRP_PROPERTY(Stats, armor), TRP_PROPERTY(Stats, trainer),
    TRP_PROPERTY(Stats, motto));

TRP_EVENT(Died, (TrpActorRef, victim), (float, overkill));

TRP_CLASS(Enemy, TrpActor);
#define Enemy_FUNCTIONS (float, hurt, (float, amount))
TRP_OVERRIDABLE(Enemy);
struct Enemy {
    TRP_EXTENDS(Enemy, TrpActor);
    float health;
    bool lit;
    Mood mood;
    TrpMeshRef body;
    DamageTypeClass damage_type;
    TRP_ARRAY(Stats) history;
    float weights[3];
    Died on_died;
    int deaths_seen, ticks;
};

static void enemy_defaults(Enemy *self) {
    self->health = 10;
    self->damage_type = trp_class(DamageType, self);
    trp_array_push(self, &self->history, {.armor = 3, .motto = TRP_STRING("grr")});
}

static void enemy_body_defaults(TrpMesh *mesh) {
    trp_string_set(mesh, &mesh->source, "enemy.glb");
}

static void enemy_tick(Enemy *self, float dt) {
    self->ticks += dt > 0;
}

static void enemy_highlight(Enemy *self, bool on) {
    self->lit = on;
}

static float enemy_glow(Enemy *self) {
    return self->lit ? 1 : 0;
}

static float enemy_hurt(Enemy *self, float amount) {
    self->health -= amount;
    if (self->health <= 0) {
        trp_broadcast(Died, self, &self->on_died, trp_ref(TrpActor, self), -self->health);
    }
    return self->health;
}

static void enemy_mourn(Enemy *self) {
    self->deaths_seen++;
}

TRP_DEFINE(Enemy,
    .defaults = enemy_defaults,
    .tick = enemy_tick,
    TRP_PROPERTIES(TRP_PROPERTY(Enemy, health, .min = 0, .was = "hp"),
                   TRP_PROPERTY_OF(Enemy, mood, Mood),
                   TRP_PROPERTY_OF(Enemy, damage_type, DamageTypeClass),
                   TRP_ARRAY_OF(Enemy, history, Stats),
                   TRP_FIXED_ARRAY_OF(Enemy, weights, float),
                   TRP_PROPERTY_OF(Enemy, on_died, Died)),
    TRP_COMPONENT(body, TrpMesh, .defaults = enemy_body_defaults),
    TRP_FUNCTION(enemy_mourn, void, mourn),
    TRP_OVERRIDES(Enemy, .hurt = enemy_hurt),
    TRP_IMPLEMENTS(Highlightable, .highlight = enemy_highlight, .glow = enemy_glow),
);

TRP_CLASS(Boss, Enemy);
struct Boss {
    TRP_EXTENDS(Boss, Enemy);
};

static float boss_hurt(Boss *self, float amount) {
    return trp_call_parent(Boss, Enemy, hurt, self, amount / 2).value;
}

TRP_DEFINE(Boss, TRP_OVERRIDES(Enemy, .hurt = boss_hurt));

TEST(classes_spawn_cast_clone_and_tick) {
    Probe probe = {0};
    TrpRegistry *registry =
        trp_registry_create(&(TrpRegistryOptions){probe_allocator(&probe), probe_log(&probe)});
    assert_true(trp_register(Boss, registry));
    TrpWorld *world = trp_world_create(registry, NULL);
    trp_scene_create(world, "main");

    Boss *boss = trp_spawn_with(world, trp_class(Boss, world), NULL, TRP_VALUE("hp", float, 4));
    Enemy *enemy = trp_cast(Enemy, boss);
    assert_string_equal(trp_text(trp_get(world, enemy->body)->source), "enemy.glb");
    HighlightableRef hovered = trp_as(Highlightable, boss);
    assert_true(trp_call(Highlightable, highlight, trp_get(world, hovered), true).ran);
    assert_true(trp_call(Highlightable, glow, boss).value == 1);

    enemy->history.items[0].trainer = trp_ref(TrpActor, boss);
    assert_true(trp_bind(Died, &enemy->on_died, boss, "mourn"));
    Enemy *copy = trp_clone(enemy, NULL);
    assert_ptr_equal(trp_get(world, copy->history.items[0].trainer), copy);
    assert_ptr_equal(trp_get(world, copy->body), trp_component(TrpMesh, copy));
    assert_false(copy->lit);
    assert_true(trp_call(Enemy, hurt, copy, 10).value == -1);
    assert_int_equal(copy->deaths_seen, 1);
    assert_int_equal(enemy->deaths_seen, 0);

    uint64_t hash = trp_world_hash(world);
    TrpSnapshot *snapshot = trp_snapshot_create(world);
    trp_destroy(boss);
    assert_null(trp_get(world, hovered));
    trp_world_tick(world, 0.1f);
    int ticks = 0;
    TRP_EACH (Enemy, each, world) {
        ticks += each->ticks;
    }
    assert_int_equal(ticks, 1);
    assert_true(trp_snapshot_restore(snapshot));
    assert_ptr_equal(trp_get(world, hovered), boss);
    assert_int_equal(trp_world_hash(world), hash);

    trp_snapshot_destroy(snapshot);
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    assert_quiet(&probe);
    assert_int_equal(probe.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(classes_spawn_cast_clone_and_tick)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
