/* Putting a draft together from classes that are already baked. */
#include "bake/baked.h"

#include <string.h>

static const TrpAllocator *allocator_of(const TrpDraft *draft) {
    return &draft->baked->registry->allocator;
}

static const TrpLog *log_of(const TrpDraft *draft) {
    return &draft->baked->registry->log;
}

TrpStore trp_draft_store(TrpDraft *draft) {
    return (TrpStore){&draft->baked->storage, &draft->baked->registry->names};
}

bool trp_draft_expect(TrpDraft *draft, uint32_t nodes) {
    TrpBaked *baked = draft->baked;
    if (!trp_list_reserve(allocator_of(draft), &baked->nodes, nodes) ||
        !trp_arena_expect(&baked->arena, nodes * sizeof(TrpObject))) {
        return trp_out_of_memory(log_of(draft));
    }
    trp_expect_filling(allocator_of(draft), baked->nodes.items, nodes * sizeof(TrpBakedNode));
    return true;
}

/* ---- Copying a class's nodes ---- */

typedef struct Shift {
    uint32_t by;
    bool keeps_outside;
} Shift;

static void shift_ref(void *user, TrpHandle *ref, const TrpType *type) {
    const Shift *shift = user;
    (void)type;
    if (trp_ref_node(*ref) != TRP_NO_NODE) {
        *ref += shift->by;
    } else if (!shift->keeps_outside) {
        *ref = 0;
    }
}

/* Gives a copied image arrays of its own, and references to the copies of their targets. */
static bool adopt_image(TrpDraft *draft, TrpObject *image, Shift shift) {
    const TrpType *layout = &image->kind_->cls->layout;
    if (!trp_value_own(trp_draft_store(draft), layout, image, TRP_COPY_BAKED)) {
        return false;
    }
    trp_value_visit_refs(layout, image, shift_ref, &shift);
    return true;
}

/* Appends a copy of the source's node, to which the caller gives a parent and a scope. There is
 * room for it. NULL if memory runs out. */
TRP_ALWAYS_INLINE TrpBakedNode *copy_node(TrpDraft *draft, const TrpBaked *source, uint32_t index) {
    TrpBaked *baked = draft->baked;
    const TrpBakedNode *from = &source->nodes.items[index];
    const TrpType *layout = &from->cls->layout;
    TrpObject *image = trp_arena_take(&baked->arena, layout->size, layout->alignment);
    if (!image) {
        return NULL;
    }
    memcpy(image, from->image, layout->size);
    Shift shift = {baked->nodes.count - index, baked->home_world == source->home_world};
    bool is_plain = !source->patches.count && !source->deep.count && index < source->count;
    if (!is_plain && !adopt_image(draft, image, shift)) {
        return NULL;
    }
    TrpBakedNode *node = &baked->nodes.items[baked->nodes.count++];
    *node = *from;
    node->image = image;
    return node;
}

bool trp_draft_copy_parts(TrpDraft *draft, uint32_t most) {
    TrpBaked *source = draft->source;
    uint32_t first = draft->source_root, index = draft->baked->nodes.count - first;
    for (; most && index < source->nodes.count; most--, index++) {
        TrpBakedNode *node = copy_node(draft, source, index);
        if (!node) {
            return trp_out_of_memory(log_of(draft));
        }
        node->parent = node->removed ? first : node->parent + first;
        node->scope += first;
        if (draft->turns.count) {
            draft->turns.items[draft->turns.count++] = first + index;
        }
    }
    if (index == source->nodes.count) {
        trp_baked_release(source);
        draft->source = NULL;
    }
    return true;
}

