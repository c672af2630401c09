/* Making and destroying a client's objects as entities arrive and go. */
#include "client.h"

#include <troupe/scenes.h>
#include <troupe/travel.h>

enum { MOST_SCENES = 1024 };

/* A client numbers its own spawns from here, out of the way of the server's. */
#define FIRST_OWN_NUMBER 1000000001u

/* ---- Destroying ---- */

static TrpActor *limbo_of(TrpClient *client) {
    TrpScene *limbo = trp_get(client->net.world, client->limbo);
    limbo = limbo ? limbo : trp_scene_create(client->net.world, "Travellers");
    client->limbo = trp_ref(TrpScene, limbo);
    return trp_up(TrpActor, limbo);
}

TrpActor *trp_mirror_shelter(TrpClient *client) {
    TrpScene *scene = trp_scene_current(client->net.world);
    return trp_entity_id(&client->net, scene) ? trp_up(TrpActor, scene) : limbo_of(client);
}

/* What is still arriving must stay in its deferred set, or it would start without its values. */
static TrpActor *refuge_from(TrpClient *client, const TrpObject *ending, const TrpActor *survivor) {
    if (trp_is_deferred(survivor) && trp_is_deferred(trp_parent(ending))) {
        return trp_parent(ending);
    }
    TrpActor *shelter = trp_mirror_shelter(client);
    return &shelter->super == ending ? limbo_of(client) : shelter;
}

/* The server has moved out whatever it still has below the object, though perhaps to parents that
 * are not known here yet. If the object is only out of view, parts that are not shown go with it.
 */
static void destroy(TrpClient *client, TrpObject *root, bool is_dead) {
    TrpNet *net = &client->net;
    TrpIds survivors = {0};
    TRP_EACH_IN_TREE (object, root) {
        uint32_t id = trp_entity_id(net, object);
        if (id && (is_dead || net->entities.items[id].is_shown) &&
            !trp_ids_have(&client->doomed, id) && trp_is_a(TrpActor, object)) {
            (void)trp_net_push(&net->memory, &survivors, id);
        }
    }
    TRP_EACH_ITEM (id, survivors) {
        TrpActor *actor = (TrpActor *)trp_entity_object(net, *id);
        const TrpActor *above = trp_parent(actor);
        while (above && &above->super != root) {
            above = trp_parent(above);
        }
        if (above) {
            trp_attach_in_place(actor, refuge_from(client, root, actor));
            trp_ids_add(&net->memory, &client->homeless, *id);
        }
    }
    trp_net_free_list(&net->memory, &survivors);
    client->removing++;
    trp_destroy(root);
    client->removing--;
}

void trp_mirror_destroy(TrpClient *client, TrpObject *object) {
    destroy(client, object, true);
}

/* They stay where they are seen, until the server says where they belong. */
void trp_mirror_spare_children(TrpClient *client, TrpActor *ending) {
    TrpNet *net = &client->net;
    TrpIds spared = {0};
    TRP_EACH_CHILD (TrpActor, child, ending) {
        uint32_t id = trp_is_replica(child) ? trp_entity_id(net, child) : 0;
        if (id && !trp_ids_have(&client->doomed, id) &&
            (net->entities.items[id].is_shown || !client->removing)) {
            (void)trp_net_push(&net->memory, &spared, id);
        }
    }
    TRP_EACH_ITEM (id, spared) {
        TrpActor *shelter = trp_mirror_shelter(client);
        trp_attach_in_place((TrpActor *)trp_entity_object(net, *id),
                            trp_is_ending(shelter) ? limbo_of(client) : shelter);
        if (net->entities.items[*id].is_shown) {
            trp_ids_add(&net->memory, &client->homeless, *id);
            trp_watch_take(net, *id);
        }
    }
    trp_net_free_list(&net->memory, &spared);
}

static bool is_unsent(const TrpNet *net, const TrpObject *object) {
    const TrpNetClass *type = trp_net_class_of(net, object);
    return type && !type->is_scene && !trp_entity_id(net, object);
}

void trp_mirror_refuse(TrpClient *client, TrpObject *object) {
    if (is_unsent(&client->net, object)) {
        destroy(client, object, true);
    }
}

/* They are listed first, since destroying one moves the replicas below it. */
static void refuse_all(TrpClient *client) {
    TrpNet *net = &client->net;
    TRP_ARRAY(TrpObjectRef) unsent = {0};
    TRP_EACH (TrpScene, scene, net->world) {
        TRP_EACH_IN_TREE (object, scene) {
            if (is_unsent(net, object)) {
                (void)trp_net_push(&net->memory, &unsent, trp_ref(TrpObject, object));
            }
        }
    }
    TRP_EACH_ITEM (each, unsent) {
        trp_mirror_refuse(client, trp_get(net->world, *each));
    }
    trp_net_free_list(&net->memory, &unsent);
}

