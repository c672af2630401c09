/* Reading a pack's list of files, and a file's definition. The checksum finds damage; all the other
 * checks here are for a pack that was forged to pass it. */
#include "pack/format.h"

/* ---- The pack ---- */

#define refuse(registry, code, path, ...) \
    trp_error(&(registry)->log, code, ((TrpLocation){.file = (path)}), __VA_ARGS__)

static bool check_header(const TrpRegistry *registry, const char *name, TrpByteReader *reader) {
    size_t size = trp_bytes_left(reader);
    size_t compared = size < TRP_PACK_MAGIC_SIZE ? size : TRP_PACK_MAGIC_SIZE;
    if (memcmp(reader->at, TRP_PACK_MAGIC, compared) != 0) {
        return refuse(
            registry, TRP_BAD_DOCUMENT, name, "%s",
            size > 4 && memcmp(reader->at, TRP_PACK_MAGIC, 4) == 0
                ? "this pack is damaged, as if its line ends were changed; copy it again, "
                  "as a binary file"
                : "this is not a pack; make one with `troupe pack`");
    }
    (void)trp_take_bytes(reader, TRP_PACK_MAGIC_SIZE);
    uint32_t version = trp_take_u32(reader), whole = trp_take_u32(reader);
    uint64_t checksum = trp_take_u64(reader);
    if (reader->failed) {
        return refuse(registry, TRP_BAD_DOCUMENT, name,
                      "this pack is cut off after %zu bytes; copy it again", size);
    }
    if (version > TRP_PACK_VERSION) {
        return refuse(registry, TRP_NEWER_VERSION, name,
                      "this pack is of version %lu, and this Troupe reads up to %d; use a newer "
                      "one, or pack the project again",
                      (unsigned long)version, TRP_PACK_VERSION);
    }
    if (size < whole) {
        return refuse(registry, TRP_BAD_DOCUMENT, name,
                      "this pack is cut off after %zu of its %lu bytes; copy it again", size,
                      (unsigned long)whole);
    }
    return (version && size == whole &&
            checksum == trp_checksum(reader->at, trp_bytes_left(reader))) ||
           refuse(registry, TRP_BAD_DOCUMENT, name, "this pack is damaged: %s; copy it again",
                  size == whole ? "its checksum is wrong" : "it is longer than it says");
}

bool trp_pack_read(const TrpRegistry *registry, const char *name, const void *bytes, size_t size,
                   uint32_t *flags, TrpPackedFiles *files) {
    enum { SMALLEST_FILE = 8 };
    TrpByteReader reader = trp_byte_reader(bytes, size);
    if (!check_header(registry, name, &reader)) {
        return false;
    }
    *flags = trp_take_below(&reader, UINT32_MAX);
    uint32_t count = trp_take_below(&reader, size / SMALLEST_FILE);
    if (!trp_list_reserve(&registry->allocator, files, (size_t)files->count + count)) {
        return trp_out_of_memory(&registry->log);
    }
    for (uint32_t i = 0; i < count && !reader.failed; i++) {
        TrpPackedFile *file = &files->items[files->count++];
        file->kind = (TrpPackedKind)trp_take_below(&reader, TRP_PACKED_KIND_COUNT);
        file->path = trp_take_text(&reader);
        file->name = trp_take_text(&reader);
        file->was = trp_take_text(&reader);
        file->size = trp_take_count(&reader);
        file->contents = trp_take_bytes(&reader, file->size);
    }
    return (!reader.failed && !trp_bytes_left(&reader)) ||
           refuse(registry, TRP_BAD_DOCUMENT, name,
                  "this pack is damaged: its list of files is malformed; pack the project again");
}

/* ---- A file's contents. After a failure, every read gives zero. ---- */

static void fail(TrpUnpacker *unpacker) {
    (void)trp_reader_fail(&unpacker->bytes);
}

static void *check_memory(TrpUnpacker *unpacker, void *block) {
    if (!block) {
        unpacker->ran_out = true;
        fail(unpacker);
    }
    return block;
}

