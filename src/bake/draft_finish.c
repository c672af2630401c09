/* Finishing a draft: putting its nodes in tree order, and checking the tree. */
#include "bake/baked.h"

#include <string.h>

typedef struct Links {
    uint32_t first, next; /* components come before child actors; 0 ends a list */
    uint32_t number;      /* in the finished order, plus one; 0 until it is reached */
} Links;

typedef struct Finish {
    TrpDraft *draft;
    TrpBaked *baked;
    Links *links;
} Finish;

static TrpLocation location_of(const Finish *finish, uint32_t node) {
    return *finish->draft->placements.items[node].location;
}

/* Goes through the turns backwards, putting each node at the front of its list. */
static void link_siblings(Finish *finish, bool actors) {
    const TrpDraft *draft = finish->draft;
    for (uint32_t turn = draft->turns.count; turn-- > 1;) {
        uint32_t index = draft->turns.items[turn];
        const TrpBakedNode *node = &finish->baked->nodes.items[index];
        if (draft->placements.items[index].turn == turn && node->cls->is_actor == actors) {
            finish->links[index].next = finish->links[node->parent].first;
            finish->links[node->parent].first = index;
        }
    }
}

static bool check_component(const Finish *finish, uint32_t index) {
    const TrpBakedNode *nodes = finish->baked->nodes.items, *node = &nodes[index];
    const TrpClass *twin = NULL;
    for (uint32_t other = finish->links[node->parent].first;
         node->cls->unique_class && other != index; other = finish->links[other].next) {
        if (!nodes[other].removed && trp_class_is_a(nodes[other].cls, node->cls->unique_class)) {
            twin = nodes[other].cls;
        }
    }
    return trp_check_component(node->cls, nodes[node->parent].cls, twin,
                               location_of(finish, index));
}

static bool check_node(Finish *finish, uint32_t index, uint32_t depth) {
    TrpBaked *baked = finish->baked;
    if (!baked->nodes.items[index].cls->is_actor) {
        return !index || check_component(finish, index);
    }
    baked->depth = depth > baked->depth ? depth : baked->depth;
    return depth <= TRP_MAX_HIERARCHY_DEPTH ||
           trp_error(&baked->registry->log, TRP_LIMIT_EXCEEDED, location_of(finish, index),
                     "this is past the limit of %d levels of actors", TRP_MAX_HIERARCHY_DEPTH);
}

/* Numbers the nodes that stay, in tree order, and marks all below a removed one as removed. */
static bool number_tree(Finish *finish) {
    TrpBaked *baked = finish->baked;
    TrpBakedNode *nodes = baked->nodes.items;
    Links *links = finish->links;
    uint32_t index = 0, depth = 0;
    do {
        nodes[index].removed |= index && nodes[nodes[index].parent].removed;
        links[index].number = nodes[index].removed ? UINT32_MAX : ++baked->count;
        if (!nodes[index].removed && !check_node(finish, index, depth)) {
            return false;
        }
        if (links[index].first) {
            index = links[index].first;
            depth++;
            continue;
        }
        for (nodes[index].end = baked->count; index && !links[index].next; depth--) {
            index = nodes[index].parent;
            nodes[index].end = baked->count;
        }
        index = links[index].next;
    } while (index);
    return true;
}

/* `index` was not reached from the root, so its ancestors lead to a loop. */
static bool report_loop(const Finish *finish, uint32_t index) {
    const TrpBaked *baked = finish->baked;
    const TrpBakedNode *nodes = baked->nodes.items;
    for (uint32_t step = 0; step < baked->nodes.count; step++) {
        index = nodes[index].parent;
    }
    TrpBuffer loop = {.allocator = baked->registry->allocator};
    uint32_t at = index, last_moved = index;
    do {
        trp_baked_address(baked, 0, at, &loop);
        trp_buffer_append_text(&loop, " is under ");
        const TrpPlacement *placements = finish->draft->placements.items;
        last_moved = placements[at].turn > placements[last_moved].turn ? at : last_moved;
        at = nodes[at].parent;
    } while (at != index);
    trp_baked_address(baked, 0, index, &loop);
    (void)trp_error(&baked->registry->log, TRP_CYCLE, location_of(finish, last_moved),
                    "these parents make a loop; change one of them: %s", trp_buffer_text(&loop));
    trp_buffer_free(&loop);
    return false;
}

