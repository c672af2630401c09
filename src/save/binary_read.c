/* Reading a binary save into a difference. The checksum has passed by now, but a file can be
 * forged, so all that applying relies on is checked. Whatever is wrong, and a lack of memory too,
 * fails the byte reader; every later read then gives zero, which ends each list. */
#include "reflect/value.h"
#include "save/binary.h"

typedef struct String {
    const char *text;
    const TrpType *type; /* that it names, once it has been used so */
} String;

typedef struct Reader {
    TrpByteReader bytes;
    TrpRegistry *registry;
    TrpDifference *difference;
    TRP_ARRAY(String) strings;
    uint64_t serial; /* of the instance that is being read */
} Reader;

TRP_ALWAYS_INLINE bool expect(Reader *reader, bool holds) {
    return holds || trp_reader_fail(&reader->bytes);
}

/* NULL once reading has failed. */
TRP_ALWAYS_INLINE void *take(Reader *reader, size_t count, size_t size) {
    void *block =
        reader->bytes.failed ? NULL : trp_difference_take(reader->difference, count, size);
    return expect(reader, block != NULL) ? block : NULL;
}

/* Gives a list as many zeroed items as the file says that it has. */
static void take_items(Reader *reader, TrpArray *list, size_t size) {
    uint32_t count = trp_take_count(&reader->bytes);
    list->items = count ? take(reader, count, size) : NULL;
    list->count = list->items ? count : 0;
}
#define TAKE_LIST(reader, list) take_items(reader, &(list).any, sizeof *(list).items)

/* ---- Strings and numbers ---- */

TRP_NEVER_INLINE String *take_new_string(Reader *reader) {
    String string = {trp_take_text(&reader->bytes), NULL};
    return expect(reader,
                  string.text && trp_difference_push(reader->difference, &reader->strings, string))
               ? &reader->strings.items[reader->strings.count - 1]
               : NULL;
}

TRP_ALWAYS_INLINE String *take_string(Reader *reader) {
    uint32_t code =
        trp_take_below(&reader->bytes, TRP_STRING_FIRST + (uint64_t)reader->strings.count);
    return code >= TRP_STRING_FIRST ? &reader->strings.items[code - TRP_STRING_FIRST]
           : code == TRP_STRING_NEW ? take_new_string(reader)
                                    : NULL;
}

TRP_ALWAYS_INLINE const char *take_optional(Reader *reader) {
    const String *string = take_string(reader);
    return string ? string->text : NULL;
}

static const char *take_name(Reader *reader) {
    const char *name = take_optional(reader);
    return expect(reader, name != NULL) ? name : "";
}

/* A text save cannot hold an empty one where this is used, and either form must become the other.
 */
static const char *unless_empty(Reader *reader, const char *text) {
    expect(reader, !text || *text);
    return text;
}

static double take_time(Reader *reader) {
    double time;
    trp_take_into(&reader->bytes, &time, sizeof time);
    return expect(reader, time >= 0) ? time : 0;
}

TRP_ALWAYS_INLINE TrpAddress take_address(Reader *reader) {
    uint64_t code = trp_take_varint(&reader->bytes);
    return (TrpAddress){code ? code - 1 : reader->serial, take_optional(reader)};
}

/* ---- Values ---- */

TRP_ALWAYS_INLINE const TrpType *take_type(Reader *reader) {
    String *name = take_string(reader);
    if (name && !name->type) {
        const TrpBuiltInType *row = trp_built_in_named(name->text);
        name->type = row && trp_is_saved_as_bytes(row->kind)
                         ? trp_type_built_in(reader->registry, row->kind, row->size, row->info)
                         : NULL;
    }
    const TrpType *type = name ? name->type : NULL;
    expect(reader, type != NULL);
    return type;
}