static bool finish(const TrpUnpacker *unpacker) {
    const TrpRegistry *registry = unpacker->registry;
    if (unpacker->ran_out) {
        return trp_out_of_memory(&registry->log);
    }
    if (unpacker->is_newer) {
        return refuse(registry, TRP_NEWER_VERSION, unpacker->path,
                      "this file was packed by a newer Troupe, and uses something that this one "
                      "lacks; use the newer one");
    }
    return !unpacker->bytes.failed ||
           refuse(registry, TRP_BAD_DOCUMENT, unpacker->path,
                  "the pack is damaged: this file is malformed; pack the project again");
}

static const char *take_new_text(TrpUnpacker *unpacker, uint64_t length, bool remembers) {
    const char *text = trp_take_bytes(&unpacker->bytes, length + 1);
    if (!text || text[length] || (remembers && length > TRP_LONGEST_REMEMBERED)) {
        fail(unpacker);
        return NULL;
    }
    if (remembers && !trp_list_push(&unpacker->registry->allocator, &unpacker->texts, text)) {
        return check_memory(unpacker, NULL);
    }
    return text;
}

static const char *spell_floats(TrpUnpacker *unpacker, TrpFloats floats) {
    char text[TRP_FLOATS_TEXT_SIZE];
    trp_floats_write(text, floats);
    return check_memory(unpacker, trp_arena_text(unpacker->arena, text, strlen(text)));
}

/* If `floats` is given, a text that was packed as floats goes there, and this gives "". */
TRP_ALWAYS_INLINE const char *take_text(TrpUnpacker *unpacker, uint32_t traits, TrpFloats *floats) {
    uint64_t start = trp_take_varint(&unpacker->bytes), rest = start >> TRP_TEXT_FORM_BITS;
    unsigned form = start & ((1u << TRP_TEXT_FORM_BITS) - 1);
    if (form == TRP_TEXT_REPEATED && rest < unpacker->texts.count) {
        return unpacker->texts.items[rest];
    }
    if (form <= TRP_TEXT_REMEMBERED) {
        const char *text = take_new_text(unpacker, rest, form == TRP_TEXT_REMEMBERED);
        if (!(traits & TRP_ROW_UNIQUE) && text && unpacker->on_text) {
            unpacker->on_text(unpacker->user, text);
        }
        return text;
    }
    TrpFloats given = {NULL, (uint32_t)rest};
    if ((traits & TRP_ROW_NUMBERS) && form == TRP_TEXT_FLOATS && rest - 1 < TRP_MOST_FLOATS) {
        given.bytes = trp_take_bytes(&unpacker->bytes, rest * sizeof(float));
    }
    if (!given.bytes) {
        fail(unpacker);
        return NULL;
    }
    if (floats) {
        *floats = given;
    }
    return floats ? "" : spell_floats(unpacker, given);
}

TRP_ALWAYS_INLINE TrpLocation take_location(TrpUnpacker *unpacker) {
    unpacker->line += (uint32_t)trp_unzigzag(trp_take_varint(&unpacker->bytes));
    return (TrpLocation){unpacker->path, unpacker->line,
                         (uint32_t)trp_take_varint(&unpacker->bytes)};
}

static void take_any_struct(TrpUnpacker *unpacker, const TrpTable *table, void *record);

static void take_list(TrpUnpacker *unpacker, const TrpRow *row, TrpArray *list) {
    uint32_t count = trp_take_count(&unpacker->bytes), size = row->table->size;
    /* Lists inside lists could each claim the whole file, so room is not taken on trust. */
    if (count > unpacker->structs_left) {
        fail(unpacker);
        return;
    }
    unpacker->structs_left -= count;
    char *items = check_memory(
        unpacker, count > SIZE_MAX / 2 / size
                      ? NULL
                      : trp_arena_take(unpacker->arena, (size_t)count * size, _Alignof(void *)));
    *list = (TrpArray){items, 0, 0};
    for (; list->count < count && !unpacker->bytes.failed; list->count++, items += size) {
        take_any_struct(unpacker, row->table, items);
        if ((row->traits & TRP_ROW_NEEDED) && !((TrpLiteral *)(void *)items)->name) {
            fail(unpacker);
        }
    }
}

