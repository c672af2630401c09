/* Finding the pairs of convex parts by which two geometries can meet. */
#ifndef TRP_COLLISION_PROBE_H
#define TRP_COLLISION_PROBE_H

#include "collision/geometry.h"

/* A search for the pairs of parts that come within `margin` as the first geometry moves. */
typedef struct TrpPartSearch {
    /* Called for each pair: a part of the first geometry, and one of the second. */
    void (*test)(struct TrpPartSearch *search, const TrpSolid *a, const TrpSolid *b);
    TrpVec3 direction; /* of unit length, or zero */
    double length;     /* `test` may shorten it; below zero ends the search */
    float margin;
    bool is_listing;         /* end the search where an outline's inside could matter */
    bool walls_only;         /* ignore the insides of outlines */
    const TrpFrame *upright; /* set by the search if all parts are prisms of one height */
} TrpPartSearch;

void trp_search_parts(TrpPartSearch *search, const TrpGeometry *a, const TrpGeometry *b);

/* A moving rectangle, seen from above: its centre, its motion for each unit of the search's length,
 * and its half extents. */
typedef struct TrpTrack {
    double at[2], step[2], reach[2];
} TrpTrack;

/* One convex solid on its way through a compound. */
struct TrpProbe {
    TrpPartSearch *search;
    const TrpSolid *solid;
    const TrpFrame *frame;
    bool is_of_second; /* the solid is of the second geometry, and so it moves the other way */
    /* If not NULL, `solid` only encloses this compound, and each part that is found is tested
     * against the compound in turn. */
    const TrpGeometry *next;
    /* The rest is in the compound's own space, with heights as the frame's rows give them. */
    TrpTrack track;
    double round; /* the part of the track's reach that is the same in every direction */
    double core_reach[2];
    double height, climb, height_reach, core_height;
    bool is_point;
};

/* Whether the track meets a rectangle within that length. */
bool trp_track_meets(const TrpTrack *track, double length, const double low[2],
                     const double high[2]);
/* The same track where its plane has been turned, flipped or slanted by `matrix`. */
TRP_INLINE TrpTrack trp_track_map(const TrpTrack *track, const double matrix[2][2],
                                  const double origin[2]) {
    TrpTrack mapped;
    for (int i = 0; i < 2; i++) {
        const double *row = matrix[i];
        mapped.at[i] = row[0] * (track->at[0] - origin[0]) + row[1] * (track->at[1] - origin[1]);
        mapped.step[i] = row[0] * track->step[0] + row[1] * track->step[1];
        mapped.reach[i] = fabs(row[0]) * track->reach[0] + fabs(row[1]) * track->reach[1];
    }
    return mapped;
}

/* Records that the parts are prisms of that half height. False if the probe passes wholly above or
 * below them. */
bool trp_probe_prisms(TrpProbe *probe, float half_height);
/* These take the compound's own x and z. A box needs a square frame. */
void trp_probe_box(TrpProbe *probe, const double centre[2], const double half[2],
                   float half_height);
void trp_probe_wall(TrpProbe *probe, const double from[2], const double to[2], float half_height);
/* The point at which the probe first lies between the prisms' top and bottom. False if it never
 * does. */
bool trp_probe_entry(const TrpProbe *probe, float half_height, double point[2]);
/* Tests the inside of an outline that holds that point, and is at most `size` across. */
void trp_probe_inside(TrpProbe *probe, const double point[2], double size, float half_height);

#endif
