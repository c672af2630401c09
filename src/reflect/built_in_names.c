#include "reflect/built_in_names.h"

#include "reflect/type.h"

#include <stdio.h>
#include <string.h>

/* The names of release 0.1.0. Never add to these: a game may have any other name. */
static const struct {
    const char *name, *members;
} reserved_classes[] = {
    {"TrpActor", "position rotation scale tags"},
    {"TrpBoxShape", "half_extents"},
    {"TrpCapsuleShape", "radius half_height"},
    {"TrpCharacter", ""},
    {"TrpComponent", ""},
    {"TrpController", "pawn possess unpossess"},
    {"TrpGameplayLibrary",
     "get_init_state feature_reached features_reached retry_features listen_to_actor "
     "listen_to_class stop_listening_to_actor stop_listening_to_class "
     "request_component withdraw_component add_extension_handler "
     "remove_extension_handler find_tagged"},
    {"TrpGraphLibrary",
     "destroy get_name set_name get_class get_parent attach get_world_position "
     "set_world_position has_tag add_tag remove_tag tag_matches get_time random_float "
     "random_int random_bool sqrt sin cos atan2 power floor ceil round truncate lerp "
     "dot cross length normalize distance move_towards rotation_about "
     "combine_rotations rotate string_length string_find substring string_to_int "
     "string_to_float"},
    {"TrpMesh", "source index mesh_name"},
    {"TrpObject", "enabled"},
    {"TrpPawn", "controller possessed unpossessed"},
    {"TrpPawnData", "pawn_class"},
    {"TrpPawnExtension", "pawn_data"},
    {"TrpPlayerController", "get_player_controller get_player_pawn get_player_character"},
    {"TrpProperties", "entries"},
    {"TrpScene", ""},
    {"TrpShape", "offset channels ignores sweep slide slide_level cast_ray pick actors_in_sphere "
                 "overlapping_actors are_overlapping"},
    {"TrpSkin", "index joints"},
    {"TrpSphereShape", "radius"},
    {"TrpTiledImageLayer", "image repeat_x repeat_y"},
    {"TrpTiledLayer", "class_name tint opacity parallax_x parallax_y visible extras"},
    {"TrpTiledMap",
     "class_name background orientation width height tile_width tile_height "
     "hex_side_length skew_x skew_y infinite stagger_x stagger_even tilesets extras"},
    {"TrpTiledObject", "class_name template_file shape opacity visible extras"},
    {"TrpTiledTileLayer", "left top width height palette chunks"},
};
static const char reserved_types[] =
    "TrpCamera TrpEndReason TrpEntryType TrpFoundActors TrpHit TrpPropertyEntry "
    "TrpTiledChunk TrpTiledCollider TrpTiledFrame TrpTiledImage TrpTiledOrientation "
    "TrpTiledShape TrpTiledShapeKind TrpTiledTile TrpTiledTileInfo TrpTiledTileset "
    "TrpQuat TrpActorExtended TrpInitStateEntered";

/* NULL unless the class is reserved. */
static const char *reserved_members(const TrpInfo *info) {
    for (size_t i = 0; i < TRP_COUNT(reserved_classes); i++) {
        if (strcmp(reserved_classes[i].name, info->name) == 0) {
            return reserved_classes[i].members;
        }
    }
    return NULL;
}

bool trp_is_built_in(const TrpInfo *info) {
    return info && strncmp(info->name, "Trp", 3) == 0 && info->name[3] >= 'A' &&
           info->name[3] <= 'Z';
}

const char *trp_short_name(const TrpInfo *info) {
    return trp_is_built_in(info) ? info->name + 3 : info->name;
}

bool trp_gives_way(const TrpInfo *info) {
    return trp_is_built_in(info) && !reserved_members(info) &&
           !trp_names_include(reserved_types, info->name);
}

bool trp_member_gives_way(const TrpClass *owner, const char *name) {
    return trp_is_built_in(owner->info) && strncmp(name, "trp_", 4) != 0 &&
           !trp_names_include(reserved_members(owner->info), name);
}

/* ---- Classes and types ---- */

bool trp_built_in_gives_way(const TrpBuiltInType *built_in) {
    return trp_gives_way(built_in->info);
}

bool trp_type_name_is_taken(const TrpRegistry *registry, const char *name) {
    const TrpBuiltInType *built_in = trp_built_in_named(name);
    return trp_index_find(registry, TRP_INDEX_TYPE, name) ||
           (built_in && (!trp_built_in_gives_way(built_in) || strcmp(built_in->name, name) != 0));
}

bool trp_short_name_add(TrpRegistry *registry, TrpIndexSpace space, const TrpInfo *info,
                        const void *entry) {
    const char *name = trp_intern(registry, trp_short_name(info));
    return name && trp_index_add(registry, trp_index_key(space, TRP_SHORT_NAMES, name), entry);
}

