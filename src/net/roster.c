/* A server's entities: which objects they are, who owns them, and their values as last seen. */
#include "host.h"

uint32_t trp_entity_above(const TrpNet *net, const TrpObject *object) {
    uint32_t id = 0;
    for (const TrpActor *above = trp_parent(object); above && !(id = trp_entity_id(net, above));) {
        above = trp_parent(above);
    }
    return id;
}

/* ---- Owners ---- */

static uint32_t given_owner(const TrpNet *net, const void *object) {
    uint32_t id = trp_entity_id(net, object);
    return id ? net->entities.items[id].given_owner : 0;
}

uint32_t trp_owner_of(const TrpHost *host, const TrpObject *object) {
    for (const TrpActor *actor = trp_net_actor_of(object); actor; actor = trp_parent(actor)) {
        const TrpController *controller = trp_controller_of(trp_cast(TrpPawn, actor));
        if (trp_is_a(TrpPlayerController, controller)) {
            return given_owner(&host->net, controller);
        }
        if (given_owner(&host->net, actor) || trp_is_a(TrpPlayerController, actor)) {
            return given_owner(&host->net, actor);
        }
    }
    return 0;
}

void trp_set_given_owner(TrpHost *host, uint32_t id, uint32_t player) {
    TrpNet *net = &host->net;
    uint32_t pawn =
        trp_entity_id(net, trp_pawn_of(trp_cast(TrpController, trp_entity_object(net, id))));
    net->entities.items[id].given_owner = player;
    trp_ids_add(&net->memory, &host->doubted, id);
    if (pawn) {
        trp_ids_add(&net->memory, &host->doubted, pawn);
    }
}

static uint32_t role_of(const TrpHost *host, const TrpObject *object) {
    bool flag = object == (TrpObject *)trp_scene_current(host->net.world) ||
                trp_controller_of(trp_cast(TrpPawn, object)) ||
                trp_pawn_of(trp_cast(TrpPlayerController, object));
    return trp_owner_of(host, object) << 1 | (flag ? TRP_ROLE_FLAG : 0);
}

/* ---- Coming and going ---- */

static void add(TrpHost *host, const TrpObject *object, TrpNetClass *type) {
    TrpNet *net = &host->net;
    uint32_t id = trp_ids_next(&host->unused, host->below_unused);
    id = id ? id : net->entities.count ? net->entities.count : 1;
    TrpEntity *entity = trp_net_lengthen(&net->memory, &host->changed_at, id + 1u) &&
                                trp_net_lengthen(&net->memory, &host->changed, id / 64 + 1)
                            ? trp_entity_add(net, id, type)
                            : NULL;
    if (!entity) {
        return;
    }
    if (trp_class_of_(object) != type->cls && !host->has_warned_of_class) {
        host->has_warned_of_class = true;
        trp_net_report(object, TRP_WARNING, TRP_UNKNOWN_CLASS,
                       "%s was made after the session began, so clients get it as a %s",
                       trp_class_name(trp_class_of_(object)), trp_class_name(type->cls));
    }
    trp_ids_remove(&host->unused, id);
    host->below_unused = id;
    entity->generation++;
    entity->spawn_number = trp_spawn_number(object);
    trp_entity_bind(net, id, object);
    trp_ids_add(&net->memory, &host->fresh, id);
    trp_ids_add(&net->memory, &net->come_or_gone, id);
}

/* An entity that was there already may have been moved under the new one, which may even lie where
 * its former parent did. */
static void adopt_tree(TrpHost *host, TrpObject *root) {
    TrpNet *net = &host->net;
    TRP_EACH_IN_TREE (object, root) {
        TrpNetClass *type = trp_net_class_of(net, object);
        uint32_t id = type ? trp_entity_id(net, object) : 0;
        if (id && !trp_ids_have(&host->fresh, id)) {
            trp_ids_add(&net->memory, &host->doubted, id);
        } else if (type && !id && !(type->is_scene && trp_is_transient(object))) {
            add(host, object, type);
        }
    }
}

void trp_roster_adopt(TrpHost *host) {
    TrpNet *net = &host->net;
    if (host->is_sending) {
        return;
    }
    for (TrpScene *scene = NULL; (scene = trp_scene_next(net->world, scene)) != NULL;) {
        if (!trp_entity_id(net, scene) && !trp_is_transient(scene)) {
            adopt_tree(host, trp_up(TrpObject, scene));
        }
    }
    TRP_EACH_ITEM (handle, host->created) {
        TrpObject *object = trp_resolve_(net->world, *handle);
        if (object && !trp_entity_id(net, object)) {
            adopt_tree(host, object);
        }
    }
    host->created.count = 0;
}

