/* Finding the component before another. An actor has few, so they do without the backward link that
 * keeps 100,000 children cheap, which leaves room for 32 bytes of a game's own in one cache line.
 * For an actor that does have many, those links are kept aside as hints, and checked when read. */
#include "world/internal.h"

enum { FEW_COMPONENTS = 32 };

/* The actor's own stands for the end of its list. NULL if the block has none. */
static uint32_t *hint_for(const TrpWorld *world, const TrpActor *actor, uint32_t place) {
    place = place ? place : trp_place_of(&actor->super);
    uint32_t *hints = trp_block_at(world, place)->components_before;
    return hints ? &hints[place % TRP_BLOCK_SLOTS] : NULL;
}

static uint32_t hinted(const TrpWorld *world, const TrpActor *actor, uint32_t place) {
    const uint32_t *hint = hint_for(world, actor, place);
    const TrpObject *before = hint && *hint ? trp_object_at(world, *hint) : NULL;
    return trp_class_of_(before) && !(before->state_ & TRP_IS_ACTOR) && before->next_ == place &&
                   before->parent_ == trp_place_of(&actor->super)
               ? trp_place_of(before)
               : 0;
}

static uint32_t find_before(const TrpWorld *world, const TrpActor *actor, uint32_t place,
                            uint32_t *steps) {
    uint32_t before = actor->flags_ & TRP_CROWDED ? hinted(world, actor, place) : 0;
    for (uint32_t at = before ? place : actor->first_component_; at != place; ++*steps) {
        before = at;
        at = trp_object_at(world, at)->next_;
    }
    return before;
}

uint32_t trp_component_before(const TrpWorld *world, const TrpActor *actor, uint32_t place) {
    return find_before(world, actor, place, &(uint32_t){0});
}

/* Without the memory for a hint, the list is walked. */
static void note(TrpWorld *world, const TrpActor *actor, uint32_t place, uint32_t before) {
    if (!(actor->flags_ & TRP_CROWDED)) {
        return;
    }
    TrpBlock *block = trp_block_at(world, place ? place : trp_place_of(&actor->super));
    if (!block->components_before) {
        block->components_before = trp_allocate(&world->allocator, block->slots, sizeof(uint32_t));
    }
    uint32_t *hint = hint_for(world, actor, place);
    if (hint) {
        *hint = before;
    }
}

static uint32_t find_before_and_learn(TrpWorld *world, TrpActor *actor, uint32_t place) {
    uint32_t steps = 0, found = find_before(world, actor, place, &steps);
    if (TRP_UNLIKELY(steps > FEW_COMPONENTS)) {
        actor->flags_ |= TRP_CROWDED;
        for (uint32_t at = actor->first_component_; at; at = trp_object_at(world, at)->next_) {
            note(world, actor, trp_object_at(world, at)->next_, at);
        }
    }
    return found;
}

uint32_t trp_component_joins(TrpWorld *world, TrpActor *actor, uint32_t place) {
    uint32_t last = find_before_and_learn(world, actor, 0);
    note(world, actor, place, last);
    note(world, actor, 0, place);
    return last;
}

uint32_t trp_component_leaves(TrpWorld *world, TrpActor *actor, const TrpObject *component) {
    uint32_t before = find_before_and_learn(world, actor, trp_place_of(component));
    note(world, actor, component->next_, before);
    return before;
}
