/* What a server tells a client reliably: which entities arrive, and which go. */
#include "host.h"

#include <stdlib.h>
#include <troupe/scenes.h>

/* A message of arrivals ends once it is this long. The rest follow in others. */
enum { LONG_MESSAGE = 1 << 20 };

static int compare_ranks(const void *left, const void *right) {
    const TrpRanked *a = left, *b = right;
    return a->priority != b->priority ? (a->priority < b->priority ? 1 : -1)
                                      : (a->id < b->id ? -1 : 1);
}

/* ---- Removals ---- */

void trp_post_removals(TrpHost *host, TrpPlayer *player) {
    TrpBitWriter *message = trp_message_begin(&host->net, TRP_MESSAGE_REMOVALS);
    size_t empty = message->bits;
    uint32_t words =
        player->known.count > player->parts.count ? player->known.count : player->parts.count;
    for (uint32_t word = 0; word < words; word++) {
        uint64_t known = trp_ids_word(&player->known, word), dead = trp_ids_word(&host->dead, word);
        TRP_EACH_BIT (bit, (known & ~trp_ids_word(&player->wanted, word)) |
                               (dead & trp_ids_word(&player->parts, word))) {
            uint32_t id = word * 64 + (uint32_t)bit;
            trp_put_number(message, (uint64_t)id << 1 | (dead >> bit & 1));
            trp_ids_remove(&player->known, id);
            trp_due_forget(player, id);
            trp_ids_remove(&player->early, id);
        }
    }
    if (message->bits != empty) {
        trp_message_post(&host->net, &player->channel);
    }
}

/* ---- Arrivals ---- */

void trp_note_posted(TrpHost *host, TrpPlayer *player, uint32_t id) {
    trp_due_forget(player, id);
    player->views.items[id].sent = host->tick;
    trp_ids_add(&host->net.memory, &player->early, id);
    if (trp_net_lengthen(&host->net.memory, &player->message_ends, id + 1u)) {
        player->message_ends.items[id] = trp_channel_posted(&player->channel);
    }
}

static bool is_awaited(const TrpPlayer *player, uint32_t id) {
    return trp_ids_have(&player->wanted, id) && !trp_ids_have(&player->known, id) &&
           !trp_ids_have(&player->fleeting, id);
}

static void put_identity(const TrpNet *net, TrpBitWriter *message, uint32_t id) {
    trp_entity_put(net, message, id);
    trp_put_number(message, net->entities.items[id].type->index);
}

/* The entities that the client makes by making this one, wherever they are by now. It destroys the
 * others that it makes. */
static void put_parts(TrpHost *host, TrpPlayer *player, TrpObject *whole) {
    TrpNet *net = &host->net;
    TrpBuffer address = {.allocator = net->memory.allocator};
    for (size_t i = 0, count = trp_part_count(whole); i < count; i++) {
        const TrpObject *object = trp_part_at(whole, i);
        uint32_t id = trp_entity_id(net, object);
        const TrpEntity *entity = &net->entities.items[id];
        if (id && !(entity->type->is_controller && !trp_ids_have(&player->wanted, id)) &&
            trp_net_is_part_of(object, whole, &address)) {
            put_identity(net, &net->message, id);
            trp_put_sized_text(&net->message, trp_buffer_text(&address));
            trp_ids_add(&net->memory, &player->parts, id);
            /* Any other whole may be there already, without this part. */
            if (trp_is_spawn_root(whole)) {
                trp_ids_add(&net->memory, &host->listed, id);
            }
        }
    }
    net->memory.ran_out |= address.failed;
    trp_buffer_free(&address);
}

/* A part may have outlived its scene or prefab, and a clone has what a file gave its original. The
 * client makes either from the same source, so that it has the same values, parts and address. */
static void put_source(TrpNet *net, const TrpObject *object) {
    TrpBuffer address = {.allocator = net->memory.allocator};
    TrpSpawnSource source = trp_spawn_source(object, &address);
    trp_put_word(&net->message, trp_net_name_key(source.cls ? trp_class_name(source.cls) : ""));
    trp_put_sized_text(&net->message, source.scene);
    trp_put_sized_text(&net->message, trp_buffer_text(&address));
    trp_buffer_truncate(&address, 0);
    trp_address_of_part(object, NULL, &address);
    trp_put_sized_text(&net->message, trp_buffer_text(&address));
    net->memory.ran_out |= address.failed;
    trp_buffer_free(&address);
}

static void put_origin(TrpHost *host, uint32_t id, const TrpObject *object) {
    TrpBitWriter *message = &host->net.message;
    bool needs_source = trp_is_spawn_root(object)
                            ? trp_spawn_source(object, NULL).is_subtree
                            : trp_is_a(TrpActor, object) && !trp_ids_have(&host->listed, id);
    uint64_t number = needs_source || trp_is_spawn_root(object) ? trp_spawn_number(object) : 0;
    trp_put_number(message, number << 1 | needs_source);
    if (trp_is_a(TrpScene, object)) {
        trp_put_word(message, trp_scene_digest((const TrpScene *)object));
        trp_put_sized_text(message, trp_scene_path((const TrpScene *)object));
        trp_detours_put(&host->net, object);
    } else if (needs_source) {
        put_source(&host->net, object);
    }
}

static void put_arrival(TrpHost *host, TrpPlayer *player, uint32_t id, TrpObject *object) {
    TrpNet *net = &host->net;
    TrpBitWriter *message = &net->message;
    if (!trp_net_lengthen(&net->memory, &player->views, id + 1u) ||
        !trp_net_lengthen(&net->memory, &player->arrived_at, id + 1u) ||
        !trp_net_push(&net->memory, &host->arriving, id)) {
        return;
    }
    trp_ids_add(&net->memory, &player->known, id);
    player->arrived_at.items[id] = host->tick;
    put_identity(net, message, id);
    trp_record_put_first(&host->records, message, id,
                         net->entities.items[id].role >> 1 == player->number);
    put_origin(host, id, object);
    trp_put_sized_text(message, trp_name(object));
    if (!trp_ids_have(&host->listed, id)) {
        put_parts(host, player, object);
    }
    trp_put_number(message, 0);
}

