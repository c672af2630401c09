#include "world/relayout.h"

#include "world/pool.h"

/* Where one of a prefab's variables goes. It is dropped if `to` is 0. */
typedef struct Move {
    const TrpType *type;
    uint32_t from, to;
} Move;

typedef struct Relayout {
    TrpWorld *world;
    const TrpAllocator *scratch;
    TrpHandles *moved;
    TRP_ARRAY(Move) moves;
    uint32_t former_size;
    bool is_needed;
} Relayout;

static bool plan(Relayout *relayout, const TrpClass *cls, const TrpFormerClass *former) {
    relayout->former_size = former->cls.layout.size;
    relayout->is_needed = former->cls.properties.count != cls->properties.count;
    TrpMap taken = {0};
    for (uint32_t i = former->cls.native->properties.count; i < former->cls.properties.count; i++) {
        const TrpProperty *was = &former->properties[i], *now = trp_class_property(cls, was->name);
        bool fits = now && !now->owner->info && trp_types_alike(now->type, was->type) &&
                    !trp_map_find(&taken, now->offset);
        Move move = {was->type, was->offset, fits ? now->offset : 0};
        relayout->is_needed |= move.from != move.to;
        if (!trp_list_push(relayout->scratch, &relayout->moves, move) ||
            (fits && !trp_map_add(relayout->scratch, &taken, now->offset))) {
            return false;
        }
    }
    return true;
}

static void rewrite(const Relayout *relayout, const TrpClass *cls, char *to, char *from) {
    size_t native_size = cls->native->layout.size;
    memcpy(to, from, native_size);
    memset(to + native_size, 0, cls->layout.size - native_size);
    TRP_EACH_ITEM (move, relayout->moves) {
        if (move->to) {
            memcpy(to + move->to, from + move->from, move->type->size);
        } else {
            trp_value_release(&relayout->world->allocator, move->type, from + move->from);
        }
    }
}

/* The page's former memory is left as it is, so that a pointer into it still leads to a handle. */
static bool relayout_page(const Relayout *relayout, const TrpPool *pool, TrpBlock *blocks,
                          uint32_t stride) {
    TrpWorld *world = relayout->world;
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
        rewrite(relayout, pool->kind.cls, (char *)to, memcpy(copy, from, relayout->former_size));
        if (moves && !trp_list_push(relayout->scratch, relayout->moved, to->handle_)) {
            return false;
        }
    }
    for (size_t first = 0; base && first < slots; first += TRP_BLOCK_SLOTS) {
        blocks[first / TRP_BLOCK_SLOTS].base = base + first * stride;
    }
    trp_page_move(world, blocks->place, blocks->base, stride);
    return base && copy;
}

static bool relayout_pool(Relayout relayout, TrpPool *pool, const TrpFormerClass *former) {
    TrpWorld *world = relayout.world;
    const TrpClass *cls = pool->kind.cls;
    bool done = plan(&relayout, cls, former);
    uint32_t stride = (uint32_t)trp_align_up(
        cls->layout.size > pool->stride ? cls->layout.size : pool->stride, cls->layout.alignment);
    for (uint32_t i = 0; done && i < pool->blocks.count; i++) {
        TrpBlock *block = &world->blocks.items[pool->blocks.items[i]];
        block->ticking = 0;
        if ((relayout.is_needed || stride != pool->stride) && block->place % TRP_PAGE_SLOTS == 0) {
            done = relayout_page(&relayout, pool, block, stride);
        }
    }
    pool->stride = stride;
    return done && trp_pool_follow_class(world, pool, cls);
}

bool trp_relayout_world(TrpWorld *world, const TrpRedeclaration *classes,
                        const TrpAllocator *scratch, TrpHandles *moved) {
    bool done = true;
    for (uint32_t number = 1; done && number <= classes->class_count; number++) {
        TrpPool *pool = trp_pool_find(world, number);
        const TrpFormerClass *former = pool ? trp_former_class(classes, pool->kind.cls) : NULL;
        done =
            !former || relayout_pool((Relayout){.world = world, .scratch = scratch, .moved = moved},
                                     pool, former);
    }
    world->sorted_pools = 0;
    return done || trp_out_of_memory(trp_world_log(world));
}
