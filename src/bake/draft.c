/* Putting a draft together from classes that are already baked. */
#include "bake/baked.h"

#include <string.h>

static const TrpAllocator *allocator_of(const TrpDraft *draft) {
    return &draft->baked->registry->allocator;
}

TrpStore trp_draft_store(TrpDraft *draft) {
    return (TrpStore){&draft->baked->storage, &draft->baked->registry->names};
}

static const TrpLocation *keep_location(TrpDraft *draft, TrpLocation location) {
    TrpLocation *kept = trp_arena_take(&draft->scratch, sizeof *kept, _Alignof(TrpLocation));
    return kept ? memcpy(kept, &location, sizeof location) : NULL;
}

static bool reserve(TrpDraft *draft, size_t extra) {
    size_t total = draft->baked->nodes.count + extra;
    const TrpAllocator *allocator = allocator_of(draft);
    return trp_list_reserve(allocator, &draft->baked->nodes, total) &&
           trp_list_reserve(allocator, &draft->placements, total) &&
           trp_list_reserve(allocator, &draft->turns, draft->turns.count + extra);
}

bool trp_draft_expect(TrpDraft *draft, uint32_t nodes) {
    TrpBaked *baked = draft->baked;
    if (nodes > baked->nodes.count && !reserve(draft, nodes - baked->nodes.count)) {
        return trp_out_of_memory(&baked->registry->log);
    }
    trp_expect_filling(allocator_of(draft), baked->nodes.items, nodes * sizeof(TrpBakedNode));
    trp_expect_filling(allocator_of(draft), draft->placements.items, nodes * sizeof(TrpPlacement));
    return true;
}

static void place(TrpDraft *draft, uint32_t node, const TrpLocation *location) {
    draft->placements.items[node] = (TrpPlacement){draft->turns.count, location};
    draft->turns.items[draft->turns.count++] = node;
}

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

/* An image of `cls` that starts as a copy of `source`, which may be of a base class. */
static TrpObject *copy_image(TrpDraft *draft, const TrpClass *cls, const TrpObject *source,
                             Shift shift) {
    const TrpType *layout = &cls->layout;
    size_t known = source->kind_->cls->layout.size;
    TrpObject *image = trp_arena_take(&draft->baked->arena, layout->size, layout->alignment);
    if (!image) {
        return NULL;
    }
    memcpy(image, source, known);
    memset((char *)image + known, 0, layout->size - known);
    image->kind_ = &cls->kind;
    if (!trp_value_own(trp_draft_store(draft), layout, image, TRP_COPY_BAKED)) {
        return NULL;
    }
    trp_value_visit_refs(layout, image, shift_ref, &shift);
    return image;
}

static void append(TrpDraft *draft, TrpBakedNode node, const TrpLocation *location) {
    TrpBaked *baked = draft->baked;
    uint32_t index = baked->nodes.count++;
    baked->nodes.items[index] = node;
    draft->placements.count++;
    place(draft, index, location);
    trp_baked_index_ids(baked);
}

/* Appends all of `source`'s nodes, with `root` in place of its first. */
static bool expand(TrpDraft *draft, const TrpBaked *source, TrpBakedNode root, TrpLocation at) {
    TrpBaked *baked = draft->baked;
    uint32_t first = baked->nodes.count;
    if (source->nodes.count > TRP_MAX_OBJECTS - first) {
        return trp_error(&baked->registry->log, TRP_LIMIT_EXCEEDED, at,
                         "this %s is past the limit of %d objects", root.cls->name,
                         TRP_MAX_OBJECTS);
    }
    if (!baked->home_world) {
        baked->home_world = source->home_world;
    }
    Shift shift = {first, baked->home_world == source->home_world};
    const TrpLocation *location = keep_location(draft, at);
    bool done = location && reserve(draft, source->nodes.count);
    for (uint32_t i = 0; done && i < source->nodes.count; i++) {
        TrpBakedNode node = i ? source->nodes.items[i] : root;
        if (i) {
            node.parent = node.removed ? first : node.parent + first;
            node.scope += first;
        }
        node.image = copy_image(draft, node.cls, source->nodes.items[i].image, shift);
        if ((done = node.image != NULL)) {
            append(draft, node, location);
        }
    }
    return done || trp_out_of_memory(&baked->registry->log);
}

