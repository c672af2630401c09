/* Rollback, as netcode does it: guess a late input, and when it arrives, go back and play again. */
#include <stdio.h>
#include <troupe/troupe.h>

TRP_CLASS(Runner, TrpActor);
struct Runner {
    TRP_EXTENDS(Runner, TrpActor);
    float speed;
};

/* The snapshot also brings back the random numbers, and takes away what was spawned. */
static void runner_tick(Runner *self, float dt) {
    float stride = self->speed * dt * (1 + trp_random(trp_world(self)));
    trp_set_position(self, trp_vec3_add(trp_position(self), trp_vec3(stride, 0, 0)));
    if (self->speed > 0) {
        TrpActor *footprint = trp_spawn(self, trp_class(TrpActor, self), NULL);
        trp_set_position(footprint, trp_position(self));
    }
}

TRP_DEFINE(Runner, .tick = runner_tick, TRP_PROPERTIES(TRP_PROPERTY(Runner, speed)));

enum { LATE_FRAMES = 8 };
static const float guessed[LATE_FRAMES] = {6, 6, 6, 6, 6, 6, 6, 6};
static const float pressed[LATE_FRAMES] = {6, 6, 6, 0, 0, 0, 9, 9};

static TrpWorld *start(TrpRegistry *registry) {
    TrpWorld *world = trp_world_create(registry, &(TrpWorldOptions){.seed = 7});
    if (world && trp_scene_create(world, "track")) {
        trp_spawn(world, trp_class(Runner, world), NULL);
    }
    return world;
}

static void play(TrpWorld *world, const float *inputs) {
    for (int frame = 0; frame < LATE_FRAMES; frame++) {
        TRP_EACH (Runner, runner, world) {
            runner->speed = inputs[frame];
        }
        trp_world_tick(world, 1.0f / 60);
    }
}

static void compare(const char *moment, const TrpWorld *ours, const TrpWorld *theirs) {
    printf("%s: %zu objects here, %zu there; the hashes %s\n", moment, trp_world_object_count(ours),
           trp_world_object_count(theirs),
           trp_world_hash(ours) == trp_world_hash(theirs) ? "agree" : "differ");
}

int main(void) {
    TrpRegistry *registry = trp_registry_create(NULL);
    if (!registry || !trp_register(Runner, registry)) {
        trp_registry_destroy(registry);
        return 1;
    }
    TrpWorld *ours = start(registry), *theirs = start(registry);
    TrpSnapshot *confirmed = ours && theirs ? trp_snapshot_create(ours) : NULL;
    if (confirmed) {
        compare("At the start", ours, theirs);

        play(theirs, pressed);
        play(ours, guessed);
        compare("After guessing", ours, theirs);

        trp_snapshot_restore(confirmed);
        play(ours, pressed);
        compare("After rolling back", ours, theirs);
    }
    trp_snapshot_destroy(confirmed);
    trp_world_destroy(ours);
    trp_world_destroy(theirs);
    trp_registry_destroy(registry);
    return confirmed ? 0 : 1;
}
