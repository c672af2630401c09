/* Writing a difference as a binary save. A lack of memory sets the buffer's `failed`. */
#include "reflect/value.h"
#include "save/binary.h"

enum { RECENT_NAMES = 256, USUAL_BYTES_AN_OBJECT = 12 };

/* A string that has been written, by where it lies in the file. */
typedef struct Written {
    size_t offset;
    uint32_t length;
} Written;

typedef struct RecentName {
    const char *name;
    uint32_t number;
} RecentName;

typedef struct Writer {
    const TrpRegistry *registry;
    TrpBuffer *bytes;
    TrpBuffer text;
    TrpArena arena;
    TrpAllocator storage; /* takes from `arena` */
    TRP_ARRAY(Written) strings;
    TrpMap by_hash; /* to a string's number, plus one */
    /* By pointer, which spares hashing the same name again. Pairs let two that collide stay. */
    RecentName recent[RECENT_NAMES][2];
    const TrpDifference *difference;
    uint32_t *
        *last_slots; /* by source: those of its last instance. NULL until the body has begun. */
    uint64_t serial; /* of the instance that is being written */
} Writer;

/* ---- Strings ---- */

/* Gives its number. */
static uint32_t put_string(Writer *writer, const char *text) {
    TrpBuffer *bytes = writer->bytes;
    size_t length = strlen(text);
    TrpMapEntry *entry = trp_map_add(&writer->storage, &writer->by_hash, trp_hash(text, length, 0));
    bool is_known = entry && entry->number && !bytes->failed;
    Written known = is_known ? writer->strings.items[entry->number - 1] : (Written){0};
    if (is_known && known.length == length &&
        memcmp(bytes->data + known.offset, text, length) == 0) {
        trp_put_varint(bytes, TRP_STRING_FIRST + entry->number - 1);
        return (uint32_t)entry->number - 1;
    }
    trp_put_varint(bytes, TRP_STRING_NEW);
    trp_put_text(bytes, text);
    Written written = {bytes->length - length - 1, (uint32_t)length};
    if (entry && trp_list_push(&writer->storage, &writer->strings, written)) {
        entry->number = writer->strings.count;
    } else {
        bytes->failed = true;
    }
    return writer->strings.count - 1;
}

/* For text that lasts as long as the writer, as that in an instance's records and values may not.
 * It may be NULL. */
TRP_ALWAYS_INLINE void put_name(Writer *writer, const char *name) {
    RecentName *recent = writer->recent[trp_pointer_key(name) * 0x9E3779B97F4A7C15u >> 56];
    if (!name) {
        trp_put_varint(writer->bytes, TRP_STRING_NULL);
    } else if (recent[0].name == name || recent[1].name == name) {
        trp_put_varint(writer->bytes,
                       TRP_STRING_FIRST + (uint64_t)recent[recent[0].name != name].number);
    } else {
        recent[1] = recent[0];
        recent[0] = (RecentName){name, put_string(writer, name)};
    }
}

static void put_real(Writer *writer, double number) {
    trp_put_bytes(writer->bytes, &number, sizeof number);
}

/* Most addresses are in the same instance, or in an early one such as a scene's. */
TRP_ALWAYS_INLINE void put_address(Writer *writer, TrpAddress address, bool is_fleeting) {
    trp_put_varint(writer->bytes, address.serial == writer->serial ? 0 : address.serial + 1);
    if (is_fleeting && address.part) {
        put_string(writer, address.part);
    } else {
        put_name(writer, address.part);
    }
}

/* ---- Values ---- */

/* Processors differ in which NaN they make. */
static void put_number_bytes(Writer *writer, const TrpType *type, const void *value) {
    const uint32_t infinity = 0x7F800000, not_a_number = 0x7FC00000;
    const size_t size = type->size;
    char *room = trp_put_room(writer->bytes, TRP_LARGEST_SINGLE);
    if (!room) {
        return;
    }
    if (type->kind == TRP_TYPE_FLOAT && type->size == sizeof(double)) {
        const double number = *(const double *)value,
                     written = isnan(number) ? (double)NAN : number;
        memcpy(room, &written, sizeof written);
    } else if (trp_type_is(type, TRP_REAL)) {
        for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
            uint32_t bits;
            memcpy(&bits, (const char *)value + at, sizeof bits);
            bits = bits << 1 > infinity << 1 ? not_a_number : bits;
            memcpy(room + at, &bits, sizeof bits);
        }
    } else {
        memcpy(room, value, size);
    }
    writer->bytes->length += size;
}