bool trp_draft_start(TrpDraft *draft, TrpRegistry *registry, const TrpClass *cls,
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
    TrpBakedNode root = {.cls = cls, .parent = TRP_NO_NODE, .scope = TRP_NO_NODE};
    if (cls->info) {
        TrpBakedNode defaults = {.image = cls->defaults};
        return expand(draft, &(TrpBaked){.nodes = {{&defaults, 1, 1}}}, root, location);
    }
    const TrpBaked *base = trp_class_baked(cls->parent);
    root.name = base ? base->nodes.items[0].name : NULL;
    return base && expand(draft, base, root, location);
}

static bool check_id(const TrpBaked *baked, const char *id, TrpLocation location) {
    for (const char *at = id; *at; at++) {
        id = *at & 0x80 ? "" : id;
    }
    return trp_is_plain_name(id) ||
           trp_error(&baked->registry->log, TRP_BAD_ID, location,
                     "an id may have only ASCII letters, digits, _ and -; put other text in name");
}

static bool check_parent(const TrpDraft *draft, uint32_t parent, TrpLocation location) {
    const TrpClass *cls = draft->baked->nodes.items[parent].cls;
    return cls->is_actor ||
           trp_error(&draft->baked->registry->log, TRP_WRONG_OWNER, location,
                     "%s is not an actor, so it can have neither children nor components",
                     cls->name);
}

uint32_t trp_draft_add(TrpDraft *draft, const TrpClass *cls, uint32_t parent, const char *id,
                       TrpLocation location) {
    TrpBaked *baked = draft->baked;
    if (!check_id(baked, id, location) || !trp_check_spawnable(cls, location) ||
        !check_parent(draft, parent, location)) {
        return TRP_NO_NODE;
    }
    size_t length = strlen(id);
    /* A prefab's ids are shared with all that nest it, and those may outlive it. */
    id = baked->cls ? trp_names_add(&baked->registry->names, id, length)
                    : trp_arena_text(&baked->arena, id, length);
    if (!id) {
        (void)trp_out_of_memory(&baked->registry->log);
        return TRP_NO_NODE;
    }
    uint32_t index = baked->nodes.count;
    const TrpBaked *source = trp_class_baked(cls);
    if (!source) {
        return TRP_NO_NODE;
    }
    TrpBakedNode root = {.cls = cls,
                         .id = id,
                         .name = source->nodes.items[0].name,
                         .parent = parent,
                         .id_hash = trp_id_hash(id, length)};
    return expand(draft, source, root, location) ? index : TRP_NO_NODE;
}

bool trp_draft_move(TrpDraft *draft, uint32_t node, uint32_t parent, TrpLocation location) {
    const TrpLog *log = &draft->baked->registry->log;
    if (!node) {
        return trp_error(log, TRP_CYCLE, location, "the root cannot be given a parent");
    }
    if (!check_parent(draft, parent, location)) {
        return false;
    }
    const TrpLocation *kept = keep_location(draft, location);
    if (!kept || !reserve(draft, 1)) {
        return trp_out_of_memory(log);
    }
    draft->baked->nodes.items[node].parent = parent;
    place(draft, node, kept);
    return true;
}

void trp_draft_remove(TrpDraft *draft, uint32_t node) {
    draft->baked->nodes.items[node].removed = node != 0;
}

void trp_draft_discard(TrpDraft *draft) {
    TrpAllocator allocator = draft->scratch.allocator;
    trp_list_free(&allocator, &draft->placements);
    trp_list_free(&allocator, &draft->turns);
    trp_arena_free(&draft->scratch);
    trp_baked_release(draft->baked);
    draft->baked = NULL;
}