static void hide(TrpClient *client, uint32_t id) {
    client->net.entities.items[id].is_shown = false;
    trp_ids_add(&client->net.memory, &client->net.come_or_gone, id);
    trp_watch_stop(&client->net, id);
    trp_motion_stop(client, id);
    trp_ids_remove(&client->homeless, id);
    trp_ids_remove(&client->net.referrers, id);
}

static void remove_entity(TrpClient *client, uint32_t id, bool is_dead) {
    TrpObject *object = trp_entity_object(&client->net, id);
    hide(client, id);
    trp_entity_remove(&client->net, id);
    destroy(client, object, is_dead);
}

static bool is_used(const TrpNet *net, uint64_t id) {
    return id < net->entities.count && net->entities.items[id].type;
}

static bool has_entity_above(const TrpClient *client, uint32_t id, const TrpIdSet *among) {
    const TrpActor *above = trp_parent(trp_entity_object(&client->net, id));
    while (above && !trp_ids_have(among, trp_entity_id(&client->net, above))) {
        above = trp_parent(above);
    }
    return above != NULL;
}

/* Parents go first, as they did on the server. */
void trp_mirror_take_removals(TrpClient *client, TrpBitReader *message) {
    TrpNet *net = &client->net;
    TrpIdSet dead = {0};
    while (trp_bytes_left(message) && !message->failed) {
        uint64_t number = trp_take_number(message, UINT32_MAX);
        uint32_t id = (uint32_t)(number >> 1);
        if (!is_used(net, id)) {
            continue;
        }
        trp_motion_finish(client, id);
        hide(client, id);
        trp_ids_put(&net->memory, &dead, id, number & 1);
        if (number & 1 || !net->entities.items[id].is_part) {
            trp_ids_add(&net->memory, &client->doomed, id);
        } else {
            trp_set_enabled(trp_entity_object(net, id), false);
        }
    }
    TRP_EACH_ID (id, &client->doomed) {
        if (trp_entity_object(net, id) && !has_entity_above(client, id, &client->doomed)) {
            remove_entity(client, id, trp_ids_have(&dead, id));
        }
    }
    TRP_EACH_ID (id, &client->doomed) {
        if (is_used(net, id)) {
            remove_entity(client, id, trp_ids_have(&dead, id));
        }
    }
    trp_net_free_list(&net->memory, &client->doomed);
    trp_net_free_list(&net->memory, &dead);
}

static bool stays_loaded(const TrpScene *scene) {
    TRP_EACH_CHILD (TrpKeepLoaded, mark, scene) {
        return true;
    }
    return false;
}

void trp_mirror_begin(TrpClient *client) {
    TrpWorld *world = client->net.world;
    TRP_EACH (TrpScene, scene, world) {
        if (!stays_loaded(scene)) {
            trp_destroy(scene);
        }
    }
    refuse_all(client);
}

/* What a reload, a load or a rollback makes again is not announced as new. It must be gone before
 * an arrival wants its place. */
void trp_mirror_follow_restore(TrpClient *client) {
    if (trp_ids_next(&client->doubted, 0)) {
        refuse_all(client);
    }
    TRP_EACH_ID (id, &client->doubted) {
        trp_ids_remove(&client->doubted, id);
        if (client->net.entities.items[id].is_shown) {
            trp_apply_groups(client, id, UINT64_MAX);
        }
    }
}

/* ---- Making ---- */

typedef struct Arrival {
    uint32_t id;
    uint32_t first_stored, end_stored;
} Arrival;

/* Gives the id, whose entity is new unless the client has that very one; or 0 after a fault. */
static uint32_t take_identity(TrpClient *client, TrpBitReader *message, uint64_t id) {
    TrpNet *net = &client->net;
    uint32_t generation = (uint32_t)trp_take_number(message, UINT32_MAX);
    uint64_t index = trp_take_number(message, net->schema.classes.count - 1);
    if (!id || message->failed) {
        message->failed = true;
        return 0;
    }
    if (id > client->options.max_objects) {
        return trp_channel_fail(&client->channel, "the server has more than %u objects",
                                (unsigned)client->options.max_objects);
    }
    TrpNetClass *type = &net->schema.classes.items[index];
    if (is_used(net, id)) {
        const TrpEntity *known = &net->entities.items[id];
        message->failed |= known->generation != generation || known->type != type;
        return message->failed ? 0 : (uint32_t)id;
    }
    TrpEntity *entity = trp_entity_add(net, (uint32_t)id, type);
    if (entity) {
        entity->generation = generation;
    }
    return entity ? (uint32_t)id : 0;
}

