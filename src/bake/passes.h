/* The passes that finish a draft, in the order of draft_finish.c. Each does the part of its range
 * that is from `from` up to `to`, and reports its own failure. */
#ifndef TRP_BAKE_PASSES_H
#define TRP_BAKE_PASSES_H

#include "bake/baked.h"

typedef bool TrpDraftPass(TrpDraft *draft, uint32_t from, uint32_t to);

/* For a draft that is out of order (draft_order.c). Those that end in _turns go over its turns, and
 * the others over its nodes. */
TrpDraftPass trp_draft_clear_links, trp_draft_note_turns, trp_draft_link_actor_turns,
    trp_draft_link_component_turns, trp_draft_number_tree, trp_draft_number_removed,
    trp_draft_sort_nodes, trp_draft_index_again;

/* For the nodes that stay, once they are in tree order (draft_compile.c). */
TrpDraftPass trp_draft_compile_nodes, trp_draft_group_nodes;

TRP_INLINE uint32_t trp_draft_turn_count(const TrpDraft *draft) {
    return draft->turns.count ? draft->turns.count : draft->baked->nodes.count;
}

/* Where a node, by its index in tree order, was put where it is. */
TrpLocation trp_draft_location(const TrpDraft *draft, uint32_t node);

#endif