static void put_datums(Writer *writer, const TrpDatum *datum) {
    for (; datum; datum = datum->next) {
        const TrpType *type = datum->type;
        bool has_bytes = type && trp_is_saved_as_bytes(type->kind);
        bool has_target = trp_address_is_set(datum->target);
        trp_put_varint(writer->bytes, (datum->next ? TRP_DATUM_NEXT : 0u) |
                                          (has_bytes     ? TRP_DATUM_BYTES
                                           : datum->text ? TRP_DATUM_TEXT
                                                         : 0u) |
                                          (has_target ? TRP_DATUM_TARGET : 0u) |
                                          (datum->is_away ? TRP_DATUM_AWAY : 0u) |
                                          (datum->first ? TRP_DATUM_CHILDREN : 0u));
        put_name(writer, datum->name);
        if (has_bytes) {
            put_name(writer, type->name);
            put_number_bytes(writer, type, datum->bytes);
        } else if (type) {
            const char *text = trp_datum_text(writer->registry, datum, &writer->text);
            writer->bytes->failed |= !text;
            put_string(writer, text ? text : "");
        } else if (datum->text) {
            put_string(writer, datum->text);
        }
        if (has_target) {
            put_address(writer, datum->target, datum->is_away);
        }
        if (datum->first) {
            put_datums(writer, datum->first);
        }
    }
}

/* ---- Entries and records ---- */

static void put_fields(Writer *writer, const TrpField *fields, uint32_t count) {
    trp_put_varint(writer->bytes, count);
    for (uint32_t i = 0; i < count; i++) {
        put_name(writer, fields[i].name);
        put_name(writer, fields[i].text);
        trp_put_varint(writer->bytes, fields[i].serial);
    }
}

static void put_entry(Writer *writer, const TrpStateEntry *entry, bool has_next) {
    for (const TrpStateEntry *at = entry; at; at = trp_entry_walk(at, entry)) {
        trp_put_varint(writer->bytes,
                       ((at == entry ? has_next : !!at->next) ? TRP_ENTRY_NEXT : 0u) |
                           (at->first ? TRP_ENTRY_CHILDREN : 0u) |
                           (at->values ? TRP_ENTRY_VALUES : 0u));
        put_name(writer, at->tag);
        put_name(writer, at->text);
        put_fields(writer, at->fields.items, at->fields.count);
        put_datums(writer, at->values);
    }
}

static void put_timers(Writer *writer, const TrpSavedTimer *timer) {
    for (; timer; timer = timer->next) {
        put_string(writer, timer->function);
        put_real(writer, timer->due);
        put_real(writer, timer->period);
        trp_put_varint(writer->bytes, timer->turn);
        trp_put_varint(writer->bytes, timer->next != NULL);
    }
}

static unsigned flags_of(const TrpRecord *record) {
    return (record->next ? TRP_RECORD_NEXT : 0u) | (record->values ? TRP_RECORD_VALUES : 0u) |
           (record->turn || trp_address_is_set(record->parent) ? TRP_RECORD_PLACE : 0u) |
           (record->is_destroyed ? TRP_RECORD_DESTROYED : 0u) |
           (record->timers ? TRP_RECORD_TIMERS : 0u) |
           (record->versions ? TRP_RECORD_VERSIONS : 0u) | (record->name ? TRP_RECORD_NAME : 0u) |
           (trp_address_is_set(record->home) ? TRP_RECORD_HOME : 0u) |
           (record->lineage ? TRP_RECORD_LINEAGE : 0u) |
           (record->unknown ? TRP_RECORD_UNKNOWN : 0u) |
           (record->is_deferred ? TRP_RECORD_DEFERRED : 0u) |
           (record->is_displaced ? TRP_RECORD_DISPLACED : 0u) |
           (record->is_transient ? TRP_RECORD_TRANSIENT : 0u);
}

