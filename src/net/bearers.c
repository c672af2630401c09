/* A *bearer* is an actor that an entity depends on, though it is not that one's parent entity: it
 * lies between an `indirect` one and the entity above, or anywhere above a `loose` one. The world's
 * log tells when one has changed. */
#include "host.h"

void trp_bearers_note(TrpHost *host, uint32_t id, const TrpObject *object) {
    TrpNet *net = &host->net;
    bool is_loose = trp_ids_have(&host->loose, id);
    for (const TrpActor *actor = trp_parent(object);
         actor && (is_loose || !trp_entity_id(net, actor)); actor = trp_parent(actor)) {
        uint32_t place = trp_handle_place(actor->super.handle_);
        if (trp_watch_cover(net, place) &&
            trp_net_lengthen(&net->memory, &host->bearers, place + 1u)) {
            host->bearers.items[place] = actor->super.handle_;
        }
        /* Nothing tells when such a pawn, and all below it, gets another owner. */
        if (trp_is_a(TrpPawn, actor) && !trp_entity_id(net, actor)) {
            trp_ids_add(&net->memory, &host->polled, id);
        }
    }
}

/* False if it bears nothing any more. */
static bool follow(TrpHost *host, TrpObject *bearer, bool has_new_parent) {
    bool bears = false;
    TRP_EACH_IN_TREE (object, bearer) {
        uint32_t id = object != bearer ? trp_entity_id(&host->net, object) : 0;
        bool is_loose = trp_ids_have(&host->loose, id);
        if (is_loose || trp_ids_have(&host->indirect, id)) {
            bears = true;
            if (has_new_parent || is_loose) {
                trp_ids_add(&host->net.memory, has_new_parent ? &host->doubted : &host->carried,
                            id);
            }
        }
    }
    return bears;
}

void trp_bearers_follow(TrpHost *host) {
    enum {
        MOVES = TRP_LOGGED_PARENT | TRP_LOGGED_ENABLED | TRP_LOGGED_POSITION | TRP_LOGGED_ROTATION |
                TRP_LOGGED_SCALE
    };
    const TrpChangeLog *log = host->net.log;
    for (uint32_t i = 0; host->bearers.count && i < log->count; i++) {
        uint32_t place = log->places[i];
        TrpHandle *bearer = place < host->bearers.count ? &host->bearers.items[place] : NULL;
        if (bearer && *bearer && log->changes[place] & MOVES &&
            !follow(host, trp_resolve_(host->net.world, *bearer),
                    log->changes[place] & TRP_LOGGED_PARENT)) {
            *bearer = 0;
        }
    }
}

void trp_bearers_rescale(TrpHost *host, TrpObject *actor) {
    uint32_t place = trp_handle_place(actor->handle_);
    bool bears = place < host->bearers.count && host->bearers.items[place] == actor->handle_;
    TRP_EACH_IN_TREE (object, bears ? actor : NULL) {
        uint32_t id = trp_entity_id(&host->net, object);
        if (trp_ids_have(&host->loose, id)) {
            trp_traits_note(host, id, false);
        }
    }
}

void trp_stand_in_world(const TrpActor *actor, TrpActor *stand_in) {
    static const TrpVec3 unturned[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    stand_in->super.enabled_ = true;
    for (const TrpActor *each = actor; trp_parent(each); each = trp_parent(each)) {
        stand_in->super.enabled_ &= trp_enabled(each);
    }
    TrpMatrix above = trp_world_transform(trp_parent(actor));
    if (memcmp((const char *)&above, (const char *)unturned, sizeof unturned) == 0) {
        stand_in->position_ = trp_vec3_add(actor->position_, above.origin);
        stand_in->rotation_ = actor->rotation_;
        stand_in->scale_ = actor->scale_;
    } else {
        TrpMatrix matrix = trp_world_transform(actor);
        trp_matrix_decompose(&matrix, &stand_in->position_, &stand_in->rotation_,
                             &stand_in->scale_);
    }
}
