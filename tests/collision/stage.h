/* A world of actors that write down the overlap events that they hear, and random shapes for it. */
#ifndef TESTS_COLLISION_STAGE_H
#define TESTS_COLLISION_STAGE_H

#include "support/support.h"

#include <troupe/troupe.h>

typedef struct Stage {
    Probe own_probe, *probe;
    TrpWorld *world;
    TrpBuffer heard; /* "a+b " when a hears that b begins to overlap it, and "a-b " at the end */
    /* Runs inside each of a Body's hooks, after the event is written down. */
    void (*react)(struct Stage *stage, TrpActor *self, TrpActor *other, bool begins);
    /* If there is one, hits are written down as "a!b ", and then it runs. */
    void (*react_to_hit)(struct Stage *stage, TrpObject *self, const TrpHit *hit);
    uint64_t seed;
} Stage;

TRP_CLASS(Body, TrpActor);
struct Body {
    TRP_EXTENDS(Body, TrpActor);
    uint32_t number;
};

/* A component that writes down what it hears, under its own name. */
TRP_CLASS(Ear, TrpComponent);
struct Ear {
    TRP_EXTENDS(Ear, TrpComponent);
};

/* False if memory runs out; it must be closed all the same. */
bool stage_try_open(Stage *stage, Probe *probe);
void stage_open(Stage *stage);
/* With its own probe, it also checks that nothing was reported or leaked. */
void stage_close(Stage *stage);

void expect_heard(Stage *stage, const char *events);
/* Runs a frame first. */
void expect_frame(Stage *stage, const char *events);

TrpActor *add_body(Stage *stage, const char *name, TrpVec3 position);
TrpSphereShape *add_sphere(TrpActor *actor, float radius);
TrpBoxShape *add_box(TrpActor *actor, TrpVec3 half_extents);
TrpCapsuleShape *add_capsule(TrpActor *actor, float radius, float half_height);
TrpPolygonShape *add_polygon(TrpActor *actor, float half_height, const TrpVec2 *points,
                             size_t count);

typedef struct Tiles {
    TrpTiledMap *map;
    TrpTiledTileLayer *layer;
    TrpTileShape *shape;
} Tiles;

/* An empty solid layer, with cells of that size. The gid 1 has no collider, so it fills its cell.
 */
Tiles add_tiles(TrpActor *actor, TrpTiledOrientation orientation, int32_t width, int32_t height);
/* Gives the new tile's gid. */
uint32_t add_tile_with(Tiles tiles, TrpTiledCollider collider);
/* A body on the X axis, with a sphere of radius 1. */
TrpActor *add_ball(Stage *stage, const char *name, float x);

TrpVec3 random_point(uint64_t *seed, float reach);
/* A third of them are quarter turns, which line faces and axes up with each other. */
TrpQuat random_rotation(uint64_t *seed);
/* A body, at most `reach` from the origin along each axis, with one shape of any kind. */
TrpActor *add_random_body(Stage *stage, float reach);

#define assert_near(value, expected, tolerance) \
    assert_true(fabs((double)(value) - (double)(expected)) <= (tolerance))
#define assert_at(vector, tolerance, ...) \
    assert_near(trp_vec3_length(trp_vec3_subtract(vector, trp_vec3(__VA_ARGS__))), 0, tolerance)

#endif
