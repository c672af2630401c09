/* Who comes along in travel, and where they arrive. */
#include "levels/levels.h"

TRP_DEFINE(TrpTraveller);
TRP_DEFINE(TrpKeepLoaded);

bool trp_stays_loaded(const TrpScene *scene) {
    TRP_EACH_CHILD (TrpKeepLoaded, mark, scene) {
        if (trp_enabled(mark)) {
            return true;
        }
    }
    return false;
}

static bool is_marked(const TrpActor *actor) {
    TRP_EACH_COMPONENT (TrpTraveller, mark, actor) {
        if (trp_enabled(mark)) {
            return true;
        }
    }
    return false;
}

static bool travels_by_itself(const TrpActor *actor) {
    return trp_is_a(TrpPlayerController, actor) || is_marked(actor);
}

/* A pawn and its controller stay together. */
static bool travels(const TrpActor *actor) {
    return travels_by_itself(actor) ||
           travels_by_itself(trp_up(TrpActor, trp_controller_of(trp_cast(TrpPawn, actor)))) ||
           travels_by_itself(trp_up(TrpActor, trp_pawn_of(trp_cast(TrpController, actor))));
}

/* A stream starts a large actor's children one by one, and will not get to these. */
static bool start_rest(TrpWorld *world, TrpActor *traveller) {
    TRP_ARRAY(TrpObjectRef) waiting = {0};
    bool done = true;
    TRP_EACH_IN_TREE (object, traveller) {
        if (done && (object->state_ & TRP_PENDING) && trp_origin_of(object).is_scene) {
            done = trp_list_push(trp_work_allocator(world), &waiting, trp_ref(TrpObject, object)) ||
                   trp_out_of_memory(trp_world_log(world));
        }
    }
    TRP_EACH_ITEM (each, waiting) {
        TrpObject *object = trp_get(world, *each);
        done = done && (!object || !(object->state_ & TRP_PENDING) || trp_finish_spawn(object));
    }
    trp_list_free(trp_work_allocator(world), &waiting);
    return done;
}

/* They are listed first, since moving an actor would break the walk. */
bool trp_move_travellers(TrpScene *scene, TrpScene *to, TrpMoves *moves) {
    TrpWorld *world = trp_world(scene);
    uint32_t first = moves->count;
    for (TrpActor *actor = trp_next_actor(world, scene, &scene->super); actor;) {
        if (!travels(actor)) {
            actor = trp_next_actor(world, scene, actor);
            continue;
        }
        TrpMove move = {trp_ref(TrpActor, actor), trp_ref(TrpActor, trp_parent(actor))};
        if (!trp_list_push(trp_work_allocator(world), moves, move)) {
            return trp_out_of_memory(trp_world_log(world));
        }
        actor = trp_actor_after(world, scene, actor);
    }
    bool done = true;
    for (uint32_t i = first; done && i < moves->count; i++) {
        TrpActor *actor = trp_get(world, moves->items[i].actor);
        done = !actor || (trp_attach_in_place(actor, to) &&
                          start_rest(world, trp_get(world, moves->items[i].actor)));
    }
    return done;
}

static bool was_called(const TrpBakedNode *node, const char *id, size_t length) {
    const char *was = node->was;
    for (size_t each; (each = trp_next_word(&was)) != 0; was += each) {
        if (each == length && memcmp(was, id, length) == 0) {
            return true;
        }
    }
    return false;
}

/* Any step of the address may be a former id. */
static uint32_t find_renamed(const TrpBaked *baked, const char *address) {
    uint32_t scope = 0;
    for (size_t length; scope != TRP_NO_NODE && *address; address += length + !!address[length]) {
        length = strcspn(address, "/");
        uint32_t node = trp_baked_part(baked, scope, address, length);
        for (uint32_t i = 1; node == TRP_NO_NODE && i < baked->count; i++) {
            const TrpBakedNode *each = &baked->nodes.items[i];
            node = each->scope == scope && was_called(each, address, length) ? i : node;
        }
        scope = node;
    }
    return scope;
}

uint32_t trp_find_spot(const TrpBaked *baked, const char *spot) {
    uint32_t node = trp_baked_find(baked, 0, spot);
    if (node < baked->count && baked->nodes.items[node].cls->is_actor) {
        return node;
    }
    for (node = 0; node < baked->count; node++) {
        const TrpBakedNode *each = &baked->nodes.items[node];
        if (each->cls->is_actor && each->name && strcmp(each->name, spot) == 0) {
            return node;
        }
    }
    node = find_renamed(baked, spot);
    return node < baked->count && baked->nodes.items[node].cls->is_actor ? node : TRP_NO_NODE;
}

TrpQuat trp_world_rotation(const TrpActor *actor) {
    TrpQuat rotation = trp_rotation(actor);
    while ((actor = trp_parent(actor)) != NULL) {
        rotation = trp_quat_multiply(trp_rotation(actor), rotation);
    }
    return rotation;
}

static void turn_to(TrpActor *actor, TrpQuat rotation) {
    TrpQuat above = trp_world_rotation(trp_parent(actor));
    TrpQuat inverse = {-above.x, -above.y, -above.z, above.w};
    trp_set_rotation(actor, trp_quat_multiply(inverse, rotation));
}

static void move_along(TrpActor *actor, TrpVec3 from, TrpVec3 to) {
    TrpVec3 offset = trp_vec3_subtract(trp_world_position(actor), from);
    trp_set_world_position(actor, trp_vec3_add(to, offset));
}

void trp_place_travellers(TrpScene *travellers, TrpVec3 position, TrpQuat rotation) {
    const TrpScene *level = trp_scene_current(trp_world(travellers));
    TrpActor *leader = trp_up(TrpActor, trp_player_pawn(travellers, 0));
    leader = trp_scene_of(leader) == level ? NULL : leader;
    TRP_EACH_CHILD (TrpActor, actor, travellers) {
        leader = leader || trp_is_a(TrpController, actor) ? leader : actor;
    }
    TrpVec3 from = leader ? trp_world_position(leader) : position;
    TRP_EACH_CHILD (TrpActor, actor, travellers) {
        move_along(actor, from, position);
    }
    /* A pawn in a scene that stays loaded arrives too, but not one of the new level's own. */
    TRP_EACH (TrpPlayerController, player, travellers) {
        TrpActor *pawn = trp_up(TrpActor, trp_pawn_of(player));
        TrpScene *scene = trp_scene_of(pawn);
        if (pawn && scene != travellers && scene != level) {
            move_along(pawn, from, position);
        }
    }
    turn_to(leader, rotation);
}
