/* Possession. The controller's `pawn` is what files and saves keep, and the pawn's `controller`
 * follows it. Each has a copy in `linked_`, from which an on_change learns the former value. */
#include "gameplay/age.h"
#include "gameplay/input.h"
#include "gameplay/saving.h"

#include <troupe/gameplay.h>

TrpController *trp_controller_of_(const TrpPawn *pawn) {
    TrpWorld *world = trp_live_world(pawn);
    return pawn ? trp_get(world, pawn->controller) : NULL;
}

TrpPawn *trp_pawn_of_(const TrpController *controller) {
    TrpWorld *world = trp_live_world(controller);
    return controller ? trp_get(world, controller->pawn) : NULL;
}

static bool is_in_play(const TrpPawn *pawn) {
    return pawn && (pawn->super.super.state_ & TRP_BEGUN);
}

static void join(TrpController *controller, TrpPawn *pawn) {
    controller->pawn = controller->linked_ = trp_ref(TrpPawn, pawn);
    pawn->controller = pawn->linked_ = trp_ref(TrpController, controller);
    trp_input_catch_up(controller);
}

void trp_possession_restore(TrpController *controller, TrpPawn *pawn) {
    /* A controller that is loaded into a running world may find its pawn taken. */
    if (pawn && trp_pawn_of(controller) == pawn && trp_pawn_of(trp_controller_of(pawn)) != pawn) {
        join(controller, pawn);
    }
}

static void tell_possessed(TrpPawn *pawn) {
    if (is_in_play(pawn) && trp_controller_of(pawn)) {
        trp_call(TrpPawn, possessed, pawn, pawn->controller);
        trp_features_retry(pawn);
    }
}

static void release(TrpController *controller) {
    TrpPawn *pawn = trp_pawn_of(controller);
    if (!pawn) {
        return;
    }
    bool was_told = is_in_play(pawn) && !controller->owes_notice_;
    controller->pawn = controller->linked_ = (TrpPawnRef){0};
    controller->owes_notice_ = false;
    /* A deferred controller may name a pawn that it has not been given. */
    if (trp_controller_of(pawn) == controller) {
        pawn->controller = pawn->linked_ = (TrpControllerRef){0};
        trp_input_let_go(controller, pawn);
        if (was_told) {
            trp_call(TrpPawn, unpossessed, pawn, trp_ref(TrpController, controller));
        }
    }
}

static bool is_free_pair(const TrpController *controller, const TrpPawn *pawn) {
    return pawn && trp_live_world(controller) &&
           trp_live_world(controller) == trp_live_world(pawn) && !trp_pawn_of(controller) &&
           !trp_controller_of(pawn);
}

void trp_possess_(TrpController *controller, TrpPawn *pawn) {
    TrpWorld *world = trp_live_world(controller);
    if (!world || !trp_check_serial(world, "trp_possess") ||
        (pawn && trp_controller_of(pawn) == controller)) {
        return;
    }
    if (pawn && (trp_up(TrpObject, controller)->state_ & TRP_DYING)) {
        return; /* its end_play may be past, and then nothing would release the pawn */
    }
    if (trp_live_world(pawn) && trp_live_world(pawn) != world) {
        (void)trp_error(trp_world_log(world), TRP_BAD_CALL, TRP_NOWHERE,
                        "a controller cannot possess a pawn of another world");
        return;
    }
    trp_hooks_enter(world);
    release(controller);
    release(trp_controller_of(pawn));
    /* If `unpossessed` gave either of them another partner, that stands. */
    if (is_free_pair(controller, pawn)) {
        join(controller, pawn);
        tell_possessed(pawn);
    }
    trp_hooks_leave(world);
}

/* ---- Pawns ---- */

static void pawn_on_register(TrpPawn *self) {
    TrpController *controller = trp_controller_of(self);
    if (controller && (!trp_pawn_of(controller) || trp_pawn_of(controller) == self)) {
        join(controller, self);
    } else {
        self->controller = (TrpControllerRef){0};
    }
}

static void pawn_controller_changed(TrpPawn *self) {
    TrpController *wanted = trp_controller_of(self);
    self->controller = self->linked_;
    trp_possess(wanted ? wanted : trp_controller_of(self), wanted ? self : NULL);
}

static void pawn_ignore(TrpPawn *self, TrpControllerRef controller) {
    (void)self;
    (void)controller;
}

TRP_DEFINE(TrpPawn,
    .on_register = pawn_on_register,
    .begin_play = tell_possessed,
    TRP_PROPERTIES(TRP_PROPERTY_OF(TrpPawn, controller, TrpControllerRef, .transient = true,
                                   .on_change = pawn_controller_changed)),
    TRP_OVERRIDES(TrpPawn, .possessed = pawn_ignore, .unpossessed = pawn_ignore),
    TRP_TICK_AFTER(TrpController));

