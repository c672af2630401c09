#include "state/systems.h"

#include "base/number.h"
#include "gameplay/saving.h"
#include "graph/waiting.h"
#include "overlap/overlap.h"

/* ---- Capturing ---- */

TrpStateEntry *trp_capture_entry(TrpCapture *capture, const char *tag, const char *const *fields) {
    TrpDifference *difference = capture->difference;
    uint32_t count = 0;
    for (const char *const *field = fields; *field; field += 2) {
        count += field[1] != NULL;
    }
    TrpStateEntry *entry =
        trp_difference_take(difference, 1, sizeof *entry + count * sizeof(TrpField));
    if (entry) {
        entry->tag = tag;
        entry->fields.items = (TrpField *)(void *)(entry + 1);
    }
    for (; entry && *fields; fields += 2) {
        if (fields[1]) {
            entry->fields.items[entry->fields.count++] = (TrpField){fields[0], fields[1]};
        }
    }
    return entry;
}

const char *trp_capture_address_text(TrpCapture *capture, const void *object) {
    trp_buffer_truncate(&capture->text, 0);
    trp_address_write(trp_capture_address(capture, object), &capture->text);
    return object ? trp_difference_buffer(capture->difference, &capture->text) : NULL;
}

const char *trp_capture_number_text(TrpCapture *capture, double number) {
    char text[TRP_NUMBER_TEXT_SIZE];
    trp_double_write(text, number);
    return trp_difference_text(capture->difference, text);
}

static void capture_overlaps(TrpCapture *capture) {
    TrpDifference *difference = capture->difference;
    TrpOverlapList overlaps = {0};
    difference->failed |= !trp_overlaps_list(capture->world, &difference->storage, &overlaps);
    TRP_EACH_ITEM (overlap, overlaps) {
        const char *first = trp_capture_address_text(capture, overlap->actors[0]);
        const char *second = trp_capture_address_text(capture, overlap->actors[1]);
        (void)trp_difference_push(
            difference, &difference->entries,
            trp_capture_entry(capture, "overlap", TRP_FIELDS("object", first, "actor", second)));
    }
}

void trp_capture_systems(TrpCapture *capture) {
    trp_capture_outside_targets(capture);
    trp_capture_gameplay(capture);
    capture_overlaps(capture);
    trp_capture_calls(capture);
}

/* ---- Restoring ---- */

bool trp_entry_object(TrpApply *apply, const TrpStateEntry *entry, const char *name,
                      TrpObject **object) {
    const char *address = trp_entry_get(entry, name);
    const TrpTarget *target = trp_apply_find(apply, trp_address_read(address)).target;
    *object =
        target && !trp_is_stand_in(target) && trp_class_of_(target->object) ? target->object : NULL;
    return !address || *object;
}

bool trp_entry_number(TrpApply *apply, const TrpStateEntry *entry, const char *name,
                      double *number) {
    const char *text = trp_entry_get(entry, name),
               *rest = text ? trp_double_read(text, number) : NULL;
    return (rest && !*rest && *number >= 0) ||
           trp_apply_damaged(apply, entry->line, "<%s> needs a number for %s", entry->tag, name);
}

/* An actor that is leaving counts, since the other has yet to hear that. */
static TrpActor *find_overlapper(TrpApply *apply, const TrpStateEntry *entry, const char *name) {
    TrpFound found = trp_apply_find(apply, trp_address_read(trp_entry_get(entry, name)));
    TrpObject *object = found.target && found.target->object ? found.target->object
                        : found.former                       ? found.former->object
                                                             : NULL;
    return trp_cast(TrpActor, object);
}

static TrpOutcome restore_overlap(TrpApply *apply, const TrpStateEntry *entry) {
    return trp_overlap_restore(find_overlapper(apply, entry, "object"),
                               find_overlapper(apply, entry, "actor"))
               ? TRP_RESTORED
               : TRP_FAILED;
}

typedef struct EntryKind {
    const char *tag;
    TrpRestoreStage stage;
    TrpOutcome (*restore)(TrpApply *apply, const TrpStateEntry *entry);
} EntryKind;

static const EntryKind entry_kinds[] = {
    {"feature", TRP_AFTER_ON_REGISTER, trp_restore_fact},
    {"overlap", TRP_AFTER_ON_REGISTER, restore_overlap},
    {"call", TRP_BEFORE_HOOKS, trp_restore_call},
    {"listener", TRP_AFTER_ON_REGISTER, trp_restore_fact},
    {"request", TRP_AFTER_ON_REGISTER, trp_restore_fact},
    {"extension-handler", TRP_AFTER_ON_REGISTER, trp_restore_fact},
    {"possession", TRP_BEFORE_HOOKS, trp_restore_possession},
    {"outside", TRP_BEFORE_HOOKS, trp_restore_outside_targets},
};

static const EntryKind *kind_of(const char *tag) {
    for (size_t i = 0; i < TRP_COUNT(entry_kinds); i++) {
        if (strcmp(entry_kinds[i].tag, tag) == 0) {
            return &entry_kinds[i];
        }
    }
    return NULL;
}

bool trp_is_known_entry(const char *tag) {
    return kind_of(tag) != NULL;
}

/* In a reload the modules forget what they had, and so start from the same place as in a load. */
static bool begin_restoring(TrpApply *apply) {
    TrpWorld *world = apply->world;
    trp_waiting_clear(world);
    if (!trp_gameplay_begin_restore(world)) {
        return false;
    }
    TRP_EACH_ITEM (target, apply->in_order) {
        if (!(*target)->changes_actor && !trp_gameplay_rejoin((*target)->object)) {
            return false;
        }
    }
    return true;
}

bool trp_restore_systems(TrpApply *apply, TrpRestoreStage stage) {
    TrpDifference *store = &apply->kept->store;
    if (stage == TRP_BEFORE_HOOKS && !begin_restoring(apply)) {
        return false;
    }
    bool done = true;
    TRP_EACH_ITEM (each, apply->difference->entries) {
        const TrpStateEntry *entry = *each;
        const EntryKind *kind = kind_of(entry->tag);
        if ((kind ? kind->stage : TRP_BEFORE_HOOKS) != stage) {
            continue;
        }
        apply->is_muted = entry->was_kept;
        TrpOutcome outcome = kind ? kind->restore(apply, entry) : TRP_KEEP;
        apply->is_muted = false;
        done &= outcome != TRP_FAILED;
        if (outcome == TRP_KEEP) {
            (void)trp_difference_push(store, &store->entries,
                                      trp_entry_copy(store, apply->world->registry, entry));
        }
    }
    if (stage == TRP_AFTER_ON_REGISTER) {
        trp_gameplay_end_restore(apply->world);
    }
    return done;
}
