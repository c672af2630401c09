/* Parsing JSON within limits, and the text and the lines of its values. */
#include "import/source/json.h"

#include "base/number.h"
#include "base/report.h"
#include "xml/tree.h"

#include <math.h>

/* Jansson recurses, and its own limit of 2,048 levels is more than a small stack holds. It also
 * takes about 40 bytes for a value that takes two in the file. */
enum { DEEPEST = 128, MOST_VALUES = 1 << 26 };

char trp_json_first_letter(const TrpBuffer *bytes) {
    size_t at = 0;
    /* Passes over each byte-order mark, and over the zeros of UTF-16. */
    while (at < bytes->length && strchr("\xEF\xBB\xBF\xFF\xFE" TRP_XML_SPACE, bytes->data[at])) {
        at++;
    }
    return trp_buffer_text(bytes)[at];
}

typedef struct Scanner {
    const char *at, *end;
    uint32_t line;
} Scanner;

/* The next bracket, brace or comma outside a string; 0 at the end. */
static char next_sign(Scanner *scanner) {
    for (bool in_string = false; scanner->at < scanner->end;) {
        char letter = *scanner->at++;
        scanner->line += letter == '\n';
        if (letter == '"') {
            in_string = !in_string;
        } else if (in_string) {
            scanner->at += letter == '\\' && scanner->at < scanner->end;
        } else if (letter == ',' || letter == '[' || letter == ']' || letter == '{' ||
                   letter == '}') {
            return letter;
        }
    }
    return 0;
}

static bool check_limits(const char *path, Scanner scanner, const TrpLog *log) {
    size_t depth = 0, values = 0;
    for (char sign;
         depth <= DEEPEST && values <= MOST_VALUES && (sign = next_sign(&scanner)) != 0;) {
        values += sign == ',';
        depth += sign == '[' || sign == '{';
        depth -= depth && (sign == ']' || sign == '}');
    }
    TrpLocation location = {path, scanner.line, 1};
    if (values > MOST_VALUES) {
        return trp_error(
            log, TRP_LIMIT_EXCEEDED, location,
            "the JSON holds more than %d values; split the file, or save its tiles as base64",
            MOST_VALUES);
    }
    return depth <= DEEPEST ||
           trp_error(log, TRP_LIMIT_EXCEEDED, location,
                     "the JSON is nested more than %d levels deep; flatten or remove this part",
                     DEEPEST);
}

json_t *trp_json_parse(const char *path, const char *bytes, size_t length, size_t flags,
                       const char *expected, const TrpLog *log) {
    size_t mark = length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (!check_limits(path, (Scanner){bytes, bytes + length, 1}, log)) {
        return NULL;
    }
    json_error_t error = {0};
    json_t *json = json_loadb(bytes + mark, length - mark, flags | JSON_DECODE_INT_AS_REAL, &error);
    if (json) {
        return json;
    }
    /* Jansson often gives no reason when memory runs out. */
    if (!*error.text || json_error_code(&error) == json_error_out_of_memory) {
        (void)trp_out_of_memory(log);
        return NULL;
    }
    TrpLocation location = {path, (uint32_t)(error.line > 0 ? error.line : 1),
                            (uint32_t)(error.column > 0 ? error.column : 1)};
    (void)trp_error(log, TRP_BAD_IMPORT, location, "this is %s: %s; save or export it again",
                    expected, error.text);
    return NULL;
}

/* An object or an array that is being walked. */
typedef struct Level {
    json_t *value;
    void *member;
    size_t index;
} Level;

static json_t *next_value(Level *level) {
    if (json_is_array(level->value)) {
        return json_array_get(level->value, level->index++);
    }
    json_t *value = json_object_iter_value(level->member);
    level->member = json_object_iter_next(level->value, level->member);
    return value;
}

/* Jansson keeps no positions, but it keeps the order: the nth object opens at the nth brace. */
bool trp_json_find_lines(json_t *root, const TrpBuffer *text, const TrpAllocator *allocator,
                         TrpMap *lines) {
    Scanner scanner = {text->data, text->data + text->length, 1};
    Level levels[DEEPEST] = {{0}};
    size_t depth = 0;
    for (json_t *value = root; value || --depth; value = next_value(&levels[depth - 1])) {
        if (json_is_object(value)) {
            for (char sign = ','; sign && sign != '{';) {
                sign = next_sign(&scanner);
            }
            if (!trp_map_set_number(allocator, lines, trp_pointer_key(value), scanner.line)) {
                return false;
            }
        }
        if (json_is_object(value) || json_is_array(value)) {
            levels[depth++] = (Level){value, .member = json_object_iter(value)};
        }
        if (!depth) {
            break;
        }
    }
    return true;
}

static int append_piece(const char *piece, size_t length, void *text) {
    trp_buffer_append(text, piece, length);
    return 0;
}

/* Troupe's strings end at a zero. One inside becomes the replacement character, and those at the
 * end are only padding. */
static void append_string(TrpBuffer *text, const char *string, size_t length) {
    while (length && !string[length - 1]) {
        length--;
    }
    for (size_t at = 0; at < length; at += strlen(string + at) + 1) {
        trp_buffer_format(text, "%s%s", at ? "\xEF\xBF\xBD" : "", string + at);
    }
}

static void append_one(TrpBuffer *text, const json_t *value) {
    char digits[TRP_NUMBER_TEXT_SIZE];
    double number = json_number_value(value);
    if (json_is_string(value)) {
        append_string(text, json_string_value(value), json_string_length(value));
    } else if (json_is_number(value)) {
        bool is_whole = number == trunc(number) && fabs(number) < 0x1p63;
        trp_buffer_append(text, digits,
                          is_whole ? trp_int_write(digits, (int64_t)number)
                                   : trp_double_write(digits, number));
    } else if (json_is_boolean(value)) {
        trp_buffer_append_text(text, json_is_true(value) ? "1" : "0");
    } else if (value && !json_is_null(value)) {
        text->failed |= json_dump_callback(value, append_piece, text, JSON_COMPACT) != 0;
    }
}

void trp_json_append(TrpBuffer *text, const json_t *value) {
    if (!json_is_array(value)) {
        append_one(text, value);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        trp_buffer_append(text, ",", i != 0);
        append_one(text, json_array_get(value, i));
    }
}