TRP_ALWAYS_INLINE void take_field(TrpUnpacker *unpacker, const TrpRow *row, void *field,
                                  TrpFloats *floats) {
    if (row->kind == TRP_ROW_TEXT) {
        *(const char **)field = take_text(unpacker, row->traits, floats);
    } else if (row->kind == TRP_ROW_FLAG) {
        *(bool *)field = true;
    } else if (row->kind == TRP_ROW_NUMBER) {
        *(uint32_t *)field = trp_take_below(&unpacker->bytes, (uint64_t)row->most + 1);
    } else if (row->kind == TRP_ROW_LOCATION) {
        *(TrpLocation *)field = take_location(unpacker);
    } else if (row->kind == TRP_ROW_STRUCT) {
        take_any_struct(unpacker, row->table, field);
    } else if (row->kind == TRP_ROW_LIST) {
        take_list(unpacker, row, field);
    } else {
        fail(unpacker);
    }
}

/* In pieces, since for the whole gcc uses an instruction that is slow to start. */
TRP_ALWAYS_INLINE void zero_struct(char *record, size_t size) {
    size_t half = size / 16 * 8;
    memset(record, 0, half);
    memset(record + half, 0, size - half);
}

/* Zeroes the struct, and gives a bit for each of its fields that follow. */
TRP_ALWAYS_INLINE uint64_t start_struct(TrpUnpacker *unpacker, const TrpTable *table,
                                        void *record) {
    uint64_t present = trp_take_varint(&unpacker->bytes);
    zero_struct(record, table->size);
    if (TRP_UNLIKELY(present >> table->count)) {
        unpacker->is_newer = true;
        fail(unpacker);
        return 0;
    }
    return present;
}

static void take_any_struct(TrpUnpacker *unpacker, const TrpTable *table, void *record) {
    uint64_t present = start_struct(unpacker, table, record);
    bool is_literal = table == &trp_literal_table;
    if (is_literal && unpacker->depth > TRP_MAX_LITERAL_DEPTH) {
        fail(unpacker);
        return;
    }
    unpacker->depth += is_literal;
    for (const TrpRow *row = table->rows; row < table->rows + table->count; row++, present >>= 1) {
        void *field = (char *)record + row->offset;
        if (present & 1) {
            take_field(unpacker, row, field, NULL);
        }
        if (row->kind == TRP_ROW_TEXT && (row->traits & TRP_ROW_NEEDED) && !*(const char **)field) {
            fail(unpacker);
        }
    }
    unpacker->depth -= is_literal;
    if (!unpacker->bytes.failed && table->check && table->check(record)) {
        fail(unpacker);
    }
}

/* ---- A scene's items. A large scene has millions of fields, so these loops are unrolled, and the
 * compiler then makes straight code of each row. ---- */

#if defined(__GNUC__)
#define UNROLLED _Pragma("GCC unroll 16")
#else
#define UNROLLED
#endif

/* They go into lists that each item uses again, and so stay in the cache. */
TRP_ALWAYS_INLINE void take_item_values(TrpUnpacker *unpacker) {
    const TrpAllocator *allocator = &unpacker->registry->allocator;
    uint32_t count = trp_take_count(&unpacker->bytes);
    if (!trp_list_reserve(allocator, &unpacker->values, count) ||
        !trp_list_reserve(allocator, &unpacker->floats, count)) {
        check_memory(unpacker, NULL);
        return;
    }
    for (uint32_t index = 0; index < count; index++) {
        TrpLiteral *value = &unpacker->values.items[index];
        TrpFloats *floats = &unpacker->floats.items[index];
        uint64_t present = start_struct(unpacker, &trp_literal_table, value);
        floats->count = 0;
        UNROLLED
        for (size_t i = 0; i < TRP_COUNT(trp_literal_rows); i++) {
            if (present >> i & 1) {
                take_field(unpacker, &trp_literal_rows[i],
                           (char *)value + trp_literal_rows[i].offset, floats);
            }
        }
        if (TRP_UNLIKELY(!value->name)) {
            fail(unpacker);
            return;
        }
    }
    unpacker->item.values.any = (TrpArray){unpacker->values.items, count, 0};
}

