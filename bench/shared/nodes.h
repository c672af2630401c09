/* The nodes of trees.h, as Troupe holds them. */
#ifndef BENCH_NODES_H
#define BENCH_NODES_H

#include "shared/stage.h"
#include "shared/trees.h"

TRP_CLASS(Look, TrpComponent);
struct Look {
    TRP_EXTENDS(Look, TrpComponent);
    TrpVec4 color, region;
};

TRP_CLASS(Link, TrpComponent);
struct Link {
    TRP_EXTENDS(Link, TrpComponent);
    TrpVec3 offset, axis;
    TrpActorRef target;
};

/* A stage with these classes. Every Look has a begin_play, which counts its calls. */
TrpWorld *nodes_stage_create(void);
/* How many have begun since this was last asked. */
size_t nodes_begun(void);

/* Builds a tree node by node, in the current scene. */
TrpActor *nodes_build(TrpWorld *world, uint32_t first_number, uint32_t size);
TrpActorClass nodes_prefab(TrpWorld *world, uint32_t size);
/* Builds the scene of the load and save rows, as the current one. */
TrpScene *nodes_build_scene(TrpWorld *world);
/* Replaces what `text` held. */
void nodes_write(const TrpScene *scene, TrpBuffer *text);
/* That scene's text, to be freed. */
TrpBuffer nodes_scene_text(void);
/* Writes it to bench.scene, in the current folder. */
void nodes_write_scene_file(void);
/* Gives a tree's nodes the values of the numbers from `first_number` on. */
void nodes_assign(TrpActor *root, uint32_t first_number, uint32_t size);
/* Of all the scene's trees. It fails unless each has its shape and refers only to itself. */
uint64_t nodes_checksum(TrpScene *scene, uint32_t tree_size);
/* Appends the prefab KindN of a large project. Its part "hand" is at a height of N. */
void nodes_write_kind(TrpBuffer *text, unsigned i);

#endif
