/* The spheres of shared/spheres.h in ODE's quadtree. That divides X and Y, so here Z is up. */
#include "shared/spheres.h"

#include <ode/ode.h>
#include <stdlib.h>

enum { DEPTH = 8 }; /* 7 is about as fast, and 6 and 9 are slower */

typedef struct Field {
    dSpaceID space;
    dGeomID *spheres;
} Field;

static void place(dGeomID sphere, TrpVec3 position) {
    dGeomSetPosition(sphere, position.x, position.z, position.y);
}

static Field field_create(void) {
    dInitODE2(0);
    const dVector3 centre = {FIELD / 2.0, FIELD / 2.0, 0.5};
    const dVector3 half = {FIELD / 2.0 + 5, FIELD / 2.0 + 5, 1};
    Field field = {dQuadTreeSpaceCreate(NULL, centre, half, DEPTH),
                   bench_allocate(SPHERES, sizeof(dGeomID))};
    for (uint32_t i = 0; i < SPHERES; i++) {
        field.spheres[i] = dCreateSphere(NULL, SPHERE_RADIUS);
        dGeomSetData(field.spheres[i], &field.spheres[i]);
        place(field.spheres[i], sphere_position(i, 0));
        dSpaceAdd(field.space, field.spheres[i]);
        dSpaceClean(field.space); /* once for all would take the square of their number */
    }
    return field;
}

static void field_destroy(Field field) {
    dSpaceDestroy(field.space);
    free(field.spheres);
    dCloseODE();
}

static void count_pair(void *pairs, dGeomID a, dGeomID b) {
    dContactGeom contact;
    *(uint64_t *)pairs += (uint64_t)dCollide(a, b, 1, &contact, sizeof contact);
}

static void time_overlap(Bench *bench) {
    Field field = field_create();
    TrpVec3 *positions = mover_positions();
    while (bench_next_pass(bench)) {
        uint64_t pairs = 0;
        const TrpVec3 *position = positions;
        bench_start(bench);
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            for (uint32_t i = 0; i < SPHERES; i += MOVER_EVERY) {
                place(field.spheres[i], *position++);
            }
            dSpaceCollide(field.space, &pairs, count_pair);
        }
        bench_stop(bench, FRAMES);
        bench_checksum(bench, pairs);
    }
    free(positions);
    field_destroy(field);
}

typedef struct Nearest {
    dGeomID ray;
    TrpVec3 origin;
    dReal distance;
    dGeomID *sphere;
} Nearest;

/* As on our side, a ray hits the sphere that it starts in at once, and the oldest wins a tie. */
static void keep_nearest(void *user, dGeomID a, dGeomID b) {
    Nearest *nearest = user;
    dGeomID sphere = a == nearest->ray ? b : a;
    dContactGeom contact;
    if (!dCollide(nearest->ray, sphere, 1, &contact, sizeof contact)) {
        return;
    }
    TrpVec3 origin = nearest->origin;
    bool inside = dGeomSpherePointDepth(sphere, origin.x, origin.z, origin.y) >= 0;
    dReal distance = inside ? 0 : contact.depth;
    dGeomID *slot = dGeomGetData(sphere);
    if (!nearest->sphere || distance < nearest->distance ||
        (distance == nearest->distance && slot < nearest->sphere)) {
        nearest->distance = distance;
        nearest->sphere = slot;
    }
}

static void time_ray(Bench *bench) {
    Field field = field_create();
    SceneRay *rays = scene_rays();
    dGeomID ray = dCreateRay(NULL, RAY_LENGTH);
    while (bench_next_pass(bench)) {
        uint64_t sum = 0;
        bench_start(bench);
        for (uint32_t i = 0; i < RAYS; i++) {
            TrpVec3 from = rays[i].origin, along = rays[i].direction;
            Nearest nearest = {.ray = ray, .origin = from};
            dGeomRaySet(ray, from.x, from.z, from.y, along.x, along.z, along.y);
            dSpaceCollide2(ray, (dGeomID)field.space, &nearest, keep_nearest);
            sum += nearest.sphere ? (uint64_t)(nearest.sphere - field.spheres) + 1 : 0;
        }
        bench_stop(bench, RAYS);
        bench_checksum(bench, sum);
    }
    dGeomDestroy(ray);
    free(rays);
    field_destroy(field);
}

BENCH_SIDES({"overlap", time_overlap, BENCH_PEER}, {"ray", time_ray, BENCH_PEER});