static TrpObject *make_scene(TrpClient *client, const char *path) {
    TrpWorld *world = client->net.world;
    size_t count = 0;
    TRP_EACH (TrpScene, scene, world) {
        const char *own = trp_scene_path(scene);
        if (own && strcmp(own, path) == 0 && !trp_entity_id(&client->net, scene)) {
            destroy(client, trp_up(TrpObject, scene), true); /* one that it kept gives way */
        }
        count++;
    }
    if (count >= MOST_SCENES) {
        trp_channel_fail(&client->channel, "the server has more than %d scenes", MOST_SCENES);
        return NULL;
    }
    if (*path && !trp_scene_exists(trp_registry(world), path)) {
        trp_channel_fail(&client->channel, "the builds differ: the client lacks the scene '%.200s'",
                         path);
        return NULL;
    }
    return trp_up(TrpObject, trp_scene_open_deferred(world, *path ? path : NULL));
}

static TrpActor *place_for(TrpClient *client, uint32_t id) {
    bool is_waiting;
    TrpActor *parent = trp_find_parent(client, id, &is_waiting);
    bool is_actor = client->net.entities.items[id].type->is_actor;
    return parent || !is_actor ? parent : trp_mirror_shelter(client);
}

static TrpObject *give_number(TrpObject *made, uint64_t number) {
    if (made && number) {
        trp_rejoin_parts(made, number);
        trp_set_spawn_number(made, number, FIRST_OWN_NUMBER);
    }
    return made;
}

static TrpObject *take_scene(TrpClient *client, TrpBitReader *message, uint32_t id,
                             uint64_t number) {
    TrpNet *net = &client->net;
    uint64_t digest = trp_take_word(message);
    const char *path = trp_net_take_text(net, message);
    bool has_file = *path;
    TrpObject *made =
        message->failed || trp_entity_object(net, id) ? NULL : make_scene(client, path);
    if (made && has_file && trp_scene_digest((TrpScene *)made) != digest) {
        trp_net_report(net->world, TRP_WARNING, TRP_BAD_VALUE,
                       "the builds differ: the scene '%s', or a class in it, is not the same as "
                       "the server's",
                       trp_scene_path((TrpScene *)made));
    }
    trp_detours_take(client, message, give_number(made, number));
    return made;
}

/* Deferred. NULL if `parent` is, or if this build lacks the source. */
static TrpObject *make_source(TrpClient *client, TrpBitReader *message, TrpActor *parent) {
    TrpNet *net = &client->net;
    TrpSpawnSource source = {.cls = trp_net_find_class(net, trp_take_word(message))};
    const char *path = trp_net_take_text(net, message);
    if (*path && trp_scene_exists(trp_registry(net->world), path)) {
        source.scene = trp_scene_named(net->world, path).path;
    }
    const char *subtree = trp_net_take_text(net, message);
    bool is_actor = trp_class_is_a(source.cls, trp_class(TrpActor, net->world).cls);
    return parent && !message->failed && (source.scene || is_actor)
               ? trp_spawn_from(source, subtree, parent)
               : NULL;
}

/* Makes what the entity was spawned with, and if it is only a part of that, keeps only it. NULL if
 * it is here already, or if the source lacks it. */
static TrpObject *take_source(TrpClient *client, TrpBitReader *message, uint32_t id,
                              uint64_t number) {
    TrpNet *net = &client->net;
    const TrpNetClass *type = net->entities.items[id].type;
    TrpActor *parent = number && !trp_entity_object(net, id) ? place_for(client, id) : NULL;
    TrpObject *whole = make_source(client, message, parent);
    const char *address = trp_net_take_text(net, message);
    TrpObject *part = whole && *address != '@' ? trp_find(whole, address) : NULL;
    if (!part || trp_net_class_of(net, part) != type || (part != whole && !type->is_actor)) {
        trp_destroy(whole);
        return NULL;
    }
    if (part == whole) {
        return give_number(whole, number);
    }
    if (!trp_keep_only_part(whole, (TrpActor *)part, parent, number) && trp_is_deferred(part)) {
        trp_set_spawn_number(part, number, FIRST_OWN_NUMBER);
    }
    return trp_is_deferred(part) ? part : NULL;
}

