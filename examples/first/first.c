/* A class in C, a prefab and a scene in XML: load, spawn, cast and tick. */
#include <stdio.h>
#include <troupe/troupe.h>

TRP_CLASS(Enemy, TrpActor);
struct Enemy {
    TRP_EXTENDS(Enemy, TrpActor);
    float health, healing;
    TrpActorRef weapon;
};

static void enemy_tick(Enemy *self, float dt) {
    self->health += self->healing * dt;
}

TRP_DEFINE(Enemy,
    .tick = enemy_tick,
    TRP_PROPERTIES(TRP_PROPERTY(Enemy, health),
                   TRP_PROPERTY(Enemy, healing),
                   TRP_PROPERTY(Enemy, weapon)));

static void play(TrpWorld *world, TrpScene *scene) {
    EnemyClass goblin = trp_class_named(Enemy, world, "Goblin");
    trp_set_name(trp_spawn(world, goblin, NULL), "Snag");

    for (int frame = 0; frame < 60; frame++) {
        trp_world_tick(world, 1.0f / 60);
    }

    TRP_EACH_CHILD (TrpActor, actor, scene) {
        Enemy *enemy = trp_cast(Enemy, actor); /* NULL unless it is an Enemy */
        if (enemy) {
            TrpActor *weapon = trp_get(world, enemy->weapon); /* each copy has its own */
            printf("%s has %.0f health and a %s\n", trp_name(enemy), enemy->health,
                   trp_name(weapon));
        } else {
            printf("%s is no enemy\n", trp_name(actor));
        }
    }
}

int main(void) {
    TrpRegistry *registry = trp_registry_create(NULL);
    bool opened = registry && trp_register(Enemy, registry) &&
                  trp_project_open(registry, PROJECT_FOLDER, NULL);
    TrpWorld *world = opened ? trp_world_create(registry, NULL) : NULL;
    TrpScene *scene = world ? trp_scene_load(world, PROJECT_FOLDER "/camp.scene") : NULL;
    if (scene) {
        play(world, scene);
    }
    trp_world_destroy(world);
    trp_registry_destroy(registry);
    return scene ? 0 : 1;
}
