/* Giving each target its object, in the slot that it had, and linking them all. */
#include "world/pool.h"
#include "world/state/apply.h"

/* A damaged slot number must not be able to ask for gigabytes. */
enum { SPARE_SLOTS = 1 << 20, SLOTS_AN_OBJECT = 16 };

typedef struct Build {
    TrpApply *apply;
    TrpWorld *world;
    uint64_t slot_allowance;
} Build;

#define EACH_FORMER(former, apply) \
    for (TrpRestored *each_ = (apply)->instances; \
         each_ < (apply)->instances + (apply)->difference->instances.count; each_++) \
        for (TrpFormer *former = each_->formers; \
             former < each_->formers + each_->match->saved->count; former++)

static TrpTarget *living_successor(const TrpFormer *former) {
    return former->successor && former->successor->fate == TRP_FATE_LIVES ? former->successor
                                                                          : NULL;
}

/* ---- The objects that a reload has already ---- */

/* The one that lives on leaves its instance, which keeps the others until they are destroyed. */
static bool take_over(const Build *build, TrpFormer *former, TrpObject *object) {
    TrpTarget *target = living_successor(former);
    former->object = object;
    former->parent_place = object->parent_;
    if (object->state_ & TRP_IS_ACTOR) {
        ((TrpActor *)object)->first_child_ = ((TrpActor *)object)->first_component_ = 0;
    }
    if (!target || trp_target_node(target)->cls != object->kind_->cls) {
        return trp_apply_push(build->apply, &build->apply->leaving, former);
    }
    TrpInstance *instance = trp_instance_of(build->world, object);
    trp_members(instance)[object->node_ - instance->root] = 0;
    instance->live--;
    target->object = object;
    return true;
}

static bool take_over_objects(const Build *build) {
    TrpWorld *world = build->world;
    bool done = true;
    EACH_FORMER(former, build->apply) {
        const uint32_t *places = former->instance->saved->places;
        uint32_t place = places ? places[trp_former_part(former)] : 0;
        done = done && (!place || take_over(build, former, trp_object_at(world, place)));
    }
    world->first_scene = 0;
    trp_forget_serial_index(world);
    for (uint32_t i = 0; i < world->instances.count; i++) {
        TrpInstance *instance = &world->instances.items[i];
        instance->serial = 0;
        if (instance->baked && !instance->live) {
            trp_instance_release(world, i);
        }
    }
    return done;
}

/* ---- Making objects ---- */

static bool create_instance(const Build *build, TrpRestored *restored) {
    TrpWorld *world = build->world;
    const TrpMatch *match = restored->match;
    restored->index =
        trp_instance_create_empty(world, match->baked, match->root, restored->saved->serial);
    if (restored->index == TRP_NO_NODE) {
        return false;
    }
    TrpInstance *instance = &world->instances.items[restored->index];
    instance->requested = restored->saved->is_requested && match->count == 1 &&
                          !trp_target_node(restored->targets)->cls->is_actor;
    for (uint32_t i = 0; restored->saved->places && i < match->count; i++) {
        TrpObject *object = restored->targets[i].object;
        if (object) {
            object->instance_ = restored->index & TRP_INDEX_MASK;
            object->node_ = (match->root + i) & TRP_INDEX_MASK;
            trp_members(instance)[i] = trp_place_of(object);
            instance->live++;
        }
    }
    return true;
}

static uint32_t allowed_slot(Build *build, const TrpClass *cls, uint32_t slot) {
    const TrpPool *pool = trp_pool_find(build->world, cls->number);
    uint64_t present = pool ? (uint64_t)pool->blocks.count * TRP_BLOCK_SLOTS : 0;
    uint64_t growth = slot != TRP_ANY_SLOT && slot > present
                          ? (slot - present) * (cls->layout.size / 256 + 1)
                          : 0;
    if (growth > build->slot_allowance) {
        return TRP_ANY_SLOT;
    }
    build->slot_allowance -= growth;
    return slot;
}

static bool make_object(Build *build, TrpTarget *target, uint32_t slot) {
    const TrpRestored *instance = target->instance;
    target->object = trp_member_create(build->world, instance->index,
                                       instance->match->root + trp_target_part(target),
                                       allowed_slot(build, trp_target_node(target)->cls, slot));
    target->is_made = true;
    if (target->object) {
        target->object->state_ |= TRP_PENDING;
    }
    return target->object != NULL;
}

static bool hold_slot(Build *build, const TrpClass *cls, uint32_t slot) {
    slot = allowed_slot(build, cls, slot);
    return slot == TRP_ANY_SLOT || trp_slot_hold(build->world, cls, slot);
}

