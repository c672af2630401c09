/* Telling whether a partial save and the running world share any part of their trees. */
#include "world/state/apart.h"

#include "world/state/kept.h"

static bool leads_out(const TrpDifference *partial, TrpAddress address) {
    return address.serial && !trp_difference_find(partial, address.serial);
}

static bool is_root(const TrpDifference *partial, uint64_t serial, const TrpRecord *record) {
    return serial == partial->root.serial &&
           trp_part_key(record->part) == trp_part_key(partial->root.part);
}

static bool has_parents_outside(const TrpDifference *partial) {
    TRP_EACH_ITEM (instance, partial->instances) {
        for (const TrpRecord *record = instance->records; record; record = record->next) {
            if ((leads_out(partial, record->parent) || leads_out(partial, record->home)) &&
                !is_root(partial, instance->serial, record)) {
                return true;
            }
        }
    }
    return false;
}

bool trp_arrives_apart(const TrpWorld *world, const TrpDifference *partial, bool is_own) {
    /* What is kept for an object may be waiting for anything. */
    if ((world->kept && (world->kept->by_handle.count || world->kept->by_serial.count)) ||
        has_parents_outside(partial)) {
        return false;
    }
    bool shares_instance = false, is_copy = !is_own;
    for (uint32_t i = 0; !is_copy && i < world->instances.count; i++) {
        TrpInstance *live = &world->instances.items[i];
        if (live->baked && trp_difference_find(partial, live->serial)) {
            shares_instance = true;
            is_copy =
                live->serial == partial->root.serial && !partial->root.part && trp_members(live)[0];
        }
    }
    return is_copy || !shares_instance;
}
