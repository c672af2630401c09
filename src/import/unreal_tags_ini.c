/* The tag rows of an Unreal .ini file, such as +GameplayTagList=(Tag="A.B",DevComment=""). */
#include "base/names.h"
#include "import/spaces.h"
#include "import/unreal_tags.h"

#define SPACES " \t"
#define KEY_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

typedef struct ListKind {
    const char *key, *fields[2];
    bool redirects;
} ListKind;

static const ListKind list_kinds[] = {{"GameplayTagList", {"Tag", "DevComment"}, false},
                                      {"RestrictedGameplayTagList", {"Tag", "DevComment"}, false},
                                      {"GameplayTagRedirects", {"OldTagName", "NewTagName"}, true}};

/* The rows of one key so far, for the lines that take rows away again. */
typedef struct List {
    TrpNames values;
    TRP_ARRAY(TrpElement *) rows; /* by the number of their values; NULL once removed */
} List;

typedef struct Reader {
    TrpDocument *document;
    const TrpLog *log;
    TrpLocation location;
    char *line, *at;
    TrpBuffer values;
    List lists[TRP_COUNT(list_kinds)];
} Reader;

static bool expected(const Reader *reader, const char *what) {
    TrpLocation location = reader->location;
    location.column = (uint32_t)(reader->at - reader->line) + 1;
    return trp_error(reader->log, TRP_BAD_IMPORT, location,
                     "expected %s; a row is one line, as in "
                     "+GameplayTagList=(Tag=\"A.B\",DevComment=\"\")",
                     what);
}

/* Skips spaces, then `character` if it is next, and the spaces after it. */
static bool take(Reader *reader, char character) {
    reader->at += strspn(reader->at, SPACES);
    if (*reader->at != character) {
        return false;
    }
    reader->at += 1 + strspn(reader->at + 1, SPACES);
    return true;
}

/* Unescapes in place. Gives the end of the value, or NULL if the quote never closes. */
static char *read_quoted(Reader *reader) {
    static const char escapes[] = "\\\"'nrt", meanings[] = "\\\"'\n\r\t";
    char *end = reader->at++;
    for (; *reader->at != '"'; reader->at++) {
        if (!*reader->at) {
            return NULL;
        }
        const char *escape =
            *reader->at == '\\' && reader->at[1] ? strchr(escapes, reader->at[1]) : NULL;
        *end++ = *(escape ? &meanings[escape - escapes] : reader->at);
        reader->at += escape != NULL;
    }
    reader->at++;
    return end;
}

static char *read_bare(Reader *reader) {
    char *start = reader->at;
    /* A field that is not read may hold a struct or a list. */
    for (size_t depth = 0; *reader->at && (depth || !strchr(",)", *reader->at)); reader->at++) {
        depth += *reader->at == '(' && *start == '(';
        depth -= *reader->at == ')';
    }
    return start + trp_trimmed_length(start, (size_t)(reader->at - start));
}

/* Reads `Name=value` and the ',' or ')' after it. */
static bool read_field(Reader *reader, const ListKind *kind, const char *values[2], bool *closed) {
    const char *name = reader->at;
    size_t length = strspn(name, KEY_CHARACTERS);
    reader->at += length;
    if (!length || !take(reader, '=')) {
        return expected(reader, "a field's name and '='");
    }
    char *value = reader->at, *end = *value == '"' ? read_quoted(reader) : read_bare(reader);
    if (!end) {
        return expected(reader, "a closing quote");
    }
    bool more = take(reader, ',');
    *closed = take(reader, ')');
    if (!more && !*closed) {
        return expected(reader, "',' or ')'");
    }
    *end = '\0';
    for (int i = 0; i < 2; i++) {
        if (trp_unreal_tags_is_key(name, length, kind->fields[i])) {
            if (values[i]) {
                trp_warning(reader->log, TRP_BAD_IMPORT, reader->location,
                            "this row gives %s twice, so '%s' is left out", kind->fields[i],
                            values[i]);
            }
            values[i] = value;
            return true;
        }
    }
    if (!trp_unreal_tags_is_key(name, length, "bAllowNonRestrictedChildren")) {
        trp_warning(reader->log, TRP_BAD_IMPORT, reader->location,
                    "the field '%.*s' is left out; only %s and %s are read", (int)length, name,
                    kind->fields[0], kind->fields[1]);
    }
    return true;
}

static bool read_values(Reader *reader, const ListKind *kind, const char *values[2]) {
    if (take(reader, '[')) {
        reader->at += strspn(reader->at, "0123456789]");
    }
    bool assigns = take(reader, '='), is_empty = !*reader->at;
    if (!assigns || !(is_empty || take(reader, '('))) {
        return expected(reader, "'=('");
    }
    for (bool closed = is_empty || take(reader, ')'); !closed;) {
        if (!read_field(reader, kind, values, &closed)) {
            return false;
        }
    }
    if (*reader->at && !strchr(";#", *reader->at) && strncmp(reader->at, "//", 2) != 0) {
        trp_warning(reader->log, TRP_BAD_IMPORT, reader->location,
                    "'%.100s' after the row's end is left out; a row needs a line of its own",
                    reader->at);
    }
    /* Unreal reads a field that is not given as an empty one. */
    values[0] = values[0] ? values[0] : "";
    values[1] = values[1] ? values[1] : "";
    return true;
}

