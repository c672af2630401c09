#include "collision/pieces.h"

/* ---- Measuring ---- */

/* The stretch that the piece covers along a unit axis. */
static void project(const Piece *piece, const double axis[3], double *low, double *high) {
    *low = HUGE_VAL;
    *high = -HUGE_VAL;
    for (const TrpVec3 *at = piece->corners; at < piece->corners + piece->corner_count; at++) {
        double place = at->x * axis[0] + at->y * axis[1] + at->z * axis[2];
        *low = place < *low ? place : *low;
        *high = place > *high ? place : *high;
    }
}

static double gap_along(const Piece *a, const Piece *b, TrpVec3 way, double widest) {
    double length = trp_vec3_length(way), low_a, high_a, low_b, high_b;
    if (length < 1e-6 || widest > 0.1) {
        return widest;
    }
    const double axis[] = {way.x / length, way.y / length, way.z / length};
    project(a, axis, &low_a, &high_a);
    project(b, axis, &low_b, &high_b);
    return fmax(widest, fmax(low_a - high_b, low_b - high_a) - a->radius - b->radius);
}

/* The nearest features are two corners, a corner and an edge, or are square to two edges. */
static double piece_distance(const Piece *a, const Piece *b) {
    TrpVec3 ways[2 * MOST_DIRECTIONS + 3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    int count = 3;
    for (int i = 0; i < a->direction_count + b->direction_count; i++) {
        ways[count++] = trp_vec3_normalize(
            i < a->direction_count ? a->directions[i] : b->directions[i - a->direction_count]);
    }
    double widest = -HUGE_VAL;
    for (int i = 0; i < count * count && widest <= 0.1; i++) {
        widest = gap_along(a, b, trp_vec3_cross(ways[i / count], ways[i % count]), widest);
    }
    for (int i = 0; i < a->corner_count * b->corner_count && widest <= 0.1 &&
                    widest > -a->radius - b->radius - 1e-4;
         i++) {
        TrpVec3 between =
            trp_vec3_subtract(a->corners[i / b->corner_count], b->corners[i % b->corner_count]);
        widest = gap_along(a, b, between, widest);
        for (int k = 3; k < count; k++) {
            widest =
                gap_along(a, b, trp_vec3_cross(ways[k], trp_vec3_cross(between, ways[k])), widest);
        }
    }
    return widest;
}

double least_distance(const Model *a, TrpVec3 from, TrpVec3 to, const Model *b) {
    double least = HUGE_VAL;
    TrpVec3 motion = trp_vec3_subtract(to, from);
    for (int i = 0; i < a->count; i++) {
        Piece swept = a->pieces[i];
        for (int k = 0; k < a->pieces[i].corner_count; k++) {
            if (trp_vec3_length(motion) > 0) {
                swept.corners[swept.corner_count++] = trp_vec3_add(swept.corners[k], to);
            }
            swept.corners[k] = trp_vec3_add(swept.corners[k], from);
        }
        swept.directions[swept.direction_count++] = motion;
        for (int k = 0; k < b->count && least > -0.01; k++) {
            least = fmin(least, piece_distance(&swept, &b->pieces[k]));
        }
    }
    return least;
}

/* ---- Making shapes ---- */

static void add_prism(Model *model, const TrpVec2 *outline, int count, float half_height) {
    TrpMatrix place = trp_world_transform(model->actor);
    Piece *piece = &model->pieces[model->count++];
    *piece = (Piece){.corner_count = 2 * count, .direction_count = count + 1};
    for (int i = 0; i < count; i++) {
        TrpVec2 point = outline[i];
        piece->corners[i] = trp_matrix_point(&place, trp_vec3(point.x, half_height, point.y));
        piece->corners[count + i] =
            trp_matrix_point(&place, trp_vec3(point.x, -half_height, point.y));
    }
    for (int i = 0; i < count; i++) {
        piece->directions[i] =
            trp_vec3_subtract(piece->corners[(i + 1) % count], piece->corners[i]);
    }
    piece->directions[count] = place.y;
}

void make_ball(Model *model, TrpVec3 centre, float radius) {
    model->count = 1;
    model->pieces[0] = (Piece){.corners = {centre}, .corner_count = 1, .radius = radius};
}

/* Its points go once round the origin, so it is a fan of triangles, however concave. */
static void make_outline(Model *model, uint64_t *seed, bool is_closed, float half_height) {
    TrpVec2 points[12] = {{0, 0}};
    uint32_t count = 5 + random_below(seed, 8);
    float turn = (random_below(seed, 2) ? 6.2831853f : -6.2831853f) / (float)count;
    for (uint32_t i = 0; i < count; i++) {
        float radius = random_between(seed, 0.3f, 3);
        points[i] = (TrpVec2){radius * cosf(turn * (float)i), radius * sinf(turn * (float)i)};
    }
    for (uint32_t i = 0; i < count - !is_closed; i++) {
        add_prism(model, (TrpVec2[]){points[i], points[i + 1 < count ? i + 1 : 0], {0, 0}},
                  2 + is_closed, half_height);
    }
    TrpActor *actor = model->actor;
    if (is_closed) {
        add_polygon(actor, half_height, points, count);
    } else {
        trp_shape_set_points(trp_spawn_with(actor, trp_class(TrpPolylineShape, actor), actor,
                                            TRP_VALUE("half_height", float, half_height)),
                             points, count);
    }
}

static void make_ellipse(Model *model, TrpVec3 half) {
    enum { SLICES = 40 };
    trp_set(add_box(model->actor, half), "outline", TrpShapeOutline, TRP_OUTLINE_ELLIPSE);
    for (int i = 0; i < SLICES; i++) {
        float from = 3.14159265f * (float)i / SLICES, to = 3.14159265f * (float)(i + 1) / SLICES;
        TrpVec2 a = {half.x * cosf(from), half.z * sinf(from)},
                b = {half.x * cosf(to), half.z * sinf(to)};
        add_prism(model, (TrpVec2[]){a, b, {b.x, -b.y}, {a.x, -a.y}}, 4, half.y);
    }
}

/* Where Tiled draws a point of a picture that is 4 wide and 6 tall, on cells of 4 by 4. */
static TrpVec2 drawn_at(TrpVec2 point, TrpTiledTile tile, bool is_hexagonal) {
    bool is_transposed = tile.flip_diagonal && !is_hexagonal;
    TrpVec2 size = is_transposed ? (TrpVec2){6, 4} : (TrpVec2){4, 6};
    point = is_transposed ? (TrpVec2){point.y, point.x} : point;
    point.x = (tile.flip_horizontal ? size.x - point.x : point.x) - size.x / 2;
    point.y = (tile.flip_vertical ? size.y - point.y : point.y) - size.y / 2;
    float angle = is_hexagonal ? (float)(tile.flip_diagonal + 2 * tile.turn_120) * 1.04719755f : 0;
    return (TrpVec2){point.x * cosf(angle) - point.y * sinf(angle) + size.x / 2 - 2,
                     point.x * sinf(angle) + point.y * cosf(angle) - size.y / 2 + 2};
}

static void make_tiles(Model *model, uint64_t *seed, float half_height) {
    static const TrpVec2 cells[][6] = {{{-2, -2}, {2, -2}, {2, 2}, {-2, 2}},
                                       {{0, -2}, {2, 0}, {0, 2}, {-2, 0}},
                                       {{-3, -2}, {1, -2}, {3, 2}, {-1, 2}},
                                       {{0, -2}, {2, 0}, {0, 2}, {-2, 0}},
                                       {{0, -2}, {2, -1}, {2, 1}, {0, 2}, {-2, 1}, {-2, -1}}};
    TrpVec2 colliders[][4] = {{{0, 1}, {3, 1}, {3, 6}, {0, 6}}, {{0, 0}, {4, 5}, {1, 6}}};
    TrpTiledOrientation orientation = (TrpTiledOrientation)random_below(seed, 5);
    bool is_hexagonal = orientation == TRP_TILED_HEXAGONAL;
    Tiles tiles = add_tiles(model->actor, orientation, 4, 4);
    tiles.map->tilesets.items->tile_height = 6;
    tiles.map->tilesets.items->offset_x = 1;
    tiles.map->hex_side_length = tiles.map->skew_x = 2;
    tiles.map->stagger_x = random_below(seed, 2);
    tiles.map->stagger_even = random_below(seed, 2);
    trp_set(tiles.shape, "half_height", float, half_height);
    add_tile_with(tiles, (TrpTiledCollider){.position = {3, 1},
                                            .degrees = 90,
                                            .shape = {.center = {2.5f, 1.5f}, .size = {5, 3}}});
    add_tile_with(tiles,
                  (TrpTiledCollider){
                      .shape = {TRP_TILED_POLYGON, .points = {.items = colliders[1], .count = 3}}});
    for (int32_t i = 0; i < 16; i++) {
        uint32_t flips = random_below(seed, 16);
        TrpTiledTile tile = {random_below(seed, 6), flips & 1, flips & 2, flips & 4, flips & 8};
        if (!tile.gid || tile.gid > 3) {
            continue;
        }
        assert_true(trp_set_tile(tiles.layer, i % 4 - 2, i / 4 - 2, tile));
        TrpVec3 middle = trp_cell_center(tiles.map, i % 4 - 2, i / 4 - 2);
        TrpVec2 outline[6];
        int count = tile.gid == 3 ? 3 : tile.gid == 1 && is_hexagonal ? 6 : 4;
        for (int k = 0; k < count; k++) {
            TrpVec2 at = cells[orientation][k];
            at = is_hexagonal && tiles.map->stagger_x ? (TrpVec2){at.y, at.x} : at;
            if (tile.gid > 1) {
                at = drawn_at(colliders[tile.gid - 2][k], tile, is_hexagonal);
                at.x += orientation == TRP_TILED_OBLIQUE ? 2 : 1;
            }
            outline[k] = (TrpVec2){middle.x + at.x, middle.z + at.y};
        }
        add_prism(model, outline, count, half_height);
    }
}

void make_model(Model *model, Stage *stage, Kind kind, float reach) {
    uint64_t *seed = &stage->seed;
    TrpActor *actor = model->actor = add_body(stage, "", random_point(seed, reach));
    trp_set_rotation(actor, random_rotation(seed));
    TrpVec3 size = trp_vec3_add(random_point(seed, 0.7f), trp_vec3(0.8f, 0.8f, 0.8f));
    if (kind >= BOX) {
        TrpVec3 scale = trp_vec3_add(random_point(seed, 0.3f), trp_vec3(1, 1, 1));
        scale.z *= random_below(seed, 4) ? 1 : -1;
        trp_set_scale(actor, trp_vec3_scale(scale, kind == TILES ? 0.4f : 1));
    }
    model->count = 0;
    switch (kind) {
    case SPHERE:
        make_ball(model, trp_position(actor), add_sphere(actor, size.x)->radius);
        break;
    case CAPSULE:
        add_capsule(actor, size.x / 2, size.x / 2 + size.y);
        add_prism(model, &(TrpVec2){0, 0}, 1, size.y);
        model->pieces[0].radius = size.x / 2;
        break;
    case BOX:
        add_box(actor, size);
        add_prism(
            model,
            (TrpVec2[]){{size.x, size.z}, {-size.x, size.z}, {-size.x, -size.z}, {size.x, -size.z}},
            4, size.y);
        break;
    case ELLIPSE:
        make_ellipse(model, size);
        break;
    case TILES:
        make_tiles(model, seed, 2 * size.y);
        break;
    default:
        make_outline(model, seed, kind == POLYGON, size.y);
    }
}