static TrpDatum *take_datums(Reader *reader, int depth) {
    TrpDatum *first = NULL, **end = &first;
    for (uint64_t flags = TRP_DATUM_NEXT; flags & TRP_DATUM_NEXT;) {
        flags = trp_take_varint(&reader->bytes);
        const char *name = take_optional(reader);
        const TrpType *type = flags & TRP_DATUM_BYTES ? take_type(reader) : NULL;
        TrpDatum *datum = reader->bytes.failed ? NULL : trp_datum_new(reader->difference, type);
        if (!expect(reader, datum && depth <= TRP_MAX_DATUM_DEPTH && (name || depth > 1))) {
            return NULL;
        }
        datum->name = name;
        datum->is_away = flags & TRP_DATUM_AWAY;
        if (type) {
            trp_take_into(&reader->bytes, datum + 1, type->size);
            expect(reader, type->kind != TRP_TYPE_BOOL || *(const uint8_t *)datum->bytes <= 1);
        } else if (flags & TRP_DATUM_TEXT) {
            datum->text = take_name(reader);
        }
        if (flags & TRP_DATUM_TARGET) {
            datum->target = take_address(reader);
        }
        if (flags & TRP_DATUM_CHILDREN) {
            datum->first = take_datums(reader, depth + 1);
        }
        TRP_APPEND(end, datum);
    }
    return first;
}

/* ---- Entries and records ---- */

static void take_fields(Reader *reader, TrpArray *list) {
    take_items(reader, list, sizeof(TrpField));
    TrpField *fields = list->items;
    for (uint32_t i = 0; i < list->count; i++) {
        fields[i].name = take_name(reader);
        fields[i].text = take_name(reader);
        fields[i].serial = trp_take_varint(&reader->bytes);
    }
}

/* An entry's `line` is free here, and says meanwhile whether a sibling follows it. */
static TrpStateEntry *take_entries(Reader *reader) {
    TrpStateEntry *first = NULL, **link = &first, *parent = NULL;
    while (link) {
        TrpStateEntry *entry = *link = take(reader, 1, sizeof *entry);
        if (!entry) {
            return NULL;
        }
        uint64_t flags = trp_take_varint(&reader->bytes);
        entry->parent = parent;
        entry->tag = take_name(reader);
        entry->text = take_optional(reader);
        take_fields(reader, &entry->fields.any);
        entry->values = flags & TRP_ENTRY_VALUES ? take_datums(reader, 1) : NULL;
        entry->line = flags & TRP_ENTRY_NEXT;
        if (flags & TRP_ENTRY_CHILDREN) {
            parent = entry;
            link = &entry->first;
            continue;
        }
        while (entry && !entry->line) {
            entry = entry->parent;
        }
        link = entry ? &entry->next : NULL;
        if (entry) {
            entry->line = 0;
            parent = entry->parent;
        }
    }
    return first;
}

static TrpSavedTimer *take_timers(Reader *reader) {
    TrpSavedTimer *first = NULL, **end = &first, *timer;
    do {
        if ((timer = take(reader, 1, sizeof *timer)) != NULL) {
            timer->function = unless_empty(reader, take_name(reader));
            timer->due = take_time(reader);
            timer->period = take_time(reader);
            timer->turn = trp_take_varint(&reader->bytes);
        }
        TRP_APPEND(end, timer);
    } while (trp_take_varint(&reader->bytes));
    return first;
}

static TrpRecord *take_records(Reader *reader) {
    TrpRecord *first = NULL, **end = &first;
    for (uint64_t flags = TRP_RECORD_NEXT; flags & TRP_RECORD_NEXT;) {
        TrpRecord *record = take(reader, 1, sizeof *record);
        if (!record) {
            return NULL;
        }
        flags = trp_take_varint(&reader->bytes);
        record->part = unless_empty(reader, take_optional(reader));
        if (flags & TRP_RECORD_PLACE) {
            record->turn = trp_take_varint(&reader->bytes);
            record->parent = take_address(reader);
        }
        if (flags & TRP_RECORD_HOME) {
            record->home = take_address(reader);
        }
        record->versions = flags & TRP_RECORD_VERSIONS ? take_name(reader) : NULL;
        record->name = flags & TRP_RECORD_NAME ? take_name(reader) : NULL;
        record->lineage = flags & TRP_RECORD_LINEAGE ? take_name(reader) : NULL;
        record->values = flags & TRP_RECORD_VALUES ? take_datums(reader, 1) : NULL;
        record->timers = flags & TRP_RECORD_TIMERS ? take_timers(reader) : NULL;
        record->unknown = flags & TRP_RECORD_UNKNOWN ? take_entries(reader) : NULL;
        record->is_destroyed = flags & TRP_RECORD_DESTROYED;
        record->is_deferred = flags & TRP_RECORD_DEFERRED;
        record->is_displaced = flags & TRP_RECORD_DISPLACED;
        record->is_transient = flags & TRP_RECORD_TRANSIENT;
        TRP_APPEND(end, record);
    }
    return first;
}

