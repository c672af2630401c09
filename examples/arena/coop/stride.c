#include "stride.h"

#include "classes/hero.h"
#include "classes/player.h"

TRP_CLASS(Stride, TrpComponent);
struct Stride {
    TRP_EXTENDS(Stride, TrpComponent);
};

static void stride_begin_play(Stride *self) {
    trp_component(Hero, trp_parent(self))->is_predicted = true;
}

/* A client repeats steps with the input that they had, so this asks for it each time. */
static void stride_move_step(Stride *self, float dt) {
    TrpVec3 way = trp_input_value(self, trp_native_tag(self, &Input_Move));
    hero_step(trp_component(Hero, trp_parent(self)), trp_vec3_normalize(way), dt);
}

TRP_DEFINE(Stride,
    .begin_play = stride_begin_play,
    TRP_OWNER(HeroPawn),
    TRP_IMPLEMENTS(TrpPredicted, .move_step = stride_move_step));

bool predict_heroes(TrpWorld *world) {
    return trp_register_net(trp_registry(world)) && trp_register(Stride, trp_registry(world)) &&
           trp_request_component(world, trp_class(HeroPawn, world), trp_class(Stride, world));
}
