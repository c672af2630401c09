/* Putting a draft's nodes in tree order, after moves and removals. */
#include "bake/passes.h"

#include <string.h>

typedef struct TrpLinks {
    uint32_t first, next; /* components come before child actors; 0 ends a list */
    uint32_t turn;        /* the last that placed the node */
    uint32_t number;      /* in tree order, plus one; 0 until it is reached */
} TrpLinks;

#define REMOVED UINT32_MAX /* as a number, until all that stay have theirs */

static TrpLocation declared_at(const TrpDraft *draft, uint32_t node) {
    return draft->locate ? draft->locate(draft, node) : TRP_NOWHERE;
}

TrpLocation trp_draft_location(const TrpDraft *draft, uint32_t node) {
    for (const TrpDraftMove *move = draft->last_move; move; move = move->earlier) {
        if (draft->links[move->node].number == node + 1) {
            return move->location;
        }
    }
    return declared_at(draft, node);
}

bool trp_draft_clear_links(TrpDraft *draft, uint32_t from, uint32_t to) {
    size_t size = draft->baked->nodes.count * sizeof(TrpLinks);
    if (!from && !(draft->links = trp_arena_take(&draft->scratch, size, _Alignof(TrpLinks)))) {
        return trp_out_of_memory(&draft->baked->registry->log);
    }
    memset(draft->links + from, 0, (to - from) * sizeof(TrpLinks));
    return true;
}

static uint32_t placed_by(const TrpDraft *draft, uint32_t turn) {
    return draft->turns.count ? draft->turns.items[turn] : turn;
}

bool trp_draft_note_turns(TrpDraft *draft, uint32_t from, uint32_t to) {
    for (uint32_t turn = from; turn < to; turn++) {
        draft->links[placed_by(draft, turn)].turn = turn;
    }
    return true;
}

/* Goes through the turns backwards, putting each node at the front of its list. */
static bool link_siblings(TrpDraft *draft, uint32_t from, uint32_t to, bool actors) {
    TrpLinks *links = draft->links;
    for (uint32_t last = trp_draft_turn_count(draft) - 1; from < to; from++) {
        uint32_t index = placed_by(draft, last - from);
        const TrpBakedNode *node = &draft->baked->nodes.items[index];
        if (index && links[index].turn == last - from && node->cls->is_actor == actors) {
            links[index].next = links[node->parent].first;
            links[node->parent].first = index;
        }
    }
    return true;
}

bool trp_draft_link_actor_turns(TrpDraft *draft, uint32_t from, uint32_t to) {
    return link_siblings(draft, from, to, true);
}

bool trp_draft_link_component_turns(TrpDraft *draft, uint32_t from, uint32_t to) {
    return link_siblings(draft, from, to, false);
}

/* Numbers the nodes that stay, and marks all below a removed one as removed. The walk ends early if
 * some are in a loop. */
bool trp_draft_number_tree(TrpDraft *draft, uint32_t from, uint32_t to) {
    TrpBaked *baked = draft->baked;
    TrpBakedNode *nodes = baked->nodes.items;
    TrpLinks *links = draft->links;
    uint32_t index = draft->walk;
    for (; from < to && (index || !from); from++) {
        nodes[index].removed |= index && nodes[nodes[index].parent].removed;
        links[index].number = nodes[index].removed ? REMOVED : ++baked->count;
        if (links[index].first) {
            index = links[index].first;
            continue;
        }
        for (nodes[index].end = baked->count; index && !links[index].next;) {
            index = nodes[index].parent;
            nodes[index].end = baked->count;
        }
        index = links[index].next;
    }
    draft->walk = index;
    return true;
}

/* `index` was not reached from the root, so its ancestors lead to a loop. */
static bool report_loop(const TrpDraft *draft, uint32_t index) {
    const TrpBaked *baked = draft->baked;
    const TrpBakedNode *nodes = baked->nodes.items;
    for (uint32_t step = 0; step < baked->nodes.count; step++) {
        index = nodes[index].parent;
    }
    TrpBuffer loop = {.allocator = baked->registry->allocator};
    uint32_t at = index, last_moved = index;
    do {
        trp_baked_address(baked, 0, at, &loop);
        trp_buffer_append_text(&loop, " is under ");
        last_moved = draft->links[at].turn > draft->links[last_moved].turn ? at : last_moved;
        at = nodes[at].parent;
    } while (at != index);
    trp_baked_address(baked, 0, index, &loop);
    const TrpDraftMove *move = draft->last_move;
    while (move && move->node != last_moved) {
        move = move->earlier;
    }
    (void)trp_error(&baked->registry->log, TRP_CYCLE,
                    move ? move->location : declared_at(draft, last_moved),
                    "these parents make a loop; change one of them: %s", trp_buffer_text(&loop));
    trp_buffer_free(&loop);
    return false;
}

bool trp_draft_number_removed(TrpDraft *draft, uint32_t from, uint32_t to) {
    draft->walk = from ? draft->walk : draft->baked->count;
    for (uint32_t i = from; i < to; i++) {
        uint32_t *number = &draft->links[i].number;
        if (!*number) {
            return report_loop(draft, i);
        }
        *number = *number == REMOVED ? ++draft->walk : *number;
    }
    return true;
}

static void renumber_ref(void *user, TrpHandle *ref, const TrpType *type) {
    const TrpDraft *draft = user;
    uint32_t node = trp_ref_node(*ref);
    (void)type;
    if (node != TRP_NO_NODE) {
        uint32_t number = draft->links[node].number;
        *ref = number <= draft->baked->count ? number | (*ref & TRP_UNFIT_) : 0;
    }
}

bool trp_draft_sort_nodes(TrpDraft *draft, uint32_t from, uint32_t to) {
    TrpBaked *baked = draft->baked;
    const TrpAllocator *allocator = &baked->registry->allocator;
    const TrpLinks *links = draft->links;
    if (!trp_list_reserve(allocator, &draft->sorted, baked->nodes.count)) {
        return trp_out_of_memory(&baked->registry->log);
    }
    if (!from) {
        trp_expect_filling(allocator, draft->sorted.items,
                           baked->nodes.count * sizeof(TrpBakedNode));
    }
    for (uint32_t i = from; i < to; i++) {
        TrpBakedNode node = baked->nodes.items[i];
        if (i) {
            node.parent = links[node.parent].number - 1;
            node.scope = links[node.scope].number - 1;
        }
        trp_value_visit_refs(&node.cls->layout, node.image, renumber_ref, draft);
        draft->sorted.items[links[i].number - 1] = node;
    }
    if (to == baked->nodes.count) {
        TrpArray unsorted = baked->nodes.any;
        baked->nodes.any = (TrpArray){draft->sorted.items, to, draft->sorted.capacity};
        draft->sorted.any = unsorted;
    }
    return true;
}

bool trp_draft_index_again(TrpDraft *draft, uint32_t from, uint32_t to) {
    TrpBaked *baked = draft->baked;
    if (!from && baked->ids.count) {
        memset(baked->ids.items, 0, baked->ids.count * sizeof(uint32_t));
        baked->indexed = 0;
    }
    (void)trp_baked_index_ids(baked, to);
    return true;
}
