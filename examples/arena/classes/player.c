#include "player.h"

#include "hero.h"
#include "menu.h"

TRP_DEFINE_TAG(Input_Move, "Input.Move", "The way to walk");
TRP_DEFINE_TAG(Input_Aim, "Input.Aim", "The point on the floor to face");
TRP_DEFINE_TAG(Input_Shoot, "Input.Shoot", NULL);
TRP_DEFINE_TAG(Input_Use, "Input.Use", "Pull a lever, or buy something");
TRP_DEFINE_TAG(Input_Pause, "Input.Pause", "Open or close the menu");
TRP_DEFINE_TAG(Input_Spell_First, "Input.Spell.First", NULL);
TRP_DEFINE_TAG(Input_Spell_Second, "Input.Spell.Second", NULL);

static void send_button(Player *player, const TrpNativeTag *action, bool is_down) {
    trp_set_input(player, trp_native_tag(player, action), trp_vec3(is_down, 0, 0));
}

void player_send(Player *player, Controls controls) {
    trp_set_input(player, trp_native_tag(player, &Input_Move), controls.walk);
    trp_set_input(player, trp_native_tag(player, &Input_Aim), controls.aim);
    send_button(player, &Input_Spell_First, controls.spells[0]);
    send_button(player, &Input_Spell_Second, controls.spells[1]);
    send_button(player, &Input_Shoot, controls.shoot);
    send_button(player, &Input_Use, controls.use);
    send_button(player, &Input_Pause, controls.pause);
}

/* The first action from the editor's keys, or from a client, takes the hero over from the script.
 */
static void player_input(Player *self, const TrpInput *input) {
    if (!self->human && !self->is_scripting &&
        input->action.id != trp_native_tag(self, &Input_Aim).id) {
        TrpInput first = *input;
        self->human = true;
        trp_release_all_input(self);
        trp_set_input(self, first.action, first.value);
    } else {
        menu_hear(trp_world(self), input);
    }
}

/* A call through a null reference does nothing, so a wall or a dead enemy needs no check. */
static void player_hover(Player *self, HighlightableRef hovered) {
    if (!trp_ref_equal(hovered, self->hovered)) {
        trp_call(Highlightable, highlight, self->hovered, false);
        trp_call(Highlightable, highlight, hovered, true);
        self->hovered = hovered;
    }
}

static void player_tick(Player *self, float dt) {
    (void)dt;
    if (!self->human) {
        self->is_scripting = true;
        player_send(self, script_controls(trp_pawn_of(self)));
        self->is_scripting = false;
    }
    if (&self->super != trp_player_controller(self, 0)) {
        return; /* the pointer of a player at another machine */
    }
    TrpCamera view = camera_view(trp_world(self));
    TrpVec2 cursor =
        trp_camera_project(&view, trp_input_value(self, trp_native_tag(self, &Input_Aim)));
    TrpHit hit = trp_pick(self, &view, cursor, &(TrpFilter){.channels = ENEMIES});
    player_hover(self, trp_ref_cast(Highlightable, self, hit.actor));
}

TRP_DEFINE(Player,
    .tick = player_tick,
    .input = player_input,
    TRP_NEEDS(Menu),
    TRP_TAGS(&Input_Move, &Input_Aim, &Input_Shoot, &Input_Use, &Input_Pause, &Input_Spell_First,
             &Input_Spell_Second),
    TRP_PROPERTIES(TRP_PROPERTY(Player, human), TRP_PROPERTY_OF(Player, hovered, HighlightableRef)));
