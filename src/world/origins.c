/* What a scene or a prefab made, for a copy of another world. */
#include "reflect/value.h"
#include "world/members.h"
#include "world/time_scale.h"

#include <string.h>
#include <troupe/extension.h>
#include <troupe/origins.h>

size_t trp_part_count(const TrpObject *whole) {
    const TrpWorld *world = trp_live_world(whole);
    return world ? trp_node_of(world, whole)->end - whole->node_ - 1 : 0;
}

TrpObject *trp_part_at(const TrpObject *whole, size_t index) {
    return index < trp_part_count(whole) ? trp_made_with(whole, whole->node_ + 1 + (uint32_t)index)
                                         : NULL;
}

bool trp_address_of_part(const TrpObject *part, const TrpObject *whole, TrpBuffer *address) {
    const TrpWorld *world = trp_live_world(part);
    if (!trp_check_given(trp_context_log(part), address) || !world ||
        (whole && (trp_live_world(whole) != world || whole->instance_ != part->instance_))) {
        return false;
    }
    TrpOrigin origin = trp_origin_of(part);
    uint32_t from = whole ? whole->node_ : origin.root;
    if (part->node_ < from || part->node_ >= origin.baked->nodes.items[from].end) {
        /* A file may have moved one of its class's parts out of it. */
        return trp_baked_address(origin.baked, from, part->node_, address);
    }
    trp_baked_address_below(origin.baked, from, part->node_, address);
    return true;
}

TrpSpawnSource trp_spawn_source(const TrpObject *object, TrpBuffer *address) {
    if (!trp_live_world(object)) {
        return (TrpSpawnSource){0};
    }
    TrpOrigin origin = trp_origin_of(object);
    const TrpBaked *baked = origin.baked;
    if (!origin.is_scene && !baked->path && !baked->cls) { /* its scene has no file */
        return (TrpSpawnSource){.cls = baked->nodes.items[origin.root].cls};
    }
    if (origin.root && address) {
        trp_baked_address(baked, 0, origin.root, address);
    }
    return (TrpSpawnSource){baked->cls ? NULL : baked->path, baked->cls, origin.root != 0};
}

/* ---- Putting one spawn together from two ---- */

/* The other spawn with that number, if its nodes are the same; or NULL. */
static TrpInstance *find_earlier(TrpWorld *world, const TrpObject *whole, uint64_t number) {
    TrpInstance *earlier = trp_instance_find(world, number), *own = trp_instance_of(world, whole);
    bool fits = earlier && earlier != own && earlier->root == own->root &&
                earlier->count == own->count && earlier->baked->path == own->baked->path;
    for (uint32_t node = own->root; fits && node < own->root + own->count; node++) {
        fits = earlier->baked->nodes.items[node].cls == own->baked->nodes.items[node].cls;
    }
    return fits ? earlier : NULL;
}

/* The members must have no doubles in `to`. */
static void merge(TrpWorld *world, TrpInstance *from, const TrpInstance *to) {
    for (uint32_t node = from->root; node < from->root + from->count; node++) {
        TrpObject *member = trp_member_at(world, from, node);
        if (member) {
            trp_member_move(world, member, (uint32_t)(to - world->instances.items), node);
        }
    }
    trp_instance_release(world, (uint32_t)(from - world->instances.items));
}

typedef struct Rejoining {
    TrpWorld *world;
    TrpInstance *earlier;
    uint32_t instance; /* of the doubles */
} Rejoining;

static void lead_to_earlier(void *user, TrpHandle *ref, const TrpType *type) {
    const Rejoining *rejoining = user;
    const TrpObject *twin = trp_resolve_(rejoining->world, *ref);
    const TrpObject *original =
        twin && twin->instance_ == rejoining->instance
            ? trp_member_at(rejoining->world, rejoining->earlier, twin->node_)
            : NULL;
    (void)type;
    *ref = original ? original->handle_ : *ref;
}

