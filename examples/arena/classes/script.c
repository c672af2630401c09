/* The scripted player: it shoots what is nearest, keeps its distance, and picks things up. */
#include "hero.h"
#include "player.h"

static const float safe_distance = 110, shooting_distance = 270;

typedef struct Sighting {
    TrpActor *actor;
    TrpVec3 way;
    float distance;
} Sighting;

/* Of those on a channel that no wall hides. */
static Sighting nearest(TrpPawn *pawn, uint32_t channel) {
    TrpVec3 here = trp_world_position(pawn);
    TrpActorRef found[64];
    size_t count = trp_actors_in_sphere(pawn, here, SCREEN_WIDTH, &(TrpFilter){.channels = channel},
                                        found, TRP_COUNT(found));
    Sighting best = {.distance = INFINITY};
    for (size_t i = 0; i < count && i < TRP_COUNT(found); i++) {
        TrpActor *actor = trp_get(pawn, found[i]);
        TrpRay ray = trp_ray_between(here, trp_world_position(actor));
        if (ray.length < best.distance &&
            !trp_cast_ray(pawn, ray, &(TrpFilter){.channels = WALLS}).found) {
            best = (Sighting){actor, trp_vec3_normalize(ray.direction), ray.length};
        }
    }
    return best;
}

static bool fears_frost(TrpActor *enemy) {
    const Health *health = trp_component(Health, enemy);
    return health && health->weakness.cls == trp_class_named(DamageType, enemy, "FrostDamage").cls;
}

Controls script_controls(TrpPawn *pawn) {
    const Camera *camera = trp_component(Camera, pawn);
    if (!trp_is_active(camera)) {
        return (Controls){0};
    }
    TrpVec3 here = trp_world_position(pawn);
    TrpVec3 to_middle = trp_vec3_subtract(camera->anchor, here);
    Sighting enemy = nearest(pawn, ENEMIES), pickup = nearest(pawn, PICKUPS);

    Controls controls = {.shoot = enemy.distance < shooting_distance};
    controls.spells[fears_frost(enemy.actor)] = true;
    if (enemy.distance < safe_distance) {
        /* Backwards and sideways, which leads round the room and not into a corner. */
        TrpVec3 aside = trp_vec3_cross(enemy.way, trp_vec3(0, 1, 0));
        controls.walk = trp_vec3_add(trp_vec3_subtract(aside, enemy.way),
                                     trp_vec3_scale(to_middle, 1 / shooting_distance));
    } else if (pickup.actor) {
        controls.walk = pickup.way;
    } else if (trp_vec3_length(to_middle) > 8) {
        controls.walk = to_middle;
    }

    controls.aim =
        enemy.actor ? trp_world_position(enemy.actor) : trp_vec3_add(here, controls.walk);
    return controls;
}