void trp_roster_recount(TrpHost *host) {
    TrpNet *net = &host->net;
    for (uint32_t id = 1; id < net->entities.count; id++) {
        TrpEntity *entity = &net->entities.items[id];
        const TrpObject *object = trp_entity_object(net, id);
        /* After a rollback, a handle may be given out a second time. */
        if (object && trp_spawn_number(object) != entity->spawn_number) {
            entity->handle = 0;
        }
        if (entity->type) {
            trp_watch_stop(net, id);
            trp_ids_add(&net->memory, &host->unwatched, id);
            entity->handle = object ? entity->handle : 0;
        }
    }
    for (TrpScene *scene = NULL; (scene = trp_scene_next(net->world, scene)) != NULL;) {
        adopt_tree(host, trp_up(TrpObject, scene));
    }
}

void trp_roster_forget(TrpHost *host, const char *reason) {
    TrpIdSet *sets[] = {&host->unused,    &host->fresh,  &host->doubted,
                        &host->unwatched, &host->loose,  &host->indirect,
                        &host->touched,   &host->polled, &host->with_secrets};
    for (size_t i = 0; i < TRP_COUNT(sets); i++) {
        trp_ids_clear(sets[i]);
    }
    for (uint32_t id = 1; id < host->net.entities.count; id++) {
        trp_ids_add(&host->net.memory, &host->unused, id);
    }
    host->below_unused = host->calls.count = host->needed.count = 0;
    TRP_EACH_ITEM (player, host->players) {
        trp_channel_fail(&(*player)->channel, "%s", reason);
        (*player)->is_kicked = true;
    }
}

void trp_roster_bury(TrpHost *host) {
    TRP_EACH_ID (id, &host->dead) {
        trp_entity_remove(&host->net, id);
        trp_ids_remove(&host->loose, id);
        trp_ids_remove(&host->indirect, id);
        trp_ids_remove(&host->polled, id);
        trp_ids_remove(&host->with_secrets, id);
        trp_ids_add(&host->net.memory, &host->unused, id);
        host->below_unused = id <= host->below_unused ? id - 1 : host->below_unused;
    }
    trp_ids_clear(&host->dead);
    trp_ids_clear(&host->changed);
}

/* ---- Values ---- */

static uint64_t update_role(TrpHost *host, uint32_t id, const TrpObject *object) {
    TrpEntity *entity = &host->net.entities.items[id];
    uint32_t role = role_of(host, object);
    if (role >> 1 != entity->role >> 1) {
        trp_ids_add(&host->net.memory, &host->touched, id);
        trp_ids_put(&host->net.memory, &host->with_secrets, id,
                    role >> 1 && entity->type->all_groups & TRP_OWNER_GROUPS);
    }
    return trp_history_take_role(host, id, role);
}

static uint64_t update_parent(TrpHost *host, uint32_t id, const TrpObject *object) {
    TrpNet *net = &host->net;
    TrpEntity *entity = &net->entities.items[id];
    uint32_t above = trp_entity_above(net, object);
    uint64_t changed = trp_history_take(host, id, object, TRP_GROUP(PARENT));
    bool is_loose =
        entity->type->is_actor && !entity->type->is_scene && !entity->state.values[0].count;
    trp_ids_put(&net->memory, &host->loose, id, is_loose);
    trp_ids_put(&net->memory, &host->indirect, id, above != trp_entity_id(net, trp_parent(object)));
    trp_bearers_note(host, id, object);
    trp_traits_note(host, id, false);
    if (changed || above != entity->above) {
        trp_ids_add(&net->memory, &host->touched, id);
    }
    entity->above = above;
    return changed;
}

static void update(TrpHost *host, uint32_t id, uint64_t groups) {
    TrpNet *net = &host->net;
    const TrpObject *object = trp_entity_object(net, id);
    if (!object) {
        trp_watch_stop(net, id);
        trp_ids_add(&net->memory, &host->dead, id);
        trp_ids_add(&net->memory, &net->come_or_gone, id);
        return;
    }
    uint64_t changed = groups & TRP_GROUP(ROLE) ? update_role(host, id, object) : 0;
    if (groups & TRP_GROUP(PARENT)) {
        changed |= update_parent(host, id, object);
        groups |= TRP_TRANSFORM_GROUPS | TRP_GROUP(ENABLED);
    }
    groups &= net->entities.items[id].type->all_groups & ~(TRP_GROUP(ROLE) | TRP_GROUP(PARENT));
    if (trp_ids_have(&host->loose, id)) {
        TrpActor placed;
        trp_stand_in_world((const TrpActor *)object, &placed);
        changed |= trp_history_take_stand_in(host, id, object, &placed, groups);
        groups &= ~(TRP_TRANSFORM_GROUPS | TRP_GROUP(ENABLED));
    }
    trp_history_note(host, id, changed | trp_history_take(host, id, object, groups));
}

