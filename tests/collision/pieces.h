/* An oracle for shapes of any kind. Each is made together with a list of the convex pieces that it
 * should fill, and two pieces are measured by trying every direction that could part them. */
#ifndef TESTS_COLLISION_PIECES_H
#define TESTS_COLLISION_PIECES_H

#include "collision/stage.h"

enum { MOST_CORNERS = 24, MOST_DIRECTIONS = 8, MOST_PIECES = 64 };

/* The hull of its corners, padded by a radius. */
typedef struct Piece {
    TrpVec3 corners[MOST_CORNERS], directions[MOST_DIRECTIONS]; /* those are of its edges */
    int corner_count, direction_count;
    float radius;
} Piece;

typedef struct Model {
    TrpActor *actor;
    Piece pieces[MOST_PIECES]; /* in the world, when it was made */
    int count;
} Model;

typedef enum Kind { SPHERE, CAPSULE, BOX, POLYGON, POLYLINE, ELLIPSE, TILES, KINDS } Kind;

/* A body with one shape, turned at random, at most `reach` from the origin along each axis. */
void make_model(Model *model, Stage *stage, Kind kind, float reach);
/* One that has no actor. */
void make_ball(Model *model, TrpVec3 centre, float radius);
/* How near `a` comes to `b` while it is moved from `from` to `to`; below zero if they overlap. Any
 * distance over a tenth may be given as a larger one. */
double least_distance(const Model *a, TrpVec3 from, TrpVec3 to, const Model *b);

#endif
