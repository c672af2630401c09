/* Whatever is added to troupe/definition.h must reach packs. */
#include "pack/format.h"
#include "packing.h"

#include <ctype.h>
#include <stdio.h>

static const TrpTable *find_table(const TrpTable *table, const char *name, size_t length) {
    if (strncmp(table->name, name, length) == 0 && !table->name[length]) {
        return table;
    }
    const TrpTable *found = NULL;
    for (uint32_t i = 0; !found && i < table->count; i++) {
        const TrpTable *inner = table->rows[i].table;
        found = inner && inner != table ? find_table(inner, name, length) : NULL;
    }
    return found;
}

static void expect_row(const TrpTable *table, const char *name, size_t length) {
    for (uint32_t i = 0; i < table->count; i++) {
        if (strncmp(table->rows[i].name, name, length) == 0 && !table->rows[i].name[length]) {
            return;
        }
    }
    fail_msg("%s's %.*s needs a row in src/definition/fields.h", table->name, (int)length, name);
}

/* A field's name is the word before a comma or a semicolon. */
void every_field_of_a_definition_has_a_row(void **state) {
    static const char start[] = "\ntypedef struct ";
    TrpBuffer header = {0};
    (void)state;
    assert_true(trp_file_read(TESTS_FOLDER "/../include/troupe/definition.h", &header, NULL));
    for (char *at = header.data; (at = strstr(at, "/*")) != NULL;) {
        memset(at, ' ', (size_t)(strstr(at, "*/") + 2 - at));
    }
    size_t fields = 0;
    for (const char *at = header.data; (at = strstr(at, start)) != NULL;) {
        at += strlen(start);
        const TrpTable *table = find_table(&trp_definition_table, at, strcspn(at, " "));
        if (!table) {
            fail_msg("%.*s needs a table in src/definition/fields.h", (int)strcspn(at, " "), at);
        }
        for (; table && *at != '}'; at++) {
            size_t length = 0;
            while (strchr(",;", *at) &&
                   (isalnum(*(at - length - 1)) || *(at - length - 1) == '_')) {
                length++;
            }
            if (length) {
                expect_row(table, at - length, length);
                fields++;
            }
        }
    }
    assert_true(fields > 70);
    trp_buffer_free(&header);
}

/* Fills most fields, or about half of them, with no regard for the rules. */
static void fill(TrpArena *arena, uint64_t *seed, const TrpTable *table, char *record, int depth) {
    static const char *const texts[] = {"a",    "Door", "1.5 -0 3e-7", "0.1",
                                        "1.50", "7",    "1 2 3 4 5"};
    for (const TrpRow *row = table->rows; row < table->rows + table->count; row++) {
        void *field = record + row->offset;
        bool is_needed = (row->traits & TRP_ROW_NEEDED) || strcmp(row->name, "name") == 0;
        if (!is_needed && random_below(seed, 2)) {
            continue;
        }
        if (row->kind == TRP_ROW_TEXT) {
            *(const char **)field = texts[random_below(seed, TRP_COUNT(texts))];
        } else if (row->kind == TRP_ROW_FLAG) {
            *(bool *)field = true;
        } else if (row->kind == TRP_ROW_NUMBER) {
            *(uint32_t *)field = random_below(seed, row->most < 4 ? row->most + 1 : 2);
        } else if (row->kind == TRP_ROW_LOCATION) {
            *(TrpLocation *)field =
                (TrpLocation){"a.prefab", 1 + random_below(seed, 999), random_below(seed, 999)};
        } else if (row->kind == TRP_ROW_LIST && depth < 4) {
            uint32_t count = 1 + random_below(seed, 2), size = row->table->size;
            char *items = trp_arena_zeroed(arena, count, size, sizeof(void *));
            *(TrpArray *)field = (TrpArray){items, count, 0};
            for (size_t i = 0; i < count; i++) {
                do {
                    fill(arena, seed, row->table, memset(items + i * size, 0, size), depth + 1);
                } while (row->table->check && row->table->check(items + i * size));
            }
        } else if (row->kind == TRP_ROW_STRUCT) {
            fill(arena, seed, row->table, field, depth + 1);
            ((TrpLiteral *)field)->name = NULL; /* as copying leaves a variable's value */
        }
    }
    if (table == &trp_variable_table) {
        ((TrpVariable *)(void *)record)->value.location = ((TrpVariable *)(void *)record)->location;
    }
}

static void describe(const TrpTable *table, const char *record, TrpBuffer *text) {
    for (const TrpRow *row = table->rows; row < table->rows + table->count; row++) {
        const void *field = record + row->offset;
        const TrpLocation *location = field;
        const TrpArray *list = field;
        trp_buffer_format(text, " %s=", row->name);
        if (row->kind == TRP_ROW_TEXT && *(const char *const *)field) {
            trp_buffer_format(text, "'%s'", *(const char *const *)field);
        } else if (row->kind == TRP_ROW_FLAG || row->kind == TRP_ROW_NUMBER) {
            trp_buffer_format(text, "%u",
                              row->kind == TRP_ROW_FLAG ? *(bool *)field : *(uint32_t *)field);
        } else if (row->kind == TRP_ROW_LOCATION && location->file) {
            trp_buffer_format(text, "%s:%u:%u", location->file, location->line, location->column);
        } else if (row->kind == TRP_ROW_STRUCT) {
            describe(row->table, field, text);
        }
        for (size_t i = 0; row->kind == TRP_ROW_LIST && i < list->count; i++) {
            describe(row->table, (char *)list->items + i * row->table->size, text);
        }
    }
}

static void expect_same(const TrpDefinition *given, const TrpDefinition *copy) {
    TrpBuffer expected = {0}, found = {0};
    describe(&trp_definition_table, (const char *)given, &expected);
    describe(&trp_definition_table, (const char *)copy, &found);
    assert_string_equal(found.data, expected.data);
    trp_buffer_free(&expected);
    trp_buffer_free(&found);
}

void every_row_is_copied_and_packed(void **state) {
    Stage stage;
    (void)state;
    stage_open(&stage, NULL);
    for (uint64_t round = 0, seed = 1; round < 200; round++) {
        TrpArena arena = {0};
        TrpDefinition given, kept;
        do {
            given = (TrpDefinition){0};
            fill(&arena, &seed, &trp_definition_table, (char *)&given, 0);
        } while (trp_definition_check_form(&given));
        assert_true(trp_definition_keep(stage.registry, &given, &kept));
        expect_same(&given, &kept);

        TrpBuffer bytes = {0};
        TrpPackedFile file = {"a.prefab", given.name, given.was ? given.was : "",
                              .kind = trp_packed_kind_of(&given)};
        trp_pack_write_contents(&bytes, file.kind, &given);
        file.contents = bytes.data;
        file.size = (uint32_t)bytes.length;
        TrpUnpacker unpacker = {.registry = stage.registry, .arena = &arena};
        TrpDefined unpacked = {0};
        assert_true(trp_unpack(&unpacker, &file, &unpacked));
        expect_same(&given, &unpacked.definition);
        trp_unpacker_free(&unpacker);
        trp_buffer_free(&bytes);
        trp_arena_free(&arena);
    }
    stage_close(&stage);
}