/* Where a list keeps the row with just these values. NULL when memory runs out. */
static TrpElement **place_of(Reader *reader, List *list, const char *values[2]) {
    TrpBuffer *text = &reader->values;
    trp_buffer_truncate(text, 0);
    trp_buffer_append(text, values[0], strlen(values[0]) + 1);
    trp_buffer_append_text(text, values[1]);
    const char *kept = text->failed ? NULL : trp_names_add(&list->values, text->data, text->length);
    uint32_t number = kept ? trp_name_number(kept) : 0;
    if (!kept || (number > list->rows.count && !trp_list_add(&text->allocator, &list->rows))) {
        reader->document->failed = true;
        trp_out_of_memory(reader->log);
        return NULL;
    }
    return &list->rows.items[number - 1];
}

static void forget_rows(const Reader *reader, List *list) {
    trp_names_free(&list->values);
    trp_list_free(&reader->values.allocator, &list->rows);
}

/* `operation` is '!' to empty the list, '-' to remove a row, and anything else to add one. */
static bool apply_row(Reader *reader, const ListKind *kind, char operation) {
    List *list = &reader->lists[kind - list_kinds];
    if (operation == '!') {
        if (list->rows.count) {
            trp_note(reader->log, TRP_BAD_IMPORT, reader->location,
                     "this line removes the %s rows above it", kind->key);
        }
        TRP_EACH_ITEM (row, list->rows) {
            trp_element_detach(*row);
        }
        forget_rows(reader, list);
        return true;
    }
    const char *values[2] = {NULL, NULL};
    TrpElement **row = read_values(reader, kind, values) ? place_of(reader, list, values) : NULL;
    if (row && operation == '-') {
        trp_note(reader->log, TRP_BAD_IMPORT, reader->location,
                 *row ? "this line removes the row for '%s' above it"
                      : "this line removes nothing: no row above it has '%s' and the same values",
                 values[0]);
        trp_element_detach(*row);
        *row = NULL;
        return true;
    }
    if (row && !*row) {
        *row = trp_unreal_tags_add(reader->document, kind->redirects, values[0], values[1],
                                   reader->location);
    }
    return row && *row;
}

static bool read_line(Reader *reader) {
    reader->at = reader->line + strspn(reader->line, SPACES);
    reader->location.column = (uint32_t)(reader->at - reader->line) + 1;
    char operation = *reader->at;
    if (operation && strchr(";#/", operation)) {
        return true;
    }
    reader->at += strspn(reader->at, "+.-!" SPACES);
    char *key = reader->at;
    size_t length = strspn(key, KEY_CHARACTERS);
    reader->at += length;
    for (size_t i = 0; i < TRP_COUNT(list_kinds); i++) {
        if (trp_unreal_tags_is_key(key, length, list_kinds[i].key)) {
            return apply_row(reader, &list_kinds[i], operation);
        }
    }
    if (trp_unreal_tags_is_key(key, length, "GameplayTagTableList")) {
        trp_note(reader->log, TRP_BAD_IMPORT, reader->location,
                 "this data table's tags are not in this file; export it as .csv and import that");
        return true;
    }
    /* Any other line is another setting, unless it looks like a row that went wrong. */
    bool holds_row = strstr(key, "DevComment=") || strstr(key, "OldTagName=") ||
                     strstr(key, "GameplayTagList=(");
    TrpSuggestion suggestion = {.wanted = key};
    *reader->at = '\0';
    for (size_t i = 0; i < TRP_COUNT(list_kinds); i++) {
        trp_suggestion_offer(&suggestion, list_kinds[i].key);
    }
    if (holds_row || suggestion.hint[0]) {
        trp_warning(reader->log, TRP_BAD_IMPORT, reader->location,
                    "this line is left out, since it does not start with GameplayTagList or "
                    "GameplayTagRedirects%s",
                    suggestion.hint);
    }
    return true;
}

bool trp_unreal_tags_read_ini(TrpDocument *document, const char *path, char *text) {
    Reader reader = {.document = document,
                     .log = &document->options.log,
                     .location.file = path,
                     .values.allocator = document->options.allocator};
    for (size_t i = 0; i < TRP_COUNT(list_kinds); i++) {
        reader.lists[i].values.arena.allocator = document->options.allocator;
    }
    bool sound = true;
    while (*text && !document->failed) {
        reader.line = text;
        reader.location.line++;
        text = strchr(text, '\n');
        *text++ = '\0';
        sound &= read_line(&reader);
    }
    for (size_t i = 0; i < TRP_COUNT(list_kinds); i++) {
        forget_rows(&reader, &reader.lists[i]);
    }
    trp_buffer_free(&reader.values);
    return sound;
}
