/* Overlaps and rays against the Open Dynamics Engine, where it is installed. */
#include "collision/oracle.h"

#ifdef HAVE_ODE
#include <ode/ode.h>

/* ODE's capsules lie along Z, so its Y and Z are our -Z and Y. */
static dGeomID geom_of(TrpActor *actor, float margin) {
    Figure figure = figure_of(actor, margin);
    TrpVec3 size = trp_vec3_scale(figure.half, 2);
    dGeomID geom = figure.is_box ? dCreateBox(NULL, size.x, size.z, size.y)
                   : size.y > 0  ? dCreateCapsule(NULL, figure.radius, size.y)
                                 : dCreateSphere(NULL, figure.radius);
    TrpMatrix at = trp_world_transform(actor);
    dMatrix3 rotation;
    dRFrom2Axes(rotation, at.x.x, at.x.y, at.x.z, -at.z.x, -at.z.y, -at.z.z);
    dGeomSetRotation(geom, rotation);
    dGeomSetPosition(geom, at.origin.x, at.origin.y, at.origin.z);
    return geom;
}

static bool collide(dGeomID a, dGeomID b, dContactGeom *contact) {
    dContactGeom contacts[4] = {0};
    int count = dCollide(a, b, TRP_COUNT(contacts), contacts, sizeof *contacts);
    *contact = contacts[0];
    dGeomDestroy(a);
    dGeomDestroy(b);
    return count > 0;
}

static bool ode_overlap(TrpActor *a, TrpActor *b, float margin) {
    dContactGeom contact;
    return collide(geom_of(a, margin), geom_of(b, margin), &contact);
}

static double ode_ray(TrpActor *actor, TrpRay ray, float margin, TrpVec3 *normal) {
    TrpVec3 from = ray.origin, along = ray.direction;
    dContactGeom contact;
    dGeomID start = dCreateSphere(NULL, 1e-6);
    dGeomSetPosition(start, from.x, from.y, from.z);
    if (collide(start, geom_of(actor, margin), &contact)) {
        return 0;
    }
    dGeomID line = dCreateRay(NULL, ray.length);
    dGeomRaySet(line, from.x, from.y, from.z, along.x, along.y, along.z);
    if (!collide(line, geom_of(actor, margin), &contact)) {
        return INFINITY;
    }
    *normal =
        trp_vec3((float)contact.normal[0], (float)contact.normal[1], (float)contact.normal[2]);
    return contact.depth;
}

TEST(overlaps_and_rays_agree_with_ode) {
    const Oracle ode = {ode_overlap, ode_ray};
    dInitODE2(0);
    for (uint64_t seed = 11; seed <= 13; seed++) {
        compare_overlaps_with(&ode, seed);
        compare_rays_with(&ode, seed);
    }
    dCloseODE();
}
#else
TEST(overlaps_and_rays_agree_with_ode) {
    skip();
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(overlaps_and_rays_agree_with_ode)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
