/* The built-in feature that a pawn's other features wait for, and its data. */
#include "gameplay/state.h"

#include <troupe/gameplay.h>

TRP_DEFINE(TrpPawnData,
    TRP_PROPERTIES(TRP_PROPERTY_OF(TrpPawnData, pawn_class, TrpPawnClass),
                   TRP_ARRAY_OF(TrpPawnData, abilities, TrpComponentClass),
                   TRP_ARRAY_OF(TrpPawnData, effects, TrpObjectClass)));

static bool has_exactly(const TrpActor *pawn, const TrpClass *cls) {
    TRP_EACH_COMPONENT (TrpComponent, component, pawn) {
        if (trp_class_of(TrpComponent, component).cls == cls) {
            return true;
        }
    }
    return false;
}

static void grant_effect(TrpActor *pawn, const TrpClass *effect) {
    TrpWorld *world = trp_world(pawn);
    for (const TrpSystem *each = NULL; (each = trp_system_next(trp_registry(world), each));) {
        void *state = each->grant ? trp_system_state(world, each) : NULL;
        if (state && each->grant(world, state, pawn, effect)) {
            return;
        }
    }
    trp_warning(trp_world_log(world), TRP_WRONG_CLASS, TRP_NOWHERE,
                "a PawnData lists %s among its effects, but no system takes it for one",
                effect->name);
}

static void grant_pawn_data(TrpPawnExtension *self) {
    const TrpPawnData *data = trp_defaults(self->pawn_data);
    TrpActor *pawn = trp_parent(self);
    if (!data) {
        return;
    }
    TRP_EACH_ITEM (ability, data->abilities) {
        if (ability->cls && trp_is_live(pawn) && !has_exactly(pawn, ability->cls)) {
            trp_spawn(pawn, *ability, pawn);
        }
    }
    TRP_EACH_ITEM (effect, data->effects) {
        if (effect->cls && trp_is_live(pawn)) {
            grant_effect(pawn, effect->cls);
        }
    }
}

static void pawn_data_changed(TrpPawnExtension *self) {
    trp_features_retry(trp_parent(self));
}

static const char *needs_controller(const TrpPawnExtension *self) {
    const TrpPawn *pawn = trp_owner(TrpPawn, self);
    return trp_controller_of(pawn) || (pawn && pawn->is_driven_elsewhere)
               ? NULL
               : "the pawn has no controller";
}

TRP_DEFINE(TrpPawnExtension,
    .one_per_actor = true,
    TRP_OWNER(TrpPawn),
    TRP_PROPERTIES(TRP_PROPERTY_OF(TrpPawnExtension, pawn_data, TrpPawnDataClass,
                                   .replicated = true, .on_change = pawn_data_changed)),
    TRP_FEATURE(PawnExtension,
        {TRP_INIT_DATA_AVAILABLE, .property = "pawn_data", .gate = needs_controller},
        {TRP_INIT_DATA_INITIALIZED, .feature = "*", .reached = TRP_INIT_DATA_AVAILABLE,
         .handler = grant_pawn_data}));