void *trp_short_name_find(const TrpRegistry *registry, TrpIndexSpace space, const char *name) {
    name = trp_interned(registry, name);
    return name ? trp_index_at(registry, trp_index_key(space, TRP_SHORT_NAMES, name)) : NULL;
}

static void settle_class_name(TrpClass *cls) {
    const TrpRegistry *registry = cls->kind.registry;
    const char *name = trp_short_name(cls->info);
    name = trp_interned(registry, trp_class_find(registry, name) == cls ? name : cls->info->name);
    /* Other threads may be reading a name that stays. */
    if (cls->name != name) {
        cls->name = cls->layout.name = name;
    }
}

void trp_settle_class_names(TrpRegistry *registry, const char *names) {
    for (size_t length; (length = trp_next_word(&names)) != 0; names += length) {
        TrpClass *cls = trp_short_name_find(registry, TRP_INDEX_CLASS,
                                            trp_names_find(&registry->names, names, length));
        if (cls) {
            settle_class_name(cls);
        }
    }
}

void trp_settle_all_class_names(TrpRegistry *registry) {
    TRP_EACH_ITEM (cls, registry->classes) {
        if (trp_gives_way((*cls)->info)) {
            settle_class_name(*cls);
        }
    }
}

/* ---- Members ---- */

/* Interned. NULL with an error. */
static const char *full_name(TrpRegistry *registry, const char *name) {
    char full[128];
    snprintf(full, sizeof full, "trp_%s", name);
    return trp_intern(registry, full);
}

/* Indexes a copy of a member under its full name, which it puts in `*name`. NULL with an error. */
static void *add_copy(const TrpClass *owner, TrpIndexSpace space, const void *member, size_t size,
                      const char **name) {
    TrpRegistry *registry = owner->kind.registry;
    *name = full_name(registry, *name);
    void *copy = *name ? trp_lasting(registry, 1, size, sizeof(double)) : NULL;
    return copy && trp_index_add(registry, trp_index_key(space, owner->number, *name), copy)
               ? memcpy(copy, member, size)
               : NULL;
}

bool trp_property_add_full_name(const TrpProperty *property) {
    const char *name = property->name;
    if (!trp_member_gives_way(property->owner, name)) {
        return true;
    }
    TrpProperty *copy =
        add_copy(property->owner, TRP_INDEX_PROPERTY, property, sizeof *copy, &name);
    if (copy) {
        copy->name = name;
    }
    return copy != NULL;
}

bool trp_function_add_full_name(const TrpFunction *function) {
    const char *name = function->name;
    if (!trp_member_gives_way(function->owner, name)) {
        return true;
    }
    TrpFunction *copy =
        add_copy(function->owner, TRP_INDEX_FUNCTION, function, sizeof *copy, &name);
    if (copy) {
        copy->name = name;
    }
    return copy != NULL;
}

/* `name` is interned, or NULL. */
static bool claim_name(TrpClass *cls, const TrpProperty *property, const char *name) {
    TrpRegistry *registry = cls->kind.registry;
    const TrpProperty *other = trp_class_member(cls, TRP_INDEX_PROPERTY, name);
    if (!other || other->owner == cls || !trp_member_gives_way(other->owner, name)) {
        return true;
    }
    const char *full = full_name(registry, name);
    if (!full) {
        return false;
    }
    /* Making room moves a list that is still the parent's. */
    if (!trp_list_reserve(trp_class_storage(cls), &cls->properties, cls->properties.count + 1u)) {
        return trp_out_of_memory(&registry->log);
    }
    TRP_EACH_ITEM (each, cls->properties) {
        *each = *each == other ? trp_class_member(other->owner, TRP_INDEX_PROPERTY, full) : *each;
    }
    /* Present names are looked up first, so a former one must stand among them to win. */
    return name == property->name ||
           trp_index_add(registry, trp_index_key(TRP_INDEX_PROPERTY, cls->number, name), property);
}

bool trp_property_claim_names(TrpClass *cls, const TrpProperty *property) {
    const char *was = property->was;
    bool done = claim_name(cls, property, property->name);
    for (size_t length; done && (length = trp_next_word(&was)) != 0; was += length) {
        done = claim_name(cls, property, trp_names_find(&cls->kind.registry->names, was, length));
    }
    return done;
}

bool trp_property_name_is_taken(const TrpClass *cls, const char *name) {
    name = trp_interned(cls->kind.registry, name);
    const TrpProperty *property = trp_class_member(cls, TRP_INDEX_PROPERTY, name);
    return property && property->name == name &&
           (property->owner == cls || !trp_member_gives_way(property->owner, name));
}