static void renumber_ref(void *user, TrpHandle *ref, const TrpType *type) {
    const Finish *finish = user;
    uint32_t node = trp_ref_node(*ref);
    (void)type;
    if (node != TRP_NO_NODE) {
        uint32_t number = finish->links[node].number;
        *ref = number <= finish->baked->count ? number | (*ref & TRP_UNFIT_) : 0;
    }
}

static bool reorder(Finish *finish) {
    TrpBaked *baked = finish->baked;
    const Links *links = finish->links;
    TrpBakedNode *old = trp_arena_new(&finish->draft->scratch, TrpBakedNode, baked->nodes.count);
    if (!old) {
        return false;
    }
    memcpy(old, baked->nodes.items, baked->nodes.count * sizeof *old);
    for (uint32_t i = 0; i < baked->nodes.count; i++) {
        TrpBakedNode node = old[i];
        if (i) {
            node.parent = links[node.parent].number - 1;
            node.scope = links[node.scope].number - 1;
        }
        trp_value_visit_refs(&node.cls->layout, node.image, renumber_ref, finish);
        baked->nodes.items[links[i].number - 1] = node;
    }
    trp_list_index_free(&baked->registry->allocator, &baked->by_id);
    trp_baked_index_ids(baked);
    return true;
}

static bool put_in_order(TrpDraft *draft) {
    TrpBaked *baked = draft->baked;
    Finish finish = {draft, baked, trp_arena_new(&draft->scratch, Links, baked->nodes.count)};
    if (!finish.links) {
        return trp_out_of_memory(&baked->registry->log);
    }
    link_siblings(&finish, true);
    link_siblings(&finish, false);
    if (!number_tree(&finish)) {
        return false;
    }
    bool in_order = baked->count == baked->nodes.count;
    for (uint32_t i = 0, last = baked->count; i < baked->nodes.count; i++) {
        uint32_t *number = &finish.links[i].number;
        if (!*number) {
            return report_loop(&finish, i);
        }
        *number = *number == UINT32_MAX ? ++last : *number;
        in_order &= *number == i + 1;
    }
    return in_order || reorder(&finish) || trp_out_of_memory(&baked->registry->log);
}

static void clear_ref(void *user, TrpHandle *ref, const TrpType *type) {
    (void)user;
    (void)type;
    *ref = 0;
}

/* A prefab's default object is its root's image, less what only means something in a tree. */
static bool make_defaults(TrpClass *cls, TrpBaked *baked) {
    const TrpType *layout = &cls->layout;
    TrpRegistry *registry = cls->kind.registry;
    if (cls->defaults_outlast_bake && !cls->baked) {
        return true;
    }
    cls->defaults_outlast_bake = false;
    if (cls->defaults_room_size < layout->size ||
        (uintptr_t)cls->defaults_room % layout->alignment) {
        void *room = trp_arena_take(&registry->arena, layout->size, layout->alignment);
        if (!room) {
            return false;
        }
        cls->defaults_room = room;
        cls->defaults_room_size = layout->size;
    }
    TrpObject *object = memcpy(cls->defaults_room, baked->nodes.items[0].image, layout->size);
    if (!trp_value_own((TrpStore){&baked->storage, &registry->names}, layout, object,
                       TRP_COPY_BAKED)) {
        return false;
    }
    trp_value_visit_refs(layout, object, clear_ref, NULL);
    object->state_ = 0;
    cls->defaults = object;
    return true;
}

static void release_class(TrpClass *cls) {
    trp_baked_release(cls->baked);
    cls->baked = NULL;
}

bool trp_drop_spare_bake(TrpClass *cls) {
    TrpRegistry *registry = cls->kind.registry;
    if (!cls->defaults_outlast_bake &&
        !trp_value_assign((TrpStore){&registry->until_reload, &registry->names}, &cls->layout,
                          cls->defaults, cls->defaults)) {
        return trp_out_of_memory(&registry->log);
    }
    cls->defaults_outlast_bake = true;
    release_class(cls);
    return true;
}

TrpBaked *trp_draft_finish(TrpDraft *draft) {
    TrpBaked *baked = draft->baked;
    TrpClass *cls = (TrpClass *)baked->cls;
    bool done = put_in_order(draft) &&
                ((trp_baked_compile(baked) && (!cls || cls->info || make_defaults(cls, baked))) ||
                 trp_out_of_memory(&baked->registry->log));
    if (done) {
        draft->baked = NULL;
    }
    trp_draft_discard(draft);
    if (done && cls) {
        release_class(cls);
        cls->baked = baked;
        baked->registry->release_baked = release_class;
    }
    return done ? baked : NULL;
}
