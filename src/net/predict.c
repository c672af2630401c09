/* A client's input, and the prediction of its pawn. Each frame is a step, which is kept and sent
 * again until the server has taken it. */
#include "client.h"

#include <troupe/input.h>
#include <troupe/time_scale.h>

enum { MOST_KEPT_STEPS = 256, STEP_BYTES = 800 };

static TrpController *controller_of(const TrpClient *client) {
    return trp_up(TrpController, trp_get(client->net.world, client->controller));
}

static void drop_steps(TrpClient *client, uint32_t count) {
    if (count) {
        client->steps.count -= count;
        client->first_step += count;
        client->eventful_steps -= count < client->eventful_steps ? count : client->eventful_steps;
        memmove(client->steps.items, client->steps.items + count,
                client->steps.count * sizeof(TrpStep));
    }
}

static bool has_same_input(const TrpStep *a, const TrpStep *b) {
    bool is_same = a->count == b->count;
    for (uint32_t i = 0; is_same && i < a->count; i++) {
        TrpVec3 x = a->actions[i].value, y = b->actions[i].value;
        is_same =
            a->actions[i].tag.id == b->actions[i].tag.id && x.x == y.x && x.y == y.y && x.z == y.z;
    }
    return is_same;
}

static void add_step(TrpClient *client, float dt) {
    const TrpController *controller = controller_of(client);
    TrpStep step = {.dt = dt};
    for (uint32_t i = 0; controller && i < controller->held_actions.count; i++) {
        const TrpHeldAction *held = &controller->held_actions.items[i];
        if (step.count < TRP_NET_MAX_ACTIONS && held->action.id) {
            step.actions[step.count++] = (TrpAction){held->action, held->value};
        } else if (held->action.id && client->last_step.count < TRP_NET_MAX_ACTIONS) {
            trp_net_report(controller, TRP_WARNING, TRP_LIMIT_EXCEEDED,
                           "only %d held actions are sent to the server", TRP_NET_MAX_ACTIONS);
        }
    }
    bool is_new = !has_same_input(&step, &client->last_step);
    if (dt > 0 || is_new) {
        drop_steps(client, client->steps.count == MOST_KEPT_STEPS);
        (void)trp_net_push(&client->net.memory, &client->steps, step);
        client->last_step = step;
        client->eventful_steps = is_new ? client->steps.count : client->eventful_steps;
    }
}

static void hear_input(TrpNetInput *self, const TrpInput *input) {
    TrpNet *net = trp_net_of(trp_world(self));
    if (net && net->is_client && (input->pressed || input->released)) {
        add_step((TrpClient *)net, 0);
    }
}

TRP_DEFINE(TrpNetInput, .transient = true, .attached_in_c = true, .sealed = true, .input = hear_input);

void trp_predict_put_steps(TrpClient *client) {
    TrpChannel *channel = &client->channel;
    TrpBitWriter *packet = &channel->packet;
    if (!client->steps.count) {
        return;
    }
    trp_channel_make_room(channel, TRP_LARGEST_SECTION * 8);
    trp_channel_put_section(channel, TRP_SECTION_INPUT);
    trp_put_number(packet, client->first_step);
    size_t count_at = packet->bits;
    trp_put_bits(packet, 0, TRP_COUNT_BITS);
    const TrpStep none = {0}, *steps = client->steps.items;
    uint32_t count = 0;
    for (; count < client->steps.count; count++) {
        size_t start = packet->bits;
        trp_step_put(&client->net, packet, &steps[count], count ? &steps[count - 1] : &none);
        if (packet->bits - count_at > STEP_BYTES * 8) {
            packet->bits = start;
            break;
        }
    }
    trp_patch_bits(packet, count_at, count);
}

void trp_predict_take_word(TrpClient *client, TrpBitReader *packet, uint64_t stamp) {
    uint32_t taken = (uint32_t)trp_take_number(packet, UINT32_MAX) + 1 - client->first_step;
    bool has_pawn = trp_take_bits(packet, 1);
    float time_scale = trp_take_bits(packet, 1) ? trp_take_float(packet) : 1;
    packet->failed |= !(time_scale >= 0 && time_scale <= TRP_MAX_TIME_SCALE);
    if (packet->failed || stamp <= client->steps_stamp) {
        return;
    }
    client->steps_stamp = stamp;
    client->must_replay = has_pawn;
    client->pawn_time_scale = time_scale;
    if ((int32_t)taken > 0) {
        packet->failed |= taken > client->steps.count;
        drop_steps(client, packet->failed ? 0 : taken);
    }
}