/* trp_attach would start it. */
static void move_deferred(TrpWorld *world, TrpActor *actor, TrpActor *parent) {
    trp_move_quietly(world, &actor->super, parent);
    for (TrpActor *each = actor; each; each = trp_next_actor(world, actor, each)) {
        each->depth_ = (uint16_t)(trp_parent(each)->depth_ + 1);
    }
    trp_refresh_active(world, &actor->super);
    if (world->scaled_actors && !trp_time_scales_start(world, &actor->super)) {
        (void)trp_out_of_memory(trp_world_log(world));
    }
}

/* A replicated part may have stayed behind when its whole left, so it must outlive that double. */
static void spare_replicated(TrpWorld *world, TrpObject *root, TrpInstance *earlier) {
    for (size_t i = 0, count = trp_part_count(root); i < count; i++) {
        TrpActor *part = trp_cast(TrpActor, trp_part_at(root, i)), *above = trp_parent(part);
        while (above && &above->super != root &&
               !trp_member_at(world, earlier, above->super.node_)) {
            above = trp_parent(above);
        }
        if (above && &above->super != root && trp_class_is_replicated(part->super.kind_->cls)) {
            move_deferred(world, part, (TrpActor *)root);
        }
    }
}

/* Doubles have not started, so destroying them runs no hook and the records stay where they are. */
static void give_way(TrpWorld *world, TrpObject *root, TrpInstance *earlier) {
    TrpInstance *own = trp_instance_of(world, root);
    Rejoining rejoining = {world, earlier, root->instance_};
    spare_replicated(world, root, earlier);
    TRP_EACH_IN_TREE (object, root) {
        trp_value_visit_refs(&object->kind_->cls->layout, object, lead_to_earlier, &rejoining);
    }
    for (uint32_t node = own->root; node < own->root + own->count; node++) {
        TrpObject *twin = trp_member_at(world, own, node);
        if (twin && trp_member_at(world, earlier, node)) {
            trp_discard(world, twin);
        }
    }
}

void trp_rejoin_parts(TrpObject *whole, uint64_t number) {
    TrpWorld *world = trp_is_deferred(whole) ? trp_live_world(whole) : NULL;
    TrpInstance *earlier = world ? find_earlier(world, whole, number) : NULL;
    if (earlier && !trp_member_at(world, earlier, whole->node_)) {
        give_way(world, whole, earlier);
        merge(world, earlier, trp_instance_of(world, whole));
    }
}

bool trp_keep_only_part(TrpObject *whole, TrpActor *part, TrpActor *parent, uint64_t number) {
    TrpWorld *world = trp_is_deferred(whole) ? trp_live_world(whole) : NULL;
    if (!world || !trp_is_deferred(part) || &part->super == whole ||
        !trp_check_parent(world, parent, part->super.kind_->cls,
                          trp_origin_of(whole).baked->depth)) {
        trp_destroy(world ? whole : NULL);
        return false;
    }
    TrpInstance *earlier = find_earlier(world, whole, number);
    bool joins = earlier && !trp_member_at(world, earlier, part->super.node_);
    move_deferred(world, part, parent);
    if (joins) {
        give_way(world, &part->super, earlier);
    }
    trp_destroy(whole);
    if (joins) {
        merge(world, trp_instance_of(world, &part->super),
              find_earlier(world, &part->super, number));
    }
    return joins;
}

/* ---- References that have left their spawn ---- */

typedef struct Detours {
    const TrpObject *whole;
    size_t holder;
    TrpDetourVisitor *visit;
    void *user;
} Detours;

/* This recurses only as deep as types nest. */
static void find_detours(const Detours *search, const TrpType *type, const void *placed,
                         const void *present) {
    const TrpObject *whole = search->whole;
    if (trp_type_is(type, TRP_REFERS)) {
        size_t replaced = trp_ref_node(*(const TrpHandle *)placed) - whole->node_ - 1;
        const TrpObject *target =
            trp_resolve_(whole->kind_->world, *(const TrpHandle *)present & ~TRP_UNFIT_);
        if (target && target->instance_ != whole->instance_ && replaced < trp_part_count(whole) &&
            !trp_part_at(whole, replaced)) {
            search->visit(search->user, search->holder, replaced, target);
        }
    } else if (type->plan_->has_refs) {
        TRP_EACH_PART (part, type, placed) {
            TrpValuePart now = trp_value_part(type, present, part.index);
            if (now.type) {
                find_detours(search, part.type, part.value, now.value);
            }
        }
    }
}

