#include "collision/check.h"

#include "collision/space.h"

static bool warn_if_faulty(const TrpBaked *baked, uint32_t node, TrpLocation location) {
    const TrpRegistry *registry = baked->registry;
    TrpCompound compound = {0};
    if (!trp_compound_prepare(&compound, &registry->allocator,
                              (const TrpShape *)baked->nodes.items[node].image)) {
        return false;
    }
    if (compound.fault) {
        TrpBuffer address = {.allocator = registry->allocator};
        trp_baked_address(baked, 0, node, &address);
        trp_warning(&registry->log, TRP_BAD_SHAPE, location, "the %s '%s' %s",
                    trp_class_name(baked->nodes.items[node].cls), trp_buffer_text(&address),
                    compound.fault);
        trp_buffer_free(&address);
    }
    trp_compound_free(&compound, &registry->allocator);
    return true;
}

/* A shape with no points may be meant to get them from a variant, or in play. */
bool trp_baked_check_outlines(const TrpBaked *baked, TrpLocation location) {
    const TrpAllocator *allocator = &baked->registry->allocator;
    TrpMap seen = {0};
    bool done = true;
    for (uint32_t node = 0; done && node < baked->count; node++) {
        const TrpBakedNode *part = &baked->nodes.items[node];
        const TrpShape *shape = trp_cast(TrpShape, part->image);
        const TrpOutlinePoints *points = shape ? trp_points_of(shape) : NULL;
        if (!points || !points->count) {
            continue;
        }
        uint64_t hash =
            trp_hash(points->items, points->count * sizeof(TrpVec2), part->cls->number) | 1;
        done = trp_map_find(&seen, hash) ||
               (trp_map_add(allocator, &seen, hash) && warn_if_faulty(baked, node, location));
    }
    trp_map_free(allocator, &seen);
    return done || trp_out_of_memory(&baked->registry->log);
}
