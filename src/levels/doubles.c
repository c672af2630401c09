/* A scene that is loaded afresh may place what has just come along: the very actor, if that came
 * from this file, or a player of its own so that it can be played alone. Such a double is taken out
 * before any hook runs, and references to it lead to the traveller. */
#include "levels/levels.h"
#include "reflect/value.h"

typedef struct Replacing {
    TrpWorld *world;
    TrpMap originals; /* by a double's handle */
    TrpBuffer address;
    bool failed;
} Replacing;

static void pair(Replacing *replacing, const TrpObject *twin, TrpObject *original) {
    replacing->failed |= twin && original &&
                         !trp_map_set_pointer(trp_work_allocator(replacing->world),
                                              &replacing->originals, twin->handle_, original);
}

static void pair_with_parts(Replacing *replacing, TrpActor *twin, TrpActor *original) {
    TRP_EACH_IN_TREE (part, twin) {
        trp_buffer_truncate(&replacing->address, 0);
        if (part->instance_ == twin->super.instance_ &&
            trp_baked_address(trp_origin_of(part).baked, twin->super.node_, part->node_,
                              &replacing->address)) {
            pair(replacing, part, trp_find(original, trp_buffer_text(&replacing->address)));
        }
    }
    pair(replacing, &twin->super, &original->super);
}

static void pair_by_origin(Replacing *replacing, TrpScene *scene, TrpActor *root) {
    if (!root || trp_scene_of(root) == scene) {
        return;
    }
    const char *path = trp_origin_of(trp_up(TrpObject, scene)).baked->path, *checked = path;
    bool is_same_file = true;
    TRP_EACH_IN_TREE (object, root) {
        TrpOrigin origin = trp_origin_of(object);
        if (origin.baked->path != checked) {
            checked = origin.baked->path;
            is_same_file = trp_present_path(replacing->world, checked) == path;
        }
        if (origin.is_scene && is_same_file) {
            trp_buffer_truncate(&replacing->address, 0);
            trp_baked_address_below(origin.baked, 0, object->node_, &replacing->address);
            pair(replacing, trp_find(scene, trp_buffer_text(&replacing->address)), object);
        }
    }
}

/* A pawn and its controller stay together. */
static void pair_traveller(Replacing *replacing, TrpScene *scene, TrpActor *actor) {
    pair_by_origin(replacing, scene, actor);
    pair_by_origin(replacing, scene, trp_up(TrpActor, trp_controller_of(trp_cast(TrpPawn, actor))));
    pair_by_origin(replacing, scene, trp_up(TrpActor, trp_pawn_of(trp_cast(TrpController, actor))));
}

/* Wherever they are by now. Going by their classes spares a walk of the whole world. */
static void pair_travellers(Replacing *replacing, TrpScene *scene) {
    TRP_EACH (TrpTraveller, mark, scene) {
        pair_traveller(replacing, scene, trp_parent(mark));
    }
    TRP_EACH (TrpPlayerController, player, scene) {
        pair_traveller(replacing, scene, trp_up(TrpActor, player));
    }
}

/* The scene's first player stands for the first that came, and so on. Those that came are older, so
 * they have the lower numbers. */
static void pair_players(Replacing *replacing, TrpScene *scene, TrpDoubles *doubles) {
    int number = 0;
    TRP_EACH_IN_TREE (object, scene) {
        TrpPlayerController *twin = trp_cast(TrpPlayerController, object);
        TrpPlayerController *player = twin ? trp_player_controller(scene, number++) : NULL;
        if (twin && (!player || trp_scene_of(player) == scene)) {
            break;
        }
        if (!twin || !trp_kind_is_a(trp_up(TrpObject, player)->kind_, object->kind_->cls)) {
            continue;
        }
        pair_with_parts(replacing, trp_up(TrpActor, twin), trp_up(TrpActor, player));
        TrpPawn *placed = trp_pawn_of(twin), *pawn = trp_pawn_of(player);
        if (placed && pawn) {
            pair_with_parts(replacing, &placed->super, &pawn->super);
        } else if (placed) {
            TrpPossession owed = {trp_ref(TrpController, player), trp_ref(TrpPawn, placed)};
            replacing->failed |=
                !trp_list_push(trp_work_allocator(replacing->world), &doubles->pawns, owed);
        }
    }
}

/* A binding's function fits only an object of the class that it was found in. */
static void redirect(void *user, TrpHandle *ref, const TrpType *type) {
    const Replacing *replacing = user;
    const TrpObject *original = trp_map_pointer(&replacing->originals, *ref & ~TRP_UNFIT_);
    if (original && type->kind == TRP_TYPE_REF) {
        *ref = trp_ref_fit(type, original->handle_, original->kind_);
    } else if (original &&
               trp_kind_is_a(original->kind_, trp_resolve_(replacing->world, *ref)->kind_->cls)) {
        *ref = original->handle_;
    }
}

static void replace(Replacing *replacing, TrpScene *scene, TrpDoubles *doubles) {
    const TrpObject *leader = trp_up(TrpObject, trp_player_pawn(scene, 0));
    TRP_EACH_IN_TREE (object, scene) {
        trp_value_visit_refs(&object->kind_->cls->layout, object, redirect, replacing);
        if (doubles && leader &&
            trp_map_pointer(&replacing->originals, object->handle_) == leader) {
            doubles->has_start = true;
            doubles->position = trp_world_position(trp_actor_of(object));
            doubles->rotation = trp_world_rotation(trp_actor_of(object));
        }
    }
    TRP_EACH_IN_TREE (object, scene) {
        if (trp_map_find(&replacing->originals, object->handle_)) {
            trp_destroy(object);
        }
    }
}

void trp_replace_doubles(TrpScene *scene, TrpDoubles *doubles) {
    TrpWorld *world = trp_world(scene);
    Replacing replacing = {world, .address.allocator = *trp_work_allocator(world)};
    if (doubles) {
        pair_players(&replacing, scene, doubles);
    }
    pair_travellers(&replacing, scene);
    if (replacing.failed || replacing.address.failed) {
        (void)trp_out_of_memory(trp_world_log(world));
    } else if (replacing.originals.count) {
        replace(&replacing, scene, doubles);
    }
    trp_map_free(trp_work_allocator(world), &replacing.originals);
    trp_buffer_free(&replacing.address);
}
