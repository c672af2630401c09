/* The row of each type, with its operations. A new type is a row, and a line in trp_built_ins. */
#include "base/number.h"
#include "reflect/channels.h"
#include "reflect/class.h"
#include "reflect/entries.h"
#include "reflect/type_rows.h"
#include "reflect/value.h"
#include "tags/dictionary.h"

#include <string.h>

static bool at_end(const char *rest) {
    return rest && !*trp_skip_spaces(rest);
}

const char *trp_skip_word(const char *text, const char *word) {
    for (; *word; word++, text++) {
        bool is_letter = (*word | 0x20) >= 'a' && (*word | 0x20) <= 'z';
        if (*text != *word && !(is_letter && (*text ^ *word) == 0x20)) {
            return NULL;
        }
    }
    return text;
}

static bool same_ignoring_case(const char *a, const char *b) {
    return (a = trp_skip_word(a, b)) != NULL && !*a;
}

/* ---- Numbers and vectors ---- */

static void write_integer(const TrpWrite *write, const void *value) {
    int64_t number = trp_integer_load(write->type, value);
    char *room = trp_buffer_reserve(write->text, TRP_NUMBER_TEXT_SIZE);
    if (room) {
        trp_buffer_commit(write->text, write->type->kind == TRP_TYPE_INT
                                           ? trp_int_write(room, number)
                                           : trp_uint_write(room, (uint64_t)number));
    }
}

static bool read_integer(const TrpType *type, const char *text, void *value) {
    uint64_t bits = 0;
    if (at_end(type->kind == TRP_TYPE_INT ? trp_int_read(text, (int64_t *)&bits)
                                          : trp_uint_read(text, &bits))) {
        return trp_number_convert(type, value, &(TrpType){.kind = type->kind, .size = sizeof bits},
                                  &bits);
    }
    /* 3.0 and 1e3 are whole too, as long as a double holds them exactly. */
    double real;
    return at_end(trp_double_read(text, &real)) && fabs(real) < 0x1p53 &&
           trp_number_store(type, value, real);
}

/* Sets of channels are plain integers, in properties, variables and pins alike. */
static TrpParsed parse_integer(const TrpParse *parse, void *value) {
    const char *text = trp_skip_spaces(parse->text);
    bool is_good = read_integer(parse->type, text, value);
    if (is_good || strchr("0123456789+-.,", *text) || parse->type->size != sizeof(uint32_t) ||
        !trp_has_channels(parse->registry)) {
        return trp_parsed_if(parse, is_good);
    }
    return trp_channels_read(parse->registry, parse->log, text, parse->what, parse->location, value)
               ? TRP_PARSED
               : TRP_PARSED_BAD;
}

static void write_double(const TrpWrite *write, const void *value) {
    char text[TRP_NUMBER_TEXT_SIZE];
    trp_buffer_append(write->text, text, trp_double_write(text, *(const double *)value));
}

static TrpParsed parse_double(const TrpParse *parse, void *value) {
    double number = 0;
    bool is_good = at_end(trp_double_read(trp_skip_spaces(parse->text), &number));
    *(double *)value = is_good ? number : *(double *)value;
    return trp_parsed_if(parse, is_good);
}

static bool equal_doubles(const TrpType *type, const void *a, const void *b) {
    (void)type;
    return *(const double *)a == *(const double *)b;
}

/* The next four take a float as a vector of one. */
static void write_floats(const TrpWrite *write, const void *value) {
    char *room = trp_buffer_reserve(write->text, 4 * TRP_NUMBER_TEXT_SIZE);
    size_t length = 0;
    for (size_t i = 0; room && i < write->type->size / sizeof(float); i++) {
        length += trp_float_write(room + length, ((const float *)value)[i]);
        room[length++] = ' ';
    }
    if (room) {
        trp_buffer_commit(write->text, length - 1);
    }
}

/* A comma may part the numbers, as long as it parts them all: "1,5 2 3" has a decimal comma. */
static TrpParsed parse_floats(const TrpParse *parse, void *value) {
    const char *text = parse->text;
    float numbers[4];
    size_t commas = 0, count = parse->type->size / sizeof(float);
    for (size_t i = 0; text && i < count; i++) {
        const char *start = trp_skip_spaces(text);
        if (i && *start == ',') {
            commas++;
            start = trp_skip_spaces(start + 1);
        }
        text = i && start == text ? NULL : trp_float_read(start, &numbers[i]);
    }
    if (!at_end(text) || (commas && commas != count - 1)) {
        return trp_parsed_if(parse, false);
    }
    memcpy(value, numbers, parse->type->size);
    return TRP_PARSED;
}

