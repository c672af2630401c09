/* A game in a folder whose files a test patches, to look at the world after a reload and a load. */
#ifndef TESTS_SAVES_PATCHED_H
#define TESTS_SAVES_PATCHED_H

#include "project/stage.h"

TRP_EVENT(Died);

/* Counts its hooks in reflected values, which saves carry along. */
TRP_CLASS(Bomb, TrpActor);
struct Bomb {
    TRP_EXTENDS(Bomb, TrpActor);
    int begun, rung, touching, known;
    TrpObjectRef other;
    Died died;
};

/* Has the same function as Bomb, and no base in common with it but Actor. */
TRP_CLASS(Clock, TrpActor);
struct Clock {
    TRP_EXTENDS(Clock, TrpActor);
    int begun, rung;
};

TRP_CLASS(Purse, TrpComponent);
struct Purse {
    TRP_EXTENDS(Purse, TrpComponent);
    int gold, size, begun;
};

typedef struct Patched {
    Scratch scratch;
    Stage stage;
    TrpWorld *world;                                 /* the stage's */
    const TrpSystem *system;                         /* that each new build registers, or NULL */
    bool (*register_classes)(TrpRegistry *registry); /* the same for further classes */
} Patched;

/* The arguments are file names and texts in turn. The game starts in l.scene. */
#define patched_start(game, ...) patched_start_with(game, (const char *const[]){__VA_ARGS__, NULL})
#define patched_start_for(game, register_classes, ...) \
    patched_start_for_(game, register_classes, (const char *const[]){__VA_ARGS__, NULL})
void patched_start_for_(Patched *game, bool (*register_classes)(TrpRegistry *registry),
                        const char *const *files);
void patched_start_with(Patched *game, const char *const *files);
/* Saves, writes the files, and calls `look` after a reload and again after a load by a new build.
 * The two must hash alike. The loaded world goes on. */
#define patched_apply(game, look, ...) \
    patched_apply_with(game, look, (const char *const[]){__VA_ARGS__, NULL})
void patched_apply_with(Patched *game, void (*look)(TrpWorld *world), const char *const *files);
/* Replaces the world with that of slot.save, in a new build. */
void patched_load(Patched *game);
void patched_stop(Patched *game);

void play_frames(TrpWorld *world, int frames);
TrpActor *spawn_named(TrpWorld *world, const char *name, TrpActor *parent);

#endif
