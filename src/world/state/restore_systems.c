/* Giving each system its entries back. */
#include "base/number.h"
#include "world/actor_tags.h"
#include "world/restore.h"
#include "world/state/entries.h"
#include "world/systems.h"

/* ---- What a system's `load` can call ---- */

static TrpSavedEntry view_of(TrpApply *apply, const TrpStateEntry *entry, bool is_later) {
    return (TrpSavedEntry){.name = entry ? entry->tag : NULL,
                           .log = &apply->log,
                           .location = trp_apply_location(apply, entry ? entry->line : 0),
                           .is_later = is_later,
                           .apply_ = apply,
                           .entry_ = entry};
}

TrpSavedEntry trp_entry_first(const TrpSavedEntry *outer) {
    const TrpStateEntry *entry = outer->entry_;
    return view_of(outer->apply_, entry ? entry->first : NULL, outer->is_later);
}

TrpSavedEntry trp_entry_next(const TrpSavedEntry *entry) {
    const TrpStateEntry *inner = entry->entry_;
    return view_of(entry->apply_, inner && inner->parent ? inner->next : NULL, entry->is_later);
}

const char *trp_entry_text(const TrpSavedEntry *entry, const char *name) {
    return entry->entry_ ? trp_entry_get(entry->entry_, name) : NULL;
}

bool trp_entry_number(const TrpSavedEntry *entry, const char *name, double *number) {
    const char *text = trp_entry_text(entry, name);
    const char *rest = text ? trp_double_read(text, number) : NULL;
    return (rest && !*rest) ||
           trp_apply_damaged((TrpApply *)entry->apply_, entry->location.line,
                             "<%s> needs a number for %s", entry->name ? entry->name : "", name);
}

TrpPresence trp_entry_object(const TrpSavedEntry *entry, const char *name, TrpObject **object) {
    TrpApply *apply = entry->apply_;
    TrpAddress address = entry->entry_ ? trp_entry_address(entry->entry_, name) : (TrpAddress){0};
    TrpFound found = trp_apply_find(apply, address);
    if (!(found.target && found.target->object) && !(found.former && found.former->object)) {
        found.target = trp_apply_target(apply, address);
    }
    bool stays = found.target && found.target->object;
    *object = stays ? found.target->object : found.former ? found.former->object : NULL;
    if (!trp_class_of_(*object)) {
        *object = NULL;
        return trp_address_is_set(address) ? TRP_ABSENT : TRP_PRESENT;
    }
    if (!stays) {
        return TRP_LEAVING;
    }
    const TrpKeptObject *kept = trp_map_pointer(&apply->kept->by_handle, (*object)->handle_);
    return trp_is_stand_in(found.target) || (kept && kept->lineage) ? TRP_STAND_IN : TRP_PRESENT;
}

void trp_entry_values(const TrpSavedEntry *entry, TrpValueFinder *find, void *user) {
    const TrpStateEntry *saved = entry->entry_;
    for (const TrpDatum *datum = saved ? saved->values : NULL; datum; datum = datum->next) {
        const TrpType *type = NULL;
        void *value = find(user, datum->name, &type);
        if (value && type) {
            trp_convert(entry->apply_, datum, type, value, NULL);
        }
    }
}

uint32_t trp_entry_hidden_items(const TrpSavedEntry *entry, const char *name, const TrpType *type,
                                TrpArray *value, uint32_t count) {
    TrpApply *apply = entry->apply_;
    const TrpDatum *datum = ((const TrpStateEntry *)entry->entry_)->values;
    while (datum && strcmp(datum->name, name) != 0) {
        datum = datum->next;
    }
    uint32_t saved = 0, hidden = 0;
    for (const TrpDatum *item = datum ? datum->first : NULL; item; item = item->next) {
        saved++;
    }
    bool *is_taken = saved > value->count ? trp_apply_new(apply, bool, saved) : NULL;
    if (is_taken) {
        trp_convert(apply, datum, type, value, is_taken);
    }
    for (uint32_t i = 0; is_taken && i < count && i < saved; i++) {
        hidden += !is_taken[i];
    }
    return hidden;
}

/* ---- Restoring ---- */

static void keep(TrpApply *apply, const TrpStateEntry *entry) {
    TrpDifference *store = &apply->kept->store;
    (void)trp_difference_push(store, &store->entries,
                              trp_entry_copy(store, apply->world->registry, entry));
}

