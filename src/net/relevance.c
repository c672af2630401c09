/* Which entities each client should have. One that is new, or has a new parent or owner, is looked
 * at in that send. The rest take turns, so that a large world spreads the work over a few sends. */
#include "host.h"

enum { PAIRS_IN_A_TURN = 8192, MOST_TURNS = 16 }; /* pairs of an entity and a client */

/* What is in view stays until it is this much further off, so that it cannot flicker. */
#define LEAVING_DISTANCE 1.1f

typedef struct Subject {
    uint32_t id, above, owner;
    TrpObject *object;
    const TrpNetClass *type;
    bool is_special; /* more than its distance and the game's word may count */
    bool goes_by_distance, decides;
    TrpVec3 position;
} Subject;

static bool is_pinned(const TrpPlayer *player, uint32_t id) {
    TRP_EACH_ITEM (each, player->pinned) {
        if (*each == id) {
            return true;
        }
    }
    return false;
}

TRP_NET_INLINE float priority_for(const TrpHost *host, const TrpPlayer *player,
                                  const Subject *subject, bool is_wanted) {
    if (subject->is_special) {
        if (subject->type->is_scene || is_pinned(player, subject->id)) {
            return 1;
        }
        if (subject->above && !trp_ids_have(&player->wanted, subject->above)) {
            return 0;
        }
        if (subject->owner == player->number || !subject->type->is_actor) {
            return 1;
        }
        if (subject->type->is_controller) {
            return 0;
        }
    }
    float priority = 1;
    if (subject->goes_by_distance) {
        TrpVec3 apart = trp_vec3_subtract(subject->position, player->viewpoint);
        float reach = host->options.view_distance * (is_wanted ? LEAVING_DISTANCE : 1);
        priority = trp_vec3_dot(apart, apart) <= reach * reach;
    }
    if (subject->decides) {
        priority =
            trp_call(TrpNetRelevant, relevance, subject->object, player->controller, priority)
                .value;
    }
    return host->options.relevance
               ? host->options.relevance(host->options.user, (const TrpActor *)subject->object,
                                         player->viewer, priority)
               : priority;
}

/* Gives whether any client's wish has changed. */
static bool examine(TrpHost *host, uint32_t id, TrpObject *object) {
    TrpNet *net = &host->net;
    const TrpEntity *entity = &net->entities.items[id];
    uint32_t above = trp_entity_above(net, object);
    bool is_at_top = !above || net->entities.items[above].type->is_scene;
    const Subject subject = {
        .id = id,
        .above = is_at_top ? 0 : above,
        .owner = entity->role >> 1,
        .object = object,
        .type = entity->type,
        .is_special = !is_at_top || entity->role >> 1 || trp_ids_have(&host->pinned, id) ||
                      entity->type->is_scene || entity->type->is_controller ||
                      !entity->type->is_actor,
        /* What is attached to an entity is as near as that is. */
        .goes_by_distance = is_at_top && host->options.view_distance > 0,
        .decides = trp_is_a(TrpNetRelevant, object),
        .position = host->options.view_distance > 0 ? trp_world_position(trp_cast(TrpActor, object))
                                                    : trp_vec3(0, 0, 0)};
    bool has_changed = false;
    uint64_t bit = (uint64_t)1 << id % 64;
    TrpPlayer *const *players = host->joined.items;
    for (uint32_t i = 0, count = host->joined.count; i < count; i++) {
        TrpPlayer *player = players[i];
        uint64_t *wanted = &player->wanted.items[id / 64];
        float priority = priority_for(host, player, &subject, *wanted & bit);
        if ((priority > 0) != ((*wanted & bit) != 0)) {
            *wanted ^= bit;
            has_changed = player->has_news = true;
        }
        if (subject.is_special && subject.owner == player->number) {
            trp_ids_add(&net->memory, &player->has_owned, id);
        }
        if (priority > 0 && priority != trp_priority_of(player, id) &&
            trp_net_lengthen(&net->memory, &player->priorities, id + 1u)) {
            player->priorities.items[id] = fminf(priority, 1e9f) - 1;
        }
    }
    return has_changed;
}

static void examine_below(TrpHost *host, TrpObject *root) {
    TRP_EACH_IN_TREE (object, root) {
        uint32_t id = object != root ? trp_entity_id(&host->net, object) : 0;
        if (id) {
            examine(host, id, object);
        }
    }
}

static void examine_tree(TrpHost *host, uint32_t id) {
    TrpObject *object = trp_entity_object(&host->net, id);
    if (object && examine(host, id, object)) {
        examine_below(host, object);
    }
}

static void pin(TrpHost *host, TrpPlayer *player, const TrpActor *actor) {
    for (; actor; actor = trp_parent(actor)) {
        uint32_t id = trp_entity_id(&host->net, actor);
        const TrpNetClass *type = id ? host->net.entities.items[id].type : NULL;
        bool is_anothers =
            type && type->is_controller && trp_owner_of(host, &actor->super) != player->number;
        if (type && !type->is_scene && !is_anothers) {
            (void)trp_net_push(&host->net.memory, &player->pinned, id);
            trp_ids_add(&host->net.memory, &host->pinned, id);
            trp_ids_add(&host->net.memory, &host->touched, id);
        }
    }
}

static void find_viewpoint(TrpHost *host, TrpPlayer *player) {
    const TrpActor *controller = trp_up(TrpActor, trp_get(host->net.world, player->controller));
    const TrpActor *pawn = trp_up(TrpActor, trp_player_drives(host, player));
    player->viewer = (const TrpPlayerController *)controller;
    (void)trp_net_lengthen(&host->net.memory, &player->wanted, host->net.entities.count / 64 + 1);
    player->viewpoint = trp_world_position(pawn ? pawn : controller);
    TRP_EACH_ITEM (id, player->pinned) {
        trp_ids_add(&host->net.memory, &host->touched, *id);
    }
    player->pinned.count = 0;
    pin(host, player, controller);
    pin(host, player, pawn);
}

void trp_relevance_examine(TrpHost *host, uint32_t id) {
    TrpNet *net = &host->net;
    TRP_EACH_ITEM (player, host->joined) {
        find_viewpoint(host, *player);
    }
    for (uint32_t above; (above = trp_entity_above(net, trp_entity_object(net, id))) != 0 &&
                         !net->entities.items[above].type->is_scene;) {
        id = above;
    }
    if (!net->memory.ran_out) {
        examine(host, id, trp_entity_object(net, id));
        examine_below(host, trp_entity_object(net, id));
    }
}

void trp_relevance_update(TrpHost *host) {
    TrpNet *net = &host->net;
    uint32_t count = net->entities.count ? net->entities.count - 1 : 0, turn = 0;
    if (host->options.view_distance > 0 || host->options.relevance || net->schema.has_relevant) {
        turn = PAIRS_IN_A_TURN / (host->joined.count ? host->joined.count : 1);
        turn = count / MOST_TURNS < turn ? turn : count / MOST_TURNS + 1;
    }
    trp_ids_clear(&host->pinned);
    TRP_EACH_ITEM (player, host->joined) {
        find_viewpoint(host, *player);
        turn = (*player)->is_new ? count : turn;
        (*player)->is_new = false;
    }
    if (net->memory.ran_out) {
        return;
    }
    TRP_EACH_ID (id, &host->touched) {
        examine_tree(host, id);
    }
    trp_ids_clear(&host->touched);
    for (turn = turn < count ? turn : count; turn && host->joined.count; turn--) {
        host->relevance_cursor = host->relevance_cursor % count + 1;
        examine_tree(host, host->relevance_cursor);
    }
}
