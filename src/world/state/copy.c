/* Deep copies of a difference's pieces, for what a world keeps after the difference is gone. */
#include "world/difference.h"

static TrpAddress copy_address(TrpDifference *to, TrpAddress address) {
    return (TrpAddress){address.serial, trp_difference_text(to, address.part)};
}

static TrpDatum *copy_datums(TrpDifference *to, const TrpRegistry *registry, const TrpDatum *list) {
    TrpDatum *first = NULL, **end = &first;
    for (; list; list = list->next) {
        TRP_APPEND(end, list->is_transient ? NULL : trp_datum_copy(to, registry, list));
    }
    return first;
}

TrpDatum *trp_datum_copy(TrpDifference *to, const TrpRegistry *registry, const TrpDatum *datum) {
    TrpDatum *copy = trp_difference_new(to, TrpDatum, 1);
    TrpBuffer scratch = {.allocator = to->arena.allocator};
    if (copy) {
        copy->name = trp_difference_text(to, datum->name);
        copy->text = trp_difference_text(to, trp_datum_text(registry, datum, &scratch));
        copy->target = copy_address(to, datum->target);
        copy->first = copy_datums(to, registry, datum->first);
        copy->was_kept = true;
        copy->is_away = datum->is_away;
    }
    to->failed |= scratch.failed;
    trp_buffer_free(&scratch);
    return copy;
}

static TrpStateEntry *copy_entry_alone(TrpDifference *to, const TrpRegistry *registry,
                                       const TrpStateEntry *entry, TrpStateEntry *parent) {
    TrpStateEntry *copy = trp_difference_new(to, TrpStateEntry, 1);
    if (!copy) {
        return NULL;
    }
    *copy = (TrpStateEntry){.tag = trp_difference_text(to, entry->tag),
                            .text = trp_difference_text(to, entry->text),
                            .values = copy_datums(to, registry, entry->values),
                            .parent = parent,
                            .was_kept = true};
    TRP_EACH_ITEM (field, entry->fields) {
        (void)trp_difference_push(to, &copy->fields,
                                  (TrpField){trp_difference_text(to, field->name),
                                             trp_difference_text(to, field->text), field->serial});
    }
    return copy;
}

TrpStateEntry *trp_entry_copy(TrpDifference *to, const TrpRegistry *registry,
                              const TrpStateEntry *entry) {
    TrpStateEntry *root = copy_entry_alone(to, registry, entry, NULL), *copy = root;
    for (const TrpStateEntry *at = entry, *next; copy && (next = trp_entry_walk(at, entry));
         at = next) {
        if (next->parent == at) {
            copy = copy->first = copy_entry_alone(to, registry, next, copy);
            continue;
        }
        for (; at->next != next && copy->parent; at = at->parent) {
            copy = copy->parent;
        }
        copy = copy->next = copy_entry_alone(to, registry, next, copy->parent);
    }
    return root;
}

TrpSavedTimer *trp_saved_timer_copy(TrpDifference *to, const TrpSavedTimer *timer) {
    TrpSavedTimer *copy = trp_difference_new(to, TrpSavedTimer, 1);
    if (copy) {
        *copy = (TrpSavedTimer){trp_difference_text(to, timer->function), timer->due, timer->period,
                                timer->turn, .was_kept = true};
    }
    return copy;
}

TrpRecord *trp_record_copy(TrpDifference *to, const TrpRegistry *registry,
                           const TrpRecord *record) {
    TrpRecord *copy = trp_difference_new(to, TrpRecord, 1);
    if (!copy) {
        return NULL;
    }
    *copy = (TrpRecord){.part = trp_difference_text(to, record->part),
                        .lineage = trp_difference_text(to, record->lineage),
                        .versions = trp_difference_text(to, record->versions),
                        .name = trp_difference_text(to, record->name),
                        .turn = record->turn,
                        .parent = copy_address(to, record->parent),
                        .home = copy_address(to, record->home),
                        .values = copy_datums(to, registry, record->values),
                        .is_destroyed = record->is_destroyed,
                        .is_deferred = record->is_deferred,
                        .is_transient = record->is_transient,
                        .is_displaced = record->is_displaced,
                        .was_kept = true};
    TrpSavedTimer **timers = &copy->timers;
    for (const TrpSavedTimer *timer = record->timers; timer; timer = timer->next) {
        TRP_APPEND(timers, trp_saved_timer_copy(to, timer));
    }
    TrpStateEntry **unknown = &copy->unknown;
    for (const TrpStateEntry *entry = record->unknown; entry; entry = entry->next) {
        TRP_APPEND(unknown, trp_entry_copy(to, registry, entry));
    }
    return copy;
}

/* The copy has no level, since the world may let go of that. */
TrpSavedSource *trp_source_copy(TrpDifference *to, const TrpRegistry *registry,
                                const TrpSavedSource *source) {
    TrpSavedSource *copy = trp_difference_new(to, TrpSavedSource, 1);
    TrpSavedPart *parts = trp_difference_new(to, TrpSavedPart, source->count);
    if (!copy || !parts) {
        return NULL;
    }
    *copy = (TrpSavedSource){.class_name = trp_difference_text(to, source->class_name),
                             .prefab = trp_difference_text(to, source->prefab),
                             .root = trp_difference_text(to, source->root),
                             .parts = parts,
                             .count = source->count,
                             .has_tree = source->has_tree};
    for (uint32_t i = 0; i < source->count; i++) {
        TrpSavedPart part = source->parts[i];
        TrpTransform *transform = part.transform ? trp_difference_new(to, TrpTransform, 1) : NULL;
        parts[i] = (TrpSavedPart){
            trp_difference_text(to, part.address), trp_difference_text(to, part.lineage),
            part.parent, transform ? memcpy(transform, part.transform, sizeof *transform) : NULL,
            false};
    }
    TrpRecord **end = &copy->overrides;
    for (const TrpRecord *record = source->overrides; record; record = record->next) {
        TRP_APPEND(end, trp_record_copy(to, registry, record));
    }
    return copy;
}