/* An actor arrives with all below it, or if it `is_alone` with its components. A scene brings only
 * what it places, and the rest follow by priority. It leaves their ids in `arriving`. */
static void put_tree(TrpHost *host, TrpPlayer *player, uint32_t root_id, bool is_alone) {
    TrpNet *net = &host->net;
    TrpObject *root = trp_entity_object(net, root_id);
    trp_put_number(trp_message_begin(net, TRP_MESSAGE_ARRIVALS), host->stamp);
    host->arriving.count = 0;
    TRP_EACH_IN_TREE (object, root) {
        uint32_t id = trp_entity_id(net, object), above = id ? trp_entity_above(net, object) : 0;
        bool follows =
            trp_ids_have(&player->known, above) &&
            (!is_alone || trp_up(TrpObject, trp_net_actor_of(object)) == root) &&
            (above != root_id || !trp_is_a(TrpScene, root) || trp_ids_have(&host->listed, id));
        if (id && is_awaited(player, id) &&
            (object == root || (follows && trp_written_size(&net->message) < LONG_MESSAGE))) {
            put_arrival(host, player, id, object);
        }
    }
    if (trp_is_a(TrpScene, root)) {
        trp_ids_clear(&host->listed);
    } else {
        TRP_EACH_ITEM (arrival, host->arriving) {
            const TrpObject *whole = trp_entity_object(net, *arrival);
            for (size_t i = 0, count = trp_part_count(whole); i < count; i++) {
                trp_ids_remove(&host->listed, trp_entity_id(net, trp_part_at(whole, i)));
            }
        }
    }
}

void trp_bring(TrpHost *host, TrpPlayer *player, uint32_t id) {
    TrpNet *net = &host->net;
    while (is_awaited(player, id) && trp_entity_object(net, id) && !net->memory.ran_out) {
        uint32_t top = id;
        for (uint32_t above = id;
             (above = trp_entity_above(net, trp_entity_object(net, above))) != 0;) {
            top = is_awaited(player, above) ? above : top;
        }
        put_tree(host, player, top, false);
        trp_message_post(net, &player->channel);
        TRP_EACH_ITEM (arrival, host->arriving) {
            trp_note_posted(host, player, *arrival);
            trp_traits_post_first(host, player, *arrival);
        }
    }
}

/* Writes the arrival of an entity that is ending, and of those above that end with it, to be posted
 * once their scene has been. Its children stay out, since its end_play may yet save them. */
void trp_postpone_arrival(TrpHost *host, TrpPlayer *player, uint32_t id) {
    TrpNet *net = &host->net;
    while (is_awaited(player, id) && !net->memory.ran_out) {
        uint32_t top = id, above;
        while ((above = trp_entity_above(net, trp_entity_object(net, top))) != 0 &&
               is_awaited(player, above) && trp_is_ending(trp_entity_object(net, above))) {
            top = above;
        }
        put_tree(host, player, top, true);
        TrpPostponed postponed = {above, player->postponed_bytes.count,
                                  (uint32_t)trp_written_size(&net->message)};
        (void)(trp_net_append(&net->memory, &player->postponed_bytes, net->message.room.items,
                              postponed.size) &&
               trp_net_push(&net->memory, &player->postponed, postponed));
        TRP_EACH_ITEM (arrival, host->arriving) {
            trp_note_posted(host, player, *arrival);
            trp_ids_remove(&player->known, *arrival);
            trp_ids_add(&net->memory, &player->fleeting, *arrival);
        }
    }
}

void trp_post_postponed(TrpHost *host, TrpPlayer *player) {
    TRP_EACH_ITEM (postponed, player->postponed) {
        trp_bring(host, player, postponed->above);
        trp_channel_post(&player->channel, player->postponed_bytes.items + postponed->at,
                         postponed->size);
    }
    TRP_EACH_ID (id, &player->fleeting) {
        trp_ids_add(&host->net.memory, &player->known, id);
        player->arrived_at.items[id] = host->tick;
    }
    player->postponed.count = player->postponed_bytes.count = 0;
    trp_ids_clear(&player->fleeting);
}

/* Scenes and the player's own come whatever the budget. */
void trp_post_arrivals(TrpHost *host, TrpPlayer *player) {
    TrpNet *net = &host->net;
    for (TrpScene *scene = NULL; (scene = trp_scene_next(net->world, scene)) != NULL;) {
        trp_bring(host, player, trp_entity_id(net, scene));
    }
    TRP_EACH_ITEM (id, player->pinned) {
        trp_bring(host, player, *id);
    }
    host->ranked.count = 0;
    for (uint32_t word = 0; trp_has_room(player, 1) && word < player->wanted.count; word++) {
        TRP_EACH_BIT (bit, player->wanted.items[word] & ~trp_ids_word(&player->known, word)) {
            uint32_t id = word * 64 + (uint32_t)bit;
            (void)trp_net_push(&net->memory, &host->ranked,
                               (TrpRanked){trp_priority_of(player, id), id});
        }
    }
    if (host->ranked.count && player->priorities.count) {
        qsort(host->ranked.items, host->ranked.count, sizeof(TrpRanked), compare_ranks);
    }
    for (uint32_t i = 0; i < host->ranked.count && trp_has_room(player, 1); i++) {
        trp_bring(host, player, host->ranked.items[i].id);
    }
    player->has_news = !trp_has_room(player, 1);
}