static bool equal_floats(const TrpType *type, const void *a, const void *b) {
    bool equal = true;
    for (size_t i = 0; i < type->size / sizeof(float); i++) {
        equal &= ((const float *)a)[i] == ((const float *)b)[i];
    }
    return equal;
}

/* Processors differ in which NaN they make. */
static uint64_t hash_floats(const TrpType *type, const void *value, uint64_t seed) {
    float same[4];
    for (size_t i = 0; i < type->size / sizeof(float); i++) {
        same[i] = isnan(((const float *)value)[i]) ? NAN : ((const float *)value)[i];
    }
    return trp_hash(same, type->size, seed);
}

static void start_quat(void *zeroed) {
    ((TrpQuat *)zeroed)->w = 1; /* all zeros would not be a rotation */
}

/* ---- Strings and names ---- */

static void write_string(const TrpWrite *write, const void *value) {
    trp_buffer_append(write->text, ((const TrpString *)value)->text,
                      ((const TrpString *)value)->length);
}

static TrpParsed parse_string(const TrpParse *parse, void *value) {
    bool done = trp_string_assign(parse->store, value, parse->text, strlen(parse->text));
    return done || trp_out_of_memory(parse->log) ? TRP_PARSED : TRP_PARSED_BAD;
}

static void write_bool(const TrpWrite *write, const void *value) {
    trp_buffer_append_text(write->text, *(const bool *)value ? "true" : "false");
}

bool trp_bool_read(const char *text, bool *value) {
    bool yes = same_ignoring_case(text, "true") || strcmp(text, "1") == 0;
    bool no = same_ignoring_case(text, "false") || strcmp(text, "0") == 0;
    if (yes || no) {
        *value = yes;
    }
    return yes || no;
}

static TrpParsed parse_bool(const TrpParse *parse, void *value) {
    return trp_parsed_if(parse, trp_bool_read(parse->text, value));
}

/* A value with no name, such as a mix of flags, is written as a number. */
static void write_enum(const TrpWrite *write, const void *value) {
    int64_t number = trp_integer_load(write->type, value);
    for (uint32_t i = 0; i < write->type->count; i++) {
        if (write->type->enumerators[i].value == number) {
            trp_buffer_append_text(write->text, write->type->enumerators[i].name);
            return;
        }
    }
    write_integer(&(TrpWrite){write->registry, write->type->item, write->text}, value);
}

static TrpParsed parse_enum(const TrpParse *parse, void *value) {
    const char *word = parse->text;
    const TrpType *type = parse->type;
    const TrpEnumMember *found = NULL;
    TrpSuggestion suggestion = {.wanted = word};
    for (const TrpEnumMember *each = type->enumerators; each < type->enumerators + type->count;
         each++) {
        if (strcmp(each->name, word) == 0 || (!found && (trp_names_include(each->was, word) ||
                                                         same_ignoring_case(each->name, word)))) {
            found = each;
        }
    }
    if (found) {
        if (!same_ignoring_case(found->name, word)) {
            trp_note(parse->log, TRP_RENAMED, parse->location,
                     "%s's member '%s' is now called '%s'", type->name, word, found->name);
        }
        trp_integer_store(type, value, found->value);
    }
    if (found || read_integer(type->item, word, value)) {
        return TRP_PARSED;
    }
    for (uint32_t i = 0; i < type->count; i++) {
        trp_suggestion_offer(&suggestion, type->enumerators[i].name);
    }
    trp_warning(parse->log, TRP_UNKNOWN_MEMBER, parse->location,
                "%s has no member '%s', so '%s' does not use it%s", type->name, word, parse->what,
                suggestion.hint);
    return TRP_PARSED_UNKNOWN;
}

static void write_tag(const TrpWrite *write, const void *value) {
    TrpTag tag = *(const TrpTag *)value;
    trp_buffer_append_text(write->text, tag.id ? trp_tag_name(write->registry->tags, tag) : "");
}

