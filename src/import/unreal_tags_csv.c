/* The rows of a data table of tags: a row name, then Tag and DevComment columns. */
#include "import/csv.h"
#include "import/unreal_tags.h"

#define NO_COLUMN SIZE_MAX

typedef struct Table {
    TrpDocument *document;
    const TrpLog *log;
    TrpCsv csv;
    TrpLocation location; /* of the row that was read last */
    size_t tag_column, comment_column, width;
} Table;

static TrpCsvResult read_row(Table *table) {
    table->location.line = table->csv.line;
    TrpCsvResult result = trp_csv_read_row(&table->csv);
    if (result == TRP_CSV_NO_MEMORY) {
        trp_out_of_memory(table->log);
    }
    return result;
}

static bool cell_is(const Table *table, size_t column, const char *heading) {
    const char *cell = trp_csv_cell(&table->csv, column);
    return trp_unreal_tags_is_key(cell, strlen(cell), heading);
}

/* The last such column, since the row names in the first may have any heading. */
static size_t find_column(const Table *table, const char *heading) {
    size_t found = NO_COLUMN;
    for (size_t column = 0; column < table->csv.cell_starts.count; column++) {
        found = cell_is(table, column, heading) ? column : found;
    }
    return found;
}

static bool is_comment(const char *line) {
    size_t hashes = strspn(line, "#");
    return hashes && (line[hashes] == ' ' || line[hashes] == '\n'); /* #1 may be a row's name */
}

static void skip_line(TrpCsv *csv) {
    csv->at = strchr(csv->at, '\n') + 1;
    csv->line++;
}

/* The header is the first line with a Tag cell, and the separator is the one that shows it. */
static bool find_header(Table *table) {
    TrpCsv *csv = &table->csv;
    for (csv->single_line = true; *csv->at; skip_line(csv)) {
        const char *start = csv->at;
        uint32_t line = csv->line;
        for (const char *separator = ",;\t|"; *separator && !is_comment(start); separator++) {
            csv->separator = *separator;
            TrpCsvResult result = read_row(table);
            if (result == TRP_CSV_NO_MEMORY) {
                return false;
            }
            if (result == TRP_CSV_ROW && find_column(table, "Tag") != NO_COLUMN) {
                csv->single_line = false;
                return true;
            }
            csv->at = start;
            csv->line = line;
        }
    }
    table->location.line = 1;
    return trp_error(table->log, TRP_BAD_IMPORT, table->location,
                     "no column is headed Tag; start the table with the row Name,Tag,DevComment");
}

static void note_lines_above_header(const Table *table, const char *text) {
    for (TrpLocation at = {table->location.file, 1, 1}; at.line < table->location.line; at.line++) {
        if (text[strspn(text, " \t,;|\"")] != '\n' && !is_comment(text) &&
            strncmp(text, "sep=", 4) != 0) {
            trp_note(table->log, TRP_BAD_IMPORT, at,
                     "the lines from here to the header, on line %lu, are left out",
                     (unsigned long)table->location.line);
            return;
        }
        text = strchr(text, '\n') + 1;
    }
}

static bool read_header(Table *table) {
    table->tag_column = find_column(table, "Tag");
    table->comment_column = find_column(table, "DevComment");
    table->width = table->csv.cell_starts.count;
    for (size_t column = 1; column < table->width; column++) {
        const char *heading = trp_csv_cell(&table->csv, column);
        if (column == table->tag_column || column == table->comment_column || !*heading) {
            continue;
        }
        if (cell_is(table, column, "Tag") || cell_is(table, column, "DevComment")) {
            return trp_error(table->log, TRP_BAD_IMPORT, table->location,
                             "two columns are headed '%s'; rename or remove one", heading);
        }
        trp_note(table->log, TRP_BAD_IMPORT, table->location,
                 "the column '%s' is left out; only Tag and DevComment are read", heading);
    }
    return true;
}

static bool add_row(const Table *table) {
    const TrpCsv *csv = &table->csv;
    bool repeats_header = cell_is(table, table->tag_column, "Tag") &&
                          cell_is(table, table->comment_column, "DevComment");
    if (!csv->cell_starts.count || repeats_header) {
        return true;
    }
    if (csv->cell_starts.count > table->width) {
        return trp_error(table->log, TRP_BAD_IMPORT, table->location,
                         "this row has more cells than the header; put double quotes around a "
                         "cell that holds a separator");
    }
    const char *tag = trp_csv_cell(csv, table->tag_column);
    const char *comment = trp_csv_cell(csv, table->comment_column);
    return trp_unreal_tags_add(table->document, false, tag, comment, table->location) != NULL;
}

static bool read_rows(Table *table) {
    bool sound = true;
    while (*table->csv.at && !table->document->failed) {
        if (is_comment(table->csv.at)) {
            skip_line(&table->csv);
            continue;
        }
        TrpCsvResult result = read_row(table);
        if (result != TRP_CSV_ROW) {
            return result == TRP_CSV_BAD_QUOTE &&
                   trp_error(table->log, TRP_BAD_IMPORT, table->location,
                             "a quoted cell in this row does not end at its closing quote; close "
                             "it, and write a quote inside it twice");
        }
        sound &= add_row(table);
    }
    return sound;
}

bool trp_unreal_tags_read_csv(TrpDocument *document, const char *path, const char *text) {
    Table table = {
        .document = document,
        .log = &document->options.log,
        .csv = {.at = text, .line = 1, .cell_text.allocator = document->options.allocator},
        .location = {path, 1, 1}};
    bool sound = find_header(&table);
    if (sound) {
        note_lines_above_header(&table, text);
        sound = read_header(&table) && read_rows(&table);
    }
    trp_csv_free(&table.csv);
    return sound;
}
