#include "remote/journal_format.h"

#include "base/number.h"
#include "remote/element_log.h"
#include "remote/text.h"

#define FORMAT "troupe journal "
static const char first_line[] = FORMAT "1\n";

/* ---- Encoding ---- */

static TrpJournalMark mark_of(const TrpEditorFile *file) {
    return trp_file_is_unsaved(file)
               ? (TrpJournalMark){file->path, file->draft, file->draft ? file->draft->version : 0,
                                  trp_file_expected_hash(file)}
               : (TrpJournalMark){0};
}

/* A path need not be UTF-8, as JSON must, so each of its bytes is written as one character. */
static json_t *path_entry(const char *path, TrpAllocator allocator) {
    TrpBuffer text = {.allocator = allocator};
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        char pair[] = {(char)(0xC0 | *at >> 6), (char)(0x80 | (*at & 0x3F))};
        trp_buffer_append(&text, *at < 0x80 ? (const char *)at : pair, *at < 0x80 ? 1 : 2);
    }
    json_t *entry = json_pack("{so}", "path", trp_json_take(&text));
    trp_buffer_free(&text);
    return entry;
}

static json_t *edits_entry(TrpEditorFile *file, bool starts_afresh, TrpJournalRecord *record) {
    json_t *entry = path_entry(file->path, record->start.allocator);
    trp_json_put(&entry, "disk",
                 json_sprintf("%llu", (unsigned long long)trp_file_expected_hash(file)));
    TrpDraftFile *draft = file->draft;
    if (draft && starts_afresh) {
        trp_json_put(&entry, "basis", json_integer((json_int_t)draft->basis.length));
        record->start.failed |=
            !trp_list_push(&record->start.allocator, &record->bases, &draft->basis);
    }
    if (draft) {
        trp_json_put(&entry, "elements", trp_element_log_take(draft, starts_afresh));
    }
    return entry;
}

/* The paths that are given up come first, since a file may have moved to one of them. */
static json_t *list_entries(TrpEditor *editor, bool whole, TrpJournalRecord *record) {
    json_t *entries = json_array();
    TRP_EACH_ITEM (file, editor->files) {
        TrpJournalMark *last = &(*file)->journaled;
        if (!whole && last->path && last->path != mark_of(*file).path) {
            trp_json_add(&entries, path_entry(last->path, record->start.allocator));
        }
        *last = whole || last->path != mark_of(*file).path ? (TrpJournalMark){0} : *last;
    }
    TRP_EACH_ITEM (file, editor->files) {
        TrpJournalMark now = mark_of(*file), last = (*file)->journaled;
        if (now.path && (!last.path || now.draft != last.draft || now.version != last.version ||
                         now.disk_hash != last.disk_hash)) {
            trp_json_add(&entries, edits_entry(*file, now.draft != last.draft, record));
        }
        (*file)->journaled = now;
    }
    return entries;
}

TrpJournalRecord trp_journal_encode(TrpEditor *editor, bool whole) {
    TrpBuffer json = trp_editor_buffer(editor);
    TrpJournalRecord record = {.start = json};
    json_t *entries = list_entries(editor, whole, &record);
    trp_buffer_append_text(&record.start, whole ? first_line : "");
    if (!entries || json_array_size(entries)) {
        trp_json_write(entries, &json);
        trp_buffer_append_text(&json, "\n");
        unsigned long long length = json.length,
                           checksum = trp_hash(trp_buffer_text(&json), json.length, 0);
        TRP_EACH_ITEM (basis, record.bases) {
            length += (*basis)->length;
            checksum = trp_hash(trp_buffer_text(*basis), (*basis)->length, checksum);
        }
        trp_buffer_format(&record.start, "%llu %llu\n", length, checksum);
        trp_buffer_append(&record.start, trp_buffer_text(&json), json.length);
    }
    record.start.failed |= json.failed;
    json_decref(entries);
    trp_buffer_free(&json);
    return record;
}

void trp_journal_record_free(TrpJournalRecord *record) {
    trp_list_free(&record->start.allocator, &record->bases);
    trp_buffer_free(&record->start);
}

/* ---- Decoding ---- */

/* Records are gathered in `files`, by path, as {disk, at, basis, elements}, where `at` is the
 * basis's offset in the journal. */
typedef struct Decoder {
    const TrpBuffer *bytes;
    size_t at;
    json_t *files;
    bool ran_out;
} Decoder;

static bool take_entry(Decoder *decoder, json_t *entry, size_t end) {
    const char *path, *disk = NULL;
    json_int_t basis = -1;
    json_t *elements = NULL;
    if (json_unpack(entry, "{ss s?s s?I s?o}", "path", &path, "disk", &disk, "basis", &basis,
                    "elements", &elements) != 0 ||
        (basis >= 0 && (uint64_t)basis > end - decoder->at)) {
        return false;
    }
    json_t *known = json_object_get(decoder->files, path);
    if (!disk) {
        json_object_del(decoder->files, path);
        return true;
    }
    if (elements && basis < 0) {
        return json_array_extend(json_object_get(known, "elements"), elements) == 0 &&
               json_object_set(known, "disk", json_object_get(entry, "disk")) == 0;
    }
    bool done = json_object_set_new(entry, "at", json_integer((json_int_t)decoder->at)) == 0 &&
                json_object_set(decoder->files, path, entry) == 0;
    decoder->at += basis > 0 ? (size_t)basis : 0;
    return done && (!elements || json_is_array(elements));
}

