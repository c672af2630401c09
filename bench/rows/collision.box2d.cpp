// The spheres of shared/spheres.h as circles in Box2D's dynamic tree. They lose their heights, so
// more of them touch, and these sides give no checksum.
#include "shared/spheres.h"

#include <box2d/b2_broad_phase.h>
#include <cstdlib>
#include <unordered_set>
#include <vector>

namespace {

struct Circle {
    b2Vec2 centre;
    int32 proxy;

    b2AABB box() const {
        const b2Vec2 reach(SPHERE_RADIUS, SPHERE_RADIUS);
        return {centre - reach, centre + reach};
    }
};

b2Vec2 flat(TrpVec3 position) {
    return {position.x, position.z};
}

// As Box2D's own contacts do, a pair lasts while its enlarged boxes overlap.
struct Field {
    struct Pair {
        const Circle *a, *b;
        uint64_t key() const {
            return uint64_t(b2Min(a->proxy, b->proxy)) << 32 | uint32_t(b2Max(a->proxy, b->proxy));
        }
    };

    b2BroadPhase tree;
    std::vector<Circle> circles{SPHERES};
    std::vector<Pair> pairs;
    std::unordered_set<uint64_t> keys;

    Field() {
        for (uint32_t i = 0; i < SPHERES; i++) {
            circles[i].centre = flat(sphere_position(i, 0));
            circles[i].proxy = tree.CreateProxy(circles[i].box(), &circles[i]);
        }
    }

    void AddPair(void *a, void *b) {
        Pair pair = {static_cast<Circle *>(a), static_cast<Circle *>(b)};
        if (keys.insert(pair.key()).second) {
            pairs.push_back(pair);
        }
    }

    void move(Circle &circle, b2Vec2 to) {
        b2Vec2 step = to - circle.centre;
        circle.centre = to;
        tree.MoveProxy(circle.proxy, circle.box(), step);
    }

    uint64_t count_touching() {
        tree.UpdatePairs(this);
        uint64_t touching = 0;
        size_t kept = 0;
        for (Pair pair : pairs) {
            bool touches = b2DistanceSquared(pair.a->centre, pair.b->centre) <=
                           4 * SPHERE_RADIUS * SPHERE_RADIUS;
            touching += touches;
            if (touches || tree.TestOverlap(pair.a->proxy, pair.b->proxy)) {
                pairs[kept++] = pair;
            } else {
                keys.erase(pair.key());
            }
        }
        pairs.resize(kept);
        return touching;
    }
};

void time_overlap(Bench *bench) {
    Field field;
    TrpVec3 *positions = mover_positions();
    while (bench_next_pass(bench)) {
        const TrpVec3 *position = positions;
        bench_start(bench);
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            for (uint32_t i = 0; i < SPHERES; i += MOVER_EVERY) {
                field.move(field.circles[i], flat(*position++));
            }
            BENCH_REQUIRE(field.count_touching() > SPHERES / 10);
        }
        bench_stop(bench, FRAMES);
    }
    free(positions);
}

struct Nearest {
    const b2BroadPhase &tree;
    const Circle *circle = nullptr;

    // Gives the fraction of the ray that is still worth searching.
    float RayCastCallback(const b2RayCastInput &ray, int32 proxy) {
        const auto *candidate = static_cast<const Circle *>(tree.GetUserData(proxy));
        b2Vec2 along = ray.p2 - ray.p1, from = ray.p1 - candidate->centre;
        float a = b2Dot(along, along), b = b2Dot(from, along);
        float c = b2Dot(from, from) - SPHERE_RADIUS * SPHERE_RADIUS, square = b * b - a * c;
        float fraction = c <= 0 ? 0 : square < 0 ? -1 : (-b - sqrtf(square)) / a;
        if (fraction < 0 || fraction > ray.maxFraction) {
            return ray.maxFraction;
        }
        circle = candidate;
        return fraction;
    }
};

void time_ray(Bench *bench) {
    Field field;
    SceneRay *rays = scene_rays();
    while (bench_next_pass(bench)) {
        uint32_t hits = 0;
        bench_start(bench);
        for (uint32_t i = 0; i < RAYS; i++) {
            b2Vec2 from = flat(rays[i].origin);
            Nearest nearest = {field.tree};
            field.tree.RayCast(&nearest,
                               {from, from + float(RAY_LENGTH) * flat(rays[i].direction), 1});
            hits += nearest.circle != nullptr;
        }
        bench_stop(bench, RAYS);
        BENCH_REQUIRE(hits > RAYS / 3);
    }
    free(rays);
}

} // namespace

BENCH_SIDES({"overlap", time_overlap, BENCH_RIVAL, "Box2D's tree, on a flat scene"},
            {"ray", time_ray, BENCH_RIVAL, "Box2D's tree, on a flat scene"});