/* NULL if the entity's object is here already. */
static TrpObject *take_origin(TrpClient *client, TrpBitReader *message, uint32_t id) {
    const TrpNetClass *type = client->net.entities.items[id].type;
    uint64_t origin = trp_take_number(message, ((uint64_t)2 << TRP_SPAWN_NUMBER_BITS) - 1);
    uint64_t number = origin >> 1;
    if (type->is_scene) {
        return take_scene(client, message, id, number);
    }
    TrpObject *part = origin & 1 ? take_source(client, message, id, number) : NULL;
    if (part || message->failed || trp_entity_object(&client->net, id)) {
        return part;
    }
    TrpActor *parent = place_for(client, id);
    return give_number(parent ? trp_spawn_deferred(parent, (TrpObjectClass){type->cls}, parent)
                              : NULL,
                       origin & 1 ? 0 : number);
}

/* A part that has yet to arrive is disabled. `whole` is NULL if it was here already. */
static void take_parts(TrpClient *client, TrpBitReader *message, TrpObject *whole) {
    TrpNet *net = &client->net;
    for (uint64_t number;
         trp_client_goes_on(client) && (number = trp_take_number(message, UINT32_MAX)) != 0;) {
        uint32_t id = take_identity(client, message, number);
        const char *address = trp_net_take_text(net, message);
        if (!id || net->entities.items[id].is_shown) {
            continue;
        }
        TrpObject *part = *address != '@' ? trp_find(whole, address) : NULL;
        if (part && !trp_entity_id(net, part) &&
            trp_net_class_of(net, part) == net->entities.items[id].type) {
            TrpObject *former = trp_entity_object(net, id);
            trp_entity_bind(net, id, part);
            net->entities.items[id].is_part = true;
            trp_set_enabled(part, false);
            destroy(client, former, false);
        }
    }
}

static void take_arrival(TrpClient *client, TrpBitReader *message, uint32_t id, uint64_t stamp) {
    TrpNet *net = &client->net;
    TrpEntity *entity = &net->entities.items[id];
    const TrpNetClass *type = entity->type;
    message->failed |= entity->is_shown;
    if (message->failed) {
        return;
    }
    trp_state_reset(net, type, &entity->state, UINT64_MAX);
    trp_take_shape(client, message, type);
    trp_take_slots(client, message, id);
    TrpObject *made = take_origin(client, message, id);
    if (made) {
        entity->is_part = false;
        trp_entity_bind(net, id, made);
    }
    entity->is_shown = true;
    trp_ids_add(&net->memory, &net->come_or_gone, id);
    entity->arrived = entity->newest = stamp;
    entity->time_scale = 1;
    trp_ids_add(&net->memory, &client->rescaled, id);
    TrpObject *object = trp_entity_object(net, id);
    const char *name = trp_net_take_text(net, message);
    if (object && strcmp(name, trp_name(object)) != 0) {
        trp_set_name(object, name);
    }
    take_parts(client, message, made);
    if (trp_world_object_count(net->world) > client->options.max_objects) {
        trp_channel_fail(&client->channel, "the server has more than %u objects",
                         (unsigned)client->options.max_objects);
    }
}

/* All are made, then all get their values, then they start, and then their on_change runs. */
void trp_mirror_take_arrivals(TrpClient *client, TrpBitReader *message) {
    TrpNet *net = &client->net;
    TRP_ARRAY(Arrival) arrivals = {0};
    trp_mirror_follow_restore(client);
    uint64_t stamp = trp_take_number(message, TRP_LATEST_STAMP);
    while (trp_bytes_left(message) && !message->failed && trp_client_goes_on(client)) {
        uint32_t id = take_identity(client, message, trp_take_number(message, UINT32_MAX));
        if (id && trp_net_push(&net->memory, &arrivals, (Arrival){.id = id})) {
            take_arrival(client, message, id, stamp);
        }
    }
    bool is_sound = !message->failed && trp_client_goes_on(client);
    TRP_EACH_ITEM (arrival, arrivals) {
        if (is_sound) {
            arrival->first_stored = client->stored.count;
            trp_store_groups(client, arrival->id, UINT64_MAX);
            arrival->end_stored = client->stored.count;
            trp_watch_take(net, arrival->id);
        }
    }
    is_sound = is_sound && trp_client_goes_on(client);
    TRP_EACH_ITEM (arrival, arrivals) {
        TrpObject *object = trp_entity_object(net, arrival->id);
        if (trp_is_deferred(object) && is_sound) {
            trp_finish_spawn(object);
        } else if (trp_is_deferred(object)) {
            remove_entity(client, arrival->id, false);
        }
    }
    TRP_EACH_ITEM (arrival, arrivals) {
        trp_tell_stored(client, arrival->id, arrival->first_stored, arrival->end_stored);
    }
    client->stored.count = 0;
    trp_net_free_list(&net->memory, &arrivals);
}
