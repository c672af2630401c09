/* Moving objects over to their classes' new layouts. Only a prefab's variables can have changed,
 * and objects move only if those no longer fit in their slots. */
#include "world/pool.h"
#include "world/reshape.h"

static const TrpProperty *successor_of(const TrpClass *cls, const TrpProperty *former) {
    const TrpProperty *property = trp_class_property(cls, former->name);
    bool fits = property && !property->owner->info &&
                (trp_types_alike(property->type, former->type) ||
                 (trp_type_is_number(property->type) && trp_type_is_number(former->type)));
    return fits ? property : NULL;
}

static bool plan_relayout(TrpReshape *reshape, TrpRelayout *relayout, const TrpClass *cls,
                          const TrpFormerClass *former) {
    relayout->former_size = former->cls.layout.size;
    relayout->is_needed = former->cls.properties.count != cls->properties.count;
    TrpMap taken = {0};
    for (uint32_t i = former->cls.native->properties.count; i < former->cls.properties.count; i++) {
        const TrpProperty *was = &former->properties[i], *now = successor_of(cls, was);
        now = now && now->name != was->name && trp_map_find(&taken, now->offset) ? NULL : now;
        TrpVariableMove move = {was->type, now ? now->type : NULL, was->offset,
                                now ? now->offset : 0};
        relayout->is_needed |=
            !now || move.from != move.to || !trp_types_alike(was->type, now->type);
        if (!trp_list_push(&reshape->scratch, &relayout->moves, move) ||
            (now && !trp_map_add(&reshape->scratch, &taken, now->offset))) {
            return false;
        }
    }
    return true;
}

const TrpRelayout *trp_relayout_of(TrpReshape *reshape, const TrpClass *cls) {
    static const TrpRelayout none = {0};
    const TrpFormerClass *former = trp_former_class(reshape->classes, cls);
    TrpRelayout *relayout = former ? trp_map_pointer(&reshape->relayouts, cls->number) : NULL;
    if (!former || relayout) {
        return former ? relayout : &none;
    }
    relayout = trp_arena_new(&reshape->arena, TrpRelayout, 1);
    return relayout && plan_relayout(reshape, relayout, cls, former) &&
                   trp_map_set_pointer(&reshape->scratch, &reshape->relayouts, cls->number,
                                       relayout)
               ? relayout
               : NULL;
}

void trp_relayout(const TrpRelayout *relayout, const TrpClass *cls, void *to, void *from,
                  const TrpAllocator *allocator) {
    size_t native_size = cls->native->layout.size;
    memcpy(to, from, native_size);
    memset((char *)to + native_size, 0, cls->layout.size - native_size);
    TRP_EACH_ITEM (move, relayout->moves) {
        void *source = (char *)from + move->from, *target = (char *)to + move->to;
        if (!move->to_type && allocator) {
            trp_value_release(allocator, move->from_type, source);
        } else if (move->to_type && trp_types_alike(move->from_type, move->to_type)) {
            memcpy(target, source, move->to_type->size);
        } else if (move->to_type) {
            double number = trp_number_load(move->from_type, source);
            (void)(trp_number_store(move->to_type, target, number) ||
                   trp_number_store(move->to_type, target, round(number)));
        }
    }
}

/* The page's former memory is left as it is, so that a pointer into it still leads to a handle. */
static bool relayout_page(TrpReshape *reshape, const TrpPool *pool, const TrpRelayout *relayout,
                          TrpBlock *blocks, uint32_t stride) {
    TrpWorld *world = reshape->world;
    const TrpClass *cls = pool->kind.cls;
    bool moves = stride != pool->stride;
    size_t slots = world->head.page_ends.items[blocks->place >> TRP_SLOT_BITS_] - blocks->place;
    char *base = moves ? trp_page_memory(world, pool, slots * stride) : blocks->base;
    char *copy = trp_world_scratch(world, pool->stride);
    for (size_t slot = 0; base && copy && slot < slots; slot++) {
        TrpObject *from = (TrpObject *)(void *)(blocks->base + slot * pool->stride);
        TrpObject *to = (TrpObject *)(void *)(base + slot * stride);
        if (!trp_class_of_(from)) {
            *to = *from;
            continue;
        }
        trp_relayout(relayout, cls, to, memcpy(copy, from, relayout->former_size),
                     &world->allocator);
        if (moves && !trp_list_push(&reshape->scratch, &reshape->relocated, to)) {
            return false;
        }
    }
    for (size_t first = 0; base && first < slots; first += TRP_BLOCK_SLOTS) {
        blocks[first / TRP_BLOCK_SLOTS].base = base + first * stride;
    }
    trp_page_move(world, blocks->place, blocks->base, stride);
    return base && copy;
}

static bool reshape_pool(TrpReshape *reshape, TrpPool *pool) {
    TrpWorld *world = reshape->world;
    const TrpClass *cls = pool->kind.cls;
    const TrpRelayout *relayout = trp_relayout_of(reshape, cls);
    bool done = relayout != NULL;
    uint32_t stride = (uint32_t)trp_align_up(
        cls->layout.size > pool->stride ? cls->layout.size : pool->stride, cls->layout.alignment);
    for (uint32_t i = 0; done && i < pool->blocks.count; i++) {
        TrpBlock *block = &world->blocks.items[pool->blocks.items[i]];
        block->ticking = 0;
        if ((relayout->is_needed || stride != pool->stride) && block->place % TRP_PAGE_SLOTS == 0) {
            done = relayout_page(reshape, pool, relayout, block, stride);
        }
    }
    pool->stride = stride;
    return done && trp_pool_follow_class(world, pool, cls);
}

bool trp_reshape_pools(TrpReshape *reshape) {
    TrpWorld *world = reshape->world;
    bool done = true;
    for (uint32_t number = 1; done && number < world->head.kinds.count; number++) {
        TrpPool *pool = trp_pool_find(world, number);
        done = !pool || pool->kind.cls->info || reshape_pool(reshape, pool);
    }
    world->sorted_pools = 0;
    return done;
}
