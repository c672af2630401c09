/* Finishing a draft: putting its nodes in tree order, checking the tree, and handing it over. */
#include "bake/passes.h"

#include <string.h>

typedef enum Range { NODES, TURNS, NODES_THAT_STAY } Range;

static const struct {
    TrpDraftPass *run;
    Range range;
} passes[] = {{trp_draft_clear_links, NODES},
              {trp_draft_note_turns, TURNS},
              {trp_draft_link_actor_turns, TURNS},
              {trp_draft_link_component_turns, TURNS},
              {trp_draft_number_tree, NODES},
              {trp_draft_number_removed, NODES},
              {trp_draft_sort_nodes, NODES},
              {trp_draft_index_again, NODES},
              {trp_draft_compile_nodes, NODES_THAT_STAY},
              {trp_draft_group_nodes, NODES_THAT_STAY}};

TrpStep trp_draft_finish_step(TrpDraft *draft) {
    TrpBaked *baked = draft->baked;
    while (!draft->is_out_of_order && draft->pass < TRP_COUNT(passes) &&
           passes[draft->pass].range != NODES_THAT_STAY) {
        baked->count = baked->nodes.count;
        draft->pass++;
    }
    if (draft->pass == TRP_COUNT(passes)) {
        return TRP_STEP_DONE;
    }
    const uint32_t lengths[] = {baked->nodes.count, trp_draft_turn_count(draft), baked->count};
    uint32_t length = lengths[passes[draft->pass].range], end = trp_step_end(draft->at, length);
    if (!passes[draft->pass].run(draft, draft->at, end)) {
        return TRP_STEP_FAILED;
    }
    draft->pass += end == length;
    draft->at = end == length ? 0 : end;
    return TRP_STEP_MORE;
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
    TrpStep step;
    while ((step = trp_draft_finish_step(draft)) == TRP_STEP_MORE) {
    }
    bool done = step == TRP_STEP_DONE && (!cls || cls->info || make_defaults(cls, baked) ||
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
