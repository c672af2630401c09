/* A registry and a playing world with one scene, for our side of a row. */
#ifndef BENCH_STAGE_H
#define BENCH_STAGE_H

#include "harness/bench.h"

#include <troupe/troupe.h>

/* Any diagnostic, even a warning, fails the benchmark. */
TrpRegistry *stage_create_registry(void);
TrpWorld *stage_create(void);
TrpWorld *stage_create_with(const TrpWorldOptions *options);
/* Destroys the registry too. */
void stage_destroy(TrpWorld *world);
/* Adds a component to `*actor`, which it replaces by a new one for every eighth `index`. */
TrpComponent *stage_add_component(TrpWorld *world, TrpComponentClass cls, size_t index,
                                  TrpActor **actor);

#endif