/* The hash of the JSON, and then of each basis in turn. 0 if those do not fill the record. */
static uint64_t checksum_of(const json_t *entries, const char *body, size_t json_length,
                            size_t length) {
    uint64_t checksum = trp_hash(body, json_length, 0);
    size_t at = json_length;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *basis = json_object_get(json_array_get(entries, i), "basis");
        uint64_t size = (uint64_t)json_integer_value(basis);
        if (size > length - at) {
            return 0;
        }
        checksum = basis ? trp_hash(body + at, (size_t)size, checksum) : checksum;
        at += (size_t)size;
    }
    return at == length ? checksum : 0;
}

static TrpJournalState take_record(Decoder *decoder) {
    const char *start = decoder->bytes->data, *end = start + decoder->bytes->length;
    const char *at = start + decoder->at, *body = memchr(at, '\n', (size_t)(end - at));
    uint64_t length = 0, checksum = 0;
    decoder->at = decoder->bytes->length;
    if (!body++) {
        return TRP_JOURNAL_SOUND;
    }
    at = trp_uint_read(at, &length);
    at = at && *at == ' ' ? trp_uint_read(at + 1, &checksum) : NULL;
    if (!at || at + 1 != body || length > (uint64_t)(end - body)) {
        return at && at + 1 == body ? TRP_JOURNAL_SOUND : TRP_JOURNAL_DAMAGED;
    }
    const char *bases = memchr(body, '\n', (size_t)length);
    size_t json_length = bases ? (size_t)(bases + 1 - body) : 0;
    json_t *entries = json_loadb(body, json_length, 0, NULL);
    size_t record_end = (size_t)(body - start) + (size_t)length;
    bool is_sound = json_is_array(entries) && checksum &&
                    checksum == checksum_of(entries, body, json_length, (size_t)length);
    decoder->at = (size_t)(body - start) + json_length;
    for (size_t i = 0; is_sound && i < json_array_size(entries); i++) {
        is_sound = take_entry(decoder, json_array_get(entries, i), record_end);
    }
    decoder->at = record_end;
    json_decref(entries);
    return is_sound ? TRP_JOURNAL_SOUND : TRP_JOURNAL_DAMAGED;
}

static bool recover_file(Decoder *decoder, const json_t *entry, TrpRecovered *file) {
    TrpFileOptions quiet = {.allocator = decoder->bytes->allocator,
                            .log = trp_quiet_log(&decoder->ran_out)};
    for (const char *at = trp_json_member(entry, "path", ""); *at;) {
        trp_buffer_append(&file->path, &(char){(char)trp_next_character(&at)}, 1);
    }
    TrpBuffer basis = {.allocator = quiet.allocator};
    json_int_t length = json_integer_value(json_object_get(entry, "basis"));
    trp_buffer_append(&basis,
                      decoder->bytes->data + json_integer_value(json_object_get(entry, "at")),
                      length > 0 ? (size_t)length : 0);
    const json_t *elements = json_object_get(entry, "elements");
    file->is_removed = !elements;
    decoder->ran_out |= basis.failed || file->path.failed;
    bool done = !decoder->ran_out &&
                trp_uint_read(trp_json_member(entry, "disk", ""), &file->disk_hash) &&
                trp_element_log_replay(&basis, elements, &quiet, &file->text);
    trp_buffer_free(&basis);
    return done;
}

static void free_file(TrpRecovered *file) {
    trp_buffer_free(&file->path);
    trp_buffer_free(&file->text);
}

TrpJournalState trp_journal_decode(const TrpBuffer *bytes, TrpRecoveredFiles *files) {
    size_t start = bytes->length < strlen(first_line) ? bytes->length : strlen(first_line);
    const char *text = trp_buffer_text(bytes);
    if (memcmp(text, first_line, start) != 0) {
        return strncmp(text, FORMAT, strlen(FORMAT)) == 0 ? TRP_JOURNAL_FOREIGN
                                                          : TRP_JOURNAL_DAMAGED;
    }
    Decoder decoder = {bytes, start, json_object(), false};
    TrpJournalState state = TRP_JOURNAL_SOUND;
    while (state == TRP_JOURNAL_SOUND && decoder.at < bytes->length) {
        state = take_record(&decoder);
    }
    for (void *at = json_object_iter(decoder.files); at;
         at = json_object_iter_next(decoder.files, at)) {
        TrpRecovered file = {.path.allocator = bytes->allocator,
                             .text.allocator = bytes->allocator};
        bool is_read = recover_file(&decoder, json_object_iter_value(at), &file);
        if (!is_read || !trp_list_push(&bytes->allocator, files, file)) {
            decoder.ran_out |= is_read;
            state = TRP_JOURNAL_DAMAGED;
            free_file(&file);
        }
    }
    bool ran_out = decoder.ran_out || !decoder.files;
    json_decref(decoder.files);
    return ran_out ? TRP_JOURNAL_OUT_OF_MEMORY : state;
}

void trp_recovered_free(const TrpAllocator *allocator, TrpRecoveredFiles *files) {
    TRP_EACH_ITEM (file, *files) {
        free_file(file);
    }
    trp_list_free(allocator, files);
}
