#include "walker.h"

#include <stdio.h>

static void walker_defaults(Walker *self) {
    self->speed = 1;
}

static void arrive(Walker *self, const TrpActor *goal) {
    char line[200];
    snprintf(line, sizeof line, "%s reached %s", trp_name(self), trp_name(goal));
    trp_print(trp_world(self), line);
    trp_ref_set(&self->goal, NULL);
}

static void walker_tick(Walker *self, float dt) {
    const TrpActor *goal = trp_get(self->goal);
    if (!goal) {
        return;
    }
    TrpVec3 here = trp_world_position(self), there = trp_world_position(goal);
    TrpVec3 way = trp_vec3_subtract(there, here);
    float step = self->speed * dt;
    if (trp_vec3_length(way) > step) {
        TrpVec3 stride = trp_vec3_scale(trp_vec3_normalize(way), step);
        trp_set_world_position(self, trp_vec3_add(here, stride));
    } else {
        trp_set_world_position(self, there);
        arrive(self, goal);
    }
}

/* Prefabs, scenes, saves and the editor see the properties that are listed here. */
TRP_DEFINE(Walker,
    .defaults = walker_defaults,
    .tick = walker_tick,
    TRP_PROPERTIES(TRP_PROPERTY(Walker, speed, .min = 0),
                   TRP_PROPERTY(Walker, goal)));
