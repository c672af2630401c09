/* Which entities each client should have. One that is new, or has a new parent or owner, is looked
 * at in that send. The rest take turns, so that a large world spreads the work over a few sends. */
#include "host.h"

enum { FEWEST_IN_A_TURN = 1024, MOST_TURNS = 8 };

/* What is in view stays until it is this much further off, so that it cannot flicker. */
#define LEAVING_DISTANCE 1.1f

typedef struct Subject {
    uint32_t id, above, owner;
    TrpObject *object;
    const TrpNetClass *type;
    bool is_pinned, goes_by_distance, is_asked;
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

static float ask(const TrpHost *host, const TrpPlayer *player, TrpActor *actor, float usual) {
    if (trp_is_a(TrpNetRelevant, actor)) {
        usual = trp_call(TrpNetRelevant, relevance, actor, player->controller, usual).value;
    }
    return host->options.relevance
               ? host->options.relevance(host->options.user, actor,
                                         trp_get(host->net.world, player->controller), usual)
               : usual;
}

static inline float priority_for(const TrpHost *host, const TrpPlayer *player,
                                 const Subject *subject, bool is_wanted) {
    if (subject->type->is_scene || (subject->is_pinned && is_pinned(player, subject->id))) {
        return 1;
    }
    if (subject->above && !trp_ids_have(&player->wanted, subject->above)) {
        return 0;
    }
    if (subject->owner == player->number || !subject->type->is_actor) {
        return 1;
    }
    float usual = 1;
    if (subject->goes_by_distance) {
        TrpVec3 apart = trp_vec3_subtract(subject->position, player->viewpoint);
        float reach = host->options.view_distance * (is_wanted ? LEAVING_DISTANCE : 1);
        usual = trp_vec3_dot(apart, apart) <= reach * reach;
    }
    return subject->type->is_controller ? 0
           : subject->is_asked          ? ask(host, player, (TrpActor *)subject->object, usual)
                                        : usual;
}

/* Gives whether any client's wish has changed. */
static bool examine(TrpHost *host, uint32_t id, TrpObject *object) {
    TrpNet *net = &host->net;
    const TrpEntity *entity = &net->entities.items[id];
    Subject subject = {.id = id,
                       .above = trp_entity_above(net, object),
                       .owner = entity->role >> 1,
                       .object = object,
                       .type = entity->type,
                       .is_pinned = trp_ids_have(&host->pinned, id),
                       .is_asked = host->options.relevance || trp_is_a(TrpNetRelevant, object)};
    /* What is attached to an entity is as near as that is. */
    if (host->options.view_distance > 0 && entity->type->is_actor &&
        (!subject.above || net->entities.items[subject.above].type->is_scene)) {
        subject.goes_by_distance = true;
        subject.position = trp_world_position((TrpActor *)object);
    }
    bool has_changed = false;
    TRP_EACH_ITEM (each, host->joined) {
        TrpPlayer *player = *each;
        bool was_wanted = trp_ids_have(&player->wanted, id);
        float priority = priority_for(host, player, &subject, was_wanted);
        if ((priority > 0) != was_wanted) {
            trp_ids_put(&net->memory, &player->wanted, id, !was_wanted);
            has_changed = player->has_news = true;
        }
        if (subject.owner == player->number) {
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
    player->viewpoint = trp_world_position(pawn ? pawn : controller);
    TRP_EACH_ITEM (id, player->pinned) {
        trp_ids_add(&host->net.memory, &host->touched, *id);
    }
    player->pinned.count = 0;
    pin(host, player, controller);
    pin(host, player, pawn);
}

void trp_relevance_update(TrpHost *host) {
    TrpNet *net = &host->net;
    uint32_t count = net->entities.count ? net->entities.count - 1 : 0, turn = 0;
    if (host->options.view_distance > 0 || host->options.relevance || net->schema.has_relevant) {
        turn = count / MOST_TURNS > FEWEST_IN_A_TURN ? count / MOST_TURNS + 1 : FEWEST_IN_A_TURN;
    }
    trp_ids_clear(&host->pinned);
    TRP_EACH_ITEM (player, host->joined) {
        find_viewpoint(host, *player);
        turn = (*player)->is_new ? count : turn;
        (*player)->is_new = false;
    }
    TRP_EACH_ID(id, &host->touched) {
        examine_tree(host, id);
    }
    trp_ids_clear(&host->touched);
    for (turn = turn < count ? turn : count; turn && host->joined.count; turn--) {
        host->relevance_cursor = host->relevance_cursor % count + 1;
        examine_tree(host, host->relevance_cursor);
    }
}
