#include "script.h"

#include <string.h>

enum { PATIENCE = 120 * STEPS_A_SECOND };
enum { SWORD_RANGE = 24, FIRE_RANGE = 80, GUARD_RANGE = 56, GREED_RANGE = 40, ARRIVED = 6 };
enum { LUNGE_SPEED = 150 };

const Step walkthrough[] = {{DO_PICK, "New game"},
                            {DO_USE, "Maren"},
                            {DO_USE, "Tansy"},
                            {DO_USE, "Village chest"},
                            {DO_LEAVE, "To the wood"},
                            {DO_REACH, "Pond petal"},
                            {DO_USE, "Jerkin chest"},
                            {DO_REACH, "Glade petal"},
                            {DO_SAVE, "in the wood"},
                            {DO_USE, "Ring chest"},
                            {DO_LOAD, "before the ring"},
                            {DO_USE, "Ring chest"},
                            {DO_REACH, "Thicket petal"},
                            {DO_SLAY, "Grak"},
                            {DO_REACH, "Barrow key"},
                            {DO_USE, "Camp chest"},
                            {DO_LEAVE, "To the village"},
                            {DO_USE, "Tansy"},
                            {DO_USE, "Steel sword"},
                            {DO_WEAR, "SteelSword"},
                            {DO_USE, "Potions"},
                            {DO_USE, "Potions"},
                            {DO_USE, "Well"},
                            {DO_LEAVE, "To the wood"},
                            {DO_USE, "Barrow door"},
                            {DO_LEAVE, "To the barrow"},
                            {DO_USE, "West chest"},
                            {DO_USE, "East chest"},
                            {DO_USE, "Hall door"},
                            {DO_USE, "Treasury door"},
                            {DO_USE, "Sun chest"},
                            {DO_WEAR, "SunSword"},
                            {DO_KINDLE, "Brazier 1"},
                            {DO_KINDLE, "Brazier 2"},
                            {DO_KINDLE, "Brazier 3"},
                            {DO_KINDLE, "Brazier 4"},
                            {DO_USE, "Spring chest"},
                            {DO_USE, "Spring"},
                            {DO_SLAY, "The Barrow King"},
                            {DO_REACH, "The lantern's flame"},
                            {DO_LEAVE, "Back stairs"},
                            {DO_LEAVE, "To the village"},
                            {DO_USE, "Lantern"},
                            {DO_WIN, "the game"},
                            {DO_END, NULL}};

/* What the script sees in one frame, and what it decides. */
typedef struct Turn {
    Script *script;
    const Player *player;
    const Hero *hero;
    const Creature *body;
    Controls controls;
} Turn;

/* A menu hears only a new press, so a button that was down is let go first. */
static bool tap(Turn *turn, Button button) {
    return turn->controls.held[button] = !turn->script->last.held[button];
}

/* Gives true as it accepts. */
static bool pick_at(Turn *turn, int index) {
    if (turn->player->cursor == index) {
        return tap(turn, BUTTON_USE);
    }
    turn->controls.move.z = turn->script->last.move.z == 0;
    return false;
}

static bool pick(Turn *turn, const char *label) {
    const Choice *choices = menu_of(turn->player->screen)->choices;
    for (int i = 0; choices[i].label; i++) {
        if (strcmp(choices[i].label, label) == 0) {
            return pick_at(turn, i);
        }
    }
    return false;
}

static bool use_slot(Turn *turn, const char *label) {
    if (turn->player->screen == SCREEN_PLAY) {
        tap(turn, BUTTON_MENU);
    } else if (turn->player->screen == SCREEN_PAUSE) {
        pick(turn, label);
    } else {
        return pick_at(turn, 0);
    }
    return false;
}

static bool wear(Turn *turn, const char *name) {
    ItemClass item = trp_class_named(Item, turn->hero, name);
    bool is_worn = turn->hero->worn[trp_defaults(item)->slot].cls == item.cls;
    if (is_worn || turn->player->screen == SCREEN_PLAY) {
        return tap(turn, BUTTON_BAG) && is_worn;
    }
    for (uint32_t i = 0; i < turn->hero->bag.count; i++) {
        if (turn->hero->bag.items[i].item.cls == item.cls) {
            pick_at(turn, (int)i);
        }
    }
    return false;
}

static float distance_to(const Turn *turn, const TrpActor *actor) {
    return trp_vec3_length(way_to(turn->body, trp_world_position(actor)));
}

static void walk_to(Turn *turn, const TrpActor *goal, bool crosses_water) {
    TrpVec3 way =
        trp_vec3_normalize(route_toward(&turn->script->route, turn->body, goal, crosses_water));
    TrpVec3 ahead = trp_vec3_add(trp_world_position(turn->body), trp_vec3_scale(way, 14));
    turn->controls.move = way;
    turn->controls.held[BUTTON_ATTACK] = is_bush_at(turn->body, ahead);
}

