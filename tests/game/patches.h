/* A small project that can be patched at random, and that is valid after each patch. */
#ifndef TESTS_GAME_PATCHES_H
#define TESTS_GAME_PATCHES_H

#include "support/scratch.h"

enum { MOST_NODES = 8, FILE_COUNT = 4 };

/* A node's id is its index, so one that is taken out and put back is the same one. */
typedef struct Node {
    bool is_there;
    int parent, rank; /* -1 for the root */
    int cls, x, energy, pal;
    int bag, charm, shape; /* the first two are ids of the file, and so can change actors */
} Node;

typedef struct File {
    Node nodes[MOST_NODES];
    Node root;
    int score_type, score, renames, delay;
    bool extends_pup;
} File;

typedef struct Project {
    Scratch scratch;
    uint64_t seed;
    File files[FILE_COUNT]; /* Pup, Dog, Kennel and the level; each nests only those before it */
} Project;

/* Both write all the files. */
Project project_create(uint64_t seed);
void project_patch(Project *project);

#endif