static bool is_or_was(const TrpSystem *system, const char *name) {
    return name && (strcmp(system->name, name) == 0 || trp_names_include(system->was, name));
}

bool trp_keeps_state_of(const TrpWorld *world, const TrpSystem *system) {
    for (uint32_t i = 0; world->kept && i < world->kept->store.entries.count; i++) {
        const TrpStateEntry *entry = world->kept->store.entries.items[i];
        if (trp_names_include(system->entries, entry->tag) ||
            (system->state && strcmp(entry->tag, "system") == 0 &&
             is_or_was(system, trp_entry_get(entry, "name")))) {
            return true;
        }
    }
    return false;
}

static const TrpRunningSystem *find_named(const TrpWorld *world, const char *name) {
    TRP_EACH_SYSTEM (running, world) {
        if (running->state_type && is_or_was(running->system, name)) {
            return running;
        }
    }
    return NULL;
}

static TrpLoaded restore_reflected_state(TrpApply *apply, const TrpStateEntry *entry) {
    const char *name = trp_entry_get(entry, "name");
    const TrpRunningSystem *running = find_named(apply->world, name);
    if (!running) {
        trp_apply_say(apply, entry, TRP_WARNING, TRP_UNKNOWN_MARKUP,
                      "this build has no system '%s' with a state, so that is kept but not used",
                      name ? name : "");
        return TRP_LOAD_KEEP;
    }
    trp_apply_system_values(apply, running, entry->values);
    return TRP_LOADED;
}

/* A text save is read before its world exists, and so before the tags' system is registered. */
bool trp_is_known_entry(const TrpRegistry *registry, const char *tag) {
    return trp_names_include("system outside binding saved-alone formerly", tag) ||
           trp_names_include(trp_tag_system.entries, tag) || trp_system_of_entry(registry, tag);
}

static TrpLoaded restore_entry(TrpApply *apply, const TrpStateEntry *entry, bool is_later) {
    TrpWorld *world = apply->world;
    if (entry->tag != apply->last_tag) {
        apply->last_tag = entry->tag;
        apply->last_system = trp_system_of_entry(world->registry, entry->tag);
    }
    const TrpSystem *system = apply->last_system;
    void *state = system ? trp_system_state(world, system) : NULL;
    TrpSavedEntry view = view_of(apply, entry, is_later);
    if (system) {
        return state ? system->load(world, state, &view) : TRP_LOAD_FAILED;
    }
    return strcmp(entry->tag, "system") == 0        ? restore_reflected_state(apply, entry)
           : strcmp(entry->tag, "binding") == 0     ? trp_restore_binding(apply, &view)
           : strcmp(entry->tag, "saved-alone") == 0 ? trp_restore_saved_alone(apply, &view)
           : strcmp(entry->tag, "outside") == 0     ? trp_restore_outside_targets(apply, entry)
                                                    : TRP_LOAD_KEEP;
}

static bool restore_entries(TrpApply *apply, const TrpStateEntry *const *entries, uint32_t count,
                            bool is_later) {
    bool done = true;
    trp_hooks_enter(apply->world);
    for (uint32_t i = 0; i < count; i++) {
        apply->is_muted = entries[i]->was_kept;
        TrpLoaded loaded = restore_entry(apply, entries[i], is_later);
        apply->is_muted = false;
        done &= loaded != TRP_LOAD_FAILED;
        if (loaded == TRP_LOAD_LATER && !is_later) {
            (void)trp_apply_push(apply, &apply->later_entries, entries[i]);
        } else if (loaded == TRP_LOAD_KEEP || loaded == TRP_LOAD_LATER) {
            keep(apply, entries[i]);
        }
    }
    trp_hooks_leave(apply->world);
    return done;
}

bool trp_begin_restoring_systems(TrpApply *apply) {
    const TrpDifference *difference = apply->difference;
    apply->world->is_restoring = true;
    apply->world->is_receiving = difference->is_arrival;
    trp_systems_tell(apply->world, TRP_RESTORE_BEGINS);
    return restore_entries(apply, (const TrpStateEntry *const *)difference->entries.items,
                           difference->entries.count, false);
}

bool trp_end_restoring_systems(TrpApply *apply) {
    bool done =
        restore_entries(apply, apply->later_entries.items, apply->later_entries.count, true);
    apply->world->is_restoring = false;
    trp_systems_track_all(apply->world);
    trp_systems_tell(apply->world, TRP_RESTORE_ENDS);
    return done;
}