static TrpParsed parse_tag(const TrpParse *parse, void *value) {
    const char *word = parse->text;
    TrpTag tag = {0};
    if (*word && !(tag = trp_tag_require_in(parse->registry->tags, word,
                                            TRP_AS_WARNING(parse->log, parse->location)))
                      .id) {
        return TRP_PARSED_UNKNOWN;
    }
    *(TrpTag *)value = tag;
    return TRP_PARSED;
}

static void write_class(const TrpWrite *write, const void *value) {
    trp_buffer_append_text(write->text, trp_class_name(((const TrpObjectClass *)value)->cls));
}

static TrpParsed parse_class(const TrpParse *parse, void *value) {
    const char *word = parse->text;
    const TrpLog *log = parse->log;
    const TrpClass *cls = trp_class_find(parse->registry, word), *base = parse->type->cls;
    if (*word && !cls) {
        TrpSuggestion suggestion = trp_suggest_class(parse->registry, word);
        trp_warning(log, TRP_UNKNOWN_CLASS, parse->location,
                    "there is no class '%s', so '%s' does not use it%s", word, parse->what,
                    suggestion.hint);
        return TRP_PARSED_UNKNOWN;
    }
    if (cls && !trp_class_is_a(cls, base)) {
        (void)trp_error(log, TRP_WRONG_CLASS, parse->location,
                        "'%s' takes %s or a class that %s it, and %s is not one", parse->what,
                        base->name, base->is_interface ? "implements" : "extends", cls->name);
        return TRP_PARSED_BAD;
    }
    if (cls && !trp_class_is_called(cls, word)) {
        trp_note(log, TRP_RENAMED, parse->location, "the class '%s' is now called '%s'", word,
                 cls->name);
    }
    ((TrpObjectClass *)value)->cls = cls;
    return TRP_PARSED;
}

/* ---- Sets ---- */

static bool complete_tags(TrpRegistry *registry, TrpType *type) {
    return (type->item = trp_type_built_in(registry, TRP_TYPE_TAG, sizeof(TrpTag), NULL)) != NULL;
}

/* Drops null tags, and repeats. */
static bool tidy_tags(const TrpAllocator *allocator, const TrpType *type, TrpArray *array) {
    (void)type;
    TrpTags listed = {.any = *array}, tags = {0};
    bool done = trp_tags_add_all(allocator, &tags, &listed);
    trp_tags_free(allocator, &listed);
    *array = tags.any;
    return done;
}

/* Drops the bindings that were not understood. */
static bool tidy_event(const TrpAllocator *allocator, const TrpType *type, TrpArray *array) {
    (void)allocator, (void)type;
    TrpBinding *bindings = array->items;
    uint32_t count = array->count;
    array->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (bindings[i].function) {
            bindings[array->count++] = bindings[i];
        }
    }
    return true;
}

/* ---- The rows ---- */

enum { PLAIN_TEXT = TRP_HAS_TEXT_ | TRP_PLAIN, GROWING = TRP_HAS_ITEMS_ | TRP_GROWS_ };

static const char whole_form[] = "a whole number in its range",
                  real_form[] = "a number in its range, with a point for decimals, such as 1.5",
                  four_form[] = "four numbers, such as 0 0 0 1",
                  items_form[] = "an <item> for each of its items",
                  entries_form[] = "<item key=\"...\" value=\"...\"/> for each of its entries";

/* clang-format off */
#define TEXT(name) .write = write_##name, .parse = parse_##name
#define FLOATS TEXT(floats), .equal = equal_floats, .hash = hash_floats

