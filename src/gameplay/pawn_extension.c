/* The built-in feature that a pawn's other features wait for, and its data. */
#include <troupe/gameplay.h>

TRP_DEFINE(TrpPawnData, TRP_PROPERTIES(TRP_PROPERTY_OF(TrpPawnData, pawn_class, TrpPawnClass)));

static void pawn_data_changed(TrpPawnExtension *self) {
    trp_features_retry(trp_parent(self));
}

static const char *needs_controller(const TrpPawnExtension *self) {
    return trp_controller_of(trp_owner(TrpPawn, self)) ? NULL : "the pawn has no controller";
}

TRP_DEFINE(TrpPawnExtension,
    .one_per_actor = true,
    TRP_OWNER(TrpPawn),
    TRP_PROPERTIES(TRP_PROPERTY_OF(TrpPawnExtension, pawn_data, TrpPawnDataClass,
                                   .on_change = pawn_data_changed)),
    TRP_FEATURE(PawnExtension,
        {TRP_INIT_DATA_AVAILABLE, .property = "pawn_data", .gate = needs_controller},
        {TRP_INIT_DATA_INITIALIZED, .feature = "*", .reached = TRP_INIT_DATA_AVAILABLE}));
