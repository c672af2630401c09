// A frame of the crowd, as a game on flecs and Box2D's dynamic tree would play it. Each goblin
// turns, slides among the others, breathes, and is tested for overlaps.
//
// It is written for speed. It works on the ground plane alone, and an animator sits on the entity
// of its mesh. Each body keeps a list of those whose enlarged boxes meet its own, as Box2D's
// contacts do, so a slide searches the tree only when its body has left its box.
#include "shared/crowd.h"
#include "harness/bench.h"

#include <algorithm>
#include <box2d/b2_dynamic_tree.h>
#include <flecs.h>
#include <utility>
#include <vector>

namespace {

// Box2D's margins suit bodies of about a metre.
constexpr float METRES = 1.0f / 30, RADIUS = 15 * METRES, SKIN = RADIUS / 1000;
constexpr uint32_t WALLS = 1, HEROES = 2, ENEMIES = 4;
constexpr int MOST_WALLS = 3, MESHES = 7;

// ---- Collision ----

struct Body {
    b2Vec2 centre;
    float radius;
    uint32_t channels;
    int32 proxy;
    flecs::entity_t owner;
    std::vector<Body *> neighbours;

    b2AABB box(float reach) const {
        const b2Vec2 half(radius + reach, radius + reach);
        return {centre - half, centre + half};
    }
};

struct Hit {
    const Body *body = nullptr;
    float distance;
};

class Space {
  public:
    using Pair = std::pair<flecs::entity_t, flecs::entity_t>;

    Space() {
        bodies.reserve(GOBLINS);
    }

    Body *add(flecs::entity_t owner, b2Vec2 centre) {
        Body &body = bodies.emplace_back(Body{centre, RADIUS, ENEMIES, 0, owner, {}});
        body.proxy = tree.CreateProxy(body.box(0), &body);
        find_neighbours(body);
        return &body;
    }

    // Gives the first body that was in the way.
    const Body *slide(Body &body, b2Vec2 motion, uint32_t channels) {
        float length = motion.Length();
        if (tree.MoveProxy(body.proxy, body.box(length + SKIN), motion)) {
            find_neighbours(body);
        }
        const Body *first = nullptr;
        b2Vec2 direction = (1 / length) * motion;
        for (int walls = 0; walls < MOST_WALLS && length > SKIN; walls++) {
            Hit hit = sweep(body, direction, length, channels);
            body.centre += hit.distance * direction;
            if (!hit.body) {
                break;
            }
            first = first ? first : hit.body;
            b2Vec2 normal = body.centre - hit.body->centre,
                   rest = (length - hit.distance) * direction;
            normal.Normalize();
            direction = rest - b2Dot(rest, normal) * normal;
            length = direction.Normalize();
        }
        return first;
    }

    // The pairs that have begun or ceased to touch since the last frame.
    const std::vector<Pair> &find_overlap_changes() {
        std::swap(touching, touched);
        touching.clear();
        changes.clear();
        for (const Body &body : bodies) {
            for (const Body *other : body.neighbours) {
                float reach = body.radius + other->radius;
                if (other > &body &&
                    b2DistanceSquared(body.centre, other->centre) < reach * reach) {
                    touching.emplace_back(body.owner, other->owner);
                }
            }
        }
        std::sort(touching.begin(), touching.end());
        std::set_symmetric_difference(touching.begin(), touching.end(), touched.begin(),
                                      touched.end(), std::back_inserter(changes));
        return changes;
    }

    bool QueryCallback(int32 proxy) {
        Body *other = static_cast<Body *>(tree.GetUserData(proxy));
        if (other != seeker) {
            seeker->neighbours.push_back(other);
            other->neighbours.push_back(seeker);
        }
        return true;
    }

  private:
    b2DynamicTree tree;
    std::vector<Body> bodies;
    std::vector<Pair> touching, touched, changes;
    Body *seeker = nullptr;

    void find_neighbours(Body &body) {
        for (Body *other : body.neighbours) {
            std::vector<Body *> &list = other->neighbours;
            *std::find(list.begin(), list.end(), &body) = list.back();
            list.pop_back();
        }
        body.neighbours.clear();
        seeker = &body;
        tree.Query(this, tree.GetFatAABB(body.proxy));
    }