/* The nearest actor of the class that is in range and in sight. */
static const TrpActor *nearest(const Turn *turn, const char *class_name, float range) {
    const TrpActor *found = NULL;
    TRP_EACH_OF (trp_class_named(TrpActor, turn->body, class_name), actor, turn->body) {
        float distance = distance_to(turn, actor);
        if (distance < range && can_see(turn->body, actor)) {
            found = actor;
            range = distance;
        }
    }
    return found;
}

/* Gives whether there was anything to fight or to pick up. */
static bool fend(Turn *turn) {
    const Creature *self = turn->body;
    const TrpActor *foe = nearest(turn, "Monster", GUARD_RANGE);
    const TrpActor *prey = foe ? foe : nearest(turn, "Pickup", GREED_RANGE);
    if (self->health.current < self->max_health.current * 0.4f) {
        tap(turn, BUTTON_DRINK);
    }
    if (foe && distance_to(turn, foe) < SWORD_RANGE) {
        turn->controls.move = trp_vec3_normalize(way_to(turn->body, trp_world_position(foe)));
        turn->controls.held[BUTTON_ATTACK] = true;
        if (trp_vec3_length(trp_cast(Creature, foe)->push) > LUNGE_SPEED) {
            tap(turn, BUTTON_DASH);
        }
    } else if (prey) {
        TrpVec3 way = way_to(turn->body, trp_world_position(prey));
        TrpFilter obstacles = {.channels = trp_channels(self, "Walls, Water")};
        if (trp_sweep(self->body, way, &obstacles).found) {
            return false; /* it is not worth a detour */
        }
        turn->controls.move = trp_vec3_normalize(way);
        turn->controls.held[BUTTON_FIRE] = foe != NULL;
    }
    return prey != NULL;
}

static const TrpActor *actor_named(const Turn *turn, const char *name) {
    TRP_EACH (TrpActor, actor, turn->body) {
        if (strcmp(trp_name(actor), name) == 0) {
            return actor;
        }
    }
    return NULL;
}

static bool kindle(Turn *turn, const TrpActor *brazier) {
    if (distance_to(turn, brazier) < FIRE_RANGE && can_see(turn->body, brazier)) {
        turn->controls.move = trp_vec3_normalize(way_to(turn->body, trp_world_position(brazier)));
        tap(turn, BUTTON_FIRE);
    } else {
        walk_to(turn, brazier, true);
    }
    return trp_read(bool, brazier, "lit");
}

static bool act_in_level(Turn *turn, const Step *step) {
    if (turn->player->screen != SCREEN_PLAY) {
        if (turn->player->screen == SCREEN_TALK || turn->player->screen == SCREEN_QUESTION) {
            pick_at(turn, 0);
        }
        return false;
    }
    if (turn->script->has_acted) {
        return true;
    }
    if (fend(turn)) {
        return false;
    }
    const TrpActor *goal = actor_named(turn, step->name);
    if (!goal) {
        return step->deed != DO_USE && step->deed != DO_KINDLE;
    }
    if (step->deed == DO_KINDLE) {
        return kindle(turn, goal);
    }
    if (step->deed == DO_USE && hero_usable(turn->hero) == goal) {
        turn->script->has_acted = tap(turn, BUTTON_USE);
    } else {
        walk_to(turn, goal, false);
    }
    return step->deed == DO_REACH && distance_to(turn, goal) < ARRIVED;
}

/* Gives whether the step is done. */
static bool act(Turn *turn, const Step *step) {
    switch (step->deed) {
    case DO_END:
        return false;
    case DO_PICK:
        return pick(turn, step->name);
    case DO_WEAR:
        return wear(turn, step->name);
    case DO_SAVE:
        return use_slot(turn, "Save");
    case DO_LOAD:
        return use_slot(turn, "Load");
    case DO_WIN:
        return turn->player->screen == SCREEN_WON;
    default:
        return act_in_level(turn, step);
    }
}

Controls script_controls(Script *script, const Game *game) {
    Turn turn = {.script = script, .player = trp_first(Player, game->world)};
    turn.hero = player_hero(turn.player);
    turn.body = trp_up(Creature, turn.hero);
    script->frames++;
    if (turn.player && act(&turn, script->step)) {
        script->step++;
        script->frames = 0;
        script->has_acted = false;
    }
    return script->last = turn.controls;
}

bool script_is_stuck(const Script *script) {
    return script->step->deed != DO_END && script->frames > PATIENCE;
}
