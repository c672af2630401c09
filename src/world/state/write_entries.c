/* Writing what systems keep. The same calls fill a difference and feed the state hash, so the hash
 * covers just what a save holds. */
#include "base/number.h"
#include "world/state/entries.h"
#include "world/systems.h"

TrpWriting trp_writing(const TrpStateWriter *writer) {
    return writer->hasher                         ? TRP_WRITING_HASH
           : writer->capture->difference->is_live ? TRP_WRITING_RELOAD
                                                  : TRP_WRITING_SAVE;
}

static const TrpWorld *world_of(const TrpStateWriter *writer) {
    return writer->hasher ? writer->hasher->world : writer->capture->world;
}

static bool is_partial(const TrpStateWriter *writer) {
    return writer->capture && writer->capture->scope.root;
}

bool trp_writing_has_bystanders(const TrpStateWriter *writer) {
    return writer->capture && writer->capture->difference->has_bystanders;
}

bool(trp_writing_includes)(const TrpStateWriter *writer, const TrpObject *object) {
    return trp_live_world(object) == world_of(writer) &&
           (writer->hasher ? !trp_is_unsaved(world_of(writer), object)
                           : trp_piece_of(&writer->capture->scope, object) != NULL);
}

static bool expect(TrpStateWriter *writer, bool holds, const char *otherwise) {
    if (!holds && !writer->failed) {
        writer->failed =
            !trp_error(trp_world_log(world_of(writer)), TRP_BAD_CALL, TRP_NOWHERE,
                       "the `save` of the system '%s' %s", writer->system->name, otherwise);
    }
    return !writer->failed;
}

static bool is_xml_name(const char *name) {
    return name && trp_is_plain_name(name) && !strchr("-0123456789", *name);
}

/* Gives whether a capture should go on with it. */
static bool begin_item(TrpStateWriter *writer, const char *name) {
    if (!expect(writer, writer->depth && name, "wrote outside an entry, or with no name")) {
        return false;
    }
    if (writer->hasher) {
        trp_hash_text(writer->hasher, name);
    }
    return writer->capture && !writer->capture->difference->failed;
}

/* Systems write the same few names again and again, so one copy of each serves. */
static const char *keep_text(TrpCapture *capture, const char *text) {
    const char **recent =
        &capture->recent_texts[trp_recent_index(NULL, text) % TRP_COUNT(capture->recent_texts)];
    if (!*recent || strcmp(*recent, text) != 0) {
        *recent = trp_difference_text(capture->difference, text);
    }
    return *recent;
}

/* The same for a field's name, which is checked only when it is copied. NULL if it is not allowed.
 */
static const char *keep_name(TrpCapture *capture, const char *name) {
    const char **recent =
        &capture->recent_names[trp_recent_index(NULL, name) % TRP_COUNT(capture->recent_names)];
    if (!*recent || strcmp(*recent, name) != 0) {
        *recent = is_xml_name(name) ? trp_difference_text(capture->difference, name) : NULL;
    }
    return *recent;
}

static TrpDifference *store_of(const TrpStateWriter *writer) {
    return writer->passing ? writer->passing : writer->capture->difference;
}

static void hand_over(const TrpStateWriter *writer) {
    TrpDifference *difference = writer->capture->difference;
    difference->failed |= writer->passing->failed;
    if (!difference->failed) {
        difference->take_entries(difference->user);
    }
    difference->entries.count = 0;
    trp_arena_clear(&writer->passing->arena);
}

static void open_entry(TrpStateWriter *writer, const char *name) {
    TrpDifference *difference = writer->capture->difference;
    TrpStateEntry *entry = trp_difference_new(store_of(writer), TrpStateEntry, 1);
    if (!entry || difference->failed) {
        difference->failed = true;
        return;
    }
    *entry = (TrpStateEntry){.tag = keep_text(writer->capture, name), .parent = writer->open};
    if (writer->open) {
        *writer->next_inner = entry;
    } else {
        (void)trp_difference_push(difference, &difference->entries, entry);
    }
    writer->open = entry;
    writer->next_inner = &entry->first;
    writer->next_value = &entry->values;
}

void trp_write_begin(TrpStateWriter *writer, const char *name) {
    bool is_allowed = writer->depth ? is_xml_name(name) && !trp_names_include("var set item", name)
                                    : name && trp_names_include(writer->system->entries, name);
    if (!expect(writer, is_allowed, "began an entry whose name is not allowed there")) {
        return;
    }
    if (!writer->depth++) {
        writer->hash_before = writer->hasher ? writer->hasher->hash : 0;
        writer->names_an_object = writer->is_dropped = false;
    }
    if (writer->hasher) {
        trp_hash_text(writer->hasher, name);
    } else {
        open_entry(writer, name);
    }
}

void trp_write_end(TrpStateWriter *writer) {
    if (!expect(writer, writer->depth, "ended an entry that it had not begun")) {
        return;
    }
    writer->depth--;
    bool drops =
        !writer->depth && (writer->is_dropped || (is_partial(writer) && !writer->names_an_object));
    if (writer->hasher) {
        trp_hash_whole(writer->hasher, '/');
        writer->hasher->hash = drops ? writer->hash_before : writer->hasher->hash;
    } else if (!writer->capture->difference->failed) {
        writer->capture->difference->entries.count -= drops;
        writer->next_inner = &writer->open->next;
        writer->open = writer->open->parent;
        writer->next_value = NULL;
        if (writer->passing && !writer->depth) {
            hand_over(writer);
        }
    }
}

