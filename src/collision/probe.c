/* Probing a compound. An outline is not cut into convex pieces. Its parts are its walls, and its
 * inside matters only at one point: where the probe first comes between its top and its bottom. A
 * probe that is outside the outline there can get in only through a wall. */
#include "collision/probe.h"

static double along_row(const double row[3], TrpVec3 vector) {
    return row[0] * vector.x + row[1] * vector.y + row[2] * vector.z;
}

static void probe_compound(TrpPartSearch *search, const TrpSolid *solid,
                           const TrpGeometry *geometry, bool is_of_second,
                           const TrpGeometry *next) {
    const TrpCompound *compound = geometry->compound;
    const TrpFrame *frame = &compound->frame;
    TrpProbe probe;
    probe.search = search;
    probe.solid = solid;
    probe.frame = frame;
    probe.is_of_second = is_of_second;
    probe.next = next;
    if (frame->is_flat) {
        trp_probe_solid(&probe, &geometry->solid);
        return;
    }
    const TrpVec3 centre = solid->centre, origin = frame->place.origin;
    const double from[] = {(double)centre.x - origin.x, (double)centre.y - origin.y,
                           (double)centre.z - origin.z};
    float size = trp_solid_size(solid);
    float rounding = trp_rounding_at(centre) + (float)search->length * 1e-12f;
    probe.is_point = size == 0;
    double radius = solid->radius + search->margin + size * 1e-5f + 8 * rounding;
    double at[3], step[3] = {0}, core[3] = {0};
    for (int i = 0; i < 3; i++) {
        const double *row = frame->rows[i];
        at[i] = row[0] * from[0] + row[1] * from[1] + row[2] * from[2];
    }
    for (int i = 0; search->length > 0 && i < 3; i++) {
        step[i] = (is_of_second ? -1 : 1) * along_row(frame->rows[i], search->direction);
    }
    for (int i = 0; solid->core != TRP_CORE_POINT && i < 9; i++) {
        core[i / 3] += fabs(along_row(frame->rows[i / 3], solid->axes[i % 3])) * solid->half[i % 3];
    }
    probe.track = (TrpTrack){
        {at[0], at[2]},
        {step[0], step[2]},
        {core[0] + radius * frame->row_lengths[0], core[2] + radius * frame->row_lengths[2]}};
    probe.round = radius * frame->stretch;
    probe.core_reach[0] = core[0];
    probe.core_reach[1] = core[2];
    probe.height = at[1];
    probe.climb = step[1];
    probe.core_height = core[1];
    probe.height_reach = core[1] + radius;
    compound->kind->parts(compound->shape, &frame->place, compound->data, &probe);
}

static void meet_listed(TrpPartSearch *search, const TrpSolid *solid, const TrpPartList *list) {
    const float way[] = {search->direction.x, search->direction.y, search->direction.z};
    TrpBounds path = trp_solid_bounds(solid);
    for (int i = 0; i < 3; i++) {
        path.low[i] += trp_minf(way[i] * (float)search->length, 0) - search->margin;
        path.high[i] += trp_maxf(way[i] * (float)search->length, 0) + search->margin;
    }
    search->upright = list->upright;
    for (uint32_t i = 0; i < list->count && search->length >= 0; i++) {
        if (trp_bounds_overlap(&path, &list->items[i].bounds)) {
            search->test(search, solid, &list->items[i].solid);
        }
    }
}

/* Two prisms cannot meet by their insides alone: some wall of one must touch the other. */
void trp_search_parts(TrpPartSearch *search, const TrpGeometry *a, const TrpGeometry *b) {
    if (b->compound && b->compound->listed.items) {
        meet_listed(search, &a->solid, &b->compound->listed);
    } else if (b->compound) {
        probe_compound(search, &a->solid, b, false, a->compound ? a : NULL);
    }
    if (a->compound && search->length >= 0) {
        probe_compound(search, &b->solid, a, true, b->compound ? b : NULL);
    }
}

void trp_probe_solid(TrpProbe *probe, const TrpSolid *part) {
    TrpPartSearch *search = probe->search;
    if (search->length < 0 || !trp_solid_is_valid(part)) {
        return;
    }
    if (probe->next) {
        probe_compound(search, part, probe->next, !probe->is_of_second, NULL);
    } else if (probe->is_of_second) {
        search->test(search, part, probe->solid);
    } else {
        search->test(search, probe->solid, part);
    }
}

/* ---- What is within reach ---- */

/* Narrows `span` to the lengths at which a moving point is between `low` and `high`. */
static bool clip(double span[2], double at, double step, double low, double high) {
    if (step == 0) {
        return low <= at && at <= high && span[0] <= span[1];
    }
    double enters = ((step > 0 ? low : high) - at) / step;
    double leaves = ((step > 0 ? high : low) - at) / step;
    span[0] = enters > span[0] ? enters : span[0];
    span[1] = leaves < span[1] ? leaves : span[1];
    return span[0] <= span[1];
}

static bool clip_track(double span[2], const TrpTrack *track, const double low[2],
                       const double high[2]) {
    return clip(span, track->at[0], track->step[0], low[0] - track->reach[0],
                high[0] + track->reach[0]) &&
           clip(span, track->at[1], track->step[1], low[1] - track->reach[1],
                high[1] + track->reach[1]);
}

