/* Migrating the objects that were saved by an earlier version of their classes. */
#include "base/number.h"
#include "world/state/apply.h"

#include <troupe/migrate.h>

struct TrpOldValues {
    TrpApply *apply;
    const TrpTarget *target;
    uint32_t version;
};

/* A class that the record does not list had no version. */
static uint64_t saved_version(const TrpRecord *record, const TrpClass *cls) {
    const char *list = record->versions;
    uint64_t version = 0;
    for (const char *colon; list && (colon = strchr(list, ':')) != NULL;
         list = strchr(colon, ' ')) {
        list += *list == ' ';
        const char *name = trp_names_find(&cls->kind.registry->names, list, (size_t)(colon - list));
        if (name && trp_class_find(cls->kind.registry, name) == cls &&
            trp_uint_read(colon + 1, &version)) {
            break;
        }
    }
    return version;
}

/* A class that the object has only now gained has no old values. */
bool trp_check_versions(TrpApply *apply, const TrpTarget *target, bool *is_outdated) {
    const TrpRecord *record = target->record;
    for (const TrpClass *cls = record && record->values ? target->begun->native : NULL; cls;
         cls = cls->parent) {
        uint64_t version = saved_version(record, cls);
        *is_outdated |= version < cls->settings.version && cls->migrate;
        if (version > cls->settings.version) {
            return trp_error(trp_world_log(apply->world), TRP_NEWER_VERSION,
                             trp_apply_location(apply, record->line),
                             "this was saved by a newer build, where %s had version %llu, not %u",
                             cls->name, (unsigned long long)version, cls->settings.version);
        }
    }
    return true;
}

uint32_t trp_old_version(const TrpOldValues *old) {
    return trp_check_given(NULL, old) ? old->version : 0;
}

static TrpKeptValue **kept_values(const TrpApply *apply, const TrpTarget *target) {
    TrpKeptObject *kept = trp_map_pointer(&apply->kept->by_handle, target->object->handle_);
    return kept ? &kept->values : NULL;
}

static void stop_keeping(const TrpOldValues *old, const char *name) {
    for (TrpKeptValue **link = kept_values(old->apply, old->target); link && *link;
         link = &(*link)->next) {
        if (strcmp((*link)->datum->name, name) == 0) {
            *link = (*link)->next;
            return;
        }
    }
}

/* `value` changes only if the whole of what was saved fits. */
static bool read_whole(TrpApply *apply, const TrpDatum *datum, const TrpType *type, void *value) {
    const TrpAllocator *allocator = &apply->world->allocator;
    void *read = trp_arena_zeroed(&apply->work.arena, 1, type->size, type->alignment);
    apply->work.failed |= !read;
    bool done = read && trp_convert(apply, datum, type, read, NULL) == TRP_CONVERTED_WHOLE;
    if (read) {
        trp_value_release(allocator, type, done ? value : read);
    }
    if (done) {
        memcpy(value, read, type->size);
    }
    return done;
}

bool trp_old_read_(TrpOldValues *old, const char *name, const TrpInfo *type, void *value) {
    if (!trp_check_given(NULL, old) || !trp_check_given(trp_world_log(old->apply->world), name) ||
        !trp_check_given(trp_world_log(old->apply->world), value)) {
        return false;
    }
    const TrpDatum *datum = old->target->record->values;
    while (datum && strcmp(datum->name, name) != 0) {
        datum = datum->next;
    }
    const TrpType *wanted = datum ? trp_type_(old->apply->world->registry, type) : NULL;
    bool done = wanted && read_whole(old->apply, datum, wanted, value);
    if (done) {
        stop_keeping(old, name);
    }
    return done;
}

void trp_migrate(TrpApply *apply, const TrpTarget *target) {
    const TrpRecord *record = target->record;
    TrpLocation location = trp_apply_location(apply, record->line);
    for (uint32_t level = 0; level < target->begun->native->kind.levels; level++) {
        const TrpClass *cls = target->begun->kind.lineage[level];
        TrpOldValues old = {apply, target, (uint32_t)saved_version(record, cls)};
        if (cls->migrate && old.version < cls->settings.version && trp_class_of_(target->object)) {
            trp_note(&apply->log, TRP_CONVERTED, location, "%s is migrated from version %u to %u",
                     cls->name, old.version, cls->settings.version);
            cls->migrate(target->object, &old, &(TrpCallable){cls->migrate, (void *)cls});
        }
    }
    TrpKeptValue **kept = kept_values(apply, target);
    for (const TrpKeptValue *each = kept ? *kept : NULL; each; each = each->next) {
        trp_warning(&apply->log, each->type ? TRP_BAD_VALUE : TRP_UNKNOWN_PROPERTY, location,
                    "neither %s nor its migration could use all of the saved '%s', which is kept",
                    trp_target_node(target)->cls->name, each->datum->name);
    }
}
