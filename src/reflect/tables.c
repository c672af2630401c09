/* Which function runs: each class's tables for its interfaces and overridable functions. */
#include "reflect/class.h"

#include <string.h>

static TrpImplementation *find(const TrpClass *cls, const TrpClass *owner) {
    TRP_EACH_ITEM (implementation, cls->implementations) {
        if (implementation->owner == owner) {
            return implementation;
        }
    }
    return NULL;
}

/* The class's entry for `owner`, added if need be, in a list that it shares with no one. */
static TrpImplementation *own_entry(TrpClass *cls, const TrpClass *owner) {
    if (!trp_list_reserve(trp_class_storage(cls), &cls->implementations,
                          cls->implementations.count + 1u)) {
        return NULL;
    }
    cls->owns_implementations = true;
    TrpImplementation *entry = find(cls, owner);
    if (!entry) {
        entry = &cls->implementations.items[cls->implementations.count++];
        *entry = (TrpImplementation){.owner = owner};
    }
    return entry;
}

static bool set_slot(TrpClass *cls, const TrpClass *owner, uint32_t slot, TrpCallable callable) {
    TrpRegistry *registry = cls->kind.registry;
    TrpImplementation *entry = own_entry(cls, owner);
    if (!entry) {
        return trp_out_of_memory(&registry->log);
    }
    if (entry->writer != cls) {
        entry->slots.capacity = entry->slots.count;
        entry->writer = cls;
    }
    /* One more than is needed, so that slots that were shared move. */
    uint32_t count = slot < entry->slots.count ? entry->slots.count : slot + 1;
    if (!trp_list_reserve(trp_class_storage(cls), &entry->slots, count + 1u)) {
        return trp_out_of_memory(&registry->log);
    }
    while (entry->slots.count < count) {
        entry->slots.items[entry->slots.count++] = (TrpCallable){0};
    }
    entry->slots.items[slot] = callable;
    return true;
}

bool trp_class_override(TrpClass *cls, const TrpFunction *function, TrpCallable callable) {
    return set_slot(cls, function->owner, function->slot, callable);
}

/* Whether `present` is nothing, or a default that `interface` inherits and so may improve on. */
static bool gives_way(TrpCallable present, const TrpClass *interface, const TrpClass *owner,
                      uint32_t slot) {
    TRP_EACH_ITEM (base, interface->implementations) {
        const TrpImplementation *defaults = find(base->owner, owner);
        if (base->owner != interface && defaults &&
            defaults->slots.items[slot].call == present.call &&
            defaults->slots.items[slot].data == present.data) {
            return true;
        }
    }
    return !present.call;
}

bool trp_class_add_interface(TrpClass *cls, const TrpClass *interface) {
    TRP_EACH_ITEM (offered, interface->implementations) {
        if (!find(cls, offered->owner)) {
            TrpImplementation *entry = own_entry(cls, offered->owner);
            if (!entry) {
                return trp_out_of_memory(&cls->kind.registry->log);
            }
            *entry = *offered;
        }
        for (uint32_t slot = 0; slot < offered->slots.count; slot++) {
            TrpCallable fallback = offered->slots.items[slot];
            const TrpImplementation *entry = find(cls, offered->owner);
            if (fallback.call && entry &&
                gives_way(entry->slots.items[slot], interface, offered->owner, slot) &&
                !set_slot(cls, offered->owner, slot, fallback)) {
                return false;
            }
        }
    }
    return true;
}

static bool check_complete(const TrpClass *cls, const TrpImplementation *implementation) {
    TRP_EACH_ITEM (each, implementation->owner->functions) {
        const TrpFunction *function = *each;
        if (function->overridable && !implementation->slots.items[function->slot].call) {
            return trp_error(&cls->kind.registry->log, TRP_MISSING_FUNCTION, cls->location,
                             "%s lacks %s's function '%s', which has no default; implement it%s",
                             cls->name, function->owner->name, function->name,
                             cls->info ? " or make the class abstract" : "");
        }
    }
    return true;
}

static bool place_tables(TrpClass *cls, TrpFunctionTable *tables) {
    memset(tables, 0, (cls->kind.table_mask + 1u) * sizeof *tables);
    TRP_EACH_ITEM (implementation, cls->implementations) {
        const void *key = implementation->owner->key;
        TrpFunctionTable *table = &tables[trp_table_(&cls->kind, key) - cls->kind.tables];
        if (table->key) {
            return false;
        }
        *table = (TrpFunctionTable){key, implementation->slots.items};
        cls->kind.table_bits |= trp_key_bit_(key);
    }
    return true;
}

/* Tries multipliers, and then larger tables, until no two keys collide. A cast to an interface
 * then takes one probe at most. */
static bool hash_tables(TrpClass *cls) {
    enum { TRIES_PER_SIZE = 64 };
    uint32_t size = 1;
    while (size < cls->implementations.count) {
        size *= 2;
    }
    for (;; size *= 2) {
        TrpFunctionTable *tables = trp_class_new(cls, TrpFunctionTable, size);
        if (!tables) {
            return false;
        }
        cls->kind.tables = tables;
        cls->kind.table_mask = size - 1;
        for (uint32_t attempt = 0; attempt < TRIES_PER_SIZE; attempt++) {
            cls->kind.table_multiplier = trp_hash(&attempt, sizeof attempt, size) | 1;
            if (place_tables(cls, tables)) {
                return true;
            }
        }
    }
}

bool trp_class_build_tables(TrpClass *cls) {
    if (cls->is_interface && !own_entry(cls, cls)) {
        return trp_out_of_memory(&cls->kind.registry->log);
    }
    TRP_EACH_ITEM (implementation, cls->implementations) {
        if (!cls->is_interface && !cls->settings.abstract && !check_complete(cls, implementation)) {
            return false;
        }
    }
    if (cls->owns_implementations) {
        return hash_tables(cls);
    }
    if (cls->parent) {
        cls->kind.tables = cls->parent->kind.tables;
        cls->kind.table_bits = cls->parent->kind.table_bits;
        cls->kind.table_mask = cls->parent->kind.table_mask;
        cls->kind.table_multiplier = cls->parent->kind.table_multiplier;
    }
    return true;
}

const TrpKind *trp_kind_above_(const TrpKind *kind, const TrpInfo *info) {
    for (uint32_t level = 1; level < TRP_MAX_NATIVE_DEPTH; level++) {
        if (kind->ancestors[level] == info) {
            return &kind->lineage[level - 1]->kind;
        }
    }
    return &kind->registry->blank;
}

bool trp_invoke_(TrpObject *object, const TrpFunction *function, void *block) {
    const TrpCallable *callable =
        trp_class_of_(object) && function ? trp_kind_callable(object->kind_, function) : NULL;
    /* A graph refuses a default object: see trp_dispatch_. */
    bool runs = callable && (object->kind_->world || !callable->data);
    if (callable) {
        callable->call(object, block, callable);
    }
    return runs;
}