/* ---- Sources and instances ---- */

static void take_part(Reader *reader, const TrpSavedSource *source, uint32_t index) {
    TrpSavedPart *part = &source->parts[index];
    part->address = unless_empty(reader, take_optional(reader));
    part->parent = TRP_NO_NODE;
    expect(reader, !part->address == !index);
    if (!source->has_tree) {
        return;
    }
    part->lineage = take_name(reader);
    uint32_t code = trp_take_below(&reader->bytes, ((uint64_t)index + 1) << 1);
    part->parent = index && expect(reader, code >> 1) ? index - (code >> 1) : TRP_NO_NODE;
    TrpTransform *transform = code & 1 ? take(reader, 1, sizeof *transform) : NULL;
    if (transform) {
        trp_take_into(&reader->bytes, transform, sizeof *transform);
    }
    part->transform = transform;
}

static void take_source(Reader *reader, TrpSavedSource *source) {
    const TrpDifference *difference = reader->difference;
    source->class_name = unless_empty(reader, take_name(reader));
    uint32_t level = trp_take_below(&reader->bytes, difference->levels.count + 1ull);
    source->level = level ? difference->levels.items[level - 1] : NULL;
    source->prefab = take_optional(reader);
    source->root = take_optional(reader);
    source->has_tree = trp_take_below(&reader->bytes, 2);
    expect(reader, source->count <= trp_bytes_left(&reader->bytes));
    source->parts = take(reader, source->count, sizeof *source->parts);
    for (uint32_t i = 0; source->parts && i < source->count && !reader->bytes.failed; i++) {
        take_part(reader, source, i);
    }
    source->overrides = trp_take_below(&reader->bytes, 2) ? take_records(reader) : NULL;
}

static uint32_t checked_slot(uint32_t slot) {
    return slot < TRP_MAX_OBJECTS * 2u ? slot : TRP_ANY_SLOT;
}

static void take_instance(Reader *reader, TrpSavedInstance *instance, const uint32_t **last_slots) {
    const TrpDifference *difference = reader->difference;
    uint64_t step = trp_take_varint(&reader->bytes);
    uint32_t number = trp_take_below(&reader->bytes, difference->sources.count + 1ull);
    uint64_t flags = trp_take_varint(&reader->bytes);
    if (!expect(reader, number && step && step < UINT64_MAX - reader->serial)) {
        return;
    }
    instance->serial = reader->serial += step;
    instance->source = difference->sources.items[number - 1];
    instance->is_actor = flags & TRP_INSTANCE_ACTOR;
    instance->is_requested = flags & TRP_INSTANCE_REQUESTED;
    uint32_t count = instance->source->count;
    if ((flags & TRP_INSTANCE_SLOTS) && expect(reader, count <= trp_bytes_left(&reader->bytes)) &&
        (instance->slots = take(reader, count, sizeof(uint32_t))) != NULL) {
        const uint32_t *last = last_slots[number];
        for (uint32_t i = 0; i < count; i++) {
            instance->slots[i] = checked_slot(
                (last ? last[i] : 0) + (uint32_t)trp_unzigzag(trp_take_varint(&reader->bytes)));
        }
        last_slots[number] = instance->slots;
    }
    instance->records = flags & TRP_INSTANCE_RECORDS ? take_records(reader) : NULL;
}

/* ---- The whole ---- */

static void take_sources(Reader *reader) {
    TrpDifference *difference = reader->difference;
    TAKE_LIST(reader, difference->levels);
    for (uint32_t i = 0; i < difference->levels.count; i++) {
        TrpSavedLevel *level = difference->levels.items[i] = take(reader, 1, sizeof *level);
        if (level) {
            level->number = i + 1;
            level->path = take_optional(reader);
            level->text = take_optional(reader);
        }
    }
    for (uint32_t i = 0; i < difference->sources.count && !reader->bytes.failed; i++) {
        take_source(reader, difference->sources.items[i]);
    }
    TAKE_LIST(reader, difference->classes);
    TRP_EACH_ITEM (saved, difference->classes) {
        saved->name = take_name(reader);
        take_fields(reader, &saved->numbers.any);
    }
}

