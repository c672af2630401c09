#include "world/state/away.h"

#include "world/relayout.h"
#include "world/state/apply.h"

typedef struct Away {
    uint64_t serial;
    char part[]; /* empty for the instance's root */
} Away;

static TrpAddress address_of(const Away *away) {
    return away ? (TrpAddress){away->serial, *away->part ? away->part : NULL} : (TrpAddress){0};
}

TrpAddress trp_away_address(const TrpWorld *world, TrpHandle handle) {
    return address_of(handle ? trp_map_pointer(&world->away, handle & ~TRP_UNFIT_) : NULL);
}

static void forget(TrpWorld *world, TrpHandle handle) {
    Away *away = trp_map_pointer(&world->away, handle);
    if (away) {
        trp_free(&world->allocator, away, 1, sizeof *away + strlen(away->part) + 1);
        trp_map_remove(&world->away, handle);
    }
}

bool trp_away_note(TrpWorld *world, TrpHandle handle, TrpAddress address) {
    size_t length = address.part ? strlen(address.part) : 0;
    Away *away = trp_map_reserve(&world->allocator, &world->away, world->away.count + 1u)
                     ? trp_allocate(&world->allocator, 1, sizeof *away + length + 1)
                     : NULL;
    if (away) {
        away->serial = address.serial;
        memcpy(away->part, address.part ? address.part : "", length);
        forget(world, handle);
        trp_map_set_pointer(&world->allocator, &world->away, handle, away);
    }
    return away != NULL;
}

static uint64_t key_of(TrpAddress address) {
    return trp_hash(address.part ? address.part : "", address.part ? strlen(address.part) : 0,
                    address.serial);
}

/* Page 0 has no objects, so a handle into it is stale whatever its other bits are. */
static TrpHandle unused_stale_handle(TrpApply *apply) {
    TrpHandle handle;
    do {
        uint32_t number = apply->made_handles++;
        handle =
            TRP_DEAD_CLASS | number / TRP_PAGE_SLOTS * TRP_GENERATION_ONE | number % TRP_PAGE_SLOTS;
    } while (trp_map_find(&apply->world->away, handle));
    return handle;
}

TrpHandle trp_away_handle(TrpApply *apply, TrpAddress address) {
    TrpWorld *world = apply->world;
    TrpMap *known = &apply->away_handles;
    for (uint32_t i = known->count ? UINT32_MAX : 0; i < world->away.capacity; i++) {
        const TrpMapEntry *entry = &world->away.entries[i];
        apply->work.failed |= entry->key && !trp_resolve_(world, entry->key) &&
                              !trp_map_set_number(&apply->work.storage, known,
                                                  key_of(address_of(entry->pointer)), entry->key);
    }
    TrpMapEntry *entry = trp_map_add(&apply->work.storage, known, key_of(address));
    if (entry && !entry->number) {
        entry->number = unused_stale_handle(apply);
        apply->work.failed |= !trp_away_note(world, entry->number, address);
    }
    apply->work.failed |= !entry;
    return entry ? entry->number : 0;
}

void trp_away_forget_returned(TrpApply *apply) {
    TrpWorld *world = apply->world;
    TrpHandles returned = {0};
    for (uint32_t i = 0; i < world->away.capacity; i++) {
        const TrpMapEntry *entry = &world->away.entries[i];
        const TrpTarget *target =
            entry->key ? trp_apply_target(apply, address_of(entry->pointer)) : NULL;
        if (target && target->object->handle_ != entry->key) {
            (void)trp_apply_push(apply, &returned, entry->key);
        }
    }
    TRP_EACH_ITEM (handle, returned) {
        forget(world, *handle);
    }
}
