/* A frame of effects that start, act and end: see shared/effects.h. */
#include "shared/effects.h"

#include "shared/stage.h"

#include <stdlib.h>
#include <troupe/abilities.h>

TRP_CLASS(Unit, TrpActor);
struct Unit {
    TRP_EXTENDS(Unit, TrpActor);
    TrpGameplayAttribute speed, armor, health, max_health;
    uint32_t changes;
};

static void unit_defaults(Unit *self) {
    self->speed = self->armor = TRP_ATTRIBUTE(4);
    self->health = self->max_health = TRP_ATTRIBUTE(100000);
}

static void unit_hear(Unit *self, TrpString attribute, float before, float after,
                      TrpGameplayEffectClass effect, TrpActorRef source) {
    (void)attribute, (void)before, (void)after, (void)effect, (void)source;
    self->changes++;
}

TRP_DEFINE(Unit,
    .defaults = unit_defaults,
    TRP_PROPERTIES(
        TRP_PROPERTY_OF(Unit, speed, TrpGameplayAttribute, .min = 0),
        TRP_PROPERTY_OF(Unit, armor, TrpGameplayAttribute),
        TRP_PROPERTY_OF(Unit, health, TrpGameplayAttribute, .min = 0, .max_name = "max_health"),
        TRP_PROPERTY_OF(Unit, max_health, TrpGameplayAttribute)),
    TRP_IMPLEMENTS(TrpAttributeListener, .attribute_changed = unit_hear));

/* clang-format off */
#define SET(name, value) "<set name='" name "' value='" value "'/>"
#define GRANTS(tag) "<set name='grants'><item value='" tag "'/></set>"
#define EFFECT(name, attribute, operation, amount, more) \
    {name ".prefab", "<prefab name='" name "' extends='GameplayEffect'>" SET("duration", "19.5") \
     more "<set name='modifiers'><item>" SET("attribute", attribute) SET("operation", operation) \
     SET("amount", amount) "</item></set></prefab>"}

static const TrpSource files[] = {
    EFFECT("Haste", "speed", "Percent", "25", GRANTS("Hasted")),
    EFFECT("Boots", "speed", "Add", "1", ""),
    EFFECT("Rust", "armor", "Multiply", "0.5", GRANTS("Rusty")),
    EFFECT("Vigour", "max_health", "Percent", "25", ""),
    EFFECT("Poison", "health", "Add", "-1", GRANTS("Poisoned") SET("period", "1")),
    {"game.tags", "<tags><tag name='Hasted'/><tag name='Rusty'/><tag name='Poisoned'/></tags>"}};
/* clang-format on */

static Unit *units[EFFECT_ACTORS];
static TrpGameplayEffectClass kinds[EFFECT_KINDS];

static void play_cycle(TrpWorld *world, const uint32_t *slots) {
    for (int frame = 0; frame < EFFECT_CYCLE; frame++) {
        for (int i = first_slot_of(frame); i < first_slot_of(frame + 1); i++) {
            trp_apply_effect(units[slots[i] / EFFECT_KINDS], kinds[slots[i] % EFFECT_KINDS]);
        }
        trp_world_tick(world, 1.0f / EFFECT_FRAME_RATE);
    }
}

static uint64_t take_checksum(void) {
    uint64_t sum = 0;
    for (int i = 0; i < EFFECT_ACTORS; i++) {
        sum += units[i]->changes + (uint64_t)(units[i]->speed.current * 4) +
               trp_actor_tags(units[i])->count;
        units[i]->changes = 0;
    }
    return sum;
}

static void time_effects(Bench *bench) {
    TrpWorld *world = stage_create();
    TrpRegistry *registry = trp_registry(world);
    BENCH_REQUIRE(trp_register_abilities(registry) && trp_register(Unit, registry) &&
                  trp_project_add(registry, files, TRP_COUNT(files)));
    for (int i = 0; i < EFFECT_KINDS; i++) {
        kinds[i].cls = trp_project_class_in(registry, files[i].path);
    }
    for (int i = 0; i < EFFECT_ACTORS; i++) {
        units[i] = trp_spawn(world, trp_class(Unit, world), NULL);
    }
    uint32_t *slots = bench_shuffled(EFFECT_SLOTS, EFFECT_SEED);
    play_cycle(world, slots);
    take_checksum();
    while (bench_next_pass(bench)) {
        bench_start(bench);
        play_cycle(world, slots);
        bench_stop(bench, EFFECT_CYCLE);
        bench_checksum(bench, take_checksum());
    }
    free(slots);
    stage_destroy(world);
}

BENCH_SIDES({"effects", time_effects, BENCH_OURS, "LuaJIT, compiled", 2});