static void take_history(Reader *reader, TrpHistory *history) {
    TAKE_LIST(reader, history->tickets);
    TRP_EACH_ITEM (ticket, history->tickets) {
        *ticket = trp_take_u64(&reader->bytes);
    }
    TAKE_LIST(reader, history->levels);
    TRP_EACH_ITEM (level, history->levels) {
        level->path = take_name(reader);
        level->size = trp_take_count(&reader->bytes);
        level->bytes = trp_take_bytes(&reader->bytes, level->size);
    }
}

static void take_instances(Reader *reader) {
    TrpDifference *difference = reader->difference;
    TAKE_LIST(reader, difference->sources);
    for (uint32_t i = 0; i < difference->sources.count; i++) {
        TrpSavedSource *source = difference->sources.items[i] = take(reader, 1, sizeof *source);
        if (source) {
            source->number = i + 1;
            expect(reader, (source->count = trp_take_count(&reader->bytes)) != 0);
        }
    }
    const uint32_t **last_slots = take(reader, difference->sources.count + 1u, sizeof *last_slots);
    TAKE_LIST(reader, difference->instances);
    for (uint32_t i = 0; last_slots && i < difference->instances.count && !reader->bytes.failed;
         i++) {
        take_instance(reader, &difference->instances.items[i], last_slots);
    }
}

static void take_body(Reader *reader) {
    TrpDifference *difference = reader->difference;
    take_instances(reader);
    uint64_t last_serial = reader->serial;
    reader->serial = 0;
    while (trp_take_varint(&reader->bytes) && !reader->bytes.failed) {
        TrpStateEntry *entry = take_entries(reader);
        expect(reader, entry && !entry->next &&
                           trp_difference_push(difference, &difference->entries, entry));
    }
    difference->frame = trp_take_varint(&reader->bytes);
    difference->reached = take_time(reader);
    difference->random = trp_take_u64(&reader->bytes);
    difference->next_serial = trp_take_varint(&reader->bytes);
    expect(reader, trp_difference_is_in_range(difference) && last_serial < difference->next_serial);
    difference->current_scene = take_address(reader);
    difference->root = take_address(reader);
    difference->ticket = trp_take_varint(&reader->bytes);
    take_sources(reader);
    TAKE_LIST(reader, difference->held);
    TRP_EACH_ITEM (held, difference->held) {
        held->class_name = take_optional(reader);
        TAKE_LIST(reader, held->slots);
        TRP_EACH_ITEM (slot, held->slots) {
            *slot = checked_slot((uint32_t)trp_take_varint(&reader->bytes));
        }
    }
    take_history(reader, &difference->history);
    expect(reader, !trp_bytes_left(&reader->bytes) &&
                       !(difference->root.serial && difference->history.levels.count));
}

bool trp_binary_read(TrpRegistry *registry, const void *bytes, size_t size,
                     TrpDifference *difference) {
    Reader reader = {.registry = registry, .difference = difference};
    TrpLocation file = {.file = difference->path};
    TrpSaveLabel label;
    if (size > TRP_MAX_FILE_SIZE) {
        return trp_error(&registry->log, TRP_LIMIT_EXCEEDED, file, "the save is larger than %d MiB",
                         TRP_MAX_FILE_SIZE >> 20);
    }
    if (!trp_header_read(bytes, size, &registry->log, difference->path, &label, &reader.bytes)) {
        return false;
    }
    difference->title = *label.title ? trp_difference_text(difference, label.title) : NULL;
    difference->saved_at = label.saved_at;
    difference->time = label.world_time;
    enum { USUAL_GROWTH = 8 }; /* from a save's bytes to its difference's */
    difference->failed |= !trp_arena_expect(
        &difference->arena, (size < SIZE_MAX / USUAL_GROWTH ? size : 0) * USUAL_GROWTH);
    take_body(&reader);
    if (difference->failed) {
        return trp_out_of_memory(&registry->log);
    }
    return !reader.bytes.failed ||
           trp_error(&registry->log, TRP_BAD_DOCUMENT, file,
                     "the save is damaged: its checksum holds, but its contents are malformed");
}