static bool clip_height(double span[2], const TrpProbe *probe, float low, float high) {
    double rise = probe->frame->rise;
    return clip(span, probe->height, probe->climb, low * rise - probe->height_reach,
                high * rise + probe->height_reach);
}

bool trp_track_meets(const TrpTrack *track, double length, const double low[2],
                     const double high[2]) {
    return clip_track((double[]){0, length}, track, low, high);
}

bool trp_probe_reaches(const TrpProbe *probe, TrpVec3 low, TrpVec3 high) {
    double span[] = {0, probe->search->length};
    return clip_height(span, probe, low.y, high.y) &&
           clip_track(span, &probe->track, (double[]){low.x, low.z}, (double[]){high.x, high.z});
}

bool trp_probe_prisms(TrpProbe *probe, float half_height) {
    probe->search->upright = probe->frame;
    return clip_height((double[]){0, probe->search->length}, probe, -half_height, half_height);
}

/* ---- The parts of prisms ---- */

static TrpVec3 in_world(const TrpMatrix *place, TrpVec3 origin, double x, double z) {
    return trp_vec3((float)(origin.x + place->x.x * x + place->z.x * z),
                    (float)(origin.y + place->x.y * x + place->z.y * z),
                    (float)(origin.z + place->x.z * x + place->z.z * z));
}

static TrpSolid box_at(const TrpFrame *frame, const double centre[2], float half_x, float half_z,
                       float half_height) {
    return (TrpSolid){TRP_CORE_BOX,
                      in_world(&frame->place, frame->place.origin, centre[0], centre[1]),
                      0,
                      {half_x, (float)(half_height * frame->rise), half_z},
                      {frame->axes[0], frame->axes[1], frame->axes[2]}};
}

/* How much to enlarge a part, so that no ray slips through the crack that rounding leaves. */
static float seam_margin(const TrpProbe *probe, const TrpSolid *part) {
    return probe->is_point ? trp_rounding_at(part->centre) + part->half[0] * 2e-7f : 0;
}

void trp_probe_box(TrpProbe *probe, const double centre[2], const double half[2],
                   float half_height) {
    const TrpFrame *frame = probe->frame;
    TrpSolid box = box_at(frame, centre, (float)(half[0] * frame->scale_x),
                          (float)(half[1] * frame->scale_z), half_height);
    float grout = seam_margin(probe, &box);
    box.half[0] += grout;
    box.half[2] += grout;
    trp_probe_solid(probe, &box);
}

void trp_probe_wall(TrpProbe *probe, const double from[2], const double to[2], float half_height) {
    const TrpFrame *frame = probe->frame;
    TrpVec3 reach =
        in_world(&frame->place, trp_vec3(0, 0, 0), (to[0] - from[0]) / 2, (to[1] - from[1]) / 2);
    TrpSolid wall = box_at(frame, (double[]){(from[0] + to[0]) / 2, (from[1] + to[1]) / 2},
                           trp_vec3_length(reach), 0, half_height);
    if (!frame->is_upright) {
        TrpMatrix place = {.x = reach, .y = frame->place.y, .origin = wall.centre};
        wall = trp_solid_box(&place, trp_vec3(1, half_height, 0));
    } else if (wall.half[0] > 0) {
        wall.axes[0] = trp_vec3_normalize(reach);
        wall.axes[2] = trp_vec3_cross(wall.axes[0], wall.axes[1]);
    }
    wall.half[0] += seam_margin(probe, &wall);
    trp_probe_solid(probe, &wall);
}

/* The point is under the part of the probe's core that is nearest to the middle of the prisms. */
bool trp_probe_entry(const TrpProbe *probe, float half_height, double point[2]) {
    const TrpSolid *solid = probe->solid;
    const TrpFrame *frame = probe->frame;
    double span[] = {0, probe->search->length};
    double reach =
        half_height * frame->rise + probe->core_height + solid->radius + probe->search->margin;
    if (probe->search->is_listing &&
        fabs(probe->height) + probe->search->margin >= half_height * frame->rise) {
        probe->search->length = -1;
    }
    if (probe->next || probe->search->walls_only ||
        !clip(span, probe->height, probe->climb, -reach, reach)) {
        return false;
    }
    double height = probe->height + probe->climb * span[0];
    double share = fabs(height) < probe->core_height ? height / probe->core_height
                                                     : (height > 0) - (height < 0);
    for (size_t i = 0; i < 2; i++) {
        point[i] = probe->track.at[i] + probe->track.step[i] * span[0];
        for (int axis = 0; solid->core != TRP_CORE_POINT && axis < 3; axis++) {
            double tilt = along_row(frame->rows[1], solid->axes[axis]);
            point[i] -= share * ((tilt > 0) - (tilt < 0)) * solid->half[axis] *
                        along_row(frame->rows[2 * i], solid->axes[axis]);
        }
    }
    return true;
}

/* The inside is tested as a slab so wide that only its top and its bottom can be hit. */
void trp_probe_inside(TrpProbe *probe, const double point[2], double size, float half_height) {
    const TrpFrame *frame = probe->frame;
    double half = size * (frame->scale_x + frame->scale_z) +
                  4 * (half_height * frame->rise + trp_solid_size(probe->solid));
    float valid = trp_minf((float)half, TRP_MAX_COORDINATE);
    TrpSolid slab = box_at(frame, point, valid, valid, half_height);
    probe->search->length = probe->search->is_listing ? -1 : probe->search->length;
    trp_probe_solid(probe, &slab);
}