static void put_records(Writer *writer, const TrpRecord *record) {
    for (; record; record = record->next) {
        unsigned flags = flags_of(record);
        trp_put_varint(writer->bytes, flags);
        put_name(writer, record->part);
        if (flags & TRP_RECORD_PLACE) {
            trp_put_varint(writer->bytes, record->turn);
            put_address(writer, record->parent, false);
        }
        if (flags & TRP_RECORD_HOME) {
            put_address(writer, record->home, false);
        }
        const char *names[] = {record->versions, record->name, record->lineage};
        for (size_t i = 0; i < TRP_COUNT(names); i++) {
            if (names[i]) {
                put_string(writer, names[i]);
            }
        }
        put_datums(writer, record->values);
        put_timers(writer, record->timers);
        for (const TrpStateEntry *entry = record->unknown; entry; entry = entry->next) {
            put_entry(writer, entry, entry->next != NULL);
        }
    }
}

/* ---- Sources and instances ---- */

static void put_source(Writer *writer, const TrpSavedSource *source) {
    TrpBuffer *bytes = writer->bytes;
    put_name(writer, source->class_name);
    trp_put_varint(bytes, source->level ? source->level->number : 0);
    put_name(writer, source->prefab);
    put_name(writer, source->root);
    trp_put_varint(bytes, source->has_tree);
    for (uint32_t i = 0; i < source->count; i++) {
        const TrpSavedPart *part = &source->parts[i];
        put_name(writer, part->address);
        if (source->has_tree) {
            put_name(writer, part->lineage);
            trp_put_varint(bytes, (i ? (uint64_t)(i - part->parent) << 1 : 0) | !!part->transform);
            trp_put_bytes(bytes, part->transform, part->transform ? sizeof *part->transform : 0);
        }
    }
    trp_put_varint(bytes, source->overrides != NULL);
    put_records(writer, source->overrides);
}

/* Instances come first, since a capture knows all about their sources only afterwards. */
static void begin_body(Writer *writer) {
    const TrpDifference *difference = writer->difference;
    if (writer->last_slots) {
        return;
    }
    writer->last_slots = trp_arena_new(&writer->arena, uint32_t *, difference->sources.count + 1u);
    writer->bytes->failed |= !writer->last_slots;
    trp_put_varint(writer->bytes, difference->sources.count);
    TRP_EACH_ITEM (source, difference->sources) {
        trp_put_varint(writer->bytes, (*source)->count);
    }
    trp_put_varint(writer->bytes, difference->instances.count + difference->handed_over);
}

/* A slot is written as a step from the one that the same part had in the source's last instance. */
static void put_slots(Writer *writer, const TrpSavedInstance *instance) {
    uint32_t **last = &writer->last_slots[instance->source->number],
             count = instance->source->count;
    if (!*last && !(*last = trp_arena_new(&writer->arena, uint32_t, count))) {
        writer->bytes->failed = true;
        return;
    }
    for (uint32_t part = 0; part < count; part++) {
        trp_put_varint(writer->bytes, trp_zigzag((int32_t)(instance->slots[part] - (*last)[part])));
        (*last)[part] = instance->slots[part];
    }
}

static void put_instance(void *user, const TrpSavedInstance *instance) {
    Writer *writer = user;
    TrpBuffer *bytes = writer->bytes;
    begin_body(writer);
    trp_put_varint(bytes, instance->serial - writer->serial);
    writer->serial = instance->serial;
    trp_put_varint(bytes, instance->source->number);
    trp_put_varint(bytes, (instance->is_actor ? TRP_INSTANCE_ACTOR : 0u) |
                              (instance->is_requested ? TRP_INSTANCE_REQUESTED : 0u) |
                              (instance->slots ? TRP_INSTANCE_SLOTS : 0u) |
                              (instance->records ? TRP_INSTANCE_RECORDS : 0u));
    if (instance->slots && writer->last_slots) {
        put_slots(writer, instance);
    }
    put_records(writer, instance->records);
}

/* ---- The whole ---- */

static void put_history(Writer *writer, const TrpHistory *history) {
    trp_put_varint(writer->bytes, history->tickets.count);
    trp_put_bytes(writer->bytes, history->tickets.items, history->tickets.count * sizeof(uint64_t));
    trp_put_varint(writer->bytes, history->levels.count);
    TRP_EACH_ITEM (level, history->levels) {
        put_name(writer, level->path);
        trp_put_varint(writer->bytes, level->size);
        trp_put_bytes(writer->bytes, level->bytes, level->size);
    }
}

/* Each follows a 1, since a capture cannot tell beforehand how many there will be. */
static void put_entries(void *user) {
    Writer *writer = user;
    begin_body(writer);
    writer->serial = 0;
    TRP_EACH_ITEM (entry, writer->difference->entries) {
        trp_put_varint(writer->bytes, 1);
        put_entry(writer, *entry, false);
    }
}

