/* A reference keeps its bits when its target comes or goes, so whatever holds one must be looked at
 * again then. Each entity remembers a few of the entities that it names, and so is spared most. */
#include "session.h"

void trp_note_target(TrpNet *net, uint32_t target) {
    uint32_t id = net->referrer;
    if (!id || !trp_net_lengthen(&net->memory, &net->targets, id + 1u)) {
        return;
    }
    TrpTargets *targets = &net->targets.items[id];
    if (!trp_ids_have(&net->referrers, id)) {
        trp_ids_add(&net->memory, &net->referrers, id);
        *targets = (TrpTargets){0};
    }
    size_t i = 0;
    while (i < TRP_COUNT(targets->ids) && targets->ids[i] && targets->ids[i] != target) {
        i++;
    }
    if (target && i < TRP_COUNT(targets->ids)) {
        targets->ids[i] = target;
    } else {
        targets->are_any = true;
    }
}

static bool is_affected(const TrpNet *net, const TrpTargets *targets) {
    bool found = targets->are_any;
    for (size_t i = 0; i < TRP_COUNT(targets->ids) && targets->ids[i]; i++) {
        found |= trp_ids_have(&net->come_or_gone, targets->ids[i]);
    }
    return found;
}

void trp_review_referrers(TrpNet *net, void (*look)(TrpNet *net, uint32_t id, uint64_t groups)) {
    if (!trp_ids_next(&net->come_or_gone, 0)) {
        return;
    }
    /* Looking may run the game's code, which may make more come or go. */
    TrpIds affected = {0};
    for (uint32_t word = 0; word < net->referrers.count; word++) {
        TRP_EACH_BIT (bit, net->referrers.items[word]) {
            uint32_t id = word * 64 + (uint32_t)bit;
            if (is_affected(net, &net->targets.items[id])) {
                (void)trp_net_push(&net->memory, &affected, id);
            }
        }
    }
    trp_ids_clear(&net->come_or_gone);
    TRP_EACH_ITEM (id, affected) {
        if (trp_ids_have(&net->referrers, *id)) {
            trp_ids_remove(&net->referrers, *id);
            look(net, *id, net->entities.items[*id].type->reference_groups);
        }
    }
    trp_net_free_list(&net->memory, &affected);
}