    static Hit sweep(const Body &body, b2Vec2 direction, float length, uint32_t channels) {
        Hit nearest = {nullptr, length};
        for (const Body *other : body.neighbours) {
            b2Vec2 to = other->centre - body.centre;
            float reach = body.radius + other->radius + SKIN, along = b2Dot(to, direction);
            float outside = to.LengthSquared() - reach * reach;
            if (outside > length * (length + 2 * reach) || along <= SKIN ||
                along * along < outside || !(other->channels & channels)) {
                continue;
            }
            float distance = std::max(along - sqrtf(along * along - outside), 0.0f);
            if (distance < nearest.distance) {
                nearest = {other, distance};
            }
        }
        return nearest;
    }
};

// ---- The game ----

struct Transform {
    float position[3], rotation[4], scale[3];
};

struct Shape {
    Body *body;
};

struct Health {
    float maximum, current;
};

struct Enemy {
    flecs::entity_t prey;
    float speed, sight, damage, rest;
};

struct Mesh {
    int form, layer;
    float color[3], offset[2], size[2], degrees, zoom, opacity;
    bool solid;
};

struct Animator {
    float speed, depth, phase;
};

struct Game {
    Space space;
    flecs::world world{ecs_mini()};
    flecs::query<Transform, const Shape, Enemy> enemies =
        world.query_builder<Transform, const Shape, Enemy>().cached().build();
    flecs::query<Animator, Mesh> animators = world.query_builder<Animator, Mesh>().cached().build();
    std::vector<flecs::entity> goblins;
    size_t overlap_events = 0;

    Game() {
        flecs::entity prey = world.entity().set(placed_at(PREY_AT, PREY_AT));
        for (int i = 0; i < GOBLINS; i++) {
            goblins.push_back(spawn(i % SIDE * SPACING, i / SIDE * SPACING, prey));
        }
        play_frame();
    }

    static Transform placed_at(int x, int z) {
        return {{float(x) * METRES, 0, float(z) * METRES}, {0, 0, 0, 1}, {1, 1, 1}};
    }

    flecs::entity spawn(int x, int z, flecs::entity prey) {
        flecs::entity goblin = world.entity();
        goblin.set(placed_at(x, z))
            .set(Shape{space.add(goblin, METRES * b2Vec2(float(x), float(z)))})
            .set(Health{40, 40})
            .set(Enemy{prey, GOBLIN_SPEED * METRES, 220 * METRES, 8, 0});
        for (int i = 0; i < MESHES; i++) {
            flecs::entity mesh = world.entity(flecs::Parent{goblin}).set(Mesh{});
            if (i == 0) {
                mesh.set(Animator{2, 0.08f, 0});
            }
        }
        return goblin;
    }

    void chase(Transform &transform, Body &body, Enemy &enemy) {
        flecs::entity prey(world, enemy.prey);
        const Transform *goal = prey.is_alive() ? prey.try_get<Transform>() : nullptr;
        if (!goal) {
            return;
        }
        b2Vec2 way = b2Vec2(goal->position[0], goal->position[2]) - body.centre;
        float half_turn = atan2f(-way.y, way.x) / 2;
        transform.rotation[1] = sinf(half_turn);
        transform.rotation[3] = cosf(half_turn);
        way.Normalize();
        const Body *hit =
            space.slide(body, enemy.speed * STEP_SECONDS * way, WALLS | HEROES | ENEMIES);
        transform.position[0] = body.centre.x;
        transform.position[2] = body.centre.y;
        enemy.rest = fmaxf(enemy.rest - STEP_SECONDS, 0);
        if (hit && hit->owner == enemy.prey && enemy.rest == 0) {
            prey.get_mut<Health>().current -= enemy.damage;
            enemy.rest = 0.8f;
        }
    }

    void play_frame() {
        enemies.each([this](Transform &transform, const Shape &shape, Enemy &enemy) {
            chase(transform, *shape.body, enemy);
        });
        animators.each([](Animator &animator, Mesh &mesh) {
            animator.phase = fmodf(animator.phase + animator.speed * STEP_SECONDS, 1);
            mesh.zoom = 1 + animator.depth * (fabsf(4 * animator.phase - 2) - 1);
        });
        overlap_events += space.find_overlap_changes().size();
    }
};

void time_frame(Bench *bench) {
    while (bench_next_pass(bench)) {
        Game game;
        bench_start(bench);
        for (int frame = 0; frame < FRAMES; frame++) {
            game.play_frame();
        }
        bench_stop(bench, size_t(FRAMES) * GOBLINS);
        uint64_t steps = 0;
        for (int i = 0; i < GOBLINS; i++) {
            const float *position = game.goblins[i].get<Transform>().position;
            steps += goblin_steps(i, position[0] / METRES, position[2] / METRES);
        }
        BENCH_REQUIRE(game.overlap_events == 0);
        bench_checksum(bench, steps);
    }
}

} // namespace

BENCH_SIDES({"crowd_frame", time_frame, BENCH_PEER});