static const TrpTreeItem *next_item(TrpTreeReader *reader) {
    TrpUnpacker *unpacker = (TrpUnpacker *)reader;
    TrpTreeItem *item = &unpacker->item, previous = {.kind = item->kind, .depth = item->depth};
    uint64_t present = start_struct(unpacker, &trp_tree_item_table, item);
    UNROLLED
    for (size_t i = 0; i < TRP_COUNT(trp_tree_item_rows); i++) {
        const TrpRow *row = &trp_tree_item_rows[i];
        if (present >> i & 1 && row->offset == offsetof(TrpTreeItem, values)) {
            take_item_values(unpacker);
        } else if (present >> i & 1) {
            take_field(unpacker, row, (char *)item + row->offset, NULL);
        }
    }
    reader->floats = unpacker->floats.items;
    if (TRP_UNLIKELY(unpacker->bytes.failed || trp_tree_item_check_form(item) ||
                     !trp_item_may_follow(item, &previous) ||
                     !(trp_item_declares(item) || reader->has_edits))) {
        fail(unpacker);
        return finish(unpacker) ? item : NULL;
    }
    return item;
}

static void start_tree(TrpUnpacker *unpacker, TrpDefined *scene) {
    const TrpDefinition *summary = &scene->definition;
    uint32_t *uses =
        check_memory(unpacker, trp_arena_new(unpacker->arena, uint32_t, summary->tree.count));
    uint64_t total = 0;
    for (uint32_t i = 0; uses && i < summary->tree.count; i++) {
        total += uses[i] = trp_take_count(&unpacker->bytes);
    }
    unpacker->tree = (TrpTreeReader){next_item, trp_take_count(&unpacker->bytes), .uses = uses};
    unpacker->tree.has_edits = total < unpacker->tree.count;
    unpacker->item.kind = TRP_TREE_REMOVE; /* so that the first item is at depth 0 */
    unpacker->depth = 1;                   /* for what is inside the items' values */
    scene->tree_reader = &unpacker->tree;
    if (total > unpacker->tree.count || summary->variables.count) {
        fail(unpacker);
    }
}

static bool is_of_kind(const TrpDefinition *definition, TrpPackedKind kind) {
    TrpPackedKind own = trp_packed_kind_of(definition);
    return kind < TRP_PACKED_SCENE ? definition->values.count == 1
                                   : kind == TRP_PACKED_SCENE || kind == own ||
                                         (kind == TRP_PACKED_CLASS && own == TRP_PACKED_PREFAB);
}

bool trp_unpack(TrpUnpacker *unpacker, const TrpPackedFile *file, TrpDefined *defined) {
    TrpDefinition *definition = &defined->definition;
    unpacker->bytes = trp_byte_reader(file->contents, file->size);
    unpacker->path = file->path;
    unpacker->structs_left = file->size;
    take_any_struct(unpacker, &trp_definition_table, definition);
    if (!definition->name || strcmp(definition->name, file->name) != 0 ||
        strcmp(definition->was ? definition->was : "", file->was) != 0 ||
        !is_of_kind(definition, file->kind)) {
        fail(unpacker);
    } else if (file->kind == TRP_PACKED_SCENE) {
        start_tree(unpacker, defined);
    }
    return finish(unpacker);
}

void trp_unpacker_free(TrpUnpacker *unpacker) {
    const TrpAllocator *allocator = &unpacker->registry->allocator;
    trp_list_free(allocator, &unpacker->texts);
    trp_list_free(allocator, &unpacker->values);
    trp_list_free(allocator, &unpacker->floats);
}