static void end_body(Writer *writer) {
    const TrpDifference *difference = writer->difference;
    TrpBuffer *bytes = writer->bytes;
    put_entries(writer);
    trp_put_varint(bytes, 0);
    trp_put_varint(bytes, difference->frame);
    put_real(writer, difference->reached);
    trp_put_u64(bytes, difference->random);
    trp_put_varint(bytes, difference->next_serial);
    put_address(writer, difference->current_scene, false);
    put_address(writer, difference->root, false);
    trp_put_varint(bytes, difference->ticket);
    trp_put_varint(bytes, difference->levels.count);
    TRP_EACH_ITEM (level, difference->levels) {
        put_name(writer, (*level)->path);
        put_name(writer, (*level)->text);
    }
    TRP_EACH_ITEM (source, difference->sources) {
        put_source(writer, *source);
    }
    trp_put_varint(bytes, difference->classes.count);
    TRP_EACH_ITEM (saved, difference->classes) {
        put_name(writer, saved->name);
        put_fields(writer, saved->numbers.items, saved->numbers.count);
    }
    trp_put_varint(bytes, difference->held.count);
    TRP_EACH_ITEM (held, difference->held) {
        put_name(writer, held->class_name);
        trp_put_varint(bytes, held->slots.count);
        TRP_EACH_ITEM (slot, held->slots) {
            trp_put_varint(bytes, *slot);
        }
    }
    put_history(writer, &difference->history);
}

/* Give `registry`, `bytes` and `difference`. Gives where the file starts. */
static size_t start(Writer *writer, bool is_partial) {
    size_t offset = writer->bytes->length;
    writer->text.allocator = writer->arena.allocator = writer->difference->arena.allocator;
    writer->storage = trp_arena_allocator(&writer->arena);
    trp_header_begin(writer->bytes, writer->difference, is_partial);
    return offset;
}

static bool finish(Writer *writer, size_t offset, bool done) {
    const TrpLog *log = &writer->registry->log;
    TrpBuffer *bytes = writer->bytes;
    if (done) {
        end_body(writer);
        trp_header_end(bytes, offset);
    }
    trp_buffer_free(&writer->text);
    trp_arena_free(&writer->arena);
    const char *title = writer->difference->title;
    done = done && (!bytes->failed || trp_out_of_memory(log)) &&
           (!title || strlen(title) <= TRP_MAX_SAVE_TITLE ||
            trp_error(log, TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                      "a save's title may have at most %d bytes", TRP_MAX_SAVE_TITLE)) &&
           (bytes->length - offset <= TRP_MAX_FILE_SIZE ||
            trp_error(log, TRP_LIMIT_EXCEEDED, TRP_NOWHERE,
                      "the save would be larger than %d MiB, which no load accepts",
                      TRP_MAX_FILE_SIZE >> 20));
    if (!done) {
        trp_buffer_truncate(bytes, offset);
    }
    return done;
}

bool trp_binary_write(const TrpRegistry *registry, const TrpDifference *difference,
                      TrpBuffer *bytes) {
    Writer writer = {registry, bytes, .difference = difference};
    size_t offset = start(&writer, difference->root.serial != 0);
    TRP_EACH_ITEM (instance, difference->instances) {
        put_instance(&writer, instance);
    }
    return finish(&writer, offset, true);
}

bool trp_binary_save(TrpWorld *world, TrpSaveRequest request, TrpBuffer *bytes) {
    TrpDifference difference;
    Writer writer = {trp_registry(world), bytes, .difference = &difference};
    trp_difference_start(&difference, *trp_work_allocator(world));
    difference.take_instance = put_instance;
    difference.take_entries = put_entries;
    difference.user = &writer;
    difference.title = request.title;
    difference.saved_at = request.saved_at;
    difference.ticket = request.ticket;
    difference.time = trp_world_time(world);
    size_t offset = start(&writer, request.root != NULL);
    if (!request.root) {
        (void)trp_buffer_reserve(bytes, trp_world_object_count(world) * USUAL_BYTES_AN_OBJECT);
    }
    bool done = finish(&writer, offset, trp_capture_save(world, request.root, &difference));
    trp_difference_free(&difference);
    return done;
}
