/* Handing actions to a controller and its pawn. The controller remembers what its pawn has heard of
 * each, so that a release follows every press, whatever happens in between. */
#include "gameplay/input.h"

#include "gameplay/age.h"
#include "gameplay/state.h"

#include <troupe/time_scale.h>

TRP_DEFINE_STRUCT(TrpInput, TRP_PROPERTY(TrpInput, action), TRP_PROPERTY(TrpInput, value));

TRP_DEFINE_STRUCT(TrpHeldAction,
    TRP_PROPERTY(TrpHeldAction, action),
    TRP_PROPERTY(TrpHeldAction, value),
    TRP_PROPERTY_OF(TrpHeldAction, pawn, TrpPawnRef),
    TRP_PROPERTY(TrpHeldAction, pawn_value),
    TRP_PROPERTY(TrpHeldAction, pawn_pressed),
    TRP_PROPERTY(TrpHeldAction, is_carried));

static bool is_same(TrpVec3 a, TrpVec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool is_zero(TrpVec3 value) {
    return is_same(value, (TrpVec3){0});
}

/* The pointer lasts until a hook runs. */
static TrpHeldAction *find_held(const TrpController *controller, TrpTag action) {
    for (uint32_t i = 0; trp_live_world(controller) && i < controller->held_actions.count; i++) {
        if (controller->held_actions.items[i].action.id == action.id) {
            return &controller->held_actions.items[i];
        }
    }
    return NULL;
}

/* ---- Telling ---- */

/* A disabled component hears releases alone, in case it heard the press. */
static void tell_object(TrpObject *object, TrpInput input) {
    if (trp_live_world(object) && (object->state_ & TRP_REGISTERED) &&
        (object->enabled_ || is_zero(input.value) || (object->state_ & TRP_IS_ACTOR))) {
        trp_run_hooks(object, object->kind_->cls, TRP_HOOK_INPUT, &input);
    }
}

static void tell(TrpActor *actor, TrpInput input) {
    tell_object(&actor->super, input);
    TRP_EACH_COMPONENT (TrpObject, component, actor) {
        tell_object(component, input);
    }
}

static bool is_listening(const TrpPawn *pawn) {
    return trp_is_active(pawn) && (pawn->super.super.state_ & TRP_BEGUN) &&
           trp_time_scale(pawn) > 0;
}

static void forget_pawn(TrpHeldAction *held) {
    *held = (TrpHeldAction){held->action, held->value, .is_carried = held->is_carried};
}

/* Brings the pawn in line with one action, and forgets the action once nobody holds it. */
static void tell_pawn(TrpController *controller, TrpTag action, bool is_fresh_press) {
    TrpHeldAction *held = find_held(controller, action);
    TrpPawn *pawn = trp_pawn_of(controller);
    if (!held) {
        return;
    }
    if (!pawn || trp_get(controller, held->pawn) != pawn) {
        forget_pawn(held);
    }
    TrpInput input = {.action = action, .value = held->value};
    bool is_over = is_zero(held->value), is_news = pawn && !is_same(held->value, held->pawn_value);
    if (is_over) {
        input.released = held->pawn_pressed;
        trp_list_remove(&controller->held_actions, (size_t)(held - controller->held_actions.items));
    } else if (is_news && is_listening(pawn)) {
        input.pressed = is_fresh_press && !held->pawn_pressed;
        held->pawn_pressed |= input.pressed;
        held->pawn = controller->pawn;
        held->pawn_value = held->value;
    } else {
        if (is_news) {
            trp_input_catch_up(controller);
        }
        return;
    }
    if (is_news) {
        tell(&pawn->super, input);
    }
}

static bool set_input(TrpController *controller, TrpTag action, TrpVec3 value, bool is_carried) {
    TrpWorld *world = trp_live_world(controller);
    if (!world || !trp_check_serial(world, "trp_set_input")) {
        return false;
    }
    if (!action.id || action.id > trp_tag_count(trp_registry(world)->tags)) {
        return trp_error(trp_world_log(world), TRP_BAD_TAG, TRP_NOWHERE,
                         "an input action must be a tag of this registry, and not the null tag");
    }
    if (!isfinite(value.x) || !isfinite(value.y) || !isfinite(value.z)) {
        return trp_error(trp_world_log(world), TRP_BAD_VALUE, TRP_NOWHERE,
                         "the value of %s is not a finite number",
                         trp_tag_name(trp_registry(world)->tags, action));
    }
    TrpHeldAction *held = find_held(controller, action);
    TrpVec3 before = held ? held->value : (TrpVec3){0};
    if (is_same(before, value)) {
        return true;
    }
    if (!held && !(held = trp_list_add(trp_world_allocator(world), &controller->held_actions))) {
        return trp_out_of_memory(trp_world_log(world));
    }
    held->action = action;
    held->value = value;
    held->is_carried = is_zero(before) ? is_carried : held->is_carried;
    TrpInput input = {action, value, .pressed = is_zero(before) && !held->is_carried,
                      .released = is_zero(value) && !held->is_carried};
    TrpPawnRef pawn = controller->pawn;
    bool pawn_listens = is_listening(trp_pawn_of(controller));
    trp_hooks_enter(world);
    tell(&controller->super, input);
    /* A press that makes the controller unpause, or take another pawn, has been used up. */
    tell_pawn(controller, action,
              input.pressed && pawn_listens && trp_ref_equal(pawn, controller->pawn));
    trp_hooks_leave(world);
    return true;
}

bool trp_set_input_(TrpController *controller, TrpTag action, TrpVec3 value) {
    return set_input(controller, action, value, false);
}

/* Listeners may press and release meanwhile, so these loops go from the end, each index once. */
#define EACH_HELD(held, controller) \
    for (uint32_t left = (controller)->held_actions.count; left-- && trp_live_world(controller);) \
        for (TrpHeldAction *held = left < (controller)->held_actions.count \
                                       ? &(controller)->held_actions.items[left] \
                                       : NULL; \
             held; (held) = NULL)

void trp_release_all_input_(TrpController *controller) {
    if (trp_live_world(controller)) {
        EACH_HELD(held, controller) {
            if (held->action.id) { /* a load may have found its tag gone */
                trp_release_input(controller, held->action);
            }
        }
    }
}

void trp_input_catch_up(const TrpController *controller) {
    TrpGameplay *gameplay = controller && controller->held_actions.count
                                ? trp_system_state(controller, &trp_gameplay_system)
                                : NULL;
    if (gameplay) {
        gameplay->input_is_behind = true;
    }
}

static void tell_pawn_all(TrpController *controller) {
    if (trp_pawn_of(controller) && !is_listening(trp_pawn_of(controller))) {
        trp_input_catch_up(controller);
    } else if (trp_pawn_of(controller)) {
        EACH_HELD(held, controller) {
            tell_pawn(controller, held->action, false);
        }
    }
}

void trp_input_let_go(TrpController *controller, TrpPawn *pawn) {
    EACH_HELD(held, controller) {
        TrpInput input = {.action = held->action, .released = held->pawn_pressed};
        bool was_heard = !is_zero(held->pawn_value) && trp_get(controller, held->pawn) == pawn;
        forget_pawn(held);
        if (was_heard && trp_live_world(pawn)) {
            tell(&pawn->super, input);
        }
    }
}

void trp_input_frame(TrpWorld *world) {
    TrpGameplay *gameplay = trp_gameplay_of(world);
    TrpAgedList controllers;
    if (!gameplay->input_is_behind) {
        return;
    }
    gameplay->input_is_behind = false;
    const TrpClass *cls = trp_class_find(trp_registry(world), "Controller");
    if (cls && cls->info == &trp_info_TrpController && trp_list_actors(world, cls, &controllers)) {
        TRP_EACH_ITEM (each, controllers) {
            tell_pawn_all((TrpController *)trp_resolve_(world, each->object));
        }
        trp_list_free(trp_work_allocator(world), &controllers);
    }
}

/* ---- Carrying held actions to the controllers that take over ---- */

/* The first player from `*player` on whose scene is not passed over. */
static TrpController *next_player(TrpWorld *world, int *player, TrpPassesOver *passes_over) {
    TrpPlayerController *controller;
    do {
        controller = trp_player_controller(world, (*player)++);
    } while (controller && passes_over && passes_over(trp_scene_of(controller)));
    return trp_up(TrpController, controller);
}

bool trp_input_collect(TrpWorld *world, TrpPassesOver *passes_over, TrpCarriedActions *actions) {
    TrpController *controller;
    for (int player = 0, rank = 0; (controller = next_player(world, &player, passes_over));
         rank++) {
        TRP_EACH_ITEM (held, controller->held_actions) {
            TrpCarriedAction action = {rank, held->action, held->value};
            if (held->action.id && !trp_list_push(trp_work_allocator(world), actions, action)) {
                return trp_out_of_memory(trp_world_log(world));
            }
        }
    }
    return true;
}

bool trp_input_hand_on(TrpWorld *world, TrpPassesOver *passes_over,
                       const TrpCarriedActions *actions) {
    bool done = true;
    TrpController *controller;
    uint32_t at = 0;
    for (int player = 0, rank = 0; (controller = next_player(world, &player, passes_over));
         rank++) {
        for (; at < actions->count && actions->items[at].rank == rank; at++) {
            done &=
                set_input(controller, actions->items[at].action, actions->items[at].value, true);
        }
    }
    return done;
}

bool trp_carry_input(TrpWorld *to, TrpWorld *from) {
    if (!trp_check_given(NULL, to) || !trp_check_given(trp_world_log(to), from)) {
        return false;
    }
    if (trp_registry(to) != trp_registry(from)) {
        return trp_error(trp_world_log(to), TRP_BAD_CALL, TRP_NOWHERE,
                         "input can be carried only between worlds of one registry");
    }
    TrpCarriedActions actions = {0};
    bool done = trp_input_collect(from, NULL, &actions);
    TrpController *controller;
    for (int player = 0; done && (controller = next_player(to, &player, NULL));) {
        trp_release_all_input(controller);
    }
    done = done && trp_input_hand_on(to, NULL, &actions);
    trp_list_free(trp_work_allocator(from), &actions);
    return done;
}

/* ---- Asking ---- */

TrpVec3 trp_input_value_(const TrpObject *object, TrpTag action) {
    TrpActor *actor = trp_live_world(object) ? trp_actor_of(object) : NULL;
    const TrpPawn *pawn = trp_cast(TrpPawn, actor);
    const TrpHeldAction *held =
        find_held(pawn ? trp_controller_of(pawn) : trp_cast(TrpController, actor), action);
    return held ? held->value : (TrpVec3){0};
}

bool trp_input_held_(const TrpObject *object, TrpTag action) {
    return !is_zero(trp_input_value_(object, action));
}
