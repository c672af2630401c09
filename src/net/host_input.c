/* A client's input, on the server. Its pawn moves by the client's own steps, but never by more time
 * than has passed here, and not by much less. */
#include "host.h"

#include <troupe/input.h>
#include <troupe/time_scale.h>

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

static TrpController *controller_of(const TrpHost *host, const TrpPlayer *player) {
    return trp_up(TrpController, trp_get(host->net.world, player->controller));
}

static void move_pawn(const TrpHost *host, const TrpPlayer *player, float dt) {
    TrpActor *pawn = trp_up(TrpActor, trp_player_drives(host, player));
    trp_move_actor(pawn, dt * trp_time_scale(pawn));
}

/* Nobody knows what a silent client holds. One that is heard again holds what its last step did. */
static void follow_silence(const TrpHost *host, TrpPlayer *player) {
    bool is_silent = host->net.now - player->channel.last_heard > MOST_STEP_TIME;
    if (is_silent != player->is_silent) {
        set_input(controller_of(host, player), is_silent ? &(TrpStep){0} : &player->last_step);
    }
    player->is_silent = is_silent;
}

/* Time for which no step has come passes with no input: the pawn falls, but does not run on. */
static void pass_missed_time(const TrpHost *host, TrpPlayer *player) {
    TrpController *controller = controller_of(host, player);
    float missed = (float)(player->step_time - MOST_STEP_TIME);
    player->step_time = fmin(player->step_time, MOST_STEP_TIME);
    if (missed > 0 && controller) {
        TrpArray held = trp_set_input_aside(controller);
        move_pawn(host, player, missed);
        trp_bring_input_back(&host->net, controller, held);
    }
}

void trp_host_run_steps(TrpHost *host, TrpPlayer *player, float dt) {
    uint32_t taken = 0;
    double backlog = 0;
    TRP_EACH_ITEM (waiting, player->steps) {
        backlog += waiting->step.dt;
    }
    /* Steps that come after their time has passed would keep all later ones waiting for good. They
     * give their input, but do not move the pawn. */
    bool is_overdue = backlog > player->step_time + dt + TRP_LONGEST_STEP;
    player->step_time += dt;
    for (; taken < player->steps.count && trp_player_is_in(player); taken++) {
        const TrpWaitingStep *waiting = &player->steps.items[taken];
        if (player->step_time <= 0 && waiting->step.dt > 0 && !is_overdue) {
            break;
        }
        float seconds = player->step_time > 0 ? waiting->step.dt : 0;
        player->step_time -= seconds;
        player->last_taken = waiting->number;
        player->last_step = waiting->step;
        player->owes_steps = true;
        set_input(controller_of(host, player), &waiting->step);
        move_pawn(host, player, seconds);
    }
    if (taken) {
        player->steps.count -= taken;
        memmove(player->steps.items, player->steps.items + taken,
                player->steps.count * sizeof *player->steps.items);
    }
    follow_silence(host, player);
    pass_missed_time(host, player);
}
