/* Making a prefab of a live tree. */
#include "reflect/struct_hooks.h"
#include "world/pool.h"

#include <stdio.h>

typedef struct Capture {
    TrpWorld *world;
    const TrpObject *root;
    TrpDraft draft;
    TrpMap node_of; /* by place, for the objects that a class brought as its parts too */
    TrpBuffer scratch;
} Capture;

/* The nodes from `first` on came from `head`'s class. Each stays removed unless the walk meets the
 * object that it stands for. */
static bool match_parts(Capture *capture, const TrpObject *head, uint32_t first) {
    const TrpAllocator *allocator = &capture->world->heap.source;
    bool done = true;
    for (uint32_t node = first; done && node < capture->draft.baked->nodes.count; node++) {
        const TrpObject *part = trp_live_part(head, node - first, &capture->scratch);
        trp_draft_remove(&capture->draft, node);
        if (part && !trp_map_find(&capture->node_of, trp_place_of(part))) {
            done = trp_map_set_number(allocator, &capture->node_of, trp_place_of(part), node);
        }
    }
    return (done && !capture->scratch.failed) || trp_out_of_memory(trp_world_log(capture->world));
}

static uint32_t node_at(const Capture *capture, uint32_t place) {
    const TrpMapEntry *entry = trp_map_find(&capture->node_of, place);
    return entry ? (uint32_t)entry->number : TRP_NO_NODE;
}

/* A request adds its component to each copy afresh, so the prefab does without it. */
static bool is_left_out(const Capture *capture, const TrpObject *object) {
    return (trp_instance_of(capture->world, object)->requested &&
            node_at(capture, object->parent_) != TRP_NO_NODE) ||
           trp_is_transient_addition(object, capture->root);
}

static bool add_object(Capture *capture, const TrpObject *object) {
    TrpBaked *baked = capture->draft.baked;
    const char *id = trp_node_of(capture->world, object)->id;
    char made_up[16];
    for (uint32_t n = baked->nodes.count; !id || trp_baked_find(baked, 0, id) != TRP_NO_NODE; n++) {
        snprintf(made_up, sizeof made_up, "n%lu", (unsigned long)n);
        id = made_up;
    }
    uint32_t node = trp_draft_add(&capture->draft, object->kind_->cls,
                                  node_at(capture, object->parent_), id, TRP_NOWHERE);
    return node != TRP_NO_NODE && match_parts(capture, object, node);
}

static bool place_object(Capture *capture, const TrpObject *object) {
    uint32_t place = trp_place_of(object);
    bool done = node_at(capture, place) == TRP_NO_NODE
                    ? add_object(capture, object)
                    : trp_draft_move(&capture->draft, node_at(capture, place),
                                     node_at(capture, object->parent_), TRP_NOWHERE);
    if (done) {
        capture->draft.baked->nodes.items[node_at(capture, place)].removed = false;
    }
    return done;
}

static void point_at_node(void *user, TrpHandle *ref, const TrpType *type) {
    const Capture *capture = user;
    const TrpObject *target = trp_resolve_(capture->world, *ref & ~TRP_UNFIT_);
    uint32_t node = target ? node_at(capture, trp_place_of(target)) : TRP_NO_NODE;
    (void)type;
    if (node != TRP_NO_NODE && !capture->draft.baked->nodes.items[node].removed) {
        *ref = trp_node_ref(node) | (*ref & TRP_UNFIT_);
    } else if (!target || is_left_out(capture, target)) {
        *ref = 0;
    }
}

static bool copy_values(Capture *capture, const TrpObject *object) {
    TrpBakedNode *node = &capture->draft.baked->nodes.items[node_at(capture, trp_place_of(object))];
    const TrpClass *cls = object->kind_->cls;
    const char *name = trp_name(object);
    if (!(node->name = trp_intern(capture->world->registry, name))) {
        return false;
    }
    trp_copy_body(node->image, object, cls->layout.size, cls->is_actor);
    trp_reset_gaps(node->image, trp_pool_of(object));
    if (cls->is_actor) {
        ((TrpActor *)node->image)->tags_ = trp_added_tags((const TrpActor *)object);
    }
    if (!trp_value_own(trp_draft_store(&capture->draft), &cls->layout, node->image,
                       TRP_COPY_CLONE)) {
        return trp_out_of_memory(trp_world_log(capture->world));
    }
    /* As if a file had set them, so that the class is the one that trp_prefab_save would write. */
    for (uint32_t i = 0; i < cls->layout.count; i++) {
        const TrpProperty *member = cls->layout.members[i];
        trp_struct_fill(member->type, (char *)node->image + member->offset);
    }
    trp_value_visit_refs(&cls->layout, node->image, point_at_node, capture);
    return true;
}

static bool capture_tree(Capture *capture, const TrpClass *cls, TrpObject *root) {
    TrpWorld *world = capture->world;
    bool done = trp_draft_start(&capture->draft, world->registry, cls, TRP_NOWHERE) &&
                match_parts(capture, root, 0);
    for (TrpObject *object = root; done && (object = trp_next_object(world, root, object));) {
        done = is_left_out(capture, object) || place_object(capture, object);
    }
    for (TrpObject *object = root; done && object; object = trp_next_object(world, root, object)) {
        done = is_left_out(capture, object) || copy_values(capture, object);
    }
    if (!done) {
        trp_draft_discard(&capture->draft);
        return false;
    }
    capture->draft.baked->home_world = world->id;
    return trp_draft_finish(&capture->draft) != NULL;
}

const TrpClass *trp_prefab_from_(TrpObject *object, const char *name) {
    TrpWorld *world = trp_live_world(object);
    if (!world || !trp_check_serial(world, "trp_prefab_from")) {
        return NULL;
    }
    trp_registry_lock(world->registry);
    TrpRegistryMark mark = trp_registry_mark(world->registry);
    TrpClass *cls = trp_class_declare(world->registry, name ? name : "", object->kind_->cls, NULL,
                                      false, TRP_NOWHERE);
    if (cls) {
        trp_class_open(cls);
    }
    Capture capture = {.world = world, .root = object, .scratch.allocator = world->heap.source};
    bool done = cls && trp_class_close(cls) && capture_tree(&capture, cls, object);
    trp_map_free(&world->heap.source, &capture.node_of);
    trp_buffer_free(&capture.scratch);
    if (!done) {
        trp_registry_roll_back(world->registry, mark);
    }
    trp_registry_unlock(world->registry);
    return done ? cls : NULL;
}
