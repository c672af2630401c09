/* The geometry of one shape, for moving it or for drawing it. */
#include "collision/probe.h"
#include "collision/space.h"

bool trp_mover_open(TrpMover *mover, const TrpShape *shape, const TrpMatrix *place) {
    const TrpShapeKind *kind = trp_kind_of(shape);
    mover->allocator = NULL;
    if (!kind->parts) {
        mover->geometry.solid = kind->solid(shape, place, NULL);
        mover->geometry.compound = NULL;
        return trp_solid_is_valid(&mover->geometry.solid);
    }
    TrpWorld *world = trp_world(shape);
    mover->compound = (TrpCompound){0};
    mover->allocator = trp_world_allocator(world);
    if (!trp_compound_prepare(&mover->compound, mover->allocator, shape)) {
        return trp_out_of_memory(trp_world_log(world));
    }
    mover->geometry = (TrpGeometry){trp_compound_place(&mover->compound, place), &mover->compound};
    return trp_solid_is_valid(&mover->geometry.solid);
}

typedef struct Listing {
    TrpPartSearch search;
    TrpSolidVisitor *visit;
    void *user;
} Listing;

static void hand_on(TrpPartSearch *search, const TrpSolid *around, const TrpSolid *part) {
    Listing *listing = (Listing *)search;
    (void)around;
    search->length = listing->visit(listing->user, part) ? 0 : -1;
}

void trp_shape_solids_(const TrpShape *shape, const TrpMatrix *place, TrpSolidVisitor *visit,
                       void *user) {
    if (!trp_live_world(shape) || !trp_check_given(trp_world_log(trp_world(shape)), visit)) {
        return;
    }
    TrpMatrix own = trp_shape_place(shape, trp_parent(shape));
    TrpMover mover;
    bool is_sound = trp_mover_open(&mover, shape, place ? place : &own);
    if (is_sound && mover.geometry.compound) {
        Listing listing = {{.test = hand_on, .walls_only = true}, visit, user};
        trp_search_parts(&listing.search, &(TrpGeometry){.solid = mover.geometry.solid},
                         &mover.geometry);
    } else if (is_sound) {
        visit(user, &mover.geometry.solid);
    }
    trp_mover_close(&mover);
}