/* Makes room for all of the source's nodes, and leaves those after the first to be copied. */
TRP_ALWAYS_INLINE bool start_copying(TrpDraft *draft, const TrpBaked *source, TrpLocation at) {
    TrpBaked *baked = draft->baked;
    uint32_t first = baked->nodes.count, count = source->nodes.count;
    if (TRP_UNLIKELY(count > TRP_MAX_OBJECTS - first)) {
        return trp_error(log_of(draft), TRP_LIMIT_EXCEEDED, at,
                         "this %s is past the limit of %d objects", source->cls->name,
                         TRP_MAX_OBJECTS);
    }
    if (!trp_list_reserve(allocator_of(draft), &baked->nodes, (size_t)first + count) ||
        (draft->turns.count && !trp_list_reserve(allocator_of(draft), &draft->turns,
                                                 (size_t)draft->turns.count + count))) {
        return trp_out_of_memory(log_of(draft));
    }
    baked->home_world = baked->home_world ? baked->home_world : source->home_world;
    if (count > 1) {
        draft->source = (TrpBaked *)source;
        draft->source->holders++;
        draft->source_root = first;
        draft->is_out_of_order |= source->count < count;
    }
    return true;
}

/* The root starts as a copy of `image`, which may be of a base class. */
static bool add_root(TrpDraft *draft, const TrpClass *cls, const TrpObject *image,
                     const char *name) {
    TrpBaked *baked = draft->baked;
    TrpObject *root = trp_arena_zeroed(&baked->arena, 1, cls->layout.size, cls->layout.alignment);
    if (root) {
        memcpy(root, image, image->kind_->cls->layout.size);
        root->kind_ = &cls->kind;
    }
    TrpBakedNode node = {cls, root, .name = name, .parent = TRP_NO_NODE, .scope = TRP_NO_NODE};
    return (root && adopt_image(draft, root, (Shift){0, true}) &&
            trp_list_push(allocator_of(draft), &baked->nodes, node)) ||
           trp_out_of_memory(log_of(draft));
}

bool trp_draft_begin(TrpDraft *draft, TrpRegistry *registry, const TrpClass *cls,
                     TrpLocation location) {
    TrpBaked *baked = trp_new(&registry->allocator, TrpBaked);
    *draft = (TrpDraft){.baked = baked, .scratch.allocator = registry->allocator};
    if (!baked) {
        return trp_out_of_memory(&registry->log);
    }
    *baked = (TrpBaked){
        .registry = registry, .arena.allocator = registry->allocator, .cls = cls, .holders = 1};
    baked->storage = trp_arena_allocator(&baked->arena);
    if (!cls && !(trp_register(TrpScene, registry) && (cls = trp_class(TrpScene, registry).cls))) {
        return false;
    }
    if (cls->info) {
        return add_root(draft, cls, cls->defaults, NULL);
    }
    const TrpBaked *base = trp_class_baked(cls->parent);
    return base && start_copying(draft, base, location) &&
           add_root(draft, cls, base->nodes.items[0].image, base->nodes.items[0].name);
}

static bool copy_and_index(TrpDraft *draft) {
    return (!draft->source || trp_draft_copy_parts(draft, UINT32_MAX)) &&
           trp_baked_index_all(draft->baked);
}

bool trp_draft_start(TrpDraft *draft, TrpRegistry *registry, const TrpClass *cls,
                     TrpLocation location) {
    return trp_draft_begin(draft, registry, cls, location) && copy_and_index(draft);
}

/* ---- Adding, moving and removing ---- */

/* 0, with an error, if it cannot be an id. */
TRP_ALWAYS_INLINE size_t measure_id(const TrpDraft *draft, const char *id, TrpLocation location) {
    /* A bit for each ASCII character: - and the digits, and then _ and the letters. */
    static const uint64_t allowed[4] = {0x03FF200000000000u, 0x07FFFFFE87FFFFFEu};
    const unsigned char *at = (const unsigned char *)id;
    while (allowed[*at / 64] >> *at % 64 & 1) {
        at++;
    }
    return !*at && *id ? (size_t)((const char *)at - id)
                       : trp_error(log_of(draft), TRP_BAD_ID, location,
                                   "an id may have only ASCII letters, digits, _ and -; put other "
                                   "text in name");
}

TRP_ALWAYS_INLINE bool check_parent(const TrpDraft *draft, uint32_t parent, TrpLocation location) {
    const TrpClass *cls = draft->baked->nodes.items[parent].cls;
    return cls->is_actor ||
           trp_error(log_of(draft), TRP_WRONG_OWNER, location,
                     "%s is not an actor, so it can have neither children nor components",
                     cls->name);
}