/* An actor that the files have lost is made only to be destroyed, and never starts. */
static bool make_leaving_actor(Build *build, TrpFormer *former, const TrpClass *cls,
                               uint32_t slot) {
    uint32_t index = trp_instance_create_empty(build->world, cls->baked, 0, 0);
    former->object = index != TRP_NO_NODE
                         ? trp_member_create(build->world, index, 0, allowed_slot(build, cls, slot))
                         : NULL;
    return former->object &&
           (trp_member_bind(build->world, former->object) || !(build->apply->work.failed = true)) &&
           trp_apply_push(build->apply, &build->apply->leaving, former);
}

/* In a reload an object that does not live on has its slot until the next flush, so a load gives
 * that to no other either. The two then tick in the same order. */
static bool take_saved_slot(Build *build, TrpFormer *former, uint32_t slot) {
    TrpTarget *target = living_successor(former);
    const char *lineage = trp_saved_lineage(NULL, former);
    const TrpClass *cls = trp_lineage_class(build->apply, lineage);
    if (target && (!lineage || cls == trp_target_node(target)->cls)) {
        return make_object(build, target, slot);
    }
    if (!cls || former->instance->match->is_missing ||
        (former->record && former->record->is_destroyed)) {
        return true;
    }
    bool is_lost_actor =
        !target && cls->is_actor && cls->info != &trp_info_TrpScene && trp_class_baked(cls);
    return is_lost_actor ? make_leaving_actor(build, former, cls, slot)
                         : hold_slot(build, cls, slot);
}

/* ---- Links ---- */

static TrpActor *parent_object(const TrpTarget *target) {
    return target->parent ? (TrpActor *)target->parent->object : NULL;
}

typedef void Visit(TrpWorld *world, TrpTarget *target);

/* The file's own children come first, in its order, and then the others in their turns. */
TRP_ALWAYS_INLINE void visit_in_file_order(TrpWorld *world, TrpRestored *instance, Visit *visit) {
    for (uint32_t i = 0; i < instance->match->count; i++) {
        if (instance->targets[i].fate == TRP_FATE_LIVES && !instance->targets[i].is_placed) {
            visit(world, &instance->targets[i]);
        }
    }
}

static void visit_in_turn(TrpApply *apply, Visit *visit) {
    TRP_EACH_ITEM (target, apply->placed) {
        if ((*target)->fate == TRP_FATE_LIVES) {
            visit(apply->world, *target);
        }
    }
}

/* A component's on_unregister counts on its actor, so one that has registered stays for now. */
static void link_target(TrpWorld *world, TrpTarget *target) {
    TrpObject *object = target->object;
    TrpActor *parent = parent_object(target);
    if (!target->is_made && parent &&
        (object->state_ & (TRP_IS_ACTOR | TRP_REGISTERED)) == TRP_REGISTERED &&
        target->former->parent_place != trp_place_of(&parent->super)) {
        target->changes_actor = target->parent->gains_components = true;
        parent = trp_actor_at(world, target->former->parent_place);
    }
    trp_link(world, object, parent);
}

static void move_component(TrpWorld *world, TrpTarget *target) {
    TrpObject *object = target->object;
    if (!target->parent || !target->parent->gains_components || !trp_class_of_(object) ||
        (object->state_ & TRP_IS_ACTOR)) {
        return;
    }
    if (trp_class_of_(target->parent->object)) {
        trp_move_quietly(world, object, parent_object(target));
        trp_refresh_active(world, object);
    } else {
        trp_destroy(object);
    }
}

void trp_move_components(TrpApply *apply) {
    for (uint32_t i = 0; i < apply->difference->instances.count; i++) {
        visit_in_file_order(apply->world, &apply->instances[i], move_component);
    }
    visit_in_turn(apply, move_component);
}

/* Whether each slot is known, and is among those that its class has by now. */
static bool has_usual_slots(const Build *build, const TrpRestored *instance) {
    const TrpBakedNode *nodes = instance->match->baked->nodes.items;
    for (uint32_t i = 0; i < instance->match->count; i++) {
        const TrpPool *pool = trp_pool_find(build->world, nodes[i].cls->number);
        if (!pool || instance->saved->slots[i] / TRP_BLOCK_SLOTS >= pool->blocks.count) {
            return false;
        }
    }
    return true;
}

static bool make_intact(const Build *build, TrpRestored *instance) {
    TrpWorld *world = build->world;
    if (!trp_members_create(world, instance->index, instance->saved->slots)) {
        return false;
    }
    const uint32_t *members = trp_members(&world->instances.items[instance->index]);
    for (uint32_t i = 0; i < instance->match->count; i++) {
        instance->targets[i].object = trp_object_at(world, members[i]);
        instance->targets[i].is_made = true;
    }
    return instance->is_linked = true;
}

/* Objects whose slots are known are made first, so that the others cannot take them. Mostly that is
 * all of an instance, which is then linked while it is still in the cache. */
