/* A step is one frame of a client: how long it took, and which actions were held. */
#include "session.h"

static void put_float(TrpBitWriter *writer, float number, float before) {
    trp_put_bits(writer, number != before, 1);
    if (number != before) {
        trp_put_float(writer, number);
    }
}

static void take_float(TrpBitReader *reader, float *number) {
    if (trp_take_bits(reader, 1)) {
        *number = trp_take_float(reader);
        reader->failed |= !isfinite(*number);
    }
}

void trp_step_put(const TrpNet *net, TrpBitWriter *writer, const TrpStep *step,
                  const TrpStep *before) {
    const TrpTagDictionary *tags = trp_registry_tags(trp_registry(net->world));
    put_float(writer, step->dt, before->dt);
    trp_put_gamma(writer, step->count + 1);
    for (uint32_t i = 0; i < step->count; i++) {
        TrpAction action = step->actions[i];
        TrpAction former = i < before->count ? before->actions[i] : (TrpAction){0};
        trp_put_bits(writer, action.tag.id != former.tag.id, 1);
        if (action.tag.id != former.tag.id) {
            trp_put_word(writer, trp_net_name_key(trp_tag_name(tags, action.tag)));
        }
        put_float(writer, action.value.x, former.value.x);
        put_float(writer, action.value.y, former.value.y);
        put_float(writer, action.value.z, former.value.z);
    }
}

/* `step` holds the one before. An action that this build lacks gets the null tag. */
void trp_step_take(TrpNet *net, TrpBitReader *reader, TrpStep *step) {
    take_float(reader, &step->dt);
    uint32_t count = trp_take_gamma(reader) - 1;
    reader->failed |= count > TRP_NET_MAX_ACTIONS || step->dt < 0 || step->dt > TRP_LONGEST_STEP;
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        TrpAction *action = &step->actions[i];
        *action = i < step->count ? *action : (TrpAction){0};
        if (trp_take_bits(reader, 1)) {
            action->tag = trp_net_find_tag(net, trp_take_word(reader));
        }
        take_float(reader, &action->value.x);
        take_float(reader, &action->value.y);
        take_float(reader, &action->value.z);
    }
    step->count = reader->failed ? 0 : count;
}

TrpObject *trp_first_mover(const TrpActor *actor) {
    return trp_is_a(TrpPredicted, actor) ? (TrpObject *)actor
                                         : (TrpObject *)trp_component(TrpPredicted, actor);
}

static void move(TrpObject *object, float dt) {
    if (dt > 0 && trp_is_active(object) && !trp_is_deferred(object)) {
        trp_call(TrpPredicted, move_step, object, dt);
    }
}

void trp_move_actor(TrpActor *actor, float dt) {
    move(trp_up(TrpObject, actor), dt);
    TRP_EACH_COMPONENT (TrpPredicted, component, actor) {
        move(trp_up(TrpObject, component), dt);
    }
}

TrpArray trp_set_input_aside(TrpController *controller) {
    TrpArray held = controller->held_actions.any;
    controller->held_actions.any = (TrpArray){0};
    return held;
}

void trp_bring_input_back(const TrpNet *net, TrpController *controller, TrpArray held) {
    const TrpAllocator *allocator = trp_world_allocator(net->world);
    if (controller->held_actions.capacity) {
        allocator->resize(allocator->user, controller->held_actions.items,
                          controller->held_actions.capacity * sizeof(TrpHeldAction), 0);
    }
    controller->held_actions.any = held;
}