/* The field's text lasts as long as the difference. */
static void add_field(TrpStateWriter *writer, TrpField field) {
    TrpDifference *difference = writer->capture->difference;
    field.name = keep_name(writer->capture, field.name);
    if (!difference->failed &&
        expect(writer, field.name && !trp_entry_get(writer->open, field.name),
               "used a name that is not allowed, or one name twice")) {
        (void)trp_difference_push(store_of(writer), &writer->open->fields, field);
    }
}

void trp_write_address(TrpStateWriter *writer, const char *name, TrpAddress address) {
    add_field(writer, trp_address_field(name, address));
}

void trp_write_text(TrpStateWriter *writer, const char *name, const char *text) {
    if (text && begin_item(writer, name)) {
        add_field(writer, (TrpField){name, keep_text(writer->capture, text), 0});
    } else if (text && writer->hasher) {
        trp_hash_text(writer->hasher, text);
    }
}

static void write_number(TrpStateWriter *writer, const char *name, const char *mark,
                         double number) {
    if (begin_item(writer, name)) {
        char text[sizeof TRP_TIME_MARK + TRP_NUMBER_TEXT_SIZE];
        size_t length = strlen(mark);
        memcpy(text, mark, length + 1);
        trp_double_write(text + length, number);
        add_field(writer,
                  (TrpField){name, trp_difference_text(writer->capture->difference, text), 0});
    } else if (writer->hasher) {
        trp_hash_real(writer->hasher, number);
    }
}

void trp_write_number(TrpStateWriter *writer, const char *name, double number) {
    write_number(writer, name, "", number);
}

/* The clock is part of the hash only while something waits for it. */
void trp_write_time(TrpStateWriter *writer, const char *name, double time) {
    write_number(writer, name, is_partial(writer) ? TRP_TIME_MARK : "", time);
    if (writer->hasher) {
        trp_hash_real(writer->hasher, writer->hasher->world->time);
    }
}

void(trp_write_object)(TrpStateWriter *writer, const char *name, const TrpObject *object) {
    if (!trp_class_of_(object) ||
        !expect(writer, trp_world(object) == world_of(writer), "wrote another world's object")) {
        return;
    }
    if (!trp_writing_includes(writer, object)) {
        writer->is_dropped |= !writer->names_an_object || trp_is_transient(object);
    }
    writer->names_an_object = true;
    if (begin_item(writer, name)) {
        trp_write_address(writer, name, trp_capture_address(writer->capture, object));
    } else if (writer->hasher) {
        trp_hash_object(writer->hasher, object);
    }
}

void trp_write_value(TrpStateWriter *writer, const char *name, const TrpType *type,
                     const void *value) {
    if (!expect(writer, type && value, "wrote a value that is NULL, or has no type")) {
        return;
    }
    if (is_partial(writer) && (writer->is_dropped || !writer->names_an_object)) {
        trp_capture_note_refs(writer->capture, type, value);
    }
    if (begin_item(writer, name)) {
        TrpDatum **end = writer->next_value ? writer->next_value : &writer->open->values;
        while (*end) {
            end = &(*end)->next;
        }
        *end = trp_capture_value(
            writer->capture, trp_difference_text(writer->capture->difference, name), type, value);
        writer->next_value = end;
    } else if (writer->hasher) {
        trp_hash_value(writer->hasher, type, value);
    }
}

void trp_write_failure(TrpStateWriter *writer) {
    writer->failed = true;
}

/* ---- Whole systems ---- */

static bool write_own_entries(TrpStateWriter writer, const TrpRunningSystem *running) {
    TrpWorld *world = (TrpWorld *)world_of(&writer);
    writer.system = running->system;
    if (running->system->save) {
        trp_hooks_enter(world);
        running->system->save(world, running->state, &writer);
        trp_hooks_leave(world);
    }
    return expect(&writer, !writer.depth, "left an entry open");
}

static void capture_reflected_state(TrpCapture *capture, const TrpRunningSystem *running) {
    TrpStateWriter writer = {.capture = capture, .system = running->system, .depth = 1};
    TrpLeaves leaves = trp_leaves_of(capture->difference, &capture->leaves, running->state_type);
    open_entry(&writer, "system");
    trp_write_text(&writer, "name", running->system->name);
    const TrpKept *kept = capture->world->kept;
    if (writer.open) {
        writer.open->values = trp_capture_values(
            capture, running->state, NULL, leaves,
            kept ? trp_map_pointer(&kept->by_handle, trp_kept_key_of(running->system)) : NULL);
    }
}

static bool capture_own_entries(TrpCapture *capture, const TrpRunningSystem *running) {
    TrpDifference *difference = capture->difference, passing;
    trp_difference_start(&passing, difference->arena.allocator);
    TrpStateWriter writer = {.capture = capture,
                             .passing = difference->take_entries ? &passing : NULL};
    capture->store = store_of(&writer);
    bool done = write_own_entries(writer, running);
    capture->store = difference;
    trp_difference_free(&passing);
    return done;
}

bool trp_capture_systems(TrpCapture *capture) {
    bool done = true;
    if (!capture->scope.root) {
        trp_capture_outside_targets(capture);
    }
    TRP_EACH_SYSTEM (running, capture->world) {
        if (running->state_type && capture->scope.root) {
            trp_capture_note_refs(capture, running->state_type, running->state);
        } else if (running->state_type) {
            capture_reflected_state(capture, running);
        }
        done = done && capture_own_entries(capture, running);
    }
    return done;
}

void trp_hash_systems(TrpHasher *hasher) {
    TRP_EACH_SYSTEM (running, hasher->world) {
        if (running->state_type) {
            trp_hash_text(hasher, running->system->name);
            trp_hash_value(hasher, running->state_type, running->state);
        }
        hasher->failed |= !write_own_entries((TrpStateWriter){.hasher = hasher}, running);
    }
}
