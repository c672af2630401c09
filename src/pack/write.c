/* Writing definitions as a pack. The same definitions give the same bytes on every platform. */
#include "base/number.h"
#include "pack/format.h"

typedef struct Packer {
    TrpBuffer *bytes;
    TrpNames texts; /* those that a reader will remember, numbered in the same order */
    uint32_t line;
} Packer;

static void put_form(Packer *packer, uint64_t number, unsigned form) {
    trp_put_varint(packer->bytes, number << TRP_TEXT_FORM_BITS | form);
}

/* Only where the floats give the very same text back, since the property may turn out to be a
 * string or a double. A whole number is left as text, which is shorter and as quick to read. */
static bool put_floats(Packer *packer, const char *text) {
    float numbers[TRP_MOST_FLOATS];
    uint32_t count = 0;
    for (const char *at = text; *at && count < TRP_MOST_FLOATS; count++) {
        if (!(at = trp_float_read(at + (count && *at == ' '), &numbers[count])) ||
            !isfinite(numbers[count])) {
            return false;
        }
    }
    char written[TRP_FLOATS_TEXT_SIZE];
    if (!strpbrk(text, ". ") ||
        strcmp(trp_floats_write(written, (TrpFloats){numbers, count}), text) != 0) {
        return false;
    }
    put_form(packer, count, TRP_TEXT_FLOATS);
    trp_put_bytes(packer->bytes, numbers, count * sizeof *numbers);
    return true;
}

static void put_text(Packer *packer, const char *text, uint32_t traits) {
    if ((traits & TRP_ROW_NUMBERS) && put_floats(packer, text)) {
        return;
    }
    size_t length = strlen(text);
    bool remembers = !(traits & TRP_ROW_UNIQUE) && length <= TRP_LONGEST_REMEMBERED;
    const char *known = remembers ? trp_names_find(&packer->texts, text, length) : NULL;
    if (known) {
        put_form(packer, trp_name_number(known) - 1, TRP_TEXT_REPEATED);
        return;
    }
    packer->bytes->failed |= remembers && !trp_names_add(&packer->texts, text, length);
    put_form(packer, length, remembers ? TRP_TEXT_REMEMBERED : TRP_TEXT_PLAIN);
    trp_put_bytes(packer->bytes, text, length + 1);
}

static void put_location(Packer *packer, TrpLocation location) {
    trp_put_varint(packer->bytes, trp_zigzag((int64_t)location.line - packer->line));
    trp_put_varint(packer->bytes, location.column);
    packer->line = location.line;
}

static uint64_t present_rows(const TrpTable *table, const void *record);

static bool is_present(const TrpRow *row, const void *field) {
    switch (row->kind) {
    case TRP_ROW_TEXT:
        return *(const char *const *)field != NULL;
    case TRP_ROW_FLAG:
        return *(const bool *)field;
    case TRP_ROW_NUMBER:
        return *(const uint32_t *)field != 0;
    case TRP_ROW_LOCATION:
        return ((const TrpLocation *)field)->line != 0;
    case TRP_ROW_STRUCT:
        return present_rows(row->table, field) != 0;
    case TRP_ROW_LIST:
        return ((const TrpArray *)field)->count != 0;
    default:
        return false;
    }
}

static uint64_t present_rows(const TrpTable *table, const void *record) {
    uint64_t present = 0;
    for (uint32_t i = 0; i < table->count; i++) {
        const TrpRow *row = &table->rows[i];
        present |= (uint64_t)is_present(row, (const char *)record + row->offset) << i;
    }
    return present;
}

/* It recurses no deeper than TRP_MAX_LITERAL_DEPTH, and the few levels of a definition. */
static void put_struct(Packer *packer, const TrpTable *table, const void *record) {
    uint64_t present = present_rows(table, record);
    trp_put_varint(packer->bytes, present);
    for (const TrpRow *row = table->rows; present; row++, present >>= 1) {
        const void *field = (const char *)record + row->offset;
        const TrpArray *list = field;
        if (!(present & 1)) {
            continue;
        }
        if (row->kind == TRP_ROW_TEXT) {
            put_text(packer, *(const char *const *)field, row->traits);
        } else if (row->kind == TRP_ROW_NUMBER) {
            trp_put_varint(packer->bytes, *(const uint32_t *)field);
        } else if (row->kind == TRP_ROW_LOCATION) {
            put_location(packer, *(const TrpLocation *)field);
        } else if (row->kind == TRP_ROW_STRUCT) {
            put_struct(packer, row->table, field);
        } else if (row->kind == TRP_ROW_LIST) {
            trp_put_varint(packer->bytes, list->count);
            for (size_t i = 0; i < list->count; i++) {
                put_struct(packer, row->table, (char *)list->items + i * row->table->size);
            }
        }
    }
}