static bool make_slotted(Build *build, TrpRestored *instance) {
    const uint32_t *slots = instance->saved->slots;
    trp_prefetch_instance(instance);
    if ((instance->is_intact = instance->is_intact && has_usual_slots(build, instance))) {
        return make_intact(build, instance);
    }
    bool done = true;
    for (uint32_t i = 0; done && slots && i < instance->match->saved->count; i++) {
        done = slots[i] == TRP_ANY_SLOT || take_saved_slot(build, &instance->formers[i], slots[i]);
    }
    instance->is_linked = done;
    for (uint32_t i = 0; i < instance->match->count; i++) {
        instance->is_linked &=
            instance->targets[i].object || instance->targets[i].fate != TRP_FATE_LIVES;
    }
    if (instance->is_linked) {
        visit_in_file_order(build->world, instance, link_target);
    }
    return done;
}

static bool make_the_rest(Build *build, TrpRestored *instance) {
    bool done = true;
    for (TrpTarget *target = instance->targets;
         done && target < instance->targets + instance->match->count; target++) {
        done = target->fate != TRP_FATE_LIVES || target->object ||
               make_object(build, target, TRP_ANY_SLOT);
    }
    if (done) {
        visit_in_file_order(build->world, instance, link_target);
    }
    return done;
}

static bool make_objects(Build *build) {
    TrpApply *apply = build->apply;
    TrpRestored *end = apply->instances + apply->difference->instances.count;
    bool done = true;
    for (TrpRestored *instance = apply->instances; done && instance < end; instance++) {
        done = create_instance(build, instance);
    }
    for (TrpRestored *instance = apply->instances; done && instance < end; instance++) {
        done = make_slotted(build, instance);
    }
    TRP_EACH_ITEM (held, apply->difference->held) {
        const TrpClass *cls = trp_lineage_class(apply, held->class_name);
        for (uint32_t i = 0; done && cls && i < held->slots.count; i++) {
            done = hold_slot(build, cls, held->slots.items[i]);
        }
    }
    for (TrpRestored *instance = apply->instances; done && instance < end; instance++) {
        done = instance->is_linked || make_the_rest(build, instance);
    }
    return done;
}

static TrpActor *parent_of_leaving(TrpApply *apply, const TrpFormer *former) {
    if (former->parent_place) {
        return trp_actor_at(apply->world, former->parent_place);
    }
    const TrpFormer *above = trp_former_parent(apply, former);
    const TrpTarget *target = above ? living_successor(above) : NULL;
    TrpActor *parent = target ? trp_cast(TrpActor, target->object) : NULL;
    return parent ? parent : trp_up(TrpActor, trp_scene_next(apply->world, NULL));
}

static bool link_objects(TrpApply *apply) {
    TrpWorld *world = apply->world;
    visit_in_turn(apply, link_target);
    TRP_EACH_ITEM (former, apply->leaving) {
        TrpActor *parent = parent_of_leaving(apply, *former);
        if (!parent) {
            return trp_apply_damaged(apply, 0, "it has objects, but no scene");
        }
        trp_link(world, (*former)->object, parent);
    }
    if (!apply->difference->is_live) {
        return true;
    }
    TRP_EACH_TARGET(target, apply) {
        TrpActor *actor = target->is_made ? NULL : trp_cast(TrpActor, target->object);
        if (actor && actor->super.parent_ != target->former->parent_place) {
            trp_actor_moved(actor);
        }
    }
    return true;
}

/* An instance with no object stays only for what is kept of it. */
static bool index_instances(TrpApply *apply) {
    TrpWorld *world = apply->world;
    apply->index_count = world->instances.count;
    apply->by_index = trp_apply_new(apply, TrpRestored *, apply->index_count);
    for (uint32_t i = 0; apply->by_index && i < apply->difference->instances.count; i++) {
        TrpRestored *instance = &apply->instances[i];
        if (world->instances.items[instance->index].live ||
            trp_map_find(&apply->kept->by_serial, instance->saved->serial)) {
            apply->by_index[instance->index] = instance;
        } else {
            trp_instance_release(world, instance->index);
        }
    }
    return apply->by_index != NULL;
}

/* The bytes of a match's objects. */
static uint64_t size_of(const TrpMatch *match) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < match->count; i++) {
        size += match->baked->nodes.items[match->root + i].cls->layout.size;
    }
    return size;
}

bool trp_build(TrpApply *apply) {
    Build build = {apply, apply->world, SPARE_SLOTS};
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < apply->difference->instances.count; i++) {
        TrpMatch *match = apply->instances[i].match;
        build.slot_allowance += (uint64_t)match->count * SLOTS_AN_OBJECT;
        bytes += match->size ? match->size : (match->size = size_of(match));
    }
    if (!apply->difference->is_live) {
        trp_heap_expect(&apply->world->heap, bytes);
    }
    bool takes_over = apply->difference->is_live && !apply->difference->has_bystanders;
    return (!takes_over || take_over_objects(&build)) && make_objects(&build) &&
           link_objects(apply) && index_instances(apply);
}
