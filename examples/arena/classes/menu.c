#include "menu.h"

#include "match.h"
#include "player.h"

TRP_DEFINE_ENUM(MenuItem,
    TRP_MEMBER(MENU_RESUME, "Resume"),
    TRP_MEMBER(MENU_SLOW_MOTION, "SlowMotion"));

static void menu_tick(Menu *self, float dt) {
    self->seconds += dt;
}

TRP_DEFINE(Menu,
    .tick = menu_tick,
    TRP_PROPERTIES(TRP_PROPERTY_OF(Menu, item, MenuItem),
                   TRP_PROPERTY(Menu, seconds),
                   TRP_PROPERTY(Menu, is_leaning)));

static void menu_open(TrpWorld *world) {
    TrpScene *own = trp_scene_create(world, "Menu");
    if (own && trp_spawn(world, trp_class(Menu, world), own)) {
        trp_set_level_time_scale(world, 0);
    }
}

static void menu_close(Menu *self, float time_scale) {
    trp_set_level_time_scale(self, time_scale);
    trp_destroy(trp_scene_of(self));
}

static bool is_action(const TrpWorld *world, const TrpInput *input, const TrpNativeTag *action) {
    return input->action.id == trp_native_tag(world, action).id;
}

void menu_hear(TrpWorld *world, const TrpInput *input) {
    Menu *menu = trp_first(Menu, world);
    if (input->pressed && is_action(world, input, &Input_Pause) &&
        (menu || !match_is_shared(world))) {
        menu ? menu_close(menu, 1) : menu_open(world);
    } else if (menu && input->pressed && is_action(world, input, &Input_Use)) {
        menu_close(menu, menu->item == MENU_SLOW_MOTION ? 0.5f : 1);
    } else if (menu && is_action(world, input, &Input_Move)) {
        bool leans = input->value.z != 0;
        menu->item = (menu->item + (leans && !menu->is_leaning)) % MENU_ITEMS;
        menu->is_leaning = leans;
    }
}