/* Whether the nodes, which are in tree order, still would be with one more under that parent. */
TRP_ALWAYS_INLINE bool keeps_order(const TrpBaked *baked, uint32_t parent, bool is_actor) {
    const TrpBakedNode *nodes = baked->nodes.items;
    uint32_t last = baked->nodes.count - 1;
    if (!is_actor) {
        return last == parent || (nodes[last].parent == parent && !nodes[last].cls->is_actor);
    }
    while (last > parent) {
        last = nodes[last].parent;
    }
    return last == parent;
}

uint32_t trp_draft_append(TrpDraft *draft, const TrpBaked *source, uint32_t parent, const char *id,
                          const TrpLocation *location) {
    TrpBaked *baked = draft->baked;
    uint32_t index = baked->nodes.count;
    size_t length = measure_id(draft, id, *location);
    if (!length || !check_parent(draft, parent, *location) ||
        !start_copying(draft, source, *location)) {
        return TRP_NO_NODE;
    }
    draft->is_out_of_order =
        draft->is_out_of_order || !keeps_order(baked, parent, source->cls->is_actor);
    /* A prefab's ids are shared with all that nest it, and those may outlive it. */
    id = draft->borrows_ids ? id
         : baked->cls       ? trp_names_add(&baked->registry->names, id, length)
                            : trp_arena_text(&baked->arena, id, length);
    TrpBakedNode *node = id ? copy_node(draft, source, 0) : NULL;
    if (!node) {
        trp_baked_release(draft->source);
        draft->source = NULL;
        (void)trp_out_of_memory(log_of(draft));
        return TRP_NO_NODE;
    }
    node->id = id;
    node->id_hash = trp_id_hash(id, length);
    node->parent = parent;
    node->scope = 0;
    if (draft->turns.count) {
        draft->turns.items[draft->turns.count++] = index;
    }
    return index;
}

uint32_t trp_draft_add(TrpDraft *draft, const TrpClass *cls, uint32_t parent, const char *id,
                       TrpLocation location) {
    const TrpBaked *source = trp_check_spawnable(cls, location) ? trp_class_baked(cls) : NULL;
    uint32_t node = source ? trp_draft_append(draft, source, parent, id, &location) : TRP_NO_NODE;
    return node != TRP_NO_NODE && copy_and_index(draft) ? node : TRP_NO_NODE;
}

/* Until the first move, each node's turn is its index. */
static bool list_turns(TrpDraft *draft) {
    uint32_t count = draft->baked->nodes.count;
    if (!draft->turns.count && trp_list_reserve(allocator_of(draft), &draft->turns, count)) {
        for (; draft->turns.count < count; draft->turns.count++) {
            draft->turns.items[draft->turns.count] = draft->turns.count;
        }
    }
    return draft->turns.count != 0;
}

bool trp_draft_move(TrpDraft *draft, uint32_t node, uint32_t parent, TrpLocation location) {
    if (!node) {
        return trp_error(log_of(draft), TRP_CYCLE, location, "the root cannot be given a parent");
    }
    if (!check_parent(draft, parent, location)) {
        return false;
    }
    TrpDraftMove *move = trp_arena_take(&draft->scratch, sizeof *move, _Alignof(TrpDraftMove));
    if (!move || !list_turns(draft) || !trp_list_push(allocator_of(draft), &draft->turns, node)) {
        return trp_out_of_memory(log_of(draft));
    }
    *move = (TrpDraftMove){draft->last_move, location, node};
    draft->last_move = move;
    draft->baked->nodes.items[node].parent = parent;
    draft->is_out_of_order = true;
    return true;
}

void trp_draft_remove(TrpDraft *draft, uint32_t node) {
    draft->baked->nodes.items[node].removed = node != 0;
    draft->is_out_of_order = true;
}

void trp_draft_discard(TrpDraft *draft) {
    TrpAllocator allocator = draft->scratch.allocator;
    trp_list_free(&allocator, &draft->turns);
    trp_list_free(&allocator, &draft->sorted);
    trp_map_free(&allocator, &draft->group_by_class);
    trp_arena_free(&draft->scratch);
    trp_baked_release(draft->source);
    trp_baked_release(draft->baked);
    draft->baked = draft->source = NULL;
}