/* What lies below an entity may have changed owner along with it. */
static void update_tree(TrpHost *host, uint32_t id, uint64_t groups) {
    TrpNet *net = &host->net;
    uint32_t owner = net->entities.items[id].role >> 1;
    update(host, id, groups);
    if (net->entities.items[id].role >> 1 != owner) {
        TRP_EACH_IN_TREE (object, trp_entity_object(net, id)) {
            uint32_t below = trp_entity_id(net, object);
            if (below && below != id) {
                update(host, below, TRP_GROUP(ROLE));
            }
        }
    }
}

/* A part's place leads to one entity alone, so one that has others inside it must be polled. */
static void note_parts(TrpHost *host, uint32_t id) {
    TrpNet *net = &host->net;
    const TrpObject *whole = trp_entity_object(net, id);
    size_t count = trp_is_a(TrpScene, whole) ? 0 : trp_part_count(whole);
    bool is_nest = false;
    for (size_t i = 0; i < count; i++) {
        const TrpObject *part = trp_part_at(whole, i);
        is_nest |= trp_is_a(TrpActor, part) && trp_entity_id(net, part);
    }
    for (size_t i = 0; !is_nest && i < count; i++) {
        const TrpObject *part = trp_part_at(whole, i);
        if (part && !trp_entity_id(net, part)) {
            trp_watch_place(net, part, id);
        }
    }
    trp_ids_put(&net->memory, &host->polled, id, is_nest);
}

static void start(TrpHost *host, uint32_t id) {
    TrpNet *net = &host->net;
    trp_watch_take(net, id);
    note_parts(host, id);
    update(host, id, UINT64_MAX);
    trp_history_begin(host, id);
    trp_ids_add(&net->memory, &host->touched, id);
}

void trp_roster_start_fresh(TrpHost *host) {
    TRP_EACH_ID (id, &host->fresh) {
        start(host, id);
    }
    trp_ids_clear(&host->fresh);
}

/* This may happen several times before that send, whose records allow for only one step. */
void trp_roster_take_last(TrpHost *host, uint32_t id) {
    uint64_t groups = trp_watch_update(&host->net, id);
    if (groups) {
        host->tick++;
        update(host, id, groups);
        trp_history_widen(host, id, host->net.entities.items[id].latest);
        host->tick--;
    }
}

static void update_references(TrpNet *net, uint32_t id, uint64_t groups) {
    update((TrpHost *)net, id, groups);
}

static void take_changes(TrpHost *host) {
    trp_history_take_changes(host);
    TRP_EACH_ITEM (change, host->net.changes) {
        update_tree(host, change->id, change->groups);
    }
}

/* A game can push a tag through trp_property_at, which the world cannot log. So each entity's tags
 * are also looked at now and then. */
static void sweep_tags(TrpHost *host) {
    enum { FEWEST = 2, MOST_SENDS_IN_A_SWEEP = 2048 };
    uint32_t count = host->net.entities.count;
    for (uint32_t left = count ? FEWEST + count / MOST_SENDS_IN_A_SWEEP : 0; left; left--) {
        host->sweep_cursor = (host->sweep_cursor + 1) % count;
        if (host->net.entities.items[host->sweep_cursor].row) {
            update(host, host->sweep_cursor, TRP_GROUP(TAGS));
        }
    }
}

void trp_roster_update(TrpHost *host) {
    TrpNet *net = &host->net;
    trp_bearers_follow(host);
    trp_watch_take_log(net);
    take_changes(host);
    net->changes.count = 0;
    trp_watch_compare(net);
    take_changes(host);
    TRP_EACH_ID (id, &host->unwatched) {
        trp_watch_take(net, id);
        note_parts(host, id);
        update_tree(host, id, UINT64_MAX);
    }
    TRP_EACH_ID (id, &host->polled) {
        update_tree(host, id, TRP_GROUP(ROLE) | TRP_GROUP(ENABLED));
    }
    for (TrpScene *scene = NULL; (scene = trp_scene_next(net->world, scene)) != NULL;) {
        if (trp_entity_id(net, scene)) {
            update(host, trp_entity_id(net, scene), TRP_GROUP(ROLE));
        }
    }
    TRP_EACH_ID (id, &host->doubted) {
        update_tree(host, id, TRP_GROUP(ROLE) | TRP_GROUP(PARENT));
    }
    TRP_EACH_ID (id, &host->carried) {
        update(host, id, TRP_TRANSFORM_GROUPS | TRP_GROUP(ENABLED));
    }
    sweep_tags(host);
    trp_review_referrers(net, update_references);
    trp_roster_start_fresh(host);
    trp_ids_clear(&host->carried);
    trp_ids_clear(&host->doubted);
    trp_ids_clear(&host->unwatched);
}