/* The definition's own tree lists each class once, and how often each is used comes next. So a
 * reader knows what to bake, and how large the scene is, before it reads the items. */
static void put_scene(Packer *packer, const TrpDefinition *scene) {
    const TrpAllocator *allocator = &packer->bytes->allocator;
    TrpNames classes = {.arena.allocator = *allocator};
    TRP_ARRAY(uint32_t) uses = {0};
    TrpDefinition summary = *scene;
    summary.tree.any = (TrpArray){0};
    bool done = true;
    for (uint32_t i = 0; done && i < scene->tree.count; i++) {
        const TrpTreeItem *item = &scene->tree.items[i];
        if (!trp_item_declares(item)) {
            continue;
        }
        const char *name = trp_names_add(&classes, item->class_name, strlen(item->class_name));
        TrpTreeItem first = {.id = item->id, .class_name = name, .location = item->location};
        done = name && (trp_name_number(name) <= uses.count ||
                        (trp_list_push(allocator, &summary.tree, first) &&
                         trp_list_push(allocator, &uses, 0)));
        if (done) {
            uses.items[trp_name_number(name) - 1]++;
        }
    }
    packer->bytes->failed |= !done;
    put_struct(packer, &trp_definition_table, &summary);
    TRP_EACH_ITEM (count, uses) {
        trp_put_varint(packer->bytes, *count);
    }
    trp_put_varint(packer->bytes, scene->tree.count);
    TRP_EACH_ITEM (item, scene->tree) {
        put_struct(packer, &trp_tree_item_table, item);
    }
    trp_list_free(allocator, &summary.tree);
    trp_list_free(allocator, &uses);
    trp_names_free(&classes);
}

TrpPackedKind trp_packed_kind_of(const TrpDefinition *definition) {
    if (trp_defines_type(definition)) {
        return TRP_PACKED_VALUE_TYPE;
    }
    return definition->is_interface || definition->was ? TRP_PACKED_CLASS : TRP_PACKED_PREFAB;
}

void trp_pack_write_contents(TrpBuffer *contents, TrpPackedKind kind,
                             const TrpDefinition *definition) {
    Packer packer = {contents, .texts.arena.allocator = contents->allocator};
    if (kind == TRP_PACKED_SCENE) {
        put_scene(&packer, definition);
    } else {
        put_struct(&packer, &trp_definition_table, definition);
    }
    trp_names_free(&packer.texts);
}

void trp_pack_write(TrpBuffer *pack, uint32_t flags, const TrpPackedFile *files, size_t count) {
    size_t start = pack->length, body = start + TRP_PACK_HEADER_SIZE;
    trp_put_bytes(pack, TRP_PACK_MAGIC, TRP_PACK_MAGIC_SIZE);
    trp_put_u32(pack, TRP_PACK_VERSION);
    trp_put_u32(pack, 0);
    trp_put_u64(pack, 0);
    trp_put_varint(pack, flags);
    trp_put_varint(pack, count);
    for (size_t i = 0; i < count; i++) {
        trp_put_varint(pack, files[i].kind);
        trp_put_text(pack, files[i].path);
        trp_put_text(pack, files[i].name);
        trp_put_text(pack, files[i].was);
        trp_put_varint(pack, files[i].size);
        trp_put_bytes(pack, files[i].contents, files[i].size);
    }
    if (!pack->failed) {
        uint32_t size = (uint32_t)(pack->length - start);
        uint64_t checksum = trp_checksum(pack->data + body, pack->length - body);
        memcpy(pack->data + body - sizeof checksum - sizeof size, &size, sizeof size);
        memcpy(pack->data + body - sizeof checksum, &checksum, sizeof checksum);
    }
}