/* The game hears of the server's values as they arrive, and not each time that they are put back.
 */
static void take_servers_values(TrpClient *client, const void *object) {
    uint32_t id = trp_entity_id(&client->net, object);
    const TrpEntity *entity = &client->net.entities.items[id];
    if (id && entity->is_shown) {
        uint64_t references = entity->type->reference_groups;
        trp_motion_stop(client, id);
        trp_store_groups(client, id, ~references);
        client->stored.count = 0;
        trp_apply_groups(client, id, references);
    }
}

/* The controller holds each step's actions in turn, and nobody hears of that. */
static void replay(TrpClient *client, TrpPawn *pawn) {
    TrpController *controller = controller_of(client);
    take_servers_values(client, pawn);
    TRP_EACH_COMPONENT (TrpObject, component, pawn) {
        take_servers_values(client, component);
    }
    TrpArray present = trp_set_input_aside(controller);
    client->is_replaying = true;
    for (uint32_t i = 0; i < client->steps.count && trp_pawn_of(controller) == pawn; i++) {
        TrpStep step = client->steps.items[i];
        if (step.dt > 0 && trp_array_resize(controller, &controller->held_actions, step.count)) {
            for (uint32_t each = 0; each < step.count; each++) {
                TrpAction action = step.actions[each];
                controller->held_actions.items[each] = (TrpHeldAction){
                    action.tag, action.value, controller->pawn, action.value, .pawn_pressed = true};
            }
            trp_move_actor(trp_up(TrpActor, pawn), step.dt * client->pawn_time_scale);
        }
    }
    client->is_replaying = false;
    trp_bring_input_back(&client->net, controller, present);
}

static bool has_changed(TrpNet *net, const void *object) {
    uint32_t id = trp_entity_id(net, object);
    return id && trp_watch_update(net, id) & ~TRP_TRANSFORM_GROUPS;
}

/* Whether any of its replicated values but its transform has, since they were last looked at. */
static bool has_pawn_changed(TrpNet *net, const TrpPawn *pawn) {
    bool found = has_changed(net, pawn);
    TRP_EACH_COMPONENT (TrpObject, component, pawn) {
        found |= has_changed(net, component);
    }
    return found;
}

static TrpPose pose_of(const TrpPawn *pawn) {
    return (TrpPose){trp_position(pawn), trp_rotation(pawn), trp_scale(pawn)};
}

static bool has_moved(TrpPose before, TrpPose now) {
    return memcmp((const char *)&before, (const char *)&now, sizeof now) != 0;
}

void trp_predict(TrpClient *client, float dt) {
    TrpNet *net = &client->net;
    TrpPawn *pawn = trp_pawn_of(controller_of(client));
    TrpPawn *former = trp_get(net->world, client->predicted);
    pawn = trp_entity_id(net, pawn) && trp_first_mover(trp_up(TrpActor, pawn)) ? pawn : NULL;
    client->predicted = trp_ref(TrpPawn, pawn);
    if (former && former != pawn) {
        take_servers_values(client, former);
        TRP_EACH_COMPONENT (TrpObject, component, former) {
            take_servers_values(client, component);
        }
    }
    if (pawn && (client->must_replay || !client->steps.count || pawn != former)) {
        replay(client, pawn);
    }
    client->must_replay = false;
    dt = pawn ? fminf(dt, TRP_LONGEST_STEP) : 0;
    add_step(client, dt);
    has_pawn_changed(net, pawn); /* a correction is not this step's doing */
    TrpPose before = pose_of(pawn);
    trp_move_actor(trp_up(TrpActor, pawn), dt * client->pawn_time_scale);
    pawn = trp_get(net->world, client->predicted);
    if (has_pawn_changed(net, pawn) || has_moved(before, pose_of(pawn))) {
        client->eventful_steps = client->steps.count;
    }
}

bool trp_net_is_replaying_(const TrpWorld *world) {
    const TrpNet *net = trp_net_of(world);
    return net && net->is_client && ((const TrpClient *)net)->is_replaying;
}
