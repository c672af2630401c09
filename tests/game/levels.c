#include "game/levels.h"

#include "game/critters.h"

/* A local effect, with a timer that removes it. */
TRP_CLASS(Spark, TrpActor);
struct Spark {
    TRP_EXTENDS(Spark, TrpActor);
    float age;
};

static void spark_begin_play(Spark *self) {
    trp_timer_once(self, "fade", 0.5);
}

static void spark_tick(Spark *self, float dt) {
    self->age += dt;
}

static void spark_fade(Spark *self) {
    trp_destroy(self);
}

TRP_DEFINE(Spark, .transient = true, .begin_play = spark_begin_play, .tick = spark_tick,
    TRP_PROPERTIES(TRP_PROPERTY(Spark, age)), TRP_FUNCTION(spark_fade, void, fade));

bool register_level_classes(TrpRegistry *registry) {
    return trp_register(Spark, registry);
}

uint32_t count_lasting_objects(TrpWorld *world) {
    uint32_t count = (uint32_t)trp_world_object_count(world);
    TRP_EACH (Spark, spark, world) {
        count--;
    }
    return count;
}

void write_other_levels(Scratch *project) {
    scratch_write(project, "yard.scene",
                  "<scene><actor id='kennel' class='Kennel'/><actor id='dog' class='Dog'/>"
                  "<actor id='player' class='PlayerController'><set name='pawn' ref='dog'/></actor>"
                  "<actor id='stray' class='Pup'><set name='pal' ref='dog'/></actor></scene>");
    scratch_write(project, "shed.scene", "<scene><actor id='pup' class='Pup'/></scene>");
}

static bool one_in(TrpWorld *world, uint32_t count) {
    return !trp_random_below(world, count);
}

static void travel_at_random(TrpWorld *world) {
    bool to_yard = one_in(world, 2);
    TrpTravelOptions options = {.spot = one_in(world, 2) && to_yard ? "stray" : NULL};
    options.fresh = one_in(world, 5);
    options.forget = one_in(world, 8);
    trp_travel(world, to_yard ? "yard.scene" : "level.scene", &options);
}

void act_on_levels(TrpWorld *world, TrpActor *actor) {
    static const float scales[] = {0, 0.3f, 1, 1, 1, 1.7f};
    uint32_t choice = trp_random_below(world, 16);
    if (choice < 6) {
        trp_set_time_scale(actor, scales[choice]);
    } else if (choice < 9) {
        trp_set_time_scale(trp_spawn(world, trp_class(Spark, world), actor), 0.5f);
    } else if (choice < 11 && !trp_is_a(TrpScene, actor)) {
        trp_spawn(world, trp_class(TrpTraveller, world), actor);
    } else if (choice == 11) {
        trp_level_add(world, "shed.scene", one_in(world, 4));
    } else if (choice == 12) {
        trp_level_remove(world, "shed.scene", one_in(world, 4));
    } else if (choice > 13) {
        travel_at_random(world);
    }
}

void copy_through_a_save(TrpWorld *world) {
    enum { CROWD = 120 };
    TrpActor *actor = one_in(world, 12) ? pick_actor(world) : NULL;
    if (!actor || trp_is_a(TrpScene, actor) || count_lasting_objects(world) > CROWD) {
        return;
    }
    TrpBuffer bytes = {0};
    assert_true(trp_actor_save_bytes(actor, &bytes));
    if (one_in(world, 2)) {
        trp_destroy(actor);
    }
    trp_actor_load_bytes(world, bytes.data, bytes.length, pick_actor(world));
    trp_buffer_free(&bytes);
}
