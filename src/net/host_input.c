/* A client's input, on the server. Its pawn moves by the client's own steps, but never by more time
 * than has passed here, and not by much less. */
#include "host.h"

#include <troupe/input.h>

enum { MOST_WAITING_STEPS = 256, STEPS_PER_SECOND = 4000 };

#define MOST_STEP_TIME 0.5 /* seconds that a client may fall behind, and then make up at once */

void trp_host_take_steps(TrpHost *host, TrpPlayer *player, TrpBitReader *packet) {
    uint32_t first = (uint32_t)trp_take_number(packet, UINT32_MAX);
    uint32_t count = (uint32_t)trp_take_bits(packet, TRP_COUNT_BITS);
    TrpStep step = {0};
    TrpBitReader again = *packet;
    for (uint32_t i = 0; i < count && !packet->failed; i++) {
        trp_step_take(&host->net, packet, &step);
    }
    step = (TrpStep){0};
    for (uint32_t i = 0; i < count && !packet->failed; i++) {
        trp_step_take(&host->net, &again, &step);
        if ((int32_t)(first + i - player->last_queued) <= 0 ||
            player->steps.count == MOST_WAITING_STEPS) {
            continue;
        }
        if (!trp_allowance_take(&player->step_allowance, host->net.now, STEPS_PER_SECOND)) {
            trp_channel_fail(&player->channel, "it sends input more than %d times a second",
                             STEPS_PER_SECOND);
            return;
        }
        player->last_queued = first + i;
        (void)trp_net_push(&host->net.memory, &player->steps, (TrpWaitingStep){first + i, step});
    }
    player->owes_steps = true;
}

static bool holds(const TrpStep *step, TrpTag action) {
    for (uint32_t i = 0; i < step->count; i++) {
        if (step->actions[i].tag.id == action.id) {
            return true;
        }
    }
    return false;
}

static void set_input(TrpController *controller, const TrpStep *step) {
    for (uint32_t i = controller ? controller->held_actions.count : 0;
         i-- && trp_class_of(TrpController, controller).cls;) {
        TrpTag action = i < controller->held_actions.count
                            ? controller->held_actions.items[i].action
                            : (TrpTag){0};
        if (action.id && !holds(step, action)) {
            trp_release_input(controller, action);
        }
    }
    for (uint32_t i = 0; i < step->count; i++) {
        if (step->actions[i].tag.id) {
            trp_set_input(controller, step->actions[i].tag, step->actions[i].value);
        }
    }
}

void trp_host_run_steps(TrpHost *host, TrpPlayer *player, float dt) {
    TrpWorld *world = host->net.world;
    uint32_t taken = 0;
    player->step_time += dt;
    for (; taken < player->steps.count && trp_player_is_in(player); taken++) {
        const TrpWaitingStep *waiting = &player->steps.items[taken];
        if (player->step_time <= 0 && waiting->step.dt > 0) {
            break;
        }
        player->step_time -= waiting->step.dt;
        player->last_taken = waiting->number;
        player->owes_steps = true;
        set_input(trp_up(TrpController, trp_get(world, player->controller)), &waiting->step);
        trp_move_actor(trp_up(TrpActor, trp_player_drives(host, player)), waiting->step.dt);
    }
    if (taken) {
        player->steps.count -= taken;
        memmove(player->steps.items, player->steps.items + taken,
                player->steps.count * sizeof *player->steps.items);
    }
    if (player->step_time > MOST_STEP_TIME) {
        float excess = (float)(player->step_time - MOST_STEP_TIME);
        player->step_time = MOST_STEP_TIME;
        trp_move_actor(trp_up(TrpActor, trp_player_drives(host, player)), excess);
    }
}
