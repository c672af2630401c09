/* Ranks depend on the registered C classes alone, not on which of them a world happens to hold, so
 * that a restored world ticks in the same order as the one that was saved. */
#include "reflect/class.h"

/* A class that names its own base class does not wait for itself or its like. */
static bool must_follow(const TrpClass *later, const TrpClass *earlier) {
    for (uint32_t i = 0; i < later->ticks_after.count; i++) {
        const TrpClass *named = later->ticks_after.items[i];
        bool shares_rule = i < earlier->ticks_after.count &&
                           earlier->ticks_after.items[i] == named && trp_class_is_a(later, named);
        if (trp_class_is_a(earlier, named) && !shares_rule) {
            return true;
        }
    }
    return false;
}

/* Raises one class's rank past those that it follows. Leaves the last of them in `cause`. */
static bool raise_rank(TrpRegistry *registry, TrpClass *later, const TrpClass **cause) {
    TRP_EACH_ITEM (each, registry->classes) {
        const TrpClass *earlier = *each;
        if (!earlier->info || earlier->is_interface || !must_follow(later, earlier)) {
            continue;
        }
        if (trp_tick_group(earlier) > trp_tick_group(later) &&
            earlier->hooks[TRP_HOOK_TICK].count && later->hooks[TRP_HOOK_TICK].count) {
            return trp_error(&registry->log, TRP_BAD_DECLARATION, TRP_NOWHERE,
                             "%s must tick after %s, which is in a later tick group; put them in "
                             "one group",
                             later->name, earlier->name);
        }
        if (later->tick_rank <= earlier->tick_rank) {
            later->tick_rank = earlier->tick_rank + 1;
            *cause = earlier;
        }
    }
    return true;
}

bool trp_rank_ticks(TrpRegistry *registry) {
    uint32_t followers = 0;
    TRP_EACH_ITEM (cls, registry->classes) {
        (*cls)->tick_rank = 0;
        followers += (*cls)->info && (*cls)->ticks_after.count;
    }
    for (bool changed = true; changed;) {
        changed = false;
        TRP_EACH_ITEM (each, registry->classes) {
            TrpClass *cls = *each;
            const TrpClass *cause = NULL;
            if (cls->info && cls->ticks_after.count && !raise_rank(registry, cls, &cause)) {
                return false;
            }
            if (cause && cls->tick_rank > followers) {
                return trp_error(&registry->log, TRP_CYCLE, TRP_NOWHERE,
                                 "the tick order has a loop: %s must tick after %s, which leads "
                                 "back to it; remove a TRP_TICK_AFTER",
                                 cls->name, cause->name);
            }
            changed |= cause != NULL;
        }
    }
    return true;
}
