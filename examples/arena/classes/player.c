#include "player.h"

#include "hero.h"

TRP_DEFINE_STRUCT(Input,
    TRP_PROPERTY(Input, walk),
    TRP_PROPERTY(Input, cursor),
    TRP_PROPERTY(Input, shoot),
    TRP_PROPERTY(Input, spell));

/* A call through a null reference does nothing, so a wall or a dead enemy needs no check. */
static void player_hover(Player *self, HighlightableRef hovered) {
    if (!trp_ref_equal(hovered, self->hovered)) {
        trp_call(Highlightable, highlight, trp_get(self, self->hovered), false);
        trp_call(Highlightable, highlight, trp_get(self, hovered), true);
        self->hovered = hovered;
    }
}

static void player_tick(Player *self, float dt) {
    (void)dt;
    if (!self->human) {
        self->input = script_input(trp_pawn_of(self));
    }
    TrpCamera view = camera_view(trp_world(self));
    self->aim = trp_camera_ray(&view, self->input.cursor).origin;
    self->aim.y = 0;

    TrpHit hit = trp_pick(self, &view, self->input.cursor, &(TrpFilter){.channels = ENEMIES});
    player_hover(self, trp_ref_cast(Highlightable, self, hit.actor));
}

TRP_DEFINE(Player,
    .tick = player_tick,
    TRP_PROPERTIES(TRP_PROPERTY(Player, human),
                   TRP_PROPERTY_OF(Player, input, Input),
                   TRP_PROPERTY(Player, aim),
                   TRP_PROPERTY_OF(Player, hovered, HighlightableRef)));
