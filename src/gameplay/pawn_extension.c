/* The built-in feature that a pawn's others wait for, and its data. */
#include <troupe/gameplay.h>

TRP_DEFINE(TrpPawnData, TRP_PROPERTIES(TRP_PROPERTY_OF(TrpPawnData, pawn_class, TrpPawnClass)));

TRP_DEFINE(TrpPawnExtension,
    .one_per_actor = true,
    TRP_OWNER(TrpPawn),
    TRP_PROPERTIES(TRP_PROPERTY_OF(TrpPawnExtension, pawn_data, TrpPawnDataClass)));