void trp_visit_detours(const TrpObject *whole, TrpDetourVisitor *visit, void *user) {
    for (size_t i = 0, count = visit ? trp_part_count(whole) : 0; i < count; i++) {
        const TrpObject *part = trp_part_at(whole, i);
        if (part) {
            const TrpBakedNode *node = trp_node_of(part->kind_->world, part);
            find_detours(&(Detours){whole, i, visit, user}, &node->cls->layout, node->image, part);
        }
    }
}

typedef struct Redirection {
    TrpHandle from;
    const TrpObject *to;
} Redirection;

static void redirect(void *user, TrpHandle *ref, const TrpType *type) {
    const Redirection *redirection = user;
    const TrpObject *to = redirection->to;
    if ((*ref & ~TRP_UNFIT_) != redirection->from) {
        return;
    }
    if (type->kind == TRP_TYPE_REF) {
        *ref = trp_ref_fit(type, to->handle_, to->kind_);
    } else if (trp_kind_is_a(to->kind_, ((const TrpBinding *)(void *)ref)->function->owner)) {
        *ref = to->handle_;
    }
}

void trp_redirect(TrpObject *holder, TrpObjectRef from, const TrpObject *to) {
    if (trp_live_world(holder) && trp_live_world(holder) == trp_live_world(to)) {
        trp_value_visit_refs(&holder->kind_->cls->layout, holder, redirect,
                             &(Redirection){from.handle, to});
    }
}

/* ---- Digests ---- */

static uint64_t digest_text(uint64_t digest, const char *text) {
    return trp_hash(text ? text : "", text ? strlen(text) : 0, digest);
}

/* This recurses only as deep as types nest. Builds may number tags and classes apart, so those go
 * by their names. */
static uint64_t digest_value(uint64_t digest, const TrpBaked *baked, const TrpType *type,
                             const void *value, TrpBuffer *text) {
    switch (type->kind) {
    case TRP_TYPE_EVENT:
        return digest;
    case TRP_TYPE_REF:
        return trp_hash(&(uint32_t){trp_ref_node(*(const TrpHandle *)value)}, 4, digest);
    case TRP_TYPE_STRING:
    case TRP_TYPE_TAG:
    case TRP_TYPE_CLASS:
    case TRP_TYPE_OPAQUE:
        trp_buffer_truncate(text, 0);
        trp_value_write(baked->registry, type, value, text);
        return digest_text(digest, trp_buffer_text(text));
    default:
        break;
    }
    if (type->kind != TRP_TYPE_STRUCT && !trp_type_has_items(type)) {
        return trp_hash(value, type->size, digest);
    }
    uint64_t sum = 0, index = 0;
    TRP_EACH_PART (part, type, value) {
        if (!part.member || !part.member->transient) {
            index += type->kind != TRP_TYPE_TAGS && type->kind != TRP_TYPE_MAP;
            sum += digest_value(index, baked, part.type, part.value, text);
        }
    }
    return trp_hash(&sum, sizeof sum, digest);
}

uint64_t trp_scene_digest(const TrpScene *scene) {
    const TrpWorld *world = trp_live_world(scene);
    if (!world) {
        return 0;
    }
    const TrpBaked *baked = trp_origin_of(trp_up(TrpObject, scene)).baked;
    TrpBuffer text = {.allocator = *trp_work_allocator(world)};
    uint64_t digest = 0;
    for (uint32_t i = 1; i < baked->count; i++) {
        const TrpBakedNode *node = &baked->nodes.items[i];
        digest = digest_text(digest_text(digest, node->id), trp_class_name(node->cls));
        digest = trp_hash(&node->parent, sizeof node->parent, digest);
        digest = digest_value(digest, baked, &node->cls->layout, node->image, &text);
    }
    trp_buffer_free(&text);
    return digest;
}
