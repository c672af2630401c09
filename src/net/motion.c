/* Showing others' transforms a little late, between the two samples around that moment. */
#include "client.h"

enum { USUAL_DELAY_IN_SENDS = 3 };

/* A jump that the server has not marked is longer than this, and this many times as fast as the
 * moves before and after it. */
enum { SHORTEST_JUMP = 1, JUMP_SPEED_RATIO = 8 };

static double shown_time(const TrpClient *client) {
    float delay = client->options.interpolation_delay;
    return trp_client_clock(client) -
           (delay != 0 ? delay : USUAL_DELAY_IN_SENDS * client->interval);
}

static float distance_after(const TrpMotion *motion, uint32_t sample) {
    return trp_vec3_distance(motion->samples[sample].pose.position,
                             motion->samples[sample + 1].pose.position);
}

static double speed_after(const TrpMotion *motion, uint32_t sample) {
    return sample + 1 < motion->count
               ? distance_after(motion, sample) /
                     (motion->samples[sample + 1].time - motion->samples[sample].time)
               : 0;
}

/* Whether the actor was put at its next sample, and so never was in between. */
static bool is_jump(const TrpMotion *motion) {
    return motion->samples[1].is_teleport ||
           (distance_after(motion, 0) > SHORTEST_JUMP &&
            speed_after(motion, 0) >
                JUMP_SPEED_RATIO * fmax(motion->former_speed, speed_after(motion, 1)));
}

static void drop_first(TrpMotion *motion) {
    motion->former_speed = is_jump(motion) ? 0 : speed_after(motion, 0);
    memmove(motion->samples, motion->samples + 1, --motion->count * sizeof *motion->samples);
}

static void push(TrpMotion *motion, double time, TrpPose pose, bool is_teleport) {
    if (motion->count == TRP_COUNT(motion->samples)) {
        drop_first(motion);
    }
    motion->samples[motion->count].time = time;
    motion->samples[motion->count].is_teleport = is_teleport;
    motion->samples[motion->count++].pose = pose;
}

void trp_motion_add(TrpClient *client, uint32_t id, TrpPose before, uint64_t stamp,
                    bool is_teleport) {
    TrpNet *net = &client->net;
    TrpEntity *entity = &net->entities.items[id];
    double time = (double)stamp / 1000;
    /* One that was at rest sets out from where it is shown. */
    if (!entity->motion) {
        entity->motion = trp_block_take(&net->memory, &net->pools, sizeof *entity->motion);
        if (!entity->motion) {
            return;
        }
        entity->motion->former_speed = entity->motion->count = 0;
        push(entity->motion, fmin(shown_time(client), time - client->interval), before, false);
    }
    push(entity->motion, time, trp_pose_of(entity), is_teleport);
    trp_ids_add(&net->memory, &client->moving, id);
}

void trp_motion_stop(TrpClient *client, uint32_t id) {
    TrpEntity *entity = &client->net.entities.items[id];
    trp_block_give_back(&client->net.pools, entity->motion, sizeof *entity->motion);
    entity->motion = NULL;
    trp_ids_remove(&client->moving, id);
}

static TrpVec3 mix(TrpVec3 a, TrpVec3 b, float part) {
    return trp_vec3_add(a, trp_vec3_scale(trp_vec3_subtract(b, a), part));
}

/* The short way round. */
static TrpQuat mix_turns(TrpQuat a, TrpQuat b, float part) {
    if (a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w) {
        return a;
    }
    float of_a = 1 - part;
    float of_b = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -part : part;
    TrpQuat q = {a.x * of_a + b.x * of_b, a.y * of_a + b.y * of_b, a.z * of_a + b.z * of_b,
                 a.w * of_a + b.w * of_b};
    float length = sqrtf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return length > 0 ? (TrpQuat){q.x / length, q.y / length, q.z / length, q.w / length} : b;
}

static TrpPose shown_pose(TrpClient *client, uint32_t id) {
    const TrpEntity *entity = &client->net.entities.items[id];
    TrpMotion *motion = entity->motion;
    double time = shown_time(client);
    while (motion && motion->count > 1 && motion->samples[1].time <= time) {
        drop_first(motion);
    }
    if (!motion || motion->count < 2) {
        trp_motion_stop(client, id);
        return trp_pose_of(entity);
    }
    const TrpPose *a = &motion->samples[0].pose, *b = &motion->samples[1].pose;
    if (is_jump(motion)) {
        return *a;
    }
    double start = motion->samples[0].time;
    float part = time > start ? (float)((time - start) / (motion->samples[1].time - start)) : 0;
    return (TrpPose){mix(a->position, b->position, part), mix_turns(a->rotation, b->rotation, part),
                     mix(a->scale, b->scale, part)};
}

void trp_motion_place(TrpClient *client, uint32_t id) {
    TrpActor *actor = (TrpActor *)trp_entity_object(&client->net, id);
    TrpPose pose = shown_pose(client, id);
    trp_set_position(actor, pose.position);
    trp_set_rotation(actor, pose.rotation);
    trp_set_scale(actor, pose.scale);
    trp_watch_excuse_move(&client->net, id);
}

void trp_motion_finish(TrpClient *client, uint32_t id) {
    if (client->net.entities.items[id].motion) {
        trp_motion_stop(client, id);
        trp_motion_place(client, id);
    }
}