const TrpTypeOps trp_ops_of_kind[TRP_TYPE_OBJECT] = {
    [TRP_TYPE_BOOL] = {"bool", PLAIN_TEXT | TRP_TRIMMED, "true or false", TEXT(bool)},
    [TRP_TYPE_INT] = {"int", PLAIN_TEXT | TRP_DISCRETE, whole_form, TEXT(integer)},
    [TRP_TYPE_UINT] = {"int", PLAIN_TEXT | TRP_DISCRETE, whole_form, TEXT(integer)},
    [TRP_TYPE_FLOAT] = {"float", PLAIN_TEXT | TRP_REAL, real_form, FLOATS},
    [TRP_TYPE_STRING] = {"string", TRP_HAS_TEXT_ | TRP_DISCRETE, TEXT(string)},
    [TRP_TYPE_ENUM] = {"enum", PLAIN_TEXT | TRP_DISCRETE | TRP_TRIMMED, TEXT(enum)},
    [TRP_TYPE_TAG] = {"tag", PLAIN_TEXT | TRP_DISCRETE | TRP_TRIMMED, TEXT(tag)},
    [TRP_TYPE_CLASS] = {"class", TRP_HAS_TEXT_ | TRP_DISCRETE | TRP_TRIMMED, TEXT(class)},
    [TRP_TYPE_REF] = {"ref", TRP_REFERS, .form = "ref=\"id\" in place of value"},
    [TRP_TYPE_BINDING] = {"binding", TRP_REFERS, .form = items_form},
    [TRP_TYPE_STRUCT] = {"struct", .form = "a <set> for each of its members"},
    [TRP_TYPE_FIXED_ARRAY] = {"array", TRP_HAS_ITEMS_, .form = items_form},
    [TRP_TYPE_ARRAY] = {"array", GROWING, .form = items_form},
    [TRP_TYPE_TAGS] = {"tags", GROWING | TRP_SET, .form = items_form, .tidy = tidy_tags,
                       .complete = complete_tags},
    [TRP_TYPE_EVENT] = {"event", GROWING | TRP_SET, .form = items_form, .tidy = tidy_event},
    [TRP_TYPE_MAP] = {"map", GROWING, .form = entries_form, .tidy = trp_entries_tidy},
};

const TrpTypeOps trp_entry_ops = {"struct", .form = entries_form};

static const TrpTypeOps
    double_ops = {"float", PLAIN_TEXT | TRP_REAL, real_form, TEXT(double),
                  .equal = equal_doubles},
    vec2_ops = {"vector", PLAIN_TEXT | TRP_REAL, "two numbers, such as 1 0.5", FLOATS},
    vec3_ops = {"vector", PLAIN_TEXT | TRP_REAL, "three numbers, such as 1 0.5 0", FLOATS},
    vec4_ops = {"vector", PLAIN_TEXT | TRP_REAL, four_form, FLOATS},
    quat_ops = {"vector", PLAIN_TEXT | TRP_REAL | TRP_ROTATION, four_form, FLOATS,
                .start = start_quat};

#define STORED_AS(type_kind, T) .kind = TRP_TYPE_##type_kind, .alignment = _Alignof(T), \
    .size = sizeof(T) + TRP_CHECK_(sizeof(T) <= TRP_LARGEST_SINGLE, #T " is too large")

/* In the order in which the editor offers them. */
const TrpBuiltInType trp_built_ins[] = {
    {"bool", STORED_AS(BOOL, bool)},
    {"int", STORED_AS(INT, int32_t)},
    {"float", STORED_AS(FLOAT, float)},
    {"string", STORED_AS(STRING, TrpString)},
    {"vec3", STORED_AS(VECTOR, TrpVec3), .ops = &vec3_ops},
    {"quat", STORED_AS(VECTOR, TrpQuat), .ops = &quat_ops, .info = &trp_info_TrpQuat},
    {"tag", STORED_AS(TAG, TrpTag)},
    {"tags", STORED_AS(TAGS, TrpTags)},
    {"query", STORED_AS(OPAQUE, TrpQuery), .ops = &trp_query_ops, .info = &trp_info_TrpQuery},
    {"curve", STORED_AS(OPAQUE, TrpCurve), .ops = &trp_curve_ops, .info = &trp_info_TrpCurve},
    {"scene", STORED_AS(OPAQUE, TrpScenePath), .ops = &trp_scene_ops, .info = &trp_info_TrpScenePath},
    {"vec2", STORED_AS(VECTOR, TrpVec2), .ops = &vec2_ops},
    {"vec4", STORED_AS(VECTOR, TrpVec4), .ops = &vec4_ops},
    {"int64", STORED_AS(INT, int64_t)},
    {"double", STORED_AS(FLOAT, double), .ops = &double_ops},
    {"int8", STORED_AS(INT, int8_t), .is_rare = true},
    {"int16", STORED_AS(INT, int16_t), .is_rare = true},
    {"uint8", STORED_AS(UINT, uint8_t), .is_rare = true},
    {"uint16", STORED_AS(UINT, uint16_t), .is_rare = true},
    {"uint32", STORED_AS(UINT, uint32_t), .is_rare = true},
    {"uint64", STORED_AS(UINT, uint64_t), .is_rare = true},
    {0},
};
/* clang-format on */