TRP_DEFINE(TrpCharacter);

/* ---- Controllers ---- */

/* A controller that starts out naming a pawn never takes it from another: a clone would. */
static void controller_on_register(TrpController *self) {
    TrpPawn *pawn = trp_pawn_of(self);
    TrpController *holder = trp_controller_of(pawn);
    if (pawn && (!holder || holder == self)) {
        self->owes_notice_ = !holder && is_in_play(pawn);
        join(self, pawn);
    } else if (pawn) { /* one that is away may come back */
        self->pawn = (TrpPawnRef){0};
    }
}

static void controller_begin_play(TrpController *self) {
    if (self->owes_notice_) {
        self->owes_notice_ = false;
        tell_possessed(trp_pawn_of(self));
    }
}

static void controller_end_play(TrpController *self, TrpEndReason reason) {
    (void)reason;
    release(self);
}

static void controller_possess(TrpController *self, TrpPawnRef pawn) {
    trp_possess(self, trp_get(self, pawn));
}

static void controller_pawn_changed(TrpController *self) {
    TrpPawnRef wanted = self->pawn;
    self->pawn = self->linked_;
    controller_possess(self, wanted);
}

TRP_DEFINE(TrpController,
    .on_register = controller_on_register,
    .begin_play = controller_begin_play,
    .end_play = controller_end_play,
    TRP_PROPERTIES(TRP_PROPERTY_OF(TrpController, pawn, TrpPawnRef,
                                   .replicated = true, .on_change = controller_pawn_changed),
                   TRP_ARRAY_OF(TrpController, held_actions, TrpHeldAction, .read_only = true)),
    TRP_FUNCTION(controller_possess, void, possess, (TrpPawnRef, pawn)),
    TRP_FUNCTION(release, void, unpossess));

/* ---- Players ---- */

typedef struct Players {
    size_t count;
    TrpAged oldest, youngest;
} Players;

static Players players_between(TrpWorld *world, uint64_t low, uint64_t high) {
    Players players = {.oldest.seniority = UINT64_MAX};
    TRP_EACH (TrpPlayerController, each, world) {
        TrpAged aged = trp_aged(trp_up(TrpObject, each));
        if (aged.seniority >= low && aged.seniority <= high) {
            players.count++;
            players.oldest = trp_aged_before(aged, players.oldest) ? aged : players.oldest;
            players.youngest = trp_aged_before(aged, players.youngest) ? players.youngest : aged;
        }
    }
    return players;
}

/* Finds the nth oldest by a binary search over creation order, since sorting would need memory. */
TrpPlayerController *trp_player_controller_(TrpWorld *world, int player) {
    Players range = players_between(world, 0, UINT64_MAX);
    size_t rank = (size_t)player;
    if (player < 0 || rank >= range.count) {
        return NULL;
    }
    while (rank && rank < range.count - 1) {
        uint64_t low = range.oldest.seniority, high = range.youngest.seniority;
        uint64_t middle = low + (high - low) / 2;
        range = players_between(world, low, middle);
        if (rank >= range.count) {
            rank -= range.count;
            range = players_between(world, middle + 1, high);
        }
    }
    return (TrpPlayerController *)trp_resolve_(world,
                                               rank ? range.youngest.object : range.oldest.object);
}

TrpPawn *trp_player_pawn_(TrpWorld *world, int player) {
    TrpPlayerController *controller = trp_player_controller(world, player);
    return trp_pawn_of(controller);
}

TrpCharacter *trp_player_character_(TrpWorld *world, int player) {
    TrpPawn *pawn = trp_player_pawn(world, player);
    return trp_cast(TrpCharacter, pawn);
}

static TrpPlayerControllerRef get_player_controller(TrpWorld *world, int player) {
    return trp_ref(TrpPlayerController, trp_player_controller(world, player));
}

static TrpPawnRef get_player_pawn(TrpWorld *world, int player) {
    return trp_ref(TrpPawn, trp_player_pawn(world, player));
}

static TrpCharacterRef get_player_character(TrpWorld *world, int player) {
    return trp_ref(TrpCharacter, trp_player_character(world, player));
}

TRP_DEFINE(TrpPlayerController,
    .replicated = true,
    TRP_STATIC_PURE_FUNCTION(get_player_controller, TrpPlayerControllerRef, get_player_controller,
                             (int, player)),
    TRP_STATIC_PURE_FUNCTION(get_player_pawn, TrpPawnRef, get_player_pawn, (int, player)),
    TRP_STATIC_PURE_FUNCTION(get_player_character, TrpCharacterRef, get_player_character,
                             (int, player)));
